//! Renaming what an application names by a string, such as a URL's name or a variable.
//!
//! Every declaration and every certain use must spell the name, or its end, as a plain literal.
//! The edited files are then linked in memory, and each of those uses must find the new name.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome::Plan;
use super::unproved::{Reason, Unproved};
use crate::error::{Error, Kind, Result};
use crate::facts::Position;
use crate::index::overlay_links::LinkedUse;
use crate::index::subjects::names::NameMatch;
use crate::index::subjects::{OutsideSubject, Use, UseKind};
use crate::index::{Certainty, Index, Overlay, VersionReader, with_deep_stack};
use crate::lang::purpose::is_translation_path;
use crate::memory::RenamedSymbol;
use crate::repo::{EditedFile, Replacement};
use crate::store::query;
use crate::text::body::Lines;
use crate::text::whole_words;

/// What stands between a prefix and the rest of a key.
const SEPARATORS: [char; 4] = [' ', '/', ':', '.'];

struct NameRenaming<'r> {
    index: Index<'r>,
    kind: &'r str,
    subject: &'r OutsideSubject,
    new_key: String,
}

/// The replacements in each file, by path and then by position.
type Edits = BTreeMap<String, BTreeMap<Position, Replacement>>;

pub fn plan(index: Index, reader: &VersionReader, name: NameMatch, new: &str) -> Result<Plan> {
    let kind = name.kind.clone();
    let subject = name.into_subject(index)?;
    let new_key = full_key(&kind, &subject.name, new);
    let renaming = NameRenaming { index, kind: &kind, subject: &subject, new_key };

    let edits = renaming.edits()?;
    let edited_lines: BTreeSet<(&str, u32)> = edits
        .iter()
        .flat_map(|(path, in_file)| in_file.keys().map(move |at| (path.as_str(), at.line)))
        .collect();
    let unproved = renaming.unproved(&edited_lines)?;
    let num_edits = edits.values().map(BTreeMap::len).sum();
    let mut files = Vec::new();
    for (path, in_file) in edits {
        let Some(content) = index.repo.content_of(&path) else {
            return Err(renaming.refusal(&format!("{path} cannot be read")));
        };
        files.push(EditedFile::new(&path, content, &Vec::from_iter(in_file.into_values()))?);
    }
    renaming.check_links(reader, &files)?;

    let renamed_symbols = subject.declared_at.iter().map(|declaration| RenamedSymbol {
        path: declaration.path.clone(),
        old_name: declaration.name.clone(),
        new_name: renaming.new_key.clone(),
    });
    Ok(Plan {
        qualified_name: subject.name.clone(),
        new_name: renaming.new_key.clone(),
        files,
        num_edits,
        unproved,
        renamed_symbols: renamed_symbols.collect(),
    })
}

/// The new key without any `KIND:`, and with the verb that a route has.
fn full_key(kind: &str, old_key: &str, new: &str) -> String {
    let new = new.trim();
    let new = new.strip_prefix(&format!("{kind}:")).unwrap_or(new);
    match old_key.split_once(" /") {
        Some((verb, _)) if new.starts_with('/') => format!("{verb} {new}"),
        _ => new.to_owned(),
    }
}

