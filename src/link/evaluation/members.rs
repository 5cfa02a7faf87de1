//! What `base.name` and `base[key]` are worth.

use smallvec::smallvec;

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::{Frame, FrameId, Operand, Operands, entry};
use super::origins::{MAX_TRAIL, operands_of};
use super::statements::Assigned;
use crate::facts::{Expr, NameId, Value};
use crate::resolve::{Definition, Referent, Unit};

/// In a longer chain of calls, a member is known only by the type of its base, since each call
/// would double the work of following it.
const MAX_FOLLOWED_CALLS: usize = 4;

impl<'a> Evaluator<'_, 'a> {
    /// The entry or the member `name` of a value, or else the keyword argument with that name which
    /// the value was made with.
    pub fn attribute(&mut self, operand: Operand<'a>, name: &str) -> Option<Operand<'a>> {
        // Of several assignments, the last includes what `+=` has added to the others.
        if let Some(&member) = self.member(operand, name).last() {
            return if member.is_null() { None } else { Some(member) };
        }
        let mut makers = self.origins(operand);
        makers.extend(self.decorators_of(operand));
        for origin in makers {
            let Some(construction) = self.construction(origin) else { continue };
            if let Some(argument) = construction.innermost_call.keyword(name) {
                return Some(argument);
            }
            // JavaScript passes options as a record.
            for &argument in construction.innermost_call.positional.iter().rev() {
                if let Datum::Record(entries) = self.evaluate(argument) {
                    return entry(&entries, name);
                }
            }
        }
        let Operand::Written { unit, expr, .. } = operand else { return None };
        let referents = self.inquiry.member_of_value(unit, expr, name);
        operands_of(&referents, FrameId::NONE).pop()
    }

    pub(super) fn sources_of_member(&mut self, access: Operand<'a>) -> Operands<'a> {
        let Operand::Written { unit, expr, mut frame } = access else { return Operands::new() };
        if let Some((base, name)) = access.member_access()
            && base.written_chain().nth(MAX_FOLLOWED_CALLS).is_none()
        {
            let members = self.member(base, name);
            if !members.is_empty() {
                return members;
            }
            // `super.name` keeps its receiver.
            if !matches!(base.expr(), Some(Expr::Super { .. })) {
                frame = self.add_frame(Frame { receiver: Some(base), ..Frame::EMPTY });
            }
        }
        let referents = self.inquiry.referents(unit, expr);
        operands_of(&referents, frame)
    }

    /// The member `name` of whatever `base` is known to be. It does not go by the type of `base`.
    pub(super) fn member(&mut self, base: Operand<'a>, name: &str) -> Operands<'a> {
        let trail = self.trail(base);
        let mut members = Operands::new();
        for &operand in &trail.visited {
            if let Operand::Module(module) = operand {
                let referents = self.inquiry.member_of_module(module, name);
                members.extend(operands_of(&referents, FrameId::NONE));
            }
        }
        let mut definitions = trail.visited.iter().filter_map(|passed| passed.definition());
        let is_argument = definitions.any(Definition::is_parameter);
        if members.is_empty() {
            for origin in trail.ends {
                match origin.value() {
                    // Any other empty record is there to be filled later.
                    Some(Value::Record(entries)) if entries.is_empty() && is_argument => {
                        members.push(self.absent());
                    }
                    _ => members.extend(self.member_of_origin(origin, name)),
                }
            }
        }
        members
    }

    fn member_of_origin(&mut self, origin: Operand<'a>, name: &str) -> Operands<'a> {
        match (origin.value(), origin.expr()) {
            // The member of an enum is taken for its value.
            (Some(Value::Text(_)), _) if name == "value" => smallvec![origin],
            (Some(Value::Record(_)), _) => self.entry_of_record(origin, name),
            (_, Some(Expr::Null)) => smallvec![origin],
            (_, Some(&Expr::This(id))) => {
                let part = origin.unit().map(|unit| Definition { unit, id });
                let class = part.and_then(|part| self.inquiry.whole_class(part));
                self.member_of_class(class, name, origin.frame())
            }
            (_, Some(Expr::Call { .. })) => self.member_of_object(origin, name),
            _ => match origin.definition() {
                Some(class) if class.is_class() => {
                    let frame = self.add_frame(Frame { receiver: Some(origin), ..Frame::EMPTY });
                    self.member_of_class(Some(class), name, frame)
                }
                Some(rest) if self.passed_to(rest, origin.frame()).is_some() => {
                    self.entry_of_record(origin, name)
                }
                _ => Operands::new(),
            },
        }
    }

    fn member_of_class(
        &mut self,
        class: Option<Definition<'a>>,
        name: &str,
        frame: FrameId,
    ) -> Operands<'a> {
        let Some(class) = class else { return Operands::new() };
        operands_of(&self.inquiry.member_of_class(class, name), frame)
    }

    fn member_of_object(&mut self, object: Operand<'a>, name: &str) -> Operands<'a> {
        let Some(construction) = self.construction(object) else { return Operands::new() };
        if construction.class.is_none() {
            return Operands::new();
        }
        // A class without a constructor, such as a struct, takes its fields by name.
        if let Some(argument) = construction.innermost_call.keyword(name) {
            return smallvec![argument];
        }
        self.member_of_class(construction.class, name, construction.frame)
    }

    /// A record that is wholly known and lacks the entry gives an absent value.
    fn entry_of_record(&mut self, record: Operand<'a>, name: &str) -> Operands<'a> {
        let entries = self.entries_of(record);
        match entry(&entries.known, name) {
            Some(value) => smallvec![value],
            None if entries.is_open || entries.known.is_empty() => Operands::new(),
            None => smallvec![self.absent()],
        }
    }

    pub(super) fn subscript(&mut self, base: Operand<'a>, key: Operand<'a>) -> Operands<'a> {
        let Datum::Text(key) = self.evaluate(key) else { return Operands::new() };
        let Some(key) = key.as_known() else { return Operands::new() };
        let item = match self.evaluate(base) {
            Datum::List(items) => {
                key.parse().ok().and_then(|index: usize| items.get(index).copied())
            }
            Datum::Record(entries) => entry(&entries, key),
            _ => None,
        };
        item.into_iter().collect()
    }

    /// What its own file assigns to a variable later on, as in `this.base = base`.
    pub(super) fn assigned_later(
        &mut self,
        variable: Definition<'a>,
        frame: FrameId,
    ) -> Operands<'a> {
        let unit = variable.unit;
        let name = variable.decl().name;
        if unit.facts.writes_to(name).next().is_none() {
            return Operands::new();
        }
        if self.searched_names.insert((unit.id, name)) {
            self.find_assignments(unit, name);
        }
        let operand_of = |assigned: &Assigned| match *assigned {
            Assigned::Value(expr) => Operand::Written { unit, expr, frame },
            // To follow it would lead back to the variable.
            Assigned::ChainOnItself => self.unknown(),
        };
        self.assignments.get(&variable).into_iter().flatten().map(operand_of).collect()
    }

    /// Notes what a file assigns to each of its variables and fields with this name.
    fn find_assignments(&mut self, unit: &'a Unit, name: NameId) {
        for write in unit.facts.writes_to(name) {
            // The answer is kept, so it must not depend on how much the site has spent.
            self.inquiry.reset_budget();
            let value = Operand::Written { unit, expr: write.value, frame: FrameId::NONE };
            for target in self.inquiry.referents(unit, write.target) {
                let Referent::Definition(variable) = target else { continue };
                if variable.unit != unit || variable.decl().name != name {
                    continue;
                }
                let assigned = if value.variable_at_start_of_chain() == Some(variable) {
                    Assigned::ChainOnItself
                } else {
                    Assigned::Value(write.value)
                };
                let known = self.assignments.entry(variable).or_default();
                if known.len() < MAX_TRAIL && !known.contains(&assigned) {
                    known.push(assigned);
                }
            }
        }
    }
}
