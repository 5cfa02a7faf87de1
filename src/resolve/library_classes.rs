//! The classes of libraries as rule files name them: by a dotted path.

use super::import_path::ImportPath;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Ty, Types};
use crate::facts::Spaces;

/// A library's class that some type is, or inherits from.
pub(super) struct LibraryClass<'a> {
    pub path: &'a ImportPath<'a>,
    pub arguments: &'a [Ty<'a>],
}

impl<'a> Resolver<'a> {
    /// A value of the class at a path such as `django.db.models.QuerySet`.
    pub(super) fn library_value(&mut self, path: &'a str, arguments: &[Ty<'a>]) -> Ty<'a> {
        let last_slash = path.rfind('/').unwrap_or(0);
        let mut dots = path[last_slash..].match_indices('.').map(|(dot, _)| last_slash + dot);
        // A package's name may have dots, where a module's children are its members.
        let dot = if self.dialect.has_packages { dots.next_back() } else { dots.next() };
        let Some(dot) = dot else { return Ty::Unknown };
        let module = &path[..dot];
        if let Some(class) = self.class_in_stub_module(module, &path[dot + 1..]) {
            return self.instance_of(class, arguments);
        }
        let is_global = (self.dialect.is_predeclared)(module, true);
        let root = if is_global { ImportPath::Global(module) } else { ImportPath::Module(module) };
        let names = path[dot + 1..].split('.');
        let path = names.fold(self.alloc(root), |owner, name| self.path_inside(owner, name));
        let class = ExternalName { name: path.name(), path: Some(path), ..ExternalName::ANONYMOUS };
        Ty::ExternalValue(self.alloc(class), self.alloc_slice(arguments))
    }

    /// The stub's description of a package's class, as it has one of `vue.Ref`.
    fn class_in_stub_module(&mut self, module: &'a str, name: &'a str) -> Option<Def<'a>> {
        if !self.dialect.merges_declarations {
            return None;
        }
        let modules = self.declared_in_stub(NameQuery::new(module, Spaces::TYPE));
        let module = self.meanings_of_members(modules, Spaces::TYPE);
        let classes =
            self.member_of_namespace_among(&module, NameQuery::new(name, Spaces::TYPE))?;
        Some(classes.first()?.members().first()?.def)
    }

    /// The libraries' classes whose members a value, or a class, of type `ty` has.
    pub(super) fn library_classes_of(&mut self, ty: Ty<'a>) -> Vec<LibraryClass<'a>> {
        let mut classes = Vec::new();
        for &part in ty.options().iter().flat_map(Ty::parts) {
            let instance = match part {
                Ty::Class(&instance) => instance,
                Ty::Super(class, _) => Ty::Instance(class, &[]),
                Ty::ExternalName(class) if !class.is_opaque => Ty::ExternalValue(class, &[]),
                _ => part,
            };
            for &instance in self.upper_bound(instance).parts() {
                self.add_library_class(instance, &mut classes);
                let Ty::Instance(class, bindings) = instance else { continue };
                for &ancestor in self.ancestors(class) {
                    let ancestor = self.substitute(ancestor, bindings);
                    self.add_library_class(ancestor, &mut classes);
                }
            }
        }
        classes
    }

    fn add_library_class(&self, ty: Ty<'a>, classes: &mut Vec<LibraryClass<'a>>) {
        match ty {
            Ty::ExternalValue(&ExternalName { path: Some(path), .. }, arguments) => {
                classes.push(LibraryClass { path, arguments });
            }
            Ty::Instance(class, bindings) if let Some(path) = self.path_of_library_def(class) => {
                let arguments: Types = bindings.iter().map(|&(_, argument)| argument).collect();
                classes.push(LibraryClass { path, arguments: self.alloc_slice(&arguments) });
            }
            _ => {}
        }
    }

    /// A path as it is, and without each of its inner modules in turn, since a package usually
    /// offers at its top what it declares further down.
    pub(super) fn spellings(&self, path: &ImportPath<'a>) -> Vec<String> {
        let Some(symbol) = self.library_symbol_at(path) else { return Vec::new() };
        let mut root = path;
        while let Some(owner) = root.owner() {
            root = owner;
        }
        let mut spellings = Vec::new();
        let module = match *root {
            ImportPath::Installed { module, .. } | ImportPath::Module(module) => module,
            _ => "",
        };
        if !self.dialect.has_packages
            && !module.is_empty()
            && let Some(names) = symbol.path.strip_prefix(module)
        {
            if !self.dialect.has_default_exports {
                let outer_modules = module.rmatch_indices('.').map(|(end, _)| &module[..end]);
                spellings.extend(outer_modules.map(|outer| [outer, names].concat()));
            } else if let ImportPath::Installed { package, .. } = *root {
                spellings.push([package, names].concat());
            }
        }
        spellings.insert(0, symbol.path);
        spellings.dedup();
        spellings
    }
}
