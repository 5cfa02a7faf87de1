//! Compares patterns with a call's arguments, and with the lists and records in them.

use super::captured::{Bindings, Captured};
use super::forks::{Forks, MAX_FORKS, continue_each};
use super::matcher::Matcher;
use crate::facts::{Expr, ExprId, Label, Value};
use crate::frameworks::{ArgumentPattern, RecordPattern, ValuePattern};
use crate::link::evaluation::{Call, Datum, Operand};

/// The arguments of a call that have keys.
#[derive(Default)]
struct Keywords<'a> {
    named: Vec<(String, Captured<'a>)>,
    computed: Vec<(Captured<'a>, Captured<'a>)>,
}

impl<'a> Matcher<'_, '_, 'a> {
    pub fn match_arguments(
        &mut self,
        patterns: &[ArgumentPattern],
        call: &Call<'a>,
        bindings: Bindings<'a>,
    ) -> Forks<'a> {
        let (positional, keywords) = self.split_arguments(patterns, call);
        let mut forks = vec![bindings];
        for (index, pattern) in patterns.iter().enumerate() {
            let (pattern, value) = match pattern {
                ArgumentPattern::Positional {
                    value: ValuePattern::Record(record),
                    keyword: None,
                } => {
                    let argument = positional.get(index);
                    forks = continue_each(forks, |fork| {
                        self.match_record(record, argument, &keywords, fork)
                    });
                    continue;
                }
                ArgumentPattern::Keywords(record) => {
                    forks = continue_each(forks, |fork| {
                        self.match_record(record, None, &keywords, fork)
                    });
                    continue;
                }
                ArgumentPattern::Positional { keyword, value } => {
                    let named =
                        keywords.named.iter().find(|(key, _)| Some(key) == keyword.as_ref());
                    (value, positional.get(index).or(named.map(|(_, value)| value)).cloned())
                }
                ArgumentPattern::Rest(value) => {
                    let mut rest = positional.get(index..).unwrap_or_default().to_vec();
                    if call.is_open {
                        rest.push(Captured::Unknown);
                    }
                    (value, if rest.is_empty() { None } else { Some(Captured::List(rest.into())) })
                }
            };
            forks = continue_each(forks, |fork| self.match_value(pattern, value.as_ref(), fork));
        }
        forks
    }

    /// The positional arguments, and those with keys. If the patterns ask for keywords, the entries
    /// of a record that is one argument too many count as such.
    fn split_arguments(
        &mut self,
        patterns: &[ArgumentPattern],
        call: &Call<'a>,
    ) -> (Vec<Captured<'a>>, Keywords<'a>) {
        let mut positional: Vec<Captured> =
            call.positional.iter().copied().map(Captured::Code).collect();
        let mut keywords: Vec<(String, Captured)> =
            call.named.iter().map(|(key, value)| (key.clone(), Captured::Code(*value))).collect();
        let is_positional =
            |pattern: &&ArgumentPattern| matches!(pattern, ArgumentPattern::Positional { .. });
        if matches!(patterns.last(), Some(ArgumentPattern::Keywords(_)))
            && positional.len() > patterns.iter().filter(is_positional).count()
            && let Some(options) = positional.last().and_then(|last| self.entries_of(last))
            && !options.is_empty()
        {
            positional.pop();
            keywords.splice(0..0, options);
        }

        let mut computed = Vec::new();
        if let Some(Expr::Call { arguments, .. }) = call.result.expr() {
            for spread in arguments.iter().filter(|argument| argument.label == Label::Spread) {
                computed.extend(self.computed_entries(call.result.sibling(spread.value)));
            }
        }
        (positional, Keywords { named: keywords, computed })
    }

    pub fn match_value(
        &mut self,
        pattern: &ValuePattern,
        value: Option<&Captured<'a>>,
        mut bindings: Bindings<'a>,
    ) -> Forks<'a> {
        match (pattern, value) {
            (ValuePattern::Any, _) => vec![bindings],
            (ValuePattern::Capture(name), _) => {
                bindings.capture(name, value.cloned());
                vec![bindings]
            }
            (ValuePattern::Named(name, inner), _) => {
                bindings.capture(name, value.cloned());
                self.match_value(inner, value, bindings)
            }
            (ValuePattern::Record(record), _) => {
                self.match_record(record, value, &Keywords::default(), bindings)
            }
            (ValuePattern::Each(inner), None) => self.match_value(inner, None, bindings),
            (ValuePattern::Each(inner), Some(list)) => {
                let items = self.items_of(list);
                if items.is_empty() {
                    return self.match_value(inner, None, bindings);
                }
                let forks = items
                    .iter()
                    .flat_map(|item| self.match_value(inner, Some(item), bindings.clone()));
                forks.take(MAX_FORKS).collect()
            }
            (ValuePattern::Literal(text), Some(value)) if self.texts_of(value).contains(text) => {
                vec![bindings]
            }
            (ValuePattern::Call(inner), Some(Captured::Code(code))) => {
                if let Some(call) = self.evaluator.written_call(*code) {
                    let forks = self.match_call(inner, &call, bindings.clone());
                    if !forks.is_empty() {
                        return forks;
                    }
                }
                let Some(call) = self.evaluator.call(*code) else { return Vec::new() };
                self.match_call(inner, &call, bindings)
            }
            (ValuePattern::Literal(_) | ValuePattern::Call(_), _) => Vec::new(),
        }
    }

    /// Matches the entries of `record` together with `keywords`.
    fn match_record(
        &mut self,
        pattern: &RecordPattern,
        record: Option<&Captured<'a>>,
        keywords: &Keywords<'a>,
        mut bindings: Bindings<'a>,
    ) -> Forks<'a> {
        let listed = record.and_then(|record| self.entries_of(record));
        let is_listed = listed.is_some();
        if !is_listed && record.is_some_and(|record| !self.may_have_entries(record)) {
            return Vec::new();
        }
        let mut entries = listed.unwrap_or_default();
        entries.extend_from_slice(&keywords.named);
        if let Some(name) = &pattern.whole {
            let whole = if entries.is_empty() {
                record.cloned()
            } else {
                Some(Captured::Record(entries.as_slice().into()))
            };
            bindings.capture(name, whole);
        }

        let mut forks = vec![bindings];
        for (key, inner) in &pattern.entries {
            let mut value =
                entries.iter().rfind(|(other, _)| other == key).map(|entry| entry.1.clone());
            if value.is_none()
                && !is_listed
                && let Some(record) = record
            {
                value = self.unlisted_entry(record, key);
            }
            forks = continue_each(forks, |fork| self.match_value(inner, value.as_ref(), fork));
        }
        let Some((key_capture, inner)) = &pattern.other_entries else { return forks };
        entries.retain(|(key, _)| pattern.entries.iter().all(|(listed, _)| listed != key));
        let mut others = keywords.computed.clone();
        if let Some(Captured::Code(code)) = record {
            others.extend(self.computed_entries(*code));
        }
        others.extend(entries.into_iter().map(|(key, value)| (Captured::text(key), value)));
        continue_each(forks, |fork| {
            let mut forks = Vec::new();
            for (key, value) in &others {
                let mut fork = fork.clone();
                fork.capture(key_capture, Some(key.clone()));
                forks.extend(self.match_value(inner, Some(value), fork));
            }
            forks
        })
    }

    /// The entries of a written record whose keys are not known texts, as in `Engine => "/path"`.
    fn computed_entries(&mut self, record: Operand<'a>) -> Vec<(Captured<'a>, Captured<'a>)> {
        let entries = match record.value() {
            Some(Value::Record(entries)) => entries,
            Some(&Value::Spread(inner)) => return self.computed_entries(record.sibling(inner)),
            Some(Value::Choice(options)) => {
                let options = options.iter().map(|&option| record.sibling(option));
                return options.flat_map(|option| self.computed_entries(option)).collect();
            }
            _ => return Vec::new(),
        };
        let mut computed = Vec::new();
        for entry in entries.iter().filter(|entry| entry.key != ExprId::UNKNOWN) {
            let key = record.sibling(entry.key);
            if self.evaluator.known_text(key).is_none() {
                computed.push((Captured::Code(key), Captured::Code(record.sibling(entry.value))));
            }
        }
        computed
    }

    fn may_have_entries(&mut self, value: &Captured<'a>) -> bool {
        match value {
            Captured::Code(code) => match self.evaluator.evaluate(*code) {
                Datum::Text(_) | Datum::List(_) => false,
                Datum::Choice(options) => {
                    !options.iter().any(|option| matches!(option, Datum::Text(_)))
                }
                Datum::Symbol(symbol) => !symbol.is_function(),
                _ => true,
            },
            Captured::Text(..) | Captured::List(_) => false,
            Captured::Record(_) | Captured::Unknown => true,
        }
    }

    /// An entry of something that is not written as a record. If nothing is known of the whole,
    /// the entry is unknown and not absent.
    fn unlisted_entry(&mut self, value: &Captured<'a>, key: &str) -> Option<Captured<'a>> {
        if let Some(member) = self.member_of(value, key) {
            return Some(member);
        }
        let Captured::Code(code) = value else { return None };
        match self.evaluator.evaluate(*code) {
            Datum::Unknown | Datum::External | Datum::Parameter(_) => Some(Captured::Unknown),
            _ => None,
        }
    }
}
