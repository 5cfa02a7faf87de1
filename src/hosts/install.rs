//! Planning to install or uninstall, and checking what is installed.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::catalog::HOSTS;
use super::files::read_exactly;
use super::git_hook::{self, GIT_HOOK};
use super::host::{Host, Scope};
use super::parts::{Part, parts_of};
use super::paths::{Paths, is_on_path};
use super::piece::Piece;
use super::plan::{Direction, Edit, Plan};
use super::rules;
use crate::error::{Error, Kind, Result};
use crate::memory::doctor::Finding;

/// What to install into, or to uninstall from.
pub struct Selection {
    pub hosts: Vec<&'static Host>,
    has_git_hook: bool,
}

impl Selection {
    /// Without names, it is the hosts that are found to be in use.
    pub fn to_install(paths: &Paths, names: &[String]) -> Result<Self> {
        if !names.is_empty() {
            return Ok(Self::named(names));
        }
        let hosts: Vec<_> = HOSTS.iter().filter(|host| paths.shows_use_of(host)).collect();
        if hosts.is_empty() {
            let all_names = HOSTS.iter().map(|host| host.name).join(", ");
            return Err(Error::new(Kind::NotFound, "no agent's host was found")
                .with_hint(format!("name one: {all_names}")));
        }
        Ok(Self { hosts, has_git_hook: false })
    }

    /// Without names, it is everything.
    pub fn to_uninstall(paths: &Paths, names: &[String]) -> Self {
        if !names.is_empty() {
            return Self::named(names);
        }
        Self { hosts: HOSTS.iter().collect(), has_git_hook: git_hook::locate(paths).is_ok() }
    }

    fn named(names: &[String]) -> Self {
        let is_named = |wanted: &str| names.iter().any(|name| name == wanted);
        let hosts = HOSTS.iter().filter(|host| is_named(host.name)).collect();
        Self { hosts, has_git_hook: is_named(GIT_HOOK) }
    }
}

pub fn plan_install(paths: &Paths, selection: &Selection) -> Result<Plan> {
    let mut plan = Plan::new(Direction::Install);
    for host in &selection.hosts {
        add_host(&mut plan, paths, host);
    }
    if selection.has_git_hook {
        add_git_hook(&mut plan, paths)?;
    }
    plan.notes.extend(selection.hosts.iter().filter_map(|host| next_step(host, paths.scope)));
    if !is_on_path("loom") {
        plan.note("hosts start `loom` by name, so put it on the PATH".to_owned());
    }
    Ok(plan)
}

pub fn plan_uninstall(paths: &Paths, selection: &Selection) -> Result<Plan> {
    let mut plan = Plan::new(Direction::Uninstall);
    let still_needed = files_of_other_hosts(paths, selection);
    for host in &selection.hosts {
        remove_host(&mut plan, paths, host, &still_needed);
    }
    if selection.has_git_hook {
        for file in git_hook::locate(paths)?.possible_files() {
            plan.change_file(paths, file, &Piece::PreCommit);
        }
    }
    // A file that cannot be parsed matters only if it mentions loom.
    plan.edits.retain(|edit| {
        edit.changes_file() || (edit.refusal.is_some() && edit.text_before().contains("loom"))
    });
    for edit in plan.edits.iter_mut().filter(|edit| edit.refusal.is_none()) {
        if let Some(original) = plan.receipts.original_of(&edit.path, edit.text_before()) {
            edit.after = original.text;
            edit.backup = None;
        }
        if let Some(backup) = &edit.backup {
            plan.notes.push(format!(
                "loom's entry in {} has settings of yours, so the file is kept as {}",
                paths.display(&edit.path),
                paths.display(backup)
            ));
        }
    }
    Ok(plan)
}

/// What is wrong with the hosts that loom is installed in.
pub fn examine(paths: &Paths) -> Vec<Finding> {
    let mut findings = Vec::new();
    for host in HOSTS.iter().filter(|host| is_installed(paths, host)) {
        let name = host.name;
        let reinstall = match paths.scope {
            Scope::Project => format!("loom install {name}"),
            Scope::User => format!("loom install {name} --user"),
        };
        let mut plan = Plan::new(Direction::Install);
        add_host(&mut plan, paths, host);
        for edit in plan.edits {
            let path = paths.display(&edit.path);
            if let Some(refusal) = &edit.refusal {
                findings.push(Finding::fault(name, format!("{path}: {refusal}"), "fix that file"));
            } else if edit.changes_file() {
                let problem = if edit.had_piece {
                    format!("loom's part of {path} is out of date")
                } else {
                    format!("{path} lacks loom's part")
                };
                findings.push(Finding::warning(name, problem, &reinstall));
            }
        }
        if !is_on_path("loom") {
            let problem = "it starts `loom`, which is not on the PATH";
            findings.push(Finding::fault(name, problem, "put loom's folder on the PATH"));
        }
    }
    findings.extend(examine_git_hook(paths));
    findings
}

