//! The names under which code imports a dependency.

use super::declared::Dependency;
use crate::lang::dependencies::PackageManager;
use crate::libraries::InstalledPackage;

const EXCEPTIONS: &str = include_str!("import_names.txt");
/// What the name of a distribution often has besides the name of its module.
const PYTHON_PREFIXES: [&str; 3] = ["python-", "django-", "py"];
const PYTHON_SUFFIXES: [&str; 4] = ["-python", "-py", "-binary", "-sdk"];
const NPM_TYPES_SCOPE: &str = "@types/";

pub struct ImportNames {
    manager: PackageManager,
    /// The modules that the dependency offers, with dots between their parts. In Go and JavaScript,
    /// each is the start of an import's text.
    modules: Vec<String>,
    /// Whether the names only follow from a custom, so that the true ones may differ.
    pub is_guess: bool,
    /// Whether it has only the types of those modules.
    pub has_only_types: bool,
}

impl ImportNames {
    pub fn of(dependency: &Dependency, installed: Option<&InstalledPackage>) -> Self {
        let Dependency { manager, key, .. } = dependency;
        let has_only_types = match manager {
            PackageManager::Npm => key.starts_with(NPM_TYPES_SCOPE),
            PackageManager::Python => key.starts_with("types-") || key.ends_with("-stubs"),
            _ => false,
        };
        let names =
            |modules, is_guess| Self { manager: *manager, modules, is_guess, has_only_types };
        match (manager, installed) {
            (PackageManager::Npm, _) => names(vec![package_typed_by(key)], false),
            (PackageManager::Go, _) => names(vec![key.clone()], false),
            (PackageManager::Python | PackageManager::Cargo, Some(installed))
                if !installed.import_names.is_empty() =>
            {
                names(installed.import_names.clone(), false)
            }
            _ if let Some(modules) = Self::well_known(key) => names(modules, false),
            (PackageManager::Python, _) => names(python_guesses(key), true),
            (PackageManager::Cargo, _) => names(vec![key.replace('-', "_")], true),
            (PackageManager::Composer, _) => names(vec![key.clone()], true),
        }
    }

    /// The modules of a package whose name does not tell them, if it is a well-known one.
    pub fn well_known(key: &str) -> Option<Vec<String>> {
        let mut lines = EXCEPTIONS.lines().filter(|line| !line.starts_with('#'));
        let modules = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(' '))?;
        Some(modules.split(' ').map(str::to_owned).collect())
    }

    /// Whether the dependency offers the module or the symbol with this import path.
    pub fn offer(&self, import_path: &str) -> bool {
        self.modules.iter().any(|module| {
            if self.manager == PackageManager::Composer && self.is_guess {
                return is_in_namespace_of(import_path, module);
            }
            let Some((start, rest)) = import_path.split_at_checked(module.len()) else {
                return false;
            };
            let has_start =
                start == module || (self.is_guess && start.eq_ignore_ascii_case(module));
            has_start && (rest.is_empty() || rest.starts_with(['.', '/']))
        })
    }

    /// Like `offer`, for the package of an external name. It tells `lodash.merge` from `lodash`.
    pub fn may_be_package(&self, package: &str) -> bool {
        match self.manager {
            PackageManager::Npm => self.modules.iter().any(|module| module == package),
            _ => true,
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.modules.iter().map(String::as_str)
    }
}

/// The package that `@types/scope__name` describes, which is `@scope/name`. Any other is itself.
fn package_typed_by(name: &str) -> String {
    let Some(typed) = name.strip_prefix(NPM_TYPES_SCOPE) else { return name.to_owned() };
    match typed.split_once("__") {
        Some((scope, name)) => format!("@{scope}/{name}"),
        None => typed.to_owned(),
    }
}

fn python_guesses(key: &str) -> Vec<String> {
    let mut names = vec![key];
    names.extend(PYTHON_PREFIXES.iter().filter_map(|prefix| key.strip_prefix(prefix)));
    names.extend(PYTHON_SUFFIXES.iter().filter_map(|suffix| key.strip_suffix(suffix)));
    let spellings = |name: &str| ["_", ".", ""].map(|separator| name.replace('-', separator));
    names.into_iter().flat_map(spellings).collect()
}

/// By custom, the classes of `symfony/http-kernel` start with `Symfony` and have `HttpKernel`.
fn is_in_namespace_of(import_path: &str, package: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let Some((vendor, project)) = package.split_once('/') else { return false };
    let path = letters(import_path);
    path.starts_with(&letters(vendor)) && path.contains(&letters(project))
}
