//! What a release has promised. A snapshot here may gain lines, and must never lose one.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::frontends::mcp::Client;
use crate::support::help::commands;
use crate::support::project::{Output, Project, column, listing, plain, source_path};

/// Adds the path of every field in `value` to `paths`, with `[]` for the items of a list.
fn add_field_paths(prefix: &str, value: &Value, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let path = format!("{prefix}.{name}");
                add_field_paths(&path, field, paths);
                paths.insert(path);
            }
        }
        Value::Array(items) => {
            for item in items {
                add_field_paths(&format!("{prefix}[]"), item, paths);
            }
        }
        _ => {}
    }
}

fn lines(promises: impl IntoIterator<Item = String>) -> String {
    promises.into_iter().collect::<Vec<_>>().join("\n")
}

/// The values that a parameter's description lists, with a space before them.
fn choices(description: &str) -> Option<&str> {
    let (_, rest) = description.split_once("[one of:")?;
    rest.split(']').next()
}

#[test]
fn commands_flags_and_settings() {
    let project = Project::empty();
    let mut promises = BTreeSet::new();
    for command in commands(&project) {
        let invocation = format!("loom {}", command.name);
        promises.insert(invocation.trim().to_owned());
        for (spelling, description) in command.parameters() {
            let choices = choices(description).unwrap_or_default();
            promises.insert(format!("{invocation} {spelling}{choices}"));
        }
    }
    for name in column(&project.json(&["config"]), "name") {
        promises.insert(format!("setting {name}"));
    }
    insta::assert_snapshot!(lines(promises));
}

/// A function that is long and branchy enough to be reported as complex, and as a duplicate.
fn long_function(name: &str) -> String {
    let branches = "    if rows and len(rows) > 2:\n        rows = sorted(rows)[1:]\n".repeat(12);
    format!("def {name}(rows):\n{branches}    return rows\n")
}

/// The shop, with something for every command to find.
fn busy_shop() -> Project {
    let shop = Project::shop().committed();
    let route = "import cycle\nimport flask\napp = flask.Flask(__name__)\n\
                 @app.get('/total')\ndef page():\n    bus.emit('paid')\n";
    shop.write("web.py", format!("{route}{}{}", long_function("one"), long_function("two")));
    shop.write("requirements.txt", "flask>=3\n");
    shop.write("cycle.py", "import web\n");
    shop.write("broken.py", "def (\n");
    for round in 0..3 {
        for path in ["shop/cart.py", "shop/prices.py"] {
            shop.write(path, shop.read(path) + &format!("# {round}\n"));
        }
        shop.commit("Fix the rounding of prices");
    }
    shop.remember("constraint", "Totals must be whole cents", &["--symbol", "Cart.total"]);
    let report = r#"{"findings": [{"file": "app.py", "line": 7, "title": "Slow"}]}"#;
    // The example of `findings prune` keeps five reports.
    for _ in 0..6 {
        shop.text(&["findings", "save", "--text", report]);
    }
    shop.remember("lesson", "The old till rounds up", &[]);
    shop.text(&["memory", "patch", "expire", "lesson-001"]);
    shop.text(&["session", "start", "planning"]);
    shop.write(".loom/checks/no_web.sql", "SELECT path FROM files WHERE path = 'web.py'");
    shop.replace("shop/cart.py", "return sum(", "# TODO: round\n        return 1 * sum(");
    shop
}

/// Gives a command something to find, where earlier examples would use up what `busy_shop` has.
fn prepare_for(command_name: &str, shop: &Project) {
    match command_name {
        "session promote" | "session merge" | "session end" => {
            shop.text(&["session", "start", "review"]);
            let title = format!("Try {command_name}");
            shop.remember("todo", &title, &["--session", "review"]);
        }
        "doctor" => {
            shop.text(&["install", "claude"]);
            shop.write(".mcp.json", "{ not JSON");
        }
        _ => {}
    }
}

/// Runs an example from the help with `--json`, and returns its answer if it prints one.
fn json_of_example(shop: &Project, example: &str) -> Option<Value> {
    let script = format!("loom() {{ command loom --json \"$@\"; }}; {example}");
    let printed = Output::of(shop.program("sh").args(["-c", &script])).stdout;
    // An example may run another command first, so the answer is on the last line.
    serde_json::from_str(printed.lines().last()?).ok()
}

#[test]
fn json_fields() {
    let shop = busy_shop();
    let mut paths = BTreeSet::new();
    let mut commands_without_rows = Vec::new();
    for command in commands(&shop) {
        // The output of the debug commands is not promised.
        if command.name.is_empty() || command.name.starts_with("debug") {
            continue;
        }
        prepare_for(&command.name, &shop);
        let mut row_counts = Vec::new();
        for example in command.section("Examples") {
            if let Some(answer) = json_of_example(&shop, example) {
                add_field_paths(&format!("{} ", command.name), &answer, &mut paths);
                row_counts.extend(answer["rows"].as_array().map(Vec::len));
            }
        }
        if row_counts.iter().max() == Some(&0) {
            commands_without_rows.push(command.name);
        }
    }
    assert!(
        commands_without_rows.is_empty(),
        "no example of {commands_without_rows:?} finds a row, so a row's fields are not promised; \
         give it something to find in `busy_shop`"
    );
    // Some fields appear only when a change breaks something, or in an error.
    shop.replace("shop/cart.py", "def open_cart", "def new_cart");
    for words in [&["verify"][..], &["review"], &["show", "missing"]] {
        let output = shop.run(&[words, &["--json"]].concat());
        let answer = serde_json::from_str(&output.stdout).unwrap();
        add_field_paths(&format!("{} ", words[0]), &answer, &mut paths);
    }
    insta::assert_snapshot!(lines(paths));
}

