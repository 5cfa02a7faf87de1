//! Strings, numbers and the other literals: their types, and the values that they have.

use super::nodes::unquoted;
use super::state::TypeScript;
use crate::facts::{ExprId, MAX_TEXT_BYTES};
use crate::lang::control::ExpressionLowering;
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

/// A string that is longer than this, with its quotes, is taken for text and not for a choice.
const MAX_CONSTANT_BYTES: usize = 24;
/// A string without white space is likelier to be a name, so it may be as long as this.
const MAX_NAME_BYTES: usize = 64;

impl TypeScript {
    /// Lowers a literal whose type is the standard class of this name.
    pub(super) fn lower_literal(&mut self, node: Node, class: &str) -> ExprId {
        let typed = self.builder.builtin(class, &[]);
        self.with_literal_value(node, typed)
    }

    /// The type of a constant that can choose an overload, as in `on("close", …)`, or an option of
    /// a union. Returns `None` for any other expression.
    pub(super) fn lower_constant(&mut self, node: Node) -> Option<ExprId> {
        match node.kind() {
            "true" | "false" => Some(self.builder.literal("Boolean", node.text())),
            "number" => Some(self.builder.literal("Number", node.text())),
            "string" if is_choice(node.text()) => {
                Some(self.builder.literal("String", unquoted(node)))
            }
            _ => None,
        }
    }

    /// Like `lower_constant`, for a constant whose value is used and not only its type.
    pub(super) fn lower_constant_value(&mut self, node: Node) -> Option<ExprId> {
        let typed = self.lower_constant(node)?;
        Some(self.with_literal_value(node, typed))
    }

    fn with_literal_value(&mut self, node: Node, typed: ExprId) -> ExprId {
        match node.kind() {
            "string" => self.lower_characters(without_quotes(node.text()), node.line(), typed),
            "regex" => self.builder.typed_text(typed, node.field_text("pattern"), node.line()),
            _ => self.builder.typed_text(typed, node.text(), node.line()),
        }
    }

    /// `` `/orders/${id}` ``
    pub(super) fn lower_template_string(&mut self, node: Node) -> ExprId {
        let typed = self.builder.builtin("String", &[]);
        let mut rest = without_quotes(node.text());
        let mut offset = node.byte_range().start + 1;
        let mut line = node.line();
        let mut parts = Vec::new();
        for substitution in node.children_of_kind("template_substitution") {
            let range = substitution.byte_range();
            let before = rest.get(..range.start.saturating_sub(offset)).unwrap_or("");
            if !before.is_empty() {
                parts.push(self.lower_characters(before, line, ExprId::UNKNOWN));
            }
            parts.push(self.optional_expression(substitution.first_child()));
            rest = rest.get(range.end.saturating_sub(offset)..).unwrap_or("");
            offset = range.end;
            line = substitution.end_line();
        }
        if parts.is_empty() {
            return self.lower_characters(rest, line, typed);
        }
        if !rest.is_empty() {
            parts.push(self.lower_characters(rest, line, ExprId::UNKNOWN));
        }
        self.builder.joined(typed, parts)
    }

    fn lower_characters(&mut self, written: &str, line: u32, typed: ExprId) -> ExprId {
        if written.len() > MAX_TEXT_BYTES {
            return typed;
        }
        self.builder.typed_text(typed, &decode_escapes(written, StrayBackslash::Dropped), line)
    }
}

/// Whether a node is a literal that holds no code, so that nothing is lost if it is not lowered.
pub fn is_plain_literal(node: Node) -> bool {
    matches!(node.kind(), "string" | "number" | "true" | "false")
}

pub fn without_quotes(quoted: &str) -> &str {
    quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or("")
}

/// Whether a string is short enough to be one of a few choices, such as a kind or a key.
fn is_choice(quoted: &str) -> bool {
    let is_name = quoted.len() <= MAX_NAME_BYTES && !quoted.contains(char::is_whitespace);
    is_name || quoted.len() <= MAX_CONSTANT_BYTES
}
