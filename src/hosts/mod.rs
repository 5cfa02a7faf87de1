//! Installing loom into agents' hosts, and taking it out again.
//!
//! Everything is planned first, so a dry run shows exactly what would be written.

mod apply;
mod catalog;
mod diff;
mod files;
mod formats;
mod git_hook;
mod host;
mod install;
mod loaded;
mod parts;
mod paths;
mod piece;
mod plan;
mod receipts;
mod rules;

pub use apply::apply;
pub use catalog::HOSTS;
pub use diff::diff;
pub use git_hook::GIT_HOOK;
pub use host::{EventKind, EventNames, HookProtocol, Hooks, Scope};
pub use install::{Selection, examine, plan_install, plan_uninstall};
pub use loaded::LoadedRuleFiles;
pub use paths::Paths;
pub use plan::{Outcome, Plan};
