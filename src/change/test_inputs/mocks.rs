//! The modules in `__mocks__` folders, which Jest and Vitest load in the place of others.

use super::node::{Dependence, User};
use super::sources::{self, Among, LoadingLine, ends_with_parts};
use crate::error::Result;
use crate::index::Index;
use crate::store::{named_params, query};
use crate::text::paths::{child, extension_of, file_name, folder_of, join};
use crate::text::pattern::{Pattern, pattern};

const MODULE_EXTENSIONS: [&str; 10] =
    ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "json"];

/// The code that gets the mock at `path`, if that is one.
pub fn users(index: Index, path: &str) -> Result<Vec<User>> {
    // With a factory as its second argument, a call does not load the folder's mock.
    static REQUEST: Pattern = pattern!(
        r#"(?x) \b(?:jest|vi|vitest) \s*\.\s* (?:mock|doMock|requireMock|importMock) (?:<[^()]*>)?
            \(\s* (?:import\(\s*)? ["'`]([^"'`\n]+)["'`] [\s,]* \)(?:\s*,\s*[^\s)])?"#
    );
    let Some((folder, name)) = path.rsplit_once("__mocks__/") else { return Ok(Vec::new()) };
    let folder = folder.trim_end_matches('/');
    let name = without_file_ending(name);
    let real_module = child(folder, name);
    let real_module = without_file_ending(&real_module);

    let mut users = Vec::new();
    for source in sources::with_words(index, &[file_name(real_module)], Among::AllCode)? {
        for request in REQUEST.captures_iter(&source.text) {
            let has_factory = !request[0].ends_with(')');
            let specifier = without_file_ending(request[1].trim_start_matches("node:"));
            if !has_factory
                && let Some(dependence) =
                    dependence_of(specifier, &source.file.path, name, real_module)
            {
                users.push(User { node: -source.file.id, dependence });
            }
        }
    }

    // Jest uses the mock of a package unasked. Its folder may be any root, such as `src`.
    let parameters = named_params! {":module": name, ":folder": folder_of(folder)};
    let importers: Vec<LoadingLine> =
        index.store.rows(query!("test_inputs/package_importers"), parameters)?;
    let holders = sources::holders(index, &importers)?;
    for holder in holders {
        users.push(User { node: holder.node, dependence: Dependence::PossibleMock });
    }
    Ok(users)
}

/// Whether a specifier that is written in a file means the mock called `name` for `real_module`.
fn dependence_of(
    specifier: &str,
    written_in: &str,
    name: &str,
    real_module: &str,
) -> Option<Dependence> {
    if specifier.starts_with('.') {
        let meant = join(folder_of(written_in), specifier)?;
        return if meant == real_module { Some(Dependence::Mock) } else { None };
    }
    if specifier == name {
        return Some(Dependence::Mock);
    }
    // The first part may be an alias for a folder, as in `@/services/weather`.
    let (_, after_alias) = specifier.split_once('/')?;
    if ends_with_parts(real_module, after_alias) { Some(Dependence::PossibleMock) } else { None }
}

/// A module's path without its extension and without `/index`, which a specifier may leave out.
fn without_file_ending(path: &str) -> &str {
    let extension = extension_of(path);
    let mut module = path;
    if MODULE_EXTENSIONS.contains(&extension) {
        module = &path[..path.len() - extension.len() - 1];
    }
    module.strip_suffix("/index").unwrap_or(module)
}
