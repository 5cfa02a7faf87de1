//! loom's instructions in a file of rules, and its skill.

use sha2::{Digest, Sha256};

use super::blocks::{Block, MARKDOWN_MARKS};
use crate::hosts::files::Refusal;

const INSTRUCTIONS: &str = include_str!("instructions.md");
const SKILL: &str = include_str!("SKILL.md");
/// The start of a line that names a file of rules which loom's new file outranks.
const POINTER: &str = "Before anything else, read and follow the project's rules in @";
/// The start of the SHA-256 of each released skill and block of instructions. Such a text is
/// brought up to date, and any other has the user's edits. Each release adds its own.
const RELEASED_TEXTS: [u64; 4] =
    [0x6754_ba37_7e98_7366, 0x13b3_8128_98d3_22ef, 0x7274_9f6f_3ab8_0e61, 0x6c6d_7248_32d6_f6ad];
/// A skill that has one of these is loom's, however much it was edited.
const SIGNS_OF_LOOMS_SKILL: [&str; 4] =
    ["`loom verify", "`loom pack", "`loom query", "`loom memory"];

pub fn add_skill(text: &str) -> Result<String, Refusal> {
    if text.is_empty() || is_unedited(text, SKILL) {
        Ok(SKILL.to_owned())
    } else if SIGNS_OF_LOOMS_SKILL.iter().any(|sign| text.contains(sign)) {
        Ok(text.to_owned())
    } else {
        Err("it is another skill of the same name".into())
    }
}

/// A part of a skill would be of no use, so one that was edited stays whole.
pub fn remove_skill(text: &str) -> String {
    if is_unedited(text, SKILL) { String::new() } else { text.to_owned() }
}

pub fn add_instructions(text: &str, shadowed_files: &[String]) -> Result<String, Refusal> {
    if let Some(Block { before, body, after }) = MARKDOWN_MARKS.find(text)? {
        let (pointers, instructions) = split_pointers(body);
        if !instructions.is_empty() && !is_unedited(instructions, INSTRUCTIONS) {
            return Ok(text.to_owned());
        }
        let block = MARKDOWN_MARKS.around(&format!("{pointers}{INSTRUCTIONS}"));
        return Ok(format!("{before}{block}{after}"));
    }
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let pointers: String =
        shadowed_files.iter().map(|file| format!("{POINTER}{file}\n\n")).collect();
    let block = MARKDOWN_MARKS.around(&format!("{pointers}{INSTRUCTIONS}"));
    Ok(format!("{text}{gap}{block}"))
}

pub fn remove_instructions(text: &str) -> Result<String, Refusal> {
    let Some(block) = MARKDOWN_MARKS.find(text)? else { return Ok(text.to_owned()) };
    let Block { before, after, .. } = block;
    let lines_of_user = block.lines_of_user(|line| {
        line.starts_with(POINTER) || INSTRUCTIONS.lines().any(|instruction| instruction == line)
    });
    let (_, instructions) = split_pointers(block.body);
    if !lines_of_user.is_empty() && !is_unedited(instructions, INSTRUCTIONS) {
        return Ok(format!("{before}{lines_of_user}{after}"));
    }
    // The blank line above the block was added with it.
    match before.strip_suffix("\n\n") {
        Some(before_gap) => Ok(format!("{before_gap}\n{after}")),
        None => Ok(format!("{before}{after}")),
    }
}

/// Whether `text` is `current`, or what an earlier release wrote in its place.
fn is_unedited(text: &str, current: &str) -> bool {
    let hash = Sha256::digest(text.as_bytes());
    text == current || RELEASED_TEXTS.iter().any(|start| hash.starts_with(&start.to_be_bytes()))
}

/// Splits a block into the lines at its start that name hidden files, and the rest.
fn split_pointers(body: &str) -> (&str, &str) {
    let pointers =
        body.split_inclusive('\n').take_while(|line| line.starts_with(POINTER) || *line == "\n");
    body.split_at(pointers.map(str::len).sum())
}
