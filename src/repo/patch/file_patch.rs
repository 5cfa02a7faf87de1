//! The patch of one file: git's own diff where that is safe, and otherwise a binary patch.

use rustc_hash::FxHashMap;

use super::delta::Delta;
use super::raw_lines::RawLines;
use crate::error::Result;
use crate::repo::gate::FileContent;
use crate::repo::git::diff::{HunkCursor, Section};
use crate::repo::git::{BlobId, BlobReader, LINK_MODE, SUBMODULE_MODE};
use crate::repo::repository::Repo;
use crate::text::{printable, secrets};

/// The patch for one section of a diff of the root's checkout, or a comment that says why the file
/// is left out.
pub fn file_patch(repo: &Repo, section: &Section, blobs: &mut BlobReader) -> Result<String> {
    let Some(versions) = Versions::read(repo, section, blobs) else {
        return Ok(patch_without_versions(section));
    };
    let Some(old) = RawLines::new(&section.path, &versions.old) else {
        return Ok(omission_comment(section, "it is binary"));
    };
    let Some(new) = RawLines::new(&section.path, &versions.new) else {
        return Ok(omission_comment(section, "it is binary"));
    };

    let redacted = RedactedDiff::new(section, &old, &new);
    let mut patch = String::new();
    if redacted.has_new_secret {
        patch += &comment(&format!("A credential in {} was redacted.", section.path));
    }
    let is_text = str::from_utf8(section.bytes).is_ok() && !section.file.is_binary;
    // The ledger redacts whatever it is given, and a patch that it changed would no longer apply.
    if is_text && !redacted.has_old_secret && secrets::find(&redacted.text).is_empty() {
        return Ok(patch + &redacted.text);
    }

    patch += &comment(&format!("{} follows as a binary patch.", section.path));
    let hunk_lines = redacted.text.lines().skip_while(|line| !line.starts_with("@@"));
    patch.extend(hunk_lines.map(comment));
    let delta = redacted_delta(&old, &new);
    patch += &binary_header(repo, section, &delta)?;
    Ok(patch + &delta.to_patch())
}

/// The patch for a link, a submodule, a changed mode, or a file that is too large to read. Only
/// the diff itself can be searched for credentials.
fn patch_without_versions(section: &Section) -> String {
    if !section.file.is_binary
        && let Ok(text) = str::from_utf8(section.bytes)
        && secrets::find_in_file(&section.path, text).is_empty()
    {
        return text.to_owned();
    }
    omission_comment(section, "it could not be searched for credentials")
}

/// The section's header, with the hash of what `delta` makes in place of the file's own. The two
/// differ if a new line was redacted, and `git apply` checks the hash.
fn binary_header(repo: &Repo, section: &Section, delta: &Delta) -> Result<String> {
    let mut header = String::new();
    for line in section.header() {
        if section.file.new_path.is_some()
            && let Some((old_hash, new_hash_and_mode)) = split_index_line(&line)
        {
            let new_hash = repo.root_checkout().hash_of(delta.new_version())?;
            let mode = new_hash_and_mode.trim_start_matches(|c: char| c.is_ascii_hexdigit());
            header += &format!("index {old_hash}..{new_hash}{mode}\n");
        } else {
            header += &format!("{line}\n");
        }
    }
    Ok(header)
}

/// Splits the line `index OLD..NEW MODE` of a header at its dots.
fn split_index_line(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("index ")?.split_once("..")
}

/// The old and the new content of a regular file. A version that does not exist is empty.
struct Versions {
    old: FileContent,
    new: FileContent,
}

impl Versions {
    fn read(repo: &Repo, section: &Section, blobs: &mut BlobReader) -> Option<Self> {
        let header = section.header();
        // The first line ends with the file's name, and the others may end with its mode.
        let mut last_words = header.iter().skip(1).filter_map(|line| line.rsplit(' ').next());
        if last_words.any(|word| word == LINK_MODE || word == SUBMODULE_MODE) {
            return None;
        }
        let (old_hash, _) = header.iter().find_map(|line| split_index_line(line))?;
        let old_blob = BlobId { checkout: String::new(), hash: old_hash.to_owned() };
        let old = match section.file.old_path {
            Some(_) => blobs.read(&old_blob).ok()?,
            None => FileContent::new(Vec::new()),
        };
        let new = match section.file.new_path {
            Some(_) => repo.content_of(&section.path)?,
            None => FileContent::new(Vec::new()),
        };
        Some(Self { old, new })
    }
}

