//! Reading the comment at the top of a query file, which gives its help and its parameters.

use std::rc::Rc;

use itertools::Itertools;
use serde_json::Value;

use super::definition::{Layout, Query};
use crate::commands::framework::{
    HistoryNeed, MAX_COUNT, Paging, Parameter, ParameterType, Presence, Signature, signature_of,
};
use crate::commands::shared::RangeArgs;
use crate::error::{Error, Kind, Result};
use crate::repo::Repo;
use crate::store::Trust;

const DECLARABLE_TYPES: [ParameterType; 9] = [
    ParameterType::Text,
    ParameterType::Count,
    ParameterType::Flag,
    ParameterType::Path,
    ParameterType::Symbol,
    ParameterType::Symbols,
    ParameterType::Target,
    ParameterType::Session,
    ParameterType::MemoryType,
];
/// Every command has flags of these names.
const RESERVED_NAMES: [&str; 4] = ["json", "help", "version", "directory"];
const DECLARATION_HINT: &str = "declare a parameter as `-- :name  type  What it is.`, \
                                with `= default` after the type to make it a flag";

thread_local! {
    /// Every query has these, and deriving them for each would slow down every start.
    static PAGING: Vec<Parameter> = signature_of::<Paging>().parameters;
}

pub struct QueryFile {
    pub signature: Signature,
    pub examples: Vec<String>,
    pub history: Option<HistoryNeed>,
    pub query: Query,
}

/// What the lines of a header have said so far.
struct Header<'a> {
    help_lines: Vec<&'a str>,
    parameters: Vec<Parameter>,
    default_limit: Option<u64>,
    examples: Vec<String>,
    history: Option<HistoryNeed>,
    layout: Layout,
    query: Query,
}

impl QueryFile {
    pub fn built_in(name: &str, text: &str) -> Result<Self> {
        Self::parse(name, text, Trust::BuiltIn)
    }

    /// Reads one of a repository's own files. The path starts inside `.loom/`.
    pub fn local(repo: &Repo, path: &str) -> Result<Self> {
        let text = repo.loom_file(path)?.ok_or_else(|| {
            Error::new(Kind::NotFound, format!(".loom/{path} has just been removed"))
                .with_hint("run the command again")
        })?;
        Self::parse(&format!(".loom/{path}"), &text, Trust::User)
    }

    fn parse(origin: &str, text: &str, trust: Trust) -> Result<Self> {
        let mut header = Header::new(Query::plain(text.to_owned(), trust));
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.is_empty() {
                continue;
            }
            let Some(comment) = line.strip_prefix("--") else { break };
            header.read_line(comment.trim()).map_err(|problem| {
                Error::new(Kind::Config, format!("{origin}:{number}: {problem}"))
                    .with_hint(DECLARATION_HINT)
            })?;
        }
        Ok(header.finish())
    }
}

impl<'a> Header<'a> {
    fn new(query: Query) -> Self {
        Self {
            help_lines: Vec::new(),
            parameters: Vec::new(),
            default_limit: None,
            examples: Vec::new(),
            history: None,
            layout: Layout::default(),
            query,
        }
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), String> {
        if let Some(declaration) = line.strip_prefix(':') {
            return self.declare(parse_parameter(declaration.trim())?);
        }
        let is_setting =
            line.split_once(':').is_some_and(|(key, value)| self.try_set(key, value.trim()));
        if !is_setting {
            self.help_lines.push(line);
        }
        Ok(())
    }

    /// Applies `key: value`. Returns false if that is no setting, and so is a part of the help.
    fn try_set(&mut self, key: &str, value: &str) -> bool {
        match (key.to_ascii_lowercase().as_str(), value.to_ascii_lowercase().as_str()) {
            ("group", _) => self.layout.group = Some(value.to_owned()),
            ("row", _) => self.layout.row = Some(value.to_owned()),
            ("empty", _) => self.layout.when_empty = Some(value.to_owned()),
            ("example", _) => self.examples.push(value.to_owned()),
            ("cautions", _) => self.query.cautions_column = Some(value.to_owned()),
            ("also", "text") => self.query.searches_text = true,
            ("given", "history") => self.history = Some(HistoryNeed::Required),
            ("given", "any history") => self.history = self.history.or(Some(HistoryNeed::Optional)),
            ("given", "change") => self.query.takes_change = true,
            ("given", "mentions") => self.query.takes_mentions = true,
            ("given", given) if given.starts_with("uses of :") => {
                self.query.uses_parameter = value.split_once(':').map(|(_, name)| name.to_owned());
            }
            ("given", given) if given.starts_with("routes serving :") => {
                let name = value.split_once(':').map(|(_, name)| name.to_owned());
                self.query.request_parameter = name;
            }
            _ => return false,
        }
        true
    }

