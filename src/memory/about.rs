//! The memories that are about some code.

use serde::{Deserialize, Serialize};

use super::ledger::{Ledger, sql_limit};
use super::summary::{MemorySummary, headline};
use super::vocabulary::MemoryType;
use crate::error::Result;
use crate::store::{Json, named_params, query};

/// A path and a qualified name. Queries take a list of these as JSON pairs.
#[derive(Serialize)]
pub struct CodeLocation(String, Option<String>);

/// A constraint or a warning on some code.
#[derive(Serialize, Deserialize)]
pub struct Caution {
    pub id: String,
    pub handle: String,
    pub title: String,
    pub stale: u8,
    pub marks: Option<String>,
    pub provenance: Option<String>,
    /// The name, the path or the glob that it is tied to.
    pub code: String,
    pub path: String,
    pub line: Option<u32>,
}

/// A memory that is tied to some code, or that matches some words.
#[derive(Deserialize)]
pub struct RelatedMemory {
    #[serde(flatten)]
    pub memory: MemorySummary,
    /// Whether it is tied to the code, and does not only match the words.
    pub is_tied: bool,
    /// Whether it was once in force and no longer is.
    pub is_retired: bool,
}

impl Caution {
    /// The caution on one line, as a brief shows it.
    pub fn one_line(&self) -> String {
        format!("{} [{}]", headline(&self.handle, self.marks.as_deref(), &self.title), self.code)
    }
}

impl CodeLocation {
    pub fn symbol(path: &str, qualified_name: &str) -> Self {
        Self(path.to_owned(), Some(qualified_name.to_owned()))
    }

    /// A file itself, without the symbols in it.
    pub fn file_only(path: &str) -> Self {
        Self::symbol(path, "")
    }

    /// A file with everything in it, or a folder.
    pub fn whole_file(path: &str) -> Self {
        Self(path.to_owned(), None)
    }
}

/// The constraints and warnings on some code, or on the class, file, folders or globs around it.
/// The most important come first.
pub fn cautions(ledger: Ledger, locations: &[CodeLocation], session: &str) -> Result<Vec<Caution>> {
    let parameters = named_params! {":places": Json(locations), ":viewer": ledger.viewer(session)?};
    ledger.store.rows(query!("memory/cautions"), parameters)
}

/// The memories that are tied to `locations` or match an FTS5 pattern, including retired ones.
pub fn related(
    ledger: Ledger,
    locations: &[CodeLocation],
    pattern: &str,
    session: &str,
) -> Result<Vec<RelatedMemory>> {
    let parameters = named_params! {
        ":places": Json(locations),
        ":pattern": pattern,
        ":viewer": ledger.viewer(session)?,
    };
    ledger.store.rows(query!("memory/related"), parameters)
}

/// The memories in force that are tied to `locations`, or to what is around them.
pub fn tied_to(
    ledger: Ledger,
    locations: &[CodeLocation],
    session: &str,
) -> Result<Vec<MemorySummary>> {
    let related = related(ledger, locations, "", session)?;
    Ok(related.into_iter().filter(|row| !row.is_retired).map(|row| row.memory).collect())
}

/// The most important rules in force, whatever code they are about.
pub fn standing_rules(ledger: Ledger, session: &str, limit: usize) -> Result<Vec<MemorySummary>> {
    most_important(ledger, session, &MemoryType::RULES, limit)
}

/// The most important memories of some types, leaving out mined and rejected ones.
pub(super) fn most_important(
    ledger: Ledger,
    session: &str,
    types: &[MemoryType],
    limit: usize,
) -> Result<Vec<MemorySummary>> {
    let parameters = named_params! {
        ":viewer": ledger.viewer(session)?,
        ":types": Json(types),
        ":limit": sql_limit(limit),
    };
    ledger.store.rows(query!("memory/most_important"), parameters)
}

/// Every memory that is in force for a session, in the order of their arrival.
pub fn all_in_force(ledger: Ledger, session: &str) -> Result<Vec<MemorySummary>> {
    let parameters = named_params! {":viewer": ledger.viewer(session)?};
    ledger.store.rows(query!("memory/in_force"), parameters)
}
