//! Installing loom in the settings of hosts, and uninstalling it.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::project::{Output, Project, assert_has, column};

/// Settings that the user already has, in each format that hosts use. `../home` is the user's home.
const SETTINGS: [(&str, &str); 12] = [
    (".mcp.json", "{\"mcpServers\":{\"other\":{\"command\":\"other\"}}}"),
    (
        ".claude/settings.json",
        "\u{feff}{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [{ \"hooks\": \
         [{ \"type\": \"command\", \"command\": \"mine\" }] }]\r\n\t}\r\n}\r\n",
    ),
    (
        ".codex/config.toml",
        "# Mine.\nmodel = \"x\"  # Too.\n\n\
         [mcp_servers.other]\ncommand = \"other\"\n# The end.",
    ),
    (".gemini/settings.json", "{}"),
    (".cursor/mcp.json", ""),
    ("opencode.jsonc", "{\n  // Mine.\n  \"theme\": \"dark\",\n}\n"),
    ("AGENTS.md", "# Rules\n\nBe kind."),
    (".aider.conf.yml", "# Mine.\nread:\n- NOTES.md\nmodel: x\n"),
    ("../home/.claude.json", "{\n  \"numStartups\": 3,\n  \"mcpServers\": {}\n}"),
    (
        "../home/.config/goose/config.yaml",
        "extensions:\n    # Mine.\n    other:\n        cmd: other\n",
    ),
    ("../home/.continue/config.yaml", "name: mine\nmcpServers: []\n"),
    ("../home/.hermes/config.yaml", "model: x"),
];

/// The comments, entries and byte-order mark of `SETTINGS`, which a careless edit would lose.
const USER_TEXTS: [&str; 7] =
    ["Mine.", "other", "mine", "Too.", "The end.", "Be kind.", "\u{feff}"];

/// Lists every folder and file with its mode and hash, except git's objects and loom's own data.
fn snapshot(project: &Project) -> String {
    let script = r"
        cd .. && find . \( -path ./home/loom -o -name .loom -o -name objects \) -prune \
            -o -printf '%p %m %l\n' -type f -exec cksum {} + | sort";
    Output::of(project.program("sh").args(["-c", script])).success()
}

/// The hosts that the help offers, without the git hook.
fn hosts(project: &Project) -> Vec<String> {
    let help = project.text(&["install", "--help"]);
    let (_, choices) = help.split_once("[one of: ").unwrap();
    let (hosts, _) = choices.split_once(", git-hook").unwrap();
    hosts.split(", ").map(str::to_owned).collect()
}

fn install_all(project: &Project, options: &[&str]) -> Value {
    let hosts = hosts(project);
    assert!(hosts.len() >= 17);
    let mut words = vec!["install"];
    words.extend(hosts.iter().map(String::as_str));
    words.extend(options);
    project.json(&words)
}

#[track_caller]
fn assert_all_unchanged(answer: &Value) {
    assert!(column(answer, "outcome").iter().all(|outcome| outcome == "unchanged"), "{answer}");
}

#[test]
fn installing_keeps_what_is_there_is_idempotent_and_is_undone_to_the_byte() {
    for scope in [&[][..], &["--user"]] {
        let is_for_user = !scope.is_empty();
        let project = Project::with(&SETTINGS).committed();
        fs::create_dir(project.root.join(".kiro")).unwrap();
        let private_mode = PermissionsExt::from_mode(0o600);
        fs::set_permissions(project.outside("home/.claude.json"), private_mode).unwrap();
        let before = snapshot(&project);

        install_all(&project, &[scope, &["--dry-run"]].concat());
        assert_eq!(snapshot(&project), before);

        install_all(&project, scope);
        for (path, original) in SETTINGS {
            let edited = project.read(path);
            for user_text in USER_TEXTS {
                if original.contains(user_text) {
                    assert_has(&edited, user_text);
                }
            }
            let is_in_home = path.starts_with("../home/");
            assert_eq!(edited.contains("loom"), is_in_home == is_for_user, "{path}: {edited}");
            assert!(!edited.contains(project.root.to_str().unwrap()));
        }
        assert_all_unchanged(&install_all(&project, scope));

        project.text(&[&["uninstall"], scope].concat());
        assert_eq!(snapshot(&project), before);
    }
}

