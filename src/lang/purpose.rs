//! What a file is for, which decides whether a name in it counts as a reference.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::detect::{FileClass, classify};
use super::locales::TranslationPath;
pub use super::locales::{is_locale_code, is_translation_path};
use super::origin::{Origin, origin};
use super::test_files::is_test;
use super::word_list::{is_among_ignoring_case, is_under};
use crate::text::paths::{extension_of, file_name};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Code, a template or settings, which the application reads and which must be up to date.
    Live,
    /// Messages in the language that they are first written in.
    SourceLocale,
    /// Messages in any other language, which may lag behind their source.
    OtherLocale,
    /// A file that no change can break: prose, a record of the past, a tool's output or binary
    /// data.
    Inert,
}

const BINARY_EXTENSIONS: &str = "\
    png jpg jpeg gif webp avif ico icns bmp tiff svg pdf woff woff2 ttf otf eot mo zip gz xz bz2 \
    tar jar whl so dll dylib a o exe class pyc wasm mp3 mp4 ogg wav webm mov db sqlite sqlite3 \
    bin";
/// Data, logs and the output of tools.
const RECORD_EXTENSIONS: &str = "\
    lock sum map log csv tsv jsonl ndjson snap patch diff har ipynb";
/// Formats that hold nothing but translations, and whose keys loom does not read.
const CATALOGUE_EXTENSIONS: &str = "po pot xlf xliff strings stringsdict";
const PROSE_EXTENSIONS: &str = "\
    md markdown rst adoc asciidoc org txt text rtf tex pod rdoc man 1 5 8";
/// The names of documents that have no extension.
const PROSE_NAMES: &str = "\
    changelog changes history news readme license licence copying authors notice todo";

const MIGRATION_FOLDERS: &str = "migrations migration migrate alembic changelog changelogs";
/// The folders of snapshots and recorded responses.
const RECORDING_FOLDERS: &str = "__snapshots__ cassettes vcr_cassettes testdata";
/// The folders that, among tests, hold their input.
const SAMPLE_FOLDERS: &str = "data fixtures samples files";
const TEMPLATE_FOLDERS: &str = "templates views layouts _includes";
const SETTINGS_WORDS: &str = "settings appsettings config configuration conf env";

/// Most of the files that are asked about have one of these, so they are looked up in a set.
static INERT_EXTENSIONS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lists = [BINARY_EXTENSIONS, RECORD_EXTENSIONS, CATALOGUE_EXTENSIONS];
    lists.iter().flat_map(|list| list.split(' ')).collect()
});

impl Purpose {
    /// The purpose of the file at `path`. `has_file` says whether the repository has another file.
    pub fn of(path: &str, has_file: impl Fn(&str) -> bool) -> Self {
        if is_inert(path) {
            return Self::Inert;
        }
        let Some(translation) = TranslationPath::parse(path) else { return Self::Live };
        for source in translation.possible_sources() {
            if source == path {
                break;
            }
            if has_file(&source) {
                return Self::OtherLocale;
            }
        }
        Self::SourceLocale
    }

    /// The purpose as the table of files stores it, which does not tell one locale from another.
    pub fn stored(path: &str) -> &'static str {
        match Self::of(path, |_| false) {
            Self::Live => "live",
            Self::SourceLocale | Self::OtherLocale => "translation",
            Self::Inert => "inert",
        }
    }
}

fn is_inert(path: &str) -> bool {
    INERT_EXTENSIONS.contains(extension_of(path).to_ascii_lowercase().as_str())
        || is_document(path)
        || is_bookkeeping(file_name(path))
        || is_migration(path)
        || is_test_data(path)
        || matches!(origin(path, ""), Origin::Vendored | Origin::Generated)
}

fn is_document(path: &str) -> bool {
    let extension = extension_of(path);
    let looks_like_prose = if extension.is_empty() {
        let name = file_name(path);
        let first_word = name.split(['.', '-', '_']).next().unwrap_or(name);
        is_among_ignoring_case(first_word, PROSE_NAMES)
    } else {
        is_among_ignoring_case(extension, PROSE_EXTENSIONS) && !is_under(path, TEMPLATE_FOLDERS)
    };
    // `CMakeLists.txt` looks like prose, and is a program.
    looks_like_prose && !is_program(path)
}

