//! The reasons why something that no proven use reaches may still be needed.

/// A reason, with the place that gives it.
#[derive(Clone, Copy)]
pub struct Doubt {
    pub cause: Cause,
    pub file_id: i64,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Named,
    OnlyImported,
    ComputedName,
    LoadedWhole,
    HandedToLibrary,
    LibraryBase,
    Interface,
    Convention,
    NoMethodCalled,
    RunsOnLoad,
    PartlyRead,
    SeenToRun,
}

impl Cause {
    /// The reason as a row gives it. `place` is a path and a line.
    pub fn explain(self, place: &str) -> String {
        match self {
            Self::Named => format!("named at {place}"),
            Self::OnlyImported => format!("only imported or exported, at {place}"),
            Self::ComputedName => format!("a name is computed at {place}"),
            Self::LoadedWhole => format!("a whole module is loaded or passed on at {place}"),
            Self::HandedToLibrary => format!("its class is handed to a library at {place}"),
            Self::LibraryBase => format!("a base of the type at {place} may use it"),
            Self::Interface => format!("the method at {place} may satisfy a library's interface"),
            Self::Convention => format!("a library or a tool may find {place} by convention"),
            Self::NoMethodCalled => format!("a library may be what calls the class at {place}"),
            Self::RunsOnLoad => format!("loading the file runs the code at {place}"),
            Self::PartlyRead => format!("{place} could not be read whole"),
            Self::SeenToRun => format!("{place} was seen to run"),
        }
    }
}
