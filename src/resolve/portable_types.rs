//! Types in a form that outlives a resolver, so that one file can tell another what it passes.
//!
//! Such a type holds only paths and names. So it stays the same while the files are edited.

use serde::{Deserialize, Serialize};

use super::import_path::ImportPath;
use super::library::is_library_path;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Ty, Types, binding_of};
use super::unit::Unit;
use crate::facts::{DeclKind, Key, Name};

/// What is nested more deeply than this in a type is left unknown.
const MAX_DEPTH: usize = 5;
/// A type is cut off after this many parts.
const MAX_PARTS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum PortableType {
    #[default]
    Unknown,
    Null,
    /// A value of one of the stub's classes, with its type arguments.
    Standard(String, Vec<Self>),
    Instance(ClassAddress, Vec<Self>),
    /// A value of a library's class that is known only by the way in which it is imported.
    External(PortablePath, Vec<Self>),
    Class(Box<Self>),
    Tuple(Vec<Self>),
    Union(Vec<Self>),
    Intersection(Vec<Self>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassAddress {
    path: String,
    name: String,
    /// How many classes of that name come before it in the file.
    position: usize,
}

/// An `ImportPath` that owns its texts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PortablePath {
    Module(String),
    Installed { package: String, module: String },
    Global(String),
    Member(Box<Self>, String),
}

impl PortableType {
    /// Whether a member or an item of such a value may be a symbol of the repository.
    pub fn has_class_of_repository(&self) -> bool {
        match self {
            Self::Unknown | Self::Null => false,
            Self::Instance(class, _) if !is_library_path(&class.path) => true,
            Self::Class(instance) => instance.has_class_of_repository(),
            Self::Standard(_, parts)
            | Self::Instance(_, parts)
            | Self::External(_, parts)
            | Self::Tuple(parts)
            | Self::Union(parts)
            | Self::Intersection(parts) => parts.iter().any(Self::has_class_of_repository),
        }
    }
}

impl From<&ImportPath<'_>> for PortablePath {
    fn from(path: &ImportPath) -> Self {
        match *path {
            ImportPath::Module(text) => Self::Module(text.to_owned()),
            ImportPath::Installed { package, module } => {
                Self::Installed { package: package.to_owned(), module: module.to_owned() }
            }
            ImportPath::Global(name) => Self::Global(name.to_owned()),
            ImportPath::Member(owner, name) => {
                Self::Member(Box::new(owner.into()), name.to_owned())
            }
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn portable_form(&mut self, ty: Ty<'a>) -> PortableType {
        self.portable_part(ty, 0, &mut { MAX_PARTS })
    }

    fn portable_part(&mut self, ty: Ty<'a>, depth: usize, parts_left: &mut usize) -> PortableType {
        if depth == MAX_DEPTH || *parts_left == 0 {
            return PortableType::Unknown;
        }
        *parts_left -= 1;
        let mut convert_all = |this: &mut Self, types: &[Ty<'a>]| -> Vec<PortableType> {
            types.iter().map(|&part| this.portable_part(part, depth + 1, parts_left)).collect()
        };
        match self.upper_bound(ty.widened()) {
            Ty::Null => PortableType::Null,
            Ty::Instance(class, bindings) => {
                let generics = class.class().map_or(&[][..], |class| &class.generics);
                let argument = |&id| binding_of(bindings, class.sibling(id)).unwrap_or(Ty::Unknown);
                let arguments =
                    convert_all(self, &generics.iter().map(argument).collect::<Types>());
                if self.is_in_stub(class) {
                    return PortableType::Standard(class.name_text().to_owned(), arguments);
                }
                match self.address_of(class) {
                    Some(address) => PortableType::Instance(address, arguments),
                    None => PortableType::Unknown,
                }
            }
            Ty::ExternalValue(&ExternalName { path: Some(path), .. }, arguments) => {
                PortableType::External(path.into(), convert_all(self, arguments))
            }
            Ty::Class(&instance) => {
                PortableType::Class(Box::new(self.portable_part(instance, depth + 1, parts_left)))
            }
            Ty::Tuple(items) => PortableType::Tuple(convert_all(self, items)),
            Ty::Union(options) => PortableType::Union(convert_all(self, options)),
            Ty::Intersection(parts) => PortableType::Intersection(convert_all(self, parts)),
            _ => PortableType::Unknown,
        }
    }

    pub(super) fn restore_type(&mut self, portable: &PortableType) -> Ty<'a> {
        let restore_all = |this: &mut Self, types: &[PortableType]| -> Types<'a> {
            types.iter().map(|part| this.restore_type(part)).collect()
        };
        match portable {
            PortableType::Unknown => Ty::Unknown,
            PortableType::Null => Ty::Null,
            PortableType::Standard(name, arguments) => {
                let arguments = restore_all(self, arguments);
                self.standard_instance(self.arena.alloc_str(name), &arguments)
            }
            PortableType::Instance(address, arguments) => {
                let arguments = restore_all(self, arguments);
                let class = self.class_at(address);
                class.map_or(Ty::Unknown, |class| self.instance_of(class, &arguments))
            }
            PortableType::External(path, arguments) => {
                let path = self.restore_path(path);
                let owner = path.owner().map_or("", ImportPath::name);
                let class =
                    ExternalName { name: path.name(), owner, is_opaque: false, path: Some(path) };
                let arguments = restore_all(self, arguments);
                Ty::ExternalValue(self.alloc(class), self.alloc_slice(&arguments))
            }
            PortableType::Class(instance) => {
                let instance = self.restore_type(instance);
                self.class_of(instance)
            }
            PortableType::Tuple(items) => {
                let items = restore_all(self, items);
                Ty::Tuple(self.alloc_slice(&items))
            }
            PortableType::Union(options) => {
                let options = restore_all(self, options);
                self.union(&options)
            }
            PortableType::Intersection(parts) => {
                let parts = restore_all(self, parts);
                self.intersection(&parts)
            }
        }
    }

    fn restore_path(&self, path: &PortablePath) -> &'a ImportPath<'a> {
        let copy = |text: &str| &*self.arena.alloc_str(text);
        self.alloc(match path {
            PortablePath::Module(text) => ImportPath::Module(copy(text)),
            PortablePath::Installed { package, module } => {
                ImportPath::Installed { package: copy(package), module: copy(module) }
            }
            PortablePath::Global(name) => ImportPath::Global(copy(name)),
            PortablePath::Member(owner, name) => {
                ImportPath::Member(self.restore_path(owner), copy(name))
            }
        })
    }

    /// A class without a name has an address only in the current file. No key would tell when that
    /// of another file has moved.
    fn address_of(&mut self, class: Def<'a>) -> Option<ClassAddress> {
        let name = class.name_text();
        if name.is_empty() && class.unit != self.current {
            return None;
        }
        let position = self.classes_named(class.unit, name).iter().position(|&it| it == class)?;
        Some(ClassAddress { path: class.unit.path.clone(), name: name.to_owned(), position })
    }

    fn class_at(&mut self, address: &ClassAddress) -> Option<Def<'a>> {
        self.reads.insert(Key::path(&address.path));
        let unit = self.world.unit(&address.path)?;
        self.classes_named(unit, &address.name).get(address.position).copied()
    }

    fn classes_named(&mut self, unit: &'a Unit, name: &str) -> Vec<Def<'a>> {
        let name = Name::of(name);
        let defs = unit.facts.decl_ids().map(|id| Def { unit, id });
        let is_wanted =
            |def: &Def| matches!(def.decl().kind, DeclKind::Class(_)) && def.name() == name;
        let classes: Vec<Def> = defs.filter(is_wanted).collect();
        self.reads.insert(Key::member(unit.path_name, name));
        for &(key, id) in &unit.facts.provided {
            if classes.contains(&Def { unit, id }) {
                self.reads.insert(key);
            }
        }
        classes
    }
}
