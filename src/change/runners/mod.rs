//! Which runner a project uses for a test, and how that runner is asked for it.
//!
//! The index offers *candidates*, which are whatever looks like a test. The module of each
//! ecosystem reads the project's settings to say whether its runner agrees, and how to name the
//! test. If the runner might not know a test's name, its class or file is named instead, because
//! running too much is better than running nothing.
//!
//! To add an ecosystem, implement [`TestFile`] and list it in [`Runners::open`].

mod abstract_classes;
mod block_filter;
mod block_tree;
mod candidate;
mod cargo;
mod checkout;
mod command;
mod dotnet;
mod go;
mod javascript;
mod jvm;
mod path_arguments;
mod php;
mod python;
mod ruby;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::index::Index;
use crate::text::pattern::{Pattern, pattern};
use candidate::TestFile;
pub use candidate::{Candidate, Selection};
use checkout::Checkout;
pub use command::{Invocation, commands};
pub use python::TestPattern;

/// Finds the runners of tests. It reads each settings file only once.
pub struct Runners<'a> {
    checkout: Checkout<'a>,
}

impl<'a> Runners<'a> {
    pub fn new(index: Index<'a>) -> Self {
        Self { checkout: Checkout::new(index) }
    }

    /// The names that the repository's settings make tests of, beyond the usual ones.
    pub fn custom_patterns(&self) -> Result<Vec<TestPattern>> {
        python::custom_patterns(&self.checkout)
    }

    /// The name of the runner of a JavaScript file, if it holds tests that loom can run.
    pub fn javascript_runner(&self, path: &str) -> Option<&'static str> {
        match javascript::select_file(&self.checkout, path) {
            Selection::Run(invocation) => Some(invocation.runner_name()),
            Selection::NoRunner | Selection::NotATest => None,
        }
    }

    /// One selection for each candidate, in their order.
    pub fn select(&self, candidates: &[Candidate]) -> Result<Vec<Selection>> {
        let mut files_by_path = FxHashMap::default();
        let mut selections = Vec::new();
        for candidate in candidates {
            let file = match files_by_path.entry(&candidate.path) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(self.open(&candidate.path, &candidate.language)?)
                }
            };
            let selection = match file.select(candidate)? {
                Selection::NotATest if self.has_gherkin_steps(candidate) => Selection::NoRunner,
                selection => selection,
            };
            selections.push(selection);
        }
        Ok(selections)
    }

    fn open<'r>(&'r self, path: &'r str, language: &str) -> Result<Box<dyn TestFile + 'r>> {
        let checkout = &self.checkout;
        Ok(match language {
            "python" => Box::new(python::PythonFile::open(checkout, path)),
            "javascript" | "typescript" => {
                Box::new(javascript::JavaScriptFile::open(checkout, path)?)
            }
            "go" => Box::new(go::GoFile::open(checkout, path)),
            "rust" => Box::new(cargo::RustFile::open(checkout, path)?),
            "java" | "kotlin" | "groovy" | "scala" => Box::new(jvm::JvmFile::open(checkout, path)),
            "csharp" => Box::new(dotnet::CSharpFile::open(checkout, path)),
            "php" => Box::new(php::PhpFile::open(checkout, path)),
            "ruby" => Box::new(ruby::RubyFile::open(checkout, path)?),
            _ => Box::new(Selection::NoRunner),
        })
    }

    /// Whether a candidate is a file that defines the steps of Gherkin scenarios. The scenarios are
    /// tests, although loom does not see them.
    fn has_gherkin_steps(&self, candidate: &Candidate) -> bool {
        static STEP: Pattern = pattern!(r#"(?m)^[\s*#@\[]*(Given|When|Then) ?[( ]@?["'/]"#);
        candidate.name.is_none() && STEP.is_match(&self.checkout.text(&candidate.path))
    }
}
