//! Writing, correcting and finding memories.

use serde_json::json;

use crate::support::project::{Output, Project, assert_has, column, plain};

#[test]
fn a_memory_has_an_id_a_handle_a_source_and_its_types_confidence() {
    let shop = Project::shop();
    let added = shop.json(&[
        "memory",
        "add",
        "--type",
        "project_decision",
        "--symbol",
        "Cart.total",
        "--reason",
        "floats drift",
        "Totals are cents",
    ]);
    assert_eq!(plain(&added["id"]).len(), 16);
    assert_eq!(added["handle"], "decision-001");
    assert_eq!(shop.remember("Task", "Add refunds", &[]), "todo-001");
    assert_eq!(
        shop.sql("SELECT handle, source, confidence, code FROM effective_memories ORDER BY 1"),
        ["decision-001|manual|0.9|Cart.total", "todo-001|manual|0.5|"]
    );
    assert_eq!(shop.json(&["memory", "show", "decision-1"])["id"], added["id"]);
}

#[test]
fn what_cannot_be_stored_is_refused_and_nothing_is_written() {
    let shop = Project::shop();
    shop.remember("lesson", "Old", &[]);
    shop.patch(&["expire", "lesson-001"]);
    let before = shop.sql("SELECT count(*) FROM audit");
    let cases: [(&[&str], &str); 12] = [
        (&["add", "--type", "desicion", "x"], "`desicion` is not a type | use one of: decision"),
        (&["add", " "], "needs a title"),
        (&["add", "--symbol", "total", "x"], "ambiguous | `total` matches 3 symbols"),
        (&["add", "--symbol", "totl", "x"], "close names"),
        (&["add", "--scope", "session", "x"], "names a session"),
        (&["add", "--scope", "user", "--symbol", "main", "x"], "user-wide"),
        (&["add", "--expires", "soon", "x"], "a span such as 14d"),
        (&["add", "--importance", "101", "x"], "from 0 to 100"),
        (&["patch", "archive", "lesson-001"], "`archive` is not an operation"),
        (&["patch", "forget", "lesson-009"], "there is no memory `lesson-009`"),
        (&["patch", "supersede", "lesson-001", "--title", "x"], "lesson-001 is expired"),
        (&["patch", "create", "lesson-001", "--title", "x"], "takes no target"),
    ];
    for (words, message) in cases {
        assert_has(&shop.error(&[&["memory"], words].concat()), message);
    }
    assert_eq!(shop.sql("SELECT count(*) FROM audit"), before);
}

#[test]
fn each_replacing_operation_has_its_edge_and_inherits_the_rest() {
    let edges = [
        ("update", "derived_from"),
        ("supersede", "supersedes"),
        ("refine", "refines"),
        ("expand", "expands"),
        ("narrow", "narrows"),
    ];
    let shop = Project::shop();
    let mut handle = shop.remember(
        "decision",
        "First",
        &["--key", "k", "--confidence", "0.3", "--symbol", "checkout"],
    );
    for (operation, edge) in edges {
        let answer = shop.patch(&[operation, &handle, "--title", operation]);
        let patch = plain(&answer["patch"]);
        let new = plain(&answer["id"]);
        assert_eq!(
            shop.sql(&format!("SELECT operation, edge, new_id FROM patches WHERE id = '{patch}'")),
            [format!("{operation}|{edge}|{new}")]
        );
        assert_eq!(
            shop.sql(&format!("SELECT action FROM audit WHERE subject = '{patch}'")),
            ["patch"]
        );
        assert_eq!(
            shop.sql("SELECT title, type, key, confidence, code FROM effective_memories"),
            [format!("{operation}|decision|k|0.3|checkout")]
        );
        handle = plain(&answer["handle"]);
    }
    assert_eq!(
        shop.json(&["memory", "show", "decision-001"])["history"].as_array().unwrap().len(),
        5
    );
}

