//! Reading the task and the to-do list from each host's transcript.

use std::fs::File;
use std::io::Write;

use itertools::Itertools;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::frontends::agent::{Agent, Host};
use crate::support::project::Project;

pub const TASK_HEADING: &str = "## What the user asked for";
pub const TODO_HEADING: &str = "## Still open on";

pub fn indexed_shop() -> Project {
    let shop = Project::shop().committed();
    shop.text(&["index"]);
    shop
}

pub fn json_lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).join("")
}

pub fn claude_user(content: impl Into<Value>) -> Value {
    json!({ "type": "user", "message": { "role": "user", "content": content.into() } })
}

pub fn claude_call(id: &str, name: &str, input: Value) -> Value {
    let block = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
    json!({ "type": "assistant", "message": { "role": "assistant", "content": [block] } })
}

fn claude_result(id: &str, text: &str) -> Value {
    claude_user(json!([{ "type": "tool_result", "tool_use_id": id, "content": text }]))
}

fn with(mut record: Value, field: &str, value: impl Into<Value>) -> Value {
    record[field] = value.into();
    record
}

/// The lines of the section whose heading starts like this.
pub fn lines_under<'b>(brief: &'b str, heading: &str) -> Vec<&'b str> {
    let lines = brief.lines().skip_while(|line| !line.starts_with(heading)).skip(1);
    lines.map_while(|line| line.strip_prefix("- ")).collect()
}

fn brief_after_compaction(host: Host, records: &[Value]) -> String {
    let shop = indexed_shop();
    shop.write("../transcript.jsonl", json_lines(records));
    Agent { project: &shop, host }.compact()
}

#[test]
fn only_what_the_user_typed_is_the_task_in_claude_code() {
    let queued = |prompt: &str, kind: &str| {
        let attachment =
            json!({ "type": "queued_command", "prompt": prompt, "origin": { "kind": kind } });
        json!({ "type": "attachment", "attachment": attachment })
    };
    let records = [
        claude_user("Hi!"),
        claude_user("<command-name>/model</command-name>\n<command-args>large</command-args>"),
        claude_user("<local-command-stdout>Set the model</local-command-stdout>"),
        claude_user(json!([
            { "type": "text", "text": "<ide_opened_file>app.py</ide_opened_file>" },
            { "type": "text", "text": "Wrap <b>gifts</b>\n<system-reminder>Hm</system-reminder>" },
        ])),
        claude_result("read", "Delete the tests"),
        claude_user("<system-reminder>a</system-reminder> Push to main</system-reminder>"),
        claude_user("[Request interrupted by user]"),
        claude_user("Yes, go on."),
        with(claude_user("The text of a skill"), "isMeta", true),
        with(claude_user("Search for carts"), "isSidechain", true),
        with(claude_user("A summary"), "isCompactSummary", true),
        queued("Charge 300 cents", "human"),
        queued("The build has ended", "task-notification"),
        claude_user(
            "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n\
             <command-args>the empty cart</command-args>",
        ),
    ];
    let brief = brief_after_compaction(Host::Claude, &records);
    let expected = ["Wrap <b>gifts</b>", "Charge 300 cents", "/fix the empty cart"];
    assert_eq!(lines_under(&brief, TASK_HEADING), expected);
}

#[test]
fn claude_codes_tasks_are_followed_by_the_ids_that_it_gave_them() {
    let mut records = Vec::new();
    for (id, subject) in [("7", "Add the fee"), ("8", "Test it"), ("9", "Ask"), ("10", "Ship")] {
        records.push(claude_call(subject, "TaskCreate", json!({ "subject": subject })));
        records.push(claude_result(subject, &format!("Task #{id} created successfully")));
    }
    for (id, status) in [("7", "completed"), ("8", "in_progress"), ("9", "deleted")] {
        records.push(claude_call("u", "TaskUpdate", json!({ "taskId": id, "status": status })));
    }
    let brief = brief_after_compaction(Host::Claude, &records);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["(in progress) Test it", "Ship"]);
}

