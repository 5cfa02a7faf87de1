//! A Markdown file as its front matter and a tree of headings, paragraphs and list items.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::text::collapse_whitespace;

/// Items that are nested more deeply count as being at this depth.
const MAX_LIST_DEPTH: usize = 8;

/// The instructions that `loom install` writes, which are not the team's.
static INSTALLED_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!-- loom:start -->.*?<!-- loom:end -->").expect("the pattern is valid")
});

pub struct Document {
    front_matter: Vec<String>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    Heading(usize),
    Paragraph,
    Item,
    TableRow,
}

pub struct Block {
    pub kind: BlockKind,
    pub line: u32,
    /// Its words on one line. Code keeps its backticks, and other markup is left out.
    pub text: String,
    /// The items of the list that is nested in this item, or that follows this paragraph's colon.
    pub items: Vec<Block>,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let line_breaks_of = |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count());
        let text = INSTALLED_BLOCK.replace_all(text, line_breaks_of);
        let (front_matter, body) = split_front_matter(&text);
        let num_lines_before = text[..text.len() - body.len()].matches('\n').count();
        Self {
            front_matter: front_matter.lines().map(str::to_owned).collect(),
            blocks: parse_blocks(body, num_lines_before as u32 + 1),
        }
    }

    /// The values of a key in the front matter: one, or those of a list in any spelling.
    ///
    /// This is not read as YAML, since Cursor writes `globs: *.ts,*.tsx`, which YAML forbids.
    pub fn values(&self, key: &str) -> Vec<String> {
        let mut lines = self.front_matter.iter();
        let first_line = lines.find_map(|line| {
            let (name, value) = line.split_once(':')?;
            if name.trim_end().eq_ignore_ascii_case(key) { Some(value) } else { None }
        });
        let Some(first_line) = first_line else { return Vec::new() };
        let later_lines =
            lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']']));

        let mut values = Vec::new();
        for line in std::iter::once(first_line).chain(later_lines.map(String::as_str)) {
            let line = line.split_once(" #").map_or(line, |(value, _comment)| value).trim();
            let line = line.strip_prefix("- ").unwrap_or(line);
            for value in split_outside_braces(line.trim_matches(['[', ']'])) {
                values.push(value.trim().trim_matches(['"', '\'']).to_owned());
            }
        }
        values.retain(|value| !value.is_empty());
        values
    }
}

impl Block {
    /// Its text, followed by that of all the items under it.
    pub fn text_with_items(&self) -> String {
        if self.items.is_empty() {
            return self.text.clone();
        }
        let items: Vec<String> = self.items.iter().map(Self::text_with_items).collect();
        let items: Vec<&str> = items.iter().map(|item| item.trim_end_matches(['.', ';'])).collect();
        let separator = if self.text.ends_with([':', '.']) { " " } else { ": " };
        format!("{}{separator}{}", self.text, items.join("; "))
    }
}

/// The front matter, which is empty if there is none, and the rest of the text.
fn split_front_matter(text: &str) -> (&str, &str) {
    let Some((first_line, rest)) = text.trim_start().split_once('\n') else { return ("", text) };
    if first_line.trim_end() != "---" {
        return ("", text);
    }
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == "---" {
            return (&rest[..length], &rest[length + line.len()..]);
        }
        length += line.len();
    }
    ("", text)
}

/// Splits at commas, except for those of a glob such as `*.{ts,tsx}`.
fn split_outside_braces(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    })
}

fn parse_blocks(text: &str, first_line: u32) -> Vec<Block> {
    let line_breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let mut builder = TreeBuilder::default();
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let num_lines_before = line_breaks.partition_point(|&offset| offset < range.start);
        builder.take(event, first_line + num_lines_before as u32);
    }
    builder.finished
}

#[derive(Default)]
struct TreeBuilder {
    finished: Vec<Block>,
    /// The blocks that have started and not ended, the outermost first.
    open: Vec<Block>,
    /// For each tag that is open, whether it has started a block.
    open_tags: Vec<bool>,
    is_in_code_block: bool,
    /// Text that is struck through no longer holds.
    is_struck_through: bool,
    /// Whether the last finished block is a paragraph that introduces the list which follows.
    has_lead_in: bool,
}

impl TreeBuilder {
    fn take(&mut self, event: Event, line: u32) {
        match event {
            Event::Start(Tag::Strikethrough) => self.is_struck_through = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck_through = false,
            _ if self.is_struck_through => {}
            Event::Start(tag) => self.start(&tag, line),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if !self.is_in_code_block => self.append(&text),
            Event::Code(code) => self.append(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => self.append("\n"),
            // Prose often has a placeholder such as `<name>` without backticks.
            Event::InlineHtml(html) if !html.starts_with("<!--") => self.append(&html),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag, line: u32) {
        let kind = match tag {
            Tag::Heading { level, .. } => Some(BlockKind::Heading(*level as usize)),
            Tag::Paragraph if self.open.is_empty() => Some(BlockKind::Paragraph),
            Tag::Item if self.open.len() < MAX_LIST_DEPTH => Some(BlockKind::Item),
            Tag::TableHead | Tag::TableRow => Some(BlockKind::TableRow),
            _ => None,
        };
        match tag {
            Tag::CodeBlock(_) => {
                self.is_in_code_block = true;
                self.has_lead_in &= !self.open.is_empty();
            }
            Tag::Paragraph | Tag::Item | Tag::TableCell => self.append("\n"),
            _ => {}
        }
        self.open_tags.push(kind.is_some());
        if let Some(kind) = kind {
            self.open.push(Block { kind, line, text: String::new(), items: Vec::new() });
        }
    }

    fn end(&mut self, tag: TagEnd) {
        self.is_in_code_block = false;
        if matches!(tag, TagEnd::List(_)) && self.open.is_empty() {
            self.has_lead_in = false;
        }
        if self.open_tags.pop() != Some(true) {
            return;
        }
        let Some(mut block) = self.open.pop() else { return };
        block.text = collapse_whitespace(&block.text);
        if let Some(parent) = self.open.last_mut() {
            parent.items.push(block);
        } else if block.kind == BlockKind::Item
            && self.has_lead_in
            && let Some(lead_in) = self.finished.last_mut()
        {
            lead_in.items.push(block);
        } else {
            self.has_lead_in = block.kind == BlockKind::Paragraph && is_lead_in(&block.text);
            self.finished.push(block);
        }
    }

    fn append(&mut self, text: &str) {
        if let Some(block) = self.open.last_mut() {
            block.text.push_str(text);
        }
    }
}

/// Whether a paragraph is unfinished without the list after it, as "Never:" or a bold label is.
fn is_lead_in(text: &str) -> bool {
    !text.ends_with(['.', '!', '?', '。', ')', '`'])
}
