//! Reads `go.mod` and `go.work`.

use serde::{Deserialize, Serialize};

use crate::lang::modules::{Manifest, ManifestContent, ManifestReader};
use crate::text::paths::join;

pub const MODULE_FILE: &str = "go.mod";
pub const WORKSPACE_FILE: &str = "go.work";

/// What a `go.mod` says.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub path: String,
    /// The modules that it requires, sorted by path.
    pub(super) required: Vec<Requirement>,
    pub(super) replacements: Vec<Replacement>,
}

impl Module {
    pub(super) fn requires(&self, module_path: &str) -> bool {
        self.requirement(module_path).is_some()
    }

    pub(super) fn requirement(&self, module_path: &str) -> Option<&Requirement> {
        let found = self.required.binary_search_by_key(&module_path, |required| &required.path);
        self.required.get(found.ok()?)
    }
}

/// `example.com/module v1.2.3`
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    pub path: String,
    pub version: String,
}

impl Requirement {
    /// The version is empty if none follows the path.
    fn parse(text: &str) -> Self {
        let version = text.split_whitespace().nth(1).map_or("", first_word);
        Self { path: first_word(text).to_owned(), version: version.to_owned() }
    }
}

impl ManifestContent for Module {
    fn package_name(&self) -> Option<&str> {
        Some(&self.path)
    }

    fn depends_on(&self, package: &str) -> bool {
        self.requires(package)
    }
}

/// What a `go.work` says.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    /// The folders of its modules.
    pub(super) members: Vec<String>,
    pub(super) replacements: Vec<Replacement>,
}

impl Workspace {
    pub(super) fn has_member(&self, folder: &str) -> bool {
        self.members.iter().any(|member| member == folder)
    }
}

impl ManifestContent for Workspace {}

/// `replace example.com/module => ../folder`
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub module: String,
    /// The only version that is replaced, if not all are.
    pub version: Option<String>,
    /// The module that takes its place. This is `None` if a folder does.
    pub substitute: Option<Requirement>,
    /// This is `None` if the replacement is not in the repository.
    pub folder: Option<String>,
}

pub fn manifest_reader(file_name: &str) -> Option<ManifestReader> {
    match file_name {
        MODULE_FILE => Some(read_module),
        WORKSPACE_FILE => Some(read_workspace),
        _ => None,
    }
}

/// The path on the `module` line of a `go.mod`.
pub fn declared_module_path(text: &str) -> Option<&str> {
    directive_arguments("module", text).into_iter().next().map(first_word)
}

fn read_module(folder: &str, text: &str) -> Result<Manifest, String> {
    let Some(path) = declared_module_path(text).map(str::to_owned) else {
        return Err("it has no `module` line".to_owned());
    };
    let mut required = Vec::new();
    for line in directive_arguments("require", text) {
        required.push(Requirement::parse(line));
    }
    required.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(Manifest::new(Module { path, required, replacements: replacements(folder, text) }))
}

fn read_workspace(folder: &str, text: &str) -> Result<Manifest, String> {
    let use_lines = directive_arguments("use", text);
    let members = use_lines.into_iter().filter_map(|line| join(folder, first_word(line))).collect();
    Ok(Manifest::new(Workspace { members, replacements: replacements(folder, text) }))
}

fn replacements(manifest_folder: &str, text: &str) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    for line in directive_arguments("replace", text) {
        let Some((original, substitute)) = line.split_once("=>") else { continue };
        let original = Requirement::parse(original);
        let substitute = Requirement::parse(substitute);
        let is_relative_path = substitute.path.starts_with('.');
        let is_module = !is_relative_path && !substitute.version.is_empty();
        replacements.push(Replacement {
            module: original.path,
            version: if original.version.is_empty() { None } else { Some(original.version) },
            folder: if is_relative_path { join(manifest_folder, &substitute.path) } else { None },
            substitute: if is_module { Some(substitute) } else { None },
        });
    }
    replacements
}

/// The arguments of each use of a directive, as in `require a v1` or each line of `require ( … )`.
pub fn directive_arguments<'t>(directive: &str, text: &'t str) -> Vec<&'t str> {
    let mut uses = Vec::new();
    let mut block_keyword = None;
    for line in text.lines() {
        let line = line.split_once("//").map_or(line, |(code, _comment)| code).trim();
        let (keyword, arguments) = match block_keyword {
            Some(keyword) => (keyword, line),
            None => {
                let keyword_end = line.find(|c: char| !c.is_ascii_alphabetic());
                line.split_at(keyword_end.unwrap_or(line.len()))
            }
        };
        match arguments.trim() {
            "" => {}
            "(" => block_keyword = Some(keyword),
            ")" => block_keyword = None,
            arguments if keyword == directive => uses.push(arguments),
            _ => {}
        }
    }
    uses
}

/// The first word, without the quotes that let it hold spaces.
pub fn first_word(text: &str) -> &str {
    let text = text.trim_start();
    let word = match text.strip_prefix(['"', '`']) {
        Some(quoted) => quoted.split(['"', '`']).next(),
        None => text.split_whitespace().next(),
    };
    word.unwrap_or(text)
}
