//! What a change does to routes, guards, variables, migrations and dependencies.

mod migrations;
mod routes;
mod settings;
mod summary;
