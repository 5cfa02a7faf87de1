//! From a value's origins to texts, lists and records.

use super::datum::{Datum, Part, Text};
use super::evaluator::Evaluator;
use super::operand::{Operand, Passed};
use crate::facts::{Expr, ExprId, MAX_ITEMS, ScopeKind, Value};
use crate::resolve::{Definition, Referent};

/// A text with more alternatives than this has a hole in their place.
const MAX_ALTERNATIVES: usize = 16;
/// A text that has grown longer than this is no name of anything.
const MAX_JOINED_BYTES: usize = 2000;

/// The entries of a record whose keys are known.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub known: Vec<(String, Operand<'a>)>,
    /// Whether it may have others.
    pub is_open: bool,
}

impl<'a> Evaluator<'_, 'a> {
    pub fn evaluate(&mut self, operand: Operand<'a>) -> Datum<'a> {
        // A literal stays known, however many steps the rest of its site has taken.
        if let Some(Value::Text(_)) = operand.value() {
            return self.datum_of_origin(operand);
        }
        self.nested(Datum::Unknown, |this| {
            let mut options = Vec::new();
            let trail = this.trail(operand);
            for origin in trail.ends {
                // In `path += "/all"`, the earlier value is one of the other assignments.
                if this.origins_in_progress.contains(&origin) {
                    continue;
                }
                this.origins_in_progress.push(origin);
                for option in this.datum_of_origin(origin).into_options() {
                    if !options.contains(&option) {
                        options.push(option);
                    }
                }
                this.origins_in_progress.pop();
            }
            if let Some(Datum::List(items)) = options.last_mut() {
                items.extend(this.appended_items(&trail.visited));
            }
            Datum::one_of(options)
        })
    }

    /// A text for each item of a list and each option of a choice. An absent value gives none.
    pub fn texts(&mut self, operand: Operand<'a>) -> Vec<Text<'a>> {
        let mut texts: Vec<Text> = Vec::new();
        for item in self.items(operand) {
            for text in self.alternatives(item) {
                if !texts.iter().any(|known| known.parts == text.parts) {
                    self.needs.texts.extend(text.parameters());
                    texts.push(text);
                }
            }
        }
        texts
    }

    /// The items of a list and of the lists in it. Anything else that is there is one item.
    pub fn items(&mut self, operand: Operand<'a>) -> Vec<Operand<'a>> {
        let mut items = Vec::new();
        self.add_items(operand, &mut items);
        items
    }

    fn add_items(&mut self, operand: Operand<'a>, items: &mut Vec<Operand<'a>>) {
        let options = self.evaluate(operand).into_options();
        let has_list = options.iter().any(|option| matches!(option, Datum::List(_)));
        if !has_list {
            let is_absent = options.iter().all(|option| *option == Datum::Absent);
            if !is_absent && items.len() < MAX_ITEMS && !items.contains(&operand) {
                items.push(operand);
            }
            return;
        }
        for option in options {
            let Datum::List(inner) = option else { continue };
            for item in inner {
                self.nested((), |this| this.add_items(item, items));
            }
        }
    }

    /// The texts that one value may read as.
    pub(super) fn alternatives(&mut self, operand: Operand<'a>) -> Vec<Text<'a>> {
        self.evaluate(operand).into_options().into_iter().filter_map(text_of).collect()
    }

    fn datum_of_origin(&mut self, origin: Operand<'a>) -> Datum<'a> {
        let (unit, expr) = match origin {
            Operand::Written { unit, expr, .. } => (unit, expr),
            Operand::Defined { definition, .. } => {
                return self.datum_of_definition(definition, origin);
            }
            Operand::Module(module) => return Datum::Module(module),
        };
        match origin.value() {
            Some(&Value::Text(id)) => {
                let mut text = Text::known(unit.facts.text(id));
                if unit == self.inquiry.current() {
                    text.place = unit.facts.place_of(expr);
                }
                Datum::Text(text)
            }
            Some(Value::Joined(parts)) => self.joined(origin, parts),
            Some(Value::List(items)) => Datum::List(self.expand(origin, items)),
            Some(Value::Record(_)) => Datum::Record(self.entries_of(origin).known),
            Some(&Value::Subscript { base, .. }) => self.part_of(origin.sibling(base)),
            Some(Value::Spread(_) | Value::Choice(_) | Value::Fallback(_)) => Datum::Unknown,
            None => match *unit.facts.expr(expr) {
                Expr::Null => Datum::Absent,
                Expr::Call { .. } => {
                    self.result_of_text_function(origin).unwrap_or(Datum::Object(origin))
                }
                Expr::TupleElement { base, .. } => self.part_of(origin.sibling(base)),
                _ => self.datum_of_name(origin),
            },
        }
    }

    fn datum_of_name(&mut self, name: Operand<'a>) -> Datum<'a> {
        let Operand::Written { unit, expr, .. } = name else { return Datum::Unknown };
        if let Some((base, _)) = name.member_access()
            && let parameter @ Datum::Parameter(_) = self.part_of(base)
        {
            return parameter;
        }
        let is_name = name.member_access().is_some()
            || matches!(name.expr(), Some(Expr::Free { .. } | Expr::Module(_)));
        if is_name && self.inquiry.referents(unit, expr).contains(&Referent::External) {
            Datum::External
        } else {
            Datum::Unknown
        }
    }

    /// A part of `whole` that could not be found. Whoever knows the whole may know the part.
    fn part_of(&mut self, whole: Operand<'a>) -> Datum<'a> {
        let mut options = self.evaluate(whole).into_options().into_iter();
        options.find(|option| matches!(option, Datum::Parameter(_))).unwrap_or(Datum::Unknown)
    }

    fn datum_of_definition(
        &mut self,
        definition: Definition<'a>,
        origin: Operand<'a>,
    ) -> Datum<'a> {
        if definition.is_function() || definition.is_class() {
            return Datum::Symbol(definition);
        }
        let scope = definition.unit.facts.scope(definition.decl().scope);
        match self.passed_to(definition, origin.frame()) {
            Some(Passed::Rest(items)) => Datum::List(items.clone()),
            Some(Passed::RestNamed(entries)) => Datum::Record(entries.clone()),
            _ if definition.is_parameter() => Datum::Parameter(definition),
            // A subclass or a constructor may give a field its value.
            _ if scope.kind == ScopeKind::Members => match self.receiver_in(origin.frame()) {
                Some(receiver) => self.part_of(receiver),
                None => Datum::Parameter(definition),
            },
            _ => Datum::Unknown,
        }
    }

    /// The items that are written in `list`, with each spread replaced by its own.
    fn expand(&mut self, list: Operand<'a>, written: &[ExprId]) -> Vec<Operand<'a>> {
        let mut items = Vec::with_capacity(written.len());
        for &item in written {
            match list.sibling(item).value() {
                Some(&Value::Spread(inner)) => {
                    self.extend_with_list(list.sibling(inner), &mut items)
                }
                _ => items.push(list.sibling(item)),
            }
        }
        items
    }

    /// A list that is not known stays as one item, which stands for all of its own.
    fn extend_with_list(&mut self, list: Operand<'a>, items: &mut Vec<Operand<'a>>) {
        let mut is_known = true;
        for option in self.evaluate(list).into_options() {
            match option {
                Datum::List(mut inner) => {
                    inner.retain(|item| !items.contains(item));
                    items.extend(inner);
                }
                Datum::Absent => {}
                _ => is_known = false,
            }
        }
        if !is_known {
            items.push(list);
        }
        items.truncate(MAX_ITEMS);
    }

    pub(super) fn entries_of(&mut self, record: Operand<'a>) -> Entries<'a> {
        let mut entries = Entries::default();
        let Some(Value::Record(written)) = record.value() else {
            if let Datum::Record(known) = self.evaluate(record) {
                entries.known = known;
            }
            return entries;
        };
        for written_entry in written {
            let value = record.sibling(written_entry.value);
            if let Some(&Value::Spread(inner)) = value.value() {
                entries.is_open = true;
                for option in self.evaluate(record.sibling(inner)).into_options() {
                    if let Datum::Record(spread) = option {
                        entries.known.extend(spread);
                    }
                }
                entries.known.truncate(MAX_ITEMS);
            } else if let Some(key) = self.known_text(record.sibling(written_entry.key)) {
                entries.known.push((key, value));
            } else {
                entries.is_open = true;
            }
        }
        entries
    }

    /// The text that an operand is certain to be.
    pub fn known_text(&mut self, operand: Operand<'a>) -> Option<String> {
        if let Operand::Written { unit, expr, .. } = operand
            && let Some(literal) = unit.facts.text_of(expr)
        {
            return Some(literal.to_owned());
        }
        let Datum::Text(text) = self.evaluate(operand) else { return None };
        text.as_known().map(str::to_owned)
    }

    /// The sum of texts, or of lists.
    fn joined(&mut self, whole: Operand<'a>, written: &[ExprId]) -> Datum<'a> {
        let mut parts = Vec::with_capacity(written.len());
        for &part in written {
            parts.push(self.evaluate(whole.sibling(part)).into_options());
        }
        if parts.iter().flatten().any(|option| matches!(option, Datum::List(_))) {
            let mut items = Vec::new();
            for (&part, options) in written.iter().zip(parts) {
                match &options[..] {
                    [Datum::List(inner)] => items.extend(inner),
                    _ => self.extend_with_list(whole.sibling(part), &mut items),
                }
            }
            items.truncate(MAX_ITEMS);
            return Datum::List(items);
        }
        let texts_of = |options: Vec<Datum<'a>>| options.into_iter().filter_map(text_of).collect();
        concatenation(parts.into_iter().map(texts_of))
    }
}

/// Every text that takes one alternative from each of `parts`.
pub(super) fn concatenation<'a>(parts: impl IntoIterator<Item = Vec<Text<'a>>>) -> Datum<'a> {
    let mut texts = vec![Text::default()];
    for mut alternatives in parts {
        if alternatives.is_empty() || texts.len() * alternatives.len() > MAX_ALTERNATIVES {
            alternatives = vec![Text::hole()];
        }
        let mut longer = Vec::with_capacity(texts.len() * alternatives.len());
        for start in &texts {
            for alternative in &alternatives {
                let mut text = start.clone();
                text.append(alternative.clone());
                if text.known_len() > MAX_JOINED_BYTES {
                    return Datum::Unknown;
                }
                longer.push(text);
            }
        }
        texts = longer;
    }
    Datum::one_of(texts.into_iter().map(Datum::Text).collect())
}

fn text_of(datum: Datum) -> Option<Text> {
    match datum {
        Datum::Absent => None,
        Datum::Text(text) => Some(text),
        Datum::Symbol(symbol) if !symbol.name_text().is_empty() => {
            Some(Text::known(symbol.written_name()))
        }
        Datum::Parameter(parameter) => {
            Some(Text { parts: vec![Part::Parameter(parameter)], place: None })
        }
        _ => Some(Text::hole()),
    }
}
