//! The links of the words that the resolver has not explained, in code, strings and prose.

use rustc_hash::FxHashSet;

use super::doubt::Cause;
use super::graph::Strength::{self, Likely, Weak};
use super::graph::{Node, SymbolId};
use super::source::{Source, is_word_character, runs};
use super::targets::{Family, Role, tag_form, word_boundaries};
use crate::lang::{Region, is_among};

/// The members through which a class gives its subclasses.
const SUBCLASS_LISTS: &str = "__subclasses__ subclasses descendants";

const MAX_TAG_LENGTH: usize = 100;

/// What kind of text a whole file is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    Program,
    /// A template, settings, or a language whose names loom does not resolve.
    Other,
    Prose,
}

struct Word<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    /// The text of the file on each side.
    before: &'a str,
    after: &'a str,
}

/// `declarations` are the lines on which the file declares a setting, with its key.
pub fn link_file(source: &mut Source, kind: TextKind, declarations: &FxHashSet<(u32, &str)>) {
    let explained = explained_places(source);
    let text = source.text;
    for (line, line_text) in (1..).zip(text.split_inclusive('\n')) {
        let line_start = source.lines.line_start(line);
        let mut column = 1;
        let mut counted_to = 0;
        for (start, word) in runs(line_text, is_word_character) {
            column += line_text[counted_to..start].chars().count() as u32;
            counted_to = start;
            let offset = line_start + start;
            let after = &text[offset + word.len()..];
            let word = Word { text: word, offset, line, before: &text[..offset], after };
            if kind != TextKind::Prose && !declarations.contains(&(line, word.text)) {
                link_setting(source, &word);
            }
            if is_among(word.text, SUBCLASS_LISTS) && word.before.ends_with('.') {
                link_subclasses(source, &word);
            }
            // The index counts a sign such as `#` or `$` as a part of the name.
            let has_sign = word.before.ends_with(['#', '$']);
            let is_explained = explained.contains(&(line, column))
                || has_sign && explained.contains(&(line, column - 1));
            if !is_explained {
                link_word(source, kind, &word);
            }
        }
    }
}

/// The lines and columns of the definitions, and of the names that lead to one.
fn explained_places(source: &Source) -> FxHashSet<(u32, u32)> {
    let code = source.code;
    // A key such as that of `{ total }` may be a use too.
    let definitions = code.symbols_in(source.file).filter(|symbol| !symbol.is_unlisted);
    let definitions = definitions.filter_map(|symbol| Some((symbol.line, symbol.column?)));
    let is_definition = |id: &SymbolId| code.symbols.get(id).is_some_and(|it| !it.is_unlisted);
    let uses = code.contents_of(source.file).uses.iter();
    let uses = uses.filter(|usage| !usage.is_link && is_definition(&usage.symbol_id));
    definitions.chain(uses.filter_map(|usage| Some((usage.line, usage.column?)))).collect()
}

fn link_setting(source: &mut Source, word: &Word) {
    if source.targets.find(Role::Setting, word.text).is_none() {
        return;
    }
    let is_comment = matches!(source.spans.around(word.offset), Some((_, Region::Comment)));
    if !is_comment || source.spans.is_markup {
        let named = Likely(source.doubt(Cause::Named, word.line));
        source.mention(word.line, Role::Setting, word.text, named);
    }
}

/// Code that asks a class for its subclasses may use any class that names it as a base.
fn link_subclasses(source: &mut Source, word: &Word) {
    let code = source.code;
    let owner = source.owner_of(word.line);
    let computed = Likely(source.doubt(Cause::ComputedName, word.line));
    if let Some(group) = source.targets.find(Role::Subclass, word.qualifier()) {
        return source.link(owner, group, computed);
    }
    for node in code.outwards_from(owner) {
        if let Node::Symbol(id) = node {
            source.mention(word.line, Role::Subclass, &code.symbols[&id].name, computed);
        }
    }
}

fn link_word(source: &mut Source, kind: TextKind, word: &Word) {
    let own_family = Family::of(source.file);
    let is_tag = source.spans.is_markup && word.before.ends_with('<');
    // Vue finds the directive `v-auto-focus` in a variable `vAutoFocus`.
    let is_directive = source.spans.is_markup && word.text == "v";
    let is_in_markdown = kind == TextKind::Prose && word.before.ends_with([':', '<']);
    let is_component_name = own_family == Family::JavaScript
        && !source.has_resolved_import(word.line)
        && word.text.starts_with(char::is_uppercase)
        && word.is_compound();
    if is_tag || is_directive || is_in_markdown || is_component_name {
        link_tag(source, word);
    }

    for family in Family::ALL {
        for role in [Role::TopLevel(family), Role::Member(family)] {
            if source.targets.find(role, word.text).is_none() {
                continue;
            }
            let is_code = kind == TextKind::Program && source.spans.around(word.offset).is_none();
            let is_out_of_reach = is_code && family != own_family && source.file.is_module();
            if let Some(strength) = weigh(source, kind, word, role).filter(|_| !is_out_of_reach) {
                source.mention(word.line, role, word.text, strength);
            }
        }
    }
}

