//! What lowerings share to follow types through code: into an expression from what its position
//! expects, and along branches, loops and returns.

use super::symbols::Lowering;
use super::syntax::Node;
use crate::facts::{Builder, DeclKind, Expr, ExprId, FlowId, Name, ScopeKind};

/// What is collected while one function's body is lowered.
#[derive(Default)]
pub struct FunctionBody {
    /// The value of each `return`.
    pub returned: Vec<ExprId>,
    /// The value of each `yield`.
    pub yielded: Vec<ExprId>,
    /// The type that a `return` is expected to give.
    pub expected: ExprId,
    /// The statements around the current point that can be left early, outermost first.
    jump_targets: Vec<JumpTarget>,
}

/// A kind of statement that `break` can leave.
#[derive(Clone, Copy, PartialEq)]
pub enum Breakable {
    Loop,
    Switch,
    Labelled(Name),
}

/// A statement that is being lowered, with the points that jump out of it or to its next round.
struct JumpTarget {
    kind: Breakable,
    breaks: Vec<FlowId>,
    continues: Vec<FlowId>,
}

impl FunctionBody {
    fn break_target(&mut self, label: Option<Name>) -> Option<&mut JumpTarget> {
        self.jump_targets.iter_mut().rfind(|target| match label {
            Some(label) => target.kind == Breakable::Labelled(label),
            None => matches!(target.kind, Breakable::Loop | Breakable::Switch),
        })
    }

    fn continue_target(&mut self, label: Option<Name>) -> Option<&mut JumpTarget> {
        let is_loop = |target: &&mut JumpTarget| target.kind == Breakable::Loop;
        let Some(label) = label else { return self.jump_targets.iter_mut().rfind(is_loop) };
        // A label is a target of its own, so its loop is the first one inside it.
        let has_label = |target: &JumpTarget| target.kind == Breakable::Labelled(label);
        let labelled = self.jump_targets.iter().rposition(has_label)?;
        self.jump_targets[labelled..].iter_mut().find(is_loop)
    }
}

/// A condition's value, and the points that control reaches when it is true and when it is false.
pub struct LoweredCondition {
    pub value: ExprId,
    pub when_true: FlowId,
    pub when_false: FlowId,
}

/// A lowering that tells each expression which type is expected of it.
pub trait ExpressionLowering {
    /// Lowers an expression that should have the type `expected`.
    /// A lambda takes the types of its parameters from that.
    fn expression_expecting(&mut self, node: Node, expected: ExprId) -> ExprId;

    fn expression(&mut self, node: Node) -> ExprId {
        self.expression_expecting(node, ExprId::UNKNOWN)
    }

    fn optional_expression_expecting(&mut self, node: Option<Node>, expected: ExprId) -> ExprId {
        match node {
            Some(node) => self.expression_expecting(node, expected),
            None => ExprId::UNKNOWN,
        }
    }

    fn optional_expression(&mut self, node: Option<Node>) -> ExprId {
        self.optional_expression_expecting(node, ExprId::UNKNOWN)
    }
}

/// A lowering in which a name's type depends on the path that control took.
pub trait ControlFlowLowering: Lowering {
    /// The body of the function that is being lowered.
    fn body(&mut self) -> &mut FunctionBody;

    fn lower_condition(&mut self, condition: Node) -> LoweredCondition;

    // Conditions

    /// A condition that tells nothing about any type.
    fn plain_condition(&mut self, value: ExprId) -> LoweredCondition {
        let here = self.builder().flow;
        LoweredCondition { value, when_true: here, when_false: here }
    }

    fn optional_condition(&mut self, condition: Option<Node>) -> LoweredCondition {
        match condition {
            Some(condition) => self.lower_condition(condition),
            None => self.plain_condition(ExprId::UNKNOWN),
        }
    }

    /// Lowers `not operand`, whose value is of the standard class `boolean_class`.
    fn negated_condition(
        &mut self,
        operand: Option<Node>,
        boolean_class: &str,
    ) -> LoweredCondition {
        let operand = self.optional_condition(operand);
        let value = self.builder().builtin(boolean_class, &[]);
        LoweredCondition { value, when_true: operand.when_false, when_false: operand.when_true }
    }

    /// Lowers `left and right`. `node` has fields of those two names.
    fn and_condition(&mut self, node: Node) -> LoweredCondition {
        let left = self.optional_condition(node.field("left"));
        self.builder().flow = left.when_true;
        let right = self.optional_condition(node.field("right"));
        let when_false = self.builder().join_flows(&[left.when_false, right.when_false]);
        LoweredCondition { value: right.value, when_true: right.when_true, when_false }
    }

    /// Lowers `left or right`. `node` has fields of those two names.
    fn or_condition(&mut self, node: Node) -> LoweredCondition {
        let left = self.optional_condition(node.field("left"));
        self.builder().flow = left.when_false;
        let right = self.optional_condition(node.field("right"));
        let typed = self.builder().union(vec![left.value, right.value]);
        let value = self.builder().fallback(typed, left.value, right.value);
        let when_true = self.builder().join_flows(&[left.when_true, right.when_true]);
        LoweredCondition { value, when_true, when_false: right.when_false }
    }

    /// A value that is one of two, in its type and in what it is worth.
    fn either(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let typed = self.builder().union(vec![first, second]);
        self.builder().choice(typed, vec![first, second])
    }

    /// Lowers a condition that is used for its value, and not to choose a branch.
    fn condition_value(&mut self, condition: Node) -> ExprId {
        let condition = self.lower_condition(condition);
        let builder = self.builder();
        builder.flow = builder.join_flows(&[condition.when_true, condition.when_false]);
        condition.value
    }

