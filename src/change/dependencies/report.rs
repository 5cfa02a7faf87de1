//! Each dependency with its versions and its uses, as `query libraries` lists them.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::declared::{Declarations, Dependency};
use super::import_names::ImportNames;
use super::installed::Installations;
use super::other_uses::{self, Unimported};
use super::undeclared::{self, UndeclaredImports};
use super::uses::{LibraryUse, LibraryUses};
use crate::error::Result;
use crate::index::{Index, Overlay, VersionReader};
use crate::lang::dependencies::{DependencyRole, PackageManager};
use crate::lang::{Origin, origin};

/// What needs attention comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LibraryStatus {
    /// Code imports it, and no manifest declares it for that code.
    Undeclared,
    /// It is declared, and nothing shows that it is needed.
    NoImportFound,
    /// That depends on import names that loom had to guess.
    Unknown,
    Imported,
    /// No code imports it, but something else needs it or names it.
    UsedOtherwise,
}

#[derive(Serialize)]
pub struct LibraryReport {
    pub name: String,
    pub ecosystem: PackageManager,
    pub status: LibraryStatus,
    /// Why it has that status, where its imports do not show it.
    pub reason: Option<String>,
    /// Where it is declared, or else where it is first imported.
    pub path: String,
    pub line: u32,
    pub section: Option<String>,
    pub requirement: Option<String>,
    pub installed: Option<String>,
    /// How many files use it.
    pub files: usize,
    /// How many of its names they use.
    pub symbols: usize,
    /// Whether it is listed only for the sake of another dependency.
    #[serde(skip)]
    pub is_only_indirect: bool,
    #[serde(skip)]
    pub uses: Vec<SymbolUse>,
    #[serde(skip)]
    import_names: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SymbolUse {
    pub symbol: String,
    pub path: String,
    pub line: u32,
    pub kind: String,
}

/// A dependency, and what the code uses of it.
struct UsedDependency<'u> {
    dependency: &'u Dependency,
    names: ImportNames,
    uses: Vec<&'u LibraryUse>,
}

pub fn libraries(index: Index) -> Result<Vec<LibraryReport>> {
    let reader = VersionReader::new(index.repo, index.store)?;
    let overlay = Overlay::new(index.store, &reader, &[])?;
    let installations = Installations::new(&overlay);
    let own_paths = overlay.paths().filter(|path| !matches!(origin(path, ""), Origin::Vendored));
    let declarations = Declarations::read(own_paths, |path| index.repo.text_of(path));
    let uses = LibraryUses::load(index)?;

    let mut entries = Vec::new();
    let all = declarations.all().into_iter();
    let direct = all.filter(|dependency| dependency.declared.role != DependencyRole::Shared);
    for dependency in direct.unique_by(|&entry| (&entry.manifest, &entry.key)) {
        let names = installations.import_names(dependency);
        let mut uses = uses.of(&declarations, dependency, &names);
        // A package of types serves only the imports that the compiler removes.
        if names.has_only_types {
            uses.retain(|used| used.is_import() && !used.is_eager_import);
        }
        entries.push(UsedDependency { dependency, names, uses });
    }
    let declared_uses = entries.iter().flat_map(|entry| &entry.uses);
    let declared: FxHashSet<(&str, &str)> =
        declared_uses.map(|used| (used.path.as_str(), used.symbol.as_str())).collect();
    let undeclared = undeclared::find(index.repo, &declarations, &installations, &uses, &declared);

    let survey = Survey { index, declarations: &declarations, installations, entries, undeclared };
    let mut reports = survey.declared_reports();
    reports.extend(survey.undeclared_reports(&uses));
    reports.sort_by_key(|report| report.status);
    Ok(reports)
}

struct Survey<'s> {
    index: Index<'s>,
    declarations: &'s Declarations,
    installations: Installations<'s>,
    entries: Vec<UsedDependency<'s>>,
    undeclared: UndeclaredImports<'s>,
}

