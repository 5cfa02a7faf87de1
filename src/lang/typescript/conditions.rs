//! Conditions, and how they narrow the types of the names that they test.

use super::doc_comments::DocComment;
use super::nodes::{first_argument, is_path, unquoted};
use super::state::TypeScript;
use crate::facts::{DeclKind, Expr, ExprId};
use crate::lang::control::{
    ControlFlowLowering, ExpressionLowering, FunctionBody, LoweredCondition,
};
use crate::lang::syntax::Node;

impl ControlFlowLowering for TypeScript {
    fn body(&mut self) -> &mut FunctionBody {
        &mut self.body
    }

    fn lower_condition(&mut self, node: Node) -> LoweredCondition {
        match (node.kind(), node.field_text("operator")) {
            // With a comment before them, parentheses may be a cast: `/** @type {Cart} */ (value)`.
            ("parenthesized_expression", _) if !DocComment::before(node).exists() => {
                self.optional_condition(node.first_child())
            }
            ("unary_expression", "!") => self.negated_condition(node.field("argument"), "Boolean"),
            ("binary_expression", "&&") => self.and_condition(node),
            ("binary_expression", "||" | "??") => self.or_condition(node),
            ("binary_expression", "instanceof") => self.lower_instanceof(node),
            ("binary_expression", "in") if let Some(test) = self.lower_membership_test(node) => {
                test
            }
            ("binary_expression", "===" | "==" | "!==" | "!=")
                if let Some(test) = self.lower_discriminant_test(node) =>
            {
                test
            }
            ("call_expression", _) => self.lower_call_condition(node),
            ("member_expression", _) if let Some(test) = self.lower_flag_test(node) => test,
            _ => {
                let value = self.expression(node);
                self.plain_condition(value)
            }
        }
    }
}

impl TypeScript {
    /// `error instanceof HttpError`
    fn lower_instanceof(&mut self, node: Node) -> LoweredCondition {
        let left = node.field("left");
        let subject = self.optional_expression(left);
        let constructor = self.optional_expression(node.field("right"));
        let class = self.builder.instance(constructor);
        let condition = self.boolean_condition();
        match left {
            Some(path) if is_path(path) => {
                let narrowed = |holds| Expr::Narrowed { subject, class, holds };
                self.narrow_branches(condition, path.text(), narrowed)
            }
            _ => condition,
        }
    }

    /// `"radius" in shape`. Returns `None` if the test cannot choose from a union.
    fn lower_membership_test(&mut self, node: Node) -> Option<LoweredCondition> {
        let key = node.field("left")?;
        let path = node.field("right")?;
        if !key.is("string") || !self.can_narrow_by_member(path) {
            return None;
        }
        self.expression(key);
        let subject = self.expression(path);
        let condition = self.boolean_condition();
        let name = self.builder.intern(unquoted(key));
        let narrowed =
            |holds| Expr::NarrowedByMember { subject, name, value: ExprId::UNKNOWN, holds };
        Some(self.narrow_branches(condition, path.text(), narrowed))
    }

    /// `shape.kind === "circle"`. Returns `None` if the test cannot choose from a union.
    fn lower_discriminant_test(&mut self, node: Node) -> Option<LoweredCondition> {
        let left = node.field("left")?;
        let right = node.field("right")?;
        let path = left.field("object")?;
        let property = left.field("property")?;
        if !self.can_narrow_by_member(path) || !may_be_constant(right) {
            return None;
        }
        let member = self.expression(left);
        let value = self.lower_constant_or_expression(right);
        let subject = self.base_of_member(member);
        let condition = self.boolean_condition();
        if subject == ExprId::UNKNOWN {
            return Some(condition);
        }
        let name = self.builder.intern(property.text());
        let is_negated = node.field_text("operator").starts_with('!');
        let narrowed =
            |holds| Expr::NarrowedByMember { subject, name, value, holds: holds != is_negated };
        Some(self.narrow_branches(condition, path.text(), narrowed))
    }

    /// `result.ok`, which chooses from a union as `result.ok === true` does.
    fn lower_flag_test(&mut self, node: Node) -> Option<LoweredCondition> {
        let path = node.field("object").filter(|path| path.is("identifier"))?;
        let property = node.field("property")?;
        if !self.can_narrow_by_member(path) {
            return None;
        }
        let member = self.expression(node);
        let subject = self.base_of_member(member);
        let condition = self.plain_condition(member);
        if subject == ExprId::UNKNOWN {
            return Some(condition);
        }
        let name = self.builder.intern(property.text());
        let value = self.builder.literal("Boolean", "true");
        let narrowed = |holds| Expr::NarrowedByMember { subject, name, value, holds };
        Some(self.narrow_branches(condition, path.text(), narrowed))
    }

    /// Lowers a value that a discriminant is compared with.
    pub(super) fn lower_constant_or_expression(&mut self, node: Node) -> ExprId {
        self.lower_constant(node).unwrap_or_else(|| self.expression(node))
    }

    /// Any call in a condition may be a type guard on its first argument, as `isCart(value)` is.
    fn lower_call_condition(&mut self, node: Node) -> LoweredCondition {
        let call = self.expression(node);
        let condition = self.plain_condition(call);
        match first_argument(node) {
            Some(path) if is_path(path) && !path.is("this") => {
                let narrowed = |holds| Expr::Guarded { call, index: 0, holds };
                self.narrow_branches(condition, path.text(), narrowed)
            }
            _ => condition,
        }
    }

    fn boolean_condition(&mut self) -> LoweredCondition {
        let value = self.builder.builtin("Boolean", &[]);
        self.plain_condition(value)
    }

    /// Whether a test of one of its members may narrow `path`. A narrowed name no longer counts as
    /// a mention of its symbol, so only local variables and members are narrowed.
    pub(super) fn can_narrow_by_member(&self, path: Node) -> bool {
        if !is_path(path) {
            return false;
        }
        if path.is("member_expression") {
            return true;
        }
        let Some(decl) = self.builder.visible_decl(path.text()) else { return false };
        let decl = self.builder.facts().decl(decl);
        decl.symbol.is_none() && matches!(decl.kind, DeclKind::Variable { .. })
    }

    /// The `base` of an expression `base.name`. It is unknown for any other expression.
    pub(super) fn base_of_member(&self, member: ExprId) -> ExprId {
        match *self.builder.facts().expr(member) {
            Expr::Member { base, .. } => base,
            _ => ExprId::UNKNOWN,
        }
    }
}

/// Whether an expression is a literal, or a path such as `Kind.Circle` that may name a constant.
pub(super) fn may_be_constant(node: Node) -> bool {
    match node.kind() {
        "string" | "number" | "true" | "false" => true,
        // Constants and enums are written with a capital, which spares the flow graph the rest.
        _ => {
            is_path(node) && node.text().split('.').any(|name| name.starts_with(char::is_uppercase))
        }
    }
}
