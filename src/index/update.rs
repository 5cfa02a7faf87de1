//! Applying a sweep's changes: parse, find what that makes stale, resolve, and link.
//!
//! In the first two phases the pool does the work, and this thread writes each result while the
//! pool goes on.

use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use super::compile_commands;
use super::library_state::LibraryState;
use super::parse_phase::{self, ParsedFiles};
use super::resolve_phase;
use super::summary::{Summary, seconds_since};
use super::sweep::Changes;
use super::update_context::UpdateContext;
use crate::error::Result;
use crate::lang::CompileCommands;
use crate::repo::IndexedTree;
use crate::store::Writer;

/// Writes the changes, and all that follows from them. The caller commits.
pub fn run(
    context: UpdateContext,
    mut known: IndexedTree,
    mut changes: Changes,
    mut libraries: LibraryState,
) -> Result<Summary> {
    let UpdateContext { repo, store, writer, .. } = context;
    let is_full_build = known.folders.is_empty();
    let mut summary =
        Summary { rebuilt: is_full_build, files: known.files.len(), ..Summary::default() };
    if is_full_build {
        writer.reset_derived_tables()?;
        writer.note_all_files_changed()?;
    }
    write_folders(writer, &changes)?;

    let parse_started = Instant::now();
    let stored_facts = if is_full_build { None } else { Some(store.facts_reader()) };
    let old_commands = store.compile_commands()?;
    let new_commands = compile_commands::update(repo, store, writer, context.compile_database)?
        .filter(|commands| *commands != old_commands);
    let has_new_commands = new_commands.is_some();
    if let Some(new_commands) = &new_commands {
        compile_commands::mark_affected_files(
            &old_commands,
            new_commands,
            &mut known,
            &mut changes,
        );
    }
    let commands = Arc::new(new_commands.unwrap_or(old_commands));
    let mut parsed =
        parse_phase::run(context, &known, &changes, commands, stored_facts.as_ref(), &mut summary)?;
    summary.phases.parse = seconds_since(parse_started);

    for &dialect in &libraries.changed_dialects {
        parsed.invalidation.note_layout_change(dialect);
    }
    if has_new_commands {
        // Any `#include` may now lead to another file.
        parsed.invalidation.note_layout_change(CompileCommands::dialect().name);
    } else if !summary.has_changes() && libraries.changed_dialects.is_empty() {
        libraries.save(writer)?;
        return Ok(summary);
    }

    let resolve_started = Instant::now();
    let audit_subject = only_changed_path(&parsed, &summary);
    resolve_phase::run(context, known, parsed, stored_facts, &mut libraries, &mut summary)?;
    libraries.save(writer)?;
    summary.phases.resolve = seconds_since(resolve_started);

    writer.audit_update(audit_subject.as_deref(), &audit_detail(&summary))?;
    Ok(summary)
}

fn write_folders(writer: &Writer, changes: &Changes) -> Result<()> {
    for path in &changes.removed_folders {
        writer.remove_folder(path)?;
    }
    for folder in &changes.folders {
        writer.put_folder(folder)?;
    }
    if let Some(checkouts) = &changes.checkouts {
        checkouts.save(writer)?;
    }
    Ok(())
}

/// The path of the file that was added or changed, if the update was about no other.
fn only_changed_path(parsed: &ParsedFiles, summary: &Summary) -> Option<String> {
    match parsed.fresh.as_slice() {
        [only] if summary.removed == 0 => Some(only.path.clone()),
        _ => None,
    }
}

/// The JSON that the view `audit` shows for an update.
fn audit_detail(summary: &Summary) -> String {
    #[derive(Serialize)]
    struct Detail {
        rebuilt: bool,
        added: usize,
        changed: usize,
        removed: usize,
        resolved: usize,
    }
    let Summary { rebuilt, added, changed, removed, resolved, .. } = *summary;
    let detail = Detail { rebuilt, added, changed, removed, resolved };
    serde_json::to_string(&detail).expect("numbers and flags always serialise")
}
