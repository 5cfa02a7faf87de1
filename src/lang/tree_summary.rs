//! What is read from a syntax tree in the same way for every language: branches, annotations and
//! errors.

use rustc_hash::FxHashMap;

use super::annotations;
use super::syntax::{Node, NodeCategory, Tree};
use crate::facts::{Marks, Symbol, SymbolKind};
use crate::text::body::Lines;

/// How much of a definition's first line is searched for a modifier such as `public`.
const MAX_MODIFIER_BYTES: usize = 200;

#[derive(Default)]
pub struct TreeSummary {
    /// The line of each condition and loop, in order.
    branch_lines: Vec<u32>,
    annotations: Vec<Annotation>,
    /// The line of each syntax error.
    pub error_lines: Vec<u32>,
}

struct Annotation {
    /// The line on which the annotated definition starts.
    subject_line: u32,
    marks: Marks,
}

impl TreeSummary {
    pub fn of(tree: &Tree) -> Self {
        let mut summary = Self { error_lines: tree.error_lines(), ..Self::default() };
        for node in tree.root().descendants() {
            match node.category() {
                NodeCategory::Other => {}
                NodeCategory::Branch => summary.branch_lines.push(node.line()),
                NodeCategory::Annotation => summary.add_annotation(node),
            }
        }
        summary
    }

    fn add_annotation(&mut self, node: Node) {
        // In Python's grammar, an `attribute` is a member access such as `a.b`.
        if node.is("attribute") && !node.text().starts_with('@') {
            return;
        }
        let marks = annotations::marks_of(node);
        if !marks.is_empty() {
            let subject_line = annotations::subject_line(node);
            self.annotations.push(Annotation { subject_line, marks });
        }
    }

    /// Fills in the marks of each symbol, and its number of branches.
    pub fn describe_symbols(&self, outline: &mut [Symbol], lines: &Lines, language_name: &str) {
        for symbol in outline.iter_mut() {
            symbol.branches = self.count_branches(symbol);
            symbol.marks.set(Marks::EXPORTED, is_exported(symbol, lines, language_name));
            symbol.marks.set(Marks::BODILESS, is_bodiless_method(symbol, lines));
        }
        self.apply_annotations(outline);
    }

    fn count_branches(&self, symbol: &Symbol) -> u32 {
        let before_start = self.branch_lines.partition_point(|&line| line < symbol.line);
        let through_end = self.branch_lines.partition_point(|&line| line <= symbol.end_line);
        through_end.saturating_sub(before_start) as u32
    }

    fn apply_annotations(&self, outline: &mut [Symbol]) {
        if self.annotations.is_empty() {
            return;
        }
        let mut first_symbol_on_line: FxHashMap<u32, usize> = FxHashMap::default();
        for (index, symbol) in outline.iter().enumerate() {
            if symbol.is_listed() {
                first_symbol_on_line.entry(symbol.line).or_insert(index);
            }
        }
        for &Annotation { subject_line, marks } in &self.annotations {
            // The name is on the next line if a long return type has a line to itself.
            let subject = first_symbol_on_line
                .get(&subject_line)
                .or_else(|| first_symbol_on_line.get(&(subject_line + 1)));
            if let Some(&index) = subject {
                outline[index].marks |= marks;
            }
        }
    }
}

/// Whether a symbol is a method that ends in a semicolon where its body would be.
fn is_bodiless_method(symbol: &Symbol, lines: &Lines) -> bool {
    if symbol.kind != SymbolKind::Method {
        return false;
    }
    let last_line = lines.span(symbol.end_line, symbol.end_line).trim_end();
    last_line.ends_with(';') && !last_line.contains(['}', '='])
}

/// Whether code outside the repository may use a symbol, where its language has a way to say so.
fn is_exported(symbol: &Symbol, lines: &Lines, language_name: &str) -> bool {
    let line = lines.span(symbol.line, symbol.line);
    let line_start = &line[..line.floor_char_boundary(MAX_MODIFIER_BYTES)];
    let mut modifiers =
        line_start.split_ascii_whitespace().take_while(|word| !word.starts_with(&symbol.name));
    match language_name {
        "python" | "ruby" => false,
        "go" => symbol.name.starts_with(char::is_uppercase),
        "kotlin" => !modifiers.any(|word| matches!(word, "private" | "internal")),
        _ => modifiers.any(is_export_modifier),
    }
}

fn is_export_modifier(word: &str) -> bool {
    matches!(word, "export" | "pub" | "public" | "protected" | "open" | "extern")
        || word.starts_with("exports.")
        || word.starts_with("module.exports")
}
