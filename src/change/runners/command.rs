//! Turning selected tests into commands for a POSIX shell that stands at the repository's root.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::block_filter::{BlockFilter, BlockSelector, joined_pattern};
use super::block_tree::BlockTree;
use super::path_arguments::path_argument;
use crate::text::shell_word;

/// With more selectors than this, a command names classes or files to fit in a command line.
const MAX_SELECTORS: usize = 500;
/// Files share a pattern of titles only up to this many blocks, so that it fits in one argument.
const MAX_SHARED_PATTERNS: usize = 100;

/// A command without its selectors. Tests with equal runners share one command, and commands are
/// listed in the order of their runners.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Runner {
    name: &'static str,
    /// The folder that the command runs in.
    folder: String,
    environment: Vec<Variable>,
    words: Vec<String>,
    syntax: SelectorSyntax,
}

/// An environment variable. Its name cannot be quoted, so it must be one that a shell accepts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

/// How a runner takes its selectors, which are the texts that choose tests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SelectorSyntax {
    /// Each selector is an argument.
    Arguments,
    /// Each selector follows this option.
    Repeated(&'static str),
    /// All selectors stand in one argument, which follows `option` if there is one.
    Joined {
        option: Option<&'static str>,
        start: &'static str,
        separator: &'static str,
        end: &'static str,
    },
}

/// How one test is run.
#[derive(Clone)]
pub struct Invocation {
    runner: Runner,
    /// Without a selector, the runner runs everything that its other arguments name.
    selector: Option<String>,
    /// The selector of the test's class or file, which is used when many tests are selected.
    group_selector: Option<String>,
    /// It is set if the test is only one block of the file that the selector names.
    block: Option<SelectedBlock>,
}

#[derive(Clone)]
pub struct SelectedBlock {
    pub tree: Rc<BlockTree>,
    pub filter: BlockFilter,
    pub full_title: String,
}

/// Files that one command runs, with one pattern for the titles of their tests.
struct TitleBatch<'a> {
    option: &'static str,
    files: Vec<(&'a Invocation, &'a BlockTree)>,
    patterns: Vec<BlockSelector>,
}

impl Runner {
    /// `program` is the first words of the command, with spaces between them.
    pub fn new(name: &'static str, folder: &str, program: &str) -> Self {
        Self {
            name,
            folder: folder.to_owned(),
            environment: Vec::new(),
            words: program.split_whitespace().map(str::to_owned).collect(),
            syntax: SelectorSyntax::Arguments,
        }
    }

    pub fn arg(mut self, word: impl Into<String>) -> Self {
        self.words.push(word.into());
        self
    }

    pub fn args(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn environment(self, environment: Vec<Variable>) -> Self {
        Self { environment, ..self }
    }

    pub fn syntax(self, syntax: SelectorSyntax) -> Self {
        Self { syntax, ..self }
    }

    /// Runs everything that the arguments so far name.
    pub fn run_all(self) -> Invocation {
        Invocation { runner: self, selector: None, group_selector: None, block: None }
    }

    /// Runs one test, or everything if many are selected.
    pub fn run_test(self, selector: impl Into<String>) -> Invocation {
        Invocation { selector: Some(selector.into()), ..self.run_all() }
    }

    /// Runs one test, or its `group` if many are selected.
    pub fn run_test_in(self, group: &str, selector: String) -> Invocation {
        Invocation { group_selector: Some(group.to_owned()), ..self.run_test(selector) }
    }

    /// Runs a whole file or class.
    pub fn run_group(self, group: &str) -> Invocation {
        self.run_test_in(group, group.to_owned())
    }

    fn command_line(&self, selectors: &[&str]) -> String {
        let mut parts = Vec::new();
        for Variable { name, value } in &self.environment {
            parts.push(format!("{name}={}", shell_word(value)));
        }
        parts.extend(self.words.iter().map(|word| shell_word(word)));
        parts.extend(self.syntax.arguments(selectors).iter().map(|word| shell_word(word)));
        let command = parts.join(" ");
        if self.folder.is_empty() {
            return command;
        }
        // A subshell leaves the next command at the root.
        format!("(cd {} && {command})", shell_word(&path_argument("", &self.folder)))
    }
}

impl SelectorSyntax {
    fn arguments(self, selectors: &[&str]) -> Vec<String> {
        let mut arguments = Vec::new();
        match self {
            Self::Arguments => arguments.extend(selectors.iter().copied().map(str::to_owned)),
            Self::Repeated(option) => {
                for &selector in selectors {
                    arguments.push(option.to_owned());
                    arguments.push(selector.to_owned());
                }
            }
            Self::Joined { .. } if selectors.is_empty() => {}
            Self::Joined { option, start, separator, end } => {
                if let Some(option) = option {
                    arguments.push(option.to_owned());
                }
                arguments.push(format!("{start}{}{end}", selectors.join(separator)));
            }
        }
        arguments
    }
}

impl Invocation {
    pub fn runner_name(&self) -> &'static str {
        self.runner.name
    }

