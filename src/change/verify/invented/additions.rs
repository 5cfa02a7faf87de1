//! Whether other code may add a name to a library's module or class.
//!
//! This reads much text, but only for a name that is about to be stopped.

use regex::Regex;

use crate::change::dependencies::Installations;
use crate::change::verify::comparison::Comparison;
use crate::lang::dependencies::PackageManager;
use crate::resolve::{AbsentKind, AbsentName};
use crate::text::paths::{child, file_name, folders_above};

/// What a text must have to add a name, or to show that code expects it to be missing.
struct Signs {
    /// The name as a whole word.
    word: Regex,
    /// Setting the name on an object.
    assignment: Regex,
    /// Asking whether something has the name.
    test: Regex,
    /// Exporting the name from JavaScript, as people and bundlers write that.
    export: Regex,
}

impl Signs {
    fn of(name: &str) -> Option<Self> {
        let name = regex::escape(name);
        let any_of =
            |patterns: &[&str]| Regex::new(&patterns.join("|").replace("NAME", &name)).ok();
        Some(Self {
            word: any_of(&[r"(?:^|[^\w$])NAME(?:$|[^\w$])"])?,
            assignment: any_of(&[
                r"\.NAME\s*(?::[^=\n]*)?=[^=]",
                r#"(?:setattr|patch|patch\.object)\([^\n]*['".]NAME['"]"#,
            ])?,
            test: any_of(&[
                r#"(?:\bif\b|attr\()[^\n]*['"]NAME['"]"#,
                r#"['"]NAME['"]\s+(?:not\s+)?in\b"#,
            ])?,
            export: any_of(&[
                r"export\s*\{(?:[^}]*[\s,])?NAME\s*[,}]",
                r"export\s+(?:async\s+)?\w+\*?\s+NAME[^\w$]",
                r#"exports(?:\.|,\s*['"])NAME[^\w$]"#,
                r"\sNAME: \(\) => ",
            ])?,
        })
    }

    fn are_in_augmentation(&self, text: &str) -> bool {
        ["declare module", "declare global", "declare namespace"]
            .iter()
            .any(|start| text.contains(start))
            && self.word.is_match(text)
    }
}

pub fn may_be_added(
    comparison: &Comparison,
    installations: &Installations,
    manager: PackageManager,
    path: &str,
    absent: &AbsentName,
) -> bool {
    let Some(signs) = Signs::of(&absent.name) else { return true };
    if absent.kind == AbsentKind::NamedArgument {
        return comparison.text_after(path).is_some_and(|text| signs.test.is_match(&text));
    }
    is_added_by_repository(comparison, manager, absent, &signs)
        || is_added_by_own_package(installations, manager, absent, &signs)
        || (manager == PackageManager::Npm
            && is_added_by_plugin(installations, path, absent, &signs))
}

fn is_added_by_repository(
    comparison: &Comparison,
    manager: PackageManager,
    absent: &AbsentName,
    signs: &Signs,
) -> bool {
    let after = comparison.after;
    // A type guard that loom does not follow may have narrowed the value to any type.
    let may_be_narrowed = manager == PackageManager::Npm && absent.kind == AbsentKind::Member;
    after.paths().any(|path| {
        if after.language(path).is_none_or(|language| language.dialect.name != manager.dialect()) {
            return false;
        }
        let Some(text) = comparison.text_after(path).filter(|text| text.contains(&absent.name))
        else {
            return false;
        };
        signs.assignment.is_match(&text)
            || signs.test.is_match(&text)
            || signs.are_in_augmentation(&text)
            || (may_be_narrowed && after.declares_member(path, &absent.name))
    })
}

/// Whether a package that gives the owner some of its names may give it this one too.
fn is_added_by_own_package(
    installations: &Installations,
    manager: PackageManager,
    absent: &AbsentName,
    signs: &Signs,
) -> bool {
    let libraries = installations.overlay.libraries();
    absent.sources.iter().any(|(package, file)| {
        let mut folders =
            folders_above(file).filter(|folder| file_name(folder) == file_name(package));
        if manager == PackageManager::Python {
            // A package of one file has no folder, and the resolver has searched that file.
            let sets_it = |text: &str| signs.assignment.is_match(text);
            return folders
                .last()
                .is_some_and(|folder| libraries.may_have_source(folder, ".py", &sets_it));
        }
        let Some(folder) =
            folders.find(|folder| libraries.has_file(&child(folder, "package.json")))
        else {
            return true;
        };
        if absent.kind == AbsentKind::Member {
            // A subtype may have it, or a comment may say that it was left out.
            return libraries.may_have_source(folder, "ts", &|text| signs.word.is_match(text));
        }
        // Published declarations often leave out what is marked as internal.
        libraries.may_have_source(folder, "ts", &|text| signs.are_in_augmentation(text))
            || libraries.may_have_source(folder, "js", &|text| signs.export.is_match(text))
    })
}

/// Whether another package adds the name to a package's declarations. Such a plugin names its host
/// in its manifest.
fn is_added_by_plugin(
    installations: &Installations,
    path: &str,
    absent: &AbsentName,
    signs: &Signs,
) -> bool {
    let libraries = installations.overlay.libraries();
    let names_host = |text: &str| {
        let mut hosts = absent.sources.keys();
        hosts.any(|host| text.contains(&format!("{host}\"")))
    };
    let environments = installations.environments(PackageManager::Npm, path);
    let mut installed = environments.iter().flat_map(|packages| packages.values());
    installed.any(|other| {
        libraries.metadata(other, "package.json").is_some_and(|manifest| names_host(&manifest))
            && libraries
                .may_have_source(&other.folder, "ts", &|text| signs.are_in_augmentation(text))
    })
}
