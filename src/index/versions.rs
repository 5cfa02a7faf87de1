//! Reading a version of a file, such as the one in a commit, as the index would read it.

use std::sync::Arc;

use super::attributes::overrides_of_index;
use super::data_files;
use super::reading::{ExpectedLanguage, SkipReason};
use crate::error::Result;
use crate::facts::Facts;
use crate::frameworks::RuleSet;
use crate::lang::data::DATA;
use crate::lang::{
    CompileCommands, ExtractedFile, FileClass, Language, Manifest, Overrides, language_of_script,
};
use crate::repo::{Checkouts, FileContent, Filter, Repo};
use crate::store::{KnownFile, Store};
use crate::text::paths::{file_name, folder_of};
use crate::text::secrets::is_secret_file;

/// One version of a file.
#[derive(Default)]
pub struct FileVersion {
    pub path: String,
    /// The text, with its credentials redacted. It is `None` if the file is binary, is missing, or
    /// holds nothing but credentials.
    pub text: Option<String>,
    /// The text as it is written, if that differs from `text`. It is only for comparing versions
    /// and for finding credentials.
    pub unredacted: Option<String>,
    /// Whether the content is unknown, because this clone lacks it, it is too large, or git stores
    /// it in another form.
    pub is_missing: bool,
    /// Why the content is missing, or could not be parsed.
    pub skipped: Option<String>,
    /// Whether the index leaves the path out, as it does files of credentials.
    pub is_excluded: bool,
    pub parsed: Option<(&'static Language, ExtractedFile)>,
    /// The keys of a data file, if a rule reads them.
    pub data: Option<Facts>,
}

impl FileVersion {
    /// The facts of a source file or of a data file, with the language that they were read as.
    pub fn facts(&self) -> Option<(&'static Language, &Facts)> {
        match &self.parsed {
            Some((language, extracted)) => Some((language, &extracted.facts)),
            None => Some((&DATA, self.data.as_ref()?)),
        }
    }

    /// The text as it is written. No part of it may be stored or shown.
    pub fn unredacted_text(&self) -> Option<&str> {
        self.unredacted.as_deref().or(self.text.as_deref())
    }

    /// What the version says as a manifest, or why it cannot be read as one. It is `None` if the
    /// path is not that of a manifest, or there is no text.
    pub fn manifest(&self) -> Option<Result<Manifest, String>> {
        let read = Manifest::reader(&self.path)?;
        Some(read(folder_of(&self.path), self.text.as_ref()?))
    }
}

/// Reads versions of files. It takes its rules from the working tree, for every revision.
pub struct VersionReader {
    pub(super) repo: Repo,
    pub filter: Filter,
    pub overrides: Overrides,
    pub checkouts: Checkouts,
    pub(super) compile_commands: Arc<CompileCommands>,
    pub rules: Arc<RuleSet>,
    /// The files of the index, sorted by path.
    pub files: Vec<KnownFile>,
}

impl VersionReader {
    pub fn new(repo: &Repo, store: &Store) -> Result<Self> {
        let files = store.files()?;
        Ok(Self {
            repo: repo.clone(),
            overrides: overrides_of_index(repo, &files)?,
            compile_commands: Arc::new(store.compile_commands()?),
            rules: Arc::new(repo.rules()?),
            filter: Filter::new(repo)?,
            checkouts: Checkouts::load(store)?,
            files,
        })
    }

    /// Decodes and parses `content`, which is `None` if it is missing. Call this only inside
    /// `with_deep_stack`.
    pub fn version(&self, path: &str, content: Option<&FileContent>) -> FileVersion {
        let mut version = self.text_version(path, content);
        let Some(content) = content.filter(|_| !version.is_excluded) else { return version };
        let (class, _) = self.overrides.classify(path);
        if data_files::wanted_format(path, class, &self.rules).is_some() {
            version.data = data_files::read(path, content).ok().map(|data| data.facts);
        } else if let Some(expected) = self.expected_language(&version) {
            match self.parse(expected, path, content) {
                Ok(parsed) => version.parsed = Some(parsed),
                Err(reason) => version.skipped = Some(reason),
            }
        }
        version
    }

    /// The same as [`Self::version`], without parsing.
    pub fn text_version(&self, path: &str, content: Option<&FileContent>) -> FileVersion {
        let mut version = FileVersion {
            path: path.into(),
            is_missing: content.is_none(),
            is_excluded: self.filter.leaves_out(path),
            ..FileVersion::default()
        };
        let Some(content) = content else { return version };

        if !is_secret_file(file_name(path))
            && let Ok(text) = content.text(path)
        {
            version.text = Some(text.into_owned());
        }
        if let Ok(unredacted) = content.unredacted_text()
            && version.text.as_deref() != Some(&unredacted)
        {
            version.unredacted = Some(unredacted.into_owned());
        }
        version
    }

    /// The language that the index parsed a file as.
    pub fn language_of(&self, path: &str) -> Option<&'static Language> {
        self.indexed_file(path)?.language
    }

    /// The index's file at a path.
    pub(super) fn indexed_file(&self, path: &str) -> Option<&KnownFile> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[position])
    }

    /// It is `None` for a file that is not source code.
    fn expected_language(&self, version: &FileVersion) -> Option<ExpectedLanguage> {
        let (class, is_overridden) = self.overrides.classify(&version.path);
        let language = match class {
            FileClass::Source(language) => language,
            FileClass::Script => language_of_script(version.text.as_deref()?)?,
            _ => return None,
        };
        Some(ExpectedLanguage { language, is_overridden })
    }

    fn parse(
        &self,
        expected: ExpectedLanguage,
        path: &str,
        content: &FileContent,
    ) -> Result<(&'static Language, ExtractedFile), SkipReason> {
        let (language, text) = expected.decode(path, content)?;
        let rules = Some(&*self.rules);
        let mut extracted = language
            .extract_as_built(path, &text, &self.compile_commands, rules)
            .map_err(|reason| format!("not parsed: {reason}"))?;
        content.restore_columns(path, &text, &mut extracted);
        Ok((language, extracted))
    }
}
