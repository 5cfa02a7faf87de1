//! JSON, with the comments and trailing commas that settings files often have.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::document::{Document, Entry, Node, NodeId};
use super::locator::Locator;

pub fn parse(text: &str) -> Result<Document, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    let mut document = Document::default();
    if let Some(root) = parsed.map_err(|error| error.to_string())?.value {
        add_value(&mut document, &mut Locator::new(text), root);
    }
    Ok(document)
}

/// The parser limits the depth of this recursion.
fn add_value(document: &mut Document, locator: &mut Locator, value: Value) -> NodeId {
    let start = value.start();
    let node = match value {
        Value::StringLit(string) => Node::Scalar(locator.scalar(string.value, start)),
        Value::NumberLit(number) => Node::Scalar(locator.scalar(number.value, start)),
        Value::BooleanLit(flag) => Node::Scalar(locator.scalar(flag.value.to_string(), start)),
        Value::NullKeyword(_) => Node::Nothing,
        Value::Array(array) => {
            let items = array.elements.into_iter();
            Node::List(items.map(|item| add_value(document, locator, item)).collect())
        }
        Value::Object(object) => {
            let mut entries = Vec::new();
            for property in object.properties {
                let key = locator.scalar(property.name.into_string(), property.range.start);
                entries.push(Entry { key, value: add_value(document, locator, property.value) });
            }
            Node::Table(entries)
        }
    };
    document.add(node)
}
