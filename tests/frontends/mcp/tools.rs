//! What the tools answer, and what they refuse.

use std::fs;

use rusqlite::Connection;
use serde_json::{Map, Value, json};

use super::client::Client;
use crate::commands::names::application;
use crate::support::project::{Project, assert_has, column, plain, source_path};

/// The list of tools takes up a model's context in every session, so it has a budget.
const MAX_TOOLS: usize = 8;
const MAX_TOOL_LIST_BYTES: usize = 6000;

// The error codes of JSON-RPC.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

#[test]
fn the_tools_are_few_and_short_and_are_listed_while_the_database_is_locked() {
    let shop = Project::shop().committed();
    shop.text(&["index"]);
    shop.write("new.py", "def fresh(): ...\n");
    let lock_holder = Connection::open(shop.root.join(".loom/db")).unwrap();
    lock_holder.execute_batch("BEGIN IMMEDIATE").unwrap();

    let mut client = Client::start(&shop);
    let listing = client.request("tools/list", json!({}));
    let tools = listing["result"]["tools"].as_array().unwrap();
    assert!(tools.len() <= MAX_TOOLS);
    let listing_bytes = listing.to_string().len();
    assert!(listing_bytes < MAX_TOOL_LIST_BYTES, "{listing_bytes}");
    let writing_tools = tools
        .iter()
        .filter(|tool| tool["annotations"]["readOnlyHint"] != true)
        .map(|tool| plain(&tool["name"]));
    assert_eq!(writing_tools.collect::<Vec<_>>(), ["loom", "write"]);
    drop(lock_holder);
    assert_has(&client.call("show", json!({ "subject": "fresh" })), "new.py:1");
}

/// A value for a query's parameter that means something in the shop.
fn sample_value(parameter: &str) -> Value {
    match parameter {
        "path" => json!("shop/cart.py"),
        "from" => json!("main"),
        "lines" => json!(10),
        _ => json!("Cart.total"),
    }
}

#[test]
fn every_query_says_what_the_command_line_says() {
    let shop = Project::shop();
    shop.write(
        ".loom/queries/long.sql",
        "-- :lines count\nSELECT path FROM files WHERE lines > :lines ORDER BY path",
    );
    shop.commit("Start");
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] + 1");
    let mut client = Client::start(&shop);
    let queries = shop.json(&["query"]);
    assert!(queries["total"].as_u64() > Some(20));
    for (name, usage) in column(&queries, "name").iter().zip(column(&queries, "arguments")) {
        let mut arguments = Map::new();
        for required in usage.split_whitespace().filter(|word| !word.starts_with('[')) {
            let parameter = required.to_lowercase();
            let value = sample_value(&parameter);
            arguments.insert(parameter, value);
        }
        let values: Vec<String> = arguments.values().map(plain).collect();
        let mut words = vec!["query", name];
        words.extend(values.iter().map(String::as_str));
        let answer = client.call("query", json!({ "name": name, "arguments": arguments }));
        assert_eq!(answer, shop.text(&words), "{name}");
    }
}

#[test]
fn answers_are_fresh_and_bounded_and_memory_can_be_written() {
    let shop = Project::shop();
    let mut client = Client::start(&shop);
    let memory = json!({ "title": "Use cents", "type": "decision" });
    let added = client.call("write", json!({ "name": "memory add", "arguments": memory }));
    assert_has(&added, "decision-001");
    assert_has(
        &client.call("read", json!({ "name": "memory search", "text": "cents" })),
        "Use cents",
    );
    shop.write("more.py", "from shop.prices import price_of\nprice_of(1)\n");
    assert_has(
        &client.call("query", json!({ "name": "callers", "symbol": "price_of" })),
        "more.py",
    );
    let counting =
        "WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 50000) SELECT i FROM n";
    let long = client.call("read", json!({ "name": "sql", "statement": counting, "limit": 50000 }));
    assert!(long.len() < 40_000 && long.contains("… cut at"));
    assert_has(
        &client.call("read", json!({ "name": "grep", "help": true })),
        "ignore_case (boolean)",
    );
    drop(client);
    assert_has(&shop.text(&["usage"]), "mcp query callers: calls 1");
}

#[test]
fn bad_messages_get_their_codes_and_the_server_goes_on() {
    let shop = Project::shop();
    let mut client = Client::start(&shop);
    let huge = format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "{}"}}"#, "a".repeat(5 << 20));
    let cases = [
        ("{nonsense", PARSE_ERROR),
        (&"[".repeat(100_000), PARSE_ERROR),
        (r#"[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]"#, INVALID_REQUEST),
        ("7", INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "ping"}"#, INVALID_REQUEST),
        (&huge, INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": 1, "method": "no/such"}"#, METHOD_NOT_FOUND),
        (
            r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": 3}}"#,
            INVALID_PARAMS,
        ),
        (
            r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "none"}}"#,
            INVALID_PARAMS,
        ),
    ];
    for (line, code) in cases {
        client.send_line(line);
        assert_eq!(client.receive()["error"]["code"], code, "{}", &line[..line.len().min(80)]);
    }
    assert_has(
        &client.call("search", json!({ "text": "cart", "limit": "ten" })),
        "`limit` must be a whole number",
    );
    assert_has(
        &client.call("query", json!({ "name": "callers" })),
        "`symbol` is missing\nhint: it takes symbol, limit, offset",
    );
    assert_has(
        &client.call("read", json!({ "name": "memory add", "title": "x" })),
        "use the tool `write`",
    );
    assert_has(&client.call("write", json!({ "name": "install" })), "for the command line");

    // What was asked before the input ended is still answered.
    let request_ids: Vec<u64> = (2..12).collect();
    for &id in &request_ids {
        client.send_request(id, "tools/call", json!({ "name": "verify" }));
    }
    drop(client.server.stdin.take());
    let mut answered_ids: Vec<u64> =
        request_ids.iter().map(|_| client.receive()["id"].as_u64().unwrap()).collect();
    answered_ids.sort_unstable();
    assert_eq!(answered_ids, request_ids);
}

