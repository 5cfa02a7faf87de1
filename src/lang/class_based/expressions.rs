//! The walk over constructs, and the simple expressions among them.

use super::construct::{Construct, DefinedName, ELEMENT, Pattern};
use super::variables::BindingOrigin;
use super::walker::Walker;
use crate::facts::{Expr, ExprId, Flags, ScopeKind, SiteKind, Spaces};
use crate::lang::symbols::Lowering;

/// The value of a choice is taken from at most this many of its branches.
const MAX_BRANCH_VALUES: usize = 6;

impl Walker {
    /// Lowers a construct, and returns its value. `expected` is the type that its place asks for.
    pub(super) fn lower(&mut self, construct: Construct, expected: ExprId) -> ExprId {
        match construct {
            // Structure
            Construct::Unknown => ExprId::UNKNOWN,
            Construct::Node(node) => {
                let typed = self.lower((self.rules.read)(node), expected);
                self.with_value_of_node(node, typed)
            }
            Construct::Children(node) => {
                self.lower_sequence(node.children().map(Construct::Node), expected)
            }
            Construct::Sequence(parts) => self.lower_sequence(parts.into_iter(), expected),
            Construct::Scoped(inner) => self.in_block(|walker| walker.lower(*inner, expected)),
            Construct::LocalCode(inner) => self.as_local(|walker| walker.lower(*inner, expected)),
            Construct::Branches(branches) => self.lower_branches(branches, expected),
            Construct::Entries(entries) => {
                for entry in entries {
                    self.lower(entry, expected);
                }
                ExprId::UNKNOWN
            }
            Construct::IfInFunction(options) => {
                let [in_function, elsewhere] = *options;
                let chosen = if self.is_local() { in_function } else { elsewhere };
                self.lower(chosen, expected)
            }

            // Declarations and statements
            Construct::Class(class) => self.lower_class(*class),
            Construct::Variable(variable) => {
                self.lower_variable(*variable, expected);
                ExprId::UNKNOWN
            }
            Construct::Package(..)
            | Construct::PackageClause(_)
            | Construct::Import(_)
            | Construct::Extension(_)
            | Construct::StaticMembers(_)
            | Construct::Mixin(_)
            | Construct::Function(_)
            | Construct::Alias(..)
            | Construct::Macro(_)
            | Construct::Narrow(..) => {
                self.lower_declaration(construct);
                ExprId::NULL
            }
            Construct::Return(value) => {
                let value = self.lower(*value, self.function.expected_result);
                self.function.returned_values.push(value);
                if value != ExprId::NULL {
                    self.builder.add_return(value);
                }
                ExprId::NULL
            }
            Construct::Assign(pattern, value) => {
                let value = self.as_local(|walker| walker.value_of(*value));
                self.bind_pattern(pattern, value, BindingOrigin::Assignment);
                value
            }
            Construct::AssignField(name, assignment, value) => {
                let value = self.value_of(*value);
                self.assign_field(name, assignment, value);
                value
            }

            // Names and calls
            Construct::Name(..)
            | Construct::Member(..)
            | Construct::FieldOrKey(..)
            | Construct::Suffixed(..)
            | Construct::FirstResolved(_)
            | Construct::Specialized(..) => self.lower_reference(construct, expected),
            Construct::Property(object, name) => self.lower_property(*object, name),
            Construct::LocalOr(name, _) if self.find_local(name.text).is_some() => {
                let local = self.builder.use_name(name.text, self.rules.variable_spaces);
                self.as_repeat(|this| {
                    this.builder.add_site(SiteKind::Reference, local, name.text, name.line)
                });
                local
            }
            Construct::LocalOr(_, fallback) => self.lower(*fallback, expected),
            Construct::Call(call) => self.lower_call(*call, expected),
            Construct::WithBlock(call, block) => self.lower_call_and_block(*call, block),

            // Expressions that use the expected type, or pass it on
            Construct::Lambda(function) => self.lower_lambda(*function, expected),
            Construct::Expected => expected,
            Construct::Expecting(parts) => {
                let [expected_type, value] = *parts;
                let expected_type = self.lower(expected_type, expected);
                self.lower(value, expected_type);
                expected_type
            }
            Construct::BindExpected(name, inner) => self.bind_expected(name, *inner, expected),
            Construct::ListLiteral(items) => {
                let expected_item = self.builder.via_member(expected, ELEMENT);
                let item = self.lower_branches(items, expected_item);
                self.builder.builtin(self.rules.dialect.array_class, &[item])
            }
            Construct::FirstKnown(options) => {
                let [first, second] = *options;
                let first = self.lower(first, expected);
                let second = self.lower(second, expected);
                self.builder.first_known(first, second)
            }
            Construct::TypeOf(value) => {
                let value = self.lower(*value, expected);
                self.class_of(value)
            }
            Construct::ViaMemberOrSelf(object, member) => {
                let object = self.lower_object(*object, expected);
                self.builder.via_member_or_self(object, member)
            }
            _ => self.lower_simple_expression(construct),
        }
    }

