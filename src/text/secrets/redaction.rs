//! Replacing the credentials in a text.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::search::{find, find_in_file};
use super::secret::{REDACTED, Secret};
use crate::text::positions::ColumnShifts;

/// Replaces each credential in prose or in a tool's output. The text is borrowed if it has none.
pub fn redact(text: &str) -> Cow<'_, str> {
    replace(text, &find(text))
}

/// The same for the text or the diff of the file at `path`, which may be a settings file.
pub fn redact_file<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    replace(text, &find_in_file(path, text))
}

/// The last check on text that leaves loom.
///
/// Unquoted values stay. They were judged when the text came in, where it was known whether it
/// is code.
pub fn redact_outgoing(text: &mut String) {
    let mut secrets = find(text);
    secrets.retain(|secret| !secret.is_unquoted());
    if !secrets.is_empty() {
        *text = replace(text, &secrets).into_owned();
    }
}

/// Applies [`redact_outgoing`] to every string in a value.
pub fn redact_outgoing_json(value: &mut Value) {
    match value {
        Value::String(text) => redact_outgoing(text),
        Value::Array(items) => items.iter_mut().for_each(redact_outgoing_json),
        Value::Object(fields) => fields.values_mut().for_each(redact_outgoing_json),
        _ => {}
    }
}

/// Replaces the given secrets, which are sorted. The text is borrowed if there are none.
pub fn replace<'t>(text: &'t str, secrets: &[Secret]) -> Cow<'t, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for range in merged_ranges(secrets) {
        redacted.push_str(&text[copied..range.start]);
        redacted.push_str(REDACTED);
        copied = range.end;
    }
    redacted.push_str(&text[copied..]);
    Cow::Owned(redacted)
}

/// What leads from a column of the text that [`replace`] gives back to that of `text`.
pub fn shifts_back(text: &str, secrets: &[Secret]) -> ColumnShifts {
    let mut shifts = ColumnShifts::default();
    let mut line = 1;
    let mut column = 1;
    let mut counted = 0;
    for range in merged_ranges(secrets) {
        for character in text[counted..range.start].chars() {
            column += 1;
            if character == '\n' {
                line += 1;
                column = 1;
            }
        }
        counted = range.end;
        shifts.replace(line, column, REDACTED, &text[range]);
        column += REDACTED.len() as u32;
    }
    shifts
}

/// The ranges that some sorted secrets cover, without overlaps.
fn merged_ranges(secrets: &[Secret]) -> Vec<Range<usize>> {
    let mut merged: Vec<Range<usize>> = Vec::new();
    for Secret { range, .. } in secrets {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range.clone()),
        }
    }
    merged
}
