//! Lowers functions, methods, lambdas, function types and macros.

use std::hash::{Hash, Hasher};
use std::mem;

use rustc_hash::FxHasher;

use super::calls::setter_name;
use super::construct::{Construct, Function, Macro, Parameter, Pattern};
use super::walker::{DeclarationLevel, EnclosingFunction, NO_LINE, Walker};
use crate::facts::{
    self, Binding, DeclId, DeclKind, Expr, ExprId, Flags, ParameterKind, ScopeId, ScopeKind,
    Spaces, SymbolKind,
};
use crate::lang::comments::documentation_of_comments;
use crate::lang::symbols::{Lowering, new_symbol};

#[derive(Clone, Copy)]
enum FunctionKind {
    Declared(Flags),
    /// A lambda, whose place asks for the type `expected`.
    Lambda {
        expected: ExprId,
    },
}

impl Walker {
    pub(super) fn lower_function(&mut self, mut function: Function) {
        let is_member = self.level == DeclarationLevel::Class;
        let mut header = function.header;
        let mut flags = self.inherited_flags;
        let mut line = NO_LINE;
        if let Some(header) = &mut header {
            if is_member && header.kind == SymbolKind::Function {
                header.kind = SymbolKind::Method;
            }
            flags |= header.flags;
            line = header.name.line;
        }
        // A prototype inside a function only says that a definition exists.
        if flags.contains(Flags::PROTOTYPE) && self.is_local() {
            return;
        }
        let may_be_abstract = is_member && !flags.intersects(Flags::PROTOTYPE | Flags::STATIC);
        flags.set(Flags::ABSTRACT, may_be_abstract && function.body.is_none());
        flags.set(Flags::PROMOTED, function.sets_fields);

        let written_name = header.map_or("", |header| header.name.text);
        let name = function.member.take().unwrap_or(written_name.into());
        let symbol = header.and_then(|header| self.add_symbol(header));
        let is_also_setter = function.is_also_setter;
        let is_also_field = function.is_also_field;
        let mut spaces = Spaces::VALUE;
        if function.receiver.is_some() && self.rules.has_extension_functions {
            spaces |= Spaces::EXTENSION;
        }

        let has_body = self.start_body(&function);
        let lowered = self.with_owner(symbol, |walker| walker.lower_named(function, &name, flags));
        if is_also_field {
            let kind =
                DeclKind::Variable { declared: Some(lowered.result), value: ExprId::UNKNOWN };
            let field = self.builder.add_decl(&name, self.rules.variable_spaces, kind);
            self.builder.decl_mut(field).symbol = symbol;
            self.register(field, Flags::empty(), line, Binding::Hoisted);
        }
        let decl = self.builder.add_decl(&name, spaces, DeclKind::Function(Box::new(lowered)));
        self.builder.decl_mut(decl).symbol = symbol;
        self.register(decl, flags, line, Binding::Hoisted);
        if has_body {
            self.builder.finish_body(decl);
        }
        if let Some(header) = header {
            self.annotate(decl, header.declaration);
        }

        if is_also_setter {
            let setter = self.add_link_to(decl, &setter_name(&name), Spaces::VALUE);
            self.register(setter, flags, line, Binding::Hoisted);
        }
        // An extension method that is written in a class is offered to the whole package.
        if flags.contains(Flags::TAKES_RECEIVER) {
            let extension = self.add_link_to(decl, &name, Spaces::EXTENSION);
            self.at_level(DeclarationLevel::Package, |walker| {
                walker.register(extension, Flags::empty(), line, Binding::Hoisted);
            });
        }
    }

    /// Starts to record how a function is written. Returns false if that is not kept.
    fn start_body(&mut self, function: &Function) -> bool {
        let is_kept = function.body.is_some() && self.keeps_values();
        if is_kept {
            self.builder.start_body();
        }
        is_kept
    }

    /// Adds another name for the declaration `target`, without binding it anywhere.
    pub(super) fn add_link_to(&mut self, target: DeclId, name: &str, spaces: Spaces) -> DeclId {
        let target = self.builder.add_expr(Expr::Declared(target));
        self.builder.add_decl(name, spaces, DeclKind::Link(target))
    }

