//! The elements in a file that lack a prop which their component requires.

use bumpalo::Bump;

use super::lookup::NameQuery;
use super::requirements::required_members;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use super::world::World;
use crate::facts::{Argument, DeclKind, Expr, Label, Name, Site, SiteKind, Spaces};

/// A file that has this name may give any of its components' props a value.
const DEFAULT_PROPS: &str = "defaultProps";

/// A required prop that an element does not pass.
#[derive(Debug)]
pub struct Omission<'u> {
    pub line: u32,
    /// The component, as the element names it.
    pub component: &'u str,
    pub prop: String,
    /// The file that declares the prop.
    pub declared_in: String,
}

pub fn omissions<'u>(world: &'u dyn World, unit: &'u Unit) -> Vec<Omission<'u>> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let mut omissions = Vec::new();
    for site in unit.facts.sites.iter().filter(|site| site.kind == SiteKind::Element) {
        resolver.reset_budget();
        let cutoffs_before = resolver.cutoffs;
        let props = resolver.omitted_props(site);
        if resolver.cutoffs != cutoffs_before {
            continue;
        }
        omissions.extend(props.into_iter().map(|prop| Omission {
            line: site.line,
            component: unit.facts.names.text(site.name),
            prop: prop.name_text().to_owned(),
            declared_in: prop.unit.path.clone(),
        }));
    }
    omissions
}

impl<'a> Resolver<'a> {
    fn omitted_props(&mut self, element: &Site) -> Vec<Def<'a>> {
        let unit = self.current;
        let Expr::ExpectedObject { keys, .. } = unit.facts.expr(element.expr) else {
            return Vec::new();
        };
        if keys.iter().any(|key| key.label == Label::Spread) {
            return Vec::new();
        }
        let is_passed = |prop: Def| {
            let passes = |key: &Argument| match key.label {
                Label::Named(name) => is_same_prop(unit.facts.names.text(name), prop.name_text()),
                _ => false,
            };
            keys.iter().any(passes)
        };
        let props = self.type_of(unit, element.expr);
        let mut omitted = Vec::new();
        self.add_required_members(props, &mut omitted);
        let may_have_default = |prop: Def| prop.unit.facts.names.contains(Name::of(DEFAULT_PROPS));
        omitted.retain(|&prop| !is_passed(prop) && !may_have_default(prop));
        omitted.retain(|&prop| !self.is_redeclared(props, prop));
        omitted
    }

    /// Adds the members that every value of `ty` must have. Of a union, or of a type that is
    /// computed from another, none is known to be required.
    fn add_required_members(&mut self, ty: Ty<'a>, members: &mut Vec<Def<'a>>) {
        self.step((), |this| match ty {
            Ty::Intersection(parts) => {
                for &part in parts {
                    this.add_required_members(part, members);
                }
            }
            Ty::Instance(class, _) => {
                let is_named = |member: &Def| member.decl().symbol.is_some() || is_link(*member);
                if class.unit.library.is_none() && !this.is_in_stub(class) {
                    members.extend(required_members(class).filter(is_named));
                }
                for &base in class.class().map_or(&[][..], |class| &class.bases) {
                    let base = this.type_of(class.unit, base);
                    this.add_required_members(base, members);
                }
            }
            _ => {}
        });
    }

    /// Whether a nearer declaration than `member` stands for its name in `ty`.
    fn is_redeclared(&mut self, ty: Ty<'a>, member: Def<'a>) -> bool {
        let meanings = self.member(ty, NameQuery::name_of(member, Spaces::VALUE));
        !is_link(member)
            && !meanings.iter().flat_map(Meaning::members).any(|found| found.def == member)
    }
}

/// Whether a prop is only another name for a variable, as in Svelte.
fn is_link(prop: Def) -> bool {
    matches!(prop.decl().kind, DeclKind::Link(_))
}

/// Markup may write `maxSize` as `max-size`, and the other way around.
fn is_same_prop(written: &str, declared: &str) -> bool {
    written == declared
        || (declared.contains('-') && written.eq_ignore_ascii_case(&declared.replace('-', "")))
}
