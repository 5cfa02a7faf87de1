//! Whether a file belongs to an application or to a library, whose public API is an entry point.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::code::{Code, File};
use crate::context::source_of;
use crate::repo::Repo;
use crate::text::paths::{child, extension_of, file_name, folder_of, folders_above};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProjectKind {
    /// Nothing outside the repository imports it.
    Application,
    Library,
    /// No manifest tells. What is marked as exported counts as an API, and no file is unused.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub kind: ProjectKind,
    /// The folder of its manifest.
    pub folder: &'a str,
}

/// The files that show that a Python project is deployed rather than imported.
const PYTHON_DEPLOYMENT_FILES: [&str; 7] = [
    "manage.py",
    "wsgi.py",
    "asgi.py",
    "Procfile",
    "alembic.ini",
    "migrations/env.py",
    "docker/Dockerfile",
];
const JVM_APPLICATION_FILES: [&str; 3] = [
    "src/main/resources/application.properties",
    "src/main/resources/application.yml",
    "src/main/resources/application.yaml",
];

/// The fields of `package.json` that tell how a package is meant to be used.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NpmManifest {
    main: Option<IgnoredAny>,
    module: Option<IgnoredAny>,
    exports: Option<IgnoredAny>,
    #[serde(alias = "typings")]
    types: Option<IgnoredAny>,
    files: Option<IgnoredAny>,
    peer_dependencies: Option<IgnoredAny>,
    #[serde(default)]
    private: bool,
    #[serde(default)]
    scripts: FxHashMap<String, IgnoredAny>,
}

/// The project of each file that is fully resolved.
pub fn of_files<'a>(repo: &Repo, code: &'a Code) -> FxHashMap<i64, Project<'a>> {
    let layout = Layout::of(repo, code);
    let mut kinds: FxHashMap<(&str, &str), Option<ProjectKind>> = FxHashMap::default();
    let mut projects = FxHashMap::default();
    for file in code.files.values().filter(|file| file.is_resolved) {
        let mut project = Project { kind: ProjectKind::Unknown, folder: "" };
        for folder in folders_above(&file.path) {
            let entry = kinds.entry((&file.dialect, folder));
            if let Some(kind) = *entry.or_insert_with(|| layout.kind_at(&file.dialect, folder)) {
                project = Project { kind, folder };
                break;
            }
        }
        if is_internal_to_go_module(file) {
            project.kind = ProjectKind::Application;
        }
        projects.insert(file.id, project);
    }
    projects
}

fn is_internal_to_go_module(file: &File) -> bool {
    file.dialect == "go" && file.path.split('/').any(|part| part == "internal" || part == "cmd")
}

struct Layout<'a> {
    repo: &'a Repo,
    paths: FxHashSet<&'a str>,
    /// Each folder with each extension that a file in it has.
    extensions: FxHashSet<(&'a str, &'a str)>,
    /// The folders that hold a folder named `internal`.
    folders_with_internal: FxHashSet<&'a str>,
}

impl<'a> Layout<'a> {
    fn of(repo: &'a Repo, code: &'a Code) -> Self {
        let paths: FxHashSet<&str> = code.files.values().map(|file| file.path.as_str()).collect();
        let extensions = paths.iter().map(|path| (folder_of(path), extension_of(path))).collect();
        let folders = paths.iter().flat_map(|path| folders_above(path));
        let internal_folders = folders.filter(|folder| file_name(folder) == "internal");
        let folders_with_internal = internal_folders.map(folder_of).collect();
        Self { repo, paths, extensions, folders_with_internal }
    }

    /// The kind of the project whose manifest is in `folder`, if there is one.
    fn kind_at(&self, dialect: &str, folder: &str) -> Option<ProjectKind> {
        let has = |name: &str| self.paths.contains(child(folder, name).as_str());
        let has_any = |names: &[&str]| names.iter().any(|name| has(name));
        let has_extension = |extension| self.extensions.contains(&(folder, extension));
        let text_of = |name: &str| source_of(self.repo, &child(folder, name));
        let is_application = match dialect {
            "javascript" if has("package.json") => {
                return Some(npm_kind(&text_of("package.json")?));
            }
            "python" if has_any(&PYTHON_DEPLOYMENT_FILES) => true,
            "python" if has_any(&["setup.py", "setup.cfg", "PKG-INFO"]) => false,
            "python" if has("pyproject.toml") => {
                let manifest = text_of("pyproject.toml")?;
                !manifest.contains("[build-system]") || manifest.contains("package-mode = false")
            }
            // A module that keeps its own packages in `internal` offers the others.
            "go" if has("go.mod") => has("main.go") && !self.folders_with_internal.contains(folder),
            "rust" if has("Cargo.toml") => has("src/main.rs") && !has("src/lib.rs"),
            "ruby" if has_extension("gemspec") => false,
            "ruby" if has_any(&["config.ru", "config/routes.rb"]) => true,
            "php" if has("composer.json") => !is_composer_library(&text_of("composer.json")?),
            "csharp" if has_extension("csproj") => has("Program.cs"),
            _ if has_any(&JVM_APPLICATION_FILES) && dialect != "javascript" => true,
            _ => return None,
        };
        Some(if is_application { ProjectKind::Application } else { ProjectKind::Library })
    }
}

/// Composer publishes only a package that has a name.
fn is_composer_library(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Manifest {
        name: Option<IgnoredAny>,
        r#type: Option<String>,
    }
    let Ok(manifest) = serde_json::from_str::<Manifest>(text) else { return true };
    manifest.name.is_some() && manifest.r#type.as_deref() != Some("project")
}

fn npm_kind(text: &str) -> ProjectKind {
    let Ok(manifest) = serde_json::from_str::<NpmManifest>(text) else {
        return ProjectKind::Unknown;
    };
    let is_started =
        ["start", "dev", "serve"].iter().any(|&name| manifest.scripts.contains_key(name));
    let offers = [
        manifest.module,
        manifest.exports,
        manifest.types,
        manifest.files,
        manifest.peer_dependencies,
    ];
    // `npm init` writes `main` for applications too.
    let offers_main = manifest.main.is_some() && !manifest.scripts.contains_key("start");
    if offers_main || offers.iter().any(Option::is_some) {
        ProjectKind::Library
    } else if manifest.private || is_started {
        ProjectKind::Application
    } else {
        ProjectKind::Unknown
    }
}
