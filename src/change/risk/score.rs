//! A change's score and its level.

use serde::Serialize;

use super::drivers::{self, Driver};
use super::standing::{self, Standing};
use crate::change::compare::Change;
use crate::change::surface::Surface;
use crate::error::Result;
use crate::index::Index;
use crate::repo::{Repo, Revision};

const MAX_SCORE: u32 = 100;

#[derive(Serialize)]
pub struct Risk {
    pub score: u32,
    pub level: RiskLevel,
    /// The driver with the most points comes first.
    pub drivers: Vec<Driver>,
    pub standing: Option<Standing>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RiskLevel {
    Low,
    Medium,
    High,
    Critical,
}

pub fn score(index: Index, change: &Change, surface: &Surface) -> Result<Risk> {
    let later_commits = commits_since(index.repo, &change.range.base)?;
    let drivers = drivers::measure(index, &change.summary(), surface, &later_commits)?;
    let score = MAX_SCORE.min(drivers::total_points(&drivers).round() as u32);
    let standing = standing::of(index, change, &later_commits)?;
    Ok(Risk { score, level: RiskLevel::of(score), drivers, standing })
}

/// A change's own commits and those after it, which are not part of its past.
fn commits_since(repo: &Repo, base: &Revision) -> Result<Vec<String>> {
    let range = match base {
        // A folder of repositories has no history of its own.
        Revision::PerRepository(_) => return Ok(Vec::new()),
        Revision::Commit(base) => format!("{base}..HEAD"),
        _ => "HEAD".to_owned(),
    };
    repo.ancestors(&range, repo.settings.history_commits())
}

impl RiskLevel {
    fn of(score: u32) -> Self {
        match score {
            ..30 => Self::Low,
            30..50 => Self::Medium,
            50..70 => Self::High,
            70.. => Self::Critical,
        }
    }
}
