//! Fills in a rule's texts from the captures of a match, evaluating code as far as they need.

use std::cell::RefCell;

use super::captured::{Bindings, Captured, marked_text};
use super::matcher::Matcher;
use super::views::{list_of, type_of_parameter};
use crate::facts::{DeclKind, Key, Name, Position};
use crate::frameworks::{Captures, Definition, HOLE, Rendered, RuleText, Step, Variables, View};
use crate::link::evaluation::{Call, Datum, Operand};
use crate::resolve;
use crate::text::paths::stem_of;

/// The captures of one match, as texts see them.
struct Lookup<'l, 'm, 'i, 'a> {
    matcher: RefCell<&'l mut Matcher<'m, 'i, 'a>>,
    bindings: &'l Bindings<'a>,
}

impl Captures for Lookup<'_, '_, '_, '_> {
    fn texts(&self, path: &[Step]) -> Option<Vec<String>> {
        let mut matcher = self.matcher.borrow_mut();
        let value = matcher.follow(path, self.bindings)?;
        Some(matcher.texts_of(&value))
    }

    fn is_present(&self, path: &[Step]) -> bool {
        self.matcher.borrow_mut().follow(path, self.bindings).is_some()
    }
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Runs something that reads the captures.
    pub fn with_captures<T>(
        &mut self,
        bindings: &Bindings<'a>,
        read: impl FnOnce(&dyn Captures) -> T,
    ) -> T {
        read(&Lookup { matcher: RefCell::new(self), bindings })
    }

