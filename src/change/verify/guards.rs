//! Code that allows for a name or a module being missing.

use crate::text::pattern::{Pattern, pattern};

/// A clause that catches what a missing module, attribute or argument raises.
static CATCHES_ABSENCE: Pattern = pattern!(
    r"^except\s*(?::|\(\s*$)|^except\b.*\b(?:Import|ModuleNotFound|Attribute|Type)Error\b",
    r"|^except\b.*\b(?:Base)?Exception\b"
);
static EXPECTS_ERROR: Pattern = pattern!(r"^with\b.*(?:[Rr]aises|suppress)");
/// A condition on what is installed. It may guard the rest of its function, or set a flag.
static TESTS_INSTALLATION: Pattern = pattern!(
    r"(?m)^\s*(?:if|elif|assert|@.*skip|[A-Z_0-9]+\s*=).*",
    r"(?:__version__|VERSION|[Vv]ersion\(|_version\b.*[<>]|_[vV]\d+\b|signature\()"
);
static PYTHON_SUPPRESSION: Pattern =
    pattern!(r"#.*\b(?:type|pyright|ty|pyrefly):\s*ignore|#.*pylint:\s*disable");
/// A suppression is written above a statement, which may have this many lines.
const MAX_STATEMENT_LINES: usize = 8;

/// Whether Python code imports something only under a condition, or catches its absence.
pub fn is_import_guarded(text: &str, line: u32) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    enclosing_blocks(&lines, line).into_iter().any(|header| {
        let keyword = lines[header].trim_start().split([' ', ':', '(']).next();
        matches!(keyword, Some("if" | "elif" | "else" | "except"))
            || catches_absence(&lines, header)
    })
}

/// Whether Python code allows for the absence of a name that it uses on a line.
pub fn is_python_use_guarded(text: &str, line: u32) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    let mut blocks = enclosing_blocks(&lines, line);
    blocks.extend((line as usize).checked_sub(1).filter(|&own| own < lines.len()));
    let is_import = |&at: &usize| {
        ["import ", "from "].iter().any(|word| lines[at].trim_start().starts_with(word))
    };
    TESTS_INSTALLATION.is_match(text)
        || (blocks.iter().any(is_import) && is_import_guarded(text, line))
        || blocks.into_iter().any(|at| {
            let code = lines[at].trim_start();
            PYTHON_SUPPRESSION.is_match(code)
                || CATCHES_ABSENCE.is_match(code)
                || catches_absence(&lines, at)
                || is_under_flag(&lines, at)
        })
}

/// Whether TypeScript code tells the compiler not to check a line.
pub fn is_typescript_use_guarded(text: &str, line: u32) -> bool {
    let first = (line as usize).saturating_sub(MAX_STATEMENT_LINES);
    let mut nearby = text.lines().take(line as usize).skip(first);
    text.contains("@ts-nocheck")
        || nearby.any(|code| code.contains("@ts-expect-error") || code.contains("@ts-ignore"))
}

/// The positions of the lines that open the blocks and the brackets around a line.
fn enclosing_blocks(lines: &[&str], line: u32) -> Vec<usize> {
    let mut headers = Vec::new();
    let mut above = lines.iter().enumerate().take(line as usize).rev();
    let mut depth = above.next().map_or(0, |(_, code)| indentation(code));
    for (position, code) in above.filter(|(_, code)| starts_statement(code)) {
        if indentation(code) < depth {
            depth = indentation(code);
            headers.push(position);
        }
    }
    headers
}

fn catches_absence(lines: &[&str], header: usize) -> bool {
    let code = lines[header].trim_start();
    if !code.starts_with("try:") {
        return EXPECTS_ERROR.is_match(code);
    }
    let following = siblings(lines[header], lines[header + 1..].iter());
    let mut clauses = following.take_while(|code| code.starts_with("except"));
    clauses.any(|clause| CATCHES_ABSENCE.is_match(clause))
}

/// Whether a branch belongs to an `if` that tests an attribute, or a flag such as `HAS_API`.
fn is_under_flag(lines: &[&str], header: usize) -> bool {
    static FLAG_TEST: Pattern =
        pattern!(r"^(?:el)?if (?:not )?(?:\w+\.)*_?[A-Z][A-Z_0-9]+\b|\bhasattr\(");
    for clause in siblings(lines[header], lines[..=header].iter().rev()) {
        if FLAG_TEST.is_match(clause) {
            return true;
        }
        if !clause.starts_with("elif") && !clause.starts_with("else") {
            break;
        }
    }
    false
}

/// The statements among `lines` that are not indented further than `header`, without indentation.
fn siblings<'t>(
    header: &str,
    lines: impl Iterator<Item = &'t &'t str>,
) -> impl Iterator<Item = &'t str> {
    let depth = indentation(header);
    let statements = lines.filter(move |code| starts_statement(code) && indentation(code) <= depth);
    statements.map(|code| code.trim_start())
}

fn starts_statement(line: &str) -> bool {
    line.trim_start().starts_with(|first| !"#)]}".contains(first))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
