//! Deciding for each word whether it is replaced, and by what.

use super::links::LinkedPlaces;
use super::sources::{Source, Word};
use super::spelling::{Pair, Place, Shorthand, kebab_case};
use super::subject::Subject;
use super::survey::{Family, Found, Survey};
use crate::error::Result;
use crate::facts::Position;
use crate::repo::Replacement;
use crate::resolve::{Outside, Role, Side};
use crate::text::{ColumnShifts, whole_words};

/// What is known of the old name.
#[derive(Clone, Copy)]
pub struct Renaming<'r> {
    pub subject: &'r Subject,
    pub survey: &'r Survey,
    /// The symbol's family.
    pub family: Family,
    pub links: &'r LinkedPlaces,
}

/// The edits of one file.
#[derive(Default)]
pub struct FileEdits {
    pub replacements: Vec<Replacement>,
    /// The position of each word that is replaced, in order.
    pub old_positions: Vec<Position>,
    /// Where the new name stands for each of those, once all are replaced.
    pub new_positions: Vec<Position>,
}

impl Renaming<'_> {
    pub fn edits_of(self, source: &Source) -> Result<FileEdits> {
        let mut edits = FileEdits::default();
        let mut shifts = ColumnShifts::default();
        for word in &source.words {
            let new_name = self.spelled_as(word, &self.subject.new_name);
            let Some(replacement) = self.replacement_for(source, word, &new_name)? else {
                continue;
            };
            let Position { line, column } = replacement.position;
            let offset = whole_words(&replacement.new, &new_name).next().unwrap_or(0);
            let start = Position { line, column: shifts.shifted(line, column) };
            edits.new_positions.push(start.after(&replacement.new[..offset]));
            edits.old_positions.push(word.position);
            shifts.replace(line, column, &replacement.old, &replacement.new);
            edits.replacements.push(replacement);
        }
        Ok(edits)
    }

    fn spelled_as(self, word: &Word, name: &str) -> String {
        if word.is_kebab_case { kebab_case(name) } else { name.to_owned() }
    }

    fn replacement_for(
        self,
        source: &Source,
        word: &Word,
        new_name: &str,
    ) -> Result<Option<Replacement>> {
        let here = self.survey.at(source.path(), word.position);
        let (renamed, mut kept): (Vec<&Found>, Vec<&Found>) =
            here.into_iter().partition(|found| found.family == self.family);
        kept.retain(|found| found.occurrence.role != Role::Symbol);
        let is_proven = !renamed.is_empty() && !renamed.iter().any(|it| is_shared_with_library(it));
        if !is_proven && !self.links.has(source.path(), word.position) {
            return Ok(None);
        }

        let old_name = self.spelled_as(word, &self.subject.old_name);
        let (before, from_word) = source.unredacted_text().split_at(word.offset);
        let (name, after) = from_word.split_at(old_name.len());
        let place = Place { path: source.path(), position: word.position, before, name, after };
        let renames = |side| {
            let mut occurrences = renamed.iter().map(|found| &found.occurrence);
            occurrences.any(|occurrence| occurrence.role != Role::Symbol && occurrence.side == side)
        };
        if renames(Side::Member) && renames(Side::Variable) {
            return Ok(Some(place.replace(new_name)));
        }
        let Some(shorthand) = self.shorthand_at(&place, &renamed, &kept)? else {
            return Ok(Some(place.replace(new_name)));
        };
        let pair = if renames(Side::Member) {
            Pair { key: new_name, value: &self.subject.old_name }
        } else {
            Pair { key: name, value: &self.subject.new_name }
        };
        Ok(Some(place.spell_out(shorthand, pair)))
    }

    /// How a name stands for something else too, which must keep the old name.
    fn shorthand_at(
        self,
        place: &Place,
        renamed: &[&Found],
        kept: &[&Found],
    ) -> Result<Option<Shorthand>> {
        if let Some(shorthand) = place.markup_shorthand() {
            return Ok(Some(shorthand));
        }
        let import = renamed.iter().find(|found| found.occurrence.role == Role::ForeignImport);
        let is_alias = place.before.split_whitespace().next_back() == Some("as");
        match import {
            Some(_) if is_alias => Ok(None),
            Some(_) if !kept.is_empty() => Ok(Some(Shorthand::Import)),
            Some(import) => {
                let reason = format!("at {} it names a file or a package", import.location());
                Err(self.subject.cannot_be_renamed(&reason))
            }
            None if !kept.is_empty() && self.subject.rules.has_shorthands => {
                Ok(Some(Shorthand::Object))
            }
            None => Ok(None),
        }
    }
}

/// Whether a use of a member means a library's for some of the types that its value can have.
pub fn is_shared_with_library(found: &Found) -> bool {
    let occurrence = &found.occurrence;
    occurrence.role == Role::Use
        && occurrence.side == Side::Member
        && !occurrence.entities.is_empty()
        && occurrence.outside == Some(Outside::Library)
}
