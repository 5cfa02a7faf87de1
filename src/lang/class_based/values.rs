//! Gives lowered nodes their values, and declarations their annotations.
//!
//! Types are lowered first, from constructs alone, so that values cannot change what a name
//! resolves to. A value is then put together from the expressions that its nodes became.

use super::construct::Construct;
use super::walker::Walker;
use super::written::{Written, WrittenArgument};
use crate::facts::{Argument, DeclId, Entry, Expr, ExprId, Label, MAX_ITEMS, Value};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl Walker {
    pub(super) fn keeps_values(&self) -> bool {
        self.value_rules.is_some()
    }

    /// Takes the expression that a node's construct became, and returns one with the node's value.
    pub(super) fn with_value_of_node(&mut self, node: Node, typed: ExprId) -> ExprId {
        let Some(rules) = self.value_rules else { return typed };
        let expr = match (rules.read)(node) {
            Written::Itself => typed,
            written => self.lower_written(written, typed),
        };
        if self.lowered_nodes.len() <= node.index() {
            self.lowered_nodes.resize(node.index() + 1, None);
        }
        self.lowered_nodes[node.index()] = Some(expr);
        expr
    }

    fn lowered_node(&self, node: Node) -> Option<ExprId> {
        self.lowered_nodes.get(node.index()).copied().flatten()
    }

    /// Returns an expression with the value of `expr`, of whose type nothing is known.
    pub(super) fn without_type(&mut self, expr: ExprId) -> ExprId {
        if self.keeps_values() {
            self.builder.retyped(ExprId::UNKNOWN, expr)
        } else {
            ExprId::UNKNOWN
        }
    }

    /// `typed` is the expression that gives the value its type.
    fn lower_written(&mut self, written: Written, typed: ExprId) -> ExprId {
        match written {
            Written::Itself | Written::Unknown => typed,
            Written::Of(_) => {
                let value = self.lower_part(written, typed);
                self.builder.retyped(typed, value)
            }
            Written::Text(text, line) => self.builder.typed_text(typed, &text, line),
            Written::Joined(parts) => {
                let parts = self.lower_parts(parts, typed);
                self.builder.joined(typed, parts)
            }
            Written::List(items) => {
                let items = self.lower_parts(items, typed);
                self.builder.list(typed, items)
            }
            Written::Record(entries) => {
                let entries = entries.into_iter().map(|[key, value]| Entry {
                    key: self.lower_part(key, typed),
                    value: self.lower_part(value, typed),
                });
                let entries = entries.collect();
                self.builder.record(typed, entries)
            }
            Written::Spread(operand) => {
                let operand = self.lower_part(*operand, typed);
                self.builder.with_value(typed, Value::Spread(operand))
            }
            Written::Choice(options) => {
                let options = self.lower_parts(options, typed);
                self.builder.choice(typed, options)
            }
            Written::Subscript(parts) => {
                let [base, key] = parts.map(|part| self.lower_part(part, typed));
                self.builder.subscript(typed, base, key)
            }
            Written::Construction(arguments) => self.construction(arguments, typed),
            Written::Assignments(assignments) => {
                for (target, value) in assignments {
                    let value = self.lower_part(value, typed);
                    let target_expr = self.lowered_node(target).unwrap_or(ExprId::UNKNOWN);
                    self.builder.add_write(target_expr, value, target.line());
                }
                typed
            }
            Written::Return(value) => {
                let value = self.lower_part(*value, typed);
                self.builder.add_return(value);
                typed
            }
        }
    }

    /// `whole` is the expression of the node that the part is in.
    fn lower_part(&mut self, part: Written, whole: ExprId) -> ExprId {
        match part {
            Written::Itself => whole,
            Written::Of(node) => match self.lowered_node(node) {
                Some(expr) => expr,
                None => self.with_value_of_node(node, ExprId::UNKNOWN),
            },
            _ => self.lower_written(part, ExprId::UNKNOWN),
        }
    }

    fn lower_parts(&mut self, parts: Vec<Written>, whole: ExprId) -> Vec<ExprId> {
        parts.into_iter().map(|part| self.lower_part(part, whole)).collect()
    }

    /// `typed` is a call without arguments, which gets them, or else an instance of the class.
    fn construction(&mut self, written: Vec<WrittenArgument>, typed: ExprId) -> ExprId {
        let (call, callee) = match *self.builder.facts().expr(typed) {
            Expr::Call { callee, .. } => (typed, callee),
            Expr::Instance(class) => (self.builder.reserve_expr(), class),
            _ => return typed,
        };
        // A literal in the struct's own file stands for the constructor that other languages have.
        let sets_own_fields = match self.builder.facts().expr(callee) {
            Expr::Free { name, .. } => call == typed && self.class_names.contains(name),
            _ => false,
        };
        let mut arguments = Vec::new();
        for WrittenArgument { label, value } in written.into_iter().take(MAX_ITEMS) {
            let value = self.lower_part(value, typed);
            let Some(name) = label else {
                arguments.push(Argument::positional(value));
                continue;
            };
            if sets_own_fields && self.may_be_object(value) {
                let field = self.builder.member(call, name.text(), self.rules.variable_spaces);
                self.builder.add_write(field, value, name.line());
            }
            arguments
                .push(Argument { label: Label::Named(self.builder.intern(name.text())), value });
        }
        let arguments = arguments.into();
        self.builder.fill_expr(call, Expr::Call { callee, arguments, constructs: true });
        call
    }

    fn may_be_object(&self, expr: ExprId) -> bool {
        let facts = self.builder.facts();
        facts.value(expr).is_none()
            && matches!(facts.expr(expr), Expr::Call { .. } | Expr::Free { .. })
    }

    /// Gives `decl` the annotations of the node that declares it.
    pub(super) fn annotate(&mut self, decl: DeclId, declaration: Node) {
        let Some(rules) = self.value_rules else { return };
        for annotation in (rules.annotations)(declaration) {
            // One that no construct has led to is lowered now, but makes no edges.
            if self.lowered_node(annotation).is_none() {
                self.as_repeat(|walker| {
                    walker.as_local(|walker| walker.value_of(Construct::Node(annotation)));
                });
            }
            let Some(expr) = self.lowered_node(annotation) else { continue };
            let call_or_name = match *self.builder.facts().expr(expr) {
                Expr::Instance(class) => class,
                _ => expr,
            };
            self.builder.annotate(decl, call_or_name, annotation.line());
        }
    }
}
