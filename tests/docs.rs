//! The help and the docs say what the program does.

use std::fs;

use crate::project::{Output, Project, listing, source_path};

/// Every command's words and help, found by walking `--help`.
fn commands(project: &Project, words: Vec<String>) -> Vec<(String, String)> {
    let typed: Vec<&str> = words.iter().map(String::as_str).chain(["--help"]).collect();
    let help = project.text(&typed);
    let listed =
        help.split("Commands:\n").nth(1).unwrap_or_default().lines().take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let below: Vec<_> =
        names.flat_map(|name| commands(project, [&words[..], &[name.into()]].concat())).collect();
    [(words.join(" "), help)].into_iter().chain(below).collect()
}

fn pages() -> Vec<String> {
    let paths = listing(source_path("docs")).into_iter().chain([source_path("README.md")]);
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn shell(project: &Project, line: &str) -> String {
    let output = Output::of(project.program("sh").args(["-c", line]));
    assert_eq!(output.status, 0, "{line}\n{}{}", output.stdout, output.stderr);
    output.stdout
}

#[test]
fn every_command_is_documented_and_has_examples_that_run() {
    let (shop, pages) = (Project::shop(), pages().concat());
    shop.commit("Open the shop");
    for (name, help) in commands(&shop, Vec::new()).into_iter().skip(1) {
        assert!(
            pages.contains(&format!("`{name}")) || pages.contains(&format!("loom {name}")),
            "`{name}` is in no page"
        );
        let examples = help.split("Examples:\n").nth(1).unwrap_or_else(|| panic!("`{name}` has no example"));
        examples.lines().for_each(|example| drop(shell(&shop, example)));
    }
}

/// A `console` block is a session on the shop: each `$ ` line must print the lines under it.
#[test]
fn every_console_session_is_true() {
    for page in pages() {
        let shop = Project::shop();
        shop.commit("Open the shop");
        let pieces: Vec<&str> = page.split("```console").collect();
        for pair in pieces.windows(2) {
            // A block that holds a fence has a longer one.
            let block = pair[1].split(if pair[0].ends_with('`') { "````" } else { "```" }).next().unwrap();
            for step in block.split("\n$ ").skip(1) {
                let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                assert_eq!(shell(&shop, line).trim_end(), expected.trim_end(), "{line}");
            }
        }
    }
}

#[test]
fn every_sql_example_runs_in_the_stock_shell() {
    let shop = Project::shop();
    shop.text(&["index"]);
    let schema = fs::read_to_string(source_path("docs/schema.md")).unwrap();
    let examples: Vec<_> =
        schema.split("```sql\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for sql in examples {
        Output::given(shop.program("sqlite3").args(["-bail", ".loom/db"]), sql).success();
    }
}

#[test]
fn completions_know_the_commands_of_each_shell() {
    let shop = Project::shop();
    for name in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(shop.text(&["completions", name]).contains("callers"), "{name}");
    }
    assert!(shell(&shop, "loom completions bash | bash -n").is_empty());
}

/// `script` gives loom a terminal.
#[cfg(target_os = "linux")]
#[test]
fn bare_loom_is_a_menu_in_a_terminal_and_help_elsewhere() {
    let shop = Project::shop();
    assert!(shop.text(&[]).contains("Commands:"));
    let mut terminal = shop.program("script");
    terminal.args(["--quiet", "--return", "--command", "loom", "/dev/null"]).env("TERM", "xterm");
    // Five entries down is `query callers`.
    let shown = Output::given(&mut terminal, "jjjjj\ncheckout\n").success();
    assert!(shown.contains("Ask a question") && shown.contains("function checkout app.py"), "{shown}");
}
