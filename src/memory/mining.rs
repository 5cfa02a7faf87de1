//! Memories from commit messages, tied to the symbols that each commit changed.

use serde::Serialize;

use super::anchors::{AnchorableSymbol, innermost};
use super::ledger::{Draft, JournalScope, Ledger};
use super::record::{Anchor, Memory, Record, Source, derived_id, provenance, time};
use super::vocabulary::{MemoryType, Status};
use super::write::WriteMode;
use crate::error::Result;
use crate::index::with_deep_stack;
use crate::lang::{FileClass, classify, is_test};
use crate::repo::Blobs;
use crate::repo::diff::{self, FileDiff};
use crate::text::words::{BUG_FIX_PHRASES, COSMETIC_PHRASES, Phrases};
use crate::text::{clip, collapse_whitespace};

/// The words in a commit's subject that suggest a type of memory.
struct Cue {
    memory_type: MemoryType,
    confidence: f64,
    phrases: &'static [&'static str],
}

const CUES: [Cue; 3] = [
    Cue { memory_type: MemoryType::Bug, confidence: 0.7, phrases: &BUG_FIX_PHRASES },
    Cue {
        memory_type: MemoryType::Api,
        confidence: 0.6,
        phrases: &[
            "api",
            "apis",
            "endpoint*",
            "route",
            "routes",
            "interface",
            "interfaces",
            "schema",
            "schemas",
            "contract",
        ],
    },
    Cue {
        memory_type: MemoryType::Architecture,
        confidence: 0.55,
        phrases: &[
            "migrat*",
            "refactor*",
            "redesign*",
            "architect*",
            "rearchitect*",
            "restructur*",
        ],
    },
];
const SERIOUS_BUG_PHRASES: [&str; 2] = ["regression*", "critical"];
const SERIOUS_BUG_CONFIDENCE: f64 = 0.9;
/// A commit that changes more source files is about none of them in particular.
const MAX_FILES: usize = 20;
const MAX_ANCHORS: usize = 8;
const MAX_TEXT_BYTES: usize = 1000;

pub struct MiningRequest {
    /// How many of the latest commits to read. `None` reads all of them.
    pub max_commits: Option<u64>,
    pub min_confidence: f64,
    pub mode: WriteMode,
}

#[derive(Default)]
pub struct MiningResult {
    pub memories: Vec<MinedMemory>,
    pub notices: Vec<String>,
}

#[derive(Serialize)]
pub struct MinedMemory {
    pub id: String,
    pub handle: String,
    #[serde(rename = "type")]
    pub memory_type: MemoryType,
    pub title: String,
    pub commit: Option<String>,
    pub confidence: Option<f64>,
    /// The names of its symbols, and its paths, separated by commas.
    pub code: String,
    /// The file that it is written in, or `git`.
    pub source: String,
    pub status: Status,
    pub provenance: Option<&'static str>,
}

struct Commit<'a> {
    hash: &'a str,
    /// It is empty for a first commit.
    parent: &'a str,
    time: &'a str,
    subject: &'a str,
    body: &'a str,
}

impl<'a> Commit<'a> {
    const LOG_FORMAT: &'static str = "--format=%H%n%P%n%cI%n%s%n%b";

    fn parse(log_entry: &'a str) -> Option<Self> {
        let mut fields = log_entry.splitn(5, '\n');
        Some(Self {
            hash: fields.next()?,
            parent: fields.next()?,
            time: fields.next()?,
            subject: fields.next()?,
            body: fields.next()?,
        })
    }

    fn confidence(&self, cue: &Cue) -> f64 {
        let is_serious = |text: &str| Phrases::of(text).has(&SERIOUS_BUG_PHRASES);
        if cue.memory_type == MemoryType::Bug && (is_serious(self.subject) || is_serious(self.body))
        {
            SERIOUS_BUG_CONFIDENCE
        } else {
            cue.confidence
        }
    }

    /// The id depends only on the subject, so a rebase does not make the memory new.
    fn memory_id(&self, cue: &Cue) -> String {
        let subject = collapse_whitespace(&self.subject.to_lowercase());
        derived_id("mem", &["commit", cue.memory_type.as_str(), &subject])
    }

    fn to_memory(&self, cue: &Cue, anchors: Vec<Anchor>) -> Result<Memory> {
        Ok(Memory {
            id: self.memory_id(cue),
            at: time(self.time)?,
            memory_type: cue.memory_type,
            title: clip(self.subject, MAX_TEXT_BYTES).trim().to_owned(),
            body: clip(self.body.trim(), MAX_TEXT_BYTES),
            source: Source { commit: Some(self.hash.to_owned()), ..Source::named("git") },
            anchors,
            confidence: Some(self.confidence(cue)),
            mined: true,
            ..Memory::default()
        })
    }
}

