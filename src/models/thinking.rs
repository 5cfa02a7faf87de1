//! Separating a model's answer from the `<think>` block that some servers leave in front of it.

const OPENING_TAG: &str = "<think>";
const CLOSING_TAG: &str = "</think>";

/// What has become known of an answer while it arrives.
pub enum Progress<'a> {
    Text(&'a str),
    /// The text so far has turned out to be reasoning, and the answer starts again.
    Restart,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    /// Nothing has arrived but space, whole blocks, and perhaps the start of an opening tag.
    #[default]
    Start,
    InBlock,
    InAnswer,
}

/// Takes a reply in pieces, which may end in the middle of a tag.
///
/// A block counts only at the start of a reply, since an answer about code may quote the tags.
#[derive(Default)]
pub struct ThinkFilter {
    /// What has arrived since the last tag.
    text: String,
    place: Place,
    has_seen_tag: bool,
}

impl ThinkFilter {
    pub fn push(&mut self, piece: &str, on_progress: &mut dyn FnMut(Progress)) {
        let mut shown_bytes = if self.place == Place::InAnswer { self.text.len() } else { 0 };
        let earliest_tag = self.text.len().saturating_sub(CLOSING_TAG.len());
        let mut search_start = self.text.floor_char_boundary(earliest_tag);
        self.text += piece;
        loop {
            if self.place == Place::Start {
                self.leave_start();
                search_start = 0;
            }
            let block_end = match self.place {
                Place::Start => return,
                Place::InBlock => self.find_closing_tag(search_start),
                Place::InAnswer => self.end_of_unopened_block(search_start),
            };
            let Some(block_end) = block_end else { break };
            if shown_bytes > 0 {
                on_progress(Progress::Restart);
                shown_bytes = 0;
            }
            self.text.drain(..block_end + CLOSING_TAG.len());
            self.place = Place::Start;
        }
        if self.place == Place::InAnswer {
            on_progress(Progress::Text(&self.text[shown_bytes..]));
        }
    }

    /// The answer is empty if the reply ended inside a block.
    pub fn into_answer(self) -> String {
        if self.place == Place::InAnswer { self.text } else { String::new() }
    }

    /// Decides whether a block or the answer comes next, if enough has arrived to tell.
    fn leave_start(&mut self) {
        self.text = self.text.trim_start().to_owned();
        if self.text.starts_with(OPENING_TAG) {
            self.place = Place::InBlock;
            self.has_seen_tag = true;
        } else if !OPENING_TAG.starts_with(&self.text) {
            self.place = Place::InAnswer;
        }
    }

    fn find_closing_tag(&self, start: usize) -> Option<usize> {
        self.text[start..].find(CLOSING_TAG).map(|offset| start + offset)
    }

    /// Some chat templates put the opening tag in the prompt, so the reply only closes the block.
    fn end_of_unopened_block(&mut self, start: usize) -> Option<usize> {
        if self.has_seen_tag {
            return None;
        }
        let end = self.find_closing_tag(start)?;
        self.has_seen_tag = true;
        let before = &self.text[..end];
        let is_in_code_block = before.matches("```").count() % 2 == 1;
        let last_line = before.rsplit('\n').next().unwrap_or(before);
        let is_in_quotes =
            ['`', '"'].into_iter().any(|quote| last_line.matches(quote).count() % 2 == 1);
        let is_quoted = is_in_code_block || is_in_quotes || before.contains(OPENING_TAG);
        if is_quoted { None } else { Some(end) }
    }
}
