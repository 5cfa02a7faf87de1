//! What Rust's literals, attributes and formatting macros are worth to the rules of frameworks.

use super::attributes::Attributes;
use super::lowering::Rust;
use super::nodes::identifier;
use crate::facts::{Argument, DeclId, Expr, ExprId, Label, Spaces};
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

/// The rest of a longer attribute is not read.
const MAX_ATTRIBUTE_TOKENS: usize = 200;

impl Rust {
    /// Gives `typed` the value of a string, a number or a Boolean. Any other node has none.
    pub(super) fn literal(&mut self, node: Node, typed: ExprId) -> ExprId {
        let text = match node.kind() {
            "string_literal" => decode_escapes(between_quotes(node), StrayBackslash::Dropped),
            "raw_string_literal" => between_quotes(node).into(),
            "integer_literal" | "boolean_literal" => node.text().into(),
            _ => return typed,
        };
        self.builder.typed_text(typed, &text, node.line())
    }

    /// Gives `typed`, the result of a macro call, the value that its arguments make.
    pub(super) fn macro_value(
        &mut self,
        name: &str,
        tokens: Node,
        arguments: Vec<ExprId>,
        typed: ExprId,
    ) -> ExprId {
        match name {
            "format" => self.formatted(&arguments, typed),
            "concat" => self.builder.joined(typed, arguments),
            // By convention, square brackets hold a list, as in `vec![…]`.
            _ if tokens.text().starts_with('[') && typed != ExprId::NULL => {
                self.builder.list(typed, arguments)
            }
            _ => typed,
        }
    }

    /// `format!("{base}/users/{}", id)`
    fn formatted(&mut self, arguments: &[ExprId], typed: ExprId) -> ExprId {
        let Some((&template, values)) = arguments.split_first() else { return typed };
        let facts = self.builder.facts();
        let Some((template, line)) = facts.text_of(template).zip(facts.line_of(template)) else {
            return typed;
        };
        let template = template.to_owned();
        let mut next_values = values.iter().copied();
        let mut parts = Vec::new();
        let mut rest = template.as_str();
        while let Some(start) = rest.find(['{', '}']) {
            let (text, from_brace) = rest.split_at(start);
            if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
                parts.push(self.builder.text(&rest[..=start], line));
                rest = &from_brace[2..];
                continue;
            }
            let Some((placeholder, after)) = from_brace[1..].split_once('}') else { return typed };
            let name = placeholder.split_once(':').map_or(placeholder, |(name, _)| name);
            let value = match name.parse::<usize>() {
                Ok(index) => values.get(index).copied(),
                Err(_) if name.is_empty() => next_values.next(),
                Err(_) => Some(self.builder.use_name(name, Spaces::VALUE)),
            };
            if !text.is_empty() {
                parts.push(self.builder.text(text, line));
            }
            parts.push(value.unwrap_or(ExprId::UNKNOWN));
            rest = after;
        }
        if !rest.is_empty() {
            parts.push(self.builder.text(rest, line));
        }
        self.builder.joined(typed, parts)
    }

    /// Gives `decl` the attributes that a library defines, such as `#[get("/cart")]`.
    pub(super) fn annotate(&mut self, decl: DeclId, attributes: &Attributes) {
        for &attribute in &attributes.of_libraries {
            let Some(path) = attribute.first_child() else { continue };
            let mut expr = self.attribute_path(path, Spaces::MACRO);
            if let Some(tokens) = attribute.field("arguments") {
                let arguments = self.attribute_arguments(tokens);
                expr = self.builder.add_expr(Expr::Call {
                    callee: expr,
                    arguments,
                    constructs: false,
                });
            }
            self.builder.annotate(decl, expr, attribute.line());
        }
    }

    /// Unlike `path`, this records no references.
    fn attribute_path(&mut self, path: Node, spaces: Spaces) -> ExprId {
        match (path.field("path"), path.field("name")) {
            (Some(outer), Some(name)) => {
                let outer = self.attribute_path(outer, Spaces::TYPE);
                self.builder.member(outer, identifier(name), spaces)
            }
            _ => self.builder.use_name(identifier(path), spaces),
        }
    }

    /// Reads `("/cart", method = "GET", method = "HEAD")`. Only a literal has a value, and the
    /// values of a name that is repeated make a list.
    fn attribute_arguments(&mut self, tokens: Node) -> Box<[Argument]> {
        let mut values_by_label: Vec<(Label, Vec<ExprId>)> = Vec::new();
        let inside: Vec<Node> = tokens
            .all_children()
            .filter(|token| !token.is_comment())
            .take(MAX_ATTRIBUTE_TOKENS)
            .collect();
        // Commas are not in the tree.
        for argument in inside.chunk_by(|&left, &right| !left.text_until(right).contains(',')) {
            let (label, value) = match *argument {
                [name, sign, value] if sign.is("=") => (
                    Label::Named(self.builder.intern(identifier(name))),
                    self.literal(value, ExprId::UNKNOWN),
                ),
                [value] => (Label::Positional, self.literal(value, ExprId::UNKNOWN)),
                _ => (Label::Positional, ExprId::UNKNOWN),
            };
            match values_by_label.iter_mut().find(|(earlier, _)| *earlier == label) {
                Some((Label::Named(_), values)) => values.push(value),
                _ => values_by_label.push((label, vec![value])),
            }
        }
        let argument = |(label, values): (Label, Vec<ExprId>)| match values[..] {
            [value] => Argument { label, value },
            _ => Argument { label, value: self.builder.list(ExprId::UNKNOWN, values) },
        };
        values_by_label.into_iter().map(argument).collect()
    }
}

/// The text of a string without its quotes, and without a prefix such as `r#`.
fn between_quotes<'t>(string: Node<'t>) -> &'t str {
    let after_opening = string.text().split_once('"').map_or("", |(_, rest)| rest);
    after_opening.rsplit_once('"').map_or(after_opening, |(inside, _)| inside)
}
