//! Working out what an agent meant by a name that a tool does not know.

use super::names::{PATH, SYMBOL, TEXT};

const MAX_TYPOS: usize = 2;
/// Nothing longer is compared, since the cost grows with the length.
const MAX_COMPARED_BYTES: usize = 60;

/// Names that other tools use for one thing, with loom's names for it, the likeliest first.
struct Synonyms {
    /// In lower case, without underscores.
    words: &'static str,
    names: &'static [&'static str],
}

const SYNONYMS: [Synonyms; 8] = [
    Synonyms {
        words: "file files filepath filename paths dir directory relativepath absolutepath",
        names: &[PATH],
    },
    Synonyms {
        words: "name names symbol symbols symbolname namepath function method class identifier",
        names: &[SYMBOL, TEXT],
    },
    Synonyms { words: "subject target", names: &[SYMBOL, PATH, TEXT] },
    Synonyms {
        words: "query q search term keyword keywords pattern regex question task prompt request \
                message content description input sql text",
        names: &[TEXT, SYMBOL],
    },
    Synonyms { words: "max count n k topk maxresults numresults headlimit", names: &["limit"] },
    Synonyms { words: "tokens maxtokens", names: &["budget"] },
    Synonyms { words: "branch ref commit", names: &["base"] },
    Synonyms { words: "body code includebody includesource", names: &["source"] },
];

/// The one of the `known` arguments that `wrong` most likely stands for.
pub fn meant_argument<'a>(wrong: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = simplify(wrong);
    if let Some(name) = known.iter().find(|name| simplify(name) == word) {
        return Some(name);
    }
    let has_word = |synonyms: &&Synonyms| synonyms.words.split(' ').any(|other| other == word);
    match SYNONYMS.iter().find(has_word) {
        Some(synonyms) => synonyms.names.iter().copied().find(|name| known.contains(name)),
        None => closest(wrong, known),
    }
}

/// The one of the `known` names that differs from `wrong` only by a slip.
pub fn closest<'a>(wrong: &str, known: &[&'a str]) -> Option<&'a str> {
    if wrong.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let word = simplify(wrong);
    let distance = |name: &&str| strsim::osa_distance(&word, &simplify(name));
    let max_typos = MAX_TYPOS.min(word.len() / 3);
    known.iter().copied().min_by_key(distance).filter(|name| distance(name) <= max_typos)
}

/// Makes `filePath` and `file_path` the same.
fn simplify(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}
