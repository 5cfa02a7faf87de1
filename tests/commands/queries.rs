//! What each question answers on the shop, as text and as JSON.

use serde_json::json;

use crate::support::project::{Output, Project, assert_has, column};

#[test]
fn callers_lists_certain_sites_with_their_source_and_then_possible_ones() {
    insta::assert_snapshot!(Project::shop().text(&["query", "callers", "Cart.total"]));
}

#[test]
fn an_override_is_possibly_reached_through_its_base() {
    insta::assert_snapshot!(Project::shop().text(&["query", "callers", "GiftCart.total"]));
}

#[test]
fn symbols_of_the_same_name_are_grouped_and_never_merged() {
    let answer = Project::shop().json(&["query", "callers", "total"]);
    let mut counts = Vec::new();
    for symbol in answer["definitions"].as_array().unwrap() {
        counts.push(json!([symbol["qualified_name"], symbol["certain"], symbol["possible"]]));
    }
    assert_eq!(
        json!(counts),
        json!([["Cart.total", 3, 1], ["GiftCart.total", 0, 3], ["Invoice.total", 0, 1]])
    );
}

#[test]
fn every_spelling_of_a_symbol_gives_the_same_rows() {
    let shop = Project::shop();
    let expected = shop.json(&["query", "callers", "Cart.total"]);
    let spellings = [
        "Cart::total",
        "shop/cart.py::Cart.total",
        "shop/cart.py:14",
        "cart.py:16",
        "shop.cart.Cart.total",
        "Cart.total()",
        r"shop\cart.py:14",
    ];
    for spelling in spellings {
        assert_eq!(shop.json(&["query", "callers", spelling]), expected, "{spelling}");
    }
}

#[test]
fn an_unknown_symbol_gets_close_names() {
    let shop = Project::shop();
    assert_eq!(
        shop.error(&["query", "callers", "chekout"]),
        "not_found | no symbol is named `chekout` | close names: checkout"
    );
    assert_has(&shop.error(&["query", "callees", "dumps"]), "not defined in this repository");
    assert_has(&shop.error(&["query", "callers", "Bag.add"]), "shop/cart.py::Cart.add");
    assert_has(&shop.error(&["query", "outline", "shop/kart.py"]), "close paths: shop/cart.py");
    let output = shop.run(&["query", "callers", "chekout"]);
    assert_eq!(output.stdout, "");
    assert_eq!(output.stderr, "error: no symbol is named `chekout`\nhint: close names: checkout\n");
}

#[test]
fn a_page_counts_what_it_leaves_out_and_says_how_to_go_on() {
    let shop = Project::shop();
    let all = column(&shop.json(&["query", "callers", "Cart.total"]), "path");
    let page = shop.json(&["query", "callers", "Cart.total", "--limit", "2", "--offset", "1"]);
    assert_eq!(column(&page, "path"), all[1..3]);
    assert_eq!(page["total"], 4);
    assert_has(
        &shop.text(&["query", "callers", "Cart.total", "--limit", "1"]),
        "… 3 more of 4; continue with --offset 1",
    );
}

#[test]
fn the_other_questions() {
    let shop = Project::shop();
    let questions: [&[&str]; 11] = [
        &["symbols", "cart"],
        &["outline", "shop/cart.py"],
        &["callees", "checkout", "--external"],
        &["usages", "Cart"],
        &["impact", "price_of"],
        &["impact", "shop/prices.py", "--depth", "1"],
        &["path", "main", "price_of"],
        &["hierarchy", "GiftCart"],
        &["imports", "app.py"],
        &["dependents", "shop/prices.py", "--depth", "2"],
        &["hubs", "--limit", "2"],
    ];
    let transcript = questions.map(|words| {
        format!("$ {}\n{}", words.join(" "), shop.text(&[&["query"], words].concat()))
    });
    insta::assert_snapshot!(transcript.join("\n"));
}

#[test]
fn cycles_leaves_out_imports_that_do_not_run_on_loading() {
    let project = Project::with(&[
        ("a.py", "import b\n"),
        ("b.py", "import c\n"),
        ("c.py", "import a\n"),
        ("x.py", "import y\n"),
        ("y.py", "def later():\n    import x\n"),
    ]);
    assert_eq!(project.text(&["query", "cycles"]), "3 files: a.py -> b.py -> c.py -> a.py\n");
    assert_eq!(column(&project.json(&["query", "cycles", "--lazy"]), "size"), ["3", "2"]);
}