    /// What a text stands for. It is `None` if that is absent.
    pub fn render(&mut self, text: &RuleText, bindings: &Bindings<'a>) -> Option<Captured<'a>> {
        match self.with_captures(bindings, |captures| text.render(captures)) {
            Rendered::Absent => None,
            Rendered::Value(path) => self.follow(&path, bindings),
            Rendered::Texts(texts) => Some(Captured::of_texts(texts)),
        }
    }

    pub fn render_texts(&mut self, text: &RuleText, bindings: &Bindings<'a>) -> Vec<String> {
        self.with_captures(bindings, |captures| text.texts(captures))
    }

    pub fn render_all(&mut self, texts: &[RuleText], bindings: &Bindings<'a>) -> Vec<String> {
        texts.iter().flat_map(|text| self.render_texts(text, bindings)).collect()
    }

    pub fn compute(&mut self, what: &Definition, bindings: &Bindings<'a>) -> Option<Captured<'a>> {
        match what {
            Definition::FirstOf(texts) => texts.iter().find_map(|text| self.render(text, bindings)),
            Definition::Record(entries) => Some(self.with_entries(None, entries, bindings)),
        }
    }

    /// A record with the entries of `old`, and `changes` computed. An absent one removes its key.
    pub fn with_entries(
        &mut self,
        old: Option<&Captured<'a>>,
        changes: &Variables,
        bindings: &Bindings<'a>,
    ) -> Captured<'a> {
        let mut entries = old.and_then(|old| self.entries_of(old)).unwrap_or_default();
        for (key, definition) in changes {
            entries.retain(|(old_key, _)| old_key != key);
            if let Some(value) = self.compute(definition, bindings) {
                entries.push((key.clone(), value));
            }
        }
        Captured::Record(entries.into())
    }

    /// The value at a path that starts with a capture's name. A null counts as absent.
    pub fn follow(&mut self, path: &[Step], bindings: &Bindings<'a>) -> Option<Captured<'a>> {
        let (Step::Member(name), steps) = path.split_first()? else { return None };
        let mut value = bindings.get(name)?.clone();
        for step in steps {
            value = match step {
                Step::Member(name) => self.member_of(&value, name)?,
                Step::View(view) => self.view_of(&value, *view)?,
                Step::BeforeActions(action) => {
                    let code = self.code_named_by(&value)?;
                    let controller = self.evaluator.symbol(code)?;
                    let names =
                        self.rails_callbacks.before_actions(self.evaluator, controller, action);
                    Captured::List(names.into_iter().map(Captured::text).collect())
                }
                Step::CodeView(view) => {
                    let items = self.items_of(&value);
                    self.code_view_of(items, *view)?
                }
                Step::ChainView(view, names) => {
                    let items = self.items_of(&value);
                    self.chain_view_of(items, *view, names)?
                }
            };
        }
        if let Captured::Code(operand @ Operand::Written { .. }) = value
            && matches!(self.evaluator.evaluate(operand), Datum::Absent)
        {
            return None;
        }
        Some(value)
    }

    pub fn texts_of(&mut self, value: &Captured<'a>) -> Vec<String> {
        match value {
            Captured::Text(text, _) => vec![text.clone()],
            Captured::List(items) => items.iter().flat_map(|item| self.texts_of(item)).collect(),
            Captured::Record(_) | Captured::Unknown => vec![HOLE.to_string()],
            // A variable that a rule matched is known by its name. Its value is `{value}`.
            Captured::Code(Operand::Defined { definition, .. }) if self.is_subject(*definition) => {
                vec![definition.written_name().to_owned()]
            }
            Captured::Code(code) => self.evaluator.texts(*code).iter().map(marked_text).collect(),
        }
    }

    fn is_subject(&self, definition: resolve::Definition<'a>) -> bool {
        self.subject.is_some_and(|id| definition.unit == self.unit && definition.id == id)
    }

    /// The items of a list, or the options of a choice. Any other value is one item.
    pub fn items_of(&mut self, value: &Captured<'a>) -> Vec<Captured<'a>> {
        match value {
            Captured::List(items) => items.iter().flat_map(|item| self.items_of(item)).collect(),
            Captured::Code(code)
                if !code.definition().is_some_and(|named| self.is_subject(named)) =>
            {
                self.evaluator.items(*code).into_iter().map(Captured::Code).collect()
            }
            other => vec![other.clone()],
        }
    }

    /// It is `None` if the value is not known to be a record.
    pub fn entries_of(&mut self, value: &Captured<'a>) -> Option<Vec<(String, Captured<'a>)>> {
        match value {
            Captured::Record(entries) => Some(entries.to_vec()),
            Captured::Code(code) => {
                let Datum::Record(entries) = self.evaluator.evaluate(*code) else { return None };
                Some(entries.into_iter().map(|(key, value)| (key, Captured::Code(value))).collect())
            }
            _ => None,
        }
    }

    pub fn member_of(&mut self, value: &Captured<'a>, name: &str) -> Option<Captured<'a>> {
        match value {
            Captured::Record(entries) => {
                entries.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone())
            }
            Captured::List(items) => match name.parse::<usize>() {
                Ok(index) => items.get(index).cloned(),
                Err(_) => {
                    list_of(items.iter().filter_map(|item| self.member_of(item, name)).collect())
                }
            },
            Captured::Unknown => Some(Captured::Unknown),
            Captured::Text(..) | Captured::Code(_) => {
                let owner = self.code_named_by(value)?;
                if let Ok(index) = name.parse::<usize>()
                    && let Datum::List(items) = self.evaluator.evaluate(owner)
                {
                    return items.get(index).copied().map(Captured::Code);
                }
                self.evaluator.attribute(owner, name).map(Captured::Code)
            }
        }
    }

    /// The text that a value is, if it is a single one.
    pub fn plain_text_of(&mut self, value: &Captured<'a>) -> Option<String> {
        match value {
            Captured::Text(text, _) => Some(text.clone()),
            Captured::Code(code @ Operand::Written { .. }) => {
                match self.evaluator.evaluate(*code) {
                    Datum::Text(text) => Some(marked_text(&text)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The code that a value stands for. A text stands for the symbol or the module that it names.
    pub fn code_named_by(&mut self, value: &Captured<'a>) -> Option<Operand<'a>> {
        match (self.plain_text_of(value), value) {
            (Some(name), _) if name.contains(HOLE) => None,
            (Some(name), _) => self.evaluator.named(&name).or_else(|| self.evaluator.module(&name)),
            (None, Captured::Code(code)) => Some(*code),
            (None, _) => None,
        }
    }

    /// The text of a value and where it starts, if it is written out in this file.
    pub fn literal_of(&self, value: &Captured<'a>) -> Option<(String, Position)> {
        match value {
            Captured::Text(text, position) => Some((text.clone(), (*position)?)),
            Captured::Code(Operand::Written { unit, expr, .. }) if *unit == self.unit => {
                Some((unit.facts.text_of(*expr)?.to_owned(), unit.facts.place_of(*expr)?))
            }
            _ => None,
        }
    }

    fn view_of(&mut self, value: &Captured<'a>, view: View) -> Option<Captured<'a>> {
        match view {
            View::Items if let Captured::Code(code) = value => Some(Captured::List(
                self.evaluator.items(*code).into_iter().map(Captured::Code).collect(),
            )),
            View::Items => Some(Captured::List(self.items_of(value).into())),
            View::Strings => {
                let mut items = self.items_of(value);
                items.retain(|item| self.may_be_text(item));
                if items.is_empty() { None } else { Some(Captured::List(items.into())) }
            }
            View::Keys => {
                let keys = self.entries_of(value)?.into_iter().map(|(key, _)| Captured::text(key));
                Some(Captured::List(keys.collect()))
            }
            View::Values => Some(Captured::List(
                self.entries_of(value)?.into_iter().map(|entry| entry.1).collect(),
            )),
            View::Qualified => {
                let code = self.code_named_by(value)?;
                self.evaluator.paths(code).first().map(Captured::text)
            }
            View::Model => {
                let models = self.models_of(value).into_iter().map(|it| Captured::Code(it.into()));
                let mut models: Vec<Captured> = models.collect();
                if models.len() > 1 { Some(Captured::List(models.into())) } else { models.pop() }
            }
            View::Owner => {
                let Captured::Code(code) = *value else { return None };
                Some(Captured::Code(self.evaluator.owner(code.definition()?)?.into()))
            }
            View::Literal => self.plain_text_of(value).map(|_| value.clone()),
            View::File => {
                let code = self.code_named_by(value)?;
                if let Datum::Module(module) = self.evaluator.evaluate(code) {
                    return Some(Captured::text(module.path()));
                }
                Some(Captured::text(&self.evaluator.symbol(code)?.unit.path))
            }
            View::Type => {
                let code = self.code_named_by(value)?;
                self.type_of(code).map(Captured::Code)
            }
            View::Receiver => {
                let code = self.code_named_by(value)?;
                let receiver = match code.member_access() {
                    Some((base, _)) => base,
                    None => self.call_behind(code)?.receiver?,
                };
                Some(Captured::Code(receiver))
            }
            View::Written => {
                let Captured::Code(code) = value else { return None };
                Some(Captured::text(self.evaluator.spelling(*code)))
            }
            View::Class => {
                let class = match self.plain_text_of(value) {
                    Some(path) if path.contains('/') => self.class_in_file(&path)?,
                    _ => {
                        let code = self.code_named_by(value)?;
                        self.evaluator.symbol(code).filter(|symbol| symbol.is_class())?
                    }
                };
                Some(Captured::Code(class.into()))
            }
            View::Dependencies => {
                let code = self.code_named_by(value)?;
                Some(Captured::List(self.dependencies_of(code).into()))
            }
            View::Decorators => {
                let code = self.code_named_by(value)?;
                Some(Captured::List(self.view_decorators_of(code).into()))
            }
            View::Fixtures => {
                let test = self.code_named_by(value)?.definition()?;
                Some(Captured::List(self.fixtures_of(test).into()))
            }
            View::Methods => {
                let code = self.code_named_by(value)?;
                let class = self.evaluator.symbol(code)?;
                let methods = self.evaluator.methods(class).into_iter().map(Operand::from);
                Some(Captured::List(methods.map(Captured::Code).collect()))
            }
        }
    }

    /// The class that a file is named after, whatever its capitals: `api_keys.rb` has `APIKeys`.
    fn class_in_file(&mut self, path: &str) -> Option<resolve::Definition<'a>> {
        let inquiry = &mut self.evaluator.inquiry;
        inquiry.read(Key::path(path));
        inquiry.read(Key::all_values(Name::of(path)));
        let unit = inquiry.world().unit(path)?;
        let wanted = stem_of(path).replace(['_', '-'], "");
        let mut definitions = unit.facts.decl_ids().map(|id| resolve::Definition { unit, id });
        let class = definitions
            .find(|class| class.is_class() && class.written_name().eq_ignore_ascii_case(&wanted))?;
        inquiry.read_value(class);
        inquiry.read(Key::member(Name::of(path), class.name()));
        Some(class)
    }

    pub fn may_be_text(&mut self, value: &Captured<'a>) -> bool {
        let Captured::Code(code) = value else { return matches!(value, Captured::Text(..)) };
        let options = self.evaluator.evaluate(*code).into_options();
        options.iter().any(|option| matches!(option, Datum::Text(_)))
    }

    /// The call that `code` is, or else the one that made its value.
    pub fn call_behind(&mut self, code: Operand<'a>) -> Option<Call<'a>> {
        self.evaluator.written_call(code).or_else(|| self.evaluator.call(code))
    }

    fn type_of(&mut self, code: Operand<'a>) -> Option<Operand<'a>> {
        if let Some(Operand::Written { unit, expr, .. }) = type_of_parameter(code) {
            let classes = self.evaluator.inquiry.classes_of(unit, expr);
            return classes.defined.first().copied().map(Operand::from);
        }
        if let Some(variable) = self.evaluator.symbol(code)
            && let DeclKind::Variable { declared: Some(declared), .. } = variable.decl().kind
        {
            return Some(self.evaluator.operand(variable.unit, declared));
        }
        Some(self.evaluator.call(code)?.callee)
    }
}
