//! The paragraphs that a user wrote, as opposed to the code, logs and quotations that they pasted.

/// Of a longer prompt only this much is read from each end, where its author's own words are.
const MAX_BYTES_AT_EACH_END: usize = 6000;
/// A line of this length that ends within a sentence was probably wrapped.
const MIN_WRAPPED_LINE_BYTES: usize = 60;
const FENCES: [&str; 3] = ["```", "~~~", "\"\"\""];
const PASTED_LINE_STARTS: [&str; 12] =
    [">", "$ ", "//", "/*", "# ", "-- ", "+", "@@", "<", "[", "{", "|"];
const LOG_LEVELS: [&str; 11] =
    ["error", "err", "warning", "warn", "info", "debug", "fatal", "hint", "help", "remote", "todo"];

pub struct Paragraph {
    pub text: String,
    pub is_list_item: bool,
}

pub fn paragraphs(prompt: &str) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut is_in_fence = false;
    let mut is_wrapped = false;
    let mut offset = 0;
    for line in prompt.trim_start_matches('\u{feff}').trim_start().split_inclusive('\n') {
        let is_near_an_end = offset + line.len() <= MAX_BYTES_AT_EACH_END
            || offset + MAX_BYTES_AT_EACH_END >= prompt.len();
        offset += line.len();
        let num_fences: usize = FENCES.iter().map(|fence| line.matches(fence).count()).sum();
        let was_in_fence = is_in_fence;
        is_in_fence ^= num_fences % 2 == 1;

        let item = list_item(line.trim());
        let text = item.unwrap_or(line).trim();
        let is_indented = item.is_none() && (line.starts_with("    ") || line.starts_with('\t'));
        if was_in_fence || !is_near_an_end || is_indented || text.is_empty() || is_pasted(text) {
            is_wrapped = false;
            continue;
        }
        let continues = is_wrapped && item.is_none() && text.starts_with(char::is_lowercase);
        match paragraphs.last_mut() {
            Some(last) if continues => last.text += &format!(" {text}"),
            _ => paragraphs.push(Paragraph { text: text.to_owned(), is_list_item: item.is_some() }),
        }
        is_wrapped = text.len() >= MIN_WRAPPED_LINE_BYTES && !text.ends_with(['.', '!', '?', ':']);
    }
    paragraphs
}

/// What follows a bullet or a number.
fn list_item(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let number = marker.strip_suffix(['.', ')']);
    let is_numbered = number.is_some_and(|number| number.parse::<u8>().is_ok());
    if is_numbered || ["-", "*", "•"].contains(&marker) { Some(text) } else { None }
}

fn is_pasted(line: &str) -> bool {
    let outside_backticks: String = line.split('`').step_by(2).collect();
    let is_code = line.ends_with([';', '{', '}'])
        || [" = ", " // ", "  # "].iter().any(|sign| outside_backticks.contains(sign));
    is_code
        || PASTED_LINE_STARTS.iter().any(|start| line.starts_with(start))
        || line.split_whitespace().take(2).any(is_log_prefix)
}

/// A level such as `WARN` or `error:`, a time, or a position such as `cart.py:12:`.
fn is_log_prefix(word: &str) -> bool {
    let name = word.trim_matches(|character: char| !character.is_alphanumeric());
    let is_marked = word.ends_with(':') || !name.contains(char::is_lowercase);
    let is_level = is_marked && LOG_LEVELS.iter().any(|level| name.eq_ignore_ascii_case(level));
    let is_exception = word.ends_with("Error:") || word.ends_with("Warning:");
    let has_position = word.split(':').skip(1).any(|part| part.parse::<u32>().is_ok());
    is_level || is_exception || has_position
}
