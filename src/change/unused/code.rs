//! The files and definitions of the repository, and which of them can be deleted on their own.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Deserialize;

use super::doubt::{Cause, Doubt};
use super::graph::{FileId, Node, SymbolId};
use crate::error::Result;
use crate::index::Index;
use crate::lang::is_among;
use crate::store::query;

#[derive(Deserialize)]
pub struct File {
    pub id: FileId,
    pub path: String,
    pub dialect: String,
    pub lines: u32,
    pub is_test: bool,
    pub is_own: bool,
    pub is_partial: bool,
    /// Whether the resolver follows the names in it.
    pub is_resolved: bool,
    pub is_readable: bool,
}

#[derive(Deserialize)]
pub struct Symbol {
    pub id: SymbolId,
    pub file_id: FileId,
    pub parent_id: Option<SymbolId>,
    pub name: String,
    pub qualified_name: String,
    pub kind: String,
    pub line: u32,
    pub end_line: u32,
    pub column: Option<u32>,
    pub signature: String,
    pub is_exported: bool,
    pub is_annotated: bool,
    pub is_marked_test: bool,
    pub is_unlisted: bool,
}

#[derive(Deserialize)]
pub struct Use {
    pub symbol_id: SymbolId,
    pub dependent_id: Option<SymbolId>,
    pub file_id: FileId,
    pub line: u32,
    pub column: Option<u32>,
    pub is_link: bool,
}

#[derive(Deserialize)]
pub struct Import {
    pub file_id: FileId,
    pub line: u32,
    pub module: String,
    pub target_id: Option<FileId>,
    pub is_dynamic: bool,
}

/// What the index has of one file.
#[derive(Default)]
pub struct Contents {
    pub symbol_ids: Vec<SymbolId>,
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// For each line that calls a library, the column of its first such call.
    pub library_calls: FxHashMap<u32, u32>,
}

pub struct Code {
    /// They are in the order of their paths.
    pub files: IndexMap<FileId, File, FxBuildHasher>,
    pub symbols: IndexMap<SymbolId, Symbol, FxBuildHasher>,
    contents: FxHashMap<FileId, Contents>,
    /// For each symbol, the node that it is used and deleted with. A candidate has its own.
    nodes: FxHashMap<SymbolId, Node>,
}

impl Code {
    pub fn load(index: Index) -> Result<Self> {
        let files: Vec<File> = index.store.rows(query!("unused/files"), [])?;
        let symbols: Vec<Symbol> = index.store.rows(query!("unused/symbols"), [])?;
        let mut contents: FxHashMap<FileId, Contents> =
            files.iter().map(|file| (file.id, Contents::default())).collect();
        for symbol in &symbols {
            contents.entry(symbol.file_id).or_default().symbol_ids.push(symbol.id);
        }
        for usage in index.store.rows::<Use>(query!("unused/uses"), [])? {
            contents.entry(usage.file_id).or_default().uses.push(usage);
        }
        for import in index.store.rows::<Import>(query!("unused/imports"), [])? {
            contents.entry(import.file_id).or_default().imports.push(import);
        }
        for (file_id, line, column) in index.store.rows(query!("unused/library_calls"), [])? {
            contents.entry(file_id).or_default().library_calls.insert(line, column);
        }

        let mut code = Self {
            files: files.into_iter().map(|file| (file.id, file)).collect(),
            symbols: symbols.into_iter().map(|symbol| (symbol.id, symbol)).collect(),
            contents,
            nodes: FxHashMap::default(),
        };
        for symbol in code.symbols.values() {
            let node = code.choose_node(symbol);
            code.nodes.insert(symbol.id, node);
        }
        Ok(code)
    }

    fn choose_node(&self, symbol: &Symbol) -> Node {
        let holder = self.holder_of(symbol);
        let is_test = symbol.is_marked_test || symbol.kind == "module" && symbol.name == "tests";
        if is_test || holder == Node::Tests {
            Node::Tests
        } else if self.can_be_deleted(symbol) {
            Node::Symbol(symbol.id)
        } else {
            holder
        }
    }

