//! Which package is installed for a dependency.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::declared::Dependency;
use super::import_names::ImportNames;
use crate::index::Overlay;
use crate::lang::dependencies::PackageManager;
use crate::libraries::{Environment, InstalledPackage};
use crate::text::paths::child;

/// The packages of one environment, by their normalized names.
type Packages = BTreeMap<String, InstalledPackage>;

/// Lists each environment once, when it is first asked about.
pub struct Installations<'o> {
    pub overlay: &'o Overlay<'o>,
    listed: RefCell<BTreeMap<Environment, Rc<Packages>>>,
}

impl<'o> Installations<'o> {
    pub fn new(overlay: &'o Overlay<'o>) -> Self {
        Self { overlay, listed: RefCell::default() }
    }

    pub fn of_dependency(&self, dependency: &Dependency) -> Option<InstalledPackage> {
        // The manifest itself may be in a folder below the project's.
        let in_project = child(&dependency.folder, "manifest");
        let environments = self.environments(dependency.manager, &in_project);
        environments.iter().find_map(|packages| packages.get(&dependency.key)).cloned()
    }

    pub fn import_names(&self, dependency: &Dependency) -> ImportNames {
        ImportNames::of(dependency, self.of_dependency(dependency).as_ref())
    }

    /// The packages that offer an import name to the file at `path`, the nearest first.
    pub fn offering(
        &self,
        manager: PackageManager,
        import_name: &str,
        path: &str,
    ) -> Vec<InstalledPackage> {
        let environments = self.environments(manager, path);
        let packages = environments.iter().flat_map(|packages| packages.values());
        let offers_name = |package: &&InstalledPackage| {
            package.import_names.iter().any(|name| name == import_name)
        };
        packages.filter(offers_name).cloned().collect()
    }

    /// The packages of each environment that the file at `path` imports from, the nearest first.
    pub fn environments(&self, manager: PackageManager, path: &str) -> Vec<Rc<Packages>> {
        let libraries = self.overlay.libraries();
        let layout = self.overlay.layout();
        let mut environments = libraries.environments(layout, path);
        environments.retain(|environment| environment.ecosystem == manager.name());
        let list = |environment: &Environment| {
            let packages = libraries.packages_in(layout, environment).into_iter();
            Rc::new(packages.map(|package| (manager.normalize(&package.name), package)).collect())
        };
        let mut listed = self.listed.borrow_mut();
        let packages_of =
            |environment| Rc::clone(listed.entry(environment).or_insert_with_key(list));
        environments.into_iter().map(packages_of).collect()
    }
}
