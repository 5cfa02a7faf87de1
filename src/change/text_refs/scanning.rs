//! Reading the files that may have the subjects' words, and having each occurrence weighed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::evidence::Clue;
use super::occurrence::Occurrence;
use super::scanned_file::{FileText, ScannedFile, SubjectsByWord};
use super::scope::{AfterChange, SearchScope, UnindexedText, has_facts};
use super::subject::Subject;
use crate::error::{Error, Kind, Result};
use crate::index::with_deep_stack;
use crate::lang::purpose::Purpose;
use crate::lang::{FileClass, Language, Origin, Region, Spans, classify, is_template, origin};
use crate::repo::Repo;
use crate::store::{named_params, query};
use crate::text::terms;

/// With more words than this, reading every file is quicker than asking the search index.
const MAX_WORDS_TO_LOOK_UP: usize = 200;
/// A word that more files have is common.
const MAX_FILES_OF_RARE_WORD: usize = 5;
/// A generated file says that it is one within this many bytes.
const MAX_HEADER_BYTES: usize = 400;
/// A longer line is data or minified code.
const MAX_LINE_BYTES: usize = 2000;
/// Files that are too large to index are still searched, up to this size.
const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Scan {
    pub clues: Vec<Clue>,
    /// The words that prove nothing by themselves, because too many files have them outside
    /// comments and messages.
    pub common_words: FxHashSet<String>,
}

/// The paths of the files to read, each with its language if it was parsed.
type Candidates = BTreeMap<String, Option<&'static Language>>;

#[derive(Deserialize)]
struct CandidateRow {
    path: String,
    grammar: Option<String>,
}

/// The state that the threads of a scan share.
struct Scanner<'s> {
    repo: &'s Repo,
    after: Option<AfterChange<'s>>,
    subjects: &'s [Subject],
    subjects_by_word: SubjectsByWord<'s>,
    /// Whether any subject is a key, for which the source locale's translations matter too.
    seeks_keys: bool,
    matcher: AhoCorasick,
    /// For each word, how many of the files that were read so far have it.
    file_counts: FxHashMap<&'s str, AtomicUsize>,
}

pub fn scan(
    scope: SearchScope,
    subjects: &[Subject],
    unindexed: impl Iterator<Item = UnindexedText>,
) -> Result<Scan> {
    if subjects.iter().all(|subject| subject.word().is_empty()) {
        return Ok(Scan::default());
    }
    let scanner = Scanner::new(scope, subjects)?;
    let candidates = candidates(scope, &scanner)?;
    let mut clues: Vec<Clue> = with_deep_stack(|| {
        let files = candidates.par_iter();
        files.flat_map_iter(|(path, &language)| scanner.scan_indexed(path, language)).collect()
    })?;
    for file in unindexed {
        clues.extend(scanner.scan_unindexed(&file));
    }
    let words = scanner.subjects_by_word.keys();
    let common_words = words.filter(|word| scanner.is_common(word)).map(|&word| word.to_owned());
    Ok(Scan { clues, common_words: common_words.collect() })
}

/// The files that were not parsed, the parsed ones in which the search index finds a word, and
/// those that the change replaces.
fn candidates(scope: SearchScope, scanner: &Scanner) -> Result<Candidates> {
    let pattern = search_pattern(&scanner.subjects_by_word.keys().copied().collect_vec());
    let rows: Vec<CandidateRow> = scope.index.store.rows(
        query!("text_refs/candidates"),
        named_params! { ":pattern": pattern, ":translations": scanner.seeks_keys },
    )?;
    let mut candidates = Candidates::new();
    for CandidateRow { path, grammar } in rows {
        candidates.insert(path, grammar.as_deref().and_then(Language::by_key));
    }
    if let Some(after) = scope.after {
        for (&path, version) in after.replaced {
            if version.is_some_and(|version| !version.is_excluded) {
                candidates.insert(path.to_owned(), after.overlay.language(path));
            } else {
                candidates.remove(path);
            }
        }
    }
    Ok(candidates)
}

/// An FTS5 pattern for the files that may have any of the words, or `None` if all must be read.
pub fn search_pattern(words: &[&str]) -> Option<String> {
    if words.len() > MAX_WORDS_TO_LOOK_UP {
        return None;
    }
    let mut alternatives = Vec::new();
    for word in words {
        let stems = terms::stems(word);
        if stems.is_empty() {
            return None;
        }
        let all_stems = stems.iter().map(|stem| format!("\"{stem}\"")).join(" AND ");
        alternatives.push(format!("({all_stems})"));
    }
    Some(alternatives.join(" OR "))
}

impl<'s> Scanner<'s> {
    fn new(scope: SearchScope<'s>, subjects: &'s [Subject]) -> Result<Self> {
        let mut subjects_by_word = SubjectsByWord::default();
        for (position, subject) in subjects.iter().enumerate() {
            if !subject.word().is_empty() {
                subjects_by_word.entry(subject.word()).or_default().push(position);
            }
        }
        let matcher = AhoCorasick::new(subjects_by_word.keys()).map_err(|cause| {
            Error::new(Kind::Limit, format!("there are too many names to search for: {cause}"))
                .with_hint("name a smaller range")
        })?;
        Ok(Self {
            repo: scope.index.repo,
            after: scope.after,
            subjects,
            seeks_keys: subjects.iter().any(|subject| matches!(subject, Subject::Key(_))),
            matcher,
            file_counts: subjects_by_word.keys().map(|&word| (word, AtomicUsize::new(0))).collect(),
            subjects_by_word,
        })
    }

