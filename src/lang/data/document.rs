//! The tree of keys and values that every data format is read into.

use crate::facts::Position;

/// A document that is nested more deeply than this is not read.
pub const MAX_DEPTH: usize = 128;

/// The nodes of a data file. A node comes after all that it holds, so the last is the root.
#[derive(Debug, Default)]
pub struct Document {
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NodeId(usize);

#[derive(Debug)]
pub enum Node {
    Scalar(Scalar),
    List(Vec<NodeId>),
    Table(Vec<Entry>),
    /// Another place of an earlier node. It is never copied, since a few lines of aliases can stand
    /// for gigabytes.
    Alias(NodeId),
    /// A null, or a value that is not kept.
    Nothing,
}

#[derive(Debug)]
pub struct Entry {
    pub key: Scalar,
    pub value: NodeId,
}

/// A string, a number or a boolean.
#[derive(Debug, Clone)]
pub struct Scalar {
    pub text: String,
    /// Where its first character is written, after any quote.
    pub position: Position,
}

impl Document {
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// A document of keys that hold nothing.
    pub fn of_keys(keys: impl IntoIterator<Item = Scalar>) -> Self {
        let mut document = Self::default();
        let value = document.add(Node::Nothing);
        document.add(Node::Table(keys.into_iter().map(|key| Entry { key, value }).collect()));
        document
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> Option<&Node> {
        self.nodes.last()
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0
    }
}
