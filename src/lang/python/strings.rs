//! Python's string literals, and the values that they have.

use std::borrow::Cow;

use super::lowering::Python;
use crate::facts::{ExprId, MAX_TEXT_BYTES};
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

impl Python {
    /// `"a"`, `f"a{b}"`, or several of them side by side.
    pub(super) fn string(&mut self, node: Node) -> ExprId {
        let class = if has_prefix(node, 'b') { "bytes" } else { "str" };
        let typed = self.builder.builtin(class, &[]);
        self.typed_string(node, typed)
    }

    /// A string whose type is that of `typed`.
    pub(super) fn typed_string(&mut self, node: Node, typed: ExprId) -> ExprId {
        if node.is("string") && node.child_of_kind("interpolation").is_none() {
            return match node.child_of_kind("string_content") {
                Some(content) => self.string_content(node, content, typed),
                None => self.builder.typed_text(typed, "", node.line()),
            };
        }
        let mut parts = Vec::new();
        for part in node.children() {
            match part.kind() {
                "string" => parts.push(self.typed_string(part, ExprId::UNKNOWN)),
                "string_content" => parts.push(self.string_content(node, part, ExprId::UNKNOWN)),
                "interpolation" => parts.push(self.interpolation(part)),
                _ => {}
            }
        }
        self.builder.joined(typed, parts)
    }

    fn string_content(&mut self, string: Node, content: Node, typed: ExprId) -> ExprId {
        let mut text = Cow::Borrowed(content.text());
        if text.len() > MAX_TEXT_BYTES {
            return typed;
        }
        if !has_prefix(string, 'r') {
            text = decode_escapes(content.text(), StrayBackslash::Kept);
        }
        if has_prefix(string, 'f') && text.contains(['{', '}']) {
            text = Cow::Owned(text.replace("{{", "{").replace("}}", "}"));
        }
        self.builder.typed_text(typed, &text, content.line())
    }

    /// `{value}` or `{value:format}`. What a format makes of the value is not known.
    fn interpolation(&mut self, node: Node) -> ExprId {
        let mut parts = node.children();
        let mut value = self.optional_expression(parts.next());
        for format in parts {
            self.expression(format);
            value = ExprId::UNKNOWN;
        }
        value
    }
}

/// Whether a letter such as the `r` of `r"…"` stands before a string's quote.
fn has_prefix(string: Node, letter: char) -> bool {
    let mut prefix = string.text().chars().take_while(char::is_ascii_alphabetic);
    prefix.any(|written| written.eq_ignore_ascii_case(&letter))
}
