//! A request for declarations of libraries that are in sight without an import.

use strum::{EnumString, IntoStaticStr};

/// Where in its file such a declaration stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum AmbientPlace {
    Global,
    /// It is a whole module, and its name is the text that imports it.
    Module,
    /// It is inside a global namespace or such a module.
    Nested,
    /// It is added to a module that is declared elsewhere.
    Augmentation,
}

#[derive(Clone, Copy)]
pub struct AmbientQuery<'q> {
    pub place: AmbientPlace,
    pub name: &'q str,
    /// The library path of a file. Only that file and those that it refers to are searched.
    /// Without one, all that the importer's project loads is searched.
    pub start: Option<&'q str>,
}

impl<'q> AmbientQuery<'q> {
    /// The query as a subject for `World::library_providers`.
    pub fn to_subject(self) -> String {
        [self.place.into(), self.name, self.start.unwrap_or("")].join("\n")
    }

    pub fn from_subject(subject: &'q str) -> Option<Self> {
        let mut lines = subject.splitn(3, '\n');
        let place = lines.next()?.parse().ok()?;
        let name = lines.next()?;
        let start = lines.next().filter(|start| !start.is_empty());
        Some(Self { place, name, start })
    }
}
