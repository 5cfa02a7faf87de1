//! Telling what the user asked for from the rest of what hosts record under the user's name.

/// How the messages begin that a host, or a hook of loom's, writes in the user's place.
const GENERATED_OPENINGS: [&str; 12] = [
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "System: ",
    "loom: ",
    "# Where the work stands, from loom",
    "/clear",
    "/compact",
    "/compress",
];
/// Hosts wrap what they add in a tag. These are the only ones without a `-` or a `_` in the name.
const ONE_WORD_TAGS: [&str; 6] = ["skill", "reminder", "timestamp", "rules", "image", "context"];
/// This bounds the work on a message that consists of tags.
const MAX_ADDED_BLOCKS: usize = 16;

/// A message of only these words greets, agrees or urges on, and says nothing about the task.
const FILLER_WORDS: &str = "\
    again agreed ahead all alright and approved awesome both can carry continue cool correct \
    could do done exactly fine for from go going good got great hello hey hi is it just keep left \
    let lets lgtm looks me next nice no nope now of off ok okay on option perfect plan please pls \
    proceed rest resume retry right so sounds step sure thank thanks that the then think this thx \
    to try where with work works yeah yep yes you yup \
    ja bitte danke weiter mach oui merci vas sí si sim gracias obrigado sigue continúa dale \
    да давай дальше продолжай спасибо \
    好 好的 是 是的 可以 继续 繼續 请继续 谢谢 はい 続けて お願いします 네 응 계속 계속해";

/// The part of a message that the user typed. It is empty if the host wrote all of it.
pub fn typed_part(message: &str) -> &str {
    let mut text = message.trim_start_matches('\u{feff}').trim();
    for _ in 0..MAX_ADDED_BLOCKS {
        if GENERATED_OPENINGS.iter().any(|opening| text.starts_with(opening)) {
            return "";
        }
        match without_first_block(text).or_else(|| without_last_block(text)) {
            Some(rest) => text = rest.trim(),
            None => return text,
        }
    }
    ""
}

/// Whether a message, such as "yes, go on" or "2", means nothing without the one that it answers.
pub fn is_filler(message: &str) -> bool {
    let mut words = message.split(|character: char| !character.is_alphanumeric());
    words.all(|word| {
        let word = word.to_lowercase();
        word.len() <= 1 || FILLER_WORDS.split(' ').any(|filler| filler == word)
    })
}

/// About `max_bytes` of a request. Its end is kept too, since the question often follows a log.
pub fn shorten(request: &str, max_bytes: usize) -> String {
    if request.len() <= max_bytes {
        return request.to_owned();
    }
    let end_bytes = max_bytes / 3;
    let start = &request[..request.floor_char_boundary(max_bytes - end_bytes)];
    let end = &request[request.ceil_char_boundary(request.len() - end_bytes)..];
    format!("{start} … {end}")
}

/// The text between the last `<tag>` and the `</tag>` after it.
pub fn inside_tag<'t>(text: &'t str, tag: &str) -> Option<&'t str> {
    let (_, rest) = text.rsplit_once(&format!("<{tag}>"))?;
    let (inside, _) = rest.split_once(&format!("</{tag}>"))?;
    Some(inside.trim())
}

/// The block ends at the last closing tag, since it may quote a file that has an earlier one.
fn without_first_block(text: &str) -> Option<&str> {
    let tag = text.strip_prefix('<')?.split(['>', ' ', '\n']).next()?;
    if !is_hosts_tag(tag) {
        return None;
    }
    let (_, rest) = text.rsplit_once(&format!("</{tag}>"))?;
    Some(rest)
}

fn without_last_block(text: &str) -> Option<&str> {
    let (_, tag) = text.strip_suffix('>')?.rsplit_once("</")?;
    if !is_hosts_tag(tag) {
        return None;
    }
    let (rest, _) = text.split_once(&format!("<{tag}>"))?;
    Some(rest)
}

fn is_hosts_tag(tag: &str) -> bool {
    tag.contains(['-', '_']) || ONE_WORD_TAGS.contains(&tag)
}
