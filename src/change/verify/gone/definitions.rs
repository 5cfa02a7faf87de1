//! The definitions that a change removes, renames, moves or stops exporting.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::listed_exports;
use super::shared::{DroppedWords, FormerFile, Gone};
use crate::change::compare::Change;
use crate::change::files::{FileChange, outline_of, text_of};
use crate::change::symbols::{SymbolChange, SymbolChangeKind, is_function};
use crate::change::text_refs::{Definition, Subject};
use crate::facts::{Symbol, SymbolKind};
use crate::index::FileVersion;
use crate::lang::{Spans, is_test};

/// In Ruby, `super` alone or with arguments calls the base's method of the same name.
static BARE_SUPER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)\bsuper(?: |$|\([^)]|\(\)(?:[^.]|$))").expect("the pattern is valid")
});

/// What stands before a method's name in a call of the base class's method.
const BASE_CALL_PREFIXES: [&str; 4] = ["super().", "super.", "base.", "parent::"];

pub struct GoneDefinitions<'c> {
    /// The removed, renamed and moved symbols, by their old path and qualified name.
    departures: FxHashMap<(&'c str, &'c str), &'c SymbolChange>,
    dropped_words: &'c DroppedWords<'c>,
}

/// Why other files can no longer name a symbol as they did.
#[derive(Clone, Copy)]
enum Loss<'c> {
    Departed(&'c SymbolChange),
    NoLongerExported,
}

impl<'c> GoneDefinitions<'c> {
    pub fn new(change: &'c Change, dropped_words: &'c DroppedWords<'c>) -> Self {
        let departed = change.symbols.iter().filter(|symbol| symbol.has_departed());
        let departures = departed.map(|symbol| (symbol.former(), symbol)).collect();
        Self { departures, dropped_words }
    }

    pub fn of_file(&self, file: &FormerFile) -> Vec<Gone> {
        let old = file.old;
        let new = file.change.new.as_ref();
        let outline = outline_of(Some(old));
        let kept_names: FxHashSet<&str> =
            outline_of(new).iter().map(|symbol| symbol.qualified_name.as_str()).collect();
        let gone_owners: FxHashSet<&str> = outline
            .iter()
            .filter(|symbol| symbol.kind != SymbolKind::Module)
            .map(|symbol| symbol.qualified_name.as_str())
            .filter(|name| !kept_names.contains(name))
            .collect();
        let old_exports = listed_exports(old);
        let new_exports = new.and_then(listed_exports).unwrap_or_default();

        let mut gone = Vec::new();
        for symbol in outline {
            let name = symbol.name.as_str();
            let qualified_name = symbol.qualified_name.as_str();
            let is_local = symbol.parent.is_some_and(|id| {
                let parent = &outline[id.index()];
                is_function(parent) || parent.kind.is_test_block()
            });
            // The members of a removed class are not searched for, since the search for the class
            // finds their uses.
            let is_owner_gone = qualified_name
                .rsplit_once('.')
                .is_some_and(|(owner, _)| gone_owners.contains(owner));
            // A test's stand-in for some other object has that object's names.
            let is_stub_method =
                symbol.kind == SymbolKind::Method && symbol.parent.is_none() && is_test(&old.path);
            if is_local || is_owner_gone || is_stub_method || is_reopened_module(old, symbol) {
                continue;
            }
            // This is `None` for a member, and in a file that does not list its exports.
            let was_exported = match (&old_exports, symbol.parent) {
                (Some(exports), None) => Some(exports.contains(name)),
                _ => None,
            };
            let loss = if kept_names.contains(qualified_name) {
                if was_exported != Some(true) || new_exports.contains(name) {
                    continue;
                }
                Loss::NoLongerExported
            } else {
                match self.departures.get(&(old.path.as_str(), qualified_name)) {
                    Some(departure) => Loss::Departed(departure),
                    None => continue,
                }
            };
            let Some(mut definition) = self.definition_to_seek(old, symbol, loss) else { continue };
            definition.is_file_local = was_exported == Some(false);
            let description = format!("the name `{qualified_name}`, which {}", loss.describe(old));
            gone.push(Gone { subject: Subject::Definition(definition), description });
        }
        gone
    }

