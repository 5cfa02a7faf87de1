//! How a language names what lies outside the repository.

use super::modules::Layout;

/// What gives an external name its package and its import path.
pub struct ExternalNaming {
    /// Names an external module, from the import's text and the path of the importing file.
    /// `None` if the text names nothing that could be installed, as a URL does.
    pub name_module: fn(&str, &str, &Layout) -> Option<ExternalModule>,
    /// The standard modules whose names can be used without naming the module. Each comes with
    /// those names, separated by white space.
    pub homes: &'static [(&'static str, &'static str)],
    /// The classes of the stub that stand only for themselves, separated by white space. Each
    /// other one also stands in for similar classes, so it does not tell what a value really is.
    pub exact_classes: &'static str,
    /// The members of the wrapper that a constructor may return in place of its own type, as
    /// `Regex::new` returns a `Result`. They are separated by white space.
    pub wrapper_members: &'static str,
}

/// A module of a dependency or of the standard library.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExternalModule {
    /// `None` for the standard library.
    pub package: Option<String>,
    /// One spelling for all that mean the module. Empty for the names that need no import.
    pub path: String,
}

impl ExternalNaming {
    /// The naming of a language whose external modules have no names.
    pub(super) const PLAIN: Self =
        Self { name_module: |_, _, _| None, homes: &[], exact_classes: "", wrapper_members: "" };

    /// The standard module that declares a name which is used without it.
    pub fn home_of(&self, name: &str) -> Option<&'static str> {
        let home = self.homes.iter().find(|(_, names)| is_listed(names, name));
        home.map(|&(module, _)| module)
    }

    pub fn is_exact_class(&self, name: &str) -> bool {
        is_listed(self.exact_classes, name)
    }

    pub fn is_wrapper_member(&self, name: &str) -> bool {
        is_listed(self.wrapper_members, name)
    }
}

impl ExternalModule {
    pub fn standard(path: &str) -> Self {
        Self { package: None, path: path.to_owned() }
    }

    pub fn in_package(package: &str, path: &str) -> Self {
        Self { package: Some(package.to_owned()), path: path.to_owned() }
    }

    /// A dotted module, whose package is its first part unless that is one of `standard_roots`.
    pub(super) fn by_first_part(path: &str, standard_roots: &str) -> Self {
        let root = first_part(path);
        if is_listed(standard_roots, root) {
            return Self::standard(path);
        }
        Self::in_package(root, path)
    }

    /// A namespace, which stands for its package because no import tells which one declares it.
    pub(super) fn namespace(path: &str, standard_roots: &str) -> Self {
        if is_listed(standard_roots, first_part(path)) {
            return Self::standard(path);
        }
        Self::in_package(path, path)
    }
}

fn first_part(path: &str) -> &str {
    path.split_once('.').map_or(path, |(first, _)| first)
}

/// Whether `name` is among words that are separated by white space.
pub fn is_listed(words: &str, name: &str) -> bool {
    // Searching is several times faster than splitting, and some lists have hundreds of words.
    let is_boundary = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_whitespace);
    let words = words.as_bytes();
    let is_whole_word = |start: usize| {
        is_boundary(words[..start].last()) && is_boundary(words.get(start + name.len()))
    };
    !name.is_empty() && memchr::memmem::find_iter(words, name).any(is_whole_word)
}
