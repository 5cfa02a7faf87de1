//! The files and definitions that a change leaves unused.
//!
//! Of all that is certainly unused, a change answers for what it adds, and for what the lines that
//! it removes were using.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::rules::{Finding, Rule};
use crate::change::compare::Change;
use crate::change::files::{FileRole, FileStatus, outline_of};
use crate::change::symbols::SymbolChangeKind;
use crate::change::unused::{self, Category, Definition, Scope, Standing};
use crate::change::verify::Comparison;
use crate::error::Result;
use crate::index::{Certainty, with_deep_stack};
use crate::resolve::Target;
use crate::store::{Json, named_params, query};

#[derive(Default)]
pub struct LeftUnused {
    /// The new definitions that are not exported. A remark on such a line is surely in its place.
    pub findings: Vec<Finding>,
    /// The rest, for the summary.
    pub items: Vec<UnusedItem>,
}

#[derive(Serialize)]
pub struct UnusedItem {
    pub category: Category,
    pub path: String,
    pub line: u32,
    pub name: String,
}

/// What the removed lines of a change were using.
#[derive(Default)]
struct FormerUses {
    paths: FxHashSet<String>,
    /// Each symbol's path and qualified name.
    symbols: FxHashSet<(String, String)>,
}

pub fn find(comparison: &Comparison) -> Result<LeftUnused> {
    let Comparison { index, change, .. } = *comparison;
    let mut left_unused = LeftUnused::default();
    let new_symbols = lines_of_new_symbols(change);
    let new_paths = new_code_paths(change);
    let former_uses = FormerUses::of(comparison)?;
    if new_symbols.is_empty() && new_paths.is_empty() && former_uses.paths.is_empty() {
        return Ok(left_unused);
    }

    for row in unused::find(index, &Scope { path: None, includes_exported: false })? {
        if row.certainty != Certainty::Certain || row.standing != Standing::Unused {
            continue;
        }
        let Definition { path, line, qualified_name: name, .. } = row.definition;
        let line_if_new = new_symbols.get(&(path.as_str(), name.as_str())).copied();
        let is_left_unused = match (row.category, line_if_new) {
            (Category::Definition, Some(line)) => {
                left_unused.findings.push(Rule::Unused.at(&path, line));
                false
            }
            (Category::Export, Some(_)) => true,
            (Category::Definition | Category::Export, None) => {
                former_uses.symbols.contains(&(path.clone(), name.clone()))
            }
            (Category::File, _) => {
                new_paths.contains(path.as_str()) || former_uses.paths.contains(&path)
            }
            _ => false,
        };
        if is_left_unused {
            let line = line_if_new.unwrap_or(line);
            left_unused.items.push(UnusedItem { category: row.category, path, line, name });
        }
    }
    Ok(left_unused)
}

/// The lines come from the change, since the index may hold a later version of each file.
fn lines_of_new_symbols(change: &Change) -> FxHashMap<(&str, &str), u32> {
    let added = change.symbols.iter().filter(|symbol| symbol.change == SymbolChangeKind::Added);
    added.map(|symbol| ((symbol.path.as_str(), symbol.name.as_str()), symbol.line)).collect()
}

fn new_code_paths(change: &Change) -> FxHashSet<&str> {
    let added = change.files.iter().filter(|file| file.status() == FileStatus::Added);
    added.filter(|file| file.role() == FileRole::Code).map(|file| file.path()).collect()
}

impl FormerUses {
    fn of(comparison: &Comparison) -> Result<Self> {
        let Comparison { index, change, before, .. } = *comparison;
        let mut uses = Self::default();
        let mut indexed_ids = Vec::new();
        for file in &change.files {
            let removed_lines: FxHashSet<u32> = file.hunks.removed().collect();
            let Some(old_path) = file.old_path().filter(|_| !removed_lines.is_empty()) else {
                continue;
            };
            for mention in with_deep_stack(|| before.mentions(old_path))? {
                if !removed_lines.contains(&mention.line) {
                    continue;
                }
                match mention.target {
                    Target::File(id) => {
                        uses.paths.insert(before.path_of(id).to_owned());
                    }
                    Target::Symbol(id) => match before.symbol(id) {
                        Some((version, position)) => {
                            let name = &outline_of(Some(version))[position].qualified_name;
                            uses.add_symbol(version.path.clone(), name.clone());
                        }
                        None => indexed_ids.push(id),
                    },
                    _ => {}
                }
            }
        }
        let parameters = named_params! {":ids": Json(&indexed_ids)};
        for (path, name) in index.store.rows(query!("review/symbol_names"), parameters)? {
            uses.add_symbol(path, name);
        }
        Ok(uses)
    }

    fn add_symbol(&mut self, path: String, qualified_name: String) {
        self.paths.insert(path.clone());
        self.symbols.insert((path, qualified_name));
    }
}