    /// Gives the name or path `subject` a narrower type on each side of a condition.
    /// `narrowed_type` is told whether the condition is true on that side.
    fn narrow_branches(
        &mut self,
        condition: LoweredCondition,
        subject: &str,
        narrowed_type: impl Fn(bool) -> Expr,
    ) -> LoweredCondition {
        let builder = self.builder();
        let when_true = narrow_at(builder, condition.when_true, subject, narrowed_type(true));
        let when_false = narrow_at(builder, condition.when_false, subject, narrowed_type(false));
        LoweredCondition { value: condition.value, when_true, when_false }
    }

    // Branches and loops

    /// Lowers the two sides of an `if`, and returns their results in that order.
    fn branch<T>(
        &mut self,
        condition: LoweredCondition,
        lower_then: impl FnOnce(&mut Self) -> T,
        lower_else: impl FnOnce(&mut Self) -> T,
    ) -> [T; 2] {
        self.builder().flow = condition.when_true;
        let then_result = lower_then(self);
        let then_end = self.builder().flow;

        self.builder().flow = condition.when_false;
        let else_result = lower_else(self);
        self.builder().merge_flow(then_end);
        [then_result, else_result]
    }

    /// Lowers a loop, and leaves control where its condition is false.
    /// Returns the point that its `break` statements reach, which the caller must merge.
    fn lower_while_loop(
        &mut self,
        condition: Option<Node>,
        lower_body: impl FnOnce(&mut Self),
    ) -> FlowId {
        let head = self.builder().start_loop();
        let condition = self.optional_condition(condition);
        self.builder().flow = condition.when_true;
        let after_breaks = self.breakable(Breakable::Loop, lower_body);
        self.builder().loop_back(head);
        self.builder().flow = condition.when_false;
        after_breaks
    }

    /// Like `lower_while_loop`, for a loop whose condition comes after its body.
    fn lower_do_while_loop(
        &mut self,
        condition: Option<Node>,
        lower_body: impl FnOnce(&mut Self),
    ) -> FlowId {
        let head = self.builder().start_loop();
        let after_breaks = self.breakable(Breakable::Loop, lower_body);
        let condition = self.optional_condition(condition);
        self.builder().flow = condition.when_true;
        self.builder().loop_back(head);
        self.builder().flow = condition.when_false;
        after_breaks
    }

    /// Lowers the body of a statement that can be left early. Each `continue` goes to its end.
    /// Returns the point that its `break` statements reach.
    fn breakable(&mut self, kind: Breakable, lower_body: impl FnOnce(&mut Self)) -> FlowId {
        let target = JumpTarget { kind, breaks: Vec::new(), continues: Vec::new() };
        self.body().jump_targets.push(target);
        lower_body(self);
        let Some(target) = self.body().jump_targets.pop() else { return FlowId::UNREACHABLE };
        let builder = self.builder();
        let after_continues = builder.join_flows(&target.continues);
        builder.merge_flow(after_continues);
        builder.join_flows(&target.breaks)
    }

    // Jumps

    /// Lowers a `break`.
    fn break_out(&mut self, label: Option<Name>) {
        let here = self.end_path();
        if let Some(target) = self.body().break_target(label) {
            target.breaks.push(here);
        }
    }

    /// Lowers a `continue`.
    fn continue_loop(&mut self, label: Option<Name>) {
        let here = self.end_path();
        if let Some(target) = self.body().continue_target(label) {
            target.continues.push(here);
        }
    }

    /// Lowers a `return`.
    fn return_value(&mut self, value: ExprId) {
        self.body().returned.push(value);
        self.builder().add_return(value);
        self.end_path();
    }

    /// Lowers `name += operand`, so that later uses of the name are worth the sum. Inside a loop
    /// the sum would depend on itself, so the name keeps its value there.
    fn add_to_variable(&mut self, name: &str, old_value: ExprId, operand: ExprId) {
        let is_in_loop = self.body().continue_target(None).is_some();
        let builder = self.builder();
        let Some(decl) = builder.visible_decl(name) else { return };
        let facts = builder.facts();
        let is_variable = matches!(facts.decl(decl).kind, DeclKind::Variable { .. });
        let function = builder.enclosing_scope(|kind| kind != ScopeKind::Block);
        let is_own = facts.decl(decl).scope >= function;
        if is_variable && is_own && !is_in_loop {
            let sum = builder.joined(old_value, vec![old_value, operand]);
            builder.assign(name, sum);
        }
    }

    /// Makes the code that follows unreachable. Returns the last point before it.
    fn end_path(&mut self) -> FlowId {
        std::mem::replace(&mut self.builder().flow, FlowId::UNREACHABLE)
    }

    /// Runs `lower` as a function's body, in a scope of its own.
    /// `expected` is the type that the function should return.
    fn function_body(&mut self, expected: ExprId, lower: impl FnOnce(&mut Self)) -> FunctionBody {
        let new_body = FunctionBody { expected, ..FunctionBody::default() };
        let outer_body = std::mem::replace(self.body(), new_body);
        let definition = self.builder().enter_function();
        lower(self);
        self.builder().leave_function(definition);
        std::mem::replace(self.body(), outer_body)
    }
}

/// Gives `subject` a narrower type after `point`, and returns the point that follows.
fn narrow_at(builder: &mut Builder, point: FlowId, subject: &str, narrowed_type: Expr) -> FlowId {
    builder.flow = point;
    let value = builder.add_expr(narrowed_type);
    builder.narrow(subject, value);
    builder.flow
}