/// A file's diff with its credentials redacted. Each line is judged within its whole file, since a
/// hunk may start in the middle of a private key.
#[derive(Default)]
struct RedactedDiff {
    text: String,
    /// Whether a removed or an unchanged line had a credential.
    has_old_secret: bool,
    /// Whether an added line had one.
    has_new_secret: bool,
}

impl RedactedDiff {
    fn new(section: &Section, old: &RawLines, new: &RawLines) -> Self {
        let mut diff = Self::default();
        let mut hunk = None;
        for line in String::from_utf8_lossy(section.bytes).split_inclusive('\n') {
            if line.starts_with('@') {
                hunk = HunkCursor::at_header(line);
                diff.push_hunk_header(line);
                continue;
            }
            let redacted = hunk.as_mut().and_then(|hunk| redacted_line(line, hunk, old, new));
            match redacted {
                Some(content) => diff.push_redacted(line, content),
                None => diff.text += line,
            }
        }
        diff
    }

    /// Adds a hunk's `@@ … @@` line without the code that git prints after it, since that could be
    /// any line of the file, even one with a credential.
    fn push_hunk_header(&mut self, line: &str) {
        if let Some((start, marker)) = line.match_indices("@@").nth(1) {
            self.text += &line[..start + marker.len()];
        }
        self.text.push('\n');
    }

    /// Adds a line of a hunk with other content between its sign and its line ending.
    fn push_redacted(&mut self, line: &str, content: &str) {
        let sign = &line[..1];
        if sign == "+" {
            self.has_new_secret = true;
        } else {
            self.has_old_secret = true;
        }
        let ending = &line[line.trim_end_matches(['\r', '\n']).len()..];
        self.text.extend([sign, content, ending]);
    }
}

/// Moves `hunk` past one of its lines, and returns that line's content if it had to be redacted.
fn redacted_line<'l>(
    line: &str,
    hunk: &mut HunkCursor,
    old: &'l RawLines,
    new: &'l RawLines,
) -> Option<&'l str> {
    match line.chars().next()? {
        '+' => new.redacted_text(hunk.new.advance()),
        '-' => old.redacted_text(hunk.old.advance()),
        ' ' | '\n' => {
            let in_old = old.redacted_text(hunk.old.advance());
            let in_new = new.redacted_text(hunk.new.advance());
            in_old.or(in_new)
        }
        _ => None,
    }
}

/// A delta that copies each line which the old version has, so that a credential that was not
/// touched survives the patch without being in it. The other lines are inserted redacted.
fn redacted_delta<'o>(old: &RawLines<'o>, new: &RawLines) -> Delta<'o> {
    let old_index_by_content: FxHashMap<&[u8], usize> =
        old.lines.iter().map(|line| old.content_of(line)).zip(0..).collect();
    let mut delta = Delta::new(old.bytes);
    // The line after the last one copied is tried first, so that copies join into long ones.
    let mut next_index = 0;
    for line in &new.lines {
        let content = new.content_of(line);
        let ending = &new.bytes[line.ending.clone()];
        let is_next = old.lines.get(next_index).is_some_and(|next| old.content_of(next) == content);
        let old_index = if is_next { Some(&next_index) } else { old_index_by_content.get(content) };
        let Some(&old_index) = old_index else {
            delta.insert(line.redacted.as_ref().map_or(content, |redacted| &redacted.bytes));
            delta.insert(ending);
            continue;
        };
        let old_line = &old.lines[old_index];
        delta.copy(old_line.content.clone());
        if old.bytes[old_line.ending.clone()] == *ending {
            delta.copy(old_line.ending.clone());
        } else {
            delta.insert(ending);
        }
        next_index = old_index + 1;
    }
    delta
}

/// A line that `git apply` skips.
pub fn comment(text: &str) -> String {
    format!("# {}\n", printable(text))
}

/// The comment that stands in for a file that is not saved.
pub fn omission_comment(section: &Section, reason: &str) -> String {
    comment(&format!("{} is left out: {reason}.", section.path))
}
