//! Questions about the symbols of one version of a file.

use std::cmp::Reverse;

use crate::change::files::{outline_of, text_of};
use crate::context::excerpt::first_line;
use crate::facts::{Symbol, SymbolKind};
use crate::index::FileVersion;

pub fn is_function(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Property)
}

pub fn is_variable(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Field)
}

/// For each line number, the position in the outline of the innermost symbol that holds the line.
/// The comments and annotations that lead up to a symbol count as part of it.
pub fn symbols_by_line(version: Option<&FileVersion>) -> Vec<Option<usize>> {
    let lines: Vec<&str> = text_of(version).lines().collect();
    // Later symbols overwrite earlier ones, so the largest come first. Fields come before all
    // others: `self.x = …` defines a field, but it is the method around it that changed.
    let mut symbols: Vec<(usize, &Symbol)> = outline_of(version).iter().enumerate().collect();
    symbols.retain(|(_, symbol)| symbol.is_listed());
    symbols.sort_by_key(|(_, symbol)| {
        (symbol.kind != SymbolKind::Field, Reverse(symbol.end_line - symbol.line))
    });
    let mut by_line = vec![None; lines.len() + 1];
    for (position, symbol) in symbols {
        let start = first_line(&lines, symbol.line) as usize;
        let end = by_line.len().min(symbol.end_line as usize + 1);
        if let Some(span) = by_line.get_mut(start..end) {
            span.fill(Some(position));
        }
    }
    by_line
}
