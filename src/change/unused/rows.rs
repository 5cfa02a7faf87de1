//! What is reported about each thing that is unused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::index::Certainty;

/// The sorts of thing that can be unused, in the order in which they are listed.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Category {
    File,
    Definition,
    Export,
    Template,
    Route,
    Setting,
    Translation,
}

/// A function, a type, a whole file, or a name such as a template's.
#[derive(Serialize)]
pub struct Definition {
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub kind: String,
    pub name: String,
    pub qualified_name: String,
}

#[derive(Serialize)]
pub struct Unused {
    #[serde(flatten)]
    pub definition: Definition,
    /// An unused definition that is exported is an `Export`.
    pub category: Category,
    /// A certain row is safe to delete, together with the rows in `delete_with`.
    pub certainty: Certainty,
    /// Why a row is only possible.
    pub reason: Option<String>,
    /// The place that the reason names, as `path:line`.
    pub mentioned_at: Option<String>,
    pub only_tests: bool,
    /// The other certain rows that use this one, each as `name (path:line)`.
    pub delete_with: Vec<String>,
    #[serde(skip)]
    pub standing: Standing,
}

/// Whether a row is worth a reader's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Unused,
    /// It is probably used, in a way that loom cannot prove.
    ProbablyUsed,
    /// Its own file uses it, so only its export is needless.
    UsedInOwnFile,
}

impl Unused {
    /// Certain rows come first, and code before names. A file's rows of code stay together.
    pub(super) fn sort_key(&self) -> impl Ord {
        let Definition { path, line, qualified_name, .. } = &self.definition;
        let is_probably_used = self.standing == Standing::ProbablyUsed;
        let section = self.category.max(Category::Export);
        (self.certainty, is_probably_used, section, path, *line, qualified_name)
    }
}
