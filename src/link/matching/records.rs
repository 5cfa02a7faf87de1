//! Finds the records of a file that `record` rules may match: the literals that have a certain key.

use super::candidate::Candidate;
use super::matcher::Matcher;
use super::search::Search;
use crate::facts::{DeclKind, Facts, ScopeKind, SymbolId, Value};
use crate::frameworks::MatcherKind;
use crate::link::matches::Place;

impl<'a> Matcher<'_, '_, 'a> {
    pub fn find_records(&mut self, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        let kind = MatcherKind::Record;
        let mut rules = search.filter.rules_of_kind(kind);
        rules.retain(|active| active.rule.may_be_under(&self.unit.path));
        rules.retain(|active| self.root(&active.rule.when).is_some());
        if rules.is_empty() {
            return;
        }
        let mut owners = None;
        for (expr, value) in facts.values.iter() {
            let Value::Record(entries) = value else { continue };
            let mut wanted = Vec::new();
            let mut first_line = None;
            for entry in entries {
                let Some(key) = facts.text_of(entry.key) else { continue };
                for &active in &rules {
                    if active.rule.patterns.iter().any(|pattern| pattern.written_name == key) {
                        wanted.push(active);
                        first_line = first_line.or(facts.line_of(entry.key));
                    }
                }
            }
            let Some(line) = first_line else { continue };
            let mut candidate = Candidate::new(kind, "", Place::on_line(line));
            candidate.value = Some(self.operand(expr));
            let owners = owners.get_or_insert_with(|| owners_by_line(facts));
            self.set_owner(&mut candidate, owners.get(line as usize).copied().flatten());
            search.add(&candidate, wanted);
        }
    }
}

/// The innermost function, class or top-level variable around each line. A record is no site, so
/// the facts do not say whose it is.
fn owners_by_line(facts: &Facts) -> Vec<Option<SymbolId>> {
    let mut symbols = Vec::new();
    for decl in &facts.decls {
        let is_member = facts.scope(decl.scope).kind == ScopeKind::Members;
        if !is_member || matches!(decl.kind, DeclKind::Function(_)) {
            symbols.extend(decl.symbol);
        }
    }
    // A symbol comes after the one around it.
    symbols.sort_unstable();
    symbols.dedup();
    let mut owners = Vec::new();
    for symbol in symbols {
        let slot = facts.slots[symbol.index()];
        let lines = slot.line as usize..slot.end_line.max(slot.line) as usize + 1;
        owners.resize(owners.len().max(lines.end), None);
        owners[lines].fill(Some(symbol));
    }
    owners
}
