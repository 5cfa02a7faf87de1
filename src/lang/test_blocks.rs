//! Tests that are calls with a title and a block, as in `it("adds", () => { … })`.
//!
//! A language finds them before it lowers a file. Each becomes an unlisted symbol that owns the
//! code in it, so that a use can be traced to one test.

use rustc_hash::FxHashMap;

use super::symbols::{DefinedName, new_symbol};
use super::syntax::Node;
use crate::facts::{Builder, Marks, SymbolId, SymbolKind, TITLE_SEPARATOR};
use crate::text::secrets::REDACTED;
use crate::text::{clip, collapse_whitespace};

const MAX_TITLE_BYTES: usize = 300;

pub struct TestBlock {
    /// It is `Test`, `Suite` or `Hook`.
    kind: SymbolKind,
    title: Title,
    line: u32,
    end_line: u32,
}

pub struct Title {
    pub text: String,
    /// Whether the runner may know the block by another text.
    pub is_computed: bool,
}

/// The blocks of one file, by the index of the node at which the lowering meets each.
#[derive(Default)]
pub struct TestBlocks(FxHashMap<usize, TestBlock>);

impl TestBlock {
    pub fn new(kind: SymbolKind, title: Title, call: Node) -> Self {
        let text = clip(&collapse_whitespace(&title.text), MAX_TITLE_BYTES);
        let is_altered = text != title.text || text.is_empty() || text.contains(REDACTED);
        let title = Title { text, is_computed: title.is_computed || is_altered };
        Self { kind, title, line: call.line(), end_line: call.end_line() }
    }
}

impl TestBlocks {
    pub fn insert(&mut self, node: Node, block: TestBlock) {
        self.0.insert(node.index(), block);
    }

    /// Adds the symbol of the block at `node`, if there is one.
    pub fn define(&mut self, node: Node, builder: &mut Builder) -> Option<SymbolId> {
        let TestBlock { kind, title, line, end_line } = self.0.remove(&node.index())?;
        let name = DefinedName { text: &title.text, line };
        let mut symbol = new_symbol(name, kind, end_line, &title.text, None);
        symbol.marks = Marks::UNLISTED;
        symbol.marks.set(Marks::COMPUTED_TITLE, title.is_computed);
        symbol.marks.set(Marks::SETUP, kind == SymbolKind::Hook);
        let full_title = match builder.owner {
            Some(owner) => {
                [&builder.symbol(owner).qualified_name, TITLE_SEPARATOR, &title.text].concat()
            }
            None => title.text,
        };
        Some(builder.add_symbol_as(symbol, full_title))
    }
}
