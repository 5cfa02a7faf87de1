//! What `verify` stops, doubts and lets through.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::project::{Output, Project, assert_has, listing, plain, sections, source_path};

const NONE: [&str; 0] = [];

/// Each problem as `LEVEL path:line`. This also checks that the exit status matches the verdict.
fn problems(project: &Project, options: &[&str]) -> Vec<String> {
    let output = project.run(&[&["--json", "verify"], options].concat());
    let answer: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(output.status, i32::from(answer["verdict"] == "STOP"), "{answer}");
    let describe = |row: &Value| {
        format!("{} {}:{}", plain(&row["level"]), plain(&row["path"]), plain(&row["line"]))
    };
    answer["rows"].as_array().unwrap().iter().map(describe).collect()
}

/// Each finding of a review as `rule path`.
fn review_findings(project: &Project) -> Vec<String> {
    let review: Value = serde_json::from_str(&project.text(&["--json", "review"])).unwrap();
    let describe = |row: &Value| format!("{} {}", plain(&row["rule"]), plain(&row["path"]));
    review["findings"].as_array().unwrap().iter().map(describe).collect()
}

/// What the hook tells an agent that has edited the file at `path`.
pub fn edit_hook(project: &Project, path: &str, variables: &[(&str, &str)]) -> String {
    let payload = json!({
        "session_id": "s",
        "cwd": project.root,
        "tool_name": "Edit",
        "tool_input": { "file_path": project.root.join(path) },
    });
    let mut command = project.command(&["hook", "tool", "--host", "claude"]);
    Output::given(command.envs(variables.iter().copied()), payload.to_string()).success()
}

/// Applies a line of a case: `path: old => new`, `path: remove` or `path: move to other`.
fn apply_edit(project: &Project, line: &str) {
    let (path, edit) = line.split_once(": ").unwrap();
    let edit = edit.replace("\\n", "\n");
    if let Some((old, new)) = edit.split_once(" =>") {
        project.replace(path, old, new.strip_prefix(' ').unwrap_or(new));
    } else if edit == "remove" {
        project.remove(path);
    } else {
        project.rename(path, edit.strip_prefix("move to ").unwrap());
    }
}

/// Commits a fixture's files, and tries each of its `--- case` sections on them. A case has edits,
/// and the problems that they must give. Returns a report of each case that gives other problems.
fn failed_cases(fixture: &Path) -> Vec<String> {
    let (cases, files): (Vec<_>, Vec<_>) = sections(&fs::read_to_string(fixture).unwrap())
        .into_iter()
        .partition(|(name, _)| name.starts_with("case "));
    let project = Project::with(&files).committed();
    let mut failures = Vec::new();
    for (name, lines) in cases {
        let mut expected = Vec::new();
        for line in lines.lines().filter(|line| !line.is_empty()) {
            if line.starts_with("STOP ") || line.starts_with("CHECK ") {
                expected.push(line);
            } else {
                apply_edit(&project, line);
            }
        }
        let mut actual = problems(&project, &[]);
        actual.sort_unstable();
        expected.sort_unstable();
        if actual != expected {
            let answer = project.run(&["verify"]).stdout;
            failures.push(format!("{}, {name}:\n{answer}", fixture.display()));
        }
        project.git(&["checkout", "--quiet", "."]);
        project.git(&["clean", "--quiet", "--force", "-d", "--exclude=.loom"]);
    }
    failures
}

#[test]
fn every_case_gives_its_problems_and_no_others() {
    let mut failures = Vec::new();
    for fixture in listing(source_path("fixtures/verify")) {
        failures.extend(failed_cases(&fixture));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn staged_and_committed_changes_are_verified_whatever_the_working_tree_has() {
    let shop = Project::shop().committed();
    shop.replace("shop/cart.py", "def open_cart", "def new_cart");
    shop.git(&["add", "shop"]);
    shop.replace("app.py", "open_cart", "new_cart");
    let dangling = ["STOP app.py:3", "STOP app.py:7"];
    assert_eq!(problems(&shop, &[]), NONE);
    assert_eq!(problems(&shop, &["--staged"]), dangling);
    shop.git(&["commit", "--message", "Half"]);
    shop.commit("The rest");
    shop.remove("app.py");
    assert_eq!(problems(&shop, &["HEAD~2..HEAD~1"]), dangling);
    assert_eq!(problems(&shop, &["--base", "HEAD~2"]), NONE);
}

#[test]
fn a_constraint_on_changed_code_is_to_be_checked() {
    let shop = Project::shop().committed();
    shop.remember("constraint", "Prices are whole cents", &["--symbol", "price_of"]);
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] / 100");
    assert_eq!(problems(&shop, &[]), ["CHECK shop/prices.py:4"]);
    let test_line = "test: python -m pytest tests/test_cart.py::test_empty_cart_is_free\n";
    assert!(shop.text(&["verify"]).ends_with(test_line));
}

#[test]
fn a_caller_is_to_be_checked_until_the_session_has_read_it() {
    let shop = Project::shop().committed();
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] / 100");
    assert_eq!(problems(&shop, &["--session", "a"]), ["CHECK shop/cart.py:16"]);
    shop.text(&["checkpoint", "--session", "a", "--read", "shop/cart.py"]);
    assert_eq!(problems(&shop, &["--session", "a"]), NONE);
}

