//! How a definition's syntax becomes a symbol, in every language.

use super::syntax::Node;
use crate::facts::{Builder, Marks, NameAddress, Symbol, SymbolId, SymbolKind};
use crate::text::{body, clip};

const MAX_SIGNATURE_BYTES: usize = 300;
const MAX_DOC_BYTES: usize = 1500;
/// Definitions nest and may share a line, so the same text is hashed for several of them. In all,
/// at most this many times a file's size is hashed.
const MAX_HASHED_FILE_SIZES: usize = 64;

/// A walk over one language's syntax tree that feeds a `Builder`.
pub trait Lowering: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Adds the symbol of a `definition`. Its signature is the text before `body`.
    fn define(
        &mut self,
        name: DefinedName,
        kind: SymbolKind,
        definition: Node,
        body: Option<Node>,
        doc: Option<String>,
    ) -> SymbolId {
        let header = definition.text_before(body);
        let symbol = new_symbol(name, kind, definition.end_line(), header, doc);
        self.builder().add_symbol(symbol)
    }

    /// Runs `lower` so that the sites and symbols that it adds belong to `owner`.
    /// If that is `None`, they belong to the current owner.
    fn with_owner<T>(&mut self, owner: Option<SymbolId>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let Some(owner) = owner else { return lower(self) };
        let prefix = self.builder().symbol_mut(owner).qualified_name.clone();
        let outer_owner = self.builder().owner.replace(owner);
        let result = self.with_name_prefix(prefix, lower);
        self.builder().owner = outer_owner;
        result
    }

    /// Like `with_owner`, for a test's block. Its title is no part of the names in it.
    fn in_test_block<T>(&mut self, block: SymbolId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer_owner = self.builder().owner.replace(block);
        let result = lower(self);
        self.builder().owner = outer_owner;
        result
    }

    /// Runs `lower` on the tree of `copy`, which was made from the slice `original` so that it
    /// parses by itself. The names in it get the columns that they have in `original`.
    fn in_copy<T>(&mut self, copy: &str, original: &str, lower: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.builder().name_count();
        let result = lower(self);
        self.builder().trace_names_to_original(start, copy, original);
        result
    }

    /// Runs `lower` for code that only repeats names, as a closing tag or a list of exports does.
    /// Its sites make no edges, but a rename changes them.
    fn as_repeat(&mut self, lower: impl FnOnce(&mut Self)) {
        let first_index = self.builder().facts().sites.len();
        lower(self);
        self.builder().mark_sites_as_repeats(first_index);
    }

    /// Runs `lower` so that the symbols that it adds are named `prefix.name`.
    fn with_name_prefix<T>(&mut self, prefix: String, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer_prefix = std::mem::replace(&mut self.builder().name_prefix, prefix);
        let result = lower(self);
        self.builder().name_prefix = outer_prefix;
        result
    }
}

/// A name, and the line that it is written on. If `text` is a slice of the file's text, the builder
/// finds its column too.
#[derive(Clone, Copy)]
pub struct DefinedName<'t> {
    pub text: &'t str,
    pub line: u32,
}

impl<'t> From<Node<'t>> for DefinedName<'t> {
    fn from(node: Node<'t>) -> Self {
        Self { text: node.text(), line: node.line() }
    }
}

/// Makes a symbol whose signature comes from `header`, the text of its definition before its body.
/// `Builder::add_symbol` and `Language::extract` fill in the remaining fields.
pub fn new_symbol(
    name: DefinedName,
    kind: SymbolKind,
    end_line: u32,
    header: &str,
    doc: Option<String>,
) -> Symbol {
    // A value has no body to end its header, and may run on for many lines.
    let is_value = matches!(kind, SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Field);
    let header = if is_value { header.lines().next().unwrap_or(header) } else { header };
    Symbol {
        name: name.text.to_owned(),
        qualified_name: String::new(),
        kind,
        parent: None,
        line: name.line,
        column: None,
        name_address: NameAddress::of(name.text),
        end_line: end_line.max(name.line),
        signature: signature_of(header),
        doc,
        body_hash: 0,
        branches: 0,
        marks: Marks::empty(),
    }
}

/// Makes the symbols that are added next belong to `owner`, or to the file if that is `None`.
pub fn set_owner(builder: &mut Builder, owner: Option<SymbolId>) {
    builder.name_prefix = match owner {
        Some(owner) => builder.symbol_mut(owner).qualified_name.clone(),
        None => String::new(),
    };
    builder.owner = owner;
}

/// By convention, a name such as `MAX_SIZE` is a constant, and any other is a variable.
pub fn variable_kind(name: &str) -> SymbolKind {
    let is_upper_case = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    if is_upper_case { SymbolKind::Constant } else { SymbolKind::Variable }
}

/// Puts a header on one line, without the punctuation that leads into the body.
fn signature_of(header: &str) -> String {
    let mut line = String::with_capacity(header.len().min(MAX_SIGNATURE_BYTES));
    for word in header.split_whitespace() {
        if word.starts_with(')') {
            // A list that was written on several lines may end in a comma.
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty() && !line.ends_with('(') {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > MAX_SIGNATURE_BYTES {
            break;
        }
    }
    let signature = line.trim_end_matches("=>").trim_end_matches([' ', ':', ';', '=', '{', ',']);
    clip(signature, MAX_SIGNATURE_BYTES)
}

/// Joins the lines of a comment, without their common indentation or the blank lines around them.
/// Returns `None` if nothing is left.
pub fn documentation<'t>(lines: impl Iterator<Item = &'t str> + Clone) -> Option<String> {
    // The first line follows the comment's opening mark, so its indentation says nothing.
    let later_lines = lines.clone().skip(1).filter(|line| !line.trim().is_empty());
    let margin = later_lines.map(indentation_of).min().unwrap_or(0);

    let mut text = String::new();
    for line in lines {
        let start = margin.min(indentation_of(line));
        text.push_str(line[start..].trim_end());
        text.push('\n');
        if text.len() > MAX_DOC_BYTES {
            break;
        }
    }
    let text = text.trim();
    if text.is_empty() { None } else { Some(clip(text, MAX_DOC_BYTES)) }
}

fn indentation_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The lines inside `/** … */`, without the stars that start them.
pub fn block_comment_lines(comment: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let inside = comment.strip_prefix("/**")?.strip_suffix("*/")?;
    Some(inside.lines().map(without_leading_star))
}

pub fn without_leading_star(line: &str) -> &str {
    line.trim_start().strip_prefix('*').unwrap_or(line)
}

/// Fills in `Symbol::body` with the hash of each symbol's lines.
/// Once a file has cost too much, each remaining symbol gets its length in place of a hash.
pub fn hash_bodies(outline: &mut [Symbol], lines: &body::Lines, file_bytes: usize) {
    let mut bytes_left = MAX_HASHED_FILE_SIZES * file_bytes;
    for symbol in outline {
        let source = lines.span(symbol.line, symbol.end_line);
        bytes_left = bytes_left.saturating_sub(source.len());
        symbol.body_hash =
            if bytes_left > 0 { body::hash(source, &symbol.name) } else { source.len() as i64 };
    }
}
