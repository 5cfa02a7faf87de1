//! Rust's calls and struct literals.

use super::lowering::Rust;
use super::nodes::identifier;
use super::paths::UnrecordedPath;
use crate::facts::{Argument, Expr, ExprId, Label, SiteKind, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::syntax::Node;

impl Rust {
    pub(super) fn call(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(function) = node.field("function") else { return ExprId::UNKNOWN };
        let UnrecordedPath { expr: callee, name } = self.callee(function, expected);

        // A closure among the arguments refers to the call, so the call needs its id first.
        let call = self.builder.reserve_expr();
        let arguments: Box<[Argument]> = node
            .field_children("arguments")
            .filter(|argument| !argument.is("attribute_item"))
            .enumerate()
            .map(|(index, argument)| Argument::positional(self.argument(argument, call, index)))
            .collect();

        // `items.push(item)` tells the element type that `let mut items = Vec::new()` left open.
        if function.field_text("field") == "push"
            && let [item] = &*arguments
        {
            let vector = self.builder.builtin("Vec", &[item.value]);
            self.refine_local(function.field("value"), vector);
        }

        self.builder.fill_expr(call, Expr::Call { callee, arguments, constructs: false });
        if let Some(name) = name {
            self.builder.add_site(SiteKind::Call, call, identifier(name), name.line());
        }
        call
    }

    fn callee<'t>(&mut self, function: Node<'t>, expected: ExprId) -> UnrecordedPath<'t> {
        // Only the expected type can tell whose `default` is called.
        if expected != ExprId::UNKNOWN && function.text() == "Default::default" {
            let class = self.builder.add_expr(Expr::TypeOf(expected));
            let expr = self.builder.member(class, "default", Spaces::VALUE);
            return UnrecordedPath { expr, name: function.field("name") };
        }
        match function.kind() {
            "identifier" | "scoped_identifier" | "generic_function" | "field_expression" => {
                self.unrecorded_path(None, function, Spaces::VALUE)
            }
            _ => UnrecordedPath::nameless(self.expression(function)),
        }
    }

    fn argument(&mut self, mut node: Node, call: ExprId, index: usize) -> ExprId {
        if node.is("reference_expression") {
            node = node.field("value").unwrap_or(node);
        }
        let needs_expected_type =
            node.is("closure_expression") || node.text() == "Default::default()";
        if !needs_expected_type {
            return self.expression(node);
        }
        let expected = self.builder.add_expr(Expr::ArgumentOf { call, index: index as u16 });
        let start = self.builder.start_block();
        let value = self.expression_expecting(node, expected);
        self.builder.finish_block(start, call);
        value
    }

    /// `Name { first: value, second, ..base }`, as a call of the struct's constructor.
    pub(super) fn struct_literal(&mut self, node: Node) -> ExprId {
        let callee =
            node.field("name").map_or(ExprId::UNKNOWN, |name| self.path(name, Spaces::TYPE));
        let call = self.builder.reserve_expr();
        let mut arguments = Vec::new();
        for initializer in node.field_children("body") {
            if let Some(name) = initialized_field(initializer) {
                self.builder.add_member_site(callee, identifier(name), Spaces::FIELD, name.line());
                let value_node = initializer.field("value").unwrap_or(name);
                let value = self.argument(value_node, call, arguments.len());
                let label = Label::Named(self.builder.intern(identifier(name)));
                arguments.push(Argument { label, value });
            } else {
                let struct_type = self.builder.instance(callee);
                for base in initializer.children() {
                    self.expression_expecting(base, struct_type);
                }
            }
        }
        let arguments = arguments.into();
        self.builder.fill_expr(call, Expr::Call { callee, arguments, constructs: true });
        call
    }
}

/// The field's name in `name: value` or `name`. The initializer `..base` has none.
fn initialized_field(initializer: Node) -> Option<Node> {
    if initializer.is("base_field_initializer") {
        return None;
    }
    initializer.field("field").or(initializer.child_of_kind("identifier"))
}
