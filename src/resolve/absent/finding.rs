//! Checking a file's imports, members and named arguments against the libraries.

use std::collections::BTreeMap;

use bumpalo::Bump;

use crate::facts::{
    Expr, ExprId, Flags, Import, Label, NameId, ParameterKind, Site, SiteKind, Spaces,
};
use crate::resolve::arguments::CallExpr;
use crate::resolve::library::Package;
use crate::resolve::lookup::NameQuery;
use crate::resolve::resolver::Resolver;
use crate::resolve::types::{Meaning, Ty};
use crate::resolve::unit::Unit;
use crate::resolve::world::World;
use crate::text::closest_name;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AbsentKind {
    /// A name in a module, or a submodule.
    Export,
    Member,
    NamedArgument,
}

#[derive(Debug)]
pub struct AbsentName {
    pub kind: AbsentKind,
    pub name: String,
    /// For an argument, it is the line of the function's name.
    pub line: u32,
    /// The module, the class or the function that lacks the name.
    pub owner: String,
    /// The package that declares the owner.
    pub package: Package,
    /// The packages that the owner's names come from, each with the library path of one file.
    pub sources: BTreeMap<String, String>,
    /// A name that the owner has, and that may have been meant.
    pub close_name: Option<String>,
}

/// What lacks a name.
struct Owner<'a> {
    kind: AbsentKind,
    name: &'a str,
    unit: &'a Unit,
    known_names: Vec<&'a str>,
    /// The files that declare those names.
    sources: Vec<&'a Unit>,
}

pub fn absent_names(world: &dyn World, unit: &Unit) -> Vec<AbsentName> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    if !resolver.is_trusted_source(unit) {
        return Vec::new();
    }
    let mut absent = Vec::new();
    for import in &unit.facts.imports {
        absent.extend(resolver.within_budget(|this| Vec::from_iter(this.absent_submodule(import))));
    }
    for site in &unit.facts.sites {
        absent.extend(resolver.within_budget(|this| this.absent_at(site)));
    }
    absent
}

impl<'a> Resolver<'a> {
    /// A search that was cut short proves nothing.
    fn within_budget(
        &mut self,
        find: impl FnOnce(&mut Self) -> Vec<AbsentName>,
    ) -> Vec<AbsentName> {
        self.reset_budget();
        let cutoffs_before = self.cutoffs;
        let found = find(self);
        if self.cutoffs == cutoffs_before { found } else { Vec::new() }
    }

    fn absent_at(&mut self, site: &Site) -> Vec<AbsentName> {
        match (site.kind, CallExpr::at(self.current, site.expr)) {
            (SiteKind::Call, Some(call)) => match self.absent_member(call.callee, site.line) {
                Some(absent) => vec![absent],
                None => self.absent_arguments(call, site.line),
            },
            (SiteKind::Reference, _) => Vec::from_iter(self.absent_member(site.expr, site.line)),
            _ => Vec::new(),
        }
    }

    /// The first part of a dotted module that the module before it lacks.
    fn absent_submodule(&mut self, import: &Import) -> Option<AbsentName> {
        self.dialect.locate_child?;
        let text = self.current.facts.names.text(import.module);
        if matches!(self.imported_module(self.current, text), Ty::Module(..) | Ty::Folder(_)) {
            return None;
        }
        for (dot, _) in text.rmatch_indices('.').filter(|&(dot, _)| dot > 0) {
            let parent = self.imported_module(self.current, &text[..dot]);
            if !parent.is_unknown_or_external() {
                let name = text[dot + 1..].split('.').next()?;
                return self.owner_lacking(parent, name)?.describe(name, import.line);
            }
        }
        None
    }

    fn absent_member(&mut self, path: ExprId, line: u32) -> Option<AbsentName> {
        let facts = &self.current.facts;
        match *facts.expr(path) {
            Expr::Specialized { base, .. } => {
                self.step(None, |this| this.absent_member(base, line))
            }
            Expr::Member { base, name, .. } => {
                let base = self.certain_type(self.current, base)?;
                let name = facts.names.text(name);
                self.owner_lacking(base, name)?.describe(name, line)
            }
            _ => None,
        }
    }

