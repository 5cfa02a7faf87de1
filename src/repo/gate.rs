//! The one way to the text of the repository's files.
//!
//! Whatever is read from the working tree or from git comes as a [`FileContent`], whose text has
//! no credentials in it. So the index, and every feature that quotes a file, is safe by default.
//!
//! An error that is a `String` here is the reason for skipping a file, as `loom status` shows it.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io;

use super::content::Content;
use super::repository::Repo;
use crate::lang::{ExtractedFile, FileClass, Spans, classify, language_of_script};
use crate::text::paths::{file_name, folder_of, is_within, join};
use crate::text::secrets::{self, Secret};

/// The reason for skipping a file that a tool has packed into long lines.
pub const MINIFIED: &str = "minified";
/// A smaller file is never taken for minified.
const MIN_MINIFIED_BYTES: usize = 2000;
/// People do not write longer lines of code.
const MAX_ORDINARY_LINE_BYTES: usize = 400;
/// Code has a `;` or a `(` at least once in this many bytes. A long constant, such as an image or
/// a table, does not.
const MAX_BYTES_PER_STATEMENT: usize = 200;

/// The languages in which a word without quotes is a value, as in `PASSWORD=swordfish`.
const SHELL_LANGUAGES: [&str; 7] =
    ["bash", "zsh", "fish", "powershell", "make", "cmake", "dockerfile"];

/// The bytes of one version of a file in the repository.
pub struct FileContent {
    content: Content,
}

impl From<Content> for FileContent {
    fn from(content: Content) -> Self {
        Self { content }
    }
}

impl FileContent {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { content: bytes.into() }
    }

    /// The content that stands for a link or a submodule. Like a binary file, it has no text.
    pub fn without_text() -> Self {
        Self::new(vec![0])
    }

    pub fn digest(&self) -> i64 {
        self.content.digest()
    }

    /// The text of the file at `path`, with its credentials redacted and every line in its place.
    pub fn text(&self, path: &str) -> Result<Cow<'_, str>, String> {
        let text = self.content.text()?;
        let secrets = secrets_in(path, &text);
        if secrets.is_empty() {
            return Ok(text);
        }
        Ok(secrets::replace(&text, &secrets).into_owned().into())
    }

    /// The same as [`Self::text`], but a minified file is refused.
    pub fn source(&self, path: &str) -> Result<Cow<'_, str>, String> {
        let text = self.text(path)?;
        if is_minified(&text) { Err(MINIFIED.into()) } else { Ok(text) }
    }

    /// Makes the columns of what was read from `redacted_text` those of the file as it is written.
    pub fn restore_columns(&self, path: &str, redacted_text: &str, extracted: &mut ExtractedFile) {
        if redacted_text.contains(secrets::REDACTED)
            && let Ok(text) = self.content.text()
        {
            extracted.shift_columns(&secrets::shifts_back(&text, &secrets_in(path, &text)));
        }
    }

    /// The text for comparing and counting only. No part of it may be stored or shown.
    pub fn unredacted_text(&self) -> Result<Cow<'_, str>, String> {
        self.content.text()
    }

    /// The bytes for making a patch, which does its own redaction.
    pub(super) fn unredacted_bytes(&self) -> &[u8] {
        self.content.bytes()
    }
}

/// The credentials in a file. In a program, `token = next1` has none, unless it is in a comment or
/// a string.
pub(super) fn secrets_in(path: &str, text: &str) -> Vec<Secret> {
    let mut secrets = secrets::find_in_file(path, text);
    if !secrets.iter().any(Secret::is_unquoted) || !is_program(path, text) {
        return secrets;
    }
    let strings_and_comments = Spans::of(path, text);
    secrets.retain_mut(|secret| {
        if !secret.is_unquoted() {
            return true;
        }
        let Some((span, _)) = strings_and_comments.around(secret.range.start) else { return false };
        secret.range.end = secret.range.end.min(span.end);
        true
    });
    secrets
}

/// Whether a word without quotes is an expression in this file.
fn is_program(path: &str, text: &str) -> bool {
    let language = match classify(path) {
        FileClass::Source(language) => Some(language),
        FileClass::Script => language_of_script(text),
        _ => None,
    };
    language
        .is_some_and(|language| language.is_program() && !SHELL_LANGUAGES.contains(&language.name))
}

