//! Turning what an agent has sent into a command's arguments. Errors use the agent's names.

use itertools::Itertools;
use serde_json::Value;

use super::mistakes::meant_argument;
use super::names::{self, Offered, PATH, SYMBOL};
use crate::commands::framework::{Arguments, Command, ParameterType, Presence};
use crate::error::{Error, Kind, Result};
use crate::text::{MAX_QUOTED_BYTES, clip};

pub fn for_command(command: &Command, mut given: Arguments) -> Result<Arguments> {
    given.retain(|_, value| !value.is_null());
    let offered = names::offered(command);
    let parameters = &command.signature().parameters;
    for name in given.keys() {
        let is_own_name = parameters.iter().any(|parameter| parameter.name == *name);
        if !is_own_name && !offered.iter().any(|offer| offer.is_called(name)) {
            return Err(unknown_argument(command, &offered, name));
        }
    }

    let mut arguments = Arguments::new();
    for offer in &offered {
        let value = take_value(offer, &mut given).map_err(|error| explain(error, command))?;
        if let Some(value) = value {
            arguments.insert(offer.parameter.name.clone(), value);
        }
    }
    // What is left is only for the command line, and is refused as such.
    arguments.extend(given);
    Ok(arguments)
}

/// An agent cannot run `--help`, so it is given the names of the parameters instead.
pub fn explain(error: Error, command: &Command) -> Error {
    if !error.is(Kind::Arguments) {
        return error;
    }
    error.with_hint(list_of(&names::offered(command)))
}

fn list_of(offered: &[Offered]) -> String {
    if offered.is_empty() {
        return "it takes no arguments".to_owned();
    }
    format!("it takes {}", offered.iter().map(Offered::label).join(", "))
}

fn unknown_argument(command: &Command, offered: &[Offered], name: &str) -> Error {
    let known: Vec<&str> = offered.iter().flat_map(|offer| offer.names.clone()).collect();
    let list = list_of(offered);
    let names_a_file = meant_argument(name, &[PATH]).is_some();
    let hint = match meant_argument(name, &known) {
        Some(meant) => format!("use `{meant}`; {list}"),
        None if names_a_file && known.contains(&SYMBOL) => {
            format!("for a symbol in one file, give `symbol` as PATH::NAME; {list}")
        }
        None => list,
    };
    let message = format!("`{}` takes no `{}`", command.name, clip(name, MAX_QUOTED_BYTES));
    Error::new(Kind::Usage, message).with_hint(hint)
}

/// Takes a parameter's value out of `given`, under whichever of its names it is there.
fn take_value(offer: &Offered, given: &mut Arguments) -> Result<Option<Value>> {
    let parameter = offer.parameter;
    let mut values = Arguments::new();
    for name in offer.names.iter().copied().chain([parameter.name.as_str()]) {
        let Some(value) = given.shift_remove(name) else { continue };
        // Some models fill in every argument, with an empty value for those that they do not need.
        if offer.names.len() > 1 && is_empty(&value) {
            continue;
        }
        let value = convert(value, parameter.kind);
        if !parameter.accepts(&value) {
            return Err(wrong(format!("`{name}` must be {}", parameter.expectation())));
        }
        values.insert(name.to_owned(), value);
    }

    if let (2, Some(symbol), Some(path)) = (values.len(), values.get(SYMBOL), values.get(PATH)) {
        return symbols_in_file(symbol, path).map(Some);
    }
    if values.len() > 1 {
        let names = values.keys().map(|name| format!("`{name}`")).join(" and ");
        return Err(wrong(format!("{names} are the same argument, so give only one")));
    }
    if values.is_empty() && parameter.presence == Presence::Required {
        return Err(wrong(format!("{} is missing", offer.quoted())));
    }
    Ok(values.into_values().next())
}

fn wrong(message: impl Into<String>) -> Error {
    Error::new(Kind::Arguments, message)
}

fn is_empty(value: &Value) -> bool {
    value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// Gives a value the type that is asked for, where its meaning is not in doubt. Models often put
/// quotes around a number or a list, and give one string for a list or the reverse.
fn convert(value: Value, kind: ParameterType) -> Value {
    use ParameterType::{Count, Flag, TextList};
    match (kind, value) {
        (Count, Value::String(text)) => text.trim().parse::<u64>().map_or(text.into(), Value::from),
        (Flag, Value::String(text)) => {
            text.to_lowercase().parse::<bool>().map_or(text.into(), Value::from)
        }
        (TextList, Value::String(text)) => {
            serde_json::from_str::<Vec<String>>(&text).unwrap_or_else(|_| vec![text]).into()
        }
        (Count | Flag | TextList, value) => value,
        (_, Value::Array(mut items)) if items.len() == 1 => items.remove(0),
        (_, Value::Number(number)) => number.to_string().into(),
        (_, value) => value,
    }
}

/// With both a `symbol` and a `path`, the path says which definition of the name is meant.
fn symbols_in_file(symbols: &Value, path: &Value) -> Result<Value> {
    let Value::String(mut path) = convert(path.clone(), ParameterType::Path) else {
        return Err(wrong("with `symbol`, `path` must be the one file that defines it"));
    };
    // A bare folder's name would be taken for a type's.
    if !path.contains(['/', '.']) {
        path.push('/');
    }
    let qualify = |symbol: &str| Value::from(format!("{path}::{symbol}"));
    Ok(match symbols {
        Value::Array(symbols) => symbols.iter().filter_map(Value::as_str).map(qualify).collect(),
        Value::String(symbol) => qualify(symbol),
        other => other.clone(),
    })
}
