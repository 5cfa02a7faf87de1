//! What statements add to the list or the record in a variable, after it has been assigned.

use std::rc::Rc;

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::{Call, Operand};
use crate::facts::{Expr, Site, SiteKind, Value};
use crate::resolve::Definition;

/// The methods that add their last argument to a list, be that one item or another list.
const LIST_METHODS: [&str; 3] = ["append", "extend", "insert"];
const RECORD_METHODS: [&str; 2] = ["update", "merge!"];
/// Records that are spread into each other more deeply than this are not followed.
const MAX_SPREAD_DEPTH: usize = 8;

/// The parts of a record, however it was put together.
#[derive(Default)]
pub struct RecordParts<'a> {
    pub entries: Vec<(String, Operand<'a>)>,
    /// The values that are no records as far as loom can see, and that may hold any other entries.
    pub others: Vec<Operand<'a>>,
}

impl<'a> Evaluator<'_, 'a> {
    /// What the current file appends to the variables that a list has passed through.
    pub(super) fn appended_items(&mut self, visited: &[Operand<'a>]) -> Vec<Operand<'a>> {
        let calls = self.calls_on_variables(visited, &LIST_METHODS);
        calls.iter().filter_map(|call| call.positional.last().copied()).collect()
    }

    /// A value, and all that it passes through on the way back to where it comes from.
    pub fn steps_to_origins(&mut self, value: Operand<'a>) -> Vec<Operand<'a>> {
        self.trail(value).visited
    }

    /// The entries of a record, with those that are set later. A function stands for its result.
    pub fn record_parts(&mut self, record: Operand<'a>) -> RecordParts<'a> {
        let mut parts = RecordParts::default();
        self.add_record_parts(record, 0, &mut parts);
        parts
    }

    fn add_record_parts(&mut self, record: Operand<'a>, depth: usize, parts: &mut RecordParts<'a>) {
        if depth == MAX_SPREAD_DEPTH {
            return parts.others.push(record);
        }
        let trail = self.trail(record);
        let mut inner_records = Vec::new();
        for &origin in trail.ends.iter().filter(|origin| !origin.is_null()) {
            self.add_parts_of_origin(origin, parts, &mut inner_records);
        }
        for call in self.calls_on_variables(&trail.visited, &RECORD_METHODS) {
            parts.entries.extend(call.named);
            inner_records.extend(call.positional);
        }
        self.add_written_entries(&trail.visited, parts);
        for inner in inner_records {
            self.add_record_parts(inner, depth + 1, parts);
        }
    }

    fn add_parts_of_origin(
        &mut self,
        origin: Operand<'a>,
        parts: &mut RecordParts<'a>,
        inner_records: &mut Vec<Operand<'a>>,
    ) {
        if let Some(Value::Record(entries)) = origin.value() {
            for entry in entries {
                let value = origin.sibling(entry.value);
                if let Some(&Value::Spread(inner)) = value.value() {
                    inner_records.push(origin.sibling(inner));
                } else if let Some(key) = self.known_text(origin.sibling(entry.key)) {
                    parts.entries.push((key, value));
                } else {
                    parts.others.push(self.unknown());
                }
            }
            return;
        }
        if let Some(function) = origin.definition().filter(|definition| definition.is_function()) {
            return inner_records.extend(self.returns_of(function, origin.frame()));
        }
        // A function's remaining keyword arguments are a record too.
        if let Datum::Record(entries) = self.evaluate(origin) {
            return parts.entries.extend(entries);
        }
        parts.others.push(origin);
        // A library's function that gives a record, as `dict(base, size=1)` does, keeps what it
        // got.
        if let Some(call) = self.written_call(origin)
            && !self.is_defined_here(call.callee)
        {
            parts.entries.extend(call.named);
            let mut arguments = call.positional.into_iter().chain(call.receiver);
            inner_records
                .extend(arguments.find(|&it| matches!(self.evaluate(it), Datum::Record(_))));
        }
    }

    /// Adds each `variable["key"] = value`.
    fn add_written_entries(&mut self, visited: &[Operand<'a>], parts: &mut RecordParts<'a>) {
        for (variable, holder) in self.own_variables(visited) {
            for write in &variable.unit.facts.values.writes {
                let Some(&Value::Subscript { base, key }) = holder.sibling(write.target).value()
                else {
                    continue;
                };
                if !is_use_of(holder.sibling(base), variable) {
                    continue;
                }
                match self.known_text(holder.sibling(key)) {
                    Some(key) => parts.entries.push((key, holder.sibling(write.value))),
                    None => parts.others.push(self.unknown()),
                }
            }
        }
    }

    fn calls_on_variables(&mut self, visited: &[Operand<'a>], methods: &[&str]) -> Vec<Call<'a>> {
        let mut calls = Vec::new();
        for (variable, holder) in self.own_variables(visited) {
            let facts = &variable.unit.facts;
            for site in self.adding_calls().iter() {
                if methods.contains(&facts.names.text(site.name))
                    && let Expr::Call { callee, .. } = *facts.expr(site.expr)
                    && let Some((receiver, _)) = holder.sibling(callee).member_access()
                    && is_use_of(receiver, variable)
                {
                    calls.extend(self.written_call(holder.sibling(site.expr)));
                }
            }
        }
        calls
    }

    fn adding_calls(&mut self) -> Rc<[&'a Site]> {
        let facts = &self.inquiry.current().facts;
        let may_add = |site: &&Site| {
            let name = facts.names.text(site.name);
            site.kind == SiteKind::Call
                && (LIST_METHODS.contains(&name) || RECORD_METHODS.contains(&name))
        };
        let find = || facts.sites.iter().filter(may_add).collect();
        Rc::clone(self.adding_calls.get_or_insert_with(find))
    }

    /// The variables among `visited` whose statements may be read, each with its operand. No key
    /// tells when the statements of another file change.
    fn own_variables(&self, visited: &[Operand<'a>]) -> Vec<(Definition<'a>, Operand<'a>)> {
        let mut variables = Vec::new();
        for &operand in visited {
            if let Some(variable) = operand.definition()
                && variable.is_variable()
                && variable.unit == self.inquiry.current()
            {
                variables.push((variable, operand));
            }
        }
        variables
    }
}

fn is_use_of(name: Operand, variable: Definition) -> bool {
    match name.expr() {
        Some(Expr::Local { decl, .. }) => *decl == variable.id,
        Some(Expr::Locals { decls, .. }) => decls.contains(&variable.id),
        _ => false,
    }
}
