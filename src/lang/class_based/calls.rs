//! Lowers names, members and calls, and records the sites where they are used.

use std::borrow::Cow;

use super::construct::{Argument, Call, Construct, DefinedName, Label, NameUse};
use super::walker::Walker;
use crate::facts::{self, Expr, ExprId, SiteKind, Spaces};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// What surrounds a name or a member.
#[derive(Clone, Copy)]
struct PathUse {
    expected: ExprId,
    is_called: bool,
    num_type_arguments: usize,
    /// What the last name ends in, besides what is written.
    suffix: &'static str,
}

impl PathUse {
    fn read(expected: ExprId) -> Self {
        Self { expected, is_called: false, num_type_arguments: 0, suffix: "" }
    }

    fn called(expected: ExprId) -> Self {
        Self { is_called: true, ..Self::read(expected) }
    }
}

/// A name or a member for which no site is recorded yet.
struct LoweredPath<'t> {
    value: ExprId,
    /// What the last name means, which is `value` without any type arguments.
    target: ExprId,
    last_name: Option<DefinedName<'t>>,
}

impl<'t> LoweredPath<'t> {
    fn new(value: ExprId, last_name: Option<DefinedName<'t>>) -> Self {
        Self { value, target: value, last_name }
    }
}

impl Walker {
    /// Lowers a name or a member that is not called.
    pub(super) fn lower_reference(&mut self, construct: Construct, expected: ExprId) -> ExprId {
        let path = self.lower_path(construct, PathUse::read(expected));
        if let Some(name) = path.last_name {
            self.builder.add_site(SiteKind::Reference, path.target, name.text, name.line);
        }
        path.value
    }

    /// Lowers a type that is named without being used, such as the class in the name of a method
    /// that is defined outside it.
    pub(super) fn lower_unreferenced_type(&mut self, value_type: Construct) -> ExprId {
        let class = self.lower_path(value_type.into_class(), PathUse::read(ExprId::UNKNOWN));
        self.builder.instance(class.value)
    }

