//! The rule files that a host puts into its agent's context by itself.

use super::catalog::HOSTS;
use super::host::Scope;
use super::paths::Paths;
use super::rules::file_in_force;
use crate::repo::Repo;
use crate::text::paths::{folder_of, join};

/// No chain of `@` imports is followed through more files than this.
const MAX_IMPORTED_FILES: usize = 50;

/// The files of one repository that one host loads.
pub struct LoadedRuleFiles {
    /// Those that it loads from the start, with what they import.
    paths: Vec<String>,
    /// It loads a file whose path has one of these in it, once the agent works where that applies.
    path_parts: &'static [&'static str],
}

impl LoadedRuleFiles {
    pub fn of(repo: &Repo, host_name: &str) -> Self {
        let path_parts: &[&str] = match host_name {
            "claude" => &["/CLAUDE.md", "/CLAUDE.local.md", "/.claude/rules/"],
            "cursor" => &["/AGENTS.md", "/.cursor/rules/", "/.cursorrules"],
            "gemini" => &["/GEMINI.md"],
            "copilot" | "vscode" => &["/.github/copilot-instructions.md", "/.github/instructions/"],
            _ => &[],
        };
        let mut paths = root_files(repo, host_name);
        if matches!(host_name, "claude" | "gemini" | "qwen") {
            add_imports(repo, &mut paths);
        }
        Self { paths, path_parts }
    }

    pub fn contains(&self, path: &str) -> bool {
        let from_root = format!("/{path}");
        self.paths.iter().any(|loaded| loaded == path)
            || self.path_parts.iter().any(|part| from_root.contains(part))
    }
}

fn root_files(repo: &Repo, host_name: &str) -> Vec<String> {
    let Some(host) = HOSTS.iter().find(|host| host.name == host_name) else { return Vec::new() };
    if host.project.ranked_rule_files.is_empty() {
        return host.project.instruction_files.iter().map(|&path| path.to_owned()).collect();
    }
    let file = file_in_force(&Paths { repo: Some(repo), scope: Scope::Project }, host);
    Vec::from_iter(file.and_then(|file| repo.relative(&file)))
}

/// Adds the files that these name as `@path`, and those that they name in turn.
fn add_imports(repo: &Repo, paths: &mut Vec<String>) {
    for index in 0..MAX_IMPORTED_FILES {
        let Some(importer) = paths.get(index).cloned() else { return };
        let Some(text) = repo.text_of(&importer) else { continue };
        // A name in a block of code or between backticks is no import.
        let words = text.split('`').step_by(2).flat_map(str::split_whitespace);
        for name in words.filter_map(|word| word.strip_prefix('@')) {
            if let Some(path) = join(folder_of(&importer), name.trim_end_matches(['.', ',', ')']))
                && paths.len() < MAX_IMPORTED_FILES
                && !paths.contains(&path)
            {
                paths.push(path);
            }
        }
    }
}
