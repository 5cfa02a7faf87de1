//! A review as Markdown, as annotations and as SARIF.

use serde_json::{Value, json};

use crate::support::project::{Project, assert_has, plain};

#[test]
fn no_format_echoes_a_secret_or_lets_a_name_be_markup() {
    let project = Project::with(&[("a.py", "def send(to): ...\nsend(1)\n")]).committed();
    // The key is in two parts, so that scanners do not report this file.
    let key = ["AKIA", "ABCDEFGH12345678"].concat();
    project
        .write("a.py", format!("def send(to, body, key='{key}'): ...\nsend(1)\nKEY = '{key}'\n"));
    project.write(".env", format!("KEY={key}\n"));
    project.write("@all `<b>`,\n::stop.py", "eval('1')\n");
    project.git(&["add", "--all"]);
    let output_without_key = |words: &[&str]| {
        let text = project.run(words).stdout;
        assert!(!text.is_empty() && !text.contains(&key), "{text}");
        text
    };
    output_without_key(&["review", "--json"]);
    output_without_key(&["pack", "--diff"]);
    output_without_key(&["verify"]);
    let markdown = output_without_key(&["review"]);
    let sarif = output_without_key(&["review", "--format=sarif"]);
    let annotations = output_without_key(&["review", "--format=github"]);

    assert_has(&markdown, "**P1** `.env:1`");
    assert_has(&markdown, "**P1** `` @all `<b>`,\\n::stop.py:1 ``");
    assert_has(
        &annotations,
        "\n::error file=@all `<b>`%2C%0A%3A%3Astop.py,line=1,title=loom eval::",
    );
    let results = serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"].take();
    assert_eq!(results[0]["ruleId"], "signature");
    assert_eq!(
        results[2]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "%40all%20%60%3Cb%3E%60%2C%0A%3A%3Astop.py"
    );
}

fn sarif_run(project: &Project) -> Value {
    let log = project.text(&["review", "--format=sarif"]);
    serde_json::from_str::<Value>(&log).unwrap()["runs"][0].take()
}

fn fingerprints(run: &Value) -> Vec<String> {
    let results = run["results"].as_array().unwrap().iter();
    results.map(|result| plain(&result["partialFingerprints"]["primaryLocationLineHash"])).collect()
}

#[test]
fn sarif_has_what_github_requires_and_a_fingerprint_outlasts_a_shift() {
    let project = Project::with(&[("a.py", "")]).committed();
    project.write("a.py", "eval(é)\neval(é)\n");
    let run = sarif_run(&project);
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        for field in ["shortDescription", "fullDescription", "help"] {
            assert!(rule[field]["text"].as_str().unwrap().ends_with('.'), "{rule}");
        }
    }
    assert_eq!(
        run["results"][1]["locations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 8 })
    );
    let before = fingerprints(&run);
    assert_ne!(before[0], before[1]);

    project.write("a.py", "print(1)\neval(é)\neval(é)\n");
    assert_eq!(fingerprints(&sarif_run(&project)), before);
}
