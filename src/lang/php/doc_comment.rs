//! The tags of a doc comment that give types, such as `@param` and `@return`.

use super::types::{lower_documented_type, split_outside_brackets};
use crate::lang::class_based::{Construct, DefinedName, Pattern, TypeParameter, Variable};
use crate::lang::syntax::Node;

/// The `/** … */` right before a node. Where there is none, it has no tags.
#[derive(Clone, Copy)]
pub struct DocComment<'t> {
    comment: Option<Node<'t>>,
}

/// One line such as `@param Cart $cart The cart to empty`.
#[derive(Clone, Copy)]
struct Tag<'t> {
    /// The word after the tag's name. Inside brackets it may have spaces.
    type_text: &'t str,
    /// The rest of the line.
    rest: &'t str,
    line: u32,
}

impl<'t> DocComment<'t> {
    pub fn before(node: Node<'t>) -> Self {
        let previous = node.preceding_siblings().next();
        let comment = previous.filter(|node| node.is_comment() && node.text().starts_with("/**"));
        Self { comment }
    }

    fn tags(self, name: &'static str) -> impl Iterator<Item = Tag<'t>> {
        let text = self.comment.map_or("", Node::text);
        let first_line = self.comment.map_or(0, Node::line);
        text.lines().zip(first_line..).filter_map(move |(text, line)| Tag::parse(name, text, line))
    }

    /// The type of the last tag with this name.
    pub fn tag_type(self, tag_name: &'static str) -> Option<Construct<'t>> {
        self.tags(tag_name).last().map(Tag::lower_type)
    }

    /// The type of the last tag with this name that is about `variable`, which includes its `$`.
    pub fn variable_type(self, tag_name: &'static str, variable: &str) -> Option<Construct<'t>> {
        self.tags(tag_name).filter(|tag| tag.is_about(variable)).last().map(Tag::lower_type)
    }

    /// `@template T of Base`
    pub fn type_parameters(self) -> Vec<TypeParameter<'t>> {
        let mut parameters = Vec::new();
        for tag in self.tags("template") {
            let mut bounds = Vec::new();
            if let Some(rest) = tag.rest.strip_prefix("of ") {
                bounds.push(lower_documented_type(first_type(rest), tag.line));
            }
            parameters.push(TypeParameter { name: tag.type_text, bounds });
        }
        parameters
    }

    /// The base with this name, if a tag such as `@extends Base<Item>` gives its type arguments.
    pub fn base(self, name: &str) -> Option<Construct<'t>> {
        let mut tags = self.tags("extends").chain(self.tags("implements")).chain(self.tags("use"));
        // A comment may spell out a namespace that the code imports.
        let tag = tags.find(|tag| {
            let path = tag.type_text.split('<').next().unwrap_or(tag.type_text);
            path == name || (path.starts_with('\\') && path.rsplit('\\').next() == Some(name))
        })?;
        Some(tag.lower_type())
    }

    /// `@property Cart $cart`: the members that a class has only through its magic methods.
    pub fn properties(self) -> impl Iterator<Item = Construct<'t>> {
        self.tags("property").chain(self.tags("property-read")).filter_map(|tag| {
            let text = tag.rest.strip_prefix('$')?.split_whitespace().next()?;
            let name = DefinedName { text, line: tag.line };
            Some(Variable::local(Pattern::Name(name), Some(tag.lower_type()), None))
        })
    }
}

impl<'t> Tag<'t> {
    /// Reads one line if it has the tag `name`, or PHPStan's or Psalm's variant of that tag.
    fn parse(name: &str, text: &'t str, line: u32) -> Option<Self> {
        let (_, after_at) = text.split_once('@')?;
        let (full_name, arguments) = after_at.split_once(char::is_whitespace)?;
        let plain_name = full_name
            .trim_start_matches("phpstan-")
            .trim_start_matches("psalm-")
            .trim_end_matches("-covariant");
        if plain_name != name {
            return None;
        }
        let arguments = arguments.trim_start();
        let type_text = first_type(arguments);
        let rest = arguments[type_text.len()..].trim_start();
        Some(Self { type_text, rest, line })
    }

    /// The variable may be written `...$items` or `&$items`, and `*/` may follow it directly.
    fn is_about(self, variable: &str) -> bool {
        self.rest.trim_start_matches(['.', '&']).split([' ', '*']).next() == Some(variable)
    }

    fn lower_type(self) -> Construct<'t> {
        lower_documented_type(self.type_text, self.line)
    }
}

/// The type that `text` starts with.
fn first_type(text: &str) -> &str {
    split_outside_brackets(text, ' ').next().unwrap_or(text)
}
