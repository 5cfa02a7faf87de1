//! What each host sends after an edit and at the end of a turn, and the reply that it reads.

use serde_json::{Value, json};

use super::session::{BROKEN_CALL, RENAME, indexed_project, reply_to, run_in};
use crate::support::project::{Project, assert_has, plain};

const TIMESTAMP: &str = "2026-03-01T09:00:00Z";

fn broken_project() -> Project {
    let project = indexed_project();
    run_in(&project, &project.root, RENAME);
    project
}

/// The fields that a host sends with every event, and then `fields`.
fn payload(project: &Project, host: &str, session: usize, fields: &Value) -> Value {
    let session = format!("{host}-{session}");
    let root = &project.root;
    let mut payload = match host {
        "cursor" => json!({
            "conversation_id": session,
            "cursor_version": "2.4",
            "workspace_roots": [root],
        }),
        "claude" | "codex" => json!({ "session_id": session, "cwd": root }),
        _ => json!({ "session_id": session, "cwd": root, "timestamp": TIMESTAMP }),
    };
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload
}

/// VS Code and Copilot CLI run the hooks that were installed for Claude Code.
fn installed_for(host: &str) -> &str {
    if matches!(host, "vscode" | "copilot") { "claude" } else { host }
}

#[test]
fn each_hosts_tools_are_checked_and_answered_in_its_own_shape() {
    let patch = "*** Begin Patch\n*** Update File: lib.py\n@@\n*** End Patch";
    let command = json!({ "command": RENAME });
    let calls = [
        ("claude", "PostToolUse", "Bash", command.clone()),
        ("claude", "PostToolUseFailure", "Bash", command.clone()),
        ("codex", "PostToolUse", "Bash", command.clone()),
        ("gemini", "AfterTool", "run_shell_command", json!({ "command": RENAME, "dir_path": "." })),
        ("cursor", "postToolUse", "Shell", command.clone()),
        ("copilot", "PostToolUse", "Bash", command.clone()),
        ("copilot", "PostToolUse", "Edit", json!({ "path": "lib.py", "old_str": "price" })),
        ("vscode", "PostToolUse", "run_in_terminal", command),
        ("vscode", "PostToolUse", "replace_string_in_file", json!({ "filePath": "lib.py" })),
        ("vscode", "PostToolUse", "editFiles", json!({ "files": ["lib.py"] })),
        ("vscode", "PostToolUse", "apply_patch", json!({ "input": patch })),
        (
            "vscode",
            "PostToolUse",
            "multi_replace_string_in_file",
            json!({ "replacements": [{ "filePath": "lib.py" }] }),
        ),
    ];
    let project = &indexed_project();
    for (session, (host, event, tool, input)) in calls.into_iter().enumerate() {
        run_in(project, &project.root, RENAME);
        let fields = json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input });
        let payload = payload(project, host, session, &fields);
        let reply = reply_to(project, "tool", installed_for(host), &payload);
        let text = match host {
            "cursor" => &reply["additional_context"],
            _ => &reply["hookSpecificOutput"]["additionalContext"],
        };
        assert_has(&plain(text), BROKEN_CALL);
        let specific = json!({ "hookEventName": event, "additionalContext": text });
        let expected = match host {
            "cursor" => json!({ "additional_context": text }),
            "copilot" | "vscode" => {
                json!({ "additionalContext": text, "hookSpecificOutput": specific })
            }
            _ => json!({ "hookSpecificOutput": specific }),
        };
        assert_eq!(reply, expected, "{host} {tool}");
    }
}

