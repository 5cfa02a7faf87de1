//! Library paths: a mark, the name of an ecosystem, and an absolute path with `/` between its
//! parts.
//!
//! No path of a repository starts with the mark, and the helpers in `text::paths` work on both.

use std::path::{Component, Path, PathBuf, Prefix};

use crate::resolve::LIBRARY_MARK;

/// The library path of the file system's root, as one ecosystem sees it.
pub fn top_of(ecosystem: &str) -> String {
    format!("{LIBRARY_MARK}{ecosystem}")
}

/// The name of the ecosystem that a library path belongs to.
pub fn ecosystem_of(path: &str) -> Option<&str> {
    path.strip_prefix(LIBRARY_MARK)?.split('/').next()
}

/// The library path of an absolute path, below `top`. It is `None` for a path on a network share,
/// since looking there would reach the network.
pub fn from_system(top: &str, path: &Path) -> Option<String> {
    if !path.is_absolute() {
        return None;
    }
    let mut parts = vec![top.to_owned()];
    for component in path.components() {
        match component {
            Component::Prefix(prefix) => match prefix.kind() {
                Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                    parts.push(format!("{}:", char::from(letter)));
                }
                _ => return None,
            },
            Component::Normal(name) => parts.push(name.to_str()?.to_owned()),
            Component::ParentDir if parts.len() > 1 => parts.truncate(parts.len() - 1),
            Component::ParentDir | Component::RootDir | Component::CurDir => {}
        }
    }
    Some(parts.join("/"))
}

/// The absolute path that a library path stands for.
pub fn to_system(path: &str) -> PathBuf {
    let below_top = path.split_once('/').map_or("", |(_, rest)| rest);
    if !cfg!(windows) {
        return format!("/{below_top}").into();
    }
    // A drive without a separator would mean the current folder on that drive.
    let separator = if below_top.contains('/') { "" } else { "\\" };
    format!("{}{separator}", below_top.replace('/', "\\")).into()
}
