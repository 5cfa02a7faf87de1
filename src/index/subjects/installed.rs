//! Finding a user's import path in the installed libraries.

use itertools::Itertools;
use serde::Serialize;

use crate::error::Result;
use crate::index::handle::Index;
use crate::index::overlay::Overlay;
use crate::index::threads::with_deep_stack;
use crate::index::versions::VersionReader;
use crate::resolve::{DEFAULT_EXPORT, InstalledName, LibrarySymbol, find_installed};
use crate::store::{Json, named_params, query};

/// What an installed package says of a name.
#[derive(Serialize)]
pub struct Installation {
    /// The package that declares the name, which may not be the one that it is imported from.
    pub package: String,
    pub version: Option<String>,
    /// The declaring file: from the root if it lies there, and otherwise absolute.
    pub path: String,
    /// If this is false, `path` and `members` are those of the owner that lacks the name.
    pub is_declared: bool,
    /// A module has none, and a function has one for each overload.
    #[serde(skip)]
    pub declarations: Vec<Declaration>,
    #[serde(skip)]
    pub members: Vec<String>,
    /// The text of the declaring file, with credentials redacted.
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Serialize)]
pub struct Declaration {
    pub kind: &'static str,
    pub line: u32,
    pub end_line: u32,
    pub signature: String,
    pub doc: Option<String>,
}

/// What the installed libraries make of a path.
#[derive(Default)]
pub(super) struct InstalledMatches {
    /// Its identities. The projects of one repository may have installed different versions.
    pub symbols: Vec<LibrarySymbol>,
    pub dialects: Vec<&'static str>,
    /// The first installation that declares it, or else the first that has its module.
    pub installation: Option<Installation>,
}

impl Installation {
    /// The package, its version, and the place of the declaration.
    pub(super) fn summary(&self) -> String {
        let release = [&self.package].into_iter().chain(&self.version).join(" ");
        match self.declarations.first() {
            _ if !self.is_declared => format!("not declared in {release}"),
            Some(first) => format!("{release}, {}:{}", self.path, first.line),
            None => format!("{release}, {}", self.path),
        }
    }
}

/// Resolves a dotted path as an import would, from the files that are likeliest to import it.
pub(super) fn find(index: Index, path: &str, dialects: &[&str]) -> Result<InstalledMatches> {
    if !index.repo.settings.libraries() {
        return Ok(InstalledMatches::default());
    }
    let parameters = named_params! {":path": path, ":dialects": Json(dialects)};
    let importers: Vec<String> = index.store.rows(query!("libraries/importers"), parameters)?;
    let reader = VersionReader::new(index.repo, index.store)?;
    // With no file replaced, an overlay is the index itself.
    let overlay = Overlay::new(index.store, &reader, &[])?;
    let matches = with_deep_stack(|| {
        let mut matches = InstalledMatches::default();
        let mut found_names = Vec::new();
        for importer in importers.iter().filter_map(|importer| overlay.unit(importer)) {
            let find =
                |module, names: &[&str]| find_installed(overlay.world(), importer, module, names);
            let candidates = splits(path).filter_map(|(module, names)| find(module, &names));
            let Some(mut found) = first_declared(candidates) else { continue };
            matches.symbols.push(found.symbol.clone());
            // A module also stands for its default export, which may be declared elsewhere.
            if importer.dialect.is_some_and(|dialect| dialect.has_default_exports)
                && let Some(default) = find(path, &[DEFAULT_EXPORT])
                && !default.declarations.is_empty()
            {
                matches.symbols.push(default.symbol);
                if default.file == found.file {
                    found.declarations = default.declarations;
                }
            }
            matches.dialects.extend(importer.dialect.map(|dialect| dialect.name));
            found_names.push(found);
        }
        let best = first_declared(found_names.into_iter());
        matches.installation = best.and_then(|found| read_installation(&overlay, found));
        matches
    })?;
    overlay.check()?;
    Ok(matches)
}

/// Each way to read a path as a module and the names inside it, the longest module first.
pub(super) fn splits(path: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    let last_part = path.rfind('/').unwrap_or(0);
    let dots = path.rmatch_indices('.').map(|(dot, _)| dot).filter(move |&dot| dot > last_part);
    let with_names = dots.map(|dot| (&path[..dot], path[dot + 1..].split('.').collect()));
    [(path, Vec::new())].into_iter().chain(with_names)
}

fn first_declared(candidates: impl Iterator<Item = InstalledName>) -> Option<InstalledName> {
    candidates.min_by_key(|found| !found.is_declared)
}

fn read_installation(overlay: &Overlay, found: InstalledName) -> Option<Installation> {
    let source = overlay.libraries().source(overlay.layout(), &found.file)?;
    let ids = found.declarations.iter().sorted().dedup();
    let symbols = ids.filter_map(|id| source.extracted.outline.get(id.index()));
    let declarations = symbols.map(|symbol| Declaration {
        kind: symbol.kind.as_str(),
        line: symbol.line,
        end_line: symbol.end_line,
        signature: symbol.signature.clone(),
        doc: symbol.doc.clone(),
    });
    Some(Installation {
        package: found.package.name,
        version: found.package.version,
        is_declared: found.is_declared,
        declarations: declarations.collect(),
        members: found.member_names,
        path: source.shown_path,
        text: source.text,
    })
}
