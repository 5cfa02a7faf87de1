//! What the declaration of a member is tied to by name: the members that it overrides or
//! implements, those in the other parts of its type, and for a constructor, its class.

use bumpalo::Bump;

use super::lookup::NameQuery;
use super::occurrence::{Occurrence, Outside, Role, Shape, Side, is_catch_all, is_structural};
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{DeclKind, Flags, Spaces};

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

impl<'a> Resolver<'a> {
    pub(super) fn describe_member(
        &mut self,
        def: Def<'a>,
        owner: Def<'a>,
        occurrence: &mut Occurrence,
    ) {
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
        if self.dialect.has_traits() || class.is_external() {
            return;
        }
        if self.dialect.has_structural_interfaces() {
            // A type may get its other methods from any type that embeds it, so the name decides.
            if def.is_function() {
                occurrence.shape =
                    Some(Shape { is_structural: is_structural(class), ..Shape::default() });
            }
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
            is_structural: is_structural(class),
            required: required.map(|member| member.name()).collect(),
            offered: members.iter().map(|member| member.name()).collect(),
        }
    }
}

/// Whether a value needs this member to have the member's type. Those of a literal all count.
fn is_required(member: Def) -> bool {
    member.has_flag(Flags::ABSTRACT)
        || matches!(
            member.decl().kind,
            DeclKind::Variable { declared: None, .. } | DeclKind::Link(_)
        )
}