/// A component's tag may be in kebab case, and may start with the names of its folders.
fn link_tag(source: &mut Source, word: &Word) {
    // Encoded data is one long run of such characters, which must not be read for each word in it.
    let rest = &source.text[word.offset..];
    let rest = &rest[..rest.ceil_char_boundary(MAX_TAG_LENGTH + 1)];
    let tag = rest.split(|c| !is_word_character(c) && c != '-').next().unwrap_or(rest);
    let is_element = !tag.contains(|c: char| c == '-' || c.is_uppercase());
    if is_element || tag.len() > MAX_TAG_LENGTH {
        return;
    }
    let hyphens = tag.match_indices('-').map(|(offset, _)| offset);
    let named = Likely(source.doubt(Cause::Named, word.line));
    source.mention(word.line, Role::Tag, &tag_form(tag), named);
    for start in word_boundaries(tag).chain(hyphens) {
        source.mention(word.line, Role::TagEnd, &tag_form(&tag[start..]), named);
    }
}

/// How strongly a word suggests a use of the definitions that have it as their name, if at all.
fn weigh(source: &Source, kind: TextKind, word: &Word, role: Role) -> Option<Strength> {
    let named = source.doubt(Cause::Named, word.line);
    let span = source.spans.around(word.offset);
    let region = span.as_ref().map_or(Region::Code, |(_, region)| *region);
    let looks_like_code = word.is_qualified() || word.after.starts_with('(');
    let is_ruby = source.file.dialect == "ruby";

    let is_comment = region == Region::Comment && !source.spans.is_markup;
    if kind == TextKind::Prose || is_comment {
        let is_quoted = word.before.ends_with('`');
        let names_code = word.is_compound() || is_quoted || word.after.starts_with("()");
        // The comments of a file describe its own definitions, unless they are for a tool.
        let is_for_tool = word.before.ends_with("//export ") || word.before.ends_with(">>> ");
        let is_description = source.defines(word.text) && !is_for_tool;
        return if names_code && !is_description { Some(Weak(named)) } else { None };
    }
    if region == Region::Code {
        let is_in_program = kind == TextKind::Program && !source.spans.is_markup && !is_ruby;
        if !is_in_program {
            let is_run = source.spans.is_markup || source.file.is_resolved || looks_like_code;
            return Some(if is_run { Likely(named) } else { Weak(named) });
        }
        // These languages reach a member only through its object, or by taking that apart.
        let needs_receiver = matches!(role, Role::Member(_)) && source.file.is_module();
        let is_sure = looks_like_code || word.is_compound();
        return match (needs_receiver && !word.is_qualified(), is_sure) {
            (true, _) | (false, false) => Some(Weak(named)),
            (false, true) => Some(Likely(named)),
        };
    }

    if source.has_resolved_import(word.line) {
        return None;
    }
    let is_whole = span.is_some_and(|(range, _)| range.len() <= word.text.len() + ":?".len())
        || word.before.ends_with(['"', '\'']) && word.after.starts_with(['"', '\'']);
    // A plain word after a dot is more often a part of a key, a file's name or a host's.
    let is_plain = !word.is_compound() && !word.text.starts_with(char::is_uppercase);
    let is_part_of_key = is_plain
        && matches!(role, Role::TopLevel(_))
        && !word.after.starts_with('(')
        && source.targets.modules(word.qualifier()).is_empty();
    if looks_like_code && !is_part_of_key || is_whole && (is_ruby || source.reflects_at(word.line))
    {
        Some(Likely(named))
    } else if is_whole
        || looks_like_code
        || word.is_compound()
        || word.before.trim_end().ends_with('{')
    {
        Some(Weak(named))
    } else {
        None
    }
}

impl Word<'_> {
    /// Whether it follows a receiver or a module, as in `cart.total` or `pages#show`.
    fn is_qualified(&self) -> bool {
        let is_after_operator = ["::", "->", "\\", "."].iter().any(|it| self.before.ends_with(it));
        let qualifier = self.before.strip_suffix([':', '#', '@']);
        is_after_operator || qualifier.is_some_and(|text| text.ends_with(is_word_character))
    }

    /// The word before it.
    fn qualifier(&self) -> &str {
        let before = self.before.trim_end_matches(['.', ':', '#', '@']);
        before.rsplit(|c| !is_word_character(c)).next().unwrap_or("")
    }

    /// Whether it has several parts, and so is no word of a human language.
    fn is_compound(&self) -> bool {
        self.text.contains(char::is_lowercase) && word_boundaries(self.text).next().is_some()
    }
}
