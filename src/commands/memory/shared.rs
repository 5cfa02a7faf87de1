//! The arguments that several subcommands of `memory` take.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::framework::SessionId;
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::memory::record::{Anchor, Source};
use crate::memory::{Ledger, WriteMode, anchors};

/// What a new memory says besides its title.
#[derive(Deserialize, JsonSchema)]
pub struct ContentArgs {
    /// Details that do not fit into the title.
    pub body: Option<String>,
    /// The reason for it, such as why a decision was made.
    pub reason: Option<String>,
    /// A symbol that it is about. The memory follows that code, and turns stale when it changes.
    #[serde(default)]
    symbol: Vec<String>,
    /// A file, folder or glob that it is about.
    #[serde(default)]
    file: Vec<String>,
    /// Mark it as an idea that was considered and turned down.
    pub rejected: bool,
    /// Where it comes from, such as 'Ana, in the design review' or a ticket's URL.
    source: Option<String>,
    /// Cite text that `loom memory evidence` stored: its ID, or ID:START-END for a range of its
    /// characters.
    #[serde(default)]
    cite: Vec<String>,
    /// The session that writes it.
    #[serde(default)]
    pub session: SessionId,
}

#[derive(Deserialize, JsonSchema)]
pub struct DryRunArgs {
    /// Say what would happen, and write nothing.
    pub dry_run: bool,
}

impl ContentArgs {
    pub fn anchors(&self, index: Index) -> Result<Vec<Anchor>> {
        anchors::for_user_input(index, &self.symbol, &self.file)
    }

    pub fn source(&self, ledger: Ledger) -> Result<Source> {
        let mut source = match &self.source {
            Some(label) if !label.trim().is_empty() => Source::named(label),
            _ => Source::named("manual"),
        };
        source.session = self.session.to_string();
        for citation in &self.cite {
            source.spans.push(ledger.quote(citation)?.span);
        }
        Ok(source)
    }
}

impl DryRunArgs {
    pub fn mode(&self) -> WriteMode {
        if self.dry_run { WriteMode::DryRun } else { WriteMode::Store }
    }
}

/// The trimmed text of an optional argument. It is empty if the argument was not given.
pub fn trimmed(argument: Option<&str>) -> String {
    argument.unwrap_or("").trim().to_owned()
}

/// Reads the argument `name`, which must be a number from 0 to 1.
pub fn parse_fraction(name: &str, argument: Option<&str>) -> Result<Option<f64>> {
    let Some(text) = argument else { return Ok(None) };
    match text.trim().parse() {
        Ok(number) if (0.0..=1.0).contains(&number) => Ok(Some(number)),
        _ => Err(Error::new(Kind::Usage, format!("`{name}` must be a number from 0 to 1"))
            .with_hint("for example 0.8")),
    }
}
