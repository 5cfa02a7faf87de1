//! The dotted paths that a callee, a class or a value answers to.
//!
//! A path comes from the imports as they are written, so it is there whether or not the library is
//! installed. An installed library adds the paths of its declarations and of their bases.

use itertools::Itertools;

use super::evaluator::{Evaluator, Paths};
use super::operand::{FrameId, MAX_CHAINED_CALLS, Operand};
use crate::facts::{DeclKind, Expr, ExprId, ScopeId};
use crate::resolve::{DEFAULT_EXPORT, Definition, Referent, Unit};

/// Something answers to at most this many paths.
const MAX_PATHS: usize = 96;
/// A longer path comes from a long chain of calls, and no rule names it.
const MAX_PATH_BYTES: usize = 200;
/// A path keeps about this many calls at each end of a chain.
const CALLS_AT_END_OF_CHAIN: usize = 3;
/// The member that stands for calling an object.
const CALL_MEMBER: &str = "call";

impl<'a> Evaluator<'_, 'a> {
    /// What a call makes answers to the paths of the callee, as an instance does to its class.
    pub fn paths(&mut self, operand: Operand<'a>) -> Paths {
        let key = match operand {
            Operand::Written { unit, expr, frame } => Some((unit.id, expr, frame)),
            _ => None,
        };
        if let Some(key) = key {
            if let Some(known) = self.known_paths.get(&key) {
                return known.clone();
            }
            // An expression that depends on itself finds this.
            self.known_paths.insert(key, Paths::default());
        }
        let provisional_before = self.num_provisional_answers;
        let paths = distinct(self.nested(Vec::new(), |this| this.find_paths(operand)));
        if let Some(key) = key {
            if provisional_before == self.num_provisional_answers {
                self.known_paths.insert(key, paths.clone());
            } else {
                self.known_paths.remove(&key);
            }
        }
        paths
    }

    /// Like `paths`, but calling what a call has made answers to `made.call`.
    pub fn callee_paths(&mut self, callee: Operand<'a>) -> Paths {
        let paths = self.paths(callee);
        if paths.is_empty() || callee.member_access().is_some() {
            return paths;
        }
        if self.origins(callee).iter().any(|origin| origin.is_call()) {
            return inside(&paths, CALL_MEMBER).collect();
        }
        paths
    }

    /// The paths of all that a class inherits from.
    pub fn base_paths(&mut self, class: Definition<'a>) -> Paths {
        if let Some(known) = self.known_class_paths.get(&class) {
            return known.clone();
        }
        self.known_class_paths.insert(class, Paths::default());
        let provisional_before = self.num_provisional_answers;
        let mut paths = Vec::new();
        self.inquiry.read_value(class);
        for &base in class.class().iter().flat_map(|class| &class.bases) {
            paths.extend_from_slice(&self.paths(Operand::from(class).sibling(base)));
        }
        // Other parts of the class may add bases.
        for ancestor in self.inquiry.ancestors(class) {
            paths.extend(self.nested(Vec::new(), |this| this.class_paths(ancestor)));
        }
        paths.extend(self.inquiry.external_ancestor_paths(class));
        let paths = distinct(paths);
        if provisional_before == self.num_provisional_answers {
            self.known_class_paths.insert(class, paths.clone());
        } else {
            self.known_class_paths.remove(&class);
        }
        paths
    }

    /// Whether the repository defines the name that an operand is.
    pub fn is_defined_here(&mut self, operand: Operand<'a>) -> bool {
        let Operand::Written { unit, expr, .. } = operand else { return true };
        self.inquiry.referents(unit, expr).iter().any(|referent| *referent != Referent::External)
    }

    fn class_paths(&mut self, class: Definition<'a>) -> Vec<String> {
        let mut paths = vec![self.inquiry.path_of_definition(class)];
        paths.extend_from_slice(&self.base_paths(class));
        paths
    }

    fn find_paths(&mut self, operand: Operand<'a>) -> Vec<String> {
        let (unit, expr) = match operand {
            Operand::Written { unit, expr, .. } => (unit, expr),
            Operand::Defined { definition, .. } => {
                return self.paths_of_definition(definition, operand);
            }
            Operand::Module(_) => return self.paths_of_sources(operand),
        };
        if let Expr::Module(text) = *unit.facts.expr(expr) {
            let mut paths = self.inquiry.module_paths(unit.facts.names.text(text));
            paths.extend(self.paths_of_sources(operand));
            return paths;
        }
        let classes = self.inquiry.classes_of(unit, expr);
        let mut paths = classes.external_paths;
        for &class in &classes.defined {
            paths.extend(self.class_paths(class));
        }
        let is_name = operand.member_access().is_some()
            || matches!(operand.expr(), Some(Expr::Free { .. } | Expr::Local { .. }));
        if is_name {
            paths.extend(self.inquiry.external_paths(unit, expr));
        }
        if let Some((base, name)) = operand.member_access() {
            paths.extend(inside(&self.paths_of_receiver(base), name));
            paths.extend(inside(&self.paths_of_decorators(base), name));
        }
        // Where the type says it all, following the value would only read more of other files.
        let is_settled = classes.is_standard || !classes.defined.is_empty();
        if is_settled && !self.may_be_imported(operand) && operand.frame() == FrameId::NONE {
            return paths;
        }
        if operand.member_access().is_none() || self.may_hold_value(operand) {
            paths.extend(self.paths_of_sources(operand));
        }
        match operand.expr() {
            Some(&Expr::Free { name, scope, .. }) if !self.is_defined_here(operand) => {
                paths.extend(self.paths_of_free_name(unit, scope, unit.facts.names.text(name)));
            }
            Some(&Expr::Package(name)) => paths.push(unit.facts.names.text(name).to_owned()),
            Some(&Expr::Instance(class)) => {
                paths.extend_from_slice(&self.paths(operand.sibling(class)))
            }
            Some(Expr::Intersection(parts)) => {
                for &part in parts {
                    paths.extend_from_slice(&self.paths(operand.sibling(part)));
                }
            }
            Some(&Expr::Call { callee, .. }) => {
                paths.extend(self.paths_of_result(operand.sibling(callee)))
            }
            _ => {}
        }
        paths
    }

    /// Leaves out the middle of a long chain of calls, since a rule names only its two ends.
    fn paths_of_receiver(&mut self, receiver: Operand<'a>) -> Paths {
        let links: Vec<_> = receiver.written_chain().take(MAX_CHAINED_CALLS).collect();
        if links.len() <= 2 * CALLS_AT_END_OF_CHAIN {
            return self.paths(receiver);
        }
        let (start, _) = links[links.len() - CALLS_AT_END_OF_CHAIN];
        let last_names = links[..CALLS_AT_END_OF_CHAIN].iter().rev().map(|link| link.1).join(".");
        inside(&self.paths(start), &last_names).collect()
    }

    /// A decorated function has the members of what its decorators make, as in `task.delay`.
    fn paths_of_decorators(&mut self, name: Operand<'a>) -> Vec<String> {
        let mut paths = Vec::new();
        for decorator in self.decorators_of(name) {
            paths.extend_from_slice(&self.paths(decorator));
        }
        paths
    }

    /// The decorators of the function that an operand is the name of, if they may replace it.
    pub(super) fn decorators_of(&mut self, name: Operand<'a>) -> Vec<Operand<'a>> {
        let Operand::Written { unit, expr, .. } = name else { return Vec::new() };
        match self.inquiry.referents(unit, expr)[..] {
            [Referent::Definition(named)]
                if named.function().is_some_and(|function| function.decorated.is_some()) =>
            {
                self.annotations(named)
            }
            _ => Vec::new(),
        }
    }

    fn may_be_imported(&self, operand: Operand<'a>) -> bool {
        let Some(&Expr::Local { decl, .. }) = operand.expr() else { return false };
        operand.unit().is_some_and(|unit| matches!(unit.facts.decl(decl).kind, DeclKind::Link(_)))
    }

    /// Whether `base.name` may be a variable, an import or a function of the repository. A member
    /// of a library's class is not, so its base need not be followed.
    fn may_hold_value(&mut self, access: Operand<'a>) -> bool {
        let Operand::Written { unit, expr, .. } = access else { return false };
        if self.inquiry.referents(unit, expr)[..] != [Referent::External] {
            return true;
        }
        let Some((Operand::Written { expr: base, .. }, _)) = access.member_access() else {
            return false;
        };
        matches!(self.inquiry.referents(unit, base)[..], [Referent::Module(_)])
    }

    fn paths_of_sources(&mut self, operand: Operand<'a>) -> Vec<String> {
        let mut paths = Vec::new();
        for source in self.sources(operand) {
            paths.extend_from_slice(&self.paths(source));
        }
        paths
    }

    fn paths_of_definition(
        &mut self,
        definition: Definition<'a>,
        operand: Operand<'a>,
    ) -> Vec<String> {
        if definition.is_class() {
            return self.class_paths(definition);
        }
        let mut paths = Vec::new();
        if let Some(declared) = definition.written_type() {
            self.inquiry.read_value(definition);
            paths.extend_from_slice(&self.paths(operand.sibling(declared)));
        }
        paths.extend(self.paths_of_sources(operand));
        if paths.is_empty()
            && definition.is_parameter()
            && self.passed_to(definition, operand.frame()).is_none()
        {
            paths = self.offered_paths(definition);
        }
        if definition.row().is_some() {
            paths.push(self.inquiry.path_of_definition(definition));
        }
        paths
    }

    /// The paths of what calling `callee` gives, beside those of the values that it returns.
    fn paths_of_result(&mut self, callee: Operand<'a>) -> Vec<String> {
        let mut paths = self.paths(callee).to_vec();
        if let Some((class, "new" | "New")) = callee.member_access() {
            paths.extend_from_slice(&self.paths(class));
        }
        for function in self.callees(callee) {
            if let Some(signature) = function.definition().and_then(Definition::function)
                && is_written_type(function, signature.result)
            {
                paths.extend_from_slice(&self.paths(function.sibling(signature.result)));
            }
        }
        paths
    }

    /// A name that nothing declares is a global, or comes from any of the external packages and
    /// classes whose names are in sight.
    fn paths_of_free_name(&mut self, unit: &'a Unit, scope: ScopeId, name: &str) -> Vec<String> {
        let mut paths = vec![name.to_owned()];
        for scope in unit.facts.scopes_around(scope) {
            for glob in &unit.facts.scope(scope).globs {
                let source = Operand::Written { unit, expr: glob.source, frame: FrameId::NONE };
                paths.extend(inside(&self.paths(source), name));
            }
        }
        paths
    }
}

fn is_written_type(function: Operand, result: ExprId) -> bool {
    matches!(function.sibling(result).expr(), Some(Expr::Instance(_)))
}

fn inside<'p>(owners: &'p [String], name: &'p str) -> impl Iterator<Item = String> + 'p {
    owners.iter().map(move |owner| match name {
        _ if owner.is_empty() => name.to_owned(),
        // A module's default export counts as the module itself.
        DEFAULT_EXPORT => owner.clone(),
        _ => [owner, ".", name].concat(),
    })
}

fn distinct(paths: Vec<String>) -> Paths {
    let mut distinct = Vec::new();
    for path in paths {
        if distinct.len() < MAX_PATHS && path.len() <= MAX_PATH_BYTES && !distinct.contains(&path) {
            distinct.push(path);
        }
    }
    distinct.into()
}