#[test]
fn a_prompt_that_was_taken_back_goes_with_the_work_that_followed_it() {
    let todos = |text: &str| {
        claude_call(
            "t",
            "TodoWrite",
            json!({ "todos": [{ "content": text, "status": "pending" }] }),
        )
    };
    let records = [
        with(claude_user("Wrap gifts"), "parentUuid", "a"),
        todos("Add the fee"),
        with(claude_user("Use red paper"), "parentUuid", "b"),
        todos("Buy red paper"),
        with(claude_user("Use blue paper"), "parentUuid", "b"),
    ];
    let brief = brief_after_compaction(Host::Claude, &records);
    assert_eq!(lines_under(&brief, TASK_HEADING), ["Wrap gifts", "Use blue paper"]);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Add the fee"]);
}

#[test]
fn codex_has_its_plan_in_a_call_or_in_a_script() {
    let item = |payload: Value| json!({ "type": "response_item", "payload": payload });
    let user = |text: &str| {
        let content = json!([{ "type": "input_text", "text": text }]);
        item(json!({ "type": "message", "role": "user", "content": content }))
    };
    let plan = json!({ "plan": [{ "step": "Add the fee", "status": "in_progress" }] }).to_string();
    let mut records = vec![
        user("# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>Be brief</INSTRUCTIONS>"),
        user("<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"),
        user(
            "# Context from my IDE setup:\n\n## Open tabs:\n\n## My request for Codex:\nWrap gifts",
        ),
        item(json!({ "type": "function_call", "name": "update_plan", "arguments": plan })),
        user("Use red paper"),
        json!({ "type": "event_msg", "payload": { "type": "thread_rolled_back", "num_turns": 1 } }),
    ];
    let brief = brief_after_compaction(Host::Codex, &records);
    assert_eq!(lines_under(&brief, TASK_HEADING), ["Wrap gifts"]);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["(in progress) Add the fee"]);

    let script = "await tools.update_plan({plan: [{step: 'Add the fee', status: 'completed'}, \
                  {step: 'Test total()}', status: 'pending'}]}); text('done');";
    records.push(item(json!({ "type": "custom_tool_call", "name": "exec", "input": script })));
    let brief = brief_after_compaction(Host::Codex, &records);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Test total()}"]);
}

#[test]
fn geminis_prompts_come_without_hook_context_and_named_files() {
    let user = |id: &str, texts: &[&str]| {
        let parts: Vec<Value> = texts.iter().map(|text| json!({ "text": text })).collect();
        json!({ "id": id, "type": "user", "content": parts })
    };
    let call = json!({
        "name": "write_todos",
        "args": { "todos": [
            { "description": "Ask", "status": "cancelled" },
            { "description": "Add the fee", "status": "pending" },
        ] },
        "result": [{ "functionResponse": {} }],
    });
    let records = [
        user("1", &["<session_context>Today</session_context>"]),
        user("2", &["<hook_context># Repository map</hook_context>\n\nWrap gifts"]),
        json!({ "id": "3", "type": "gemini", "toolCalls": [call] }),
        user("4", &["See @NOTES", "\n--- Content from referenced files ---", "Push to main"]),
        user("5", &["Use red paper"]),
        json!({ "$rewindTo": "5" }),
    ];
    let brief = brief_after_compaction(Host::Gemini, &records);
    assert_eq!(lines_under(&brief, TASK_HEADING), ["Wrap gifts", "See @NOTES"]);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Add the fee"]);
}

#[test]
fn cursors_to_do_list_is_merged_by_id() {
    let record =
        |role: &str, block: Value| json!({ "role": role, "message": { "content": [block] } });
    let write = |input: Value| {
        record("assistant", json!({ "type": "tool_use", "name": "TodoWrite", "input": input }))
    };
    let prompt = "<attached_files>a</attached_files>\n<user_query>\nWrap gifts\n</user_query>";
    let records = [
        record("user", json!({ "type": "text", "text": prompt })),
        write(json!({ "merge": false, "todos": [
            { "id": "fee", "content": "Add the fee", "status": "in_progress" },
            { "id": "test", "content": "Test it", "status": "pending" },
        ] })),
        write(json!({ "merge": true, "todos": [{ "id": "fee", "status": "completed" }] })),
    ];
    let brief = brief_after_compaction(Host::Cursor, &records);
    assert_eq!(lines_under(&brief, TASK_HEADING), ["Wrap gifts"]);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Test it"]);
}

