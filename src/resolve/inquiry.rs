//! The questions that the application layer asks of the resolver that has just resolved a file.
//!
//! Every answer is recorded among that file's reads. Unlike the resolver's own lookups, these stop
//! at an import or a re-export, since the asker wants the expression behind it too.

use smallvec::SmallVec;

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{DeclKind, ExprId, Key, ScopeId, Spaces};
use crate::lang::Dialect;

pub struct Inquiry<'a> {
    pub(super) resolver: Resolver<'a>,
}

/// A module, a package or a folder of the repository.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Module<'a>(Ty<'a>);

impl<'a> Module<'a> {
    /// The module that a whole file is.
    pub fn of_file(unit: &'a Unit) -> Self {
        Self(Ty::Module(unit, unit.facts.exports))
    }

    /// The path of its file or folder, or the name of a package that many files add to.
    pub fn path(self) -> &'a str {
        match self.0 {
            Ty::Module(unit, _) => &unit.path,
            Ty::Folder(path) | Ty::Package(_, path) => path,
            _ => "",
        }
    }
}

/// One thing that a name can mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Referent<'a> {
    /// A declaration of the repository.
    Definition(Def<'a>),
    Module(Module<'a>),
    External,
}

/// There are none if the meaning is not known.
pub type Referents<'a> = SmallVec<[Referent<'a>; 2]>;

