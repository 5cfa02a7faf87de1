//! The uses that one text makes of fields, such as `-owner__name` of `owner` and of its `name`.

use itertools::Itertools;

use super::effects::Match;
use super::matcher::Matcher;
use crate::frameworks::{Fields, is_word_character};
use crate::link::matches::{Place, SymbolUseKind, Target, Use, UseTarget};
use crate::resolve::Definition;

/// A helper such as `Q(…)` may be matched by itself, and again with the query that it is passed to.
/// The other match is sought among this many uses.
const MAX_COMPARED_USES: usize = 256;
/// A name whose model is unknown is linked to at most this many fields.
const MAX_GUESSES: usize = 16;
/// The characters before a field's name that say how to sort or to search by it.
const PREFIXES: [char; 6] = ['-', '+', '^', '=', '@', '$'];

/// The classes that a name may be a field of. A later group counts only if no earlier one has it.
pub type Owners<'a> = Vec<Vec<Definition<'a>>>;

/// One `fields` effect at one match.
pub struct FieldRule<'r, 'a> {
    pub effect: &'r Fields,
    pub found: &'r Match<'r, 'a>,
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Adds a use for each field on a path, and returns the classes that the last leads to.
    pub fn use_path(
        &mut self,
        text: &str,
        mut place: Place,
        owners: &Owners<'a>,
        rule: &FieldRule,
    ) -> Vec<Definition<'a>> {
        let path = text.trim_start_matches(PREFIXES);
        let names: Vec<&str> = match &rule.effect.separator {
            Some(separator) => path.split(separator.as_str()).collect(),
            None => vec![path],
        };
        let is_name = |name: &&str| !name.is_empty() && name.chars().all(is_word_character);
        if !names.iter().all(is_name) {
            return Vec::new();
        }
        let separator_length = rule.effect.separator.as_ref().map_or(0, String::len);
        let mut skipped = text.len() - path.len();
        let mut owners = owners.clone();
        for name in names {
            place.column = place.column.map(|column| column + skipped as u32);
            skipped = name.chars().count() + separator_length;
            owners = vec![self.use_field(name, place, &owners, rule)];
        }
        owners.concat()
    }

    fn use_field(
        &mut self,
        name: &str,
        place: Place,
        owners: &Owners<'a>,
        rule: &FieldRule,
    ) -> Vec<Definition<'a>> {
        if owners.is_empty() {
            self.guess_field(name, place, rule);
        }
        let Some(first) = owners.iter().flatten().next() else { return Vec::new() };
        let mut rows = Vec::new();
        let mut related = Vec::new();
        for group in owners {
            for &owner in group {
                let Some(field) = self.evaluator.inquiry.field_of_model(owner, name) else {
                    continue;
                };
                rows.extend(field.row());
                related.extend(self.evaluator.inquiry.models_behind_field(owner, name));
            }
            if !rows.is_empty() {
                break;
            }
        }
        let uses = &mut self.matches.uses;
        let recent = uses.len().saturating_sub(MAX_COMPARED_USES);
        uses.extract_if(recent.., |used| {
            !used.is_certain && used.place == place && place.column.is_some()
        })
        .for_each(drop);
        let written = format!("{}.{name}", first.written_name());
        uses.extend(rule.uses(rows, &written, place));
        related.into_iter().unique().collect()
    }

    /// Where the model is unknown, a name may be a field of any class that is registered under
    /// `field` and that name.
    fn guess_field(&mut self, name: &str, place: Place, rule: &FieldRule) {
        let mut recent = self.matches.uses.iter().rev().take(MAX_COMPARED_USES);
        if place.column.is_some() && recent.any(|used| used.place == place) {
            return;
        }
        let inquiry = &mut *self.evaluator.inquiry;
        let models =
            inquiry.all_models_named(&format!("field {name}")).into_iter().take(MAX_GUESSES);
        let rows = models.filter_map(|model| inquiry.field_of_model(model, name)?.row()).collect();
        let guesses = rule.uses(rows, name, place).into_iter();
        self.matches.uses.extend(guesses.map(|used| Use { is_certain: false, ..used }));
    }
}

impl FieldRule<'_, '_> {
    /// A name that is no field is a use too, so that a change which removes the field is seen.
    fn uses(&self, rows: Vec<i64>, written: &str, place: Place) -> Vec<Use> {
        let mut symbols: Vec<Option<i64>> = rows.into_iter().unique().map(Some).collect();
        if symbols.is_empty() {
            symbols.push(None);
        }
        let use_of = |symbol| Use {
            target: UseTarget::Symbol {
                target: Target { symbol, written: written.to_owned() },
                kind: SymbolUseKind::Reference,
            },
            source: self.found.candidate.source,
            is_optional: self.effect.optional,
            is_certain: true,
            place,
            rule: self.found.rule.clone(),
        };
        symbols.into_iter().map(use_of).collect()
    }
}
