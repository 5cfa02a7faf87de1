//! What the graph says about one symbol: its neighbours, and how much it is used.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::index::Index;
use crate::index::symbols::Symbol;
use crate::store::{named_params, query};
use crate::text::counted;

/// No more symbols than this are read for each relation.
pub const MAX_PER_RELATION: usize = 8;

/// What another symbol is to this one.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// A type that it inherits from, or a method that it overrides.
    Base,
    Member,
    /// A type that inherits from it, or a method that overrides it.
    Subtype,
    Caller,
    Callee,
    /// A route, a job or a template that runs it.
    Trigger,
    /// A route that it requests, a template that it renders, or the like.
    Linked,
    Test,
}

#[derive(Deserialize)]
pub struct RelatedSymbol {
    pub relation: Relation,
    /// How many symbols have that relation, including those that were not read.
    pub total: usize,
    #[serde(flatten)]
    pub symbol: Symbol,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    calls: usize,
    possible_calls: usize,
    references: usize,
    files: usize,
}

/// The neighbours of a symbol, grouped by relation, with the most used first in each group.
pub fn related_symbols(index: Index, symbol: &Symbol) -> Result<Vec<RelatedSymbol>> {
    let parameters = named_params! {":id": symbol.id, ":limit": MAX_PER_RELATION as i64};
    index.store.rows(query!("context/related"), parameters)
}

pub fn usage(index: Index, symbol: &Symbol) -> Result<Usage> {
    let usage = index.store.row(query!("context/usage"), named_params! {":id": symbol.id})?;
    Ok(usage.unwrap_or_default())
}

impl Usage {
    /// Such as "2 calls and 1 reference in 2 files". There is nothing to say of an unused symbol.
    pub fn summary(&self) -> Option<String> {
        let mut certain_uses = Vec::new();
        if self.calls > 0 {
            certain_uses.push(counted(self.calls, "call"));
        }
        if self.references > 0 {
            certain_uses.push(counted(self.references, "reference"));
        }
        let mut parts = Vec::new();
        if !certain_uses.is_empty() {
            parts.push(format!(
                "{} in {}",
                certain_uses.join(" and "),
                counted(self.files, "file")
            ));
        }
        if self.possible_calls > 0 {
            parts.push(counted(self.possible_calls, "possible call"));
        }
        if parts.is_empty() { None } else { Some(parts.join(", ")) }
    }
}
