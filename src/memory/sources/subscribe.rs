//! Starting and stopping to follow a file, a folder or the whole repository.

use super::memories;
use super::names::is_program;
use super::reading::{self, is_document};
use super::selection::Selection;
use crate::error::{Error, Kind, Result};
use crate::memory::ledger::{JournalScope, Ledger};
use crate::memory::record::{Memory, Record, Subscription};
use crate::memory::write::WriteMode;
use crate::store::{Json, query};
use crate::text::paths::{extension_of, is_within};

/// The path that stands for every file.
pub const WHOLE_REPOSITORY: &str = "";

pub struct Subscribed {
    /// How many memories the path holds, including those that the ledger had already.
    pub num_memories: usize,
    pub new_memories: Vec<Memory>,
}

impl Ledger<'_> {
    /// The path from the root, if `input` names a folder, a document or code. It is an error if
    /// that is not in the index, since loom could not follow it.
    pub fn source_path(&self, input: &str) -> Result<Option<String>> {
        let full_path = self.repo.resolve_user_path(input);
        let is_code = !extension_of(input).is_empty() && is_program(input);
        let selection = Selection::of(*self)?;
        // A file or a folder that has gone may still have a subscription to stop.
        let spellings = self.repo.spellings(input);
        if let Some(path) = spellings.first().filter(|path| selection.names(path)) {
            return Ok(Some(path.clone()));
        }
        if !full_path.is_dir() && !is_document(input) && !is_code {
            return Ok(None);
        }
        let sql = "SELECT path FROM file WHERE path = ?1
                   UNION SELECT path FROM folder WHERE path = ?1";
        for path in spellings {
            if self.store.value::<String>(sql, [&path])?.is_some() {
                return Ok(Some(path));
            }
        }
        Err(Error::new(Kind::NotFound, format!("{input} is not among the repository's files"))
            .with_hint("check its name; loom cannot follow a file that is ignored or elsewhere"))
    }

    /// Takes the rules, the decisions and the marked comments at `path`, now and from now on.
    pub fn subscribe(&self, path: &str, mode: WriteMode) -> Result<Subscribed> {
        let mut selection = Selection::of(*self)?;
        let subscription = Subscription::new(path)?;
        // A file that is named counts even if it would not be found in its folder.
        let is_needed = if self.repo.root.join(path).is_dir() {
            selection.covering(path).is_none()
        } else {
            !selection.names(path)
        };
        if is_needed {
            selection.0.push(subscription.clone());
        }
        let mut files = reading::read_files(*self, &selection, None)?;
        files.retain(|file| is_within(&file.path, path));
        let derived = memories::derive(*self, &selection, &files)?;
        let num_memories = derived.memories.len();
        let mut new_memories = Vec::new();
        for memory in derived.memories.into_values() {
            if !self.has_record(&memory.id)? {
                new_memories.push(memory);
            }
        }
        if is_needed && mode == WriteMode::Store {
            self.store_subscription(subscription)?;
            // A patch may have forgotten a memory earlier, and its handle may have been taken.
            let ids: Vec<&String> = new_memories.iter().map(|memory| &memory.id).collect();
            let sql = query!("sources/as_stored");
            new_memories = self.query_memories(sql, [Json(ids)])?;
        }
        Ok(Subscribed { num_memories, new_memories })
    }

    /// Drops the memories that come from the path `input`, and returns how many it holds.
    pub fn unsubscribe(&self, input: &str, mode: WriteMode) -> Result<usize> {
        let Some(path) = &self.source_path(input)? else {
            return Err(Error::new(Kind::Usage, format!("no memories follow {input}"))
                .with_hint("name a rule file, a decision record, a source file or a folder"));
        };
        let num_memories: Option<u32> = self.store.value(query!("sources/count_within"), [path])?;
        if Selection::of(*self)?.covers_any_of(path) && mode == WriteMode::Store {
            self.store_subscription(Subscription { is_stopped: true, ..Subscription::new(path)? })?;
        }
        Ok(num_memories.unwrap_or(0) as usize)
    }

    fn store_subscription(&self, subscription: Subscription) -> Result<()> {
        self.write(JournalScope::Project, || Ok(vec![Record::Subscription(subscription)]))?;
        self.follow_sources()
    }
}
