//! Running a tool that an agent has called.

use serde_json::Value;

use super::catalog::{self, GroupTool, PLAIN_WORDS};
use super::mistakes::{closest, meant_argument};
use super::names::{PATH, TEXT};
use super::{arguments, confine, router};
use crate::commands::framework::{Arguments, Command};
use crate::commands::{self, LOCAL_PREFIX, QUERY_PREFIX};
use crate::error::{Error, Kind, Result};
use crate::frontends::usage::{Timer, Via};
use crate::text::{MAX_QUOTED_BYTES, clip};
use crate::workspace::Workspace;

/// About 10,000 tokens, which is where hosts start to warn.
const MAX_ANSWER_BYTES: usize = 36_000;

/// Runs a tool, and returns its answer as the command line would print it.
pub fn call(
    workspace: &mut Workspace,
    via: Via,
    tool: &str,
    mut arguments: Arguments,
) -> Result<String> {
    // Gemini CLI adds this to every tool's schema for its own scheduler, and passes it on.
    arguments.shift_remove("wait_for_previous");
    if tool == PLAIN_WORDS {
        let request = take_text(&mut arguments, TEXT).ok_or_else(|| {
            not_text(TEXT).with_hint("use `text` for the request, in plain words")
        })?;
        return run_request(workspace, via, &request);
    }
    let command = if let Some(group) = GroupTool::named(tool) {
        choose_from_group(workspace, group, &mut arguments)?
    } else if catalog::is_direct_tool(tool) {
        commands::find(workspace.repo(), tool)?
    } else {
        let tool = clip(tool, MAX_QUOTED_BYTES);
        return Err(Error::new(Kind::Usage, format!("there is no tool `{tool}`"))
            .with_hint("use one of the listed tools"));
    };
    if arguments.shift_remove("help").is_some_and(|help| help == true || help == "true") {
        return Ok(catalog::help(&command));
    }
    run(workspace, via, &command, arguments)
}

/// Runs a command within the limits that hold for agents.
pub fn run_by_name(
    workspace: &mut Workspace,
    via: Via,
    name: &str,
    arguments: Arguments,
) -> Result<String> {
    let command = commands::find(workspace.repo(), name)?;
    run(workspace, via, &command, arguments)
}

fn run(workspace: &mut Workspace, via: Via, command: &Command, given: Arguments) -> Result<String> {
    let timer = Timer::start(via);
    let arguments = arguments::for_command(command, given)?;
    confine::check(workspace.repo(), command, &arguments)?;
    let answer =
        command.run(workspace, arguments).map_err(|error| arguments::explain(error, command))?;
    let text = shorten(answer.text() + &answer.side_text());
    timer.record(workspace, &command.name, text.len(), Some(&answer));
    Ok(text)
}

/// The answer's first line names the command that was chosen, so that the agent can correct it.
fn run_request(workspace: &mut Workspace, via: Via, request: &str) -> Result<String> {
    workspace.reload_and_refresh()?;
    let route = router::route(workspace.index()?, request)?;
    let heading = format!("ran: {} {}\n", route.command, Value::from(route.arguments.clone()));
    let text = run_by_name(workspace, via, route.command, route.arguments);
    Ok(heading + &text.map_err(|error| error.about(route.command))?)
}

/// Finds the command that a group's `name` asks for, and leaves only its arguments in `arguments`.
fn choose_from_group(
    workspace: &Workspace,
    group: &GroupTool,
    arguments: &mut Arguments,
) -> Result<Command> {
    let Some(name) = take_text(arguments, "name") else {
        let mut hint =
            format!("set `name` to one of: {}", group.names(&commands::all()?).join(", "));
        if arguments.keys().any(|key| meant_argument(key, &[PATH]).is_some()) {
            hint += "; to read a file, use the tool `show` with `path`";
        }
        return Err(not_text("name").with_hint(hint));
    };
    let full_name = format!("{}{}", group.prefix, name.trim_start_matches(group.prefix));
    let command = match commands::find(workspace.repo(), &full_name) {
        Ok(command) if command.effect == group.effect => command,
        Err(error) if full_name.starts_with(&format!("{QUERY_PREFIX}{LOCAL_PREFIX}")) => {
            return Err(error);
        }
        _ => return Err(not_in_group(group, &name, &commands::all()?)),
    };
    // Models often put the arguments beside the name, so both places count.
    let nested = arguments_of_group(arguments.shift_remove("arguments"))?;
    arguments.extend(nested);
    Ok(command)
}

fn arguments_of_group(nested: Option<Value>) -> Result<Arguments> {
    let object = match nested {
        None | Some(Value::Null) => Some(Arguments::new()),
        Some(Value::Object(object)) => Some(object),
        // Some models write the object as a string.
        Some(Value::String(json)) => serde_json::from_str(&json).ok(),
        Some(_) => None,
    };
    object.ok_or_else(|| {
        Error::new(Kind::Usage, "`arguments` must be an object")
            .with_hint(r#"for example {"symbol": "total"}"#)
    })
}

/// The hint names the tool that has the command, or else the command that was probably meant.
fn not_in_group(group: &GroupTool, name: &str, commands: &[Command]) -> Error {
    let has_name = |command: &&Command| {
        command.name == name || command.name.strip_prefix(QUERY_PREFIX) == Some(name)
    };
    let names = group.names(commands);
    let hint = match commands.iter().filter(|command| !command.is_group()).find(has_name) {
        Some(command) => match catalog::tool_for(command) {
            Some(tool) => format!("use the tool `{tool}`"),
            None => "it is for the command line".to_owned(),
        },
        None => match closest(name, &names) {
            Some(meant) => format!("use `{meant}`"),
            None => format!(
                "set `name` to one of {}, and put what it is about in `arguments`",
                names.join(", ")
            ),
        },
    };
    let name = clip(name, MAX_QUOTED_BYTES);
    let message = format!("`{name}` is not a command of the tool `{}`", group.name);
    Error::new(Kind::Usage, message).with_hint(hint)
}

fn take_text(arguments: &mut Arguments, name: &str) -> Option<String> {
    let value = arguments.shift_remove(name)?;
    let text = value.as_str()?.trim();
    if text.is_empty() { None } else { Some(text.to_owned()) }
}

fn not_text(name: &str) -> Error {
    Error::new(Kind::Usage, format!("`{name}` must be a string that is not empty"))
}

/// Cuts a long answer at the end of a line, and says so.
fn shorten(text: String) -> String {
    let total = text.len();
    if total <= MAX_ANSWER_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_ANSWER_BYTES)];
    let whole_lines = start.rfind('\n').map_or(start, |newline| &start[..=newline]);
    format!(
        "{whole_lines}… cut at {MAX_ANSWER_BYTES} of {total} bytes; \
         ask for less, or page with limit and offset\n"
    )
}
