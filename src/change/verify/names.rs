//! Calls, references and imports that no longer lead anywhere, and calls that no longer fit.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::json;

use super::{Compared, Comparison, Level, Problem};
use crate::change::files::{FileChange, outline_of};
use crate::change::symbols::{SymbolChange, parameters};
use crate::error::Result;
use crate::facts::{Marks, Symbol};
use crate::index::Version;
use crate::lang::Language;
use crate::resolve::{Lead, Mention, Place, Role};
use crate::store::query;

/// What is wrong at a place, and how surely.
type Judgement = Option<(Level, String)>;

#[derive(Deserialize)]
struct Callee {
    path: String,
    line: u32,
    signature: String,
    grammar: String,
    marks: u8,
}

struct Judge<'j> {
    comparison: &'j Comparison<'j>,
    by_old_path: FxHashMap<&'j str, &'j FileChange>,
    /// The files with a new syntax error, whose symbols only seem to be gone.
    broken: FxHashSet<&'j str>,
    /// By its old bare name, what became of each symbol that is no longer where it was.
    fates: FxHashMap<&'j str, &'j SymbolChange>,
}

pub fn find(comparison: &Comparison, syntax_errors: &[Problem]) -> Result<Vec<Problem>> {
    let change = comparison.change;
    let departed =
        change.symbols.iter().filter(|symbol| matches!(symbol.change, "removed" | "renamed" | "moved"));
    let judge = Judge {
        comparison,
        by_old_path: change.files.iter().filter_map(|file| Some((file.old_path()?, file))).collect(),
        broken: syntax_errors.iter().map(|problem| problem.path.as_str()).collect(),
        fates: departed
            .map(|symbol| (bare(symbol.old_name.as_ref().unwrap_or(&symbol.name)), symbol))
            .collect(),
    };
    let mut problems = Vec::new();
    for file in comparison.files.iter().filter(|file| !judge.broken.contains(file.path)) {
        let mut earlier: FxHashMap<_, Vec<&Mention>> = FxHashMap::default();
        for mention in file.before.iter().rev() {
            earlier.entry((mention.line, mention.role, mention.name)).or_default().push(mention);
        }
        let (hunks, first) = (change.file(file.path).map(|file| &file.hunks), problems.len());
        for now in &file.after {
            let line = hunks.map_or(Some(now.line), |hunks| hunks.old_line(now.line).ok());
            let then = line.and_then(|line| earlier.get_mut(&(line, now.role, now.name))?.pop());
            let (kind, judgement) = match (now.misfit, then) {
                (Some(callee), _) => ("signature", judge.misfit(file, then, now, callee)?),
                (None, Some(then)) => ("dangling", judge.kept_line(file, then, now)?),
                (None, None) => ("dangling", judge.new_line(file, now)?),
            };
            problems.extend(
                judgement.map(|(level, message)| Problem::at(level, kind, file.path, now.line, message)),
            );
        }
        problems[first..].sort_by_key(|problem| problem.line);
    }
    Ok(problems)
}

fn bare(qualified_name: &str) -> &str {
    qualified_name.rsplit('.').next().unwrap_or_default()
}

fn stop_if(is_sure: bool) -> Level {
    if is_sure { Level::Stop } else { Level::Check }
}

impl<'j> Judge<'j> {
    /// The symbol that a mention led to, if its file no longer has one of that name.
    fn gone(&self, lead: Lead) -> Option<(&'j Version, &'j Symbol)> {
        let Lead::Symbol(row) = lead else { return None };
        let (version, index) = self.comparison.before.symbol(row)?;
        let (symbol, file) =
            (&outline_of(Some(version))[index], self.by_old_path.get(version.path.as_str())?);
        let is_same = |own: &Symbol| own.qualified_name == symbol.qualified_name && own.kind == symbol.kind;
        (!outline_of(file.new.as_ref()).iter().any(is_same)).then_some((version, symbol))
    }

