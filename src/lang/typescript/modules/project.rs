//! What one config means for imports, once all that it extends is taken into account.

use rustc_hash::FxHashSet;

use super::export_targets::ModuleResolution;
use super::globs::Glob;
use super::mappings::PathAlias;
use super::settings::Settings;
use super::tsconfig::SettingKey;
use crate::facts::Erasure;
use crate::text::paths::{child, file_name, folders_above, is_within};

const WILDCARDS: [char; 2] = ['*', '?'];

/// A config with all that it inherits. Its paths start at the repository's root.
pub struct Project {
    pub base_url: Option<String>,
    pub aliases: Vec<PathAlias>,
    pub resolution: Option<ModuleResolution>,
    pub custom_conditions: Vec<String>,
    pub types: Option<Vec<String>>,
    pub erasure: Erasure,
    /// The paths of the configs that it references.
    pub references: Vec<String>,
    pub outputs: Vec<BuildOutput>,
    files: FxHashSet<String>,
    include: Vec<FilePattern>,
    exclude: Vec<FilePattern>,
}

/// A folder that a config compiles into.
pub struct BuildOutput {
    pub folder: String,
    /// The folders that it may be compiled from, likeliest first.
    pub source_folders: Vec<String>,
}

/// An entry of `include` or `exclude`.
enum FilePattern {
    /// A file, or a folder with all that is under it.
    Path(String),
    Glob(Glob),
}

impl Project {
    pub fn new(settings: &Settings, references: Vec<String>) -> Self {
        let files = settings.path_list(SettingKey::Files);
        let include = match settings.path_list(SettingKey::Include) {
            Some(patterns) => patterns,
            None if files.is_some() => Vec::new(),
            // A config that lists nothing compiles its whole folder.
            None => vec![settings.folder.to_owned()],
        };
        let exclude = settings.path_list(SettingKey::Exclude).unwrap_or_default();
        let base_url = settings.path(SettingKey::BaseUrl);
        Self {
            aliases: settings.aliases(base_url.as_deref()),
            base_url,
            resolution: module_resolution(settings),
            custom_conditions: settings.list(SettingKey::CustomConditions).unwrap_or_default(),
            types: settings.list(SettingKey::Types),
            erasure: import_erasure(settings),
            references,
            outputs: build_outputs(settings, &include),
            files: files.into_iter().flatten().collect(),
            include: include.iter().map(|pattern| FilePattern::for_include(pattern)).collect(),
            exclude: exclude.iter().map(|pattern| FilePattern::new(pattern)).collect(),
        }
    }

    pub fn compiles(&self, path: &str) -> bool {
        self.files.contains(path) || (self.includes(path) && !self.excludes(path))
    }

    /// Whether `include` matches the file, whatever `exclude` says.
    pub fn includes(&self, path: &str) -> bool {
        self.include.iter().any(|pattern| pattern.matches(path))
    }

    /// Whether `exclude` matches the file or any folder above it.
    fn excludes(&self, path: &str) -> bool {
        let is_excluded = |path: &str| self.exclude.iter().any(|pattern| pattern.matches(path));
        is_excluded(path) || folders_above(path).any(is_excluded)
    }
}

impl FilePattern {
    fn new(pattern: &str) -> Self {
        if pattern.contains(WILDCARDS) {
            Self::Glob(Glob::with_only_wildcards(pattern))
        } else {
            Self::Path(pattern.to_owned())
        }
    }

    /// In `include`, a last part with no extension and no wildcard is a folder, as in `apps/*/src`.
    fn for_include(pattern: &str) -> Self {
        let last_part = file_name(pattern);
        let ends_with_folder = !last_part.contains('.') && !last_part.contains(WILDCARDS);
        if pattern.contains(WILDCARDS) && ends_with_folder {
            Self::new(&child(pattern, "**"))
        } else {
            Self::new(pattern)
        }
    }

    fn matches(&self, path: &str) -> bool {
        match self {
            Self::Path(folder) => is_within(path, folder),
            Self::Glob(glob) => glob.matches(path),
        }
    }
}

/// The value of `moduleResolution`, or else the one that `module` implies.
fn module_resolution(settings: &Settings) -> Option<ModuleResolution> {
    let choice = settings
        .choice(SettingKey::ModuleResolution)
        .or_else(|| settings.choice(SettingKey::Module))?;
    match choice.as_str() {
        "bundler" | "preserve" => Some(ModuleResolution::Bundler),
        "node" | "node10" => Some(ModuleResolution::Legacy),
        other if other.starts_with("node") => Some(ModuleResolution::Node),
        _ => None,
    }
}

fn import_erasure(settings: &Settings) -> Erasure {
    let unused_imports = settings.choice(SettingKey::ImportsNotUsedAsValues);
    let keeps_unused_imports = unused_imports.is_some_and(|choice| choice != "remove")
        || settings.is_enabled(SettingKey::VerbatimModuleSyntax)
        || settings.is_enabled(SettingKey::PreserveValueImports);
    if keeps_unused_imports {
        Erasure::Nothing
    } else if settings.is_enabled(SettingKey::EmitDecoratorMetadata) {
        Erasure::UnusedAsValueOrMetadata
    } else {
        Erasure::UnusedAsValue
    }
}

fn build_outputs(settings: &Settings, include: &[String]) -> Vec<BuildOutput> {
    let source_folders = match settings.path(SettingKey::RootDir) {
        Some(root) => vec![root],
        None => likely_source_folders(settings.folder, include),
    };
    let mut outputs = Vec::new();
    for key in [SettingKey::DeclarationDir, SettingKey::OutDir] {
        if let Some(folder) = settings.path(key) {
            outputs.push(BuildOutput { folder, source_folders: source_folders.clone() });
        }
    }
    outputs
}

/// Guesses at the root of the sources. Without `rootDir`, the compiler takes the deepest folder
/// that holds them all.
fn likely_source_folders(config_folder: &str, include: &[String]) -> Vec<String> {
    let mut folders = Vec::new();
    for pattern in include {
        let literal_length = pattern.find(WILDCARDS).unwrap_or(pattern.len());
        let folder = pattern[..literal_length].trim_end_matches('/');
        if folder != config_folder {
            folders.push(folder.to_owned());
        }
    }
    folders.push(child(config_folder, "src"));
    folders.push(config_folder.to_owned());
    folders
}
