//! The links of the keys and computed names in strings and settings.

use std::ops::Range;

use super::doubt::Cause;
use super::graph::Node;
use super::graph::Strength::Likely;
use super::paths;
use super::source::{Source, Token, is_word_character, runs};
use super::targets::{MIN_PART_LENGTH, Role, folder_and_stem};
use super::words::TextKind;
use crate::lang::Region;
use crate::text::pattern::{Pattern, any_of, pattern};

/// A member of the current object or module whose name is not written.
static OWN_MEMBER: Pattern = any_of!(
    r#"(?-u:\b)getattr\(\s*(self|cls),\s*[a-zA-Z_][\w.]*[\s,)\[(]"#,
    r"(?-u:\b)(dir|getmembers)\((self|cls)(?-u:\b)",
    r"(?-u:\b)this\[[a-zA-Z_]",
    r"\$this->[$\{]",
    r"(^|[^.\w]|self\.)(public_)?send[( ][a-z_@]",
    r"(?-u:\b)(?<module>globals\(\)|sys\.modules\[__name__\]|(window|globalThis)\[[a-zA-Z_])",
);
/// A placeholder in a string, in the syntax of any language.
static HOLE: Pattern = pattern!(r"[$#]?\{[^}]*\}*|%(\(\w+\))?[sdv]|\$\w+");

pub fn link_file(source: &mut Source, kind: TextKind) {
    let is_program = kind == TextKind::Program;
    let loader_line = if is_program { paths::loader_line(source) } else { None };
    let mut previous_string = 0..0;
    for (offset, text) in runs(source.text, is_path_character) {
        let mut token =
            Token { text, offset, line: source.line_at(offset), is_whole_string: false };
        match source.spans.around(offset) {
            _ if kind == TextKind::Prose => paths::link_documented_module(source, &token),
            Some((range, Region::String)) => {
                // A Ruby symbol has a colon.
                token.is_whole_string = range.len() <= text.len() + ":".len();
                paths::link_modules(source, &token);
                link_key(source, &token);
                if is_program {
                    paths::link_folder(source, &token, loader_line.is_some());
                }
                if range != previous_string {
                    link_string(source, range.clone());
                    previous_string = range;
                }
            }
            _ if kind == TextKind::Other => {
                paths::link_modules(source, &token);
                link_key(source, &token);
            }
            // A translation may be written as a member, as in `messages.cart.empty`.
            None if text.contains('.') => link_key(source, &token),
            _ => {}
        }
    }
    if let Some(line) = loader_line {
        paths::link_own_folder(source, line);
    }
    if is_program {
        link_own_members(source);
    }
}

fn is_path_character(c: char) -> bool {
    is_word_character(c) || matches!(c, '.' | '/' | '-')
}

/// Links the templates, translations and routes that a token may name.
fn link_key(source: &mut Source, token: &Token) {
    let Token { text, line, is_whole_string, .. } = *token;
    let named = Likely(source.doubt(Cause::Named, line));
    if is_whole_string || text.contains(['.', '/', '_', '-']) {
        source.mention(line, Role::Key, text, named);
        source.mention(line, Role::Key, folder_and_stem(text).1, named);
        source.mention(line, Role::Key, text.rsplit('.').next().unwrap_or(text), named);
    }
    if (is_whole_string || text.contains('/')) && !source.declares_routes {
        for segment in text.split(['/', '.']) {
            source.mention(line, Role::Segment, segment, named);
        }
    }
}

/// Links what a whole string may name, or may be the start or the end of.
fn link_string(source: &mut Source, range: Range<usize>) {
    let is_reflective = source.has_reflection();
    let content = &source.text[range.clone()];
    let line = source.line_at(range.start);
    source.mention(line, Role::Key, content, Likely(source.doubt(Cause::Named, line)));

    let is_separator = |c: char| matches!(c, '.' | '/' | '_' | '-');
    let is_padding = |c: char| matches!(c, '"' | '\'' | '`' | ' ');
    let is_continued =
        source.text[range.end..].trim_start_matches(is_padding).starts_with(['+', '~']);
    let is_continuation =
        source.text[..range.start].trim_end_matches(is_padding).ends_with(['+', '~']);
    let pieces: Vec<&str> = HOLE.split(content).collect();
    let has_holes = pieces.len() > 1;
    let computed = Likely(source.doubt(Cause::ComputedName, line));

    let first = pieces.first().copied().unwrap_or(content);
    let start = first.trim_end_matches(is_separator);
    if start.len() >= MIN_PART_LENGTH && (has_holes || is_continued || start != first) {
        source.mention(line, Role::KeyPrefix, start, computed);
        if is_reflective && !first.contains([' ', '/']) {
            let word = start.rsplit(|c| !is_word_character(c)).next().unwrap_or(start);
            source.mention(line, Role::SymbolPrefix, word, computed);
        }
    }
    let last = pieces.last().copied().unwrap_or(content);
    let end = last.trim_start_matches(is_separator);
    if end.len() >= MIN_PART_LENGTH && (has_holes || is_continuation || end != last) {
        source.mention(line, Role::KeySuffix, end, computed);
        if is_reflective && !last.contains([' ', '/']) {
            source.mention(
                line,
                Role::SymbolSuffix,
                end.trim_end_matches(['?', '!', '=']),
                computed,
            );
        }
    }
}

/// `getattr(self, name)` may be any member of its class, and `globals()[name]` any of its module.
fn link_own_members(source: &mut Source) {
    let code = source.code;
    for groups in OWN_MEMBER.captures_iter(source.text) {
        let end = groups.get(0).map_or(0, |found| found.end().saturating_sub(1));
        let line = source.line_at(end);
        let owner = source.owner_of(line);
        let is_in_comment = matches!(source.spans.around(end), Some((_, Region::Comment)));
        if is_in_comment || owner == Node::Tests {
            continue;
        }
        let computed = Likely(source.doubt(Cause::ComputedName, line));
        let target = match code.outwards_from(owner).nth(1) {
            Some(Node::Symbol(id)) if groups.name("module").is_none() => Node::AllInClass(id),
            _ => Node::AllInFile(source.file.id),
        };
        source.link(owner, target, computed);
    }
}
