//! Where the code of the working tree uses each dependency.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::declared::{Declarations, Dependency};
use super::import_names::ImportNames;
use crate::error::Result;
use crate::index::Index;
use crate::lang::dependencies::PackageManager;
use crate::store::query;

#[derive(Deserialize)]
pub struct LibraryUse {
    dialect: String,
    pub package: String,
    /// The import path of the name that is used.
    pub symbol: String,
    pub kind: String,
    pub path: String,
    pub line: u32,
    /// The id of the symbol that holds the use, or the negated id of its file.
    pub node: i64,
    /// Whether it is an import that runs as soon as its file is loaded.
    pub is_eager_import: bool,
}

/// The uses of each external name, sorted by path and line.
pub struct LibraryUses(BTreeMap<PackageManager, BTreeMap<String, Vec<LibraryUse>>>);

impl LibraryUse {
    pub fn is_import(&self) -> bool {
        self.kind == "import"
    }

    pub fn is_offered_by(&self, names: &ImportNames) -> bool {
        names.may_be_package(&self.package) && names.offer(&self.symbol)
    }
}

impl LibraryUses {
    pub fn load(index: Index) -> Result<Self> {
        let mut uses: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for row in index.store.rows::<LibraryUse>(query!("dependencies/uses"), [])? {
            if let Some(manager) = PackageManager::of_dialect(&row.dialect) {
                uses.entry(manager).or_default().entry(row.symbol.clone()).or_default().push(row);
            }
        }
        Ok(Self(uses))
    }

    /// The uses of a dependency in the files that it serves, sorted by path and line.
    pub fn of(
        &self,
        declarations: &Declarations,
        dependency: &Dependency,
        names: &ImportNames,
    ) -> Vec<&LibraryUse> {
        let by_symbol = self.0.get(&dependency.manager).into_iter().flat_map(BTreeMap::values);
        let offered = by_symbol.filter(|uses| uses[0].is_offered_by(names)).flatten();
        let served = offered.filter(|used| declarations.serves(dependency, &used.path));
        served.sorted_by_key(|used| (&used.path, used.line, !used.is_import())).collect()
    }

    pub fn all(&self, manager: PackageManager) -> impl Iterator<Item = &LibraryUse> {
        self.0.get(&manager).into_iter().flat_map(BTreeMap::values).flatten()
    }
}
