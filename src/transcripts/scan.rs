//! Finding the lines that matter in a transcript, at a cost that does not grow with its size.
//!
//! Three parts are read: the start, which has the first request; the end, which has what happened
//! since the last compaction; and the lines between them that an earlier scan has bookmarked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::records::{self, CREATED_TASK_OPENING, Event, SCRIPTED_PLAN_CALL};
use super::todos::{CHECKLIST_TOOL, CREATE_TOOL, LIST_TOOLS, TodoChange, UPDATE_TOOL};

const HEAD_BYTES: u64 = 512 << 10;
const TAIL_BYTES: u64 = 8 << 20;
/// The most that is read before the tail. A prompt with an image is one line of several megabytes.
const MAX_BYTES_BEFORE_TAIL: u64 = 8 << 20;
const BUFFER_BYTES: usize = 32 << 10;
/// How many messages, and how many changes to the to-do list, keep their bookmark.
const MAX_BOOKMARKS_OF_A_KIND: usize = 150;
/// The first messages always keep theirs. The first request may come after a greeting or two.
const NUM_FIRST_MESSAGES: usize = 5;

/// A line is parsed only if it has a marker. A quote that is not escaped cannot be inside a
/// string, so the text of a file or of a tool's output has none of these.
const MESSAGE_MARKERS: [&str; 5] = [
    r#""user""#,
    r#""user.message""#,
    r#""queued_command""#,
    r#""$rewindTo""#,
    r#""thread_rolled_back""#,
];
/// Hosts record a tool's result as a message of the user's, and those are most of a transcript.
const RESULT_MARKERS: [&str; 2] = [r#""tool_result""#, r#""functionResponse""#];

/// Where a scan found the lines that matter. It holds positions, and nothing of their text.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmarks {
    /// The offsets at which those lines start, in order.
    lines: Vec<u64>,
    /// The scans so far have seen every line before this offset.
    seen_up_to: u64,
}

pub struct Scan {
    /// In the order of the transcript.
    pub events: Vec<Event>,
    pub bookmarks: Bookmarks,
    /// Whether there are lines that no scan has seen.
    pub is_partial: bool,
}

pub fn scan(file: File, earlier: &Bookmarks) -> io::Result<Scan> {
    let length = file.metadata()?.len();
    let tail_start = length.saturating_sub(TAIL_BYTES);
    let mut scanner = LineScanner::new(file)?;

    scanner.bytes_left = MAX_BYTES_BEFORE_TAIL;
    scanner.read_lines(0..HEAD_BYTES.min(tail_start))?;
    let seen_up_to = earlier.seen_up_to.min(length).max(scanner.position);
    for &offset in earlier.lines.iter().filter(|&&offset| offset < tail_start) {
        scanner.read_lines(offset..offset + 1)?;
    }
    let is_partial = seen_up_to < tail_start || scanner.bytes_left == 0;

    // The tail may begin within a line. That rest is no JSON, so it is passed over.
    scanner.bytes_left = TAIL_BYTES;
    scanner.read_lines(tail_start..length)?;
    let bookmarks = Bookmarks {
        lines: lines_to_bookmark(&scanner.found),
        seen_up_to: if is_partial { seen_up_to } else { length },
    };
    let events = scanner.found.into_iter().map(|found| found.event).collect();
    Ok(Scan { events, bookmarks, is_partial })
}

struct FoundEvent {
    line_offset: u64,
    event: Event,
}

/// Reads lines forwards only, so that none is read twice.
struct LineScanner {
    reader: BufReader<File>,
    /// Each of these starts with a quote, so the search skips quickly over other text.
    markers: AhoCorasick,
    scripted_plan_call: Finder<'static>,
    position: u64,
    bytes_left: u64,
    found: Vec<FoundEvent>,
}

impl LineScanner {
    fn new(file: File) -> io::Result<Self> {
        let list_tools = LIST_TOOLS.iter().map(|(name, _)| *name);
        let todo_tools = list_tools.chain([CREATE_TOOL, UPDATE_TOOL, CHECKLIST_TOOL]);
        let mut markers: Vec<String> = Vec::new();
        markers.extend(MESSAGE_MARKERS.into_iter().chain(RESULT_MARKERS).map(str::to_owned));
        markers.extend(todo_tools.map(|name| format!("\"{name}\"")));
        markers.push(format!("\"{CREATED_TASK_OPENING}"));
        // This kind of match lets the search use vector instructions.
        let markers = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(markers);
        Ok(Self {
            reader: BufReader::with_capacity(BUFFER_BYTES, file),
            markers: markers.map_err(io::Error::other)?,
            scripted_plan_call: Finder::new(SCRIPTED_PLAN_CALL),
            position: 0,
            bytes_left: 0,
            found: Vec::new(),
        })
    }

    /// Reads the lines that start in a range, until `bytes_left` is used up.
    fn read_lines(&mut self, starts: Range<u64>) -> io::Result<()> {
        if self.position < starts.start {
            self.position = self.reader.seek(SeekFrom::Start(starts.start))?;
        }
        let mut line = Vec::new();
        while self.position < starts.end {
            line.clear();
            let mut limited = self.reader.by_ref().take(self.bytes_left);
            let num_bytes = limited.read_until(b'\n', &mut line)? as u64;
            if num_bytes == 0 {
                break;
            }
            if self.may_matter(&line) {
                self.parse(&line);
            }
            self.position += num_bytes;
            self.bytes_left -= num_bytes;
        }
        Ok(())
    }

    fn may_matter(&self, line: &[u8]) -> bool {
        let mut has_message = false;
        let mut has_result = false;
        for marker in self.markers.find_iter(line) {
            let index = marker.pattern().as_usize();
            if index < MESSAGE_MARKERS.len() {
                has_message = true;
            } else if index < MESSAGE_MARKERS.len() + RESULT_MARKERS.len() {
                has_result = true;
            } else {
                return true;
            }
        }
        (has_message && !has_result) || self.scripted_plan_call.find(line).is_some()
    }

    /// A line that is no JSON is normal, since the host may be in the middle of writing it.
    fn parse(&mut self, line: &[u8]) {
        let text = String::from_utf8_lossy(line);
        let Ok(record) = serde_json::from_str(text.trim_start_matches('\u{feff}')) else { return };
        for event in records::events_in(&record) {
            self.found.push(FoundEvent { line_offset: self.position, event });
        }
    }
}

/// The first messages and the last, and the changes since the to-do list was last written whole.
fn lines_to_bookmark(found: &[FoundEvent]) -> Vec<u64> {
    let mut message_lines = Vec::new();
    let mut todo_lines = Vec::new();
    for FoundEvent { line_offset, event } in found {
        match event {
            Event::Todo(TodoChange::Replace(_)) => todo_lines = vec![*line_offset],
            Event::Todo(_) => todo_lines.push(*line_offset),
            _ => message_lines.push(*line_offset),
        }
    }
    let mut lines = Vec::new();
    lines.extend(message_lines.iter().take(NUM_FIRST_MESSAGES));
    lines.extend(message_lines.iter().rev().take(MAX_BOOKMARKS_OF_A_KIND));
    lines.extend(todo_lines.iter().rev().take(MAX_BOOKMARKS_OF_A_KIND));
    lines.sort_unstable();
    lines.dedup();
    lines
}
