//! The names that a framework imports into every file of a project, and its aliases for folders.

use super::arguments::CallExpr;
use super::edge::ImportEdge;
use super::framework_project::{
    AutoImports, ExportingFile, Origin, may_be_aliased, unaliased_imports,
};
use super::lookup::NameQuery;
use super::modules::DEFAULT_EXPORT;
use super::project_root::project_root;
use super::resolver::Resolver;
use super::types::{Meaning, Meanings, Ty};
use super::unit::Unit;
use crate::facts::{Expr, Key, Name};
use crate::text::paths::{child, folder_of};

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
        for ExportingFile { path, if_configured } in &imports.exporting_files {
            if !self.is_configured(configuration, if_configured.as_deref()) {
                continue;
            }
            let mut exported = self.export_of_file(path, query);
            exported.retain(|meaning| !meaning.members().is_empty());
            if !exported.is_empty() {
                self.note_auto_import(unit, query, path);
                return exported;
            }
        }
        for source in imports.sources.get(query.text).into_iter().flatten() {
            if !self.is_configured(configuration, source.if_configured.as_deref()) {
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

    /// The relative imports that `text` may stand for in `unit`, by the aliases of its framework.
    pub(super) fn imports_behind_alias(
        &self,
        unit: &Unit,
        text: &str,
        reads: &mut Vec<Key>,
    ) -> Vec<String> {
        if !may_be_aliased(text, self.rules) {
            return Vec::new();
        }
        match self.configuration_above(&unit.path, reads) {
            Some(configuration) => unaliased_imports(text, &unit.path, &configuration, self.rules),
            None => Vec::new(),
        }
    }

    /// The file that shows the nearest folder above `path` to be a framework's project.
    fn configuration_above(&self, path: &str, reads: &mut Vec<Key>) -> Option<String> {
        let signs = &self.rules.project_signs;
        if signs.is_empty() {
            return None;
        }
        let root = project_root(self.world, signs, path, reads)?;
        signs.files.iter().map(|name| child(root, name)).find(|file| self.world.has_file(file))
    }

    fn configuration_of(&mut self, unit: &'a Unit) -> Option<&'a Unit> {
        if let Some(&known) = self.memo.configurations.get(&unit.id) {
            return known;
        }
        let mut reads = Vec::new();
        let path = self.configuration_above(&unit.path, &mut reads);
        self.reads.extend(reads);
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

    /// Whether any object in a file has a member called `key`, if one is asked for.
    fn is_configured(&mut self, unit: &'a Unit, key: Option<&str>) -> bool {
        let Some(name) = key.map(Name::of) else { return true };
        self.reads.insert(Key::member(unit.path_name, name));
        let has_member = |scope| unit.facts.members_named(scope, name).next().is_some();
        let known = self.memo.configured_keys.entry((unit.id, name));
        *known.or_insert_with(|| unit.facts.scope_ids().any(has_member))
    }
}
