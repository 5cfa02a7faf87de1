//! Namespaces and modules that merge, as TypeScript's do: with each other, even across files and
//! packages, and with a function, a class or a variable of the same name.
//!
//! The first part stands for the whole. The others are looked for only once it lacks a member.

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Meanings, Members, Ty};
use super::unit::Unit;
use crate::facts::{DeclId, Expr, ExprId, Flags, ScopeId, ScopeKind, Spaces, WHOLE_NAMESPACE};

impl<'a> Resolver<'a> {
    /// What any part of a namespace or a module declares under a name.
    pub(super) fn added_members(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        if !self.dialect.merges_declarations || unit == self.stub {
            return Meanings::new();
        }
        let shared = self.whole_namespace(unit, scope);
        let whole = shared.unwrap_or(Ty::Module(unit, scope));
        let mut members = Members::new();
        for def in self.additions_near(unit, shared.is_some(), query) {
            if self.whole_namespace(def.unit, def.decl().scope) == Some(whole) {
                members.push(def.as_member());
            }
        }
        self.meanings_of_members(members, query.spaces)
    }

    /// What a bare name means inside `scope`, through the other parts of that namespace.
    pub(super) fn name_in_whole_namespace(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let Some(whole @ Ty::Module(..)) = self.whole_namespace(unit, scope) else {
            return Meanings::new();
        };
        let mut meanings = self.member(whole, query);
        meanings.retain(|meaning| !meaning.is_unknown_or_external());
        meanings
    }

    /// What `base.name` means in the namespace that `base` names besides a function, a class or a
    /// variable. `None` if there is no such namespace, or it lacks the name.
    pub(super) fn member_of_merged_namespace(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        query: NameQuery<'a>,
    ) -> Option<Meanings<'a>> {
        if !self.dialect.merges_declarations || !may_name_namespace(unit, base) {
            return None;
        }
        let base_meanings = self.meanings(unit, base, Spaces::all());
        if base_meanings.len() < 2 {
            return None;
        }
        self.member_of_namespace_among(&base_meanings, query)
    }

    /// What the first namespace among `meanings` declares under a name, if it declares anything.
    pub(super) fn member_of_namespace_among(
        &mut self,
        meanings: &[Meaning<'a>],
        query: NameQuery<'a>,
    ) -> Option<Meanings<'a>> {
        let namespace = meanings.iter().find_map(|&meaning| as_namespace(meaning))?;
        let members = self.member(namespace, query);
        if is_vague(&members) { None } else { Some(members) }
    }

    /// Leaves, of the meanings that merge into one, the one that gives the whole its type.
    pub(super) fn without_merged_parts(&self, meanings: &[Meaning<'a>]) -> Meanings<'a> {
        let mut kept = Meanings::from_slice(meanings);
        if kept.len() < 2 || !self.dialect.merges_declarations {
            return kept;
        }
        kept.retain(|meaning| as_namespace(*meaning).is_none());
        if kept.is_empty() {
            return meanings.iter().copied().take(1).collect();
        }
        let class_of = |meaning: &Meaning<'a>| match meaning {
            Meaning::Declared(member) if member.def.is_class() => Some(member.def),
            _ => None,
        };
        let is_interface = |class: Def| class.has_flag(Flags::STRUCTURAL);
        let main = kept.iter().filter_map(class_of).min_by_key(|&class| is_interface(class));
        kept.retain(|meaning| {
            class_of(meaning).is_none_or(|class| !is_interface(class) || Some(class) == main)
        });
        kept
    }

    /// What `scope` is a part of. `None` if no other file can add to it.
    pub(super) fn whole_namespace(&mut self, unit: &'a Unit, scope: ScopeId) -> Option<Ty<'a>> {
        if !self.dialect.merges_declarations || unit.facts.scope(scope).kind != ScopeKind::Namespace
        {
            return None;
        }
        let links = self.declared_in(unit, scope, NameQuery::new(WHOLE_NAMESPACE, Spaces::all()));
        let meanings = self.meanings_of_members(links, Spaces::VALUE_OR_TYPE);
        meanings.iter().find_map(|&meaning| match meaning {
            Meaning::Value(module @ Ty::Module(..)) => Some(module),
            _ => None,
        })
    }
}

/// Whether an expression is an import, a global or a namespace, or a member of one. This spares
/// most member accesses a second lookup of their base.
fn may_name_namespace(unit: &Unit, expr: ExprId) -> bool {
    let is_link = |&id: &DeclId| Def { unit, id }.link_target().is_some();
    let start = match *unit.facts.expr(expr) {
        Expr::Member { base, .. } => base,
        _ => expr,
    };
    match unit.facts.expr(start) {
        Expr::Free { .. } | Expr::Module(_) => true,
        Expr::Local { decl, .. } => is_link(decl),
        Expr::Locals { decls, .. } => decls.iter().any(is_link),
        _ => false,
    }
}

fn as_namespace(meaning: Meaning) -> Option<Ty> {
    let Meaning::Value(module @ Ty::Module(unit, scope)) = meaning else { return None };
    if unit.facts.scope(scope).kind == ScopeKind::Namespace { Some(module) } else { None }
}

fn is_vague(meanings: &[Meaning]) -> bool {
    meanings.iter().all(|meaning| meaning.is_unknown_or_external())
}
