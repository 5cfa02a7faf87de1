//! Syntax errors that a file did not have before.

use super::problem::{Fault, Level, Problem, ProblemKind};
use crate::change::files::{FileChange, FileRole, FileStatus};
use crate::change::text_refs::keys_in;
use crate::index::FileVersion;
use crate::lang::Language;

/// Folders whose files may be broken on purpose.
const FIXTURE_FOLDERS: [&str; 5] = ["fixtures", "fixture", "testdata", "test_data", "__fixtures__"];
/// Among tests, this folder holds the programs that a compiler is meant to reject.
const COMPILER_TEST_FOLDER: &str = "ui";

/// The first syntax error that the change brought into a file.
pub fn new_error(file: &FileChange) -> Option<Problem> {
    let new = file.new.as_ref()?;
    if file.is_of_unknown_size() || file.is_excluded() {
        return None;
    }
    if let Some(Err(reason)) = new.manifest() {
        return manifest_error(file, &reason);
    }
    match &new.parsed {
        Some((language, extracted)) => source_error(file, language, &extracted.errors),
        None => data_error(file, new),
    }
}

fn manifest_error(file: &FileChange, reason: &str) -> Option<Problem> {
    let old_manifest = file.old.as_ref().and_then(FileVersion::manifest);
    if matches!(old_manifest, Some(Err(_))) {
        return None;
    }
    let level = Level::stop_if(!is_fixture(file));
    Some(syntax_problem(file, level, 1, &format!("it no longer parses: {reason}")))
}

fn data_error(file: &FileChange, new: &FileVersion) -> Option<Problem> {
    if file.status() != FileStatus::Modified {
        return None;
    }
    let new_text = new.text.as_deref()?;
    let old_text = file.old.as_ref()?.text.as_deref()?;
    let parses = |text| keys_in(file.path(), text).is_some();
    if parses(new_text) || !parses(old_text) {
        return None;
    }
    // A tool may fill in placeholders before it reads the file, so this is not a STOP.
    Some(syntax_problem(file, Level::Check, 1, "it no longer parses"))
}

fn source_error(file: &FileChange, language: &Language, error_lines: &[u32]) -> Option<Problem> {
    // Blade is parsed as PHP, which it only resembles.
    if language.has_many_vendor_syntaxes() || file.path().ends_with(".blade.php") {
        return None;
    }
    let old_parse = file.old.as_ref().and_then(|old| old.parsed.as_ref());
    let num_old_errors = old_parse.map_or(0, |(_, extracted)| extracted.errors.len());
    if error_lines.len() <= num_old_errors {
        return None;
    }
    // If the file had errors already, only one on a line that the change wrote is known to be new.
    let &line =
        error_lines.iter().find(|&&line| num_old_errors == 0 || file.hunks.is_added(line))?;

    // Macros, and the grammars that give only outlines, lead to errors in valid code.
    let is_certain = language.is_resolved() && !language.dialect.has_preprocessor;
    let message = if is_certain {
        "a new syntax error"
    } else {
        "a new syntax error, or syntax that loom does not know"
    };
    Some(syntax_problem(file, Level::stop_if(is_certain && !is_fixture(file)), line, message))
}

fn is_fixture(file: &FileChange) -> bool {
    file.path().split('/').any(|folder| {
        FIXTURE_FOLDERS.contains(&folder)
            || (folder == COMPILER_TEST_FOLDER && file.role() == FileRole::Test)
    })
}

fn syntax_problem(file: &FileChange, level: Level, line: u32, message: &str) -> Problem {
    // A file has at most one such problem, so it needs no subject.
    Fault::new(level, "", message).at(ProblemKind::Syntax, file.path(), line)
}
