//! The edges from a type to its bases, and from a method to those that it overrides.

use super::edge::{CallForm, Edge, EdgeKind, Outcome};
use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{Def, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, Flags, Key, Site, Spaces};

/// An edge between two declarations, before their rows are known.
struct Relation<'a> {
    kind: EdgeKind,
    child: Def<'a>,
    parent: Def<'a>,
}

/// An interface that a type has as soon as it has the interface's methods.
struct StructuralInterface<'a> {
    def: Def<'a>,
    methods: Vec<Def<'a>>,
}

impl<'a> StructuralInterface<'a> {
    /// Reads what a file provides under `Key::interfaces_requiring`: a link to a tuple of the interface and
    /// its methods.
    fn from_link(link: Def<'a>) -> Option<Self> {
        let facts = &link.unit.facts;
        let DeclKind::Link(tuple) = link.decl().kind else { return None };
        let Expr::Tuple(items) = facts.expr(tuple) else { return None };
        let mut defs = items.iter().filter_map(|&item| match *facts.expr(item) {
            Expr::Declared(id) => Some(link.sibling(id)),
            _ => None,
        });
        Some(Self { def: defs.next()?, methods: defs.collect() })
    }
}

impl<'a> Resolver<'a> {
    /// Adds the edges of the class or extension that `site` declares.
    pub(super) fn add_inheritance_edges<'u: 'a>(
        &mut self,
        unit: &'u Unit,
        site: &Site,
        edges: &mut Vec<Edge<'u>>,
    ) {
        let Expr::Declared(id) = *unit.facts.expr(site.expr) else { return };
        let declaration = Def { unit, id };
        let edge = |kind, name, source, outcome| Edge {
            kind,
            line: site.line,
            column: None,
            name,
            source: Some(source),
            outcome,
            form: CallForm::Bare,
        };
        for Relation { kind, child, parent } in self.relations_of(declaration) {
            let Some(source) = self.row_of(child) else { continue };
            let Some(target) = self.row_of(parent) else { continue };
            // An extension's class may be in another file, so the extension gives the name.
            let named = if kind == EdgeKind::Inherits { id } else { child.id };
            let name = unit.facts.names.text(unit.facts.decl(named).name);
            edges.push(edge(kind, name, source, Outcome::Resolved(target)));
        }
        for def in self.callable_from_outside(declaration) {
            if let Some(source) = self.row_of(def) {
                edges.push(edge(EdgeKind::AnswersOutside, "", source, Outcome::External(None)));
            }
        }
        let class = self.whole_class(declaration);
        let Some(source) = class.and_then(|class| self.row_of(class)) else { return };
        let name = unit.facts.names.text(unit.facts.decl(id).name);
        for base in self.external_bases(declaration) {
            if let Some(identity) = self.identity_of_base(base) {
                let outcome = Outcome::External(Some(identity));
                edges.push(edge(EdgeKind::InheritsExternal, name, source, outcome));
            }
        }
    }

