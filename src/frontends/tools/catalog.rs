//! The tools and their schemas. An agent pays for every word of these in each of its requests.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::names::{self, PATH, SYMBOL, TEXT};
use crate::commands::framework::{Command, Effect, Parameter, ParameterType, Presence};
use crate::commands::{self, QUERY_PREFIX};
use crate::error::Result;

/// The tool that takes a request in plain words.
pub const PLAIN_WORDS: &str = "loom";

// The help of a parameter that takes either a symbol or a path, for each of its names.
const SYMBOL_HELP: &str = "Names, such as total or Cart.total.";
const PATH_HELP: &str = "Files, or PATH:10-40. With `symbol`, the one file that defines it.";

static FLAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(" --(?<name>[a-z-]+)").expect("the pattern is valid"));

/// A command that is a tool of its own.
struct DirectTool {
    name: &'static str,
    /// The others work too, but are left out of the schema.
    listed_arguments: &'static [&'static str],
}

const DIRECT_TOOLS: [DirectTool; 4] = [
    DirectTool { name: "search", listed_arguments: &[TEXT, PATH, "limit"] },
    DirectTool { name: "show", listed_arguments: &[SYMBOL, PATH, "source"] },
    DirectTool { name: "pack", listed_arguments: &[TEXT, "budget", "diff"] },
    DirectTool { name: "verify", listed_arguments: &["base", "staged"] },
];

/// A tool that takes the name of a command.
pub struct GroupTool {
    pub name: &'static str,
    purpose: &'static str,
    pub effect: Effect,
    /// The start of its commands' names, which callers leave out.
    pub prefix: &'static str,
    is_main: bool,
}

/// A command belongs to the first of these that fits it.
const GROUP_TOOLS: [GroupTool; 3] = [
    GroupTool {
        name: "query",
        purpose: "Ask the call graph or git's history. local/NAME runs one of the project's own.",
        effect: Effect::Reads,
        prefix: QUERY_PREFIX,
        is_main: true,
    },
    GroupTool {
        name: "read",
        purpose: "Any other command that only reads.",
        effect: Effect::Reads,
        prefix: "",
        is_main: false,
    },
    GroupTool {
        name: "write",
        purpose: "Keep, correct and manage memories, checkpoints and findings.",
        effect: Effect::Writes,
        prefix: "",
        is_main: false,
    },
];

pub struct Tool {
    pub name: &'static str,
    pub description: String,
    pub schema: InputSchema,
    pub is_read_only: bool,
    /// Nearly every task needs it, so a host should not hide it behind a search for tools.
    pub is_main: bool,
}

/// The JSON Schema of a tool's arguments.
pub struct InputSchema {
    properties: Map<String, Value>,
    required: Vec<String>,
}

pub fn all() -> Result<Vec<Tool>> {
    let commands = commands::all()?;
    let mut tools = vec![plain_words_tool()];
    for direct in &DIRECT_TOOLS {
        let command = commands.iter().find(|command| command.name == direct.name);
        tools.extend(command.map(|command| direct.tool(command)));
    }
    tools.extend(GROUP_TOOLS.iter().map(|group| group.tool(&commands)));
    Ok(tools)
}

pub fn is_direct_tool(name: &str) -> bool {
    DIRECT_TOOLS.iter().any(|direct| direct.name == name)
}

/// The name of the tool that offers a command. A command that is only for people has none.
pub fn tool_for(command: &Command) -> Option<&str> {
    if is_direct_tool(&command.name) {
        return Some(&command.name);
    }
    let fits = |group: &&GroupTool| {
        group.effect == command.effect && command.name.starts_with(group.prefix)
    };
    GROUP_TOOLS.iter().find(fits).map(|group| group.name)
}

/// What `{"help": true}` gives.
pub fn help(command: &Command) -> String {
    let signature = command.signature();
    let mut text = format!("{} {}", signature.summary, signature.details).trim_end().to_owned();
    text.push('\n');
    for offer in names::offered(command) {
        let parameter = offer.parameter;
        text += &format!("{} ({}): {}", offer.label(), json_type(parameter), parameter.help);
        if !parameter.choices.is_empty() {
            text += &format!(" One of {}.", parameter.choices.join(", "));
        }
        text.push('\n');
    }
    replace_flags(command, &text)
}

/// Writes each of a command's flags in a help text as the argument that an agent gives.
fn replace_flags(command: &Command, help: &str) -> String {
    let offered = names::offered(command);
    let replacement = |flag: &Captures| {
        let offer = offered.iter().find(|offer| offer.parameter.long_name() == flag["name"]);
        offer.map_or_else(|| flag[0].to_owned(), |offer| format!(" {}", offer.quoted()))
    };
    FLAG.replace_all(help, replacement).into_owned()
}