    fn lower_path<'t>(&mut self, construct: Construct<'t>, path_use: PathUse) -> LoweredPath<'t> {
        match construct {
            Construct::Node(node) => self.lower_path((self.rules.read)(node), path_use),
            Construct::Name(name, name_use) => self.lower_name(name, name_use, path_use),
            Construct::Member(object, name, name_use) => {
                let member = self.lower_member(*object, name.text, name_use, path_use);
                LoweredPath::new(member, Some(name))
            }
            Construct::Setter(object, name) => {
                let object = self.value_of(*object);
                let spaces = self.lookup_spaces(NameUse::Value, path_use);
                let setter = self.builder.member(object, &setter_name(name.text), spaces);
                LoweredPath::new(setter, Some(name))
            }
            Construct::FieldOrKey(literal, name) => {
                let field = self.lower_member(*literal, name.text, NameUse::Value, path_use);
                let key = self.lower_name(name, NameUse::Value, path_use).value;
                LoweredPath::new(self.builder.add_expr(Expr::FieldOrKey { field, key }), Some(name))
            }
            Construct::Suffixed(path, suffix) => {
                self.lower_path(*path, PathUse { suffix, ..path_use })
            }
            Construct::FirstResolved(options) => {
                let [first, second] = *options;
                let first = self.lower_path(first, path_use);
                let second = self.lower_path(second, path_use);
                let value = self.builder.add_expr(Expr::FirstFound(first.value, second.value));
                LoweredPath::new(value, first.last_name)
            }
            Construct::Specialized(generic, arguments) => {
                let num_type_arguments = arguments.len();
                let generic = self.lower_path(*generic, PathUse { num_type_arguments, ..path_use });
                let arguments = self.values_of(arguments).into_iter();
                let arguments = arguments.map(facts::Argument::positional).collect();
                LoweredPath { value: self.builder.specialized(generic.value, arguments), ..generic }
            }
            _ => LoweredPath::new(self.lower(construct, path_use.expected), None),
        }
    }

    fn lower_name<'t>(
        &mut self,
        name: DefinedName<'t>,
        name_use: NameUse,
        path_use: PathUse,
    ) -> LoweredPath<'t> {
        let spaces = self.lookup_spaces(name_use, path_use);
        if !self.rules.tracks_local_types {
            if let Some(value) = self.builder.use_declared_name(name.text, spaces) {
                return LoweredPath::new(value, Some(name));
            }
            // A local variable keeps the type that it is declared with, which can stand for it.
            if !path_use.is_called {
                let variable = self.builder.visible_decl(name.text);
                let declared = variable.and_then(|decl| self.declared_local_types.get(&decl));
                return LoweredPath::new(declared.copied().unwrap_or(ExprId::UNKNOWN), None);
            }
        }
        let key = self.lookup_key(name.text, name_use, path_use);
        LoweredPath::new(self.builder.use_name(&key, spaces), Some(name))
    }

    fn lower_member(
        &mut self,
        object: Construct,
        name: &str,
        name_use: NameUse,
        path_use: PathUse,
    ) -> ExprId {
        let object = self.lower_object(object, path_use.expected);
        let key = self.lookup_key(name, name_use, path_use);
        let spaces = self.lookup_spaces(name_use, path_use);
        if !self.rules.tracks_local_types {
            return self.builder.shared_member(object, &key, spaces);
        }
        let member = self.builder.member(object, &key, spaces);

        let may_be_extension = self.rules.has_extension_functions
            && name_use == NameUse::Value
            && (path_use.is_called || self.rules.lambdas_take_receivers);
        if !may_be_extension {
            return member;
        }
        let extension = self.builder.use_name(name, Spaces::EXTENSION);
        self.builder.add_expr(Expr::Extended { member, name: extension })
    }

    /// Lowers what stands before a dot. `expected` is what the whole path's place asks for.
    pub(super) fn lower_object(&mut self, object: Construct, expected: ExprId) -> ExprId {
        // In `.red`, the object is the type that is expected of the whole expression.
        let is_implicit =
            matches!(&object, Construct::TypeOf(inner) if matches!(**inner, Construct::Expected));
        if is_implicit || starts_at_expected(&object) {
            self.lower(object, expected)
        } else {
            self.value_of(object)
        }
    }

    fn lookup_spaces(&self, name_use: NameUse, path_use: PathUse) -> Spaces {
        let is_callee = path_use.is_called && name_use == NameUse::Value;
        self.rules.spaces_for(if is_callee { NameUse::Callee } else { name_use })
    }

    fn lookup_key<'n>(&self, name: &'n str, name_use: NameUse, path_use: PathUse) -> Cow<'n, str> {
        match name_use {
            _ if !path_use.suffix.is_empty() => [name, path_use.suffix].concat().into(),
            NameUse::Type => self.rules.type_key(name, path_use.num_type_arguments),
            _ => name.into(),
        }
    }

    /// Lowers `object.name`, which is the result of `object.getName()` if it is nothing else.
    pub(super) fn lower_property(&mut self, object: Construct, name: DefinedName) -> ExprId {
        let value = self.value_of(object.member(name, NameUse::Value));
        let facts = self.builder.facts();
        let &Expr::Extended { member, .. } = facts.expr(value) else { return value };
        let &Expr::Member { base: object, .. } = facts.expr(member) else { return value };
        let getter_result = self.builder.via_member(object, &getter_name(name.text));
        self.builder.add_expr(Expr::FirstFound(value, getter_result))
    }

    pub(super) fn lower_call(&mut self, call: Call, expected: ExprId) -> ExprId {
        let Call { callee, site_name, arguments, is_construction } = call;
        let LoweredPath { value: callee, last_name, .. } =
            self.lower_path(callee, PathUse::called(expected));
        let call = if self.rules.tracks_local_types || is_construction {
            // The call is reserved first, since an argument may need the type that it expects.
            let call = self.builder.reserve_expr();
            let numbered = arguments.into_iter().zip(0..=u16::MAX);
            let arguments = numbered
                .map(|(argument, index)| self.lower_argument(argument, call, index))
                .collect();
            let expr = Expr::Call { callee, arguments, constructs: is_construction };
            self.builder.fill_expr(call, expr);
            call
        } else {
            // Without types there are no overloads, so the arguments cannot change the callee.
            for argument in arguments {
                self.as_local(|walker| walker.value_of(argument.value));
            }
            self.builder.call_ignoring_arguments(callee)
        };
        if let Some(name) = site_name.or(last_name) {
            self.builder.add_site(SiteKind::Call, call, name.text, name.line);
        }
        call
    }

    pub(super) fn lower_call_and_block(&mut self, call: Construct, block: Node) -> ExprId {
        if let Some(test) = self.settings.test_blocks.define(block, &mut self.builder) {
            return self.in_test_block(test, |this| this.lower_call_and_block(call, block));
        }
        let call = self.value_of(call);
        let start = self.builder.start_block();
        if !matches!(self.builder.facts().expr(call), Expr::Call { .. }) {
            self.value_of(block.into());
            return call;
        }
        // No parameter says what the block is given, but a framework's rule may.
        let expected = self.builder.add_expr(Expr::ArgumentOf { call, index: u16::MAX });
        self.lower(block.into(), expected);
        self.builder.finish_block(start, call);
        call
    }

    fn lower_argument(&mut self, argument: Argument, call: ExprId, index: u16) -> facts::Argument {
        let label = match argument.label {
            Label::Positional => facts::Label::Positional,
            Label::Named(name) => facts::Label::Named(self.builder.intern(name.text)),
            Label::Spread => facts::Label::Spread,
            Label::Trailing => facts::Label::Trailing,
        };
        let (construct, node) = match argument.value {
            Construct::Node(node) => ((self.rules.read)(node), Some(node)),
            construct => (construct, None),
        };
        let field = match argument.label {
            Label::Named(name) if self.rules.labels_can_name_fields => {
                self.builder.add_label_site(call, name.text, name.line)
            }
            Label::Named(name) if self.keeps_values() => {
                self.builder.add_site(SiteKind::Label, call, name.text, name.line);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        };
        let expected = if uses_expected_type(&construct) {
            let parameter = self.builder.add_expr(Expr::ArgumentOf { call, index });
            self.builder.first_known(parameter, field)
        } else {
            ExprId::UNKNOWN
        };
        let is_lambda = matches!(construct, Construct::Lambda(_));
        let start = self.builder.start_block();
        let mut value = self.as_local(|walker| walker.lower(construct, expected));
        if is_lambda && self.keeps_values() {
            self.builder.finish_block(start, call);
        }
        if let Some(node) = node {
            value = self.with_value_of_node(node, value);
        }
        facts::Argument { label, value }
    }
}

