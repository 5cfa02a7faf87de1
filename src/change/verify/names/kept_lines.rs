//! The names on lines that the change left as they were. Each is judged by where it led before.

use crate::change::compare::Change;
use crate::change::symbols::{SymbolChange, SymbolChangeKind, bare_name};
use crate::change::verify::comparison::{AffectedFile, Callee, Comparison};
use crate::change::verify::problem::{Fault, Level};
use crate::change::verify::removals::{Removal, Removals, adds_word};
use crate::error::Result;
use crate::facts::{Marks, SymbolKind};
use crate::resolve::{DEFAULT_EXPORT, LookupScope, Mention, MentionKind, Target};
use crate::store::{named_params, query};

/// `old` and `new` are one mention before and after the change.
pub fn check(
    removals: &Removals,
    file: &AffectedFile,
    old: &Mention,
    new: &Mention,
) -> Result<Option<Fault>> {
    if let Target::File(id) = old.target {
        if matches!(new.target, Target::File(_)) {
            return Ok(None);
        }
        return Ok(check_lost_file(removals, removals.comparison.before.path_of(id), new));
    }
    let removal = removals.removal_of(old.target);
    if removal.as_ref().is_some_and(|removal| removals.unparsed.contains(removal.old_path)) {
        return Ok(None);
    }
    if matches!(new.target, Target::Missing { name: DEFAULT_EXPORT, .. })
        && old.target != new.target
    {
        let name = new.name;
        let message =
            format!("{name} is imported as a default export, and its module has none now");
        return Ok(Some(Fault::new(Level::Stop, name, message)));
    }
    match removal {
        Some(_) if is_namespace_of_library(removals, file, old, new) => Ok(None),
        Some(removal) => check_removed_symbol(removals.comparison, file, &removal, new),
        None => Ok(check_unreachable_name(removals, file, old, new)),
    }
}

/// Whether a mention is the `ActiveRecord` of `ActiveRecord::Base`, and `Base` was never the
/// repository's. The code that is gone then only reopened a library's module.
fn is_namespace_of_library(
    removals: &Removals,
    file: &AffectedFile,
    old: &Mention,
    new: &Mention,
) -> bool {
    let comparison = removals.comparison;
    let is_ruby = comparison.after.language(file.path).is_some_and(|it| it.name == "ruby");
    if !is_ruby || !comparison.line_after(file.path, new.line).contains(&format!("{}::", new.name))
    {
        return false;
    }
    let mut others = file.before.iter().filter(|it| it.line == old.line && it.target != old.target);
    !others.any(|other| removals.removal_of(other.target).is_some())
}

/// Checks an import that led to the file at `old_path`, and no longer leads to a file.
fn check_lost_file(removals: &Removals, old_path: &str, import: &Mention) -> Option<Fault> {
    let message = match removals.new_path_of(old_path) {
        Some(new_path) if new_path != old_path => format!("{old_path} moved to {new_path}"),
        _ if !removals.comparison.after.has_file(old_path) => format!("{old_path} was removed"),
        _ if matches!(import.target, Target::Missing { .. }) => {
            format!("{} no longer leads to {old_path}", import.name)
        }
        _ => return None,
    };
    Some(Fault::new(Level::Stop, old_path, message))
}

/// Checks a mention that led to a symbol which is gone, by where the mention leads now.
pub fn check_removed_symbol(
    comparison: &Comparison,
    file: &AffectedFile,
    removal: &Removal,
    mention: &Mention,
) -> Result<Option<Fault>> {
    let change = comparison.change;
    let name = mention.name;
    let is_renamed = removal.rename().is_some();
    let is_certain = match mention.target {
        Target::Missing { .. } | Target::MaybeExternal
            if !is_renamed && may_outlive_its_field(comparison, file, removal, mention) =>
        {
            false
        }
        Target::Missing { .. } => !may_be_generated(change, removal, name),
        Target::MaybeExternal if is_renamed => true,
        Target::MaybeExternal if !adds_word(change, file.path, name) => {
            let library_may_have_it = removal.may_override && comparison.is_library_name(name)?;
            !library_may_have_it && !may_be_generated(change, removal, name)
        }
        Target::Other if is_renamed && !adds_word(change, file.path, name) => {
            removal.is_required_implementation
        }
        Target::Symbol(row) if mention.kind == MentionKind::Call => {
            return check_redirected_call(comparison, removal, row);
        }
        _ => return Ok(None),
    };
    Ok(Some(removal.fault(Level::stop_if(is_certain))))
}

