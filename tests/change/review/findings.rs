//! What a review reports on the lines of a change, and what it leaves alone.

use serde_json::Value;

use crate::support::project::{Project, plain};

/// Each finding of the uncommitted change, as `priority rule path line`.
fn findings(project: &Project) -> Vec<String> {
    let fields = ["priority", "rule", "path", "line"];
    let describe = |finding: &Value| fields.map(|field| plain(&finding[field])).join(" ");
    project.json(&["review"])["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn findings_are_matched_on_syntax_and_only_on_added_lines() {
    let project = Project::with(&[("a.py", "eval(old)\n")]).committed();
    let lines = [
        "eval(old)",
        "exec(code)",
        "f'{eval(code)}'",
        "run(command, shell=True)",
        "get('http://shop.io/a')",
        "go()  # TODO later",
        "def idle(): ...",
        "db_password = 'hunter22'",
        "# eval(x), shell=True, http://shop.io, password = 'hunter22'",
        "say('eval(x) (shell=True) TODO', 'http://localhost:80', 'http://www.w3.org/2000/svg')",
        "model.eval(); literal_eval(x); password = read('secret1')",
        "'See http://shop.io, and eval(x).'",
    ];
    project.write("a.py", lines.join("\n"));
    project.write("b.js", "pattern.exec(text);\nnew Function(text);\nspawn(a, { shell: true });\n");
    project.write("README.md", "TODO: eval(x) at http://shop.io\n");
    let expected = [
        "P1 eval a.py 2",
        "P1 eval a.py 3",
        "P1 secret a.py 8",
        "P1 eval b.js 2",
        "P2 shell a.py 4",
        "P2 http a.py 5",
        "P2 shell b.js 3",
        "P3 todo a.py 6",
        "P3 unused a.py 7",
    ];
    assert_eq!(findings(&project), expected);
}

/// The findings when these files are added. Definitions in them need not be used.
fn findings_on(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::with(&[("README.md", "# Shop\n")]).committed();
    for (path, text) in files {
        project.write(path, text);
    }
    findings(&project).into_iter().filter(|finding| !finding.contains("unused")).collect()
}

#[test]
fn a_risky_call_is_judged_by_what_it_resolves_to() {
    let python = "from os import system as run\nfrom parser import *\nfrom sandbox import exec\n\
                  run(command)\nrun('ls')\neval(text)\nexec(text)\nrun(f'ls {folder}')\n";
    let javascript = "import { exec } from 'node:child_process';\nimport Redis from 'ioredis';\n\
                      new Redis().eval(script);\nexec(`ls ${folder}`);\nexec('ls');\n\
                      window.eval(text);\nglobalThis.eval(text);\n";
    let found = findings_on(&[
        ("a.py", python),
        ("parser.py", "def eval(text): ...\n"),
        ("b.js", javascript),
        ("c.py", "def apply(eval):\n    return eval(1)\n"),
        ("d.rb", "eval code\nredis.eval(script)\n"),
        ("e.rb", "class Node\n  def eval(x) = x\n  def run\n    eval(1)\n  end\nend\n"),
        ("f.php", "<?php\nshell_exec(\"ls $folder\");\n$redis->eval($script);\n"),
        ("g.sh", "eval \"$(ssh-agent)\"\neval \"$1\"\n"),
        ("tests/test_a.py", "eval(text)  # TODO\n"),
    ]);
    let expected = [
        "P1 eval b.js 6",
        "P1 eval b.js 7",
        "P1 eval d.rb 1",
        "P1 eval g.sh 2",
        "P2 shell a.py 4",
        "P2 shell a.py 8",
        "P2 shell b.js 4",
        "P2 shell f.php 2",
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_address_counts_only_if_code_connects_to_it() {
    let lines = [
        "fetch('http://api.shop.io/prices');",
        "const BASE_URL = `http://pay.shop.io/${version}`;",
        "const feed = { $schema: 'http://cards.io/card.json', '@context': 'http://vocab.org' };",
        "node.get('http://ns.shop.io/2020');",
        "const schemaUrl = 'http://shop.io/cart';",
        "link.startsWith('http://youtu.be/');",
        "const help = 'Enter a link such as http://shop.io';",
        "fetch('http://192.168.1.4/state'); fetch('http://db.internal/');",
        "createElementNS('http://shapes.org/2000', 'g');",
    ];
    let tag = "package a\n\ntype Feed struct {\n\tHost string `xml:\"http://pod.io/1.0 a\"`\n}\n";
    let found = findings_on(&[("a.js", &lines.join("\n")), ("a.go", tag)]);
    assert_eq!(found, ["P2 http a.js 1", "P2 http a.js 2"]);
}

#[test]
fn a_credential_counts_only_if_it_may_be_real() {
    // The token is in two parts, so that scanners do not report this file.
    let token = ["ghp_", "q8Lm2Vx9Tb4Rk7Wc1Zp5Hn3Js6Df0Gy8Ua2E"].concat();
    let compose = "a:\n  - ADMIN_PASSWORD=test123\n  - DB=postgres://shop:secret@db/shop\n  \
                   - API_KEY=0123456789abcdef\n  - DB=postgres://shop:w7Rk2pLq@db.shop.io/shop\n";
    let lock = format!("{{\"password\": \"w7Rk2pLq\", \"url\": \"https://x.io/?k={token}\"}}\n");
    let found = findings_on(&[
        ("compose.yml", compose),
        ("web/package-lock.json", &lock),
        ("poetry.lock", &lock),
        ("file-lock.js", "open({ password: 'w7Rk2pLq' });\n"),
        ("locales/de.json", "{\"password\": \"Mindestens-10-Zeichen\"}\n"),
        ("docs/setup.md", "Use `redis://:w7Rk2pLq@localhost`.\n"),
        ("tests/test_a.py", &format!("get('http://u:w7Rk2pLq@a.io')\nlogin('{token}')\n")),
    ]);
    let expected =
        ["P1 secret compose.yml 5", "P1 secret file-lock.js 1", "P1 secret tests/test_a.py 2"];
    assert_eq!(found, expected);
}

#[test]
fn a_weak_password_in_code_is_still_a_credential() {
    let found = findings_on(&[("db.py", "password = 'xyz789klm345'\n")]);
    assert_eq!(found, ["P1 secret db.py 1"]);
}

#[test]
fn one_finding_stands_for_all_todos() {
    let found = findings_on(&[("a.py", "# TODO: one\n# TODO: two\n"), ("b.py", "# FIXME\n")]);
    assert_eq!(found, ["P3 todo a.py 1"]);
}

#[test]
fn moved_code_and_a_tracked_todo_are_not_findings() {
    let project = Project::with(&[("a.py", "eval(text + 'x')  # TODO: parse\n")]).committed();
    project.write("a.py", "# TODO: round, see #12\n");
    project.write("b.py", "if ready:\n    eval(text + \"x\")  # TODO: parse\n");
    assert!(findings(&project).is_empty());

    project.write("c.py", "eval(text + 'x')  # TODO: parse\n");
    assert_eq!(findings(&project), ["P1 eval c.py 1", "P3 todo c.py 1"]);
}
