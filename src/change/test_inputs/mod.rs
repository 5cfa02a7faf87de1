//! What tests depend on without a call or a link that says so.
//!
//! The search for tests follows the index's edges. It asks here where to start, and what else leads
//! on from the code that it has reached.

mod changed_code;
mod conventions;
mod data_files;
mod mocks;
mod node;
mod setup_files;
mod sources;
mod subprocesses;
mod written_paths;

use itertools::Itertools;
use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};
pub use changed_code::starts as starts_of_change;
pub use data_files::{Loaders, loaders_of_change, loaders_within};
use node::User;
pub use node::{CodeId, Dependence, Dependent, Start};
use setup_files::SetupFile;
use sources::LoadingLine;
use subprocesses::Launches;

pub struct TestInputs<'a> {
    index: Index<'a>,
    setup_files: Vec<SetupFile>,
    launches: Launches,
}

/// Code that may run when a set-up file, a mock or a program is loaded.
#[derive(Deserialize)]
struct LoadedCode {
    node: CodeId,
    file_id: i64,
    path: String,
}

impl<'a> TestInputs<'a> {
    pub fn new(index: Index<'a>) -> Result<Self> {
        let setup_files = setup_files::all(index)?;
        Ok(Self { index, setup_files, launches: subprocesses::launches(index)? })
    }

    /// What depends on any of these nodes without naming it.
    pub fn dependents(&self, nodes: &[CodeId]) -> Result<Vec<Dependent>> {
        let store = self.index.store;
        let parameters = named_params! {":nodes": Json(nodes)};
        let mut dependents: Vec<Dependent> =
            store.rows(query!("test_inputs/scopes"), parameters)?;
        let mut add = |used, users: Vec<User>| {
            for User { node, dependence } in users {
                if node != used {
                    dependents.push(Dependent { node, used, dependence });
                }
            }
        };
        for &node in nodes {
            add(node, self.starters(self.launches.by_handler.get(&node))?);
        }

        let setup_paths = self.setup_files.iter().map(|file| &file.path);
        let paths = setup_paths.chain(self.launches.by_path.keys()).collect_vec();
        let parameters = named_params! {":nodes": Json(nodes), ":paths": Json(&paths)};
        for code in store.rows::<LoadedCode>(query!("test_inputs/loaded_files"), parameters)? {
            let top_level = -code.file_id;
            if code.node == top_level {
                add(top_level, self.users_of_file(&code.path)?);
            } else if let Some(dependence) = self.dependence_on_symbols(&code.path) {
                add(code.node, vec![User { node: top_level, dependence }]);
            }
        }
        Ok(dependents)
    }

    /// How the loading of a file depends on the symbols in it, or `None` if only their users do.
    fn dependence_on_symbols(&self, path: &str) -> Option<Dependence> {
        if self.launches.by_path.contains_key(path) {
            return Some(Dependence::Subprocess);
        }
        match self.setup_files.iter().find(|file| file.path == path) {
            // Ruby's helpers define methods, which only some tests call.
            Some(_) if path.ends_with(".rb") => None,
            Some(file) => Some(file.dependence),
            None => Some(Dependence::Mock),
        }
    }

    fn users_of_file(&self, path: &str) -> Result<Vec<User>> {
        let mut users = mocks::users(self.index, path)?;
        users.extend(self.starters(self.launches.by_path.get(path))?);
        for file in self.setup_files.iter().filter(|file| file.path == path) {
            users.extend(file.users(self.index)?);
        }
        Ok(users)
    }

    /// The code that holds some lines which start a program.
    fn starters(&self, lines: Option<&Vec<LoadingLine>>) -> Result<Vec<User>> {
        let Some(lines) = lines else { return Ok(Vec::new()) };
        let holders = sources::holders(self.index, lines)?;
        let dependence = Dependence::Subprocess;
        Ok(holders.iter().map(|holder| User { node: holder.node, dependence }).collect())
    }
}
