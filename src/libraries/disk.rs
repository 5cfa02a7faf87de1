//! The one view of the disk that an ecosystem has. It takes library paths, and records each answer.

use std::any::{Any, TypeId};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ignore::WalkBuilder;
use rustc_hash::FxHashMap;

use super::observations::{self, Entry, Observations, Question, digest};
use super::paths::{ecosystem_of, from_system, to_system, top_of};
use crate::lang::Files;
use crate::repo::{Clock, Content, FileContent, Repo};
use crate::text::paths::{below, child, file_name};
use crate::text::secrets::is_secret_file;

/// A path that leads through more links than this is taken for a loop.
const MAX_LINKS: u32 = 32;
/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;

/// The file or folder that a path leads to.
#[derive(Clone)]
struct Target {
    real_path: Arc<str>,
    is_folder: bool,
    /// How many links lie on the way.
    links: u32,
}

type MemoSlot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

pub struct Disk {
    repo: Arc<Repo>,
    /// The library path of the file system's root.
    top: String,
    /// The library path of the repository's root. It is `None` on a network share.
    root: Option<String>,
    clock: Clock,
    observations: Mutex<Observations>,
    targets: Mutex<FxHashMap<String, Option<Target>>>,
    memos: Mutex<FxHashMap<(TypeId, String), MemoSlot>>,
}

/// Spelling paths. None of these looks at the disk.
impl Disk {
    pub(super) fn new(repo: Arc<Repo>, ecosystem: &str) -> Self {
        let top = top_of(ecosystem);
        Self {
            root: from_system(&top, &repo.root),
            top,
            clock: Clock::now(),
            observations: Mutex::new(Observations::new(&repo)),
            targets: Mutex::default(),
            memos: Mutex::default(),
            repo,
        }
    }

    /// The library path of a path in the repository.
    pub fn of_repository(&self, path: &str) -> String {
        match &self.root {
            Some(root) if path.is_empty() => root.clone(),
            Some(root) => child(root, path),
            // Nothing is found at a path that is not a library path.
            None => String::new(),
        }
    }

    /// The path from the repository's root, if a library path lies there.
    pub fn in_repository<'p>(&self, path: &'p str) -> Option<&'p str> {
        let root = self.root.as_deref()?;
        if path == root { Some("") } else { below(path, root) }
    }

    /// The library path of an absolute path.
    pub fn of_system(&self, path: &Path) -> Option<String> {
        from_system(&self.top, path)
    }

    pub fn in_home(&self, path: &str) -> Option<String> {
        self.of_system(&self.repo.home_folder()?.join(path))
    }

    /// Where a path leads that is written in a file in `folder`. It may be absolute.
    pub fn resolve(&self, folder: &str, written: &str) -> Option<String> {
        self.of_system(&to_system(folder).join(written))
    }

    /// The folders in which the user says that package managers keep what they install.
    pub fn library_folders(&self) -> Vec<String> {
        let written = self.repo.settings.library_folders().iter();
        written.filter_map(|folder| self.of_setting(folder)).collect()
    }

    /// The environments that the user has chosen, each after the folder of its project.
    pub fn chosen_environments(&self) -> Vec<(String, String)> {
        let mut chosen = Vec::new();
        for (project, environment) in self.repo.settings.environments() {
            chosen.extend(self.of_setting(project).zip(self.of_setting(environment)));
        }
        chosen
    }

    /// A setting's path is absolute, or starts at `~` or at the repository's root.
    fn of_setting(&self, written: &str) -> Option<String> {
        match written.strip_prefix("~/") {
            Some(in_home) => self.in_home(in_home),
            None => self.of_system(&self.repo.root.join(written)),
        }
    }
}

/// Looking. Links are followed.
impl Disk {
    pub fn has_file(&self, path: &str) -> bool {
        self.target(path).is_some_and(|target| !target.is_folder)
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.target(path).is_some_and(|target| target.is_folder)
    }

    /// The path without links, if anything is there.
    pub fn real_path(&self, path: &str) -> Option<String> {
        Some(self.target(path)?.real_path.to_string())
    }

    /// The names in a folder that have this ending, sorted.
    pub fn list(&self, folder: &str, ending: &str) -> Vec<String> {
        let Some(folder) = self.target(folder) else { return Vec::new() };
        let question = Question::Listing(ending.to_owned());
        self.ask(&folder.real_path, question, |path| observations::listing(path, ending))
    }

    /// The names of the subfolders that hold something called `name`, sorted. Every command asks
    /// this again, so it is for a few small folders only.
    pub fn folders_holding(&self, folder: &str, name: &str) -> Vec<String> {
        let Some(folder) = self.target(folder) else { return Vec::new() };
        let question = Question::Holding(name.to_owned());
        self.ask(&folder.real_path, question, |path| observations::holding(path, name))
    }

