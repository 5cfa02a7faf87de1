//! The links of the paths and dotted names that may load a module, or a folder of them.

use super::doubt::Cause;
use super::graph::Node;
use super::graph::Strength::{Likely, Weak};
use super::source::{Source, Token};
use super::targets::{Family, Role, folder_and_stem, word_boundaries};
use crate::lang::is_among;
use crate::text::paths::{file_name, folder_of};
use crate::text::pattern::{Pattern, pattern};

/// Code that loads modules by paths that it computes or finds on the disk.
static LOADER: Pattern = pattern!(
    r"(import_module|__import__|import_string|walk_packages|spec_from_file_location",
    r"|import\.meta\.glob\w*|require\.context|[aA]uto[lL]oad\w*|requireAll)[(<,]",
    r#"|(?-u:\b)(import|require)\(\s*([^'"\s)]|['"][^'"]*['"]\s*\+)|\w\(require\)"#,
);
/// A line that works with paths, in which a plain word may be a folder.
static PATH_WORK: Pattern = pattern!(r"(?i-u)path|dir|folder|import|require|glob|load| / ");

const MODULE_EXTENSIONS: &str = "py js jsx mjs cjs ts tsx mts cts vue svelte";
/// The ways in which code names the folder that it is in.
const OWN_FOLDER: [&str; 7] =
    ["__dirname", "__path__", "__package__", "(__file__)", "`./$", "'./*", "\"./*"];

/// The line on which a file first loads a module whose path is not written out.
pub fn loader_line(source: &Source) -> Option<u32> {
    LOADER.find(source.text).map(|loader| source.line_at(loader.start()))
}

/// Links the modules that a path or a dotted name may lead to or through.
pub fn link_modules(source: &mut Source, token: &Token) {
    if source.has_resolved_import(token.line) {
        return;
    }
    let named = source.doubt(Cause::Named, token.line);
    let owner = source.owner_of(token.line);
    let parts: Vec<&str> = token.text.split(['/', '.']).collect();
    let follows_alias = source.text[..token.offset].ends_with(['@', '~', '$', '#']);
    let is_path = token.text.contains('/') && (follows_alias || !token.text.starts_with('/'));
    for (position, part) in parts.iter().enumerate() {
        let folder = position.checked_sub(1).map_or("", |previous| parts[previous]);
        let rest = &parts[position + 1..];
        let extension = rest.last().filter(|last| is_among(last, MODULE_EXTENSIONS));
        for module in source.targets.modules(part) {
            let is_python = module.dialect == "python";
            let is_in_folder = !folder.is_empty() && folder_and_stem(&module.path).0 == folder;
            let is_file_name =
                rest.len() <= 2 && extension.is_some_and(|&it| is_python == (it == "py"));
            // A JavaScript path may start with an alias, and may leave the extension out.
            let is_script =
                !is_python && is_path && file_name(&module.path).starts_with(file_name(token.text));
            let is_bare_name =
                token.is_whole_string && word_boundaries(token.text).next().is_some();
            // Python's own file is named to be run, and its dotted name to be imported.
            let is_imported = rest.is_empty() || !is_python;
            let target = if is_imported { Node::ExportsOf(module.id) } else { module.node() };
            if is_in_folder || is_file_name || is_script && folder.is_empty() {
                source.link(owner, target, Likely(named));
            } else if is_script || is_bare_name && parts.len() == 1 {
                source.link(owner, target, Weak(named));
            }
        }
    }
}

/// A document may tell people to run a file.
pub fn link_documented_module(source: &mut Source, token: &Token) {
    let path = token.text.trim_end_matches('.');
    for module in source.targets.modules(folder_and_stem(path).1) {
        if file_name(&module.path) == file_name(path) {
            let named = Weak(source.doubt(Cause::Named, token.line));
            source.link(source.owner_of(token.line), module.node(), named);
        }
    }
}

/// A string that ends with a folder's name may load all of that folder.
pub fn link_folder(source: &mut Source, token: &Token, has_loader: bool) {
    let after = &source.text[token.offset + token.text.len()..];
    // The globs in a tool's settings choose the files to check, and load none.
    let is_glob = after.starts_with('*') && !source.file.path.contains(".config.");
    let is_package_with_hole = token.text.ends_with('.') && after.starts_with(['{', '%']);
    if !(has_loader || is_glob || is_package_with_hole) || source.has_resolved_import(token.line) {
        return;
    }
    // The last part may be the start of a file's name, as in `plugins/load_`.
    let mut parts = token.text.rsplit(['/', '.']).filter(|part| !part.is_empty());
    let folder = parts.find(|part| !part.ends_with(['_', '-'])).unwrap_or("");
    let Some(group) = source.targets.find(Role::Folder(Family::of(source.file)), folder) else {
        return;
    };
    let next = after.trim_start_matches(['"', '\'']).trim_start();
    let has_next_part = next.starts_with("/ \"") || next.starts_with("/ '");
    let is_path = is_glob
        || is_package_with_hole
        || token.text.ends_with('/')
        || token.text.trim_end_matches('.').contains(['/', '.'])
        || token.is_whole_string && PATH_WORK.is_match(source.line_text(token.line));
    if is_path && !has_next_part {
        let loaded = Likely(source.doubt(Cause::LoadedWhole, token.line));
        source.link(source.owner_of(token.line), group, loaded);
    }
}

/// A loader on `line` that starts from its own place may load any module beside it.
pub fn link_own_folder(source: &mut Source, line: u32) {
    let family = Family::of(source.file);
    let statement = source.line_text(line);
    let is_relative = ["__name__", "\".", "'."].iter().any(|sign| statement.contains(sign));
    let names_own_folder = OWN_FOLDER.iter().any(|sign| source.text.contains(sign));
    let folder = file_name(folder_of(&source.file.path));
    if names_own_folder || is_relative && (family == Family::Python || statement.contains("./'")) {
        let loaded = Likely(source.doubt(Cause::LoadedWhole, line));
        source.mention(line, Role::Folder(family), folder, loaded);
    }
}
