//! Declared dependencies, `query libraries`, and the tests of an upgrade.

use crate::support::project::{Project, assert_has, plain};

const SITE_PACKAGES: &str = ".venv/lib/python3.12/site-packages";

/// Each library as `name status`, sorted.
fn statuses(project: &Project) -> Vec<String> {
    let answer = project.json(&["query", "libraries"]);
    let rows = answer["rows"].as_array().unwrap().iter();
    let mut rows: Vec<String> =
        rows.map(|row| format!("{} {}", plain(&row["name"]), plain(&row["status"]))).collect();
    rows.sort();
    rows
}

fn web_project() -> Project {
    let manifest = r#"{
  "name": "till",
  "scripts": {"build": "pack src"},
  "dependencies": {"abacus": "^1.2.0", "spare": "1", "ink": "1", "shared": "workspace:*"},
  "devDependencies": {"@types/abacus": "1", "packer": "1", "eslint-plugin-tidy": "1", "jest": "29"}
}"#;
    let abacus = r#"{"name": "abacus", "version": "1.3.0", "peerDependencies": {"ink": "*"}}"#;
    let total = "import { add } from 'abacus';\nimport 'node:fs';\nimport 'path';\n\
                 import '@/alias';\nimport 'src/aliased';\nimport 'stray/deep';\n\
                 export const total = () => add(1, 2);\n";
    Project::with(&[
        (".gitignore", "node_modules/\n"),
        ("package.json", manifest),
        ("jest.config.json", "{}"),
        ("README.md", "We once used spare.\n"),
        ("node_modules/abacus/package.json", abacus),
        ("node_modules/packer/package.json", r#"{"name": "packer", "bin": {"pack": "a.js"}}"#),
        ("src/total.ts", total),
        ("src/total.test.ts", "import { total } from './total';\ntest('a', () => total());\n"),
        ("src/other.test.ts", "test('b', () => 1);\n"),
    ])
}

