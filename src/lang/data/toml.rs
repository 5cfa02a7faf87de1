//! TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Document, Entry, Node, NodeId};
use super::locator::Locator;

pub fn parse(text: &str) -> Result<Document, String> {
    let root = DeTable::parse(text).map_err(|error| error.message().to_owned())?;
    let mut reader = Reader { text, document: Document::default(), locator: Locator::new(text) };
    let root = reader.table(root.get_ref());
    reader.document.add(root);
    Ok(reader.document)
}

/// The parser limits the depth to which its methods call each other.
struct Reader<'t> {
    text: &'t str,
    document: Document,
    locator: Locator<'t>,
}

impl Reader<'_> {
    fn table(&mut self, table: &DeTable) -> Node {
        let mut in_order: Vec<_> = table.iter().collect();
        in_order.sort_by_key(|(key, _)| key.span().start);
        let mut entries = Vec::new();
        for (key, value) in in_order {
            let key = self.locator.scalar(key.get_ref().as_ref(), key.span().start);
            entries.push(Entry { key, value: self.add_value(value) });
        }
        Node::Table(entries)
    }

    fn add_value(&mut self, value: &Spanned<DeValue>) -> NodeId {
        let start = value.span().start;
        let node = match value.get_ref() {
            DeValue::Table(table) => self.table(table),
            DeValue::Array(items) => {
                Node::List(items.iter().map(|item| self.add_value(item)).collect())
            }
            DeValue::String(string) => Node::Scalar(self.locator.scalar(string.as_ref(), start)),
            _ => {
                let written = self.text.get(value.span()).unwrap_or_default();
                Node::Scalar(self.locator.scalar(written, start))
            }
        };
        self.document.add(node)
    }
}
