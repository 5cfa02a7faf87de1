//! What the traced processes write, and putting it together.
//!
//! Each process appends lines of JSON to a file of its own. Each line is an [`Event`].

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Deserialize;

/// What some code ran for.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// No test in particular, so that any may depend on it.
    Outside,
    /// The loading of the file at this path or, in a file of tests, all that runs between them.
    Module(String),
    /// A fixture, a set-up method or a cache, which runs once and serves later tests too.
    Shared(String),
    /// `names` has the test's classes or suites, and then its own name.
    Test { path: String, names: Vec<String> },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CodeKind {
    Function,
    /// The top level of a file, or the body of a class.
    TopLevel,
}

/// A piece of code, as the interpreter knows it.
#[derive(PartialEq, Eq, Hash, Deserialize)]
pub struct Code {
    pub kind: CodeKind,
    pub path: String,
    /// Python counts a function from its first decorator.
    pub line: u32,
    #[serde(default)]
    pub name: String,
}

/// The caller and the callee are positions in [`Trace::code`].
pub struct Call {
    pub caller: usize,
    pub line: u32,
    pub callee: usize,
}

/// An `id` means something only in the file that has it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Function {
        id: u64,
        #[serde(flatten)]
        code: Code,
    },
    Call {
        caller: u64,
        line: u32,
        callee: u64,
    },
    /// The scope ran these functions, and relied on what the scopes in `uses` ran.
    Ran {
        scope: Scope,
        functions: Vec<u64>,
        uses: Vec<Scope>,
    },
    /// A test has ended. It is complete if it passed, and nothing that it ran was missed.
    End {
        scope: Scope,
        is_complete: bool,
    },
}

#[derive(Default)]
pub struct ScopeRecord {
    /// Positions in [`Trace::code`].
    code: FxHashSet<usize>,
    uses: FxHashSet<Scope>,
    /// It is `None` until the scope ends. A test with parameters ends once for each.
    pub is_complete: Option<bool>,
}

/// What all the processes of a command saw.
#[derive(Default)]
pub struct Trace {
    pub code: IndexSet<Code, FxBuildHasher>,
    pub calls: Vec<Call>,
    pub scopes: FxHashMap<Scope, ScopeRecord>,
}

impl Trace {
    /// Adds the events of one process. A killed process leaves half a line, which is passed over.
    pub fn add_process(&mut self, lines: impl Iterator<Item = String>) {
        let mut positions = FxHashMap::default();
        for event in lines.filter_map(|line| serde_json::from_str(&line).ok()) {
            match event {
                Event::Function { id, code } => {
                    positions.insert(id, self.code.insert_full(code).0);
                }
                Event::Call { caller, line, callee } => {
                    if let Some(&caller) = positions.get(&caller)
                        && let Some(&callee) = positions.get(&callee)
                    {
                        self.calls.push(Call { caller, line, callee });
                    }
                }
                Event::Ran { scope, functions, uses } => {
                    let record = self.scopes.entry(scope).or_default();
                    record.code.extend(functions.iter().filter_map(|id| positions.get(id)));
                    record.uses.extend(uses);
                }
                Event::End { scope, is_complete } => {
                    let record = self.scopes.entry(scope).or_default();
                    record.is_complete = Some(is_complete && record.is_complete != Some(false));
                }
            }
        }
    }

    /// The code that some scopes ran, or relied on however indirectly.
    pub fn code_behind<'t>(&'t self, mut scopes: Vec<&'t Scope>) -> FxHashSet<usize> {
        let mut visited: FxHashSet<&Scope> = scopes.iter().copied().collect();
        let mut code = FxHashSet::default();
        while let Some(scope) = scopes.pop() {
            if let Some(record) = self.scopes.get(scope) {
                code.extend(&record.code);
                scopes.extend(record.uses.iter().filter(|used| visited.insert(used)));
            }
        }
        code
    }
}
