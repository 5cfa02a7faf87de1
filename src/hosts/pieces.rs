//! Adding loom's part to one file's text, and taking it out again. Everything else stays as it was.
//!
//! An error is the reason why the file must be left alone.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table};
use yaml_rust2::{Yaml, YamlLoader};

use super::json;

const INSTRUCTIONS: &str = include_str!("instructions.md");
const SKILL: &str = include_str!("SKILL.md");
const PRE_COMMIT: &str =
    "if command -v loom >/dev/null 2>&1; then loom risk --staged >&2 </dev/null || true; fi\n";
const SHELL_START: &str = "#!/bin/sh\n";
const MARKDOWN_MARKS: [&str; 2] = ["<!-- loom:start -->", "<!-- loom:end -->"];
const COMMENT_MARKS: [&str; 2] = ["# loom:start", "# loom:end"];

#[derive(Clone, PartialEq)]
pub enum Piece {
    JsonServer {
        key: &'static str,
        entry: Value,
    },
    /// An entry for each of the host's events.
    JsonHooks {
        entries: Vec<(&'static str, Value)>,
        needs_version: bool,
    },
    TomlServer,
    Yaml {
        key: &'static str,
        lines: &'static str,
    },
    Instructions,
    Skill,
    PreCommit,
}

impl Piece {
    /// Whether several hosts may have the same one, so that it says nothing of which is installed.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Instructions | Self::Skill)
    }

    pub fn is_in(&self, text: &str) -> Result<bool, String> {
        Ok(self.removed_from(text)? != text)
    }

    /// A server's entry that is there already stays as it is, since the user may have tuned it.
    pub fn added_to(&self, text: &str) -> Result<String, String> {
        as_plain(text, |text| match self {
            Self::JsonServer { key, entry } => json::add_server(text, key, entry),
            Self::JsonHooks { entries, needs_version } => json::add_hooks(text, entries, *needs_version),
            Self::TomlServer => add_to_toml(text),
            Self::Yaml { key, lines } => add_to_yaml(text, key, lines),
            Self::Instructions => {
                let gap = if text.is_empty() {
                    ""
                } else if text.ends_with('\n') {
                    "\n"
                } else {
                    "\n\n"
                };
                with_block(text, MARKDOWN_MARKS, INSTRUCTIONS, |block| [text, gap, block].concat())
            }
            Self::Skill if text.is_empty() || is_own_skill(text) => Ok(SKILL.into()),
            Self::Skill => Err("it is another skill of the same name".into()),
            // It goes first, since the rest may end in `exit` or `exec`.
            Self::PreCommit => {
                with_block(text, COMMENT_MARKS, PRE_COMMIT, |block| match text.split_once('\n') {
                    Some((first, rest)) if first.starts_with("#!") => [first, "\n", block, rest].concat(),
                    _ => [SHELL_START, block, text].concat(),
                })
            }
        })
    }

    /// Empty if nothing else was in the file.
    pub fn removed_from(&self, text: &str) -> Result<String, String> {
        as_plain(text, |text| match self {
            Self::JsonServer { key, .. } => json::remove_server(text, key),
            Self::JsonHooks { .. } => json::remove_hooks(text),
            Self::TomlServer => remove_from_toml(text),
            Self::Skill => Ok(if is_own_skill(text) { String::new() } else { text.into() }),
            Self::Instructions => Ok(around(text, MARKDOWN_MARKS)?.map_or(text.into(), |(before, after)| {
                [before.strip_suffix('\n').filter(|rest| rest.ends_with('\n')).unwrap_or(before), after]
                    .concat()
            })),
            Self::Yaml { .. } | Self::PreCommit => Ok(match around(text, COMMENT_MARKS)? {
                Some((SHELL_START, "")) => String::new(),
                found => found.map_or(text.into(), |(before, after)| [before, after].concat()),
            }),
        })
    }
}

fn is_own_skill(text: &str) -> bool {
    text.starts_with("---\nname: loom\n") && text.contains("`loom verify`")
}

/// Edits a text without its byte-order mark and carriage returns, and gives them back.
fn as_plain(text: &str, edit: impl FnOnce(&str) -> Result<String, String>) -> Result<String, String> {
    let (mark, rest) = text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest));
    let is_crlf = rest.contains('\n') && rest.matches("\r\n").count() == rest.matches('\n').count();
    Ok(match edit(&if is_crlf { rest.replace("\r\n", "\n") } else { rest.into() })? {
        edited if edited.is_empty() && !rest.is_empty() => edited,
        edited if is_crlf => format!("{mark}{}", edited.replace('\n', "\r\n")),
        edited => format!("{mark}{edited}"),
    })
}

