//! Where a change stands among the repository's recent commits.
//!
//! Parsing each of those commits would be slow. So they are scored by their paths, their counts of
//! lines and their history alone, and for this comparison the change is scored in the same way.

use std::fmt;

use serde::Serialize;

use super::drivers;
use crate::change::compare::{Change, ChangeSummary};
use crate::change::files::FileSummary;
use crate::change::surface::Surface;
use crate::error::Result;
use crate::index::Index;
use crate::repo::LineCounts;
use crate::store::{Json, named_params, query};

const MAX_COMMITS: i64 = 100;
/// A place among fewer commits than this says little.
const MIN_COMMITS: usize = 10;

#[derive(Clone, Copy, Serialize)]
pub struct Standing {
    /// How many of the commits score lower than the change.
    pub above: usize,
    /// How many recent commits it was compared with. Those that only change documents are left out.
    pub commits: usize,
}

/// Returns `None` if there is nothing to score, or too little history.
pub fn of(index: Index, change: &Change, later_commits: &[String]) -> Result<Option<Standing>> {
    let own_counts = change.files.iter().map(|file| LineCounts {
        path: file.path().to_owned(),
        old_path: file.old_path().map(str::to_owned),
        added: file.hunks.added().count(),
        removed: file.hunks.removed().count(),
    });
    let own_points = rough_points(index, own_counts.collect(), later_commits)?;
    let parameters = named_params! { ":later": Json(later_commits), ":count": MAX_COMMITS };
    let hashes: Vec<String> = index.store.rows(query!("change/recent_commits"), parameters)?;
    if own_points <= 0.0 || hashes.len() < MIN_COMMITS {
        return Ok(None);
    }
    // A partial clone lacks the content that git needs to count lines.
    let Ok(commits) = index.repo.line_counts(&hashes) else { return Ok(None) };

    let mut standing = Standing { above: 0, commits: 0 };
    let mut later_commits = later_commits.to_vec();
    for (hash, counts) in hashes.into_iter().zip(commits) {
        later_commits.push(hash);
        let points = rough_points(index, counts, &later_commits)?;
        if points > 0.0 {
            standing.commits += 1;
            standing.above += usize::from(points < own_points);
        }
    }
    Ok(if standing.commits < MIN_COMMITS { None } else { Some(standing) })
}

fn rough_points(index: Index, counts: Vec<LineCounts>, later_commits: &[String]) -> Result<f64> {
    let files = counts.into_iter().map(FileSummary::from).collect();
    let summary = ChangeSummary { files, symbols: &[] };
    let drivers = drivers::measure(index, &summary, &Surface::default(), later_commits)?;
    Ok(drivers::total_points(&drivers))
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { above, commits } = self;
        write!(formatter, "above {above} of {commits} recent commits in size, spread and history")
    }
}
