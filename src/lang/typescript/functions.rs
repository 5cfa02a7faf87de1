//! Functions, methods, arrow functions and signatures.

use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::nodes::is_function_expression;
use super::state::{Definition, Receiver, TypeScript};
use crate::facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Function, ScopeId, ScopeKind, SymbolId, SymbolKind,
};
use crate::lang::control::{ControlFlowLowering, ExpressionLowering, FunctionBody};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl TypeScript {
    /// `function total(cart) { … }`, or a signature without the body.
    pub(super) fn lower_function_declaration(&mut self, node: Node, doc: DocComment) {
        let Some(name) = node.field("name") else { return };
        let definition = Definition { name: name.into(), node, doc };
        let outer_receiver = std::mem::take(&mut self.receiver);
        let decl =
            self.lower_named_function(node, definition, SymbolKind::Function, ExprId::UNKNOWN);
        self.receiver = outer_receiver;
        self.mark_overloads(self.builder.scope, decl, node);
        self.bind_hoisted(decl);
    }

    /// Flags a signature without a body, since it may be one of several. Once a function with a
    /// body follows, the symbols of those signatures become overloads.
    pub(super) fn mark_overloads(&mut self, scope: ScopeId, decl: DeclId, node: Node) {
        if node.field("body").is_none() {
            self.builder.decl_mut(decl).flags |= Flags::OVERLOAD;
            return;
        }
        let facts = self.builder.facts();
        let implementation = facts.decl(decl);
        let signature_flags = implementation.flags | Flags::OVERLOAD;
        let signatures: Vec<SymbolId> = self
            .builder
            .decls_bound_in(scope, facts.names.text(implementation.name))
            .map(|earlier| facts.decl(earlier))
            .filter(|earlier| earlier.flags == signature_flags)
            .filter_map(|earlier| earlier.symbol)
            .collect();
        for symbol in signatures {
            self.builder.symbol_mut(symbol).kind = SymbolKind::Overload;
        }
    }

    /// Lowers a function that gets a symbol. The caller binds the declaration.
    pub(super) fn lower_named_function(
        &mut self,
        function: Node,
        definition: Definition,
        kind: SymbolKind,
        expected: ExprId,
    ) -> DeclId {
        let symbol = self.add_symbol(definition, kind, function.field("body"));
        let decl = self.add_function_decl(definition.name.text);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.builder.decl_mut(decl).spaces = self.spaces_of_value();

        let outer_receiver = self.receiver;
        let may_be_constructor = !function.is("arrow_function") && self.receiver.owner.is_none();
        if may_be_constructor {
            self.receiver.function = Some(decl);
        }
        self.with_owner(Some(symbol), |this| {
            this.lower_function(function, decl, expected, definition.doc);
        });
        self.receiver = outer_receiver;
        decl
    }

    /// Lowers a function in the middle of an expression, as in `items.map(item => item.price)`.
    pub(super) fn lower_function_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let doc = DocComment::before(node);
        let outer_receiver = self.receiver;
        if !node.is("arrow_function") {
            let value = self.builder.add_expr_unless_unknown(expected, Expr::ReceiverOf(expected));
            self.receiver = Receiver { value, ..Receiver::default() };
        }
        let decl = if let Some(name) = node.field("name") {
            let definition = Definition { name: name.into(), node, doc };
            self.lower_named_function(node, definition, SymbolKind::Function, expected)
        } else {
            let decl = self.add_function_decl("");
            self.lower_function(node, decl, expected, doc);
            decl
        };
        self.receiver = outer_receiver;
        self.builder.add_expr(Expr::Declared(decl))
    }

    /// Fills in `decl` from any node that has parameters. `expected` is the function type that the
    /// surrounding code asks for.
    pub(super) fn lower_function(
        &mut self,
        node: Node,
        decl: DeclId,
        expected: ExprId,
        doc: DocComment,
    ) {
        self.builder.open_scope(ScopeKind::Block);
        if is_function_expression(node) {
            self.bind_inner_name(node, decl);
        }
        let generics = self.declare_type_parameters(node, doc);
        let mut function = Function { generics, ..Function::default() };
        let expected = self.documented_type(doc, &["type"]).unwrap_or(expected);
        let expected_result =
            self.builder.add_expr_unless_unknown(expected, Expr::ResultOf(expected));

        let outer_receiver = self.receiver;
        let outer_result = self.kept_objects.result;
        let mut declared_result = None;
        self.builder.start_body();
        let body = self.function_body(ExprId::UNKNOWN, |this| {
            this.lower_parameters(node, &mut function, expected, doc);
            declared_result = this.declared_result(node, &mut function, doc);
            let has_result_type = declared_result.is_some() || this.is_written_type(expected);
            this.kept_objects.result =
                if has_result_type { None } else { Some(Holder::declared_by(node)) };
            this.lower_function_body(node, declared_result.unwrap_or(expected_result));
        });
        self.receiver = outer_receiver;
        self.kept_objects.result = outer_result;
        self.builder.finish_body(decl);
        self.builder.close_scope();

        function.result = match declared_result {
            Some(declared) => declared,
            None => self.inferred_result(node, body),
        };
        // The callers of a named function see the type of its variable. A lambda does not get that
        // fallback, since its own result is what solves the generics of the expected type.
        let is_named = self.builder.facts().decl(decl).symbol.is_some();
        if declared_result.is_none() && is_named {
            function.result = self.builder.first_known(function.result, expected_result);
        }
        function.shape = self.shapes.get(&decl).map(|shape| shape.decl);
        self.builder.decl_mut(decl).kind = DeclKind::Function(Box::new(function));
    }

    /// Whether an expected type comes from an annotation. One that a call expects may instead be
    /// inferred from the very argument.
    pub(super) fn is_written_type(&self, mut expected: ExprId) -> bool {
        loop {
            expected = match *self.builder.facts().expr(expected) {
                Expr::Unknown | Expr::ArgumentOf { .. } | Expr::ArgumentGiving { .. } => {
                    return false;
                }
                Expr::Member { base: outer, .. }
                | Expr::ViaMember { base: outer, .. }
                | Expr::TupleElement { base: outer, .. }
                | Expr::FirstKnown(outer, _)
                | Expr::ResultOf(outer)
                | Expr::ExpectedObject { expected: outer, .. } => outer,
                _ => return true,
            };
        }
    }

    /// Binds the name of a function or class expression, which only the code inside it can see.
    pub(super) fn bind_inner_name(&mut self, expression: Node, decl: DeclId) {
        if let Some(name) = expression.field("name") {
            let target = self.builder.add_expr(Expr::Declared(decl));
            self.bind_link(self.builder.scope, name.text(), target);
        }
    }

    fn lower_function_body(&mut self, function: Node, result: ExprId) {
        let is_async = function.has_token("async");
        self.body.expected = if is_async { self.awaited(result) } else { result };
        let Some(body) = function.field("body") else { return };
        if body.is("statement_block") {
            self.lower_statements(body);
        } else {
            self.kept_objects.keep_result(body);
            let value = self.expression_expecting(body, self.body.expected);
            self.return_value(value);
        }
    }

    /// The result of a function that declares none, judging by what its body returns or yields.
    fn inferred_result(&mut self, function: Node, body: FunctionBody) -> ExprId {
        let is_generator = function.has_token("*");
        if is_generator {
            let element = self.builder.union(body.yielded);
            return self.builder.builtin("Iterable", &[element]);
        }
        let returned = self.builder.union(body.returned);
        if !function.has_token("async") {
            return returned;
        }
        let resolved = self.awaited(returned);
        self.builder.builtin("Promise", &[resolved])
    }

    fn declared_result(
        &mut self,
        node: Node,
        function: &mut Function,
        doc: DocComment,
    ) -> Option<ExprId> {
        match node.field("return_type").or(node.field("type")) {
            Some(annotation) => Some(self.lower_result_type(annotation, function)),
            None => self.documented_result(doc, function),
        }
    }

    /// Lowers a return type. A predicate such as `value is Cart` makes `function` a type guard.
    pub(super) fn lower_result_type(
        &mut self,
        annotation: Node,
        function: &mut Function,
    ) -> ExprId {
        let predicate = if annotation.is("type_predicate") {
            Some(annotation)
        } else {
            annotation.child_of_kind("type_predicate")
        };
        let Some(predicate) = predicate else { return self.lower_type(annotation) };

        let guarded_type = self.lower_optional_type(predicate.field("type"));
        let subject = self.builder.intern(predicate.field_text("name"));
        let position = function.parameters.iter().position(|parameter| parameter.name == subject);
        function.guard = position.map(|index| (index as u16, guarded_type));
        self.builder.builtin("Boolean", &[])
    }
}