#[test]
fn status_counts_calls_by_resolution() {
    let shop = Project::shop();
    let status = shop.json(&["status"]);
    assert_eq!(status["root"], shop.root.to_str().unwrap());
    for resolution in ["resolved", "external", "unknown"] {
        let counted =
            shop.sql(&format!("SELECT count(*) FROM calls WHERE resolution = '{resolution}'"));
        assert_eq!([status[resolution].to_string()], counted[..]);
    }
    assert_eq!(status["files"], 6);
    assert_eq!(status["unknown"], 1);
}

#[test]
fn the_stock_shell_reads_every_view_and_gives_the_same_callers() {
    let shop = Project::shop();
    let shell = |sql: &str| Output::of(shop.program("sqlite3").args([".loom/db", sql])).success();
    for view in column(&shop.json(&["query", "views"]), "view") {
        let count = format!("SELECT count(*) FROM (SELECT * FROM {view})");
        assert_eq!(shell(&count).trim(), shop.sql(&count)[0], "{view}");
    }
    let rows = shell(
        "SELECT path, line FROM callers
         WHERE symbol = 'Cart.total' AND certainty = 'certain' ORDER BY path",
    );
    assert_eq!(rows, "app.py|10\nshop/cart.py|21\ntests/test_cart.py|5\n");
}

/// SQLite would otherwise compute every use in the repository for each `impact`.
#[test]
fn a_join_with_direct_use_goes_through_indexes() {
    let plan = Project::shop().sql(
        "EXPLAIN QUERY PLAN
         SELECT use.* FROM new_symbol CROSS JOIN direct_use AS use ON symbol_id = new_symbol.id",
    );
    let plan = plan.join("\n");
    assert_has(&plan, "edge_by_target (target_id=?)");
    assert!(!plan.contains("direct_use"), "{plan}");
}

#[test]
fn every_kind_of_edge_that_has_a_target_is_a_named_use() {
    let shop = Project::shop();
    let kinds = shop.sql("SELECT DISTINCT kind FROM impact_edges ORDER BY kind");
    assert_eq!(kinds, ["call", "inherits", "overrides", "reference"]);
}

