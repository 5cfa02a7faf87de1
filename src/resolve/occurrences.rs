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
use super::occurrence::{Entity, Occurrence, Outside, Role, Shape, Side};
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Name, NameId, Position, ScopeId, ScopeKind, Site,
    SiteKind, Spaces, Symbol, SymbolId, SymbolKind,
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

/// For each class of a file that inherits `name` from several bases, what that binds together.
/// One base's member then implements another's, though the class itself never writes the name.
pub fn inherited_occurrences(world: &dyn World, unit: &Unit, name: &str) -> Vec<Occurrence> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let mut found = Vec::new();
    for def in unit.facts.decl_ids().map(|id| Def { unit, id }) {
        if def.class().is_some_and(|class| class.bases.len() > 1) && !resolver.dialect.has_traits()
        {
            let mut occurrence = Occurrence::new(name, Role::Declaration, Side::Member);
            resolver.reset_budget();
            resolver.add_inherited(def, NameQuery::new(name, Spaces::VALUE), &mut occurrence);
            found.push(occurrence);
        }
    }
    found
}

fn is_member(def: Def, symbol: Option<&Symbol>) -> bool {
    // A setter is bound in no scope, so only its symbol shows that it is a member.
    def.unit.facts.scope(def.decl().scope).kind == ScopeKind::Members
        || symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Property)
}

/// Whether a member answers for a name that is not its own, as an index signature does.
fn is_catch_all(meaning: &Meaning, name: Name) -> bool {
    let mut defs = meaning.members().iter().map(|member| member.def);
    defs.any(|def| def.name() != name && is_member(def, None))
}

/// Whether a value needs this member to have the member's type. Those of a literal all count.
fn is_required(member: Def) -> bool {
    member.has_flag(Flags::ABSTRACT)
        || matches!(
            member.decl().kind,
            DeclKind::Variable { declared: None, .. } | DeclKind::Link(_)
        )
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
            Expr::Member { name, .. } => {
                occurrence.side = Side::Member;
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

    fn describe_member(&mut self, def: Def<'a>, owner: Def<'a>, occurrence: &mut Occurrence) {
        let instance = match owner.extension() {
            Some(extension) => self.type_of(owner.unit, extension.target),
            None => Ty::Instance(owner, &[]),
        };
        let class = instance.instance_class();
        // A constructor or a destructor is written with its class's name, and filed under another.
        if let Some(class) = class
            && occurrence.name.trim_start_matches('~') == class.written_name()
            && def.written_name() != class.written_name()
        {
            self.add_def(class, occurrence);
            return;
        }

        let query = NameQuery::name_of(def, def.decl().spaces);
        let interface = owner.extension().and_then(|extension| extension.interface);
        if let Some(interface) = interface.filter(|_| self.dialect.has_traits()) {
            let interface = self.type_of(owner.unit, interface);
            let meanings = self.search_for_requirement(interface, query);
            self.add_meanings(&meanings, occurrence);
            // The block may hold nothing but what its trait declares.
            if matches!(occurrence.outside, Some(Outside::External)) {
                occurrence.outside = Some(Outside::Library);
            }
            return;
        }
        if self.dialect.has_packages || owner.extension().is_some() {
            // The type may have more members of this name in its other parts.
            let meanings = self.member(instance, query);
            self.add_repository_members(&meanings, occurrence);
        }
        let Some(class) = class else { return };
        if self.dialect.has_traits() || self.dialect.has_structural_interfaces() {
            return;
        }
        if class.is_external() {
            return;
        }
        self.add_inherited(class, query, occurrence);
        occurrence.shape = Some(self.shape_of(class));
    }

    /// The member that a trait declares under a name.
    fn search_for_requirement(
        &mut self,
        interface: Ty<'a>,
        query: NameQuery<'a>,
    ) -> Vec<Meaning<'a>> {
        let Some(class) = interface.instance_class() else {
            return vec![Meaning::Value(interface)];
        };
        let Some(scope) = class.member_scope() else { return vec![Meaning::UNKNOWN] };
        let members = self.declared_in(class.unit, scope, query);
        match members[..] {
            [] if class.is_external() => vec![Meaning::Value(Ty::ANY_EXTERNAL)],
            [] => vec![Meaning::UNKNOWN],
            _ => members.into_iter().map(Meaning::Declared).collect(),
        }
    }

    /// Adds what each base of `class` has under a name. Unlike an edge, this takes in fields.
    fn add_inherited(&mut self, class: Def<'a>, query: NameQuery<'a>, occurrence: &mut Occurrence) {
        let written_bases = class.class().map_or(&[][..], |class| &class.bases);
        let mut bases = self.types_of(class.unit, written_bases);
        bases.extend(self.root_instance());
        let num_own_entities = occurrence.entities.len();
        for base in bases {
            let mut meanings = self.member(base, query);
            if meanings.is_empty() {
                meanings = self.member(self.class_of(base), query);
            }
            // Every class has the root, so a member that its stub lacks is no reason for doubt.
            if base.instance_class().is_some_and(|class| self.is_root_class(class)) {
                meanings.retain(|meaning| !meaning.is_unknown_or_external());
            }
            meanings.retain(|meaning| !is_catch_all(meaning, query.name));
            self.add_meanings(&meanings, occurrence);
        }
        // The doubt belongs to the topmost declaration of the repository.
        let is_declared_higher =
            num_own_entities > 0 && occurrence.entities.len() > num_own_entities;
        if is_declared_higher && occurrence.outside != Some(Outside::Library) {
            occurrence.outside = None;
        }
    }

    fn shape_of(&mut self, class: Def<'a>) -> Shape {
        let ancestors = self.ancestors(class).iter().filter_map(|base| base.instance_class());
        let members: Vec<Def> = ancestors.chain([class]).flat_map(Def::own_members).collect();
        let required = members.iter().filter(|&&member| is_required(member));
        Shape {
            is_structural: class.has_flag(Flags::STRUCTURAL),
            required: required.map(|member| member.name()).collect(),
            offered: members.iter().map(|member| member.name()).collect(),
        }
    }

    pub(super) fn add_meanings(&mut self, meanings: &[Meaning<'a>], occurrence: &mut Occurrence) {
        for meaning in meanings {
            match *meaning {
                Meaning::Declared(_) | Meaning::Value(Ty::Function(_)) => {
                    for member in meaning.members() {
                        self.add_def(member.def, occurrence);
                    }
                }
                Meaning::Value(Ty::Module(unit, scope)) => {
                    let is_whole_file = scope == ScopeId::ROOT || scope == unit.facts.exports;
                    if !is_whole_file && !unit.is_external() {
                        occurrence.entities.push(Entity::Module(unit.id, scope));
                    }
                }
                Meaning::Value(Ty::Unknown) => occurrence.note_outside(Outside::Unknown),
                Meaning::Value(Ty::ExternalName(_) | Ty::ExternalValue(..)) => {
                    occurrence.note_outside(Outside::External);
                }
                Meaning::Value(_) => {}
            }
        }
    }

    fn add_repository_members(&self, meanings: &[Meaning<'a>], occurrence: &mut Occurrence) {
        for member in meanings.iter().flat_map(Meaning::members) {
            if !member.def.is_external() {
                self.add_def(member.def, occurrence);
            }
        }
    }

    fn add_def(&self, def: Def<'a>, occurrence: &mut Occurrence) {
        if def.is_external() {
            occurrence.note_outside(Outside::Library);
            return;
        }
        occurrence.entities.push(Entity::Declaration(def.unit.id, def.id));
        occurrence.entities.extend(self.row_of(def).map(Entity::Symbol));
    }
}
