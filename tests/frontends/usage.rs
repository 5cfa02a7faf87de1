//! What `usage` claims was saved, and what it does not.

use serde_json::{Value, json};

use crate::support::project::{Output, Project, assert_has};

fn row(project: &Project, operation: &str) -> Value {
    let report = project.json(&["usage"]);
    let rows = report["rows"].as_array().unwrap();
    rows.iter().find(|row| row["operation"] == operation).unwrap().clone()
}

#[test]
fn source_is_compared_with_the_same_lines_and_not_with_the_whole_file() {
    let padding = "# padding\n".repeat(2000);
    let project = Project::with(&[("tax.py", format!("def levy():\n    return 1\n{padding}"))]);
    let answer = project.text(&["show", "levy", "--source"]);
    let (heading, lines) = answer.split_once('\n').unwrap();
    assert_has(lines, "return 1");

    let show = row(&project, "show");
    let loss = heading.len() as i64 + 1;
    assert_eq!(show["instead_bytes"], lines.len());
    assert_eq!(show["saved_bytes"], -loss);
    assert_has(&project.text(&["usage"]), &format!("in all: {loss} bytes more than without loom"));
}

#[test]
fn nothing_is_claimed_where_the_alternative_is_a_guess() {
    let shop = Project::shop();
    let calls: [&[&str]; 4] = [
        &["show", "price_of"],
        &["show", "shop/cart.py"],
        &["pack", "change the total of a cart"],
        &["query", "callers", "price_of"],
    ];
    let printed_bytes: usize = calls.iter().map(|words| shop.text(words).len()).sum();
    let report = shop.json(&["usage"]);
    assert_eq!(report["net_saved_bytes"], 0);
    assert_eq!(report["unmeasured_bytes"], printed_bytes);
    for operation in ["show", "pack", "query callers"] {
        assert_eq!(row(&shop, operation)["saved_bytes"], Value::Null);
    }
    assert_has(&shop.text(&["usage"]), "basis: Source from `show` is compared with");
}

#[test]
fn a_diff_counts_only_as_far_as_a_host_would_have_shown_it() {
    let project = Project::with(&[("rates.py", "")]).committed();
    let rates: String = (0..6000).map(|number| format!("print({number}, 'rate')\n")).collect();
    project.write("rates.py", rates);
    let answer = project.text(&["pack", "--diff", "--budget", "500"]);
    assert_eq!(row(&project, "pack")["saved_bytes"], 30_000 - answer.len() as i64);
}

#[test]
fn all_that_a_hook_sends_is_a_cost() {
    let shop = Project::shop().committed();
    shop.remember("constraint", "Totals must be whole cents", &[]);
    let payload = json!({ "session_id": "one", "source": "startup" }).to_string();
    let sent = Output::given(&mut shop.command(&["hook", "start"]), &payload).success();
    assert_has(&sent, "whole cents");

    let report = shop.json(&["usage"]);
    let bytes = row(&shop, "start")["bytes"].as_i64().unwrap();
    assert!(bytes > 0);
    assert_eq!(report["net_saved_bytes"], -bytes);
}

#[test]
fn figures_that_were_stored_against_whole_files_are_not_savings() {
    let shop = Project::shop();
    shop.text(&["index"]);
    shop.shell(
        "sqlite3 .loom/db \"INSERT INTO usage_entry (at, via, operation, micros, bytes, instead)
                            VALUES (1, 'mcp', 'show', 900, 200, 50000)\"",
    );
    shop.write(".loom/db-usage", "[2,\"mcp\",\"show\",900,300,70000]\n");
    let show = row(&shop, "show");
    assert_eq!(show["calls"], 2);
    assert_eq!(show["unmeasured_bytes"], 500);
    assert_eq!(show["saved_bytes"], Value::Null);
}
