//! Calls, `new` and tagged templates.

use super::nodes::{is_function_expression, uses_expected_type};
use super::state::TypeScript;
use crate::facts::{Argument, Expr, ExprId, Label, SiteKind, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

struct Callee<'t> {
    expr: ExprId,
    /// The name that the call is recorded under. A call such as `makeHandler()()` has none.
    name: Option<Node<'t>>,
}

impl TypeScript {
    /// Lowers a call whose result should have the type `expected`.
    pub(super) fn lower_call(&mut self, node: Node, expected: ExprId) -> ExprId {
        if let Some(block) = self.test_blocks.define(node, &mut self.builder) {
            return self.in_test_block(block, |this| this.lower_call(node, expected));
        }
        if let Some(module) = self.lower_require_call(node) {
            return module;
        }
        if let Some(result) = self.lower_component_macro(node) {
            return result;
        }
        self.note_emitted_event(node);
        let Some(function) = node.field("function").or(node.field("constructor")) else {
            return ExprId::UNKNOWN;
        };
        if function.is("import") {
            return self.lower_dynamic_import(node);
        }
        self.note_bundled_files(node, function);
        let Callee { expr, name } = self.lower_callee(without_operators(function));
        let callee = self.with_type_arguments(expr, node);

        self.note_module_callback(node);
        let call = self.builder.reserve_expr();
        let arguments = self.lower_arguments(node, call, expected);
        let special_result = self
            .promise_all_result(node, &arguments)
            .or_else(|| self.lazily_loaded_export(node, name?.text()));
        let constructs = node.is("new_expression");
        self.builder.fill_expr(call, Expr::Call { callee, arguments, constructs });
        if let Some(name) = name {
            self.builder.add_site(SiteKind::Call, call, name.text(), name.line());
        } else if self.builder.facts().calls_module(call) {
            self.builder.add_site(SiteKind::Directive, call, "", node.line());
        }

        let result = special_result.unwrap_or(call);
        // An `await` that the grammar put on the callee belongs to the whole call.
        if function.is("await_expression") { self.awaited(result) } else { result }
    }

    fn lower_callee<'t>(&mut self, function: Node<'t>) -> Callee<'t> {
        match function.kind() {
            "identifier" | "member_expression" => {
                let path = self.lower_path(function, Spaces::VALUE);
                Callee { expr: path.expr, name: Some(path.last_name) }
            }
            "super" => Callee { expr: self.receiver.base_class, name: Some(function) },
            _ => Callee { expr: self.expression(function), name: None },
        }
    }

    fn lower_arguments(&mut self, node: Node, call: ExprId, result: ExprId) -> Box<[Argument]> {
        let Some(list) = node.field("arguments") else { return Box::default() };
        // A tagged template passes its strings and then any number of values.
        if list.is("template_string") {
            let value = self.expression(list);
            return Box::new([Argument { label: Label::Spread, value }]);
        }
        list.children()
            .enumerate()
            .map(|(index, argument)| self.lower_argument(argument, call, index, result))
            .collect()
    }

    fn lower_argument(
        &mut self,
        node: Node,
        call: ExprId,
        index: usize,
        result: ExprId,
    ) -> Argument {
        let label = if node.is("spread_element") { Label::Spread } else { Label::Positional };
        if let Some(value) = self.lower_constant_value(node) {
            return Argument { label, value };
        }
        if !uses_expected_type(node) {
            return Argument { label, value: self.expression(node) };
        }
        let mut expected = self.builder.add_expr(Expr::ArgumentOf { call, index: index as u16 });
        if result != ExprId::UNKNOWN {
            expected = self.builder.add_expr(Expr::ArgumentGiving { argument: expected, result });
        }
        let block = self.builder.start_block();
        let value = self.expression_expecting(node, expected);
        if is_function_expression(node) {
            self.builder.finish_block(block, call);
        }
        Argument { label, value }
    }
}

/// The function under the operators that the grammar has attached to it. The grammar reads
/// `await f<T>(x)` as `(await f)<T>(x)`, and `!f<T>(x)` likewise.
fn without_operators(mut function: Node) -> Node {
    while matches!(function.kind(), "await_expression" | "unary_expression" | "non_null_expression")
        && let Some(operand) = function.first_child()
    {
        function = operand;
    }
    function
}