impl From<Memory> for MinedMemory {
    fn from(memory: Memory) -> Self {
        let describe = |anchor: &Anchor| anchor.name.clone().or_else(|| anchor.pattern());
        let names: Vec<String> = memory.anchors.iter().filter_map(describe).collect();
        Self {
            id: memory.id,
            handle: memory.handle,
            memory_type: memory.memory_type,
            title: memory.title,
            commit: memory.source.commit,
            confidence: memory.confidence,
            code: names.join(", "),
            source: memory.source.label,
            status: memory.status.unwrap_or(Status::Active),
            provenance: provenance::mark(memory.origin),
        }
    }
}

impl Ledger<'_> {
    /// Adds the memories of the latest commits that the ledger does not have yet, the oldest first.
    pub fn mine(&self, request: &MiningRequest) -> Result<MiningResult> {
        // This fails with a clear message outside git, or before the first commit.
        self.repo.head()?;
        // Git reads the count as an `int`, and takes -1 for no limit.
        let max_count = request.max_commits.and_then(|count| i32::try_from(count).ok());
        let log = self.repo.git(&[
            "log",
            "--no-merges",
            "--no-show-signature",
            "--reverse",
            "-z",
            Commit::LOG_FORMAT,
            &format!("--max-count={}", max_count.unwrap_or(-1)),
        ])?;
        let mut blobs = self.repo.blobs()?;
        let mut draft = Draft::new();
        for commit in log.split_terminator('\0').filter_map(Commit::parse) {
            let cues = self.new_cues(&commit, request.min_confidence)?;
            if cues.is_empty() {
                continue;
            }
            let anchors = self.anchors_changed_by(&commit, &mut blobs)?;
            if anchors.is_empty() {
                continue;
            }
            for cue in cues {
                draft.push(commit.to_memory(cue, anchors.clone())?.into());
            }
        }
        let written = self.store_draft(JournalScope::Project, draft, request.mode)?;
        let memories = written.records.into_iter().filter_map(Record::into_memory);
        Ok(MiningResult { memories: memories.map(Into::into).collect(), notices: written.notices })
    }

    /// The cues that a commit has, and for which the ledger has no memory yet.
    fn new_cues(&self, commit: &Commit, min_confidence: f64) -> Result<Vec<&'static Cue>> {
        let phrases = Phrases::of(commit.subject);
        let mut cues = Vec::new();
        // A commit without a parent, as at the edge of a shallow clone, seems to add everything.
        if commit.parent.is_empty() || phrases.has(&COSMETIC_PHRASES) {
            return Ok(cues);
        }
        for cue in &CUES {
            if phrases.has(cue.phrases)
                && commit.confidence(cue) >= min_confidence
                && !self.has_record(&commit.memory_id(cue))?
            {
                cues.push(cue);
            }
        }
        Ok(cues)
    }

    fn anchors_changed_by(&self, commit: &Commit, blobs: &mut Blobs) -> Result<Vec<Anchor>> {
        let arguments = ["--unified=0", "--find-renames", commit.parent, commit.hash, "--"];
        // A partial clone may lack what this commit changed.
        let mut files = diff::parse(&self.repo.diff(&arguments).unwrap_or_default());
        files.retain(|file| file.new_path.is_some() && is_product_code(file.path()));
        let mut anchors = Vec::new();
        if files.len() > MAX_FILES {
            return Ok(anchors);
        }
        for file in &files {
            let max_anchors = MAX_ANCHORS - anchors.len();
            anchors.extend(self.anchors_in_file(commit, file, blobs, max_anchors)?);
        }
        Ok(anchors)
    }

    fn anchors_in_file(
        &self,
        commit: &Commit,
        file: &FileDiff,
        blobs: &mut Blobs,
        max_anchors: usize,
    ) -> Result<Vec<Anchor>> {
        let path = file.path();
        let FileClass::Source(language) = classify(path) else { return Ok(Vec::new()) };
        let Some(content) = blobs.read(commit.hash, path) else { return Ok(Vec::new()) };
        let Ok(old_text) = content.source(path) else { return Ok(Vec::new()) };
        let extracted = with_deep_stack(|| language.extract(path, &old_text))?;
        let outline = extracted.map(|extracted| extracted.outline).unwrap_or_default();
        let old_symbols: Vec<AnchorableSymbol> = outline
            .iter()
            .filter(|symbol| symbol.is_listed())
            .map(|symbol| AnchorableSymbol::of(path, symbol))
            .collect();
        let current_symbols = self.symbols_in(path)?;

        let mut anchors = Vec::new();
        for old in innermost(&old_symbols, &file.touched()).into_iter().take(max_anchors) {
            let current = current_symbols.iter().find(|symbol| {
                symbol.qualified_name == old.qualified_name && symbol.kind == old.kind
            });
            // A symbol that still exists is taken as it is now. Otherwise the memory of every old
            // commit would be stale from the start.
            anchors.push(match current {
                Some(current) => current.anchor(&self.repo.text_of(path).unwrap_or_default()),
                None => old.anchor(&old_text),
            });
        }
        Ok(anchors)
    }
}

fn is_product_code(path: &str) -> bool {
    !is_test(path) && matches!(classify(path), FileClass::Source(language) if !language.is_prose())
}
