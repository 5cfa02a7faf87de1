//! The `routes` and `channels` queries.

use std::fs;

use crate::support::project::{Project, assert_has, column, listing, plain, sections, source_path};

/// One line for each row of a query, with those of `fields` that are not null.
fn query_lines(project: &Project, query: &str, fields: [&str; 3]) -> Vec<String> {
    let answer = project.json(&["query", query]);
    let mut lines = Vec::new();
    for row in answer["rows"].as_array().unwrap() {
        let values = fields.iter().map(|field| &row[field]).filter(|value| !value.is_null());
        lines.push(values.map(plain).collect::<Vec<_>>().join(" "));
    }
    lines
}

#[test]
fn each_framework_gives_its_full_paths_and_handlers() {
    let mut failures = Vec::new();
    for path in listing(source_path("fixtures/routes")) {
        // A fixture's first section lists the expected routes, and the others are its files.
        let sections = sections(&fs::read_to_string(&path).unwrap());
        let ((_, expected), files) = sections.split_first().unwrap();
        let project = Project::with(files);
        let routes = query_lines(&project, "routes", ["method", "route", "handler"]).join("\n");
        if routes != expected.trim_end() {
            failures.push(format!("{}:\n{routes}", path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_handler_is_an_entry_point_and_its_route_follows_an_edit_elsewhere() {
    let project = Project::with(&[
        (
            "main.py",
            "import fastapi, users\napp = fastapi.FastAPI()\n\
             app.include_router(users.router, prefix='/v1')\n",
        ),
        (
            "users.py",
            "from fastapi import APIRouter\nrouter = APIRouter()\n\
             def load(): ...\ndef unused(): ...\n\
             @router.get('/me')\ndef me(): load()\n",
        ),
    ]);
    assert_has(&project.text(&["map"]), "me (GET /v1/me)");
    assert_eq!(column(&project.json(&["query", "dead"]), "name"), ["unused"]);
    project.replace("main.py", "/v1", "/second");
    assert_has(&project.text(&["query", "impact", "load"]), "which handles GET /second/me");
}

#[test]
fn emitters_and_listeners_meet_by_name() {
    let project = Project::with(&[
        (
            "a.js",
            "function pay() { bus.emit('paid', 1) }\n\
             function wire() { bus.on('paid', ship); bus.on(name, ship) }\n",
        ),
        (
            "b.py",
            "import blinker\nsaved = blinker.signal('saved')\n\
             def save(): saved.send(1)\n@saved.connect\n\
             def log(): ...\ndef write(): socket.send('x')\n",
        ),
    ]);
    assert_eq!(
        query_lines(&project, "channels", ["channel", "role", "symbol"]),
        ["paid emits pay", "paid listens wire", "saved emits save", "saved listens log"]
    );
}
