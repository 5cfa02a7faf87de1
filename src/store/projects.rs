//! What the index keeps of how the code is built: its projects, its compilation database, and
//! what it saw of the installed libraries.

use std::collections::BTreeMap;

use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::blobs::Packed;
use super::database::Store;
use super::writer::Writer;
use crate::error::Result;
use crate::lang::{CompileCommands, Projects};

/// A row of `compile_database`, without its commands. `schema/builds.sql` explains the columns.
#[derive(Deserialize)]
pub struct CompileDatabaseRow {
    pub path: String,
    pub source: String,
    pub stamp: i64,
    pub skipped: Option<String>,
}

impl Store {
    /// The `compile_commands.json` that the index was made with, if any.
    pub fn compile_database(&self) -> Result<Option<CompileDatabaseRow>> {
        self.row("SELECT path, source, stamp, skipped FROM compile_database", [])
    }

    /// The commands of that database. There are none if the index was made without one.
    pub fn compile_commands(&self) -> Result<CompileCommands> {
        match self.value("SELECT commands FROM compile_database", [])? {
            Some(blob) => Packed(blob).unpack(),
            None => Ok(CompileCommands::default()),
        }
    }

    /// What each ecosystem has asked of the disk, after its name.
    pub fn library_observations<T: DeserializeOwned>(&self) -> Result<Vec<(String, T)>> {
        let sql = "SELECT ecosystem, observations FROM library_observation";
        let rows: Vec<(String, Vec<u8>)> = self.rows(sql, [])?;
        rows.into_iter().map(|(ecosystem, blob)| Ok((ecosystem, Packed(blob).unpack()?))).collect()
    }
}

impl Writer<'_> {
    pub fn replace_library_observations(
        &self,
        by_ecosystem: &BTreeMap<String, impl Serialize>,
    ) -> Result<()> {
        self.run("DELETE FROM library_observation", [])?;
        for (ecosystem, observations) in by_ecosystem {
            let values = params![ecosystem, Packed::new(observations).0];
            self.run("INSERT INTO library_observation VALUES (?, ?)", values)?;
        }
        Ok(())
    }

    pub fn remove_compile_database(&self) -> Result<()> {
        self.run("DELETE FROM compile_database", [])
    }

    pub fn add_compile_database(
        &self,
        row: &CompileDatabaseRow,
        commands: &CompileCommands,
    ) -> Result<()> {
        let values = params![row.path, row.source, row.stamp, row.skipped, Packed::new(commands).0];
        self.run("INSERT INTO compile_database VALUES (?, ?, ?, ?, ?)", values)
    }

    pub fn replace_projects(&self, projects: &Projects) -> Result<()> {
        self.run("DELETE FROM build_member", [])?;
        self.run("DELETE FROM project", [])?;
        for id in projects.ids() {
            let manifest = &projects.get(id).manifest;
            self.run("INSERT INTO project VALUES (?)", [manifest])?;
            for build in projects.builds_of(id) {
                self.run("INSERT INTO build_member VALUES (?, ?)", params![manifest, build])?;
            }
        }
        Ok(())
    }
}
