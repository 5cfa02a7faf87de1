//! A throw-away repository, and the real binary run on it with a home of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::dump::dump_database;
pub use crate::support::output::{Output, assert_has, column, plain};
pub use crate::support::sources::{fenced_blocks, listing, sections, source_path};

const LOOM: &str = env!("CARGO_BIN_EXE_loom");

/// A command that brings the index up to date, as every question does, and changes nothing else.
const REFRESH: [&str; 2] = ["sql", "SELECT 1"];

/// The public views of the code, and the search terms, without ids.
const VIEW_ROWS: &str = "
    WITH place AS (SELECT id, path || ':' || line || ' ' || qualified_name AS name FROM symbols)
    SELECT json_array('file', path, language, lines, is_test, skipped, partial) AS row FROM files
    UNION ALL
    SELECT json_array('symbol', path, line, end_line, qualified_name, kind, signature, doc)
    FROM symbols
    UNION ALL
    SELECT json_array('import', path, line, module, target_path) FROM imports
    UNION ALL
    SELECT json_array('call', path, line, name, caller, callee, callee_path, callee_line,
                      resolution)
    FROM calls
    UNION ALL
    SELECT json_array('term', term, doc, cnt) FROM code_vocabulary
    UNION ALL
    SELECT json_array(e.kind, e.path, e.line, e.certainty, used.name, dependent.name)
    FROM impact_edges AS e
    LEFT JOIN place AS used ON used.id = e.symbol_id
    LEFT JOIN place AS dependent ON dependent.id = e.dependent_id
    ORDER BY 1";

/// A repository in a temporary folder, which is deleted when this is dropped.
pub struct Project {
    /// The folder that holds the repository and the home folder.
    scratch: TempDir,
    pub root: PathBuf,
}

impl Project {
    pub fn empty() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        fs::create_dir(scratch.path().join("home")).unwrap();
        Self { scratch, root }
    }

    /// A project with these paths and contents.
    pub fn with<P: AsRef<str>, T: AsRef<[u8]>>(files: &[(P, T)]) -> Self {
        let project = Self::empty();
        for (path, content) in files {
            project.write(path.as_ref(), content);
        }
        project
    }

    /// The repository that the examples in the help and the docs speak of.
    pub fn shop() -> Self {
        let fixture = fs::read_to_string(source_path("fixtures/shop.txt")).unwrap();
        Self::with(&sections(&fixture))
    }

    /// The same project, as a git repository with one commit.
    pub fn committed(self) -> Self {
        self.commit("Start");
        self
    }

    /// A path beside the repository.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces every `old` in a file, which must have at least one.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replace(old, new));
    }

    /// Removes a file, or a folder with all that it holds.
    pub fn remove(&self, path: &str) {
        let path = self.root.join(path);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.root.join(to).parent().unwrap()).unwrap();
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
    }

    /// A program that sees nothing of the user who runs the tests.
    pub fn program(&self, name: &str) -> Command {
        let mut search_path = vec![Path::new(LOOM).parent().unwrap().to_owned()];
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));

        let mut command = Command::new(name);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command.env("PATH", env::join_paths(search_path).unwrap());
        command.env("HOME", self.outside("home"));
        command.env("LOOM_HOME", self.outside("home/loom"));
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// loom with these arguments, not yet started.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = self.program(LOOM);
        command.args(words);
        command
    }

    /// Runs loom, which may fail.
    pub fn run(&self, words: &[&str]) -> Output {
        Output::of(&mut self.command(words))
    }

    /// Runs a line of `sh`, which must succeed, and returns what it prints.
    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        let output = Output::of(self.program("sh").args(["-c", line]));
        assert_eq!(output.status, 0, "{line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    #[track_caller]
    pub fn git(&self, words: &[&str]) -> String {
        let mut git = self.program("git");
        git.args(["-c", "init.defaultBranch=main"]).args(words);
        Output::of(&mut git).success()
    }

    /// Commits everything, making the repository first if need be.
    pub fn commit(&self, message: &str) {
        if !self.root.join(".git").exists() {
            self.git(&["init"]);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
    }

    /// Runs loom, which must succeed, and returns what it prints.
    #[track_caller]
    pub fn text(&self, words: &[&str]) -> String {
        self.run(words).success()
    }

    /// Runs `loom --json`, which must succeed, and returns its answer.
    #[track_caller]
    pub fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], words].concat())).unwrap()
    }

    /// The kind, message and hint of the error that a command must end in.
    #[track_caller]
    pub fn error(&self, words: &[&str]) -> String {
        Output::of(&mut self.command(&[&["--json"], words].concat())).error()
    }

    /// Each row of a statement, with `|` between its values.
    #[track_caller]
    pub fn sql(&self, statement: &str) -> Vec<String> {
        let answer = self.json(&["sql", statement, "--limit", "100000"]);
        let row_text = |row: &Value| {
            row.as_object().unwrap().values().map(plain).collect::<Vec<_>>().join("|")
        };
        answer["rows"].as_array().unwrap().iter().map(row_text).collect()
    }

    /// Adds a memory of a type, and returns its handle.
    #[track_caller]
    pub fn remember(&self, kind: &str, title: &str, options: &[&str]) -> String {
        let words = [&["memory", "add", "--type", kind, title], options].concat();
        plain(&self.json(&words)["handle"])
    }

    /// Runs `loom memory patch`, and returns its answer.
    #[track_caller]
    pub fn patch(&self, words: &[&str]) -> Value {
        self.json(&[&["memory", "patch"], words].concat())
    }

    /// The titles of the memories in force, sorted.
    #[track_caller]
    pub fn titles(&self) -> Vec<String> {
        self.sql("SELECT title FROM effective_memories ORDER BY title")
    }

    /// The files, in and beside the repository, that hold some text in any letter case.
    pub fn files_holding(&self, text: &str) -> String {
        Output::of(self.program("grep").args(["-rlia", text]).arg(self.scratch.path())).stdout
    }

    /// Brings the index up to date, and returns every row of it.
    #[track_caller]
    pub fn dump(&self) -> Vec<String> {
        self.text(&REFRESH);
        dump_database(&self.root.join(".loom/db"))
    }

    /// Every row of an index that is built from nothing. The project's index is left as it is.
    #[track_caller]
    pub fn dump_of_new_index(&self) -> Vec<String> {
        let elsewhere = TempDir::new().unwrap();
        let database = elsewhere.path().join("db");
        Output::of(self.command(&REFRESH).env("LOOM_DB", &database)).success();
        dump_database(&database)
    }

    /// What the index says of the code. Unlike [`Self::dump`] it has no hashes of content, so it
    /// can compare two projects whose files differ in ways that should not matter.
    #[track_caller]
    pub fn dump_views(&self) -> Vec<String> {
        self.sql(VIEW_ROWS)
    }
}
