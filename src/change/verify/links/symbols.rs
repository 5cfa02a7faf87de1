//! The handlers, callbacks and members that a rule names and that are gone, and the calls that a
//! framework makes and that no longer fit.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::revisions::LinkComparison;
use crate::change::symbols::bare_name;
use crate::change::verify::problem::{Fault, Level, Problem, ProblemKind};
use crate::change::verify::removals::{Removal, Removals};
use crate::error::Result;
use crate::lang::purpose::Purpose;
use crate::link::{Declaration, Matches, SymbolUseKind, Target, UseTarget};
use crate::resolve;
use crate::text::whole_words;

/// A place at which a rule names a symbol.
struct SymbolLink<'m> {
    line: u32,
    target: &'m Target,
    role: Role<'m>,
    /// Whether the place certainly means the symbol, and does not work without it.
    is_required: bool,
}

#[derive(Clone, Copy)]
enum Role<'m> {
    Handler(&'m Declaration),
    Reference,
    /// It has the reason why the arguments do not fit, if they do not.
    Call(Option<&'m str>),
}

/// One file's links at both ends of a change, by their lines.
struct FileComparison<'f> {
    links: &'f LinkComparison<'f>,
    removals: &'f Removals<'f>,
    path: &'f str,
    before: FxHashMap<u32, Vec<SymbolLink<'f>>>,
    after: FxHashMap<u32, Vec<SymbolLink<'f>>>,
}

pub fn find(links: &LinkComparison, removals: &Removals) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for path in links.affected_paths() {
        // A migration speaks of the code of its time.
        if Purpose::of(path, |_| false) == Purpose::Inert {
            continue;
        }
        let old_matches = links.before.matches_of(links.comparison.change.former_path(path))?;
        let new_matches = links.after.matches_of(path)?;
        let before = links_by_line(&old_matches);
        let after = links_by_line(&new_matches);
        let file = FileComparison { links, removals, path, before, after };
        problems.extend(file.lost_symbols()?);
        problems.extend(file.broken_calls()?);
    }
    Ok(problems)
}

impl FileComparison<'_> {
    fn lost_symbols(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for old in self.before.values().flatten() {
            let Some(row) = old.target.symbol else { continue };
            let Some(removal) = self.removals.removal_of(resolve::Target::Symbol(row)) else {
                continue;
            };
            for line in self.new_lines_for(old.line) {
                if let Some(level) = self.level_of_loss(old, &removal, line)? {
                    problems.push(removal.fault(level).at(ProblemKind::Dangling, self.path, line));
                }
            }
        }
        Ok(problems)
    }

    /// How serious it is that `line` stands in the place of a link to a symbol that is gone.
    fn level_of_loss(
        &self,
        old: &SymbolLink,
        removal: &Removal,
        line: u32,
    ) -> Result<Option<Level>> {
        let comparison = self.links.comparison;
        let name = removal.old_symbol.name.as_str();
        let on_line = || self.after.get(&line).into_iter().flatten();
        let has_name = |link: &&SymbolLink| {
            link.target.written == old.target.written || bare_name(&link.target.written) == name
        };
        if on_line().filter(has_name).any(|link| link.target.symbol.is_some()) {
            return Ok(None);
        }
        let is_spelled = || whole_words(&comparison.line_after(self.path, line), name).count() > 0;
        let Some(new) = on_line().find(has_name) else {
            // Some rules match only what they can find, so the link is gone with its symbol.
            let is_kept = !comparison.change.wrote_line(self.path, line);
            let is_left_over = is_kept && matches!(old.role, Role::Reference | Role::Call(_));
            return Ok(if is_left_over && is_spelled() { Some(Level::Check) } else { None });
        };

        let is_renamed = removal.rename().is_some();
        if let Role::Handler(declaration) = new.role {
            // A framework may do without a handler, as Rails does where there is a template.
            if is_spelled() {
                return Ok(Some(Level::stop_if(is_renamed)));
            }
            // A shorthand declares routes that nobody means to serve.
            let is_meant = is_renamed || self.is_used(declaration)?;
            return Ok(if is_meant { Some(Level::Check) } else { None });
        }
        let is_replaced = !is_renamed && self.removals.may_be_replaced(removal)?;
        Ok(Some(Level::stop_if(old.is_required && new.is_required && !is_replaced)))
    }

    fn broken_calls(&self) -> Result<Vec<Problem>> {
        let mut old_by_spelling: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for old in self.before.values().flatten() {
            let new_lines = self.new_lines_for(old.line);
            old_by_spelling.entry(&old.target.written).or_default().push((new_lines, old.role));
        }
        let mut problems = Vec::new();
        for new in self.after.values().flatten() {
            let (Role::Call(Some(mismatch)), Some(row)) = (new.role, new.target.symbol) else {
                continue;
            };
            let old_calls = old_by_spelling.get(new.target.written.as_str()).into_iter().flatten();
            let old_calls = old_calls.filter(|(new_lines, _)| new_lines.contains(&new.line));
            let old_roles: Vec<Role> = old_calls.map(|&(_, role)| role).collect();
            if old_roles.iter().any(|role| matches!(role, Role::Call(Some(_)))) {
                continue;
            }
            let Some(callee) = self.links.comparison.callee(row)? else { continue };
            let level = Level::stop_if(new.is_required && !old_roles.is_empty());
            let subject = format!("{}::{}", callee.path, callee.qualified_name);
            let message = format!(
                "the call does not fit {} ({}:{}): {mismatch}",
                callee.signature, callee.path, callee.line
            );
            let fault = Fault::new(level, subject, message);
            problems.push(fault.at(ProblemKind::Signature, self.path, new.line));
        }
        Ok(problems)
    }

    fn new_lines_for(&self, old_line: u32) -> Range<u32> {
        match self.links.comparison.change.file(self.path) {
            Some(file) => file.hunks.new_lines_for(old_line),
            None => old_line..old_line + 1,
        }
    }

    /// Whether any place uses a name of this file after the change.
    fn is_used(&self, declaration: &Declaration) -> Result<bool> {
        let linked = self.links.after.of_kind(&declaration.kind)?;
        let certain_uses = linked.uses.iter().filter(|used| used.is_certain);
        let mut used_names = certain_uses.flat_map(|used| &used.names).map(|&at| &linked.names[at]);
        Ok(used_names.any(|name| name.path == self.path && name.declaration == *declaration))
    }
}

fn links_by_line(matches: &Matches) -> FxHashMap<u32, Vec<SymbolLink<'_>>> {
    let mut by_line: FxHashMap<u32, Vec<SymbolLink>> = FxHashMap::default();
    let mut add = |line, target, role, is_required| {
        by_line.entry(line).or_default().push(SymbolLink { line, target, role, is_required });
    };
    for used in &matches.uses {
        let UseTarget::Symbol { target, kind } = &used.target else { continue };
        let role = match kind {
            SymbolUseKind::Reference => Role::Reference,
            SymbolUseKind::Call { mismatch } => Role::Call(mismatch.as_deref()),
        };
        add(used.place.line, target, role, used.is_certain && !used.is_optional);
    }
    for declaration in &matches.declarations {
        let line = declaration.place.line;
        if let Some(handler) = &declaration.runs {
            add(line, handler, Role::Handler(declaration), true);
        }
        for guard in &declaration.guards {
            add(line, guard, Role::Reference, true);
        }
    }
    for mount in &matches.mounts {
        for guard in &mount.guards {
            add(mount.place.line, guard, Role::Reference, true);
        }
    }
    for guard in &matches.guards {
        add(guard.place.line, &guard.by, Role::Reference, true);
    }
    by_line
}
