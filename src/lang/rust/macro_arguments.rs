//! The expressions among a macro's arguments, which the grammar leaves as plain tokens.

use itertools::Itertools;

use super::lowering::{Rust, parse_fragment};
use super::nodes::inner_text;
use crate::facts::ExprId;
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// Neighbouring tokens with no separator between them.
struct TokenRun<'t> {
    first: Node<'t>,
    last: Node<'t>,
}

impl Rust {
    /// Parses and lowers statements, and returns their value. Returns `None` for a syntax error.
    pub(super) fn statements_in_text(&mut self, source: &str, first_line: u32) -> Option<ExprId> {
        let tree = parse_fragment(source, first_line)?;
        Some(self.statements(tree.root(), ExprId::UNKNOWN))
    }

    /// Lowers `(a, b)` or `[a; n]`. Of any other syntax, it returns only the first expression.
    pub(super) fn macro_arguments(&mut self, tokens: Node) -> Vec<ExprId> {
        let has_name =
            tokens.descendants().any(|token| matches!(token.kind(), "identifier" | "self"));
        if !has_name {
            // Literals are not worth parsing again, and so get no types.
            return tokens.children().map(|token| self.literal(token, ExprId::UNKNOWN)).collect();
        }
        // Both forms are valid inside an array. The line break ends a trailing comment.
        let source = format!("[{}\n];", inner_text(tokens));
        let Some(tree) = parse_fragment(&source, tokens.line()) else {
            return vec![self.expressions_in_custom_syntax(tokens)];
        };
        let array = tree.root().first_child().and_then(Node::first_child);
        self.in_copy(&source, inner_text(tokens), |this| {
            let arguments = array.into_iter().flat_map(Node::children);
            arguments.map(|argument| this.expression(argument)).collect()
        })
    }

    /// Lowers the arguments of `matches!(value, pattern if guard)` as a `match` with one arm.
    pub(super) fn value_and_pattern(&mut self, tokens: Node) -> ExprId {
        let arguments = inner_text(tokens);
        let mut neighbours = tokens.all_children().tuple_windows();
        let first_comma = neighbours.find(|&(left, right)| left.text_until(right).contains(','));
        let pattern_start = first_comma.map(|(_, right)| right);
        // `arguments` lacks the opening bracket, which this length includes.
        let pattern_offset = tokens.text_before(pattern_start).len().saturating_sub(1);
        let (value, pattern) =
            arguments.split_at_checked(pattern_offset).unwrap_or((arguments, ""));

        let value = without_trailing_comma(value);
        let pattern = without_trailing_comma(pattern);
        let source = format!("match ({value}) {{ {pattern} => () }}");
        self.in_copy(&source, arguments, |this| this.statements_in_text(&source, tokens.line()))
            .unwrap_or_else(|| self.expressions_in_custom_syntax(tokens))
    }

    /// Lowers each run of tokens that is an expression by itself, and returns the first.
    fn expressions_in_custom_syntax(&mut self, tokens: Node) -> ExprId {
        let mut first_value = None;
        for TokenRun { first, last } in token_runs(tokens) {
            let text = first.text_through(last);
            // Without a call or a member access, it may well be one of the macro's own words.
            if !text.contains(['(', '.']) {
                continue;
            }
            let source = format!("{{{text}\n}}");
            if let Some(tree) = parse_fragment(&source, first.line()) {
                let value = self.in_copy(&source, text, |this| {
                    this.in_block_scope(|this| this.statements(tree.root(), ExprId::UNKNOWN))
                });
                first_value.get_or_insert(value);
            }
        }
        first_value.unwrap_or(ExprId::UNKNOWN)
    }
}

impl TokenRun<'_> {
    /// A run ends at `,`, `;` or `:`. A block that starts a run is the whole of it.
    fn continues_with(&self, token: Node) -> bool {
        let is_block = self.first == self.last && self.last.text().starts_with('{');
        !is_block && !self.last.text_until(token).contains([',', ';', ':'])
    }
}

/// The runs of tokens between `,`, `;`, `:`, `=` and `=>`.
fn token_runs(tokens: Node) -> Vec<TokenRun> {
    let mut runs: Vec<TokenRun> = Vec::new();
    let mut follows_separator = false;
    for token in tokens.all_children().filter(|token| !token.is_comment()) {
        if matches!(token.text(), "=" | "=>") {
            follows_separator = true;
            continue;
        }
        match runs.last_mut() {
            Some(run) if !follows_separator && run.continues_with(token) => run.last = token,
            _ => runs.push(TokenRun { first: token, last: token }),
        }
        follows_separator = false;
    }
    runs
}

/// The text without its final comma. The white space after it stays, to keep the line numbers.
fn without_trailing_comma(text: &str) -> String {
    let content = text.trim_end();
    let trailing_space = &text[content.len()..];
    [content.strip_suffix(',').unwrap_or(content), trailing_space].concat()
}
