//! What became of the symbols and imports that are no longer where they were.

use rustc_hash::FxHashMap;

use super::comparison::{AffectedFile, Comparison, UnparsedFiles};
use super::problem::{Fault, Level};
use crate::change::compare::Change;
use crate::change::files::{FileChange, outline_of};
use crate::change::symbols::{SymbolChange, SymbolChangeKind, bare_name};
use crate::error::Result;
use crate::facts::{DeclKind, Facts, Symbol};
use crate::resolve::{LookupScope, Mention, Target};

pub struct Removals<'r> {
    pub comparison: &'r Comparison<'r>,
    pub unparsed: &'r UnparsedFiles<'r>,
    files_by_old_path: FxHashMap<&'r str, &'r FileChange>,
    /// The removed, renamed and moved symbols, by the bare name that they had.
    departures_by_name: FxHashMap<&'r str, Vec<&'r SymbolChange>>,
    /// The renamed members of anonymous types and literals, by their old path and qualified name.
    unlisted_renames: FxHashMap<(&'r str, &'r str), &'r SymbolChange>,
}

/// A symbol that is no longer where it was.
pub struct Removal<'r> {
    pub old_path: &'r str,
    pub old_symbol: &'r Symbol,
    /// What the change did to it. This is `None` if only its parent changed, as when a method's
    /// class is renamed.
    departure: Option<&'r SymbolChange>,
    /// Whether a compiler would insist on a body for the method that the symbol overrode.
    pub is_required_implementation: bool,
    /// Whether the symbol may have overridden a library's method, which would now take its place.
    pub may_override: bool,
}

impl<'r> Removals<'r> {
    pub fn new(
        comparison: &'r Comparison<'r>,
        unparsed: &'r UnparsedFiles<'r>,
        unlisted_renames: &'r [SymbolChange],
    ) -> Self {
        let change = comparison.change;
        let files_by_old_path =
            change.files.iter().filter_map(|file| Some((file.old_path()?, file))).collect();
        let mut departures_by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for symbol in change.symbols.iter().filter(|symbol| symbol.has_departed()) {
            let (_, old_name) = symbol.former();
            departures_by_name.entry(bare_name(old_name)).or_default().push(symbol);
        }
        let unlisted_renames =
            unlisted_renames.iter().map(|rename| (rename.former(), rename)).collect();
        Self { comparison, unparsed, files_by_old_path, departures_by_name, unlisted_renames }
    }

    /// The path that a changed file has now, unless it was removed.
    pub fn new_path_of(&self, old_path: &str) -> Option<&'r str> {
        let new = self.files_by_old_path.get(old_path)?.new.as_ref()?;
        Some(&new.path)
    }

    /// The removed, renamed and moved symbols that had this bare name.
    pub fn departures_named(&self, name: &str) -> &[&'r SymbolChange] {
        self.departures_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// What became of the symbol that a mention led to before the change, if its file no longer
    /// has it.
    pub fn removal_of(&self, old_target: Target) -> Option<Removal<'r>> {
        let Target::Symbol(row) = old_target else { return None };
        let (version, position) = self.comparison.before.symbol(row)?;
        let (language, extracted) = version.parsed.as_ref()?;
        let file = self.files_by_old_path.get(version.path.as_str())?;
        let symbol = &extracted.outline[position];
        let former = (version.path.as_str(), symbol.qualified_name.as_str());
        let mut same_name = self.departures_named(&symbol.name).iter().copied();
        let departure = same_name.find(|departure| departure.former() == former);
        let departure = departure.or_else(|| self.unlisted_renames.get(&former).copied());

        let mut kept = outline_of(file.new.as_ref()).iter().filter(|other| {
            other.qualified_name == symbol.qualified_name && other.kind == symbol.kind
        });
        let is_name_kept = kept.clone().next().is_some();
        let is_defined_anew = kept.any(|other| file.hunks.is_added(other.line));
        // Several symbols may share a name, as a Rust type's methods for two traits do.
        let is_renamed_here = departure.is_some_and(is_rename)
            && file.hunks.removed().any(|line| line == symbol.line);
        if is_defined_anew || (is_name_kept && !is_renamed_here) {
            return None;
        }
        let implements_interface = implements_interface(&extracted.facts, position);
        Some(Removal {
            old_path: &version.path,
            old_symbol: symbol,
            departure,
            is_required_implementation: implements_interface || language.dialect.is_static,
            may_override: implements_interface || !language.dialect.has_traits(),
        })
    }

    /// Whether something that loom cannot see may take the place of a removed symbol: a library's
    /// method that it overrode, or whatever the change wrote with its name.
    pub fn may_be_replaced(&self, removal: &Removal) -> Result<bool> {
        let change = self.comparison.change;
        let name = &removal.old_symbol.name;
        if change.files.iter().any(|file| adds_word(change, file.path(), name)) {
            return Ok(true);
        }
        Ok(removal.may_override && self.comparison.is_library_name(name)?)
    }

    /// Whether the change took the import or the declaration of a missing name out of its file.
    pub fn lost_its_import(&self, file: &AffectedFile, mention: &Mention) -> bool {
        let Comparison { before, after, .. } = self.comparison;
        let Target::Missing { name, place: LookupScope::Open } = mention.target else {
            return false;
        };
        before.declares(file.old_path, name) && !after.declares(file.path, name)
    }
}

impl<'r> Removal<'r> {
    /// The change that gave the symbol a new name, if it has one.
    pub fn rename(&self) -> Option<&'r SymbolChange> {
        self.departure.filter(|departure| is_rename(departure))
    }

    /// A fault whose message says what became of the symbol.
    pub fn fault(&self, level: Level) -> Fault {
        let old_name = &self.old_symbol.qualified_name;
        match self.departure {
            Some(departure) => departure_fault(level, departure),
            None => removal_fault(level, self.old_path, old_name),
        }
    }
}

/// Whether the change wrote `name` as a word in a file, as an import or a macro's argument would.
pub fn adds_word(change: &Change, path: &str, name: &str) -> bool {
    let Some(file) = change.file(path) else { return false };
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    file.added_lines().iter().any(|(_, line)| line.split(is_separator).any(|word| word == name))
}

pub fn is_rename(symbol: &SymbolChange) -> bool {
    symbol.change == SymbolChangeKind::Renamed
}

/// A fault whose message says what became of a removed, renamed or moved symbol.
pub fn departure_fault(level: Level, departure: &SymbolChange) -> Fault {
    let (old_path, old_name) = departure.former();
    let SymbolChange { name, path, line, .. } = departure;
    let verb = match departure.change {
        SymbolChangeKind::Renamed => "was renamed",
        SymbolChangeKind::Moved => "moved",
        _ => return removal_fault(level, old_path, old_name),
    };
    let message = format!("{old_name} {verb} to {name} ({path}:{line})");
    Fault::new(level, format!("{old_path}::{old_name}"), message)
}

fn removal_fault(level: Level, old_path: &str, old_name: &str) -> Fault {
    let message = format!("{old_name} was removed from {old_path}");
    Fault::new(level, format!("{old_path}::{old_name}"), message)
}

/// Whether the symbol at a position in the outline is in a block such as `impl Trait for Type`.
fn implements_interface(facts: &Facts, position: usize) -> bool {
    let declaration =
        facts.decls.iter().find(|decl| decl.symbol.is_some_and(|id| id.index() == position));
    let Some(declaration) = declaration else { return false };
    facts.decls.iter().any(|decl| match &decl.kind {
        DeclKind::Extension(block) => {
            block.interface.is_some() && block.members == declaration.scope
        }
        _ => false,
    })
}