fn plain_words_tool() -> Tool {
    let mut schema = InputSchema::requiring(&[TEXT]);
    schema.add(TEXT, json!({ "type": "string" }));
    Tool {
        name: PLAIN_WORDS,
        description: "Ask about this repository in plain words: \"who calls X\", \
                      \"what breaks if I change X\", \"remember that…\". \
                      Anything else gets a brief for the task."
            .to_owned(),
        schema,
        is_read_only: false,
        is_main: false,
    }
}

impl DirectTool {
    fn tool(&self, command: &Command) -> Tool {
        let offered = names::offered(command);
        let mut schema = InputSchema::requiring(&[]);
        for &name in self.listed_arguments {
            let Some(offer) = offered.iter().find(|offer| offer.is_called(name)) else { continue };
            let has_one_name = offer.names.len() == 1;
            let help = match name {
                SYMBOL if !has_one_name => SYMBOL_HELP.to_owned(),
                PATH if !has_one_name => PATH_HELP.to_owned(),
                _ => replace_flags(command, &offer.parameter.help),
            };
            schema.add_parameter(name, offer.parameter, &help);
            if has_one_name && offer.parameter.presence == Presence::Required {
                schema.required.push(name.to_owned());
            }
        }
        let description = command.signature().summary.clone();
        Tool { name: self.name, description, schema, is_read_only: true, is_main: true }
    }
}

impl GroupTool {
    pub fn named(name: &str) -> Option<&'static Self> {
        GROUP_TOOLS.iter().find(|group| group.name == name)
    }

    /// What `name` may be, apart from the project's own queries.
    pub fn names<'a>(&self, commands: &'a [Command]) -> Vec<&'a str> {
        self.members(commands).map(|command| self.short_name(command)).collect()
    }

    fn members<'a>(&self, commands: &'a [Command]) -> impl Iterator<Item = &'a Command> {
        commands.iter().filter(|command| tool_for(command) == Some(self.name))
    }

    fn short_name<'a>(&self, command: &'a Command) -> &'a str {
        command.name.trim_start_matches(self.prefix)
    }

    fn tool(&self, commands: &[Command]) -> Tool {
        let names = self.members(commands).map(|command| self.short_signature(command)).join(", ");
        let mut schema = InputSchema::requiring(&["name"]);
        schema.add("name", json!({ "type": "string" }));
        let arguments = json!({
            "type": "object",
            "additionalProperties": true,
            "description": r#"By name. {"help":true} lists them all."#,
        });
        schema.add("arguments", arguments);
        Tool {
            name: self.name,
            description: format!("{} Names: {names}", self.purpose),
            schema,
            is_read_only: self.effect == Effect::Reads,
            is_main: self.is_main,
        }
    }

    /// A command's name with its positional parameters, as in `callers(symbol)`.
    fn short_signature(&self, command: &Command) -> String {
        let name = self.short_name(command);
        let mut positional = Vec::new();
        for offer in names::offered(command) {
            match offer.parameter.presence {
                Presence::Required => positional.push(offer.label()),
                Presence::Optional => positional.push(format!("{}?", offer.label())),
                Presence::Named { .. } => {}
            }
        }
        if positional.is_empty() {
            name.to_owned()
        } else {
            format!("{name}({})", positional.join(","))
        }
    }
}

impl InputSchema {
    fn requiring(names: &[&str]) -> Self {
        Self { properties: Map::new(), required: names.iter().map(|&name| name.into()).collect() }
    }

    pub fn add(&mut self, name: &str, schema: Value) {
        self.properties.insert(name.to_owned(), schema);
    }

    pub fn into_json(self) -> Map<String, Value> {
        Map::from_iter([
            ("type".to_owned(), "object".into()),
            ("properties".to_owned(), self.properties.into()),
            ("required".to_owned(), self.required.into()),
        ])
    }

    fn add_parameter(&mut self, name: &str, parameter: &Parameter, help: &str) {
        let mut schema = json!({ "type": json_type(parameter), "description": help });
        if parameter.kind == ParameterType::TextList {
            schema["items"] = json!({ "type": "string" });
        }
        self.add(name, schema);
    }
}

fn json_type(parameter: &Parameter) -> &'static str {
    match parameter.kind {
        ParameterType::Flag => "boolean",
        ParameterType::Count => "integer",
        ParameterType::TextList => "array",
        _ => "string",
    }
}