#[test]
fn what_was_edited_since_stays_and_so_does_what_another_host_needs() {
    let project = Project::with(&SETTINGS).committed();
    project.text(&["install", "claude", "codex", "opencode"]);
    assert!(!project.root.join("CLAUDE.md").exists());
    project.replace("opencode.jsonc", "dark", "light");
    project.replace(".claude/settings.json", "mine", "ours");
    project.write("AGENTS.md", project.read("AGENTS.md") + "More.\n");
    project.text(&["uninstall", "opencode", "claude"]);
    assert_eq!(project.read("opencode.jsonc"), "{\n  // Mine.\n  \"theme\": \"light\",\n}\n");
    let settings = project.read(".claude/settings.json");
    assert!(
        settings.contains("ours") && !settings.contains("loom") && !settings.contains("PreCompact"),
        "{settings}"
    );
    assert_has(&project.read("AGENTS.md"), "## loom");
    project.text(&["uninstall"]);
    assert_eq!(project.read("AGENTS.md"), "# Rules\n\nBe kind.\nMore.\n");
}

#[test]
fn a_file_that_cannot_be_parsed_or_leads_elsewhere_is_left_alone_and_named() {
    let broken = [
        (".mcp.json", "{\"a\": 1 \"b\": 2}"),
        (".codex/config.toml", "[oops"),
        (".cursor/mcp.json", "{\"mcpServers\": []}"),
        (".aider.conf.yml", "read: [A.md]\n"),
    ];
    let project = Project::with(&broken);
    project.write("../elsewhere.md", "Not the project's.");
    symlink("../elsewhere.md", project.root.join("AGENTS.md")).unwrap();
    let error = project.error(&["install", "claude", "codex", "cursor", "aider"]);
    for (path, text) in broken {
        assert_has(&error, &format!("{path}: "));
        assert_eq!(project.read(path), text);
    }
    assert_has(&error, "a link out of the project");
    assert_eq!(project.read("../elsewhere.md"), "Not the project's.");
    assert_has(&project.read(".claude/settings.json"), "loom hook start --host claude");
}

#[test]
fn hosts_are_found_trust_is_explained_and_doctor_sees_what_is_missing() {
    let project =
        Project::with(&[(".gemini/settings.json", "{}"), ("../home/.codex/config.toml", "")])
            .committed();
    let output = Output::of(project.command(&["install"]).env("PATH", "")).success();
    assert_has(&output, "edited .gemini/settings.json");
    assert_has(&output, "note: codex: trust this project in Codex, and then its hooks with /hooks");
    assert!(!project.root.join(".mcp.json").exists());
    assert_eq!(project.text(&["doctor"]), "no faults\n");
    project.remove(".codex/hooks.json");
    assert_has(&project.text(&["doctor"]), ".codex/hooks.json lacks loom's part");
    project.write(".gemini/settings.json", project.read(".gemini/settings.json") + "}");
    assert_eq!(project.run(&["doctor"]).status, 1);
}

#[test]
fn edits_inside_looms_skill_block_and_hook_outlast_installing_and_uninstalling() {
    let project = Project::with(&[("CLAUDE.md", "Be kind.\n")]).committed();
    project.text(&["install", "claude", "git-hook"]);
    let skill = ".claude/skills/loom/SKILL.md";
    project.replace(skill, "---\nname: loom\n", "---\nmodel: small\nname: loom\n");
    project.replace("CLAUDE.md", "## loom\n", "## loom\nPack with a small budget.\n");
    project.replace(".git/hooks/pre-commit", "# loom:end", "make lint\n# loom:end");
    let edited_skill = project.read(skill);

    assert_all_unchanged(&project.json(&["install", "claude", "git-hook"]));
    assert_eq!(project.text(&["doctor"]), "no faults\n");

    assert_has(&project.text(&["uninstall"]), "SKILL.md stays");
    assert_eq!(project.read(skill), edited_skill);
    assert_eq!(project.read("CLAUDE.md"), "Be kind.\n\nPack with a small budget.\n");
    assert_eq!(project.read(".git/hooks/pre-commit"), "#!/bin/sh\nmake lint\n");
}

