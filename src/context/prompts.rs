//! The code and the memories that bear so clearly on a prompt that they are worth saying unasked.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::memory::about::{self, CodeLocation};
use crate::memory::search::Search;
use crate::memory::{Ledger, MemorySummary};
use crate::store::{Json, named_params, query};
use crate::text::{terms, words};

const MAX_NAMES: usize = 30;
/// A name with more definitions than this is too ambiguous to mention.
const MAX_DEFINITIONS_PER_NAME: usize = 3;
const MAX_MEMORIES: usize = 4;
/// A memory matches a prompt if the prompt has at least this many of the stems in its title, and at
/// least a third of them.
const MIN_SHARED_STEMS: usize = 2;

#[derive(Clone, Deserialize)]
pub struct NamedSymbol {
    pub qualified_name: String,
    pub kind: String,
    pub path: String,
    pub line: u32,
}

/// The definitions of the names that a prompt writes as code.
pub fn named_symbols(index: Index, prompt: &str) -> Result<Vec<NamedSymbol>> {
    let dotted_names: Vec<String> =
        words::code_words(prompt).take(MAX_NAMES).map(|word| word.replace("::", ".")).collect();
    let last_names: Vec<&str> =
        dotted_names.iter().filter_map(|name| name.rsplit('.').next()).collect();
    let candidates: Vec<NamedSymbol> =
        index.store.rows(query!("context/named"), named_params! {":names": Json(last_names)})?;

    let mut symbols = Vec::new();
    for name in &dotted_names {
        let matches = candidates.iter().filter(|symbol| symbol.is_named(name)).collect_vec();
        if matches.len() <= MAX_DEFINITIONS_PER_NAME {
            symbols.extend(matches.into_iter().cloned());
        }
    }
    Ok(symbols)
}

impl NamedSymbol {
    fn is_named(&self, dotted_name: &str) -> bool {
        let prefix = self.qualified_name.strip_suffix(dotted_name);
        prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
    }
}

/// The memories in force that are tied to `symbols`, or that share much of their title with the
/// prompt. Those with the handles in `seen` are left out.
pub fn relevant_memories(
    index: Index,
    prompt: &str,
    symbols: &[NamedSymbol],
    session: &str,
    seen: &FxHashSet<String>,
) -> Result<Vec<MemorySummary>> {
    let ledger = Ledger::new(index);
    let mut memories = Vec::new();
    if !symbols.is_empty() {
        let locations: Vec<CodeLocation> = symbols
            .iter()
            .map(|symbol| CodeLocation::symbol(&symbol.path, &symbol.qualified_name))
            .collect();
        memories = about::tied_to(ledger, &locations, session)?;
        memories.retain(|memory| !memory.is_mined);
    }

    let prompt_stems = uncommon_stems(prompt, terms::stems);
    if prompt_stems.len() >= MIN_SHARED_STEMS {
        let search = Search { text: prompt, session, limit: 2 * MAX_MEMORIES, ..Search::default() };
        for hit in ledger.search(&search)?.hits {
            let title_stems =
                uncommon_stems(&hit.memory.title, |word| terms::word_stems(word, &prompt_stems));
            let num_shared = title_stems.intersection(&prompt_stems).count();
            if num_shared >= MIN_SHARED_STEMS && 3 * num_shared >= title_stems.len() {
                memories.push(hit.memory);
            }
        }
    }
    memories.retain(|memory| !seen.contains(&memory.handle));
    Ok(memories.into_iter().unique_by(|memory| memory.id.clone()).take(MAX_MEMORIES).collect())
}

fn uncommon_stems(text: &str, stems_of: impl Fn(&str) -> Vec<String>) -> FxHashSet<String> {
    words::words(text)
        .map(str::to_lowercase)
        .filter(|word| !words::is_common(word))
        .flat_map(|word| stems_of(&word))
        .collect()
}