#[test]
fn merge_split_create_and_the_retiring_operations() {
    let project = Project::empty();
    for title in ["A", "B", "C", "D", "E"] {
        project.remember("todo", title, &["--tag", title]);
    }
    project.patch(&["merge", "todo-001", "todo-002", "--title", "A and B"]);
    assert_eq!(project.json(&["memory", "show", "todo-006"])["tags"], json!(["A", "B"]));
    project.patch(&["split", "todo-006", "--title", "A2", "--title", "B2"]);
    project.patch(&["create", "--title", "F"]);
    for (operation, handle) in
        [("expire", "todo-003"), ("deprecate", "todo-004"), ("forget", "todo-005")]
    {
        project.patch(&[operation, handle]);
    }
    assert_eq!(project.titles(), ["A2", "B2", "F"]);
    let sql = "SELECT status, title FROM memories
               WHERE handle IN ('todo-003', 'todo-004', 'todo-005') ORDER BY handle";
    assert_eq!(project.sql(sql), ["expired|C", "deprecated|D", "forgotten|"]);
}

#[test]
fn a_rollback_restores_a_copy_and_waits_for_later_patches() {
    let project = Project::empty();
    project.remember("decision", "Postgres", &[]);
    let first = plain(&project.patch(&["supersede", "decision-001", "--title", "MySQL"])["patch"]);
    let second = plain(&project.patch(&["forget", "decision-002"])["patch"]);
    assert_has(
        &project.error(&["memory", "patch", "rollback", &first]),
        &format!("roll back {second} first"),
    );
    project.patch(&["rollback", &second]);
    assert_eq!(project.titles(), ["MySQL"]);
    assert_has(&project.error(&["memory", "patch", "rollback", &second]), "rolled back already");
    project.patch(&["rollback", &first]);
    assert_eq!(project.titles(), ["Postgres"]);
}

#[test]
fn a_key_has_one_holder_and_the_narrowest_scope_wins() {
    let project = Project::empty();
    project.remember("preference", "80", &["--key", "width", "--scope", "user"]);
    project.remember("preference", "100", &["--key", "width"]);
    project.remember("preference", "120", &["--key", "width"]);
    project.remember("preference", "72", &["--key", "width", "--session", "s 1"]);
    assert_eq!(project.titles(), ["120"]);
    assert_eq!(column(&project.json(&["memory", "list", "--session", "s 1"]), "title"), ["72"]);
    assert_eq!(column(&project.json(&["memory", "list", "--session", "other"]), "title"), ["120"]);
    project.patch(&["forget", "preference-002"]);
    assert_eq!(project.titles(), ["80"]);
}

#[test]
fn a_memory_stops_holding_when_it_expires() {
    let project = Project::empty();
    project.remember("constraint", "Past", &["--expires", "2020-01-01"]);
    project.remember("constraint", "Future", &["--expires", "14d"]);
    assert_eq!(project.titles(), ["Future"]);
    assert_eq!(
        column(&project.json(&["memory", "list", "--status", "expired"]), "title"),
        ["Past"]
    );
}

#[test]
fn importance_follows_the_formula_and_fades_when_read() {
    let shop = Project::shop();
    shop.remember("decision", "Retry whenever it fails", &[]);
    shop.remember("constraint", "Don't log cards", &["--symbol", "checkout"]);
    shop.remember("question", "Who pays?", &["--importance", "99"]);
    shop.write(
        "../old.jsonl",
        r#"{"type": "bug", "title": "Old", "timestamp": "2020-01-01T00:00:00Z"}"#,
    );
    shop.text(&["memory", "import", "../old.jsonl"]);
    assert_eq!(
        shop.sql("SELECT handle, importance, tier FROM effective_memories ORDER BY 1"),
        [
            "bug-001|30|archive",
            "constraint-001|70|hot",
            "decision-001|30|archive",
            "question-001|99|hot"
        ]
    );
    assert_eq!(column(&shop.json(&["memory", "stats"]), "hot"), ["0", "1", "0", "1"]);
}

