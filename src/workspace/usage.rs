//! The local record of which commands were called.
//!
//! Each call is appended to a file beside the database, which needs no lock. The lines are moved
//! into the database when the file grows large, or when someone asks for the figures.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::store::{Store, named_params, params, private_file, query};

const MAX_PENDING_BYTES: u64 = 1 << 20;
const MAX_KEPT_CALLS: u32 = 200_000;

/// One call of a command or a hook.
pub struct Call<'a> {
    /// The front end that it came through.
    pub via: &'a str,
    pub command: &'a str,
    pub duration: Duration,
    /// The size of the answer.
    pub bytes: usize,
    /// The size of what an agent without loom would have read in its place, if that is known.
    pub alternative_bytes: Option<usize>,
}

/// The calls of one command through one front end.
#[derive(Serialize, Deserialize)]
pub struct CommandUsage {
    pub via: String,
    pub operation: String,
    pub calls: u64,
    pub median_ms: f64,
    pub slowest_ms: f64,
    pub bytes: u64,
    /// The calls whose alternative is known. The next two fields are about those alone.
    pub measured_calls: u64,
    pub instead_bytes: Option<u64>,
    /// It is negative if loom printed more.
    pub saved_bytes: Option<i64>,
    /// What the other calls printed.
    pub unmeasured_bytes: u64,
}

/// A line of the pending file.
#[derive(Serialize, Deserialize)]
struct PendingCall {
    at: i64,
    via: String,
    command: String,
    micros: i64,
    bytes: i64,
    /// Only lines of an earlier format have this, which are arrays that end here. It is the size of
    /// whole files, which an agent seldom reads, so it is not used.
    #[serde(default, skip_serializing)]
    _whole_file_bytes: IgnoredAny,
    #[serde(default)]
    alternative_bytes: Option<i64>,
}

/// Records a call. The call must not fail because of its record, so no error is reported.
pub fn record(store: &Store, call: &Call) {
    if append(store, call).is_ok_and(|file_bytes| file_bytes > MAX_PENDING_BYTES) {
        let _ = store_pending_calls(store);
    }
}

/// The figures for the last `days` days, or for all time if `days` is 0.
pub fn summarise(store: &Store, days: i64) -> Result<Vec<CommandUsage>> {
    store_pending_calls(store)?;
    store.rows(query!("usage"), named_params! {":days": days})
}

fn pending_path(store: &Store) -> PathBuf {
    store.side_file("-usage")
}

/// Returns the size of the file afterwards.
fn append(store: &Store, call: &Call) -> io::Result<u64> {
    let pending = PendingCall {
        at: jiff::Timestamp::now().as_second(),
        via: call.via.to_owned(),
        command: call.command.to_owned(),
        micros: call.duration.as_micros() as i64,
        bytes: call.bytes as i64,
        _whole_file_bytes: IgnoredAny,
        alternative_bytes: call.alternative_bytes.map(|bytes| bytes as i64),
    };
    // One write for the whole line keeps it apart from those of other processes.
    let line = serde_json::to_string(&pending)? + "\n";
    let mut file = private_file().append(true).create(true).open(pending_path(store))?;
    file.write_all(line.as_bytes())?;
    Ok(file.metadata()?.len())
}

fn store_pending_calls(store: &Store) -> Result<()> {
    let writer = store.writer()?;
    let taken = pending_path(store).with_added_extension("taken");
    let has_pending_calls = fs::rename(pending_path(store), &taken).is_ok();
    if !has_pending_calls {
        return Ok(());
    }
    let failed = |cause| Error::io(format_args!("take in {}", taken.display()), cause);
    for line in fs::read(&taken).map_err(failed)?.split(|&byte| byte == b'\n') {
        // A full disk may have cut a line short.
        let Ok(call) = serde_json::from_slice::<PendingCall>(line) else { continue };
        let PendingCall { at, via, command, micros, bytes, alternative_bytes, .. } = call;
        writer.run(
            "INSERT INTO usage_entry (at, via, operation, micros, bytes, alternative_bytes)
             VALUES (?, ?, ?, ?, ?, ?)",
            params![at, via, command, micros, bytes, alternative_bytes],
        )?;
    }
    writer.run(
        "DELETE FROM usage_entry WHERE rowid <= (SELECT max(rowid) FROM usage_entry) - ?",
        [MAX_KEPT_CALLS],
    )?;
    writer.commit()?;
    fs::remove_file(&taken).map_err(failed)
}
