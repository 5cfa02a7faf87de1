//! Telling that two definitions have the same body, or nearly, whatever their names and layout.
//!
//! Memories store these values, so how they are computed is part of the ledger's format.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::display::hex;

/// The number of hash functions in a sketch. Each contributes one byte.
const SKETCH_BYTES: usize = 32;
/// A hash keeps 48 of its 64 bits, which SQLite stores in six bytes and JSON readers keep exact.
const DROPPED_HASH_BITS: u32 = 16;

/// A file's text, with the offset at which each line starts.
pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1));
        Self { text, starts }
    }

    /// Lines `first` to `last`, counted from 1. It is empty if there are no such lines.
    pub fn span(&self, first: u32, last: u32) -> &'t str {
        let start = self.line_start(first);
        let end = self.start_of(last);
        self.text.get(start..end).unwrap_or_default()
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// The offset at which a line starts. Lines are counted from 1.
    pub fn line_start(&self, line: u32) -> usize {
        self.start_of(line.saturating_sub(1))
    }

    fn start_of(&self, line_index: u32) -> usize {
        self.starts.get(line_index as usize).copied().unwrap_or(self.text.len())
    }
}

/// Whether a byte is part of a word. Every byte outside ASCII is.
#[inline]
pub fn is_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether a formatter may add or drop this byte.
fn is_layout(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_whitespace() || byte == b',';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The words and punctuation of a definition, without its name and its layout.
pub fn tokens<'t>(source: &'t str, name: &'t str) -> impl Iterator<Item = &'t [u8]> {
    let runs = source.as_bytes().chunk_by(|&left, &right| is_word(left) && is_word(right));
    runs.filter(move |run| !is_layout(run[0]) && *run != name.as_bytes())
}

/// The hash of a definition's [`tokens`], joined.
///
/// Every definition is hashed, so this copies the text between the occurrences of the name, which
/// is faster than cutting it into tokens.
pub fn hash(source: &str, name: &str) -> i64 {
    let source = source.as_bytes();
    let mut joined = vec![0; source.len()];
    let mut joined_length = 0;
    // A byte of layout is written and then overwritten, which saves a branch for each byte.
    let mut append_without_layout = |part: &[u8]| {
        for &byte in part {
            joined[joined_length] = byte;
            joined_length += usize::from(!is_layout(byte));
        }
    };
    let mut copied = 0;
    if let Some(first_byte) = name.bytes().next() {
        for start in memchr::memchr_iter(first_byte, source) {
            if is_token_at(source, start, name.as_bytes()) {
                append_without_layout(&source[copied..start]);
                copied = start + name.len();
            }
        }
    }
    append_without_layout(&source[copied..]);
    short_hash(&joined[..joined_length])
}

/// Whether `name` stands at `start` as one whole token: a word, or a single punctuation mark.
fn is_token_at(source: &[u8], start: usize, name: &[u8]) -> bool {
    if !source[start..].starts_with(name) {
        return false;
    }
    if !name.iter().copied().all(is_word) {
        return name.len() == 1;
    }
    let follows_word = source[..start].last().copied().is_some_and(is_word);
    let precedes_word = source.get(start + name.len()).copied().is_some_and(is_word);
    !follows_word && !precedes_word
}

/// The hash of how deeply each statement is nested, for a language in which only indentation
/// says so.
pub fn hash_of_depths(depths: &[u32]) -> i64 {
    let bytes: Vec<u8> = depths.iter().flat_map(|depth| depth.to_le_bytes()).collect();
    short_hash(&bytes)
}

fn short_hash(bytes: &[u8]) -> i64 {
    xxh3_64(bytes) as i64 >> DROPPED_HASH_BITS
}

/// A MinHash of the pairs of neighbouring tokens, in hexadecimal.
pub fn sketch(source: &str, name: &str) -> String {
    let mut minima = [u64::MAX; SKETCH_BYTES];
    let mut previous_hash = 0;
    for token in tokens(source, name) {
        let pair = xxh3_64_with_seed(token, previous_hash).to_le_bytes();
        for (seed, minimum) in (0..).zip(&mut minima) {
            *minimum = xxh3_64_with_seed(&pair, seed).min(*minimum);
        }
        previous_hash = xxh3_64(token);
    }
    hex(&minima.map(|minimum| minimum as u8))
}

/// Estimates the share of token pairs that two bodies have in common, from 0 to 1, given the
/// [`sketch`] of each.
pub fn likeness(left: &str, right: &str) -> f64 {
    // Two hexadecimal digits stand for each hash function.
    let pairs = left.as_bytes().chunks(2).zip(right.as_bytes().chunks(2));
    let equal_count = pairs.filter(|(left, right)| left == right).count();
    equal_count as f64 / SKETCH_BYTES as f64
}