impl<'a> Inquiry<'a> {
    /// The file that is being resolved.
    pub fn current(&self) -> &'a Unit {
        self.resolver.current
    }

    pub fn dialect(&self) -> &'static Dialect {
        self.resolver.dialect
    }

    /// Whoever asks the world directly must record the key of the question with `read`.
    pub fn world(&self) -> &'a dyn World {
        self.resolver.world
    }

    /// Starts a new budget, so that one costly site does not make the later ones unknown.
    pub fn reset_budget(&mut self) {
        self.resolver.reset_budget();
    }

    /// Makes the file stale when the answer to `key` changes.
    pub fn read(&mut self, key: Key) {
        self.resolver.reads.insert(key);
    }

    /// Records that what a declaration holds, returns or is annotated with is about to be read.
    pub fn read_value(&mut self, def: Def<'a>) {
        if def.unit != self.current() && has_key(def) {
            self.read(Key::value(def.unit.path_name, def.name()));
        }
    }

    /// Records that the sites of a function that has a symbol are about to be read.
    pub fn read_body(&mut self, function: Def<'a>) {
        if function.unit != self.current() {
            self.read(Key::body(function.unit.path_name, function.name()));
        }
    }

    /// What an expression names.
    pub fn referents(&mut self, unit: &'a Unit, expr: ExprId) -> Referents<'a> {
        let meanings = self.resolver.meanings(unit, expr, Spaces::all());
        self.referents_among(&meanings)
    }

    /// What the current file would get by importing `text`.
    pub fn imported_module(&mut self, text: &str) -> Referents<'a> {
        let text = self.resolver.arena.alloc_str(text);
        let module = self.resolver.imported_module(self.current(), text);
        self.referents_among(&[Meaning::Value(module)])
    }

    /// The package that holds all others, in a language that has packages.
    pub fn outermost_package(&self) -> Option<Module<'a>> {
        if self.dialect().has_packages {
            Some(Module(Ty::Package(self.current(), "")))
        } else {
            None
        }
    }

    pub fn member_of_module(&mut self, module: Module<'a>, name: &str) -> Referents<'a> {
        let query = self.query(name);
        if let Ty::Module(unit, scope) = module.0 {
            let declared = self.resolver.declared_in(unit, scope, query);
            // `from . import views` in a package's own file would lead back to itself.
            let is_child = |def: Def<'a>| def.link_target().is_some() && scope == ScopeId::ROOT;
            let may_be_child = self.dialect().locate_child.is_some()
                && declared.iter().all(|member| is_child(member.def));
            if may_be_child {
                let meanings = self.resolver.member(module.0, query);
                let referents = self.referents_among(&meanings);
                if declared.is_empty() || matches!(referents[..], [Referent::Module(_)]) {
                    return referents;
                }
            }
            if !declared.is_empty() {
                return declared.iter().map(|member| Referent::Definition(member.def)).collect();
            }
        }
        let meanings = self.resolver.member(module.0, query);
        self.referents_among(&meanings)
    }

    /// What a module is as a value, as after `module.exports = router`.
    pub fn value_of_module(&mut self, module: Module<'a>) -> Vec<Def<'a>> {
        let Ty::Module(unit, scope) = module.0 else { return Vec::new() };
        let Some(name) = self.dialect().module_value else { return Vec::new() };
        let query = NameQuery::new(name, Spaces::VALUE_OR_TYPE);
        self.resolver.declared_in(unit, scope, query).iter().map(|member| member.def).collect()
    }

    /// A member that a class or its instances have, whether their own or inherited.
    pub fn member_of_class(&mut self, class: Def<'a>, name: &str) -> Referents<'a> {
        let query = self.query(name);
        let instance = Ty::Instance(class, &[]);
        let mut meanings = self.resolver.member(instance, query);
        if meanings.iter().all(|meaning| meaning.members().is_empty()) {
            meanings.extend(self.resolver.member(self.resolver.class_of(instance), query));
        }
        self.referents_among(&meanings)
    }

    /// A member that the type of a value has.
    pub fn member_of_value(&mut self, unit: &'a Unit, value: ExprId, name: &str) -> Referents<'a> {
        let query = self.query(name);
        let ty = self.resolver.type_of(unit, value);
        let meanings = self.resolver.member(ty, query);
        self.referents_among(&meanings)
    }

    /// The classes of the repository that `class` inherits from, nearest first.
    pub fn ancestors(&mut self, class: Def<'a>) -> Vec<Def<'a>> {
        let ancestors = self.resolver.ancestors(class).iter();
        ancestors.filter_map(|&ancestor| self.resolver.repository_class_of(ancestor)).collect()
    }

    /// The members in the body of a class, in the order of the source.
    pub fn own_members(&mut self, class: Def<'a>) -> Vec<Def<'a>> {
        let mut members: Vec<Def> = class.own_members().collect();
        members.sort_unstable_by_key(|member| member.id);
        if class.unit != self.current() {
            self.read(Key::member_names(class.unit.path_name));
            for member in &members {
                self.read(Key::member(class.unit.path_name, member.name()));
            }
        }
        members
    }

    /// The class that a member belongs to, whichever part of it declares the member.
    pub fn class_of_member(&mut self, member: Def<'a>) -> Option<Def<'a>> {
        let owner = member.unit.owner_of_scope(member.decl().scope)?;
        self.whole_class(member.sibling(owner))
    }

    /// The class of the repository that a declaration is, or is a part of.
    pub fn whole_class(&mut self, part: Def<'a>) -> Option<Def<'a>> {
        self.resolver.whole_class(part).filter(|class| class.is_class() && !class.is_external())
    }

    /// The classes of the repository among the type arguments of a value's type, by position.
    pub fn type_arguments(&mut self, unit: &'a Unit, value: ExprId) -> Vec<Option<Def<'a>>> {
        let ty = self.resolver.type_of(unit, value);
        let mut arguments = Vec::new();
        for &part in ty.options().iter().flat_map(Ty::parts) {
            match if let Ty::Class(&instance) = part { instance } else { part } {
                Ty::Instance(_, bindings) => arguments.extend(bindings.iter().map(|&(_, ty)| ty)),
                Ty::ExternalValue(_, types) => arguments.extend_from_slice(types),
                _ => {}
            }
            // An installed class may lack the arguments that a rule gives to a later part.
            if !arguments.iter().any(|argument| argument.is_known()) {
                arguments.clear();
            }
        }
        arguments.iter().map(|&argument| self.resolver.repository_class_of(argument)).collect()
    }

    fn query(&self, name: &str) -> NameQuery<'a> {
        NameQuery::new(self.resolver.arena.alloc_str(name), Spaces::VALUE_OR_TYPE | Spaces::FIELD)
    }

    fn referents_among(&mut self, meanings: &[Meaning<'a>]) -> Referents<'a> {
        let mut referents = Referents::new();
        for &meaning in meanings {
            let referent = match meaning {
                _ if self.resolver.is_external_meaning(meaning) => Referent::External,
                Meaning::Value(module @ (Ty::Module(..) | Ty::Folder(_) | Ty::Package(..))) => {
                    Referent::Module(Module(module))
                }
                // Of several signatures, the last has the body.
                _ if let Some(member) = meaning.members().last() => {
                    self.read_declaration(member.def);
                    Referent::Definition(member.def)
                }
                Meaning::Value(Ty::Class(&Ty::Instance(class, _))) if !class.is_external() => {
                    self.read_declaration(class);
                    Referent::Definition(class)
                }
                _ => continue,
            };
            if !referents.contains(&referent) {
                referents.push(referent);
            }
        }
        referents
    }

    /// A type can lead to a declaration that has no key, such as a local that an object exposes.
    fn read_declaration(&mut self, def: Def<'a>) {
        let has_value = !matches!(def.decl().kind, DeclKind::Generic { .. });
        if has_value && def.unit != self.current() && !has_key(def) {
            self.read(Key::all_values(def.unit.path_name));
        }
    }
}

/// Whether `Key::value` covers a declaration. Any other is covered with whatever mentions it.
fn has_key(def: Def) -> bool {
    def.decl().symbol.is_some() || def.unit.facts.is_member(def.id)
}
