//! What is said about the surface. These structs are also JSON.

use serde::Serialize;

use crate::text::{MAX_QUOTED_BYTES, clip, markdown_code};

#[derive(Default, Serialize)]
pub struct Surface {
    /// They are sorted by kind.
    pub facts: Vec<Fact>,
    pub concerns: Vec<Concern>,
}

#[derive(Clone, Serialize)]
pub struct Fact {
    pub kind: FactKind,
    /// The route, the variable, the migration or the package.
    pub name: String,
    /// What else there is to know, such as a route's guards or a package's versions.
    pub detail: Option<String>,
    /// Where it is now, or where it was if it is gone.
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum FactKind {
    #[strum(to_string = "Route removed")]
    RouteRemoved,
    #[strum(to_string = "Route changed")]
    RouteChanged,
    #[strum(to_string = "Route added")]
    RouteAdded,
    #[strum(to_string = "Variable added")]
    VariableAdded,
    #[strum(to_string = "Migration removed")]
    MigrationRemoved,
    #[strum(to_string = "Migration added")]
    MigrationAdded,
    #[strum(to_string = "Dependency added")]
    DependencyAdded,
    #[strum(to_string = "Dependency updated")]
    DependencyUpdated,
    #[strum(to_string = "Dependency removed")]
    DependencyRemoved,
}

#[derive(Serialize)]
pub struct Concern {
    pub kind: ConcernKind,
    pub path: String,
    /// A line of the file as the change leaves it.
    pub line: u32,
    /// Whole sentences of Markdown, in which all that comes from the repository is code.
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ConcernKind {
    LostGuard,
    MissingGuard,
    UnsetVariable,
    MissingMigration,
    EditedMigration,
}

impl Surface {
    pub fn count(&self, kind: ConcernKind) -> usize {
        self.concerns.iter().filter(|concern| concern.kind == kind).count()
    }
}

/// A name from the repository, as a message quotes it.
pub(super) fn quoted(name: &str) -> String {
    markdown_code(&clip(name, MAX_QUOTED_BYTES))
}

/// The first few of some names, quoted, and the number of the others.
pub(super) fn quoted_list<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    const MAX_LISTED: usize = 3;
    let mut items: Vec<String> = names.into_iter().map(quoted).collect();
    if items.len() > MAX_LISTED {
        let others = items.split_off(MAX_LISTED);
        items.push(format!("{} more", others.len()));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
