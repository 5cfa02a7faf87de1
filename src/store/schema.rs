//! Creating the derived tables, their indexes and the views, from the files in `schema/`.

use rusqlite::params;

use super::writer::Writer;
use super::{kinds, terms};
use crate::error::Result;
use crate::lang::levels;

const TABLES: &str = concat!(
    include_str!("../../schema/derived.sql"),
    include_str!("../../schema/builds.sql"),
    include_str!("../../schema/links.sql")
);
const SYMBOL_INDEXES: &str = include_str!("../../schema/symbol_indexes.sql");
const EDGE_INDEXES: &str = include_str!("../../schema/edge_indexes.sql");
const VIEWS: &str = concat!(
    include_str!("../../schema/edge_views.sql"),
    include_str!("../../schema/use_views.sql"),
    include_str!("../../schema/symbol_views.sql"),
    include_str!("../../schema/views.sql"),
    include_str!("../../schema/memory_views.sql"),
    include_str!("../../schema/version_views.sql"),
    include_str!("../../schema/change_views.sql"),
    include_str!("../../schema/observation_views.sql"),
    include_str!("../../schema/link_views.sql")
);

/// Views that only an earlier release made. A rebuild drops views by name, so that those which a
/// user has added stay.
const RETIRED_VIEWS: [&str; 4] = ["bound_endpoint", "namesake_use", "telling_change", "twin_use"];
const RETIRED_TABLES: [&str; 1] = ["endpoint"];

impl Writer<'_> {
    /// Replaces the derived tables with empty ones, and creates the views again. The indexes are
    /// left for after the rows.
    pub fn reset_derived_tables(&self) -> Result<()> {
        for view in names_after("CREATE VIEW ", VIEWS).chain(RETIRED_VIEWS) {
            self.transaction.execute_batch(&format!("DROP VIEW IF EXISTS {view}"))?;
        }
        let virtual_tables = names_after("CREATE VIRTUAL TABLE ", TABLES);
        for table in
            virtual_tables.chain(names_after("CREATE TABLE ", TABLES)).chain(RETIRED_TABLES)
        {
            self.transaction.execute_batch(&format!("DROP TABLE IF EXISTS {table}"))?;
        }
        self.transaction.execute_batch(TABLES)?;
        kinds::fill_tables(&self.transaction)?;
        terms::configure(&self.transaction)?;
        self.fill_grammars()?;
        Ok(self.transaction.execute_batch(VIEWS)?)
    }

    /// A full build calls this once its files and symbols are written.
    pub fn create_symbol_indexes(&self) -> Result<()> {
        Ok(self.transaction.execute_batch(SYMBOL_INDEXES)?)
    }

    /// A full build calls this once its edges and imports are written.
    pub fn create_edge_indexes(&self) -> Result<()> {
        Ok(self.transaction.execute_batch(EDGE_INDEXES)?)
    }

    fn fill_grammars(&self) -> Result<()> {
        for (language, level) in levels() {
            let extensions = language.extensions().join(" ");
            let row = params![language.key(), language.name, level.as_str(), extensions];
            self.run("INSERT INTO grammar VALUES (?, ?, ?, nullif(?, ''))", row)?;
        }
        Ok(())
    }
}

/// The word that follows `prefix` on each line of `script` that starts with it.
fn names_after(prefix: &'static str, script: &'static str) -> impl Iterator<Item = &'static str> {
    script.lines().filter_map(move |line| line.strip_prefix(prefix)?.split(' ').next())
}
