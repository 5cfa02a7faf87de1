//! Lowers variables, fields, assignments and the patterns that they bind.

use super::construct::{COMPONENTS, DefinedName, Pattern, SymbolHeader, Variable};
use super::rules::VisibleMembers;
use super::walker::{DeclarationLevel, Walker};
use crate::facts::{
    self, Binding, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, SiteKind, Spaces, SymbolKind,
};
use crate::lang::symbols::{Lowering, variable_kind};
use crate::lang::syntax::Node;

/// The variant of an optional that holds a value.
const OPTIONAL_VARIANT: &str = "some";

/// What binds the names of a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingOrigin {
    Declaration,
    Parameter,
    Assignment,
}

/// The values of those parts of a `Variable` that are written.
struct LoweredParts {
    declared: Option<ExprId>,
    receiver: Option<ExprId>,
    value: Option<ExprId>,
}

impl Walker {
    /// `expected` matters to a variable that is declared in the middle of an expression.
    pub(super) fn lower_variable(&mut self, variable: Variable, expected: ExprId) {
        let Variable { pattern, header, receiver, declared, value, accessors } = variable;
        let header = header.and_then(|header| self.variable_header(header));
        let symbol = header.and_then(|header| self.add_symbol(header));

        let outer_scope = self.builder.scope;
        let outer_this = self.this;
        let LoweredParts { declared, receiver, value } = self.with_owner(symbol, |walker| {
            let declared = declared.map(|declared| walker.value_of(declared));
            let receiver = receiver.map(|receiver| walker.value_of(receiver));
            if let Some(receiver) = receiver {
                walker.builder.open_scope(ScopeKind::Block);
                walker.set_receiver(receiver);
            }
            walker.as_local(|walker| {
                let value = value.map(|value| walker.lower(value, declared.unwrap_or(expected)));
                for accessor in accessors {
                    walker.lower(accessor.scoped(), declared.unwrap_or(ExprId::UNKNOWN));
                }
                LoweredParts { declared, receiver, value }
            })
        });
        self.builder.scope = outer_scope;
        self.this = outer_this;

        let value_type = declared.or(value).unwrap_or(ExprId::UNKNOWN);
        let Pattern::Name(name) = pattern else {
            return self.bind_pattern(pattern, value_type, BindingOrigin::Declaration);
        };
        let mut flags = header.map_or(Flags::empty(), |header| header.flags);
        let decl = if receiver.is_some() {
            flags |= Flags::GETTER;
            let getter = facts::Function { receiver, result: value_type, ..Default::default() };
            let spaces = self.rules.variable_spaces | Spaces::EXTENSION;
            self.builder.add_decl(name.text, spaces, DeclKind::Function(Box::new(getter)))
        } else if declared.is_some() {
            let declared = Some(self.type_if_tracked(value_type));
            let value = self.without_type(value.unwrap_or(ExprId::UNKNOWN));
            let kind = DeclKind::Variable { declared, value };
            self.builder.add_decl(name.text, self.rules.variable_spaces, kind)
        } else {
            self.add_inferred_variable(name.text, self.type_if_tracked(value_type))
        };
        self.note_untracked_type(decl, value_type);
        self.builder.decl_mut(decl).symbol = symbol;
        self.register(decl, flags, name.line, Binding::Shadowing);
        if let Some(header) = header {
            self.annotate(decl, header.declaration);
        }
    }

