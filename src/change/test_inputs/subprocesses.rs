//! The tests that start one of the project's own programs in another process.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::node::CodeId;
use super::sources::{self, Among, Literal, LoadingLine, Source, ends_with_parts, without_anchor};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::store::query;
use crate::text::body::Lines;
use crate::text::paths::{child, extension_of, folders_above, stem_of};
use crate::text::pattern::{Pattern, pattern};

/// A test that starts a process has one of these.
const PROCESS_WORDS: [&str; 12] = [
    "subprocess",
    "pexpect",
    "runpy",
    "script_runner",
    "os.system",
    "child_process",
    "execa",
    "cross-spawn",
    "tinyexec",
    "CARGO_BIN_EXE",
    "cargo_bin",
    "Open3",
];
const SCRIPT_EXTENSIONS: [&str; 9] = ["", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "sh"];
/// A script in one of these is compiled from a source of its name.
const BUILD_FOLDERS: [&str; 3] = ["dist/", "build/", "out/"];
/// A longer line is data or minified code.
const MAX_LINE_BYTES: usize = 2000;

/// A source file, or a command that a manifest or a framework declares.
#[derive(Deserialize)]
struct Program {
    path: String,
    command: Option<String>,
    node: CodeId,
}

/// The lines of tests that start each program.
#[derive(Default)]
pub struct Launches {
    pub by_path: FxHashMap<String, Vec<LoadingLine>>,
    /// By the code that a command runs.
    pub by_handler: FxHashMap<CodeId, Vec<LoadingLine>>,
}

/// Programs by the name of the command, or by that of the file without its extension.
struct Programs<'p>(FxHashMap<&'p str, Vec<&'p Program>>);

pub fn launches(index: Index) -> Result<Launches> {
    let mut tests = sources::with_words(index, &PROCESS_WORDS, Among::Tests)?;
    tests.retain(|test| PROCESS_WORDS.iter().any(|word| test.text.contains(word)));
    let mut launches = Launches::default();
    if tests.is_empty() {
        return Ok(launches);
    }
    let all_programs: Vec<Program> = index.store.rows(query!("test_inputs/programs"), [])?;
    let programs = Programs::new(&all_programs);
    for test in &tests {
        for (program, line) in programs.started_by(test) {
            let lines = match program.command {
                Some(_) => launches.by_handler.entry(program.node).or_default(),
                None => launches.by_path.entry(program.path.clone()).or_default(),
            };
            lines.push(test.loading_line(line, Certainty::Possible));
        }
    }
    Ok(launches)
}

impl<'p> Programs<'p> {
    fn new(programs: &'p [Program]) -> Self {
        let mut by_name: FxHashMap<&str, Vec<&Program>> = FxHashMap::default();
        for program in programs {
            let name = program.command.as_deref().unwrap_or(stem_of(&program.path));
            by_name.entry(name).or_default().push(program);
        }
        Self(by_name)
    }

    /// Each program that a test's file names, with the line.
    fn started_by(&self, test: &Source) -> Vec<(&'p Program, u32)> {
        if extension_of(&test.file.path) == "rs" {
            return self.cargo_binaries(test);
        }
        let lines: Vec<&str> = test.text.lines().collect();
        let mut started = Vec::new();
        let mut previous_word = "";
        for literal in test.literals() {
            let line = lines.get(literal.line as usize - 1).copied().unwrap_or_default();
            if line.len() > MAX_LINE_BYTES || is_import(line, &literal) {
                continue;
            }
            for (position, word) in literal.words().enumerate() {
                let mut programs = self.scripts(word);
                if previous_word == "-m" || position == 0 && line.contains("run_module(") {
                    programs.extend(self.python_modules(word));
                } else if position == 0 {
                    programs.extend(self.named(word).filter(|program| program.command.is_some()));
                }
                started.extend(programs.into_iter().map(|program| (program, literal.line)));
                previous_word = word;
            }
        }
        started
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'p Program> {
        self.0.get(name).into_iter().flatten().copied()
    }

    /// The files whose paths end in `tail`.
    fn files(&self, tail: &str) -> Vec<&'p Program> {
        let files = self.named(stem_of(tail)).filter(|program| program.command.is_none());
        files.filter(|file| ends_with_parts(&file.path, tail)).collect()
    }

    fn python_modules(&self, module: &str) -> Vec<&'p Program> {
        let path = module.replace('.', "/");
        let of_package = self.files(&format!("{path}/__main__.py"));
        if of_package.is_empty() { self.files(&format!("{path}.py")) } else { of_package }
    }

    /// The files that a word such as `../bin/shop.js` may name.
    fn scripts(&self, word: &str) -> Vec<&'p Program> {
        let path = without_anchor(word);
        if !SCRIPT_EXTENSIONS.contains(&extension_of(path)) || !path.contains(['.', '/']) {
            return Vec::new();
        }
        let mut scripts = self.files(path);
        if let Some(built) = BUILD_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder)) {
            let module = built.rsplit_once('.').map_or(built, |(module, _)| module);
            for extension in ["ts", "js"] {
                scripts.extend(self.files(&format!("src/{module}.{extension}")));
            }
        }
        // A bare name such as `index.js` says too little if many files have it.
        if scripts.len() > 1 && !path.contains('/') {
            scripts.retain(|script| script.path == path || script.path.contains("bin/"));
        }
        scripts
    }

    fn cargo_binaries(&self, test: &Source) -> Vec<(&'p Program, u32)> {
        static BINARY: Pattern = pattern!(r#"(?:CARGO_BIN_EXE_|cargo_bin\w*!?\("?)([\w-]*)"#);
        let mut started = Vec::new();
        let lines = Lines::new(&test.text);
        for binary in BINARY.captures_iter(&test.text) {
            let name = &binary[1];
            let roots = [
                format!("src/bin/{name}.rs"),
                format!("src/bin/{name}/main.rs"),
                "src/main.rs".to_owned(),
            ];
            let folders = folders_above(&test.file.path);
            let mut paths = folders.flat_map(|folder| roots.iter().map(|root| child(folder, root)));
            let program =
                paths.find_map(|path| self.named(stem_of(&path)).find(|file| file.path == path));
            let line = lines.line_at(binary.get_match().start());
            started.extend(program.map(|program| (program, line)));
        }
        started
    }
}

/// Whether a string is what its line imports, and so runs in the test's own process.
fn is_import(line: &str, literal: &Literal) -> bool {
    let Some((before, _)) = line.split_once(literal.text) else { return false };
    let before = before.trim_end_matches(['"', '\'', '`', '(', ' ']);
    ["from", "import", "require", "require_relative", "mock"]
        .iter()
        .any(|end| before.ends_with(end))
}
