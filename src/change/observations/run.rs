//! Storing what one traced command or one coverage report saw.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Function, Outlines};
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, Writer, named_params, params, query};

/// Each statement removes the rows that those before it have left without a purpose.
const CLEANING_STATEMENTS: [&str; 5] = [
    "DELETE FROM observed_run WHERE id NOT IN (
         SELECT run_id FROM observed_test
         WHERE path != '' OR id IN (SELECT test_id FROM observed_execution)
     )",
    "DELETE FROM observed_file WHERE run_id NOT IN (SELECT id FROM observed_run)",
    "DELETE FROM observed_test WHERE run_id NOT IN (SELECT id FROM observed_run)",
    "DELETE FROM observed_execution WHERE test_id NOT IN (SELECT id FROM observed_test)",
    "DELETE FROM observed_function WHERE id NOT IN (SELECT function_id FROM observed_execution)",
];

/// What happens to all that earlier runs showed.
#[derive(Clone, Copy, PartialEq)]
pub enum EarlierRuns {
    Keep,
    Forget,
}

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    Trace,
    Coverage,
}

struct TestRecord<'o> {
    functions: FxHashSet<&'o Function>,
    is_complete: bool,
}

pub struct Run<'o> {
    source: Source,
    outlines: &'o Outlines,
    /// The key is a test's path and its qualified name.
    tests: BTreeMap<(String, String), TestRecord<'o>>,
    outside_tests: FxHashSet<&'o Function>,
    in_tests: FxHashSet<&'o Function>,
}

impl<'o> Run<'o> {
    pub fn new(source: Source, outlines: &'o Outlines) -> Self {
        Self {
            source,
            outlines,
            tests: BTreeMap::new(),
            outside_tests: FxHashSet::default(),
            in_tests: FxHashSet::default(),
        }
    }

    /// Adds to what a test ran. It is complete if it passed, and `functions` has all that it needs.
    pub fn add_test(
        &mut self,
        path: &str,
        name: String,
        functions: &[&'o Function],
        is_complete: bool,
    ) {
        let empty = TestRecord { functions: FxHashSet::default(), is_complete };
        let record = self.tests.entry((path.to_owned(), name)).or_insert(empty);
        record.functions.extend(functions);
        record.is_complete &= is_complete;
        self.in_tests.extend(functions);
    }

    /// Adds functions that ran for no test in particular, so that any may depend on them.
    pub fn add_outside_tests(&mut self, functions: &[&'o Function]) {
        self.outside_tests.extend(functions);
    }

    /// Adds those of `functions` that no test has been given, as having run outside the tests.
    pub fn add_remaining(&mut self, functions: impl Iterator<Item = &'o Function>) {
        self.outside_tests.extend(functions.filter(|function| !self.in_tests.contains(function)));
    }

    pub fn num_tests(&self) -> usize {
        self.tests.len()
    }

    pub fn num_functions(&self) -> usize {
        self.in_tests.union(&self.outside_tests).count()
    }

    /// Stores the run, in place of what earlier runs of its source saw of the same tests.
    pub fn store(&self, index: Index, writer: &Writer) -> Result<()> {
        writer.run("INSERT INTO observed_run (source) VALUES (?)", [<&str>::from(self.source)])?;
        let run_id = writer.last_rowid();
        if self.source == Source::Trace {
            self.store_files(writer, run_id)?;
        }

        let mut function_ids: FxHashMap<&Function, i64> = FxHashMap::default();
        for &function in self.in_tests.union(&self.outside_tests) {
            let parameters = named_params! {
                ":path": function.path,
                ":name": function.qualified_name,
                ":body_hash": function.body_hash,
                ":depths_hash": function.depths_hash,
            };
            let id = index.store.row(query!("observations/keep_function"), parameters)?;
            function_ids.extend(id.map(|id| (function, id)));
        }

        let outside = TestRecord { functions: self.outside_tests.clone(), is_complete: false };
        let outside_key = (String::new(), String::new());
        for ((path, name), record) in [(&outside_key, &outside)].into_iter().chain(&self.tests) {
            let sql = "INSERT INTO observed_test VALUES (NULL, ?, ?, ?, ?)";
            writer.run(sql, params![run_id, path, name, record.is_complete])?;
            let ids: Vec<_> = record.functions.iter().map(|ran| function_ids.get(ran)).collect();
            let sql = "INSERT OR IGNORE INTO observed_execution SELECT value, ? FROM json_each(?)";
            writer.run(sql, params![writer.last_rowid(), Json(ids)])?;
        }

        writer.run(query!("observations/drop_replaced_tests"), named_params! {":run": run_id})?;
        let all_ids: Vec<i64> = function_ids.into_values().collect();
        let parameters = named_params! {":run": run_id, ":functions": Json(all_ids)};
        writer.run(query!("observations/drop_replaced_executions"), parameters)?;
        clean(writer)
    }

    fn store_files(&self, writer: &Writer, run_id: i64) -> Result<()> {
        for (path, outline) in self.outlines {
            let row = params![run_id, path, outline.digest, outline.top_level_hash()];
            writer.run("INSERT INTO observed_file VALUES (?, ?, ?, ?)", row)?;
        }
        writer.run(query!("observations/keep_inputs"), named_params! {":run": run_id})
    }
}

/// Forgets every run of a source.
pub fn forget(writer: &Writer, source: Source) -> Result<()> {
    writer.run("DELETE FROM observed_run WHERE source = ?", [<&str>::from(source)])?;
    clean(writer)
}

fn clean(writer: &Writer) -> Result<()> {
    CLEANING_STATEMENTS.iter().try_for_each(|sql| writer.run(sql, []))
}
