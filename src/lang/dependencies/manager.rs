//! The package managers whose manifests loom reads.

use serde::Serialize;

/// Its name is that of the ecosystem that finds what it has installed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum PackageManager {
    Npm,
    Python,
    Go,
    Cargo,
    Composer,
}

impl PackageManager {
    const ALL: [Self; 5] = [Self::Npm, Self::Python, Self::Go, Self::Cargo, Self::Composer];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The name of the dialect whose code imports its packages.
    pub fn dialect(self) -> &'static str {
        match self {
            Self::Npm => crate::lang::typescript::TYPESCRIPT.dialect.name,
            Self::Python => "python",
            Self::Go => "go",
            Self::Cargo => "rust",
            Self::Composer => "php",
        }
    }

    pub fn of_dialect(dialect: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|manager| manager.dialect() == dialect)
    }

    /// Whether code may import what any manifest above it declares, and not only the nearest.
    pub fn inherits_dependencies(self) -> bool {
        !matches!(self, Self::Go | Self::Cargo)
    }

    /// One spelling for all the names that mean the same package.
    pub fn normalize(self, name: &str) -> String {
        match self {
            Self::Npm | Self::Go => name.to_owned(),
            Self::Python => name.to_lowercase().replace(['_', '.'], "-"),
            Self::Cargo => name.replace('_', "-"),
            Self::Composer => name.to_lowercase(),
        }
    }
}