/// Returns the member that assigning to `name` calls.
pub fn setter_name(name: &str) -> String {
    [name, "="].concat()
}

/// Returns `getSize` for `size`.
fn getter_name(property: &str) -> String {
    let mut letters = property.chars();
    let mut getter = String::from("get");
    if let Some(first) = letters.next() {
        getter.extend(first.to_uppercase());
    }
    getter + letters.as_str()
}

/// Whether a path leads into the expected type, as the `.outer.inner` of an initializer does.
fn starts_at_expected(path: &Construct) -> bool {
    match path {
        Construct::Expected => true,
        Construct::Member(object, ..) | Construct::ViaMemberOrSelf(object, _) => {
            starts_at_expected(object)
        }
        _ => false,
    }
}

/// Whether the type that is expected of a construct can reach something that needs it.
fn uses_expected_type(construct: &Construct) -> bool {
    match construct {
        Construct::Lambda(_)
        | Construct::Expected
        | Construct::Branches(_)
        | Construct::Entries(_)
        | Construct::ListLiteral(_)
        | Construct::Variable(_) => true,
        Construct::Member(inner, ..) | Construct::TypeOf(inner) => uses_expected_type(inner),
        Construct::Call(call) => uses_expected_type(&call.callee),
        Construct::Expecting(parts) => uses_expected_type(&parts[0]),
        Construct::Sequence(parts) => parts.last().is_some_and(uses_expected_type),
        _ => false,
    }
}