#[test]
fn a_file_that_usually_changes_too_is_only_advice_in_a_review() {
    let shop = Project::shop().committed();
    for round in 0..3 {
        shop.write("prices.md", format!("{round}"));
        shop.write("shop/prices.py", shop.read("shop/prices.py") + "# more\n");
        shop.commit("Raise prices");
    }
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] / 100");
    assert_eq!(problems(&shop, &[]), NONE);
    assert_has(
        &shop.text(&["review"]),
        "Untouched, although they usually change with these files: `prices.md`.",
    );
}

#[test]
fn the_hook_reports_each_stop_once_however_its_lines_and_its_message_change() {
    let project = Project::with(&[
        ("steps.py", "def step1():\n    return 1\n\ndef step2():\n    return 2\n"),
        ("run.py", "import steps\n\nsteps.step1()\nsteps.step2()\n"),
    ])
    .committed();
    // The hook is silent in a repository that has no index.
    project.text(&["index"]);
    project.replace("steps.py", "def step1():\n    return 1\n", "");
    assert_has(&edit_hook(&project, "steps.py", &[]), "run.py:3 step1 was removed");

    // This message differs from the first only in its digits.
    project.write("steps.py", "");
    let told = edit_hook(&project, "steps.py", &[]);
    assert_has(&told, "run.py:4 step2 was removed");
    assert!(!told.contains("step1"), "{told}");

    project.replace("run.py", "import steps\n", "import steps\n\n");
    project.write("steps.py", "def first_step():\n    return 1\n");
    assert_has(&project.run(&["verify"]).stdout, "run.py:4 step1 was renamed");
    assert!(!edit_hook(&project, "steps.py", &[]).contains("STOP"));
}

#[test]
fn a_byte_order_mark_and_other_line_endings_are_no_change() {
    let shop = Project::shop().committed();
    shop.write("app.py", format!("\u{feff}{}", shop.read("app.py").replace('\n', "\r\n")));
    assert_has(&shop.text(&["verify"]), "GO: nothing differs");
}

#[test]
fn a_range_that_cannot_be_compared_is_an_error_with_the_next_step() {
    let shop = Project::shop();
    for command in ["verify", "risk", "review"] {
        assert_has(&shop.error(&[command]), "run `git init`");
    }
    shop.git(&["init"]);
    assert_has(&shop.error(&["risk"]), "has no commit yet");
    shop.commit("One");
    shop.commit("Two");
    assert_has(
        &shop.error(&["risk", "nowhere..HEAD"]),
        "`nowhere` is not a commit in this repository",
    );
    assert_has(
        &shop.error(&["verify", "--base=--output=leak"]),
        "is not a commit in this repository",
    );
    assert_has(&shop.error(&["risk", "HEAD~1..HEAD", "--staged"]), "usage");
    assert!(!shop.root.join("leak").exists());

    shop.git(&["clone", "--depth=1", &format!("file://{}", shop.root.display()), "../shallow"]);
    for range in ["HEAD~1..HEAD", "HEAD^!"] {
        let mut command = shop.command(&["--json", "-C", "../shallow", "risk", range]);
        assert_has(&Output::of(&mut command).error(), "git fetch --unshallow");
    }
}

