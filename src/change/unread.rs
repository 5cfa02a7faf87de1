//! The code that the index lacks. While there is any, nothing in its language is surely unused or
//! untested.

use crate::error::Result;
use crate::index::Index;
use crate::lang::purpose::Purpose;
use crate::lang::{FileClass, classify};
use crate::repo::Checkouts;
use crate::store::query;

pub struct UnreadFile {
    pub path: String,
    pub dialect: &'static str,
    pub reason: String,
}

/// The source files that are too large, cannot be opened, or lie outside a sparse checkout.
pub fn files(index: Index) -> Result<Vec<UnreadFile>> {
    let mut files = Vec::new();
    let mut add = |path: String, reason: String| {
        if let Some(dialect) = dialect_of(&path)
            && Purpose::of(&path, |_| false) == Purpose::Live
        {
            files.push(UnreadFile { path, dialect, reason });
        }
    };
    for (path, reason) in index.store.rows(query!("change/unread_files"), [])? {
        add(path, reason);
    }
    for file in index.repo.absent_files(&Checkouts::load(index.store)?)? {
        add(file.path, "outside the sparse checkout".to_owned());
    }
    Ok(files)
}

/// It is `None` for a file that is no code.
pub fn dialect_of(path: &str) -> Option<&'static str> {
    let class = classify(path);
    match class {
        FileClass::Source(language) if class.is_code() => Some(language.dialect.name),
        _ => None,
    }
}