    /// Lowers a function as the enclosing method of its body.
    fn lower_named(&mut self, function: Function, name: &str, flags: Flags) -> facts::Function {
        let outer_this = self.this;
        let outer_scope = mem::replace(&mut self.method_scope, ScopeId::ROOT);
        let outer_name = mem::replace(&mut self.method_name, name.to_owned());
        if let Some(declaring_type) = self.declaring_type() {
            self.this = if flags.contains(Flags::STATIC) {
                self.builder.add_expr(Expr::TypeOf(declaring_type.instance))
            } else {
                declaring_type.instance
            };
        }
        let lowered = self.lower_signature_and_body(function, FunctionKind::Declared(flags));
        self.this = outer_this;
        self.method_scope = outer_scope;
        self.method_name = outer_name;
        lowered
    }

    pub(super) fn lower_lambda(&mut self, function: Function, expected: ExprId) -> ExprId {
        let outer_this = self.this;
        let has_body = self.start_body(&function);
        let lowered = self.lower_signature_and_body(function, FunctionKind::Lambda { expected });
        self.this = outer_this;
        if has_body {
            self.builder.finish_lambda(lowered)
        } else {
            self.builder.function_value(lowered)
        }
    }

    fn lower_signature_and_body(
        &mut self,
        function: Function,
        kind: FunctionKind,
    ) -> facts::Function {
        let spelling = self.signature_hash(&function);
        let Function { generics, receiver, parameters, result, body, .. } = function;
        let receiver_is_first_parameter =
            matches!(kind, FunctionKind::Declared(flags) if flags.contains(Flags::TAKES_RECEIVER));

        let outer_scope = self.builder.scope;
        if !generics.is_empty() || self.rules.tracks_local_types {
            self.builder.open_scope(ScopeKind::Block);
        }
        let generics = self.declare_type_parameters(generics);
        let receiver = receiver.map(|receiver| self.value_of(receiver));
        let declared_result = result.map(|result| self.value_of(result));
        let scope = self.builder.open_scope(ScopeKind::Function);
        let expected = match kind {
            FunctionKind::Lambda { expected } => expected,
            FunctionKind::Declared(_) => {
                self.method_scope = scope;
                ExprId::UNKNOWN
            }
        };
        match receiver {
            Some(receiver) if !receiver_is_first_parameter => self.set_receiver(receiver),
            _ => self.take_receiver_from(expected),
        }

        let expected_result = declared_result.unwrap_or_else(|| {
            self.builder.add_expr_unless_unknown(expected, Expr::ResultOf(expected))
        });
        let inner = EnclosingFunction { scope, expected_result, returned_values: Vec::new() };
        let outer_function = mem::replace(&mut self.function, inner);
        let outer_flow = self.builder.flow;
        let num_receivers = u16::from(receiver_is_first_parameter);
        let mut parameters = self.as_local(|walker| {
            walker.lower_parameters_and_body(parameters, num_receivers, body, expected)
        });
        let inner = mem::replace(&mut self.function, outer_function);
        self.builder.flow = outer_flow;
        self.builder.scope = outer_scope;

        if receiver_is_first_parameter && !parameters.is_empty() {
            parameters.remove(0);
        }
        facts::Function {
            generics,
            parameters: parameters.into(),
            result: declared_result.unwrap_or_else(|| self.builder.union(inner.returned_values)),
            receiver,
            spelling,
            ..facts::Function::default()
        }
    }

    /// Makes `receiver` the `this` of the current scope.
    pub(super) fn set_receiver(&mut self, receiver: ExprId) {
        self.builder.add_glob(self.builder.scope, receiver, Flags::empty());
        self.this = receiver;
    }

    /// Gives a lambda the receiver of the function type that is `expected` of it, if that has one.
    fn take_receiver_from(&mut self, expected: ExprId) {
        if self.rules.lambdas_take_receivers && expected != ExprId::UNKNOWN {
            let receiver = self.builder.add_expr(Expr::ReceiverOf(expected));
            self.builder.add_glob(self.builder.scope, receiver, Flags::empty());
            self.this = self.builder.first_known(receiver, self.this);
        }
    }

