//! Turns the syntax of each language into facts, and finds where its modules live.
//!
//! A language only describes a file; it never evaluates one. What the resolver must know of a
//! language's behaviour is in its `Dialect`.
//!
//! The files here form three layers, and each imports only from the layers before it:
//!
//! 1. What the languages are built from: `syntax`, `symbols`, `modules`, `dialect`, `language` and
//!    other helpers.
//! 2. The languages, one folder each. A file's facts are made by "lowering" its syntax tree.
//! 3. What knows all the languages: `built_in` and `manifests`, where a new language is registered,
//!    and then `catalog`, `detect` and `extract`.

mod annotations;
mod built_in;
mod c;
mod catalog;
mod class_based;
mod closedness;
mod comments;
mod compile_commands;
mod components;
pub mod conditions;
mod control;
mod csharp;
pub mod data;
pub mod dependencies;
mod detect;
mod dialect;
mod escapes;
mod external_naming;
mod extract;
mod generated;
pub mod go;
mod identifiers;
mod jvm;
mod language;
mod lexer;
mod locales;
mod lowered;
mod manifests;
mod modules;
mod naming;
mod origin;
mod outline;
mod overrides;
#[cfg_attr(not(feature = "language-pack"), path = "pack/absent.rs")]
pub mod pack;
mod patterns;
mod php;
mod platform;
mod projects;
mod prose;
pub mod purpose;
mod python;
mod regions;
mod repair;
mod ruby;
mod rust;
mod swift;
mod symbols;
mod syntax;
mod templates;
mod test_blocks;
mod test_files;
mod tree_summary;
mod typescript;
mod word_list;

pub use built_in::projects;
pub use catalog::levels;
pub use compile_commands::CompileCommands;
pub use detect::{FileClass, classify, language_of_script, language_of_text};
pub use dialect::{Dialect, Enforcement, ImportCycles, StaticMembers};
pub use external_naming::ExternalModule;
pub use external_naming::is_listed;
pub use extract::ExtractedFile;
pub use identifiers::IdentifierRules;
pub use language::Language;
pub use lexer::{Spans, is_template};
pub use modules::{Files, Layout, Manifest, ManifestReader, Manifests, ModuleLocation};
pub use naming::is_capitalised;
pub use origin::{Origin, origin};
pub use overrides::Overrides;
pub use platform::{Platforms, is_other_platform};
pub use projects::{ProjectId, Projects, UsingKind};
pub use python::{
    is_project as is_python_project, is_stubbed_module as is_stubbed_python_module,
    module_at as python_module_at, pytest_settings_files, statement_depths,
    statement_lines as python_statement_lines,
};
pub use regions::Region;
pub use rust::registry as cargo;
pub use templates::template_names;
pub use test_files::is_test;
pub use typescript::modules as npm;
pub use word_list::is_among;
