//! Building the index in a process that outlives the hook.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::repo::{Repo, UNATTENDED};

/// A build that was started no longer ago than this is taken to be under way.
const EXPECTED_BUILD_TIME: Duration = Duration::from_secs(120);

/// Starts one `loom index`, unless another hook has just done so.
pub fn start_index(repo: &Repo) -> io::Result<()> {
    let database = repo.prepare_database().map_err(io::Error::other)?;
    let marker = marker_of(&database);
    match age_of(&marker) {
        Some(age) if age < EXPECTED_BUILD_TIME => return Ok(()),
        Some(_) => fs::remove_file(&marker)?,
        None => {}
    }
    // Of several hooks that get here at once, only one creates the file.
    File::create_new(&marker)?;
    Command::new(std::env::current_exe()?)
        .arg("index")
        .env("LOOM_HYBRID", "false")
        .env(UNATTENDED, "1")
        .current_dir(&repo.root)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    Ok(())
}

/// Whether a hook has just started `loom index`.
pub fn is_indexing(repo: &Repo) -> bool {
    age_of(&marker_of(&repo.database_path())).is_some_and(|age| age < EXPECTED_BUILD_TIME)
}

fn marker_of(database: &Path) -> PathBuf {
    database.with_added_extension("building")
}

/// Returns `None` if there is no such file. A time in the future counts as now.
fn age_of(path: &Path) -> Option<Duration> {
    let modified = path.symlink_metadata().ok()?.modified().ok()?;
    Some(modified.elapsed().unwrap_or(Duration::ZERO))
}
