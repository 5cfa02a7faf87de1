//! `loom memory extract`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{DryRunArgs, parse_fraction};
use crate::commands::framework::{Command, Output, Page, Row, Text, WithNotices};
use crate::error::Result;
use crate::index::Index;
use crate::memory::mining::{MinedMemory, MiningRequest, MiningResult};
use crate::memory::sources::subscribe::WHOLE_REPOSITORY;
use crate::memory::summary::headline;
use crate::memory::vocabulary::Status;
use crate::memory::{Ledger, WriteMode};

pub fn command() -> Command {
    Command::writing("memory extract", extract).example("loom memory extract --dry-run")
}

/// Fill the memory from the repository's rule files, decision records, comments and commits.
///
/// Rules, decisions and comments with a marker such as WHY: or WARNING: are tied to their code, and
/// follow their files from then on. A commit message gives a memory of the type bug, api or
/// architecture, tied to the symbols that it changed. That is marked as mined, and ranks after
/// every memory that someone wrote. To take only one file or folder, use `loom memory import`.
#[derive(Deserialize, JsonSchema)]
struct ExtractArgs {
    /// Take only what the files say, or only what the commits say.
    only: Option<Material>,
    /// How many of the latest commits to read.
    #[schemars(extend("default" = 200))]
    since: u64,
    /// Look at every commit.
    all: bool,
    /// The lowest confidence to accept, from 0 to 1.
    min_confidence: Option<String>,
    #[serde(flatten)]
    writing: DryRunArgs,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Material {
    Files,
    Commits,
}

#[derive(Serialize)]
struct ExtractOutput {
    #[serde(flatten)]
    memories: Page<MinedMemory>,
    #[serde(skip)]
    mode: WriteMode,
}

fn extract(index: Index, args: ExtractArgs) -> Result<WithNotices<ExtractOutput>> {
    let min_confidence = parse_fraction("min_confidence", args.min_confidence.as_deref())?;
    let request = MiningRequest {
        max_commits: if args.all { None } else { Some(args.since) },
        min_confidence: min_confidence.unwrap_or(0.0),
        mode: args.writing.mode(),
    };
    let ledger = Ledger::new(index);
    let mut mined = MiningResult::default();
    let has_commits = index.repo.head().is_ok();
    if args.only == Some(Material::Commits) || (args.only.is_none() && has_commits) {
        mined = ledger.mine(&request)?;
    }
    if args.only != Some(Material::Commits) {
        let subscribed = ledger.subscribe(WHOLE_REPOSITORY, request.mode)?;
        mined.memories.extend(subscribed.new_memories.into_iter().map(MinedMemory::from));
    }
    let output = ExtractOutput { memories: Page::whole(mined.memories), mode: request.mode };
    Ok(output.with_notices(mined.notices))
}

impl Output for ExtractOutput {
    fn write(&self, text: &mut Text) {
        self.memories.write(text);
        if self.mode == WriteMode::DryRun {
            text.line("nothing was written");
        }
    }
}

impl Row for MinedMemory {
    const WHEN_EMPTY: Option<&str> = Some("nothing new to remember");

    fn write(&self, text: &mut Text) {
        let mut marks = Vec::new();
        if self.status != Status::Active {
            marks.push(self.status.as_str());
        }
        marks.extend(self.provenance);
        let mut line = headline(&self.handle, Some(&marks.join(", ")), &self.title);
        if !self.code.is_empty() {
            line += &format!(" <{}>", self.code);
        }
        text.line(line);
    }
}
