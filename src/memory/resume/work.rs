//! The sections of a brief that nobody had to save: what a session was asked, and how far it got.

use super::brief::{BriefLine, Section, path_lines, plain_lines};
use crate::text::counted;
use crate::transcripts::{Conversation, shorten};

/// The bytes that the requests may take for each token of the budget. That is about a third of it.
const REQUEST_BYTES_PER_TOKEN: f64 = 1.4;
/// How many open items, files and STOPs are named of an earlier session.
const MAX_EARLIER_ITEMS: usize = 4;
const MAX_EARLIER_REQUEST_BYTES: usize = 240;

const REQUESTS_HEADING: &str = "What the user asked for, oldest first (a later request overrides)";
const EARLIER_HEADING: &str =
    "An earlier session left work unfinished. It is not your task unless the user says so";
const PARTIAL_LINE: &str =
    "(part of the long transcript was not read, so requests and to-dos may be out of date)";

/// What a session was asked, and how far it got.
#[derive(Default)]
pub struct SessionWork {
    pub relation: Relation,
    pub conversation: Conversation,
    pub changed_files: Vec<String>,
    /// Lines on the STOPs that the session caused, and that are still open.
    pub stops: Vec<String>,
}

/// How the session relates to whoever reads the brief.
#[derive(Default)]
pub enum Relation {
    #[default]
    Own,
    /// The reader named no session, so this one, with the given id, may be theirs or not.
    Unknown(String),
    /// The reader has only just started.
    Earlier,
    /// The reader is a subagent of the session, and has a task of its own.
    Parent,
}

impl SessionWork {
    /// The sections that open the brief. All of them are there, with or without lines.
    pub(super) fn sections(&self, budget: usize) -> Vec<Section> {
        let nothing = &Self::default();
        let (work, earlier_lines) = match self.relation {
            Relation::Earlier => (nothing, self.summary()),
            _ => (self, Vec::new()),
        };
        let mut whose = Vec::new();
        if let Relation::Unknown(id) = &self.relation {
            whose.push(format!("{id}, the latest with unfinished work here; it may not be yours"));
        }
        let requests = request_lines(&work.conversation, budget);
        let open_items = plain_lines(work.conversation.open_items.iter().cloned());
        let stops = plain_lines(work.stops.iter().cloned());
        vec![
            Section::new("session", "Session", plain_lines(whose)),
            Section::new("task", REQUESTS_HEADING, requests).already_sized(),
            Section::new("todo", "Still open on the agent's to-do list", open_items)
                .lines_per_turn(3),
            Section::new("stops", "STOP, still broken (`loom verify` lists each place)", stops)
                .lines_per_turn(2),
            Section::new(
                "edited",
                "Files that the session changed",
                path_lines(&work.changed_files),
            ),
            Section::new("earlier", EARLIER_HEADING, plain_lines(earlier_lines)).lines_per_turn(4),
        ]
    }

    /// Each line says "it", so that none reads as an order to the new session.
    fn summary(&self) -> Vec<String> {
        let Conversation { requests, open_items, .. } = &self.conversation;
        let shortened = |request: &String| shorten(request, MAX_EARLIER_REQUEST_BYTES);
        let mut lines = Vec::new();
        if let Some((first, later)) = requests.split_first() {
            lines.push(format!("It was asked: {}", shortened(first)));
            lines
                .extend(later.last().map(|last| format!("It was last asked: {}", shortened(last))));
        }
        if !open_items.is_empty() {
            lines.push(format!("It had still to do: {}", first_few(open_items, "; ")));
        }
        if !self.changed_files.is_empty() {
            lines.push(format!("It left uncommitted: {}", first_few(&self.changed_files, ", ")));
        }
        if !self.stops.is_empty() {
            lines.push(format!("It left broken: {}", first_few(&self.stops, "; ")));
        }
        lines
    }
}

fn first_few(items: &[String], separator: &str) -> String {
    let (shown, rest) = items.split_at(items.len().min(MAX_EARLIER_ITEMS));
    let text = shown.join(separator);
    if rest.is_empty() { text } else { format!("{text}{separator}and {} more", rest.len()) }
}

/// The first request and the last get the most room. What they leave goes to those between them,
/// the newest first.
fn request_lines(conversation: &Conversation, budget: usize) -> Vec<BriefLine> {
    let max_bytes = (budget as f64 * REQUEST_BYTES_PER_TOKEN) as usize;
    let mut lines = Vec::new();
    match conversation.requests.as_slice() {
        [] => {}
        [only] => lines.push(shorten(only, max_bytes)),
        [first, between @ .., last] => {
            let last = shorten(last, max_bytes / 3);
            let kept_for_others = between.iter().map(String::len).sum::<usize>().min(max_bytes / 3);
            let first = shorten(first, max_bytes.saturating_sub(last.len() + kept_for_others));
            let mut bytes_left = max_bytes.saturating_sub(first.len() + last.len());
            let mut shown = Vec::new();
            for request in between.iter().rev() {
                let line = shorten(request, max_bytes / 6);
                let Some(rest) = bytes_left.checked_sub(line.len()) else { break };
                bytes_left = rest;
                shown.push(line);
            }
            lines.push(first);
            let num_left_out = conversation.num_left_out + between.len() - shown.len();
            if num_left_out > 0 {
                lines.push(format!("({} left out here)", counted(num_left_out, "request")));
            }
            lines.extend(shown.into_iter().rev());
            lines.push(last);
        }
    }
    if conversation.is_partial {
        lines.push(PARTIAL_LINE.to_owned());
    }
    plain_lines(lines)
}
