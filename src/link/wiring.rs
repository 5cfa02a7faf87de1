//! The full keys and the guards that mounts give to declarations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matches::{Declaration, GroupId, Guard, Guarded, Matches, Mount, Target, Versioning};
use super::name_key::{NameKey, is_path_kind};
use super::routes::{RouteIndex, RouteKey, join_paths};
use crate::lang::is_test;

/// Routers that are mounted in each other several times multiply. Past any of these limits, the
/// rest of a declaration's prefixes are shown as unknown.
const MAX_DEPTH: usize = 16;
const MAX_KEYS_PER_DECLARATION: usize = 64;
const MAX_STEPS_PER_DECLARATION: usize = 512;
const MAX_KEY_BYTES: usize = 1024;

/// One of the keys under which a declaration is known.
#[derive(Debug, Clone, PartialEq)]
pub struct FullName {
    /// The declaration's position in its file's matches.
    pub declaration: usize,
    pub key: NameKey,
    /// Its own guards and those of its groups, the outermost first.
    pub guards: Vec<Target>,
}

/// Something with the path of the file that it is written in.
struct InFile<'m, T> {
    item: &'m T,
    path: &'m str,
    is_in_test: bool,
}

/// How the groups of a repository are mounted and guarded.
#[derive(Default)]
pub struct Wiring<'m> {
    mounts: FxHashMap<GroupId, Vec<InFile<'m, Mount>>>,
    own_prefixes: FxHashMap<GroupId, InFile<'m, Mount>>,
    guards: FxHashMap<GroupId, Vec<InFile<'m, Guard>>>,
    roots: FxHashSet<GroupId>,
    /// The frameworks with an application outside the tests. Others are used as by a library, whose
    /// routers have no prefix to find.
    frameworks_with_root: FxHashSet<&'m str>,
}

impl<'m> Wiring<'m> {
    /// The files must be sorted by path.
    pub fn new(files: impl Iterator<Item = (&'m str, &'m Matches)>) -> Self {
        let mut wiring = Self::default();
        for (path, matches) in files {
            let is_in_test = is_test(path);
            for item in &matches.mounts {
                let mount = InFile { item, path, is_in_test };
                if item.is_own {
                    wiring.own_prefixes.insert(item.group, mount);
                } else {
                    wiring.mounts.entry(item.group).or_default().push(mount);
                }
            }
            for item in &matches.guards {
                if let Guarded::Group { group, .. } = item.guarded {
                    wiring.guards.entry(group).or_default().push(InFile { item, path, is_in_test });
                }
            }
            for root in &matches.roots {
                wiring.roots.insert(root.group);
                if !is_in_test {
                    wiring.frameworks_with_root.insert(&root.rule.framework);
                }
            }
        }
        wiring
    }

    /// The names that a file declares, in its order.
    pub fn names_of(&self, path: &str, matches: &Matches) -> Vec<FullName> {
        let is_in_test = is_test(path);
        let mut names = Vec::new();
        for (position, declaration) in matches.declarations.iter().enumerate() {
            let mut verb = None;
            let mut key = declaration.key.clone();
            if is_path_kind(&declaration.kind) {
                RouteKey { verb, path: key } = RouteKey::parse(&key);
            }
            let mut search = NameSearch {
                wiring: self,
                declaration,
                position,
                verb,
                is_in_test,
                visited: Vec::new(),
                steps: 0,
                names: Vec::new(),
            };
            let name = PartialName {
                unversioned_key: key.clone(),
                key,
                guards: declaration.guards.clone(),
                path,
                line: declaration.place.line,
            };
            search.enter(declaration.group, name);
            names.append(&mut search.names);
        }
        names
    }
}

/// A name on its way from its declaration up to an application.
struct PartialName<'p> {
    key: NameKey,
    /// The key without any version, which is what a mount's exceptions are compared with.
    unversioned_key: NameKey,
    guards: Vec<Target>,
    /// Where it was put into the group that it has reached.
    path: &'p str,
    line: u32,
}

/// The search for one declaration's names.
struct NameSearch<'c> {
    wiring: &'c Wiring<'c>,
    declaration: &'c Declaration,
    position: usize,
    verb: Option<String>,
    is_in_test: bool,
    /// The groups between the declaration and the current one, which must not come again.
    visited: Vec<GroupId>,
    steps: usize,
    names: Vec<FullName>,
}

impl<'c> NameSearch<'c> {
    fn enter(&mut self, group: Option<GroupId>, mut name: PartialName<'c>) {
        let Some(group) = group else { return self.finish(name) };
        if self.is_route() {
            name.guards.splice(0..0, self.guards_of(group, &name));
        }
        if let Some(mount) = self.wiring.own_prefixes.get(&group) {
            name = self.mounted(mount, &name);
        }
        self.visited.push(group);
        let mounts = self.mounts_of(group);
        if mounts.is_empty() {
            self.finish_at_top(group, name);
        } else {
            self.follow(&mounts, name);
        }
        self.visited.pop();
    }

