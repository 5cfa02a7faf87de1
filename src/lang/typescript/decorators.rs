//! Decorators, which become the annotations of classes, members and parameters.

use super::state::{Decorator, TypeScript};
use crate::facts::DeclId;
use crate::lang::control::ExpressionLowering;
use crate::lang::syntax::Node;

impl TypeScript {
    /// Lowers each `@decorator` of a class, a member or a parameter. The result starts with those
    /// that the grammar has put before the node.
    pub(super) fn lower_decorators(&mut self, node: Node) -> Vec<Decorator> {
        let mut decorators = std::mem::take(&mut self.pending_decorators);
        for decorator in node.fields("decorator") {
            decorators.push(self.lower_decorator(decorator));
        }
        decorators
    }

    /// Lowers a decorator that stands before the method that it is for.
    pub(super) fn lower_leading_decorator(&mut self, decorator: Node) {
        let mut decorators = std::mem::take(&mut self.pending_decorators);
        decorators.push(self.lower_decorator(decorator));
        self.pending_decorators = decorators;
    }

    fn lower_decorator(&mut self, decorator: Node) -> Decorator {
        let expr = self.optional_expression(decorator.first_child());
        Decorator { expr, line: decorator.line() }
    }

    pub(super) fn annotate(&mut self, subject: DeclId, decorators: &[Decorator]) {
        for decorator in decorators {
            self.builder.annotate(subject, decorator.expr, decorator.line);
        }
    }
}
