//! What the search for tests is told.

use serde::Deserialize;

/// The id of a symbol, or the negated id of a file, which stands for that file's top level.
pub type CodeId = i64;

/// Code that depends on other code without naming it.
#[derive(Deserialize)]
pub struct Dependent {
    pub node: CodeId,
    /// What it depends on.
    pub used: CodeId,
    pub dependence: Dependence,
}

/// A [`Dependent`] of some code that is known from the context.
pub struct User {
    pub node: CodeId,
    pub dependence: Dependence,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dependence {
    /// It is set-up, or other code that runs for every test in a scope.
    Scope,
    /// It runs as a part of a file that a runner loads before every test.
    SetupFile,
    /// Nothing uses it by name, so it was handed to other code.
    HandedOver,
    /// It lies in a file that supports the tests of a folder.
    Support,
    /// A test asks for the mock.
    Mock,
    /// The mock may stand in for a module that the code imports.
    PossibleMock,
    /// A test starts the program.
    Subprocess,
}

/// Code that a change affects directly.
#[derive(Clone, Copy, Deserialize)]
pub struct Start {
    pub node: CodeId,
    pub is_doubtful: bool,
}
