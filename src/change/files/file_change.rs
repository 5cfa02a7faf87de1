//! One changed file, and what can be said of it without looking at any other.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::change::lines::Hunks;
use crate::facts::Symbol;
use crate::index::FileVersion;
use crate::lang::{FileClass, Language, Origin, classify, is_test, origin};
use crate::repo::LineCounts;
use crate::text::paths::folder_of;

/// How comments and imports start, in any language.
const NON_STATEMENT_PREFIXES: [&str; 11] = [
    "//", "/*", "* ", "# ", "import ", "from ", "use ", "using ", "#include", "package ", "\"\"\"",
];

/// A file before and after a change. At least one of the two versions exists.
pub struct FileChange {
    pub old: Option<FileVersion>,
    pub new: Option<FileVersion>,
    pub hunks: Hunks,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FileStatus {
    Added,
    Removed,
    Renamed,
    Modified,
}

/// What a file is for. Roles are ordered by how much they matter to a reviewer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FileRole {
    Code,
    Test,
    Other,
    Document,
    /// The file is generated or vendored.
    Generated,
}

/// A changed file as queries and answers show it. The counts of lines are `None` if a version of
/// the file could not be read.
#[derive(Clone, PartialEq, Serialize)]
pub struct FileSummary {
    pub path: String,
    pub folder: String,
    pub extension: Option<String>,
    pub old_path: Option<String>,
    pub status: FileStatus,
    pub role: FileRole,
    pub added: Option<usize>,
    pub removed: Option<usize>,
    pub added_statements: Option<usize>,
    pub removed_statements: Option<usize>,
}

impl FileChange {
    fn latest(&self) -> Option<&FileVersion> {
        self.new.as_ref().or(self.old.as_ref())
    }

    /// Where the file is now, or where it was if it is gone.
    pub fn path(&self) -> &str {
        self.latest().map_or("", |version| &version.path)
    }

    pub fn old_path(&self) -> Option<&str> {
        self.old.as_ref().map(|version| version.path.as_str())
    }

    /// The versions that exist, the old one first.
    pub fn versions(&self) -> impl Iterator<Item = &FileVersion> {
        self.old.iter().chain(&self.new)
    }

    pub fn status(&self) -> FileStatus {
        match (&self.old, &self.new) {
            (None, _) => FileStatus::Added,
            (_, None) => FileStatus::Removed,
            (Some(old), Some(new)) if old.path != new.path => FileStatus::Renamed,
            _ => FileStatus::Modified,
        }
    }

    /// The language of the latest version, if that was parsed.
    pub fn language(&self) -> Option<&'static Language> {
        let (language, _) = self.latest()?.parsed.as_ref()?;
        Some(language)
    }

    /// Whether a version could not be read, so that the two cannot be compared.
    pub fn is_of_unknown_size(&self) -> bool {
        self.versions().any(|version| version.is_missing)
    }

    pub fn is_excluded(&self) -> bool {
        self.latest().is_some_and(|version| version.is_excluded)
    }

    pub fn role(&self) -> FileRole {
        FileRole::of(self.path(), text_of(self.latest()), self.language())
    }

    /// The number and the text of each line that the change wrote.
    pub fn added_lines(&self) -> Vec<(u32, &str)> {
        select_lines(text_of(self.new.as_ref()), self.hunks.added())
    }

    /// The old number and the text of each line that the change took out.
    pub fn removed_lines(&self) -> Vec<(u32, &str)> {
        select_lines(text_of(self.old.as_ref()), self.hunks.removed())
    }

    /// The new text and the lines that were added to it, for finding credentials. Neither may be
    /// stored or shown.
    pub fn unredacted_additions(&self) -> (&str, Vec<(u32, &str)>) {
        let text = unredacted_text_of(self.new.as_ref());
        (text, select_lines(text, self.hunks.added()))
    }

    pub fn summary(&self) -> FileSummary {
        let if_known = |count: usize| if self.is_of_unknown_size() { None } else { Some(count) };
        FileSummary {
            path: self.path().to_owned(),
            folder: folder_of(self.path()).to_owned(),
            extension: extension_if_any(self.path()),
            old_path: self.old_path().map(str::to_owned),
            status: self.status(),
            role: self.role(),
            added: if_known(self.hunks.added().count()),
            removed: if_known(self.hunks.removed().count()),
            added_statements: if_known(count_statements(&self.added_lines())),
            removed_statements: if_known(count_statements(&self.removed_lines())),
        }
    }
}

impl FileRole {
    fn of(path: &str, text: &str, language: Option<&Language>) -> Self {
        if matches!(origin(path, text), Origin::Vendored | Origin::Generated) {
            return Self::Generated;
        }
        if is_test(path) {
            return Self::Test;
        }
        match language {
            Some(language) if language.is_prose() => Self::Document,
            Some(language) if language.is_program() => Self::Code,
            _ => Self::Other,
        }
    }
}

/// Without the file's text, its role rests on its path, and every line counts as a statement.
impl From<LineCounts> for FileSummary {
    fn from(LineCounts { path, old_path, added, removed }: LineCounts) -> Self {
        let language = match classify(&path) {
            FileClass::Source(language) => Some(language),
            _ => None,
        };
        Self {
            folder: folder_of(&path).to_owned(),
            extension: extension_if_any(&path),
            role: FileRole::of(&path, "", language),
            path,
            old_path,
            status: FileStatus::Modified,
            added: Some(added),
            removed: Some(removed),
            added_statements: Some(added),
            removed_statements: Some(removed),
        }
    }
}

fn extension_if_any(path: &str) -> Option<String> {
    Path::new(path).extension().map(|extension| extension.to_string_lossy().into_owned())
}

/// Finds the file at `path` among `files`, which are sorted by path.
pub fn find<'f>(files: &'f [FileChange], path: &str) -> Option<&'f FileChange> {
    let position = files.binary_search_by(|file| file.path().cmp(path)).ok()?;
    Some(&files[position])
}

/// A version's text, which is empty if there is no such version or it has no text.
pub fn text_of(version: Option<&FileVersion>) -> &str {
    version.and_then(|version| version.text.as_deref()).unwrap_or_default()
}

/// Like [`text_of`], but with its credentials. No part of it may be stored or shown.
pub(super) fn unredacted_text_of(version: Option<&FileVersion>) -> &str {
    version.and_then(FileVersion::unredacted_text).unwrap_or_default()
}

/// A version's symbols, of which there are none if there is no such version or it was not parsed.
pub fn outline_of(version: Option<&FileVersion>) -> &[Symbol] {
    match version.and_then(|version| version.parsed.as_ref()) {
        Some((_, extracted)) => &extracted.outline,
        None => &[],
    }
}

/// Whether a line is more than brackets, a comment or an import.
pub fn is_statement(line: &str) -> bool {
    let line = line.trim_start();
    line.contains(char::is_alphanumeric)
        && !NON_STATEMENT_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}

fn count_statements(lines: &[(u32, &str)]) -> usize {
    lines.iter().filter(|(_, line)| is_statement(line)).count()
}

fn select_lines(text: &str, numbers: impl Iterator<Item = u32>) -> Vec<(u32, &str)> {
    let lines: Vec<&str> = text.lines().collect();
    numbers.filter_map(|number| Some((number, *lines.get(number as usize - 1)?))).collect()
}
