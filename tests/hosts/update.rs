//! Installing again over what an earlier release wrote, and over the user's changes to it.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::project::{Project, assert_has};

const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const CODEX_SETTINGS: &str = ".codex/config.toml";
const OLD_CODEX_SERVER: &str = "[mcp_servers.loom]\ncommand = \"loom\"\nargs = [\"mcp\"]\n";

fn read_json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

fn handler(command: &str) -> Value {
    json!({ "type": "command", "command": command, "timeout": 10 })
}

/// Installs, and checks that installing once more changes nothing.
fn install(project: &Project, host: &str) {
    project.text(&["install", host]);
    let again = project.text(&["install", host]);
    assert!(!again.contains("edited "), "{again}");
}

/// What becomes of Claude Code's entries for the event after a tool.
fn updated_tool_entries(entries: &Value) -> Vec<Value> {
    let settings = json!({ "hooks": { "PostToolUse": entries } }).to_string();
    let project = Project::with(&[(CLAUDE_SETTINGS, &settings)]).committed();
    install(&project, "claude");
    read_json(&project, CLAUDE_SETTINGS)["hooks"]["PostToolUse"].as_array().unwrap().clone()
}

fn tools_of(entry: &Value) -> Vec<&str> {
    entry["matcher"].as_str().unwrap().split('|').collect()
}

#[test]
fn old_hooks_are_reported_and_become_what_a_first_install_writes() {
    for (host, path, event, old_matcher, timeout) in [
        ("claude", CLAUDE_SETTINGS, "PostToolUse", "Read|Edit|MultiEdit|Write", 10),
        ("gemini", ".gemini/settings.json", "AfterTool", "read_file|write_file|replace", 10_000),
    ] {
        let mut old_handler = handler(&format!("loom hook tool --host {host}"));
        old_handler["timeout"] = timeout.into();
        let old_entry = json!({ "matcher": old_matcher, "hooks": [old_handler] });
        let old_settings = json!({ "hooks": { event: [old_entry] } }).to_string();
        let project = Project::with(&[(path, &old_settings)]).committed();
        assert_has(&project.text(&["doctor"]), &format!("loom's part of {path} is out of date"));

        install(&project, host);
        assert_eq!(project.text(&["doctor"]), "no faults\n");
        let first_install = Project::shop().committed();
        install(&first_install, host);
        assert_eq!(read_json(&project, path), read_json(&first_install, path));
    }
}

#[test]
fn a_changed_hook_gains_the_new_tools_and_keeps_the_changes() {
    let changed = json!({ "command": "LOOM_DB=/x '/my tools/loom' hook tool", "timeout": 60 });
    let own = json!({ "matcher": "Write", "hooks": [handler("echo loom hook done")] });
    let entries = updated_tool_entries(&json!([
        own,
        { "matcher": "Edit|mcp__files__.*|(Multi|Notebook)Edit", "hooks": [changed] },
    ]));
    assert_eq!(entries.len(), 2);
    assert_eq!(entries[0], own);
    assert_eq!(entries[1]["hooks"], json!([changed]));
    let tools = tools_of(&entries[1]);
    assert!(tools.contains(&"mcp__files__.*") && tools.contains(&"Bash"), "{tools:?}");
    assert!(!tools.contains(&"MultiEdit"), "{tools:?}");
}

#[test]
fn a_command_of_the_users_beside_looms_runs_after_no_more_tools() {
    let loom = handler("loom hook tool --host claude");
    let shared = json!({ "matcher": "Edit|Write", "hooks": [loom, handler("make format")] });
    let entries = updated_tool_entries(&json!([shared]));
    assert_eq!(entries[0], shared);
    assert_eq!(entries[1]["hooks"], json!([loom]));
    let tools = tools_of(&entries[1]);
    assert!(tools.contains(&"Bash") && !tools.contains(&"Edit"), "{tools:?}");
}

#[test]
fn a_hook_that_matches_every_tool_stays() {
    let hooks = json!([handler("loom hook tool --host claude")]);
    for entry in [
        json!({ "hooks": hooks }),
        json!({ "matcher": "*", "hooks": hooks }),
        json!({ "matcher": ".*", "hooks": hooks }),
    ] {
        assert_eq!(updated_tool_entries(&json!([entry])), [entry]);
    }
}

#[test]
fn codex_is_told_to_pass_looms_variables_and_to_show_its_tools() {
    let old_entries = [
        format!("{OLD_CODEX_SERVER}env_vars = [\"MINE\", \"LOOM_DB\"] # Mine.\n"),
        "mcp_servers.loom = { command = \"loom\", env_vars = [\"MINE\"] } # Mine.\n".to_owned(),
    ];
    for old_entry in old_entries {
        let project = Project::with(&[(CODEX_SETTINGS, &old_entry)]).committed();
        assert_has(&project.text(&["doctor"]), ".codex/config.toml is out of date");
        install(&project, "codex");
        let text = project.read(CODEX_SETTINGS);
        assert_has(&text, "# Mine.");
        let settings: Value = toml::from_str(&text).unwrap();
        let entry = &settings["mcp_servers"]["loom"];
        assert_eq!(entry["omit_tools_from"], json!(["deferred"]));
        for variable in ["MINE", "LOOM_HOME", "LOOM_DB", "LOOM_API_KEY", "LOOM_MODEL_URL"] {
            let listed = entry["env_vars"].as_array().unwrap();
            assert_eq!(listed.iter().filter(|name| *name == variable).count(), 1, "{text}");
        }
    }
}

#[test]
fn a_server_gains_new_settings_and_is_started_as_the_user_chose() {
    let own_entry = json!({ "type": "stdio", "command": "./serve.sh", "tools": ["verify"] });
    let settings = json!({ "mcpServers": { "loom": own_entry } }).to_string();
    let project = Project::with(&[(".github/mcp.json", &settings)]).committed();
    install(&project, "copilot");
    let mut expected = own_entry;
    expected["deferTools"] = "never".into();
    assert_eq!(read_json(&project, ".github/mcp.json")["mcpServers"]["loom"], expected);
}

#[test]
fn the_entry_of_a_remote_server_stays() {
    for (host, path, text) in [
        ("codex", CODEX_SETTINGS, "[mcp_servers.loom]\nurl = \"http://localhost:1\"\n"),
        ("claude", ".mcp.json", r#"{"mcpServers":{"loom":{"url":"http://localhost:1"}}}"#),
    ] {
        let project = Project::with(&[(path, text)]).committed();
        install(&project, host);
        assert_eq!(project.read(path), text);
    }
}

#[test]
fn uninstalling_does_not_take_old_entries_for_the_users() {
    let old_entry =
        json!({ "matcher": "Read|Edit", "hooks": [handler("loom hook tool --host claude")] });
    let old_hooks = json!({ "hooks": { "PostToolUse": [old_entry] } }).to_string();
    let files = [(CODEX_SETTINGS, OLD_CODEX_SERVER), (CLAUDE_SETTINGS, &old_hooks)];
    let project = Project::with(&files).committed();
    let removed = "removed .claude/settings.json\nremoved .codex/config.toml\n";
    assert_eq!(project.text(&["uninstall"]), removed);
}
