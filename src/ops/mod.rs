//! The one registry of operations, and the one way to run them.
//!
//! An operation is defined once: its name, help, typed parameters, and either a query file or a
//! function. Every front end is generated from that. Nothing here prints.

mod answer;
mod asking;
mod changes;
mod commands;
mod diagrams;
mod doctor;
mod findings;
mod given;
mod header;
mod interchange;
mod memory;
mod moments;
mod parameters;
#[cfg(feature = "language-pack")]
mod parsers;
mod query;
mod reading;
mod self_test;
mod sessions;
mod studies;
mod subjects;
mod trace;
mod usage;
mod wiring;

use std::path::Path;

use serde_json::{Map, Value};

use crate::error::{Error, Kind, Result};
use crate::index::{self, Progress, Scope, Watcher};
use crate::repo::{Environment, Repo};
use crate::store::{Store, text};
use answer::object;
pub use answer::{Answer, View};
use given::Given;
pub use header::Layout;
pub use moments::{Moment, Visit};
pub use parameters::{Parameter, Presence, Type};
use parameters::{count, flag, given, own_text, texts};
use query::Query;

/// A JSON object: an operation's arguments, its answer, or a row.
pub type Object = Map<String, Value>;

/// The names of queries start with this.
pub const QUERY: &str = "query ";
/// The names of a repository's own queries go on with this.
pub const LOCAL: &str = "local/";

const QUERY_FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/queries.rs"));

pub struct Operation {
    /// As typed after `loom`: `status`, `query callers`.
    pub name: String,
    pub summary: String,
    pub details: String,
    pub parameters: Vec<Parameter>,
    pub examples: Vec<String>,
    body: Body,
    given: Vec<Given>,
    pub effect: Effect,
}

/// What an operation does to what the user has stored. Keeping the index and its caches fresh does not count.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    Writes,
    /// It is for the person at the command line, and is offered to no agent.
    Manages,
}

enum Body {
    Query(Box<Query>),
    /// Reads an index that is fresh, in one state of it.
    Reads(fn(&Context, &Object) -> Result<Answer>),
    /// Starts from an index that is fresh, and makes its own transactions.
    Writes(fn(&Context, &Object) -> Result<Answer>),
    /// Opens what it needs itself.
    Other(fn(&mut Workspace, &Object) -> Result<Answer>),
    /// Needs no repository, only the folder that the user is in.
    Alone(fn(&Path, &Object) -> Result<Answer>),
    /// It talks to a client for as long as that likes, so the command line runs it.
    Frontend,
    /// Only names the operations under it.
    Group,
}

impl Operation {
    fn new(name: &str, summary: &str, body: Body) -> Self {
        Self {
            effect: match body {
                Body::Query(_) | Body::Reads(_) => Effect::Reads,
                Body::Writes(_) => Effect::Writes,
                _ => Effect::Manages,
            },
            name: name.into(),
            summary: summary.into(),
            details: String::new(),
            parameters: Vec::new(),
            examples: Vec::new(),
            body,
            given: Vec::new(),
        }
    }

    fn details(self, details: &str) -> Self {
        Self { details: details.into(), ..self }
    }

    fn with(mut self, parameters: impl IntoIterator<Item = Parameter>) -> Self {
        self.parameters.extend(parameters);
        self
    }

    fn example(mut self, example: &str) -> Self {
        self.examples.push(example.into());
        self
    }

    fn harmless(self) -> Self {
        Self { effect: Effect::Reads, ..self }
    }

    fn given(mut self, given: Given) -> Self {
        self.given.push(given);
        self
    }

    /// Runs it in `folder`, if it needs no repository.
    pub fn run_alone(&self, folder: &Path, arguments: &Object) -> Option<Result<Answer>> {
        let Body::Alone(run) = self.body else { return None };
        Some(parameters::check(self, arguments.clone()).and_then(|arguments| run(folder, &arguments)))
    }

    pub fn is_group(&self) -> bool {
        matches!(self.body, Body::Group)
    }
}

/// A repository and, once something has needed it, its database.
pub struct Workspace {
    repo: Repo,
    store: Option<Store>,
    progress: Progress,
}

struct Context<'c> {
    repo: &'c Repo,
    store: &'c Store,
    progress: Progress,
}

impl Context<'_> {
    /// Runs an operation that starts from a fresh index, with arguments that were checked.
    fn run(&self, operation: &Operation, mut arguments: Object) -> Result<Answer> {
        let notices = self.provide(operation, &mut arguments)?;
        let answer = match &operation.body {
            Body::Writes(run) => run(self, &arguments),
            Body::Reads(run) => self.store.snapshot().and_then(|_one_state| run(self, &arguments)),
            Body::Query(query) => self
                .store
                .snapshot()
                .and_then(|_one_state| query.run(self, &operation.parameters, &arguments)),
            _ => Err(Error::new(Kind::Usage, format!("`{}` needs one word more", operation.name))
                .with_hint(format!("see `loom {} --help`", operation.name))),
        };
        Ok(answer?.noting(notices))
    }
}

/// The text of the file that defines an operation.
fn query_file(name: &str) -> &'static str {
    QUERY_FILES.iter().find(|(own, _)| *own == name).map_or("", |(_, text)| text)
}

