//! A symbol as far as an anchor needs to know it.

use serde::Deserialize;

use crate::error::Result;
use crate::facts;
use crate::lang::{self, FileClass};
use crate::memory::ledger::Ledger;
use crate::memory::record::Anchor;
use crate::store::{named_params, query};
use crate::text::body::{self, Lines};

/// A body with fewer tokens could belong to any symbol.
const MIN_DISTINCT_TOKENS: usize = 10;

/// A symbol, with what is needed to tie a memory to it and to recognise it after an edit.
#[derive(Clone, Deserialize)]
pub struct AnchorableSymbol {
    pub path: String,
    pub name: String,
    pub qualified_name: String,
    pub kind: String,
    pub line: u32,
    pub end_line: u32,
    /// The hash of its body, which leaves out its name and its layout.
    pub body: i64,
}

impl AnchorableSymbol {
    pub fn of(path: &str, symbol: &facts::Symbol) -> Self {
        Self {
            path: path.to_owned(),
            name: symbol.name.clone(),
            qualified_name: symbol.qualified_name.clone(),
            kind: symbol.kind.as_str().to_owned(),
            line: symbol.line,
            end_line: symbol.end_line,
            body: symbol.body_hash,
        }
    }

    pub fn anchor(&self, file_text: &str) -> Anchor {
        let source = Lines::new(file_text).span(self.line, self.end_line);
        let num_tokens = body::tokens(source, &self.name).take(MIN_DISTINCT_TOKENS).count();
        Anchor {
            glob: None,
            path: Some(self.path.clone()),
            name: Some(self.qualified_name.clone()),
            kind: self.kind.clone(),
            body: Some(self.body),
            blocks: self.blocks_hash(file_text),
            sketch: body::sketch(source, &self.name),
            has_indistinct_body: num_tokens < MIN_DISTINCT_TOKENS,
        }
    }

    /// Whether this is still the code that `anchor` was written for, apart from name and layout.
    pub fn is_as_anchored(&self, anchor: &Anchor, file_text: &str) -> bool {
        anchor.body == Some(self.body)
            && (anchor.blocks.is_none() || anchor.blocks == self.blocks_hash(file_text))
    }

    /// Whether an anchor of this kind may mean the symbol. An imported name has no kind.
    pub(super) fn fits_kind(&self, anchor_kind: &str) -> bool {
        anchor_kind.is_empty() || family(&self.kind) == family(anchor_kind)
    }

    /// Whether the file may be Python, judging by its path alone. Other files need not be read.
    pub(super) fn may_be_python(&self) -> bool {
        match lang::classify(&self.path) {
            FileClass::Source(language) => language.name == "python",
            _ => true,
        }
    }

    /// The hash of its block structure, if it is Python and `file_text` is what was indexed.
    pub(super) fn blocks_hash(&self, file_text: &str) -> Option<i64> {
        let language = match lang::classify(&self.path) {
            FileClass::Source(language) => language,
            _ => lang::language_of_script(file_text)?,
        };
        if language.name != "python" {
            return None;
        }
        let source = Lines::new(file_text).span(self.line, self.end_line);
        if body::hash(source, &self.name) != self.body {
            return None;
        }
        Some(body::hash_of_depths(&lang::statement_depths(source)))
    }
}

impl Ledger<'_> {
    /// The indexed symbols of a file, in the order of their lines.
    pub fn symbols_in(&self, path: &str) -> Result<Vec<AnchorableSymbol>> {
        self.store.rows(query!("memory/symbols_in"), named_params! {":path": path})
    }

    /// All in a file that a memory can be tied to: its symbols, and then its names.
    pub(super) fn symbols_and_names_in(&self, path: &str) -> Result<Vec<AnchorableSymbol>> {
        let mut all = self.symbols_in(path)?;
        all.extend(self.store.rows(query!("memory/names_in"), named_params! {":path": path})?);
        Ok(all)
    }
}

/// Gives one name to the kinds that a refactoring turns into each other, such as a function and a
/// method.
pub fn family(kind: &str) -> &str {
    match kind {
        "method" | "property" => "function",
        "constant" | "field" => "variable",
        other => other,
    }
}

/// For each span of lines, the smallest symbol that contains it. No symbol is listed twice.
pub fn innermost<'a>(
    symbols: &'a [AnchorableSymbol],
    spans: &[(u32, u32)],
) -> Vec<&'a AnchorableSymbol> {
    let mut innermost: Vec<&AnchorableSymbol> = Vec::new();
    for &(first_line, last_line) in spans {
        let smallest = symbols
            .iter()
            .filter(|symbol| symbol.line <= first_line && last_line <= symbol.end_line)
            // `self.x = …` defines a field, but it is the method around it that has changed.
            .min_by_key(|symbol| (symbol.kind == "field", symbol.end_line - symbol.line));
        if let Some(symbol) = smallest
            && !innermost.iter().any(|listed| std::ptr::eq(*listed, symbol))
        {
            innermost.push(symbol);
        }
    }
    innermost
}
