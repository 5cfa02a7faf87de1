//! Tells templates what they are given. `receiving` is the other end.
//!
//! Each variable becomes an offer under the template's key, with its type as the value.

use serde::{Deserialize, Serialize};

use super::captured::{Bindings, Captured};
use super::matcher::Matcher;
use super::pass::{Giving, GivingForm};
use crate::frameworks::{Give, HOLE, RuleText};
use crate::link::evaluation::Operand;
use crate::link::matches::{Offer, UseTarget};
use crate::link::name_key::TEMPLATE_KIND;
use crate::resolve::PortableType;

/// A template that has more variables than this, as a common layout may, passes none of them on.
const MAX_PASSED_ON: usize = 200;

/// What an offer to a template says.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum ContextItem {
    Variable {
        name: String,
        value: PortableType,
    },
    /// An object whose members are variables.
    Object(PortableType),
    /// The file at this path passes something whose variables are not known.
    Unknown {
        path: String,
    },
    /// Something renders the template, with or without variables.
    Rendering,
}

/// The topic of the offers to the templates with a key. Types mean nothing in another dialect.
pub fn topic(dialect: &str, key: &str) -> String {
    format!("{dialect} template {key}")
}

pub fn is_folder(key: &str) -> bool {
    key.is_empty() || key.ends_with('/')
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Applies the `passes` of a use, if that is of a template.
    pub fn pass_variables(
        &mut self,
        target: &UseTarget,
        passes: &[RuleText],
        bindings: &Bindings<'a>,
    ) {
        if let UseTarget::Name { kind, keys } = target
            && kind == TEMPLATE_KIND
        {
            let keys = keys.iter().filter(|key| !key.has_holes() && !is_folder(key.as_str()));
            let keys = keys.map(|key| key.to_string()).collect();
            let values = passes.iter().filter_map(|text| self.render(text, bindings)).collect();
            self.give(Giving { keys, values, form: GivingForm::Unpacked });
        }
    }

    pub fn apply_give(&mut self, give: &Give, bindings: &Bindings<'a>) {
        let mut keys = self.render_texts(&give.to, bindings);
        keys.retain(|key| !key.contains(HOLE));
        let values = give.values.iter().filter_map(|text| self.render(text, bindings)).collect();
        let form = if give.names.is_empty() {
            GivingForm::Unpacked
        } else {
            GivingForm::Named {
                names: self.render_all(&give.names, bindings),
                is_list: give.as_list,
            }
        };
        self.give(Giving { keys, values, form });
    }

    /// What a template gives depends on what it is given, so that has to wait.
    fn give(&mut self, giving: Giving<'a>) {
        if giving.keys.is_empty() {
            return;
        }
        if self.unit.facts.is_template {
            self.postponed_givings.push(giving);
        } else {
            self.offer(&giving, &[], 1);
        }
    }

    /// `received` is what the current file, if it is a template, has to pass on, with the name of
    /// the context that each is a part of.
    pub fn offer(&mut self, giving: &Giving<'a>, received: &[(&str, &ContextItem)], depth: u8) {
        let mut given = Vec::new();
        for value in &giving.values {
            match &giving.form {
                GivingForm::Unpacked => self.unpack(value, received, &mut given),
                GivingForm::Named { names, is_list } => {
                    let mut value = self.type_of_value(value);
                    if *is_list {
                        value = PortableType::Tuple(vec![value]);
                    }
                    given.extend(names.iter().map(|name| variable(name, value.clone())));
                }
            }
        }
        if !giving.keys.iter().any(|key| is_folder(key)) {
            given.push(ContextItem::Rendering);
        }
        let dialect = self.evaluator.inquiry.dialect().name;
        for item in given {
            let Ok(value) = serde_json::to_string(&item) else { continue };
            for key in &giving.keys {
                let topic = topic(dialect, key);
                self.matches.offers.push(Offer {
                    topic,
                    name: String::new(),
                    value: value.clone(),
                    depth,
                });
            }
        }
    }

    fn unpack(
        &mut self,
        value: &Captured<'a>,
        received: &[(&str, &ContextItem)],
        given: &mut Vec<ContextItem>,
    ) {
        let code = match value {
            Captured::Code(code) => *code,
            Captured::Record(entries) => {
                for (name, value) in entries.iter() {
                    given.push(variable(name, self.type_of_value(value)));
                }
                return;
            }
            Captured::List(items) => {
                for item in items.iter() {
                    self.unpack(item, received, given);
                }
                return;
            }
            Captured::Text(..) | Captured::Unknown => return given.push(self.unknown_item()),
        };
        // A template's own module stands for its objects, which those that it renders share.
        if let Operand::Module(_) = code {
            let objects =
                received.iter().filter(|(_, item)| matches!(item, ContextItem::Object(_)));
            return given.extend(objects.map(|&(_, item)| item.clone()).take(MAX_PASSED_ON));
        }
        let parts = self.evaluator.record_parts(code);
        for (name, value) in parts.entries {
            given.push(variable(&name, self.type_of_value(&Captured::Code(value))));
        }
        for other in parts.others {
            self.add_whole_value(other, received, given);
        }
    }

    /// Adds a value that is no record: the template's own context, an object, or anything else.
    fn add_whole_value(
        &mut self,
        value: Operand<'a>,
        received: &[(&str, &ContextItem)],
        given: &mut Vec<ContextItem>,
    ) {
        if let Operand::Written { unit, expr, .. } = value
            && unit == self.evaluator.inquiry.current()
            && let Some(context) = self.evaluator.inquiry.context_name(expr)
        {
            let passed_on = received.iter().filter(|&&(name, _)| name == context);
            if passed_on.clone().count() <= MAX_PASSED_ON {
                return given.extend(passed_on.map(|&(_, item)| item.clone()));
            }
            return given.push(self.unknown_item());
        }
        match self.type_of_value(&Captured::Code(value)) {
            PortableType::Unknown => {
                // If it is a parameter, asking for its texts makes the function a wrapper.
                self.evaluator.texts(value);
                given.push(self.unknown_item());
            }
            object => given.push(ContextItem::Object(object)),
        }
    }

    fn unknown_item(&self) -> ContextItem {
        ContextItem::Unknown { path: self.evaluator.inquiry.current().path.clone() }
    }

    /// A class that a rule has matched stands for an instance. A type that leads to nothing in the
    /// repository is of no use to a template, and counts as unknown.
    fn type_of_value(&mut self, value: &Captured<'a>) -> PortableType {
        let &Captured::Code(code) = value else { return PortableType::Unknown };
        for step in self.evaluator.steps_to_origins(code) {
            let inquiry = &mut self.evaluator.inquiry;
            let found = match step {
                Operand::Written { unit, expr, .. } if code.definition().is_none() => {
                    inquiry.portable_type_of(unit, expr)
                }
                Operand::Defined { definition, .. } if definition.is_class() => {
                    inquiry.portable_instance_of(definition)
                }
                _ => continue,
            };
            if found.has_class_of_repository() {
                return found;
            }
        }
        PortableType::Unknown
    }
}

fn variable(name: &str, value: PortableType) -> ContextItem {
    ContextItem::Variable { name: name.to_owned(), value }
}
