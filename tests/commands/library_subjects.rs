//! Packages and the symbols of libraries as the subjects of questions.

use crate::support::project::{Project, assert_has};

const SITE: &str = ".venv/lib/python3.12/site-packages";
const CLIENT: &str = r#"from typing import overload


class Base:
    def close(self) -> None: ...


class Client(Base):
    @overload
    def get(self, url: str) -> bytes: ...
    @overload
    def get(self, url: str, text: bool) -> str: ...
    def get(self, url, text=False):
        """Send a request.

        It follows redirects.
        """

    def post(self, url: str) -> None: ...
"#;
const FEED: &str = "import fetchkit


def download(url):
    return fetchkit.Client().get(url)


def refresh():
    return download('/')


def guess(anything):
    return anything.get('/')


class Cached(fetchkit.Client):
    def get(self, url):
        return None
";

fn application() -> Project {
    Project::with(&[
        (".gitignore", ".venv/\n"),
        ("feed.py", FEED),
        ("report.py", "from feed import refresh\n"),
        ("test_feed.py", "from feed import refresh\n\n\ndef test_refresh():\n    refresh()\n"),
        ("test_other.py", "import os\n\n\ndef test_other():\n    os.path.join('a')\n"),
    ])
}

fn installed_application() -> Project {
    let project = application();
    project.write(".venv/pyvenv.cfg", "version = 3.12.0\n");
    project.write(&format!("{SITE}/fetchkit-2.1.dist-info/RECORD"), "fetchkit/__init__.py,,\n");
    project.write(&format!("{SITE}/fetchkit/__init__.py"), "from ._client import Client\n");
    project.write(&format!("{SITE}/fetchkit/_client.py"), CLIENT);
    project
}

/// The values of some columns in each row of a query.
fn rows(project: &Project, words: &[&str], columns: &[&str]) -> Vec<String> {
    let answer = project.json(&[&["query"], words].concat());
    let row_text = |row: &serde_json::Value| {
        let values = columns.iter().map(|&column| row[column].to_string().replace('"', ""));
        values.collect::<Vec<_>>().join(" ")
    };
    answer["rows"].as_array().unwrap().iter().map(row_text).collect()
}

#[test]
fn every_question_has_the_same_answer_whether_or_not_the_library_is_installed() {
    for project in [application(), installed_application()] {
        let get = "fetchkit.Client.get";
        let callers = rows(&project, &["callers", get], &["caller", "certainty"]);
        assert_eq!(callers, ["download certain", "guess possible"]);
        let usages = rows(&project, &["usages", get], &["user", "kind"]);
        assert_eq!(usages, ["download call", "Cached.get overrides", "guess call"]);
        let impact = rows(&project, &["impact", get, "--depth", "2"], &["dependent", "distance"]);
        assert_eq!(impact, ["download 1", "Cached.get 1", "refresh 2", "guess 1"]);
        let dependents = rows(&project, &["dependents", "fetchkit", "--depth", "2"], &["path"]);
        assert_eq!(dependents, ["feed.py", "report.py", "test_feed.py"]);
        assert_eq!(rows(&project, &["tests", "fetchkit"], &["name"]), ["test_refresh"]);
        let subclasses = rows(&project, &["hierarchy", "fetchkit.Client"], &["qualified_name"]);
        assert_eq!(subclasses, ["Cached"]);
        assert_eq!(rows(&project, &["path", "refresh", get], &["caller"]), ["refresh", "download"]);
    }
}

#[test]
fn an_installed_symbol_answers_to_each_of_its_paths() {
    let project = installed_application();
    for path in ["fetchkit.Client.get", "fetchkit._client.Client.get", "Client.get"] {
        assert_eq!(rows(&project, &["callers", path], &["caller"])[0], "download", "{path}");
    }
}

#[test]
fn show_gives_what_the_installed_version_says() {
    let project = installed_application();
    let method = project.text(&["show", "fetchkit.Client.get"]);
    for part in
        ["fetchkit 2.1", "_client.py:10", "text: bool", "It follows redirects.", "feed.py:5"]
    {
        assert_has(&method, part);
    }
    assert_has(&project.text(&["show", "fetchkit.Client"]), "members: close, get, post");
    assert_has(&project.text(&["show", "fetchkit.Client.close", "--source"]), "def close(self)");

    let absent = application().text(&["show", "fetchkit.Client.get"]);
    assert_has(&absent, "not installed");
    assert_has(&absent, "download feed.py:5");
}

#[test]
fn an_unused_symbol_differs_from_one_that_cannot_be_confirmed() {
    let project = installed_application();
    assert_has(
        &project.text(&["query", "callers", "fetchkit.Client.post"]),
        "nothing here uses it",
    );
    let misspelled = project.error(&["query", "callers", "fetchkit.Client.pots"]);
    assert_has(&misspelled, "the installed fetchkit does not declare it");
    assert_has(&misspelled, "close names: fetchkit.Client.post");
    let standard = project.error(&["query", "callers", "os.path.jion"]);
    assert_has(&standard, "cannot confirm");
    assert_has(&standard, "close names: os.path.join");
}

#[test]
fn the_repository_wins_a_name_that_a_library_has_too() {
    let project = Project::with(&[
        ("door.py", "def open():\n    pass\n\n\ndef enter():\n    open()\n"),
        ("log.py", "def read():\n    open('log')\n"),
    ]);
    assert_eq!(rows(&project, &["callers", "open"], &["caller"]), ["enter"]);
    assert_has(&project.json(&["query", "callers", "open"]).to_string(), "library:open");
    assert_eq!(rows(&project, &["callers", "library:open"], &["caller"]), ["read"]);
}

#[test]
fn a_path_is_written_as_its_language_writes_it() {
    let project = Project::with(&[
        ("a.js", "import { readFile } from 'node:fs';\nreadFile('a');\n"),
        ("a.go", "package a\n\nimport \"net/http\"\n\nvar page = http.Get(\"/\")\n"),
        ("Cargo.toml", "[package]\nname = \"a\"\n\n[dependencies]\nserde_json = \"1\"\n"),
        ("src/lib.rs", "fn read() { serde_json::from_str(\"\"); }\n"),
        ("a.php", "<?php\nuse Acme\\Mail;\nMail::send();\n"),
    ]);
    for (subject, path) in [
        ("fs.readFile", "a.js"),
        ("node:fs.readFile", "a.js"),
        ("net/http.Get", "a.go"),
        ("http.Get", "a.go"),
        ("serde_json::from_str", "src/lib.rs"),
        ("serde-json", "src/lib.rs"),
        ("Acme\\Mail::send", "a.php"),
    ] {
        assert_eq!(rows(&project, &["callers", subject], &["path"]), [path], "{subject}");
    }
}
