//! Finding the rules and the decisions that name code which no longer exists.
//!
//! Backticks also hold commands, options, examples and the names of libraries. So a name is
//! reported only if loom has seen its code in this worktree, or if it is written as code is and no
//! file has it.

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::memories::id_of;
use super::names::{self, CodeLookup, Mention, is_program};
use super::passage::{Passage, Reach};
use super::reading::{self, is_document};
use super::wording;
use crate::error::{Error, Kind, Result};
use crate::memory::ledger::Ledger;
use crate::memory::record::Anchor;
use crate::store::query;
use crate::text::paths::{file_name, folder_of, join};

/// A name after one of these is an example, or something that ought not to exist.
const WORDS_BEFORE_ABSENT_CODE: &str = "e g|eg|example|such as|like|instead of|rather than|not|no|\
    avoid|over|removed|replace*|renamed|formerly|old|create|creates|named|called";
/// How many words before a name can have that meaning.
const NUM_WORDS_BEFORE: usize = 3;

/// A rule or a decision, and what it names in vain.
pub struct MissingCode {
    pub path: String,
    pub line: u32,
    pub names: Vec<String>,
}

/// A name that matches no code.
struct Suspect<'f> {
    path: &'f str,
    line: u32,
    name: String,
    /// A word that clears the name if any code has it, as it has the names that libraries define.
    unless_in_code: Option<String>,
}

pub fn find(ledger: Ledger) -> Result<Vec<MissingCode>> {
    let files = reading::stored_files(ledger)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let checker = Checker {
        ledger,
        lookup: CodeLookup::new(ledger)?,
        once_found: ledger.query_set("SELECT name FROM source_name", [])?,
    };
    let in_force = ledger.query_set("SELECT id FROM in_force WHERE viewer = ''", [])?;
    let mut suspects = Vec::new();
    for file in &files {
        // All the rules of a file have the same globs.
        if let Some(passage) = file.passages.first() {
            suspects.extend(checker.unmatched_globs(&file.path, passage)?);
        }
        for passage in file.passages.iter().filter(|passage| in_force.contains(&id_of(passage))) {
            for mention in names::mentions(passage) {
                suspects.extend(checker.suspect(&file.path, passage.line, &mention)?);
            }
        }
    }

    let words = suspects.iter().filter_map(|suspect| suspect.unless_in_code.as_deref());
    let in_code = words_in_code(ledger, &words.unique().collect_vec())?;
    suspects.retain(|suspect| !suspect.unless_in_code.iter().any(|word| in_code.contains(word)));
    let mut missing = Vec::new();
    for ((path, line), group) in &suspects.iter().chunk_by(|suspect| (suspect.path, suspect.line)) {
        let names = group.map(|suspect| suspect.name.clone()).collect();
        missing.push(MissingCode { path: path.to_owned(), line, names });
    }
    Ok(missing)
}

struct Checker<'a> {
    ledger: Ledger<'a>,
    lookup: CodeLookup<'a>,
    once_found: FxHashSet<String>,
}

