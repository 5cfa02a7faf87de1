//! Reads ERB. Its code is parsed as one Ruby program, in which all else has been blanked out.

use std::ops::Range;

use super::markup;
use super::template::{Delimiter, Template};
use super::tokens::{TokenKind, Tokens};
use crate::facts::{Argument, ExprId};
use crate::lang::components::push_blanks;
use crate::lang::lowered::LoweredFile;
use crate::lang::ruby;

struct Tag {
    whole: Range<usize>,
    /// It is `None` for a comment.
    code: Option<Range<usize>>,
}

pub fn read(text: &str) -> Result<LoweredFile, String> {
    let tags = find_tags(text);
    let program = program(text, &tags);
    let LoweredFile { mut builder, partial, summary } = ruby::read_template(&program)?;
    builder.locate_names(&program);
    let mut template = Template::new(text, builder);
    for tag in tags {
        if tag.code.is_none() {
            add_strict_locals(&mut template, tag.whole.clone());
        }
        template.add_piece(tag.whole, tag.code.map(|_| ExprId::UNKNOWN));
    }
    // The limit on pieces is for readers that lower them one by one. Ruby's parser has its own.
    Ok(LoweredFile { partial, summary, ..markup::finish(template) })
}

/// A comment such as `<%# locals: (order:, size: 1) %>` lists the variables that a partial takes.
/// Each gives the directive `locals(name)`.
fn add_strict_locals(template: &mut Template, comment: Range<usize>) {
    let mut tokens = Tokens::new(template.text, comment.start + "<%".len()..comment.end);
    if !tokens.skip("#") {
        return;
    }
    let Some(keyword) = tokens.take_if(|token| token.is("locals")) else { return };
    let mut depth = 0_usize;
    let mut starts_parameter = false;
    while let Some(token) = tokens.take() {
        if starts_parameter && token.kind == TokenKind::Word {
            let arguments = vec![Argument::positional(template.text_of(token))];
            template.add_directive(keyword, arguments);
        } else if token.is("(") || token.is("[") || token.is("{") {
            depth += 1;
        } else if token.is(")") || token.is("]") || token.is("}") {
            depth = depth.saturating_sub(1);
        }
        starts_parameter = depth == 1 && (token.is("(") || token.is("{") || token.is(","));
    }
}

fn find_tags(text: &str) -> Vec<Tag> {
    let mut openings = Delimiter::new(text, "<%");
    let mut closings = Delimiter::new(text, "%>");
    let mut tags = Vec::new();
    let mut offset = 0;
    while let Some(start) = openings.find_from(offset)
        && let Some(closing) = closings.find_from(start + "<%".len())
    {
        let inside = &text[start + "<%".len()..closing];
        offset = closing + "%>".len();
        // `<%%` stands for the two characters themselves, as in a template that writes another.
        if inside.starts_with(['#', '%']) {
            tags.push(Tag { whole: start..offset, code: None });
            continue;
        }
        let code = inside.trim_start_matches(['=', '-']);
        let code_start = closing - code.len();
        let code = without_final_comment(code.strip_suffix('-').unwrap_or(code));
        tags.push(Tag { whole: start..offset, code: Some(code_start..code_start + code.len()) });
    }
    tags
}

/// A comment on a tag's last line ends with the tag, where Ruby would let it run on over the next.
fn without_final_comment(code: &str) -> &str {
    let line_start = code.rfind('\n').map_or(0, |line_break| line_break + 1);
    let bytes = code.as_bytes();
    let mut open_quote = None;
    for offset in line_start..bytes.len() {
        let previous = if offset == 0 { b' ' } else { bytes[offset - 1] };
        let byte = bytes[offset];
        // The line may be the end of a string that started on an earlier one.
        let is_interpolation = bytes[offset..].starts_with(b"#{");
        match open_quote {
            Some(quote) if byte == quote && previous != b'\\' => open_quote = None,
            Some(_) => {}
            None if matches!(byte, b'"' | b'\'') => open_quote = Some(byte),
            None if byte == b'#' && previous.is_ascii_whitespace() && !is_interpolation => {
                return &code[..offset];
            }
            None => {}
        }
    }
    code
}

/// The text with only its code, in which every name keeps its line and its column.
fn program(text: &str, tags: &[Tag]) -> String {
    let mut program = String::new();
    let mut copied_end = 0;
    for tag in tags {
        let Some(code) = &tag.code else { continue };
        push_blanks(&mut program, &text[copied_end..code.start]);
        program.push_str(&text[code.clone()]);
        // The semicolon takes the place of the tag's last character.
        push_blanks(&mut program, &text[code.end..tag.whole.end - 1]);
        program.push(';');
        copied_end = tag.whole.end;
    }
    program
}