    /// What external code may call: a class with an external base, or each member of an extension
    /// that implements an external interface.
    fn callable_from_outside(&mut self, declaration: Def<'a>) -> Vec<Def<'a>> {
        self.reset_budget();
        if self.external_bases(declaration).is_empty() {
            Vec::new()
        } else if declaration.is_class() {
            vec![declaration]
        } else {
            declaration.own_members().collect()
        }
    }

    /// What a class or an extension inherits, and what its methods override.
    fn relations_of(&mut self, declaration: Def<'a>) -> Vec<Relation<'a>> {
        let (instance, written_bases) = match &declaration.decl().kind {
            DeclKind::Class(class) => (Ty::Instance(declaration, &[]), class.bases.as_slice()),
            DeclKind::Extension(extension) => {
                (self.type_of(declaration.unit, extension.target), extension.interface.as_slice())
            }
            _ => return Vec::new(),
        };
        let mut base_types = self.types_of(declaration.unit, written_bases);
        for base in &mut base_types {
            *base = self.unmapped(*base);
        }
        let base_types = base_types.iter().flat_map(Ty::parts).flat_map(Ty::options);
        let bases: Vec<Def> = base_types.filter_map(|base| base.instance_class()).collect();
        let mut relations = Vec::new();
        if let Some(child) = instance.instance_class() {
            for &parent in &bases {
                relations.push(Relation { kind: EdgeKind::Inherits, child, parent });
            }
        }

        let overridable = self.overridable_ancestors(declaration, instance, bases);
        let may_conform = self.dialect.has_structural_interfaces() && !declaration.is_class();
        for method in declaration.own_members() {
            self.reset_budget();
            if may_conform {
                self.add_conformances(instance, method, &mut relations);
            } else if !overridable.is_empty() && self.can_override(method, declaration) {
                self.add_overrides(instance, method, &overridable, &mut relations);
            }
        }
        relations
    }

    /// The classes of the repository whose methods those of `declaration` can override.
    fn overridable_ancestors(
        &mut self,
        declaration: Def<'a>,
        instance: Ty<'a>,
        bases: Vec<Def<'a>>,
    ) -> Vec<Def<'a>> {
        // The methods of an `impl` block belong to its own trait alone.
        let is_impl_block = self.dialect.has_traits() && !declaration.is_class();
        let mut ancestors = match instance.instance_class() {
            Some(class) if !is_impl_block => self
                .ancestors(class)
                .iter()
                .filter_map(|ancestor| ancestor.instance_class())
                .collect(),
            _ => bases,
        };
        // An embedded type's method is hidden rather than overridden: no call of it leads here.
        if self.dialect.has_structural_interfaces() {
            ancestors.clear();
        }
        ancestors.retain(|&ancestor| !ancestor.is_external());
        ancestors
    }

    fn can_override(&mut self, method: Def<'a>, owner: Def<'a>) -> bool {
        if !method.is_function() || method.has_flag(Flags::PROTOTYPE) {
            return false;
        }
        if self.dialect.is_static {
            return method.name_text() != self.dialect.constructor
                && !method.has_flag(Flags::STATIC);
        }
        if !method.has_flag(Flags::OVERLOAD) {
            return true;
        }
        // Of a function's signatures, the one with the body overrides, if there is one.
        let Some(scope) = owner.member_scope() else { return false };
        let signatures =
            self.declared_in(owner.unit, scope, NameQuery::name_of(method, Spaces::VALUE));
        signatures.iter().all(|signature| signature.def.has_flag(Flags::OVERLOAD))
    }

    fn add_overrides(
        &mut self,
        instance: Ty<'a>,
        method: Def<'a>,
        ancestors: &[Def<'a>],
        relations: &mut Vec<Relation<'a>>,
    ) {
        let query = NameQuery::name_of(method, Spaces::VALUE);
        let lookup = if method.has_flag(Flags::STATIC) {
            MemberLookup::on_class(instance, query)
        } else {
            MemberLookup::on_instance(instance, query)
        };
        // The ancestors so far that have the method.
        let mut nearer: Vec<Def> = Vec::new();
        for &ancestor in ancestors {
            let mut overridden = self.members_in(ancestor, &[], lookup);
            if self.dialect.is_static {
                overridden.retain(|other| {
                    !other.def.has_flag(Flags::PROTOTYPE)
                        && self.have_same_parameters(method, other.def)
                });
            }
            let is_behind_nearer = nearer
                .iter()
                .any(|&class| self.upcast(Ty::Instance(class, &[]), ancestor).is_some());
            let kind =
                if is_behind_nearer { EdgeKind::OverridesFurther } else { EdgeKind::Overrides };
            for member in &overridden {
                relations.push(Relation { kind, child: method, parent: member.def });
            }
            if !overridden.is_empty() {
                nearer.push(ancestor);
            }
        }
    }

    /// Relates `method` to the method of its name in each interface that `instance` conforms to.
    fn add_conformances(
        &mut self,
        instance: Ty<'a>,
        method: Def<'a>,
        relations: &mut Vec<Relation<'a>>,
    ) {
        for &link in self.provided(Key::interfaces_requiring(method.name())) {
            if !self.is_built_with(link.unit) {
                continue;
            }
            let Some(interface) = StructuralInterface::from_link(link) else { continue };
            let implemented = interface.methods.iter().find(|other| other.name() == method.name());
            let Some(&implemented) = implemented else { continue };
            self.reset_budget();
            let has_every_method = interface.methods.iter().all(|&required| {
                let meanings = self.member(instance, NameQuery::name_of(required, Spaces::VALUE));
                let Some(meaning) = meanings.first() else { return false };
                match meaning.members().first() {
                    Some(offered) => self.have_same_parameters(offered.def, required),
                    // An embedded type that is not known may bring any of the other methods.
                    None => required != implemented,
                }
            });
            if !has_every_method {
                continue;
            }
            relations.push(Relation {
                kind: EdgeKind::Overrides,
                child: method,
                parent: implemented,
            });
            // Only the first method adds the type's own edge, so that there is just one.
            if interface.methods.first() == Some(&implemented)
                && let Some(child) = instance.instance_class()
            {
                relations.push(Relation { kind: EdgeKind::Inherits, child, parent: interface.def });
            }
        }
    }
}
