//! One node of a `Tree`: its kind, its text, and the ways to reach other nodes from it.

use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::ops::Range;

use super::kinds::{NodeCategory, NodeRole};
use super::tree::{NO_SIBLING, NodeData, Tree};

/// `text_without` stops after about this much text, which is more than any signature keeps.
const MAX_HEADER_BYTES: u32 = 2000;

/// A handle to a node. Only the nodes of one tree can be compared.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl Tree<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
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
    #[inline]
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.index as usize]
    }

    /// Another node of the same tree.
    #[inline]
    fn node_at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }

    /// The node's number in its tree, in the order of the text.
    pub fn index(self) -> usize {
        self.index as usize
    }

    // What the node is

    #[inline]
    pub fn kind(self) -> &'static str {
        &self.tree.table.kind(self.data().kind).name
    }

    #[inline]
    pub fn is(self, kind: &str) -> bool {
        names_equal(self.kind(), kind)
    }

    pub fn category(self) -> NodeCategory {
        self.tree.table.kind(self.data().kind).category
    }

    /// Whether the node is neither a token nor a comment.
    pub fn is_named(self) -> bool {
        self.data().role == NodeRole::Named
    }

    pub fn is_comment(self) -> bool {
        self.data().role == NodeRole::Comment
    }

    /// The name of the field that this node fills in its parent. It is empty if there is none.
    #[inline]
    pub fn field_name(self) -> &'static str {
        &self.tree.table.field_names[usize::from(self.data().field)]
    }

    // Its text and position

    pub fn byte_range(self) -> Range<usize> {
        self.data().start as usize..self.data().end as usize
    }

    #[inline]
    pub fn text(self) -> &'t str {
        self.tree.slice(self.data().start, self.data().end)
    }

    /// This node's text up to where `stop` starts, or all of it.
    pub fn text_before(self, stop: Option<Node>) -> &'t str {
        self.tree.slice(self.data().start, self.end_before(stop))
    }

    /// Like `text_before`, without the descendants that `is_left_out` accepts.
    /// A long text is cut short.
    pub fn text_without(self, stop: Option<Node>, is_left_out: impl Fn(Node) -> bool) -> String {
        let end = self.end_before(stop);
        let mut text = String::new();
        let mut copy_from = self.data().start;
        let mut index = self.index + 1;
        while let Some(descendant) = self.tree.nodes.get(index as usize)
            && descendant.start < end.min(copy_from + MAX_HEADER_BYTES)
        {
            if is_left_out(self.node_at(index)) {
                text.push_str(self.tree.slice(copy_from, descendant.start));
                copy_from = descendant.end;
            }
            let was_skipped = copy_from > descendant.start;
            index = if was_skipped { descendant.subtree_end } else { index + 1 };
        }
        let rest = self.tree.slice(copy_from, end);
        text.push_str(&rest[..rest.floor_char_boundary(MAX_HEADER_BYTES as usize)]);
        text.trim_start().to_owned()
    }

    fn end_before(self, stop: Option<Node>) -> u32 {
        match stop {
            Some(stop) => stop.data().start,
            None => self.data().end,
        }
    }

    /// The text from this node's start to the end of `last`.
    pub fn text_through(self, last: Node) -> &'t str {
        self.tree.slice(self.data().start, last.data().end)
    }

    /// The text between this node's end and the start of `next`.
    pub fn text_until(self, next: Node) -> &'t str {
        self.tree.slice(self.data().end, next.data().start)
    }

    pub fn line(self) -> u32 {
        self.tree.line_at(self.data().start)
    }

    /// The line of the node's last character that is not white space.
    pub fn end_line(self) -> u32 {
        let last_byte = self.text().trim_end().len().saturating_sub(1);
        self.tree.line_at(self.data().start + last_byte as u32)
    }

    /// Whether only indentation stands before this node on its line.
    pub fn starts_its_line(self) -> bool {
        let before = self.tree.slice(0, self.data().start);
        let last_other_byte = before.bytes().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        matches!(last_other_byte, None | Some(b'\n'))
    }

    // Its children

    /// Every child, including tokens and comments.
    #[inline]
    pub fn all_children(self) -> impl Iterator<Item = Node<'t>> + Clone {
        let end = self.data().subtree_end;
        let child_at = move |index: u32| if index < end { Some(self.node_at(index)) } else { None };
        successors(child_at(self.index + 1), move |child| child_at(child.data().subtree_end))
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> + Clone {
        self.all_children().filter(|child| child.is_named())
    }

    /// The first named child.
    pub fn first_child(self) -> Option<Node<'t>> {
        self.children().next()
    }

    /// The first named child of this kind.
    #[inline]
    pub fn child_of_kind(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|child| child.is(kind))
    }

    /// The named children of this kind.
    #[inline]
    pub fn children_of_kind(self, kind: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.is(kind))
    }

    /// The named children of the first child of this kind, such as the items of a list.
    #[inline]
    pub fn children_inside(self, kind: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.child_of_kind(kind).into_iter().flat_map(Node::children)
    }

    /// The first child that fills a field. It may be a token.
    #[inline]
    pub fn field(self, name: &str) -> Option<Node<'t>> {
        self.all_children().find(|child| names_equal(child.field_name(), name))
    }

    /// All the named children that fill a field.
    pub fn fields(self, name: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| names_equal(child.field_name(), name))
    }

    /// The named children of the node that fills a field, if one does.
    pub fn field_children(self, name: &str) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        self.field(name).into_iter().flat_map(Node::children)
    }

    /// The text of the node that fills a field. It is empty if none does.
    #[inline]
    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Node::text)
    }

    /// Whether a child is this keyword or operator.
    #[inline]
    pub fn has_token(self, token: &str) -> bool {
        self.all_children().any(|child| child.data().role == NodeRole::Token && child.is(token))
    }

    /// This node and every node under it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        (self.index..self.data().subtree_end).map(move |index| self.node_at(index))
    }

    // Its siblings

    /// The siblings before this node, nearest first, including tokens and comments.
    pub fn preceding_siblings(self) -> impl Iterator<Item = Node<'t>> {
        successors(self.previous_sibling(), |sibling| sibling.previous_sibling())
    }

    /// The siblings after this node, nearest first, including tokens and comments.
    pub fn following_siblings(self) -> impl Iterator<Item = Node<'t>> {
        successors(self.next_sibling(), |sibling| sibling.next_sibling())
    }

    /// Like `preceding_siblings`. But a grammar puts the comments above a body's first statement
    /// outside that body, so if the parent starts with this node, these are the parent's siblings.
    pub fn leading_nodes(self) -> impl Iterator<Item = Node<'t>> {
        let is_first_child = self.index > 0 && self.data().previous == NO_SIBLING;
        if is_first_child {
            let parent = self.node_at(self.index - 1);
            if parent.data().start == self.data().start {
                return parent.preceding_siblings();
            }
        }
        self.preceding_siblings()
    }

    fn previous_sibling(self) -> Option<Self> {
        match self.data().previous {
            NO_SIBLING => None,
            index => Some(self.node_at(index)),
        }
    }

    fn next_sibling(self) -> Option<Self> {
        let index = self.data().subtree_end;
        let next = self.tree.nodes.get(index as usize)?;
        if next.previous == self.index { Some(self.node_at(index)) } else { None }
    }
}

/// Names of one length mostly differ in their first byte, which saves a call to compare the rest.
#[inline]
fn names_equal(left: &str, right: &str) -> bool {
    left.len() == right.len() && left.bytes().next() == right.bytes().next() && left == right
}