#[test]
fn sessions_promote_discard_and_conflict() {
    let project = Project::empty();
    project.remember("decision", "Redis", &["--key", "queue"]);
    project.text(&["session", "start", "a"]);
    project.text(&["session", "start", "a"]);
    project.remember("decision", "Postgres", &["--key", "queue", "--session", "a"]);
    let hunch = project.remember("hypothesis", "It is DNS", &["--session", "a"]);
    project.patch(&["refine", &hunch, "--title", "It is the resolver"]);
    project.text(&["session", "fork", "a", "b"]);
    project.remember("todo", "Dropped", &["--session", "b"]);
    assert_eq!(
        column(&project.json(&["memory", "list", "--session", "b"]), "title"),
        ["Redis", "Dropped"]
    );
    project.text(&["session", "end", "b", "--policy", "discard"]);
    project.text(&["session", "promote", "b"]);
    assert_eq!(project.titles(), ["Redis"]);

    assert_has(&project.text(&["session", "merge", "a"]), "resolve_conflict decision-003");
    assert_eq!(project.titles(), ["It is the resolver", "Redis"]);
    assert_has(
        &project.error(&["memory", "patch", "update", "decision-003", "--title", "x"]),
        "is in conflict",
    );
    project.patch(&["resolve_conflict", "decision-003"]);
    assert_eq!(
        project.sql(
            "SELECT title FROM memories
             WHERE key = 'queue' AND status IN ('active', 'conflict_pending')"
        ),
        ["Postgres"]
    );
    assert_eq!(project.sql("SELECT id, status, parent FROM sessions"), ["a|merged|", "b|ended|a"]);
    assert_has(&project.error(&["session", "end", "c"]), "there is no session `c`");
}

