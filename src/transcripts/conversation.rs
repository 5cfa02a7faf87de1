//! The requests and the open items that a transcript's events add up to.

use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::copilot_todos;
use super::records::{Event, Message};
use super::requests::{is_filler, shorten};
use super::scan::{Bookmarks, scan};
use super::todos::TodoList;
use crate::repo::Repo;
use crate::text::{collapse_whitespace, secrets};

const MAX_REQUESTS: usize = 8;
/// This is far more than is ever shown, so that a credential is seen whole when it is redacted.
const MAX_REDACTED_BYTES: usize = 32 << 10;

#[derive(Default)]
pub struct Conversation {
    /// The user's first request and the latest ones, in order. Each is one line.
    pub requests: Vec<String>,
    /// How many requests came between the first and the latest ones.
    pub num_left_out: usize,
    /// What is not yet done of the agent's own to-do list.
    pub open_items: Vec<String>,
    /// Whether part of the transcript was not read, so that either list may be out of date.
    pub is_partial: bool,
    /// With these, the next reading finds the same lines, however much the transcript has grown.
    pub bookmarks: Bookmarks,
}

/// Returns `None` if the transcript is gone, cannot be read, or cannot be trusted.
pub fn read(repo: &Repo, path: &Path, bookmarks: &Bookmarks) -> Option<Conversation> {
    let path = trusted_path(repo, path)?;
    let scan = scan(File::open(&path).ok()?, bookmarks).ok()?;
    let mut requests = Vec::new();
    let mut todos = TodoList::default();
    for event in without_rewound(scan.events) {
        match event {
            Event::Message(Message { text, .. }) if !is_filler(&text) => requests.push(text),
            Event::Todo(change) => todos.apply(change),
            _ => {}
        }
    }
    if let Some(change) = copilot_todos::beside(&path) {
        todos.apply(change);
    }
    requests.dedup();
    let num_left_out = requests.len().saturating_sub(MAX_REQUESTS);
    if num_left_out > 0 {
        requests.drain(1..=num_left_out);
    }
    Some(Conversation {
        requests: requests.iter().map(|text| redacted_line(text)).collect(),
        num_left_out,
        open_items: todos.open_items().iter().map(|text| redacted_line(text)).unique().collect(),
        is_partial: scan.is_partial,
        bookmarks: scan.bookmarks,
    })
}

/// No host keeps transcripts in the repository, and a file there may be a stranger's, who must not
/// speak in the user's voice. A pipe or a device is refused too, since reading it may never end.
fn trusted_path(repo: &Repo, path: &Path) -> Option<PathBuf> {
    let real_path = path.canonicalize().ok()?;
    let is_inside = repo.relative(path).is_some() || repo.relative(&real_path).is_some();
    if !path.is_absolute() || is_inside || !real_path.is_file() {
        return None;
    }
    Some(real_path)
}

/// The messages and the changes to the to-do list that the user has not taken back.
fn without_rewound(events: Vec<Event>) -> Vec<Event> {
    let mut history = History::default();
    for event in events {
        match event {
            Event::Message(message) => history.add_message(message),
            Event::Todo(_) => history.events.push(event),
            Event::RewindTo(id) => history.rewind_to(&id),
            Event::RewindBy(num_messages) => history.rewind_by(num_messages),
        }
    }
    history.events
}

#[derive(Default)]
struct History {
    events: Vec<Event>,
    /// Where each message that has an id is in `events`.
    index_by_id: FxHashMap<String, usize>,
}

impl History {
    fn add_message(&mut self, message: Message) {
        if let Some(id) = &message.id {
            let earlier = self.index_by_id.get(id).and_then(|&index| self.events.get(index));
            // A host may write the same record twice, which takes nothing back.
            if matches!(earlier, Some(Event::Message(earlier)) if earlier.text == message.text) {
                return;
            }
            self.rewind_to(id);
            self.index_by_id.insert(id.clone(), self.events.len());
        }
        self.events.push(Event::Message(message));
    }

    fn rewind_to(&mut self, id: &str) {
        while self.index_by_id.contains_key(id) {
            self.rewind_by(1);
        }
    }

    fn rewind_by(&mut self, mut num_messages: usize) {
        while num_messages > 0
            && let Some(event) = self.events.pop()
        {
            let Event::Message(message) = event else { continue };
            if let Some(id) = message.id {
                self.index_by_id.remove(&id);
            }
            num_messages -= 1;
        }
    }
}

fn redacted_line(text: &str) -> String {
    collapse_whitespace(&secrets::redact(&shorten(text, MAX_REDACTED_BYTES)))
}
