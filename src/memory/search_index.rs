//! Writing `memory_words` and `evidence_words`, the search indexes of the ledger.

use itertools::Itertools;

use super::record::{Memory, Record};
use crate::error::Result;
use crate::store::{Store, Writer, params};
use crate::text::words::terms;

/// The state that says how the words in the indexes were split. The first release did not set it.
const VERSION_STATE: &str = "search index version";
/// Raise this whenever a record would get other words, so that the stored ones are indexed again.
const VERSION: &str = "2";

/// Adds the words of a memory or of a piece of evidence to its search index.
pub fn add(writer: &Writer, seq: i64, record: &Record) -> Result<()> {
    match record {
        Record::Memory(memory) => {
            let sql = "INSERT INTO memory_words (rowid, words) VALUES (?, ?)";
            writer.run(sql, params![seq, words_of(memory)])
        }
        Record::Evidence(evidence) => {
            let words = [terms(&evidence.label), terms(&evidence.text)].concat().join(" ");
            let sql = "INSERT INTO evidence_words (rowid, words) VALUES (?, ?)";
            writer.run(sql, params![seq, words])
        }
        _ => Ok(()),
    }
}

/// The index keeps no text, so it must be given the words that it was given before.
pub fn remove(writer: &Writer, seq: i64, memory: &Memory) -> Result<()> {
    let sql = "INSERT INTO memory_words (memory_words, rowid, words) VALUES ('delete', ?, ?)";
    writer.run(sql, params![seq, words_of(memory)])
}

fn words_of(memory: &Memory) -> String {
    let mut texts = vec![&memory.title, &memory.body, &memory.reason];
    texts.extend(&memory.key);
    texts.extend(&memory.tags);
    texts.extend(memory.anchors.iter().filter_map(|anchor| anchor.name.as_ref()));
    texts.into_iter().flat_map(|text| terms(text)).join(" ")
}

/// Whether another release, which split words differently, has indexed records here.
pub fn is_outdated(store: &Store) -> Result<bool> {
    let has_records = store.value::<i64>("SELECT seq FROM record LIMIT 1", [])?.is_some();
    Ok(has_records && !has_current_version(store)?)
}

/// Builds the indexes again, unless they have the current version.
pub fn upgrade(store: &Store, writer: &Writer) -> Result<()> {
    if has_current_version(store)? { Ok(()) } else { rebuild(store, writer) }
}

fn has_current_version(store: &Store) -> Result<bool> {
    Ok(store.state(VERSION_STATE)?.as_deref() == Some(VERSION))
}

/// Empties both indexes, and fills them from the stored records.
pub fn rebuild(store: &Store, writer: &Writer) -> Result<()> {
    for table in ["memory_words", "evidence_words"] {
        writer.run(&format!("INSERT INTO {table} ({table}) VALUES ('delete-all')"), [])?;
    }
    let sql = "SELECT seq, json FROM record WHERE kind IN ('memory', 'evidence') ORDER BY seq";
    for (seq, json) in store.rows::<(i64, String)>(sql, [])? {
        add(writer, seq, &Record::parse(&json)?)?;
    }
    writer.set_state(VERSION_STATE, VERSION)
}
