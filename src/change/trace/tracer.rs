//! Running a command so that each Python and Node process that it starts records what it runs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::events::Trace;
use crate::error::{Error, Kind, Result};
use crate::repo::Repo;

/// The name and the text of each script that is loaded into the traced processes.
const SCRIPTS: [(&str, &str); 7] = [
    ("sitecustomize.py", include_str!("python/sitecustomize.py")),
    ("loom_caches.py", include_str!("python/loom_caches.py")),
    ("loom_recorder.py", include_str!("python/loom_recorder.py")),
    ("loom_runners.py", include_str!("python/loom_runners.py")),
    ("recorder.cjs", include_str!("node/recorder.cjs")),
    ("runners.cjs", include_str!("node/runners.cjs")),
    ("scripts.cjs", include_str!("node/scripts.cjs")),
];

pub struct TracedRun {
    pub trace: Trace,
    /// It is `None` if a signal ended the command.
    pub exit_status: Option<i32>,
}

/// Runs a program in the user's folder. Its output goes to standard error, so that it does not mix
/// with loom's answer.
pub fn run(repo: &Repo, program: &str, arguments: &[String]) -> Result<TracedRun> {
    let scripts = tempfile::tempdir().map_err(scratch_folder_error)?;
    let events = tempfile::tempdir().map_err(scratch_folder_error)?;
    for (name, text) in SCRIPTS {
        fs::write(scripts.path().join(name), text).map_err(scratch_folder_error)?;
    }
    let status = Command::new(program)
        .args(arguments)
        .current_dir(repo.resolve_user_path(""))
        .env("PYTHONPATH", python_path_with(scripts.path())?)
        .env("NODE_OPTIONS", node_options_with(&scripts.path().join("runners.cjs")))
        .env("LOOM_TRACED_ROOT", &repo.root)
        .env("LOOM_TRACE_FOLDER", events.path())
        .env_remove("LOOM_TRACED_SCOPE")
        .stdout(Stdio::from(io::stderr()))
        .status()
        .map_err(|cause| {
            Error::io(format_args!("run {program}"), cause)
                .with_hint("check the program's name, and that it is installed")
        })?;

    let trace = read_events(events.path()).map_err(scratch_folder_error)?;
    if trace.code.is_empty() {
        let message = format!("`{program}` ran none of the repository's code in Python or Node");
        return Err(Error::new(Kind::NotFound, message).with_hint(
            "Python is not traced if it is older than 3.8, or started with -I, -E or -S; for \
             other languages, use `loom coverage import`",
        ));
    }
    Ok(TracedRun { trace, exit_status: status.code() })
}

/// The user's `PYTHONPATH`, with `folder` in front.
fn python_path_with(folder: &Path) -> Result<OsString> {
    let mut folders = vec![folder.to_owned()];
    // An empty entry would put the current folder on the path, which an empty variable does not.
    if let Some(python_path) = env::var_os("PYTHONPATH")
        && !python_path.is_empty()
    {
        folders.extend(env::split_paths(&python_path));
    }
    env::join_paths(folders).map_err(scratch_folder_error)
}

/// The user's `NODE_OPTIONS`, after an option that loads `script`.
fn node_options_with(script: &Path) -> OsString {
    let escaped = script.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    let mut options = OsString::from(format!("--require \"{escaped}\" "));
    options.extend(env::var_os("NODE_OPTIONS"));
    options
}

fn read_events(folder: &Path) -> io::Result<Trace> {
    let mut trace = Trace::default();
    for entry in fs::read_dir(folder)? {
        let file = BufReader::new(File::open(entry?.path())?);
        trace.add_process(file.lines().map_while(io::Result::ok));
    }
    Ok(trace)
}

fn scratch_folder_error(cause: impl std::fmt::Display) -> Error {
    Error::io("use a scratch folder", cause)
        .with_hint("set TMPDIR to a folder that you can write to")
}