/// Whether code may still work although the field that it names is gone. Where no types are
/// checked, an unknown prop or key is ignored. A library's part of a type may have the field too.
fn may_outlive_its_field(
    comparison: &Comparison,
    file: &AffectedFile,
    removal: &Removal,
    mention: &Mention,
) -> bool {
    let Some(language) = comparison.after.language(file.path) else { return false };
    let is_field = removal.old_symbol.kind == SymbolKind::Field;
    if !language.dialect.has_jsx || !is_field || mention.kind != MentionKind::Reference {
        return false;
    }
    mention.target == Target::MaybeExternal
        || (!removal.old_symbol.is_listed() && !language.counts_arguments())
}

/// Checks a name that can no longer be found, although what it led to was not removed.
fn check_unreachable_name(
    removals: &Removals,
    file: &AffectedFile,
    old: &Mention,
    new: &Mention,
) -> Option<Fault> {
    let Target::Missing { name, place } = new.target else { return None };
    let was_symbol = matches!(old.target, Target::Symbol(_));
    let was_found = was_symbol || old.target == Target::Other;
    // A syntax error in any file may be what hides the name.
    if !was_found || !removals.unparsed.is_empty() {
        return None;
    }
    let is_certain = place == LookupScope::Closed || (place == LookupScope::Open && was_symbol);
    if !is_certain && !was_symbol && !removals.lost_its_import(file, new) {
        return None;
    }
    let message = format!("{name} can no longer be found from here");
    Some(Fault::new(Level::stop_if(is_certain), name, message))
}

/// Checks a call whose function is gone, and which now reaches another of the same name, such as
/// the method that the first one overrode. `row` is that other function's.
fn check_redirected_call(
    comparison: &Comparison,
    removal: &Removal,
    row: i64,
) -> Result<Option<Fault>> {
    let Some(callee) = comparison.callee(row)? else { return Ok(None) };
    if is_successor(comparison.change, removal, &callee) {
        return Ok(None);
    }
    // A new name that something calls or declares is part of a design. An unused one is a mistake.
    let is_new_name_unused = match removal.rename() {
        Some(renamed) => !is_used(comparison, renamed)?,
        None => false,
    };
    let lacks_body = callee.has(Marks::BODILESS) && removal.is_required_implementation;
    let fault = removal.fault(Level::stop_if(is_new_name_unused || lacks_body));
    Ok(Some(fault.followed_by(&format!(", so this now reaches {}:{}", callee.path, callee.line))))
}

/// Whether `callee` is the removed symbol itself, or something that the change put in its place.
fn is_successor(change: &Change, removal: &Removal, callee: &Callee) -> bool {
    if let Some(file) = change.file(&callee.path) {
        let Some(old_line) = file.hunks.old_line(callee.line) else { return true };
        // A definition whose parent was renamed has another qualified name, and is the same.
        if old_line == removal.old_symbol.line && file.old_path() == Some(removal.old_path) {
            return true;
        }
    }
    let mut arrivals = change.symbols.iter().filter(|symbol| symbol.has_arrived());
    arrivals.any(|symbol| symbol.path == callee.path && symbol.line == callee.line)
}

/// Whether a definition may have given way to a macro or to reflection that makes the same name.
fn may_be_generated(change: &Change, removal: &Removal, name: &str) -> bool {
    let defines_name = |symbol: &SymbolChange| {
        symbol.change != SymbolChangeKind::Removed && bare_name(&symbol.name) == name
    };
    removal.rename().is_none()
        && adds_word(change, removal.old_path, name)
        && !change.symbols.iter().any(defines_name)
}

fn is_used(comparison: &Comparison, symbol: &SymbolChange) -> Result<bool> {
    let parameters = named_params! { ":path": symbol.path, ":name": symbol.name };
    Ok(comparison.index.store.row(query!("change/is_used"), parameters)? == Some(true))
}
