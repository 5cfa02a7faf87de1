//! `loom query`, which lists the queries.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, Effect, Output, Page, Presence, Text};
use super::query_file::{self, LOCAL_PREFIX, QUERY_PREFIX};
use super::{analyses, query_libraries, query_tests};
use crate::error::Result;
use crate::workspace::Workspace;

pub fn command() -> Command {
    Command::with_workspace("query", list).effect(Effect::Reads).example("loom query")
}

/// Run a query about the code, such as `callers`, or list the queries.
///
/// Each file .loom/queries/NAME.sql is a query too, named local/NAME.
#[derive(Deserialize, JsonSchema)]
struct QueryListArgs {}

#[derive(Serialize)]
struct QueryList(Page<ListedQuery>);

#[derive(Serialize)]
struct ListedQuery {
    name: String,
    /// Its positional arguments, as in `SYMBOL [PATH]`.
    arguments: String,
    summary: String,
}

fn list(workspace: &mut Workspace, _: QueryListArgs) -> Result<QueryList> {
    let mut built_in = query_file::built_in_commands(|_| true)?;
    built_in.extend(analyses::commands());
    built_in.extend(query_tests::commands());
    built_in.push(query_libraries::command());
    let mut queries: Vec<ListedQuery> = built_in.iter().filter_map(describe).collect();
    queries.sort_by(|a, b| a.name.cmp(&b.name));

    let repo = workspace.repo();
    for (_, name) in repo.sql_files_in("queries")? {
        match query_file::local_command(repo, &name) {
            Ok(command) => queries.extend(describe(&command)),
            // One broken file must not hide the others.
            Err(error) => queries.push(ListedQuery {
                name: format!("{LOCAL_PREFIX}{name}"),
                arguments: String::new(),
                summary: format!("broken: {error}"),
            }),
        }
    }
    Ok(QueryList(Page::whole(queries)))
}

/// Returns `None` for a command that is not under `query`.
fn describe(command: &Command) -> Option<ListedQuery> {
    let name = command.name.strip_prefix(QUERY_PREFIX)?.to_owned();
    let signature = command.signature();
    let mut placeholders = signature.parameters.iter().filter_map(|parameter| {
        let placeholder = parameter.name.to_uppercase();
        match parameter.presence {
            Presence::Required => Some(placeholder),
            Presence::Optional => Some(format!("[{placeholder}]")),
            Presence::Named { .. } => None,
        }
    });
    Some(ListedQuery {
        name,
        arguments: placeholders.join(" "),
        summary: signature.summary.clone(),
    })
}

impl Output for QueryList {
    fn write(&self, text: &mut Text) {
        let cells = |query: &ListedQuery| {
            [format!("{} {}", query.name, query.arguments), query.summary.clone()]
        };
        text.table(self.0.rows.iter().map(cells));
    }
}
