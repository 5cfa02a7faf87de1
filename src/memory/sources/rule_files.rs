//! The rules in a file that is written for agents, such as `AGENTS.md`.
//!
//! Such a file also has descriptions, listings of commands and examples, which are left out.

use super::document::{Block, BlockKind, Document};
use super::passage::{MAX_BODY_BYTES, MAX_TITLE_BYTES, Passage, Reach};
use super::wording::{self, has_phrase, is_directive, sentences, starts_with_phrase};
use crate::memory::vocabulary::MemoryType;
use crate::text::clip;
use crate::text::paths::{extension_of, file_name, folder_of};

/// The names, in lower case, of the files whose rules hold for the folder that they are in.
const FILE_NAMES: [&str; 11] = [
    "agents.md",
    "agent.md",
    "agents.override.md",
    "claude.md",
    "claude.local.md",
    "gemini.md",
    "qwen.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
];
/// The folders in which every Markdown file holds rules.
const FOLDERS: [&str; 6] = [
    "/.claude/rules/",
    "/.cursor/rules/",
    "/.github/instructions/",
    "/.windsurf/rules/",
    "/.roo/rules/",
    "/.clinerules/",
];
/// The keys under which Cursor, Claude Code and Copilot list the files that a rule is for.
const GLOB_KEYS: [&str; 3] = ["globs", "paths", "applyTo"];
const GLOBS_OF_EVERY_FILE: [&str; 3] = ["*", "**", "**/*"];

/// Under a heading with one of these, a plain statement is a rule too.
const RULE_HEADINGS: &str = "rule*|convention*|guideline*|constraint*|invariant*|polic*|style|\
    gotcha*|pitfall*|important|principle*|standards|requirements";
/// Each item under such a heading or label is something not to do.
const FORBIDDING_LABELS: &str = "donts|what not to|not to do|things to avoid|what to avoid|\
    anti pattern*|antipattern*|common mistakes|bad|wrong|incorrect";
const MAX_FORBIDDING_LABEL_WORDS: usize = 5;
const MIN_RULE_WORDS: usize = 3;

pub fn is_rule_file(path: &str) -> bool {
    let path = format!("/{}", path.to_lowercase());
    let is_markdown = matches!(extension_of(&path), "md" | "mdc");
    FILE_NAMES.contains(&file_name(&path))
        || (is_markdown && FOLDERS.iter().any(|folder| path.contains(folder)))
}

pub fn passages(path: &str, document: &Document) -> Vec<Passage> {
    let mut collector = Collector { reach: reach_of(path, document), passages: Vec::new() };
    let mut section = Context { heading: "", prefix: "", takes_statements: true };
    for block in &document.blocks {
        match block.kind {
            BlockKind::Heading(level) => section = Context::under_heading(&block.text, level),
            _ => collector.visit(block, section),
        }
    }
    collector.passages
}

fn reach_of(path: &str, document: &Document) -> Reach {
    // A host's own folder, such as `.cursor`, belongs to the folder that holds it.
    let folders = folder_of(path).split('/').take_while(|name| !name.starts_with('.'));
    let folder = if is_rule_file(path) { folders.collect::<Vec<_>>().join("/") } else { "".into() };
    let globs: Vec<String> = GLOB_KEYS.iter().flat_map(|key| document.values(key)).collect();
    let always_applies =
        document.values("alwaysApply").iter().any(|value| value.eq_ignore_ascii_case("true"));
    let is_for_every_file =
        always_applies || globs.iter().any(|glob| GLOBS_OF_EVERY_FILE.contains(&glob.as_str()));

    if !is_for_every_file && !globs.is_empty() {
        Reach::Globs { folder, globs }
    } else if !folder.is_empty() {
        Reach::Folder(folder)
    } else if !is_for_every_file && extension_of(path).eq_ignore_ascii_case("mdc") {
        Reach::OnRequest
    } else {
        Reach::Everywhere
    }
}

/// What the headings and the labels above a block say about it.
#[derive(Clone, Copy)]
struct Context<'a> {
    heading: &'a str,
    /// The words that an item would be misread without, such as "Never" or "When testing".
    prefix: &'a str,
    takes_statements: bool,
}

impl<'a> Context<'a> {
    fn under_heading(heading: &'a str, level: usize) -> Self {
        let is_needed = is_forbidding_label(heading) || starts_with_phrase(heading, "when|before");
        Self {
            heading,
            prefix: if is_needed { heading } else { "" },
            takes_statements: level == 1 || has_phrase(heading, RULE_HEADINGS),
        }
    }
}

struct Collector {
    reach: Reach,
    passages: Vec<Passage>,
}

impl Collector {
    fn visit(&mut self, block: &Block, context: Context) {
        if !matches!(block.kind, BlockKind::Paragraph | BlockKind::Item) {
            return;
        }
        if block.items.is_empty() {
            self.take_if_rule(block, context);
            return;
        }
        let lead_in = sentences(&block.text).pop().unwrap_or_default();
        let mut inner = context;
        if is_forbidding_label(lead_in) {
            inner.prefix = lead_in;
        } else if needs_its_items(lead_in, &block.items) {
            self.take(block, &block.text_with_items(), context);
            return;
        } else if wording::is_condition(lead_in) && !lead_in.ends_with('.') {
            inner.prefix = lead_in;
        } else if wording::speaks_of_itself(lead_in) && !lead_in.ends_with('.') {
            return;
        } else {
            self.take_if_rule(block, context);
        }
        for item in &block.items {
            self.visit(item, inner);
        }
    }

