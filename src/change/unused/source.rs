//! One file's text, with what each place in it belongs to, and the links that it gives.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::code::{Code, File};
use super::doubt::{Cause, Doubt};
use super::graph::{Link, Node, Strength};
use super::targets::{Role, Targets};
use crate::lang::Spans;
use crate::text::body::Lines;
use crate::text::pattern::{Pattern, pattern};

/// A statement that only lists names to import or to export.
static LISTING: Pattern = pattern!(
    r"(?m)^(from [\w.]+ import (\([^)]*\)|.*)",
    r"|import (type )?(\w+, )?\{[^}]*\}.*",
    r"|import [\w.]+(;| from .*)",
    r"|export (type )?(\{[^}]*\}|\*).*",
    r"|module\.exports = \{[\w\s,]*\}",
    r"|use [\w\\]+;)",
);

/// A lookup of a member, a class or a module by a name that is a value.
static REFLECTION: Pattern = pattern!(
    r"(?-u:\b)(getattr|hasattr|attrgetter|methodcaller|getmembers|globals|import_string",
    r"|import_module|send|public_send|respond_to|const_get|constantize|safe_constantize",
    r"|call_user_func|call_user_func_array|method_exists|class_exists",
    r"|MethodByName|getMethod|getDeclaredMethod|forName|GetMethod|GetType)(?-u:\b)",
    r#"|(?-u:\]\(|\w\[`|\w\[['"]\w+['"] *\+|\b(this|window)\[|->[${]|new \$)"#,
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Import,
    Export,
}

/// A run of the characters that paths, dotted names and keys are made of.
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub line: u32,
    pub is_whole_string: bool,
}

pub struct Source<'a> {
    pub code: &'a Code,
    pub targets: &'a Targets<'a>,
    pub file: &'a File,
    pub text: &'a str,
    pub spans: Spans,
    /// A file that declares routes has their paths, and is no client of them.
    pub declares_routes: bool,
    pub lines: Lines<'a>,
    /// The lines that look something up by a name that they are given.
    reflective_lines: FxHashSet<u32>,
    resolved_import_lines: FxHashSet<u32>,
    defined_names: FxHashSet<&'a str>,
    /// For each line, the innermost node that holds all of it.
    owners: Vec<Node>,
    listings: FxHashMap<u32, Listing>,
    /// The strongest link between each pair of nodes.
    links: IndexMap<(Node, Node), Strength, FxBuildHasher>,
}

impl<'a> Source<'a> {
    pub fn new(code: &'a Code, targets: &'a Targets, file: &'a File, text: &'a str) -> Self {
        let lines = Lines::new(text);
        let imports = code.contents_of(file).imports.iter();
        let resolved_imports = imports.filter(|import| import.target_id.is_some());
        let mut source = Self {
            code,
            targets,
            file,
            text,
            spans: Spans::of(&file.path, text),
            owners: owners_of_lines(code, file, lines.line_at(text.len()) as usize),
            declares_routes: false,
            lines,
            reflective_lines: FxHashSet::default(),
            defined_names: code.symbols_in(file).map(|symbol| symbol.word()).collect(),
            resolved_import_lines: resolved_imports.map(|import| import.line).collect(),
            listings: FxHashMap::default(),
            links: IndexMap::default(),
        };
        if file.is_resolved {
            source.find_listings();
            let reflections = REFLECTION.find_iter(text);
            source.reflective_lines = reflections.map(|it| source.line_at(it.start())).collect();
        }
        source
    }

    fn find_listings(&mut self) {
        let is_package = self.file.path.ends_with("__init__.py");
        for statement in LISTING.find_iter(self.text) {
            let is_export = is_package || statement.as_str().starts_with(['e', 'm']);
            let listing = if is_export { Listing::Export } else { Listing::Import };
            for line in self.line_at(statement.start())..=self.line_at(statement.end()) {
                self.listings.insert(line, listing);
            }
        }
    }

    /// Whether a line has an import that leads to a file of the repository.
    pub fn has_resolved_import(&self, line: u32) -> bool {
        self.resolved_import_lines.contains(&line)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined_names.contains(name)
    }

    pub fn has_reflection(&self) -> bool {
        !self.reflective_lines.is_empty()
    }

    pub fn reflects_at(&self, line: u32) -> bool {
        self.reflective_lines.contains(&line)
    }

    pub fn listing_at(&self, line: u32) -> Option<Listing> {
        self.listings.get(&line).copied()
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_at(offset)
    }

    pub fn line_text(&self, line: u32) -> &'a str {
        self.lines.span(line, line)
    }

    pub fn owner_of(&self, line: u32) -> Node {
        self.owners.get(line as usize).copied().unwrap_or(self.file.node())
    }

    pub fn doubt(&self, cause: Cause, line: u32) -> Doubt {
        self.file.doubt(cause, line)
    }

    pub fn link(&mut self, from: Node, to: Node, strength: Strength) {
        let known = self.links.entry((from, to)).or_insert(strength);
        if strength.rank() < known.rank() {
            *known = strength;
        }
    }

    /// Links the owner of a line to whatever answers to `text` in a role.
    pub fn mention(&mut self, line: u32, role: Role, text: &str, strength: Strength) {
        if let Some(group) = self.targets.find(role, text) {
            self.link(self.owner_of(line), group, strength);
        }
    }

    pub fn into_links(self) -> Vec<Link> {
        let links = self.links.into_iter();
        links.map(|((from, to), strength)| Link::new(from, to, strength)).collect()
    }
}

fn owners_of_lines(code: &Code, file: &File, num_lines: usize) -> Vec<Node> {
    let mut owners = vec![file.node(); num_lines + 1];
    for symbol in code.symbols_in(file) {
        let Some(node) = code.node_of(symbol.id) else { continue };
        let holder = code.holder_of(symbol);
        if node == holder {
            continue;
        }
        for owner in owners.iter_mut().take(symbol.end_line as usize + 1).skip(symbol.line as usize)
        {
            // A line that two definitions share belongs to neither.
            *owner = if *owner == holder { node } else { file.node() };
        }
    }
    owners
}

/// The runs of characters that `is_part` accepts, with their offsets.
pub fn runs(text: &str, is_part: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(move |c| !is_part(c)).filter(|piece| !piece.is_empty());
    pieces.map(move |piece| (piece.as_ptr().addr() - text.as_ptr().addr(), piece))
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
