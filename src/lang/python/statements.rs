//! Python's statements, and the flow of control through them.

use super::conditions::platform_test_result;
use super::lowering::{ANY_SPACE, OuterScope, Python};
use super::nodes::last_name;
use crate::facts::{Binding, DeclKind, ExprId, Flags, FlowId, ScopeId};
use crate::lang::control::ControlFlowLowering;
use crate::lang::syntax::Node;

impl Python {
    /// Lowers each child of a node as a statement.
    pub(super) fn block(&mut self, block: Option<Node>) {
        let Some(block) = block else { return };
        for statement in block.children() {
            self.statement(statement);
        }
    }

    /// Lowers a block whose definitions yield to others of the same name, as it is unlikely to run.
    fn inactive_block(&mut self, block: Option<Node>) {
        let outer_defaults = self.builder.decl_defaults;
        self.builder.decl_defaults.flags |= Flags::INACTIVE;
        self.block(block);
        self.builder.decl_defaults = outer_defaults;
    }

    fn statement(&mut self, node: Node) {
        match node.kind() {
            "function_definition" => self.function_definition(node, None),
            "class_definition" => self.class_definition(node, None),
            "decorated_definition" => self.decorated_definition(node),
            "type_alias_statement" => self.type_alias_statement(node),
            "import_statement" => self.import_statement(node),
            "import_from_statement" => self.import_from_statement(node),
            "future_import_statement" | "pass_statement" => {}
            "global_statement" => self.declare_outer_names(node, OuterScope::Global),
            "nonlocal_statement" => self.declare_outer_names(node, OuterScope::Nonlocal),
            "return_statement" => {
                let value = match node.first_child() {
                    Some(value) => self.expression_expecting(value, self.body.expected),
                    None => ExprId::NULL,
                };
                self.return_value(value);
            }
            "raise_statement" => {
                self.block(Some(node));
                self.end_path();
            }
            "break_statement" => self.break_out(None),
            "continue_statement" => self.continue_loop(None),
            "assert_statement" => self.assert_statement(node),
            "if_statement" => self.if_statement(node),
            "for_statement" | "while_statement" => self.loop_statement(node),
            "try_statement" => self.try_statement(node),
            "with_statement" => self.with_statement(node),
            "match_statement" => self.match_statement(node),
            "expression_statement" | "block" | "ERROR" => self.block(Some(node)),
            _ => {
                self.unread_operand(node);
            }
        }
    }

    fn decorated_definition(&mut self, node: Node) {
        let Some(definition) = node.field("definition") else { return };
        if definition.is("class_definition") {
            self.class_definition(definition, Some(node));
        } else {
            self.function_definition(definition, Some(node));
        }
    }

    /// `global a, b` or `nonlocal a, b`
    fn declare_outer_names(&mut self, statement: Node, scope: OuterScope) {
        for name in statement.children() {
            self.outer_names.push((name.text().to_owned(), scope));
            if scope == OuterScope::Global {
                self.link_to_global(name.text());
                self.repeat_global_name(name);
            }
        }
    }

    /// After `global name`, an enclosing function's `name` no longer hides the module's.
    fn link_to_global(&mut self, name: &str) {
        let Some(visible) = self.builder.visible_decl(name) else { return };
        if self.builder.facts().decl(visible).scope == ScopeId::ROOT {
            return;
        }
        let function_scope = std::mem::replace(&mut self.builder.scope, ScopeId::ROOT);
        let global = self.builder.use_name(name, ANY_SPACE);
        self.builder.scope = function_scope;
        self.builder.declare(name, ANY_SPACE, Binding::Hoisted, DeclKind::Link(global));
    }

    /// `assert condition, message`
    fn assert_statement(&mut self, node: Node) {
        let test = self.optional_condition(node.first_child());
        self.builder.flow = test.when_false;
        for message in node.children().skip(1) {
            self.statement(message);
        }
        self.builder.flow = test.when_true;
    }

