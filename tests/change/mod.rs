//! Judging a change.

mod analyses;
mod checkouts;
mod coverage;
mod dead;
mod dependencies;
mod findings;
mod packet;
mod rename;
mod reports;
mod review;
mod risk;
mod runners;
mod surface;
mod test_blocks;
mod test_inputs;
mod test_selection;
mod trace;
mod traced_tests;
pub mod verify;
