//! Damaged coverage reports.

use std::cell::RefCell;

use proptest::prelude::*;
use serde_json::json;

use super::harness::{check, seeds};
use super::mutation::mutated;
use super::scratch::ScratchRepo;

/// The tables of coverage.py's data, with lines 1, 2 and 4 of `app.py`.
const COVERAGE_DATA: &str = "
    CREATE TABLE coverage_schema (version);
    CREATE TABLE file (id INTEGER PRIMARY KEY, path);
    CREATE TABLE context (id INTEGER PRIMARY KEY, context);
    CREATE TABLE line_bits (file_id, context_id, numbits);
    CREATE TABLE arc (file_id, context_id, fromno, tono);
    INSERT INTO coverage_schema VALUES (7);
    INSERT INTO file VALUES (1, '/ci/app.py');
    INSERT INTO context VALUES (1, 'app.py::checkout|run');
    INSERT INTO line_bits VALUES (1, 1, x'16');
    INSERT INTO arc VALUES (1, 1, -1, 2);";

/// Imports a report in place of the earlier ones, which must be kept if it is refused.
fn import(scratch: &mut ScratchRepo, file: &str) -> bool {
    let coverage = |scratch: &mut ScratchRepo| {
        let statement = json!({ "statement": "SELECT * FROM line_coverage" });
        scratch.run("sql", statement).unwrap().json()["rows"].clone()
    };
    let before = coverage(scratch);
    let outcome = scratch.run("coverage import", json!({ "file": file, "clear": true }));
    if outcome.is_err() {
        assert_eq!(coverage(scratch), before);
    }
    outcome.is_ok()
}

#[test]
fn a_damaged_report_is_imported_or_changes_nothing() {
    let scratch = RefCell::new(ScratchRepo::new());
    let reports = seeds("fixtures/fuzz/coverage");
    for report in &reports {
        scratch.borrow().write("report", report);
        assert!(import(&mut scratch.borrow_mut(), "report"), "{report}");
    }
    check(300, mutated(reports), |report| {
        scratch.borrow().write("report", &report);
        import(&mut scratch.borrow_mut(), "report");
    });
}

#[test]
fn damaged_data_of_coverage_py_is_imported_or_changes_nothing() {
    let scratch = RefCell::new(ScratchRepo::new());
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let script = format!("PRAGMA page_size = 512; {COVERAGE_DATA}");
    rusqlite::Connection::open(path).unwrap().execute_batch(&script).unwrap();
    assert!(import(&mut scratch.borrow_mut(), path));

    let sound = std::fs::read(path).unwrap();
    check(100, prop::collection::vec((0..sound.len(), any::<u8>()), 1..20), |changes| {
        let mut bytes = sound.clone();
        for (position, byte) in changes {
            bytes[position] = byte;
        }
        std::fs::write(path, bytes).unwrap();
        import(&mut scratch.borrow_mut(), path);
    });
}
