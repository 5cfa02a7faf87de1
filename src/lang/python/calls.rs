//! Python's calls and their arguments.

use super::keys::has_keys;
use super::lowering::Python;
use super::nodes::{is_path, last_name, without_star};
use crate::facts::{Argument, Expr, ExprId, Label, SiteKind, Spaces};
use crate::lang::naming::looks_like_type;
use crate::lang::syntax::Node;

/// The usual spellings of `typing.cast`. Any other `cast` may be a library's own function.
const TYPING_CASTS: [&str; 4] = ["cast", "typing.cast", "t.cast", "typing_extensions.cast"];

impl Python {
    pub(super) fn call(&mut self, node: Node) -> ExprId {
        let Some(function) = node.field("function").map(without_star) else {
            return ExprId::UNKNOWN;
        };
        let (callee, name) = self.callee(function);

        // A lambda among the arguments refers to the call, so the call needs its id first.
        let call = self.builder.reserve_expr();
        let argument_nodes = argument_nodes(node);
        let is_cast = last_name(function) == "cast" && argument_nodes.len() == 2;
        let mut arguments = Vec::with_capacity(argument_nodes.len());
        for (index, &argument) in argument_nodes.iter().enumerate() {
            if is_cast && index == 0 {
                arguments.push(Argument::positional(self.annotation(argument)));
            } else {
                arguments.push(self.argument(argument, call, index));
            }
        }
        let first_argument = arguments.first().map(|first| first.value);
        let last_argument = arguments.last().map_or(ExprId::UNKNOWN, |last| last.value);
        let arguments = arguments.into();
        self.builder.fill_expr(call, Expr::Call { callee, arguments, constructs: false });
        if let Some(name) = name {
            self.builder.add_site(SiteKind::Call, call, name.text(), name.line());
        } else if function.is("call") {
            // Rules see a decorator that is applied by hand, as in `app.get("/")(view)`.
            self.builder.add_site(SiteKind::Directive, call, "", node.line());
        }

        // A few built-in functions have a result that no signature can describe.
        if let Some(module) = self.dynamic_import(function, &argument_nodes) {
            return module;
        }
        match (function.text(), first_argument) {
            ("super", after) if let Some(class) = self.class => {
                self.builder.add_expr(Expr::Super { class: class.decl, after })
            }
            ("type", Some(value)) if argument_nodes.len() == 1 => {
                self.builder.add_expr(Expr::TypeOf(value))
            }
            (spelling, Some(class)) if is_cast && TYPING_CASTS.contains(&spelling) => {
                self.builder.retyped(class, last_argument)
            }
            _ => {
                let field = self.field_read_by_call(callee, &argument_nodes);
                self.builder.first_known(call, field)
            }
        }
    }

    /// What is called, with the node of its last name if it has one.
    fn callee<'t>(&mut self, function: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        // `Box[int](…)` constructs a `Box`.
        if function.is("subscript")
            && let Some(class) = function.field("value")
            && looks_like_type(last_name(class))
        {
            let (class, name) = self.unrecorded_path(class, Spaces::VALUE);
            return (self.with_type_arguments(class, function.fields("subscript")), Some(name));
        }
        if is_path(function) {
            let (callee, name) = self.unrecorded_path(function, Spaces::VALUE);
            return (callee, Some(name));
        }
        (self.expression(function), None)
    }

    fn argument(&mut self, node: Node, call: ExprId, index: usize) -> Argument {
        let label = match node.kind() {
            "keyword_argument" => Label::Named(self.builder.intern(node.field_text("name"))),
            "list_splat" | "dictionary_splat" => Label::Spread,
            _ => Label::Positional,
        };
        let value_node = if node.is("keyword_argument") { node.field("value") } else { Some(node) };
        let field = match node.field("name") {
            Some(name) if node.is("keyword_argument") => {
                self.builder.add_label_site(call, name.text(), name.line())
            }
            _ => ExprId::UNKNOWN,
        };
        let value = match value_node {
            Some(value) if value.is("lambda") || has_keys(value) => {
                let parameter =
                    self.builder.add_expr(Expr::ArgumentOf { call, index: index as u16 });
                let expected = self.builder.first_known(field, parameter);
                let block = self.builder.start_block();
                let lowered = self.expression_expecting(value, expected);
                if value.is("lambda") {
                    self.builder.finish_block(block, call);
                }
                lowered
            }
            Some(value) => self.constant_or_expression(value),
            None => ExprId::UNKNOWN,
        };
        Argument { label, value }
    }
}

fn argument_nodes(call: Node) -> Vec<Node> {
    match call.field("arguments") {
        Some(list) if list.is("argument_list") => list.children().collect(),
        // In `sum(x for x in items)`, the generator stands in place of the list.
        Some(generator) => vec![generator],
        None => Vec::new(),
    }
}
