//! Taking a part of a change, to tell who caused a problem when several people have edited.

use super::compare::Change;
use super::symbols;

impl Change {
    /// The paths of the changed files. A file that was renamed has both of its own.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths = Vec::new();
        for file in &self.files {
            paths.push(file.path());
            paths.extend(file.old_path().filter(|old_path| *old_path != file.path()));
        }
        paths
    }

    /// The change of some files alone. The others count as if they had always been as they are now.
    pub fn restricted_to(mut self, is_kept: impl Fn(&str) -> bool) -> Self {
        self.files.retain(|file| is_kept(file.path()) || file.old_path().is_some_and(&is_kept));
        self.symbols = symbols::compare(&self.files);
        self
    }
}
