//! Runs tree-sitter, and copies its result into a `Tree`.
//!
//! Every function here returns `None` if the parse takes more work than its budget allows.

use std::cell::RefCell;
use std::ops::Range;

use tree_sitter::{ParseOptions, Parser};

use super::budget::ParseBudget;
use super::compacted::CompactedText;
use super::grammar::{Grammar, Repair};
use super::kinds::{NO_FIELD, NodeRole};
use super::top_down::TopDownBuilder;
use super::tree::{MAX_DEPTH, NO_SIBLING, NodeData, Tree};

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl<'s> Tree<'s> {
    /// Parses `text`, which starts at `first_line` of its file.
    pub fn parse(grammar: &'static Grammar, text: &'s str, first_line: u32) -> Option<Self> {
        if let Some(fast_parser) = grammar.fast_parser {
            let mut builder = TopDownBuilder::new(Self::empty(grammar.table(), text, first_line));
            if fast_parser(text, &mut builder).is_some() {
                return Some(builder.finish());
            }
        }
        Self::parse_with_comments(grammar, text, first_line)
    }

    /// Like `parse`, but never with a fast parser, since that leaves out what no lowering reads.
    pub fn parse_with_comments(
        grammar: &'static Grammar,
        text: &'s str,
        first_line: u32,
    ) -> Option<Self> {
        let tree = Self::parse_rewritten(grammar, text, text.as_bytes(), first_line)?;
        if !tree.is_clean()
            && let Some(repair) = grammar.repair
            && let Some(repaired_tree) = Self::parse_repaired(grammar, repair, text, first_line)
            && repaired_tree.bytes_in_error < tree.bytes_in_error
        {
            return Some(repaired_tree);
        }
        Some(tree)
    }

    /// Parses `text` as if its first and last bytes were parentheses. They must be ASCII.
    pub fn parse_in_parentheses(
        grammar: &'static Grammar,
        text: &'s str,
        first_line: u32,
    ) -> Option<Self> {
        let inside = text.get(1..text.len().checked_sub(1)?)?;
        Self::parse_rewritten(grammar, text, format!("({inside})").as_bytes(), first_line)
    }

    /// Parses what `repair` makes of `text`. Returns `None` also if it changes nothing.
    fn parse_repaired(
        grammar: &'static Grammar,
        repair: Repair,
        text: &'s str,
        first_line: u32,
    ) -> Option<Self> {
        let mut repaired = text.as_bytes().to_vec();
        let was_broken = repair(&mut repaired);
        let first_change = text.bytes().zip(&repaired).position(|(old, &new)| old != new)?;
        let mut tree = Self::parse_rewritten(grammar, text, &repaired, first_line)?;
        // The repair hides the error from the grammar, but the file still has it.
        if was_broken {
            tree.error_offsets.push(first_change as u32);
            tree.error_offsets.sort_unstable();
        }
        Some(tree)
    }

    /// Parses `rewritten`, and takes the result as the tree of `text`, which has the same offsets.
    fn parse_rewritten(
        grammar: &'static Grammar,
        text: &'s str,
        rewritten: &[u8],
        first_line: u32,
    ) -> Option<Self> {
        let mut tree = Self::empty(grammar.table(), text, first_line);
        tree.parse_and_append(rewritten, &mut ParseBudget::for_bytes(text.len()))?;
        Some(tree)
    }

    /// Like `parse_rewritten`, but faster. It is only for a grammar that depends neither on the
    /// length of white space nor on the letters of a name.
    pub fn parse_compacted(
        grammar: &'static Grammar,
        text: &'s str,
        rewritten: &[u8],
    ) -> Option<Self> {
        let mut tree = Self::empty(grammar.table(), text, 1);
        let mut budget = ParseBudget::for_bytes(text.len());
        tree.parse_compacted_and_append(rewritten, 0..rewritten.len() as u32, &mut budget)?;
        Some(tree)
    }

    /// Parses a `part` of `bytes` in its compacted form, and appends its nodes to this tree.
    pub(super) fn parse_compacted_and_append(
        &mut self,
        bytes: &[u8],
        part: Range<u32>,
        budget: &mut ParseBudget,
    ) -> Option<()> {
        let is_keyword = |word: &[u8]| self.table.kind_ids.contains_key(word);
        let compacted = CompactedText::new(bytes, part, is_keyword);
        let first_new_node = self.nodes.len();
        let first_new_error = self.error_offsets.len();
        let earlier_too_deep = self.first_too_deep.take();
        self.parse_and_append(&compacted.bytes, budget)?;

        // All that was just added has offsets into the compacted text.
        for node in &mut self.nodes[first_new_node..] {
            let original = compacted.original_range(node.start..node.end);
            node.start = original.start;
            node.end = original.end;
        }
        for offset in &mut self.error_offsets[first_new_error..] {
            *offset = compacted.original_offset(*offset);
        }
        let new_too_deep = self.first_too_deep.map(|offset| compacted.original_offset(offset));
        self.first_too_deep = earlier_too_deep.or(new_too_deep);
        Some(())
    }

    fn parse_and_append(&mut self, bytes: &[u8], budget: &mut ParseBudget) -> Option<()> {
        let mut on_progress = |_: &tree_sitter::ParseState| budget.spend();
        let mut read_from = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.table.language).ok()?;
            let options = ParseOptions::new().progress_callback(&mut on_progress);
            parser.parse_with_options(&mut read_from, None, Some(options))
        })?;
        self.append_nodes(&parsed);
        Some(())
    }

    /// Copies tree-sitter's nodes in one walk of a cursor.
    fn append_nodes(&mut self, parsed: &tree_sitter::Tree) {
        let has_errors = parsed.root_node().has_error();
        let error_kind = self.table.error_kind_id();
        let mut cursor = parsed.walk();
        let mut ancestors: Vec<u32> = Vec::new();
        let mut previous = NO_SIBLING;
        loop {
            let node = cursor.node();
            if has_errors && (node.is_error() || node.is_missing()) {
                self.error_offsets.push(node.start_byte() as u32);
                // A missing node has no length, and must still count.
                self.bytes_in_error += node.byte_range().len() + 1;
            }

            let kind = node.kind_id().min(error_kind);
            let role = self.table.kind(kind).role;
            if role != NodeRole::Punctuation {
                let index = self.nodes.len() as u32;
                let start = node.start_byte() as u32;
                self.nodes.push(NodeData {
                    kind,
                    field: cursor.field_id().map_or(NO_FIELD, u16::from),
                    role,
                    start,
                    end: node.end_byte() as u32,
                    subtree_end: index + 1,
                    previous,
                });
                previous = index;
                if ancestors.len() == MAX_DEPTH {
                    self.first_too_deep.get_or_insert(start);
                } else if role == NodeRole::Named && cursor.goto_first_child() {
                    ancestors.push(index);
                    previous = NO_SIBLING;
                    continue;
                }
            }

            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop() else { return };
                cursor.goto_parent();
                self.nodes[parent as usize].subtree_end = self.nodes.len() as u32;
                previous = parent;
            }
        }
    }
}