    /// Settles the kind of a variable's symbol. Returns `None` for a local, which has no symbol.
    fn variable_header<'t>(&self, header: SymbolHeader<'t>) -> Option<SymbolHeader<'t>> {
        let kind = match (self.level, header.kind) {
            (DeclarationLevel::Local, _) => return None,
            (DeclarationLevel::Class, SymbolKind::Variable) => SymbolKind::Field,
            (DeclarationLevel::Package, SymbolKind::Variable) => variable_kind(header.name.text),
            (_, kind) => kind,
        };
        Some(SymbolHeader { kind, ..header })
    }

    fn type_if_tracked(&self, value: ExprId) -> ExprId {
        if self.is_local() && !self.rules.tracks_local_types { ExprId::UNKNOWN } else { value }
    }

    fn note_untracked_type(&mut self, variable: DeclId, value: ExprId) {
        if self.type_if_tracked(value) != value {
            self.declared_local_types.insert(variable, value);
        }
    }

    /// Adds a variable whose type is that of its value, without binding it anywhere.
    fn add_inferred_variable(&mut self, name: &str, value: ExprId) -> DeclId {
        let kind = DeclKind::Variable { declared: None, value };
        self.builder.add_decl(name, self.rules.variable_spaces, kind)
    }

    pub(super) fn bind_pattern(&mut self, pattern: Pattern, value: ExprId, origin: BindingOrigin) {
        match pattern {
            Pattern::Ignored => {}
            Pattern::Name(name) if name.text == "_" => {}
            Pattern::Name(name) => {
                self.bind_name(name, value, origin);
            }
            Pattern::Typed(inner, declared) => {
                let declared = self.value_of(*declared);
                self.bind_pattern(*inner, declared, origin);
            }
            Pattern::Tuple(parts) => {
                for (index, part) in parts.into_iter().enumerate() {
                    let element = self.destructured_element(value, index);
                    self.bind_pattern(part, element, origin);
                }
            }
            Pattern::Variant(name, parts) => {
                let variant = self.builder.member(value, name.text, Spaces::VALUE);
                self.builder.add_site(SiteKind::Reference, variant, name.text, name.line);
                for (part, index) in parts.into_iter().zip(0..=u16::MAX) {
                    let field =
                        self.builder.add_expr(Expr::ParameterOf { function: variant, index });
                    // Optionals are erased, so one is the same as the value that it holds.
                    let payload = if name.text == OPTIONAL_VARIANT { value } else { field };
                    self.bind_pattern(part, payload, origin);
                }
            }
        }
    }

    /// Returns the variable that holds the whole argument, if there is one.
    pub(super) fn bind_parameter(&mut self, pattern: Pattern, value: ExprId) -> Option<DeclId> {
        match pattern {
            Pattern::Name(name) if name.text != "_" => {
                Some(self.bind_name(name, value, BindingOrigin::Parameter))
            }
            _ => {
                self.bind_pattern(pattern, value, BindingOrigin::Parameter);
                None
            }
        }
    }

    fn destructured_element(&mut self, value: ExprId, index: usize) -> ExprId {
        let mut if_not_tuple = match COMPONENTS.get(index) {
            Some(component) => self.builder.via_member(value, component),
            None => ExprId::UNKNOWN,
        };
        // In `value, ok := items[key]`, the first name gets the whole value.
        if index == 0 && self.rules.dialect.has_comma_ok {
            if_not_tuple = value;
        }
        self.builder.tuple_element(value, index, if_not_tuple)
    }

    fn bind_name(&mut self, name: DefinedName, value: ExprId, origin: BindingOrigin) -> DeclId {
        let decl = self.add_inferred_variable(name.text, self.type_if_tracked(value));
        self.note_untracked_type(decl, value);
        match origin {
            BindingOrigin::Assignment => {
                let scope = match self.find_local(name.text) {
                    Some(earlier) => self.builder.facts().decl(earlier).scope,
                    None => self.function.scope,
                };
                self.builder.bind(scope, decl, Binding::Flowing);
            }
            BindingOrigin::Parameter => {
                // Without static types, a later assignment can change a parameter's type.
                let is_static = self.rules.dialect.is_static;
                let binding = if is_static { Binding::Shadowing } else { Binding::Flowing };
                self.register(decl, Flags::PARAMETER, name.line, binding);
            }
            BindingOrigin::Declaration => {
                self.register(decl, Flags::empty(), name.line, Binding::Shadowing);
            }
        }
        decl
    }

    /// Finds a variable among those that the enclosing method has declared so far.
    pub(super) fn find_local(&self, name: &str) -> Option<DeclId> {
        let facts = self.builder.facts();
        facts
            .scopes_around(self.builder.scope)
            .take_while(|&scope| scope >= self.method_scope)
            .flat_map(|scope| self.builder.decls_bound_in(scope, name))
            .find(|&decl| {
                let decl = facts.decl(decl);
                matches!(decl.kind, DeclKind::Variable { .. })
                    && !decl.flags.contains(Flags::NARROWED)
            })
    }

    pub(super) fn assign_field(&mut self, name: DefinedName, assignment: Node, value: ExprId) {
        let Some(enclosing) = self.enclosing_type else { return };
        let spaces = self.rules.variable_spaces;
        let mut has_declared_type = false;
        let mut symbol = None;
        for earlier in self.builder.decls_bound_in(enclosing.members, name.text) {
            let earlier = self.builder.facts().decl(earlier);
            if earlier.spaces == spaces {
                has_declared_type |=
                    matches!(earlier.kind, DeclKind::Variable { declared: Some(_), .. });
                symbol = symbol.or(earlier.symbol);
            }
        }
        // Where fields can be declared, one that is only assigned here is most likely inherited.
        let assignment_declares_field = self.rules.visible_members == VisibleMembers::Static;
        if symbol.is_none() && assignment_declares_field && enclosing.symbol.is_some() {
            let header = SymbolHeader::new(name, SymbolKind::Field, assignment, None);
            symbol = self.with_owner(enclosing.symbol, |walker| walker.add_symbol(header));
        }

        let field = self.builder.member(self.this, name.text, spaces);
        self.builder.add_site(SiteKind::Reference, field, name.text, name.line);
        if has_declared_type || symbol.is_none() {
            return;
        }
        let is_static = self.is_in_static_context();
        let decl = self.add_inferred_variable(name.text, value);
        self.builder.decl_mut(decl).symbol = symbol;
        self.builder.decl_mut(decl).flags.set(Flags::STATIC, is_static);
        self.add_member(enclosing, decl);
    }

    /// Gives a variable a second type for the rest of the scope. Its declared type comes first, so
    /// that a call which that type allows is never taken for one of the narrower type's.
    pub(super) fn narrow(&mut self, name: DefinedName, narrower_type: ExprId) {
        let spaces = self.rules.variable_spaces;
        let declared_type = self.builder.use_name(name.text, spaces);
        let value = self.builder.intersection(vec![declared_type, narrower_type]);
        let kind = DeclKind::Variable { declared: None, value };
        let decl = self.builder.declare(name.text, spaces, Binding::Shadowing, kind);
        self.builder.decl_mut(decl).flags |= Flags::NARROWED;
    }
}
