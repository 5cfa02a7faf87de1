//! Importing coverage reports.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::project::{Project, assert_has};

const APP: &str = "def total():\n    return 1\n\ndef checkout():\n    total()\n";
const REPORTS: [&str; 5] = [
    include_str!("../../fixtures/fuzz/coverage/lcov.info"),
    include_str!("../../fixtures/fuzz/coverage/go.out"),
    include_str!("../../fixtures/fuzz/coverage/cobertura.xml"),
    include_str!("../../fixtures/fuzz/coverage/jacoco.xml"),
    include_str!("../../fixtures/fuzz/coverage/coverage.json"),
];
const IMPORT: [&str; 3] = ["coverage", "import", "report"];

fn lines(project: &Project, has_run: bool) -> Vec<String> {
    project.sql(&format!(
        "SELECT path || ':' || line FROM line_coverage WHERE ran = {has_run} ORDER BY path, line"
    ))
}

fn lcov(paths: &[&str], lines: &str) -> String {
    paths.iter().map(|path| format!("SF:{path}\n{lines}\nend_of_record\n")).collect()
}

#[test]
fn every_format_gives_the_same_lines_also_as_windows_saves_it() {
    let project = Project::with(&[("app.py", APP)]);
    for report in REPORTS {
        for text in [report.to_owned(), format!("\u{feff}{}", report.replace('\n', "\r\n"))] {
            project.write("report", text);
            project.text(&["coverage", "import", "report", "--clear"]);
            assert_eq!(lines(&project, true), ["app.py:1", "app.py:2", "app.py:4"], "{report}");
            assert_eq!(lines(&project, false), ["app.py:5"]);
        }
    }
}

#[test]
fn the_data_of_coverage_py_gives_statements_and_tests() {
    let app = "def total():\n    'Doc.'\n    return (\n        1\n    )\ndef unused():\n    \
               if total():  # pragma: no cover\n        pass\n    return 2\n";
    let project = Project::with(&[("app.py", app), ("tests/test_app.py", "def test_it(): ...\n")]);
    project.shell(
        "sqlite3 report \"CREATE TABLE coverage_schema AS SELECT 7 AS version;
         CREATE TABLE file AS SELECT 1 AS id, '/ci/app.py' AS path;
         CREATE TABLE context AS SELECT 1 AS id, '' AS context
             UNION SELECT 2, 'tests/test_app.py::test_it[a::b]|run';
         CREATE TABLE line_bits AS SELECT 1 AS file_id, 1 AS context_id, x'42' AS numbits
             UNION SELECT 1, 2, x'10';
         CREATE TABLE arc (file_id, context_id, fromno, tono)\"",
    );
    project.text(&IMPORT);
    assert_eq!(lines(&project, true), ["app.py:1", "app.py:3", "app.py:6"]);
    assert_eq!(lines(&project, false), ["app.py:9"]);
    assert_eq!(project.sql("SELECT symbol FROM executed_symbols"), ["total"]);
    assert_has(&project.text(&["query", "tests", "total"]), "test_it");
}

#[test]
fn paths_are_matched_by_the_folder_that_explains_most_of_them() {
    let paths = ["setup.py", "shop/setup.py", "shop/cart.py", "api/src/org/tax.py", "util.py"];
    let project = Project::with(&paths.map(|path| (path, APP)));
    let reported = ["/ci/shop/setup.py", "/ci/shop/shop/cart.py", "org/tax.py"];
    let foreign = ["/other/util.py", "/other/more.py"];
    project.write("report", lcov(&reported, "DA:2,1") + &lcov(&foreign, "DA:2,1"));
    assert_has(&project.text(&IMPORT), "left out 2 files, not found");
    assert_eq!(lines(&project, true), ["api/src/org/tax.py:2", "setup.py:2", "shop/cart.py:2"]);
}

#[test]
fn reports_add_up_and_lapse_with_their_code() {
    let project = Project::with(&[("app.py", APP)]);
    for counts in ["DA:2,1\nDA:5,0", "DA:2,0\nDA:5,1"] {
        project.write("report", lcov(&["app.py"], counts));
        project.text(&IMPORT);
    }
    assert_eq!(lines(&project, true), ["app.py:2", "app.py:5"]);
    project.replace("app.py", "return 1", "return 2");
    assert!(lines(&project, true).is_empty());
    assert_eq!(project.sql("SELECT symbol FROM executed_symbols"), ["checkout"]);
    project.text(&["coverage", "import", "--clear"]);
    assert!(project.sql("SELECT symbol FROM executed_symbols").is_empty());
}

#[test]
fn a_wrong_report_is_refused_with_its_cause_and_changes_nothing() {
    let project = Project::with(&[("app.py", APP)]);
    project.write("report", REPORTS[0]);
    project.text(&IMPORT);
    let wrong_reports = [
        (lcov(&["/ci/other.py"], "DA:1,1"), "another checkout"),
        (lcov(&["app.py"], "DA:40,1"), "has 5 lines, but the report has line 40"),
        (lcov(&["app.py"], "DA:3,1"), "no code on line 3"),
        (lcov(&["app.py"], "DA:one,1"), "line 2 is not"),
        ("SF:app.py\nDA:1,1\n".to_owned(), "ends in the middle"),
        ("mode: set\napp.py:1.1,2".to_owned(), "line 2 is not a block"),
        ("mode: set\n".to_owned(), "measures no file"),
        (REPORTS[2][..200].to_owned(), "damaged"),
        (REPORTS[4][..60].to_owned(), "damaged"),
        (format!("<report>{}", "<a>".repeat(100_000)), "nest too deeply"),
        (String::new(), "is empty"),
        ("<html></html>".to_owned(), "not a coverage report"),
    ];
    for (report, cause) in wrong_reports {
        project.write("report", report);
        assert_has(&project.error(&["coverage", "import", "report", "--clear"]), cause);
    }

    let old_report = project.outside("old-report");
    std::fs::write(&old_report, REPORTS[0]).unwrap();
    let last_year = SystemTime::now() - Duration::from_secs(365 * 24 * 3600);
    File::options().write(true).open(&old_report).unwrap().set_modified(last_year).unwrap();
    let error = project.error(&["coverage", "import", old_report.to_str().unwrap()]);
    assert_has(&error, "app.py was written after the report");
    assert_eq!(lines(&project, false), ["app.py:5"]);
}
