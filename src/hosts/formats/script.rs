//! loom's check in a pre-commit hook that is a shell script.

use super::blocks::COMMENT_MARKS;
use crate::hosts::files::Refusal;

const RISK_CHECK: &str =
    "if command -v loom >/dev/null 2>&1; then loom risk --staged >&2 </dev/null || true; fi";
pub const SHEBANG: &str = "#!/bin/sh\n";

/// A script with no `#!` line is run by the shell too.
pub fn is_shell_script(text: &str) -> bool {
    let Some(shebang) = text.lines().next().filter(|line| line.starts_with("#!")) else {
        return true;
    };
    shebang.split(['/', ' ']).any(|word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh"))
}

pub fn add_risk_check(text: &str) -> Result<String, Refusal> {
    if COMMENT_MARKS.find(text)?.is_some() {
        return Ok(text.to_owned());
    }
    Ok(with_risk_check(text))
}

/// The check goes first, since the rest may end in `exit` or `exec`.
pub fn with_risk_check(script: &str) -> String {
    let block = COMMENT_MARKS.around(&format!("{RISK_CHECK}\n"));
    match script.split_once('\n') {
        Some((shebang, rest)) if shebang.starts_with("#!") => format!("{shebang}\n{block}{rest}"),
        _ if script.is_empty() => format!("{SHEBANG}{block}"),
        _ => format!("{block}{script}"),
    }
}

pub fn remove_risk_check(text: &str) -> Result<String, Refusal> {
    let Some(block) = COMMENT_MARKS.find(text)? else { return Ok(text.to_owned()) };
    let lines_of_user = block.lines_of_user(|line| line == RISK_CHECK);
    let script = format!("{}{lines_of_user}{}", block.before, block.after);
    Ok(if script == SHEBANG { String::new() } else { script })
}