/// A warning if loom's check is only in a file that git no longer runs, or that husky overwrites.
fn examine_git_hook(paths: &Paths) -> Option<Finding> {
    let hook = git_hook::locate(paths).ok()?;
    if has_piece(&hook.path, &Piece::PreCommit) {
        return None;
    }
    let files = hook.possible_files();
    let misplaced = files.iter().find(|file| has_piece(file, &Piece::PreCommit))?;
    let problem = format!(
        "loom's check is in {}, but belongs in {}",
        paths.display(misplaced),
        paths.display(&hook.path)
    );
    Some(Finding::warning(GIT_HOOK, problem, &format!("loom install {GIT_HOOK}")))
}

fn add_host(plan: &mut Plan, paths: &Paths, host: &Host) {
    for mut part in parts_of(paths, host) {
        let Some(file) = part.possible_files(paths, host).into_iter().next() else { continue };
        if let Piece::Instructions { shadowed_files } = &mut part.piece {
            for hidden in rules::files_shadowed_by(paths, &file) {
                let hidden = paths.display(&hidden);
                plan.note(format!(
                    "some hosts will read {} in place of {hidden}, \
                     so it tells them to read that too",
                    paths.display(&file)
                ));
                shadowed_files.push(hidden);
            }
        }
        plan.change_file(paths, &file, &part.piece);
    }
}

fn add_git_hook(plan: &mut Plan, paths: &Paths) -> Result<()> {
    let hook = git_hook::locate(paths)?;
    plan.notes.extend(hook.warning(paths));
    if git_hook::is_editable(&hook.path) {
        plan.change_file(paths, &hook.path, &Piece::PreCommit);
        // The check would run twice if it stayed in the stub too.
        if let Some(stub) = &hook.husky_stub
            && has_piece(stub, &Piece::PreCommit)
        {
            plan.change_file_in(Direction::Uninstall, paths, stub, &Piece::PreCommit);
        }
        return Ok(());
    }
    let moved = git_hook::moved_path(&hook.path);
    let refusal = if hook.husky_stub.is_some() {
        // A wrapper could not run the moved script, since husky's need not be executable.
        Some("it is not a plain shell script; add `loom risk --staged` to it yourself".to_owned())
    } else if moved.exists() {
        Some(format!("there is a {} already", paths.display(&moved)))
    } else {
        None
    };
    let after = Some(git_hook::wrapper());
    plan.edits.push(Edit { path: hook.path, after, refusal, is_git_hook: true, ..Edit::default() });
    Ok(())
}

/// What the user must still do before a host uses loom.
fn next_step(host: &Host, scope: Scope) -> Option<String> {
    let name = host.name;
    let setup = host.setup(scope);
    if !setup.server_files.is_empty() {
        return setup.manual_step.map(|step| format!("{name}: {step}"));
    }
    Some(match scope {
        Scope::Project => {
            format!("{name} takes a server only in your own settings: loom install {name} --user")
        }
        Scope::User => format!("{name} is set up for each project: loom install {name}"),
    })
}

fn remove_host(plan: &mut Plan, paths: &Paths, host: &Host, still_needed: &[PathBuf]) {
    for part in parts_of(paths, host) {
        for file in part.possible_files(paths, host) {
            let is_needed =
                paths.follow_links(&file).is_ok_and(|real| still_needed.contains(&real));
            if is_needed || !file.exists() {
                continue;
            }
            plan.change_file(paths, &file, &part.piece);
            if part.piece == Piece::Skill && !is_present(&part) {
                let file = paths.display(&file);
                plan.note(format!("{file} stays, since it is not as loom wrote it"));
            }
        }
    }
}

/// The files that are used by the installed hosts which are not selected.
fn files_of_other_hosts(paths: &Paths, selection: &Selection) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for host in &HOSTS {
        let is_selected = selection.hosts.iter().any(|selected| selected.name == host.name);
        if is_selected || !is_installed(paths, host) {
            continue;
        }
        for part in parts_of(paths, host) {
            let in_use = part.possible_files(paths, host).into_iter().next();
            files.extend(in_use.and_then(|file| paths.follow_links(&file).ok()));
        }
    }
    files
}

fn is_installed(paths: &Paths, host: &Host) -> bool {
    parts_of(paths, host).iter().any(|part| !part.piece.is_shared() && is_present(part))
}

fn is_present(part: &Part) -> bool {
    part.files.iter().any(|file| has_piece(file, &part.piece))
}

fn has_piece(file: &Path, piece: &Piece) -> bool {
    let Ok(Some(text)) = read_exactly(file) else { return false };
    // A file that cannot be parsed is searched instead.
    piece.is_in(&text).unwrap_or_else(|_| text.contains("\"loom\""))
}
