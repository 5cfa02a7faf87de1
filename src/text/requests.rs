//! Finding an HTTP request in a line of a log, a URL or a sentence.

use std::fmt;

use percent_encoding::percent_decode_str;

const METHODS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];
const SCHEMES: [&str; 4] = ["http://", "https://", "ws://", "wss://"];
/// What a sentence or a log may put directly after a path.
const TRAILING_PUNCTUATION: [char; 4] = [',', '.', ';', ':'];

#[derive(Debug, PartialEq)]
pub struct LoggedRequest {
    pub method: Option<&'static str>,
    /// The decoded path, without the host, the query and the fragment.
    pub path: String,
}

impl LoggedRequest {
    /// Reads `GET /orders/42?page=2`, a URL, or a whole line that has one of those in it.
    pub fn find_in(text: &str) -> Option<Self> {
        let words: Vec<&str> = words_of(text).collect();
        // A line may name other paths first, such as that of the program which wrote it.
        for (position, word) in words.iter().enumerate() {
            let Some(method) = method_named(word) else { continue };
            // In a sentence, "get" and "delete" are verbs.
            let max_words = if *word == method { words.len() } else { usize::from(position == 0) };
            let mut following = words[position + 1..].iter().take(max_words);
            match following.find_map(|word| path_in(word)) {
                Some(path) => return Some(Self { method: Some(method), path }),
                None if *word == method => break,
                None => {}
            }
        }
        let path = words.iter().find_map(|word| path_in(word))?;
        let method = METHODS.into_iter().find(|method| words.contains(method));
        Some(Self { method, path })
    }
}

impl fmt::Display for LoggedRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.method {
            Some(method) => write!(formatter, "{method} {}", self.path),
            None => formatter.write_str(&self.path),
        }
    }
}

/// The words of a line, without their quotes and without a label such as `path=`.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`'));
    words.filter(|word| !word.is_empty()).map(|word| match word.split_once('=') {
        Some((label, value)) if !label.contains('/') => value,
        _ => word,
    })
}

fn method_named(word: &str) -> Option<&'static str> {
    let word = word.trim_matches(['[', ']', ',']);
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
}

fn path_in(word: &str) -> Option<String> {
    let address = word.split(['?', '#']).next()?.trim_end_matches(TRAILING_PUNCTUATION);
    let path = match SCHEMES.iter().find_map(|scheme| address.strip_prefix(scheme)) {
        Some(from_host) => from_host.find('/').map_or("/", |slash| &from_host[slash..]),
        None if address.starts_with('/') => address,
        None => return None,
    };
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}
