//! Writing files so that no failure leaves half of one.

use std::fs::DirBuilder;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Creates or replaces a file in one step. A file that is replaced keeps its permissions.
pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    write_and_rename(path, text).map_err(|cause| {
        Error::io(format_args!("write {}", path.display()), cause.kind())
            .with_hint("check that its folder exists, and can be written to")
    })
}

fn write_and_rename(path: &Path, text: &str) -> io::Result<()> {
    stage_file(path, text.as_bytes())?.persist(path)?;
    Ok(())
}

/// Writes a temporary file beside `path` that can take its place, with its permissions.
pub(super) fn stage_file(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".loom-").suffix(".tmp");
    // A temporary file is private by default. A new file gets what the umask allows, as usual.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    if let Ok(replaced) = path.metadata() {
        file.as_file().set_permissions(replaced.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}

/// Writes a file, and makes any missing folder above it so that only its owner can open it.
pub fn write_privately(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_private_folder(folder).map_err(|cause| {
        Error::io(format_args!("write to {}", folder.display()), cause)
            .with_hint("set LOOM_HOME to a folder that you can write to")
    })?;
    replace_file(path, text)
}

/// Makes a folder, and any that is missing above it, so that only its owner can open it.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let ordinary = folder.path().join("ordinary");
        fs::write(&ordinary, "").unwrap();
        let path = folder.path().join("hook");
        replace_file(&path, "first").unwrap();
        assert_eq!(mode(&path), mode(&ordinary));

        fs::set_permissions(&path, Permissions::from_mode(0o750)).unwrap();
        replace_file(&path, "second").unwrap();
        assert_eq!(mode(&path), 0o750);
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
