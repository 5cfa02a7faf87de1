//! Paths inside a repository, as text.
//!
//! A path is relative to the repository's root and has `/` between its parts on every platform.
//! The root itself is the empty string. Nothing here looks at the disk.

/// The folder that holds `path`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    let start = memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1);
    &path[start..]
}

/// A file's name without its last extension.
pub fn stem_of(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What follows the last dot of a file's name, as it is written. It is empty if there is no dot.
pub fn extension_of(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// How many folders, from the root down, hold both paths.
pub fn shared_folders(path: &str, other: &str) -> usize {
    let folders = folder_of(path).split('/');
    let other_folders = folder_of(other).split('/');
    folders.zip(other_folders).take_while(|(left, right)| left == right).count()
}

/// The folders that hold `path`, nearest first, ending with the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| {
        if folder.is_empty() { None } else { Some(folder_of(folder)) }
    })
}

/// Whether `path` is `folder` or lies under it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The rest of `path` after `folder`, if it lies under that folder.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The path of the entry called `name` in `folder`.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The path that `relative` leads to from `folder`, without `.` and `..`.
/// Returns `None` if it leaves the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