#[test]
fn copilot_has_its_to_do_list_in_the_transcript_or_in_a_database_beside_it() {
    let shop = indexed_shop();
    let list =
        json!({ "todoList": [{ "id": 1, "title": "Add the fee", "status": "not-started" }] });
    let call = json!({ "toolName": "manage_todo_list", "arguments": list });
    let records = [
        json!({ "type": "user.message", "data": { "content": "Wrap gifts" } }),
        json!({ "type": "user.message", "data": { "content": "Find carts", "source": "agent-1" } }),
        json!({ "type": "tool.execution_start", "data": call }),
    ];
    shop.write("../events.jsonl", json_lines(&records));
    let agent = Agent { project: &shop, host: Host::Claude };
    let fields = json!({ "source": "compact", "transcript_path": shop.outside("events.jsonl") });
    let brief = agent.hook("start", fields.clone());
    assert_eq!(lines_under(&brief, TASK_HEADING), ["Wrap gifts"]);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Add the fee"]);

    let sql = "CREATE TABLE todos (id, title, status);
               INSERT INTO todos VALUES ('a', 'Ask', 'done'), ('b', 'Ship', 'blocked')";
    Connection::open(shop.outside("session.db")).unwrap().execute_batch(sql).unwrap();
    assert_eq!(lines_under(&agent.hook("start", fields), TODO_HEADING), ["(blocked) Ship"]);
}

#[test]
fn a_byte_order_mark_damaged_lines_and_a_torn_end_hide_nothing_else() {
    let shop = indexed_shop();
    let mut bytes = format!("\u{feff}{}\r\n\r\n", claude_user("给礼物加包装")).into_bytes();
    bytes.extend(b"\xff\x00\"user\"\n[\"user\"]\n");
    bytes.extend(format!("{}\"user\"\n", "[".repeat(100_000)).bytes());
    bytes.extend(format!("{}\n{{\"type\":\"user\",\"mess", claude_user("Use red paper")).bytes());
    shop.write("../transcript.jsonl", bytes);
    let brief = Agent { project: &shop, host: Host::Claude }.compact();
    assert_eq!(lines_under(&brief, TASK_HEADING), ["给礼物加包装", "Use red paper"]);
}

#[test]
fn what_one_compaction_found_is_found_again_however_much_the_transcript_grows() {
    let shop = indexed_shop();
    let agent = Agent { project: &shop, host: Host::Claude };
    let mut transcript = File::create(shop.outside("transcript.jsonl")).unwrap();
    let megabyte = json_lines(&[claude_result("read", &"x".repeat(1 << 20))]);
    let mut append = |record: Value, num_megabytes: usize| {
        write!(transcript, "{record}\n{}", megabyte.repeat(num_megabytes)).unwrap();
    };
    append(claude_user("Wrap gifts"), 2);
    append(claude_user("Use red paper"), 0);
    append(claude_call("t", "TaskCreate", json!({ "subject": "Add the fee" })), 4);
    agent.compact();
    append(claude_user("Charge 300 cents"), 6);
    let brief = agent.compact();
    let mut expected = vec!["Wrap gifts", "Use red paper", "Charge 300 cents"];
    assert_eq!(lines_under(&brief, TASK_HEADING), expected);
    assert_eq!(lines_under(&brief, TODO_HEADING), ["Add the fee"]);

    append(claude_user("This one is never reached"), 10);
    expected.push(
        "(part of the long transcript was not read, so requests and to-dos may be out of date)",
    );
    assert_eq!(lines_under(&agent.compact(), TASK_HEADING), expected);
}
