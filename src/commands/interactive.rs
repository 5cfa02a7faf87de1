//! The commands that a front end runs, since they talk on standard input and output.

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, SessionId, command_line_only};

pub const MCP: &str = "mcp";
pub const HOOK: &str = "hook";
pub const CHAT: &str = "chat";
pub const COMPLETIONS: &str = "completions";

pub fn commands() -> Vec<Command> {
    vec![
        Command::frontend::<McpArgs>(MCP).example("loom mcp </dev/null"),
        Command::frontend::<HookArgs>(HOOK)
            .example(r#"echo '{"session_id": "1"}' | loom hook start"#),
        Command::frontend::<ChatArgs>(CHAT).example("echo 'where are the prices?' | loom chat"),
        Command::frontend::<CompletionsArgs>(COMPLETIONS).example("loom completions bash"),
    ]
}

/// Serve the Model Context Protocol on standard input and output.
#[derive(Deserialize, JsonSchema)]
struct McpArgs {}

/// Handle an event from a coding agent, given as JSON on standard input. It always exits with 0.
#[derive(Deserialize, JsonSchema)]
pub struct HookArgs {
    /// The event: start, prompt, tool, compact or stop, or the agent's own name for one of them.
    pub event: String,
    /// The agent that sends it: claude, codex, gemini, cursor, copilot or vscode. By default, loom
    /// tells from the input.
    pub host: Option<String>,
}

/// Talk with a model about the code. /save keeps the last answer as a memory.
#[derive(Deserialize, JsonSchema)]
pub struct ChatArgs {
    #[serde(flatten)]
    pub model: ModelArgs,
    /// Answer each question alone, without the turns before it.
    pub no_memory: bool,
}

/// What `ask` and `chat` both take.
#[derive(Deserialize, JsonSchema)]
pub struct ModelArgs {
    /// The chat model, such as qwen2.5:7b, instead of the one in your settings.
    #[schemars(transform = command_line_only)]
    pub model: Option<String>,
    /// The maximum number of rounds of tool calls for one answer.
    #[schemars(extend("default" = 6), transform = command_line_only)]
    pub steps: usize,
    /// Say how many tokens each round took.
    #[schemars(transform = command_line_only)]
    pub debug: bool,
    /// Include the memories of this session.
    #[serde(default)]
    pub session: SessionId,
}

/// Print a shell's completion script.
#[derive(Deserialize, JsonSchema)]
pub struct CompletionsArgs {
    /// The shell to print it for.
    pub shell: Shell,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    Elvish,
    Powershell,
}
