//! Keeping the database out of git, and refusing one that came from there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::git::git_command;
use super::git_folders::git_folder;
use super::ignores::ignore_matcher;
use super::layout::LOOM_FOLDER;
use super::repository::Repo;
use super::stamp::{Clock, UNTRUSTED};
use crate::error::{Error, Kind, Result};
use crate::text::decode;

/// The text of a new `.loom/.gitignore`.
const IGNORE_RULES: &str = "\
# Written by loom. Only settings, queries, checks, rules and shared memories belong in git.
/*
!/config.toml
!/queries/
!/checks/
!/frameworks/
!/memory/
";
/// What is added to an existing `.loom/.gitignore` that would let git take the database.
const DATABASE_RULES: &str = "\
# Added by loom. The database holds private memories, and does not belong in git.
/db
/db-*
/db.*
/untracked
";
/// The file that holds the stamp which git's index had when it last lacked the database.
const UNTRACKED_STAMP_FILE: &str = "untracked";
/// The files that loom writes in place. None of them may be a link.
const FILES_WRITTEN_IN_PLACE: [&str; 6] =
    ["db", "db-wal", "db-shm", "db-journal", "db-usage", "db-repair"];
/// One example of each other kind of file that git must ignore.
const OTHER_PRIVATE_FILES: [&str; 5] =
    ["db.building", "db.damaged-1", "db.damaged-1-wal", "db.untrusted-1", UNTRACKED_STAMP_FILE];

impl Repo {
    /// Makes the database's folder, hides the database from git, and refuses one that git tracks.
    /// Returns the database's path.
    pub fn prepare_database(&self) -> Result<PathBuf> {
        let path = self.database_path();
        let folder = path.parent().unwrap_or(&path);
        let cannot_write = |cause| {
            Error::io(format_args!("write to {}", folder.display()), cause)
                .with_hint("set LOOM_DB to a file in a folder that you can write to")
        };
        if !self.has_default_database() {
            fs::create_dir_all(folder).map_err(cannot_write)?;
            return Ok(path);
        }
        for name in FILES_WRITTEN_IN_PLACE {
            // Asking for the path refuses a link.
            self.loom_path(name)?;
        }
        let ignore_text = self.loom_file(".gitignore")?;
        if !ignore_text.is_some_and(|text| ignores_database(&text)) {
            fs::create_dir_all(folder).map_err(cannot_write)?;
            add_ignore_rules(&self.loom_path(".gitignore")?).map_err(cannot_write)?;
        }
        if is_database_tracked(&self.root, &self.loom_path(UNTRACKED_STAMP_FILE)?) {
            let message =
                format!("{LOOM_FOLDER}/db is tracked by git, so its content cannot be trusted");
            let hint =
                format!("run `git rm -f '{LOOM_FOLDER}/db*'`, or set LOOM_DB to another file");
            return Err(Error::new(Kind::Refused, message).with_hint(hint));
        }
        Ok(path)
    }
}

/// Whether the text of `.loom/.gitignore` covers all of the database's files.
fn ignores_database(ignore_text: &str) -> bool {
    // Every command asks, so the usual texts are recognised without building a matcher.
    if ignore_text == IGNORE_RULES || ignore_text.ends_with(DATABASE_RULES) {
        return true;
    }
    let matcher = ignore_matcher(Path::new(""), ignore_text.lines());
    let mut names = FILES_WRITTEN_IN_PLACE.iter().chain(&OTHER_PRIVATE_FILES);
    names.all(|name| matcher.matched(name, false).is_ignore())
}

/// Appends the rules to the innermost ignore file, where no other rule outranks them.
fn add_ignore_rules(path: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    // Another process may be doing the same.
    file.lock()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if bytes.is_empty() {
        return file.write_all(IGNORE_RULES.as_bytes());
    }
    if ignores_database(&decode(&bytes).text) {
        return Ok(());
    }
    let line_break = if bytes.ends_with(b"\n") { "" } else { "\n" };
    file.write_all(format!("{line_break}{DATABASE_RULES}").as_bytes())
}

/// Whether git tracks `.loom/db`.
///
/// Asking takes a process, so `stamp_file` keeps the stamp of git's index from the last "no". A
/// repository cannot forge that stamp, since it depends on an inode and a time to the nanosecond.
fn is_database_tracked(root: &Path, stamp_file: &Path) -> bool {
    let Some(git_folder) = root.ancestors().find_map(git_folder) else { return false };
    let Some(stamp) = Clock::now().stamp_of(&git_folder.join("index")) else { return false };
    let stamp_text = stamp.to_string();
    if stamp != UNTRUSTED && fs::read_to_string(stamp_file).is_ok_and(|saved| saved == stamp_text) {
        return false;
    }
    let mut command = git_command(root);
    command.args(["ls-files", "--", ":(icase).loom/db", ":(icase).loom/db-*"]);
    let is_tracked = command.output().is_ok_and(|output| !output.stdout.is_empty());
    if !is_tracked {
        // If this fails, the next command only has to ask git again.
        let _ = fs::write(stamp_file, stamp_text);
    }
    is_tracked
}
