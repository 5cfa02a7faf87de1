//! A subject that is no definition of the repository: something of a library, or a name.

use serde::{Deserialize, Serialize};

use super::installed::Installation;
use crate::index::handle::Certainty;
use crate::text::printable;

#[derive(Serialize)]
pub struct OutsideSubject {
    pub kind: SubjectKind,
    /// Its full name, as the user may write it.
    pub name: String,
    /// `None` for the standard library, for a global and for a name.
    pub package: Option<String>,
    /// Where its package is installed, if it is.
    pub installed: Option<Installation>,
    /// The declarations of a name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declared_at: Vec<NameDeclaration>,
    #[serde(skip)]
    pub uses: Vec<Use>,
    /// What the list of uses leaves out, or cannot prove.
    #[serde(skip)]
    pub caveats: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum SubjectKind {
    #[strum(to_string = "package")]
    Package,
    #[strum(to_string = "library symbol")]
    LibrarySymbol,
    /// What an application names by a string. It holds the kind of name, such as `route`.
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Name(String),
}

/// One place that declares a name.
#[derive(Serialize, Deserialize)]
pub struct NameDeclaration {
    /// The symbol that stands for the name, or that the name is another word for.
    #[serde(skip_serializing)]
    pub symbol_id: i64,
    pub name: String,
    pub path: String,
    pub line: u32,
    pub column: Option<u32>,
    pub handler: Option<String>,
    #[serde(skip_serializing)]
    pub handler_id: Option<i64>,
    pub handler_path: Option<String>,
    pub handler_line: Option<u32>,
    /// What runs before a route's handler, separated by commas.
    pub guards: Option<String>,
    pub rule: String,
}

impl NameDeclaration {
    pub fn location(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }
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
    /// The framework's rule that found the use of a name.
    #[serde(default)]
    pub rule: Option<String>,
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
    /// The use of a name, such as a request for a route.
    Uses,
    /// The declaration of a name.
    Declaration,
}

impl OutsideSubject {
    /// The line that says what a user's text was taken to mean.
    pub fn heading(&self) -> String {
        let origin = match (&self.installed, &self.package) {
            _ if self.is_name() => self.declarations_summary(),
            (Some(installed), _) => installed.summary(),
            (None, Some(_)) if self.kind == SubjectKind::Package => "not installed".to_owned(),
            (None, Some(package)) => format!("{package}, not installed"),
            (None, None) => "standard or global".to_owned(),
        };
        printable(&format!("{} {} ({origin})", self.kind, self.name))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, SubjectKind::Name(_))
    }

    fn declarations_summary(&self) -> String {
        match &self.declared_at[..] {
            // Only the files of one language are indexed.
            [] if matches!(&self.kind, SubjectKind::Name(kind) if kind == "translation") => {
                "not in the translations that were read".to_owned()
            }
            [] => "not declared in this repository".to_owned(),
            [only] => only.location(),
            [first, others @ ..] => format!("{} and {} more", first.location(), others.len()),
        }
    }

    pub fn has_certain_use(&self) -> bool {
        self.uses.iter().any(|used| used.certainty == Certainty::Certain)
    }
}
