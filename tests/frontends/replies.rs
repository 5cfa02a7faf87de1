//! Replies of chat models that reason, call several tools at once, or run out of tokens.

use serde_json::{Value, json};

use super::ask::{QUESTION, run_with_model, scripted_server};
use crate::support::project::{Output, Project, assert_has};
use crate::support::server::{Server, response};

const ANSWER: &str = "It is summed at shop/cart.py:16.";

/// A stream in OpenAI's format.
fn stream(deltas: &[Value], finish_reason: &str) -> String {
    let mut choices: Vec<Value> = deltas.iter().map(|delta| json!({ "delta": delta })).collect();
    choices.push(json!({ "delta": {}, "finish_reason": finish_reason }));
    let event = |choice| format!("data: {}\n\n", json!({ "choices": [choice] }));
    response(200, "", choices.iter().map(event).collect::<String>() + "data: [DONE]\n\n")
}

/// A stream with one character in each chunk, so that every tag is split.
fn spelled_out(text: &str, finish_reason: &str) -> String {
    let deltas: Vec<Value> = text.chars().map(|letter| json!({ "content": letter })).collect();
    stream(&deltas, finish_reason)
}

fn call_piece(id: Option<&str>, name: Option<&str>, arguments: &str) -> Value {
    let function = json!({ "name": name, "arguments": arguments });
    json!({ "tool_calls": [{ "index": 0, "id": id, "function": function }] })
}

fn run(shop: &Project, server: &Server, words: &[&str]) -> Output {
    run_with_model(shop, &format!("{}/v1", server.address), words, "")
}

fn ask_for_json(shop: &Project, server: &Server) -> Value {
    serde_json::from_str(&run(shop, server, &["ask", QUESTION, "--json"]).stdout).unwrap()
}

#[test]
fn reasoning_is_not_printed_and_is_not_cited() {
    let shop = Project::shop();
    for reasoning in [
        "<think>Peut-être gone.py:4?</think>",
        "\n<think>\ngone.py:4\n</think>\n\n<think></think>\n",
        "The template opened this block, and gone.py:4 is in it.\n</think>\n\n",
        "</think>",
    ] {
        let text = format!("{reasoning}{ANSWER}");
        for reply in [spelled_out(&text, "stop"), stream(&[json!({ "content": text })], "stop")] {
            let output = run(&shop, &scripted_server(vec![reply]), &["ask", QUESTION]);
            assert_eq!(output.stdout, format!("{ANSWER}\n"), "{reasoning}");
            assert!(!output.stderr.contains("gone.py"), "{reasoning}");
        }
    }
}

#[test]
fn an_answer_may_quote_the_tags() {
    let shop = Project::shop();
    for answer in [
        "It splits at `</think>`.",
        "It drops what is between <think> and </think>.",
        "Like this:\n```\n</think>\n```",
        "<table> is built there.",
    ] {
        let server = scripted_server(vec![spelled_out(answer, "stop")]);
        assert_eq!(ask_for_json(&shop, &server)["text"], answer);
    }
}

#[test]
fn calls_that_share_an_index_stay_apart() {
    let shop = Project::shop();
    let cart = r#"{"symbol":"Cart"}"#;
    let price = r#"{"symbol":"price_of"}"#;
    let (start, end) = cart.split_at(5);
    let show = Some("show");
    for pieces in [
        [(Some("a"), show, start), (None, None, end), (Some("b"), show, price)],
        [(Some("a"), show, start), (Some("b"), show, price), (Some("a"), show, end)],
        [(None, show, start), (Some(""), None, end), (None, show, price)],
    ] {
        let deltas = pieces.map(|(id, name, arguments)| call_piece(id, name, arguments));
        let server =
            scripted_server(vec![stream(&deltas, "tool_calls"), spelled_out(ANSWER, "stop")]);
        let expected = [cart, price]
            .map(|arguments| json!({ "tool": "show", "arguments": arguments, "is_error": false }));
        assert_eq!(ask_for_json(&shop, &server)["tool_calls"], json!(expected), "{pieces:?}");
    }
}

