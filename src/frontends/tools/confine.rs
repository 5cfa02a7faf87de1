//! Keeping an agent's arguments inside the repository.
//!
//! They may name only the files that the index lists, and never standard input, which carries the
//! protocol.

use serde_json::Value;

use super::names::{self, Offered};
use crate::commands::framework::{Arguments, Command, ParameterType, Presence};
use crate::error::{Error, Kind, Result};
use crate::repo::Repo;

pub fn check(repo: &Repo, command: &Command, arguments: &Arguments) -> Result<()> {
    let given = |name: &str| match arguments.get(name) {
        None | Some(Value::Null | Value::Bool(false)) => None,
        value => value,
    };
    for parameter in &command.signature().parameters {
        let value = given(&parameter.name);
        let offer = names::offer(command, parameter);
        if parameter.is_command_line_only && value.is_some() {
            return refuse(&offer, "is only for the command line", "leave it out");
        }
        match (parameter.kind, value) {
            (ParameterType::OutputFile, _) if value.is_none_or(|file| file != "-") => {
                return refuse(&offer, "can only be - here", "the export is then the answer");
            }
            // The command would read standard input.
            (ParameterType::InputFile, None)
                if parameter.presence == Presence::Optional && given("text").is_none() =>
            {
                let hint = "name a file in the repository, or give its content as `text`";
                return refuse(&offer, "or `text` is needed", hint);
            }
            (ParameterType::InputFile, Some(Value::String(file)))
                if file == "-" || !is_listed(repo, file)? =>
            {
                return refuse(
                    &offer,
                    "must be a file in the repository that is not ignored or excluded",
                    "name a file that the index lists, or use the command line",
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn refuse(offer: &Offered, problem: &str, hint: &str) -> Result<()> {
    Err(Error::new(Kind::Refused, format!("{} {problem}", offer.quoted())).with_hint(hint))
}

/// Whether a path leads, through any links, to a file that the index lists.
fn is_listed(repo: &Repo, input: &str) -> Result<bool> {
    let real_path = repo.resolve_user_path(input).canonicalize().ok();
    let Some(path) = real_path.and_then(|path| repo.relative(&path)) else { return Ok(false) };
    // A server lives long, and `exclude` may have changed since its last answer.
    let mut repo = repo.clone();
    repo.reload_settings()?;
    repo.lists(&path)
}
