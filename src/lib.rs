//! A true, always fresh map of a repository, in one SQLite file.
//!
//! To use loom as a library, open a repository, run a command by the name that it has on
//! the command line, and read the answer as JSON or as text.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # std::fs::write(folder.path().join("app.py"), "def total(): ...\ndef checkout(): total()\n")?;
//! let mut repository = loom_graph::Repository::open(&folder)?;
//! let answer = repository.run("query callers", serde_json::json!({ "symbol": "total" }))?;
//! assert_eq!(answer.json()["rows"][0]["caller"], "checkout");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A module imports only from those above it.
mod error;

mod text;

mod http;

mod facts;

mod frameworks;

mod lang;

mod resolve;

mod link;

mod store;

mod repo;

mod libraries;

mod transcripts;

mod models;

mod index;

mod memory;

mod context;

mod change;

mod hosts;

mod guidance;

mod workspace;

mod doctor;

mod commands;

mod frontends;

#[cfg(test)]
mod fuzz;

use std::path::Path;

use serde_json::{Map, Value};

pub use error::{Error, Result};
#[doc(hidden)]
pub use frontends::cli::main as command_line;
use frontends::dispatch::{self, Reply};

/// A repository, and its index.
pub struct Repository(workspace::Workspace);

/// The result of a command.
#[derive(Debug)]
pub struct Answer(commands::framework::Answer);

impl Repository {
    /// Finds the repository around `folder`. Nothing is written until a command needs the index.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        workspace::Workspace::open(folder.as_ref(), false).map(Self)
    }

    /// Runs a command, such as `status` or `query callers`, on the files as they are now, and with
    /// the same settings and models as the command line.
    ///
    /// `arguments` is an object with a field for each parameter that is given, or null.
    pub fn run(&mut self, command: &str, arguments: Value) -> Result<Answer> {
        let arguments = match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => Map::new(),
            _ => {
                return Err(Error::new(error::Kind::Usage, "the arguments must be an object")
                    .with_hint(r#"for example {"symbol": "total"}"#));
            }
        };
        let command = commands::find(self.0.repo(), command)?;
        match dispatch::run(&mut self.0, &command, arguments, &mut |_| {})? {
            Reply::Complete(answer) | Reply::Streamed(answer) => Ok(Answer(answer)),
        }
    }
}

impl Answer {
    /// What `--json` prints.
    pub fn json(&self) -> &Map<String, Value> {
        self.0.json()
    }

    /// What the command line prints on standard output.
    pub fn text(&self) -> String {
        self.0.text()
    }
}
