//! The SQL functions that loom adds. No view may use them, since SQLite's own shell lacks them.

use std::cell::RefCell;

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, Result, ToSql};
use rustc_hash::FxHashMap;

use super::cycles::Cycles;
use crate::lang::{Origin, origin};
use crate::text::globs::PathGlob;
use crate::text::paths::{below, is_within};

const FLAGS: FunctionFlags = FunctionFlags::SQLITE_UTF8
    .union(FunctionFlags::SQLITE_DETERMINISTIC)
    .union(FunctionFlags::SQLITE_DIRECTONLY);

/// What may stand among a signature's parameters without being one that a caller passes.
const NOT_PARAMETERS: [&str; 7] = ["", "*", "/", "self", "cls", "&self", "&mut self"];

pub fn register(connection: &Connection) -> Result<()> {
    // `within(path, folder)`: whether the path is that file or lies under that folder. A null
    // folder is the root, and a null path is within nothing.
    connection.create_scalar_function("within", 2, FLAGS, |call| {
        let folder = text_argument(call, 1);
        Ok(call.get_raw(0).as_str().is_ok_and(|path| is_within(path, folder)))
    })?;
    register_within_glob(connection)?;
    connection.create_scalar_function("is_own", 1, FLAGS, |call| {
        Ok(is_first_party(text_argument(call, 0)))
    })?;
    register_on_two_texts(connection, "similarity", similarity)?;
    register_on_two_texts(connection, "edits", edit_distance)?;
    register_on_two_texts(connection, "holds", contains_ignoring_case)?;
    register_on_two_texts(connection, "parameter_count", parameter_count)?;
    connection.create_aggregate_function("cycles", 2, FLAGS, Cycles)
}

/// `within_glob(path, folder, glob)`: whether the path lies under the folder, and the glob covers
/// the rest of it. With a null glob, it is the same as `within`.
fn register_within_glob(connection: &Connection) -> Result<()> {
    let compiled_globs: RefCell<FxHashMap<String, Option<PathGlob>>> = RefCell::default();
    connection.create_scalar_function("within_glob", 3, FLAGS, move |call| {
        let Ok(path) = call.get_raw(0).as_str() else { return Ok(false) };
        let folder = text_argument(call, 1);
        let Ok(glob) = call.get_raw(2).as_str() else { return Ok(is_within(path, folder)) };
        let Some(rest) = below(path, folder) else { return Ok(false) };
        let mut compiled_globs = compiled_globs.borrow_mut();
        let compiled = compiled_globs.entry(glob.to_owned()).or_insert_with(|| PathGlob::new(glob));
        Ok(compiled.as_ref().is_some_and(|compiled| compiled.covers(rest)))
    })
}

fn register_on_two_texts<T: ToSql + 'static>(
    connection: &Connection,
    name: &str,
    function: fn(&str, &str) -> T,
) -> Result<()> {
    connection.create_scalar_function(name, 2, FLAGS, move |call| {
        Ok(function(text_argument(call, 0), text_argument(call, 1)))
    })
}

/// An argument that is null, or is not a text, counts as empty.
fn text_argument<'c>(call: &'c Context, index: usize) -> &'c str {
    call.get_raw(index).as_str().unwrap_or_default()
}

/// Whether a file is neither vendored nor generated, as far as its path tells.
fn is_first_party(path: &str) -> bool {
    matches!(origin(path, ""), Origin::Project | Origin::Example)
}

/// How alike two names are, from 0 to 1, ignoring letter case.
fn similarity(left: &str, right: &str) -> f64 {
    let left = left.to_lowercase();
    let right = right.to_lowercase();
    let max_length = left.chars().count().max(right.chars().count()).max(1);
    1.0 - edit_distance(&left, &right) as f64 / max_length as f64
}

/// How many letters must be added, dropped, changed or swapped to turn one text into the other.
fn edit_distance(left: &str, right: &str) -> i64 {
    strsim::osa_distance(left, right) as i64
}

/// SQLite's own functions know letter case only for ASCII.
fn contains_ignoring_case(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}

/// Counts the parameters in the first parentheses that follow `name` in a signature.
fn parameter_count(signature: &str, name: &str) -> i64 {
    let after_name = signature.split_once(name).map_or(signature, |(_, rest)| rest);
    let Some((_, after_parenthesis)) = after_name.split_once('(') else { return 0 };
    // The `>` of an arrow closes no bracket.
    let without_arrows = after_parenthesis.replace("->", "").replace("=>", "");

    // What is nested in brackets is blanked, so that its commas are not counted.
    let mut list = String::new();
    let mut depth = 0;
    for character in without_arrows.chars() {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' if depth == 0 => break,
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
        list.push(if depth == 0 { character } else { '_' });
    }
    list.split(',').filter(|part| !NOT_PARAMETERS.contains(&part.trim())).count() as i64
}
