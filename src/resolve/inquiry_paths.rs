//! The dotted paths by which a rule can name a library's declaration, or the repository's.

use super::import_path::ImportPath;
use super::inquiry::Inquiry;
use super::types::{Def, Ty};
use super::unit::Unit;
use crate::facts::ExprId;

/// A declaration that is nested more deeply is named by its innermost owners.
const MAX_OWNERS: usize = 8;

/// The classes that a value is an instance of, or that it is.
#[derive(Debug, Default)]
pub struct Classes<'a> {
    /// Those of the repository, without their ancestors.
    pub defined: Vec<Def<'a>>,
    /// The paths of those of libraries, with their ancestors.
    pub external_paths: Vec<String>,
    /// Whether the value is known to be only of the language's own types, such as a dictionary.
    pub is_standard: bool,
}

impl<'a> Inquiry<'a> {
    /// The paths of what an expression names outside the repository.
    pub fn external_paths(&mut self, unit: &'a Unit, expr: ExprId) -> Vec<String> {
        match self.resolver.import_path_of(unit, expr) {
            Some(path) => self.resolver.spellings(path),
            None => Vec::new(),
        }
    }

    /// The paths of the module that is imported as `text`, whether or not it is installed.
    pub fn module_paths(&self, text: &'a str) -> Vec<String> {
        self.resolver.spellings(&ImportPath::Module(text))
    }

    pub fn classes_of(&mut self, unit: &'a Unit, value: ExprId) -> Classes<'a> {
        let ty = self.resolver.type_of(unit, value);
        let mut classes = Classes { is_standard: ty.is_known(), ..Classes::default() };
        for &option in ty.options() {
            let instance = if let Ty::Class(&instance) = option { instance } else { option };
            let instance = self.resolver.upper_bound(instance.widened());
            for &part in instance.parts() {
                classes.is_standard &= self.is_standard_type(part);
                self.add_class(part, &mut classes);
                // A pointer such as `Arc<Client>` has the members of what it holds.
                if let Some(held) = self.resolver.pointee_of(part).filter(|held| held.is_known()) {
                    classes.is_standard &= self.is_standard_type(held);
                    self.add_class(held, &mut classes);
                }
            }
        }
        if classes.is_standard
            && let Some(path) = self.resolver.path_of_class_of(unit, value)
        {
            classes.external_paths.extend(self.resolver.spellings(path));
        }
        classes
    }

    /// The paths of the libraries' classes that `class` inherits from.
    pub fn external_ancestor_paths(&mut self, class: Def<'a>) -> Vec<String> {
        let ancestors = self.resolver.ancestors(class);
        ancestors.iter().flat_map(|&ancestor| self.paths_of_external_class(ancestor)).collect()
    }

    /// The path of a declaration of the repository: its package or its file, and then its name.
    pub fn path_of_definition(&mut self, def: Def<'a>) -> String {
        let facts = &def.unit.facts;
        let mut names = vec![def.written_name()];
        let mut scope = def.decl().scope;
        while names.len() < MAX_OWNERS
            && let Some(id) = def.unit.owner_of_scope(scope)
        {
            let owner = def.sibling(id);
            names.push(self.whole_class(owner).unwrap_or(owner).written_name());
            scope = owner.decl().scope;
        }
        let file = self.path_of_file(def.unit);
        if self.dialect().has_packages {
            names.extend(facts.scopes_around(scope).find_map(|id| facts.package_of_scope(id)));
        } else {
            names.push(&file);
        }
        names.retain(|name| !name.is_empty());
        names.reverse();
        names.join(".")
    }

    fn path_of_file(&self, unit: &Unit) -> String {
        let stem = unit.path.rsplit_once('.').map_or(unit.path.as_str(), |(stem, _)| stem);
        if self.dialect().has_default_exports {
            return stem.to_owned();
        }
        stem.trim_end_matches("/__init__").replace('/', ".")
    }

    fn is_standard_type(&self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Instance(class, _) => self.resolver.is_in_stub(class),
            _ => matches!(ty, Ty::Null | Ty::Tuple(_)),
        }
    }

    fn add_class(&mut self, instance: Ty<'a>, classes: &mut Classes<'a>) {
        match instance {
            Ty::Instance(class, _) | Ty::Super(class, _) if !class.is_external() => {
                classes.defined.push(class);
            }
            Ty::Instance(class, _) if class.is_in_library() => {
                classes.external_paths.extend(self.paths_of_external_class(instance));
                classes.external_paths.extend(self.external_ancestor_paths(class));
            }
            _ => classes.external_paths.extend(self.paths_of_external_class(instance)),
        }
    }

    fn paths_of_external_class(&mut self, instance: Ty<'a>) -> Vec<String> {
        let path = match instance {
            Ty::ExternalValue(class, _) => class.path,
            Ty::Instance(class, _) => self.resolver.path_of_library_def(class),
            Ty::Class(&mixin) => return self.paths_of_external_class(mixin),
            _ => None,
        };
        path.map(|path| self.resolver.spellings(path)).unwrap_or_default()
    }
}
