//! The lines that have a name as a word. Unlike the graph, this sees into strings and templates.

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::context::source_of;
use crate::error::Result;
use crate::index::{Index, with_deep_stack};
use crate::repo::Repo;
use crate::store::{named_params, query};

const MAX_MENTIONS_OF_NAME: usize = 10_000;

/// A line that has a name. Queries get it as a JSON pair of the path and the line.
pub struct Mention {
    pub path: String,
    pub line: u32,
}

/// The mentions of one name, up to a limit. A query gets these as `:mentions`.
pub fn of_name(index: Index, name: &str) -> Result<Vec<Mention>> {
    let parameters = named_params! {":path": None::<&str>, ":language": None::<&str>};
    let paths: Vec<String> = index.store.rows(query!("context/greppable"), parameters)?;
    let repo = index.repo;
    let mut mentions: Vec<Mention> = with_deep_stack(|| {
        paths.par_iter().flat_map_iter(|path| in_file(repo, path, name)).collect()
    })?;
    mentions.truncate(MAX_MENTIONS_OF_NAME);
    Ok(mentions)
}

fn in_file(repo: &Repo, path: &str, name: &str) -> Vec<Mention> {
    let Some(source) = source_of(repo, path) else { return Vec::new() };
    let mut mentions = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        for _ in words(text).filter(|&word| word == name) {
            mentions.push(Mention { path: path.to_owned(), line });
        }
    }
    mentions
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Serialize for Mention {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.path, self.line).serialize(serializer)
    }
}