#[test]
fn reasoning_and_signatures_go_back_in_the_fields_that_they_came_in() {
    let signature = json!({ "google": { "thought_signature": "c2lnbmVk" } });
    let mut call = call_piece(Some("a"), Some("verify"), "{}");
    call["tool_calls"][0]["extra_content"] = signature.clone();
    let deltas = [
        json!({ "reasoning_content": "Check ", "reasoning_details": [{ "data": "one" }] }),
        json!({ "reasoning_content": "it.", "reasoning_details": [{ "data": "two" }] }),
        json!({ "reasoning_content": null, "refusal": "" }),
        call,
    ];
    let shop = Project::shop();
    let server = scripted_server(vec![stream(&deltas, "tool_calls"), spelled_out(ANSWER, "stop")]);
    assert_eq!(ask_for_json(&shop, &server)["text"], ANSWER);
    let returned = server.requests()[1].body["messages"][2].clone();
    assert_eq!(returned["reasoning_content"], "Check it.");
    assert_eq!(returned["reasoning_details"], json!([{ "data": "one" }, { "data": "two" }]));
    assert_eq!(returned["tool_calls"][0]["extra_content"], signature);
    assert_eq!(returned.get("refusal"), None);
}

#[test]
fn a_reply_that_runs_out_of_tokens_is_asked_for_again_with_more() {
    let shop = Project::shop();
    for cut_reply in [
        spelled_out("It is sum", "length"),
        spelled_out("<think>First, gone.py:4", "length"),
        stream(&[call_piece(Some("a"), Some("show"), r#"{"symbol":"Ca"#)], "length"),
        stream(&[call_piece(Some("a"), Some("verify"), "")], "length"),
    ] {
        let server = scripted_server(vec![cut_reply, spelled_out(ANSWER, "stop")]);
        let output = run(&shop, &server, &["ask", QUESTION]);
        assert!(!output.stderr.contains("> "), "{}", output.stderr);
        assert_eq!(output.success(), format!("{ANSWER}\n"));
        let requests = server.requests();
        assert_eq!(requests[0].body["max_completion_tokens"], 2048);
        assert_eq!(requests[1].body["max_completion_tokens"], 4096);
        assert_eq!(requests[1].body["messages"], requests[0].body["messages"]);
    }
}

#[test]
fn an_answer_that_stays_cut_is_marked_and_is_not_saved() {
    let shop = Project::shop();
    let reply = json!({ "message": { "content": "It is" }, "done": true, "done_reason": "length" });
    let server = scripted_server(vec![response(200, "", reply)]);
    let output = run_with_model(&shop, &server.address, &["ask", QUESTION], "");
    assert_eq!(output.stdout, "It is\n");
    assert_eq!(output.status, 2);
    assert_has(&output.stderr, "the answer is incomplete");
    assert_eq!(ask_for_json(&shop, &server)["is_cut"], true);

    let chat = run_with_model(&shop, &server.address, &["chat"], "totals?\n/save\n");
    assert_has(&chat.stderr, "so it is not saved");
    assert!(shop.titles().is_empty());
}

#[test]
fn a_model_that_never_finishes_its_reasoning_or_its_call_is_an_error() {
    let shop = Project::shop();
    for reply in [
        spelled_out("<think>Hmm", "length"),
        stream(&[json!({ "content": "Wait." }), call_piece(None, Some("show"), "{")], "length"),
    ] {
        let error = run(&shop, &scripted_server(vec![reply]), &["ask", QUESTION, "--json"]).error();
        assert_has(&error, "reached its limit of tokens before it answered");
    }
}

#[test]
fn a_search_takes_no_words_from_reasoning_or_from_a_cut_reply() {
    let project = Project::with(&[("a.py", "def levy(): ...\n"), ("b.py", "def walrus(): ...\n")]);
    let search = |reply: String| {
        run(&project, &scripted_server(vec![reply]), &["search", "duty", "--strategy", "expand"])
    };
    let found = search(spelled_out("walrus?</think>levy", "stop")).success();
    assert_has(&found, "levy");
    assert!(!found.contains("walrus"));
    let found = search(spelled_out("walrus", "length")).success();
    assert_has(&found, "reply was cut off");
    assert!(!found.contains("walrus"));
}
