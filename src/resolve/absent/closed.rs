//! Whether a library's module or class has only the names that its text declares.

use crate::facts::{Expr, ExprId, Facts, Flags, Name, ScopeId, Spaces};
use crate::lang::is_listed;
use crate::resolve::lookup::NameQuery;
use crate::resolve::resolver::Resolver;
use crate::resolve::types::{Def, Ty};
use crate::resolve::unit::Unit;
use crate::text::paths::extension_of;

/// A module or a class that is made of more scopes than this counts as open.
const MAX_SCOPES: usize = 2000;

/// The scopes that together hold all the names of a module or a class.
pub(super) type Scopes<'a> = Vec<(&'a Unit, ScopeId)>;

impl<'a> Resolver<'a> {
    pub(super) fn is_trusted_source(&self, unit: &Unit) -> bool {
        let Some(closedness) = self.dialect.closedness else { return false };
        is_listed(closedness.extensions, extension_of(&unit.path))
    }

    pub(super) fn is_whole_library_file(&self, unit: &Unit) -> bool {
        unit.library.as_ref().is_some_and(|library| library.is_whole)
            && self.is_trusted_source(unit)
    }

    /// A module's scope and those that it re-exports. `None` if any of them is open.
    pub(super) fn closed_module_scopes(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
    ) -> Option<Scopes<'a>> {
        let closedness = self.dialect.closedness?;
        let mut scopes = vec![(unit, scope)];
        let mut next = 0;
        while let Some(&(unit, scope)) = scopes.get(next) {
            next += 1;
            let facts = &unit.facts;
            let is_open = !self.is_whole_library_file(unit)
                || scopes.len() > MAX_SCOPES
                || mentions_any(facts, closedness.module_openers)
                || declares_any(facts, scope, closedness.catch_alls)
                || closedness.own_module_name.is_some_and(|name| is_passed_on(facts, name));
            // Where modules list their exports, a file without any is a script.
            if is_open || (self.dialect.module_value.is_some() && scope == ScopeId::ROOT) {
                return None;
            }
            let mut sources = Vec::new();
            for glob in &facts.scope(scope).globs {
                sources.push(self.type_of(unit, glob.source));
            }
            for meaning in self.module_value(unit, scope) {
                sources.push(self.type_of_meaning(meaning));
            }
            for source in sources {
                let Ty::Module(unit, scope) = source else { return None };
                if !scopes.contains(&(unit, scope)) {
                    scopes.push((unit, scope));
                }
            }
        }
        Some(scopes)
    }

    /// The scopes of a class and of its ancestors. `None` if any of them is open.
    pub(super) fn closed_class_scopes(&mut self, class: Def<'a>) -> Option<Scopes<'a>> {
        let closedness = self.dialect.closedness?;
        let mut scopes = Scopes::new();
        for def in self.plain_hierarchy(class)? {
            let facts = &def.unit.facts;
            let scope = def.member_scope()?;
            // An empty interface is there for others to add to.
            let is_placeholder =
                def.has_flag(Flags::STRUCTURAL) && facts.scope(scope).members.is_empty();
            if !self.is_whole_library_file(def.unit)
                || is_placeholder
                || mentions_any(facts, closedness.class_openers)
                || declares_any(facts, scope, closedness.catch_alls)
            {
                return None;
            }
            scopes.push((def.unit, scope));
        }
        Some(scopes)
    }

    /// A class and its ancestors but the root. `None` if one is not known, or may be other than it
    /// is written.
    pub(super) fn plain_hierarchy(&mut self, class: Def<'a>) -> Option<Vec<Def<'a>>> {
        let closedness = self.dialect.closedness?;
        let mut classes = vec![class];
        let mut next = 0;
        while let Some(&def) = classes.get(next) {
            next += 1;
            let written = def.class()?;
            if def.has_flag(Flags::ALTERED)
                || classes.len() > MAX_SCOPES
                || declares_any(&def.unit.facts, written.members, closedness.construction_hooks)
                || self.has_namesake(def)
            {
                return None;
            }
            for &base in &written.bases {
                let base = self.written_type(def.unit, base)?.instance_class()?;
                if !classes.contains(&base) && !self.is_root_class(base) {
                    classes.push(base);
                }
            }
        }
        Some(classes)
    }

    /// Whether another declaration may merge with a class, or replace it.
    fn has_namesake(&mut self, class: Def<'a>) -> bool {
        let query = NameQuery::name_of(class, Spaces::TYPE);
        self.declared_in(class.unit, class.decl().scope, query).len() > 1
    }
}

fn mentions_any(facts: &Facts, names: &str) -> bool {
    names.split_ascii_whitespace().any(|name| facts.names.contains(Name::of(name)))
}

fn declares_any(facts: &Facts, scope: ScopeId, names: &str) -> bool {
    let mut names = names.split_ascii_whitespace();
    names.any(|name| facts.members_named(scope, Name::of(name)).next().is_some())
}

/// Whether a free variable is an argument of any call, other than one that makes a logger.
fn is_passed_on(facts: &Facts, variable: &str) -> bool {
    let last_name = |expr: ExprId| match *facts.expr(expr) {
        Expr::Free { name, .. } | Expr::Member { name, .. } => facts.names.text(name),
        Expr::Local { decl, .. } => facts.names.text(facts.decl(decl).name),
        _ => "",
    };
    let is_variable =
        |expr| matches!(facts.expr(expr), Expr::Free { .. }) && last_name(expr) == variable;
    facts.exprs.iter().any(|expr| {
        let Expr::Call { callee, arguments, .. } = expr else { return false };
        arguments.iter().any(|argument| is_variable(argument.value))
            && !last_name(*callee).to_ascii_lowercase().ends_with("logger")
    })
}