#[test]
fn a_dismissal_is_counted_and_a_review_shows_the_change_that_adds_it() {
    let shop = Project::shop().committed();
    shop.replace("shop/cart.py", "def open_cart", "def new_cart");
    shop.replace("app.py", "open_cart()", "open_cart()  # loom: ignore, a plug-in adds it");
    assert_eq!(problems(&shop, &[]), ["STOP app.py:3"]);
    assert_has(&shop.run(&["verify"]).stdout, "1 finding dismissed by a `loom: ignore` comment");

    shop.write("run.py", "print(eval(input()))  # loom: ignore\n");
    assert_eq!(review_findings(&shop), ["dismissal app.py", "dismissal run.py"]);
    shop.commit("Dismiss");
    shop.write("run.py", shop.read("run.py") + "print(1)\n");
    assert_eq!(review_findings(&shop), NONE);
}

#[test]
fn a_leftover_is_sought_in_the_staged_text_when_that_is_verified() {
    let shop = Project::shop();
    shop.write("page.html", "{{ open_cart() }}\n");
    let shop = shop.committed();
    for path in ["shop/cart.py", "app.py"] {
        shop.replace(path, "open_cart", "new_cart");
    }
    shop.git(&["add", "--all", ":!.loom"]);
    shop.replace("page.html", "open_cart", "new_cart");
    assert_eq!(problems(&shop, &[]), NONE);
    assert_eq!(problems(&shop, &["--staged"]), ["CHECK page.html:1"]);
}

#[test]
fn queries_list_the_templates_and_strings_that_name_their_subject() {
    let shop = Project::shop();
    shop.write("page.html", "<!-- {{ cart.total }} -->\n{{ cart.total }}\n{{ report.total }}\n");
    shop.write("settings.py", "START = 'shop.cart.open_cart'\nPAGE = 'page.html'\n");
    shop.write("NOTES.md", "cart.total and open_cart\n");
    let named_in = |query: &str, subject: &str| {
        let answer: Value =
            serde_json::from_str(&shop.text(&["--json", "query", query, subject])).unwrap();
        answer["named_in"].to_string()
    };
    for query in ["callers", "usages", "impact"] {
        assert_eq!(
            named_in(query, "Cart.total"),
            r#"{"total":1,"files":[{"path":"page.html","lines":[2]}]}"#
        );
    }
    assert_eq!(named_in("callers", "price_of"), "null");
    assert_eq!(
        named_in("impact", "page.html"),
        r#"{"total":1,"files":[{"path":"settings.py","lines":[2]}]}"#
    );
    assert_has(
        &shop.text(&["query", "callers", "open_cart"]),
        "also named in 1 file, in text that loom cannot resolve:\n  settings.py:1\n",
    );
}

#[test]
fn a_package_may_import_its_modules_below_what_they_need() {
    let project = Project::with(&[("api/__init__.py", "blueprint = object()\n")]).committed();
    project.write("api/users.py", "from api import blueprint\n");

    project.write("api/__init__.py", "blueprint = object()\nfrom api import users\n");
    assert_eq!(problems(&project, &[]), NONE);
    project.write("api/__init__.py", "from api import users\nblueprint = object()\n");
    assert_eq!(problems(&project, &[]), ["STOP api/__init__.py:1"]);
}

#[test]
fn what_only_tools_read_raises_no_doubt() {
    let project = Project::empty();
    let go_mod = |version| format!("module shop\n\nrequire golang.org/x/net {version}\n");
    project.write("go.mod", go_mod("v0.53.0"));
    project.write("main.go", "package main\n\nimport _ \"golang.org/x/net/html\"\n");
    project.write("tsconfig.json", r#"{"compilerOptions": {"baseUrl": ".", "strict": true}}"#);
    project.write("login.ts", "export const home = browser.config().baseUrl;\n");
    let project = project.committed();

    project.write("go.mod", go_mod("v0.54.0"));
    project.write("tsconfig.json", r#"{"compilerOptions": {"strict": true}}"#);
    project.write("feed.blade.php", "<?xml version=\"1.0\"?>\n<feed>{{ $title }}</feed>\n");
    assert_eq!(problems(&project, &[]), NONE);
}

#[test]
fn removing_a_patch_to_a_librarys_module_breaks_only_what_the_patch_defined() {
    let project = Project::with(&[
        ("patch.rb", "module ActiveRecord\n  class Extra\n  end\nend\n"),
        ("record.rb", "class Record < ActiveRecord::Base\nend\n"),
        ("extra.rb", "ActiveRecord::Extra.new\n"),
    ])
    .committed();
    project.git(&["rm", "--quiet", "patch.rb"]);
    let mut found = problems(&project, &[]);
    found.dedup();
    assert_eq!(found, ["STOP extra.rb:1"]);
}
