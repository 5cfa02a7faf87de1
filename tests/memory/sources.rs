//! Memories that follow rule files, decision records and marked comments.

use serde_json::{Value, json};

use super::helpers::JOURNAL;
use crate::support::project::{Output, Project, assert_has, column};

const CART: &str = "class Cart:\n    def total(self):\n        return sum(self.prices)\n\n\
                    def charge_card(amount):\n    return amount\n";

/// A repository with `shop/cart.py` and these files, all of which are followed.
fn extracted(files: &[(&str, &str)]) -> Project {
    let project = Project::with(&[files, &[("shop/cart.py", CART)]].concat()).committed();
    project.text(&["memory", "extract"]);
    project
}

/// Each memory in force as its title and its code, in alphabetical order.
fn in_force(project: &Project) -> Vec<String> {
    project
        .sql("SELECT title || coalesce(' <' || code || '>', '') FROM effective_memories ORDER BY 1")
}

fn handle_of(project: &Project, title_part: &str) -> String {
    project
        .sql(&format!("SELECT handle FROM memories WHERE instr(title, '{title_part}')"))
        .remove(0)
}

#[test]
fn only_the_rules_of_a_rule_file_become_memories() {
    let text = "# Shop\n\nThis file tells agents what they should know.\n\n\
        ## Commands\n\n- `make test` - Run all the tests\n- Run the linter: `make lint`\n\n\
        ```sh\n# Never run this twice\nmake seed\n```\n\n\
        ## Layout\n\n- Rate limiting via a proxy\n- Test helpers live in a package\n\n\
        ## Money\n\nPrices come from the catalogue. Always keep\n`Cart.total` in **cents**.\n\n\
        Use a decimal like this:\n\n    Decimal(1)\n\n\
        **Do NOT:**\n- Call `charge_card` from a view\n\n\
        Use a job when:\n- The work is slow\n- It may fail\n\n\
        ## Conventions\n\n- Dates are in UTC.\n- ~~Always use local time.~~\n\
        - 金额必须使用整数表示\n\n\
        <!-- loom:start -->\n- Always run `loom verify` at the end.\n<!-- loom:end -->\n";
    let expected = [
        "Dates are in UTC.",
        "Do NOT: Call `charge_card` from a view <charge_card>",
        "Prices come from the catalogue. Always keep `Cart.total` in cents. <Cart.total>",
        "Use a job when: The work is slow; It may fail",
        "金额必须使用整数表示",
    ];
    assert_eq!(in_force(&extracted(&[("AGENTS.md", text)])), expected);
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(in_force(&extracted(&[("CLAUDE.md", &from_windows)])), expected);
}

#[test]
fn a_rule_holds_for_the_folder_or_the_globs_of_its_file() {
    let project = extracted(&[
        ("shop/AGENTS.md", "- Never print from here.\n"),
        (".cursor/rules/a.mdc", "---\nglobs: *.{py,pyi},*.go\n---\n- Use type hints.\n"),
        (".cursor/rules/b.mdc", "---\nglobs: *.py\nalwaysApply: true\n---\n- Write in English.\n"),
        (".claude/rules/c.md", "---\npaths:\n  - \"db/**/*.sql\"\n---\n- Avoid table locks.\n"),
        (".github/instructions/d.instructions.md", "---\napplyTo: 'db/*'\n---\nKeep it short.\n"),
        ("db/one.sql", "SELECT 1;\n"),
        ("README.md", "- Always read the manual.\n"),
    ]);
    assert_eq!(
        in_force(&project),
        [
            "Avoid table locks. <db/**/*.sql>",
            "Keep it short. <db/*>",
            "Never print from here. <shop>",
            "Use type hints. <**/*.{py,pyi}>",
            "Write in English.",
        ]
    );
}

#[test]
fn only_a_decision_that_holds_comes_into_force() {
    let nygard = |title: &str, status: &str| {
        format!(
            "# {title}\n\n## Status\n\n{status}\n\n## Context\n\nJobs were lost.\n\n\
                 ## Decision\n\nIt is done in `charge_card`.\n"
        )
    };
    let madr = |title: &str, top: &str| {
        format!(
            "{top}# {title}\n\n## Decision Drivers\n\n* Cost\n\n\
                 ## Decision Outcome\n\nChosen option: \"A\", because it is cheap.\n"
        )
    };
    let project = extracted(&[
        ("docs/adr/0001-a.md", &nygard("1. Use Redis", "Accepted\n\nSuperseded by [2](0002-b.md)")),
        ("docs/adr/0002-b.md", &nygard("2. Use Postgres", "Accepted\n\nSupersedes [1](0001-a.md)")),
        ("docs/adr/0003-c.md", &nygard("ADR-3: Use Kafka", "**Proposed**")),
        ("docs/decisions/0004-d.md", &madr("Use REST", "")),
        ("docs/decisions/0005-e.md", &madr("Use SOAP", "---\nstatus: \"rejected\"\n---\n")),
        ("docs/decisions/0006-f.md", &madr("Use XML\n\n* Status: deprecated\n* Date: 2020", "")),
        ("docs/decisions/adr-template.md", &madr("Short title", "")),
    ]);
    assert_eq!(in_force(&project), ["Use Postgres <charge_card>", "Use REST"]);
    assert_eq!(
        project
            .sql("SELECT title || ' ' || status FROM memories WHERE status != 'active' ORDER BY 1"),
        ["Use Redis superseded", "Use SOAP discarded", "Use XML deprecated"]
    );

    project.replace("docs/adr/0003-c.md", "Proposed", "Accepted");
    project.replace("docs/adr/0002-b.md", "Accepted", "~~Accepted~~ Deprecated");
    assert_eq!(in_force(&project), ["Use Kafka <charge_card>", "Use REST"]);
}

