//! Which folder an import path is, and which files the default build takes.

use serde::{Deserialize, Serialize};

use crate::lang::modules::{Files, Layout, Located, Manifest, child, file_name, folders_above, join};
use crate::lang::platform::is_other_platform;
use crate::lang::{Node, conditions};

/// What a `go.mod` says. Every module in a repository can import every other, as in a workspace.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub path: String,
    /// Module paths, each with the folder that takes its place.
    replaced: Vec<(String, String)>,
}

impl Module {
    pub fn read(folder: &str, text: &str) -> Result<Manifest, String> {
        let lines = || text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
        let path = lines().find_map(|line| line.strip_prefix("module")).ok_or("it names no module")?;
        let replacement = |line: &str| {
            let (old, new) = line.trim_start_matches("replace").split_once("=>")?;
            let new = Some(new.trim()).filter(|new| new.starts_with('.'))?;
            Some((old.split_whitespace().next()?.to_owned(), join(folder, new)?))
        };
        let replaced = lines().filter_map(replacement).collect();
        Ok(Manifest::GoModule(Self { path: path.trim().trim_matches('"').to_owned(), replaced }))
    }
}

/// A package's name must have no dot, which would nest it.
pub fn package_of(folder: &str) -> String {
    format!("/{}", folder.replace('.', "\\"))
}

pub fn locate(import: &str, from: &str, layout: &Layout, files: &mut dyn Files) -> Located {
    let own = layout.above(from, "go.mod").next();
    let replaced = match own {
        Some((_, Manifest::GoModule(module))) => &module.replaced[..],
        _ => &[],
    };
    for module in [import].into_iter().chain(folders_above(import)) {
        let replacement = replaced.iter().find(|(old, _)| old == module).map(|(_, folder)| folder.as_str());
        let mut named =
            layout.named(module, from).filter(|(_, manifest)| matches!(manifest, Manifest::GoModule(_)));
        let root = replacement.or_else(|| Some(named.next()?.0));
        let folder = root.and_then(|root| join(root, import[module.len()..].trim_start_matches('/')));
        if let Some(folder) = folder.filter(|folder| files.has_folder(folder)) {
            return Located::Package(package_of(&folder));
        }
    }
    let vendored = child(own.map_or("", |(root, _)| root), &child("vendor", import));
    if files.has_folder(&vendored) { Located::Package(package_of(&vendored)) } else { Located::Outside }
}

/// The name that a package goes by unless its import says otherwise, as Go's own tools assume it.
pub fn assumed_name(import: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|number| number > 1))
    };
    let last = import.rsplit('/').find(|part| !is_version(part)).unwrap_or(import);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

pub fn is_in_default_build(path: &str, root: Node) -> bool {
    let stem = file_name(path).trim_end_matches(".go").trim_end_matches("_test");
    let mut suffixes = stem.split('_').skip(1).collect::<Vec<_>>().into_iter().rev();
    let is_for_other = match suffixes.next() {
        Some("amd64") => suffixes.next().is_some_and(is_other_platform),
        last => last.is_some_and(is_other_platform),
    };
    let comments = || root.parts().take_while(|node| node.is_comment()).map(Node::text);
    // In the older form, a comma means "and" and a space "or".
    let older = || {
        Some(
            comments()
                .find_map(|comment| comment.strip_prefix("// +build "))?
                .trim()
                .replace(' ', "||")
                .replace(',', "&&"),
        )
    };
    let constraint =
        comments().find_map(|comment| comment.strip_prefix("//go:build ")).map(str::to_owned).or_else(older);
    let is_set = |tag: &str| {
        Some(i64::from(matches!(tag, "linux" | "unix" | "amd64" | "cgo" | "gc") || tag.starts_with("go1")))
    };
    !is_for_other && constraint.is_none_or(|constraint| conditions::holds(&constraint, &is_set))
}
