//! Preparing text for a terminal or for Markdown.

use itertools::Itertools;

/// How much of a user's input an error message repeats.
pub const MAX_QUOTED_BYTES: usize = 60;

/// Escapes control characters, so that text from a repository can neither steer a terminal nor
/// pass for a separate row of an answer.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character == '\t' {
            escaped.push(' ');
        } else if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// The text as one word for a POSIX shell, which cannot pass on a NUL.
pub fn shell_word(text: &str) -> String {
    let text = text.replace('\0', "");
    shlex::try_quote(&text).expect("only a NUL cannot be quoted").into_owned()
}

/// At most `max_bytes` of the text, followed by an ellipsis if it was longer.
pub fn clip(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}

/// Trims the text, and replaces each run of white space in it with one space.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().join(" ")
}

/// A number and its noun, such as "1 file" or "2 memories".
///
/// The noun must have a regular plural. `cruet` knows the irregular ones, but it compiles two dozen
/// regexes on first use, which would add about 7 ms to every hook.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    // Only a negative number fails to convert, and nothing is counted below zero.
    let count = count.try_into().unwrap_or(0);
    if count == 1 {
        return format!("1 {noun}");
    }
    if let Some(stem) = noun.strip_suffix('y')
        && !stem.ends_with(['a', 'e', 'o', 'u'])
    {
        return format!("{count} {stem}ies");
    }
    let takes_es = ["ch", "sh", "ss", "x"].iter().any(|ending| noun.ends_with(ending));
    let suffix = if takes_es { "es" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Lists the first few items and counts the rest, as in `a, b and 3 more`.
pub fn list_first(items: &[impl AsRef<str>], max_listed: usize) -> String {
    let (listed, others) = items.split_at(items.len().min(max_listed));
    let listed: Vec<&str> = listed.iter().map(AsRef::as_ref).collect();
    let list = listed.join(", ");
    if others.is_empty() { list } else { format!("{list} and {} more", others.len()) }
}

/// The bytes in lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Escapes a line so that Markdown shows it as it is written.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for character in printable(text).chars() {
        let starts_block = escaped.is_empty() && "#+-=".contains(character);
        let starts_emphasis = character == '_' && !previous.is_alphanumeric();
        let is_markup = "\\`*[]<>|~&".contains(character);
        if starts_block || starts_emphasis || is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
        previous = character;
    }
    escaped
}

/// Wraps text in a Markdown code span, in which nothing is a link, a mention or markup.
pub fn markdown_code(text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text) + 1);
    let text = printable(text);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The length of the longest run of backticks. A fence around the text must be longer.
pub fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regular_nouns_get_their_plural() {
        assert_eq!(counted(1, "memory"), "1 memory");
        assert_eq!(counted(2, "memory"), "2 memories");
        assert_eq!(counted(0, "key"), "0 keys");
        assert_eq!(counted(3, "match"), "3 matches");
    }
}
