//! A session of Claude Code that really runs its commands, on a project with one call to break.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::project::{Output, Project, plain};

/// A command that leaves the call in `app.py` broken.
pub const RENAME: &str = "sed -i s/price/cost/ lib.py";
/// A line of what the hooks say after [`RENAME`].
pub const BROKEN_CALL: &str = "- app.py:4 price was renamed to cost";

pub fn indexed_project() -> Project {
    let project = Project::with(&[
        ("lib.py", "def price(item):\n    return 3\n"),
        ("app.py", "from lib import price\n\ndef checkout():\n    return price('tea')\n"),
        ("other.py", "def greet():\n    return 'hello'\n"),
        ("migrations/001_init.sql", "CREATE TABLE item (name TEXT);\n"),
        ("locale/de.po", "msgid \"Cart\"\nmsgstr \"Korb\"\n"),
        ("templates/cart.html", "<p>{{ total }}</p>\n"),
    ])
    .committed();
    project.text(&["index"]);
    project
}

/// Runs a hook, and returns its reply, which is null if it printed nothing.
pub fn reply_to(project: &Project, event: &str, host: &str, payload: &Value) -> Value {
    let mut command = project.command(&["hook", event, "--host", host]);
    let output = Output::given(command.current_dir(project.outside("home")), payload.to_string());
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    if output.stdout.is_empty() {
        Value::Null
    } else {
        serde_json::from_str(&output.stdout).unwrap()
    }
}

/// Runs a command that no hook is told of.
pub fn run_in(project: &Project, folder: &Path, command: &str) {
    Output::of(project.program("sh").args(["-c", command]).current_dir(folder)).success();
}

#[derive(Clone)]
pub struct Session<'p> {
    pub project: &'p Project,
    pub id: &'static str,
    pub subagent: Option<&'static str>,
    pub folder: PathBuf,
}

impl<'p> Session<'p> {
    pub fn start(project: &'p Project, id: &'static str) -> Self {
        let session = Self { project, id, subagent: None, folder: project.root.clone() };
        session.hook("start", json!({ "hook_event_name": "SessionStart", "source": "startup" }));
        session
    }

    pub fn subagent(&self, id: &'static str) -> Self {
        Self { subagent: Some(id), ..self.clone() }
    }

    pub fn prompt(&self) {
        self.hook("prompt", json!({ "hook_event_name": "UserPromptSubmit", "prompt": "go on" }));
    }

    /// Runs a command, and returns what the hook after it says.
    pub fn run(&self, command: &str) -> String {
        run_in(self.project, &self.folder, command);
        self.after_tool("Bash", json!({ "command": command }))
    }

    pub fn after_tool(&self, tool: &str, input: Value) -> String {
        let fields =
            json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input });
        let reply = self.hook("tool", fields);
        reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or("").to_owned()
    }

    /// Why the agent is held back, if it is.
    pub fn end_turn(&self) -> String {
        let event = if self.subagent.is_some() { "SubagentStop" } else { "Stop" };
        let reply =
            self.hook("stop", json!({ "hook_event_name": event, "stop_hook_active": false }));
        if reply.is_null() { String::new() } else { plain(&reply["reason"]) }
    }

    fn hook(&self, event: &str, mut payload: Value) -> Value {
        payload["session_id"] = json!(self.id);
        payload["cwd"] = json!(self.folder);
        if let Some(subagent) = self.subagent {
            payload["agent_id"] = json!(subagent);
        }
        reply_to(self.project, event, "claude", &payload)
    }
}
