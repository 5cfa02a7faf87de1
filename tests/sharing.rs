//! Two clones, a committed folder of records, and git between them.

use serde_json::json;

use crate::project::{Project, assert_has, column, listing, plain};

const STATE: &str = "SELECT id, status, title FROM memories ORDER BY id";

fn publish(project: &Project) {
    project.text(&["memory", "sync"]);
    project.commit("Share memories");
}

fn pull(project: &Project, from: &Project) {
    project.git(&["pull", "--no-rebase", "--no-edit", from.root.to_str().unwrap(), "main"]);
    project.text(&["memory", "sync"]);
}

/// Two clones that share some decisions.
fn clones(titles: &[&str]) -> (Project, Project) {
    let (first, second) = (Project::shop(), Project::empty());
    first.commit("Start");
    titles.iter().for_each(|title| _ = first.remember("decision", title, &["--symbol", "checkout"]));
    publish(&first);
    second.git(&["clone", first.root.to_str().unwrap(), "."]);
    assert!(second.titles().is_empty(), "committed memories enter only by sync");
    second.text(&["memory", "sync"]);
    (first, second)
}

fn exchange(first: &Project, second: &Project) {
    publish(first);
    publish(second);
    pull(first, second);
    pull(second, first);
    assert_eq!(first.sql(STATE), second.sql(STATE));
    assert_eq!(first.git(&["status", "--porcelain"]) + &second.git(&["status", "--porcelain"]), "");
}

#[test]
fn clones_that_add_correct_and_purge_end_equal_after_a_merge() {
    let (first, second) = clones(&["Corrected", "Quokka", "Wombat", "Forgotten"]);
    assert_has(&second.text(&["memory", "list"]), "decision-001 (from the repository): Corrected");
    first.remember("decision", "From first", &[]);
    second.remember("decision", "From second", &[]);
    first.patch(&["supersede", "decision-001", "--title", "Correction"]);
    second.patch(&["forget", "--purge", "decision-002"]);
    second.patch(&["forget", "decision-004"]);
    _ = [&first, &second].map(|clone| clone.patch(&["forget", "--purge", "decision-003"]));
    exchange(&first, &second);
    assert_eq!(first.titles(), ["Correction", "From first", "From second"]);
    for clone in [&first, &second] {
        assert_eq!(clone.files_holding("quokka") + &clone.files_holding("wombat"), "");
        assert_eq!(clone.text(&["doctor"]), "no faults\n");
    }

    // An old branch still has the text.
    first.git(&["switch", "--detach", "main~2"]);
    first.text(&["memory", "sync"]);
    assert_eq!((first.titles().len(), first.files_holding("quokka")), (3, String::new()));
}

#[test]
fn independent_patches_on_one_memory_leave_a_conflict_and_no_winner() {
    let (first, second) = clones(&["npm", "Deleted here and corrected there"]);
    first.patch(&["supersede", "decision-001", "--title", "pnpm"]);
    first.patch(&["refine", "decision-003", "--title", "pnpm 9"]);
    second.patch(&["supersede", "decision-001", "--title", "yarn"]);
    first.patch(&["forget", "decision-002"]);
    second.patch(&["update", "decision-002", "--title", "Corrected there"]);
    exchange(&first, &second);
    assert!(first.titles().is_empty());
    assert_eq!(
        first.sql("SELECT title FROM memories WHERE status = 'conflict_pending' ORDER BY 1"),
        ["Corrected there", "pnpm 9", "yarn"]
    );
    assert_has(&first.text(&["doctor"]), "resolve_conflict decision-004");
    first.patch(&["resolve_conflict", "decision-004"]);
    second.patch(&["forget", "decision-004"]);
    exchange(&first, &second);
    assert_eq!(
        (second.titles(), second.json(&["memory", "list", "--status", "conflict_pending"])["total"].clone()),
        (vec!["pnpm 9".into()], json!(0))
    );
}

#[test]
fn nothing_private_is_published_or_exported() {
    let shop = Project::shop();
    shop.commit("Start");
    let evidence = plain(&shop.json(&["memory", "evidence", "--text", "private evidence"])["id"]);
    shop.remember("preference", "private preference", &["--scope", "user"]);
    shop.remember("hypothesis", "private overlay", &["--session", "private-session"]);
    shop.remember("lesson", "private and forgotten", &[]);
    shop.patch(&["forget", "lesson-001", "--reason", "it was private"]);
    let promoted =
        shop.remember("decision", "Public", &["--session", "private-session", "--cite", &evidence]);
    shop.text(&["session", "promote", "private-session", &promoted]);
    shop.text(&["checkpoint", "--goal", "private goal"]);
    shop.text(&["memory", "sync"]);
    let published: Vec<_> = listing(shop.root.join(".loom/memory"))
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    assert_eq!(published.len(), 1);
    for text in [
        published.concat(),
        shop.text(&["memory", "export", "-"]),
        shop.text(&["memory", "export", "-", "--format", "md"]),
    ] {
        assert!(text.contains("Public") && !text.contains("private") && !text.contains(&evidence), "{text}");
    }
    let container = shop.text(&["memory", "export", "-", "--format", "cclg"]);
    assert!(
        container.contains("private overlay")
            && !["private goal", "private evidence", "private preference", "and forgotten"]
                .iter()
                .any(|text| container.contains(text))
    );
    assert_has(&shop.text(&["memory", "export", "-", "--include", "checkpoints"]), "private goal");
}

#[test]
fn a_repository_cannot_touch_a_users_own_memories() {
    let project = Project::empty();
    let id = project.json(&["memory", "add", "Mine", "--scope", "user"])["id"].clone();
    let (at, source) = ("2026-01-01T00:00:00Z", json!({ "label": "x" }));
    let records = [
        json!({ "loom": 1, "kind": "patch", "id": "patch_1", "at": at, "operation": "forget", "source": source, "targets": [id] }),
        json!({ "loom": 1, "kind": "purged", "id": id }),
        json!({ "loom": 1, "kind": "memory", "id": "mem_1", "at": at, "type": "memory", "scope": "user", "title": "Planted", "source": source }),
    ];
    for record in records {
        project.write(".loom/memory/x.json", record.to_string());
        assert_has(&project.error(&["memory", "sync"]), ".loom/memory/x.json: ");
        assert_has(&project.error(&["memory", "import", ".loom/memory/x.json"]), "user-wide");
        assert_eq!(column(&project.json(&["memory", "list"]), "title"), ["Mine"]);
    }
}
