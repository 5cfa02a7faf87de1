//! The folder of the project around a file that uses a framework.

use super::world::World;
use crate::facts::Key;
use crate::frameworks::When;
use crate::text::paths::{child, file_name, folders_above};

/// The nearest folder above `path` that shows one of the signs. Without any, it is the root.
/// The keys that decide it are added to `reads`.
pub fn project_root<'p>(
    world: &dyn World,
    signs: &When,
    path: &'p str,
    reads: &mut Vec<Key>,
) -> Option<&'p str> {
    if signs.is_empty() {
        return Some("");
    }
    reads.extend(signs.files.iter().map(|file| Key::file_named(file_name(file))));
    folders_above(path).find(|folder| {
        let depends_on = |name: &String| world.layout().has_dependency(folder, name);
        signs.dependencies.iter().any(depends_on)
            || signs.files.iter().any(|file| world.has_file(&child(folder, file)))
    })
}
