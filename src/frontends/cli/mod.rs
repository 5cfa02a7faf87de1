//! The command line: the only code that prints, or decides an exit status.

pub mod grammar;
mod interrupt;
mod menu;
mod printer;
mod streaming;
pub mod words;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::chat::repl;
use super::dispatch::{self, Reply};
use super::usage::{Timer, Via};
use super::{hooks, mcp};
use crate::commands;
use crate::commands::framework::{Arguments, Command, IntoAnswer, Status};
use crate::commands::index::IndexUpdate;
use crate::commands::interactive::{self, CompletionsArgs};
use crate::error::{Error, Result};
use crate::index::Watcher;
use crate::workspace::Workspace;
use grammar::Request;
use printer::{Printer, print};
use streaming::Stream;
use words::Words;

const GATE_FAILED: u8 = 1;
const FAILED: u8 = 2;

/// The outcome of a command that ran without an error.
struct Ending {
    printed: io::Result<()>,
    status: Status,
}

pub fn main() -> ExitCode {
    let mut words = Words(std::env::args_os().collect());
    if words.0.len() == 1 && is_interactive() {
        let Some(chosen) = menu::choose() else { return ExitCode::SUCCESS };
        words.0.extend(chosen.into_iter().map(OsString::from));
    }
    let printer = if words.wants_json() { Printer::Json } else { Printer::Text };
    let result = run(&words, printer);

    // A hook must always exit with 0, since a host blocks the user's prompt if it fails.
    if words.start_with(interactive::HOOK) {
        if let Err(error) = result {
            let _ = Printer::Text.error(&error);
        }
        return ExitCode::SUCCESS;
    }
    match result {
        Ok(Ending { printed, status: Status::Success }) => exit_code(printed, ExitCode::SUCCESS),
        Ok(Ending { printed, status: Status::GateFailed }) => {
            exit_code(printed, GATE_FAILED.into())
        }
        Ok(Ending { printed, status: Status::Incomplete }) => exit_code(printed, FAILED.into()),
        Err(error) => exit_code(printer.error(&error), FAILED.into()),
    }
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// The `intended` code, unless the output could not be written.
fn exit_code(printed: io::Result<()>, intended: ExitCode) -> ExitCode {
    match printed {
        // A closed pipe is no failure, since the reader has what it wanted.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            let _ = Printer::Text.error(&Error::io("write the answer", cause));
            FAILED.into()
        }
        _ => intended,
    }
}

fn run(words: &Words, printer: Printer) -> Result<Ending> {
    let timer = Timer::start(Via::Cli);
    let directory = words.directory();
    let open_workspace = || Workspace::open(&directory, io::stderr().is_terminal());
    let mut commands = commands::around(|name| words.start_with(name))?;
    // A repository's own query declares its own parameters, so it is read before they are parsed.
    if let Some(name) = words.local_query() {
        commands.push(commands::find(open_workspace()?.repo(), &name)?);
    }
    let (command, arguments, watches) = match grammar::parse(&commands, words)? {
        Request::Run { command, arguments, watches } => (command, arguments, watches),
        Request::Help(help) => {
            return Ok(Ending::success(write!(anstream::stdout(), "{}", help.ansi())));
        }
    };

    match command.name.as_str() {
        interactive::COMPLETIONS => {
            let args: CompletionsArgs = command.parse_arguments(arguments)?;
            let script = grammar::completions(&commands::all()?, args.shell);
            return Ok(Ending::success(print(&script)));
        }
        interactive::MCP => {
            mcp::serve(directory)?;
            return Ok(Ending::success(Ok(())));
        }
        interactive::HOOK => {
            let reply = hooks::answer(directory, command.parse_arguments(arguments)?)?;
            return Ok(Ending::success(print(&reply)));
        }
        _ => {}
    }
    if let Some(answer) = command.run_standalone(&directory, &arguments) {
        return Ok(Ending::success(printer.answer(&answer?)));
    }

    let mut workspace = open_workspace()?;
    for notice in &workspace.repo().settings.notices {
        let _ = writeln!(io::stderr(), "note: {}", notice.escape_debug());
    }
    if command.name == interactive::CHAT {
        let mut stream = Stream::default();
        let args = command.parse_arguments(arguments)?;
        repl::run(&mut workspace, &args, &mut |event| stream.show(event))?;
        return Ok(Ending::success(Ok(())));
    }
    // In a chat, the line editor handles Ctrl-C instead.
    interrupt::explain();
    let ending = run_and_print(&mut workspace, command, arguments, printer, &timer)?;
    if watches && ending.printed.is_ok() {
        return watch(&mut workspace, printer);
    }
    Ok(ending)
}

fn run_and_print(
    workspace: &mut Workspace,
    command: &Command,
    arguments: Arguments,
    printer: Printer,
    timer: &Timer,
) -> Result<Ending> {
    let mut stream = Stream { is_quiet: printer == Printer::Json, ..Stream::default() };
    let reply = dispatch::run(workspace, command, arguments, &mut |event| stream.show(event));
    stream.end_line();
    match reply? {
        Reply::Streamed(answer) if printer == Printer::Text => {
            Ok(Ending { printed: Ok(()), status: answer.status })
        }
        Reply::Streamed(answer) => {
            Ok(Ending { printed: printer.answer(&answer).map(drop), status: answer.status })
        }
        Reply::Complete(answer) => {
            let printed = printer.answer(&answer);
            if let Ok(bytes) = printed {
                timer.record(workspace, &command.name, bytes, Some(&answer));
            }
            Ok(Ending { printed: printed.map(drop), status: answer.status })
        }
    }
}

/// Keeps the index up to date and reports each update, until the report cannot be printed.
fn watch(workspace: &mut Workspace, printer: Printer) -> Result<Ending> {
    let mut watcher = Watcher::new(workspace.index()?.store);
    loop {
        workspace.wait_for_change(&mut watcher)?;
        let printed = match workspace.reload_and_refresh() {
            Ok(summary) if !summary.has_changes() => continue,
            Ok(summary) => {
                printer.answer(&IndexUpdate { summary, embedded: None }.into_answer()?).map(drop)
            }
            // A setting that is being edited may be wrong for a while.
            Err(error) => printer.error(&error),
        };
        if printed.is_err() {
            return Ok(Ending::success(printed));
        }
    }
}

impl Ending {
    fn success<T>(printed: io::Result<T>) -> Self {
        Self { printed: printed.map(drop), status: Status::Success }
    }
}
