//! Where the languages register their manifests.
//!
//! To add a kind of manifest, implement `ManifestContent` for the type that holds what it says, and
//! list that type in `manifest_kinds!`. The language's `manifest_reader` goes in `READER_FINDERS`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::compile_commands::CompileCommands;
use super::dialect::Dialect;
use super::modules::{Manifest, ManifestReader, Manifests};
use super::{c, csharp, go, outline, python, rust, typescript};
use crate::text::paths::file_name;

/// Gives the reader for a file name, if that is the name of one of a language's manifests.
type ReaderFinder = fn(&str) -> Option<ManifestReader>;

const READER_FINDERS: [ReaderFinder; 6] = [
    python::manifest_reader,
    rust::manifest_reader,
    go::manifest_reader,
    csharp::manifest_reader,
    typescript::manifest_reader,
    outline::dart::manifest_reader,
];

/// Defines what needs to know every kind of manifest: storing one, and finding its dialect.
macro_rules! manifest_kinds {
    ($($kind:ident($content:ty) of $language:path,)*) => {
        /// A manifest as it is read from the store.
        #[derive(Deserialize)]
        enum StoredManifest {
            $($kind(Box<$content>),)*
        }

        impl From<StoredManifest> for Manifest {
            fn from(stored: StoredManifest) -> Self {
                match stored {
                    $(StoredManifest::$kind(content) => Self::new(*content),)*
                }
            }
        }

        /// A manifest as it is compared, and as it is written to the store.
        #[derive(PartialEq, Serialize)]
        enum TypedManifest<'m> {
            $($kind(&'m $content),)*
        }

        impl Manifest {
            fn typed(&self) -> TypedManifest<'_> {
                $(if let Some(content) = self.content::<$content>() {
                    return TypedManifest::$kind(content);
                })*
                unreachable!("every `ManifestContent` is listed in `manifest_kinds!`")
            }

            /// The dialect whose modules this manifest describes.
            pub fn dialect(&self) -> &'static Dialect {
                match self.typed() {
                    $(TypedManifest::$kind(_) => $language.dialect,)*
                }
            }
        }
    };
}

// The store knows a kind by its position in this list, so a new kind goes last.
manifest_kinds! {
    Python(python::Project) of python::PYTHON,
    Package(typescript::Package) of typescript::TYPESCRIPT,
    Workspace(typescript::Workspace) of typescript::TYPESCRIPT,
    TsConfig(typescript::TsConfig) of typescript::TYPESCRIPT,
    Cargo(rust::Crate) of rust::RUST,
    GoModule(go::Module) of go::GO,
    GoWorkspace(go::Workspace) of go::GO,
    MsBuild(csharp::BuildFile) of csharp::CSHARP,
    Bundler(typescript::BundlerConfig) of typescript::TYPESCRIPT,
    Pubspec(outline::dart::Pubspec) of outline::dart::DART,
}

impl Manifest {
    /// How to read the file at `path`, if its name makes it a manifest.
    pub fn reader(path: &str) -> Option<ManifestReader> {
        let name = file_name(path);
        READER_FINDERS.iter().find_map(|find_reader| find_reader(name))
    }

    /// The paths that are manifests only because another manifest names them, with their readers.
    /// They need not exist. Once one has been read, it may name more.
    pub fn named_by(manifests: &Manifests) -> BTreeMap<String, ManifestReader> {
        typescript::named_configs(manifests, |path| Self::reader(path).is_some())
    }
}

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.typed() == other.typed()
    }
}

impl Serialize for Manifest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.typed().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Manifest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredManifest::deserialize(deserializer).map(Self::from)
    }
}

impl CompileCommands {
    /// The dialect of the files that the commands compile.
    pub fn dialect() -> &'static Dialect {
        c::C.dialect
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_manifest_is_stored_by_its_position_and_read_back() {
        let samples = [
            ("pyproject.toml", "", "python"),
            ("package.json", "{}", typescript::TYPESCRIPT.dialect.name),
            ("lerna.json", "{}", typescript::TYPESCRIPT.dialect.name),
            ("tsconfig.json", "{}", typescript::TYPESCRIPT.dialect.name),
            ("Cargo.toml", "", "rust"),
            ("go.mod", "module shop\n", "go"),
            ("go.work", "", "go"),
            ("Shop.csproj", "<Project></Project>", "csharp"),
            ("vite.config.ts", "", typescript::TYPESCRIPT.dialect.name),
            ("pubspec.yaml", "name: shop\n", "dart"),
        ];
        for (position, (path, text, dialect)) in samples.into_iter().enumerate() {
            let read = Manifest::reader(path).unwrap();
            let manifest = read("", text).unwrap();
            assert_eq!(manifest.dialect().name, dialect);

            let stored = postcard::to_stdvec(&manifest).unwrap();
            assert_eq!(usize::from(stored[0]), position, "{path}");
            assert_eq!(postcard::from_bytes::<Manifest>(&stored).unwrap(), manifest);
        }
    }
}
