//! `loom memory export`, `loom memory import` and `loom memory sync`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::DryRunArgs;
use crate::commands::framework::{
    Command, InputFile, Output, OutputFile, Text, TextKind, WithNotices,
};
use crate::error::Result;
use crate::index::Index;
use crate::memory::Ledger;
use crate::memory::formats::{ExportFormat, ImportFormat, ImportRequest};
use crate::memory::report::RecordCounts;
use crate::memory::sharing::PrivatePart;
use crate::repo::replace_file;

pub fn export_command() -> Command {
    Command::reading("memory export", export)
        .without_redaction()
        .example("loom memory export ../memory.cclg")
}

pub fn import_command() -> Command {
    Command::writing("memory import", import).example("loom memory import ../memory.cclg --dry-run")
}

pub fn sync_command() -> Command {
    Command::writing("memory sync", sync).example("loom memory sync")
}

/// Write the project's memories and their patches to a file.
///
/// Your sessions, checkpoints and other private records are left out unless --include names them.
/// Markdown holds only what is in force, and cannot be imported.
#[derive(Deserialize, JsonSchema)]
struct ExportArgs {
    /// A .jsonl, .cclg or .md file, or - for standard output.
    file: OutputFile,
    /// The format to write. By default, the file's extension decides.
    format: Option<ExportFormat>,
    /// A private kind of record to export too.
    #[serde(default)]
    include: Vec<PrivatePart>,
}

#[derive(Serialize)]
struct ExportOutput {
    file: String,
    format: ExportFormat,
    memories: usize,
    /// The export itself, if it goes to standard output.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

fn export(index: Index, args: ExportArgs) -> Result<ExportOutput> {
    let file = args.file.to_string();
    let format = match args.format {
        Some(format) => format,
        None => ExportFormat::of_file(&file)?,
    };
    let export = Ledger::new(index).export(format, &args.include)?;
    let mut output = ExportOutput { file, format, memories: export.num_memories, text: None };
    if output.file == "-" {
        output.text = Some(export.text);
    } else {
        replace_file(&index.repo.resolve_user_path(&output.file), &export.text)?;
    }
    Ok(output)
}

impl Output for ExportOutput {
    fn write(&self, text: &mut Text) {
        match &self.text {
            Some(export) => text.raw(export),
            None => text.line(format!("wrote {}; memories: {}", self.file, self.memories)),
        }
    }

    fn text_kind(&self) -> TextKind {
        if self.text.is_some() { TextKind::Document } else { TextKind::Report }
    }
}

/// Import memories from an export, or from the repository's rules, decisions and comments.
///
/// An export is loom's own or its database, a .cclg file, or codeloom's memory.jsonl. It is
/// imported whole or not at all, and its memories are marked as imported. The memories of a rule
/// file such as AGENTS.md, a decision record, a source file or a folder follow their files from
/// then on. Importing a file again changes nothing.
#[derive(Deserialize, JsonSchema)]
struct ImportArgs {
    /// The file or folder, or - for standard input.
    file: InputFile,
    /// Stop following this file or folder, and drop its memories. Use . for all.
    stop: bool,
    /// Let the file change your user-wide memories.
    user: bool,
    #[serde(flatten)]
    writing: DryRunArgs,
}

#[derive(Serialize)]
struct ImportOutput {
    format: ImportFormat,
    /// How many records the file holds.
    records: usize,
    #[serde(flatten)]
    counts: RecordCounts,
    dry_run: bool,
    /// Whether the records were dropped, and not imported.
    stopped: bool,
}

fn import(index: Index, args: ImportArgs) -> Result<WithNotices<ImportOutput>> {
    if args.stop {
        let output = ImportOutput {
            format: ImportFormat::Sources,
            records: Ledger::new(index).unsubscribe(&args.file, args.writing.mode())?,
            counts: RecordCounts::of(&[]),
            dry_run: args.writing.dry_run,
            stopped: true,
        };
        return Ok(output.with_notices(Vec::new()));
    }
    let result = Ledger::new(index).import(&ImportRequest {
        file: &args.file,
        may_change_user_memories: args.user,
        mode: args.writing.mode(),
    })?;
    let output = ImportOutput {
        format: result.format,
        records: result.num_records,
        counts: RecordCounts::of(&result.written.records),
        dry_run: args.writing.dry_run,
        stopped: false,
    };
    Ok(output.with_notices(result.written.notices))
}

impl Output for ImportOutput {
    fn write(&self, text: &mut Text) {
        let Self { format, records, .. } = self;
        let RecordCounts { added, memories, patches, .. } = self.counts;
        if self.stopped && self.dry_run {
            text.line(format!("would stop following it; memories: {records}; nothing was written"));
        } else if self.stopped {
            text.line(format!("stopped following it; memories: {records}"));
        } else if self.dry_run {
            text.line(format!(
                "valid as {format}: {added} of {records} records are new; nothing was written"
            ));
        } else {
            text.line(format!(
                "imported {added} of {records} records ({format}); \
                 memories: {memories}, patches: {patches}"
            ));
        }
    }
}

/// Merge the project's memories with .loom/memory/, which is meant to be committed.
///
/// It imports what others have committed there, and then publishes this project's memories and
/// patches. Run it after a pull and before a commit.
#[derive(Deserialize, JsonSchema)]
struct SyncArgs {
    #[serde(flatten)]
    writing: DryRunArgs,
}

#[derive(Serialize)]
struct SyncOutput {
    #[serde(flatten)]
    taken_in: RecordCounts,
    dry_run: bool,
    published: usize,
}

fn sync(index: Index, args: SyncArgs) -> Result<WithNotices<SyncOutput>> {
    let result = Ledger::new(index).sync(args.writing.mode())?;
    let output = SyncOutput {
        taken_in: RecordCounts::of(&result.taken_in.records),
        dry_run: args.writing.dry_run,
        published: result.num_published,
    };
    Ok(output.with_notices(result.taken_in.notices))
}

impl Output for SyncOutput {
    fn write(&self, text: &mut Text) {
        let added = self.taken_in.added;
        let published = self.published;
        if self.dry_run {
            text.line(format!(
                "would take in {added} and publish {published} records; nothing was written"
            ));
        } else {
            text.line(format!(
                "took in {added} and published {published} records in .loom/memory/"
            ));
        }
    }
}
