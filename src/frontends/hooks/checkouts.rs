//! Finding the checkouts that a hook's call is about.
//!
//! An agent starts in one, and may go on to a worktree, another root of its editor, or another
//! project that has an index. Any other repository is left alone, since loom is not wanted there.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::respond::BUSY_TIMEOUT;
use crate::error::Result;
use crate::guidance::{self, HookCall, HookEvent};
use crate::memory::Ledger;
use crate::memory::notes::Note;
use crate::repo::{Repo, root};
use crate::workspace::Workspace;

/// A hook has time for no more than this many.
const MAX_CHECKOUTS: usize = 8;

pub struct Checkout {
    pub workspace: Workspace,
    /// Whether it holds the agent's current folder, so that paths in it need no explanation.
    pub is_current: bool,
    /// Whether the hook has work to do in it.
    is_concerned: bool,
}

/// The checkouts to respond in. `folder` is the agent's current one, and `host_roots` are those
/// that its host has open. The call learns when the turn began, which only one of them has seen.
pub fn find(folder: &Path, host_roots: &[PathBuf], call: &mut HookCall) -> Result<Vec<Checkout>> {
    let mut checkouts = Checkouts { list: Vec::new(), host_roots };
    let current = checkouts.add(folder);
    if let Ok(Some(position)) = current {
        checkouts.list[position].is_current = true;
    }
    let may_be_anywhere = matches!(call.event, HookEvent::Ran(_) | HookEvent::TurnEnd);
    if may_be_anywhere || matches!(call.event, HookEvent::Edited(_)) {
        checkouts.add_known(&call.session);
    }
    let paths = call.event.paths();
    if may_be_anywhere || paths.is_empty() {
        for checkout in &mut checkouts.list {
            let is_in_use = may_be_anywhere && has_database(checkout.workspace.repo());
            checkout.is_concerned = checkout.is_current || is_in_use;
        }
    }
    for path in paths {
        if let Some(position) = checkouts.add_holder_of(Path::new(path)) {
            checkouts.list[position].is_concerned = true;
        }
    }
    if checkouts.list.is_empty() {
        current?;
    }
    if checkouts.list.len() > 1 && call.event.may_follow_edits() {
        checkouts.share_session(call);
    }
    checkouts.list.retain(|checkout| checkout.is_concerned);
    Ok(checkouts.list)
}

struct Checkouts<'r> {
    list: Vec<Checkout>,
    host_roots: &'r [PathBuf],
}

impl Checkouts<'_> {
    /// Adds the project around `folder`, if there is one, and returns its position.
    fn add(&mut self, folder: &Path) -> Result<Option<usize>> {
        if let Some(position) = self.position_of(folder) {
            return Ok(Some(position));
        }
        let mut workspace = Workspace::open(folder, false)?;
        let repo = workspace.repo();
        if let Some(position) = self.position_of(&repo.root) {
            return Ok(Some(position));
        }
        // `LOOM_DB` may name one file for all, and that can hold the index of only one.
        let shares_database = self.repos().any(|it| it.database_path() == repo.database_path());
        if !repo.is_project() || shares_database || self.list.len() >= MAX_CHECKOUTS {
            return Ok(None);
        }
        workspace.set_busy_timeout(BUSY_TIMEOUT);
        self.list.push(Checkout { workspace, is_current: false, is_concerned: false });
        Ok(Some(self.list.len() - 1))
    }

    /// Adds the host's roots, and the checkouts that the session has worked in. One that cannot be
    /// opened, such as a worktree that has been removed, is passed over.
    fn add_known(&mut self, session: &str) {
        for root in self.host_roots {
            let _ = self.add(root);
        }
        let mut noted_roots = Vec::new();
        for workspace in self.with_databases() {
            let Ok(index) = workspace.index() else { continue };
            noted_roots
                .extend(Ledger::new(index).noted(session, Note::Checkout).into_iter().flatten());
        }
        for root in noted_roots.iter().sorted() {
            let _ = self.add(Path::new(root));
        }
    }

    /// Adds the checkout that holds `path`, which need not exist, and returns its position.
    fn add_holder_of(&mut self, path: &Path) -> Option<usize> {
        let existing = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok())?;
        let marked = existing.ancestors().find(|folder| root::is_marked(folder));
        let is_worktree =
            |marked: &Path| self.repos().any(|repo| root::is_other_worktree(&repo.root, marked));
        if let Some(marked) = marked
            && (self.position_of(marked).is_some() || is_worktree(marked))
        {
            return self.add(marked).ok()?;
        }
        // A submodule is part of the index around it.
        let around = self.repos().positions(|repo| existing.starts_with(&repo.root)).last();
        if around.is_some() {
            return around;
        }
        let marked = marked?;
        let is_host_root = self.host_roots.iter().any(|root| is_inside(root, marked));
        if is_host_root || has_database(Workspace::open(marked, false).ok()?.repo()) {
            return self.add(marked).ok()?;
        }
        None
    }

    /// Each checkout keeps its own notes, so each is told of the others. A failure is ignored,
    /// since the next hook tries again.
    fn share_session(&mut self, call: &mut HookCall) {
        let in_use = self.list.iter().filter(|it| it.is_concerned || it.is_current);
        let roots = in_use.filter_map(|it| it.workspace.repo().root.to_str()).map(str::to_owned);
        let roots = roots.collect_vec();
        for workspace in self.with_databases() {
            let Ok(index) = workspace.index() else { continue };
            call.turn_start = call.turn_start.max(guidance::turn_start(index, call).ok().flatten());
            let ledger = Ledger::new(index);
            let noted = ledger.noted(&call.session, Note::Checkout);
            if noted.is_ok_and(|noted| !roots.iter().all(|root| noted.contains(root))) {
                let _ = ledger.note(&call.session, Note::Checkout, &roots);
            }
        }
    }

    fn repos(&self) -> impl Iterator<Item = &Repo> {
        self.list.iter().map(|checkout| checkout.workspace.repo())
    }

    fn with_databases(&mut self) -> impl Iterator<Item = &mut Workspace> {
        let workspaces = self.list.iter_mut().map(|checkout| &mut checkout.workspace);
        workspaces.filter(|workspace| has_database(workspace.repo()))
    }

    fn position_of(&self, root: &Path) -> Option<usize> {
        self.repos().position(|repo| repo.root == root)
    }
}

fn has_database(repo: &Repo) -> bool {
    repo.database_path().is_file()
}

fn is_inside(folder: &Path, root: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.starts_with(root))
}
