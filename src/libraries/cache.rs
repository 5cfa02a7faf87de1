//! The facts of libraries' files, kept under `$LOOM_HOME` for all checkouts to share.
//!
//! An entry is named after its content, is written in one step, and has a checksum. So processes
//! need no lock, and a cache that is damaged or cannot be written only costs time.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::facts::Facts;
use crate::repo::{Content, Repo, create_private_folder};
use crate::store::Packed;

/// Each version of the code that derives facts has a folder of its own.
const CODE_VERSION: &str = env!("LOOM_INDEX_VERSION");
/// The folder of another version is removed once nothing has been added to it for this long.
const MAX_IDLE_TIME: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const MAX_ENTRY_BYTES: u64 = 64 << 20;

/// What a library's file declares.
#[derive(Serialize, Deserialize)]
pub struct Declarations {
    pub facts: Facts,
    /// Whether all of the file was read, without a syntax error.
    pub is_whole: bool,
}

pub struct Cache {
    /// It is `None` if the user has no folder for loom's data.
    folder: Option<PathBuf>,
    preparation: Once,
}

impl Cache {
    pub fn new(repo: &Repo) -> Self {
        let folder = repo.data_path("libraries").map(|versions| versions.join(CODE_VERSION));
        Self { folder, preparation: Once::new() }
    }

    /// The name of the entry for a file that is lowered under `path`. The hash is cryptographic,
    /// so that a stranger's file cannot take the place of another.
    pub fn key(path: &str, content: &Content) -> String {
        let mut hasher = Sha256::new();
        hasher.update(path.len().to_le_bytes());
        hasher.update(path);
        hasher.update(content.bytes());
        hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn get(&self, key: &str) -> Option<Declarations> {
        let entry = Content::of_file(&self.folder.as_ref()?.join(key), MAX_ENTRY_BYTES).ok()?;
        Packed::from(entry.bytes().to_vec()).unpack().ok()
    }

    pub fn put(&self, key: &str, declarations: &Declarations) {
        let Some(folder) = &self.folder else { return };
        // Whatever fails here, the file is merely lowered again next time.
        self.preparation.call_once(|| {
            let _ = create_private_folder(folder);
            let _ = remove_idle_versions(folder);
        });
        let _ = write_entry(folder, key, &Packed::new(declarations));
    }
}

fn write_entry(folder: &Path, key: &str, entry: &Packed) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(entry.bytes())?;
    file.persist(folder.join(key))?;
    Ok(())
}

fn remove_idle_versions(current: &Path) -> io::Result<()> {
    for version in fs::read_dir(current.parent().unwrap_or(current))?.flatten() {
        let idle_time = version.metadata()?.modified()?.elapsed();
        if version.path() != current && idle_time.is_ok_and(|time| time > MAX_IDLE_TIME) {
            fs::remove_dir_all(version.path())?;
        }
    }
    Ok(())
}
