//! The value of each setting, and its default.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// The settings of one repository, after all layers have been applied. The table of settings says
/// what each field is for.
#[derive(Clone)]
pub struct Settings {
    pub(super) include: Vec<String>,
    pub(super) exclude: Vec<String>,
    pub(super) languages: BTreeMap<String, String>,
    pub(super) max_file_bytes: u64,
    pub(super) history_commits: u64,
    pub(super) libraries: bool,
    pub(super) library_folders: Vec<String>,
    pub(super) environments: BTreeMap<String, String>,
    pub(super) facts_bytes: u64,
    pub(super) query_seconds: u64,
    pub(super) query_rows: u64,
    pub(super) db: Option<String>,
    pub(super) model: Option<String>,
    pub(super) model_url: Option<String>,
    pub(super) context_tokens: u64,
    pub(super) hybrid: bool,
    pub(super) embedding_model: Option<String>,
    pub(super) embedding_url: Option<String>,
    /// The file or variable that set each setting, by its name. A default has no entry.
    pub(super) sources: BTreeMap<&'static str, String>,
    /// A notice for the user about each entry of a settings file that was ignored.
    pub notices: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            include: Vec::new(),
            exclude: Vec::new(),
            languages: BTreeMap::new(),
            max_file_bytes: 4 << 20,
            history_commits: 5000,
            libraries: true,
            library_folders: Vec::new(),
            environments: BTreeMap::new(),
            facts_bytes: 2 << 30,
            query_seconds: 10,
            query_rows: 100_000,
            db: None,
            model: None,
            model_url: Some("http://localhost:11434".into()),
            context_tokens: 8192,
            hybrid: false,
            embedding_model: Some("nomic-embed-text".into()),
            embedding_url: None,
            sources: BTreeMap::new(),
            notices: Vec::new(),
        }
    }
}

impl Settings {
    pub fn include(&self) -> &[String] {
        &self.include
    }

    pub fn exclude(&self) -> &[String] {
        &self.exclude
    }

    /// Each pattern with the name of its language, sorted by pattern.
    pub fn languages(&self) -> Vec<(String, String)> {
        self.languages.clone().into_iter().collect()
    }

    pub fn max_file_bytes(&self) -> u64 {
        self.max_file_bytes
    }

    pub fn libraries(&self) -> bool {
        self.libraries
    }

    pub fn library_folders(&self) -> &[String] {
        &self.library_folders
    }

    /// The folder of the environment for the folder of each project.
    pub fn environments(&self) -> &BTreeMap<String, String> {
        &self.environments
    }

    pub fn history_commits(&self) -> usize {
        self.history_commits as usize
    }

    pub fn facts_bytes(&self) -> usize {
        self.facts_bytes as usize
    }

    pub fn query_time(&self) -> Duration {
        Duration::from_secs(self.query_seconds)
    }

    pub fn query_rows(&self) -> usize {
        self.query_rows as usize
    }

    /// The path of the database, if the user has chosen one.
    pub fn database(&self) -> Option<&Path> {
        self.db.as_deref().map(Path::new)
    }

    pub fn chat_model(&self) -> Option<&str> {
        non_blank(&self.model)
    }

    /// The address of the models' server. It is empty only if the user has set it so.
    pub fn model_url(&self) -> &str {
        non_blank(&self.model_url).unwrap_or("")
    }

    pub fn context_tokens(&self) -> usize {
        self.context_tokens as usize
    }

    pub fn is_hybrid(&self) -> bool {
        self.hybrid
    }

    /// The name of the embedding model. It is empty only if the user has set it so.
    pub fn embedding_model(&self) -> &str {
        non_blank(&self.embedding_model).unwrap_or("")
    }

    /// The address of the embedding model's server, which is `model_url` unless another is set.
    pub fn embedding_url(&self) -> &str {
        non_blank(&self.embedding_url).unwrap_or(self.model_url())
    }
}

fn non_blank(text: &Option<String>) -> Option<&str> {
    let text = text.as_deref()?.trim();
    if text.is_empty() { None } else { Some(text) }
}
