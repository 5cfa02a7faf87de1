//! Finding credentials in text, and taking them out.
//!
//! Every indexed file and every answer passes through here. So one fast search for a few clues
//! comes first, and only the bytes around each hit are examined. Redaction keeps every line and
//! every quote in its place: redacted code still parses, and redacted JSON is still JSON.

mod assignments;
mod files;
mod known;
mod lines;
mod names;
mod private_keys;
mod redaction;
mod scanning;
mod search;
mod secret;
mod separators;
mod settings;
#[cfg(test)]
mod settings_tests;
mod values;

pub use files::is_secret_file;
pub use lines::{Credential, credentials_on};
pub use redaction::{
    redact, redact_file, redact_outgoing, redact_outgoing_json, replace, shifts_back,
};
pub use search::{find, find_in_file};
pub use secret::{REDACTED, Secret};
