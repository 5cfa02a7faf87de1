//! The links that need no text: entry points, what holds what, and inheritance.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::code::{Code, File, Symbol};
use super::conventions;
use super::doubt::Cause;
use super::graph::Strength::{Likely, Proven, Weak};
use super::graph::{FileId, Graph, Link, Node, SymbolId};
use super::projects::{Project, ProjectKind};
use crate::error::Result;
use crate::index::Index;
use crate::lang::is_among;
use crate::store::query;
use crate::text::paths::{child, folders_above};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OutsideUser {
    Framework,
    /// A trace or a coverage report saw it run.
    Run,
    /// It has a base or an interface from outside the repository.
    Base,
    /// That base is from a dependency, rather than the standard library.
    PackageBase,
}

pub struct Structure<'a> {
    code: &'a Code,
    projects: &'a FxHashMap<FileId, Project<'a>>,
    /// Whether a library's public API is an entry point.
    keeps_api: bool,
    outside_users: FxHashSet<(SymbolId, OutsideUser)>,
    /// Each type with a base, and each method with one that it overrides.
    inheritance: Vec<(SymbolId, SymbolId)>,
}

impl<'a> Structure<'a> {
    pub fn load(
        index: Index,
        code: &'a Code,
        projects: &'a FxHashMap<FileId, Project<'a>>,
        keeps_api: bool,
    ) -> Result<Self> {
        let outside_users = index.store.rows(query!("unused/outside_users"), [])?;
        let inheritance: Vec<(SymbolId, SymbolId)> =
            index.store.rows(query!("unused/inheritance"), [])?;
        let mut outside_users: FxHashSet<_> = outside_users.into_iter().collect();
        let with_known_base: FxHashSet<SymbolId> = inheritance.iter().map(|&(id, _)| id).collect();
        for class in code.candidates().filter(|symbol| symbol.kind == "class") {
            let has_unknown_base = !with_known_base.contains(&class.id)
                && conventions::may_have_computed_base(class, code.file_of(class));
            if has_unknown_base {
                outside_users.insert((class.id, OutsideUser::Base));
                outside_users.insert((class.id, OutsideUser::PackageBase));
            }
        }
        Ok(Self { code, projects, keeps_api, outside_users, inheritance })
    }

    pub fn add_to(&self, graph: &mut Graph) {
        let files_by_path: FxHashMap<&str, &File> =
            self.code.files.values().map(|file| (file.path.as_str(), file)).collect();
        for file in self.code.files.values().filter(|file| !file.is_test) {
            self.link_file(file, graph);
            // Python runs the `__init__.py` of each package around a module.
            if file.dialect == "python" {
                for folder in folders_above(&file.path) {
                    if let Some(package) = files_by_path.get(child(folder, "__init__.py").as_str())
                    {
                        graph.link(file.node(), package.node(), Proven);
                    }
                }
            }
        }
        for symbol in self.code.candidates() {
            self.link_definition(symbol, graph);
        }
        self.link_entry_points(graph);
        self.link_namesakes(graph);
        self.link_inheritance(graph);
        self.link_library_bases(graph);
        self.link_classes_without_callers(graph);
    }

    fn kind_of(&self, file: &File) -> ProjectKind {
        self.projects.get(&file.id).map_or(ProjectKind::Unknown, |project| project.kind)
    }

    fn link_file(&self, file: &File, graph: &mut Graph) {
        let exports = Node::ExportsOf(file.id);
        graph.link(exports, file.node(), Proven);
        let kind = self.kind_of(file);
        if kind != ProjectKind::Application || !file.is_module() || !file.is_own {
            graph.link(Node::Start, file.node(), Proven);
        }
        let Some(project) = self.projects.get(&file.id) else { return };

        let is_python_package = file.path.ends_with("__init__.py");
        let offers_api = match kind {
            ProjectKind::Application => false,
            ProjectKind::Library => true,
            // These languages have no mark for an export.
            ProjectKind::Unknown => {
                is_python_package || !is_among(&file.dialect, "python ruby php")
            }
        };
        if offers_api && self.keeps_api {
            graph.link(Node::Start, exports, Proven);
        }

        let by_convention = Likely(file.doubt(Cause::Convention, 1));
        let has_definitions = self.code.symbols_in(file).any(|it| self.code.is_candidate(it.id));
        // A Python module of nothing but values is a tool's settings.
        let is_settings = !has_definitions && file.dialect == "python";
        if conventions::is_called_by_path(file) {
            graph.link(Node::Start, exports, by_convention);
        } else if is_settings || conventions::is_loaded_by_path(file, project.folder) {
            graph.link(Node::Start, file.node(), Proven);
        }
    }

