//! Reads the HTML between a template's pieces of code.
//!
//! Only the elements that lead somewhere in the application are kept: links, forms, scripts and
//! the like. Each becomes a call with a named argument for each address, and one for its method.

use std::ops::Range;

use super::template::{Delimiter, Template};
use crate::facts::{Builder, ExprId, SiteKind, SymbolId};
use crate::lang::lowered::LoweredFile;
use crate::lang::word_list::is_among_ignoring_case;

const ADDRESS_ATTRIBUTES: &str = "\
    href src action formaction poster data-src data-url data-href \
    hx-get hx-post hx-put hx-patch hx-delete";
const METHOD_ATTRIBUTES: &str = "method formmethod data-method data-turbo-method";
/// The elements whose content is not markup.
const RAW_TEXT_ELEMENTS: &str = "script style textarea";
/// A page with more links than this is an index that a tool wrote. The rest are left out.
const MAX_ELEMENTS: usize = 2000;
/// What each byte of a piece of code is replaced by, so that no quote or bracket in it counts.
const MASK: u8 = b'_';

struct Attribute<'t> {
    name: &'t str,
    value: Range<usize>,
}

struct Tag<'t> {
    name: &'t str,
    /// Where the name starts.
    offset: usize,
    /// Only the addresses and the method.
    attributes: Vec<Attribute<'t>>,
}

/// Reads a page of no known template language. What stands in double braces there is filled in by
/// a script, and so is unknown.
pub fn read_page(text: &str) -> LoweredFile {
    let mut template = Template::new(text, Builder::default());
    let mut openings = Delimiter::new(text, "{{");
    let mut closings = Delimiter::new(text, "}}");
    let mut offset = 0;
    while !template.is_full()
        && let Some(start) = openings.find_from(offset)
        && let Some(closing) = closings.find_from(start)
    {
        offset = closing + "}}".len();
        template.add_piece(start..offset, Some(ExprId::UNKNOWN));
    }
    finish(template)
}

/// Adds the markup of a template whose code has been read.
pub fn finish(mut template: Template) -> LoweredFile {
    template.close_all_blocks();
    let mut masked = template.text.as_bytes().to_vec();
    for piece in &template.pieces {
        masked[piece.range.clone()].fill(if piece.value.is_some() { MASK } else { b' ' });
    }
    let mut scanner = TagScanner { text: template.text, bytes: &masked, offset: 0 };
    let mut num_elements = 0;
    while num_elements < MAX_ELEMENTS
        && let Some(tag) = scanner.next_tag()
    {
        num_elements += usize::from(add_element(&mut template, &masked, &tag));
    }
    LoweredFile { partial: template.partial, ..LoweredFile::without_tree(template.builder) }
}

/// Returns false, and adds nothing, if the element has no address within the application.
fn add_element(template: &mut Template, masked: &[u8], tag: &Tag) -> bool {
    let is_method =
        |attribute: &Attribute| is_among_ignoring_case(attribute.name, METHOD_ATTRIBUTES);
    let has_local_address =
        |attribute: &Attribute| !is_method(attribute) && is_local(&masked[attribute.value.clone()]);
    if !tag.attributes.iter().any(has_local_address) {
        return false;
    }
    let mut arguments = Vec::new();
    for attribute in &tag.attributes {
        if is_method(attribute) || has_local_address(attribute) {
            let value = attribute_value(template, attribute.value.clone());
            arguments.push(template.named_argument(&attribute.name.to_ascii_lowercase(), value));
        }
    }
    let line = template.line_at(tag.offset);
    template.builder.owner = owner_at(template, tag.offset);
    template.builder.add_rule_call(
        SiteKind::Markup,
        &tag.name.to_ascii_lowercase(),
        arguments,
        line,
    );
    true
}

/// Whether an address names no other host or scheme, and some of its path is written out.
fn is_local(address: &[u8]) -> bool {
    let mut parts = address.split(|byte| b"?#".contains(byte));
    let path = parts.next().unwrap_or(address);
    let first_segment = path.split(|&byte| byte == b'/').next().unwrap_or(path);
    let is_elsewhere = path.starts_with(b"//") || first_segment.contains(&b':');
    !is_elsewhere && (path == b"/" || path.iter().any(u8::is_ascii_alphanumeric))
}