/// Every operation that loom itself has.
pub fn built_in() -> Result<Vec<Operation>> {
    let queries = QUERY_FILES.iter().map(|(name, text)| header::parse(name, text));
    let single = vec![
        doctor::operation(),
        usage::operation(),
        diagrams::operation(),
        trace::operation(),
        #[cfg(feature = "language-pack")]
        parsers::operation(),
    ];
    [
        commands::all(),
        reading::all(),
        changes::all(),
        findings::all(),
        studies::all(),
        wiring::all(),
        asking::all(),
        single,
        memory::all(),
        interchange::all(),
        sessions::all(),
    ]
    .into_iter()
    .flatten()
    .map(Ok)
    .chain(queries)
    .collect()
}

impl Workspace {
    pub fn open(start: &Path, shows_progress: bool) -> Result<Self> {
        let repo = Repo::discover(start, Environment::of_process())?;
        Ok(Self { repo, store: None, progress: Progress { is_wanted: shows_progress } })
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// How many lines an indexed file has, if a path names one.
    pub fn lines_in(&mut self, typed: &str) -> Option<usize> {
        let context = self.context().ok()?;
        Some(context.repo.text_of(&context.file(typed).ok()?)?.lines().count())
    }

    /// Brings the index up to date, and nothing else.
    pub fn freshen(&mut self) -> Result<()> {
        self.repo.reload_settings().and_then(|()| self.refresh(Scope::Changed)).map(drop)
    }

    pub fn names_one_symbol(&mut self, typed: &str) -> bool {
        self.context().and_then(|context| context.definitions(typed)).is_ok_and(|found| found.len() == 1)
    }

    /// Whether a word is the name of a symbol or a path, in the index as it was last seen.
    pub fn knows(&mut self, word: &str) -> bool {
        let sql = "SELECT 1 FROM symbol WHERE name = ?1 AND kind != 'section' UNION ALL SELECT 1 FROM folder WHERE path = ?1";
        self.context().is_ok_and(|context| matches!(context.store.value::<bool>(sql, [word]), Ok(Some(_))))
    }

    /// What the settings held that was passed over.
    pub fn notices(&self) -> &[String] {
        &self.repo.settings.notices
    }

    pub fn find(&self, name: &str) -> Result<Operation> {
        if let Some(local) = name.strip_prefix(QUERY).and_then(|query| query.strip_prefix(LOCAL)) {
            return self.local_query(local);
        }
        let mut operations = built_in()?;
        match operations.iter().position(|operation| operation.name == name) {
            Some(index) => Ok(operations.swap_remove(index)),
            None => Err(Error::new(Kind::Usage, format!("there is no operation `{name}`"))
                .with_hint("`loom --help` lists the commands, and `loom query` the queries")),
        }
    }

    fn local_query(&self, name: &str) -> Result<Operation> {
        let file = self
            .repo
            .own_queries("queries")?
            .into_iter()
            .find(|(_, own)| own == name)
            .ok_or_else(|| {
                Error::new(Kind::NotFound, format!("there is no .loom/queries/{name}.sql"))
                    .with_hint("`loom query` lists the queries")
            })?
            .0;
        header::parse_own(
            &format!("{QUERY}{LOCAL}{name}"),
            &file,
            &self.repo.own_file(&file)?.unwrap_or_default(),
        )
    }

    pub fn run(&mut self, operation: &Operation, arguments: Object) -> Result<Answer> {
        let arguments = parameters::check(operation, arguments)?;
        self.repo.reload_settings()?;
        match &operation.body {
            Body::Other(run) => run(self, &arguments),
            Body::Alone(run) => run(&self.repo.typed_path(""), &arguments),
            Body::Frontend => {
                Err(Error::new(Kind::Usage, format!("`{}` runs only from the command line", operation.name))
                    .with_hint(format!("start `loom {}`", operation.name)))
            }
            Body::Group => self.context()?.run(operation, arguments),
            _ => self.refresh(Scope::Changed).and_then(|_| self.context()?.run(operation, arguments)),
        }
    }

    fn refresh(&mut self, scope: Scope) -> Result<index::Summary> {
        let progress = self.progress;
        let context = self.context()?;
        let summary = index::refresh(context.repo, context.store, scope, &progress)?;
        context.ledger().catch_up()?;
        Ok(summary)
    }

    fn context(&mut self) -> Result<Context<'_>> {
        // A process that lives long may find its database deleted or moved.
        let open = self
            .store
            .take()
            .filter(|store| store.path() == self.repo.database_path() && store.path().exists());
        let store = match open {
            Some(store) => store,
            None => Store::open(&self.repo.prepare_database()?)?,
        };
        Ok(Context { repo: &self.repo, store: self.store.insert(store), progress: self.progress })
    }

    /// Keeps the index up to date, and reports each update, until `report` fails.
    /// A setting that is being edited may be wrong for a while, so failures are reported too.
    pub fn watch<E>(&mut self, mut report: impl FnMut(Result<Answer>) -> Result<(), E>) -> Result<E> {
        let mut watcher = Watcher::new(self.context()?.store);
        loop {
            let Context { repo, store, .. } = self.context()?;
            watcher.wait(repo, store)?;
            let update = self.repo.reload_settings().and_then(|()| self.refresh(Scope::Changed));
            if update.as_ref().is_ok_and(|summary| !summary.has_changes()) {
                continue;
            }
            if let Err(stop) = report(update.map(|summary| commands::index_answer(&summary))) {
                return Ok(stop);
            }
        }
    }
}
