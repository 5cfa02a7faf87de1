//! Telling a sentence that says what to do from one that describes, lists or introduces.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::clip;
use crate::text::words::{self, Phrases};

/// A sentence with one of these anywhere in it forbids something.
const PROHIBITIONS: &str = "never|do not|dont|must not|mustnt|should not|shouldnt|may not|avoid|\
    forbidden|prohibited|not allowed|banned|nie|niemals|jamais|nunca|никогда|нельзя";
/// A sentence with one of these anywhere in it demands something.
const DEMANDS: &str = "always|must|should|shall|prefer|preferred over|is required|are required|\
    make sure|be sure|need to|needs to|have to|has to|only use|use only|we use|\
    immer|muss|müssen|toujours|doit|doivent|siempre|sempre|debe|deben|deve|всегда|долж*";
/// The same for the languages that put no spaces between words, or no verb first.
const EAST_ASIAN_CUES: &str = "必须|必須|不要|不得|禁止|避免|应该|务必|请|始终|优先|必ず|ください|\
    こと|しない|べき|해야|하세요|마세요|금지|반드시|항상";
/// A clause that starts with one of these is an order.
const ORDERING_WORDS: &str = "add|allow|annotate|apply|ask|assume|be|bump|call|catch|check|choose|\
    clean|commit|consider|convert|create|declare|define|delegate|delete|describe|document|edit|\
    emit|enforce|ensure|escape|explain|export|extend|extract|fail|favor|favour|fix|focus|follow|\
    format|generate|give|group|guard|handle|hardcode|ignore|implement|import|include|inherit|\
    inject|keep|leave|let|leverage|limit|log|maintain|make|mark|match|minimise|minimize|mock|move|\
    name|no|note|only|optimise|optimize|pass|pin|place|please|prefix|preserve|prioritise|\
    prioritize|push|put|raise|read|rebase|regenerate|register|reject|rely|remember|remove|rename|\
    replace|require|respect|return|reuse|route|run|sanitise|sanitize|send|separate|set|skip|sort|\
    split|stay|stick|store|test|throw|treat|try|update|use|validate|verify|wrap|write";
/// The words that open a condition, after which the order comes.
const CONDITION_WORDS: &str =
    "after|before|for|if|in|inside|instead|on|once|prior|to|unless|when|whenever|where|while";
/// After a word such as "test" or "import", one of these shows that the word was a noun.
const VERBS_OF_STATEMENTS: &str =
    "is|are|live|lives|belong|belongs|go|goes|stay|stays|uses|has|have|via";
/// The starts of the sentences in which a file speaks of itself.
const SELF_REFERENCES: &str = "this file|this document|this guide|this rule|these rules|\
    these conventions|these guidelines|these instructions|below are|below is|\
    use this rule|use this file|use the rules|see|refer to|for example|example|examples";

const MAX_LABEL_WORDS: usize = 2;

/// As in "it never prints" and "it is cached to avoid delays".
static DESCRIPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:(?:never|always) [a-z]+[a-rtv-z]s|to avoid|may prefer)\b")
        .expect("the pattern is valid")
});

fn is_among(word: &str, list: &str) -> bool {
    list.split('|').any(|listed| listed == word)
}

/// Whether the text has one of the phrases in `list`, which are separated by bars.
pub fn has_phrase(text: &str, list: &str) -> bool {
    let phrases = Phrases::of(&without_code(text));
    list.split('|').any(|phrase| phrases.has(&[phrase]))
}

