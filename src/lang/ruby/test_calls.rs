//! Finding the examples, groups and hooks of RSpec, and those of Minitest that are blocks.

use crate::facts::SymbolKind;
use crate::lang::syntax::Node;
use crate::lang::test_blocks::{TestBlock, TestBlocks, Title};
use crate::lang::word_list::is_among;

const TESTS: &str = "it specify example scenario its test fit xit";
const SUITES: &str = "describe context feature fdescribe xdescribe fcontext xcontext";
const HOOKS: &str = "before after around background setup teardown let let! subject subject!";
/// The tests in these run wherever they are included, and not where they are written.
const SHARED_BLOCKS: &str = "shared_examples shared_examples_for shared_context included";

/// The blocks of a file, each under its `do … end`.
pub fn find_test_blocks(root: Node) -> TestBlocks {
    let mut blocks = TestBlocks::default();
    visit(root, &mut blocks);
    blocks
}

fn visit(node: Node, blocks: &mut TestBlocks) {
    let method = if node.is("call") { node.field_text("method") } else { "" };
    if matches!(node.kind(), "method" | "singleton_method") || is_among(method, SHARED_BLOCKS) {
        return;
    }
    if let Some(kind) = kind_declared_by(method)
        && let Some(block) = node.field("block")
        && matches!(node.field_text("receiver"), "" | "RSpec" | "::RSpec")
    {
        blocks.insert(block, TestBlock::new(kind, title_of(node, kind, block), node));
        if kind != SymbolKind::Suite {
            return;
        }
    }
    for child in node.children() {
        visit(child, blocks);
    }
}

fn kind_declared_by(method: &str) -> Option<SymbolKind> {
    let kinds = [(TESTS, SymbolKind::Test), (SUITES, SymbolKind::Suite), (HOOKS, SymbolKind::Hook)];
    kinds.into_iter().find(|(names, _)| is_among(method, names)).map(|(_, kind)| kind)
}

fn title_of(call: Node, kind: SymbolKind, block: Node) -> Title {
    if kind == SymbolKind::Hook {
        return Title { text: call.field_text("method").to_owned(), is_computed: false };
    }
    // RSpec describes an example without a title by its expectation.
    let Some(first) = call.field_children("arguments").next() else {
        return Title { text: block.field_text("body").to_owned(), is_computed: true };
    };
    let written = first.text();
    let inside_quotes = written.get(1..written.len().saturating_sub(1));
    match inside_quotes {
        Some(text) if first.is("string") && written.starts_with(['"', '\'']) => {
            let is_computed = first.children().any(|part| !part.is("string_content"));
            Title { text: text.to_owned(), is_computed }
        }
        _ => Title { text: written.to_owned(), is_computed: true },
    }
}
