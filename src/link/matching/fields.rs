//! The effect `fields`: the texts and keys that name a model's fields, as in
//! `filter(owner__name="Ada")` or `include: { owner: { select: { name: true } } }`.

use super::captured::Captured;
use super::effects::Match;
use super::field_paths::{FieldRule, Owners};
use super::matcher::Matcher;
use crate::facts::{ExprId, Value};
use crate::frameworks::Fields;
use crate::link::evaluation::{Call, Operand};
use crate::link::matches::Place;
use crate::resolve::Definition;

/// One match looks at this many values, however they are nested or repeated.
const MAX_VALUES: usize = 2000;

/// A value that may hold names.
struct Pending<'a> {
    value: Captured<'a>,
    owners: Owners<'a>,
    /// Whether a text is a name here. Under a key, it is usually a field's value.
    has_names_as_texts: bool,
}

struct FieldSearch<'s, 'a> {
    rule: FieldRule<'s, 'a>,
    pending: Vec<Pending<'a>>,
    /// The calls of helpers that have been searched.
    helpers: Vec<Operand<'a>>,
}

impl<'a> Matcher<'_, '_, 'a> {
    pub fn use_fields(&mut self, effect: &Fields, found: &Match<'_, 'a>) {
        let mut owners = Owners::new();
        for text in &effect.of {
            if let Some(value) = self.render(text, found.bindings) {
                owners.push(self.models_of(&value));
            }
        }
        if owners.is_empty() {
            return;
        }
        owners.retain(|group| !group.is_empty());
        let mut values: Vec<Captured> =
            effect.names.iter().filter_map(|text| self.render(text, found.bindings)).collect();
        if let Some(call) = found.candidate.expr {
            values.extend(self.helpers_inside(call, effect));
        }
        let start = |value| Pending { value, owners: owners.clone(), has_names_as_texts: true };
        let pending = values.into_iter().map(start).collect();
        let mut search =
            FieldSearch { rule: FieldRule { effect, found }, pending, helpers: Vec::new() };
        for _ in 0..MAX_VALUES {
            let Some(next) = search.pending.pop() else { break };
            self.search_value(&next, &mut search);
        }
    }

    /// The classes that a value is about. A text names a class that is registered under it.
    pub fn models_of(&mut self, value: &Captured<'a>) -> Vec<Definition<'a>> {
        if let Some(text) = self.plain_text_of(value) {
            return self.evaluator.inquiry.models_named(&text);
        }
        match *value {
            Captured::List(ref items) => items.iter().flat_map(|it| self.models_of(it)).collect(),
            Captured::Code(Operand::Defined { definition, .. }) => {
                self.evaluator.inquiry.models_of_definition(definition)
            }
            Captured::Code(Operand::Written { unit, expr, .. }) => {
                self.evaluator.inquiry.models_of_value(unit, expr)
            }
            _ => Vec::new(),
        }
    }

    fn helpers_inside(&mut self, call: ExprId, effect: &Fields) -> Vec<Captured<'a>> {
        if effect.helpers.is_empty() {
            return Vec::new();
        }
        let calls = self.surroundings.argument_sites().calls_inside(call, &effect.helpers);
        calls.into_iter().map(|call| Captured::Code(self.operand(call))).collect()
    }

    fn search_value(&mut self, next: &Pending<'a>, search: &mut FieldSearch<'_, 'a>) {
        match &next.value {
            Captured::Text(text, position) => {
                let line = Place::on_line(search.rule.found.candidate.place.line);
                self.use_path(text, position.map_or(line, Place::from), &next.owners, &search.rule);
            }
            Captured::List(items) => search.pending.extend(items.iter().map(|it| next.with(it))),
            Captured::Record(entries) => {
                for (key, value) in entries.iter() {
                    let place = self.place_of_label(search.rule.found.candidate.expr, key, search);
                    self.search_entry(key, place, value.clone(), &next.owners, search);
                }
            }
            Captured::Code(code) => {
                for origin in self.evaluator.origins(*code) {
                    self.search_origin(origin, next, search);
                }
            }
            Captured::Unknown => {}
        }
    }

