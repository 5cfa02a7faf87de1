//! A parsed file, copied out of tree-sitter in one cursor walk.
//!
//! The copy is a flat array, so lowering can look at children and fields as often as it likes
//! without crossing into C. It is also the one place that bounds nesting.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use tree_sitter::{ParseOptions, Parser};

use super::shape::Sense;

/// Syntax nested deeper than this is left out, so that no recursion over it can overflow a stack.
const MAX_DEPTH: usize = 1000;
/// tree-sitter reports progress every 100 operations, and clean code takes under one a byte.
/// Counting them rather than seconds gives the same index on every machine.
const PROGRESS_REPORTS_PER_KB: usize = 400;
/// Tokens that no lowering asks about.
const PUNCTUATION: [&str; 10] = ["(", ")", "[", "]", "{", "}", ",", ".", ":", ";"];
/// Comments whose kind does not say so.
const OTHER_COMMENTS: [&str; 3] = ["haddock", "marginalia", "groovy_doc"];

pub struct Grammar {
    source: Source,
    repair: Option<Repair>,
    tables: OnceLock<Tables>,
}

enum Source {
    Linked(fn() -> tree_sitter::Language),
    #[cfg(feature = "language-pack")]
    Loaded(tree_sitter::Language),
}

/// Rewrites text that parsed with errors, in place, and says whether the text itself was at fault
/// rather than the grammar. The result is used if less of it is in error.
type Repair = fn(&mut [u8]) -> bool;

struct Tables {
    language: tree_sitter::Language,
    kinds: Vec<(Box<str>, Role)>,
    /// By kind.
    senses: Vec<Sense>,
    fields: Vec<Box<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Named,
    Token,
    Comment,
    Punctuation,
}

impl Grammar {
    pub const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self { source: Source::Linked(load), repair: None, tables: OnceLock::new() }
    }

    pub const fn repairing(load: fn() -> tree_sitter::Language, repair: Repair) -> Self {
        Self { source: Source::Linked(load), repair: Some(repair), tables: OnceLock::new() }
    }

    #[cfg(feature = "language-pack")]
    pub fn loaded(language: tree_sitter::Language) -> Self {
        Self { source: Source::Loaded(language), repair: None, tables: OnceLock::new() }
    }

    pub fn language(&self) -> tree_sitter::Language {
        self.tables().language.clone()
    }

    /// Whether some kind of node, or some field, has this name.
    pub fn has_name(&self, name: &str) -> bool {
        let Tables { kinds, fields, .. } = self.tables();
        kinds.iter().map(|(kind, _)| kind).chain(fields).any(|known| **known == *name)
    }

    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| {
            let language = match &self.source {
                Source::Linked(load) => load(),
                #[cfg(feature = "language-pack")]
                Source::Loaded(language) => language.clone(),
            };
            let describe = |id: u16| {
                let kind = language.node_kind_for_id(id).unwrap_or_default();
                let role = match language.node_kind_is_named(id) {
                    true if kind.ends_with("comment") || OTHER_COMMENTS.contains(&kind) => Role::Comment,
                    true if kind == "line_continuation" => Role::Punctuation,
                    true => Role::Named,
                    false if PUNCTUATION.contains(&kind) => Role::Punctuation,
                    false => Role::Token,
                };
                (kind.into(), role)
            };
            let mut kinds: Vec<(Box<str>, _)> =
                (0..language.node_kind_count() as u16).map(describe).collect();
            kinds.push(("ERROR".into(), Role::Named));
            let field = |id| language.field_name_for_id(id).unwrap_or_default().into();
            let fields = (0..=language.field_count() as u16).map(field).collect();
            let senses = kinds.iter().map(|(kind, role)| Sense::of(kind, *role == Role::Named)).collect();
            Tables { language, kinds, senses, fields }
        })
    }
}

