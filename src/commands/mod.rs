//! Every command: its arguments, one call into a feature, and its output. Nothing here prints.
//!
//! A command is a struct of arguments, a function, and a result that implements `Output`. The
//! command line, the MCP tools and the reference are derived from those. To add one, copy
//! `grep.rs` and list it below; CONTRIBUTING.md goes through the steps. A command that is one
//! SQL statement is a file in `queries/` instead.
//!
//! | A field of the struct | Is on the command line |
//! |---|---|
//! | `String` | `NAME` |
//! | `Option<_>` | `--name VALUE`, or `[NAME]` with `#[schemars(transform = positional)]` |
//! | An enum with `#[serde(rename_all = "lowercase")]` | As a `String` is, with choices |
//! | `bool` | `--name` |
//! | `Vec<_>` with `#[serde(default)]` | `--name VALUE`, any number of times |
//! | Any with `#[schemars(extend("default" = 5))]` | `--name VALUE`, with that default |
//! | A struct with `#[serde(flatten)]`, such as `Paging` | Its fields |

mod analyses;
pub mod ask;
mod check;
mod checkpoint;
mod compress;
mod config;
mod coverage;
mod debug;
mod diagram;
mod doctor;
mod findings;
pub mod framework;
mod grep;
pub mod index;
mod install;
pub mod interactive;
mod map;
mod memory;
mod pack;
#[cfg(feature = "language-pack")]
mod parsers;
mod query_file;
mod query_libraries;
mod query_list;
mod query_tests;
mod rename;
mod review;
mod risk;
mod search;
mod session;
mod shared;
mod show;
mod sql;
mod status;
mod trace;
mod usage;
mod verify;

use crate::error::{Error, Kind, Result};
use crate::repo::Repo;
use framework::Command;
pub use query_file::{LOCAL_PREFIX, QUERY_PREFIX};

/// Every built-in command, in the order of the help.
pub fn all() -> Result<Vec<Command>> {
    let mut commands = written_in_rust();
    commands.extend(query_file::built_in_commands(|_| true)?);
    Ok(commands)
}

/// The commands that are needed to run the one which `is_named` accepts: that one, those above it
/// and those below it. If it accepts none, all are. Reading every query file, and building the
/// grammar of every command, would slow down each start.
pub fn around(is_named: impl Fn(&str) -> bool) -> Result<Vec<Command>> {
    let mut commands = written_in_rust();
    let names = commands.iter().map(|command| command.name.as_str());
    let names = names.chain(query_file::built_in_names());
    let Some(deepest) = names.filter(|name| is_named(name)).max_by_key(|name| name.len()) else {
        return all();
    };
    let prefix = format!("{deepest} ");
    let is_needed = |name: &str| is_named(name) || name.starts_with(&prefix);
    commands.retain(|command| is_needed(&command.name));
    commands.extend(query_file::built_in_commands(is_needed)?);
    Ok(commands)
}

fn written_in_rust() -> Vec<Command> {
    let mut commands = vec![index::command(), status::command(), config::command()];
    commands.extend([query_list::command(), sql::command()]);
    commands.extend([map::command(), search::command(), grep::command(), show::command()]);
    commands.extend([pack::command(), compress::command(), ask::command(), diagram::command()]);
    commands.extend([verify::command(), risk::command()]);
    commands.push(review::command());
    commands.push(check::command());
    commands.push(rename::command());
    commands.extend(findings::commands());
    commands.push(trace::command());
    commands.extend(coverage::commands());
    commands.extend(memory::commands());
    commands.extend(session::commands());
    commands.extend(checkpoint::commands());
    commands.extend(install::commands());
    commands.extend(interactive::commands());
    commands.push(doctor::command());
    commands.push(usage::command());
    commands.extend(debug::commands());
    #[cfg(feature = "language-pack")]
    commands.push(parsers::command());
    commands.extend(query_tests::commands());
    commands.push(query_libraries::command());
    commands.extend(analyses::commands());
    commands
}

/// The command of this name, which may be one of the repository's own queries.
pub fn find(repo: &Repo, name: &str) -> Result<Command> {
    let query_name = name.strip_prefix(QUERY_PREFIX);
    if let Some(local_name) = query_name.and_then(|name| name.strip_prefix(LOCAL_PREFIX)) {
        return query_file::local_command(repo, local_name);
    }
    let commands = around(|candidate| candidate == name)?;
    commands.into_iter().find(|command| command.name == name).ok_or_else(|| {
        Error::new(Kind::Usage, format!("there is no command `{name}`"))
            .with_hint("`loom --help` lists the commands, and `loom query` the queries")
    })
}
