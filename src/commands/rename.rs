//! `loom rename`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, Effect, Output, Text, TextKind, command_line_only};
use crate::change::rename::{self, Unproved};
use crate::error::Result;
use crate::index::Index;
use crate::text::counted;

/// How many unproved places the text lists. `--json` has them all.
const MAX_LISTED_PLACES: usize = 60;

pub fn command() -> Command {
    // An agent is not offered `--write`, so for an agent the command only reads.
    Command::writing("rename", run).effect(Effect::Reads).example("loom rename Cart.total amount")
}

/// Rename a symbol wherever that is certain, as a patch for `git apply`.
///
/// It changes the definition, its overloads, overrides and implementations, imports and every
/// resolved use. It refuses a name that is invalid or taken, or that would make any name mean
/// something else. What it could not prove, such as a possible use, a string or a comment, is never
/// changed, and is listed on standard error. To only see the lines, run `loom query rename`.
///
/// Where a framework finds the symbol by a string or in a template, that is changed too. A name
/// such as a URL's or a variable's is renamed if every declaration and use is a plain literal.
#[derive(Deserialize, JsonSchema)]
struct RenameArgs {
    /// A symbol, `Type.method`, `path::name`, `path:line`, or a name such as `env:PORT`.
    symbol: String,
    /// Its new name.
    new: String,
    /// Change the files, either all or none, instead of printing the patch.
    #[schemars(transform = command_line_only)]
    write: bool,
}

#[derive(Serialize)]
struct RenameReport {
    symbol: String,
    new: String,
    /// The paths of the files that change.
    files: Vec<String>,
    /// How many names are replaced in them.
    edits: usize,
    /// It is `None` if the files were written.
    patch: Option<String>,
    unproved: Vec<Unproved>,
}

fn run(index: Index, args: RenameArgs) -> Result<RenameReport> {
    let plan = rename::plan(index, &args.symbol, &args.new)?;
    let mut patch = None;
    if args.write {
        plan.write(index)?;
    } else {
        patch = Some(index.repo.patch_for(&plan.files)?);
    }
    Ok(RenameReport {
        symbol: plan.qualified_name,
        new: plan.new_name,
        files: plan.files.into_iter().map(|file| file.path).collect(),
        edits: plan.num_edits,
        patch,
        unproved: plan.unproved,
    })
}

impl Output for RenameReport {
    fn write(&self, text: &mut Text) {
        match &self.patch {
            Some(patch) => text.raw(patch),
            None => text.line(format!("renamed {}", self.summary())),
        }
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Data
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.patch.is_some() {
            remarks.push(format!("this patch renames {}", self.summary()));
        }
        if !self.unproved.is_empty() {
            remarks
                .push(format!("{} not proved, to check:", counted(self.unproved.len(), "place")));
        }
        remarks.extend(self.unproved.iter().take(MAX_LISTED_PLACES).map(describe));
        if let Some(more @ 1..) = self.unproved.len().checked_sub(MAX_LISTED_PLACES) {
            remarks.push(format!("… {more} more; --json lists them all"));
        }
        remarks
    }
}

impl RenameReport {
    fn summary(&self) -> String {
        let places = counted(self.edits, "place");
        let files = counted(self.files.len(), "file");
        format!("{} to {} at {places} in {files}", self.symbol, self.new)
    }
}

fn describe(Unproved { reason, path, line, column, source }: &Unproved) -> String {
    match (line, column, source) {
        (Some(line), Some(column), Some(source)) => {
            format!("{path}:{line}:{column} {reason}: {source}")
        }
        (Some(line), None, Some(source)) => format!("{path}:{line} {reason}: {source}"),
        _ => format!("{path}: {reason}"),
    }
}
