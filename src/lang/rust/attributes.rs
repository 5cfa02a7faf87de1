//! What stands before an item: doc comments, and attributes such as `derive` and `cfg`.

use super::cfg;
use super::nodes::unquoted;
use crate::lang::symbols::{block_comment_lines, documentation};
use crate::lang::syntax::Node;

#[derive(Default)]
pub struct Attributes<'t> {
    /// Whether a `#[cfg(…)]` leaves the item out of the build.
    pub is_inactive: bool,
    /// The value of `#[path = "…"]`.
    pub path: Option<&'t str>,
    /// The names in `#[derive(…)]`.
    pub derives: Vec<&'t str>,
    /// The attributes that the language itself does not define.
    pub of_libraries: Vec<Node<'t>>,
    doc_lines: Vec<&'t str>,
}

impl<'t> Attributes<'t> {
    pub fn before(item: Node<'t>) -> Self {
        let nearest_first: Vec<_> = item
            .preceding_siblings()
            .take_while(|node| node.is_comment() || node.is("attribute_item"))
            .collect();
        let mut attributes = Self::default();
        for node in nearest_first.into_iter().rev() {
            match node.first_child() {
                Some(attribute) => attributes.add_attribute(attribute),
                None => attributes.add_comment(node.text()),
            }
        }
        attributes
    }

    pub fn doc(&self) -> Option<String> {
        documentation(self.doc_lines.iter().copied())
    }

    fn add_comment(&mut self, text: &'t str) {
        // Four slashes start an ordinary comment.
        if let Some(line) = text.strip_prefix("///")
            && !line.starts_with('/')
        {
            self.doc_lines.push(line);
        }
        if let Some(lines) = block_comment_lines(text) {
            self.doc_lines.extend(lines);
        }
    }

    fn add_attribute(&mut self, attribute: Node<'t>) {
        let list = attribute.field("arguments");
        let arguments = attribute.field_children("arguments");
        match attribute.first_child().map_or("", Node::text) {
            "cfg" => self.is_inactive |= list.is_some_and(|list| !cfg::holds(list)),
            "derive" => self.derives.extend(arguments.map(Node::text)),
            "path" => self.path = attribute.field("value").map(unquoted),
            // `#[cfg_attr(unix, path = "unix.rs")]`
            "cfg_attr" if list.is_some_and(cfg::holds) => {
                if let Some(path) = arguments.skip_while(|token| token.text() != "path").nth(1) {
                    self.path = Some(unquoted(path));
                }
            }
            "allow" | "cfg_attr" | "cold" | "deny" | "deprecated" | "doc" | "expect" | "inline"
            | "must_use" | "non_exhaustive" | "repr" | "test" | "track_caller" | "warn" => {}
            _ => self.of_libraries.push(attribute),
        }
    }
}
