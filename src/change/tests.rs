//! The tests that reach some code: upward through its callers and overrides, nearest first.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files::says_something;
use super::symbols::owners;
use super::{Change, runners};
use crate::context::Code;
use crate::error::Result;
use crate::store::query;

/// A walk for the nearest tests ends once it has so many, or has passed so many symbols.
const NEAREST_TESTS: usize = 12;
const NEAREST_SYMBOLS: usize = 600;

/// A symbol, or with a negative number the top level of that file.
pub type Node = i64;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Nearest,
    Certain,
    All,
}

#[derive(Serialize, Deserialize)]
pub struct Test {
    pub path: String,
    pub line: u32,
    /// Qualified. `None` for a whole file.
    pub name: Option<String>,
    pub language: String,
    pub distance: u32,
    pub certainty: String,
}

pub struct Tests {
    pub all: Vec<Test>,
    /// Whether a longer walk might have found more.
    pub is_cut: bool,
}

impl Tests {
    pub fn commands(&self) -> Vec<String> {
        runners::commands(&self.all)
    }
}

#[derive(Deserialize)]
struct Step {
    node: Node,
    is_doubtful: u8,
}

impl Code<'_> {
    /// What a change touches, and what still names something that it took away.
    fn starts(&self, change: &Change) -> Result<Vec<Step>> {
        let has_loose_lines = |file: &&super::FileChange| {
            let sides = [(&file.new, file.added_lines()), (&file.old, file.removed_lines())];
            sides.iter().any(|(version, lines)| {
                let owners = owners(version);
                lines.iter().any(|&(number, line)| says_something(line) && owners[number as usize].is_none())
            })
        };
        let loose: Vec<&str> = change.files.iter().filter(has_loose_lines).map(|file| file.path()).collect();
        self.store.typed(query!("change/tests_start"), json!({ "change": change.to_json(), "paths": loose }))
    }

    pub fn tests_of_change(&self, change: &Change, reach: Reach) -> Result<Tests> {
        self.walk(self.starts(change)?, reach)
    }

    /// For symbols, with their members, or for every file under a path.
    pub fn tests_of(&self, symbols: &[i64], path: Option<&str>, reach: Reach) -> Result<Tests> {
        self.walk(self.store.typed(query!("change/members"), json!({ "ids": symbols, "path": path }))?, reach)
    }

    fn walk(&self, starts: Vec<Step>, reach: Reach) -> Result<Tests> {
        let (mut tests, mut seen) = (Tests { all: Vec::new(), is_cut: false }, FxHashSet::<Node>::default());
        // Everything certain is walked first, so that a doubtful shortcut never hides a certain way.
        let mut waiting: FxHashMap<(bool, u32), Vec<Node>> = FxHashMap::default();
        starts
            .into_iter()
            .for_each(|step| waiting.entry((step.is_doubtful > 0, 0)).or_default().push(step.node));
        while let Some((is_doubtful, distance)) = waiting.keys().min().copied() {
            let mut nodes = waiting.remove(&(is_doubtful, distance)).unwrap_or_default();
            if is_doubtful && reach == Reach::Certain {
                break;
            }
            nodes.retain(|&node| seen.insert(node));
            let certainty = if is_doubtful { "possible" } else { "certain" };
            let values = json!({ "nodes": nodes, "distance": distance, "certainty": certainty });
            tests.all.extend(self.store.typed(query!("change/tests_among"), values.clone())?);
            if reach == Reach::Nearest && (tests.all.len() >= NEAREST_TESTS || seen.len() >= NEAREST_SYMBOLS)
            {
                tests.is_cut = true;
                break;
            }
            for step in self.store.typed::<Step>(query!("change/tests_step"), values)? {
                if !seen.contains(&step.node) {
                    waiting
                        .entry((is_doubtful || step.is_doubtful > 0, distance + 1))
                        .or_default()
                        .push(step.node);
                }
            }
        }
        let mut listed = FxHashSet::default();
        tests.all.retain(|test| listed.insert((test.path.clone(), test.name.clone())));
        if reach == Reach::Nearest && tests.all.len() > NEAREST_TESTS {
            tests.all.truncate(NEAREST_TESTS);
            tests.is_cut = true;
        }
        Ok(tests)
    }
}
