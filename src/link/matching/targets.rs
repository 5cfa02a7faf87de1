//! From a rule's texts to the symbols, groups and places that they stand for.

use super::captured::{Bindings, Captured, key_of};
use super::matcher::Matcher;
use crate::facts::Value;
use crate::frameworks::{HOLE, RuleText};
use crate::link::evaluation::{Datum, Operand};
use crate::link::matches::{GroupId, Lines, Place, Target};
use crate::resolve::Definition;

/// A symbol that a text names, whether or not it exists.
#[derive(Clone)]
pub struct Named<'a> {
    pub definition: Option<Definition<'a>>,
    pub written: String,
}

impl Named<'_> {
    pub fn row(&self) -> Option<i64> {
        self.definition?.row()
    }

    pub fn target(&self) -> Target {
        Target { symbol: self.row(), written: self.written.clone() }
    }
}

impl<'a> Matcher<'_, '_, 'a> {
    /// The symbols that a text names: one for each item of a list.
    pub fn symbols(&mut self, text: &RuleText, bindings: &Bindings<'a>) -> Vec<Named<'a>> {
        if let Some((path, names)) = self.with_captures(bindings, |captures| text.members(captures))
            && let Some(owner) = self.follow(&path, bindings)
        {
            let owners = self.items_of(&owner);
            let pairs = itertools::iproduct!(&owners, &names);
            return pairs.map(|(owner, name)| self.member_symbol(owner, name)).collect();
        }
        let Some(value) = self.render(text, bindings) else { return Vec::new() };
        self.items_of(&value).iter().map(|item| self.symbol_of(item)).collect()
    }

    /// The symbols of the first text that names one that exists, or else of the first that is
    /// present.
    pub fn first_existing(
        &mut self,
        texts: &[RuleText],
        bindings: &Bindings<'a>,
    ) -> Vec<Named<'a>> {
        let mut missing = Vec::new();
        for text in texts {
            let symbols = self.symbols(text, bindings);
            if symbols.iter().any(|symbol| symbol.definition.is_some()) {
                return symbols;
            }
            if missing.is_empty() {
                missing = symbols;
            }
        }
        missing
    }

    /// The guards that some texts list. One that a call makes, as in `require_role("admin")`, is
    /// the function that is called.
    pub fn guards(&mut self, texts: &[RuleText], bindings: &Bindings<'a>) -> Vec<Target> {
        let mut guards = Vec::new();
        for text in texts {
            let symbols = self.symbols(text, bindings);
            let mut items = None;
            if symbols.iter().any(|guard| guard.row().is_none()) {
                items = self.render(text, bindings).map(|value| self.items_of(&value));
            }
            for (index, mut guard) in symbols.into_iter().enumerate() {
                if guard.row().is_none()
                    && let Some(Captured::Code(code)) = items.iter().flatten().nth(index)
                    && let Some(call) = self.call_behind(*code)
                {
                    guard.definition = self.evaluator.symbol(call.callee);
                }
                if !guard.written.is_empty() {
                    guards.push(guard.target());
                }
            }
        }
        guards
    }

    fn symbol_of(&mut self, value: &Captured<'a>) -> Named<'a> {
        let code = self.code_named_by(value);
        let definition = code.and_then(|code| self.evaluator.symbol(code));
        let written = self.spelling_of(value);
        Named { definition, written }
    }

    fn member_symbol(&mut self, owner: &Captured<'a>, name: &str) -> Named<'a> {
        let written = format!("{}.{}", self.spelling_of(owner), key_of(name));
        let class = match owner {
            Captured::Code(code) => code.definition().filter(|owner| owner.is_class()),
            _ => None,
        };
        let Some(class) = class else {
            return Named { definition: self.find_member(owner, name), written };
        };
        let key = (class, name.to_owned());
        if let Some(&definition) = self.class_members.get(&key) {
            return Named { definition, written };
        }
        let definition = self.find_member(owner, name);
        self.class_members.insert(key, definition);
        Named { definition, written }
    }

    fn find_member(&mut self, owner: &Captured<'a>, name: &str) -> Option<Definition<'a>> {
        let mut member = Some(owner.clone());
        for part in name.split('.') {
            member = member.and_then(|owner| self.member_of(&owner, part));
        }
        let Captured::Code(code) = member? else { return None };
        self.evaluator.symbol(code)
    }

    fn spelling_of(&mut self, value: &Captured<'a>) -> String {
        match (self.plain_text_of(value), value) {
            (Some(text), _) => key_of(&text).to_string(),
            (None, Captured::Code(code)) => self.evaluator.spelling(*code),
            (None, _) => String::new(),
        }
    }

    /// The lines of a function without a name, if it is written in this file.
    pub fn lines_of_lambda(&self, function: Definition<'a>) -> Option<Lines> {
        if function.unit != self.unit || function.row().is_some() {
            return None;
        }
        let facts = &self.unit.facts;
        let range = &facts.body_of(function.id)?.sites;
        let sites = facts.sites.get(range.start as usize..range.end as usize)?;
        let lines = || sites.iter().map(|site| site.line);
        Some(Lines { first: lines().min()?, last: lines().max()? })
    }

    /// The groups that a text stands for: one for each item of a list that the rule made.
    pub fn groups(&mut self, text: &RuleText, bindings: &Bindings<'a>) -> Vec<GroupId> {
        let root = match bindings.get("root") {
            Some(Captured::Text(root, _)) => root.as_str(),
            _ => "",
        };
        match self.render(text, bindings) {
            Some(Captured::List(items)) => {
                items.iter().filter_map(|item| self.group_of(item, root)).collect()
            }
            Some(value) => Vec::from_iter(self.group_of(&value, root)),
            None => Vec::new(),
        }
    }

    /// A value of which nothing is known is a group of its own, so that its names get no prefix
    /// that belongs to another.
    fn group_of(&mut self, value: &Captured<'a>, root: &str) -> Option<GroupId> {
        if let Some(word) = self.plain_text_of(value) {
            return if word.contains(HOLE) { None } else { Some(GroupId::of_word(root, &word)) };
        }
        let Captured::Code(code) = *value else { return None };
        if let Some(group) = self.evaluator.group(code) {
            return Some(group);
        }
        let Operand::Written { unit, expr, .. } = code else { return None };
        let is_list = matches!(self.evaluator.evaluate(code), Datum::List(_));
        let word =
            if is_list { format!("[{}]", expr.index()) } else { self.evaluator.spelling(code) };
        Some(GroupId::of_word(&unit.path, &word))
    }

    /// Where `key` is written, if a capture that the text starts from is exactly that. Otherwise
    /// it is the line of the match.
    pub fn place_of(
        &mut self,
        key: &str,
        texts: &[RuleText],
        bindings: &Bindings<'a>,
        line: u32,
    ) -> Place {
        for text in texts {
            for path in self.with_captures(bindings, |captures| text.sources(captures)) {
                let Some(value) = self.follow(&path, bindings) else { continue };
                let items = match value {
                    Captured::List(items) => items.to_vec(),
                    Captured::Code(list) if matches!(list.value(), Some(Value::List(_))) => {
                        self.items_of(&value)
                    }
                    other => vec![other],
                };
                let mut literals = items.iter().filter_map(|item| self.literal_of(item));
                if let Some((_, position)) = literals.find(|(literal, _)| literal == key) {
                    return position.into();
                }
            }
        }
        Place::on_line(line)
    }
}
