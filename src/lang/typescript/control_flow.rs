//! The statements that branch, loop or return.

use super::conditions::may_be_constant;
use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::nodes::without_parentheses;
use super::patterns::PatternBinding;
use super::state::TypeScript;
use crate::facts::{Expr, ExprId, Name, ScopeKind};
use crate::lang::control::{Breakable, ControlFlowLowering, ExpressionLowering};
use crate::lang::syntax::Node;

/// The `shape.kind` in `switch (shape.kind)`, whose cases each choose from the union `shape`.
#[derive(Clone, Copy)]
struct Discriminant<'t> {
    union_path: &'t str,
    union_value: ExprId,
    property: &'t str,
}

impl TypeScript {
    pub(super) fn lower_return(&mut self, node: Node) {
        let value = match node.first_child() {
            Some(value) => {
                self.kept_objects.keep_result(value);
                self.expression_expecting(value, self.body.expected)
            }
            None => ExprId::NULL,
        };
        self.return_value(value);
    }

    pub(super) fn lower_if(&mut self, node: Node) {
        let condition = self.optional_condition(node.field("condition"));
        let else_body = node.field("alternative").and_then(Node::first_child);
        self.branch(
            condition,
            |this| this.lower_optional_statement(node.field("consequence")),
            |this| this.lower_optional_statement(else_body),
        );
    }

    /// `while (…)`, `for (…; …; …)`, `for (… of …)` or `for (… in …)`. Each has only some of the
    /// fields that are read here.
    pub(super) fn lower_loop(&mut self, node: Node) {
        self.builder.open_scope(ScopeKind::Block);
        self.lower_optional_statement(node.field("initializer"));
        for items in node.fields("right") {
            self.kept_objects.keep(items, Holder::declared_by(node));
        }
        let items = self.optional_expression(node.field("right"));
        let condition =
            node.field("condition").filter(|condition| !condition.is("empty_statement"));
        let after_breaks = self.lower_while_loop(condition, |this| {
            this.bind_loop_variable(node, items);
            this.lower_optional_statement(node.field("body"));
            this.lower_optional_statement(node.field("increment"));
        });
        self.builder.merge_flow(after_breaks);
        self.builder.close_scope();
    }

    /// Binds the `item` of `for (const item of items)`, or the `key` of `for (key in items)`.
    fn bind_loop_variable(&mut self, statement: Node, items: ExprId) {
        let Some(pattern) = statement.field("left") else { return };
        let mut value = if statement.has_token("of") {
            self.element_of(items)
        } else {
            self.builder.builtin("String", &[])
        };
        if statement.has_token("await") {
            value = self.awaited(value);
        }
        let binding = match statement.field("kind").map(Node::text) {
            Some("var") => PatternBinding::DeclareIn(self.scope_of_var()),
            Some(_) => PatternBinding::DeclareIn(self.builder.scope),
            None => PatternBinding::Assign,
        };
        self.lower_pattern(pattern, value, binding);
    }

    /// `do { … } while (…)`
    pub(super) fn lower_do_statement(&mut self, node: Node) {
        let after_breaks = self.lower_do_while_loop(node.field("condition"), |this| {
            this.lower_optional_statement(node.field("body"));
        });
        self.builder.merge_flow(after_breaks);
    }

    /// `outer: for (…) { … }`
    pub(super) fn lower_labelled(&mut self, node: Node) {
        let label = Name::of(node.field_text("label"));
        let after_breaks = self.breakable(Breakable::Labelled(label), |this| {
            this.lower_optional_statement(node.field("body"));
        });
        self.builder.merge_flow(after_breaks);
    }

    pub(super) fn lower_switch(&mut self, node: Node) {
        let discriminant = self.lower_switch_value(node);
        let before_cases = self.end_path();
        self.builder.open_scope(ScopeKind::Block);
        let after_breaks = self.breakable(Breakable::Switch, |this| {
            for case in node.field_children("body") {
                let fall_through = std::mem::replace(&mut this.builder.flow, before_cases);
                if let Some(label) = case.field("value") {
                    let value = this.lower_constant_or_expression(label);
                    if let Some(discriminant) = discriminant
                        && may_be_constant(label)
                    {
                        this.narrow_to_case(discriminant, value);
                    }
                }
                this.builder.merge_flow(fall_through);
                this.lower_case_body(case);
            }
        });
        self.builder.close_scope();
        self.builder.merge_flow(after_breaks);

        let has_default = node.field_children("body").any(|case| case.is("switch_default"));
        if !has_default {
            self.builder.merge_flow(before_cases);
        }
    }

    /// Lowers the value that a `switch` tests, and returns it if it can choose from a union.
    fn lower_switch_value<'t>(&mut self, switch: Node<'t>) -> Option<Discriminant<'t>> {
        let tested = without_parentheses(switch.field("value")?);
        let value = self.expression(tested);
        let object = tested.field("object")?;
        let property = tested.field("property")?;
        let union_value = self.base_of_member(value);
        if !self.can_narrow_by_member(object) || union_value == ExprId::UNKNOWN {
            return None;
        }
        Some(Discriminant { union_path: object.text(), union_value, property: property.text() })
    }

    fn lower_case_body(&mut self, case: Node) {
        for statement in case.fields("body") {
            self.lower_statement(statement, DocComment::before(statement));
        }
    }

    fn narrow_to_case(&mut self, discriminant: Discriminant, value: ExprId) {
        let name = self.builder.intern(discriminant.property);
        let narrowed =
            Expr::NarrowedByMember { subject: discriminant.union_value, name, value, holds: true };
        let narrowed = self.builder.add_expr(narrowed);
        self.builder.narrow(discriminant.union_path, narrowed);
    }

    pub(super) fn lower_try(&mut self, node: Node) {
        let before_body = self.builder.flow;
        self.lower_optional_statement(node.field("body"));
        if let Some(handler) = node.field("handler") {
            // The body may throw before it has done anything, or after it has done everything.
            let after_body = self.builder.flow;
            self.builder.merge_flow(before_body);
            let scope = self.builder.open_scope(ScopeKind::Block);
            for error in handler.fields("parameter") {
                self.lower_pattern(error, ExprId::UNKNOWN, PatternBinding::DeclareIn(scope));
            }
            self.lower_optional_statement(handler.field("body"));
            self.builder.close_scope();
            self.builder.merge_flow(after_body);
        }
        if let Some(finalizer) = node.field("finalizer") {
            self.lower_optional_statement(finalizer.field("body"));
        }
    }
}
