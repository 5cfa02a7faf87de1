//! What is to become of each file.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::files::{Refusal, read_exactly};
use super::paths::Paths;
use super::piece::Piece;
use super::receipts::Receipts;

pub struct Plan {
    pub edits: Vec<Edit>,
    /// What the user should know, such as what becomes of their own edits and rules.
    pub notes: Vec<String>,
    pub(super) direction: Direction,
    pub(super) receipts: Receipts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Install,
    Uninstall,
}

#[derive(Default)]
pub struct Edit {
    pub path: PathBuf,
    /// The text now, or `None` if there is no such file.
    pub before: Option<String>,
    /// The text afterwards, or `None` if there is to be no such file.
    pub after: Option<String>,
    pub refusal: Option<Refusal>,
    /// Where the file is copied first, if what is taken out of it has settings of the user's.
    pub(super) backup: Option<PathBuf>,
    /// Whether one of loom's pieces was in the file before.
    pub(super) had_piece: bool,
    pub(super) is_git_hook: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Created,
    Edited,
    Removed,
    Unchanged,
    #[serde(rename = "left alone")]
    #[strum(serialize = "left alone")]
    LeftAlone,
}

impl Plan {
    pub(super) fn new(direction: Direction) -> Self {
        Self { edits: Vec::new(), notes: Vec::new(), direction, receipts: Receipts::of_user() }
    }

    /// Plans to add a piece to a file, or to remove it. Several pieces may share one file.
    pub(super) fn change_file(&mut self, paths: &Paths, path: &Path, piece: &Piece) {
        self.change_file_in(self.direction, paths, path, piece);
    }

    /// Like [`Self::change_file`], but the direction need not be that of the whole plan.
    pub(super) fn change_file_in(
        &mut self,
        direction: Direction,
        paths: &Paths,
        path: &Path,
        piece: &Piece,
    ) {
        let position = self.position_of_edit(paths, path);
        let edit = &mut self.edits[position];
        edit.is_git_hook |= *piece == Piece::PreCommit;
        if edit.refusal.is_some() {
            return;
        }
        edit.had_piece |= piece.is_in(edit.text_before()) == Ok(true);
        let text = edit.after.as_deref().unwrap_or("");
        let changed = match direction {
            Direction::Install => piece.added_to(text),
            Direction::Uninstall => {
                if piece.is_customised_in(text) {
                    edit.backup = self.receipts.path_of_backup(&edit.path, edit.text_before());
                }
                piece.removed_from(text)
            }
        };
        match changed {
            Ok(changed) if changed == text => {}
            Ok(changed) if changed.is_empty() => edit.after = None,
            Ok(changed) => edit.after = Some(changed),
            Err(refusal) => {
                edit.after = edit.before.clone();
                edit.refusal = Some(refusal);
            }
        }
    }

    /// Adds a note once, though several hosts may share the file that it is about.
    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Finds the file among the edits, or reads it into a new one.
    fn position_of_edit(&mut self, paths: &Paths, path: &Path) -> usize {
        let real_path = paths.follow_links(path);
        let path = real_path.as_deref().unwrap_or(path).to_owned();
        if let Some(position) = self.edits.iter().position(|edit| edit.path == path) {
            return position;
        }
        self.edits.push(match real_path.and_then(|path| read_exactly(&path)) {
            Ok(text) => Edit { path, before: text.clone(), after: text, ..Edit::default() },
            Err(refusal) => Edit { path, refusal: Some(refusal), ..Edit::default() },
        });
        self.edits.len() - 1
    }
}

impl Edit {
    pub fn outcome(&self) -> Outcome {
        match (&self.before, &self.after) {
            _ if self.refusal.is_some() => Outcome::LeftAlone,
            (before, after) if before == after => Outcome::Unchanged,
            (None, _) => Outcome::Created,
            (_, None) => Outcome::Removed,
            _ => Outcome::Edited,
        }
    }

    pub fn changes_file(&self) -> bool {
        !matches!(self.outcome(), Outcome::LeftAlone | Outcome::Unchanged)
    }

    /// It is empty if there is no such file.
    pub fn text_before(&self) -> &str {
        self.before.as_deref().unwrap_or("")
    }
}
