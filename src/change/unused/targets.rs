//! What a word, a path or a computed name in the text may stand for.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::code::{Code, File, Symbol};
use super::conventions;
use super::graph::{FileId, Graph, Link, Node, Strength, SymbolId};
use crate::text::paths::{file_name, folder_of, folders_above};

/// A template, a translation, a setting or a route that no link leads to.
#[derive(Deserialize)]
pub struct Name {
    pub id: SymbolId,
    pub file_id: FileId,
    pub kind: NameKind,
    pub key: String,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NameKind {
    Template,
    Translation,
    Setting,
    Env,
    Route,
}

/// Code of one family cannot name that of another, though a string or a template can.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Python,
    JavaScript,
    Other,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Python, Self::JavaScript, Self::Other];

    pub fn of(file: &File) -> Self {
        match file.dialect.as_str() {
            "python" => Self::Python,
            "javascript" => Self::JavaScript,
            _ => Self::Other,
        }
    }
}

/// The way in which a text must be written to stand for something.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A word that names a function or a type that is no member.
    TopLevel(Family),
    Member(Family),
    /// The name of a class whose subclasses are asked for.
    Subclass,
    /// A word that names a setting.
    Setting,
    /// A string, or the last part of one, that names a template or a translation.
    Key,
    /// A segment of a URL.
    Segment,
    /// A folder's name in a file that loads modules by computed paths.
    Folder(Family),
    /// A tag, which may name a component. It is in lower case, without hyphens.
    Tag,
    /// The end of a tag, after the names of the folders that a component is in.
    TagEnd,
    /// The start of a name whose rest is computed.
    SymbolPrefix,
    SymbolSuffix,
    KeyPrefix,
    KeySuffix,
}

/// A shorter part of a computed name would match too much.
pub const MIN_PART_LENGTH: usize = 3;
/// Only so many bytes at each end of a name are matched with the parts of computed names.
const MAX_PART_LENGTH: usize = 80;

/// Everything that answers to one text in one role.
#[derive(Default)]
struct Group {
    /// Each node, with the class that must be in use for it to be meant.
    members: Vec<(Node, Option<Node>)>,
}

#[derive(Default)]
pub struct Targets<'a> {
    groups: Vec<Group>,
    group_numbers: FxHashMap<Role, FxHashMap<String, usize>>,
    modules_by_stem: FxHashMap<&'a str, Vec<&'a File>>,
}

impl<'a> Targets<'a> {
    pub fn of(code: &'a Code, names: &[Name], inheritance: &[(SymbolId, SymbolId)]) -> Self {
        let mut targets = Self::default();
        for (child_id, base_id) in inheritance {
            let Some(base) = code.symbols.get(base_id).filter(|it| it.is_type()) else { continue };
            targets.add(Role::Subclass, &base.name, Node::MembersOf(*child_id), None);
        }
        for symbol in code.candidates().filter(|symbol| !conventions::is_implicit(symbol, None)) {
            targets.add_symbol(code, symbol);
        }
        for file in code.files.values().filter(|file| file.is_module() && !file.is_test) {
            targets.add_module(file);
        }
        for name in names {
            targets.add_name(name);
        }
        targets
    }

    fn add(&mut self, role: Role, text: &str, node: Node, needs: Option<Node>) {
        let numbers = self.group_numbers.entry(role).or_default();
        let number = *numbers.entry(text.to_owned()).or_insert(self.groups.len());
        if number == self.groups.len() {
            self.groups.push(Group::default());
        }
        self.groups[number].members.push((node, needs));
    }

    fn add_symbol(&mut self, code: &Code, symbol: &Symbol) {
        let needs = code.type_of(symbol).map(|class| Node::Symbol(class.id));
        let family = Family::of(code.file_of(symbol));
        let role = if symbol.is_method() { Role::Member(family) } else { Role::TopLevel(family) };
        // Whoever finds a class by its name may call its methods too.
        let node = Node::MembersOf(symbol.id);
        let word = symbol.word();
        self.add(role, word, node, needs);
        for boundary in word_boundaries(word) {
            self.add(Role::SymbolPrefix, word[..boundary].trim_end_matches('_'), node, needs);
            self.add(Role::SymbolSuffix, word[boundary..].trim_start_matches('_'), node, needs);
        }
        // A Vue directive needs no export.
        if family == Family::JavaScript && (symbol.is_exported || word.starts_with('v')) {
            self.add(Role::Tag, &tag_form(word), node, needs);
        }
    }