    /// Whether a symbol is a statement of its own, rather than a part of a value or a function.
    fn can_be_deleted(&self, symbol: &Symbol) -> bool {
        let file = self.file_of(symbol);
        if !file.is_own || symbol.is_unlisted || symbol.column.is_none() {
            return false;
        }
        let parent = self.parent_of(symbol);
        let is_javascript = file.dialect == "javascript";
        let is_in_place = match parent {
            None => !(is_javascript && symbol.is_method()),
            Some(parent) if is_javascript => parent.kind == "class" && self.is_candidate(parent.id),
            Some(parent) => {
                parent.kind == "module" || parent.is_type() && self.is_candidate(parent.id)
            }
        };
        is_in_place
            && match symbol.kind.as_str() {
                // Ruby's other methods are made by calls such as `has_many`.
                "function" | "method" | "property" if file.dialect == "ruby" => {
                    symbol.signature.starts_with("def ")
                }
                "function" | "method" | "property" => !symbol.signature.starts_with("this."),
                "constant" | "variable" => is_javascript && symbol.is_exported,
                _ => symbol.is_type() && !file.path.ends_with(".prisma"),
            }
    }

    pub fn is_candidate(&self, id: SymbolId) -> bool {
        self.nodes.get(&id) == Some(&Node::Symbol(id))
    }

    /// The definitions that are listed if nothing reaches them.
    pub fn candidates(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.values().filter(|symbol| self.is_candidate(symbol.id))
    }

    pub fn node_of(&self, id: SymbolId) -> Option<Node> {
        self.nodes.get(&id).copied()
    }

    /// The node of whatever a symbol stands in.
    pub fn holder_of(&self, symbol: &Symbol) -> Node {
        let parent_node = symbol.parent_id.and_then(|id| self.node_of(id));
        parent_node.unwrap_or_else(|| self.file_of(symbol).node())
    }

    /// The type that a candidate is a member of.
    pub fn type_of(&self, symbol: &Symbol) -> Option<&Symbol> {
        self.parent_of(symbol).filter(|parent| self.is_candidate(parent.id))
    }

    pub fn parent_of(&self, symbol: &Symbol) -> Option<&Symbol> {
        self.symbols.get(&symbol.parent_id?)
    }

    pub fn file_of(&self, symbol: &Symbol) -> &File {
        &self.files[&symbol.file_id]
    }

    pub fn contents_of(&self, file: &File) -> &Contents {
        &self.contents[&file.id]
    }

    pub fn symbols_in(&self, file: &File) -> impl Iterator<Item = &Symbol> {
        self.contents_of(file).symbol_ids.iter().map(|id| &self.symbols[id])
    }

    /// Whether `inner` is `outer`, or stands in it.
    pub fn is_within(&self, inner: Node, outer: Node) -> bool {
        self.outwards_from(inner).any(|node| node == outer)
    }

    /// A node, the types around it, and its file.
    pub fn outwards_from(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |node| match node {
            Node::Symbol(id) => Some(self.holder_of(self.symbols.get(id)?)),
            _ => None,
        })
    }
}

impl File {
    /// The node of the file's top level.
    pub fn node(&self) -> Node {
        if self.is_test { Node::Tests } else { Node::File(self.id) }
    }

    pub fn doubt(&self, cause: Cause, line: u32) -> Doubt {
        Doubt { cause, file_id: self.id, line }
    }

    /// Whether its code only runs if something imports it or starts it.
    pub fn is_module(&self) -> bool {
        self.is_resolved && is_among(&self.dialect, "python javascript")
    }

    /// Whether a value of its language can stand in for another that merely has the same members.
    pub fn is_duck_typed(&self) -> bool {
        is_among(&self.dialect, "python javascript ruby php go")
    }
}

impl Symbol {
    pub fn is_type(&self) -> bool {
        is_among(&self.kind, "class struct enum interface trait type")
    }

    pub fn is_method(&self) -> bool {
        matches!(self.kind.as_str(), "method" | "property")
    }

    pub fn doubt(&self, cause: Cause) -> Doubt {
        Doubt { cause, file_id: self.file_id, line: self.line }
    }

    /// The name as a search of the text finds it, without a sign such as Ruby's `?` or `=`.
    pub fn word(&self) -> &str {
        self.name.trim_matches(['?', '!', '=', '#', '$'])
    }
}
