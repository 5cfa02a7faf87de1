//! Taking purged text out of a database.

use super::schedule::{self, DatabaseStage};
use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::memory::record::Record;
use crate::memory::search_index;
use crate::store::{Json, params};

/// Cleans the rows, then the free pages, and then the log, as far as that is scheduled.
pub fn scrub(ledger: Ledger) -> Result<()> {
    let store = ledger.store;
    while let Some(stage) = schedule::database_stage(store)? {
        match stage {
            DatabaseStage::Rows => scrub_rows(ledger)?,
            DatabaseStage::Pages => {
                store.vacuum()?;
                schedule::advance_database_stage(store, stage, Some(DatabaseStage::Log))?;
            }
            DatabaseStage::Log => {
                if !store.empty_log()? {
                    // A reader holds the log, so the next command tries again.
                    break;
                }
                schedule::advance_database_stage(store, stage, None)?;
            }
        }
    }
    Ok(())
}

fn scrub_rows(ledger: Ledger) -> Result<()> {
    let writer = ledger.store.writer()?;
    let purged_ids = ledger.purged_ids()?;
    if !purged_ids.is_empty() {
        // Much of a text can be recovered from its vector, so the vectors of all memories go.
        // They are the ones with negative digests.
        writer.run("DELETE FROM embedding WHERE digest < 0", [])?;
    }
    // A search index keeps the words of deleted rows, so both indexes are built again.
    search_index::rebuild(ledger.store, &writer)?;
    let sql = "SELECT seq, json FROM record WHERE kind = 'patch' ORDER BY seq";
    for (seq, json) in ledger.store.rows::<(i64, String)>(sql, [])? {
        let record = Record::parse(&json)?;
        let scrubbed = record.clone().scrubbed(|id| purged_ids.contains(id));
        if scrubbed != record {
            let json = Json(scrubbed.to_json());
            writer.run("UPDATE record SET json = ? WHERE seq = ?", params![json, seq])?;
            writer.run("UPDATE patch SET reason = '' WHERE seq = ?", [seq])?;
        }
    }
    schedule::set_database_stage(&writer, DatabaseStage::Pages)?;
    writer.commit()
}
