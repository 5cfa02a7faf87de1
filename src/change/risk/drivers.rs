//! The measures of a change that add up to its score.

use serde::{Deserialize, Serialize};

use crate::change::compare::ChangeSummary;
use crate::change::surface::{ConcernKind, Surface};
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// A measure of the change that adds to its score.
#[derive(Clone, Serialize, Deserialize)]
pub struct Driver {
    pub name: String,
    pub value: u64,
    pub points: f64,
    /// What `value` counts.
    pub meaning: String,
}

/// The driver with the most points comes first. `later_commits` are not part of the change's past.
pub fn measure(
    index: Index,
    change: &ChangeSummary,
    surface: &Surface,
    later_commits: &[String],
) -> Result<Vec<Driver>> {
    let open_routes =
        surface.count(ConcernKind::LostGuard) + surface.count(ConcernKind::MissingGuard);
    let parameters = named_params! {
        ":change": Json(change),
        ":later": Json(later_commits),
        ":open_routes": open_routes as i64,
        ":omissions": (surface.concerns.len() - open_routes) as i64,
        ":surface_changes": surface.facts.len() as i64,
    };
    index.store.rows(query!("change/risk"), parameters)
}

pub fn total_points(drivers: &[Driver]) -> f64 {
    drivers.iter().map(|driver| driver.points).sum()
}
