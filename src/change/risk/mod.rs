//! How likely a change is to bring a fault. The drivers and their weights are in `risk.sql`.

mod drivers;
mod score;
mod standing;

pub use drivers::Driver;
pub use score::{Risk, RiskLevel, score};
