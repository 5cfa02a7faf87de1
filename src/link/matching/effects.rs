//! Turns the effects of a rule that has matched into the file's `Matches`.

use super::candidate::Candidate;
use super::captured::{Bindings, Captured, key_of};
use super::forks::MAX_FORKS;
use super::matcher::Matcher;
use super::targets::Named;
use crate::frameworks::{self, Effects, MatcherKind, RuleText};
use crate::link::evaluation::Operand;
use crate::link::matches::{
    Declaration, Entry, Guard, Guarded, Lines, Mount, Place, Prefix, Root, RuleName, SymbolUseKind,
    Use, UseTarget, Versioning, Visibility,
};
use crate::link::name_key::{NameKey, is_path_kind};

/// One match of a rule, with all its captures.
pub struct Match<'c, 'a> {
    pub rule: &'c RuleName,
    pub candidate: &'c Candidate<'a>,
    pub bindings: &'c Bindings<'a>,
}

impl Match<'_, '_> {
    fn place(&self) -> Place {
        Place::on_line(self.candidate.place.line)
    }
}

impl<'a> Matcher<'_, '_, 'a> {
    pub fn apply(&mut self, effects: &Effects, found: &Match<'_, 'a>) {
        for declare in &effects.declare {
            self.declare(declare, found);
        }
        for used in &effects.uses {
            self.add_use(used, found);
        }
        for fields in &effects.fields {
            self.use_fields(fields, found);
        }
        for give in &effects.give {
            self.apply_give(give, found.bindings);
        }
        for calls in &effects.calls {
            self.add_call(calls, found);
        }
        for mount in &effects.mount {
            self.mount(mount, found);
        }
        for guard in &effects.guard {
            self.guard(guard, found);
        }
        for text in &effects.root {
            for group in self.groups(text, found.bindings) {
                self.matches.roots.push(Root { group, rule: found.rule.clone() });
            }
        }
        for text in &effects.entry {
            for symbol in self.symbols(text, found.bindings).iter().filter_map(Named::row) {
                let entry = Entry { symbol, place: found.place(), rule: found.rule.clone() };
                self.matches.entries.push(entry);
            }
        }
    }

    fn declare(&mut self, declare: &frameworks::Declare, found: &Match<'_, 'a>) {
        let Match { candidate, bindings, .. } = *found;
        // Of several handlers, as in `app.get(path, auth, handler)`, the last one answers.
        let runs = self.first_existing(&declare.runs, bindings).pop();
        let means = self.first_existing(&declare.means, bindings).pop();
        let symbol = runs.iter().chain(&means).find_map(|named| named.definition);
        if declare.optional && symbol.is_none() {
            return;
        }
        let body = match candidate.kind {
            MatcherKind::File => Some(Lines::WHOLE_FILE),
            _ => symbol.and_then(|function| self.lines_of_lambda(function)),
        };
        let group = declare.group.as_ref().and_then(|text| self.groups(text, bindings).pop());
        let common = Declaration {
            version: self.single_key(declare.version.as_ref(), bindings),
            group,
            runs: runs.as_ref().map(Named::target),
            means: means.as_ref().map(Named::target),
            guards: self.guards(&declare.guards, bindings),
            visible: declare.visible.as_ref().and_then(|text| self.visibility(text, bindings)),
            source: candidate.source,
            body,
            rule: found.rule.clone(),
            ..Declaration::default()
        };
        for (kind, texts) in &declare.keys {
            let may_repeat = self.rules.kind(kind).is_some_and(|kind| kind.many);
            for key in self.render_all(texts, bindings) {
                let is_first = self.declared.insert((kind.clone(), key.clone(), group));
                if declare.once && !is_first {
                    continue;
                }
                let place = self.place_of(&key, texts, bindings, candidate.place.line);
                let kind = kind.clone();
                let declaration =
                    Declaration { kind, key: key_of(&key), may_repeat, place, ..common.clone() };
                self.matches.declarations.push(declaration);
            }
        }
    }

    /// A path, or a class or a function of this file, whose lines then see the name.
    fn visibility(&mut self, text: &RuleText, bindings: &Bindings<'a>) -> Option<Visibility> {
        let value = self.render(text, bindings)?;
        if let Captured::Code(Operand::Defined { definition, .. }) = value
            && definition.unit == self.unit
        {
            let slot = self.unit.facts.slots[definition.decl().symbol?.index()];
            let lines = Some(Lines { first: slot.line, last: slot.end_line });
            return Some(Visibility { path: self.unit.path.clone(), lines });
        }
        let path = self.texts_of(&value).pop()?;
        Some(Visibility { path: path.trim_matches('/').to_owned(), lines: None })
    }

    fn add_use(&mut self, used: &frameworks::Use, found: &Match<'_, 'a>) {
        let Match { candidate, bindings, .. } = *found;
        let line = candidate.place.line;
        let targets = match &used.target {
            frameworks::UseTarget::Name { kind, keys } => {
                self.used_names(kind, keys, bindings, line)
            }
            frameworks::UseTarget::Symbol(texts) => {
                let mut targets = Vec::new();
                for named in self.first_existing(texts, bindings) {
                    let place = self.place_of_symbol(&named, texts, found);
                    let kind = SymbolUseKind::Reference;
                    targets.push((UseTarget::Symbol { target: named.target(), kind }, place));
                }
                targets
            }
        };
        let source = match &used.from {
            Some(text) => self.symbols(text, bindings).iter().find_map(Named::row),
            None => candidate.source,
        };
        let is_choice =
            targets.len() > 1 && matches!(used.target, frameworks::UseTarget::Name { .. });
        for (target, place) in targets {
            self.pass_variables(&target, &used.passes, bindings);
            self.matches.uses.push(Use {
                target,
                source,
                is_optional: used.optional,
                is_certain: !used.possible && !is_choice,
                place,
                rule: found.rule.clone(),
            });
        }
    }

