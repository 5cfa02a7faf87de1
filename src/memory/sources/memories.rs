//! Turning passages into memories that are tied to the code as it is now.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

use super::names::{self, CodeLookup, anchor_by_name};
use super::passage::{Passage, PassageKind, Reach};
use super::reading::SourceFile;
use super::selection::Selection;
use crate::error::Result;
use crate::memory::anchors::innermost;
use crate::memory::handles::Handle;
use crate::memory::ledger::Ledger;
use crate::memory::record::{
    Anchor, FOLLOWED_ID_PREFIX, Memory, REJECTED, RecordOrigin, Source, derived_id,
};
use crate::memory::vocabulary::Status;

/// The same comment may be in any number of files.
const MAX_ANCHORS: usize = 40;
/// The numbers of handles come from the ids, so that every clone has the same ones.
const HANDLE_NUMBERS: std::ops::Range<u64> = 10_000..100_000;
/// A rule that its own host does not load unasked ranks below the others.
const ON_REQUEST_IMPORTANCE: u32 = 10;

/// The memories of some files.
#[derive(Default)]
pub struct Derived {
    /// One memory stands for all the passages that have its title.
    pub memories: IndexMap<String, Memory, FxBuildHasher>,
    /// The names that code was found for.
    pub found_names: Vec<String>,
}

/// Letter case and punctuation make no difference, and neither does the file.
pub fn id_of(passage: &Passage) -> String {
    let title = passage.title.to_lowercase();
    let title = title.trim_end_matches('.').replace('`', "");
    derived_id(FOLLOWED_ID_PREFIX, &[passage.kind.into(), &title])
}

pub fn derive(ledger: Ledger, selection: &Selection, files: &[SourceFile]) -> Result<Derived> {
    let mut derived = Derived::default();
    if files.is_empty() {
        return Ok(derived);
    }
    let lookup = CodeLookup::new(ledger)?;
    for file in files {
        let Some(subscription) = selection.covering(&file.path) else { continue };
        let mut anchors_by_reach = ReachAnchors::new(ledger, &lookup, &file.path);
        for passage in &file.passages {
            let mut anchors = anchors_by_reach.of(&passage.reach)?;
            for mention in names::mentions(passage) {
                let named = lookup.anchors(&mention, &file.path)?;
                if !named.is_empty() {
                    derived.found_names.push(mention.name.to_owned());
                }
                add_new(&mut anchors, named);
            }
            let at = subscription.at.clone();
            derived.add(Memory { anchors, at, ..memory_of(passage, &file.path) });
        }
    }
    Ok(derived)
}

impl Derived {
    fn add(&mut self, memory: Memory) {
        match self.memories.get_mut(&memory.id) {
            Some(twin) if twin.status == memory.status => {
                add_new(&mut twin.anchors, memory.anchors)
            }
            // A decision that was made again keeps its title.
            Some(twin) if memory.status.is_none() => *twin = memory,
            Some(_) => {}
            None => {
                self.memories.insert(memory.id.clone(), memory);
            }
        }
    }
}

fn memory_of(passage: &Passage, path: &str) -> Memory {
    let id = id_of(passage);
    let num_numbers = HANDLE_NUMBERS.end - HANDLE_NUMBERS.start;
    let number = HANDLE_NUMBERS.start + xxh3_64(id.as_bytes()) % num_numbers;
    let mut memory = Memory {
        id,
        handle: Handle { prefix: passage.kind.into(), number: number as u32 }.to_string(),
        memory_type: passage.memory_type,
        title: passage.title.clone(),
        body: passage.body.clone(),
        reason: passage.reason.clone(),
        status: passage.status,
        source: Source::named(path),
        origin: Some(RecordOrigin::Sync),
        // A comment matters only near its code, and a brief leaves mined memories out.
        mined: passage.kind == PassageKind::Comment,
        ..Memory::default()
    };
    if passage.status == Some(Status::Discarded) {
        memory.outcome = Some(REJECTED.to_owned());
    }
    if passage.reach == Reach::OnRequest {
        memory.importance = Some(ON_REQUEST_IMPORTANCE);
    }
    memory
}

fn add_new(anchors: &mut Vec<Anchor>, more: Vec<Anchor>) {
    for anchor in more {
        if anchors.len() < MAX_ANCHORS && !anchors.contains(&anchor) {
            anchors.push(anchor);
        }
    }
}

/// The anchors for where the passages of one file hold. Each lookup is made only once.
struct ReachAnchors<'a> {
    ledger: Ledger<'a>,
    lookup: &'a CodeLookup<'a>,
    path: &'a str,
    anchors_by_globs: FxHashMap<&'a [String], Vec<Anchor>>,
}

impl<'a> ReachAnchors<'a> {
    fn new(ledger: Ledger<'a>, lookup: &'a CodeLookup<'a>, path: &'a str) -> Self {
        Self { ledger, lookup, path, anchors_by_globs: FxHashMap::default() }
    }

    fn of(&mut self, reach: &'a Reach) -> Result<Vec<Anchor>> {
        let whole_file = Anchor::of_path(self.path.to_owned());
        Ok(match reach {
            Reach::Everywhere | Reach::OnRequest => Vec::new(),
            Reach::Folder(folder) => vec![Anchor::of_path(folder.clone())],
            Reach::Globs { folder, globs } => self.of_globs(folder, globs)?,
            Reach::File => vec![whole_file],
            Reach::Line(line) => {
                let symbols = self.ledger.symbols_in(self.path)?;
                let symbol = innermost(&symbols, &[(*line, *line)]).pop();
                vec![symbol.map_or(whole_file, anchor_by_name)]
            }
        })
    }

    /// A glob that matches nothing would make the rule stale, so it is kept only if none matches.
    fn of_globs(&mut self, folder: &str, globs: &'a [String]) -> Result<Vec<Anchor>> {
        if !self.anchors_by_globs.contains_key(globs) {
            let all: Vec<Anchor> =
                globs.iter().filter_map(|glob| Anchor::of_pattern(folder, glob)).collect();
            let matching = self.lookup.matching(all.clone())?;
            self.anchors_by_globs.insert(globs, if matching.is_empty() { all } else { matching });
        }
        Ok(self.anchors_by_globs[globs].clone())
    }
}