impl Checker<'_> {
    /// The globs of a rule file, if not one of them matches a file.
    fn unmatched_globs<'f>(&self, path: &'f str, passage: &Passage) -> Result<Vec<Suspect<'f>>> {
        let Reach::Globs { folder, globs } = &passage.reach else { return Ok(Vec::new()) };
        let anchors = globs.iter().filter_map(|glob| Anchor::of_pattern(folder, glob)).collect();
        if !self.lookup.matching(anchors)?.is_empty() {
            return Ok(Vec::new());
        }
        let suspect =
            |glob: &String| Suspect { path, line: 1, name: glob.clone(), unless_in_code: None };
        Ok(globs.iter().map(suspect).collect())
    }

    fn suspect<'f>(
        &self,
        path: &'f str,
        line: u32,
        mention: &Mention,
    ) -> Result<Option<Suspect<'f>>> {
        let exists = !self.lookup.paths(mention, path).is_empty()
            || !self.lookup.symbols(mention)?.is_empty()
            || !self.lookup.anchors(mention, path)?.is_empty();
        if exists || is_meant_to_be_absent(mention) && !self.once_found.contains(mention.name) {
            return Ok(None);
        }
        let mut suspect =
            Suspect { path, line, name: mention.name.to_owned(), unless_in_code: None };
        if self.once_found.contains(mention.name) || self.is_missing_path(mention, path) {
            return Ok(Some(suspect));
        }
        if !self.is_written_as_own_code(mention)? {
            return Ok(None);
        }
        suspect.unless_in_code = mention.identifiers().last().map(|name| (*name).to_owned());
        Ok(Some(suspect))
    }

    /// Whether it is a path into one of the repository's folders, or the path of a source file, and
    /// nothing is there. What git ignores, such as the output of a build, may come and go.
    fn is_missing_path(&self, mention: &Mention, source_path: &str) -> bool {
        let name = mention.name;
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        let Some((first_folder, _)) = name.split_once('/') else { return false };
        let is_source_file = file_name(name).contains('.') && is_program(name);
        let is_in_known_folder = self.lookup.has_entry_named(first_folder);
        let is_path = is_source_file || (is_in_known_folder && mention.is_in_backticks);
        if !is_plain || !is_path || name.starts_with('/') || first_folder.contains('.') {
            return false;
        }
        let repo = self.ledger.repo;
        let mut paths =
            [folder_of(source_path), ""].into_iter().filter_map(|from| join(from, name));
        let is_ignored =
            || repo.git(&["check-ignore", "--", name]).is_ok_and(|ignored| !ignored.is_empty());
        !paths.any(|path| repo.root.join(path).exists()) && !is_ignored()
    }

    /// `Cart.total` is if the repository defines `Cart`. A single name is if it is spelt as
    /// functions are, since products too have names such as `PostgreSQL`.
    fn is_written_as_own_code(&self, mention: &Mention) -> Result<bool> {
        if !mention.is_in_backticks {
            return Ok(false);
        }
        Ok(match mention.identifiers()[..] {
            [] => false,
            [name] => {
                let has_several_words = name.contains('_') || name.contains(char::is_uppercase);
                mention.is_call || (name.starts_with(char::is_lowercase) && has_several_words)
            }
            [.., owner, _] => {
                let owner = Mention { name: owner, ..*mention };
                owner.name.starts_with(char::is_uppercase)
                    && !self.lookup.symbols(&owner)?.is_empty()
            }
        })
    }
}

/// Whether the name is an example, or is itself what a rule bans, as in "Never call `eval()`."
fn is_meant_to_be_absent(mention: &Mention) -> bool {
    let before = mention.text_before.trim_end_matches('`');
    let sentence = wording::sentences(before).pop().unwrap_or_default();
    let words = wording::plain_words(sentence);
    let last_words = words[words.len().saturating_sub(NUM_WORDS_BEFORE)..].join(" ");
    let after = mention.text_after.trim_start_matches(['`', ' ']);
    let ends_clause = !after.starts_with(char::is_alphabetic) || after.starts_with("or ");
    let is_ban = wording::forbids(sentence) && ends_clause && !mention.name.contains('/');
    let is_about_editing = wording::has_phrase(&last_words, "edit|change|modify|touch|call");
    is_ban || (wording::has_phrase(&last_words, WORDS_BEFORE_ABSENT_CODE) && !is_about_editing)
}

/// Those of the words that are in some file other than a document.
fn words_in_code(ledger: Ledger, words: &[&str]) -> Result<FxHashSet<String>> {
    let mut found = FxHashSet::default();
    if words.is_empty() {
        return Ok(found);
    }
    let matcher =
        AhoCorasick::new(words).map_err(|cause| Error::new(Kind::Limit, cause.to_string()))?;
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    for path in ledger.store.rows::<String>(query!("sources/searchable_files"), [])? {
        let content = if is_document(&path) { None } else { ledger.repo.content_of(&path) };
        let Some(Ok(text)) = content.as_ref().map(|content| content.unredacted_text()) else {
            continue;
        };
        for hit in matcher.find_overlapping_iter(text.as_ref()) {
            if !text[..hit.start()].ends_with(is_in_word)
                && !text[hit.end()..].starts_with(is_in_word)
            {
                found.insert(words[hit.pattern().as_usize()].to_owned());
            }
        }
    }
    Ok(found)
}
