//! The commands by which an agent can keep what the user has said: a correction, or a new rule.
//! Nothing is written here, not even a note that a command was proposed.

use itertools::Itertools;

use super::standing_rules::{self, StatedRule};
use crate::error::Result;
use crate::guidance::section::{MAX_LINE_BYTES, section};
use crate::guidance::session::Session;
use crate::index::{Index, lookup};
use crate::memory::anchors;
use crate::memory::corrections::Proposal;
use crate::memory::search::Search;
use crate::text::globs::is_glob;
use crate::text::{secrets, shell_word, words};

const MAX_RULES: usize = 5;
const MAX_ANCHORS_OF_A_KIND: usize = 3;
/// How many of the memories with similar words are compared with a rule.
const MAX_COMPARED_MEMORIES: usize = 10;
/// After a plain word, these show that it is the name of a folder.
const FOLDER_WORDS: [&str; 3] = ["folder", "directory", "dir"];

#[derive(Default)]
pub struct Proposals {
    corrections: Vec<Proposal>,
    rule_commands: Vec<String>,
}

impl Proposals {
    /// Corrections are sought in `opening`, the start of the prompt, and rules in all of it.
    pub fn new(session: &Session, prompt: &str, opening: &str) -> Result<Self> {
        // A subagent's prompt was written by another agent, which does not speak for the user.
        if session.is_subagent() {
            return Ok(Self::default());
        }
        let mut corrections =
            session.ledger.detect_correction(&secrets::redact(opening), session.id)?;
        let mut rule_commands = Vec::new();
        for mut rule in standing_rules::find(prompt).into_iter().take(MAX_RULES) {
            rule.text = secrets::redact(&rule.text).into_owned();
            if let Some(id) = memory_that_says(session, &rule)? {
                // To repeat a rule is not to correct it.
                corrections.retain(|proposal| proposal.target_id != id);
                continue;
            }
            let is_correction = !corrections.is_empty()
                && !session.ledger.detect_correction(&rule.text, session.id)?.is_empty();
            if !is_correction {
                rule_commands.push(command_to_add(session.index, &rule)?);
            }
        }
        Ok(Self { corrections, rule_commands })
    }

    pub fn corrects(&self, memory_id: &str) -> bool {
        self.corrections.iter().any(|proposal| proposal.target_id == memory_id)
    }

    pub fn sections(&self) -> String {
        let corrections = self.corrections.iter().map(describe_correction);
        let rules = self.rule_commands.iter().cloned();
        section("this seems to correct a memory; if so, run", &whole_lines(corrections))
            + &section(
                "this seems to state a standing rule; if so, keep it with",
                &whole_lines(rules),
            )
    }
}

/// A section cuts long lines, and a command that is cut within its quotes is not safe to run.
fn whole_lines(commands: impl Iterator<Item = String>) -> Vec<String> {
    commands.filter(|command| command.len() <= MAX_LINE_BYTES).unique().collect()
}

/// The command may repeat the memory's words, so marks such as `imported` go first.
fn describe_correction(proposal: &Proposal) -> String {
    match &proposal.marks {
        Some(marks) => format!("({marks}) {}", proposal.command()),
        None => proposal.command(),
    }
}

/// The id of a memory in force that says the same as the rule.
fn memory_that_says(session: &Session, rule: &StatedRule) -> Result<Option<String>> {
    let limit = MAX_COMPARED_MEMORIES;
    let search = Search { text: &rule.text, session: session.id, limit, ..Search::default() };
    let mut memories = session.ledger.search(&search)?.hits.into_iter().map(|hit| hit.memory);
    Ok(memories.find(|memory| rule.is_said_by(&memory.title)).map(|memory| memory.id))
}

fn command_to_add(index: Index, rule: &StatedRule) -> Result<String> {
    let mut command = format!("loom memory add --type {}", rule.memory_type);
    if rule.is_for_all_projects {
        command += " --scope user";
    } else {
        for path in named_paths(index, &rule.text) {
            command += &format!(" --file {}", shell_word(&path));
        }
        for symbol in named_symbols(index, &rule.text)? {
            command += &format!(" --symbol {}", shell_word(&symbol));
        }
    }
    if rule.text.starts_with('-') {
        command += " --";
    }
    Ok(format!("{command} {}", shell_word(&rule.text)))
}

/// The files, folders and globs in `text` that `--file` would accept.
fn named_paths(index: Index, text: &str) -> Vec<String> {
    let written_words: Vec<&str> = text.split_whitespace().collect();
    let mut paths = Vec::new();
    for (position, written) in written_words.iter().enumerate() {
        let word = without_punctuation(written);
        let next_word = written_words.get(position + 1).map(|next| without_punctuation(next));
        let is_written_as_path = word.contains(['/', '.'])
            || written.starts_with('`')
            || next_word.is_some_and(|next| FOLDER_WORDS.contains(&next));
        // A lone `*` or `/` is a sign in the sentence, and would cover the whole repository.
        let has_name = word.contains(char::is_alphanumeric);
        if !is_written_as_path || !has_name || (is_glob(word) && !word.contains(['/', '.'])) {
            continue;
        }
        if let Ok(found) = anchors::for_user_input(index, &[], &[word.to_owned()]) {
            paths.extend(found.iter().filter_map(|anchor| anchor.pattern()));
        }
    }
    paths.retain(|path| !path.is_empty() && !path.starts_with('-'));
    paths.into_iter().unique().take(MAX_ANCHORS_OF_A_KIND).collect()
}

fn without_punctuation(word: &str) -> &str {
    let start = word.trim_start_matches(['`', '"', '\'', '(', '@']);
    start.trim_end_matches(['`', '"', '\'', ')', '.', ',', ';', ':', '!', '?'])
}

/// The names in `text` that are written as code and have exactly one definition.
fn named_symbols(index: Index, text: &str) -> Result<Vec<String>> {
    let mut symbols = Vec::new();
    for name in words::code_words(text).filter(|name| !name.contains('/')).unique() {
        // Looking up an unknown name is slow, since its error suggests similar ones.
        let last_part = name.rsplit(['.', ':']).next().unwrap_or(name);
        if lookup::is_known_name(index, last_part)? && lookup::one_definition(index, name).is_ok() {
            symbols.push(name.to_owned());
        }
    }
    symbols.truncate(MAX_ANCHORS_OF_A_KIND);
    Ok(symbols)
}
