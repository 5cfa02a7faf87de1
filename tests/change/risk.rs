//! How `risk` scores a change.

use crate::support::project::{Project, assert_has, column};

fn score(project: &Project) -> u64 {
    project.json(&["risk"])["score"].as_u64().unwrap()
}

#[test]
fn more_code_in_more_places_is_riskier_and_documents_are_not() {
    let shop = Project::shop().committed();
    shop.write("README.md", "Words.\n".repeat(500));
    assert_eq!(score(&shop), 0);

    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] if item else 0");
    let small_score = score(&shop);
    assert!(small_score > 0);

    shop.write("jobs/nightly.py", "def run(a):\n    if a:\n        return 1\n".repeat(40));
    shop.write("jobs/nightly.yml", "every: day\n");
    let answer = shop.json(&["risk"]);
    assert!(score(&shop) > small_score + 30, "{answer}");
    assert_eq!(column(&answer, "name")[..2], ["size", "kinds"]);
}

#[test]
fn only_a_score_above_the_limit_fails() {
    let shop = Project::shop().committed();
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] if item else 0");
    let score = score(&shop);
    let status_with = |limit: u64| shop.run(&["risk", "--fail-above", &limit.to_string()]).status;
    assert_eq!(status_with(score - 1), 1);
    assert_eq!(status_with(score), 0);
}

#[test]
fn a_change_keeps_its_drivers_after_it_is_committed_and_merged() {
    let shop = Project::shop().committed();
    shop.git(&["checkout", "-b", "work"]);
    shop.replace("shop/prices.py", "450", "451");
    let drivers = shop.json(&["risk"])["drivers"].clone();

    // Neither the change's own commit nor a later one on its base counts.
    shop.commit("Fix the price");
    shop.git(&["checkout", "main"]);
    shop.write("other.py", "def other():\n    return 1\n");
    shop.commit("Other");
    assert_eq!(shop.json(&["risk", "main..work"])["drivers"], drivers);
    shop.git(&["merge", "--no-edit", "work"]);
    assert_eq!(shop.json(&["risk", "HEAD^!"])["drivers"], drivers);

    // For the next change, that commit is part of the past.
    shop.replace("shop/prices.py", "451", "452");
    assert_has(&shop.text(&["risk"]), "earlier fixes to this code: 1");
}

#[test]
fn a_change_is_placed_among_the_commits_before_it() {
    let project = Project::with(&[("README.md", "Words.\n")]).committed();
    let add_module = |lines: usize| project.write(&format!("m{lines}.py"), "x = 1\n".repeat(lines));
    for lines in (10..=120).step_by(10) {
        add_module(lines);
        assert_eq!(project.json(&["risk"])["standing"].is_null(), lines <= 100, "{lines}");
        project.commit("Add a module");
    }
    project.write("README.md", "More words.\n");
    project.commit("Explain");

    add_module(45);
    assert_has(&project.text(&["risk"]), "above 4 of 12 recent commits");
    // Neither its own commit nor a later one is among them.
    project.commit("Add a module");
    add_module(5);
    project.commit("Add a module");
    assert_has(&project.text(&["risk", "HEAD~1^!"]), "above 4 of 12 recent commits");
}
