//! What a change takes away that other files may name: definitions, files and keys.

mod definitions;
mod exports;
mod files;
mod keys;
mod shared;

use super::comparison::{Comparison, UnparsedFiles};
use crate::lang::is_test;
use crate::lang::purpose::{Purpose, is_tool_settings};
use definitions::GoneDefinitions;
pub use definitions::changed_signatures;
pub use shared::Gone;
use shared::{DroppedWords, FormerFile};

pub fn find(comparison: &Comparison, unparsed: &UnparsedFiles) -> Vec<Gone> {
    let mut former_files = Vec::new();
    for file in &comparison.change.files {
        let Some(old) = &file.old else { continue };
        if !file.is_of_unknown_size() && !file.is_excluded() && !unparsed.contains(file.path()) {
            let purpose = Purpose::of(&old.path, |path| comparison.before.has_file(path));
            former_files.push(FormerFile { change: file, old, purpose });
        }
    }
    let mut gone = files::find(comparison, &former_files);
    let dropped_words = DroppedWords::of(&former_files);

    former_files.retain(|file| !matches!(file.purpose, Purpose::Inert | Purpose::OtherLocale));
    let definitions = GoneDefinitions::new(comparison.change, &dropped_words);
    for file in &former_files {
        gone.extend(definitions.of_file(file));
    }

    former_files.retain(may_lose_keys);
    gone.extend(keys::find(comparison, &former_files, &dropped_words));
    gone
}

/// Nothing else in the repository reads the keys of a test or of a tool's settings.
fn may_lose_keys(file: &FormerFile) -> bool {
    let has_removed_lines = file.change.hunks.removed().next().is_some();
    has_removed_lines && !is_test(&file.old.path) && !is_tool_settings(&file.old.path)
}
