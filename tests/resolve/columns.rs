//! The text between a row's columns is its name.

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::project::{Project, listing, sections, source_path};

const NAMES: &str = "
    SELECT path, line, column, end_column, name FROM symbols
    UNION ALL SELECT path, line, column, end_column, name FROM calls
    UNION ALL SELECT path, line, column, end_column, name FROM refs";
const MODULES: &str = "
    SELECT path, line, column, end_column, module AS name FROM imports WHERE column IS NOT NULL";

#[derive(Debug, Deserialize)]
struct Row {
    path: String,
    line: usize,
    column: Option<usize>,
    end_column: Option<usize>,
    name: String,
}

/// A message for each row whose columns are wrong, or are missing though its line has the name.
fn misplaced_rows(project: &Project) -> Vec<String> {
    let statement = format!("{NAMES} UNION ALL {MODULES}");
    let mut answer = project.json(&["sql", &statement, "--limit", "100000"]);
    let rows: Vec<Row> = serde_json::from_value(answer["rows"].take()).unwrap();
    assert!(!rows.is_empty());
    let mut failures = Vec::new();
    for row in rows {
        let text = project.read(&row.path);
        let line = text.trim_start_matches('\u{feff}').lines().nth(row.line - 1).unwrap();
        let is_right = match row.column.zip(row.end_column) {
            Some((start, end)) => line.chars().take(end - 1).skip(start - 1).eq(row.name.chars()),
            None => !line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == row.name),
        };
        if !is_right {
            failures.push(format!("{row:?} in: {line}"));
        }
    }
    failures
}

/// `line:column` for each mention of a name.
fn places_of(project: &Project, name: &str) -> Vec<String> {
    project.sql(&format!(
        "SELECT line || ':' || column FROM ({NAMES}) WHERE name = '{name}' ORDER BY line, column"
    ))
}

#[test]
fn every_name_of_every_fixture_is_at_its_columns() {
    let languages = listing(source_path("fixtures/resolve"));
    let fixtures: Vec<_> = languages.into_iter().flat_map(listing).collect();
    let failures: Vec<String> = fixtures
        .par_iter()
        .flat_map_iter(|path| {
            let project = Project::with(&sections(&std::fs::read_to_string(path).unwrap()));
            let failures = misplaced_rows(&project);
            failures.into_iter().map(move |failure| format!("{}: {failure}", path.display()))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_column_counts_the_characters_of_the_file_as_it_is_written() {
    let source = "\u{feff}def pay(*_): pass\r\n\
                  if pay:\r\n\
                  \tgröße = '日本'; pay(pay)\r\n\
                  pay(password = \"c0rrect-h0rse-b4ttery-st4ple\", then = pay)\r\n";
    let project = Project::with(&[("app.py", source)]);
    assert!(project.text(&["show", "app.py:1-4"]).contains("[redacted]"));
    assert_eq!(places_of(&project, "pay"), ["1:5", "2:4", "3:16", "3:20", "4:1", "4:55"]);
}

#[test]
fn code_that_is_parsed_from_a_copy_keeps_its_columns() {
    let sources = [
        ("quoted.py", "class Box: ...\nx: \"dict[Box, Box]\"\n", vec!["1:7", "2:10", "2:15"]),
        (
            "doc.js",
            "class Box {}\n/** @type {?Map.<Box,\n *   Box|Box[]>} */\nlet x;\n",
            vec!["1:7", "2:18", "3:6", "3:10"],
        ),
        (
            "lib.rs",
            "enum Box { A, B }\n\
             fn f(x: u8) { assert!(matches!(x, Box::A | Box::B,), \"Box\"); }\n\
             lazy_static! { static ref X: Box = Box::A; }\n",
            vec!["1:6", "2:35", "2:44", "3:30", "3:36"],
        ),
        (
            "Page.vue",
            "<p>é</p><script setup>const Box = 1; f(Box)</script><i :a=\"Box + Box\"/>\n",
            vec!["1:29", "1:40", "1:60", "1:66"],
        ),
        (
            "Page.svelte",
            "<script>\n  let Box = 1;\n</script> <b>{Box}, {Box}</b>\n",
            vec!["2:7", "3:15", "3:22"],
        ),
        (
            "long.cpp",
            "struct   Box {};\nvoid   a_long_name(/* é */   Box  first_argument, Box *b) {}\n",
            vec!["1:10", "2:30", "2:51"],
        ),
        ("broken.py", "def Box(): pass\ndef f(:\n    pass\nBox(Box)\n", vec!["1:5", "4:1", "4:5"]),
    ];
    for (path, source, expected) in sources {
        assert_eq!(places_of(&Project::with(&[(path, source)]), "Box"), expected, "{path}");
    }
}

#[test]
fn the_rows_of_queries_have_columns() {
    let project = Project::with(&[("app.py", "def pay(): pass\nx = [1, pay()]\n")]);
    let first_columns = |words: &[&str]| {
        let row = &project.json(words)["rows"][0];
        format!("{}-{}", row["column"], row["end_column"])
    };
    assert_eq!(first_columns(&["query", "callers", "pay"]), "9-12");
    assert_eq!(first_columns(&["query", "usages", "pay"]), "9-12");
    assert_eq!(first_columns(&["query", "rename", "pay"]), "5-8");
}
