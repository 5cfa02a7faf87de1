//! What statements add to the list or the record in a variable, after it has been assigned.

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::Operand;
use super::statements::{Additions, additions_by_variable};
use crate::facts::Value;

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
        let mut items = Vec::new();
        for (variable, additions) in self.additions_to(visited) {
            for expr in additions.list_calls {
                let call = self.written_call(variable.sibling(expr));
                items.extend(call.and_then(|call| call.positional.last().copied()));
            }
        }
        items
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
        let additions = self.additions_to(&trail.visited);
        for (variable, added) in &additions {
            for &expr in &added.record_calls {
                let Some(call) = self.written_call(variable.sibling(expr)) else { continue };
                parts.entries.extend(call.named);
                inner_records.extend(call.positional);
            }
        }
        for (variable, added) in &additions {
            for entry in &added.entries {
                match self.known_text(variable.sibling(entry.key)) {
                    Some(key) => parts.entries.push((key, variable.sibling(entry.value))),
                    None => parts.others.push(self.unknown()),
                }
            }
        }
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
        // A library's function, such as `dict(base, size=1)`, keeps the entries that it is given.
        if let Some(call) = self.written_call(origin)
            && !self.is_defined_here(call.callee)
        {
            parts.entries.extend(call.named);
            let mut arguments = call.positional.into_iter().chain(call.receiver);
            let base = arguments.find(|&value| matches!(self.evaluate(value), Datum::Record(_)));
            inner_records.extend(base);
        }
    }

    /// Each variable among `visited` that something is added to. Those of other files are left out,
    /// since no key tells when their statements change.
    fn additions_to(&mut self, visited: &[Operand<'a>]) -> Vec<(Operand<'a>, Additions)> {
        let unit = self.inquiry.current();
        let mut found = Vec::new();
        for &operand in visited {
            let Some(variable) = operand.definition() else { continue };
            if !variable.is_variable() || variable.unit != unit {
                continue;
            }
            let by_variable = self.additions.get_or_insert_with(|| additions_by_variable(unit));
            if let Some(additions) = by_variable.get(&variable.id) {
                found.push((operand, additions.clone()));
            }
        }
        found
    }
}
