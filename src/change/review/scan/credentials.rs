//! Credentials that someone would have to revoke.
//!
//! Redaction takes out whatever may be a credential, since a mistake there costs little. A finding
//! needs more: the value must not be made up, and the file must be one in which it can be real.

use super::added_lines::{AddedLine, ScannedFile};
use crate::change::files::FileRole;
use crate::lang::purpose::is_translation_path;
use crate::lang::{Origin, origin};
use crate::text::pattern::{Pattern, pattern};
use crate::text::secrets::{Credential, credentials_on};

/// A value needs this many letters, digits or runs of them, beside stock words.
const MIN_CHOICES: usize = 4;
/// The shortest run of repeated or consecutive characters, such as `000` or `abc`.
const MIN_RUN_LENGTH: usize = 3;

static PLACEHOLDER_MARK: Pattern =
    pattern!(r"(?i)example|xxxx|dummy|placeholder|change[-_]?(?:me|this)|your[-_]|\.\.\.");
static STOCK_WORD: Pattern = pattern!(
    r"pass(?:word|wd)?|secret|token|key|test(?:ing)?|demo|fake|sample|admin|root|user|local|dev",
    r"|postgres|mysql|qwerty|new|old|my|foo|bar"
);

pub fn is_on(file: &ScannedFile, line: &AddedLine) -> bool {
    credentials_on(line.text).into_iter().any(|credential| match credential {
        Credential::Issued(token) if holds_real_values(file) => !PLACEHOLDER_MARK.is_match(token),
        // A token with an issuer's prefix is dangerous wherever it stands.
        Credential::Issued(token) => !is_made_up(token) && !is_mostly_runs(token),
        _ if !holds_real_values(file) => false,
        Credential::Encoded => true,
        Credential::InUrl(password) => is_original(password),
        Credential::Named { name_column, value } => {
            let is_assignment = !file.has_regions
                || (is_string_literal(line, value) && has_name_at(line, name_column));
            is_assignment && is_original(value)
        }
    })
}

/// Tests, examples and documents are full of made-up passwords, and translations of labels.
fn holds_real_values(file: &ScannedFile) -> bool {
    matches!(file.role, FileRole::Code | FileRole::Other)
        && origin(file.path, "") == Origin::Project
        && !is_translation_path(file.path)
}

/// A value without a digit is more likely a placeholder or a label.
fn is_original(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && !is_made_up(value)
}

/// Whether a value is like `test123`, `0123456789abcdef` or `your-key-1`.
fn is_made_up(value: &str) -> bool {
    let lower_case = value.to_lowercase();
    let without_words = STOCK_WORD.replace_all(&lower_case, " ");
    let num_choices = count_outside_runs(&without_words) + count_runs(&without_words);
    PLACEHOLDER_MARK.is_match(value) || num_choices < MIN_CHOICES
}

fn is_mostly_runs(value: &str) -> bool {
    count_outside_runs(value) * 2 < value.len()
}

/// The number of letters and digits that are not part of a run.
fn count_outside_runs(text: &str) -> usize {
    let short_runs = runs(text).filter(|run| run.len() < MIN_RUN_LENGTH);
    short_runs.flatten().filter(|byte| byte.is_ascii_alphanumeric()).count()
}

fn count_runs(text: &str) -> usize {
    runs(text).filter(|run| run.len() >= MIN_RUN_LENGTH && run[0].is_ascii_alphanumeric()).count()
}

fn runs(text: &str) -> impl Iterator<Item = &[u8]> {
    let continues_run =
        |&last: &u8, &next: &u8| next.wrapping_sub(last) <= 1 || (last, next) == (b'9', b'0');
    text.as_bytes().chunk_by(continues_run)
}

fn is_string_literal(line: &AddedLine, literal: &str) -> bool {
    literal.starts_with(['"', '\'', '`']) && line.strings.contains(literal)
}

/// Whether the word at a column is a name in the code, or a string that is used as a key.
fn has_name_at(line: &AddedLine, column: usize) -> bool {
    let is_code = line.code.chars().nth(column).is_some_and(|c| c != ' ');
    let next_code = line.code.chars().skip(column).find(|&c| c != ' ');
    is_code || matches!(next_code, Some(':' | '=' | ']'))
}
