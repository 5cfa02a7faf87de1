//! Reading one file that is new or may have changed. This runs on many threads.

use std::borrow::Cow;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use xxhash_rust::xxh3::xxh3_64;

use super::data_files::{self, DataFacts};
use crate::facts::{Facts, Outline};
use crate::frameworks::RuleSet;
use crate::lang::data::{DATA, DataFormat};
use crate::lang::dependencies::ManifestFormat;
use crate::lang::{
    CompileCommands, FileClass, Language, Manifest, ManifestReader, Overrides, language_of_script,
    language_of_text,
};
use crate::repo::{Clock, Entry, FileContent, MINIFIED, Repo, UNTRUSTED};
use crate::store::{FileRow, FileTerms, KnownFile};
use crate::text::paths::folder_of;

/// Enough of a file to hold its `#!` line.
const SHEBANG_BYTES: u64 = 256;

/// Why a file is skipped, in the words that `files.skipped` shows.
pub type SkipReason = String;

/// What became of a file since the index last saw it.
pub enum Reading {
    /// The content is the same, though the stamp may be new.
    Unchanged {
        stamp: Option<i64>,
    },
    Gone,
    /// The file is new, or has other content.
    Changed(FileRow, Contents),
}

/// What a file says.
pub enum Contents {
    /// The file is data, or was skipped.
    Nothing,
    Manifest(Manifest),
    /// A source file may be a manifest too, as `setup.py` is.
    Source(SourceContents, Option<Manifest>),
}

pub struct SourceContents {
    pub language: &'static Language,
    pub facts: Box<Facts>,
    pub outline: Outline,
    /// A data file has none.
    pub terms: Option<Box<FileTerms>>,
}

/// The language of a source file, as far as is known before its text is seen.
#[derive(Clone, Copy)]
pub struct ExpectedLanguage {
    pub language: &'static Language,
    /// Whether a setting or `.gitattributes` chose it, so that the text cannot change it.
    pub is_overridden: bool,
}

impl ExpectedLanguage {
    /// The language that the file turns out to have, and the text to parse.
    pub fn decode<'c>(
        self,
        path: &str,
        content: &'c FileContent,
    ) -> Result<(&'static Language, Cow<'c, str>), SkipReason> {
        if path.contains(".min.") {
            return Err(MINIFIED.into());
        }
        // A paragraph is often one long line, so prose is never taken for minified code.
        let text =
            if self.language.is_prose() { content.text(path)? } else { content.source(path)? };
        if self.is_overridden {
            return Ok((self.language, text));
        }
        Ok((language_of_text(path, &text).unwrap_or(self.language), text))
    }
}

/// Whether a listed file is opened, and then checked for changes by every sweep. Data files are
/// not, unless a rule reads their keys, since nothing else in the index depends on their content.
pub fn is_watched(entry: &Entry, overrides: &Overrides, rules: &RuleSet) -> bool {
    if !entry.is_unicode {
        return false;
    }
    let (class, _) = overrides.classify(&entry.path);
    !entry.is_regular
        || !matches!(class, FileClass::Data(_))
        || data_files::wanted_format(&entry.path, class, rules).is_some()
}

/// Reads files of the working tree.
#[derive(Clone, Copy)]
pub struct FileReader<'r> {
    pub repo: &'r Repo,
    pub overrides: &'r Overrides,
    pub compile_commands: &'r CompileCommands,
    pub rules: &'r RuleSet,
    pub clock: Clock,
}

