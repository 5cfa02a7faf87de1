//! The names that a change takes away, and what became of each.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::change::compare::Change;
use crate::index::overlay_links::{LinkedKind, Name};
use crate::link::{Lines, NameKey};
use crate::text::{closest_name, whole_words};

/// How the names of one kind differ between the two ends of a change.
pub struct LostNames<'k> {
    change: &'k Change,
    old_names: FxHashMap<&'k NameKey, &'k Name>,
    new_keys: FxHashSet<&'k NameKey>,
    /// The names whose keys the change brings, by the path that their file had before it.
    added_by_old_path: FxHashMap<&'k str, Vec<&'k Name>>,
    /// The lines that the change wrote and on which no rule found a name of this kind.
    unexplained_lines: OnceCell<String>,
    after: &'k LinkedKind,
}

impl<'k> LostNames<'k> {
    pub fn new(change: &'k Change, before: &'k LinkedKind, after: &'k LinkedKind) -> Self {
        let old_names: FxHashMap<_, _> =
            before.names.iter().rev().map(|name| (&name.key, name)).collect();
        let mut added_by_old_path: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for name in after.names.iter().filter(|name| !old_names.contains_key(&name.key)) {
            added_by_old_path.entry(change.former_path(&name.path)).or_default().push(name);
        }
        Self {
            change,
            old_names,
            new_keys: after.names.iter().map(|name| &name.key).collect(),
            added_by_old_path,
            unexplained_lines: OnceCell::new(),
            after,
        }
    }

    /// The name that had this key before the change.
    pub fn old_name(&self, key: &NameKey) -> Option<&'k Name> {
        self.old_names.get(key).copied()
    }

    /// Whether nothing has the key of a former name now.
    pub fn is_gone(&self, old: &Name) -> bool {
        !self.new_keys.contains(&old.key)
    }

    /// The new name that is declared in the place of a former one.
    pub fn successor_of(&self, old: &Name) -> Option<&'k Name> {
        let in_file = self.added_by_old_path.get(old.path.as_str())?;
        let mut candidates = in_file.clone();
        candidates.retain(|new| match (handler_of(old), handler_of(new)) {
            (Some(old_handler), Some(new_handler)) => old_handler == new_handler,
            _ => self.takes_place_of(old, new),
        });
        // One line may declare many names, as a resource does its routes.
        if let [only] = candidates[..] {
            return Some(only);
        }
        let keys = candidates.iter().map(|new| new.key.as_str());
        let closest = closest_name(old.key.as_str(), keys)?;
        candidates.iter().copied().find(|new| new.key.as_str() == closest)
    }

    /// Whether the change may declare a former name anew, in a way that no rule describes.
    pub fn may_be_declared_anew(&self, old: &Name) -> bool {
        let key = old.declaration.key.as_str();
        let key = key.split_once(" /").map_or(key, |(_, path)| path).trim_matches('/');
        let lines = self.unexplained_lines.get_or_init(|| self.find_unexplained_lines());
        let is_delimiter = |c: char| matches!(c, '"' | '\'' | '`' | ':');
        !key.is_empty()
            && whole_words(lines, key).any(|offset| {
                let before = lines[..offset].trim_end_matches('/');
                let after = &lines[offset + key.len()..];
                before.ends_with(is_delimiter)
                    && !after.trim_start_matches('/').starts_with(continues_key)
            })
    }

    fn takes_place_of(&self, old: &Name, new: &Name) -> bool {
        if stands_for_file(old) {
            return stands_for_file(new);
        }
        let old_line = old.declaration.place.line;
        let new_line = new.declaration.place.line;
        let Some(file) = self.change.file(&new.path) else { return old_line == new_line };
        match file.hunks.hunk_at(new_line) {
            Some(hunk) => {
                hunk.old.len() == hunk.new.len()
                    && hunk.old.start + (new_line - hunk.new.start) == old_line
            }
            None => file.hunks.old_line(new_line) == Some(old_line),
        }
    }

    fn find_unexplained_lines(&self) -> String {
        let declarations = self.after.names.iter();
        let mut explained: FxHashSet<(&str, u32)> =
            declarations.map(|name| (name.path.as_str(), name.declaration.place.line)).collect();
        let uses = self.after.uses.iter();
        explained.extend(uses.map(|linked| (linked.path.as_str(), linked.used.place.line)));
        let mut text = String::new();
        for file in &self.change.files {
            if file.language().is_none_or(|language| language.is_prose()) {
                continue;
            }
            for (number, line) in file.added_lines() {
                if !explained.contains(&(file.path(), number)) {
                    text += line;
                    text.push('\n');
                }
            }
        }
        text
    }
}

/// Whether the name is that of a whole file, as a template's is.
pub fn stands_for_file(name: &Name) -> bool {
    name.declaration.body == Some(Lines::WHOLE_FILE)
}

fn handler_of(name: &Name) -> Option<&str> {
    let written = name.declaration.runs.as_ref()?.written.as_str();
    if written.is_empty() { None } else { Some(written) }
}

fn continues_key(next: char) -> bool {
    next.is_alphanumeric() || matches!(next, '_' | '-' | '.' | '{' | '<' | '$' | ':')
}
