//! A repository's root, its settings, and the paths that lead into it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::content::{Content, read_setting_file};
use super::environment::Environment;
use super::git_folders::{checkout_top, common_folder, git_folder};
use super::layout::{LOOM_FOLDER, SETTINGS_NAME};
use super::root;
use super::settings::Settings;
use super::writing::replace_file;
use crate::error::{Error, Kind, Result};
use crate::frameworks::RULES_FOLDER;

/// How often a write under `.loom/` is tried, since a `git clean` may be deleting that folder.
const MAX_WRITE_ATTEMPTS: u32 = 5;

/// The folder that loom indexes, with its settings. It need not be a git checkout.
#[derive(Clone)]
pub struct Repo {
    pub root: PathBuf,
    /// The user's current folder. Paths that they type are tried from here first.
    current_folder: PathBuf,
    pub settings: Settings,
    pub(super) environment: Environment,
}

impl Repo {
    /// The repository around `start`: the nearest folder with a `.git` or a `.loom`, or else
    /// `start` itself.
    pub fn discover(start: &Path, environment: Environment) -> Result<Self> {
        let current_folder = root::existing_folder(start)?;
        let root = root::around(&current_folder, &environment)?;
        let mut repo = Self { root, current_folder, settings: Settings::default(), environment };
        repo.reload_settings()?;
        Ok(repo)
    }

    /// Another project of the same user, if `root` is still the root of one.
    pub fn other_project(&self, root: &Path) -> Option<Self> {
        Self::discover(root, self.environment.clone()).ok().filter(|other| other.root == root)
    }

    pub fn reload_settings(&mut self) -> Result<()> {
        self.settings = Settings::load(self.loom_file(SETTINGS_NAME)?, &self.environment)?;
        Ok(())
    }

    /// This repository as it would be with another text in its settings file, or with no such file.
    pub fn with_settings(&self, text: Option<String>) -> Result<Self> {
        Ok(Self { settings: Settings::load(text, &self.environment)?, ..self.clone() })
    }

    /// Whether the root is the top of a git checkout, or lies inside one.
    pub fn is_in_git(&self) -> bool {
        checkout_top(&self.root).is_some()
    }

    /// Whether the root is in a checkout, or has been indexed. No other folder should be indexed
    /// unless the user asks for it.
    pub fn is_project(&self) -> bool {
        self.is_in_git() || self.root.join(LOOM_FOLDER).is_dir()
    }

    /// The folders that are not listed themselves, but whose files decide what is indexed.
    pub fn rule_folders(&self) -> impl Iterator<Item = PathBuf> {
        let info_folder = common_folder(&self.root).map(|common| common.join("info"));
        let loom_folder = self.root.join(LOOM_FOLDER);
        let frameworks_folder = loom_folder.join(RULES_FOLDER);
        let folders =
            [info_folder, git_folder(&self.root), Some(loom_folder), Some(frameworks_folder)];
        folders.into_iter().flatten().filter(|folder| folder.is_dir())
    }
}

/// The files under `.loom/` and under `$LOOM_HOME`.
impl Repo {
    /// A path under `.loom/`. It is refused if any part of it is a link.
    pub(super) fn loom_path(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(LOOM_FOLDER).join(name);
        let mut below_root = path.ancestors().take_while(|ancestor| *ancestor != self.root);
        let Some(link) = below_root.find(|ancestor| ancestor.is_symlink()) else { return Ok(path) };
        let message = format!("{} is a symbolic link, which could lead anywhere", link.display());
        Err(Error::new(Kind::Refused, message)
            .with_hint("remove the link; to keep the database elsewhere, set LOOM_DB"))
    }

    /// The text of a file under `.loom/`, if it is there.
    pub fn loom_file(&self, name: &str) -> Result<Option<String>> {
        read_setting_file(&self.loom_path(name)?)
    }

