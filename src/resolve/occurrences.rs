//! Every declaration and use of one name in a file, with what each stands for.
//!
//! An edge leads to the one symbol that a use reaches. A rename needs more: every declaration
//! that must keep the same name for the code to mean what it does. So each occurrence lists all
//! that it binds together, and occurrences that share an [`Entity`] are renamed as one.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::arguments::CallExpr;
use super::calls::CallSyntax;
use super::labels::has_parameter;
use super::lookup::NameQuery;
use super::occurrence::{Entity, Occurrence, Outside, Role, Side, is_catch_all, is_member};
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Name, NameId, Position, ScopeId, Site, SiteKind, Spaces,
    Symbol, SymbolId, SymbolKind,
};
use crate::lang::ExtractedFile;

/// The occurrences of the names that `is_wanted` accepts. `unit` must have the facts of `file`.
pub fn occurrences(
    world: &dyn World,
    unit: &Unit,
    file: &ExtractedFile,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Occurrence> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let names = &unit.facts.names;
    let mut found = Vec::new();
    for site in unit.facts.sites.iter().chain(&file.unstored.sites) {
        let is_use = matches!(site.kind, SiteKind::Call | SiteKind::Reference);
        if is_use && is_wanted(names.text(site.name)) {
            found.extend(resolver.occurrence_of_use(site));
        }
    }

    let defs = || unit.facts.decl_ids().map(|id| Def { unit, id });
    let owners: FxHashMap<ScopeId, Def> =
        defs().filter_map(|def| Some((def.member_scope()?, def))).collect();
    for def in defs() {
        let symbol = def.decl().symbol.and_then(|symbol| file.outline.get(symbol.index()));
        let name = symbol.map_or(def.written_name(), |symbol| &symbol.name);
        if !is_wanted(name) && !is_wanted(def.written_name()) {
            continue;
        }
        let side = if is_member(def, symbol) { Side::Member } else { Side::Variable };
        let mut occurrence = Occurrence::new(name, Role::Declaration, side);
        // A narrowing is written as a use, which has an occurrence of its own.
        if !def.has_flag(Flags::NARROWED) {
            occurrence.position = file.unstored.position_of(def.id);
        }
        resolver.describe_declaration(def, owners.get(&def.decl().scope).copied(), &mut occurrence);
        found.push(occurrence);
    }

    for (id, symbol) in unit.facts.symbol_ids().zip(&file.outline) {
        if is_wanted(&symbol.name) {
            found.push(occurrence_of_symbol(unit, id, symbol));
        }
    }
    found
}

fn occurrence_of_symbol(unit: &Unit, id: SymbolId, symbol: &Symbol) -> Occurrence {
    let mut occurrence = Occurrence::new(&symbol.name, Role::Symbol, Side::Variable);
    occurrence.position = symbol.column.map(|column| Position { line: symbol.line, column });
    occurrence.entities.push(Entity::Symbol(unit.symbol_row(id)));
    if symbol.kind == SymbolKind::Property {
        occurrence.entities.push(Entity::Accessors(unit.id, Name::of(&symbol.qualified_name)));
    }
    occurrence
}

