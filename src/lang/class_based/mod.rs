//! One lowering for the languages of classes and packages: Go, Java, Kotlin, C, C++, C#, PHP, Ruby
//! and Swift.
//!
//! Such a language only says which `Construct` each kind of node is. Scopes, symbols, call sites
//! and what other files may look up are all made here. A language with frameworks also says what
//! each kind of node is worth, as a `Written`.

mod calls;
mod classes;
mod construct;
mod expressions;
mod functions;
mod packages;
mod rules;
mod shorthands;
mod values;
mod variables;
mod walker;
mod written;

pub use construct::*;
pub use rules::{FileSettings, LoweringRules, VisibleMembers};
pub use shorthands::*;
pub use written::{ValueRules, Written, WrittenArgument, unescape_single_quoted};

use crate::facts::Builder;
use walker::Walker;

impl LoweringRules {
    /// Lowers the file at `path`. An empty path stands for the language's stub.
    pub fn lower(&'static self, path: &str, file: Construct) -> Builder {
        let settings = FileSettings { is_stub: path.is_empty(), ..FileSettings::default() };
        self.lower_with(settings, file)
    }

    pub fn lower_with(&'static self, settings: FileSettings, file: Construct) -> Builder {
        let mut walker = Walker::new(self, settings);
        walker.lower_file(file);
        walker.builder
    }
}
