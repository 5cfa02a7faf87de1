//! What an import path that a user has typed means in the installed libraries.

use bumpalo::Bump;

use super::edge::LibrarySymbol;
use super::import_path::ImportPath;
use super::library::Package;
use super::lookup::NameQuery;
use super::modules::DEFAULT_EXPORT;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Meaning, Meanings, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{Spaces, SymbolId};

/// What an installed library has under a path, or else the nearest owner that it has.
#[derive(Debug)]
pub struct InstalledName {
    /// The identity under which its uses are stored.
    pub symbol: LibrarySymbol,
    /// If this is false, the other fields describe the owner that lacks the name.
    pub is_declared: bool,
    pub package: Package,
    /// The library path of the file that declares it.
    pub file: String,
    /// Its declarations in that file's outline. A module has none, and a function may have many.
    pub declarations: Vec<SymbolId>,
    /// The names inside it, inherited ones included, sorted.
    pub member_names: Vec<String>,
}

/// Resolves `names` inside `module`, as if `importer` imported it. `None` if the module is not
/// installed. It needs a stack of `STACK_BYTES`.
pub fn find_installed(
    world: &dyn World,
    importer: &Unit,
    module: &str,
    names: &[&str],
) -> Option<InstalledName> {
    let arena = Bump::new();
    let mut resolver = Resolver::new(world, importer, &arena)?;
    let imported = resolver.imported_module(importer, module);
    let mut meanings = Meaning::Value(imported).alone();
    let mut remaining = names;
    while let [name, rest @ ..] = remaining {
        let inner = resolver.installed_member(&meanings, name);
        if inner.is_empty() {
            break;
        }
        meanings = inner;
        remaining = rest;
    }
    let last_found = names[..names.len() - remaining.len()].last().copied();
    resolver.describe_installed(&meanings, last_found, remaining)
}

impl<'a> Resolver<'a> {
    /// What a library declares under `name` inside `owner`, or inside its default export.
    fn installed_member(&mut self, owner: &[Meaning<'a>], name: &'a str) -> Meanings<'a> {
        let query = NameQuery::new(name, Spaces::VALUE_OR_TYPE);
        // A function or a class may share its name with a namespace.
        if owner.len() > 1
            && let Some(meanings) = self.member_of_namespace_among(owner, query)
        {
            return meanings;
        }
        let owner = self.type_of_meanings(owner);
        let mut places = vec![owner];
        if self.dialect.has_default_exports && matches!(owner, Ty::Module(..)) {
            let default = self.member(owner, NameQuery::new(DEFAULT_EXPORT, Spaces::all()));
            places.push(self.type_of_meanings(&default));
        }
        for place in places {
            // A user writes `Client.get` for a method of the instances too.
            let instance = match place {
                Ty::Class(_) | Ty::Alias(_) => self.instantiate(place),
                _ => Ty::Null,
            };
            for base in [place, instance] {
                let mut meanings = self.member(base, query);
                meanings.retain(|meaning| declaring_file(*meaning).is_some());
                if !meanings.is_empty() {
                    return meanings;
                }
            }
        }
        Meanings::new()
    }

    /// `missing` are the further names of the path, which were not found inside `meanings`.
    fn describe_installed(
        &mut self,
        meanings: &[Meaning<'a>],
        last_found: Option<&'a str>,
        missing: &[&'a str],
    ) -> Option<InstalledName> {
        let first = *meanings.first()?;
        let file = declaring_file(first)?;
        let ty = self.type_of_meanings(meanings);
        let mut path = self.path_in_library(first, last_found)?;
        if !missing.is_empty() {
            path = self.path_of_missing(path, ty, missing);
        }
        let members = meanings.iter().flat_map(Meaning::members);
        let in_file = members.filter(|member| member.def.unit == file);
        Some(InstalledName {
            symbol: self.library_symbol_at(path)?,
            is_declared: missing.is_empty(),
            package: file.library.as_ref()?.package.clone(),
            file: file.path.clone(),
            declarations: in_file.filter_map(|member| member.def.decl().symbol).collect(),
            member_names: self.member_names(ty),
        })
    }

    /// The identity that a use of the `missing` names inside `owner` gets.
    fn path_of_missing(
        &mut self,
        owner: &'a ImportPath<'a>,
        owner_type: Ty<'a>,
        missing: &[&'a str],
    ) -> &'a ImportPath<'a> {
        let mut names = missing;
        let mut path = owner;
        // The library may pass the name on from one that is not installed.
        let passed_on = self.member(owner_type, NameQuery::new(missing[0], Spaces::VALUE_OR_TYPE));
        if let [Meaning::Value(Ty::ExternalName(&ExternalName { path: Some(source), .. }))] =
            passed_on[..]
        {
            path = source;
            names = &missing[1..];
        } else if let Ty::Instance(class, _) = owner_type {
            path = self.path_of_library_def(class).unwrap_or(owner);
        }
        names.iter().fold(path, |path, name| self.path_inside(path, name))
    }

    fn member_names(&mut self, ty: Ty<'a>) -> Vec<String> {
        let mut members: Vec<Def> = Vec::new();
        match ty {
            Ty::Module(unit, scope) => {
                // After `export = React`, the names are in that namespace.
                let whole = self.module_value(unit, scope);
                for meaning in whole.into_iter().chain([Meaning::Value(ty)]) {
                    if let Meaning::Value(Ty::Module(unit, scope)) = meaning {
                        let ids = unit.facts.scope(scope).members.iter();
                        members.extend(ids.map(|&(_, id)| Def { unit, id }));
                    }
                }
            }
            Ty::Class(&Ty::Instance(class, _)) | Ty::Instance(class, _) => {
                let ancestors = self.ancestors(class).iter().filter_map(|ty| ty.instance_class());
                for class in ancestors.chain([class]).filter(|class| class.is_in_library()) {
                    members.extend(class.own_members());
                }
            }
            _ => {}
        }
        let mut names: Vec<String> = members.iter().map(|def| def.name_text().into()).collect();
        names.retain(|name| is_public_name(name));
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Whether a user would write the name: it is neither private nor one that loom has made up.
fn is_public_name(name: &str) -> bool {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
    is_word && !name.is_empty() && !name.starts_with('_') && name != DEFAULT_EXPORT
}

/// The library's file that a meaning is, or is declared in.
fn declaring_file<'a>(meaning: Meaning<'a>) -> Option<&'a Unit> {
    let unit = match meaning {
        Meaning::Value(Ty::Module(unit, _)) => unit,
        _ => meaning.members().first()?.def.unit,
    };
    if unit.library.is_some() { Some(unit) } else { None }
}