    fn add_module(&mut self, file: &'a File) {
        let exports = Node::ExportsOf(file.id);
        let (_, stem) = folder_and_stem(&file.path);
        self.modules_by_stem.entry(stem).or_default().push(file);
        for folder in folders_above(&file.path).filter(|folder| !folder.is_empty()) {
            self.add(Role::Folder(Family::of(file)), file_name(folder), exports, None);
        }
        if file.path.ends_with(".vue") {
            self.add(Role::Tag, &tag_form(stem), exports, None);
            self.add(Role::TagEnd, &tag_form(stem), exports, None);
        }
    }

    fn add_name(&mut self, name: &Name) {
        let node = Node::Symbol(name.id);
        let key = name.key.as_str();
        match name.kind {
            NameKind::Setting | NameKind::Env => {
                self.add(Role::Setting, key.rsplit('.').next().unwrap_or(key), node, None);
            }
            NameKind::Route => {
                let is_literal = |segment: &&str| segment.starts_with(char::is_alphanumeric);
                if let Some(segment) = key.split('/').skip(1).filter(is_literal).last() {
                    let before_format = segment.split(['.', '(']).next().unwrap_or(segment);
                    self.add(Role::Segment, before_format, node, None);
                }
            }
            NameKind::Template => {
                let (_, stem) = folder_and_stem(key);
                self.add(Role::Key, stem.trim_start_matches('_'), node, None);
                self.add_parts_of_key(key, node);
                self.add_parts_of_key(file_name(key), node);
            }
            NameKind::Translation => {
                self.add(Role::Key, key, node, None);
                self.add(Role::Key, key.rsplit('.').next().unwrap_or(key), node, None);
                // A plural form is asked for by the key above it, and so is a whole namespace.
                if let Some((above, _)) = key.rsplit_once(['.', '_']) {
                    self.add(Role::KeyPrefix, above, node, None);
                    if above.contains('.') || key[above.len()..].starts_with('_') {
                        self.add(Role::Key, above, node, None);
                    }
                }
                self.add_parts_of_key(key, node);
            }
        }
    }

    fn add_parts_of_key(&mut self, key: &str, node: Node) {
        for (offset, _) in key.match_indices(['.', '/', '_', '-']) {
            if offset <= MAX_PART_LENGTH {
                self.add(Role::KeyPrefix, &key[..offset], node, None);
            }
            // An extension alone would match every template.
            let rest = &key[offset + 1..];
            let is_extension = key[offset..].starts_with('.') && rest.len() <= "html".len();
            if rest.len() <= MAX_PART_LENGTH && !is_extension {
                self.add(Role::KeySuffix, rest, node, None);
            }
        }
    }

    /// The node of everything that answers to `text` in a role.
    pub fn find(&self, role: Role, text: &str) -> Option<Node> {
        self.group_numbers.get(&role)?.get(text).map(|&number| Node::Group(number))
    }

    /// The modules whose file or package has the name `stem`.
    pub fn modules(&self, stem: &str) -> &[&'a File] {
        self.modules_by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    /// Links a group to its members.
    pub fn link_group(&self, number: usize, graph: &mut Graph) {
        for &(to, needs) in &self.groups[number].members {
            graph.add(Link { from: Node::Group(number), to, strength: Strength::Proven, needs });
        }
    }
}

/// The name by which a module is imported, after that of the folder that it is in.
pub fn folder_and_stem(path: &str) -> (&str, &str) {
    let folder = folder_of(path);
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    let is_package = name == "__init__.py" || stem == "index" && !name.contains("html");
    if is_package && !folder.is_empty() {
        (file_name(folder_of(folder)), file_name(folder))
    } else {
        (file_name(folder), stem)
    }
}

pub fn tag_form(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

/// The offsets at which the second and later words of an identifier start.
pub fn word_boundaries(name: &str) -> impl Iterator<Item = usize> {
    let starts_word = |&(offset, c): &(usize, char)| offset > 0 && (c == '_' || c.is_uppercase());
    let offsets = name.char_indices().filter(starts_word).map(|(offset, _)| offset);
    offsets.take_while(|&offset| offset <= MAX_PART_LENGTH)
}
