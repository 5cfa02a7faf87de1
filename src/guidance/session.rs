//! Keeping track of what a session has been told, so that nothing is said twice.

use rustc_hash::FxHashSet;

use super::event::{HookCall, HookEvent, paths_in_repository};
use super::section::MAX_LINES;
use crate::error::Result;
use crate::hosts::LoadedRuleFiles;
use crate::index::Index;
use crate::memory::Ledger;
use crate::memory::notes::Note;

/// An agent's session, during one call of a hook.
pub struct Session<'a> {
    pub index: Index<'a>,
    pub ledger: Ledger<'a>,
    pub id: &'a str,
    pub call: &'a HookCall,
    subagent: Option<&'a str>,
}

/// A line for the agent, and the key under which it is remembered as sent.
pub struct Message {
    pub key: String,
    pub line: String,
}

impl<'a> Session<'a> {
    pub fn new(index: Index<'a>, call: &'a HookCall) -> Self {
        let subagent = call.subagent.as_deref();
        Self { index, ledger: Ledger::new(index), id: &call.session, call, subagent }
    }

    pub fn is_subagent(&self) -> bool {
        self.subagent.is_some()
    }

    /// The same session, as the agent that the user talks to sees it.
    pub fn main_agent(&self) -> Self {
        Self { subagent: None, ..*self }
    }

    /// The name under which notes of one kind are kept. A subagent has a context of its own, so it
    /// has its own record of what it was sent and what it did.
    fn owner_of(&self, kind: Note) -> String {
        let is_shared = matches!(kind, Note::Read | Note::TurnStart | Note::Inherited);
        match self.subagent {
            Some(subagent) if !is_shared => format!("{} {subagent}", self.id),
            _ => self.id.to_owned(),
        }
    }

    pub fn latest_notes(&self, kind: Note) -> Result<Vec<String>> {
        self.ledger.latest_noted(&self.owner_of(kind), kind)
    }

    /// The notes of all other agents in this checkout, whatever their session.
    pub fn notes_of_others(&self, kind: Note) -> Result<FxHashSet<String>> {
        self.ledger.noted_by_others(&self.owner_of(kind), kind)
    }

    pub fn notes(&self, kind: Note) -> Result<FxHashSet<String>> {
        self.ledger.noted(&self.owner_of(kind), kind)
    }

    /// A failure is ignored, since it only makes something be said twice.
    pub fn record_notes(&self, kind: Note, subjects: &[String]) {
        let _ = self.ledger.note(&self.owner_of(kind), kind, subjects);
    }

    /// A failure is ignored, since the agent must get its answer even while the database is busy.
    pub fn replace_notes(&self, kind: Note, subjects: &[String]) {
        let _ = self.ledger.replace_notes(&self.owner_of(kind), kind, subjects);
    }

    /// A failure is ignored too, and spares the wait for the other kinds.
    pub fn clear_notes(&self, kinds: &[Note]) {
        let clear = |&kind| self.ledger.replace_notes(&self.owner_of(kind), kind, &[]);
        let _ = kinds.iter().try_for_each(clear);
    }

    /// The handles of the memories that the agent has in their own files' words: the rules that its
    /// host loads, and whatever is written in a file that it has just read.
    pub fn seen_at_source(&self) -> Result<FxHashSet<String>> {
        let mut places = self.ledger.source_places()?;
        if places.is_empty() {
            return Ok(FxHashSet::default());
        }
        let loaded_files = LoadedRuleFiles::of(self.index.repo, self.call.host);
        let read_paths = match &self.call.event {
            HookEvent::Read(paths) => paths_in_repository(self.index.repo, paths),
            HookEvent::Ran(command) => paths_in_repository(self.index.repo, &command.read_paths),
            _ => Vec::new(),
        };
        places.retain(|place| {
            let is_loaded = !place.is_on_request && loaded_files.contains(&place.path);
            is_loaded || read_paths.contains(&place.path)
        });
        Ok(places.into_iter().map(|place| place.handle).collect())
    }

    /// The lines that the agent has neither been sent nor seen, as many as fit a section. They are
    /// noted as sent, and so are those that it has seen.
    pub fn take_unsent(&self, messages: impl IntoIterator<Item = Message>) -> Result<Vec<String>> {
        let mut sent = self.notes(Note::Sent)?;
        let mut unsent: Vec<Message> = messages.into_iter().collect();
        unsent.retain(|message| sent.insert(message.key.clone()));
        if unsent.is_empty() {
            return Ok(Vec::new());
        }
        let seen = self.seen_at_source()?;
        let mut keys = Vec::new();
        let mut lines = Vec::new();
        for Message { key, line } in unsent {
            if seen.contains(&key) {
                keys.push(key);
            } else if lines.len() < MAX_LINES {
                keys.push(key);
                lines.push(line);
            }
        }
        self.record_notes(Note::Sent, &keys);
        Ok(lines)
    }
}
