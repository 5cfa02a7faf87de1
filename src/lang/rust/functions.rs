//! Rust's functions and closures.

use super::attributes::Attributes;
use super::lowering::Rust;
use super::nodes::identifier;
use crate::facts::{
    DeclKind, Expr, ExprId, Flags, Function, NameId, Parameter, ParameterKind, ScopeKind, Spaces,
    SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl Rust {
    pub(super) fn function_item(&mut self, node: Node, attributes: &Attributes) {
        let kind = if self.container.is_some() { SymbolKind::Method } else { SymbolKind::Function };
        let symbol = self.define_item(node, kind, node.field("body"), attributes);

        // An item inside the body is not a member of the `impl` around the function.
        let container = self.container.take();
        let outer_return_type = self.return_type;
        self.builder.start_body();
        let (function, flags) = self.with_owner(symbol, |this| {
            this.builder.open_scope(ScopeKind::Function);
            this.signature_and_body(node)
        });
        self.builder.close_scope();
        self.container = container;
        self.return_type = outer_return_type;

        let name = node.field("name").map_or("", identifier);
        let decl =
            self.builder.add_decl(name, Spaces::VALUE, DeclKind::Function(Box::new(function)));
        self.builder.decl_mut(decl).flags |= flags;
        self.bind_item(decl, node, symbol);
        self.builder.finish_body(decl);
        self.annotate(decl, attributes);
    }

    /// Returns the function, and the flags that say whether and how it takes `self`.
    fn signature_and_body(&mut self, node: Node) -> (Function, Flags) {
        let mut function = Function { generics: self.generics(node), ..Function::default() };
        let mut parameters = Vec::new();
        let mut flags = Flags::STATIC;
        for parameter in node.field_children("parameters") {
            if !matches!(parameter.kind(), "parameter" | "self_parameter") {
                continue;
            }
            let declared = match parameter.field("type") {
                Some(annotation) => self.annotation(annotation),
                None => self.self_instance(),
            };
            if let Some(pattern) = parameter.field("pattern")
                && !pattern.is("self")
            {
                parameters.push(positional_parameter(declared));
                self.bind_parameter(pattern, declared);
            } else {
                // The receiver may be wrapped, as in `self: Pin<&mut Self>`.
                let is_wrapped = parameter.field_text("type").contains('<');
                flags = Flags::TAKES_RECEIVER;
                flags.set(Flags::WRAPPED_RECEIVER, is_wrapped);
                function.receiver = Some(declared);
                self.bind_local("self", declared);
            }
        }
        function.parameters = parameters.into();

        self.return_type = self.declared_return_type(node);
        let modifiers = node.child_of_kind("function_modifiers");
        function.result = if modifiers.is_some_and(|modifiers| modifiers.has_token("async")) {
            self.builder.builtin("Async", &[self.return_type])
        } else {
            self.return_type
        };
        self.function_body(node);
        (function, flags)
    }

    fn bind_parameter(&mut self, pattern: Node, value: ExprId) {
        self.pattern(pattern, value);
        let is_one_variable = pattern.is("identifier");
        let decl =
            if is_one_variable { self.builder.visible_decl(identifier(pattern)) } else { None };
        self.builder.add_body_parameter(decl, None);
    }

    /// Lowers the body of a function or a closure, and returns the value that it ends with.
    fn function_body(&mut self, function: Node) -> ExprId {
        let value = self.optional_expression_expecting(function.field("body"), self.return_type);
        if value != ExprId::NULL {
            self.builder.add_return(value);
        }
        value
    }

    /// The type after the `->` of a function or a function type. Without one, it is `()`.
    pub(super) fn declared_return_type(&mut self, function: Node) -> ExprId {
        function.field("return_type").map_or(ExprId::NULL, |node| self.annotation(node))
    }

    fn self_instance(&mut self) -> ExprId {
        let class = self.builder.use_name("Self", Spaces::TYPE);
        self.builder.instance(class)
    }

    /// `|a, b: B| body`. A parameter without a type takes it from the `expected` function type.
    pub(super) fn closure(&mut self, node: Node, expected: ExprId) -> ExprId {
        let outer_return_type = self.return_type;
        self.builder.start_body();
        self.builder.open_scope(ScopeKind::Function);
        let mut parameters = Vec::new();
        let parts = node.field("parameters").into_iter().flat_map(Node::all_children);
        // The parameter `_` is only a token, but it takes a position.
        for (index, parameter) in parts.filter(|part| part.is_named() || part.is("_")).enumerate() {
            let mut pattern = parameter;
            let mut declared = ExprId::UNKNOWN;
            if parameter.is("parameter") {
                pattern = parameter.field("pattern").unwrap_or(parameter);
                declared = self.optional_annotation(parameter.field("type"));
            }
            let passed = Expr::ParameterOf { function: expected, index: index as u16 };
            let passed = self.builder.add_expr_unless_unknown(expected, passed);
            let value = self.builder.first_known(declared, passed);
            self.bind_parameter(pattern, value);
            parameters.push(positional_parameter(declared));
        }

        self.return_type = self.optional_annotation(node.field("return_type"));
        let body = self.function_body(node);
        let result = self.builder.first_known(self.return_type, body);
        self.builder.close_scope();
        self.return_type = outer_return_type;
        let parameters = parameters.into();
        self.builder.finish_lambda(Function { parameters, result, ..Function::default() })
    }
}

/// Rust passes no argument by name, so a parameter needs none.
pub fn positional_parameter(declared: ExprId) -> Parameter {
    Parameter { name: NameId::EMPTY, declared, kind: ParameterKind::Required }
}