impl Survey<'_> {
    fn declared_reports(&self) -> Vec<LibraryReport> {
        let (imported, others): (Vec<_>, Vec<_>) =
            self.entries.iter().partition(|entry| entry.is_imported());
        let mut reports: Vec<LibraryReport> =
            imported.iter().map(|entry| self.report(entry, LibraryStatus::Imported)).collect();

        let unimported: Vec<Unimported> = others
            .iter()
            .map(|entry| Unimported { dependency: entry.dependency, names: &entry.names })
            .collect();
        let reasons =
            other_uses::reasons(self.index, self.declarations, &self.installations, &unimported);
        for (entry, reason) in others.into_iter().zip(reasons) {
            let (status, reason) = match reason {
                Some(reason) => (LibraryStatus::UsedOtherwise, Some(reason)),
                None if self.may_have_other_name(entry) => {
                    let reason = "its import names are not known";
                    (LibraryStatus::Unknown, Some(reason.to_owned()))
                }
                None => (LibraryStatus::NoImportFound, None),
            };
            reports.push(LibraryReport { reason, ..self.report(entry, status) });
        }
        reports
    }

    /// Whether some code may import a dependency under a name that loom has not guessed.
    fn may_have_other_name(&self, entry: &UsedDependency) -> bool {
        let dependency = entry.dependency;
        match dependency.manager {
            _ if !entry.names.is_guess => false,
            PackageManager::Python => {
                let python = self.undeclared.iter().filter(|(key, _)| key.0 == dependency.manager);
                let mut imports = python.flat_map(|(_, imports)| imports);
                imports.any(|LibraryUse { package, path, .. }| {
                    self.declarations.serves(dependency, path)
                        && self.installations.offering(dependency.manager, package, path).is_empty()
                })
            }
            // A crate's library nearly always has the crate's name.
            manager => manager != PackageManager::Cargo,
        }
    }

    fn report(&self, entry: &UsedDependency, status: LibraryStatus) -> LibraryReport {
        let Dependency { manager, manifest, declared, .. } = entry.dependency;
        let installed = self.installations.of_dependency(entry.dependency);
        let uses = if entry.is_imported() { entry.uses.as_slice() } else { &[] };
        LibraryReport {
            path: manifest.clone(),
            line: declared.line,
            section: Some(declared.section.clone()),
            requirement: Some(declared.requirement.clone()),
            installed: installed.and_then(|package| package.version),
            is_only_indirect: declared.role == DependencyRole::Indirect && uses.is_empty(),
            import_names: entry.names.modules().map(str::to_owned).collect(),
            ..LibraryReport::new(&declared.name, *manager, status, uses)
        }
    }

    fn undeclared_reports(&self, uses: &LibraryUses) -> Vec<LibraryReport> {
        let mut reports = Vec::new();
        for (&(manager, package), imports) in &self.undeclared {
            let paths: FxHashSet<&str> =
                imports.iter().map(|import| import.path.as_str()).collect();
            let of_package = uses.all(manager).filter(|used| used.package == package);
            let used: Vec<_> =
                of_package.filter(|used| paths.contains(used.path.as_str())).collect();
            let mut report = LibraryReport::new(package, manager, LibraryStatus::Undeclared, &used);
            let Some(first) = imports.iter().min_by_key(|import| (&import.path, import.line))
            else {
                continue;
            };
            report.path.clone_from(&first.path);
            report.line = first.line;

            let offering = self.installations.offering(manager, package, &first.path);
            report.installed = offering.first().and_then(|package| package.version.clone());
            let may_offer_it = |entry: &&UsedDependency| {
                entry.names.is_guess
                    && !entry.is_imported()
                    && entry.dependency.manager == manager
                    && self.declarations.serves(entry.dependency, &first.path)
            };
            if offering.is_empty() && self.entries.iter().any(|entry| may_offer_it(&entry)) {
                report.status = LibraryStatus::Unknown;
                report.reason = Some("a dependency that is not installed may offer it".to_owned());
            }
            reports.push(report);
        }
        reports
    }
}

impl UsedDependency<'_> {
    fn is_imported(&self) -> bool {
        !self.uses.is_empty() && !self.names.has_only_types
    }
}

impl LibraryReport {
    /// A report that does not yet say where the library is declared.
    fn new(
        name: &str,
        ecosystem: PackageManager,
        status: LibraryStatus,
        uses: &[&LibraryUse],
    ) -> Self {
        let describe = |used: &&LibraryUse| SymbolUse {
            symbol: used.symbol.clone(),
            path: used.path.clone(),
            line: used.line,
            kind: used.kind.clone(),
        };
        let named = uses.iter().filter(|used| !used.is_import());
        Self {
            name: name.to_owned(),
            ecosystem,
            status,
            reason: None,
            path: String::new(),
            line: 1,
            section: None,
            requirement: None,
            installed: None,
            files: uses.iter().map(|used| &used.path).unique().count(),
            symbols: named.map(|used| &used.symbol).unique().count(),
            uses: uses.iter().map(describe).collect(),
            is_only_indirect: false,
            import_names: Vec::new(),
        }
    }

    /// Whether it has this name in its manifest, or is imported by it.
    pub fn is_named(&self, name: &str) -> bool {
        let normalize = |name: &str| self.ecosystem.normalize(name).to_lowercase();
        let mut names = self.import_names.iter().chain([&self.name]);
        names.any(|known| normalize(known) == normalize(name))
    }
}
