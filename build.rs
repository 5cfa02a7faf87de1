//! Embeds the query files, and fingerprints the code that derives the index.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// An index derived by any other version of these is built again.
const DERIVING: [&str; 8] =
    ["Cargo.lock", "schema", "src/facts", "src/lang", "src/resolve", "src/store", "src/repo", "src/index"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut hasher = DefaultHasher::new();
    // A crate that depends on this one may be built without its lock file.
    for source in DERIVING.into_iter().filter(|source| Path::new(source).exists()) {
        println!("cargo::rerun-if-changed={source}");
        for file in files_under(Path::new(source))? {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=LOOM_INDEX_VERSION={:016x}", hasher.finish());

    println!("cargo::rerun-if-changed=queries");
    let mut table = String::from("[\n");
    for file in
        files_under(Path::new("queries"))?.iter().filter(|file| file.parent() == Some(Path::new("queries")))
    {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        writeln!(
            table,
            r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/queries/{name}.sql"))),"#
        )?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("queries.rs"), table + "]")?;
    Ok(())
}

fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}