impl<'a> Resolver<'a> {
    /// It is `None` for a key in quotes that names no member, which is only a string.
    fn occurrence_of_use(&mut self, site: &Site) -> Option<Occurrence> {
        self.reset_budget();
        let unit = self.current;
        let path = self.path_of_site(site);
        let name = unit.facts.names.text(site.name);
        let mut occurrence = Occurrence::new(name, Role::Use, Side::Variable);
        occurrence.position = site.column.map(|column| Position { line: site.line, column });
        let mut meanings = self.meanings(unit, path, Spaces::all());
        // What an import leads to is a meaning, but the import itself is not.
        let mut add_local = |id: DeclId| occurrence.entities.push(Entity::Declaration(unit.id, id));
        match *unit.facts.expr(path) {
            Expr::Local { decl, .. } => add_local(decl),
            Expr::Locals { ref decls, .. } => decls.iter().copied().for_each(add_local),
            Expr::Member { base, .. } if self.is_plain_label(unit, path) => {
                let Expr::FieldOwner { call, name } = *unit.facts.expr(base) else { return None };
                occurrence.side = Side::Member;
                if !self.is_label_of_parameter(call, name) {
                    occurrence.note_outside(Outside::External);
                }
                return Some(occurrence);
            }
            Expr::Member { base, name, .. } => {
                occurrence.side = Side::Member;
                if self.may_be_external_value(unit, base)
                    && meanings
                        .iter()
                        .flat_map(Meaning::members)
                        .any(|member| !member.def.is_external())
                {
                    occurrence.note_outside(Outside::Library);
                }
                for meaning in &mut meanings {
                    if is_catch_all(meaning, unit.facts.names.name(name)) {
                        *meaning = Meaning::Value(Ty::ANY_EXTERNAL);
                    }
                }
            }
            Expr::Declared(id) if is_member(Def { unit, id }, None) => {
                occurrence.side = Side::Member
            }
            Expr::Extended { .. } => occurrence.side = Side::Member,
            _ => {}
        }
        if meanings.is_empty() {
            occurrence.note_outside(Outside::Unknown);
        }
        self.add_meanings(&meanings, &mut occurrence);
        Some(occurrence)
    }

    /// Whether a value has several possible types, one of them external, as `clock || Date` has.
    fn may_be_external_value(&mut self, unit: &'a Unit, value: ExprId) -> bool {
        let Ty::Union(options) = self.type_of(unit, value) else { return false };
        options.iter().any(|option| matches!(option, Ty::ExternalName(_) | Ty::ExternalValue(..)))
    }

    /// The name or the member access that ends in a site's name.
    fn path_of_site(&mut self, site: &Site) -> ExprId {
        let unit = self.current;
        let path = match CallExpr::at(unit, site.expr) {
            Some(call) if site.kind == SiteKind::Call => call.callee,
            _ => site.expr,
        };
        match *unit.facts.expr(path) {
            Expr::Specialized { base, .. } => base,
            Expr::FieldOrKey { field, key } => self.field_or_key(unit, field, key),
            _ => path,
        }
    }

    /// Whether the function that `call` runs is known to have a parameter called `name`.
    fn is_label_of_parameter(&mut self, call: ExprId, name: NameId) -> bool {
        let unit = self.current;
        let Some(call) = CallExpr::at(unit, call) else { return false };
        let callee = self.type_of(unit, call.callee);
        let callables = self.callables(callee, CallSyntax::of(call.arguments));
        let mut overloads = callables.iter().flat_map(|callable| callable.overloads);
        overloads.any(|member| has_parameter(member.def, unit.facts.names.name(name)))
    }

    fn describe_declaration(
        &mut self,
        def: Def<'a>,
        owner: Option<Def<'a>>,
        occurrence: &mut Occurrence,
    ) {
        self.reset_budget();
        let decl = def.decl();
        self.add_def(def, occurrence);
        for space in decl.spaces.difference(Spaces::CALLED).iter() {
            let (file, scope, name) = (def.unit.id, decl.scope, def.name());
            let side = occurrence.side;
            occurrence.entities.push(Entity::Binding { file, scope, name, space, side });
        }
        if let DeclKind::Link(target) = decl.kind {
            occurrence.role = Role::Import;
            let num_own_entities = occurrence.entities.len();
            let meanings = self.meanings(def.unit, target, decl.spaces);
            self.add_meanings(&meanings, occurrence);
            if occurrence.entities.len() == num_own_entities {
                occurrence.role = Role::ForeignImport;
            }
        } else if let Some(extension) = def.extension() {
            // It has the name of the type that it adds to, as in `int Cart::total()`.
            occurrence.role = Role::Use;
            match self.type_of(def.unit, extension.target).instance_class() {
                Some(class) => self.add_def(class, occurrence),
                None => occurrence.note_outside(Outside::Unknown),
            }
        } else if let Some(owner) = owner {
            self.describe_member(def, owner, occurrence);
        } else if self.dialect.has_packages && def.unit.facts.scope(decl.scope).kind.has_members() {
            // Other files may declare it too: as a prototype, an overload or a part of a class.
            let meanings =
                self.name_in_sight(def.unit, decl.scope, NameQuery::name_of(def, decl.spaces));
            self.add_repository_members(&meanings, occurrence);
        }
    }
}
