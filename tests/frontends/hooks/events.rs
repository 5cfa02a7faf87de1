//! What the hooks say at each event of a session.

use std::process::Stdio;

use rusqlite::Connection;
use serde_json::json;

use crate::frontends::agent::{Agent, Host};
use crate::support::project::{Output, Project, assert_has};

/// Runs a test once for each host, on a new shop that has been indexed.
fn for_each_host(test: impl Fn(&Project, &Agent)) {
    for host in Host::ALL {
        let project = &Project::shop().committed();
        project.text(&["index"]);
        test(project, &Agent { project, host });
    }
}

#[test]
fn a_corrected_decision_comes_back_after_compaction_and_the_old_one_never_does() {
    for_each_host(|shop, agent| {
        shop.remember("decision", "Install packages with yarn", &[]);
        let first = agent.hook("start", json!({ "source": "startup" }));
        assert_has(&first, "Install packages with yarn");
        assert_has(&first, "# Repository map");
        let proposal = agent.prompt("Actually, install packages with pnpm instead of yarn.");
        let proposed_command = proposal.lines().last().unwrap().trim_start_matches("- ");
        Output::of(shop.program("sh").args(["-c", proposed_command])).success();
        agent.after_read("shop/cart.py");
        let after = agent.compact();
        assert_has(&after, "Install packages with pnpm");
        assert_has(&after, "## Read\n- shop/cart.py");
        assert!(!after.contains("yarn") && !after.contains("Repository map"), "{after}");
        assert_eq!(agent.prompt("how do we install packages?"), "");
    });
}

#[test]
fn a_prompt_gets_only_what_is_clearly_relevant_and_only_once() {
    let shop = Project::shop();
    shop.remember("decision", "Invoices are numbered by year", &[]);
    shop.remember("lesson", "Unknown items raise", &["--symbol", "price_of"]);
    let agent = Agent { project: &shop, host: Host::Gemini };
    assert_eq!(agent.prompt("Add a total to the invoices page, please"), "");
    assert_eq!(
        agent.prompt("<hook_context>Invoices are no longer numbered by year</hook_context>\nhello"),
        ""
    );
    assert_has(
        &agent.prompt("Why are invoices numbered like this?"),
        "decision-001: Invoices are numbered by year",
    );
    shop.write("shop/prices.py", format!("\n\n{}", shop.read("shop/prices.py")));
    let context = agent.prompt("Make price_of faster, and look at how invoices are numbered");
    assert_eq!(
        context,
        "loom: memories that bear on this\n\
         - lesson-001: Unknown items raise [price_of]\n\
         loom: code that this names\n\
         - price_of is a function at shop/prices.py:6\n"
    );
    assert_eq!(agent.prompt("Make price_of faster"), "");
}

#[test]
fn a_read_surfaces_constraints_once_and_an_edit_reports_what_it_breaks() {
    for_each_host(|shop, agent| {
        shop.remember("constraint", "Totals are whole cents", &["--symbol", "Cart.total"]);
        assert_has(&agent.after_read("shop/cart.py"), "Totals are whole cents");
        assert_eq!(agent.after_read("shop/cart.py"), "");
        assert_eq!(agent.after_read("../outside.py"), "");
        for _ in 0..2 {
            shop.replace("shop/cart.py", "def open_cart", "def new_cart");
            assert_has(
                &agent.after_edit("shop/cart.py"),
                "- app.py:7 open_cart was renamed to new_cart",
            );
            assert_eq!(agent.after_edit("shop/cart.py"), "");
            shop.replace("shop/cart.py", "def new_cart", "def open_cart");
            assert_eq!(agent.after_edit("shop/cart.py"), "");
        }
        shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] + 1");
        assert!(!shop.text(&["verify", "--session", agent.host.name()]).contains("has not read"));
        assert_has(&shop.text(&["verify", "--session", "other"]), "has not read");
    });
}

#[test]
fn geminis_routine_notice_brings_the_brief_only_if_a_compaction_may_have_been_real() {
    let shop = Project::shop();
    shop.remember("decision", "Use cents", &[]);
    shop.write("../transcript.jsonl", "");
    let agent = Agent { project: &shop, host: Host::Gemini };
    let turn = || agent.hook("compact", json!({ "trigger": "auto" })) + &agent.prompt("go on");
    agent.hook("start", json!({ "source": "startup" }));
    assert_eq!(turn(), "");
    shop.write("../transcript.jsonl", " ".repeat(1 << 20));
    assert_has(&turn(), "Use cents");
    assert_eq!(turn(), "");
}

#[test]
fn a_goal_saved_without_a_session_is_not_hidden_by_a_hooks_checkpoint() {
    let shop = Project::shop();
    shop.text(&["index"]);
    let agent = Agent { project: &shop, host: Host::Claude };
    for goal in ["Wrap gifts", "Print invoices"] {
        shop.text(&["checkpoint", "--goal", goal]);
        assert_has(&agent.compact(), goal);
    }
}

#[test]
fn memory_comes_back_without_an_index_and_past_a_lock() {
    let shop = Project::shop().committed();
    // These are more files than a hook indexes while its host waits.
    for number in 0..150 {
        shop.write(&format!("more/{number}.py"), "def f(): ...\n");
    }
    shop.remember("decision", "Use cents", &["--symbol", "Cart.total"]);
    let agent = Agent { project: &shop, host: Host::Claude };
    let lock_holder = Connection::open(shop.root.join(".loom/db")).unwrap();
    lock_holder.execute_batch("UPDATE state SET value = '' WHERE name = 'index'").unwrap();
    lock_holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    // This file says that indexing has started, so that the hook leaves no indexer running.
    shop.write(".loom/db.building", "");
    assert_has(&agent.hook("start", json!({ "source": "startup" })), "- decision-001: Use cents");
    assert_eq!(agent.after_edit("app.py"), "");
}

#[test]
fn a_hook_exits_with_0_and_says_nothing_whatever_it_is_given() {
    let shop = Project::shop();
    let commands: [&[&str]; 5] = [
        &["hook"],
        &["hook", "nonsense"],
        &["hook", "start", "--wrong"],
        &["--json", "-C", "nowhere", "hook", "start"],
        &["hook", "tool"],
    ];
    for words in commands {
        for input in ["", "{", "[]", "\0\u{1}", r#"{"cwd": 7, "tool_name": [], "session_id": {}}"#]
        {
            let output = Output::given(&mut shop.command(words), input);
            assert_eq!((output.status, output.stdout.as_str()), (0, ""), "{words:?} {input}");
        }
    }
    assert_eq!(Output::given(&mut shop.command(&["hook", "start"]), "{}").success(), "");
    assert!(!shop.root.join(".loom").exists());

    // The hook must also end if its input is never closed.
    let mut child = shop
        .command(&["hook", "start"])
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let _never_closed = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_map_of_a_new_session_shows_a_rename() {
    let project = Project::with(&[
        ("tax.py", "def levy(): ...\n"),
        ("app.py", "from tax import levy\nlevy()\n"),
    ])
    .committed();
    project.text(&["index"]);
    let start = || {
        Output::given(&mut project.command(&["hook", "start"]), r#"{"session_id": "s"}"#).success()
    };
    assert_has(&start(), "levy");
    project.replace("tax.py", "levy", "duty");
    project.replace("app.py", "levy", "duty");
    project.commit("Rename");
    let map = start();
    assert!(map.contains("duty") && !map.contains("levy"), "{map}");
}
