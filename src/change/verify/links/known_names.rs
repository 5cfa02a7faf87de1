//! Whether loom knows all the names that a use could mean, so that finding none says something.

use rustc_hash::FxHashSet;

use crate::index::overlay_links::LinkedKind;
use crate::link::NameKey;

/// If more than one use in this many led nowhere before the change, many names are unknown.
const USES_PER_DANGLING_USE: usize = 10;

pub struct KnownNames<'k> {
    /// The namespaces in which the repository declares a name after the change.
    namespaces: FxHashSet<&'k str>,
    are_uses_usually_linked: bool,
}

impl<'k> KnownNames<'k> {
    pub fn new(before: &LinkedKind, after: &'k LinkedKind) -> Self {
        let mut num_required = 0;
        let mut num_dangling = 0;
        for linked in &before.uses {
            if !linked.used.is_optional && !linked.key.has_holes() {
                num_required += 1;
                num_dangling += usize::from(linked.names.is_empty());
            }
        }
        // Where declaring is a mere custom, as for variables, only a use shows that it is kept.
        let needs_example = before.names.iter().any(|name| name.declaration.may_repeat);
        let has_evidence = !before.names.is_empty() && (num_required > 0 || !needs_example);
        Self {
            namespaces: after.names.iter().map(|name| namespace_of(&name.key)).collect(),
            are_uses_usually_linked: has_evidence
                && num_dangling * USES_PER_DANGLING_USE <= num_required,
        }
    }

    /// Whether the repository declares any name beside `key`. If not, a library may declare it.
    pub fn has_namespace_of(&self, key: &NameKey) -> bool {
        self.namespaces.contains(namespace_of(key))
    }

    /// Whether `key` would be among the declared names if it existed.
    pub fn would_have(&self, key: &NameKey) -> bool {
        self.are_uses_usually_linked && self.has_namespace_of(key)
    }
}

/// The first of several parts of a key, such as `admin` in `admin:index`, `admin/base.html` and
/// `GET /admin/users`. It is empty for a key of one part.
fn namespace_of(key: &NameKey) -> &str {
    let text = key.as_str();
    let path = text.split_once(" /").map_or(text, |(_, path)| path).trim_matches('/');
    path.split_once(['/', ':']).map_or("", |(first, _)| first)
}
