//! Which files of a crate have an `impl` or a macro of some name.
//!
//! An `impl` may stand in any file. Searching the text for it takes a hundredth of the time that
//! parsing a whole crate would.

use memchr::{memchr2, memmem};
use rustc_hash::FxHashMap;

use crate::libraries::disk::Disk;
use crate::text::body::is_word;

/// The words with which such an item starts.
const OPENINGS: [&str; 2] = ["impl", "macro_rules!"];
/// The name is sought in at most this much of what follows.
const MAX_HEADER_BYTES: usize = 1000;
/// The files of a crate that come after this many bytes are not searched.
const MAX_SEARCHED_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct ItemIndex {
    files: Vec<String>,
    /// For each word in the header of an item, the indexes of the files that have such an item.
    files_by_word: FxHashMap<Vec<u8>, Vec<usize>>,
}

impl ItemIndex {
    pub fn of(disk: &Disk, folder: &str) -> Self {
        let mut index = Self::default();
        let mut searched_bytes = 0;
        for (path, content) in disk.unwatched_files(folder, ".rs") {
            searched_bytes += content.bytes().len();
            if searched_bytes > MAX_SEARCHED_BYTES {
                break;
            }
            index.add(path, content.bytes());
        }
        index
    }

    pub fn files_about(&self, name: &str) -> Vec<String> {
        let indexes = self.files_by_word.get(name.as_bytes()).into_iter().flatten();
        indexes.map(|&index| self.files[index].clone()).collect()
    }

    fn add(&mut self, path: String, text: &[u8]) {
        let file = self.files.len();
        self.files.push(path);
        for header in OPENINGS.into_iter().flat_map(|opening| headers(text, opening)) {
            for word in header.split(|&byte| !is_word(byte)).filter(|word| !word.is_empty()) {
                let files = self.files_by_word.entry(word.to_vec()).or_default();
                if files.last() != Some(&file) {
                    files.push(file);
                }
            }
        }
    }
}

/// What follows each `opening` that starts an item, up to the item's body.
fn headers<'t>(text: &'t [u8], opening: &'t str) -> impl Iterator<Item = &'t [u8]> {
    memmem::find_iter(text, opening).filter_map(move |start| {
        let after = &text[start + opening.len()..];
        if after.first().is_some_and(|&byte| is_word(byte)) || !can_start_item(&text[..start]) {
            return None;
        }
        let rest = &after[..after.len().min(MAX_HEADER_BYTES)];
        Some(&rest[..memchr2(b'{', b'}', rest).unwrap_or(rest.len())])
    })
}

/// Whether an item can follow this text, as it cannot in a comment's sentence or in `-> impl Fn()`.
fn can_start_item(before: &[u8]) -> bool {
    let last = before.iter().rev().find(|&&byte| byte != b' ' && byte != b'\t');
    last.is_none_or(|byte| b"\n{};]".contains(byte)) || before.ends_with(b"unsafe ")
}