    fn follow(&mut self, mounts: &[&InFile<'c, Mount>], name: PartialName) {
        for mount in mounts {
            self.steps += 1;
            if self.visited.len() > MAX_DEPTH
                || self.steps > MAX_STEPS_PER_DECLARATION
                || self.names.len() >= MAX_KEYS_PER_DECLARATION
                || name.key.as_str().len() > MAX_KEY_BYTES
            {
                return self.finish_under_unknown_prefix(name);
            }
            self.enter(mount.item.parent, self.mounted(mount, &name));
        }
    }

    /// The name as the parent of a mount has it.
    fn mounted<'p>(&self, mount: &InFile<'p, Mount>, name: &PartialName) -> PartialName<'p> {
        let Mount { prefixes, exceptions, versioning, guards, place, .. } = mount.item;
        let mut mounted = PartialName {
            key: name.key.clone(),
            unversioned_key: name.unversioned_key.clone(),
            guards: name.guards.clone(),
            path: mount.path,
            line: place.line,
        };
        if self.is_route() {
            mounted.guards.splice(0..0, guards.iter().cloned());
            if let Some(version) = versioning.as_ref().and_then(|how| self.version_prefix(how)) {
                mounted.key = join_paths(&version, &mounted.key);
            }
            if self.is_among(&name.unversioned_key, exceptions) {
                return mounted;
            }
        }
        if let Some(prefix) = prefixes.iter().find(|prefix| prefix.kind == self.declaration.kind) {
            mounted.key = self.join(&prefix.key, &mounted.key);
            mounted.unversioned_key = self.join(&prefix.key, &mounted.unversioned_key);
        }
        mounted
    }

    fn version_prefix(&self, versioning: &Versioning) -> Option<NameKey> {
        let version = self.declaration.version.as_ref().or(versioning.default.as_ref())?;
        if version.as_str().is_empty() {
            return None;
        }
        let mut prefix = versioning.prefix.clone();
        prefix.append(version);
        Some(prefix)
    }

    /// Whether any of some routes would take the declaration's verb at a path.
    fn is_among(&self, path: &NameKey, routes: &[NameKey]) -> bool {
        if routes.is_empty() {
            return false;
        }
        let request = RouteKey { verb: self.verb.clone(), path: path.clone() }.full_key();
        let candidates = RouteIndex::new(routes.iter()).candidates(&request);
        candidates.iter().any(|(_, rank)| rank.is_complete())
    }

    /// The mounts that count, as far as the search can follow them. One that closes a circle does
    /// not count, nor does a fallback beside another.
    fn mounts_of(&self, group: GroupId) -> Vec<&'c InFile<'c, Mount>> {
        let all = self.wiring.mounts.get(&group).into_iter().flatten();
        let acyclic = all
            .filter(|mount| mount.item.parent.is_none_or(|parent| !self.visited.contains(&parent)));
        // A test that mounts a router in an application of its own adds no route to the real one.
        let is_placed =
            self.wiring.roots.contains(&group) || acyclic.clone().any(|mount| !mount.is_in_test);
        let tests_count = self.is_in_test || !is_placed;
        let real = acyclic.filter(|mount| tests_count || !mount.is_in_test);
        let fallbacks_count = real.clone().all(|mount| mount.item.is_fallback);
        let counted = real.filter(|mount| fallbacks_count || !mount.item.is_fallback);
        counted.take(MAX_STEPS_PER_DECLARATION + 1).collect()
    }

    fn guards_of(&self, group: GroupId, name: &PartialName) -> Vec<Target> {
        let mut targets = Vec::new();
        for guard in self.wiring.guards.get(&group).into_iter().flatten() {
            let Guarded::Group { under, is_ordered, .. } = &guard.item.guarded else { continue };
            let comes_too_late =
                *is_ordered && guard.path == name.path && guard.item.place.line > name.line;
            let is_elsewhere = under.as_ref().is_some_and(|under| !is_under(&name.key, under));
            let is_only_for_tests = guard.is_in_test && !self.is_in_test;
            if !comes_too_late && !is_elsewhere && !is_only_for_tests {
                targets.push(guard.item.by.clone());
            }
        }
        targets
    }

    /// Ends the search at a group that is mounted nowhere.
    fn finish_at_top(&mut self, group: GroupId, name: PartialName) {
        let framework = self.declaration.rule.framework.as_str();
        let lacks_parent = !self.wiring.roots.contains(&group)
            && self.wiring.frameworks_with_root.contains(framework);
        if lacks_parent && self.is_route() {
            self.finish_under_unknown_prefix(name);
        } else {
            self.finish(name);
        }
    }

    fn finish_under_unknown_prefix(&mut self, name: PartialName) {
        let key = self.join(&NameKey::unknown(), &name.key);
        self.finish(PartialName { key, ..name });
    }

    fn finish(&mut self, name: PartialName) {
        let PartialName { mut key, mut guards, .. } = name;
        if self.is_route() {
            key = RouteKey { verb: self.verb.clone(), path: key }.full_key();
        }
        if self.names.iter().all(|known| known.key != key) {
            guards.dedup();
            self.names.push(FullName { declaration: self.position, key, guards });
        }
    }

    fn join(&self, prefix: &NameKey, key: &NameKey) -> NameKey {
        if self.is_route() {
            return join_paths(prefix, key);
        }
        let mut joined = prefix.clone();
        joined.append(key);
        joined
    }

    fn is_route(&self) -> bool {
        is_path_kind(&self.declaration.kind)
    }
}

/// Whether a path starts with all the segments of another. A parameter or a star stands for any.
fn is_under(path: &NameKey, start: &NameKey) -> bool {
    let mut segments = path.as_str().split('/').filter(|segment| !segment.is_empty());
    let start = start.as_str().trim_end_matches('*');
    start.split('/').filter(|segment| !segment.is_empty()).all(|expected| {
        let is_open = expected.starts_with([':', '{', '<', '*']);
        segments.next().is_some_and(|segment| is_open || segment == expected)
    })
}