    fn scan_indexed(&self, path: &str, language: Option<&'static Language>) -> Vec<Clue> {
        let language = language.filter(|language| is_weighed_as_source(language));
        // Which locale is the source matters only for keys, so it is not looked up otherwise.
        let has_file = |other: &str| {
            self.seeks_keys && self.after.is_some_and(|after| after.overlay.has_file(other))
        };
        let purpose = Purpose::of(path, has_file);
        let is_wanted = match purpose {
            Purpose::Live => true,
            Purpose::SourceLocale => self.seeks_keys,
            Purpose::OtherLocale => false,
            // What the change writes in a migration or a generated file may define the name anew.
            Purpose::Inert => {
                let is_changed = self.after.is_some_and(|after| after.change.file(path).is_some());
                is_changed && language.is_some_and(|language| !language.is_prose())
            }
        };
        if is_wanted && let Some(text) = self.text_of(path) {
            return self.scan_text(FileText { path, text: &text, language }, purpose);
        }
        Vec::new()
    }

    fn scan_unindexed(&self, file: &UnindexedText) -> Vec<Clue> {
        let UnindexedText { path, text } = file;
        if Purpose::of(path, |_| false) != Purpose::Live || !self.matcher.is_match(text) {
            return Vec::new();
        }
        let language = match classify(path) {
            FileClass::Source(language) if is_weighed_as_source(language) => Some(language),
            _ => None,
        };
        self.scan_text(FileText { path, text, language }, Purpose::Live)
    }

    /// Returns `None` if the file cannot be read as text, or is known to have none of the words.
    fn text_of(&self, path: &str) -> Option<Cow<'s, str>> {
        if let Some(after) = self.after
            && let Some(Some(version)) = after.replaced.get(path)
        {
            return version.text.as_deref().map(Cow::Borrowed);
        }
        let metadata = self.repo.root.join(path).symlink_metadata().ok()?;
        let content = self.repo.read_start(path, &metadata, MAX_FILE_BYTES).ok()?;
        let text = content.text(path).ok()?;
        // Most files have none of the words, and are not worth copying.
        if !self.matcher.is_match(text.as_ref()) {
            return None;
        }
        Some(Cow::Owned(text.into_owned()))
    }

    fn scan_text(&self, source: FileText, purpose: Purpose) -> Vec<Clue> {
        let FileText { path, text, .. } = source;
        let occurrences = self.occurrences(source);
        if occurrences.is_empty() {
            return Vec::new();
        }
        let purpose = if is_generated(path, text) { Purpose::Inert } else { purpose };
        let spans = Spans::of(path, text);
        let file = ScannedFile::new(source, purpose, &spans, self.after, &self.subjects_by_word);
        let mut clues = Vec::new();
        let mut live_words = FxHashSet::default();
        for mut occurrence in occurrences {
            match spans.around(occurrence.offset) {
                Some((_, Region::Comment)) => continue,
                Some((string, _)) => occurrence.place_in_string(text, string),
                None => {}
            }
            if purpose == Purpose::Live && !occurrence.is_in_message() {
                live_words.insert(occurrence.word);
            }
            for &subject in &self.subjects_by_word[occurrence.word] {
                if let Some(evidence) = self.subjects[subject].weigh(&occurrence, &file) {
                    let line = occurrence.line;
                    clues.push(Clue { subject, path: path.to_owned(), line, evidence });
                }
            }
        }
        for word in live_words {
            self.file_counts[word].fetch_add(1, Ordering::Relaxed);
        }
        clues
    }

    /// Each place at which one of the words is a whole name, unless its line shows that it cannot
    /// count. Most files are left with none, and so are neither lexed nor resolved.
    fn occurrences<'t>(&self, source: FileText<'t>) -> Vec<Occurrence<'t>> {
        let FileText { path, text, language } = source;
        let is_in_graph = language.is_some_and(Language::is_resolved)
            && !is_template(path)
            && has_facts(self.after, path);
        let line_ends: Vec<usize> =
            memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).collect();
        let mut occurrences = Vec::new();
        for word in self.matcher.find_overlapping_iter(text) {
            let lines_before = line_ends.partition_point(|&end| end < word.start());
            let line_start = if lines_before == 0 { 0 } else { line_ends[lines_before - 1] + 1 };
            let line_range = line_start..line_ends[lines_before];
            if line_range.len() > MAX_LINE_BYTES {
                continue;
            }
            let line = lines_before as u32 + 1;
            if let Some(occurrence) = Occurrence::new(text, word.range(), line, line_range)
                && (!is_in_graph || self.may_count_in_resolved_code(&occurrence))
            {
                occurrences.push(occurrence);
            }
        }
        occurrences
    }

    fn may_count_in_resolved_code(&self, occurrence: &Occurrence) -> bool {
        // A query leaves code to the graph, and looks only at strings.
        if self.after.is_none() && !occurrence.may_be_quoted() {
            return false;
        }
        !self.is_common(occurrence.word)
            || self.subjects_by_word[occurrence.word]
                .iter()
                .any(|&subject| self.subjects[subject].may_be_named_by_common_word(occurrence))
    }

    /// Whether the word has already been found in too many files to count as rare.
    fn is_common(&self, word: &str) -> bool {
        self.file_counts[word].load(Ordering::Relaxed) > MAX_FILES_OF_RARE_WORD
    }
}

/// Templates and data files are parsed only for what rules ask of them, so the words in them are
/// weighed as those of any other text.
fn is_weighed_as_source(language: &Language) -> bool {
    !language.is_template() && !language.is_data()
}

/// "Do not edit" is also said of handwritten settings, so the header must say "generated" too.
fn is_generated(path: &str, text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(MAX_HEADER_BYTES)];
    origin(path, text) == Origin::Generated && header.to_lowercase().contains("generated")
}
