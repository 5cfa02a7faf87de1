//! Where each host keeps its servers, instructions, skills and hooks.
//!
//! A path starts at the project's root, at `~`, or at `<code>`, which is VS Code's user folder.

use super::host::{EventNames, HookProtocol, Hooks, Host, ServerFormat, Setup};

/// Claude Code's names for hook events. A command that fails may have edited files first.
const CLAUDE_EVENTS: EventNames = EventNames {
    start: &["SessionStart"],
    prompt: &["UserPromptSubmit"],
    tool: &["PostToolUse", "PostToolUseFailure"],
    compact: &["PreCompact"],
    stop: &["Stop", "SubagentStop"],
};

/// The defaults for a project's setup, which each host's entry overrides.
const PROJECT: Setup = Setup {
    server_files: &[],
    server_format: ServerFormat::Json { key: "mcpServers", transport: None },
    instruction_files: &["AGENTS.md"],
    ranked_rule_files: &[],
    skills_folder: Some(".agents/skills"),
    manual_step: None,
};
const USER: Setup =
    Setup { instruction_files: &[], skills_folder: Some("~/.agents/skills"), ..PROJECT };

pub static HOSTS: [Host; 24] = [
    Host {
        name: "claude",
        marker_paths: &[".claude", "CLAUDE.md", "~/.claude"],
        programs: &["claude"],
        project: Setup {
            server_files: &[".mcp.json"],
            server_format: ServerFormat::Json { key: "mcpServers", transport: Some("stdio") },
            instruction_files: &["CLAUDE.md"],
            ranked_rule_files: &["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
            skills_folder: Some(".claude/skills"),
            manual_step: Some(
                "trust this folder and approve the loom server when Claude Code asks",
            ),
        },
        user: Setup {
            server_files: &["~/.claude.json"],
            server_format: ServerFormat::Json { key: "mcpServers", transport: Some("stdio") },
            instruction_files: &["~/.claude/CLAUDE.md"],
            skills_folder: Some("~/.claude/skills"),
            ..USER
        },
        hooks: Some(Hooks {
            file: ".claude/settings.json",
            protocol: HookProtocol::Claude,
            events: CLAUDE_EVENTS,
            tool_matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
            timeout: 10,
        }),
    },
    Host {
        name: "codex",
        marker_paths: &[".codex", "~/.codex"],
        programs: &["codex"],
        project: Setup {
            server_files: &[".codex/config.toml"],
            server_format: ServerFormat::Toml,
            ranked_rule_files: &["AGENTS.override.md", "AGENTS.md"],
            manual_step: Some(
                "trust this project in Codex, and then its hooks with /hooks, again \
                 after any change to them",
            ),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.codex/config.toml"],
            server_format: ServerFormat::Toml,
            instruction_files: &["~/.codex/AGENTS.md"],
            ranked_rule_files: &["~/.codex/AGENTS.override.md", "~/.codex/AGENTS.md"],
            manual_step: Some("trust the hooks with /hooks, again after any change to them"),
            ..USER
        },
        hooks: Some(Hooks {
            file: ".codex/hooks.json",
            protocol: HookProtocol::Claude,
            events: EventNames { tool: &["PostToolUse"], ..CLAUDE_EVENTS },
            tool_matcher: "Bash|apply_patch|Edit|Write",
            timeout: 10,
        }),
    },
    Host {
        name: "cursor",
        marker_paths: &[".cursor", "~/.cursor"],
        programs: &["cursor", "cursor-agent"],
        project: Setup {
            server_files: &[".cursor/mcp.json"],
            manual_step: Some("turn the loom server on in Cursor's settings, if it asks"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.cursor/mcp.json"],
            skills_folder: Some("~/.cursor/skills"),
            ..USER
        },
        hooks: Some(Hooks {
            file: ".cursor/hooks.json",
            protocol: HookProtocol::Cursor,
            events: EventNames {
                start: &["sessionStart"],
                prompt: &["beforeSubmitPrompt"],
                tool: &["postToolUse"],
                compact: &["preCompact"],
                stop: &["stop"],
            },
            tool_matcher: "",
            timeout: 10,
        }),
    },
    Host {
        name: "gemini",
        marker_paths: &[".gemini", "GEMINI.md", "~/.gemini"],
        programs: &["gemini"],
        project: Setup {
            server_files: &[".gemini/settings.json"],
            instruction_files: &["GEMINI.md"],
            manual_step: Some("trust this folder in Gemini CLI"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.gemini/settings.json"],
            instruction_files: &["~/.gemini/GEMINI.md"],
            ..USER
        },
        hooks: Some(Hooks {
            file: ".gemini/settings.json",
            protocol: HookProtocol::Gemini,
            events: EventNames {
                start: &["SessionStart"],
                prompt: &["BeforeAgent"],
                tool: &["AfterTool"],
                compact: &["PreCompress"],
                stop: &["AfterAgent"],
            },
            tool_matcher: "read_file|write_file|replace|run_shell_command",
            timeout: 10_000,
        }),
    },
    Host {
        name: "qwen",
        marker_paths: &[".qwen", "~/.qwen"],
        programs: &["qwen"],
        project: Setup {
            server_files: &[".qwen/settings.json"],
            instruction_files: &["AGENTS.md", "QWEN.md"],
            skills_folder: Some(".qwen/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.qwen/settings.json"],
            instruction_files: &["~/.qwen/QWEN.md"],
            skills_folder: Some("~/.qwen/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "opencode",
        marker_paths: &["opencode.json", "opencode.jsonc", ".opencode", "~/.config/opencode"],
        programs: &["opencode"],
        project: Setup {
            server_files: &["opencode.json", "opencode.jsonc"],
            server_format: ServerFormat::Opencode,
            ranked_rule_files: &["AGENTS.md", "CLAUDE.md", "CONTEXT.md"],
            ..PROJECT
        },
        user: Setup {
            server_files: &[
                "~/.config/opencode/opencode.json",
                "~/.config/opencode/opencode.jsonc",
            ],
            server_format: ServerFormat::Opencode,
            instruction_files: &["~/.config/opencode/AGENTS.md"],
            ranked_rule_files: &["~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md"],
            skills_folder: Some("~/.config/opencode/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "cline",
        marker_paths: &[".clinerules", "~/.cline"],
        programs: &["cline"],
        project: PROJECT,
        user: Setup { server_files: &["~/.cline/data/settings/cline_mcp_settings.json"], ..USER },
        hooks: None,
    },
    Host {
        name: "copilot",
        marker_paths: &["~/.copilot"],
        programs: &["copilot"],
        project: Setup {
            server_files: &[".github/mcp.json"],
            server_format: ServerFormat::Copilot,
            instruction_files: &[".github/copilot-instructions.md", "AGENTS.md"],
            manual_step: Some(
                "trust this folder in Copilot CLI; it also runs the hooks that \
                 `loom install claude` adds",
            ),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.copilot/mcp-config.json"],
            server_format: ServerFormat::Copilot,
            skills_folder: Some("~/.copilot/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "amp",
        marker_paths: &[".amp", "~/.config/amp"],
        programs: &["amp"],
        project: Setup {
            server_files: &[".amp/settings.json"],
            server_format: ServerFormat::Json { key: "amp.mcpServers", transport: None },
            ranked_rule_files: &["AGENTS.md", "AGENT.md", "CLAUDE.md"],
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.config/amp/settings.json"],
            server_format: ServerFormat::Json { key: "amp.mcpServers", transport: None },
            skills_folder: Some("~/.config/agents/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "vscode",
        marker_paths: &[".vscode", "<code>"],
        programs: &[],
        project: Setup {
            server_files: &[".vscode/mcp.json"],
            server_format: ServerFormat::Json { key: "servers", transport: Some("stdio") },
            instruction_files: &[".github/copilot-instructions.md", "AGENTS.md"],
            manual_step: Some("trust the loom server when VS Code first starts it"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["<code>/mcp.json"],
            server_format: ServerFormat::Json { key: "servers", transport: Some("stdio") },
            skills_folder: Some("~/.copilot/skills"),
            manual_step: Some("trust the loom server when VS Code first starts it"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "windsurf",
        marker_paths: &[".windsurf", "~/.codeium/windsurf"],
        programs: &["windsurf"],
        project: Setup {
            instruction_files: &[".windsurf/rules/loom.md"],
            skills_folder: Some(".windsurf/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.codeium/windsurf/mcp_config.json"],
            skills_folder: Some("~/.codeium/windsurf/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "zed",
        marker_paths: &[".zed", "~/.config/zed"],
        programs: &["zed"],
        project: Setup {
            server_files: &[".zed/settings.json"],
            server_format: ServerFormat::Json { key: "context_servers", transport: None },
            ranked_rule_files: &[
                ".rules",
                ".cursorrules",
                ".windsurfrules",
                ".clinerules",
                ".github/copilot-instructions.md",
                "AGENT.md",
                "AGENTS.md",
                "CLAUDE.md",
                "GEMINI.md",
            ],
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.config/zed/settings.json"],
            server_format: ServerFormat::Json { key: "context_servers", transport: None },
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "continue",
        marker_paths: &[".continue", "~/.continue"],
        programs: &[],
        project: Setup {
            server_files: &[".continue/mcpServers/loom.json"],
            instruction_files: &[".continue/rules/loom.md"],
            skills_folder: Some(".continue/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.continue/config.yaml"],
            server_format: ServerFormat::Yaml {
                key: "mcpServers",
                entry: "- name: loom\n  command: loom\n  args: [mcp]",
            },
            skills_folder: Some("~/.continue/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "roo",
        marker_paths: &[".roo", "<code>/globalStorage/rooveterinaryinc.roo-cline"],
        programs: &[],
        project: Setup {
            server_files: &[".roo/mcp.json"],
            skills_folder: Some(".roo/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &[
                "<code>/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
            ],
            skills_folder: Some("~/.roo/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "kiro",
        marker_paths: &[".kiro", "~/.kiro"],
        programs: &["kiro"],
        project: Setup {
            server_files: &[".kiro/settings/mcp.json"],
            instruction_files: &[".kiro/steering/loom.md"],
            skills_folder: Some(".kiro/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.kiro/settings/mcp.json"],
            skills_folder: Some("~/.kiro/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "goose",
        marker_paths: &[".goosehints", ".goose", "~/.config/goose"],
        programs: &[],
        project: Setup {
            instruction_files: &[".goosehints"],
            skills_folder: Some(".goose/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.config/goose/config.yaml"],
            server_format: ServerFormat::Yaml {
                key: "extensions",
                entry: "loom:\n  name: loom\n  type: stdio\n  cmd: loom\n  \
                        args: [mcp]\n  enabled: true",
            },
            skills_folder: Some("~/.config/goose/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "hermes",
        marker_paths: &[".hermes", "~/.hermes"],
        programs: &[],
        project: Setup {
            ranked_rule_files: &[
                ".hermes.md",
                "HERMES.md",
                "AGENTS.override.md",
                "AGENTS.md",
                "CLAUDE.md",
                ".cursorrules",
            ],
            skills_folder: Some(".hermes/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.hermes/config.yaml"],
            server_format: ServerFormat::Yaml {
                key: "mcp_servers",
                entry: "loom:\n  command: loom\n  args: [mcp]",
            },
            skills_folder: Some("~/.hermes/skills"),
            ..USER
        },
        hooks: None,
    },
    // Aider has no MCP client, so its settings only name the file of instructions.
    Host {
        name: "aider",
        marker_paths: &[".aider.conf.yml", "~/.aider.conf.yml"],
        programs: &["aider"],
        project: Setup {
            server_files: &[".aider.conf.yml"],
            server_format: ServerFormat::Yaml { key: "read", entry: "- CONVENTIONS.md" },
            instruction_files: &["CONVENTIONS.md"],
            skills_folder: None,
            ..PROJECT
        },
        user: Setup { skills_folder: None, ..USER },
        hooks: None,
    },
    Host {
        name: "kilo",
        marker_paths: &[".kilo", "~/.config/kilo"],
        programs: &["kilo"],
        project: PROJECT,
        user: Setup {
            server_files: &["~/.config/kilo/kilo.jsonc"],
            server_format: ServerFormat::Opencode,
            skills_folder: Some("~/.kilo/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "junie",
        marker_paths: &[".junie", "~/.junie"],
        programs: &[],
        project: Setup {
            server_files: &[".junie/mcp/mcp.json"],
            ranked_rule_files: &[".junie/AGENTS.md", "AGENTS.md", ".junie/guidelines.md"],
            skills_folder: Some(".junie/skills"),
            ..PROJECT
        },
        user: Setup {
            server_files: &["~/.junie/mcp/mcp.json"],
            skills_folder: Some("~/.junie/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "openhands",
        marker_paths: &[".openhands", "~/.openhands"],
        programs: &[],
        project: Setup { skills_folder: Some(".openhands/skills"), ..PROJECT },
        user: Setup {
            server_files: &["~/.openhands/mcp.json"],
            skills_folder: Some("~/.openhands/skills"),
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "amazonq",
        marker_paths: &[".amazonq", "~/.aws/amazonq"],
        programs: &[],
        project: Setup { server_files: &[".amazonq/mcp.json"], skills_folder: None, ..PROJECT },
        user: Setup {
            server_files: &["~/.aws/amazonq/default.json", "~/.aws/amazonq/mcp.json"],
            skills_folder: None,
            ..USER
        },
        hooks: None,
    },
    Host {
        name: "kimi",
        marker_paths: &["~/.kimi-code"],
        programs: &["kimi"],
        project: PROJECT,
        user: Setup { server_files: &["~/.kimi-code/mcp.json"], ..USER },
        hooks: None,
    },
    Host {
        name: "devin",
        marker_paths: &[".devin", "~/.config/devin"],
        programs: &["devin"],
        project: Setup { skills_folder: Some(".devin/skills"), ..PROJECT },
        user: Setup {
            server_files: &["~/.config/devin/config.json"],
            skills_folder: Some("~/.config/devin/skills"),
            ..USER
        },
        hooks: None,
    },
];
