//! Reading the files that have a name, and finding the name in their text.

use rayon::prelude::*;

use super::links::LinkedPlaces;
use super::spelling::spellings;
use super::subject::Subject;
use crate::error::Result;
use crate::facts::Position;
use crate::index::{FileVersion, Index, VersionReader, with_deep_stack};
use crate::lang::{ExtractedFile, FileClass, classify};
use crate::repo::FileContent;
use crate::store::query;
use crate::text::secrets::is_secret_file;
use crate::text::{paths, whole_words};

/// One version of a file, and the places where its text has a name.
pub struct Source {
    /// It is parsed only if it is code that can use the symbol.
    pub version: FileVersion,
    pub words: Vec<Word>,
}

/// One place where a text has a name as a whole word.
pub struct Word {
    pub position: Position,
    /// Its first byte in the unredacted text.
    pub offset: usize,
    /// Whether it is written as an attribute is, as `max-size` for `maxSize`.
    pub is_kebab_case: bool,
}

/// The files of the repository that a rename has to look at.
#[derive(Default)]
pub struct Candidates {
    /// The path and the content of each file that has the old name or the new one.
    pub files: Vec<(String, FileContent)>,
    /// The source files that might use the symbol, and cannot be read.
    pub unread: Vec<String>,
}

pub fn candidates(index: Index, subject: &Subject, links: &LinkedPlaces) -> Result<Candidates> {
    let all_paths: Vec<String> = index.store.rows(query!("rename/files"), [])?;
    let repo = index.repo;
    let read = |path: String| {
        let mut found = Candidates::default();
        let content = repo.content_of(&path);
        let has_name = content.as_ref().and_then(|content| {
            let text = content.unredacted_text().ok()?;
            let names = [&subject.old_name, &subject.new_name];
            Some(names.iter().any(|name| !words_in(&path, &text, name, links).is_empty()))
        });
        match (has_name, content) {
            (Some(true), Some(content)) => found.files.push((path, content)),
            (None, _) if is_named_as_source(&path, subject) => found.unread.push(path),
            _ => {}
        }
        found
    };
    let is_no_link = |path: &String| !repo.root.join(path).is_symlink();
    let each: Vec<Candidates> =
        with_deep_stack(|| all_paths.into_par_iter().filter(is_no_link).map(read).collect())?;
    let mut all = Candidates::default();
    for found in each {
        all.files.extend(found.files);
        all.unread.extend(found.unread);
    }
    Ok(all)
}

fn is_named_as_source(path: &str, subject: &Subject) -> bool {
    let FileClass::Source(language) = classify(path) else { return false };
    language.dialect.is(subject.dialect) && !is_secret_file(paths::file_name(path))
}

/// Those of the files that have `name`.
pub fn read_sources(
    reader: &VersionReader,
    subject: &Subject,
    files: &[(&str, &FileContent)],
    name: &str,
    links: &LinkedPlaces,
) -> Result<Vec<Source>> {
    let read = |&(path, content): &(&str, &FileContent)| {
        let words = words_in(path, &content.unredacted_text().ok()?, name, links);
        if words.is_empty() {
            return None;
        }
        let language = reader.language_of(path);
        let mut version = if language.is_some_and(|language| language.dialect.is(subject.dialect)) {
            reader.version(path, Some(content))
        } else {
            reader.text_version(path, Some(content))
        };
        if let Some((_, extracted)) = &mut version.parsed {
            extracted.facts.separate_members_from_values(name);
        }
        Some(Source { version, words })
    };
    with_deep_stack(|| files.par_iter().filter_map(read).collect())
}

fn words_in(path: &str, text: &str, name: &str, links: &LinkedPlaces) -> Vec<Word> {
    let mut offsets = Vec::new();
    for (index, spelling) in spellings(path, name).iter().enumerate() {
        offsets.extend(whole_words(text, spelling).map(|offset| (offset, index > 0)));
    }
    // A framework may find the name inside a longer word.
    let linked_offsets = links.in_file(path).filter_map(|position| offset_of(text, position));
    for offset in linked_offsets.filter(|&offset| text[offset..].starts_with(name)) {
        offsets.push((offset, false));
    }
    offsets.sort_unstable();
    offsets.dedup_by_key(|&mut (offset, _)| offset);
    let mut position = Position::START;
    let mut counted = 0;
    let mut words = Vec::new();
    for (offset, is_kebab_case) in offsets {
        position = position.after(&text[counted..offset]);
        counted = offset;
        words.push(Word { position, offset, is_kebab_case });
    }
    words
}

fn offset_of(text: &str, position: Position) -> Option<usize> {
    let lines_before = text.split_inclusive('\n').take(position.line.checked_sub(1)? as usize);
    let line_start: usize = lines_before.map(str::len).sum();
    let mut characters = text[line_start..].char_indices();
    let (offset, _) = characters.nth(position.column.checked_sub(1)? as usize)?;
    Some(line_start + offset)
}

impl Source {
    pub fn path(&self) -> &str {
        &self.version.path
    }

    /// The text that the words' offsets count in. No part of it may be shown.
    pub fn unredacted_text(&self) -> &str {
        self.version.unredacted_text().unwrap_or_default()
    }

    pub fn extracted(&self) -> Option<&ExtractedFile> {
        self.version.parsed.as_ref().map(|(_, extracted)| extracted)
    }
}
