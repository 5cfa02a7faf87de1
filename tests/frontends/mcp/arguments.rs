//! The names of the tools' arguments, and what an agent is told when it gets one wrong.

use serde_json::json;

use super::client::Client;
use crate::support::project::{Project, assert_has, plain};

#[test]
fn symbol_path_and_text_mean_the_same_in_every_tool() {
    let shop = Project::shop().committed();
    shop.write(".loom/queries/echo.sql", "-- :title text\nSELECT :title AS title");
    let mut client = Client::start(&shop);
    let file = "shop/cart.py";
    let cases: [(&str, _, &[&str]); 11] = [
        ("show", json!({ "symbol": "price_of", "path": "" }), &["show", "price_of"]),
        ("show", json!({ "path": [file] }), &["show", file]),
        ("pack", json!({ "text": "cart total" }), &["pack", "cart total"]),
        ("query", json!({ "name": "impact", "symbol": "Cart" }), &["query", "impact", "Cart"]),
        ("query", json!({ "name": "impact", "path": file }), &["query", "impact", file]),
        ("query", json!({ "name": "tests", "path": file }), &["query", "tests", file]),
        ("query", json!({ "name": "local/echo", "title": "a" }), &["query", "local/echo", "a"]),
        ("read", json!({ "name": "grep", "text": "sum" }), &["grep", "sum"]),
        ("read", json!({ "name": "sql", "text": "SELECT 1" }), &["sql", "SELECT 1"]),
        ("read", json!({ "name": "map", "path": "shop" }), &["map", "--focus", "shop"]),
        ("read", json!({ "name": "ask", "text": "cart total" }), &["ask", "cart total"]),
    ];
    for (tool, arguments, words) in cases {
        assert_eq!(client.call(tool, arguments), shop.text(words));
    }

    client.call("write", json!({ "name": "memory add", "text": "Use cents", "path": file }));
    assert_has(&client.call("read", json!({ "name": "memory about", "path": file })), "Use cents");
    let routed = client.call("loom", json!({ "text": "what breaks if I change shop/cart.py" }));
    assert_has(&routed, r#"ran: query impact {"path":"shop/cart.py"}"#);
    let help = client.call("pack", json!({ "help": true }));
    assert_has(&help, "\ntext (string)");
    assert_has(&help, "With `diff`,");
}

#[test]
fn a_path_beside_a_symbol_chooses_its_definition() {
    let project =
        Project::with(&[("old/tax.py", "def levy(): ...\n"), ("new/tax.py", "def levy(): ...\n")]);
    let mut client = Client::start(&project);
    for path in ["new/tax.py", "new"] {
        let answer = client.call("show", json!({ "symbol": "levy", "path": path }));
        assert_has(&answer, "new/tax.py:1");
        assert!(!answer.contains("old/"), "{answer}");
    }
}

#[test]
fn a_value_of_another_type_is_taken_if_its_meaning_is_clear() {
    let shop = Project::shop();
    let mut client = Client::start(&shop);
    assert_eq!(
        client.call("search", json!({ "text": ["cart"], "limit": "1" })),
        shop.text(&["search", "cart", "--limit", "1"])
    );
    assert_eq!(
        client.call("show", json!({ "symbol": r#"["Cart", "main"]"#, "source": "true" })),
        shop.text(&["show", "Cart", "main", "--source"])
    );
    assert_eq!(
        client.call("query", json!({ "name": "callers", "arguments": r#"{"symbol": "Cart"}"# })),
        shop.text(&["query", "callers", "Cart"])
    );
}

#[test]
fn an_error_names_the_right_argument() {
    let shop = Project::shop();
    let mut client = Client::start(&shop);
    let callers = |arguments| json!({ "name": "callers", "arguments": arguments });
    let cases = [
        ("show", json!({ "file_path": "app.py" }), "takes no `file_path`\nhint: use `path`;"),
        ("show", json!({ "name": "Cart" }), "use `symbol`;"),
        ("show", json!({ "symbl": "Cart" }), "use `symbol`;"),
        ("show", json!({}), "`symbol` or `path` is missing"),
        ("show", json!({ "symbol": 3 }), "`symbol` must be a list of strings"),
        ("show", json!({ "symbol": "a", "path": ["b", "c"] }), "the one file that defines it"),
        ("search", json!({ "query": "cart" }), "use `text`;"),
        ("search", json!({ "text": "cart", "maxResults": 3 }), "use `limit`;"),
        ("pack", json!({ "text": {} }), "`text` must be a string"),
        ("pack", json!({ "text": "a", "task": "b" }), "`text` and `task` are the same argument"),
        ("loom", json!({ "query": "who calls main" }), "use `text`"),
        ("query", callers(json!({ "name": "Cart" })), "use `symbol`;"),
        ("query", callers(json!({ "symbol": "Cart", "file": "a.py" })), "as PATH::NAME"),
        ("query", json!({ "name": "outline", "file": "app.py" }), "use `path`;"),
        ("query", json!({ "query": "callers" }), "set `name` to one of: "),
        ("query", json!({ "name": "calers" }), "use `callers`"),
        ("query", json!({ "name": "search" }), "use the tool `search`"),
        ("read", json!({ "name": "callers" }), "use the tool `query`"),
        ("read", json!({ "file_path": "app.py" }), "use the tool `show` with `path`"),
        ("read", json!({ "name": "compress", "path": "../notes.md" }), "`path` must be a file in"),
        ("write", json!({ "name": "memory add", "content": "Use cents" }), "use `text`;"),
    ];
    for (tool, arguments, expected) in cases {
        let answer = client.call(tool, arguments);
        assert!(answer.starts_with("error:"), "{answer}");
        assert_has(&answer, expected);
    }
}

#[test]
fn the_main_tools_ask_not_to_be_deferred() {
    let shop = Project::shop();
    let listing = Client::start(&shop).request("tools/list", json!({}));
    let tools = listing["result"]["tools"].as_array().unwrap();
    let loaded = tools.iter().filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true);
    let names: Vec<String> = loaded.map(|tool| plain(&tool["name"])).collect();
    assert_eq!(names, ["search", "show", "pack", "verify", "query"]);
}
