//! The templates, translations, settings and routes that may be unused.

use std::collections::BTreeSet;

use super::targets::{Name, NameKind};
use crate::error::Result;
use crate::index::Index;
use crate::lang::is_among;
use crate::store::query;
use crate::text::paths::{file_name, stem_of};

/// The folders in which a project overrides the templates of common libraries.
const LIBRARY_TEMPLATE_FOLDERS: &str = "admin registration layouts errors vendor";
/// Django's generic views derive a template's name from a model's and one of these.
const GENERIC_VIEW_SUFFIXES: [&str; 4] = ["_list", "_detail", "_form", "_confirm_delete"];

/// The first words of the settings that Django, Flask and Compose read themselves.
const FRAMEWORK_SETTING_WORDS: &str = "\
    ABSOLUTE ADMINS ALLOWED APPEND APPLICATION ASGI AUTH AUTHENTICATION CACHE CACHES COMPOSE CSRF \
    DATA DATABASE DATABASES DATE DATETIME DEBUG DECIMAL DEFAULT DISALLOWED EMAIL FILE FIRST \
    FIXTURE FORCE FORM FORMAT IGNORABLE INSTALLED INTERNAL LANGUAGE LANGUAGES LOCALE LOGGING LOGIN \
    LOGOUT MANAGERS MAX MEDIA MESSAGE MIDDLEWARE MIGRATION NUMBER PASSWORD PERMANENT PREFERRED \
    PREPEND PROPAGATE REMEMBER ROOT SECRET SECURE SEND SERVER SESSION SHORT SIGNING SILENCED SITE \
    STATIC STATICFILES STORAGES TASKS TEMPLATES TEST TESTING THOUSAND TIME TRAP TRUSTED USE WSGI X";

/// The names that no link leads to, without those that a library is likely to ask for.
pub fn unlinked(index: Index) -> Result<Vec<Name>> {
    let packages: Vec<String> = index.store.rows(query!("unused/packages"), [])?;
    let package_words = packages.iter().flat_map(|name| name.split(['-', '_', '/', '@', '.']));
    let package_words: BTreeSet<String> = package_words.map(str::to_lowercase).collect();
    // A library's settings and templates start with its name, as `CELERY_BROKER_URL` does.
    let starts_with_package = |key: &str| {
        let first_word = key.split(['_', '/', '.']).next().unwrap_or(key).to_lowercase();
        let nearest = package_words.range(first_word.clone()..).next();
        nearest.is_some_and(|word| word.starts_with(&first_word))
    };

    let mut names: Vec<Name> = index.store.rows(query!("unused/names"), [])?;
    names.retain(|name| match name.kind {
        NameKind::Setting | NameKind::Env => {
            let first_word = name.key.split('_').next().unwrap_or(&name.key);
            !starts_with_package(&name.key) && !is_among(first_word, FRAMEWORK_SETTING_WORDS)
        }
        NameKind::Template => {
            !starts_with_package(&name.key) && !is_conventional_template(&name.key)
        }
        // A route without a fixed segment is found by its place, as a home page is.
        NameKind::Route => {
            name.key.split('/').skip(1).any(|it| it.starts_with(char::is_alphanumeric))
        }
        // A template writes such a message as a block, with placeholders of its own syntax.
        NameKind::Translation => !name.key.contains("%("),
    });
    Ok(names)
}

fn is_conventional_template(key: &str) -> bool {
    let first_folder = key.split('/').next().unwrap_or(key);
    let is_error_page = file_name(key).starts_with(|c: char| c.is_ascii_digit());
    is_error_page
        || is_among(first_folder, LIBRARY_TEMPLATE_FOLDERS)
        || key.ends_with(".html")
            && GENERIC_VIEW_SUFFIXES.iter().any(|it| stem_of(key).ends_with(it))
}