#[test]
fn uninstalling_keeps_a_copy_of_settings_that_the_user_gave_looms_entries() {
    let project = Project::shop().committed();
    project.text(&["install", "claude", "codex", "cursor"]);
    project.replace(".mcp.json", "\"stdio\"", "\"stdio\", \"env\": {\"LOOM_MODEL\": \"quokka\"}");
    project.replace(
        ".claude/settings.json",
        "start --host claude",
        "start --host claude && wombat",
    );
    project.write(".codex/config.toml", project.read(".codex/config.toml") + "cwd = \"numbat\"\n");
    let output = project.text(&["uninstall"]);
    assert_eq!(output.matches("has settings of yours").count(), 3, "{output}");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    for setting in ["quokka", "wombat", "numbat"] {
        assert_has(&project.files_holding(setting), "home/loom/installs/");
    }
}

#[test]
fn entries_that_the_user_added_under_a_key_of_looms_stay_valid() {
    let project = Project::shop().committed();
    project.text(&["install", "aider"]);
    project.replace(".aider.conf.yml", "# loom:end\n", "  - INSIDE.md\n# loom:end\n  - AFTER.md\n");
    project.text(&["uninstall"]);
    assert_eq!(project.read(".aider.conf.yml"), "read:\n  - INSIDE.md\n  - AFTER.md\n");
}

#[test]
fn the_instructions_go_into_the_file_that_the_host_reads() {
    // Each case has the arguments, the user's file of rules, and a file that would hide it.
    let cases = [
        (&["opencode"][..], "CLAUDE.md", "AGENTS.md"),
        (
            &["opencode", "--user"],
            "../home/.claude/CLAUDE.md",
            "../home/.config/opencode/AGENTS.md",
        ),
        (&["zed"], "GEMINI.md", "AGENTS.md"),
        (&["zed"], ".cursorrules", "AGENTS.md"),
        (&["codex"], "AGENTS.override.md", "AGENTS.md"),
        (&["codex", "--user"], "../home/.codex/AGENTS.override.md", "../home/.codex/AGENTS.md"),
        (&["claude"], "AGENTS.md", "CLAUDE.md"),
        (&["vscode"], "AGENTS.md", ".github/copilot-instructions.md"),
    ];
    for (words, rules, outranking) in cases {
        let project = Project::with(&[(rules, "Be kind.\n")]).committed();
        project.text(&[&["install"], words].concat());
        assert!(
            project.read(rules).starts_with("Be kind.\n\n<!-- loom:start -->\n## loom"),
            "{words:?}"
        );
        assert!(!project.root.join(outranking).exists(), "{words:?}");
        project.text(&[&["uninstall"], words].concat());
        assert_eq!(project.read(rules), "Be kind.\n");
    }
}

#[test]
fn a_new_file_that_outranks_the_users_rules_names_them() {
    let fallback =
        ("../home/.codex/config.toml", "project_doc_fallback_filenames = [\"TEAM.md\"]\n");
    for (host, rules, created) in [
        ("codex", "CLAUDE.md", "AGENTS.md"),
        ("codex", "TEAM.md", "AGENTS.md"),
        ("claude", "GEMINI.md", "CLAUDE.md"),
        ("copilot", "CLAUDE.md", ".github/copilot-instructions.md"),
    ] {
        let project = Project::with(&[(rules, "Be kind.\n"), fallback]).committed();
        assert_has(&project.text(&["install", host]), &format!("{created} in place of {rules}"));
        project.text(&["install", host]);
        assert_has(&project.read(created), &format!("follow the project's rules in @{rules}\n"));
        // A teammate who uninstalls has no record of what was installed.
        project.remove("../home/loom");
        project.text(&["uninstall"]);
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
}
