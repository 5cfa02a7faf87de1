//! The help and the docs say what the program does.

use std::fs;
use std::path::PathBuf;

use crate::support::help::{Command, commands};
use crate::support::project::{Output, Project, fenced_blocks, listing, plain, source_path};

const REFERENCE_HEADER: &str = "# Commands

Generated from the help, where `loom COMMAND --help` says a little more. \
Every command takes `--json` and `-C DIR`.
The exit status is 0 when done, 1 when a gate failed, and 2 after an error.
";

/// The README, and each page in `docs/`.
fn page_paths() -> Vec<PathBuf> {
    let mut paths = listing(source_path("docs"));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.push(source_path("README.md"));
    paths
}

/// The user's pages, and the guide for contributors. That guide builds a command that does not
/// exist, so only its links and its `console` blocks are checked.
fn page_and_guide_paths() -> Vec<PathBuf> {
    let mut paths = page_paths();
    paths.push(source_path("CONTRIBUTING.md"));
    paths
}

fn pages() -> Vec<String> {
    page_paths().into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn read_page(path: &str) -> String {
    fs::read_to_string(source_path(path)).unwrap()
}

/// The lines of all fenced blocks.
fn fenced_lines(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2).flat_map(str::lines)
}

/// The texts between backticks, outside fenced blocks.
fn inline_code(page: &str) -> Vec<String> {
    let prose: String = page.split("```").step_by(2).collect();
    prose.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

/// Whether a page has `loom NAME` as code. A subcommand may also stand without `loom`, as in
/// `memory add TITLE`. One word alone does not count, since `todo` may be a memory's type.
fn mentions_command(page: &str, name: &str) -> bool {
    let spans = inline_code(page);
    let is_subcommand = name.contains(' ');
    let starts_with_name = |span: &String| format!("{span} ").starts_with(&format!("{name} "));
    if is_subcommand && spans.iter().any(starts_with_name) {
        return true;
    }
    let mut code = spans.iter().map(String::as_str).chain(fenced_lines(page));
    code.any(|code| format!("{code} ").contains(&format!("loom {name} ")))
}

#[test]
fn a_word_that_only_looks_like_a_command_does_not_document_it() {
    assert!(!mentions_command("The type `todo`, `loom todos`, and loom todo lists.", "todo"));
    assert!(!mentions_command("See `memory address`.", "memory add"));
    assert!(mentions_command("Run `loom todo --all`.", "todo"));
    assert!(mentions_command("See `memory add TITLE`.", "memory add"));
}

#[test]
fn every_command_is_documented_and_has_examples_that_run() {
    let shop = Project::shop().committed();
    let mut manual = pages();
    manual.retain(|page| !page.starts_with(REFERENCE_HEADER));
    for command in commands(&shop).iter().filter(|command| !command.name.is_empty()) {
        let name = &command.name;
        let is_mentioned = manual.iter().any(|page| mentions_command(page, name));
        assert!(is_mentioned, "no page mentions `loom {name}`");
        let examples: Vec<&str> = command.section("Examples").collect();
        assert!(!examples.is_empty(), "`{name}` has no example");
        for example in examples {
            shop.shell(example);
        }
    }
}

/// One command's section of `docs/commands.md`.
fn reference_section(command: &Command) -> String {
    let is_subcommand = command.name.contains(' ');
    let heading = if is_subcommand { "###" } else { "##" };
    let summary = command.help.lines().next().unwrap();
    let mut section = format!("\n{heading} loom {}\n\n{summary}\n", command.name);
    let parameters = command.parameters();
    if !parameters.is_empty() {
        section += "\n| Takes | Meaning |\n|---|---|\n";
    }
    for (spelling, description) in parameters {
        section += &format!("| `{spelling}` | {} |\n", description.replace('|', "\\|"));
    }
    let examples: Vec<&str> = command.section("Examples").collect();
    section += &format!("\n```sh\n{}\n```\n", examples.join("\n"));
    section
}

/// `UPDATE_DOCS=1 cargo test reference` writes the page.
#[test]
fn the_reference_is_what_the_help_says() {
    let mut page = REFERENCE_HEADER.to_owned();
    for command in commands(&Project::empty()).iter().filter(|command| !command.name.is_empty()) {
        page += &reference_section(command);
    }
    let path = source_path("docs/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "run: UPDATE_DOCS=1 cargo test reference");
}

#[test]
fn every_command_and_flag_that_a_page_quotes_is_in_the_help() {
    let commands = commands(&Project::empty());
    for code in pages().iter().flat_map(|page| inline_code(page)) {
        let Some(line) = code.strip_prefix("loom ") else { continue };
        let starts_line =
            |command: &&Command| format!("{line} ").starts_with(&format!("{} ", command.name));
        // A subcommand is listed after its parent, so the last match is the longest.
        let Some(command) = commands.iter().rfind(starts_line) else {
            // `parsers` exists only with the `language-pack` feature.
            let names_a_command = line.starts_with(char::is_lowercase);
            assert!(!names_a_command || line.starts_with("parsers"), "{code}");
            continue;
        };
        let words = line.split(' ').take_while(|word| *word != "--");
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(command.help.contains(flag), "{code}");
        }
    }
}

/// The targets of a page's links, without those that lead to other sites.
fn local_links(page: &str) -> impl Iterator<Item = &str> {
    let targets = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://"))
}

fn has_heading(page: &str, anchor: &str) -> bool {
    let mut headings = page.lines().filter(|line| line.starts_with('#'));
    headings.any(|line| {
        let title = line.trim_start_matches(['#', ' ']).to_lowercase();
        title.replace(['\'', ',', '`'], "").replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for path in page_and_guide_paths() {
        let page = fs::read_to_string(&path).unwrap();
        for link in local_links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !anchor.is_empty() {
                let target_page = fs::read_to_string(target).unwrap();
                assert!(has_heading(&target_page, anchor), "{}: {link}", path.display());
            }
        }
    }
}

/// A `console` block is a session on the shop: each `$ ` line must print the lines under it.
#[test]
fn every_console_session_is_true() {
    for path in page_and_guide_paths() {
        let page = fs::read_to_string(path).unwrap();
        let shop = Project::shop();
        shop.commit("Open the shop");
        for block in fenced_blocks(&page, "console") {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                assert_eq!(shop.shell(line).trim_end(), expected.trim_end(), "{line}");
            }
        }
    }
}

#[test]
fn every_sql_example_runs_in_the_stock_shell() {
    let shop = Project::shop();
    shop.text(&["index"]);
    let page = read_page("docs/schema.md");
    let examples = fenced_blocks(&page, "sql");
    assert!(!examples.is_empty());
    for sql in examples {
        Output::given(shop.program("sqlite3").args(["-bail", ".loom/db"]), sql).success();
    }
}

#[test]
fn the_examples_of_a_query_a_rule_and_a_setting_work() {
    let shop = Project::shop();
    let first_block = |path, language| fenced_blocks(&read_page(path), language)[0].to_owned();

    shop.write(".loom/queries/long.sql", first_block("docs/queries.md", "sql"));
    assert!(shop.text(&["query", "local/long", "shop", "--lines", "5"]).contains("Cart"));

    shop.write(".loom/checks/layers.sql", first_block("docs/changes.md", "sql"));
    assert_eq!(shop.run(&["check"]).status, 0);
    shop.write("shop/loop.py", "import app\n");
    assert_eq!(shop.run(&["check"]).status, 1);

    shop.write(".loom/config.toml", first_block("docs/outlines.md", "toml"));
    shop.write("a.inc", "");
    assert_eq!(shop.sql("SELECT language FROM files WHERE path = 'a.inc'"), ["perl"]);
}

#[test]
fn the_page_on_the_schema_has_the_public_views_and_their_columns() {
    let page = read_page("docs/schema.md");
    let views = Project::shop().json(&["query", "views"]);
    let table_rows: Vec<&str> = page.lines().filter(|line| line.starts_with("| `")).collect();
    assert_eq!(views["total"], table_rows.len());
    for view in views["rows"].as_array().unwrap() {
        let first_cell = format!("| `{}`", plain(&view["view"]));
        let last_cell = format!("`{}` |", plain(&view["columns"]));
        let row = table_rows.iter().find(|row| row.starts_with(&first_cell)).unwrap();
        assert!(row.ends_with(&last_cell) || row.ends_with("The same |"), "{view}");
    }
}

#[test]
fn completions_know_the_commands_of_each_shell() {
    let shop = Project::shop();
    for name in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(shop.text(&["completions", name]).contains("callers"), "{name}");
    }
    assert!(shop.shell("loom completions bash | bash -n").is_empty());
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
    let screen = Output::given(&mut terminal, "jjjjj\ncheckout\n").success();
    assert!(
        screen.contains("Ask a question") && screen.contains("function checkout app.py"),
        "{screen}"
    );
}