pub fn starts_with_phrase(text: &str, list: &str) -> bool {
    let start = plain_words(text).join(" ") + " ";
    list.split('|')
        .any(|phrase| start.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')))
}

/// The text with one plain word in place of each piece of code.
fn without_code(text: &str) -> String {
    text.split('`').step_by(2).collect::<Vec<_>>().join(" code ")
}

/// The words in lower case, with `code` for each piece of code.
pub fn plain_words(text: &str) -> Vec<String> {
    let text = without_code(text).to_lowercase().replace(['\'', '’', '-'], "");
    words::words(&text).map(str::to_owned).collect()
}

/// Whether it has enough words to stand alone. A Chinese or Japanese clause has no spaces.
pub fn has_enough_words(text: &str, min_words: usize) -> bool {
    let num_wide_letters = text.chars().filter(|&c| c >= '\u{3000}' && c.is_alphabetic()).count();
    plain_words(text).len() + num_wide_letters / 2 >= min_words
}

pub fn forbids(text: &str) -> bool {
    has_phrase(text, PROHIBITIONS) || starts_with_phrase(text, "no")
}

/// Whether the text has a word such as "never" or "must", other than to describe what code does.
pub fn is_emphatic(text: &str) -> bool {
    let words = DESCRIPTION.replace_all(&plain_words(text).join(" "), "").into_owned();
    has_phrase(&words, PROHIBITIONS)
        || has_phrase(&words, DEMANDS)
        || EAST_ASIAN_CUES.split('|').any(|cue| text.contains(cue))
}

pub fn is_condition(text: &str) -> bool {
    starts_with_phrase(text, CONDITION_WORDS)
}

pub fn speaks_of_itself(text: &str) -> bool {
    starts_with_phrase(text, SELF_REFERENCES)
}

/// Whether a sentence says what to do, or what not to do.
pub fn is_directive(sentence: &str) -> bool {
    if sentence.ends_with('?') || speaks_of_itself(sentence) {
        return false;
    }
    let prose = without_code(sentence);
    // A label may come first, as in "Money: keep it in cents".
    let after_label = match prose.split_once(": ") {
        Some((label, rest)) if !has_enough_words(label, MAX_LABEL_WORDS + 1) => rest,
        _ => &prose,
    };
    is_emphatic(sentence) || after_label.split([':', ';', '—']).any(is_order)
}

fn is_order(clause: &str) -> bool {
    if is_condition(clause) {
        return clause.split(',').skip(1).any(starts_with_verb);
    }
    starts_with_verb(clause)
}

fn starts_with_verb(clause: &str) -> bool {
    let words = plain_words(clause);
    let [first, rest @ ..] = &words[..] else { return false };
    let is_noun = rest.iter().take(2).any(|word| is_among(word, VERBS_OF_STATEMENTS));
    // "Import processing" names a thing, whereas "Use caching" is an order.
    let is_compound = is_among(first, "import|export|test|log|route|format")
        && rest.first().is_some_and(|word| word.ends_with("ing") && !word.ends_with("thing"));
    is_among(first, ORDERING_WORDS) && !rest.is_empty() && !is_noun && !is_compound
}

/// Whether a text is a whole sentence, rather than a label or a list of nouns.
pub fn is_statement(text: &str) -> bool {
    let has_verb = plain_words(text).iter().any(|word| is_among(word, VERBS_OF_STATEMENTS));
    (has_verb || text.ends_with(['.', '!', '。'])) && !speaks_of_itself(text)
}

/// The sentences of a text. A full stop inside code or after an abbreviation ends none.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut is_in_code = false;
    for (offset, character) in text.char_indices() {
        is_in_code ^= character == '`';
        let end = offset + character.len_utf8();
        let is_abbreviation =
            || ["e.g.", "i.e.", "etc.", "vs."].iter().any(|short| text[..end].ends_with(short));
        let ends_sentence = match character {
            '。' => true,
            '.' | '!' | '?' => text[end..].starts_with(' ') && !is_abbreviation(),
            _ => false,
        };
        if ends_sentence && !is_in_code {
            sentences.push(text[start..end].trim());
            start = end;
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// As many whole sentences as fit into `max_bytes`, or else the start of the first.
pub fn leading_sentences(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    let mut kept = String::new();
    for sentence in sentences(text) {
        if kept.len() + sentence.len() > max_bytes {
            break;
        }
        kept += sentence;
        kept.push(' ');
    }
    if kept.is_empty() { clip(text, max_bytes) } else { kept.trim_end().to_owned() }
}
