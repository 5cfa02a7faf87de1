//! Damaged query files on the command line, and damaged input to hooks.

use std::cell::RefCell;

use itertools::Itertools;
use proptest::sample::select;
use serde_json::{Value, json};

use super::harness::{check, seeds};
use super::mutation::mutated;
use super::scratch::ScratchRepo;
use crate::commands;
use crate::error::Result;
use crate::frontends::cli::grammar::{self, Request};
use crate::frontends::cli::words::Words;
use crate::frontends::hooks::payload::Payload;
use crate::frontends::hooks::respond::respond;

/// Command lines that give a query none, one and two arguments.
const QUERY_COMMAND_LINES: [&str; 3] =
    ["loom query local/own", "loom query local/own total", "loom query local/own total checkout"];

const HOOK_EVENTS: &[&str] = &["start", "prompt", "tool", "compact", "stop"];

/// Keeps the header of a query file, and replaces its statement with a simple one.
fn with_simple_statement(query: &str) -> String {
    let header = query.lines().take_while(|line| line.starts_with("--")).join("\n");
    format!("{header}\nSELECT *, qualified_name AS caller FROM symbols")
}

#[test]
fn a_query_with_a_damaged_header_runs_or_is_refused() {
    let queries = seeds("queries")
        .iter()
        .filter(|query| query.contains("-- example:"))
        .map(|query| with_simple_statement(query))
        .collect();
    let repo = RefCell::new(ScratchRepo::new());
    check(200, mutated(queries), |text| {
        let mut repo = repo.borrow_mut();
        repo.write(".loom/queries/own.sql", &text);
        let known_commands: Result<Vec<_>> = ["index", "query", "query local/own"]
            .into_iter()
            .map(|name| commands::find(repo.workspace.repo(), name))
            .collect();
        let Ok(known_commands) = known_commands else { return };
        for line in QUERY_COMMAND_LINES {
            let words = Words(line.split(' ').map(Into::into).collect());
            if let Ok(Request::Run { arguments, .. }) = grammar::parse(&known_commands, &words) {
                // A refusal is allowed, and `run` checks that it has a hint.
                let _ = repo.run("query local/own", arguments.into());
            }
        }
    });
}

#[test]
fn a_hook_replies_with_json_or_not_at_all() {
    let payloads = seeds("fixtures/fuzz/hooks.jsonl").concat().lines().map(str::to_owned).collect();
    let mut repo = ScratchRepo::new();
    let memory =
        json!({ "title": "Totals must be whole cents", "type": "constraint", "symbol": ["total"] });
    repo.run("memory add", memory).unwrap();
    let repo = RefCell::new(repo);
    check(150, (mutated(payloads), select(HOOK_EVENTS)), |(text, event)| {
        let input = serde_json::from_str(&text).unwrap_or_default();
        let Some(payload) = Payload::new(event, None, input) else { return };
        let Some(call) = payload.call() else { return };
        let response = respond(&mut repo.borrow_mut().workspace, &call).unwrap();
        let reply = payload.reply(&response.text);
        assert!(reply.is_empty() || serde_json::from_str::<Value>(&reply).is_ok(), "{reply}");
    });
}
