//! Calls that run text as code, or hand it to a shell.
//!
//! A call is judged by what it resolves to. So `redis.eval(…)` and a project's own `exec` are
//! harmless, and `os.system` is found under any name that it is imported as.

use rustc_hash::FxHashMap;

use super::added_lines::{AddedLine, ScannedFile};
use crate::change::files::FileRole;
use crate::change::review::rules::Rule;
use crate::error::Result;
use crate::index::{Overlay, with_deep_stack};
use crate::resolve::{EdgeKind, Outcome};
use crate::text::pattern::{Pattern, pattern};

/// A file without any of these words makes no risky call, and need not be resolved.
static RISKY_WORD: Pattern =
    pattern!(r"\b(?:eval|exec|execSync|Function|system|popen|shell_exec|passthru)\b");
/// An `eval` that has no receiver, and is neither a definition, a symbol nor a variable.
static BARE_EVAL: Pattern = pattern!(r#"(?:^\s*|[=(,;{|&]\s*|\b(?:return|then|do)\s+)eval[\s(]"#);
static GLOBAL_THIS_EVAL: Pattern = pattern!(r"\bglobalThis\.eval\s*\(");
/// These are the usual ways to load a tool's settings and to parse options in a shell script.
static SHELL_IDIOM: Pattern = pattern!(r#"\beval\s+"?(?:\$\(|`|set\s)"#);
static SHELL_OPTION: Pattern = pattern!(r"(?:^|[(,{])\s*shell\s*(?:=\s*True|:\s*true)\b");
/// With its strings blanked, a call whose first argument is a literal has nothing in that place.
static LITERAL_ARGUMENT: Pattern = pattern!(r"\(\s+[,)]");

/// The calls on the added lines of the files that may make a risky one.
pub struct RiskyCalls<'c>(FxHashMap<(&'c str, u32), Vec<Callee>>);

#[derive(PartialEq)]
enum Callee {
    Evaluator,
    Shell,
    /// It is called `eval`, and is known to be something else than the language's own.
    OtherEval,
}

impl<'c> RiskyCalls<'c> {
    /// `overlay` is the repository as the change leaves it.
    pub fn find(overlay: &Overlay, files: &[ScannedFile<'c>]) -> Result<Self> {
        let mut calls = Self(FxHashMap::default());
        for file in files {
            if file.role == FileRole::Code && RISKY_WORD.is_match(file.text) {
                with_deep_stack(|| calls.add_calls_of(file, overlay))?;
            }
        }
        Ok(calls)
    }

    fn add_calls_of(&mut self, file: &ScannedFile<'c>, overlay: &Overlay) {
        let Some(resolved) = overlay.resolved(file.path) else { return };
        for call in resolved.edges.iter().filter(|edge| edge.kind == EdgeKind::Call) {
            let library_symbol =
                call.outcome.library_symbol().map(|id| &resolved.library_symbols[id.index()]);
            let known = library_symbol.and_then(|symbol| Callee::named(file, &symbol.path));
            let callee = match known {
                Some(callee) => callee,
                None if call.name == "eval" && call.outcome != Outcome::Unknown => {
                    Callee::OtherEval
                }
                None => continue,
            };
            self.0.entry((file.path, call.line)).or_default().push(callee);
        }
    }

    pub fn rules_broken_by(&self, file: &ScannedFile<'c>, line: &AddedLine) -> Vec<Rule> {
        let callees = self.0.get(&(file.path, line.number));
        let calls = |callee| callees.is_some_and(|callees| callees.contains(&callee));
        let mut rules = Vec::new();
        if calls(Callee::Evaluator) || (is_written_as_eval(file, line) && !calls(Callee::OtherEval))
        {
            rules.push(Rule::Eval);
        }
        let uses_shell = calls(Callee::Shell) || SHELL_OPTION.is_match(&line.code);
        if uses_shell && !has_constant_command(line) {
            rules.push(Rule::Shell);
        }
        rules
    }
}

impl Callee {
    /// What the function with this import path is, in the language of `file`.
    fn named(file: &ScannedFile, path: &str) -> Option<Self> {
        let language = file.language?;
        let is_javascript = matches!(language, "javascript" | "typescript" | "vue" | "svelte");
        match (language, path.trim_start_matches("node:")) {
            ("python", "eval" | "exec") | ("php", "eval") | ("ruby", "Kernel.eval") => {
                Some(Self::Evaluator)
            }
            (_, "eval" | "window.eval" | "Function") if is_javascript => Some(Self::Evaluator),
            ("python", "os.system" | "os.popen")
            | ("php", "exec" | "system" | "shell_exec" | "passthru" | "popen") => Some(Self::Shell),
            (_, "child_process.exec" | "child_process.execSync") if is_javascript => {
                Some(Self::Shell)
            }
            _ => None,
        }
    }
}

/// Whether a line calls the language's `eval` in a way that the resolver gives no identity to.
fn is_written_as_eval(file: &ScannedFile, line: &AddedLine) -> bool {
    match file.language {
        Some("ruby" | "r" | "julia") => BARE_EVAL.is_match(&line.code),
        Some("bash") => BARE_EVAL.is_match(&line.code) && !SHELL_IDIOM.is_match(line.text),
        _ => GLOBAL_THIS_EVAL.is_match(&line.code),
    }
}

fn has_constant_command(line: &AddedLine) -> bool {
    // PHP puts variables into a string without any brackets.
    LITERAL_ARGUMENT.is_match(&line.code) && !line.strings.contains('$')
}
