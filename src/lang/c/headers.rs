//! Which file an `#include` names. The build's own search path is not known, so the nearest that fits is taken.

use std::cmp::Reverse;

use crate::lang::modules::{
    Files, Layout, Located, file_name, folder_of, folders_above, join, shared_folders,
};
use crate::lang::platform::Platforms;

/// A repository's own copy of one of these is for some special build, unless it is in the usual place.
const SYSTEM_HEADERS: &str = "assert ctype dirent dlfcn elf endian errno error fcntl float getopt inttypes io limits locale \
    malloc math memory poll pthread regex sched setjmp signal stdarg stdbool stddef stdint stdio stdlib string \
    strings termios time unistd wchar windows";

/// `written` has its quotes or angle brackets.
pub fn locate(written: &str, from: &str, _: &Layout, files: &mut dyn Files) -> Located {
    let (is_quoted, name) = (written.starts_with('"'), written.trim_matches(['"', '<', '>']));
    let candidates = files.named(file_name(name));
    let beside = join(folder_of(from), name).filter(|path| is_quoted && candidates.contains(&path.as_str()));
    if let Some(path) = beside {
        return Located::File(path);
    }
    let name = name.trim_start_matches("../").trim_start_matches("./");
    let is_system = !name.contains('.')
        || name.starts_with("sys/")
        || !name.contains('/')
            && SYSTEM_HEADERS.split(' ').any(|system| name.strip_suffix(".h") == Some(system));
    let platforms = Platforms::of(from);
    let rank = |path: &&str| {
        let root = path
            .strip_suffix(name)
            .filter(|root| root.is_empty() || root.ends_with('/'))?
            .trim_end_matches('/');
        let holder =
            if matches!(file_name(root), "include" | "inc" | "src") { folder_of(root) } else { root };
        let is_above = folders_above(from).any(|folder| folder == holder);
        let fits = *path != from && (is_quoted || !is_system || is_above && holder != root);
        fits.then(|| {
            (
                !is_above,
                Platforms::of(path).exceeds(platforms),
                Reverse(shared_folders(path, from)),
                path.len(),
            )
        })
    };
    let best = candidates.iter().filter_map(|path| Some((rank(path)?, path))).min();
    best.map_or(Located::Outside, |(_, path)| Located::File((*path).to_owned()))
}