#[test]
fn each_host_is_held_back_in_its_own_shape() {
    let project = &broken_project();
    let calls = [
        ("claude", "Stop"),
        ("claude", "SubagentStop"),
        ("codex", "Stop"),
        ("gemini", "AfterAgent"),
        ("cursor", "stop"),
        ("copilot", "Stop"),
        ("vscode", "Stop"),
    ];
    for (session, (host, event)) in calls.into_iter().enumerate() {
        let payload = payload(project, host, session, &json!({ "hook_event_name": event }));
        let reply = reply_to(project, "stop", installed_for(host), &payload);
        let text = &reply[if host == "cursor" { "followup_message" } else { "reason" }];
        assert_has(&plain(text), BROKEN_CALL);
        assert_has(&plain(text), "not from the user");
        let specific = json!({ "hookEventName": event, "decision": "block", "reason": text });
        let expected = match host {
            "cursor" => json!({ "followup_message": text }),
            "copilot" | "vscode" => {
                json!({ "decision": "block", "reason": text, "hookSpecificOutput": specific })
            }
            _ => json!({ "decision": "block", "reason": text }),
        };
        assert_eq!(reply, expected, "{host} {event}");
    }
}

#[test]
fn an_agent_that_was_just_held_back_or_interrupted_is_let_go() {
    let project = &broken_project();
    let calls = [
        ("claude", json!({ "stop_hook_active": true })),
        ("gemini", json!({ "stop_hook_active": true })),
        ("cursor", json!({ "status": "completed", "loop_count": 1 })),
        ("cursor", json!({ "status": "aborted", "loop_count": 0 })),
    ];
    for (session, (host, fields)) in calls.into_iter().enumerate() {
        let reply = reply_to(project, "stop", host, &payload(project, host, session, &fields));
        assert!(reply.is_null(), "{host} {fields}");
    }
}

#[test]
fn a_tool_that_edited_nothing_is_not_taken_for_an_edit() {
    let project = &broken_project();
    let calls = [
        json!({ "tool_name": "Edit", "tool_input": { "file_path": "lib.py" }, "error": "stale" }),
        json!({ "tool_name": "read_file", "tool_input": { "filePath": "lib.py" } }),
        json!({ "tool_name": "grep_search", "tool_input": { "query": "price" } }),
        json!({ "tool_name": "Bash", "tool_input": { "command": "sed -n 1p lib.py | wc -l" } }),
    ];
    for fields in calls {
        let reply = reply_to(project, "tool", "claude", &payload(project, "claude", 0, &fields));
        assert!(reply.is_null(), "{fields}");
    }
}

#[test]
fn a_subagent_of_copilot_cli_belongs_to_its_parents_session() {
    let project = &indexed_project();
    let hook = |event: &str, fields: Value| {
        reply_to(project, event, "claude", &payload(project, "copilot", 0, &fields))
    };
    let subagents_hook = |event: &str, mut fields: Value| {
        fields["agent_id"] = json!("child");
        fields["parent_agent_id"] = json!("copilot-0");
        hook(event, fields)
    };
    hook("start", json!({ "hook_event_name": "SessionStart", "source": "new" }));
    run_in(project, &project.root, RENAME);
    let edit =
        json!({ "session_id": "child", "tool_name": "Edit", "tool_input": { "path": "lib.py" } });
    assert_has(&plain(&subagents_hook("tool", edit)["additionalContext"]), BROKEN_CALL);

    let ignored_stop = json!({ "session_id": "child", "hook_event_name": "Stop" });
    assert!(subagents_hook("stop", ignored_stop).is_null());
    let reply = subagents_hook("stop", json!({ "hook_event_name": "SubagentStop" }));
    assert_has(&plain(&reply["reason"]), BROKEN_CALL);
    assert_has(&plain(&hook("stop", json!({ "hook_event_name": "Stop" }))["reason"]), BROKEN_CALL);
}

#[test]
fn the_task_of_a_subagent_is_not_taken_for_a_rule_of_the_users() {
    let project = &indexed_project();
    let mut call = payload(project, "codex", 0, &json!({ "prompt": "Never edit migrations/." }));
    assert_has(&reply_to(project, "prompt", "codex", &call).to_string(), "loom memory add");
    call["agent_id"] = json!("child");
    assert!(reply_to(project, "prompt", "codex", &call).is_null());
}