fn owner_at(template: &Template, offset: usize) -> Option<SymbolId> {
    let num_before = template.pieces.partition_point(|piece| piece.range.start < offset);
    template.pieces[..num_before].last()?.owner
}

/// The text of an attribute, joined with the values of the pieces of code in it.
fn attribute_value(template: &mut Template, range: Range<usize>) -> ExprId {
    let first = template.pieces.partition_point(|piece| piece.range.start < range.start);
    let last = template.pieces.partition_point(|piece| piece.range.start < range.end);
    let mut parts = Vec::new();
    let mut text_start = range.start;
    for index in first..last {
        let piece_range = template.pieces[index].range.clone();
        parts.extend(literal(template, text_start..piece_range.start));
        parts.extend(template.pieces[index].value);
        text_start = piece_range.end;
    }
    parts.extend(literal(template, text_start..range.end));
    match parts[..] {
        [only] => only,
        _ => template.builder.joined(ExprId::UNKNOWN, parts),
    }
}

fn literal(template: &mut Template, range: Range<usize>) -> Option<ExprId> {
    let line = template.line_at(range.start);
    let text = template.text.get(range).filter(|text| !text.is_empty())?;
    Some(template.builder.text(text, line))
}

/// Goes through the opening tags of a text. `bytes` is that text with its code masked.
struct TagScanner<'t, 'b> {
    text: &'t str,
    bytes: &'b [u8],
    offset: usize,
}

impl<'t> TagScanner<'t, '_> {
    fn next_tag(&mut self) -> Option<Tag<'t>> {
        loop {
            self.offset += memchr::memchr(b'<', self.rest())? + 1;
            if self.rest().starts_with(b"!--") {
                self.offset += memchr::memmem::find(self.rest(), b"-->")?;
            } else if self.rest().first()?.is_ascii_alphabetic() {
                return Some(self.read_tag());
            }
        }
    }

    fn read_tag(&mut self) -> Tag<'t> {
        let offset = self.offset;
        let mut tag = Tag { name: self.read_name(), offset, attributes: Vec::new() };
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
            if self.rest().first().is_none_or(|&byte| byte == b'>') {
                break;
            }
            let written_name = self.read_name();
            let is_htmx = written_name.starts_with("data-hx-");
            let name = if is_htmx { &written_name["data-".len()..] } else { written_name };
            if let Some(value) = self.read_value()
                && (is_among_ignoring_case(name, ADDRESS_ATTRIBUTES)
                    || is_among_ignoring_case(name, METHOD_ATTRIBUTES))
            {
                tag.attributes.push(Attribute { name, value });
            }
        }
        if is_among_ignoring_case(tag.name, RAW_TEXT_ELEMENTS) {
            self.skip_to_closing_tag(tag.name);
        }
        tag
    }

    /// Code that touches a name, as in `{% if new %}href="…"`, is no part of it.
    fn read_name(&mut self) -> &'t str {
        self.skip_while(|byte| byte == MASK);
        let range = self.skip_while(|byte| !byte.is_ascii_whitespace() && !b"/>=_".contains(&byte));
        self.text.get(range).unwrap_or_default()
    }

    /// Reads `="value"`, if that comes next.
    fn read_value(&mut self) -> Option<Range<usize>> {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        if !self.rest().starts_with(b"=") {
            return None;
        }
        self.offset += 1;
        self.skip_while(|byte| byte.is_ascii_whitespace());
        let Some(&quote @ (b'"' | b'\'')) = self.rest().first() else {
            return Some(self.skip_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'));
        };
        self.offset += 1;
        let value = self.skip_while(|byte| byte != quote);
        self.offset = self.bytes.len().min(self.offset + 1);
        Some(value)
    }

    fn skip_to_closing_tag(&mut self, name: &str) {
        let rest = self.rest();
        let is_closing = |&offset: &usize| {
            let written = rest[offset + "</".len()..].get(..name.len());
            written.is_some_and(|written| written.eq_ignore_ascii_case(name.as_bytes()))
        };
        self.offset +=
            memchr::memmem::find_iter(rest, b"</").find(is_closing).unwrap_or(rest.len());
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.offset;
        self.offset += self.rest().iter().take_while(|&&byte| is_skipped(byte)).count();
        start..self.offset
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.offset..]
    }
}