#[test]
fn a_marked_comment_is_tied_to_the_code_that_it_stands_on() {
    let python = "# WARNING: this module is imported by the installer.\n\n\
        # WHY: the bank rounds down,\n# so we do too.\n@cached\ndef fee(): ...\n\n\
        def refund():\n    # TODO: make this a little faster\n    # HACK: fix this\n    \
        print('WARNING: this is only a string')\n    pay()  # Important: keep this call last\n";
    let typescript = "/**\n * Sends it.\n *\n * IMPORTANT: never call this twice.\n */\n\
                      export function send() {}\n";
    let project = extracted(&[("pay.py", python), ("mail.ts", typescript)]);
    assert_eq!(
        in_force(&project),
        [
            "IMPORTANT: never call this twice. <send>",
            "Important: keep this call last <refund>",
            "WARNING: this module is imported by the installer. <pay.py>",
            "WHY: the bank rounds down, so we do too. <fee>",
        ]
    );

    project.replace("pay.py", "def fee(): ...", "def bank_fee(): return 1");
    project.replace("pay.py", "    pay()", "    pay(2)");
    project.remove("mail.ts");
    assert_eq!(in_force(&project)[2], "WHY: the bank rounds down, so we do too. <bank_fee>");
    assert_eq!(project.sql("SELECT count(*) || ' ' || sum(stale) FROM memories"), ["3 0"]);
}

#[test]
fn memories_follow_edits_moves_and_branches_without_growing_the_journal() {
    let project = extracted(&[("AGENTS.md", "- Never use floats.\n- Always use tabs.\n")]);
    let journal = project.read(JOURNAL);
    let handle = handle_of(&project, "floats");
    assert_has(&project.text(&["memory", "extract"]), "nothing new");

    project.git(&["checkout", "-qb", "other"]);
    project.replace("AGENTS.md", "tabs", "spaces");
    project.rename("AGENTS.md", "shop/AGENTS.md");
    project.write(".cursor/rules/new.mdc", "- Avoid global state.\n");
    project.commit("Change the rules");
    let on_other = ["Always use spaces. <shop>", "Avoid global state.", "Never use floats. <shop>"];
    assert_eq!(in_force(&project), on_other);
    assert_eq!(handle_of(&project, "floats"), handle);
    assert_eq!(project.json(&["memory", "search", "tabs"])["total"], 0);
    // The index does not watch this kind of file.
    project.replace(".cursor/rules/new.mdc", "global", "shared");
    assert_eq!(in_force(&project)[1], "Avoid shared state.");

    project.git(&["checkout", "-qf", "-"]);
    assert_eq!(in_force(&project), ["Always use tabs.", "Never use floats."]);
    let worktree = project.outside("worktree").display().to_string();
    project.git(&["worktree", "add", "-q", &worktree, "other"]);
    assert_has(&project.text(&["-C", &worktree, "memory", "list"]), "Always use spaces.");

    project.text(&["doctor", "--repair"]);
    project.text(&["index", "--full"]);
    assert_eq!(in_force(&project), ["Always use tabs.", "Never use floats."]);
    assert_eq!(project.read(JOURNAL), journal);
}

#[test]
fn a_forgotten_rule_stays_forgotten_until_that_is_rolled_back() {
    let rules = "- Never use floats.\n- Always use tabs.\n";
    let project = extracted(&[("AGENTS.md", rules)]);
    let forgetting = project.patch(&["forget", &handle_of(&project, "floats")]);
    project.patch(&["forget", "--purge", &handle_of(&project, "tabs")]);

    project.remove("AGENTS.md");
    assert_eq!(project.json(&["doctor"])["total"], 0);
    project.write("CLAUDE.md", rules);
    project.remove(".loom");
    project.text(&["memory", "import", "CLAUDE.md"]);
    assert!(in_force(&project).is_empty());

    project.patch(&["rollback", forgetting["patch"].as_str().unwrap()]);
    assert_eq!(in_force(&project), ["Never use floats."]);
    project.remove("CLAUDE.md");
    assert!(in_force(&project).is_empty());
}

