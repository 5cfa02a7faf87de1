//! A subject that the repository uses and does not define.

use serde::{Deserialize, Serialize};

use super::installed::Installation;
use crate::index::handle::Certainty;
use crate::text::printable;

#[derive(Serialize)]
pub struct OutsideSubject {
    pub kind: SubjectKind,
    /// Its full name, as the user may write it.
    pub name: String,
    /// `None` for the standard library, and for a global.
    pub package: Option<String>,
    /// Where its package is installed, if it is.
    pub installed: Option<Installation>,
    #[serde(skip)]
    pub uses: Vec<Use>,
    /// What the list of uses leaves out, or cannot prove.
    #[serde(skip)]
    pub caveats: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum SubjectKind {
    #[strum(to_string = "package")]
    Package,
    #[strum(to_string = "library symbol")]
    LibrarySymbol,
}

/// One place that uses a subject.
#[derive(Serialize, Deserialize)]
pub struct Use {
    /// The full name of what is used, which may be a member of the subject.
    pub symbol: String,
    /// The same as `symbol` for a member of the subject, and otherwise `None`.
    pub member: Option<String>,
    pub kind: UseKind,
    pub certainty: Certainty,
    pub file_id: i64,
    pub path: String,
    pub line: u32,
    pub column: Option<u32>,
    pub end_column: Option<u32>,
    /// The symbol that holds the use. `None` at the top level of a file.
    pub user_id: Option<i64>,
    pub user: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum UseKind {
    Call,
    Reference,
    Inherits,
    Overrides,
    Import,
}

impl OutsideSubject {
    /// The line that says what a user's text was taken to mean.
    pub fn heading(&self) -> String {
        let origin = match (&self.installed, &self.package) {
            (Some(installed), _) => installed.summary(),
            (None, Some(_)) if self.kind == SubjectKind::Package => "not installed".to_owned(),
            (None, Some(package)) => format!("{package}, not installed"),
            (None, None) => "standard or global".to_owned(),
        };
        printable(&format!("{} {} ({origin})", self.kind, self.name))
    }

    pub fn has_certain_use(&self) -> bool {
        self.uses.iter().any(|used| used.certainty == Certainty::Certain)
    }
}
