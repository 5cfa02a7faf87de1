//! Property tests that give loom's own parsers damaged input.
//!
//! Whatever a parser is given, it must answer, or else refuse with a hint and write nothing.
//!
//! Every run tries the same few cases. To try many others:
//! `FUZZ_ROUNDS=100 FUZZ_SEED=2 cargo test --lib fuzz`.

mod coverage;
mod frontends;
mod harness;
mod memory;
mod mutation;
mod rule_files;
mod scratch;
mod sources;
