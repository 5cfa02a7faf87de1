//! `loom query dead`.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::change::unused::{self, Category, Definition, Scope, Standing, Unused};
use crate::commands::framework::{
    CertaintyCounts, Command, Output, Page, Paging, Row, Text, positional,
};
use crate::error::Result;
use crate::index::{Certainty, Index, lookup};
use crate::text::{counted, list_first};

/// A row names at most this many of the rows that must be deleted with it.
const MAX_COMPANIONS: usize = 3;

pub fn command() -> Command {
    Command::reading("query dead", list).example("loom query dead")
}

/// List the code that nothing reaches from the entry points.
///
/// It also lists unused templates, routes, settings and translations. A certain row is safe to
/// delete, together with the rows that it names. A possible row says what may still need it, such
/// as a test or a name in a string. A library's public API is an entry point, and an application's
/// exports are not. To see why a symbol counts as used, run `loom query usages`.
#[derive(Deserialize, JsonSchema)]
struct DeadArgs {
    /// Only look in this file or folder.
    #[schemars(transform = positional)]
    path: Option<String>,
    /// Only list this kind. `export` also lists the exports that only their own files use.
    kind: Option<Category>,
    /// Also list the public API of a library that nothing in the repository uses.
    exported: bool,
    /// Also list what is probably used, in a way that loom cannot prove.
    all: bool,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct UnusedList {
    #[serde(flatten)]
    page: Page<Unused>,
    #[serde(flatten)]
    counts: CertaintyCounts,
    /// How many rows only `--all` lists.
    probably_used: usize,
    #[serde(skip)]
    counts_by_category: BTreeMap<Category, usize>,
}

fn list(index: Index, args: DeadArgs) -> Result<UnusedList> {
    let path = lookup::optional_path(index, args.path.as_deref())?;
    let scope = Scope { path: path.as_deref(), includes_exported: args.exported };
    let mut rows = unused::find(index, &scope)?;
    rows.retain(|row| match args.kind {
        Some(kind) => row.category == kind,
        None => row.standing != Standing::UsedInOwnFile,
    });
    let num_found = rows.len();
    rows.retain(|row| args.all || row.standing != Standing::ProbablyUsed);
    Ok(UnusedList {
        counts: CertaintyCounts::of(rows.iter().map(|row| row.certainty)),
        probably_used: num_found - rows.len(),
        counts_by_category: rows.iter().map(|row| row.category).counts().into_iter().collect(),
        page: args.paging.page(rows),
    })
}

impl Output for UnusedList {
    fn write(&self, text: &mut Text) {
        let mut summary = self.counts.to_string();
        if self.counts_by_category.len() > 1 {
            let counts = self.counts_by_category.iter();
            let mut kinds = counts.map(|(category, &count)| counted(count, &category.to_string()));
            summary += &format!(": {}; choose with --kind", kinds.join(", "));
        }
        text.line(summary);
        self.page.write(text);
        if self.probably_used > 0 {
            let count = self.probably_used;
            text.line(format!("not listed: {count} probably used, without proof; see --all"));
        }
    }
}

impl Row for Unused {
    fn write(&self, text: &mut Text) {
        let Definition { line, end_line, kind, qualified_name, .. } = &self.definition;
        let mut row = match self.category {
            Category::File => format!("{line}-{end_line} the whole file"),
            Category::Definition | Category::Export => {
                format!("{line}-{end_line} {kind} {qualified_name}")
            }
            _ => format!("{line} {kind} {qualified_name}"),
        };
        if let Some(reason) = &self.reason {
            row += &format!(" ({reason})");
        }
        if !self.delete_with.is_empty() {
            row += &format!("; delete with {}", list_first(&self.delete_with, MAX_COMPANIONS));
        }
        text.line(row);
    }

    fn headings(&self) -> Vec<String> {
        vec![self.definition.path.clone()]
    }

    fn certainty(&self) -> Certainty {
        self.certainty
    }
}
