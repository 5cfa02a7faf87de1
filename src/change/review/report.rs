//! What a review consists of. These structs are also its JSON.

use serde::{Deserialize, Serialize};

use super::left_unused::UnusedItem;
use super::rules::{Finding, Priority};
use super::untested::Untested;
use crate::change::files::FileSummary;
use crate::change::risk::{Risk, RiskLevel};
use crate::change::surface::Fact;
use crate::change::symbols::SymbolChangeKind;
use crate::change::test_selection::Test;
use crate::change::verify::{Level, Problem};
use crate::memory::MemorySummary;
use crate::memory::vocabulary::MemoryType;

#[derive(Serialize)]
pub struct Review {
    pub range: String,
    #[serde(flatten)]
    pub risk: Risk,
    /// The verdict of `verify`.
    pub verdict: Level,
    pub files: Vec<FileSummary>,
    pub findings: Vec<Finding>,
    /// The routes, variables, migrations and dependencies that came, went or changed.
    pub surface: Vec<Fact>,
    /// What `verify` found.
    pub problems: Vec<Problem>,
    /// The files and definitions that the change leaves unused, besides those with a finding.
    pub unused: Vec<UnusedItem>,
    pub untested: Untested,
    pub symbols: Vec<ChangedSymbol>,
    pub impact: Vec<AffectedFile>,
    pub health: Vec<FileHealth>,
    /// The nearest tests.
    pub tests: Vec<Test>,
    /// The commands that run those tests.
    pub commands: Vec<String>,
    /// Why other tests may be affected too.
    pub test_notes: Vec<String>,
    pub memories: Vec<TiedMemory>,
    pub checklist: Vec<String>,
    /// A sentence that names the untouched files which usually change together with the changed
    /// ones. It has no effect on the verdict or the risk.
    pub advice: Option<String>,
}

/// A row of `loom query changed`.
#[derive(Serialize, Deserialize)]
pub struct ChangedSymbol {
    pub path: String,
    pub line: u32,
    pub name: String,
    pub kind: String,
    pub change: SymbolChangeKind,
    pub old_name: Option<String>,
    pub old_path: Option<String>,
    pub callers: usize,
}

/// A file outside the change that uses changed symbols.
#[derive(Serialize, Deserialize)]
pub struct AffectedFile {
    pub path: String,
    pub uses: usize,
    /// The number of changed symbols that it uses.
    pub symbols: usize,
}

/// A row of `loom query health`.
#[derive(Serialize, Deserialize)]
pub struct FileHealth {
    /// From 0 to 10.
    pub score: f64,
    pub path: String,
    /// What lowers the score, if anything does.
    pub summary: Option<String>,
}

/// A memory that is tied to the changed code.
#[derive(Serialize)]
pub struct TiedMemory {
    pub id: String,
    pub handle: String,
    #[serde(rename = "type")]
    pub memory_type: MemoryType,
    pub title: String,
    pub stale: u8,
    /// The name or the path that it is tied to.
    pub code: Option<String>,
    pub provenance: Option<String>,
}

impl Review {
    pub fn problems_at(&self, level: Level) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(move |problem| problem.level == level)
    }

    /// Whether the change is clean and of low risk, so that a reviewer would say nothing.
    pub fn is_quiet(&self) -> bool {
        self.verdict == Level::Go
            && self.risk.level == RiskLevel::Low
            && self.unused.is_empty()
            && self.findings_for_comments().next().is_none()
    }

    pub fn findings_for_comments(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.rule.deserves_comment())
    }

    /// Whether someone should be called to look at the change.
    pub fn needs_attention(&self) -> bool {
        self.verdict == Level::Stop
            || self.risk.level >= RiskLevel::High
            || self.findings.iter().any(|finding| finding.priority == Priority::P1)
    }
}

impl From<MemorySummary> for TiedMemory {
    fn from(memory: MemorySummary) -> Self {
        let MemorySummary { id, handle, memory_type, title, stale, code, provenance, .. } = memory;
        Self { id, handle, memory_type, title, stale, code, provenance }
    }
}