    /// The text of a manifest, with credentials redacted. It is read anew each time.
    pub fn text(&self, path: &str) -> Option<String> {
        let content = FileContent::from(self.content(path)?);
        Some(content.text(file_name(path)).ok()?.into_owned())
    }

    pub(super) fn content(&self, path: &str) -> Option<Content> {
        let Target { real_path, is_folder, .. } = self.target(path)?;
        if is_folder || is_secret_file(file_name(&real_path)) {
            return None;
        }
        lock(&self.observations).stamp(&real_path, self.clock);
        let content = observations::content(&to_system(&real_path));
        let answer = digest(content.as_ref().map(Content::digest));
        lock(&self.observations).record(&real_path, Question::Content, answer);
        content
    }

    /// The files below a real folder that have this ending, sorted, each with its raw content.
    /// Nothing is recorded, so this is only for choosing among files that never change.
    pub(super) fn unwatched_files(
        &self,
        folder: &str,
        ending: &str,
    ) -> impl Iterator<Item = (String, Content)> {
        let mut walk = WalkBuilder::new(to_system(folder));
        walk.standard_filters(false).sort_by_file_name(Ord::cmp);
        walk.build().flatten().filter_map(move |entry| {
            let path = self.of_system(entry.path()).filter(|path| path.ends_with(ending))?;
            Some((path, observations::content(entry.path())?))
        })
    }

    /// What `work` gives, which is worked out once for each type and key. The work must not ask for
    /// its own result.
    pub fn memo<T: Any + Send + Sync>(&self, key: &str, work: impl FnOnce() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let slot = Arc::clone(lock(&self.memos).entry(key).or_default());
        let value = Arc::clone(slot.get_or_init(|| Arc::new(work())));
        value.downcast().expect("the value's type is a part of its key")
    }

    /// This view, for a language's own search for modules.
    pub fn files(&self) -> impl Files {
        DiskFiles(self)
    }

    pub(super) fn take_observations(&self) -> Observations {
        std::mem::replace(&mut lock(&self.observations), Observations::new(&self.repo))
    }

    fn ask<T: std::hash::Hash>(
        &self,
        real_path: &str,
        question: Question,
        look: impl FnOnce(&Path) -> T,
    ) -> T {
        lock(&self.observations).stamp(real_path, self.clock);
        let answer = look(&to_system(real_path));
        lock(&self.observations).record(real_path, question, digest(&answer));
        answer
    }

    fn target(&self, path: &str) -> Option<Target> {
        if ecosystem_of(path) != ecosystem_of(&self.top) || path.len() > MAX_PATH_BYTES {
            return None;
        }
        self.follow(path, MAX_LINKS)
    }

    /// Follows a path part by part, so that each link on the way is recorded.
    fn follow(&self, path: &str, links_left: u32) -> Option<Target> {
        if let Some(known) = lock(&self.targets).get(path) {
            return known.clone().filter(|target| target.links <= links_left);
        }
        let target = self.follow_last_part(path, links_left);
        // With more links to spare, a path that led nowhere here may lead somewhere.
        if target.is_some() || links_left == MAX_LINKS {
            lock(&self.targets).insert(path.to_owned(), target.clone());
        }
        target
    }

    fn follow_last_part(&self, path: &str, links_left: u32) -> Option<Target> {
        let is_drive = cfg!(windows) && path.matches('/').count() == 1;
        if path == self.top || is_drive || self.root.as_deref() == Some(path) {
            return Some(Target { real_path: path.into(), is_folder: true, links: 0 });
        }
        let (folder, name) = path.rsplit_once('/')?;
        // Such a name would lead somewhere else than the path says.
        if matches!(name, "" | "." | "..") || name.contains('\\') {
            return None;
        }
        let folder = self.follow(folder, links_left).filter(|folder| folder.is_folder)?;
        let question = Question::Entry(name.to_owned());
        let entry = self.ask(&folder.real_path, question, |path| observations::entry(path, name));
        let is_folder = match entry {
            Entry::Absent => return None,
            Entry::File => false,
            Entry::Folder => true,
            Entry::Link(written) => {
                let links = folder.links + 1;
                let linked = self.resolve(&folder.real_path, written.to_str()?)?;
                let target = self.follow(&linked, links_left.checked_sub(links)?)?;
                return Some(Target { links: target.links + links, ..target });
            }
        };
        let real_path = child(&folder.real_path, name).into();
        Some(Target { real_path, is_folder, links: folder.links })
    }
}

struct DiskFiles<'d>(&'d Disk);

impl Files for DiskFiles<'_> {
    fn has_file(&mut self, path: &str) -> bool {
        self.0.has_file(path)
    }

    fn has_folder(&mut self, path: &str) -> bool {
        self.0.has_folder(path)
    }

    fn named(&mut self, _name: &str) -> Vec<&str> {
        Vec::new()
    }

    fn under(&mut self, _folder: &str) -> Vec<&str> {
        Vec::new()
    }
}

/// No lock here guards a state that a panic could leave half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