#[test]
fn only_what_was_imported_is_followed_until_it_is_stopped() {
    let project = Project::with(&[
        ("AGENTS.md", "- Never use floats.\n"),
        ("docs/style.md", "- Always use tabs.\n"),
    ]);
    assert_has(&project.text(&["memory", "import", "AGENTS.md", "--dry-run"]), "1 of 1");
    assert!(in_force(&project).is_empty());
    assert_has(&project.text(&["memory", "import", "docs/style.md"]), "imported 1 of 1");
    assert_has(&project.text(&["memory", "import", "docs/style.md"]), "imported 0 of 1");
    assert_eq!(in_force(&project), ["Always use tabs."]);

    project.text(&["memory", "extract"]);
    project.text(&["memory", "import", "docs", "--stop"]);
    assert_eq!(in_force(&project), ["Never use floats."]);
    project.text(&["memory", "import", ".", "--stop"]);
    assert!(in_force(&project).is_empty());
    assert_has(&project.error(&["memory", "import", "GEMINI.md"]), "not among the repository's");
}

#[test]
fn these_memories_are_marked_and_never_shared() {
    let project = extracted(&[("AGENTS.md", "- Never use floats.\n- Always use tabs.\n")]);
    project.patch(&["deprecate", &handle_of(&project, "tabs")]);
    assert_has(&project.text(&["resume"]), "(from the repository): Never use floats.");
    assert_has(&project.text(&["memory", "sync"]), "published 0");
    assert_eq!(project.text(&["memory", "export", "-"]).trim(), "");
}

#[test]
fn doctor_lists_the_names_whose_code_is_gone_and_no_others() {
    let rules = "- Never call `charge_card` from a view.\n\
        - Keep `Cart.discount` and `shop/tax.py` small.\n\
        - Use `pytest`, `PostgreSQL` and `os.path`, and run `make test_all` on `origin/main`.\n\
        - Use `lru_cache` in `Cart.total`, not `memoize_all`. Never call `unsafe_eval()`.\n\
        - Put the output in `shop/build/`.\n";
    let project = extracted(&[
        ("AGENTS.md", rules),
        (".gitignore", "build/\n"),
        ("app.py", "from functools import lru_cache\n"),
    ]);
    let handle = project.remember("constraint", "Charge once", &["--symbol", "charge_card"]);
    project.replace("shop/cart.py", "def charge_card(amount):\n    return amount\n", "");
    assert_eq!(
        column(&project.json(&["doctor"]), "problem"),
        [
            "AGENTS.md:1 names code that does not exist: `charge_card`".to_owned(),
            "AGENTS.md:2 names code that does not exist: `Cart.discount`, `shop/tax.py`".to_owned(),
            format!("{handle} is about code that does not exist: `charge_card`"),
        ]
    );
}

fn run_hook(project: &Project, host: &str, event: &str, payload: Value) -> String {
    let mut command = project.command(&["hook", event, "--host", host]);
    Output::given(&mut command, payload.to_string()).success()
}

/// What a host's hook says after the tool has been used on `shop/cart.py`.
fn after_tool(project: &Project, host: &str, session: &str, tool: &str) -> String {
    let input = json!({"file_path": "shop/cart.py"});
    let payload = json!({"session_id": session, "tool_name": tool, "tool_input": input});
    run_hook(project, host, "tool", payload)
}

#[test]
fn a_hook_leaves_out_the_rules_that_its_host_has_loaded() {
    let project = extracted(&[
        ("CLAUDE.md", "- Keep `Cart.total` pure.\n"),
        ("AGENTS.md", "- Keep `Cart.total` short.\n"),
        (".cursor/rules/shop.mdc", "---\nglobs: shop/**\n---\n- Use type hints.\n"),
    ]);
    let sent = |host: &str, session: &str| {
        let text = after_tool(&project, host, session, "Read");
        Vec::from_iter(["pure", "short", "hints"].into_iter().filter(|word| text.contains(word)))
    };
    assert_eq!(sent("claude", "1"), ["short", "hints"]);
    assert_eq!(sent("codex", "2"), ["pure", "hints"]);
    assert_eq!(sent("cursor", "3"), ["pure"]);
    let prompt = json!({"session_id": "6", "prompt": "Why is Cart.total so slow?"});
    for (event, payload) in [("prompt", prompt), ("start", json!({"session_id": "7"}))] {
        let text = run_hook(&project, "claude", event, payload);
        assert!(text.contains("short") && !text.contains("pure"), "{text}");
    }

    // The hook notices the edits by itself.
    project.write("CLAUDE.md", "@AGENTS.md\n");
    project.replace(".cursor/rules/shop.mdc", "hints", "hints everywhere");
    assert_eq!(sent("claude", "4"), ["hints"]);
    assert_eq!(sent("codex", "5"), ["hints"]);
}

#[test]
fn a_comment_is_sent_only_to_an_agent_that_has_not_read_it() {
    let project = extracted(&[]);
    project.replace("shop/cart.py", "def charge", "# WARNING: the bank is paid twice.\ndef charge");
    assert_has(&after_tool(&project, "claude", "writer", "Edit"), "paid twice");
    assert!(!after_tool(&project, "claude", "reader", "Read").contains("paid twice"));
    assert!(!after_tool(&project, "claude", "reader", "Edit").contains("paid twice"));
}
