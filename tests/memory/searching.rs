//! How `loom memory search` ranks a memory by its context.

use serde_json::{Value, json};

use super::helpers::{JOURNAL, run_hook};
use crate::support::project::{Project, assert_has, column};

const QUESTION: &str = "webhook timeout";
const ABOUT_WEBHOOKS: &str = "The payment webhook is called by the bank";
const WEBHOOK_TIMEOUT: &str = "Its timeout is now thirty seconds, after one slow night";
/// It is shorter than the other note on a timeout, so by its own words it ranks higher.
const OTHER_TIMEOUT: &str = "The timeout of the lint job was raised";

/// A project whose journal has these lessons, and enough others to make their words rare.
fn project_with(lessons: &[Value]) -> Project {
    let project = Project::shop().committed();
    let others =
        (0..12).map(|number| lesson(&format!("Table {number} is big"), "2024-01-01T09:00"));
    let mut journal = String::new();
    for (number, mut record) in lessons.iter().cloned().chain(others).enumerate() {
        record["id"] = json!(format!("mem_{number:012}"));
        journal += &format!("{record}\n");
    }
    project.write(JOURNAL, journal);
    project
}

fn lesson(title: &str, minute: &str) -> Value {
    json!({
        "loom": 1,
        "kind": "memory",
        "type": "lesson",
        "scope": "project",
        "title": title,
        "at": format!("{minute}:00.000000Z"),
        "source": { "label": "manual" },
    })
}

fn with(mut record: Value, field: &str, value: Value) -> Value {
    record[field] = value;
    record
}

fn search(project: &Project, text: &str) -> Vec<String> {
    column(&project.json(&["memory", "search", text]), "title")
}

/// Whether the note on the webhook's timeout ranks above the one on another timeout.
fn is_lifted(lessons: &[Value]) -> bool {
    let other = lesson(OTHER_TIMEOUT, "2025-06-01T09:00");
    let titles = search(&project_with(&[lessons, &[other]].concat()), QUESTION);
    let rank = |wanted: &str| titles.iter().position(|title| title == wanted).unwrap();
    rank(WEBHOOK_TIMEOUT) < rank(OTHER_TIMEOUT)
}

#[test]
fn a_note_borrows_words_from_those_written_just_before_and_after() {
    let webhook = lesson(ABOUT_WEBHOOKS, "2025-03-04T10:00");
    let timeout = lesson(WEBHOOK_TIMEOUT, "2025-03-04T10:05");
    let between = lesson("Builds are cached", "2025-03-04T10:02");
    assert!(is_lifted(&[webhook.clone(), timeout.clone()]));
    assert!(is_lifted(&[timeout.clone(), between.clone(), webhook.clone()]));

    assert!(!is_lifted(&[webhook.clone(), between.clone(), between, timeout.clone()]));
    assert!(!is_lifted(&[webhook.clone(), lesson(WEBHOOK_TIMEOUT, "2025-03-04T11:00")]));
    let other_session = json!({ "label": "manual", "session": "other" });
    assert!(!is_lifted(&[webhook, with(timeout, "source", other_session)]));
}

#[test]
fn a_note_borrows_words_from_those_with_its_code_or_its_tag() {
    let webhook = lesson(ABOUT_WEBHOOKS, "2025-03-04T10:00");
    let timeout = lesson(WEBHOOK_TIMEOUT, "2025-05-04T10:00");
    let are_related = |field: &str, left: Value, right: Value| {
        is_lifted(&[with(webhook.clone(), field, left), with(timeout.clone(), field, right)])
    };
    let symbol = |name: &str| json!([{ "path": "shop/cart.py", "name": name }]);
    assert!(are_related("anchors", symbol("Cart.total"), symbol("Cart.total")));
    assert!(!are_related("anchors", symbol("Cart.total"), symbol("Cart.add")));
    assert!(are_related("tags", json!(["billing"]), json!(["Billing"])));
    assert!(!are_related("tags", json!(["billing"]), json!(["tooling"])));
}

