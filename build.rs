//! Embeds the query files and the rule files, and fingerprints the code that derives the index.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The content of the index depends on these, so it is built again whenever one of them changes.
const INDEX_SOURCES: [&str; 12] = [
    "Cargo.lock",
    "schema",
    "src/text",
    "src/facts",
    "src/frameworks",
    "src/lang",
    "src/resolve",
    "src/link",
    "src/store",
    "src/repo",
    "src/libraries",
    "src/index",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-env=LOOM_INDEX_VERSION={:016x}", hash_index_sources()?);
    let output_folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output_folder.join("queries.rs"), query_table()?)?;
    fs::write(output_folder.join("frameworks.rs"), framework_table()?)?;
    Ok(())
}

fn hash_index_sources() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for source in INDEX_SOURCES {
        // A crate that depends on this one may be built without its lock file.
        if !Path::new(source).exists() {
            continue;
        }
        println!("cargo::rerun-if-changed={source}");
        for file in files_under(Path::new(source))? {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// A Rust array with the name and the text of each query file that is a command.
fn query_table() -> Result<String, Box<dyn Error>> {
    println!("cargo::rerun-if-changed=queries");
    let mut table = String::from("[\n");
    for file in files_under(Path::new("queries"))? {
        if file.starts_with("queries/internal") {
            continue;
        }
        let without_extension = file.strip_prefix("queries")?.with_extension("");
        let words: Vec<_> = without_extension.iter().map(|word| word.to_string_lossy()).collect();
        // `callers.sql` is `loom query callers`, and `memory/list.sql` is `loom memory list`.
        let command = match words.as_slice() {
            [name] => format!("query {name}"),
            _ => words.join(" "),
        };
        let path = format!("/queries/{}.sql", words.join("/"));
        let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))"#);
        writeln!(table, "({command:?}, {text}),")?;
    }
    Ok(table + "]")
}

/// A Rust array with the name and the text of each framework's rule file.
fn framework_table() -> Result<String, Box<dyn Error>> {
    let mut table = String::from("[\n");
    for file in files_under(Path::new("src/frameworks"))? {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = file_name.strip_suffix(".toml")
            && name != "kinds"
        {
            let path = format!("/src/frameworks/{file_name}");
            let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))"#);
            writeln!(table, "({name:?}, {text}),")?;
        }
    }
    Ok(table + "]")
}

/// The file at `path`, or all the files below that folder, sorted.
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
