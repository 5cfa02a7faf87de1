//! Embeds the query files and the rule files, and fingerprints the code that derives the index.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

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

/// A Rust array with a `frameworks::built_in::Summary` of each framework's rule file.
fn framework_table() -> Result<String, Box<dyn Error>> {
    let mut table = String::from("[\n");
    for file in files_under(Path::new("src/frameworks"))? {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = file_name.strip_suffix(".toml")
            && name != "kinds"
        {
            let text = fs::read_to_string(&file)?;
            let document =
                DeTable::parse(&text).map_err(|error| format!("{}: {error}", file.display()))?;
            let document = DeValue::Table(document.into_inner());
            writeln!(table, "{},", framework_summary(name, &text, &document))?;
        }
    }
    Ok(table + "]")
}

fn framework_summary(name: &str, text: &str, document: &DeValue) -> String {
    let rules = field(document, "rule").and_then(DeValue::as_array).map_or(&[][..], |rules| rules);
    let mut languages = strings(field(document, "language"));
    for rule in rules {
        languages.extend(strings(field(rule.get_ref(), "language")));
    }
    let imports = strings(field(document, "imports"));
    let when = field(document, "when");
    let dependencies = strings(when.and_then(|when| field(when, "dependency")));
    let files = strings(when.and_then(|when| field(when, "file")));
    let kinds = field(document, "kinds").and_then(DeValue::as_table).into_iter().flatten();
    let kinds: Vec<_> = kinds.map(|(name, _)| name.get_ref()).collect();
    let has_file_rules = rules.iter().any(|rule| field(rule.get_ref(), "file").is_some());
    let generating_text = generating_text(text, rules);
    format!(
        "Summary {{ name: {name:?}, text: {text:?}, generating_text: {generating_text:?}, \
         languages: &{languages:?}, imports: &{imports:?}, when_dependencies: &{dependencies:?}, \
         when_files: &{files:?}, kinds: &{kinds:?}, has_file_rules: {has_file_rules} }}"
    )
}

/// A rule file's text without the rules that add nothing to facts. It is `None` if none is left.
fn generating_text(text: &str, rules: &[Spanned<DeValue>]) -> Option<String> {
    let ends = rules.iter().skip(1).map(|next| next.span().start).chain([text.len()]);
    let mut kept_rules = String::new();
    for (rule, end) in rules.iter().zip(ends) {
        let has_any = |keys: &[&str]| keys.iter().any(|key| field(rule.get_ref(), key).is_some());
        if has_any(&["define", "register", "alias", "auto_import"]) && !has_any(&["file", "export"])
        {
            kept_rules.push_str(&text[rule.span().start..end]);
        }
    }
    if kept_rules.is_empty() {
        return None;
    }
    let header = &text[..rules[0].span().start];
    Some(format!("{header}{kept_rules}"))
}

fn field<'v, 't>(table: &'v DeValue<'t>, key: &str) -> Option<&'v DeValue<'t>> {
    table.get(key).map(Spanned::get_ref)
}

/// The strings of a field that holds one, a list of them, or is not there.
fn strings<'v>(value: Option<&'v DeValue>) -> Vec<&'v str> {
    match value.and_then(DeValue::as_array) {
        Some(items) => items.iter().filter_map(|item| item.get_ref().as_str()).collect(),
        None => Vec::from_iter(value.and_then(DeValue::as_str)),
    }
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