#[test]
fn view_columns() {
    let shop = Project::shop();
    let views = column(&shop.json(&["query", "views"]), "view");
    let columns =
        |view| shop.sql(&format!("SELECT '{view}.' || name FROM pragma_table_info('{view}')"));
    insta::assert_snapshot!(lines(views.iter().flat_map(columns)));
}

/// What an MCP tool promises: its parameters, and the commands that its description lists.
fn tool_promises(tool: &Value) -> Vec<String> {
    let name = plain(&tool["name"]);
    let schema = &tool["inputSchema"];
    let mut promises = vec![format!("{name} needs {}", schema["required"])];
    for (parameter, property) in schema["properties"].as_object().unwrap() {
        promises.push(format!("{name} takes {parameter}: {}", property["type"]));
    }
    if let Some((_, commands)) = plain(&tool["description"]).split_once("Names: ") {
        for command in commands.split(", ") {
            promises.push(format!("{name} runs {command}"));
        }
    }
    promises
}

/// Promises that the tools now list under other names, each with a call that relies on it.
fn earlier_spellings() -> Vec<(&'static str, Value)> {
    vec![
        ("pack takes task: \"string\"", json!({ "task": "total" })),
        ("show needs [\"subject\"]", json!({ "subject": ["Cart"] })),
        ("show takes subject: \"array\"", json!({ "subject": ["Cart", "app.py"] })),
        ("query runs history(target)", json!({ "target": "Cart" })),
        ("query runs impact(target)", json!({ "target": "Cart" })),
        ("query runs similar(target?)", json!({ "target": "shop" })),
        ("query runs tests(target?)", json!({ "target": "Cart" })),
        ("read runs ask(question)", json!({ "question": "What is a cart?" })),
        ("read runs compress(file?)", json!({ "file": "app.py" })),
        ("read runs grep(pattern)", json!({ "pattern": "sum" })),
        ("read runs memory about(target)", json!({ "target": "Cart" })),
        ("read runs memory export(file)", json!({ "file": "-", "format": "jsonl" })),
        ("read runs sql(statement)", json!({ "statement": "SELECT 1" })),
        ("write runs checkpoint(note?)", json!({ "note": "Half done" })),
        ("write runs findings save(file?)", json!({ "file": "report.json" })),
        ("write runs memory add(title)", json!({ "title": "Use cents", "type": "lesson" })),
        ("write runs memory evidence(file?)", json!({ "file": "app.py" })),
        ("write runs memory import(file)", json!({ "file": "export.jsonl" })),
        (
            "write runs memory patch(operation?,target?)",
            json!({ "operation": "expire", "target": ["lesson-001"] }),
        ),
    ]
}

/// Calls the tool that a promise is about, and the command if it names one.
fn assert_still_works(client: &mut Client, promise: &str, mut arguments: Value) {
    let (tool, rest) = promise.split_once(' ').unwrap();
    if let Some(signature) = rest.strip_prefix("runs ") {
        arguments["name"] = signature.split('(').next().into();
    }
    let answer = client.call(tool, arguments);
    assert!(!answer.starts_with("error:"), "{promise}: {answer}");
}

#[test]
fn mcp_tools() {
    let shop = Project::shop().committed();
    shop.remember("decision", "Keep the till", &[]);
    shop.text(&["memory", "export", "export.jsonl"]);
    shop.write("report.json", r#"{"findings": [{"file": "app.py", "line": 7, "title": "Slow"}]}"#);
    let mut client = Client::start(&shop);
    let mut promises = BTreeSet::new();
    for (promise, arguments) in earlier_spellings() {
        assert_still_works(&mut client, promise, arguments);
        promises.insert(promise.to_owned());
    }
    let resources = client.request("resources/list", json!({}));
    for resource in resources["result"]["resources"].as_array().unwrap() {
        promises.insert(plain(&resource["uri"]));
    }
    let tools = client.request("tools/list", json!({}));
    for tool in tools["result"]["tools"].as_array().unwrap() {
        promises.extend(tool_promises(tool));
    }
    insta::assert_snapshot!(lines(promises));
}

/// Each file that a release stored, with the place that it is put in a repository.
const STORED_FILES: [(&str, &str); 4] = [
    ("db", ".loom/db"),
    ("journal.jsonl", ".git/loom/journal.jsonl"),
    ("export.jsonl", "../export.jsonl"),
    ("export.cclg", "../export.cclg"),
];

/// `fixtures/formats/README.md` says how each release's files were made.
#[test]
fn what_each_release_stored_opens_whole() {
    let releases = listing(source_path("fixtures/formats"));
    for release in releases.into_iter().filter(|path| path.is_dir()) {
        let questions = fs::read_to_string(release.join("questions.sh")).unwrap();
        let recorded_answers = fs::read_to_string(release.join("answers.txt")).unwrap();
        for (file, destination) in STORED_FILES {
            let shop = Project::shop().committed();
            shop.write(destination, fs::read(release.join(file)).unwrap());
            if file.starts_with("export") {
                shop.text(&["memory", "import", destination]);
            }
            let answers = shop.shell(&format!("FILE={file}; {questions}"));
            // The release that recorded the answers did not mark what was imported.
            let answers = answers.replace("(imported) ", "").replace("(imported, ", "(");

            let prefix = format!("{file}|");
            let expected: Vec<&str> =
                recorded_answers.lines().filter(|line| line.starts_with(&prefix)).collect();
            assert!(expected.len() > 5, "{} has too few answers for {file}", release.display());
            assert_eq!(answers.lines().collect::<Vec<_>>(), expected, "{}", release.display());
            assert_eq!(shop.run(&["doctor"]).status, 0, "{file}");
        }
    }
}