    /// Lowers a construct whose place asks for no type.
    pub(super) fn value_of(&mut self, construct: Construct) -> ExprId {
        self.lower(construct, ExprId::UNKNOWN)
    }

    pub(super) fn values_of(&mut self, constructs: Vec<Construct>) -> Vec<ExprId> {
        constructs.into_iter().map(|construct| self.value_of(construct)).collect()
    }

    /// Lowers the declarations that have no value. It stands apart from `lower`, like
    /// `lower_simple_expression`, to keep the stack frames of a deep walk small.
    fn lower_declaration(&mut self, construct: Construct) {
        match construct {
            Construct::Package(name, body) => self.lower_package(&name, body.map(|body| *body)),
            Construct::PackageClause(name) => self.lower_package_clause(name),
            Construct::Import(import) => self.lower_import(*import),
            Construct::Extension(extension) => self.lower_extension(*extension),
            Construct::Function(function) => self.lower_function(*function),
            Construct::Alias(header, generics, target) => {
                self.lower_alias(header, generics, *target)
            }
            Construct::Macro(definition) => self.lower_macro(*definition),
            Construct::Mixin(base) => self.lower_mixin(*base),
            Construct::StaticMembers(members) => {
                let outer_flags = self.inherited_flags;
                self.inherited_flags |= Flags::STATIC;
                self.value_of(*members);
                self.inherited_flags = outer_flags;
            }
            Construct::Narrow(name, narrower_type) => {
                let narrower_type = self.value_of(*narrower_type);
                self.narrow(name, narrower_type);
            }
            _ => {}
        }
    }

