//! The sites whose matches depend on what the function around them is passed.
//!
//! Such a function is a wrapper. Its file leaves those matches to the callers, which `wrappers`
//! handles. A router that it is passed stays a group of its own, which each caller mounts.

use super::candidate::Attempt;
use super::matcher::Matcher;
use super::pass::{OpenSite, Pass};
use crate::facts::{DeclId, ExprId, ScopeKind};
use crate::frameworks::Rule;
use crate::link::evaluation::{Needs, Operand};
use crate::link::matches::{Matches, Use, UseTarget, Wrapper};
use crate::link::name_key::NameKey;
use crate::resolve::{Definition, is_standard_name};

/// A parameter whose name ends so holds a whole path, and not one segment of it.
const PATH_WORDS: [&str; 6] = ["path", "url", "uri", "endpoint", "route", "resource"];

/// What a hole at the end of a key stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum FinalHole {
    Segment,
    Path,
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Keeps the matches of one site, except for those that are left to callers. `depth` is 1, or
    /// one more than that of the wrapper which the site calls.
    pub fn keep_matches(&mut self, expr: Option<ExprId>, mut found: Matches, depth: u8) {
        let needs = std::mem::take(&mut self.evaluator.needs);
        let open = expr.and_then(|expr| self.open_site(expr, needs, &found, depth));
        match (&self.pass, &open) {
            (Pass::Own, Some(open)) if !open.parameters.is_empty() => {
                self.leave_to_callers(open, &mut found);
            }
            (Pass::Replay(replayed), _) if !expr.is_some_and(|expr| replayed.contains(&expr)) => {
                return;
            }
            _ => {}
        }
        self.matches.append(found);
        self.open_sites.extend(open);
    }

    fn open_site(
        &mut self,
        expr: ExprId,
        needs: Needs<'a>,
        found: &Matches,
        depth: u8,
    ) -> Option<OpenSite<'a>> {
        let Needs { texts: mut parameters, groups } = needs;
        // A router that is mounted here is the caller's, and so is the mount.
        for &(parameter, group) in &groups {
            if found.mounts.iter().any(|mount| mount.group == group) {
                parameters.push(parameter);
            }
        }
        let groups: Vec<Definition> = groups.into_iter().map(|(parameter, _)| parameter).collect();
        if parameters.is_empty() && groups.is_empty() {
            return None;
        }
        let around = self.surroundings.named_functions_around(expr);
        let mut functions = Vec::new();
        for &parameter in &parameters {
            functions.extend(self.functions_given(parameter, &around));
        }
        // In a replay, what is still unknown belongs to the caller.
        if functions.is_empty() && !matches!(self.pass, Pass::Replay(_)) {
            parameters.clear();
        }
        functions.sort_unstable();
        functions.dedup();
        Some(OpenSite { expr, parameters, functions, groups, depth })
    }

    /// The functions whose callers can know the value of a parameter or a field at some site.
    /// `around` are the functions around that site, the innermost first.
    fn functions_given(&mut self, parameter: Definition<'a>, around: &[DeclId]) -> Vec<DeclId> {
        let Some(&innermost) = around.first() else { return Vec::new() };
        let function = self.function_with(parameter);
        if let Some(function) = function.filter(|function| around.contains(function)) {
            return vec![innermost, function];
        }
        let constructor = self.evaluator.inquiry.dialect().constructor;
        let is_of_receiver = !parameter.is_parameter()
            || parameter.unit != self.unit
            || function.is_some_and(|id| self.definition(id).name_text() == constructor);
        let scope = self.unit.facts.scope(self.definition(innermost).decl().scope);
        if is_of_receiver && scope.kind == ScopeKind::Members {
            vec![innermost]
        } else {
            Vec::new()
        }
    }

    /// The function of this file that has a parameter.
    pub fn function_with(&self, parameter: Definition<'a>) -> Option<DeclId> {
        if parameter.unit != self.unit {
            return None;
        }
        self.unit.facts.function_of_parameter(parameter.id)
    }

    /// Removes the matches that callers know better. A declaration stays, with holes, as long as no
    /// caller does.
    fn leave_to_callers(&mut self, open: &OpenSite<'a>, found: &mut Matches) {
        let is_path = |parameter: &Definition| {
            let name = parameter.name_text().to_lowercase();
            PATH_WORDS.iter().any(|word| name.ends_with(word))
        };
        let takes_path = open.parameters.iter().any(is_path);
        let final_hole = if takes_path { FinalHole::Path } else { FinalHole::Segment };
        found.uses.retain(|used| is_specific_use(used, final_hole));
        found.declarations.retain(|declaration| is_specific(&declaration.key));
        if found.declarations.is_empty() && found.mounts.is_empty() {
            return;
        }
        let functions: Vec<Definition> =
            open.functions.iter().map(|&id| self.definition(id)).collect();
        if functions.into_iter().any(|function| self.evaluator.is_replayed(function)) {
            found.declarations.retain(|declaration| !declaration.key.has_holes());
            found.mounts.clear();
        }
    }

    /// Notes that an untyped parameter may be a router, since a method of routers is called on it.
    /// Its callers then say what it is.
    pub fn suspect_router(&mut self, attempt: &Attempt<'_, 'a>) {
        let Some(expr) = attempt.candidate.expr else { return };
        if !attempt.rules.iter().copied().any(adds_to_group) {
            return;
        }
        let call = self.call_at(expr);
        let Some(parameter) =
            call.receiver.and_then(|receiver| self.evaluator.untyped_parameter(receiver))
        else {
            return;
        };
        // Most calls of `get` are on a dictionary.
        let dialect = self.evaluator.inquiry.dialect();
        if self.starts_with_path(&call.positional)
            || !is_standard_name(dialect, &attempt.candidate.name)
        {
            self.evaluator.group(parameter.into());
        }
    }

    fn starts_with_path(&mut self, arguments: &[Operand<'a>]) -> bool {
        let Some(&first) = arguments.first() else { return false };
        let needs = self.evaluator.needs.clone();
        let texts = self.evaluator.texts(first);
        self.evaluator.needs = needs;
        texts.iter().any(|text| text.contains('/'))
    }

    /// Reports the functions of the open sites, so that their callers are matched again.
    pub fn report_wrappers(&mut self) {
        let mut wrappers = Vec::new();
        for open in &self.open_sites {
            let takers = open.groups.iter().filter_map(|&parameter| self.function_with(parameter));
            for function in open.functions.iter().copied().chain(takers) {
                let symbol = self.definition(function).row();
                wrappers.extend(symbol.map(|symbol| Wrapper { symbol, depth: open.depth }));
            }
        }
        wrappers.sort_by_key(|wrapper| (wrapper.symbol, wrapper.depth));
        wrappers.dedup_by_key(|wrapper| wrapper.symbol);
        self.matches.wrappers = wrappers;
    }
}

fn adds_to_group(rule: &Rule) -> bool {
    rule.effects.declare.iter().any(|declare| declare.group.is_some())
        || rule.effects.mount.iter().any(|mount| mount.into.is_some())
}

/// Whether a key says more than its verb.
fn is_specific(key: &NameKey) -> bool {
    let text = key.as_str();
    let without_verb = text.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    let rest = without_verb.strip_prefix(' ').unwrap_or(text);
    rest.contains(char::is_alphanumeric)
}

/// A use such as `/users/…` means something without a caller. `/api…` does not, nor `/api/…` where
/// the hole is a whole path.
pub fn is_specific_use(used: &Use, final_hole: FinalHole) -> bool {
    let UseTarget::Name { keys, .. } = &used.target else { return true };
    keys.iter().any(|key| {
        let parts: Vec<&str> = key.known_parts().collect();
        let is_open_ended = match parts[..] {
            [.., before, ""] => {
                final_hole == FinalHole::Path || before.ends_with(char::is_alphanumeric)
            }
            _ => false,
        };
        is_specific(key) && !is_open_ended
    })
}
