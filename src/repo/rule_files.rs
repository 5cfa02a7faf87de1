//! Reading a repository's own rule files.

use super::repository::Repo;
use crate::error::Result;
use crate::frameworks::{RULES_FOLDER, RuleFile, RuleSet};
use crate::lang::data::DATA;
use crate::lang::levels;

impl Repo {
    /// The rules for frameworks, with those in `.loom/frameworks/` as they are on disk now.
    pub fn rules(&self) -> Result<RuleSet> {
        let mut files = Vec::new();
        for file_name in self.list_loom_folder(RULES_FOLDER)? {
            // Editors keep their locks and backups in hidden files.
            if let Some((name, extension)) = file_name.rsplit_once('.')
                && extension.eq_ignore_ascii_case("toml")
                && !name.starts_with('.')
                && let Some(text) = self.loom_file(&format!("{RULES_FOLDER}/{file_name}"))?
            {
                files.push(RuleFile { name: name.to_lowercase(), text });
            }
        }
        RuleSet::with_own_files(&files, |name| {
            name == DATA.name
                || levels()
                    .any(|(language, _)| language.name == name || language.dialect.name == name)
        })
    }
}
