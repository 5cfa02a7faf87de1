//! YAML. It is read as events and not as a tree, so that aliases are never expanded.

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::document::{Document, Entry, MAX_DEPTH, Node, NodeId, Scalar};
use crate::facts::Position;

/// The number that the parser gives in place of an anchor to a node that has none.
const NO_ANCHOR: usize = 0;

/// The entries of all the file's documents make one table.
pub fn parse(text: &str) -> Result<Document, String> {
    let mut parser = Parser::new_from_str(text);
    let mut reader = Reader::default();
    loop {
        let (event, marker) = parser.next_token().map_err(|error| error.to_string())?;
        match event {
            Event::StreamEnd => return Ok(reader.finish()),
            Event::MappingStart(anchor, _) => reader.open(CollectionKind::Mapping, anchor)?,
            Event::SequenceStart(anchor, _) => reader.open(CollectionKind::Sequence, anchor)?,
            Event::MappingEnd | Event::SequenceEnd => reader.close(),
            Event::Scalar(text, style, anchor, _) => {
                let position = position_of_scalar(marker, style);
                reader.add(Node::Scalar(Scalar { text, position }), anchor);
            }
            Event::Alias(anchor) => {
                let node = reader.anchors.get(&anchor).map_or(Node::Nothing, |&id| Node::Alias(id));
                reader.add(node, NO_ANCHOR);
            }
            _ => {}
        }
    }
}

fn position_of_scalar(marker: Marker, style: TScalarStyle) -> Position {
    let is_quoted = matches!(style, TScalarStyle::SingleQuoted | TScalarStyle::DoubleQuoted);
    // The parser counts columns from 0.
    let column = marker.col() as u32 + 1 + u32::from(is_quoted);
    Position { line: marker.line() as u32, column }
}

#[derive(Default)]
struct Reader {
    document: Document,
    /// The collections that have not ended yet, outermost first.
    open: Vec<Collection>,
    anchors: FxHashMap<usize, NodeId>,
    top_entries: Vec<Entry>,
}

struct Collection {
    kind: CollectionKind,
    anchor: usize,
    /// In a mapping, keys and values take turns.
    children: Vec<NodeId>,
}

enum CollectionKind {
    Mapping,
    Sequence,
}

impl Reader {
    fn open(&mut self, kind: CollectionKind, anchor: usize) -> Result<(), String> {
        if self.open.len() >= MAX_DEPTH {
            return Err(format!("nested more than {MAX_DEPTH} levels deep"));
        }
        self.open.push(Collection { kind, anchor, children: Vec::new() });
        Ok(())
    }

    fn close(&mut self) {
        let Some(Collection { kind, anchor, children }) = self.open.pop() else { return };
        match kind {
            CollectionKind::Sequence => self.add(Node::List(children), anchor),
            CollectionKind::Mapping if self.open.is_empty() => {
                self.top_entries.extend(self.entries(&children));
            }
            CollectionKind::Mapping => self.add(Node::Table(self.entries(&children)), anchor),
        }
    }

    /// An entry whose key is a collection is left out.
    fn entries(&self, children: &[NodeId]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &[key, value] in children.as_chunks().0 {
            if let Node::Scalar(key) = self.document.node(key) {
                entries.push(Entry { key: key.clone(), value });
            }
        }
        entries
    }

    fn add(&mut self, node: Node, anchor: usize) {
        let id = self.document.add(node);
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, id);
        }
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(id);
        }
    }

    fn finish(mut self) -> Document {
        if !self.top_entries.is_empty() {
            self.document.add(Node::Table(self.top_entries));
        }
        self.document
    }
}
