//! The names that a framework imports into every file of a project.

use super::arguments::CallExpr;
use super::edge::ImportEdge;
use super::framework_project::{AutoImports, Origin, configuration_above};
use super::lookup::NameQuery;
use super::modules::{DEFAULT_EXPORT, RecordingFiles};
use super::resolver::Resolver;
use super::types::{Meaning, Meanings, Ty};
use super::unit::Unit;
use crate::facts::{Expr, Key, Name};
use crate::text::paths::folder_of;

impl<'a> Resolver<'a> {
    /// What a name means that `unit` neither declares nor imports.
    pub(super) fn auto_imported(&mut self, unit: &'a Unit, query: NameQuery<'a>) -> Meanings<'a> {
        if self.rules.of_projects.is_empty() || unit.is_external() {
            return Meanings::new();
        }
        let Some(configuration) = self.configuration_of(unit) else { return Meanings::new() };
        let folder = folder_of(&configuration.path);
        self.reads.insert(Key::files_under(folder));
        let imports = configuration.auto_imports.get_or_init(|| {
            AutoImports::new(&configuration.path, &self.world.paths_under(folder), self.rules)
        });
        for path in &imports.exporting_files {
            let mut exported = self.export_of_file(path, query);
            exported.retain(|meaning| !meaning.members().is_empty());
            if !exported.is_empty() {
                self.note_auto_import(unit, query, path);
                return exported;
            }
        }
        for source in imports.sources.get(query.text).into_iter().flatten() {
            if source.if_configured.as_ref().is_some_and(|key| !self.has_key(configuration, key)) {
                continue;
            }
            return match &source.origin {
                Origin::DefaultExportOf(path) => {
                    self.note_auto_import(unit, query, path);
                    self.export_of_file(path, NameQuery::new(DEFAULT_EXPORT, query.spaces))
                }
                Origin::Library(text) => {
                    let module = self.imported_module(unit, text);
                    self.member(module, query)
                }
            };
        }
        Meanings::new()
    }

    fn note_auto_import(&mut self, unit: &'a Unit, query: NameQuery<'a>, path: &str) {
        if unit == self.current
            && let Some(file) = self.world.id_of(path)
        {
            self.memo.auto_imported_files.insert(query.name, file);
        }
    }

    /// The first use of each auto-imported name counts as its import. This must run after the
    /// current file's sites are resolved.
    pub(super) fn auto_import_edges<'u: 'a>(&mut self, unit: &'u Unit) -> Vec<ImportEdge<'u>> {
        let mut files = std::mem::take(&mut self.memo.auto_imported_files);
        let mut edges = Vec::new();
        for site in unit.facts.code_sites() {
            if files.is_empty() {
                break;
            }
            let used = CallExpr::at(unit, site.expr).map_or(site.expr, |call| call.callee);
            if let Expr::Free { name, .. } = *unit.facts.expr(used)
                && let Some(file) = files.remove(&unit.facts.names.name(name))
            {
                edges.push(ImportEdge {
                    line: site.line,
                    column: None,
                    module: unit.facts.names.text(name),
                    target: Some(file),
                    library_symbol: None,
                    eager: false,
                    is_dynamic: false,
                });
            }
        }
        edges
    }

    fn configuration_of(&mut self, unit: &'a Unit) -> Option<&'a Unit> {
        if let Some(&known) = self.memo.configurations.get(&unit.id) {
            return known;
        }
        let mut files = RecordingFiles { world: self.world, reads: Vec::new() };
        let path = configuration_above(&unit.path, self.rules, &mut files);
        self.reads.extend(files.reads);
        let configuration = path.and_then(|path| self.world.unit(&path));
        self.memo.configurations.insert(unit.id, configuration);
        configuration
    }

    fn export_of_file(&mut self, path: &str, query: NameQuery<'a>) -> Meanings<'a> {
        match self.module_in_file(path) {
            Some(Ty::Module(unit, scope)) => self.module_member(unit, scope, query),
            _ => Meaning::UNKNOWN.alone(),
        }
    }

    /// Whether any object in a file has a member of this name.
    fn has_key(&mut self, unit: &'a Unit, key: &str) -> bool {
        let name = Name::of(key);
        self.reads.insert(Key::member(unit.path_name, name));
        unit.facts.scope_ids().any(|scope| unit.facts.members_named(scope, name).next().is_some())
    }
}