    /// Lowers the expressions that declare nothing, and have no use for an expected type.
    fn lower_simple_expression(&mut self, construct: Construct) -> ExprId {
        match construct {
            Construct::Null => ExprId::NULL,
            Construct::Untyped(value) => {
                let value = self.value_of(*value);
                self.without_type(value)
            }
            Construct::AbsolutePackage(name) => self.absolute_package(&name),
            Construct::RelativePackage(name) => self.relative_package(&name),
            Construct::Module(text) => {
                let text = self.builder.intern(&text);
                self.builder.add_expr(Expr::Module(text))
            }
            // Outside any class there is no receiver, and so no member that a name could be.
            Construct::This if self.enclosing_type.is_none() && self.this == ExprId::UNKNOWN => {
                ExprId::NULL
            }
            Construct::This => self.this,
            Construct::Super => self.super_value(),
            Construct::EnclosingClass => match self.enclosing_type {
                Some(enclosing) => self.class_of(enclosing.instance),
                None => ExprId::UNKNOWN,
            },
            Construct::BaseClass => self.base_class(),
            Construct::OverriddenMethod => {
                let base = if self.is_in_static_context() {
                    self.base_class()
                } else {
                    self.super_value()
                };
                self.builder.member(base, &self.method_name, Spaces::VALUE)
            }
            Construct::Instance(class) => {
                let class = self.value_of(*class);
                if self.rules.tracks_local_types {
                    self.builder.instance(class)
                } else {
                    self.builder.shared_instance(class)
                }
            }
            Construct::Unreferenced(value_type) => self.lower_unreferenced_type(*value_type),
            Construct::Builtin(name, arguments) => {
                let arguments = self.values_of(arguments);
                if self.rules.tracks_local_types {
                    self.builder.builtin(name, &arguments)
                } else {
                    arguments.first().copied().unwrap_or(ExprId::UNKNOWN)
                }
            }
            Construct::Tuple(items) => {
                let items = self.values_of(items);
                self.builder.add_expr(Expr::Tuple(items.into()))
            }
            Construct::Union(options) => {
                let options = self.values_of(options);
                self.builder.union(options)
            }
            Construct::Intersection(parts) => {
                let parts = self.values_of(parts);
                self.builder.intersection(parts)
            }
            Construct::ViaMember(object, member) => {
                let object = self.value_of(*object);
                self.builder.via_member(object, &member)
            }
            Construct::TupleElement(tuple, index) => {
                let tuple = self.value_of(*tuple);
                self.builder.tuple_element(tuple, index, ExprId::UNKNOWN)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn class_of(&mut self, value: ExprId) -> ExprId {
        self.builder.add_expr_unless_unknown(value, Expr::TypeOf(value))
    }

    fn super_value(&mut self) -> ExprId {
        let Some(enclosing) = self.enclosing_type else { return ExprId::UNKNOWN };
        self.builder.add_expr(Expr::Super { class: enclosing.decl, after: None })
    }

    fn base_class(&mut self) -> ExprId {
        let Some(enclosing) = self.enclosing_type else { return ExprId::UNKNOWN };
        self.class_of(enclosing.first_base)
    }

    /// Runs `lower` in a new block scope.
    fn in_block(&mut self, lower: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let outer_scope = self.builder.scope;
        self.builder.open_scope(ScopeKind::Block);
        let value = self.as_local(lower);
        self.builder.scope = outer_scope;
        value
    }

    fn bind_expected(&mut self, name: DefinedName, inner: Construct, expected: ExprId) -> ExprId {
        self.in_block(|walker| {
            walker.bind_pattern(Pattern::Name(name), expected, BindingOrigin::Declaration);
            walker.value_of(inner)
        });
        expected
    }

    /// Lowers `parts` in order, and returns the value of the last.
    fn lower_sequence<'t>(
        &mut self,
        parts: impl Iterator<Item = Construct<'t>>,
        expected: ExprId,
    ) -> ExprId {
        let mut parts = parts.peekable();
        while let Some(part) = parts.next() {
            if parts.peek().is_none() {
                return self.lower(part, expected);
            }
            self.lower(part, ExprId::UNKNOWN);
        }
        ExprId::UNKNOWN
    }

    fn lower_branches(&mut self, branches: Vec<Construct>, expected: ExprId) -> ExprId {
        let flow_before = self.builder.flow;
        let mut flows_after = Vec::new();
        let mut values = Vec::new();
        for branch in branches {
            self.builder.flow = flow_before;
            values.push(self.lower(branch, expected));
            flows_after.push(self.builder.flow);
        }
        if !flows_after.is_empty() {
            self.builder.flow = self.builder.join_flows(&flows_after);
        }

        if !self.rules.dialect.is_static {
            values.truncate(MAX_BRANCH_VALUES);
            return self.builder.union(values);
        }
        // A compiler gives all the branches one type, so the first that is known stands for them.
        values
            .into_iter()
            .filter(|&value| value != ExprId::NULL)
            .take(MAX_BRANCH_VALUES)
            .reduce(|first, second| self.builder.first_known(first, second))
            .unwrap_or(ExprId::UNKNOWN)
    }
}