/// What stands before and after the lines from one mark to the other.
fn around<'t>(text: &'t str, [start, end]: [&str; 2]) -> Result<Option<(&'t str, &'t str)>, String> {
    let Some((before, rest)) = text.split_once(start) else { return Ok(None) };
    let (_, after) = rest.split_once(end).ok_or_else(|| format!("it has `{start}` without `{end}`"))?;
    Ok(Some((before.trim_end_matches(' '), after.strip_prefix('\n').unwrap_or(after))))
}

fn with_block(
    text: &str,
    marks: [&str; 2],
    body: &str,
    place: impl FnOnce(&str) -> String,
) -> Result<String, String> {
    let block = format!("{}\n{body}{}\n", marks[0], marks[1]);
    Ok(around(text, marks)?.map_or_else(|| place(&block), |(before, after)| [before, &block, after].concat()))
}

fn toml_of(text: &str) -> Result<DocumentMut, String> {
    text.parse()
        .map_err(|cause: toml_edit::TomlError| format!("it is no valid TOML: {}", cause.message().trim()))
}

fn add_to_toml(text: &str) -> Result<String, String> {
    let (mut document, mut implicit, mut entry) = (toml_of(text)?, Table::new(), Table::new());
    implicit.set_implicit(true);
    entry.extend([
        ("command", toml_edit::value("loom")),
        ("args", toml_edit::value(Array::from_iter(["mcp"]))),
    ]);
    let servers = document
        .entry("mcp_servers")
        .or_insert(Item::Table(implicit))
        .as_table_like_mut()
        .ok_or("`mcp_servers` is no table")?;
    if servers.contains_key("loom") {
        return Ok(text.into());
    }
    servers.insert("loom", Item::Table(entry));
    Ok(document.to_string())
}

fn remove_from_toml(text: &str) -> Result<String, String> {
    let mut document = toml_of(text)?;
    let removed = document
        .get_mut("mcp_servers")
        .and_then(Item::as_table_like_mut)
        .and_then(|servers| servers.remove("loom"));
    // The comments above an entry belong to it, and may be the user's.
    let comments = removed
        .as_ref()
        .and_then(|entry| entry.as_table()?.decor().prefix()?.as_str())
        .filter(|above| above.contains('#'));
    Ok(if removed.is_some() { document.to_string() + comments.unwrap_or_default() } else { text.into() })
}

fn yaml_of(text: &str) -> Result<Yaml, String> {
    let documents =
        YamlLoader::load_from_str(text).map_err(|cause| format!("it is no valid YAML: {cause}"))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// No crate edits YAML and keeps its comments, so lines are put in, and the result is parsed to prove them.
fn add_to_yaml(text: &str, key: &str, lines: &str) -> Result<String, String> {
    let wanted = yaml_of(lines)?;
    let has_entry = |document: &Yaml| match (&document[key], &wanted) {
        (Yaml::Array(all), Yaml::Array(_)) => {
            all.iter().any(|own| *own == wanted[0] || own["name"].as_str() == Some("loom"))
        }
        (own, Yaml::Array(_)) => *own == wanted[0],
        (all, _) => !all["loom"].is_badvalue(),
    };
    if has_entry(&yaml_of(text)?) {
        return Ok(text.into());
    }
    let block = |indent: &str, lines: &str| -> String {
        [COMMENT_MARKS[0]]
            .into_iter()
            .chain(lines.lines())
            .chain([COMMENT_MARKS[1]])
            .map(|line| format!("{indent}{line}\n"))
            .collect()
    };
    let mut all: Vec<String> = text.lines().map(|line| format!("{line}\n")).collect();
    match all.iter().position(|line| line.starts_with(&format!("{key}:"))) {
        Some(at) => {
            let is_empty = matches!(all[at][key.len() + 1..].trim(), "[]" | "{}" | "null" | "~");
            let next = all[at + 1..]
                .iter()
                .find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
            let child = next.filter(|line| line.starts_with([' ', '-']));
            let own = block(child.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]), lines);
            all[at] = if is_empty { format!("{key}:\n") } else { all[at].clone() } + &own;
        }
        None => all.push(block("", &format!("{key}:\n  {}", lines.replace('\n', "\n  ")))),
    }
    let edited = all.concat();
    match yaml_of(&edited) {
        Ok(document) if has_entry(&document) => Ok(edited),
        _ => Err(format!(
            "`{key}` is not written as a block of lines; add this to it: {}",
            lines.replace('\n', " ")
        )),
    }
}
