//! The reasons not to rename that only the occurrences show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{FileEdits, Renaming};
use super::sources::Source;
use super::survey::{Family, Found, Survey};
use crate::error::Result;
use crate::resolve::{Outside, Role, Side, is_standard_name};
use crate::text::paths::folder_of;
use crate::text::whole_words;

/// The words by which a member says that it overrides another.
const OVERRIDE_MARKS: [&str; 3] = ["override", "@override", "@Override"];

/// Refuses a member whose name a library has chosen.
pub fn check_overrides(renaming: Renaming, sources: &[Source]) -> Result<()> {
    for found in renaming.survey.members_of(renaming.family) {
        let overrides_library = match outside_base(renaming.survey, found) {
            Some(Outside::Library) => true,
            Some(Outside::External) => is_marked_as_override(found, sources),
            Some(Outside::Unknown) | None => false,
        };
        if overrides_library {
            let reason = format!("at {} it overrides a member of a library", found.location());
            return Err(renaming.subject.cannot_be_renamed(&reason));
        }
    }
    Ok(())
}

/// What a member's declaration may override or implement outside the repository.
pub fn outside_base(survey: &Survey, found: &Found) -> Option<Outside> {
    let occurrence = &found.occurrence;
    if occurrence.role != Role::Declaration || occurrence.side != Side::Member {
        return None;
    }
    // The key of an object is also a use, of the member of the type that is expected of it.
    let here = occurrence.position.map_or(Vec::new(), |position| survey.at(&found.path, position));
    let of_key = here.iter().filter(|other| other.occurrence.side == Side::Member);
    of_key.filter_map(|other| other.occurrence.outside).chain(occurrence.outside).max()
}

fn is_marked_as_override(found: &Found, sources: &[Source]) -> bool {
    let source = sources.iter().find(|source| source.path() == found.path);
    let (Some(source), Some(position)) = (source, found.occurrence.position) else { return false };
    let Some(word) = source.words.iter().find(|word| word.position == position) else {
        return false;
    };
    let (before, after) = source.unredacted_text().split_at(word.offset);
    // The declaration's header starts after the one before it, or on the line above at the most.
    let before = before.rsplit(['{', '}', ';']).next().unwrap_or(before);
    let mut lines = before.rsplit('\n');
    let modifiers = lines.next().unwrap_or(before);
    let line_above = lines.next().unwrap_or_default().trim();
    let rest_of_header = after.split(['{', ';', '\n']).next().unwrap_or(after);
    let qualifiers = rest_of_header.rsplit_once(')').map_or("", |(_, qualifiers)| qualifiers);
    let has_word = |text, mark| whole_words(text, mark).next().is_some();
    OVERRIDE_MARKS
        .iter()
        .any(|&mark| line_above == mark || has_word(modifiers, mark) || has_word(qualifiers, mark))
}

/// Refuses a name whose first letter would hide the symbol from a place that uses it.
pub fn check_visibility(renaming: Renaming) -> Result<()> {
    let subject = renaming.subject;
    let loses_capital = subject.old_name.starts_with(char::is_uppercase)
        && !subject.new_name.starts_with(char::is_uppercase);
    if !loses_capital {
        return Ok(());
    }
    let folder = folder_of(&subject.symbol.path);
    let mut members = renaming.survey.members_of(renaming.family);
    match members.find(|found| folder_of(&found.path) != folder) {
        Some(found) if subject.rules.exports_by_capital => {
            Err(subject.conflict(&format!("{} could no longer see it", found.location())))
        }
        _ => Ok(()),
    }
}

/// Refuses a definition that takes the place of a built-in, if its file has used the name before.
/// That use may run first, as it does where the definition is a fallback for older versions.
pub fn check_built_in(renaming: Renaming) -> Result<()> {
    let subject = renaming.subject;
    let dialect = subject.dialect;
    if !dialect.last_definition_wins || !is_standard_name(dialect, &subject.old_name) {
        return Ok(());
    }
    let members = renaming.survey.members_of(renaming.family);
    let in_file = members.filter(|found| found.path == subject.symbol.path);
    let by_line = in_file.filter_map(|found| Some((found.occurrence.position?.line, found)));
    match by_line.min_by_key(|&(line, found)| (line, found.occurrence.role == Role::Use)) {
        Some((_, found))
            if found.occurrence.role == Role::Use && found.occurrence.side == Side::Variable =>
        {
            let reason = format!("at {} it may mean the built-in of that name", found.location());
            Err(subject.cannot_be_renamed(&reason))
        }
        _ => Ok(()),
    }
}

/// Refuses a new name that is taken, or that makes any name mean something else than it did.
/// `after` is the survey of the new name, once the edits are made.
pub fn check_meanings(
    renaming: Renaming,
    edits: &FxHashMap<&str, FileEdits>,
    after: &Survey,
) -> Result<()> {
    let subject = renaming.subject;
    let mut edited_places = FxHashSet::default();
    for (&path, edits) in edits {
        edited_places.extend(edits.new_positions.iter().map(|&position| (path, position)));
    }
    let written = after.all.iter().filter(|found| found.occurrence.position.is_some());
    let (edited, earlier): (Vec<&Found>, Vec<&Found>) = written.partition(|found| {
        let position = found.occurrence.position;
        position.is_some_and(|position| edited_places.contains(&(found.path.as_str(), position)))
    });
    let edited_families: FxHashSet<Family> = edited.iter().map(|found| found.family).collect();

    let clashing = earlier.iter().filter(|found| edited_families.contains(&found.family));
    if let Some(found) = clashing.min_by_key(|found| found.occurrence.role == Role::Use) {
        let reason = match found.occurrence.role {
            Role::Use => format!("the name at {} would come to mean it", found.location()),
            _ => format!("that name is taken at {}", found.location()),
        };
        return Err(subject.conflict(&reason));
    }
    for found in after.all.iter().filter(|found| edited_families.contains(&found.family)) {
        if outside_base(after, found) == Some(Outside::Library) {
            let reason = format!("at {} it would override a member of a library", found.location());
            return Err(subject.conflict(&reason));
        }
    }
    check_uses_stay_resolved(renaming, edits, after)
}

/// Refuses a new name that an edited use would not find, or would find in a library.
fn check_uses_stay_resolved(
    renaming: Renaming,
    edits: &FxHashMap<&str, FileEdits>,
    after: &Survey,
) -> Result<()> {
    for found in renaming.survey.members_of(renaming.family) {
        let occurrence = &found.occurrence;
        if occurrence.role != Role::Use || occurrence.entities.is_empty() {
            continue;
        }
        let new_position = edits.get(found.path.as_str()).and_then(|edits| {
            let index = edits.old_positions.binary_search(&occurrence.position?).ok()?;
            Some(edits.new_positions[index])
        });
        let Some(new_position) = new_position else { continue };
        let now = after.at(&found.path, new_position);
        if now.iter().any(|found| !found.occurrence.entities.is_empty()) {
            continue;
        }
        // A member may be reached through a type that names it in a string, which is listed.
        let means_library = |found: &&Found| found.occurrence.outside == Some(Outside::Library);
        if occurrence.side == Side::Variable || now.iter().any(means_library) {
            let reason = format!("the name at {} would no longer mean it", found.location());
            return Err(renaming.subject.conflict(&reason));
        }
    }
    Ok(())
}
