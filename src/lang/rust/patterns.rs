//! Rust's `let` and its patterns.

use super::lowering::Rust;
use super::nodes::identifier;
use crate::facts::{Expr, ExprId, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::naming::is_capitalised;
use crate::lang::syntax::Node;

impl Rust {
    /// `let pattern: Type = value else { … };`
    pub(super) fn let_declaration(&mut self, node: Node) {
        let declared = self.optional_annotation(node.field("type"));
        let initial = self.optional_expression_expecting(node.field("value"), declared);
        self.optional_expression(node.field("alternative"));
        let mut value = self.builder.first_known(declared, initial);
        if declared != ExprId::UNKNOWN {
            value = self.builder.retyped(value, initial);
        }
        self.pattern_of(node, value);
    }

    /// Lowers the pattern of a `let`, a `for` or an arm.
    pub(super) fn pattern_of(&mut self, parent: Node, value: ExprId) {
        if let Some(pattern) = parent.field("pattern") {
            self.pattern(pattern, value);
        }
    }

    /// Binds the names in a pattern to the parts of `value` that they match.
    pub(super) fn pattern(&mut self, node: Node, value: ExprId) {
        match node.kind() {
            // A capitalised name is taken to be a constant or a variant, and not a new variable.
            "identifier" | "shorthand_field_identifier" if !is_capitalised(node.text()) => {
                self.bind_local(identifier(node), value);
            }
            "identifier" | "scoped_identifier" => {
                self.path(node, Spaces::VALUE);
            }
            "tuple_pattern" => {
                for (position, part) in parts_with_positions(node) {
                    let item = match position {
                        Some(index) => self.builder.tuple_element(value, index, ExprId::UNKNOWN),
                        None => ExprId::UNKNOWN,
                    };
                    self.pattern(part, item);
                }
            }
            "tuple_struct_pattern" => self.tuple_struct_pattern(node, value),
            "struct_pattern" => self.struct_pattern(node, value),
            "slice_pattern" => {
                let element = self.builder.via_member(value, "Item");
                for part in node.children() {
                    // `rest @ ..` matches a slice.
                    let matched = if part.text().ends_with("..") { value } else { element };
                    self.pattern(part, matched);
                }
            }
            "match_pattern" => {
                for part in node.children().filter(|part| part.field_name() != "condition") {
                    self.pattern(part, value);
                }
                self.optional_expression(node.field("condition"));
            }
            "or_pattern" | "ref_pattern" | "mut_pattern" | "reference_pattern"
            | "captured_pattern" => {
                for inner in node.children() {
                    self.pattern(inner, value);
                }
            }
            _ => {}
        }
    }

    /// `Name(first, second)`
    fn tuple_struct_pattern(&mut self, node: Node, value: ExprId) {
        let constructor = self.pattern_constructor(node);
        for (position, part) in parts_with_positions(node) {
            let field = match position {
                Some(index) => self.matched_field(constructor, value, &index.to_string()),
                None => ExprId::UNKNOWN,
            };
            self.pattern(part, field);
        }
    }

    /// `Name { first, second: pattern }`
    fn struct_pattern(&mut self, node: Node, value: ExprId) {
        let constructor = self.pattern_constructor(node);
        for part in node.children().filter(|part| part.is("field_pattern")) {
            let Some(name) = part.field("name") else { continue };
            self.builder.add_member_site(constructor, identifier(name), Spaces::FIELD, name.line());
            let field = self.matched_field(constructor, value, identifier(name));
            self.pattern(part.field("pattern").unwrap_or(name), field);
        }
    }

    fn pattern_constructor(&mut self, pattern: Node) -> ExprId {
        pattern.field("type").map_or(ExprId::UNKNOWN, |path| self.path(path, Spaces::TYPE))
    }

    fn matched_field(&mut self, constructor: ExprId, subject: ExprId, field: &str) -> ExprId {
        let field = self.builder.intern(field);
        self.builder.add_expr(Expr::Payload { constructor, subject, field })
    }
}

/// A tuple pattern's parts with their positions, which are not known after a `..`.
fn parts_with_positions(pattern: Node) -> impl Iterator<Item = (Option<usize>, Node)> {
    let parts =
        pattern.all_children().filter(|part| part.field_name() != "type" && !part.is_comment());
    let mut has_seen_rest = false;
    parts.enumerate().map(move |(index, part)| {
        has_seen_rest |= part.is("remaining_field_pattern");
        let position = if has_seen_rest { None } else { Some(index) };
        (position, part)
    })
}