    fn link_definition(&self, symbol: &Symbol, graph: &mut Graph) {
        let file = self.code.file_of(symbol);
        let owner = self.code.type_of(symbol);
        let node = Node::Symbol(symbol.id);
        let holder = self.code.holder_of(symbol);
        let members = Node::MembersOf(symbol.id);
        graph.link(node, holder, Proven);
        graph.link(members, node, Proven);
        let all = owner.map_or(Node::AllInFile(file.id), |class| Node::AllInClass(class.id));
        graph.add(Link { needs: Some(holder), ..Link::new(all, members, Proven) });

        let is_public = conventions::is_public(symbol, owner, file);
        if is_public || symbol.is_exported {
            let offering = owner.map_or(Node::ExportsOf(file.id), |it| Node::MembersOf(it.id));
            graph.link(offering, members, Proven);
        }
        // Without a manifest, only a mark makes an API, and PHP marks methods but not classes.
        if symbol.is_exported && self.keeps_api && self.kind_of(file) == ProjectKind::Unknown {
            graph.link(holder, members, Proven);
        }
        if conventions::is_main(symbol) && !file.is_module() {
            graph.link(Node::Start, node, Proven);
        } else if conventions::is_main(symbol) || conventions::is_implicit(symbol, owner) {
            graph.link(holder, node, Proven);
        }
        if symbol.is_annotated {
            graph.link(Node::Start, node, Proven);
        }
        if file.is_partial {
            graph.link(Node::Start, node, Weak(file.doubt(Cause::PartlyRead, 1)));
        }

        let by_convention = Likely(symbol.doubt(Cause::Convention));
        // A library can return an object of a class that it does not export.
        let may_be_returned = self.keeps_api && self.kind_of(file) == ProjectKind::Library;
        if is_public && symbol.is_method() {
            if may_be_returned || conventions::is_protocol_method(symbol, file) {
                graph.link(holder, node, by_convention);
            } else if file.dialect == "go" {
                graph.link(holder, node, Weak(symbol.doubt(Cause::Interface)));
            }
        } else if owner.is_some() && symbol.is_type() && is_among(&symbol.name, "Meta Config") {
            graph.link(holder, members, by_convention);
        } else if owner.is_none() && symbol.is_exported && file.dialect == "javascript" {
            // A framework reads the exports of a file that it loads, such as a page's `loader`.
            let root = self.projects.get(&file.id).map_or("", |project| project.folder);
            if self.keeps_api && conventions::is_loaded_by_path(file, root) {
                graph.link(holder, members, by_convention);
            }
        }
    }

    fn link_entry_points(&self, graph: &mut Graph) {
        for symbol in self.code.symbols.values() {
            let Some(node) = self.code.node_of(symbol.id).filter(|&it| it != Node::Tests) else {
                continue;
            };
            if self.outside_users.contains(&(symbol.id, OutsideUser::Framework)) {
                graph.link(Node::Start, node, Proven);
                let by_convention = Likely(symbol.doubt(Cause::Convention));
                graph.link(Node::Start, Node::MembersOf(symbol.id), by_convention);
            }
            // It may be that only a test ran it.
            if self.outside_users.contains(&(symbol.id, OutsideUser::Run)) {
                graph.link(Node::Tests, node, Likely(symbol.doubt(Cause::SeenToRun)));
            }
        }
    }

    /// Definitions of one name in one place, such as a getter and its setter, stay together.
    fn link_namesakes(&self, graph: &mut Graph) {
        let mut first_by_name: FxHashMap<(FileId, &str), &Symbol> = FxHashMap::default();
        for symbol in self.code.symbols.values() {
            let key = (symbol.file_id, symbol.qualified_name.as_str());
            let first = *first_by_name.entry(key).or_insert(symbol);
            if let Some(first_node) = self.code.node_of(first.id).filter(|&it| it != Node::Tests)
                && let Some(node) = self.code.node_of(symbol.id).filter(|&it| it != Node::Tests)
            {
                graph.link(first_node, node, Proven);
                graph.link(node, first_node, Proven);
            }
        }
    }