    /// Returns `None` if the lines that name the symbol are still right.
    fn definition_to_seek(
        &self,
        old: &FileVersion,
        symbol: &Symbol,
        loss: Loss,
    ) -> Option<Definition> {
        let (language, _) = old.parsed.as_ref()?;
        let mut definition =
            Definition::of_symbol(&old.path, &symbol.qualified_name, symbol.kind, language)?;
        if let Loss::Departed(departure) = loss
            && departure.change == SymbolChangeKind::Moved
        {
            // A member that moves with its type is still a member of it.
            if definition.owner().is_some() {
                return None;
            }
            definition.moved_to = Some(departure.path.clone());
        }
        // Removing an override leaves the base's method in its place.
        if calls_base_method(old, symbol) {
            return None;
        }
        let importers = self.dropped_words.files_that_dropped(&symbol.name);
        definition.former_importers = importers.iter().map(|&path| path.to_owned()).collect();
        Some(definition)
    }
}

impl Loss<'_> {
    /// The words after "the name `total`, which".
    fn describe(self, old: &FileVersion) -> String {
        let Self::Departed(SymbolChange { change, name, path, line, .. }) = self else {
            return format!("{} no longer exports", old.path);
        };
        match change {
            SymbolChangeKind::Renamed => format!("was renamed to `{name}` ({path}:{line})"),
            SymbolChangeKind::Moved => format!("moved to {path}:{line}"),
            _ => format!("was removed from {}", old.path),
        }
    }
}

/// Whether a symbol is a Ruby module that its file only adds to. One's own module has a file or a
/// folder that is named after it.
fn is_reopened_module(version: &FileVersion, symbol: &Symbol) -> bool {
    let Some(path) = version.path.strip_suffix(".rb") else { return false };
    let is_named_after_it = |part: &str| part.replace('_', "").eq_ignore_ascii_case(&symbol.name);
    symbol.kind == SymbolKind::Module
        && symbol.parent.is_none()
        && !path.split('/').any(is_named_after_it)
}

/// Whether a symbol is a method that calls the one that it overrides.
fn calls_base_method(version: &FileVersion, symbol: &Symbol) -> bool {
    if symbol.parent.is_none() || !is_function(symbol) {
        return false;
    }
    let text = text_of(Some(version));
    let end_of_line = |line| text.split_inclusive('\n').take(line as usize).map(str::len).sum();
    let body_start: usize = end_of_line(symbol.line);
    let body = &text[body_start..end_of_line(symbol.end_line).max(body_start)];

    let mut offsets: Vec<usize> = BARE_SUPER.find_iter(body).map(|found| found.start()).collect();
    for prefix in BASE_CALL_PREFIXES {
        let call = format!("{prefix}{}(", symbol.name);
        offsets.extend(body.match_indices(&call).map(|(offset, _)| offset));
    }
    if offsets.is_empty() {
        return false;
    }
    let spans = Spans::of(&version.path, text);
    offsets.iter().any(|offset| spans.around(body_start + offset).is_none())
}

/// The functions that are still there, but that a call which fitted them may no longer fit.
pub fn changed_signatures(change: &Change) -> Vec<Gone> {
    let mut changed = Vec::new();
    for symbol in &change.symbols {
        let SymbolChange { path, line, .. } = symbol;
        if symbol.change != SymbolChangeKind::Signature || symbol.broken_name.is_none() {
            continue;
        }
        let Some(language) = change.file(path).and_then(FileChange::language) else { continue };
        // A constructor is called by the name of its class.
        let constructor_suffix = format!(".{}", language.dialect.constructor);
        let name = symbol.name.strip_suffix(&constructor_suffix).unwrap_or(&symbol.name);
        if let Some(definition) = Definition::of_symbol(path, name, SymbolKind::Function, language)
        {
            let description =
                format!("the name `{name}`, which takes other arguments now ({path}:{line})");
            changed.push(Gone { subject: Subject::Definition(definition), description });
        }
    }
    changed
}
