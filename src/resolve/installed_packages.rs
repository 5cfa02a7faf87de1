//! What installed libraries add to packages, in the languages whose imports name no file.
//!
//! The current file decides which installation is meant, even for a name that a library uses,
//! since it is the program that chooses the version of every library.

use super::import_path::ImportPath;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Ty, Types};
use crate::facts::{Key, Name, Spaces};

impl<'a> Resolver<'a> {
    /// What the libraries' files in `package` provide under `key`. Where each class has a file of
    /// its own, `class` names the one that is sought.
    pub(super) fn provided_by_libraries(
        &mut self,
        package: &str,
        class: &str,
        key: Key,
    ) -> &'a [Def<'a>] {
        if !self.dialect.libraries_add_to_packages {
            return &[];
        }
        let subject = [package, class].join(".");
        let memo_key = (Name::of(&subject), key);
        if let Some(known) = self.memo.provided_by_libraries.get(&memo_key) {
            return known;
        }
        let defs = self.provided_in_library_group(&self.current.path, &subject, key);
        self.memo.provided_by_libraries.insert(memo_key, defs);
        defs
    }

    /// What is provided under `key` by the libraries' files in which `importer` may find `subject`.
    pub(super) fn provided_in_library_group(
        &self,
        importer: &str,
        subject: &str,
        key: Key,
    ) -> &'a [Def<'a>] {
        let files = self.world.library_providers(self.dialect, importer, subject, key);
        let defs: Vec<Def> =
            self.provided_by(files, key).filter(|def| def.is_in_library()).collect();
        self.alloc_slice(&defs)
    }

    /// The libraries' declarations that may be `package.name`.
    pub(super) fn installed_in_package(
        &mut self,
        package: &str,
        query: NameQuery<'a>,
    ) -> &'a [Def<'a>] {
        let class = if query.spaces.contains(Spaces::TYPE) { query.text } else { "" };
        self.provided_by_libraries(package, class, Key::in_package(Name::of(package), query.name))
    }

    /// A variable's types after a test, with the libraries' last. The first type that has a member
    /// supplies it, and a library's must not hide the override in the class that was tested for.
    pub(super) fn with_libraries_last(&self, narrowed: Ty<'a>) -> Ty<'a> {
        let mut parts = Types::from_slice(narrowed.parts());
        parts.sort_by_key(|part| {
            part.options()
                .iter()
                .filter_map(|option| option.instance_class())
                .any(Def::is_in_library)
        });
        self.intersection(&parts)
    }

    /// The package that a name like `Vendor\Shop` spells, which no file of the repository adds to.
    pub(super) fn package_spelled_by(&self, external: &ExternalName<'a>) -> Option<&'a str> {
        if !self.dialect.libraries_add_to_packages {
            return None;
        }
        let mut parts = Vec::new();
        let mut next = Some(external.path?);
        while let Some(path) = next {
            if matches!(path, ImportPath::Installed { .. }) {
                return None;
            }
            parts.push(path.name());
            next = path.owner();
        }
        parts.reverse();
        Some(self.arena.alloc_str(&parts.join(".")))
    }
}
