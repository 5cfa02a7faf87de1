//! Matching one pattern against code as it is written.
//!
//! Each function takes the captures so far, and returns one set of them for each way to match.

use super::classes::ClassPlace;
use super::written::{Bindings, Qualifier, Written, last_name};
use crate::facts::{Argument, DeclKind, Expr, ExprId, Facts, Label};
use crate::frameworks::{ArgumentPattern, Pattern, Reach, RecordPattern, ValuePattern};

/// Each list in a pattern multiplies its matches, so only this many are kept.
const MAX_MATCHES: usize = 256;

#[derive(Clone, Copy)]
pub struct Matcher<'f> {
    pub facts: &'f Facts,
}

impl Matcher<'_> {
    /// Compares the pattern's last part with `name`.
    pub fn name(self, pattern: &Pattern, name: &str, bindings: &Bindings) -> Option<Bindings> {
        let captures = pattern.last_part.captures(name)?;
        let mut bindings = bindings.clone();
        for (capture, text) in captures {
            bindings.push((capture.to_owned(), Written::Text(text.to_owned())));
        }
        Some(bindings)
    }

    pub fn call(self, pattern: &Pattern, mut call: ExprId, bindings: &Bindings) -> Vec<Bindings> {
        if let Expr::FirstKnown(first, _) = *self.facts.expr(call) {
            call = first;
        }
        let Expr::Call { callee, ref arguments, .. } = *self.facts.expr(call) else {
            return Vec::new();
        };
        let Some((name, qualifier)) = last_name(self.facts, callee) else { return Vec::new() };
        let Some(mut bindings) = self.name(pattern, name, bindings) else { return Vec::new() };
        if let Expr::Member { base, .. } = *self.facts.expr(callee) {
            bindings.push(("receiver".to_owned(), Written::Expr(base)));
        }
        let is_in_reach = match pattern.reach {
            Reach::Bare => qualifier == Qualifier::None,
            Reach::Qualified => self.imports_package_of(pattern),
            Reach::AnyReceiver | Reach::AnyReceiverOrVariable | Reach::Chained => true,
        };
        if is_in_reach { self.arguments(pattern, arguments, bindings) } else { Vec::new() }
    }

    /// Matches a pattern against the bases that a class is written with.
    pub fn base(
        self,
        pattern: &Pattern,
        class: ClassPlace,
        bindings: &Bindings,
    ) -> Option<Bindings> {
        let mut bases = match &self.facts.decl(class.part.unwrap_or(class.class)).kind {
            DeclKind::Class(class) => class.bases.clone(),
            DeclKind::Extension(extension) => Vec::from_iter(extension.interface),
            _ => Vec::new(),
        };
        while let Some(base) = bases.pop() {
            match self.facts.expr(base) {
                Expr::Intersection(several) => bases.extend(several),
                &Expr::Instance(name) if self.spells(pattern, name) => {
                    return self.name(pattern, last_name(self.facts, name)?.0, bindings);
                }
                _ => {}
            }
        }
        None
    }

    /// Whether a name is written as the pattern has it, or may have been imported from there.
    fn spells(self, pattern: &Pattern, name: ExprId) -> bool {
        let Some((last, _)) = last_name(self.facts, name) else { return false };
        let written = match *self.facts.expr(name) {
            Expr::Member { base, .. } if let Some((owner, _)) = last_name(self.facts, base) => {
                format!("{owner}.{last}")
            }
            _ => last.to_owned(),
        };
        pattern.name.is_match(&written)
            || (pattern.last_part.is_match(last) && self.imports_package_of(pattern))
    }

    /// A written name does not say where it is from, but the file's imports do.
    fn imports_package_of(self, pattern: &Pattern) -> bool {
        let Some(path) = pattern.name.listed_names().and_then(|mut paths| paths.pop()) else {
            return true;
        };
        let package = path.split('.').next();
        let mut modules = self.facts.imports.iter().map(|it| self.facts.names.text(it.module));
        modules.any(|module| module.split('.').next() == package)
    }

    fn arguments(self, pattern: &Pattern, passed: &[Argument], start: Bindings) -> Vec<Bindings> {
        let mut positional = Vec::new();
        let mut keywords = Vec::new();
        for &Argument { label, value } in passed {
            match label {
                Label::Positional => positional.push(value),
                Label::Named(name) => {
                    keywords.push((Written::Text(self.facts.names.text(name).to_owned()), value));
                }
                Label::Spread | Label::Trailing => {}
            }
        }
        let mut matches = vec![start];
        for (position, argument) in pattern.arguments.iter().enumerate() {
            matches = match argument {
                ArgumentPattern::Positional { keyword, value } => {
                    let passed = match positional.get(position) {
                        Some(&expr) => Some(Written::of(self.facts, expr)),
                        None if matches!(value, ValuePattern::Record(_)) => {
                            Some(Written::Record(keywords.clone()))
                        }
                        None => keyword.as_ref().and_then(|key| self.entry(&keywords, key)),
                    };
                    self.extend(matches, value, passed.as_ref())
                }
                ArgumentPattern::Rest(value) => {
                    let rest = positional.iter().skip(position).copied().map(Written::Expr);
                    self.extend(matches, value, Some(&Written::List(rest.collect())))
                }
                ArgumentPattern::Keywords(record) => self.record(matches, record, &keywords),
            };
        }
        matches
    }

    /// Narrows and extends `matches` by matching `pattern` against a value, which may be absent.
    pub fn extend(
        self,
        mut matches: Vec<Bindings>,
        pattern: &ValuePattern,
        value: Option<&Written>,
    ) -> Vec<Bindings> {
        match (pattern, value) {
            (ValuePattern::Any, _) | (ValuePattern::Capture(_), None) => matches,
            (ValuePattern::Capture(name), Some(value)) => {
                for bindings in &mut matches {
                    bindings.push((name.clone(), value.clone()));
                }
                matches
            }
            (ValuePattern::Named(name, inner), _) => {
                let matches = self.extend(matches, inner, value);
                self.extend(matches, &ValuePattern::Capture(name.clone()), value)
            }
            (ValuePattern::Literal(wanted), Some(value))
                if value.literal(self.facts) == Some(wanted) =>
            {
                matches
            }
            (ValuePattern::Each(item), Some(list)) if !matches!(list, Written::Record(_)) => {
                let match_item = |value| self.extend(matches.clone(), item, Some(value));
                list.items().iter().flat_map(match_item).take(MAX_MATCHES).collect()
            }
            (ValuePattern::Record(record), Some(Written::Record(entries))) => {
                self.record(matches, record, entries)
            }
            (ValuePattern::Call(call), Some(&Written::Expr(expr))) => {
                let match_call = |bindings| self.call(call, expr, bindings);
                matches.iter().flat_map(match_call).take(MAX_MATCHES).collect()
            }
            _ => Vec::new(),
        }
    }

    fn record(
        self,
        mut matches: Vec<Bindings>,
        pattern: &RecordPattern,
        entries: &[(Written, ExprId)],
    ) -> Vec<Bindings> {
        for (key, value) in &pattern.entries {
            matches = self.extend(matches, value, self.entry(entries, key).as_ref());
        }
        let Some((capture, value_pattern)) = &pattern.other_entries else { return matches };
        let is_listed = |key: &Written| {
            pattern.entries.iter().any(|(listed, _)| key.literal(self.facts) == Some(listed))
        };
        let key_pattern = ValuePattern::Capture(capture.clone());
        let match_entry = |(key, value): &(Written, ExprId)| {
            let matches = self.extend(matches.clone(), &key_pattern, Some(key));
            self.extend(matches, value_pattern, Some(&Written::of(self.facts, *value)))
        };
        let others = entries.iter().filter(|(key, _)| !is_listed(key));
        others.flat_map(match_entry).take(MAX_MATCHES).collect()
    }

    fn entry(self, entries: &[(Written, ExprId)], wanted: &str) -> Option<Written> {
        let &(_, value) =
            entries.iter().find(|(key, _)| key.literal(self.facts) == Some(wanted))?;
        Some(Written::of(self.facts, value))
    }
}
