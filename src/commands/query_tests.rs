//! `loom query tests`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{
    CertaintyCounts, Command, Output, Page, Row, Status, Text, TextKind, WithNotices, positional,
};
use super::shared::RevisionArgs;
use crate::change::test_selection::{self, ChainLink, Reach, Test};
use crate::error::{Error, Kind, Result};
use crate::index::lookup::{self, PathOrSymbol};
use crate::index::subjects::{self, OutsideSubject, Subject};
use crate::index::{Certainty, Index};

/// How many tests are shown without `--limit`.
const DEFAULT_ROWS: usize = 50;

pub fn commands() -> Vec<Command> {
    let command = Command::reading("query tests", list)
        .example("loom query tests price_of")
        .example("loom query tests price_of --why --limit 3")
        .example("loom query tests shop/cart.py --command");
    vec![command]
}

/// List the tests that reach a symbol, a file or a change, the likeliest to fail first.
///
/// A test is listed as possible, and not as certain, if a step on its way may not be taken, such as
/// one to an override. `--why` shows the steps. `verify` names only the nearest tests, and this
/// lists them all.
#[derive(Deserialize, JsonSchema)]
struct TestsArgs {
    /// A symbol, a file, a folder, a package or a library's symbol. Without one, the tests of the
    /// change are listed.
    #[schemars(transform = positional)]
    target: Option<String>,
    #[serde(flatten)]
    revisions: RevisionArgs,
    /// List only the tests that certainly reach the code.
    certain: bool,
    /// Print only the commands that run the tests from the repository's root. The exit status is 2
    /// if a test has no known runner.
    command: bool,
    /// Show the chain from each test to the code, with the reason for each possible step.
    why: bool,
    /// Take only this many tests, with the commands that run exactly those. Without it, 50 are
    /// shown and the commands run all.
    limit: Option<usize>,
    /// The number of tests to skip first.
    #[schemars(extend("default" = 0))]
    offset: usize,
}

#[derive(Serialize)]
struct TestList {
    #[serde(flatten)]
    page: Page<TestRow>,
    commands: Vec<String>,
    /// Whether the commands run only the tests of the page.
    #[serde(skip)]
    is_limited: bool,
    /// Sentences that say that every test is affected, or what loom could not follow to a test.
    notes: Vec<String>,
    /// What the tests reach, if that is not the repository's.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<OutsideSubject>,
    #[serde(flatten)]
    counts: CertaintyCounts,
    /// With `--command`, this is printed in place of the list.
    #[serde(flatten)]
    script: Option<Script>,
}

#[derive(Serialize)]
struct TestRow {
    #[serde(flatten)]
    test: Test,
    runner: Option<&'static str>,
    selector: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<Vec<ChainLink>>,
}

#[derive(Serialize)]
struct Script {
    text: String,
    #[serde(skip)]
    runs_every_test: bool,
}

fn list(index: Index, args: TestsArgs) -> Result<WithNotices<TestList>> {
    let reach = if args.certain { Reach::Certain } else { Reach::All };
    let mut target = None;
    let mut notices = Vec::new();
    if let Some(input) = &args.target {
        let found = subjects::find(index, input, lookup::path_or_symbol)?;
        target = Some(found.subject);
        notices = found.notices;
    }
    let mut subject = None;
    let mut tests = match target {
        Some(Subject::Outside(outside)) => {
            test_selection::of_uses(index, &subject.insert(*outside).uses, reach)?
        }
        Some(Subject::InRepository(PathOrSymbol::Path(path))) => {
            test_selection::of_path(index, &path, reach)?
        }
        Some(Subject::InRepository(PathOrSymbol::Definitions(definitions))) => {
            let ids: Vec<i64> = definitions.iter().map(|definition| definition.id).collect();
            test_selection::of_symbols(index, &ids, reach)?
        }
        None => {
            let change = args.revisions.change(index)?;
            notices.clone_from(&change.notices);
            test_selection::of_change(index, &change, reach)?
        }
    };

    let counts = CertaintyCounts::of(tests.all.iter().map(|test| test.certainty));
    let total = tests.all.len();
    let mut num_to_skip = args.offset;
    if let Some(limit) = args.limit {
        tests.all = tests.all.into_iter().skip(args.offset).take(limit).collect();
        num_to_skip = 0;
    }
    let commands = tests.commands();
    let notes = tests.notes();
    let mut script = None;
    if args.command {
        let without_runner = tests.without_runner();
        script = Some(Script::new(&commands, without_runner.as_deref())?);
        notices.extend(without_runner);
        notices.extend(notes.iter().cloned());
    }

    let mut rows = Vec::new();
    let listed_tests = std::mem::take(&mut tests.all).into_iter().skip(num_to_skip);
    for test in listed_tests.take(args.limit.unwrap_or(DEFAULT_ROWS)) {
        let chain = if args.why { Some(tests.chain(index, &test)?) } else { None };
        let selector = test.selector().to_owned();
        rows.push(TestRow { runner: test.runner(), selector, test, chain });
    }
    let page = Page { total, rows, offset: args.offset };
    let is_limited = args.limit.is_some();
    let list = TestList { page, commands, is_limited, notes, subject, counts, script };
    Ok(list.with_notices(notices))
}

impl Script {
    /// `without_runner` is the sentence that names the tests which the commands leave out.
    fn new(commands: &[String], without_runner: Option<&str>) -> Result<Self> {
        // An empty script would pass for a successful run of those tests.
        if let Some(message) = without_runner
            && commands.is_empty()
        {
            return Err(Error::new(Kind::NotFound, message).with_hint(
                "list them without --command, and run them as the project's documentation says",
            ));
        }
        Ok(Self {
            text: commands.iter().map(|command| format!("{command}\n")).collect(),
            runs_every_test: without_runner.is_none(),
        })
    }
}

impl Output for TestList {
    fn write(&self, text: &mut Text) {
        if let Some(script) = &self.script {
            text.raw(&script.text);
            return;
        }
        match &self.subject {
            Some(subject) => text.line(format!("{}: {}", subject.heading(), self.counts)),
            None => text.line(self.counts.to_string()),
        }
        for note in &self.notes {
            text.line(note);
        }
        self.page.write(text);
        if self.is_limited {
            for command in &self.commands {
                text.line(format!("test: {command}"));
            }
        } else if !self.commands.is_empty() {
            text.line("--command prints what runs them");
        }
    }

    fn status(&self) -> Status {
        match &self.script {
            Some(script) if !script.runs_every_test => Status::Incomplete,
            _ => Status::Success,
        }
    }

    fn text_kind(&self) -> TextKind {
        if self.script.is_some() { TextKind::Data } else { TextKind::Report }
    }
}

impl Row for TestRow {
    fn write(&self, text: &mut Text) {
        let Test { path, line, name, .. } = &self.test;
        match name {
            Some(name) => text.line(format!("{path}:{line} {name}")),
            None => text.line(format!("{path}:{line}")),
        }
        let Some(chain) = &self.chain else { return };
        text.indented(1, |text| {
            for link in chain {
                text.line(link.to_string());
            }
            if chain.is_empty() && self.test.certainty == Certainty::Observed {
                text.line("a traced run saw it run the code");
            }
        });
    }

    fn certainty(&self) -> Certainty {
        self.test.certainty
    }
}