    fn link_inheritance(&self, graph: &mut Graph) {
        for (child_id, base_id) in &self.inheritance {
            let Some(child) = self.code.symbols.get(child_id) else { continue };
            let Some(child_node) = self.code.node_of(*child_id) else { continue };
            let Some(base_node) = self.code.node_of(*base_id) else { continue };
            if base_node == Node::Tests {
                continue;
            }
            graph.link(child_node, base_node, Proven);
            if !self.code.is_candidate(child.id) {
                continue;
            }
            if child.is_type() {
                graph.link(Node::MembersOf(child.id), Node::MembersOf(*base_id), Proven);
                graph.link(Node::AllInClass(*base_id), Node::AllInClass(child.id), Proven);
                graph.link(Node::AllInClass(child.id), Node::MembersOf(*base_id), Proven);
            } else {
                // A call of the base's method runs the override, if its class is in use.
                let needs = Some(self.code.holder_of(child));
                graph.add(Link { needs, ..Link::new(base_node, child_node, Proven) });
            }
        }
    }

    /// A base in a library may call any member, and may register its subclasses.
    fn link_library_bases(&self, graph: &mut Graph) {
        let having = |wanted: OutsideUser| {
            self.outside_users.iter().filter(move |(_, user)| *user == wanted).map(|(id, _)| *id)
        };
        let reversed = || self.inheritance.iter().map(|&(child, base)| (base, child));
        let subclasses = closure(having(OutsideUser::Base), reversed());
        // A mixin gives its methods to a class that has such a base.
        let called = closure(subclasses.into_iter(), self.inheritance.iter().copied());

        let registering =
            self.code.symbols.values().filter(|it| conventions::registers_subclasses(it));
        let registering =
            registering.filter_map(|it| if it.is_type() { Some(it.id) } else { it.parent_id });
        let registered = closure(having(OutsideUser::PackageBase).chain(registering), reversed());

        for symbol in self.code.candidates() {
            let node = Node::Symbol(symbol.id);
            let holder = self.code.holder_of(symbol);
            let file = self.code.file_of(symbol);
            if let Some(parent) = self.code.parent_of(symbol).filter(|it| called.contains(&it.id)) {
                graph.link(holder, node, Likely(parent.doubt(Cause::LibraryBase)));
            }
            let doubt = symbol.doubt(Cause::LibraryBase);
            if called.contains(&symbol.id) && (symbol.is_method() || symbol.kind == "type") {
                graph.link(holder, node, Likely(doubt));
            }
            // Ruby, PHP and C# do not say which package a base is from.
            let is_found_by_base = is_among(&file.dialect, "ruby php csharp")
                && called.contains(&symbol.id)
                || registered.contains(&symbol.id) && !is_among(&file.dialect, "go rust");
            if symbol.kind == "class" && is_found_by_base {
                let is_named_by_users = conventions::is_used_by_name(symbol);
                graph.link(
                    Node::Start,
                    node,
                    if is_named_by_users { Weak(doubt) } else { Likely(doubt) },
                );
            }
        }
    }

    /// A class that is in use, though nothing here calls its methods, is there for a library.
    fn link_classes_without_callers(&self, graph: &mut Graph) {
        let mut called_classes = FxHashSet::default();
        let uses = self.code.files.values().flat_map(|file| &self.code.contents_of(file).uses);
        for usage in uses {
            let Some(method) = self.code.symbols.get(&usage.symbol_id) else { continue };
            let Some(class) = self.code.type_of(method) else { continue };
            let is_inside = usage.file_id == class.file_id
                && (class.line..=class.end_line).contains(&usage.line);
            if method.is_method() && !is_inside && !conventions::is_implicit(method, Some(class)) {
                called_classes.insert(class.id);
            }
        }
        for method in self.code.candidates().filter(|symbol| symbol.is_method()) {
            let Some(class) = self.code.type_of(method) else { continue };
            let is_public = conventions::is_public(method, Some(class), self.code.file_of(method));
            if is_public && !class.is_annotated && !called_classes.contains(&class.id) {
                let strength = Weak(class.doubt(Cause::NoMethodCalled));
                graph.link(Node::Symbol(class.id), Node::Symbol(method.id), strength);
            }
        }
    }
}

/// The `starts`, and whatever the `steps` lead to from them.
fn closure(
    starts: impl Iterator<Item = SymbolId>,
    steps: impl Iterator<Item = (SymbolId, SymbolId)>,
) -> FxHashSet<SymbolId> {
    let mut next_by_id: FxHashMap<SymbolId, Vec<SymbolId>> = FxHashMap::default();
    for (from, to) in steps {
        next_by_id.entry(from).or_default().push(to);
    }
    let mut found = FxHashSet::default();
    let mut pending: Vec<SymbolId> = starts.collect();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(next_by_id.get(&id).into_iter().flatten());
        }
    }
    found
}