/// Whether a name is that of a lock file, a minified copy, or a list of paths for a tool.
fn is_bookkeeping(name: &str) -> bool {
    let is_ignore_list = name.starts_with('.') && name.ends_with("ignore");
    is_ignore_list
        || is_lock_file(name)
        || name.contains(".min.")
        || matches!(name, ".gitattributes" | "CODEOWNERS")
}

/// Whether a package manager writes this file, to record the versions that it chose.
pub fn is_lock_file(path: &str) -> bool {
    let name = file_name(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    match extension {
        "lock" | "lockb" | "lockfile" => true,
        "json" | "yaml" | "yml" | "hcl" | "toml" => {
            stem.ends_with("-lock") || stem.ends_with(".lock") || stem == "npm-shrinkwrap"
        }
        _ => matches!(name, "go.sum" | "go.work.sum" | "Package.resolved"),
    }
}

/// A migration is numbered or dated. That tells it from the code of a feature called "migrations".
pub fn is_migration(path: &str) -> bool {
    let name = file_name(path);
    if name.split('.').next() == Some("migrations") {
        return true;
    }
    if !is_under(path, MIGRATION_FOLDERS) {
        return false;
    }
    name_and_folder_name(path).any(is_numbered)
        || is_under(path, "versions")
        || name.contains("Snapshot")
}

fn is_numbered(name: &str) -> bool {
    name.trim_start_matches(['V', 'v']).starts_with(|c: char| c.is_ascii_digit())
}

fn is_test_data(path: &str) -> bool {
    if is_under(path, RECORDING_FOLDERS) {
        return true;
    }
    is_under(path, SAMPLE_FOLDERS) && is_test(path) && !is_program(path)
}

fn is_program(path: &str) -> bool {
    matches!(classify(path), FileClass::Source(language) if language.is_program())
}

/// The last two parts of a path.
fn name_and_folder_name(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').take(2)
}

/// Whether a file's name or folder says that it holds settings, which code reads through a library.
pub fn is_settings_path(path: &str) -> bool {
    let mut words = name_and_folder_name(path).flat_map(|name| name.split(['.', '_', '-']));
    !is_test(path) && words.any(|word| is_among_ignoring_case(word, SETTINGS_WORDS))
}

/// Whether a file holds the settings of a developer's tool, such as a linter or CI.
/// Most hidden files do.
pub fn is_tool_settings(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') && !name.starts_with(".env"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXPECTED: &[(&str, Purpose)] = &[
        ("src/lang/go/mod.rs", Purpose::Live),
        ("templates/mail.txt", Purpose::Live),
        ("CMakeLists.txt", Purpose::Live),
        ("app/migrations/runner.py", Purpose::Live),
        ("history.py", Purpose::Live),
        ("CHANGELOG", Purpose::Inert),
        ("notes.txt", Purpose::Inert),
        ("app/migrations/0002_add.py", Purpose::Inert),
        ("db/migrate/2024_add.rb", Purpose::Inert),
        ("yarn.lock", Purpose::Inert),
        (".gitignore", Purpose::Inert),
        ("locales/en-US.json", Purpose::SourceLocale),
        ("lang/en/auth.php", Purpose::SourceLocale),
        ("config/locales/devise.en.yml", Purpose::SourceLocale),
        ("i18n/de.json", Purpose::SourceLocale),
        ("locales/en-GB.json", Purpose::OtherLocale),
        ("lang/pt_BR/auth.php", Purpose::OtherLocale),
        ("config/locales/devise.de.yml", Purpose::OtherLocale),
        ("messages.properties", Purpose::Live),
        ("res/values/strings.xml", Purpose::Live),
        ("messages_de.properties", Purpose::OtherLocale),
        ("res/values-de/strings.xml", Purpose::OtherLocale),
    ];

    #[test]
    fn each_file_has_the_purpose_that_its_path_shows() {
        let has_file = |wanted: &str| EXPECTED.iter().any(|&(path, _)| path == wanted);
        for &(path, purpose) in EXPECTED {
            assert_eq!(Purpose::of(path, has_file), purpose, "{path}");
        }
    }
}