#[cfg(unix)]
#[test]
fn no_argument_reaches_outside_the_root() {
    let shop = Project::shop();
    fs::write(shop.outside("secret.txt"), "Zanzibar").unwrap();
    shop.write(".env", "Zanzibar");
    std::os::unix::fs::symlink(shop.outside("secret.txt"), shop.root.join("link.txt")).unwrap();
    let mut client = Client::start(&shop);
    for path in
        ["../secret.txt", shop.outside("secret.txt").to_str().unwrap(), "link.txt", ".env", "-"]
    {
        let calls = [
            ("read", json!({ "name": "compress", "file": path })),
            ("write", json!({ "name": "memory evidence", "file": path })),
            ("write", json!({ "name": "findings save", "file": path })),
            ("show", json!({ "subject": [path], "source": true })),
            ("read", json!({ "name": "grep", "pattern": "Z", "path": path })),
        ];
        for (tool, arguments) in calls {
            let text = client.call(tool, arguments);
            assert!(!text.contains("Zanzibar"), "{path}: {text}");
            if tool == "write" {
                assert!(text.starts_with("error:"), "{path}: {text}");
            }
        }
    }
    for arguments in [
        json!({ "name": "compress" }),
        json!({ "name": "memory export", "file": "../out.md" }),
        json!({ "name": "review", "post": 1 }),
    ] {
        assert!(client.call("read", arguments).starts_with("error:"));
    }
    assert_has(&client.call("read", json!({ "name": "compress", "file": "app.py" })), "checkout");
}

#[test]
fn plain_words_reach_the_right_operation() {
    let shop = Project::shop().committed();
    let mut client = Client::start(&shop);
    let phrasings = fs::read_to_string(source_path("fixtures/phrasings.txt")).unwrap();
    // After two lines of heading, each line is `command | subject | request`.
    let cases: Vec<&str> = phrasings.lines().skip(2).collect();
    assert_eq!(cases.len(), 100);
    let mut misses = Vec::new();
    for case in cases {
        let (command, rest) = case.split_once(" | ").unwrap();
        let (subject, request) = rest.split_once(" | ").unwrap();
        let answer = client.call("loom", json!({ "text": request }));
        let first_line = answer.lines().next().unwrap();
        let ran_command = first_line.starts_with(&format!("ran: {command} {{"));
        let found_subject = subject == "-" || first_line.contains(&format!("\"{subject}\""));
        if !(ran_command && found_subject) {
            misses.push(format!("{case}: {first_line}"));
        }
    }
    println!("{} missed:\n{}", misses.len(), misses.join("\n"));
    assert!(misses.len() <= 10);

    client.call("loom", json!({ "text": "Remember that `price_of` must never round." }));
    assert_has(
        &shop.text(&["query", "callers", "price_of"]),
        "on price_of: `price_of` must never round.",
    );
    assert_has(
        &client.call("loom", json!({ "text": "Do you remember what we said of rounding?" })),
        "ran: memory search",
    );
}

#[test]
fn plain_words_take_a_request_for_its_route() {
    let application = application();
    let mut client = Client::start(&application);
    let log_line = r#"10.0.0.7 - - [02/Jan/2026] "GET /orders/42 HTTP/1.1" 500 12"#;
    for (request, command, found) in [
        ("what handles GET /orders/42?", "query routes", "order_page"),
        ("Where does /cart go", "query routes", "cart_page"),
        (log_line, "query routes", "order_page"),
        ("list the routes", "query routes", "help_page"),
        ("who calls GET /cart", "query callers", "show_cart"),
        ("which tests cover /cart", "query tests", "test_cart"),
        ("where is MAIL_HOST used", "query usages", "shop/views.py"),
        ("fix the crash in GET /orders/42", "pack", "order"),
    ] {
        let answer = client.call("loom", json!({ "text": request }));
        assert_has(&answer, &format!("ran: {command} {{"));
        assert_has(&answer, found);
    }
}

#[test]
fn an_agent_gets_the_patch_of_a_rename_and_cannot_write_it() {
    let source = "def pay(): ...\nprint('pay')\n";
    let project = Project::with(&[("a.py", source)]);
    let mut client = Client::start(&project);
    let mut request =
        json!({ "name": "rename", "arguments": { "symbol": "pay", "new": "settle" } });
    let answer = client.call("read", request.clone());
    assert_has(&answer, "-def pay(): ...\n+def settle(): ...\n");
    assert_has(&answer, "a.py:2:8 a string");

    request["arguments"]["write"] = true.into();
    assert_has(&client.call("read", request), "is only for the command line");
    assert_eq!(project.read("a.py"), source);
}
