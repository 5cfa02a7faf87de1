//! Array literals, which may be tuples.

use super::literals::is_plain_literal;
use super::nodes::uses_expected_type;
use super::state::TypeScript;
use crate::facts::{Expr, ExprId, MAX_ITEMS};
use crate::lang::control::ExpressionLowering;
use crate::lang::syntax::Node;

/// The element type of an array literal is taken from this many of its elements.
const MAX_SAMPLED_ELEMENTS: usize = 4;
/// An array literal with more elements than this is not expected to be a tuple.
const MAX_TUPLE_ELEMENTS: usize = 8;

impl TypeScript {
    pub(super) fn lower_array(&mut self, node: Node, expected: ExprId) -> ExprId {
        let any_element = self.element_of(expected);
        let mut elements = Vec::new();
        for (index, element) in node.children().enumerate() {
            if index > MAX_ITEMS && is_plain_literal(element) {
                continue;
            }
            let expected_element = if element.is("spread_element") {
                expected
            } else if index < MAX_TUPLE_ELEMENTS && uses_expected_type(element) {
                self.builder.tuple_element(expected, index, any_element)
            } else {
                any_element
            };
            elements.push(self.expression_expecting(element, expected_element));
        }

        // A short literal may well be a tuple, and a tuple has all the members of an array. A list
        // of `import("…")` calls is a tuple too, since each module has a type of its own.
        let is_short = (2..=MAX_SAMPLED_ELEMENTS).contains(&elements.len());
        let is_import = |element: Node| element.field_text("function") == "import";
        let may_be_tuple = is_short || node.children().any(is_import);
        let typed = if may_be_tuple && node.child_of_kind("spread_element").is_none() {
            self.builder.add_expr(Expr::Tuple(elements.as_slice().into()))
        } else {
            let samples = elements.iter().copied().take(MAX_SAMPLED_ELEMENTS).collect();
            let element = self.builder.union(samples);
            self.builder.builtin("Array", &[element])
        };
        self.builder.list(typed, elements)
    }
}
