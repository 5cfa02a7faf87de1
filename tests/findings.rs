//! Saving reports, and checking their findings against the code.

use serde_json::{Value, json};

use crate::project::{Output, Project, assert_has, column, plain};

fn save(project: &Project, report: impl ToString) -> String {
    let saved =
        Output::given(&mut project.command(&["--json", "findings", "save"]), report.to_string()).success();
    column(&serde_json::from_str(&saved).unwrap(), "id").remove(0)
}

fn rows(answer: &Value, fields: &[&str]) -> Vec<String> {
    answer["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| fields.iter().map(|field| plain(&row[field])).collect::<Vec<_>>().join(" "))
        .collect()
}

fn report(findings: &[(&str, u32, &str, &str)]) -> Value {
    json!({ "findings": findings.iter().map(|(file, line, severity, title)| json!({ "file": file, "line": line, "severity": severity, "title": title })).collect::<Value>() })
}

#[test]
fn aliases_and_markdown_give_the_same_findings() {
    let shop = Project::shop();
    let expected = [
        "important shop/cart.py 16 Sums twice",
        "medium app.py 1 Lower the limit, e.g. to 3",
        "low  1 Error handling",
    ];
    save(
        &shop,
        json!({ "issues": [
        { "level": "HIGH", "path": "shop\\cart.py", "location": "cart.py:16", "name": "Sums twice" },
        { "file": shop.root.join("app.py"), "summary": "Lower the limit, e.g. to 3" },
        { "priority": "whatever", "title": "Error handling" },
    ] }),
    );
    let shown = || rows(&shop.json(&["findings", "show"]), &["severity", "path", "line", "title"]);
    assert_eq!(shown(), expected);
    save(
        &shop,
        "\u{feff}A look.\r\n\r\n## FINDINGS\r\n* **High** `cart.py:16` - Sums twice\r\n  - because\r\n1. Lower the limit, e.g. to 3 app.py\r\n- low: Error handling\r\n## Notes\r\n- No finding\r\n",
    );
    assert_eq!(shown(), expected);
    save(&shop, format!("```json\n{}\n```\n", report(&[("app.py", 1, "low", "Fenced")])));
    assert_eq!(shown(), ["low app.py 1 Fenced"]);
    for (text, cause) in [
        ("", "is empty"),
        ("{", "no JSON"),
        ("{}", "neither"),
        ("- a.py:1 Wrong", "no heading"),
        ("[1]", "an object"),
    ] {
        assert_has(&Output::given(&mut shop.command(&["--json", "findings", "save"]), text).error(), cause);
    }
}

#[test]
fn recheck_follows_each_finding_to_its_code() {
    let shop = Project::shop().committed();
    shop.write("notes.txt", "one\ntwo\nthree\n");
    save(
        &shop,
        report(&[
            ("app.py", 10, "low", "A"),
            ("shop/cart.py", 16, "low", "B"),
            ("shop/cart.py", 21, "low", "C"),
            ("shop/invoice.py", 7, "low", "D"),
            ("notes.txt", 2, "low", "E"),
        ]),
    );
    shop.rename("shop/cart.py", "shop/basket.py");
    shop.replace("shop/basket.py", "+ 300", "+ 1");
    shop.remove("shop/invoice.py");
    shop.write("notes.txt", "zero\none\ntwo\nthree\n");
    let expected = [
        "A unchanged app.py 10",
        "B moved shop/basket.py 16",
        "C changed shop/basket.py 21",
        "D gone shop/invoice.py 7",
        "E moved notes.txt 3",
    ];
    assert_eq!(rows(&shop.json(&["findings", "recheck"]), &["title", "code", "path", "line"]), expected);

    // An empty report fixes only what has changed.
    shop.write("../empty.json", report(&[]).to_string());
    let answer = shop.json(&["findings", "recheck", "--input", "../empty.json"]);
    assert_eq!(
        rows(&answer, &["title", "outcome"]),
        ["A unconfirmed", "B unconfirmed", "E unconfirmed", "C fixed", "D fixed"]
    );
    assert_eq!(answer["verdict"], "improved");
    let first = plain(&answer["rows"][0]["id"]);
    assert_eq!(column(&shop.json(&["findings", "recheck", "--dismiss", &first]), "title"), ["B", "E"]);
    shop.remove(".loom");
    assert_eq!(
        shop.sql("SELECT state FROM findings ORDER BY title"),
        ["dismissed", "open", "fixed", "fixed", "open"]
    );
}

#[test]
fn nearness_is_no_match_the_best_pairs_come_first_and_severity_weighs() {
    let shop = Project::shop().committed();
    save(
        &shop,
        report(&[
            ("app.py", 8, "medium", "Missing validation of items"),
            ("shop/cart.py", 21, "low", "A magic number"),
        ]),
    );
    shop.replace("shop/cart.py", "300", "WRAPPING");
    let newer = [
        ("app.py", 8, "low", "Missing validation of items count and order"),
        ("app.py", 9, "medium", "Lacks guard of items"),
        ("shop/cart.py", 20, "critical", "Never released"),
    ];
    save(&shop, report(&newer));
    let answer = shop.json(&["findings", "recheck"]);
    assert_eq!(rows(&answer, &["outcome", "line"]), ["new 20", "new 8", "still_present 9", "fixed 21"]);
    assert_eq!(answer["verdict"], "regressed");
    assert_eq!(shop.json(&["findings", "recheck"]), answer);
    assert_eq!(column(&shop.json(&["findings", "list"]), "open"), ["3", "0"]);
    assert_has(&shop.error(&["findings", "recheck", "--against", "run_0"]), "there is no run");
    shop.git(&["checkout", "-b", "other"]);
    assert_has(&shop.error(&["findings", "recheck"]), "no findings are saved for this branch");
}

#[test]
fn stored_runs_are_imported_once_and_pruned_for_good() {
    let shop = Project::shop().committed();
    let commit = shop.git(&["rev-parse", "HEAD"]);
    for (id, root) in [("run_aaa", shop.root.clone()), ("run_bbb", shop.outside("home"))] {
        let mut run = report(&[("shop/cart.py", 21, "low", "Zanzibar")]);
        let stamps = json!({ "id": id, "createdAt": "2020-01-02T03:04:05.678Z", "repo": { "root": root }, "branch": "main", "commit": commit.trim() });
        run.as_object_mut().unwrap().extend(stamps.as_object().unwrap().clone());
        shop.write(&format!("../home/.codex/memories/workmem/repos/{id}/runs/1-{id}.json"), run.to_string());
    }
    shop.replace("shop/cart.py", "300", "301");
    shop.commit("Later");
    for outcome in ["saved run_aaa", "had run_aaa"] {
        assert_eq!(rows(&shop.json(&["findings", "save", "--workmem"]), &["outcome", "id"]), [outcome]);
    }
    assert_eq!(column(&shop.json(&["findings", "recheck"]), "code"), ["changed"]);
    assert!(!shop.text(&["memory", "export", "-"]).contains("Zanzibar"));

    shop.remove("../home/.codex");
    let newest = save(&shop, report(&[]));
    let pruned = |more: &[&str]| column(&shop.json(&[&["findings", "prune"], more].concat()), "id");
    assert_eq!(pruned(&[]), [""; 0]);
    assert_eq!(pruned(&["--days", "30", "--keep", "2"]), [""; 0]);
    assert_eq!(pruned(&["--all", "--dry-run"]), ["run_aaa", &newest]);
    assert_eq!(pruned(&["--days", "30"]), ["run_aaa"]);
    assert_eq!(shop.files_holding("Zanzibar"), "");
}