pub struct Tree<'s> {
    text: &'s str,
    tables: &'static Tables,
    /// In document order; a node's descendants follow it.
    nodes: Vec<Entry>,
    newlines: Vec<u32>,
    first_line: u32,
    /// Where each error starts, in order.
    errors: Vec<u32>,
    bytes_in_error: usize,
    first_too_deep: Option<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: u16,
    field: u16,
    role: Role,
    start: u32,
    end: u32,
    /// The index after this node's last descendant.
    after: u32,
    /// The sibling before this node, or 0.
    previous: u32,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl<'s> Tree<'s> {
    /// Parses `text`, which starts at `first_line` of its file. `None` if that takes too much work.
    pub fn parse(grammar: &'static Grammar, text: &'s str, first_line: u32) -> Option<Self> {
        let tree = Self::parse_as(grammar, text, text.as_bytes(), first_line)?;
        let Some(repair) = grammar.repair.filter(|_| !tree.is_clean()) else { return Some(tree) };
        let mut repaired = text.as_bytes().to_vec();
        let was_broken = repair(&mut repaired);
        let second = (repaired != text.as_bytes())
            .then(|| Self::parse_as(grammar, text, &repaired, first_line))
            .flatten();
        Some(match second.filter(|second| second.bytes_in_error < tree.bytes_in_error) {
            Some(second) if was_broken => {
                let first_change =
                    text.bytes().zip(repaired).position(|(old, new)| old != new).map(|offset| offset as u32);
                let mut errors = second.errors;
                errors.extend(first_change);
                errors.sort_unstable();
                Self { errors, ..second }
            }
            second => second.unwrap_or(tree),
        })
    }

    /// Parses `bytes`, and takes the result as the tree of `text`, which has the same offsets.
    pub fn parse_as(grammar: &'static Grammar, text: &'s str, bytes: &[u8], first_line: u32) -> Option<Self> {
        let tables = grammar.tables();
        let mut allowance = PROGRESS_REPORTS_PER_KB * (text.len() / 1024 + 4);
        let mut spend = |_: &tree_sitter::ParseState| {
            allowance = allowance.saturating_sub(1);
            if allowance == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&tables.language).ok()?;
            let mut read = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
            parser.parse_with_options(
                &mut read,
                None,
                Some(ParseOptions::new().progress_callback(&mut spend)),
            )
        })?;
        let newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset as u32).collect();
        let nodes = Vec::with_capacity(text.len() / 6);
        let mut tree = Self {
            text,
            tables,
            nodes,
            newlines,
            first_line,
            errors: Vec::new(),
            bytes_in_error: 0,
            first_too_deep: None,
        };
        tree.copy(&parsed);
        Some(tree)
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
        let has_errors = parsed.root_node().has_error();
        let error_kind = self.tables.kinds.len() as u16 - 1;
        let mut cursor = parsed.walk();
        let mut open: Vec<u32> = Vec::new();
        let mut previous = 0;
        loop {
            let node = cursor.node();
            let kind = node.kind_id().min(error_kind);
            let role = self.tables.kinds[kind as usize].1;
            if has_errors && (node.is_error() || node.is_missing()) {
                self.errors.push(node.start_byte() as u32);
                self.bytes_in_error += node.byte_range().len() + 1;
            }
            if role != Role::Punctuation {
                let index = self.nodes.len() as u32;
                let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
                let field = cursor.field_id().map_or(0, u16::from);
                self.nodes.push(Entry { kind, field, role, start, end, after: index + 1, previous });
                previous = index;
                if open.len() == MAX_DEPTH {
                    self.first_too_deep.get_or_insert(start);
                } else if role == Role::Named && cursor.goto_first_child() {
                    open.push(index);
                    previous = 0;
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                cursor.goto_parent();
                self.nodes[parent as usize].after = self.nodes.len() as u32;
                previous = parent;
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    pub fn is_clean(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn error_lines(&self) -> Vec<u32> {
        self.errors.iter().map(|&offset| self.line_at(offset)).collect()
    }

    /// Why this tree may lack some of the text.
    pub fn fault(&self) -> Option<String> {
        match (self.errors.first().copied(), self.first_too_deep) {
            (Some(offset), _) => Some(format!("syntax error at line {}", self.line_at(offset))),
            (_, Some(offset)) => {
                Some(format!("nested more than {MAX_DEPTH} deep at line {}", self.line_at(offset)))
            }
            _ => None,
        }
    }

    fn line_at(&self, offset: u32) -> u32 {
        self.first_line + self.newlines.partition_point(|&newline| newline < offset) as u32
    }

    fn slice(&self, start: u32, end: u32) -> &'s str {
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.nodes[self.index as usize]
    }

    pub fn kind(self) -> &'static str {
        &self.tree.tables.kinds[self.entry().kind as usize].0
    }

    pub fn sense(self) -> Sense {
        self.tree.tables.senses[self.entry().kind as usize]
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn is_named(self) -> bool {
        self.entry().role == Role::Named
    }

    pub fn is_comment(self) -> bool {
        self.entry().role == Role::Comment
    }

    pub fn text(self) -> &'t str {
        self.tree.slice(self.entry().start, self.entry().end)
    }

    /// This node's text up to where `end` starts, or all of it.
    pub fn text_before(self, end: Option<Node>) -> &'t str {
        self.tree.slice(self.entry().start, end.map_or(self.entry().end, |end| end.entry().start))
    }

    /// Like `text_before`, without the nodes that `is_aside` accepts, and cut once it is longer than any signature.
    pub fn text_without(self, end: Option<Node>, is_aside: impl Fn(Node) -> bool) -> String {
        const ENOUGH: u32 = 2000;
        let end = end.map_or(self.entry().end, |end| end.entry().start);
        let (mut text, mut from, mut index) = (String::new(), self.entry().start, self.index + 1);
        while let Some(entry) =
            self.tree.nodes.get(index as usize).filter(|entry| entry.start < end.min(from + ENOUGH))
        {
            if is_aside(Node { index, ..self }) {
                text.push_str(self.tree.slice(from, entry.start));
                from = entry.end;
            }
            index = if from > entry.start { entry.after } else { index + 1 };
        }
        let rest = self.tree.slice(from, end);
        text.push_str(&rest[..rest.floor_char_boundary(ENOUGH as usize)]);
        text.trim_start().to_owned()
    }

    /// The text from this node's start to the end of `last`.
    pub fn text_through(self, last: Node) -> &'t str {
        self.tree.slice(self.entry().start, last.entry().end)
    }

    /// The text between this node's end and the start of `next`.
    pub fn text_until(self, next: Node) -> &'t str {
        self.tree.slice(self.entry().end, next.entry().start)
    }

    pub fn line(self) -> u32 {
        self.tree.line_at(self.entry().start)
    }

    /// Whether only indentation stands before it on its line.
    pub fn starts_line(self) -> bool {
        let before = self.tree.slice(0, self.entry().start).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    pub fn end_line(self) -> u32 {
        self.tree.line_at(self.entry().start + self.text().trim_end().len().saturating_sub(1) as u32)
    }

    /// The name of the field that this node fills in its parent, or nothing.
    pub fn field_name(self) -> &'static str {
        &self.tree.tables.fields[self.entry().field as usize]
    }

    /// Whether only indentation stands before this node.
    pub fn starts_its_line(self) -> bool {
        let before = self.tree.slice(0, self.entry().start);
        before.bytes().rev().find(|byte| !b" \t".contains(byte)).is_none_or(|byte| byte == b'\n')
    }

    /// Every child, with tokens and comments.
    pub fn parts(self) -> impl Iterator<Item = Node<'t>> + Clone {
        let (tree, end) = (self.tree, self.entry().after);
        let within = move |index: u32| (index < end).then_some(Node { tree, index });
        std::iter::successors(within(self.index + 1), move |node| within(node.entry().after))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> + Clone {
        self.parts().filter(|node| node.is_named())
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|node| node.is(kind))
    }

    pub fn field(self, name: &str) -> Option<Node<'t>> {
        self.parts().find(|node| node.field_name() == name)
    }

    pub fn fields(self, name: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |node| node.field_name() == name)
    }

    /// The children of a field, if it is there.
    pub fn children_of(self, field: &str) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        self.field(field).into_iter().flat_map(Node::children)
    }

    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Node::text)
    }

    pub fn has_token(self, token: &str) -> bool {
        self.parts().any(|node| node.entry().role == Role::Token && node.is(token))
    }

    /// The siblings before this node, nearest first, with tokens and comments.
    pub fn preceding(self) -> impl Iterator<Item = Node<'t>> {
        let before = |node: &Node<'t>| {
            Some(node.entry().previous).filter(|&index| index != 0).map(|index| Node { index, ..*node })
        };
        std::iter::successors(before(&self), before)
    }

    /// Like `preceding`, but for the first child of a body that starts with it, what precedes that body.
    pub fn leading(self) -> impl Iterator<Item = Node<'t>> {
        let parent = self
            .index
            .checked_sub(1)
            .filter(|_| self.entry().previous == 0)
            .map(|index| Node { index, ..self });
        parent.filter(|parent| parent.entry().start == self.entry().start).unwrap_or(self).preceding()
    }

    /// The siblings after this node, nearest first, with tokens and comments.
    pub fn following(self) -> impl Iterator<Item = Node<'t>> {
        let after = |node: &Node<'t>| {
            let index = node.entry().after;
            (node.tree.nodes.get(index as usize)?.previous == node.index).then_some(Node { index, ..*node })
        };
        std::iter::successors(after(&self), after)
    }

    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        (self.index..self.entry().after).map(move |index| Node { index, ..self })
    }
}
