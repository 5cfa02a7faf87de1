//! The names on lines that the change wrote, which have no past to be compared with.

use serde::Deserialize;

use super::kept_lines::check_removed_symbol;
use crate::change::files::FileChange;
use crate::change::verify::comparison::{AffectedFile, Comparison};
use crate::change::verify::problem::{Fault, Level};
use crate::change::verify::removals::{Removal, Removals, departure_fault, is_rename};
use crate::error::Result;
use crate::facts::SymbolKind;
use crate::resolve::{DEFAULT_EXPORT, LookupScope, Mention, MentionKind, Target, is_standard_name};
use crate::store::{Json, named_params, query};

/// What the rest of the repository knows of a name.
#[derive(Default, Deserialize)]
struct NameElsewhere {
    is_defined: bool,
    /// Whether a file outside the change uses the name without loom finding it.
    is_used: bool,
}

pub fn check(removals: &Removals, file: &AffectedFile, mention: &Mention) -> Result<Option<Fault>> {
    if let Some(removal) = removed_field_on_edited_line(removals, file, mention) {
        return check_removed_symbol(removals.comparison, file, &removal, mention);
    }
    let is_former_name = |name| removals.departures_named(name).iter().copied().any(is_rename);
    let (name, place) = match mention.target {
        Target::Missing { name, place } => (name, place),
        Target::MaybeExternal if is_former_name(mention.name) => (mention.name, LookupScope::Type),
        _ => return Ok(None),
    };
    // A syntax error in any file may be what hides the name.
    if !removals.unparsed.is_empty() || was_missing_before(file, name) {
        return Ok(None);
    }
    if name == DEFAULT_EXPORT && place == LookupScope::Closed {
        let alias = mention.name;
        let message = format!("{alias} is imported as a default export, and its module has none");
        return Ok(Some(Fault::new(Level::Stop, alias, message)));
    }

    let comparison = removals.comparison;
    let elsewhere = look_up_elsewhere(comparison, name)?;
    if let Some(departure) = removals.departures_named(name).first()
        && (!elsewhere.is_defined || place == LookupScope::Closed)
    {
        let level = Level::stop_if(mention.target != Target::MaybeExternal);
        return Ok(Some(departure_fault(level, departure)));
    }
    // If other files use the name and nothing defines it, it is probably a global or is generated.
    if elsewhere.is_used && !elsewhere.is_defined {
        return Ok(None);
    }
    let (level, message) = match place {
        LookupScope::Closed => {
            // What is imported only for its types is often made by a build.
            let is_type_import = mention.kind == MentionKind::Import { is_eager: false };
            (Level::stop_if(!is_type_import), format!("{name} cannot be found from here"))
        }
        LookupScope::Type
            if !elsewhere.is_defined && needs_definition(comparison, file, mention, name)? =>
        {
            (Level::Check, format!("nothing in the repository defines {name}"))
        }
        LookupScope::Open if removals.lost_its_import(file, mention) => {
            (Level::Check, format!("{name} is no longer imported here"))
        }
        // A library, a macro or a test runner may bring the name without leaving a trace.
        _ => return Ok(None),
    };
    Ok(Some(Fault::new(level, name, message)))
}

/// The removed field that a mention led to before its line was edited, if it leads nowhere now.
/// Many fields share a name, so the name alone would not tell.
fn removed_field_on_edited_line<'r>(
    removals: &Removals<'r>,
    file: &AffectedFile,
    mention: &Mention,
) -> Option<Removal<'r>> {
    let is_missing = matches!(mention.target, Target::Missing { name, .. } if name == mention.name);
    if !is_missing || !removals.unparsed.is_empty() {
        return None;
    }
    let hunk = removals.comparison.change.file(file.path)?.hunks.hunk_at(mention.line)?;
    let is_same_mention = |old: &&Mention| old.name == mention.name && hunk.old.contains(&old.line);
    let old_mentions = file.before.iter().filter(is_same_mention);
    let mut removed = old_mentions.filter_map(|old| removals.removal_of(old.target));
    removed.find(|removal| removal.old_symbol.kind == SymbolKind::Field)
}

fn was_missing_before(file: &AffectedFile, name: &str) -> bool {
    file.before.iter().any(|old| match old.target {
        Target::Missing { name: missing_name, .. } => missing_name == name,
        Target::MaybeExternal => old.name == name,
        _ => false,
    })
}

fn look_up_elsewhere(comparison: &Comparison, name: &str) -> Result<NameElsewhere> {
    let changed_paths: Vec<&str> = comparison.change.files.iter().map(FileChange::path).collect();
    let parameters = named_params! { ":name": name, ":paths": Json(changed_paths) };
    let row = comparison.index.store.row(query!("change/name_elsewhere"), parameters)?;
    Ok(row.unwrap_or_default())
}

/// Whether a mention is a call of a method that nothing but the repository's own code could supply.
fn needs_definition(
    comparison: &Comparison,
    file: &AffectedFile,
    mention: &Mention,
    name: &str,
) -> Result<bool> {
    let Some(language) = comparison.after.language(file.path) else { return Ok(false) };
    let dialect = language.dialect;
    if mention.kind != MentionKind::Call
        || !dialect.has_closed_types
        || is_standard_name(dialect, name)
    {
        return Ok(false);
    }
    // The subclasses of a mixin may bring what it calls.
    Ok(!comparison.is_in_base_class(file.path, mention.line)?)
}
