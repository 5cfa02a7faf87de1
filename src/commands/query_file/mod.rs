//! Commands that are SQL files: those in `queries/`, and a repository's own under `.loom/`.
//!
//! Their parameters and columns are known only at run time, so rows here are maps and not structs.
//! `docs/queries.md` has the format.

mod binding;
mod definition;
mod header;
mod result;
mod run;
mod template;

use super::framework::{Command, Output};
use crate::error::{Error, Kind, Result};
use crate::repo::Repo;
pub use header::QueryFile;
pub use result::QueryResult;
pub use run::{run, run_statement};
pub use template::Columns;

/// The name of each query starts with this.
pub const QUERY_PREFIX: &str = "query ";
/// The name of a repository's own query goes on with this.
pub const LOCAL_PREFIX: &str = "local/";

/// The name of the command and the text of each file in `queries/`, from `build.rs`.
const BUILT_IN: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/queries.rs"));
const SERVING_MEMORIES: [&str; 2] = ["memory list", "memory about"];

pub fn built_in_names<'n>() -> impl Iterator<Item = &'n str> {
    BUILT_IN.iter().map(|&(name, _)| name)
}

/// The commands of the query files whose names `is_wanted` accepts.
pub fn built_in_commands(is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    for &(name, text) in BUILT_IN.iter().filter(|(name, _)| is_wanted(name)) {
        let mut command = into_command(name, QueryFile::built_in(name, text)?);
        if SERVING_MEMORIES.contains(&name) {
            command = command.serves_memories();
        }
        commands.push(command);
    }
    Ok(commands)
}

/// The command for `.loom/queries/NAME.sql`.
pub fn local_command(repo: &Repo, name: &str) -> Result<Command> {
    let mut files = repo.sql_files_in("queries")?.into_iter();
    let Some((path, _)) = files.find(|(_, file_name)| file_name == name) else {
        return Err(Error::new(Kind::NotFound, format!("there is no .loom/queries/{name}.sql"))
            .with_hint("`loom query` lists the queries"));
    };
    let file = QueryFile::local(repo, &path)?;
    Ok(into_command(&format!("{QUERY_PREFIX}{LOCAL_PREFIX}{name}"), file))
}

fn into_command(name: &str, file: QueryFile) -> Command {
    let QueryFile { signature, examples, history, query } = file;
    let mut command = Command::dynamic(name, signature, move |index, arguments| {
        let mut result = run(index, &query, arguments)?;
        let notices = std::mem::take(&mut result.notices);
        Ok(result.with_notices(notices))
    });
    command.examples = examples;
    match history {
        Some(need) => command.needs_history(need),
        None => command,
    }
}