#[test]
fn a_tag_that_many_hits_have_relates_none_of_them() {
    let mut lessons = vec![lesson(WEBHOOK_TIMEOUT, "2025-05-04T10:00")];
    lessons.extend((1..=5).map(|day| lesson(ABOUT_WEBHOOKS, &format!("2025-03-0{day}T10:00"))));
    let tag = |lesson| with(lesson, "tags", json!(["backend"]));
    assert!(!is_lifted(&lessons.into_iter().map(tag).collect::<Vec<_>>()));
}

#[test]
fn a_note_with_every_word_stays_first_and_a_note_with_none_is_not_listed() {
    let direct = "When the bank is slow to answer at the end of a month, the timeout of the \
                  webhook is what fails first, so look there before you look anywhere else";
    let project = project_with(&[
        lesson(direct, "2025-03-04T10:00"),
        lesson("Webhook renamed", "2025-03-04T10:01"),
        lesson("Builds are cached", "2025-03-04T10:02"),
        lesson("Timeout raised", "2025-03-04T10:03"),
    ]);
    let titles = search(&project, QUESTION);
    assert_eq!((titles[0].as_str(), titles.len()), (direct, 3));
    assert_eq!(search(&project, "what exactly is the webhook timeout")[0], direct);
    assert_eq!(search(&project, "cached"), ["Builds are cached"]);
}

#[test]
fn a_retired_note_lends_no_words() {
    let retired = with(lesson(ABOUT_WEBHOOKS, "2025-03-04T10:00"), "status", json!("deprecated"));
    assert!(!is_lifted(&[retired, lesson(WEBHOOK_TIMEOUT, "2025-03-04T10:05")]));
}

#[test]
fn a_date_in_the_question_favours_what_was_written_then() {
    let in_march = "The deploy failed on a lock";
    let in_may = "The deploy failed on a full disk";
    let latest = "The deploy failed";
    let project = project_with(&[
        lesson(in_march, "2025-03-04T23:30"),
        lesson(in_may, "2025-05-20T10:00"),
        lesson(latest, "2025-08-01T10:00"),
    ]);
    let first = |when: &str| search(&project, &format!("why the deploy failed {when}")).remove(0);
    for when in ["on 2025-03-04", "on March 5th", "4 Mar 2025", "in March", "2025年3月4日"] {
        assert_eq!(first(when), in_march, "{when}");
    }
    for when in ["in May", "May 2025", "2025-05"] {
        assert_eq!(first(when), in_may, "{when}");
    }
    for when in ["", "as it may", "March 2024", "March 20", "2025-13-45", "9999-12-31"] {
        assert_eq!(first(when), latest, "{when}");
    }
    let new = "The deploy failed on an old token";
    project.remember("lesson", new, &[]);
    assert_eq!(first("today"), new);
}

#[test]
fn pages_neither_repeat_nor_skip_a_hit() {
    let note = |number: usize| {
        let word = if number.is_multiple_of(7) { "webhook" } else { "timeout" };
        lesson(&format!("The {word} of service {number}"), "2025-03-04T10:00")
    };
    let project = project_with(&(0..230).map(note).collect::<Vec<_>>());
    let page = |offset: &str, limit: &str| {
        let words = ["memory", "search", QUESTION, "--offset", offset, "--limit", limit];
        column(&project.json(&words), "title")
    };
    let all = page("0", "300");
    assert_eq!(all.len(), 230);
    assert_eq!([page("0", "10"), page("10", "195"), page("205", "50")].concat(), all);
}

#[test]
fn the_prompt_hook_and_corrections_take_no_neighbour() {
    let project = project_with(&[
        lesson("The webhook timeout is ten seconds", "2025-03-04T10:00"),
        lesson("Each webhook has its own signing key", "2025-03-04T10:01"),
    ]);
    project.text(&["status"]);
    let prompt = "Actually, the webhook timeout is no longer ten seconds.";
    let told = run_hook(&project, "prompt", json!({ "session_id": "s", "prompt": prompt }));
    assert_has(&told, "loom memory patch supersede lesson-001");
    assert!(!told.contains("signing key") && !told.contains("lesson-002"), "{told}");
}