    pub fn selector(&self) -> Option<&str> {
        self.selector.as_deref()
    }

    /// Narrows the run of a whole file to one of its blocks.
    pub fn only(self, block: SelectedBlock) -> Self {
        Self { block: Some(block), ..self }
    }
}

/// The fewest commands that run all of these tests.
pub fn commands<'a>(invocations: impl Iterator<Item = &'a Invocation>) -> Vec<String> {
    let (of_blocks, others): (Vec<_>, Vec<_>) =
        invocations.partition(|invocation| invocation.block.is_some());
    let of_files = merge_blocks(&of_blocks);
    let mut by_runner: BTreeMap<&Runner, Vec<&Invocation>> = BTreeMap::new();
    for invocation in others.into_iter().chain(&of_files) {
        by_runner.entry(&invocation.runner).or_default().push(invocation);
    }
    let mut commands = Vec::new();
    for (runner, invocations) in by_runner {
        let Some(selectors) = selectors(&invocations) else {
            commands.push(runner.command_line(&[]));
            continue;
        };
        for chunk in selectors.chunks(MAX_SELECTORS) {
            commands.push(runner.command_line(chunk));
        }
    }
    commands
}

/// Turns the runs of single blocks into runs of files, with a filter where only a part is selected.
fn merge_blocks(invocations: &[&Invocation]) -> Vec<Invocation> {
    let mut by_path: BTreeMap<&str, Vec<(&Invocation, &SelectedBlock)>> = BTreeMap::new();
    for &invocation in invocations {
        if let Some(block) = &invocation.block {
            by_path.entry(&block.tree.path).or_default().push((invocation, block));
        }
    }
    let mut merged = Vec::new();
    let mut batches: Vec<TitleBatch> = Vec::new();
    for selected in by_path.values() {
        let (whole_file, SelectedBlock { tree, filter, .. }) = selected[0];
        let full_titles = selected.iter().map(|(_, block)| block.full_title.as_str()).collect();
        let selectors = tree.cover(&full_titles).and_then(|blocks| filter.selectors(tree, &blocks));
        let (Some(selectors), Some(file)) = (selectors, whole_file.selector()) else {
            merged.push(whole_file.clone());
            continue;
        };
        let Some(option) = filter.option() else {
            for BlockSelector { own: line, .. } in selectors {
                merged.push(whole_file.runner.clone().run_test_in(file, format!("{file}:{line}")));
            }
            continue;
        };
        match batches.iter_mut().find(|batch| batch.accepts(whole_file, tree, *filter)) {
            Some(batch) => {
                batch.files.push((whole_file, tree));
                batch.patterns.extend(selectors);
            }
            None => {
                batches.push(TitleBatch {
                    option,
                    files: vec![(whole_file, tree)],
                    patterns: selectors,
                });
            }
        }
    }
    for batch in batches {
        let pattern = joined_pattern(&batch.patterns);
        for (whole_file, _) in batch.files {
            let runner = whole_file.runner.clone().args([batch.option, &pattern]);
            merged.push(Invocation { runner, ..whole_file.clone() });
        }
    }
    merged
}

impl TitleBatch<'_> {
    fn accepts(&self, whole_file: &Invocation, tree: &BlockTree, filter: BlockFilter) -> bool {
        self.patterns.len() < MAX_SHARED_PATTERNS
            && self.files.iter().all(|(other, other_tree)| {
                other.runner == whole_file.runner && filter.keeps_apart(tree, other_tree)
            })
    }
}

/// The selectors for one runner's tests, or `None` if it has to run everything.
fn selectors<'a>(invocations: &[&'a Invocation]) -> Option<Vec<&'a str>> {
    let are_too_many = invocations.len() > MAX_SELECTORS;
    let all_selectors: FxHashSet<&str> =
        invocations.iter().filter_map(|invocation| invocation.selector()).collect();
    let mut selectors = Vec::new();
    for invocation in invocations {
        let group = invocation.group_selector.as_deref();
        let is_group_selected = group.is_some_and(|group| all_selectors.contains(group));
        if is_group_selected || are_too_many {
            selectors.push(group?);
        } else {
            selectors.push(invocation.selector()?);
        }
    }
    Some(selectors.into_iter().unique().collect())
}
