//! The SQLite file: opening and migrating it, writing the index, and running queries.
//!
//! Every change is one transaction, so a reader sees the old index or the new one, never half.

mod audit;
mod blobs;
mod confinement;
mod connection;
mod cycles;
mod database;
mod errors;
mod file_rows;
mod files;
mod functions;
mod integrity;
mod kinds;
mod library_symbols;
mod link_reader;
mod link_rows;
mod migrations;
mod opening;
mod projects;
mod queries;
mod read_only;
mod reader;
mod reads;
mod rows;
mod salvage;
mod schema;
mod seal;
mod terms;
mod writer;

pub use blobs::Packed;
pub use confinement::{Limits, Trust};
pub use connection::BUSY_TIMEOUT;
pub use database::Store;
pub use file_rows::FileRow;
pub use files::{OpeningLock, Unusable, private_file, set_aside};
pub use integrity::is_damaged;
pub use link_reader::{KeyRange, StoredName};
pub use link_rows::UseRow;
pub use opening::{Unverified, records_in};
pub use projects::CompileDatabaseRow;
pub(crate) use queries::query;
pub use reader::{FactsReader, KnownFile, KnownFolder};
pub use rows::{Json, json_column};
pub use rusqlite::{named_params, params};
pub use salvage::salvage;
pub use seal::Seal;
pub use terms::FileTerms;
pub use writer::Writer;
