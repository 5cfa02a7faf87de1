//! Keeping a text that is slow to work out in the `state` table, for the next hook to reuse.

use crate::error::Result;
use crate::store::Store;

/// The text kept under `name` if it was made for the same `key`, or else what `work_out` gives.
/// The key must be one line.
pub fn cached(
    store: &Store,
    name: &str,
    key: &str,
    work_out: impl FnOnce() -> Result<String>,
) -> Result<String> {
    let first_line = format!("{key}\n");
    if let Some(kept) = store.state(name)?
        && let Some(text) = kept.strip_prefix(&first_line)
    {
        return Ok(text.to_owned());
    }
    let text = work_out()?;
    // If the database is busy, the next hook works the text out again.
    let _ = store.writer().and_then(|writer| {
        writer.set_state(name, &(first_line + &text))?;
        writer.commit()
    });
    Ok(text)
}