    /// Writes a file under `.loom/`, and any folders that it needs.
    pub fn write_loom_file(&self, name: &str, text: &str) -> Result<()> {
        let path = self.loom_path(name)?;
        let folder = path.parent().unwrap_or(&path);
        let write = || {
            fs::create_dir_all(folder).map_err(|cause| {
                Error::io(format_args!("write to {}", folder.display()), cause)
                    .with_hint("check that you can write to the repository's folder")
            })?;
            replace_file(&path, text)
        };
        for _ in 1..MAX_WRITE_ATTEMPTS {
            if write().is_ok() {
                return Ok(());
            }
        }
        write()
    }

    /// The names in a folder under `.loom/`, sorted. A folder that is missing has none.
    pub fn list_loom_folder(&self, folder: &str) -> Result<Vec<String>> {
        let Ok(entries) = fs::read_dir(self.loom_path(folder)?) else { return Ok(Vec::new()) };
        let mut names: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_unstable();
        Ok(names)
    }

    /// The SQL files in a folder under `.loom/`. Each is given as its path from `.loom/`, and its
    /// name without the extension.
    pub fn sql_files_in(&self, folder: &str) -> Result<Vec<(String, String)>> {
        let mut queries = Vec::new();
        for file in self.list_loom_folder(folder)? {
            if let Some((name, extension)) = file.rsplit_once('.')
                && extension.eq_ignore_ascii_case("sql")
            {
                queries.push((format!("{folder}/{file}"), name.to_owned()));
            }
        }
        Ok(queries)
    }

    pub fn database_path(&self) -> PathBuf {
        match self.settings.database() {
            Some(path) => self.current_folder.join(path),
            None => self.default_database_path(),
        }
    }

    fn default_database_path(&self) -> PathBuf {
        self.root.join(LOOM_FOLDER).join("db")
    }

    /// Whether the user has chosen where the database is.
    pub fn has_custom_database(&self) -> bool {
        self.settings.database().is_some()
    }

    /// Whether the database is at the one path where a stranger's folder could have put it.
    pub fn has_default_database(&self) -> bool {
        self.database_path() == self.default_database_path()
    }

    /// A path under `$LOOM_HOME`, unless the user has no such folder.
    pub fn data_path(&self, name: &str) -> Option<PathBuf> {
        Some(self.environment.data_folder.as_ref()?.join(name))
    }

    pub fn home_folder(&self) -> Option<&Path> {
        self.environment.home.as_deref()
    }

    /// The folder of the parsers that the user has installed. No repository has a say in it.
    pub fn parser_folder(&self) -> Option<PathBuf> {
        self.data_path("parsers")
    }
}

/// The paths that the user types.
impl Repo {
    /// Resolves a path from the user's current folder. It may lie anywhere.
    pub fn resolve_user_path(&self, path: &str) -> PathBuf {
        self.current_folder.join(path)
    }

    /// Reads a file that the user names, or standard input for `-`.
    pub fn input(&self, name: &str, max_bytes: u64) -> Result<Content> {
        Content::of_input(&self.current_folder, name, max_bytes)
    }

    /// The paths from the root that the user may mean: first as seen from their current folder,
    /// and then as seen from the root.
    pub fn spellings(&self, path: &str) -> Vec<String> {
        let path = path.replace('\\', "/");
        let mut spellings = Vec::new();
        for base in [&self.current_folder, &self.root] {
            if let Some(spelling) = self.relative(&base.join(&path))
                && !spellings.contains(&spelling)
            {
                spellings.push(spelling);
            }
        }
        spellings
    }

    /// An absolute path as the index spells it, if it lies under the root. It need not exist.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let mut normalized = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                normalized.pop();
            } else {
                normalized.push(component);
            }
        }
        let root = if normalized.starts_with(&self.root) {
            self.root.as_path()
        } else {
            // The path may be spelled through a link to the root.
            let leads_to_root =
                |ancestor: &&Path| ancestor.canonicalize().is_ok_and(|real| real == self.root);
            normalized.ancestors().find(leads_to_root)?
        };
        let below_root = normalized.strip_prefix(root).ok()?;
        let parts: Vec<&str> =
            below_root.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        Some(parts.join("/"))
    }
}
