//! What the text of a shell command suggests about the files that it touches.
//!
//! These are only hints. Whether a command has changed anything is seen from the files themselves.

use crate::guidance::{HookEvent, ShellCommand};

/// The programs that show a file to the agent. This is how Codex reads.
const READING_PROGRAMS: [&str; 6] = ["cat", "sed", "head", "tail", "nl", "bat"];
/// The other programs that only look.
const SEARCHING_PROGRAMS: [&str; 5] = ["ls", "grep", "rg", "wc", "pwd"];
/// The words after which a folder follows, as in `git -C ../other`.
const FOLDER_MARKERS: [&str; 3] = ["cd", "pushd", "-C"];
/// A command may hold a whole file, so only this many of its paths are looked at.
const MAX_PATHS: usize = 40;
const MAX_PATH_BYTES: usize = 1024;

/// Returns `None` for a command that neither shows a file nor can have changed one.
pub fn event(command: &str, folder: Option<&str>) -> Option<HookEvent> {
    let mut read_paths = Vec::new();
    let mut named_paths = Vec::new();
    let mut may_write = command.is_empty();
    for simple_command in command.split(['|', ';', '&', '\n']) {
        let words: Vec<&str> = simple_command.split_whitespace().map(unquoted).collect();
        let Some((program, arguments)) = words.split_first() else { continue };
        let writes = has_side_effect(simple_command) || edits_in_place(program, arguments);
        if !writes && READING_PROGRAMS.contains(program) {
            read_paths.extend(arguments.iter().copied().filter(|word| !word.starts_with('-')));
        } else if writes || !SEARCHING_PROGRAMS.contains(program) {
            may_write = true;
            named_paths.extend(paths_among(&words));
        }
    }

    let in_folder = |paths: Vec<&str>| -> Vec<String> {
        let paths = paths.into_iter().filter(|path| path.len() <= MAX_PATH_BYTES).take(MAX_PATHS);
        let folder = std::path::Path::new(folder.unwrap_or(""));
        paths.map(|path| folder.join(path).to_string_lossy().into_owned()).collect()
    };
    let read_paths = in_folder(read_paths);
    if may_write {
        let mut named_paths = in_folder(named_paths);
        named_paths.extend(folder.map(str::to_owned));
        return Some(HookEvent::Ran(ShellCommand { read_paths, named_paths }));
    }
    if read_paths.is_empty() { None } else { Some(HookEvent::Read(read_paths)) }
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\'', '(', ')', '>'])
}

/// Whether a command redirects its output to a file, or runs another command.
fn has_side_effect(simple_command: &str) -> bool {
    let text = simple_command.replace("2>/dev/null", "");
    text.contains(['>', '`']) || text.contains("$(")
}

fn edits_in_place(program: &str, arguments: &[&str]) -> bool {
    let is_in_place = |word: &&str| match word.strip_prefix("--") {
        Some(long_option) => long_option.starts_with("in-place"),
        None => word.starts_with('-') && word.contains(['i', 'I']),
    };
    program == "sed" && arguments.iter().any(is_in_place)
}

fn paths_among<'w>(words: &[&'w str]) -> Vec<&'w str> {
    let mut paths = Vec::new();
    for (previous, word) in words.iter().zip(words.iter().skip(1)) {
        let looks_like_path = word.contains(['/', '.']) && !word.starts_with('-');
        if looks_like_path || FOLDER_MARKERS.contains(previous) {
            paths.push(*word);
        }
    }
    paths
}