    fn take_if_rule(&mut self, block: &Block, context: Context) {
        let mut sentences = sentences(&block.text);
        // A sentence that ends in a colon is nothing without the example or the list after it.
        let lead_in = sentences.pop_if(|sentence| sentence.ends_with([':', '：']));
        if let Some(lead_in) = lead_in.filter(|lead_in| stands_alone(lead_in)) {
            sentences.push(lead_in.trim_end_matches([':', '：']));
        }
        sentences.retain(|sentence| !starts_with_phrase(sentence, "below are|below is"));
        let text = sentences.join(" ");
        let is_item = block.kind == BlockKind::Item;
        if is_item && is_forbidding_label(context.prefix) && !text.is_empty() {
            self.take(block, &text, context);
            return;
        }
        let is_label = !block.items.is_empty() && !wording::is_emphatic(&text);
        if !wording::has_enough_words(&text, MIN_RULE_WORDS)
            || is_listing(&text)
            || (is_label && !text.ends_with('.'))
        {
            return;
        }
        let is_stated_rule = is_item && context.takes_statements && wording::is_statement(&text);
        if is_stated_rule || sentences.iter().any(|sentence| is_directive(sentence)) {
            self.take(block, &text, context);
        }
    }

    fn take(&mut self, block: &Block, text: &str, context: Context) {
        let prefix = context.prefix.trim_end_matches([':', ' ']);
        let would_negate_twice = is_forbidding_label(prefix) && wording::forbids(text);
        let text = if prefix.is_empty() || block.kind != BlockKind::Item || would_negate_twice {
            text.to_owned()
        } else {
            format!("{prefix}: {text}")
        };
        let title = title_of(&text);
        let body = if title != text {
            clip(&text, MAX_BODY_BYTES)
        } else if context.heading.is_empty() {
            String::new()
        } else {
            format!("Under the heading: {}", clip(context.heading, MAX_TITLE_BYTES))
        };
        self.passages.push(Passage {
            memory_type: MemoryType::Constraint,
            line: block.line,
            title,
            body,
            reach: self.reach.clone(),
            ..Passage::default()
        });
    }
}

/// A text that is too long for a title is taken from its first order on.
fn title_of(text: &str) -> String {
    if text.len() <= MAX_TITLE_BYTES {
        return text.to_owned();
    }
    let sentences = sentences(text);
    let first_order = sentences.iter().position(|sentence| is_directive(sentence)).unwrap_or(0);
    wording::leading_sentences(&sentences[first_order..].join(" "), MAX_TITLE_BYTES)
}

/// Whether it is a label such as "Do NOT:" or "Anti-patterns", and not a rule of its own.
fn is_forbidding_label(text: &str) -> bool {
    let words = wording::plain_words(text);
    let ends_in_prohibition = words.last().is_some_and(|last| {
        ["not", "never", "dont", "avoid", "forbidden", "prohibited"].contains(&last.as_str())
    });
    // "Dos and don'ts" has both kinds of item.
    let is_mixed = has_phrase(text, "and|vs|or") || text.contains(['/', '&']);
    words.len() <= MAX_FORBIDDING_LABEL_WORDS
        && !is_mixed
        && (ends_in_prohibition || has_phrase(text, FORBIDDING_LABELS))
}

/// Whether a lead-in and its items make one rule, as "Use a partial when:" does with its cases.
/// Otherwise it only introduces items that stand alone.
fn needs_its_items(lead_in: &str, items: &[Block]) -> bool {
    let lacks_subject = |item: &Block| starts_with_phrase(&item.text, "must|should");
    if lead_in.to_lowercase().ends_with(" when:") || items.iter().all(lacks_subject) {
        return true;
    }
    let is_rule = |item: &Block| is_directive(&item.text) && !is_listing(&item.text);
    let num_rules = items.iter().filter(|item| is_rule(item)).count();
    is_directive(lead_in)
        && lead_in.ends_with(':')
        && (wording::forbids(lead_in) || 2 * num_rules <= items.len())
}

/// Whether a sentence that ends in a colon says enough without what follows it.
fn stands_alone(lead_in: &str) -> bool {
    const POINTERS: &str = "this|these|following|follows|below|like|example|instead|such as|here";
    wording::is_emphatic(lead_in)
        && wording::has_enough_words(lead_in, 2 * MIN_RULE_WORDS)
        && !has_phrase(lead_in, POINTERS)
}

/// Whether it only says what a command or a file is for, as "`make test` - Run the tests" and
/// "Run the tests: `make test`" do.
fn is_listing(text: &str) -> bool {
    let pieces: Vec<&str> = text.split('`').map(str::trim).collect();
    let is_listed = match &pieces[..] {
        ["", _, description, ..] if description.starts_with(['-', '–', '—', ':', '#', '(']) => {
            true
        }
        [label, _, "" | "."] => label.ends_with([':', '-', '–', '—']),
        _ => false,
    };
    is_listed && !has_phrase(text, "never|must|do not|dont")
}