impl FileReader<'_> {
    /// Describes a file by its path alone. It gets no stamp, and so is not watched.
    pub fn list(&self, path: &str, skip_reason: Option<&str>) -> Reading {
        let language = match self.overrides.classify(path) {
            (FileClass::Data(format), _) => format,
            _ => None,
        };
        let skipped = skip_reason.map(str::to_owned);
        Reading::Changed(FileRow { language, skipped, ..FileRow::default() }, Contents::Nothing)
    }

    /// Reads a file, and parses it unless it is as the index knows it. There is a
    /// `manifest_reader` if another manifest names the file.
    pub fn read(
        &self,
        path: &str,
        known: Option<&KnownFile>,
        manifest_reader: Option<ManifestReader>,
    ) -> Reading {
        // The stamp is taken before the content, so that the next sweep sees a save in between.
        let metadata = match self.repo.root.join(path).symlink_metadata() {
            Ok(metadata) if !metadata.is_dir() => metadata,
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
                return unreadable(cause.kind());
            }
            _ => return Reading::Gone,
        };
        let (class, is_overridden) = self.overrides.classify(path);
        let class = self.refine_class(class, path, &metadata, manifest_reader);
        let data_format = data_files::wanted_format(path, class, self.rules);
        let (content, language) = match class {
            FileClass::Data(_) if data_format.is_some() => {
                (self.repo.read(path, &metadata), data_format.map(DataFormat::name))
            }
            FileClass::Data(_) if metadata.is_file() => return self.list(path, None),
            FileClass::Source(language) => (self.repo.read(path, &metadata), Some(language.name)),
            FileClass::Manifest(format) => (self.repo.read(path, &metadata), Some(format)),
            // Reading no bytes still finds out whether the file has to be skipped.
            _ => (self.repo.read_start(path, &metadata, 0), None),
        };

        let digest = match &content {
            Ok(content) => content.digest(),
            Err(skip_reason) => xxh3_64(skip_reason.as_bytes()) as i64,
        };
        let stamp = Some(self.clock.stamp(&metadata));
        if known.is_some_and(|known| known.digest == Some(digest)) {
            return Reading::Unchanged { stamp };
        }

        let mut row = FileRow { stamp, digest: Some(digest), language, ..FileRow::default() };
        let contents = content.and_then(|content| match class {
            FileClass::Source(language) => {
                let expected = ExpectedLanguage { language, is_overridden };
                self.parse_source(expected, path, &content, &mut row)
            }
            FileClass::Manifest(_) => {
                let reader = manifest_reader.or(Manifest::reader(path));
                let manifest = parse_manifest(reader, path, &content, &mut row)?;
                if data_format.is_some() {
                    return parse_data(path, &content, manifest, &mut row);
                }
                Ok(manifest.map_or(Contents::Nothing, Contents::Manifest))
            }
            _ if data_format.is_some() => parse_data(path, &content, None, &mut row),
            _ => Ok(Contents::Nothing),
        });
        match contents {
            Ok(contents) => Reading::Changed(row, contents),
            Err(skip_reason) => {
                row.skipped = Some(skip_reason);
                Reading::Changed(row, Contents::Nothing)
            }
        }
    }

    /// Corrects the class that a path suggests. A `#!` line makes a file source, and being named
    /// by a manifest makes it a manifest.
    fn refine_class(
        &self,
        class: FileClass,
        path: &str,
        metadata: &Metadata,
        manifest_reader: Option<ManifestReader>,
    ) -> FileClass {
        if matches!(class, FileClass::Script)
            && let Some(language) = self.script_language(path, metadata)
        {
            return FileClass::Source(language);
        }
        if manifest_reader.is_none() {
            return class;
        }
        match class {
            FileClass::Data(Some(format)) => FileClass::Manifest(format),
            FileClass::Data(None) | FileClass::Script => FileClass::Manifest("manifest"),
            class => class,
        }
    }

    fn script_language(&self, path: &str, metadata: &Metadata) -> Option<&'static Language> {
        let start = self.repo.read_start(path, metadata, SHEBANG_BYTES).ok()?;
        language_of_script(&start.text(path).ok()?)
    }

    /// It fills in `row` as it goes, so that a skipped file still has its language and length.
    fn parse_source(
        &self,
        expected: ExpectedLanguage,
        path: &str,
        content: &FileContent,
        row: &mut FileRow,
    ) -> Result<Contents, SkipReason> {
        let (language, text) = expected.decode(path, content)?;
        row.language = Some(language.name);
        row.lines = Some(line_count(&text));

        let rules = Some(self.rules);
        // One file must not keep a repository from being indexed, even if a parser panics on it.
        let extract = || language.extract_as_built(path, &text, self.compile_commands, rules);
        let Ok(extracted) = catch_unwind(AssertUnwindSafe(extract)) else {
            return Err("loom failed on this file; please report that as a bug".into());
        };
        let mut extracted = extracted?;
        content.restore_columns(path, &text, &mut extracted);
        row.parsed_as = Some(language);
        row.partial = extracted.partial;

        let source = SourceContents {
            language,
            terms: Some(Box::new(FileTerms::new(path, &text, &extracted.outline))),
            facts: Box::new(extracted.facts),
            outline: extracted.outline,
        };
        let manifest = Manifest::reader(path).and_then(|read| read(folder_of(path), &text).ok());
        Ok(Contents::Source(source, manifest))
    }
}

/// A file that cannot even be examined. Its stamp is never trusted, so every sweep tries again.
fn unreadable(cause: ErrorKind) -> Reading {
    let row = FileRow {
        stamp: Some(UNTRUSTED),
        skipped: Some(format!("unreadable: {cause}")),
        ..FileRow::default()
    };
    Reading::Changed(row, Contents::Nothing)
}

fn parse_manifest(
    reader: Option<ManifestReader>,
    path: &str,
    content: &FileContent,
    row: &mut FileRow,
) -> Result<Option<Manifest>, SkipReason> {
    let text = content.text(path)?;
    row.lines = Some(line_count(&text));
    if let Some(format) = ManifestFormat::of(path) {
        match (format.read)(&text) {
            Ok(list) => row.dependencies = list.dependencies.into(),
            // A reader of modules has its own say on whether the file parses.
            Err(reason) if reader.is_none() => return Err(reason),
            Err(_) => {}
        }
    }
    reader.map(|read| read(folder_of(path), &text)).transpose()
}

fn parse_data(
    path: &str,
    content: &FileContent,
    manifest: Option<Manifest>,
    row: &mut FileRow,
) -> Result<Contents, SkipReason> {
    let DataFacts { facts, partial } = data_files::read(path, content)?;
    row.parsed_as = Some(&DATA);
    row.partial = partial;
    let facts = Box::new(facts);
    let source = SourceContents { language: &DATA, facts, outline: Outline::new(), terms: None };
    Ok(Contents::Source(source, manifest))
}

fn line_count(text: &str) -> u32 {
    let line_endings = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    let has_unfinished_line = !text.is_empty() && !text.ends_with('\n');
    line_endings as u32 + u32::from(has_unfinished_line)
}