/// Whether code is packed into long lines, with hardly any ordinary ones between them.
fn is_minified(text: &str) -> bool {
    let line_count = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    if text.len() < MIN_MINIFIED_BYTES || text.len() / line_count <= MAX_ORDINARY_LINE_BYTES {
        return false;
    }
    let mut packed_lines = 0;
    let mut ordinary_lines = 0;
    for line in text.lines().map(str::trim) {
        if line.len() > MAX_ORDINARY_LINE_BYTES {
            let statements = memchr::memchr2_iter(b';', b'(', line.as_bytes()).count();
            if statements * MAX_BYTES_PER_STATEMENT >= line.len() {
                packed_lines += 1;
            }
        } else if line.starts_with(char::is_alphabetic) {
            // The comments that a minifier keeps, such as a licence, start with punctuation.
            ordinary_lines += 1;
        }
    }
    packed_lines > 0 && packed_lines >= ordinary_lines
}

impl Repo {
    /// Reads a listed file.
    pub fn read(&self, path: &str, metadata: &Metadata) -> Result<FileContent, String> {
        let max_bytes = self.settings.max_file_bytes();
        if metadata.len() > max_bytes && metadata.is_file() {
            return Err(oversized(metadata.len(), max_bytes));
        }
        self.read_start(path, metadata, max_bytes)
    }

    /// Reads at most the first `max_bytes` of a listed file.
    pub fn read_start(
        &self,
        path: &str,
        metadata: &Metadata,
        max_bytes: u64,
    ) -> Result<FileContent, String> {
        if metadata.is_symlink() {
            return Err(self.describe_link(path));
        }
        if !metadata.is_file() {
            return Err("not a regular file".into());
        }
        let content = Content::read_start(&self.root.join(path), metadata.len(), max_bytes);
        Ok(FileContent { content: content.map_err(|cause| unreadable(&cause))? })
    }

    /// Reads one side of a change. Even a file of credentials is read, so that a review can
    /// report it.
    pub fn read_for_comparison(&self, path: &str) -> Result<FileContent, String> {
        let real_path = self.root.join(path).canonicalize().map_err(|cause| unreadable(&cause))?;
        if !real_path.starts_with(&self.root) {
            return Err("behind a symlink out of the root".into());
        }
        let metadata = real_path.symlink_metadata().map_err(|cause| unreadable(&cause))?;
        self.read(path, &metadata)
    }

    /// The content of a file. It is `None` for a file of credentials, for a link to one, and for a
    /// file that cannot be read.
    pub fn content_of(&self, path: &str) -> Option<FileContent> {
        let target = self.relative(&self.root.join(path).canonicalize().ok()?)?;
        if secrets::is_secret_file(file_name(path)) || secrets::is_secret_file(file_name(&target)) {
            return None;
        }
        let metadata = self.root.join(&target).symlink_metadata().ok()?;
        self.read(&target, &metadata).ok()
    }

    /// The redacted text of a file, for showing its lines.
    pub fn text_of(&self, path: &str) -> Option<String> {
        self.content_of(path)?.text(path).ok().map(Cow::into_owned)
    }

    /// The hash of a file's bytes, in hexadecimal.
    pub fn digest_of(&self, path: &str) -> Option<String> {
        Some(format!("{:016x}", self.content_of(path)?.digest()))
    }

    /// The reason for skipping a link. What one leads to inside the root is indexed under its own
    /// path.
    fn describe_link(&self, path: &str) -> String {
        let target = match fs::read_link(self.root.join(path)) {
            Ok(target) if target.is_absolute() => self.relative(&target),
            Ok(target) => join(folder_of(path), &target.to_string_lossy()),
            Err(cause) => return unreadable(&cause),
        };
        match target {
            Some(target) if is_within(path, &target) => "symlink loop".into(),
            Some(target) => format!("symlink to {target}"),
            None => "symlink out of the root".into(),
        }
    }
}

/// The reason for skipping a file that is too large.
pub(super) fn oversized(size: u64, max_bytes: u64) -> String {
    format!("larger than max_file_bytes ({size} of {max_bytes})")
}

/// The reason for skipping a file or a folder that cannot be read.
pub(super) fn unreadable(cause: &io::Error) -> String {
    format!("unreadable: {}", cause.kind())
}
