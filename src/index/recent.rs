//! Telling whether anything has changed since a given time.
//!
//! A sweep cannot tell, since it compares with the index, which any process may have updated.

use rayon::prelude::*;

use super::handle::Index;
use super::threads::pool;
use crate::error::Result;
use crate::repo::{Clock, FileTime, Stamper};
use crate::store::query;

const PATHS_PER_TASK: usize = 256;

/// Whether a file has been written, added or removed after `time`. Nothing is opened or written.
pub fn has_changed_since(index: Index, time: FileTime) -> Result<bool> {
    let root = &index.repo.root;
    let pool = pool()?;
    let files: Vec<String> = index.store.rows(query!("editable_files"), [])?;
    let folders: Vec<String> = index.store.rows("SELECT path FROM folder", [])?;

    let is_newer_or_gone = |changed: Option<FileTime>| changed.is_none_or(|changed| changed > time);
    let has_changed_file = |paths: &[String]| {
        let mut stamper = Stamper::new(Clock::now(), root);
        paths.iter().any(|path| is_newer_or_gone(stamper.last_change(path)))
    };
    let is_changed_folder =
        |path: &String| is_newer_or_gone(FileTime::of_last_change(&root.join(path)));
    Ok(pool.install(|| {
        files.par_chunks(PATHS_PER_TASK).any(has_changed_file)
            || folders.par_iter().any(is_changed_folder)
    }))
}