impl NameRenaming<'_> {
    /// The declarations and uses, without those of a route's other names.
    fn places(&self) -> impl Iterator<Item = &Use> {
        self.subject.uses.iter().filter(|place| place.member.is_none())
    }

    fn certain_places(&self) -> impl Iterator<Item = &Use> {
        self.places().filter(|place| place.certainty == Certainty::Certain)
    }

    fn edits(&self) -> Result<Edits> {
        if self.new_key == self.subject.name {
            return Err(self.conflict("it is called that already"));
        }
        if self.subject.declared_at.iter().any(|found| found.name != self.subject.name) {
            return Err(self.refusal("it stands for several routes"));
        }
        let mut texts = BTreeMap::new();
        let mut edits = Edits::new();
        for place in self.certain_places() {
            let read = || self.index.repo.text_of(&place.path).unwrap_or_default();
            let text: &String = texts.entry(&place.path).or_insert_with(read);
            let line = text.lines().nth(place.line.saturating_sub(1) as usize).unwrap_or_default();
            let replacement = self.replacement_at(place, line)?;
            edits.entry(place.path.clone()).or_default().insert(replacement.position, replacement);
        }
        Ok(edits)
    }

    /// A place may leave out the start of the key, which a mount or an enclosing key supplies.
    fn replacement_at(&self, place: &Use, line: &str) -> Result<Replacement> {
        let old_key = self.subject.name.as_str();
        let location = format!("{}:{}", place.path, place.line);
        let not_literal = || self.refusal(&format!("at {location} it is not written as a literal"));
        let column = place.column.ok_or_else(not_literal)?;
        let written: String = line.chars().skip(column.saturating_sub(1) as usize).collect();

        let is_boundary = |&start: &usize| {
            start == 0
                || old_key[..start].ends_with(SEPARATORS)
                || old_key[start..].starts_with(SEPARATORS)
        };
        let mut starts = old_key.char_indices().map(|(start, _)| start).filter(is_boundary);
        let start = starts.find(|&start| written.starts_with(&old_key[start..]));
        let (prefix, old) = old_key.split_at(start.ok_or_else(not_literal)?);
        let Some(new) = self.new_key.strip_prefix(prefix) else {
            let conflict = self.conflict(&format!("at {location} the start `{prefix}` is implied"));
            return Err(conflict.with_hint(format!("begin the new name with `{prefix}` too")));
        };

        // Outside quotes, any new punctuation would end the name.
        let before_name = line.chars().take(column.saturating_sub(1) as usize).last();
        let is_quoted = matches!(before_name, Some('"' | '\'' | '`'));
        let is_allowed = |c: char| {
            let is_plain = c.is_alphanumeric() || c == '_' || (is_quoted && "-./:".contains(c));
            is_plain || old.contains(c)
        };
        if new.is_empty() || !new.chars().all(is_allowed) {
            return Err(self.conflict(&format!("that cannot be written at {location}")));
        }
        let position = Position { line: place.line, column };
        Ok(Replacement { position, old: old.to_owned(), new: new.to_owned() })
    }

    /// Refuses unless the edits give the new key to the same declarations and uses, and no others.
    fn check_links(&self, reader: &VersionReader, files: &[EditedFile]) -> Result<()> {
        let store = self.index.store;
        let read = |file: &EditedFile| reader.version(&file.path, Some(&file.new));
        let versions: Vec<_> = with_deep_stack(|| files.iter().map(read).collect())?;
        let replaced: Vec<_> = versions.iter().map(|new| (new.path.as_str(), Some(new))).collect();
        let before = Overlay::new(store, reader, &[])?.links(store)?.of_kind(store, self.kind)?;
        let after =
            Overlay::new(store, reader, &replaced)?.links(store)?.of_kind(store, self.kind)?;

        if let Some(taken) = before.names.iter().find(|name| name.key.as_str() == self.new_key) {
            let line = taken.declaration.place.line;
            return Err(self.conflict(&format!("that name is taken at {}:{line}", taken.path)));
        }
        let old_keys: BTreeSet<&str> = before.names.iter().map(|name| name.key.as_str()).collect();
        let mut num_renamed = 0;
        for name in &after.names {
            if name.key.as_str() == self.new_key {
                num_renamed += 1;
            } else if !old_keys.contains(name.key.as_str()) {
                return Err(self.refusal(&format!("the same text also makes `{}`", name.key)));
            }
        }
        if num_renamed != self.subject.declared_at.len() {
            return Err(self.conflict("its declaration would not give that name"));
        }
        let dangling = |uses: &[LinkedUse]| -> BTreeSet<(String, u32)> {
            let unlinked = uses.iter().filter(|linked| linked.names.is_empty());
            unlinked.map(|linked| (linked.path.clone(), linked.used.place.line)).collect()
        };
        match dangling(&after.uses).difference(&dangling(&before.uses)).next() {
            Some((path, line)) => Err(self.refusal(&format!("{path}:{line} would lose its link"))),
            None => Ok(()),
        }
    }

    /// The possible uses, and the other lines that have the old key.
    fn unproved(&self, edited_lines: &BTreeSet<(&str, u32)>) -> Result<Vec<Unproved>> {
        let old_key = self.subject.name.as_str();
        let sought =
            old_key.split_once(" /").map_or(old_key, |(verb, _)| &old_key[verb.len() + 1..]);
        let last_part = sought.rsplit('.').next().unwrap_or(sought);
        let is_translated = self.subject.declared_at.iter().any(|at| is_translation_path(&at.path));
        let possible_uses: Vec<&Use> = self
            .places()
            .filter(|used| used.kind == UseKind::Uses && used.certainty != Certainty::Certain)
            .collect();

        let mut unproved = Vec::new();
        for path in self.index.store.rows::<String>(query!("rename/files"), [])? {
            let Some(text) = self.index.repo.text_of(&path) else { continue };
            let mut reasons = BTreeMap::new();
            // The other locales nest the key as the source does.
            let word = if is_translated && is_translation_path(&path) { last_part } else { sought };
            if text.contains(word) {
                for (number, line) in (1..).zip(text.lines()) {
                    if whole_words(line, word).next().is_some() {
                        reasons.insert(number, Reason::SameText);
                    }
                }
            }
            for used in possible_uses.iter().filter(|used| used.path == path) {
                reasons.insert(used.line, Reason::PossibleUse);
            }
            reasons.retain(|&line, _| !edited_lines.contains(&(path.as_str(), line)));
            let lines = Lines::new(&text);
            for (line, reason) in reasons {
                unproved.push(Unproved::on_line(reason, &path, line, &lines));
            }
        }
        unproved.sort_by_key(|place| place.reason);
        Ok(unproved)
    }

    fn refusal(&self, reason: &str) -> Error {
        let name = &self.subject.name;
        Error::new(Kind::Refused, format!("`{name}` cannot be renamed: {reason}"))
            .with_hint("`loom query usages` lists the lines to change by hand")
    }

    fn conflict(&self, reason: &str) -> Error {
        let message =
            format!("`{}` cannot be called `{}`: {reason}", self.subject.name, self.new_key);
        Error::new(Kind::Refused, message).with_hint("choose another name")
    }
}