    fn fate(&self, path: &str, name: &str) -> String {
        let was = |own: &&&SymbolChange| own.old_name.as_ref().unwrap_or(&own.name) == name;
        match self.fates.get(bare(name)).filter(was) {
            Some(own) if own.change == "renamed" => {
                format!("{name} was renamed to {} ({}:{})", own.name, own.path, own.line)
            }
            Some(own) if own.change == "moved" => {
                format!("{name} moved to {} ({}:{})", own.name, own.path, own.line)
            }
            _ => format!("{name} was removed from {path}"),
        }
    }

    /// A line that the change left as it was.
    fn kept_line(&self, file: &Compared, then: &Mention, now: &Mention) -> Result<Judgement> {
        let Comparison { before, after, .. } = self.comparison;
        if let (Lead::File(id), false) = (then.lead, matches!(now.lead, Lead::File(_))) {
            let path = before.path_of(id);
            let moved = self.by_old_path.get(path).and_then(|file| file.new.as_ref());
            return Ok(match (moved, now.lead) {
                (Some(new), _) if new.path != path => {
                    Some((Level::Stop, format!("{path} moved to {}", new.path)))
                }
                _ if !after.has_file(path) => Some((Level::Stop, format!("{path} was removed"))),
                (_, Lead::Missing { .. }) => {
                    Some((Level::Stop, format!("{} no longer leads to {path}", now.name)))
                }
                _ => None,
            });
        }
        let gone = self.gone(then.lead);
        if gone.is_some_and(|(version, _)| self.broken.contains(version.path.as_str())) {
            return Ok(None);
        }
        let fate = gone.map(|(version, symbol)| self.fate(&version.path, &symbol.qualified_name));
        Ok(match (now.lead, fate, then.lead) {
            (Lead::Missing { .. }, Some(fate), _) => {
                Some((stop_if(!self.may_be_generated(gone, now.name)), fate))
            }
            (Lead::Unfound, Some(fate), _)
                if !self.is_written_anew(file.path, now.name) || self.is_renamed(now.name) =>
            {
                Some((stop_if(self.is_renamed(now.name) || !self.is_known_outside(now.name)?), fate))
            }
            (Lead::Missing { name, place }, None, Lead::Symbol(_) | Lead::Other)
                if self.broken.is_empty() =>
            {
                let is_sure =
                    place == Place::Closed || place == Place::Open && matches!(then.lead, Lead::Symbol(_));
                Some((stop_if(is_sure), format!("{name} can no longer be found from here")))
            }
            _ => None,
        })
    }

    /// A line that the change wrote.
    fn new_line(&self, file: &Compared, now: &Mention) -> Result<Judgement> {
        let (name, place) = match now.lead {
            Lead::Missing { name, place } => (name, place),
            Lead::Unfound if self.is_renamed(now.name) => (now.name, Place::Type),
            _ => return Ok(None),
        };
        let was_lost = |then: &Mention| match then.lead {
            Lead::Missing { name: own, .. } => own == name,
            lead => lead == Lead::Unfound && then.name == name,
        };
        if !self.broken.is_empty() || file.before.iter().any(was_lost) {
            return Ok(None);
        }
        let values = json!({ "name": name, "paths": self.comparison.change.files.iter().map(FileChange::path).collect::<Vec<_>>() });
        let known =
            self.comparison.code.store.rows(query!("change/elsewhere"), values)?.pop().unwrap_or_default();
        let (is_defined, is_used) = (known["is_defined"] == 1, known["is_used"] == 1);
        Ok(match self.fates.get(name) {
            Some(own) if !is_defined || place == Place::Closed => {
                let (path, name) =
                    (own.old_path.as_ref().unwrap_or(&own.path), own.old_name.as_ref().unwrap_or(&own.name));
                Some((stop_if(now.lead != Lead::Unfound), self.fate(path, name)))
            }
            // What other files use without loom finding it is a global, or is made by a build.
            _ if is_used && !is_defined => None,
            _ if place == Place::Closed => Some((Level::Stop, format!("{name} cannot be found from here"))),
            _ if !is_defined && now.role == Role::Call => {
                Some((Level::Check, format!("nothing in the repository defines {name}")))
            }
            _ => None,
        })
    }

