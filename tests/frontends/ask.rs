//! `ask` and `chat`: without a model, against a scripted one, and on request against a real one.

use serde_json::{Value, json};

use crate::support::project::{Output, Project, assert_has};
use crate::support::server::{Server, response};

pub const QUESTION: &str = "what does a cart cost in total";
const KEY: &str = "a-key-for-this-test";

/// A reply in Ollama's format, in which the model answers with `text`.
fn text_reply(text: &str) -> String {
    let body = json!({
        "message": { "content": text },
        "done": true,
        "prompt_eval_count": 7,
        "eval_count": 2,
    });
    response(200, "", body)
}

/// A reply in Ollama's format, in which the model calls a tool.
fn tool_call_reply(name: &str, arguments: Value) -> String {
    let calls = json!([{ "function": { "name": name, "arguments": arguments } }]);
    response(200, "", json!({ "message": { "tool_calls": calls }, "done": true }))
}

/// A reply in OpenAI's format, which is a stream of events.
fn streamed_reply(deltas: &[Value]) -> String {
    let lines: String = deltas
        .iter()
        .map(|delta| format!("data: {}\n\n", json!({ "choices": [{ "delta": delta }] })))
        .collect();
    response(200, "", lines + "data: [DONE]\n\n")
}

/// A server that gives `replies` in order, and then repeats the last.
pub fn scripted_server(mut replies: Vec<String>) -> Server {
    Server::start(move |_| if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() })
}

/// Runs loom with the model server at `address`.
pub fn run_with_model(shop: &Project, address: &str, words: &[&str], input: &str) -> Output {
    let settings = [("LOOM_MODEL", "small"), ("LOOM_MODEL_URL", address), ("LOOM_API_KEY", KEY)];
    Output::given(shop.command(words).envs(settings), input)
}

#[test]
fn without_a_model_it_quotes_or_says_that_it_has_nothing() {
    let shop = Project::shop();
    shop.remember("decision", "The total of a cart is in cents", &[]);
    let text = shop.text(&["ask", QUESTION]);
    assert_has(&text, "shop/cart.py:5 class Cart: The items that a customer has chosen.");
    assert_has(&text, "The total of a cart is in cents");
    assert_eq!(shop.json(&["ask", "how are satellites launched"])["confidence"], "none");
}

#[test]
fn the_loop_starts_from_a_pack_runs_tools_and_checks_citations() {
    let answer = "See shop/cart.py:16, shop/cart.py:900 and gone.py:1.";
    let server = scripted_server(vec![
        tool_call_reply("show", json!({ "subject": ["checkout"] })),
        text_reply(answer),
    ]);
    let output =
        run_with_model(&Project::shop(), &server.address, &["ask", QUESTION, "--debug"], "");
    assert_eq!(output.stdout.trim(), answer);
    for note in
        ["> show", "tokens: 7 read, 2 written", "shop/cart.py:900 is cited", "gone.py:1 is cited"]
    {
        assert_has(&output.stderr, note);
    }
    assert!(!output.stderr.contains("cart.py:16"));
    let requests = server.requests();
    assert_eq!(requests[0].path, "/api/chat");
    assert_has(&requests[0].body["messages"][1].to_string(), "def total");
    let tools = requests[0].body["tools"].as_array().unwrap();
    assert!(tools.iter().all(|tool| tool["function"]["name"] != "write"));
    assert_has(&requests[1].body["messages"][3].to_string(), "app.py");
}

#[test]
fn openai_calls_come_in_pieces_and_wrong_ones_are_told_to_the_model() {
    let piece = |index: u8, function: Value| {
        let call = json!({ "index": index, "id": format!("c{index}"), "function": function });
        json!({ "tool_calls": [call] })
    };
    let server = scripted_server(vec![
        streamed_reply(&[
            piece(0, json!({ "name": "search", "arguments": "{\"text\":" })),
            piece(0, json!({ "arguments": "\"checkout\"}" })),
            piece(1, json!({ "name": "write", "arguments": "{}" })),
            piece(2, json!({ "name": "show", "arguments": "{\"sub" })),
        ]),
        streamed_reply(&[json!({ "content": "At " }), json!({ "content": "app.py:10." })]),
    ]);
    let shop = Project::shop();
    let output =
        run_with_model(&shop, &format!("{}/v1", server.address), &["ask", QUESTION, "--json"], "");
    let answer: Value = serde_json::from_str(&output.success()).unwrap();
    assert_eq!(answer["citations"], json!([{ "path": "app.py", "line": 10, "is_valid": true }]));
    let last = server.requests().pop().unwrap();
    assert_eq!(last.path, "/v1/chat/completions");
    assert_eq!(last.authorization, format!("Bearer {KEY}"));
    for (position, expected) in
        [(3, "app.py"), (4, "there is no tool `write`"), (5, "not a JSON object")]
    {
        assert_has(&last.body["messages"][position].to_string(), expected);
    }
    assert_eq!(shop.files_holding(KEY), "");
}

