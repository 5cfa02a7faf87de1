//! What a review looks for in a change.

use serde::Serialize;

use crate::change::surface::{Concern, ConcernKind};

#[derive(
    Clone, Copy, PartialEq, Serialize, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    Eval,
    Secret,
    Shell,
    Http,
    Dismissal,
    Unused,
    Todo,
    LostGuard,
    MissingGuard,
    UnsetVariable,
    MissingMigration,
    EditedMigration,
}

/// How serious a finding is. `P1` is the most serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
pub enum Priority {
    P1,
    P2,
    P3,
}

/// A line that a rule applies to.
#[derive(Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub priority: Priority,
    pub path: String,
    pub line: u32,
    /// It is Markdown, in which whatever comes from the repository is written as code.
    pub message: String,
}

impl Rule {
    pub fn priority(self) -> Priority {
        match self {
            Self::Eval | Self::Secret | Self::LostGuard => Priority::P1,
            Self::Shell
            | Self::Http
            | Self::Dismissal
            | Self::MissingGuard
            | Self::UnsetVariable
            | Self::MissingMigration
            | Self::EditedMigration => Priority::P2,
            Self::Unused | Self::Todo => Priority::P3,
        }
    }

    /// What is wrong, in one sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::Eval => "Text is run as code.",
            Self::Secret => "This looks like a credential.",
            Self::Shell => "A command that is not a constant goes through the shell.",
            Self::Http => "This address is not encrypted.",
            Self::Dismissal => "A comment tells loom to ignore this line.",
            Self::Unused => "Nothing uses this new definition.",
            Self::Todo => "A comment marks unfinished work.",
            Self::LostGuard => "A route has lost a guard.",
            Self::MissingGuard => "A new route lacks the guard of the routes beside it.",
            Self::UnsetVariable => "A new environment variable is set nowhere.",
            Self::MissingMigration => "A schema and its migrations did not change together.",
            Self::EditedMigration => "A migration that may have run was edited.",
        }
    }

    /// What to do about it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Eval => "Parse the data instead.",
            Self::Secret => "Revoke it, and read it from the environment.",
            Self::Shell => "Pass a list of arguments instead.",
            Self::Http => "Use https.",
            Self::Dismissal => "Check that what it hides is harmless.",
            Self::Unused => "Use it or remove it.",
            Self::Todo => "Finish it, or name the issue that tracks it.",
            Self::LostGuard | Self::MissingGuard => "Guard it, unless it is meant to be open.",
            Self::UnsetVariable => "Add it where the others are set, or give it a default.",
            Self::MissingMigration => "Commit the migration with the schema that it gives.",
            Self::EditedMigration => "Put the change in a new migration.",
        }
    }

    /// Whether a finding is worth a comment on a pull request. An author knows of their own TODO.
    pub fn deserves_comment(self) -> bool {
        self != Self::Todo
    }

    /// This rule's finding for one line.
    pub fn at(self, path: &str, line: u32) -> Finding {
        Finding {
            rule: self,
            priority: self.priority(),
            path: path.to_owned(),
            line,
            message: format!("{} {}", self.description(), self.remedy()),
        }
    }
}

impl From<Concern> for Finding {
    fn from(Concern { kind, path, line, message }: Concern) -> Self {
        let rule = match kind {
            ConcernKind::LostGuard => Rule::LostGuard,
            ConcernKind::MissingGuard => Rule::MissingGuard,
            ConcernKind::UnsetVariable => Rule::UnsetVariable,
            ConcernKind::MissingMigration => Rule::MissingMigration,
            ConcernKind::EditedMigration => Rule::EditedMigration,
        };
        Self { rule, priority: rule.priority(), path, line, message }
    }
}