    fn misfit(&self, file: &Compared, then: Option<&Mention>, now: &Mention, row: i64) -> Result<Judgement> {
        let after = self.comparison.after;
        let was_sound = match then {
            Some(then) => then.misfit.is_none() && matches!(then.lead, Lead::Symbol(_)),
            None => !file.before.iter().any(|then| then.misfit.is_some() && then.name == now.name),
        };
        let Some(callee) = was_sound.then(|| self.callee(row)).transpose()?.flatten() else {
            return Ok(None);
        };
        let is_changed = then.is_some()
            || after.symbol(row).is_some_and(|(version, index)| self.has_new_parameters(version, index));
        let counts = |language: Option<&Language>| language.is_some_and(Language::counts_arguments);
        // A decorator may supply arguments.
        let is_strict = counts(after.language(file.path))
            && counts(Language::by_key(&callee.grammar))
            && !Marks::from_bits_truncate(callee.marks).contains(Marks::DECORATED);
        let message = format!("the call does not fit {} ({}:{})", callee.signature, callee.path, callee.line);
        Ok(((is_changed || is_strict) && !self.broken.contains(callee.path.as_str()))
            .then(|| (stop_if(is_changed && is_strict), message)))
    }

    fn callee(&self, row: i64) -> Result<Option<Callee>> {
        let Some((version, index)) = self.comparison.after.symbol(row) else {
            return Ok(self
                .comparison
                .code
                .store
                .typed(query!("change/callee"), json!({ "id": row }))?
                .pop());
        };
        Ok(version.parsed.as_ref().map(|(language, extracted)| {
            let Symbol { line, ref signature, marks, .. } = extracted.outline[index];
            Callee {
                path: version.path.clone(),
                line,
                signature: signature.clone(),
                grammar: language.key().into(),
                marks: marks.bits(),
            }
        }))
    }

    fn has_new_parameters(&self, new: &Version, index: usize) -> bool {
        let Some(old) = self.comparison.change.file(&new.path).and_then(|file| file.old.as_ref()) else {
            return false;
        };
        let name = &outline_of(Some(new))[index].qualified_name;
        let mut namesakes = outline_of(Some(old))
            .iter()
            .enumerate()
            .filter(|(_, own)| own.qualified_name == *name)
            .peekable();
        namesakes.peek().is_some()
            && namesakes.all(|(before, _)| parameters(old, before) != parameters(new, index))
    }

    fn is_renamed(&self, name: &str) -> bool {
        self.fates.get(name).is_some_and(|own| own.change == "renamed")
    }

    /// Whether an added line of a file has a name as a word, as an import or a macro's argument would.
    fn is_written_anew(&self, path: &str, name: &str) -> bool {
        let has_name =
            |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        self.comparison
            .change
            .file(path)
            .is_some_and(|file| file.added_lines().iter().any(|(_, line)| has_name(line)))
    }

    /// Whether a definition may have given way to a macro or to reflection that makes the same name.
    fn may_be_generated(&self, gone: Option<(&Version, &Symbol)>, name: &str) -> bool {
        gone.is_some_and(|(version, _)| self.is_written_anew(&version.path, name))
            && self.fates.get(name).is_none_or(|own| own.change == "removed")
            && !self
                .comparison
                .change
                .symbols
                .iter()
                .any(|own| own.change == "added" && bare(&own.name) == name)
    }

    /// Whether files that this change has no bearing on call something of this name from outside.
    fn is_known_outside(&self, name: &str) -> Result<bool> {
        let paths: Vec<&str> = self.comparison.files.iter().map(|file| file.path).collect();
        Ok(!self
            .comparison
            .code
            .store
            .rows(query!("change/called_outside"), json!({ "name": name, "paths": paths }))?
            .is_empty())
    }
}
