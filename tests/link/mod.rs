//! The application layer: rule files, and the links that they make.

mod carets;
mod generated;
mod installed_libraries;
mod linking;
mod routes;
mod rule_files;
mod values;
