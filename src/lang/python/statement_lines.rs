//! The lines of Python that can run, for coverage data that has only those that did.

use std::ops::RangeInclusive;

use tree_sitter::{Node, Parser};

/// These statements compile to nothing, or are counted through their parts.
const SILENT_KINDS: [&str; 4] =
    ["comment", "global_statement", "nonlocal_statement", "decorated_definition"];
const CLAUSE_KINDS: [&str; 3] = ["elif_clause", "except_clause", "decorator"];

/// The lines of each statement, without those of its block. As in coverage.py, a docstring is no
/// statement, and neither is anything under a `pragma: no cover`.
pub fn statement_lines(text: &str) -> Vec<RangeInclusive<u32>> {
    let mut parser = Parser::new();
    let language = parser.set_language(&tree_sitter_python::LANGUAGE.into());
    let Some(tree) = language.ok().and_then(|()| parser.parse(text, None)) else {
        return Vec::new();
    };
    let is_excluded_line: Vec<bool> =
        text.lines().map(|line| line.contains(": no cover")).collect();

    let mut statements = Vec::new();
    let mut cursor = tree.walk();
    let mut nodes = vec![tree.root_node()];
    while let Some(node) = nodes.pop() {
        let holds_statements = matches!(node.kind(), "module" | "block" | "decorated_definition");
        for child in node.named_children(&mut cursor) {
            let is_statement = (holds_statements || CLAUSE_KINDS.contains(&child.kind()))
                && !SILENT_KINDS.contains(&child.kind())
                && !is_without_effect(child);
            if is_statement || child.kind() == "else_clause" {
                let rows = own_rows(child);
                if is_excluded_line.get(rows.clone()).is_some_and(|lines| lines.contains(&true)) {
                    continue;
                }
                if is_statement {
                    statements.push(*rows.start() as u32 + 1..=*rows.end() as u32 + 1);
                }
            }
            nodes.push(child);
        }
    }
    statements
}

/// Whether a statement is a docstring, a `...`, or an annotation without a value.
fn is_without_effect(statement: Node) -> bool {
    let Some(expression) = statement.named_child(0) else { return false };
    statement.kind() == "expression_statement"
        && match expression.kind() {
            "string" | "concatenated_string" | "ellipsis" => true,
            "assignment" => expression.child_by_field_name("right").is_none(),
            _ => false,
        }
}

/// The rows of a statement, up to the colon that opens its block.
fn own_rows(statement: Node) -> RangeInclusive<usize> {
    let mut cursor = statement.walk();
    let colon = statement.children(&mut cursor).find(|child| child.kind() == ":");
    statement.start_position().row..=colon.unwrap_or(statement).end_position().row
}
