//! The grammar and the help of the command line, generated from the commands.

use std::ffi::OsString;
use std::num::IntErrorKind;

use clap::builder::StyledStr;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use itertools::Itertools;
use serde_json::Value;

use super::words::Words;
use crate::commands::framework::{Arguments, Command, Parameter, ParameterType, Presence};
use crate::commands::index;
use crate::commands::interactive::Shell;
use crate::error::{Error, Kind, Result};

/// `index --watch` never returns, so only the command line has this flag.
const WATCH: &str = "watch";
/// Puts the flags that every command has after its own.
const GLOBAL_DISPLAY_ORDER: usize = 1000;

pub enum Request<'a> {
    Help(StyledStr),
    Run { command: &'a Command, arguments: Arguments, watches: bool },
}

pub fn parse<'a>(commands: &'a [Command], words: &Words) -> Result<Request<'a>> {
    let mut grammar = grammar(commands);
    let matches = match grammar.try_get_matches_from_mut(&words.0) {
        Ok(matches) => matches,
        Err(error)
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            return Ok(Request::Help(error.render()));
        }
        Err(error) => return Err(usage_error(&error)),
    };
    let mut names = Vec::new();
    let mut innermost = &matches;
    while let Some((name, inner)) = innermost.subcommand() {
        names.push(name);
        innermost = inner;
    }
    let name = names.join(" ");
    let Some(command) = commands.iter().find(|command| command.name == name && !command.is_group())
    else {
        let group = grammar.find_subcommand(&name).cloned();
        return Ok(Request::Help(group.unwrap_or(grammar).render_help()));
    };

    let mut arguments = Arguments::new();
    for parameter in &command.signature().parameters {
        arguments.insert(parameter.name.clone(), value_of(parameter, innermost));
    }
    let watches = command.name == index::NAME && innermost.get_flag(WATCH);
    Ok(Request::Run { command, arguments, watches })
}

pub fn completions(commands: &[Command], shell: Shell) -> String {
    let shell = match shell {
        Shell::Bash => clap_complete::Shell::Bash,
        Shell::Zsh => clap_complete::Shell::Zsh,
        Shell::Fish => clap_complete::Shell::Fish,
        Shell::Elvish => clap_complete::Shell::Elvish,
        Shell::Powershell => clap_complete::Shell::PowerShell,
    };
    let mut script = Vec::new();
    let mut grammar = grammar(commands);
    clap_complete::generate(shell, &mut grammar, "loom", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn grammar(commands: &[Command]) -> clap::Command {
    let json =
        Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print one JSON object.");
    let directory = Arg::new("directory")
        .short('C')
        .value_name("DIR")
        .value_parser(value_parser!(OsString))
        .help("Run as if started in DIR.");
    clap::Command::new("loom")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .args_override_self(true)
        // Otherwise a long flag would put the help of every flag on a line of its own.
        .term_width(0)
        .arg(json.global(true).display_order(GLOBAL_DISPLAY_ORDER))
        .arg(directory.global(true).display_order(GLOBAL_DISPLAY_ORDER))
        .subcommands(subcommands("", commands))
}

/// The direct subcommands under `prefix`, such as `memory add` under `memory `.
fn subcommands(prefix: &str, commands: &[Command]) -> Vec<clap::Command> {
    let mut children = Vec::new();
    for command in commands {
        let Some(word) = command.name.strip_prefix(prefix) else { continue };
        // The name of a local query is a file's, and may have spaces.
        let is_deeper = prefix.is_empty() && word.contains(' ');
        if !is_deeper {
            let grandchildren = subcommands(&format!("{} ", command.name), commands);
            children.push(subcommand(word, command).subcommands(grandchildren));
        }
    }
    children
}

fn subcommand(word: &str, command: &Command) -> clap::Command {
    let signature = command.signature();
    let description = format!("{}\n\n{}", signature.summary, signature.details);
    let mut subcommand = clap::Command::new(word.to_owned())
        .about(&signature.summary)
        .long_about(description.trim_end().to_owned())
        .disable_help_subcommand(true)
        .args(signature.parameters.iter().map(argument));
    if !command.examples.is_empty() {
        subcommand =
            subcommand.after_help(format!("Examples:\n  {}", command.examples.join("\n  ")));
    }
    if command.name == index::NAME {
        let watch = Arg::new(WATCH)
            .long(WATCH)
            .action(ArgAction::SetTrue)
            .conflicts_with("path")
            .help("Keep updating, in the foreground, until interrupted.");
        subcommand = subcommand.arg(watch);
    }
    subcommand
}

fn argument(parameter: &Parameter) -> Arg {
    let mut help = parameter.help.clone();
    if !parameter.choices.is_empty() {
        help += &format!(" [one of: {}]", parameter.choices.join(", "));
    }
    let arg = Arg::new(&parameter.name).help(help);
    let placeholder = parameter.name.to_uppercase();
    let arg = match parameter.kind {
        ParameterType::Flag => arg.action(ArgAction::SetTrue),
        // Otherwise clap would take the `-1` of `--limit -1` for an unknown flag.
        ParameterType::Count => {
            arg.value_name("N").allow_negative_numbers(true).value_parser(parse_count)
        }
        ParameterType::TextList => arg.value_name(placeholder).action(ArgAction::Append),
        _ => arg.value_name(placeholder),
    };
    match &parameter.presence {
        Presence::Required => arg.required(true),
        Presence::Optional => arg,
        Presence::Named { default } => {
            let flag = arg.long(parameter.long_name());
            match default {
                Value::String(text) => flag.default_value(text),
                Value::Number(count) => flag.default_value(count.to_string()),
                _ => flag,
            }
        }
    }
}

fn parse_count(text: &str) -> Result<i64, &'static str> {
    match text.parse::<i64>() {
        Ok(count) if count >= 0 => Ok(count),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err("the number is too large"),
        _ => Err("it must be a whole number, 0 or more"),
    }
}

fn value_of(parameter: &Parameter, matches: &ArgMatches) -> Value {
    let name = &parameter.name;
    match parameter.kind {
        ParameterType::Flag => matches.get_flag(name).into(),
        ParameterType::Count => matches.get_one::<i64>(name).copied().into(),
        ParameterType::TextList => {
            matches.get_many::<String>(name).into_iter().flatten().cloned().collect()
        }
        _ => matches.get_one::<String>(name).cloned().into(),
    }
}

/// clap's message has several paragraphs: the mistake, perhaps a tip, and the usage.
fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().join(" "));
    let message = paragraphs.next().unwrap_or_default();
    let hint = paragraphs.next().unwrap_or_else(|| "see `loom --help`".into());
    Error::new(Kind::Usage, message.trim_start_matches("error: "))
        .with_hint(hint.trim_start_matches("tip: "))
}
