//! Judging a change.

mod analyses;
mod checkouts;
mod findings;
mod rename;
mod reports;
mod review;
mod risk;
mod runners;
mod trace;
mod verify;
