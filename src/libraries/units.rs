//! The table of the libraries' files that the resolver has asked for.
//!
//! It grows while units are borrowed from it, so it is made of chunks that never move.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::disk::lock;
use crate::resolve::{FileId, Unit};

const CHUNK_LENGTH: usize = 1024;
/// No installation comes near this many chunks of files.
const MAX_CHUNKS: usize = 1024;

#[derive(Default)]
struct Slot {
    path: OnceLock<String>,
    /// It holds `None` for a file that cannot be read.
    unit: OnceLock<Option<Box<Unit>>>,
}

#[derive(Default)]
pub struct UnitTable {
    numbers: Mutex<FxHashMap<String, usize>>,
    chunks: OnceLock<Vec<OnceLock<Vec<Slot>>>>,
    unpacked_bytes: AtomicUsize,
}

impl UnitTable {
    /// The id of the file at a library path. Ids are given out in the order of asking.
    pub fn id_of(&self, path: &str) -> Option<FileId> {
        let mut numbers = lock(&self.numbers);
        if let Some(&number) = numbers.get(path) {
            return Some(FileId::of_library_file(number));
        }
        let number = numbers.len();
        self.slot(number)?.path.get_or_init(|| path.to_owned());
        numbers.insert(path.to_owned(), number);
        Some(FileId::of_library_file(number))
    }

    /// The unit of a file. If it is not held, `load` makes it from its path.
    pub fn unit(&self, id: FileId, load: impl FnOnce(&str) -> Option<Unit>) -> Option<&Unit> {
        let slot = self.slot(id.library_number()?)?;
        let path = slot.path.get()?;
        let unit = slot.unit.get_or_init(|| {
            let unit = load(path)?;
            self.unpacked_bytes.fetch_add(unit.facts.bytes(), Ordering::Relaxed);
            Some(Box::new(unit))
        });
        unit.as_deref()
    }

    pub fn unpacked_bytes(&self) -> usize {
        self.unpacked_bytes.load(Ordering::Relaxed)
    }

    /// Lets go of every unit. The files keep their ids.
    pub fn evict_all(&mut self) {
        let chunks = self.chunks.get_mut().into_iter().flatten();
        for slot in chunks.filter_map(OnceLock::get_mut).flatten() {
            slot.unit.take();
        }
        *self.unpacked_bytes.get_mut() = 0;
    }

    fn slot(&self, number: usize) -> Option<&Slot> {
        let chunks = self.chunks.get_or_init(|| defaults(MAX_CHUNKS));
        let chunk = chunks.get(number / CHUNK_LENGTH)?.get_or_init(|| defaults(CHUNK_LENGTH));
        Some(&chunk[number % CHUNK_LENGTH])
    }
}

fn defaults<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}