    /// One target for each result of the texts, with a key from every text that is present.
    fn used_names(
        &mut self,
        kind: &str,
        texts: &[RuleText],
        bindings: &Bindings<'a>,
        line: u32,
    ) -> Vec<(UseTarget, Place)> {
        let results: Vec<Vec<String>> =
            texts.iter().map(|text| self.render_texts(text, bindings)).collect();
        let mut targets = Vec::new();
        for index in 0..results.iter().map(Vec::len).max().unwrap_or(0) {
            let keys: Vec<&String> =
                results.iter().filter_map(|keys| keys.get(index).or(keys.last())).collect();
            let mut places = keys.iter().map(|key| self.place_of(key, texts, bindings, line));
            let place = places.find(|place| place.column.is_some()).unwrap_or(Place::on_line(line));
            let keys = keys.into_iter().map(|key| key_of(without_query(kind, key))).collect();
            let target = UseTarget::Name { kind: kind.to_owned(), keys };
            if targets.iter().all(|(earlier, _)| *earlier != target) {
                targets.push((target, place));
            }
        }
        targets
    }

    fn place_of_symbol(
        &mut self,
        named: &Named,
        texts: &[RuleText],
        found: &Match<'_, 'a>,
    ) -> Place {
        let line = found.candidate.place.line;
        let name = named.written.rsplit(['.', ':']).next().unwrap_or(&named.written);
        let whole = self.place_of(&named.written, texts, found.bindings, line);
        let Some(start) = whole.column else {
            return self.place_of(name, texts, found.bindings, line);
        };
        // The literal is a qualified name, such as "shop.views.home".
        let qualifier_length = named.written.chars().count() - name.chars().count();
        Place { column: Some(start + qualifier_length as u32), ..whole }
    }

    fn add_call(&mut self, calls: &frameworks::Calls, found: &Match<'_, 'a>) {
        for named in self.first_existing(&calls.symbol, found.bindings) {
            let mismatch =
                named.definition.and_then(|callee| self.mismatch(calls, callee, found.bindings));
            let place = self.place_of_symbol(&named, &calls.symbol, found);
            let kind = SymbolUseKind::Call { mismatch };
            self.matches.uses.push(Use {
                target: UseTarget::Symbol { target: named.target(), kind },
                source: found.candidate.source,
                is_optional: calls.optional,
                is_certain: true,
                place,
                rule: found.rule.clone(),
            });
        }
    }

    fn mount(&mut self, mount: &frameworks::Mount, found: &Match<'_, 'a>) {
        let bindings = found.bindings;
        let parent = mount.into.as_ref().and_then(|text| self.groups(text, bindings).pop());
        let guards = self.guards(&mount.guards, bindings);
        let exceptions = self.render_all(&mount.except, bindings);
        let default = self.single_key(mount.default_version.as_ref(), bindings);
        let version_prefix = self.single_key(mount.version_prefix.as_ref(), bindings);
        let versioning = version_prefix.map(|prefix| Versioning { prefix, default });
        // A prefix with several results mounts the group once for each.
        let mut alternatives: Vec<Vec<Prefix>> = vec![Vec::new()];
        for (kind, texts) in &mount.prefix {
            let mut results = texts.iter().map(|text| self.render_texts(text, bindings));
            let Some(keys) = results.find(|keys| !keys.is_empty()) else { continue };
            let pairs = itertools::iproduct!(&alternatives, &keys).take(MAX_FORKS);
            let with_key = |(others, key): (&Vec<Prefix>, &String)| {
                [others.as_slice(), &[Prefix { kind: kind.clone(), key: key_of(key) }]].concat()
            };
            alternatives = pairs.map(with_key).collect();
        }
        for group in self.groups(&mount.group, bindings) {
            for prefixes in &alternatives {
                self.matches.mounts.push(Mount {
                    group,
                    parent,
                    prefixes: prefixes.clone(),
                    guards: guards.clone(),
                    exceptions: exceptions.iter().map(|key| key_of(key)).collect(),
                    versioning: versioning.clone(),
                    is_fallback: mount.fallback,
                    is_own: mount.own,
                    place: found.place(),
                    rule: found.rule.clone(),
                });
            }
        }
    }

    fn single_key(&mut self, text: Option<&RuleText>, bindings: &Bindings<'a>) -> Option<NameKey> {
        self.render_texts(text?, bindings).pop().map(|key| key_of(&key))
    }

    fn guard(&mut self, guard: &frameworks::Guard, found: &Match<'_, 'a>) {
        let bindings = found.bindings;
        let guarded: Vec<Guarded> = match &guard.guarded {
            frameworks::Guarded::Symbol(text) => {
                let symbols = self.symbols(text, bindings);
                symbols.iter().filter_map(Named::row).map(Guarded::Symbol).collect()
            }
            frameworks::Guarded::Group(text) => {
                let under = self.single_key(guard.under.as_ref(), bindings);
                let of_group = |group| Guarded::Group {
                    group,
                    under: under.clone(),
                    is_ordered: guard.ordered,
                };
                self.groups(text, bindings).into_iter().map(of_group).collect()
            }
        };
        let guards = self.guards(&guard.by, bindings);
        for (guarded, by) in itertools::iproduct!(guarded, guards) {
            let rule = found.rule.clone();
            self.matches.guards.push(Guard { guarded, by, place: found.place(), rule });
        }
    }
}

/// A query does not choose the route, so an unknown part in it leaves a request certain.
fn without_query<'k>(kind: &str, key: &'k str) -> &'k str {
    match key.split_once('?') {
        Some((path, _)) if is_path_kind(kind) => path,
        _ => key,
    }
}
