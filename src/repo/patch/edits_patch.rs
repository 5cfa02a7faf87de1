//! The patch for edits that have not been made yet.

use std::ops::Range;

use super::delta::Delta;
use super::edited_file::EditedFile;
use super::file_patch::comment;
use crate::error::Result;
use crate::repo::repository::Repo;
use crate::text::secrets;

const CONTEXT_LINES: usize = 3;

impl Repo {
    /// A patch that `git apply` takes. A file that is not UTF-8, or whose diff would quote a
    /// credential, gets a binary patch, which holds nothing but the new words.
    pub fn patch_for(&self, files: &[EditedFile]) -> Result<String> {
        // `git apply` reads paths from the top of the checkout, which may lie above the root.
        let prefix_line = self.root_checkout().git(&["rev-parse", "--show-prefix"]).ok();
        let prefix = prefix_line.as_deref().map_or("", |line| line.trim_end_matches('\n'));
        let mut patch = String::new();
        for file in files {
            let old_path = quoted(&format!("a/{prefix}{}", file.path));
            let new_path = quoted(&format!("b/{prefix}{}", file.path));
            let header = format!("diff --git {old_path} {new_path}\n");
            if let Some(hunks) = text_hunks(file) {
                // Git ends a path that has a space with a tab.
                let end = if old_path.contains(' ') { "\t" } else { "" };
                patch += &format!("{header}--- {old_path}{end}\n+++ {new_path}{end}\n{hunks}");
            } else {
                patch += &readable_changes(file);
                patch += &header;
                patch += &self.binary_patch(file)?;
            }
        }
        Ok(patch)
    }

    fn binary_patch(&self, file: &EditedFile) -> Result<String> {
        let old = file.old.unredacted_bytes();
        let mut delta = Delta::new(old);
        let mut copied = 0;
        for splice in &file.splices {
            delta.copy(copied..splice.old.start);
            delta.insert(&splice.new);
            copied = splice.old.end;
        }
        delta.copy(copied..old.len());
        let old_hash = self.root_checkout().hash_of(old)?;
        let new_hash = self.root_checkout().hash_of(delta.new_version())?;
        Ok(format!("index {old_hash}..{new_hash}\n{}", delta.to_patch()))
    }
}

fn quoted(path: &str) -> String {
    gix_quote::ansi_c::quote(path.into()).to_string()
}

/// The hunks of a unified diff, or `None` if they cannot be shown as they are.
fn text_hunks(file: &EditedFile) -> Option<String> {
    let lines_of = |bytes| Some(str::from_utf8(bytes).ok()?.split_inclusive('\n').collect());
    let old: Vec<&str> = lines_of(file.old.unredacted_bytes())?;
    let new: Vec<&str> = lines_of(file.new.unredacted_bytes())?;
    let redacted_text = file.old.text(&file.path).ok()?;
    let plain_text = file.old.unredacted_text().ok()?;
    let line_pairs = redacted_text.lines().zip(plain_text.lines());
    let has_secret: Vec<bool> = line_pairs.map(|(redacted, plain)| redacted != plain).collect();
    // Git sees a file whose lines end in a lone `\r` as one line.
    if has_secret.len() != old.len() || new.len() != old.len() {
        return None;
    }

    let mut hunks = String::new();
    for hunk in hunk_ranges(&old, &new) {
        if has_secret[hunk.clone()].contains(&true) {
            return None;
        }
        hunks += &format!("@@ -{0},{1} +{0},{1} @@\n", hunk.start + 1, hunk.len());
        for index in hunk {
            if old[index] == new[index] {
                push_line(&mut hunks, ' ', old[index]);
            } else {
                push_line(&mut hunks, '-', old[index]);
                push_line(&mut hunks, '+', new[index]);
            }
        }
    }
    // Every answer is redacted once more, and a patch that this changed would not apply.
    if secrets::find(&hunks).is_empty() { Some(hunks) } else { None }
}

/// The indexes of the lines of each hunk. No line is added or removed, so both sides share them.
fn hunk_ranges(old: &[&str], new: &[&str]) -> Vec<Range<usize>> {
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for index in (0..old.len()).filter(|&index| old[index] != new[index]) {
        let start = index.saturating_sub(CONTEXT_LINES);
        let end = old.len().min(index + 1 + CONTEXT_LINES);
        match hunks.last_mut() {
            Some(last) if start <= last.end => last.end = end,
            _ => hunks.push(start..end),
        }
    }
    hunks
}

fn push_line(hunks: &mut String, sign: char, line: &str) {
    hunks.push(sign);
    hunks.push_str(line);
    if !line.ends_with('\n') {
        hunks.push_str("\n\\ No newline at end of file\n");
    }
}

/// Comments that show what a binary patch does, with any credential redacted.
fn readable_changes(file: &EditedFile) -> String {
    let mut comments = comment(&format!("{} follows as a binary patch.", file.path));
    let (Ok(old), Ok(new)) = (file.old.text(&file.path), file.new.text(&file.path)) else {
        return comments;
    };
    let Ok(old_plain) = file.old.unredacted_text() else { return comments };
    let lines = old.lines().zip(new.lines()).zip(old_plain.lines());
    for (number, ((old_line, new_line), plain_line)) in (1..).zip(lines) {
        if old_line == new_line {
            continue;
        }
        comments += &comment(&format!("{number} -{old_line}"));
        // A credential may be known only by the name beside it, which is about to change.
        if old_line == plain_line {
            comments += &comment(&format!("{number} +{new_line}"));
        }
    }
    comments
}