#[test]
fn every_format_of_manifest_is_read_with_its_lines() {
    let pyproject = "[project]\ndependencies = [\n  'a[x] >=1, <2 ; os_name == \"nt\"',\n\
                     'b',\n]\n\
                     [dependency-groups]\ndev = [{include-group = 'x'}, 'a==1.5']\n\
                     [tool.uv.sources]\nb = {workspace = true}\n\
                     [tool.poetry.group.docs.dependencies]\npython = '^3'\nc = {version = '^2'}\n";
    let requirements = "# pins\n-r more.txt\nd==1 \\\n  --hash=sha256:0\n  # via e\n./local\n\
                        -e git+https://example.com/f.git#egg=f\n";
    let cargo = "[workspace.dependencies]\ni = '1'\n[dependencies]\ni.workspace = true\n\
                 [dev-dependencies.j]\npath = '../j'\n";
    let project = Project::with(&[
        ("1/pyproject.toml", pyproject),
        ("2/requirements-dev.txt", requirements),
        ("3/setup.cfg", "[options]\ninstall_requires =\n    g>=3\n"),
        ("4/Pipfile", "[requires]\npython_version = '3'\n[dev-packages]\nh = '*'\n"),
        ("5/Cargo.toml", cargo),
        ("6/go.mod", "module m\nrequire x.io/k v1.0.0 // indirect\n"),
        ("7/composer.json", "{\"require\": {\"php\": \"8\",\n\"l/m\": \"^1\"}}"),
    ]);
    let rows = project.sql(
        "SELECT format('%s:%d %s [%s] %s %s', ecosystem, line, name, requirement, section, role) \
         FROM dependencies ORDER BY path, line",
    );
    let expected = [
        "python:3 a [>=1, <2] project.dependencies direct",
        "python:4 b [] project.dependencies local",
        "python:7 a [==1.5] dependency-groups.dev direct",
        "python:12 c [^2] tool.poetry.group.docs.dependencies direct",
        "python:3 d [==1] requirements indirect",
        "python:7 f [] requirements direct",
        "python:3 g [>=3] options.install_requires direct",
        "python:4 h [*] dev-packages direct",
        "cargo:2 i [1] workspace.dependencies shared",
        "cargo:4 i [workspace] dependencies direct",
        "cargo:5 j [] dev-dependencies local",
        "go:2 x.io/k [v1.0.0] require indirect",
        "composer:2 l/m [^1] require direct",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn a_new_version_in_a_manifest_resolves_nothing_again() {
    let project = web_project();
    project.text(&["index"]);
    project.replace("package.json", "^1.2.0", "^1.3.0");
    assert_eq!(project.json(&["index"])["resolved"], 0);
    assert_eq!(
        project.sql("SELECT requirement FROM dependencies WHERE name = 'abacus'"),
        ["^1.3.0"]
    );
    assert_eq!(project.dump(), project.dump_of_new_index());
}

#[test]
fn only_what_nothing_needs_has_no_import_found() {
    let expected = [
        "@types/abacus used_otherwise",
        "abacus imported",
        "eslint-plugin-tidy used_otherwise",
        "ink used_otherwise",
        "jest used_otherwise",
        "packer used_otherwise",
        "shared used_otherwise",
        "spare no_import_found",
        "stray undeclared",
    ];
    assert_eq!(statuses(&web_project()), expected);
}

#[test]
fn one_library_is_shown_with_the_places_of_its_symbols() {
    let project = web_project();
    let text = project.text(&["query", "libraries", "abacus"]);
    assert_has(&text, "package.json:4 abacus ^1.2.0 (installed 1.3.0): 1 symbol in 1 file");
    assert_has(&text, "abacus.add\n");
    assert_has(&text, "src/total.ts:7 call");
    assert_has(&project.error(&["query", "libraries", "abacuss"]), "try `abacus`");
}

#[test]
fn import_names_are_not_guessed_to_be_unused_or_undeclared() {
    let project = Project::with(&[
        (".gitignore", ".venv/\n"),
        ("requirements.txt", "Pillow\nmarkup-kit\n"),
        ("app.py", "import os\nimport PIL.Image\nimport mk\n"),
    ]);
    assert_eq!(statuses(&project), ["Pillow imported", "markup-kit unknown", "mk unknown"]);

    project.write(".venv/pyvenv.cfg", "");
    project.write(&format!("{SITE_PACKAGES}/markup_kit-2.0.dist-info/RECORD"), "mk.py,,\n");
    project.write(&format!("{SITE_PACKAGES}/mk.py"), "");
    assert_eq!(statuses(&project), ["Pillow imported", "markup-kit imported"]);
}

#[test]
fn an_upgrade_in_any_lock_file_selects_the_tests_that_reach_its_uses() {
    let locks = [
        ("package-lock.json", r#"{"packages": {"node_modules/abacus": {"version": "1.3.0"}}}"#),
        ("pnpm-lock.yaml", "packages:\n\n  abacus@1.3.0:\n    resolution: {}\n"),
        ("yarn.lock", "\"abacus@npm:^1.2.0\":\r\n  version: 1.3.0\r\n"),
        ("bun.lock", r#"{"packages": {"abacus": ["abacus@1.3.0", "", {}]}}"#),
    ];
    for (path, text) in locks {
        let project = web_project();
        project.write(path, text);
        let project = project.committed();
        project.replace(path, "1.3.0", "1.4.0");
        let tests = project.text(&["query", "tests"]);
        assert_has(&tests, "src/total.test.ts");
        assert!(!tests.contains("other.test.ts"), "{path}: {tests}");
    }
}

#[test]
fn an_invented_name_is_stopped_with_the_version_and_a_close_name() {
    let project =
        Project::with(&[(".gitignore", ".venv/\n"), (".venv/pyvenv.cfg", "")]).committed();
    project.write(&format!("{SITE_PACKAGES}/post-1.4.dist-info/RECORD"), "post.py,,\n");
    project.write(&format!("{SITE_PACKAGES}/post.py"), "def send(timeout=1): ...\n");
    project.write("app.py", "import post\npost.send(timeout_ms=1)\n");
    assert_has(
        &project.run(&["verify"]).stdout,
        "STOP app.py:2 send takes no argument timeout_ms in the installed post 1.4; did you mean \
         timeout?",
    );
}