#[test]
fn search_ranks_by_relevance_and_takes_operators_as_text() {
    let project = Project::empty();
    project.remember("constraint", "Never skip the queue when retrying", &[]);
    project.remember("question", "Which queue handles refund retries?", &[]);
    project.remember("lesson", "parseHTTPDate fails on -0 NEAR* \"midnight\"", &[]);
    project.remember("lesson", "Retired refund queue", &[]);
    project.remember("lesson", "배포는 화요일에 한다", &[]);
    project.patch(&["expire", "lesson-002"]);
    let hits = |words: &[&str]| {
        let answer = project.json(&[&["memory", "search"], words].concat());
        column(&answer, "handle")
            .into_iter()
            .zip(column(&answer, "match"))
            .map(|(handle, match_kind)| format!("{handle} {match_kind}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(hits(&["refund queue"]), ["question-001 exact", "constraint-001 fuzzy"]);
    assert_eq!(hits(&["http dates"]), ["lesson-001 fuzzy"]);
    assert_eq!(hits(&["배포"]), ["lesson-003 exact"]);
    assert_eq!(hits(&["--exact", "THE QUEUE"]), ["constraint-001 exact"]);
    for text in ["-0 NEAR* \"", "NEAR(", "\"", "*", "-"] {
        assert_eq!(hits(&["--", text]).len(), 1, "{text}");
    }
    assert_eq!(
        project.json(&["memory", "search", "queue", "--limit", "1", "--offset", "1"])["total"],
        2
    );
    assert_has(&project.error(&["memory", "search", " "]), "nothing to search for");
}

#[test]
fn evidence_is_stored_searched_and_cited_by_span() {
    let project = Project::empty();
    let stored = Output::given(
        &mut project.command(&["memory", "evidence", "-", "--label", "log"]),
        "démarrage\r\nerror: pool exhausted\r\nbye\r\n",
    );
    assert_has(&stored.success(), "36 characters");
    let span =
        column(&project.json(&["memory", "search", "--evidence", "exhausted pools"]), "handle")
            .remove(0);
    project.remember("bug", "The pool is too small", &["--cite", &span]);
    assert_has(&project.text(&["memory", "show", "bug-001"]), ":10-31: error: pool exhausted\n");
    assert_has(
        &project.error(&["memory", "add", "x", "--cite", &span.replace("-31", "-99")]),
        "within its 36 characters",
    );
}

#[test]
fn an_architecture_decision_reads_as_an_adr() {
    let project = Project::empty();
    project.remember(
        "architecture",
        "One <b>gateway</b>",
        &["--body", "All calls use it.", "--reason", "Clients diverged."],
    );
    let adr = project.text(&["memory", "show", "architecture-001", "--adr"]);
    assert_has(&adr, "# architecture-001: One \\<b\\>gateway");
    assert_has(
        &adr,
        "## Status\n\naccepted\n\n\
         ## Context\n\nClients diverged.\n\n\
         ## Decision\n\nAll calls use it.\n",
    );
}

#[test]
fn a_correction_is_proposed_and_never_applied() {
    let project = Project::empty();
    let titles = [
        "Install packages with npm",
        "The server listens on port 8080",
        "The build is factually slow",
        "CI runs on Linux",
        "Use the v1 pricing endpoint",
    ];
    for title in titles {
        project.remember("decision", title, &[]);
    }
    let proposed =
        |sentence: &str| column(&project.patch(&["--detect", sentence]), "command").join("; ");
    assert_eq!(
        proposed("use pnpm instead of npm"),
        "loom memory patch supersede decision-001 --title='Install packages with pnpm'"
    );
    project.remember("decision", "Write the algorithm in go", &[]);
    assert_has(&proposed("use zig instead of go"), "--title='Write the algorithm in zig'");
    assert!(!proposed("use bun instead of ...").contains("bunI"));
    assert_eq!(
        proposed("the port is 9090 now"),
        "loom memory patch update decision-002 --title='the port is 9090 now'"
    );
    assert_eq!(
        proposed("The v1 pricing endpoint is deprecated."),
        "loom memory patch deprecate decision-005"
    );
    assert_has(&proposed("CI must run on macOS as well"), "expand decision-004");
    for sentence in [
        "I don't understand the build",
        "factually the build is fine",
        "is the port 9090 now?",
        "if it fails use pnpm instead of npm",
        "use tabs instead of spaces",
        "now fix the server",
    ] {
        assert_eq!(proposed(sentence), "", "{sentence}");
    }
    assert_eq!(project.sql("SELECT count(*) FROM patches"), ["0"]);
}

#[test]
fn credentials_are_redacted_before_they_are_stored() {
    let project = Project::empty();
    let text = project.text(&[
        "memory",
        "add",
        "Log in with password=hunter2x9",
        "--body",
        "postgres://app:s3cr3tpw@db",
    ]);
    assert_has(&text, "password=[redacted]\nnote: a credential was redacted");
    assert_eq!(project.files_holding("hunter2x9") + &project.files_holding("s3cr3tpw"), "");
}

#[test]
fn history_is_mined_once_and_ranks_after_what_was_written() {
    let shop = Project::shop();
    shop.commit("Fix nothing by starting");
    shop.replace("shop/cart.py", "+ 300", "+ 350");
    shop.commit("Fix the wrapping price regression");
    shop.replace("shop/prices.py", "[item]", "[item.lower()]");
    shop.commit("Lower the prefix rapidly");
    shop.replace("app.py", "json.dumps", "repr");
    shop.commit("Refactor the checkout endpoint");
    assert_eq!(shop.json(&["memory", "extract", "--dry-run"])["total"], 3);
    assert!(shop.titles().is_empty());
    shop.text(&["memory", "extract"]);
    assert_eq!(shop.json(&["memory", "extract", "--all"])["total"], 0);
    assert_eq!(
        shop.sql("SELECT type, code, confidence, stale FROM effective_memories ORDER BY 1"),
        ["api|checkout|0.6|0", "architecture|checkout|0.55|0", "bug|GiftCart.total|0.9|0"]
    );
    shop.remember("question", "Is the price right?", &[]);
    assert_eq!(
        column(&shop.json(&["memory", "search", "wrapping price regression"]), "handle"),
        ["question-001", "bug-001"]
    );
    assert_has(
        &Project::empty().error(&["memory", "extract", "--only", "commits"]),
        "not in a git repository",
    );
}

#[test]
fn prune_deletes_only_when_told_to() {
    let project = Project::empty();
    project.remember("decision", "Zebra", &[]);
    project.patch(&["supersede", "decision-001", "--title", "Kept"]);
    assert_eq!(project.json(&["memory", "prune"])["total"], 0);
    assert_eq!(column(&project.json(&["memory", "prune", "--days", "0"]), "title"), ["Zebra"]);
    assert_ne!(project.files_holding("Zebra"), "");
    assert_eq!(project.json(&["memory", "prune", "--days", "0", "--delete"])["deleted"], 1);
    assert_eq!(project.files_holding("Zebra"), "");
    assert_eq!(project.titles(), ["Kept"]);
}
