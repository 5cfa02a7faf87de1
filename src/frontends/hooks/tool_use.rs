//! Which files an agent's tool has read or edited.

use serde_json::Value;

use super::shell;
use crate::guidance::HookEvent;

/// The tools of all hosts, in lower case.
const READING_TOOLS: [&str; 3] = ["read", "read_file", "view"];
const EDITING_TOOLS: [&str; 19] = [
    "apply_patch",
    "create",
    "create_file",
    "createfile",
    "delete",
    "edit",
    "edit_file",
    "edit_notebook_file",
    "editfiles",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "multiedit",
    "notebookedit",
    "replace",
    "replace_string_in_file",
    "str_replace_editor",
    "strreplace",
    "write",
    "write_file",
];
/// The names that hosts give to the fields of a tool's input.
const PATH_FIELDS: [&str; 5] = ["file_path", "filePath", "path", "absolute_path", "notebook_path"];
const LIST_FIELDS: [&str; 2] = ["files", "replacements"];
const COMMAND_FIELDS: [&str; 2] = ["command", "cmd"];
const PATCH_FIELDS: [&str; 3] = ["command", "patch", "input"];
const FOLDER_FIELDS: [&str; 4] = ["cwd", "workdir", "working_directory", "dir_path"];
/// The lines of Codex's patch format that name a file.
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// Returns `None` for a tool that neither reads nor edits files. Any tool that takes a command
/// counts as a shell.
pub fn event(tool_name: &str, input: &Value) -> Option<HookEvent> {
    let tool_name = tool_name.to_lowercase();
    let mut paths = paths_in(input);
    // Copilot's `str_replace_editor` reads too.
    let is_viewing = input["command"] == "view";
    if READING_TOOLS.contains(&tool_name.as_str()) || is_viewing {
        return Some(HookEvent::Read(paths));
    }
    let patched = patched_files(first_text(input, &PATCH_FIELDS).or(input.as_str()).unwrap_or(""));
    if EDITING_TOOLS.contains(&tool_name.as_str()) || !patched.is_empty() {
        paths.extend(patched);
        return Some(HookEvent::Edited(paths));
    }
    let command = first_text(input, &COMMAND_FIELDS).or(input.as_str())?;
    shell::event(command, first_text(input, &FOLDER_FIELDS))
}

fn first_text<'a>(input: &'a Value, fields: &[&str]) -> Option<&'a str> {
    fields.iter().filter_map(|field| input[field].as_str()).find(|text| !text.is_empty())
}

/// A tool of VS Code may take a list of paths, or of edits that each have one.
fn paths_in(input: &Value) -> Vec<String> {
    let mut paths = Vec::from_iter(first_text(input, &PATH_FIELDS));
    for item in LIST_FIELDS.iter().filter_map(|field| input[field].as_array()).flatten() {
        paths.extend(item.as_str().or(first_text(item, &PATH_FIELDS)));
    }
    paths.dedup();
    paths.into_iter().map(str::to_owned).collect()
}

fn patched_files(patch: &str) -> Vec<String> {
    let path_in = |line: &str| {
        let path = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
        Some(path.trim().to_owned())
    };
    patch.lines().filter_map(path_in).collect()
}
