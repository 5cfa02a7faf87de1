//! What the tools call a command's parameters.
//!
//! On the command line most of these are given by position, so nobody types their names. An agent
//! must, so each thing has one name in every tool: `symbol`, `path` or `text`. A parameter's own
//! name works too.

use itertools::Itertools;

use crate::commands::framework::{Command, Parameter, ParameterType};
use crate::commands::{LOCAL_PREFIX, QUERY_PREFIX};

pub const SYMBOL: &str = "symbol";
pub const PATH: &str = "path";
pub const TEXT: &str = "text";

/// Parameters that the tools offer under other names.
struct Renaming {
    /// Without one, it holds for every command.
    command: Option<&'static str>,
    parameters: &'static [&'static str],
    names: &'static [&'static str],
}

/// The first that fits wins. None fits a command that already uses one of its names.
const RENAMINGS: [Renaming; 5] = [
    Renaming { command: Some("memory patch"), parameters: &["target"], names: &["id"] },
    Renaming { command: Some("map"), parameters: &["focus"], names: &[PATH] },
    Renaming { command: None, parameters: &["subject", "target", "focus"], names: &[SYMBOL, PATH] },
    Renaming { command: None, parameters: &["file"], names: &[PATH] },
    Renaming {
        command: None,
        parameters: &["task", "question", "pattern", "statement", "title", "note"],
        names: &[TEXT],
    },
];

/// A parameter that an agent may give.
pub struct Offered<'a> {
    pub parameter: &'a Parameter,
    /// There are two if it takes either a symbol or a path.
    pub names: Vec<&'a str>,
}

impl Offered<'_> {
    pub fn is_called(&self, name: &str) -> bool {
        self.names.contains(&name) || self.parameter.name == name
    }

    /// Its names for a list of parameters, as in `symbol|path`.
    pub fn label(&self) -> String {
        self.names.join("|")
    }

    /// Its names for a sentence.
    pub fn quoted(&self) -> String {
        self.names.iter().map(|name| format!("`{name}`")).join(" or ")
    }
}

pub fn offered(command: &Command) -> Vec<Offered<'_>> {
    let parameters = command.signature().parameters.iter();
    let for_agents = parameters.filter(|parameter| !parameter.is_command_line_only);
    for_agents.map(|parameter| offer(command, parameter)).collect()
}

pub fn offer<'a>(command: &Command, parameter: &'a Parameter) -> Offered<'a> {
    let renaming = RENAMINGS.iter().find(|renaming| renaming.fits(command, parameter));
    let names = match renaming {
        Some(renaming) => renaming.names.to_vec(),
        None => vec![parameter.name.as_str()],
    };
    Offered { parameter, names }
}

impl Renaming {
    fn fits(&self, command: &Command, parameter: &Parameter) -> bool {
        // In a project's own query, a `title` may mean anything.
        if is_local_query(command) && parameter.kind != ParameterType::Target {
            return false;
        }
        let mut own_names = command.signature().parameters.iter().map(|other| other.name.as_str());
        self.command.is_none_or(|name| name == command.name)
            && self.parameters.contains(&parameter.name.as_str())
            && !own_names.any(|name| self.names.contains(&name))
    }
}

fn is_local_query(command: &Command) -> bool {
    command.name.strip_prefix(QUERY_PREFIX).is_some_and(|name| name.starts_with(LOCAL_PREFIX))
}