    fn search_origin(
        &mut self,
        origin: Operand<'a>,
        next: &Pending<'a>,
        search: &mut FieldSearch<'_, 'a>,
    ) {
        let part = |expr| Captured::Code(origin.sibling(expr));
        match origin.value() {
            Some(Value::Text(_)) if next.has_names_as_texts => {
                if let Some((text, place)) = self.written_text(origin, search) {
                    self.use_path(text, place, &next.owners, &search.rule);
                }
            }
            Some(Value::List(items) | Value::Choice(items)) => {
                search.pending.extend(items.iter().map(|&item| next.with(&part(item))));
            }
            // Of a string that is put together, no piece is a whole name.
            Some(Value::Joined(lists)) if self.evaluator.items(origin) != [origin] => {
                search.pending.extend(lists.iter().map(|&list| next.with(&part(list))));
            }
            Some(&Value::Spread(inner)) => search.pending.push(next.with(&part(inner))),
            Some(Value::Record(entries)) => {
                for entry in entries {
                    let value = part(entry.value);
                    match self.written_text(origin.sibling(entry.key), search) {
                        Some((key, place)) => {
                            self.search_entry(key, place, value, &next.owners, search)
                        }
                        None if entry.key == ExprId::UNKNOWN => {
                            search.pending.push(next.with(&value))
                        }
                        None => {}
                    }
                }
            }
            None if let Some(call) = self.evaluator.written_call(origin) => {
                self.search_helper(&call, &next.owners, search);
            }
            _ => {}
        }
    }

    fn search_helper(
        &mut self,
        call: &Call<'a>,
        owners: &Owners<'a>,
        search: &mut FieldSearch<'_, 'a>,
    ) {
        let name = self.evaluator.last_name(call.callee);
        if !search.rule.effect.helpers.contains(&name) || search.helpers.contains(&call.result) {
            return;
        }
        search.helpers.push(call.result);
        for &argument in &call.positional {
            let value = Captured::Code(argument);
            search.pending.push(Pending {
                value,
                owners: owners.clone(),
                has_names_as_texts: true,
            });
        }
        let written_here = match call.result {
            Operand::Written { unit, expr, .. } if unit == self.unit => Some(expr),
            _ => None,
        };
        for (key, value) in &call.named {
            let place = self.place_of_label(written_here, key, search);
            self.search_entry(key, place, Captured::Code(*value), owners, search);
        }
    }

    fn search_entry(
        &mut self,
        key: &str,
        place: Place,
        value: Captured<'a>,
        owners: &Owners<'a>,
        search: &mut FieldSearch<'_, 'a>,
    ) {
        let effect = search.rule.effect;
        let is_passed_through = effect.through.iter().any(|listed| listed == key);
        let owners = if is_passed_through {
            owners.clone()
        } else {
            vec![self.use_path(key, place, owners, &search.rule)]
        };
        let has_names_as_texts = effect.nested_texts || effect.lists.iter().any(|it| it == key);
        if owners.iter().any(|group| !group.is_empty()) {
            search.pending.push(Pending { value, owners, has_names_as_texts });
        }
    }

    /// A literal with its place. One in another file counts as being on the line of the match.
    fn written_text(&self, literal: Operand<'a>, search: &FieldSearch) -> Option<(&'a str, Place)> {
        let Operand::Written { unit, expr, .. } = literal else { return None };
        let text = unit.facts.text_of(expr)?;
        if unit != self.unit {
            return Some((text, Place::on_line(search.rule.found.candidate.place.line)));
        }
        let line = Place::on_line(unit.facts.line_of(expr)?);
        Some((text, unit.facts.place_of(expr).map_or(line, Place::from)))
    }

    fn place_of_label(&self, call: Option<ExprId>, label: &str, search: &FieldSearch) -> Place {
        match call.and_then(|call| self.surroundings.argument_sites().label(call, label)) {
            Some(site) => Place { line: site.line, column: site.column },
            None => Place::on_line(search.rule.found.candidate.place.line),
        }
    }
}

impl<'a> Pending<'a> {
    /// A part of this value.
    fn with(&self, value: &Captured<'a>) -> Self {
        Self { value: value.clone(), owners: self.owners.clone(), ..*self }
    }
}
