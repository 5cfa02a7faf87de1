//! The places in a file at which a type lacks a member that is required of it.

use bumpalo::Bump;

use super::arguments::CallExpr;
use super::requirements::{MissingMember, Occasion, has_required_members, is_abstract_class};
use super::resolver::Resolver;
use super::types::{Def, Meaning};
use super::unit::Unit;
use super::world::World;
use crate::facts::{Expr, ExprId, Site, SiteKind, Spaces};
use crate::lang::Enforcement;

/// A place at which a type lacks a member that is required of it.
#[derive(Debug)]
pub struct Shortfall<'u> {
    pub line: u32,
    pub occasion: Occasion,
    pub class: &'u str,
    /// The class's row, if it has one.
    pub class_row: Option<i64>,
    pub member: &'u str,
    /// The interface or the base that requires the member.
    pub required_by: &'u str,
    /// Whether nothing that loom cannot see, such as a library's base class, could supply it.
    pub is_sure: bool,
}

pub fn shortfalls<'u>(world: &'u dyn World, unit: &'u Unit) -> Vec<Shortfall<'u>> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    // The name is taken through the world, because it must outlive the resolver.
    let name_of =
        |def: Def| Some(Def { unit: world.unit_by_id(def.unit.id)?, id: def.id }.written_name());
    let mut shortfalls = Vec::new();
    for site in unit.facts.code_sites() {
        resolver.reset_budget();
        let cutoffs_before = resolver.cutoffs;
        let missing_members = resolver.missing_members_at(site);
        // A search that was cut short may have missed what supplies a member.
        if resolver.cutoffs != cutoffs_before {
            continue;
        }
        for missing in missing_members {
            let Some(member) = name_of(missing.member) else { continue };
            let Some(required_by) = name_of(missing.required_by) else { continue };
            let Some(class) = name_of(missing.class) else { continue };
            shortfalls.push(Shortfall {
                line: site.line,
                occasion: missing.occasion,
                class,
                class_row: resolver.row_of(missing.class),
                member,
                required_by,
                is_sure: missing.is_sure,
            });
        }
    }
    shortfalls
}

/// Whether any class of a file requires a member, or has one required of it.
pub fn has_requirements(world: &dyn World, unit: &Unit) -> bool {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return false };
    // Any method may be what makes a type fit an interface.
    if resolver.dialect.enforcement == Enforcement::Conversion {
        return true;
    }
    for site in unit.facts.sites.iter().filter(|site| site.kind == SiteKind::Inheritance) {
        resolver.reset_budget();
        if let Some(ClassPart { class, .. }) = resolver.class_declared_at(site)
            && resolver.lineage(class).into_iter().any(has_required_members)
        {
            return true;
        }
    }
    false
}

/// A class or an extension, and the class that it is a part of.
struct ClassPart<'a> {
    declaration: Def<'a>,
    /// For an `impl` block, which is checked by itself, this is the block.
    class: Def<'a>,
}

impl<'a> Resolver<'a> {
    fn missing_members_at(&mut self, site: &Site) -> Vec<MissingMember<'a>> {
        match (site.kind, self.dialect.enforcement) {
            (_, Enforcement::Conversion) => self.missing_for_conversions(site),
            (SiteKind::Inheritance, _) => self.missing_at_declaration(site),
            (SiteKind::Call, Enforcement::Instantiation) => match self.constructed_class(site.expr)
            {
                Some(class) => self.missing_from_class(class, Occasion::Instantiation),
                None => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn missing_at_declaration(&mut self, site: &Site) -> Vec<MissingMember<'a>> {
        let Some(ClassPart { declaration, class }) = self.class_declared_at(site) else {
            return Vec::new();
        };
        if self.dialect.has_traits() {
            return self.missing_from_impl(declaration);
        }
        let is_abstract = is_abstract_class(declaration) || is_abstract_class(class);
        let adds_no_base = declaration.extension().is_some_and(|part| part.interface.is_none());
        if is_abstract || adds_no_base {
            return Vec::new();
        }
        if self.dialect.enforcement != Enforcement::Instantiation {
            return self.missing_from_class(class, Occasion::Declaration);
        }
        // A class that declares abstract members is abstract, though it does not say so.
        if has_required_members(class) {
            return Vec::new();
        }
        self.missing_from_class(class, Occasion::AbstractDeclaration)
    }

    fn class_declared_at(&mut self, site: &Site) -> Option<ClassPart<'a>> {
        let Expr::Declared(id) = *self.current.facts.expr(site.expr) else { return None };
        let declaration = Def { unit: self.current, id };
        let class = match declaration.extension() {
            Some(part) if !self.dialect.has_traits() => self.repository_class_at(part.target)?,
            _ => declaration,
        };
        Some(ClassPart { declaration, class })
    }

    /// The class that a call names and makes an instance of.
    /// A variable that holds a class does not count, since it may hold a subclass.
    fn constructed_class(&mut self, call: ExprId) -> Option<Def<'a>> {
        let callee = CallExpr::at(self.current, call)?.callee;
        let [Meaning::Declared(named)] = self.meanings(self.current, callee, Spaces::all())[..]
        else {
            return None;
        };
        self.repository_class_at(call).filter(|&class| class == named.def)
    }
}
