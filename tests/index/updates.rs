//! An update gives what a rebuild would, and does no more work than it must.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::project::{Output, Project, column, listing, sections, source_path};

/// How many files an update had to work on.
#[derive(Debug, PartialEq)]
struct Work {
    parsed: u64,
    resolved: u64,
}

/// Updates the index, and checks that it equals a new one.
#[track_caller]
fn update(project: &Project) -> Work {
    let summary = project.json(&["index"]);
    assert_eq!(summary["rebuilt"], false);
    assert_eq!(project.dump(), project.dump_of_new_index());
    Work {
        parsed: summary["parsed"].as_u64().unwrap(),
        resolved: summary["resolved"].as_u64().unwrap(),
    }
}

fn indexed(project: Project) -> Project {
    assert_eq!(project.json(&["index"])["rebuilt"], true);
    project
}

/// Where the calls of `name` in a file lead.
fn callee(project: &Project, path: &str, name: &str) -> Vec<String> {
    project.sql(&format!(
        "SELECT coalesce(callee_path || ' ' || callee, resolution) FROM calls
         WHERE path = '{path}' AND name = '{name}'"
    ))
}

#[test]
fn nothing_is_parsed_when_nothing_changed() {
    let shop = indexed(Project::shop());
    shop.write("app.py", shop.read("app.py"));
    assert_eq!(update(&shop), Work { parsed: 0, resolved: 0 });
}

#[test]
fn moving_lines_or_changing_a_body_touches_no_other_file() {
    let shop = indexed(Project::shop());
    shop.replace("shop/cart.py", "class Cart:", "\n\nclass Cart:");
    shop.replace("shop/cart.py", "self.items.append(item)", "self.items.insert(0, item)");
    assert_eq!(update(&shop), Work { parsed: 1, resolved: 1 });
}

#[test]
fn a_changed_return_type_resolves_its_readers_again_without_parsing_them() {
    let shop = indexed(Project::shop());
    shop.replace("shop/cart.py", "-> Cart", "-> GiftCart");
    assert_eq!(update(&shop), Work { parsed: 1, resolved: 2 });
    assert_eq!(callee(&shop, "app.py", "total"), ["shop/cart.py GiftCart.total"]);
}

#[test]
fn a_missing_export_and_a_missing_module_are_found_when_they_appear() {
    let project =
        indexed(Project::with(&[("use.py", "from lib import run\nrun()\n"), ("other.py", "")]));
    project.write("lib.py", "");
    assert_eq!(update(&project), Work { parsed: 1, resolved: 2 });
    project.write("lib.py", "def run(): ...\n");
    assert_eq!(update(&project), Work { parsed: 1, resolved: 2 });
    assert_eq!(callee(&project, "use.py", "run"), ["lib.py run"]);
    project.rename("lib.py", "lib/__init__.py");
    update(&project);
    assert_eq!(callee(&project, "use.py", "run"), ["lib/__init__.py run"]);
    project.remove("lib");
    assert_eq!(update(&project), Work { parsed: 0, resolved: 1 });
}

#[test]
fn a_changed_manifest_moves_the_edges_of_untouched_files() {
    let project = indexed(Project::with(&[
        ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@lib": ["./one.ts"] } } }"#),
        ("one.ts", "export function run() {}"),
        ("two.ts", "export function run() {}"),
        ("use.ts", "import { run } from '@lib';\nrun();"),
    ]));
    project.replace("tsconfig.json", "one.ts", "two.ts");
    assert_eq!(update(&project).parsed, 0);
    assert_eq!(callee(&project, "use.ts", "run"), ["two.ts run"]);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let shop = indexed(Project::shop());
    let path = shop.root.join("shop/prices.py");
    let before = path.metadata().unwrap().modified().unwrap();
    shop.replace("shop/prices.py", "price_of", "value_of");
    fs::File::options().write(true).open(path).unwrap().set_modified(before).unwrap();
    assert_eq!(column(&shop.json(&["query", "symbols", "_of"]), "name"), ["value_of"]);
}

#[test]
fn naming_paths_updates_only_those_and_the_next_update_finds_the_rest() {
    let shop = indexed(Project::shop());
    shop.write("new/first.py", "def first(): ...\n");
    shop.write("new/second.py", "def second(): ...\n");
    shop.remove("shop/invoice.py");
    let summary = shop.json(&["index", "new/first.py", "shop/invoice.py"]);
    assert_eq!(summary["added"], 1);
    assert_eq!(summary["removed"], 1);
    assert_eq!(update(&shop), Work { parsed: 1, resolved: 1 });
    assert!(shop.error(&["index", "missing.py"]).starts_with("not_found"));
    assert!(shop.error(&["index", "../outside.py"]).contains("outside"));
}

#[test]
fn every_update_leaves_an_audit_row() {
    let shop = indexed(Project::shop());
    shop.replace("app.py", "main", "start");
    shop.text(&["index"]);
    shop.text(&["index"]);
    assert_eq!(
        shop.sql("SELECT action, subject, detail ->> 'rebuilt' FROM audit ORDER BY seq"),
        ["index||1", "index|app.py|0"]
    );
}

#[test]
fn watching_reports_each_update() {
    let shop = Project::shop();
    let mut watcher =
        shop.command(&["index", "--watch", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let mut next_report =
        || serde_json::from_str::<Value>(&reports.next().unwrap().unwrap()).unwrap();
    let first = next_report();
    shop.write("deep/er/new.py", "def new(): ...\n");
    let second = next_report();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(first["added"], 6);
    assert_eq!(second["added"], 1);
}

#[test]
fn a_file_that_is_saved_during_an_update_is_read_again_by_the_next() {
    let shop = Project::shop();
    for round in 0..5 {
        let mut build = shop.command(&["index", "--full"]).stdout(Stdio::null()).spawn().unwrap();
        let mut saves = 0;
        while saves == 0 || build.try_wait().unwrap().is_none() {
            saves += 1;
            shop.write("busy.py", format!("def saved_{round}_{saves:08}(): ...\n"));
        }
        build.wait().unwrap();
        assert_eq!(
            shop.sql("SELECT name FROM symbols WHERE path = 'busy.py'"),
            [format!("saved_{round}_{saves:08}")]
        );
    }
}

#[test]
fn with_no_memory_for_facts_the_index_is_the_same() {
    for language in ["c", "java"] {
        for fixture in listing(source_path("fixtures/resolve").join(language)) {
            let project = Project::with(&sections(&fs::read_to_string(fixture).unwrap()));
            Output::of(project.command(&["index"]).env("LOOM_FACTS_BYTES", "1")).success();
            assert_eq!(project.dump(), project.dump_of_new_index());
        }
    }
}

#[test]
fn the_dump_shows_a_difference_in_any_derived_table() {
    let changes = [
        "UPDATE symbol SET marks = marks + 1",
        "UPDATE symbol SET body = 0",
        "UPDATE edge SET form = 0",
        "UPDATE edge SET target_id = source_id",
        "DELETE FROM file_reads",
        "DELETE FROM app_name",
        "CREATE TABLE added_later AS SELECT id AS file_id FROM file",
    ];
    let shop = Project::shop();
    shop.write(
        "web.py",
        "import fastapi\napp = fastapi.FastAPI()\n@app.get('/total')\ndef page(): ...\n",
    );
    let mut before = shop.dump();
    let database = rusqlite::Connection::open(shop.root.join(".loom/db")).unwrap();
    for change in changes {
        database.execute_batch(change).unwrap();
        let after = shop.dump();
        assert!(after != before, "{change}");
        before = after;
    }
}
