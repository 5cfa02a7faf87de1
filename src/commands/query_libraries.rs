//! `loom query libraries`.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, Output, Page, Paging, Row, Text, positional, write_rows};
use crate::change::dependencies::report::{self, LibraryReport, LibraryStatus, SymbolUse};
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::text::{closest_name, counted};

pub fn command() -> Command {
    Command::reading("query libraries", list).example("loom query libraries")
}

/// List the dependencies, their versions and how much of each is used.
///
/// Those that code imports without declaring them come first, and then those of which no import
/// was found. A tool, a plugin, a package of types and one that a script or a setting names count
/// as used.
#[derive(Deserialize, JsonSchema)]
struct LibrariesArgs {
    /// Show which symbols of this dependency are used, and where.
    #[schemars(transform = positional)]
    name: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(untagged)]
enum LibraryList {
    All(Page<LibraryReport>),
    One {
        /// The dependency, once for each manifest that declares it.
        libraries: Vec<LibraryReport>,
        #[serde(flatten)]
        uses: Page<SymbolUse>,
    },
}

fn list(index: Index, args: LibrariesArgs) -> Result<LibraryList> {
    let mut all = report::libraries(index)?;
    let Some(name) = args.name else {
        all.retain(|library| !library.is_only_indirect);
        return Ok(LibraryList::All(args.paging.page(all)));
    };
    let (libraries, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|library| library.is_named(&name));
    if libraries.is_empty() {
        let hint = match closest_name(&name, others.iter().map(|library| library.name.as_str())) {
            Some(close) => format!("try `{close}`"),
            None => "`loom query libraries` lists them".to_owned(),
        };
        let message = format!("no dependency is named `{name}`");
        return Err(Error::new(Kind::NotFound, message).with_hint(hint));
    }
    let uses = libraries.iter().flat_map(|library| library.uses.clone()).sorted().dedup();
    Ok(LibraryList::One { uses: args.paging.page(uses.collect()), libraries })
}

impl Output for LibraryList {
    fn write(&self, text: &mut Text) {
        match self {
            Self::All(page) => page.write(text),
            Self::One { libraries, uses } => {
                write_rows(libraries, text);
                uses.write(text);
            }
        }
    }
}

impl Row for LibraryReport {
    const WHEN_EMPTY: Option<&str> = Some("no manifest that loom reads declares a dependency");

    fn write(&self, text: &mut Text) {
        let Self { name, path, line, .. } = self;
        let mut row = format!("{path}:{line} {name}");
        if let Some(requirement) = self.requirement.as_ref().filter(|text| !text.is_empty()) {
            row += &format!(" {requirement}");
        }
        if let Some(version) = &self.installed {
            row += &format!(" (installed {version})");
        }
        let mut details = Vec::new();
        match (self.symbols, counted(self.files, "file")) {
            _ if self.files == 0 => {}
            (0, files) => details.push(format!("in {files}")),
            (symbols, files) => details.push(format!("{} in {files}", counted(symbols, "symbol"))),
        }
        details.extend(self.reason.clone());
        if !details.is_empty() {
            row += &format!(": {}", details.join("; "));
        }
        text.line(row);
    }

    fn headings(&self) -> Vec<String> {
        let heading = match self.status {
            LibraryStatus::Undeclared => "imported, but not declared",
            LibraryStatus::NoImportFound => "declared, but no import found",
            LibraryStatus::Unknown => "cannot tell",
            LibraryStatus::Imported => "imported",
            LibraryStatus::UsedOtherwise => "used without an import",
        };
        vec![heading.to_owned()]
    }
}

impl Row for SymbolUse {
    fn write(&self, text: &mut Text) {
        text.line(format!("{}:{} {}", self.path, self.line, self.kind));
    }

    fn headings(&self) -> Vec<String> {
        vec![self.symbol.clone()]
    }
}
