//! Lists of words that are written as one string, with a space or a comma between the words.

use crate::text::paths::folder_of;

pub fn is_among(word: &str, list: &str) -> bool {
    words_of(list).any(|listed| listed == word.as_bytes())
}

pub fn is_among_ignoring_case(word: &str, list: &str) -> bool {
    words_of(list).any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether any folder above `path` has one of the names in a list of words.
pub fn is_under(path: &str, folder_names: &str) -> bool {
    folder_of(path).split('/').any(|name| is_among_ignoring_case(name, folder_names))
}

/// The list is split as bytes, which is quicker than as characters.
fn words_of(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|&byte| byte == b' ' || byte == b',')
}
