//! The way by which a program names something outside the repository.

/// An import path, such as `os.path.join`. It is a chain, so that a step costs no copy of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ImportPath<'a> {
    /// A module or a package, by the text that imports it.
    Module(&'a str),
    /// A module of an installed package, which is where something is declared.
    Installed { package: &'a str, module: &'a str },
    /// A name that is used without naming its module.
    Global(&'a str),
    /// A name inside a module or a type.
    Member(&'a ImportPath<'a>, &'a str),
}

impl<'a> ImportPath<'a> {
    /// The module or type that it is inside of.
    pub fn owner(&self) -> Option<&'a Self> {
        match *self {
            Self::Member(owner, _) => Some(owner),
            Self::Module(_) | Self::Installed { .. } | Self::Global(_) => None,
        }
    }

    /// Its last part.
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Installed { module, .. } => module,
            Self::Module(name) | Self::Global(name) | Self::Member(_, name) => name,
        }
    }
}
