//! Writing several edited files, either all of them or none.

use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::edited_file::EditedFile;
use crate::error::{Error, Kind, Result};
use crate::repo::repository::Repo;
use crate::repo::writing::stage_file;

/// The new content of a file, and a copy of the old, each ready to take the file's place.
struct StagedEdit {
    path: PathBuf,
    new: NamedTempFile,
    old: NamedTempFile,
}

impl Repo {
    /// Writes the files, unless one of them has changed since it was read.
    pub fn write_edits(&self, files: &[EditedFile]) -> Result<()> {
        // Whatever needs space or permission happens first, so that only renames are left.
        let staged: Vec<StagedEdit> =
            files.iter().map(|file| self.stage(file)).collect::<Result<_>>()?;
        for file in files {
            self.check_unchanged(file)?;
        }
        let mut replaced = Vec::new();
        for StagedEdit { path, new, old } in staged {
            if let Err(failure) = new.persist(&path) {
                let error = Error::io(format_args!("write {}", path.display()), failure.error);
                return Err(error.with_hint(restore(replaced)));
            }
            replaced.push((path, old));
        }
        Ok(())
    }

    fn stage(&self, file: &EditedFile) -> Result<StagedEdit> {
        let path = self.root.join(&file.path);
        let is_reached_without_links = path.canonicalize().is_ok_and(|real_path| real_path == path);
        if !is_reached_without_links {
            return Err(changed_meanwhile(file));
        }
        let stage = |bytes| {
            stage_file(&path, bytes).map_err(|cause| {
                Error::io(format_args!("write {}", file.path), cause.kind())
                    .with_hint("no file was changed; check that its folder can be written to")
            })
        };
        let new = stage(file.new.unredacted_bytes())?;
        let old = stage(file.old.unredacted_bytes())?;
        Ok(StagedEdit { path, new, old })
    }

    fn check_unchanged(&self, file: &EditedFile) -> Result<()> {
        match self.content_of(&file.path) {
            Some(content) if content.unredacted_bytes() == file.old.unredacted_bytes() => Ok(()),
            _ => Err(changed_meanwhile(file)),
        }
    }
}

fn changed_meanwhile(file: &EditedFile) -> Error {
    Error::new(Kind::Busy, format!("{} has changed since loom read it", file.path))
        .with_hint("no file was changed; run the command again")
}

/// Puts the old files back, and returns a hint that says how that went.
fn restore(replaced: Vec<(PathBuf, NamedTempFile)>) -> String {
    let mut left_changed = Vec::new();
    for (path, old) in replaced {
        if old.persist(&path).is_err() {
            left_changed.push(path.display().to_string());
        }
    }
    if left_changed.is_empty() {
        "no file was changed; check the file's permissions".to_owned()
    } else {
        format!("these files could not be changed back: {}", left_changed.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::facts::Position;
    use crate::repo::environment::Environment;
    use crate::repo::patch::edited_file::Replacement;

    #[test]
    fn nothing_is_written_if_the_last_file_has_changed_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let repo = Repo::discover(folder.path(), Environment::default()).unwrap();
        let files = ["a.py", "b.py"].map(|path| {
            fs::write(repo.root.join(path), "old = 1\n").unwrap();
            let position = Position { line: 1, column: 1 };
            let replacement = Replacement { position, old: "old".into(), new: "new".into() };
            EditedFile::new(path, repo.content_of(path).unwrap(), &[replacement]).unwrap()
        });
        fs::write(repo.root.join("b.py"), "old = 2\n").unwrap();

        assert!(repo.write_edits(&files).unwrap_err().is(Kind::Busy));
        assert_eq!(fs::read_to_string(repo.root.join("a.py")).unwrap(), "old = 1\n");
        assert_eq!(fs::read_to_string(repo.root.join("b.py")).unwrap(), "old = 2\n");
        assert_eq!(fs::read_dir(&repo.root).unwrap().count(), 2);
    }
}