    /// The first `num_receivers` parameters take no argument. `expected` is the function type that
    /// a lambda's place asks for.
    fn lower_parameters_and_body(
        &mut self,
        parameters: Vec<Parameter>,
        num_receivers: u16,
        body: Option<Construct>,
        expected: ExprId,
    ) -> Vec<facts::Parameter> {
        let mut lowered = Vec::with_capacity(parameters.len());
        for (parameter, index) in parameters.into_iter().zip(0..=u16::MAX) {
            let Parameter { pattern, label, declared, default, kind, declaration } = parameter;
            let declared = declared.map(|declared| self.value_of(declared));
            let declared_type = declared.unwrap_or(ExprId::UNKNOWN);
            let default = default.map(|default| self.lower(default, declared_type));
            if body.is_some() {
                let value = declared.unwrap_or_else(|| {
                    let from_expected = Expr::ParameterOf { function: expected, index };
                    self.builder.add_expr_unless_unknown(expected, from_expected)
                });
                let fallback = match default {
                    Some(default) if declared.is_none() => default,
                    None if kind == ParameterKind::Optional => self.outer_variable(&pattern),
                    _ => ExprId::UNKNOWN,
                };
                let mut value = self.builder.first_known(value, fallback);
                if kind == ParameterKind::Rest {
                    value = self.builder.builtin(self.rules.dialect.array_class, &[value]);
                }
                let decl = self.bind_parameter(pattern, value);
                if index >= num_receivers {
                    self.builder.add_body_parameter(decl, default);
                }
                if let Some((decl, declaration)) = decl.zip(declaration) {
                    self.annotate(decl, declaration);
                }
            }
            let name = self.builder.intern(label);
            lowered.push(facts::Parameter { name, declared: declared_type, kind });
        }
        if let Some(body) = body {
            self.value_of(body);
        }
        lowered
    }

    /// Returns the variable that an implicit parameter such as `it` would hide. That stays visible
    /// in a lambda that turns out to take nothing.
    fn outer_variable(&mut self, pattern: &Pattern) -> ExprId {
        match pattern {
            Pattern::Name(name) if self.builder.visible_decl(name.text).is_some() => {
                self.builder.use_name(name.text, self.rules.variable_spaces)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// Hashes a signature as it is written. That tells overloads apart, and matches a definition
    /// with its prototype.
    fn signature_hash(&self, function: &Function) -> u32 {
        let mut hasher = FxHasher::default();
        function.qualifiers.hash(&mut hasher);
        (function.parameters.len() as u32).hash(&mut hasher);
        if let Some(receiver) = &function.receiver {
            hash_type(receiver, &mut hasher);
        }
        for parameter in &function.parameters {
            let label = if self.rules.dialect.requires_labels { parameter.label } else { "" };
            label.hash(&mut hasher);
            if let Some(declared) = &parameter.declared {
                hash_type(declared, &mut hasher);
            }
        }
        hasher.finish() as u32
    }

    pub(super) fn lower_macro(&mut self, definition: Macro) {
        let Macro { name, signature, end_line, comments, flags, alias_of, body } = definition;
        let doc = documentation_of_comments(comments);
        let symbol = new_symbol(name, SymbolKind::Macro, end_line, signature, doc);
        let symbol = Some(self.builder.add_symbol(symbol));
        let renames = alias_of.map(|other| self.builder.intern(other));
        let kind = DeclKind::Macro { disables: false, unwraps: false, renames };
        let decl = self.builder.add_decl(name.text, Spaces::VALUE, kind);
        self.builder.decl_mut(decl).symbol = symbol;
        self.register(decl, flags | Flags::PRIVATE, name.line, Binding::Hoisted);
        if !body.is_empty() {
            self.with_owner(symbol, |walker| walker.value_of(Construct::Sequence(body)));
        }
    }
}

/// Hashes a type without the qualifiers of its names, which a definition may leave out.
fn hash_type(written_type: &Construct, hasher: &mut FxHasher) {
    match written_type {
        Construct::Instance(class) => hash_type(class, hasher),
        Construct::Specialized(generic, arguments) => {
            hash_type(generic, hasher);
            for argument in arguments {
                hash_type(argument, hasher);
            }
        }
        Construct::Builtin(name, arguments) => {
            name.hash(hasher);
            for argument in arguments {
                hash_type(argument, hasher);
            }
        }
        _ => written_type.last_name().map_or("", |name| name.text).hash(hasher),
    }
}
