//! The symbols, modules and groups behind operands.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::evaluator::Evaluator;
use super::operand::{FrameId, Operand};
use super::origins::operands_of;
use crate::facts::{DeclKind, Expr, ExprId, Site, SiteKind, Value};
use crate::link::matches::GroupId;
use crate::resolve::{Definition, Module, Referent};

/// A spelling shows at most this many names.
const MAX_SPELLED_NAMES: usize = 8;

impl GroupId {
    /// The group that is only a word, within `scope`, such as a project's folder.
    pub fn of_word(scope: &str, word: &str) -> Self {
        Self::inside(scope, xxh3_64_with_seed(word.as_bytes(), 0))
    }

    fn inside(path: &str, identity: u64) -> Self {
        Self(xxh3_64_with_seed(path.as_bytes(), identity) as i64)
    }
}

impl<'a> Evaluator<'_, 'a> {
    /// The function or class that an operand is, or else the variable that it names.
    pub fn symbol(&mut self, operand: Operand<'a>) -> Option<Definition<'a>> {
        let trail = self.trail(operand);
        let mut variable = None;
        for passed in trail.visited {
            // What a function returns is not named by the operand.
            if passed.is_call() {
                break;
            }
            let named = passed.definition().or_else(|| self.named_member(passed));
            match named {
                Some(found) if found.is_function() || found.is_class() => {
                    return if found.row().is_some() { Some(found) } else { variable.or(named) };
                }
                Some(found) if found.row().is_some() && found.is_variable() => variable = named,
                _ => {}
            }
        }
        variable
    }

    /// The field that `base.name` names. Evaluation passes it by if `base` is a record.
    fn named_member(&mut self, access: Operand<'a>) -> Option<Definition<'a>> {
        let Operand::Written { unit, expr, .. } = access else { return None };
        access.member_access()?;
        match self.inquiry.referents(unit, expr).first() {
            Some(&Referent::Definition(field)) if field.is_variable() => Some(field),
            _ => None,
        }
    }

    /// How an operand is written, without any arguments. It is empty for a lambda.
    pub fn spelling(&mut self, operand: Operand<'a>) -> String {
        let mut names = Vec::new();
        let mut next = Some(operand);
        for _ in 0..2 * MAX_SPELLED_NAMES {
            let Some(part) = next else { break };
            next = self.spell_last_name(part, &mut names);
        }
        names.retain(|name| !name.is_empty());
        names.reverse();
        names.join(".")
    }

    /// The last name in the spelling of an operand, as `get` is in `client.get(url)`.
    pub fn last_name(&mut self, operand: Operand<'a>) -> String {
        let mut names = Vec::new();
        let mut next = Some(operand);
        for _ in 0..2 * MAX_SPELLED_NAMES {
            let Some(part) = next else { break };
            next = self.spell_last_name(part, &mut names);
            if let Some(name) = names.iter().find(|name| !name.is_empty()) {
                return name.rsplit('.').next().unwrap_or(name).to_owned();
            }
        }
        String::new()
    }

    /// Adds the last name of `operand`, and returns what is written before it.
    fn spell_last_name(
        &mut self,
        operand: Operand<'a>,
        names: &mut Vec<&'a str>,
    ) -> Option<Operand<'a>> {
        let (unit, expr) = match operand {
            Operand::Written { unit, expr, .. } => (unit, expr),
            Operand::Defined { definition, .. } => {
                let is_bound = self.passed_to(definition, operand.frame()).is_some();
                if is_bound && let [argument] = self.sources(operand)[..] {
                    return Some(argument);
                }
                names.push(definition.written_name());
                return None;
            }
            Operand::Module(module) => {
                names.push(module.path());
                return None;
            }
        };
        if let Some((base, name)) = operand.member_access() {
            names.push(name);
            return Some(base);
        }
        names.extend(unit.facts.text_of(expr));
        match *operand.expr()? {
            Expr::Local { .. } | Expr::Locals { .. } | Expr::Declared(_) => {
                self.sources(operand).first().copied()
            }
            Expr::Free { name, .. } => {
                names.push(unit.facts.names.text(name));
                None
            }
            Expr::Call { callee: inner, .. }
            | Expr::FirstKnown(inner, _)
            | Expr::FirstFound(inner, _)
            | Expr::Specialized { base: inner, .. }
            | Expr::Instance(inner)
            | Expr::TypeOf(inner) => Some(operand.sibling(inner)),
            _ => None,
        }
    }

    /// The group of the object that an operand is, or else of the last declaration that it names.
    pub fn group(&mut self, operand: Operand<'a>) -> Option<GroupId> {
        let trail = self.trail(operand);
        if let Some(group) = trail.ends.iter().find_map(|&origin| self.group_of_object(origin)) {
            return Some(group);
        }
        let first_end = trail.ends.iter().find(|origin| !origin.is_null());
        let end = trail.visited.iter().position(|passed| Some(passed) == first_end)?;
        trail.visited[..=end].iter().rev().find_map(|&passed| match passed {
            Operand::Defined { definition, .. } => {
                let group = self.group_of_definition(definition)?;
                if definition.is_parameter() {
                    self.needs.groups.push((definition, group));
                }
                Some(group)
            }
            Operand::Module(module) => Some(GroupId::inside(module.path(), 0)),
            Operand::Written { unit, .. } => {
                let &Expr::This(id) = passed.expr()? else { return None };
                let class = self.inquiry.whole_class(Definition { unit, id })?;
                self.group_of_definition(class)
            }
        })
    }

    /// The group of a variable, a parameter, a function or a class itself, whatever it holds.
    pub fn group_of_definition(&mut self, definition: Definition<'a>) -> Option<GroupId> {
        if matches!(definition.decl().kind, DeclKind::Link(_)) {
            return None;
        }
        self.inquiry.read_value(definition);
        let unit = definition.unit;
        Some(GroupId::inside(&unit.path, unit.identities().of_decl(definition.id)))
    }

    fn group_of_object(&self, object: Operand<'a>) -> Option<GroupId> {
        let Operand::Written { unit, expr, frame } = object else { return None };
        let own = GroupId::inside(&unit.path, unit.identities().of_call(expr)?);
        let factory_call = self.frames_from(frame).next().and_then(|frame| frame.call);
        match factory_call {
            Some(call) if is_returned_untouched(object, expr) => self.group_of_object(call),
            _ => Some(own),
        }
    }

    /// The module that the current file would get by importing `text`.
    pub fn module(&mut self, text: &str) -> Option<Operand<'a>> {
        operands_of(&self.inquiry.imported_module(text), FrameId::NONE).first().copied()
    }

    /// What a qualified name means, such as `shop.views.home` or `Admin::UsersController.index`.
    pub fn named(&mut self, qualified_name: &str) -> Option<Operand<'a>> {
        let mut names: Vec<&str> = qualified_name.split(['.', ':', '\\', '#']).collect();
        names.retain(|name| !name.is_empty());
        if names.is_empty() || names.len() > 2 * MAX_SPELLED_NAMES {
            return None;
        }
        if let Some(outermost) = self.inquiry.outermost_package() {
            return self.named_inside(Operand::Module(outermost), &names);
        }
        for end in (1..=names.len()).rev() {
            if let Some(module) = self.module(&names[..end].join(".")) {
                return self.named_inside(module, &names[end..]);
            }
        }
        self.named_inside(Operand::Module(Module::of_file(self.inquiry.current())), &names)
    }

    fn named_inside(&mut self, mut owner: Operand<'a>, names: &[&str]) -> Option<Operand<'a>> {
        for name in names {
            owner = self.member(owner, name).pop()?;
        }
        Some(owner)
    }

    /// The type arguments of a value's type, or those that are written after a callee.
    pub fn type_arguments(&mut self, operand: Operand<'a>) -> Vec<Operand<'a>> {
        let Operand::Written { unit, expr, .. } = operand else { return Vec::new() };
        let mut classes = self.inquiry.type_arguments(unit, expr);
        if let Expr::Specialized { arguments, .. } = unit.facts.expr(expr) {
            let class_of = |value| self.inquiry.classes_of(unit, value).defined.first().copied();
            classes = arguments.iter().map(|argument| argument.value).map(class_of).collect();
        }
        classes.into_iter().map(|class| class.map_or(self.unknown(), Operand::from)).collect()
    }

    /// The decorators or attributes of a declaration, in the order of the source.
    pub fn annotations(&mut self, subject: Definition<'a>) -> Vec<Operand<'a>> {
        self.inquiry.read_value(subject);
        let annotations = subject.unit.facts.annotations_of(subject.id);
        annotations.map(|annotation| Operand::from(subject).sibling(annotation.expr)).collect()
    }

    /// The annotations of the variables, fields and parameters that a value passes through.
    pub fn annotations_of_variable(&mut self, operand: Operand<'a>) -> Vec<Operand<'a>> {
        let mut annotations = Vec::new();
        for passed in self.trail(operand).visited {
            let named = passed.definition().or_else(|| self.named_member(passed));
            if let Some(variable) = named.filter(|named| !named.is_function() && !named.is_class())
            {
                annotations.extend(self.annotations(variable));
            }
        }
        annotations
    }

    /// The methods that a class has from the repository: its own, and then those that it inherits.
    pub fn methods(&mut self, class: Definition<'a>) -> Vec<Definition<'a>> {
        let mut names = FxHashSet::default();
        let mut methods = Vec::new();
        for owner in [class].into_iter().chain(self.inquiry.ancestors(class)) {
            for member in self.inquiry.own_members(owner) {
                if names.insert(member.name()) && member.is_function() {
                    methods.push(member);
                }
            }
        }
        methods
    }

    /// The parameters of a function, or the fields that a class has from the repository.
    pub fn variables_of(&mut self, symbol: Definition<'a>) -> Vec<Definition<'a>> {
        self.inquiry.read_value(symbol);
        if let Some(body) = symbol.unit.facts.body_of(symbol.id) {
            let ids = body.parameters.iter().filter_map(|parameter| parameter.decl);
            return ids.map(|id| symbol.sibling(id)).collect();
        }
        let mut fields = Vec::new();
        for owner in self.inquiry.ancestors(symbol).into_iter().rev().chain([symbol]) {
            let members = self.inquiry.own_members(owner);
            fields.extend(members.into_iter().filter(|member| member.is_variable()));
        }
        fields
    }

    /// The annotations of a variable, its value if that is a call, and the annotations of the
    /// aliases that its type is written with.
    pub fn metadata_of(&mut self, variable: Definition<'a>) -> Vec<Operand<'a>> {
        let mut metadata = self.annotations(variable);
        let DeclKind::Variable { declared, value } = variable.decl().kind else { return metadata };
        let operand = Operand::from(variable);
        if !variable.is_parameter() && metadata.is_empty() {
            metadata.push(operand.sibling(value));
        }
        if let Some(&Expr::Instance(class)) =
            declared.and_then(|declared| operand.sibling(declared).expr())
        {
            let visited = self.trail(operand.sibling(class)).visited;
            for alias in visited.into_iter().filter_map(Operand::definition) {
                if matches!(alias.decl().kind, DeclKind::Alias { .. }) {
                    metadata.extend(self.annotations(alias));
                }
            }
        }
        metadata
    }

    /// The calls that are written in the body of a class, outside its methods.
    pub fn calls_in_class(&mut self, class: Definition<'a>) -> Rc<[&'a Site]> {
        self.inquiry.read_body(class);
        let Some(symbol) = class.decl().symbol else { return Rc::default() };
        let is_own_call = |site: &&Site| site.kind == SiteKind::Call && site.owner == Some(symbol);
        let find = || class.unit.facts.sites.iter().filter(is_own_call).collect();
        Rc::clone(self.known_class_calls.entry(class).or_insert_with(find))
    }

    /// The class that a member belongs to.
    pub fn owner(&mut self, member: Definition<'a>) -> Option<Definition<'a>> {
        self.inquiry.class_of_member(member)
    }
}

/// Whether a function returns the object as soon as it is made, with nothing in it. Each call of
/// such a function makes a group of its own.
fn is_returned_untouched(object: Operand, expr: ExprId) -> bool {
    let Some(Expr::Call { callee, arguments, .. }) = object.expr() else { return false };
    let is_chained =
        object.sibling(*callee).member_access().is_some_and(|(base, _)| base.is_call());
    let has_contents = arguments.iter().any(|argument| {
        let argument = object.sibling(argument.value);
        argument.is_call() || matches!(argument.value(), Some(Value::List(_)))
    });
    !is_chained && !has_contents && object.unit().is_some_and(|unit| unit.facts.is_returned(expr))
}