    fn declare(&mut self, parameter: Parameter) -> Result<(), String> {
        let name = parameter.name.as_str();
        // Every query is paged, so a declaration of these can only change the default.
        if name == "limit" || name == "offset" {
            if let ("limit", Presence::Named { default }) = (name, &parameter.presence) {
                self.default_limit = default.as_u64().or(self.default_limit);
            }
            return Ok(());
        }
        if self.parameters.iter().any(|earlier| earlier.name == name) {
            return Err(format!("`:{name}` is declared twice"));
        }
        let follows_optional =
            self.parameters.iter().any(|earlier| earlier.presence == Presence::Optional);
        if parameter.presence == Presence::Required && follows_optional {
            return Err(format!(
                "`:{name}` is required, so it must come before the optional parameters"
            ));
        }
        self.parameters.push(parameter);
        Ok(())
    }

    fn finish(self) -> QueryFile {
        let Self { mut parameters, mut query, examples, history, .. } = self;
        if query.takes_change {
            for added in signature_of::<RangeArgs>().parameters {
                parameters.retain(|declared| declared.name != added.name);
                parameters.push(added);
            }
        }
        for mut paging in PAGING.with(Vec::clone) {
            if let ("limit", Some(limit)) = (paging.name.as_str(), self.default_limit) {
                paging.presence = Presence::Named { default: limit.into() };
            }
            parameters.push(paging);
        }
        query.layout = Rc::new(self.layout);
        query.parameters =
            parameters.iter().map(|parameter| (parameter.name.clone(), parameter.kind)).collect();

        let help = self.help_lines.join("\n");
        let (summary, details) = help.trim().split_once("\n\n").unwrap_or((help.trim(), ""));
        let signature = Signature {
            summary: summary.replace('\n', " "),
            details: details.trim().to_owned(),
            parameters,
        };
        QueryFile { signature, examples, history, query }
    }
}

/// Reads `name  type  Help.`, `name  type?  Help.` or `name  type = default  Help.` The type may
/// also be a list of choices, as in `all|open`.
fn parse_parameter(declaration: &str) -> Result<Parameter, String> {
    let (name, rest) = split_first_word(declaration, char::is_whitespace);
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier || RESERVED_NAMES.contains(&name) {
        return Err(format!("`:{name}` cannot be a parameter's name"));
    }

    let (written_type, rest) = split_first_word(rest, |c| c.is_whitespace() || c == '=');
    let type_name = written_type.trim_end_matches('?');
    let (kind, choices) = if type_name.contains('|') {
        (ParameterType::Text, type_name.split('|').map(str::to_owned).collect())
    } else {
        (parse_type(type_name)?, Vec::new())
    };

    let (presence, help) = if kind == ParameterType::Flag {
        (Presence::Named { default: false.into() }, rest)
    } else if kind == ParameterType::Session {
        (Presence::Named { default: Value::Null }, rest)
    } else if let Some(after_equals) = rest.strip_prefix('=') {
        let (default, help) = parse_default(kind, after_equals.trim_start())?;
        (Presence::Named { default }, help)
    } else if written_type.ends_with('?') {
        (Presence::Optional, rest)
    } else {
        (Presence::Required, rest)
    };
    Ok(Parameter {
        name: name.to_owned(),
        kind,
        presence,
        help: help.trim().to_owned(),
        choices,
        max_count: MAX_COUNT,
        is_command_line_only: false,
    })
}

fn parse_type(name: &str) -> Result<ParameterType, String> {
    match name.parse() {
        Ok(kind) if DECLARABLE_TYPES.contains(&kind) => Ok(kind),
        _ => {
            let types = DECLARABLE_TYPES.iter().join(", ");
            Err(format!("`{name}` is not a type; the types are {types}"))
        }
    }
}

/// Returns the default at the start of `text`, which may be in quotes, and the rest of the text.
fn parse_default(kind: ParameterType, text: &str) -> Result<(Value, &str), String> {
    let in_quotes = |quote| text.strip_prefix(quote)?.split_once(quote);
    let (default, rest) = in_quotes('"')
        .or_else(|| in_quotes('\''))
        .unwrap_or_else(|| split_first_word(text, char::is_whitespace));
    let value = if default.is_empty() {
        Value::Null
    } else if kind == ParameterType::Count {
        default.parse::<u32>().map_err(|_| format!("`{default}` is not a count"))?.into()
    } else {
        default.into()
    };
    Ok((value, rest))
}

fn split_first_word(text: &str, ends_word: impl Fn(char) -> bool) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
    (word, rest.trim_start())
}