#[test]
fn paths_are_relative_to_the_current_folder() {
    let shop = Project::shop();
    shop.commit("Start");
    let from_inside = shop.json(&["-C", "shop", "query", "outline", "prices.py"]);
    assert_eq!(column(&from_inside, "path"), ["shop/prices.py"; 2]);
    assert!(!shop.root.join("shop/.loom").exists());
    assert_eq!(shop.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_mistake_on_the_command_line_is_an_error_like_any_other() {
    let shop = Project::shop();
    assert_has(&shop.error(&["query", "calers", "x"]), "callers");
    assert_has(&shop.error(&["query", "callers"]), "usage | ");
    assert_has(&shop.error(&["query", "callers", "x", "--limit", "many"]), "usage | ");
    assert_has(&shop.error(&["-C", "nowhere", "status"]), "there is no folder nowhere");
}

#[test]
fn a_count_that_is_out_of_range_names_its_flag() {
    let shop = Project::shop();
    let error = |limit| shop.error(&["query", "callers", "Cart.total", "--limit", limit]);
    assert_has(&error("-1"), "'--limit <N>': it must be a whole number, 0 or more");
    assert_has(&error("99999999999999999999"), "'--limit <N>': the number is too large");
}

#[test]
fn a_limit_of_zero_only_counts_the_rows() {
    let text = Project::shop().text(&["query", "outline", "shop/prices.py", "--limit", "0"]);
    assert_eq!(text.trim_end(), "… 2 rows not shown; raise --limit");
}

#[test]
fn the_help_of_patch_explains_each_operation_that_its_error_suggests() {
    let shop = Project::shop();
    let help = shop.text(&["memory", "patch", "--help"]);
    let error = shop.error(&["memory", "patch", "archive"]);
    let (_, operations) = error.split_once("use one of: ").unwrap();
    for operation in operations.trim_end().split(", ") {
        assert_has(&help, &format!("\n- {operation}: "));
    }
}

#[test]
fn a_generic_type_is_referred_to_with_any_arguments() {
    let source = "struct Bag<T>(T);\n\
                  fn take(bag: Option<Bag<u8>>) {}\n\
                  impl<T> Bag<T> { fn new() {} }\n\
                  fn make() { Bag::<u8>::new() }\n";
    let project = Project::with(&[("src/lib.rs", source)]);
    assert_eq!(
        project.sql("SELECT line FROM refs WHERE name = 'Bag' ORDER BY line"),
        ["2", "3", "4"]
    );
}

#[test]
fn a_type_in_a_doc_comment_is_referred_to_on_its_own_line() {
    let source = "class Cart {}\n\
                  /**\n * Ask team@example.com.\n *\n * @param {Cart} cart\n */\n\
                  function pay(cart) {}\n";
    let project = Project::with(&[("a.js", source)]);
    assert_eq!(project.sql("SELECT line FROM refs WHERE name = 'Cart'"), ["5"]);
}

/// `count` classes whose `run` calls an unknown `run`, and one more class whose `run` is
/// certainly called.
fn many_classes_with_run(count: usize) -> Project {
    let class =
        |number| format!("class Job{number}:\n    def run(self, step):\n        step.run()\n");
    let jobs: String = (0..count).map(class).collect();
    let used =
        "class Used:\n    def run(self):\n        pass\n\ndef test_used():\n    Used().run()\n";
    Project::with(&[("jobs.py", jobs.as_str()), ("used.py", used)])
}

#[test]
fn a_name_that_many_classes_share_is_searched_most_used_first_and_says_what_it_left_out() {
    let project = many_classes_with_run(500).committed();
    let answer = project.json(&["query", "callers", "run"]);
    assert_eq!(answer["rows"][0]["caller"], "test_used");
    assert_eq!(answer["definitions"].as_array().unwrap().len(), 20);
    assert_eq!(answer["certain"], 1);
    assert_eq!(answer["possible"], 10_000);
    assert_eq!(answer["unsearched_definitions"], 481);
    assert_eq!(project.json(&["query", "callers", "run", "--offset", "9990"])["total"], 10_001);
    assert_has(
        &project.text(&["query", "usages", "run"]),
        "in no count above: 481 more definitions",
    );
    assert_eq!(project.json(&["query", "hierarchy", "run"])["unsearched_definitions"], 401);
    assert_has(&project.error(&["query", "history", "run"]), "choose one: jobs.py:2");

    let chosen = project.json(&["query", "callers", "Job499.run"]);
    assert_eq!(chosen["possible"], 500);
    assert_eq!(chosen.get("unsearched_definitions"), None);
}

#[test]
fn the_callers_of_a_base_are_reached_once_through_the_first_of_its_overrides() {
    let overrides: String = ["A", "B", "C"]
        .map(|name| format!("class {name}(Base):\n    def run(self):\n        work()\n"))
        .concat();
    let base = "def work():\n    pass\nclass Base:\n    def run(self):\n        pass\n";
    let callers = "def start(job: Base):\n    job.run()\ndef main():\n    start(A())\n";
    let project = Project::with(&[("jobs.py", format!("{base}{overrides}{callers}"))]);
    let impact = project.json(&["query", "impact", "work"]);
    assert_eq!(column(&impact, "dependent"), ["A.run", "B.run", "C.run", "start", "main"]);
    assert_eq!(column(&impact, "symbol")[3], "A.run");
    assert_eq!(
        column(&project.json(&["query", "path", "main", "work"]), "callee"),
        ["start", "A.run", "work"]
    );
}

#[test]
fn a_bare_word_means_a_folder_rather_than_a_variable() {
    let shop = Project::shop();
    shop.write("settings.py", "shop = 1\n");
    assert_eq!(shop.text(&["query", "tests", "shop"]), shop.text(&["query", "tests", "shop/"]));
    assert!(shop.text(&["query", "tests", "shop"]).contains("test_empty_cart_is_free"));
}