    /// `if a: … elif b: … else: …`
    ///
    /// A branch that a test of the platform or the version rules out is inactive.
    fn if_statement(&mut self, node: Node) {
        let mut branch_ends = Vec::new();
        let mut is_earlier_branch_taken = false;
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            let Some(condition) = clause.field("condition") else {
                if is_earlier_branch_taken {
                    self.inactive_block(clause.field("body"));
                } else {
                    self.block(clause.field("body"));
                }
                break;
            };
            let test = self.lower_condition(condition);
            let known_result = platform_test_result(condition);

            self.builder.flow = test.when_true;
            let was_type_checking_only = self.is_type_checking_only;
            self.is_type_checking_only |= last_name(condition) == "TYPE_CHECKING";
            if is_earlier_branch_taken || known_result == Some(false) {
                self.inactive_block(clause.field("consequence"));
            } else {
                self.block(clause.field("consequence"));
            }
            self.is_type_checking_only = was_type_checking_only;

            is_earlier_branch_taken |= known_result == Some(true);
            branch_ends.push(self.builder.flow);
            self.builder.flow = test.when_false;
        }
        branch_ends.push(self.builder.flow);
        self.builder.flow = self.builder.join_flows(&branch_ends);
    }

    /// `for x in items: … else: …` or `while condition: … else: …`
    fn loop_statement(&mut self, node: Node) {
        let element = self.loop_element(node);
        let after_break = self.lower_while_loop(node.field("condition"), |this| {
            if let Some(target) = node.field("left") {
                this.bind_local_target(target, element);
            }
            this.block(node.field("body"));
        });
        if let Some(else_clause) = node.field("alternative") {
            self.block(else_clause.field("body"));
        }
        self.builder.merge_flow(after_break);
    }

    /// `try: … except E as error: … else: … finally: …`
    fn try_statement(&mut self, node: Node) {
        let before_body = self.builder.flow;
        self.block(node.field("body"));
        // An exception may be raised anywhere in the body, for which its two ends stand.
        let when_raised = self.builder.join_flows(&[before_body, self.builder.flow]);
        if let Some(else_clause) = node.child_of_kind("else_clause") {
            self.block(else_clause.field("body"));
        }

        let mut branch_ends = vec![self.builder.flow];
        for handler in node.children().filter(|clause| clause.is("except_clause")) {
            self.builder.flow = when_raised;
            self.except_clause(handler);
            branch_ends.push(self.builder.flow);
        }
        self.builder.flow = self.builder.join_flows(&branch_ends);

        let Some(finally_clause) = node.child_of_kind("finally_clause") else { return };
        let cleanup = finally_clause.child_of_kind("block");
        if self.builder.flow == FlowId::UNREACHABLE {
            // The cleanup runs even though every branch has returned or raised.
            self.builder.flow = when_raised;
            self.block(cleanup);
            self.end_path();
        } else {
            self.block(cleanup);
        }
    }

    fn except_clause(&mut self, handler: Node) {
        for caught in handler.fields("value") {
            let class = if caught.is("as_pattern") {
                self.optional_expression(caught.first_child())
            } else {
                self.expression(caught)
            };
            let error = self.builder.instance(class);
            for alias in caught.field_children("alias") {
                self.bind_local_target(alias, error);
            }
        }

        // What is defined after a failed import is only a fallback for what was to be imported.
        let caught = handler.field_text("value");
        let body = handler.child_of_kind("block");
        if caught.contains("Import") || caught.contains("ModuleNotFound") {
            self.inactive_block(body);
        } else {
            self.block(body);
        }
    }

    /// `with manager as name: …`
    fn with_statement(&mut self, node: Node) {
        let items = node.child_of_kind("with_clause").into_iter().flat_map(Node::children);
        for item in items.filter_map(|item| item.field("value")) {
            if !item.is("as_pattern") {
                self.expression(item);
                continue;
            }
            let manager = self.optional_expression(item.first_child());
            let entered = if node.has_token("async") {
                let awaitable = self.builder.via_member(manager, "__aenter__");
                self.awaited_value(awaitable)
            } else {
                self.builder.via_member(manager, "__enter__")
            };
            for alias in item.field_children("alias") {
                self.bind_local_target(alias, entered);
            }
        }
        self.block(node.field("body"));
    }
}