#[test]
fn a_model_that_only_calls_tools_is_stopped() {
    let server = scripted_server(vec![tool_call_reply("search", json!({ "text": "cart" }))]);
    let words = ["ask", QUESTION, "--steps", "2"];
    let output = run_with_model(&Project::shop(), &server.address, &words, "");
    assert_has(&output.stderr, "was empty 3 times");
    let with_tools =
        server.requests().iter().filter(|request| request.body["tools"].is_array()).count();
    assert_eq!(with_tools, 2);
}

#[test]
fn a_temporary_fault_is_tried_again() {
    for fault in [
        text_reply(""),
        response(200, "", json!({ "message": { "content": "Cut" } })),
        response(429, "retry-after: 0\r\n", ""),
        response(400, "", json!({ "error": "small does not support tools" })),
    ] {
        let server = scripted_server(vec![fault, text_reply("Whole.")]);
        let output = run_with_model(&Project::shop(), &server.address, &["ask", QUESTION], "");
        assert!(output.success().ends_with("Whole.\n"));
    }
}

#[test]
fn a_lasting_fault_is_named_with_the_next_step_and_without_the_key() {
    for (fault, expected) in [
        (String::new(), "ollama serve"),
        (response(404, "", json!({ "error": "model not found" })), "ollama pull small"),
        (response(429, "retry-after: 0\r\n", ""), "busy"),
        (
            response(401, "", json!({ "error": { "message": format!("{KEY} is wrong") } })),
            "LOOM_API_KEY",
        ),
        (response(200, "", json!({ "error": "out of memory" })), "out of memory"),
    ] {
        let server = scripted_server(vec![fault]);
        let words = ["ask", QUESTION, "--json"];
        let error = run_with_model(&Project::shop(), &server.address, &words, "").error();
        assert_has(&error, expected);
        assert!(!error.contains(KEY));
    }
}

#[test]
fn a_repository_cannot_name_a_server() {
    let shop = Project::shop();
    let server = scripted_server(vec![text_reply("No.")]);
    shop.write(
        ".loom/config.toml",
        format!("model = 'a'\nhybrid = true\nmodel_url = '{}'\n", server.address),
    );
    assert_has(&shop.run(&["ask", QUESTION]).stderr, "model");
    assert!(server.requests().is_empty());
}

#[test]
fn a_chat_keeps_its_turns_within_the_window_and_saves_an_answer() {
    let shop = Project::shop();
    let server = scripted_server(vec![text_reply("It is summed at shop/cart.py:16.")]);
    // This runs a chat, and returns the number of messages in each request.
    let message_counts = |words: &[&str], input: &str| {
        run_with_model(&shop, &server.address, words, input).success();
        let requests = server.requests();
        assert!(requests.iter().all(|request| request.body["messages"][0]["role"] == "system"));
        requests
            .iter()
            .map(|request| request.body["messages"].as_array().unwrap().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(message_counts(&["chat"], "carts?\nprices?\n/clear\ntotals?\n/save\n"), [2, 4, 2]);
    assert_eq!(shop.titles(), ["totals?"]);
    assert_eq!(message_counts(&["chat", "--no-memory"], "carts?\nprices?\n"), [2, 2]);
    let long_questions = format!("{}\n", "cart total ".repeat(500)).repeat(6);
    assert!(message_counts(&["chat"], &long_questions)[5] < 12);
}

#[test]
#[ignore = "it needs a real server: see docs/asking.md"]
fn a_real_server_answers_and_embeds() {
    let shop = Project::shop();
    let run_json = |words: &[&str]| {
        let settings =
            std::env::vars().filter(|(name, _)| name.starts_with("LOOM_") && name != "LOOM_HOME");
        serde_json::from_str::<Value>(&Output::of(shop.command(words).envs(settings)).success())
            .unwrap()
    };
    assert!(run_json(&["ask", QUESTION, "--json"])["tokens"]["written"].as_u64().unwrap() > 0);
    assert!(run_json(&["index", "--hybrid", "--json"])["embedded"].as_u64().unwrap() > 0);
    assert_has(
        &run_json(&["search", "shopping basket", "--hybrid", "--json"])["rows"][0].to_string(),
        "art",
    );
}

/// The library reads its settings from the environment, so this test runs itself in a process that
/// has them.
#[test]
fn the_library_asks_the_model_as_the_command_line_does() {
    const THIS_TEST: &str = "frontends::ask::the_library_asks_the_model_as_the_command_line_does";
    const REPLY: &str = "It is summed in shop/cart.py:16.";
    if std::env::var_os("IN_CHILD_PROCESS").is_some() {
        let mut repository = loom_graph::Repository::open(".").unwrap();
        let answer = repository.run("ask", json!({ "question": QUESTION })).unwrap();
        assert_eq!(answer.text().trim(), REPLY);
        assert_eq!(answer.json()["model"], "small");
        assert_eq!(answer.json()["citations"][0]["is_valid"], true);
        return;
    }
    let server = scripted_server(vec![text_reply(REPLY)]);
    let shop = Project::shop();
    let mut child = shop.program(std::env::current_exe().unwrap().to_str().unwrap());
    child.args(["--exact", THIS_TEST]).env("IN_CHILD_PROCESS", "1");
    child.env("LOOM_MODEL", "small").env("LOOM_MODEL_URL", &server.address);
    assert_has(&Output::of(&mut child).success(), "1 passed");
    assert_eq!(server.requests().len(), 1);
}