    fn owner_lacking(&mut self, ty: Ty<'a>, name: &'a str) -> Option<Owner<'a>> {
        let query = NameQuery::new(name, Spaces::VALUE_OR_TYPE);
        let is_identifier = name.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c));
        if !is_identifier || (self.dialect.closedness?.is_implicit)(name) {
            return None;
        }
        if !self.member(ty, query).iter().all(|meaning: &Meaning| meaning.is_unknown_or_external())
        {
            return None;
        }
        let (kind, owner_name, unit, scopes) = match ty {
            Ty::Module(unit, scope) => {
                if !self.child_module(&unit.path, query).is_empty() {
                    return None;
                }
                let import_path = unit.library.as_ref()?.import_path.as_str();
                (AbsentKind::Export, import_path, unit, self.closed_module_scopes(unit, scope)?)
            }
            Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _)) => {
                let scopes = self.closed_class_scopes(class)?;
                (AbsentKind::Member, class.written_name(), class.unit, scopes)
            }
            _ => return None,
        };
        // A file that has the name at all may define it in a way that loom does not follow.
        if scopes.iter().any(|(unit, _)| unit.facts.names.contains(query.name)) {
            return None;
        }
        let mut known_names = Vec::new();
        for &(unit, scope) in &scopes {
            let members = unit.facts.scope(scope).members.iter();
            known_names.extend(members.map(|&(name, _)| unit.facts.names.text(name)));
        }
        let sources = scopes.into_iter().map(|(unit, _)| unit).collect();
        Some(Owner { kind, name: owner_name, unit, known_names, sources })
    }

    fn absent_arguments(&mut self, call: CallExpr<'a>, line: u32) -> Vec<AbsentName> {
        let label_of = |label| if let Label::Named(name) = label { Some(name) } else { None };
        let labels: Vec<NameId> =
            call.arguments.list.iter().filter_map(|argument| label_of(argument.label)).collect();
        if labels.is_empty() {
            return Vec::new();
        }
        let Some(function) = self.function_with_closed_parameters(call) else { return Vec::new() };
        let names = labels.into_iter().map(|label| self.current.facts.names.text(label));
        let unknown = names.filter(|name| !function.known_names.contains(name));
        unknown.filter_map(|name| function.describe(name, line)).collect()
    }

    /// What a call runs, if that is a library's function and takes only the names that it lists.
    fn function_with_closed_parameters(&mut self, call: CallExpr<'a>) -> Option<Owner<'a>> {
        let (name, overloads) = match self.certain_type(self.current, call.callee)? {
            Ty::Function(overloads) => (overloads.first()?.def.name_text(), overloads),
            Ty::Class(&instance @ Ty::Instance(class, _)) => {
                self.plain_hierarchy(class)?;
                (class.written_name(), self.constructors(instance))
            }
            _ => return None,
        };
        // Overloads may leave out what their implementation takes.
        let [only] = overloads else { return None };
        let def = only.def;
        if !self.is_whole_library_file(def.unit) || def.has_flag(Flags::ALTERED) {
            return None;
        }
        let parameters = &def.function()?.parameters;
        if parameters.iter().any(|parameter| parameter.kind == ParameterKind::RestNamed) {
            return None;
        }
        let names = &def.unit.facts.names;
        let named = parameters.iter().filter(|parameter| parameter.kind != ParameterKind::Rest);
        let mut known_names: Vec<&str> =
            named.map(|parameter| names.text(parameter.name)).collect();
        if only.takes_receiver_as_argument() {
            known_names.push(self.dialect.receiver_keyword);
        }
        let kind = AbsentKind::NamedArgument;
        Some(Owner { kind, name, unit: def.unit, known_names, sources: vec![def.unit] })
    }
}

impl Owner<'_> {
    fn describe(&self, name: &str, line: u32) -> Option<AbsentName> {
        let public_names = self.known_names.iter().copied().filter(|known| !known.starts_with('_'));
        let source_of =
            |unit: &&Unit| Some((unit.library.as_ref()?.package.name.clone(), unit.path.clone()));
        Some(AbsentName {
            kind: self.kind,
            name: name.to_owned(),
            line,
            owner: if self.name.is_empty() { "the object" } else { self.name }.to_owned(),
            package: self.unit.library.as_ref()?.package.clone(),
            sources: self.sources.iter().filter_map(source_of).collect(),
            close_name: closest_name(name, public_names).map(str::to_owned),
        })
    }
}
