//! What the phases of an update share.

use std::sync::Arc;

use rayon::ThreadPool;

use super::compile_commands::CompileDatabase;
use super::progress::Progress;
use crate::frameworks::RuleSet;
use crate::lang::Overrides;
use crate::repo::Repo;
use crate::store::{Store, Writer};

/// The inputs that stay the same throughout an update.
#[derive(Clone, Copy)]
pub struct UpdateContext<'u> {
    pub repo: &'u Repo,
    pub overrides: &'u Overrides,
    pub rules: &'u Arc<RuleSet>,
    pub compile_database: Option<&'u CompileDatabase>,
    pub store: &'u Store,
    pub writer: &'u Writer<'u>,
    pub pool: &'u ThreadPool,
    pub progress: Progress,
}
