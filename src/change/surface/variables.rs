//! The environment variables that a change starts to read.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::report::{Concern, ConcernKind, Fact, FactKind, Surface, quoted};
use super::revision::{Revision, Revisions};
use crate::error::Result;
use crate::index::overlay_links::LinkedUse;
use crate::lang::purpose::{Purpose, is_tool_settings};
use crate::lang::{FileClass, classify, is_test};
use crate::text::body::Lines;
use crate::text::pattern::{Pattern, pattern};
use crate::text::whole_words;

pub const KIND: &str = "env";

/// How many lines after a read may hold its default, or a test of its value.
const MAX_FOLLOWING_LINES: u32 = 3;

/// The variables that a system, a runtime, a host or a CI service sets.
static STANDARD: Pattern = pattern!(
    r"(?i)^(?:PATH|HOME|USER(?:NAME|PROFILE)?|LOGNAME|SHELL|PWD|TERM|COLORTERM|LANG(?:UAGE)?|TZ",
    r"|TMP(?:DIR)?|TEMP|EDITOR|VISUAL|PAGER|DISPLAY|HOST(?:NAME)?|PORT|CI|DEBUG|(?:NO|FORCE)_COLOR",
    r"|(?:LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|(?:HTTPS?|NO|ALL)_PROXY|VIRTUAL_ENV|DYNO|JAVA_HOME",
    r"|(?:RAILS|RACK|FLASK)_ENV|DJANGO_SETTINGS_MODULE|GO(?:PATH|ROOT|OS|ARCH)|OUT_DIR",
    r"|MODE|DEV|PROD|SSR|BASE_URL|NEXT_(?:RUNTIME|PHASE)|NODE_(?:ENV|OPTIONS|PATH|APP_INSTANCE)",
    r"|GITHUB_(?:ACTIONS?|ACTOR|ENV|EVENT_\w+|OUTPUT|REF\w*|REPOSITORY\w*|RUN_\w+|SHA|WORKSPACE)",
    r"|AWS_(?:REGION|EXECUTION_ENV|LAMBDA_\w+)|(?:NEXT_PUBLIC_)?VERCEL\w*|PYTHON[A-Z]+",
    r"|(?:LC|XDG|CI|RUNNER|NPM|CARGO|KUBERNETES|HEROKU|PYTEST|JEST|VITEST|BUNDLE)_\w+)$",
);
/// What follows a variable's name where it has a default, is only tested, or is being set.
static FALLBACK_AFTER: Pattern = pattern!(
    r#"^(?:["'`]\s*,\s*[^\s)]|:?[-+]|["'`]?[\s)\]]*(?:\|\||&&|\?|[!=]=|=[^>]|\{|"#,
    r"(?:or|and|if|in|is|do)\b|&\.|\.(?:unwrap_or|map_or|ok\b|is_|presen|blank|nil)))",
);
/// What precedes a read whose value is only tested, or is itself a fallback.
static CONDITION_BEFORE: Pattern = pattern!(
    r"\b(?:if|elif|elsif|unless|when|switch|case|bool|Boolean|LookupEnv|or)\b|!|\|\||\?|&&",
);
static CONTINUED_CONDITION: Pattern = pattern!(r"(?:&&|\|\||\?\?|\b(?:and|or)|\bif\s*\()\s*$");
static ASSIGNED_NAME: Pattern = pattern!(r"(\w+)\s*(?::[^=]*)?=[^=]");
static PASSED_NAME: Pattern = pattern!(r#"[{,]\s*["'](\w+)["']\s*:|[(,]\s*([A-Z_\d]+)=[^=]"#);
static FAILURE: Pattern = pattern!(r"\b(?:raise|throw|panic|abort|Fatal\w*|[Ee]xit)\b");
/// A field of a class of settings that is given a value.
static FIELD_DEFAULT: Pattern = pattern!(r"^[^=]*=\s*(?<value>.*)");
static REQUIRED_FIELD: Pattern = pattern!(r"^(?:\w+\.)?Field\(\s*(?:\.\.\.|\w+\s*=|\))");

struct UnsetVariable<'u> {
    /// The first read that the change wrote.
    first: &'u LinkedUse,
    reads: &'u [&'u LinkedUse],
}

/// Adds a fact for each new variable, and a concern for each that is needed and set nowhere.
pub fn add_new(surface: &mut Surface, revisions: &Revisions) -> Result<()> {
    let before = revisions.before.links.of_kind(KIND)?;
    let after = revisions.after.links.of_kind(KIND)?;
    let known: FxHashSet<&str> = before.uses.iter().map(|used| used.key.as_str()).collect();
    let mut reads_by_name: BTreeMap<&str, Vec<&LinkedUse>> = BTreeMap::new();
    for read in &after.uses {
        let name = read.key.as_str();
        let is_in_application = !is_test(&read.path) && !is_tool_settings(&read.path);
        let is_new = !known.contains(name) && !STANDARD.is_match(name);
        if is_new && is_in_application && !read.key.has_holes() {
            reads_by_name.entry(name).or_default().push(read);
        }
    }

    let mut unset = Vec::new();
    for reads in reads_by_name.values() {
        let is_written =
            |read: &&&LinkedUse| revisions.change.wrote_line(&read.path, line_of(read));
        let Some(&first) = reads.iter().find(is_written) else { continue };
        surface.facts.push(Fact {
            kind: FactKind::VariableAdded,
            name: first.key.to_string(),
            detail: None,
            path: first.path.clone(),
            line: line_of(first),
        });
        if reads.iter().all(|read| read.names.is_empty() && is_required(&revisions.after, read)) {
            unset.push(UnsetVariable { first, reads });
        }
    }
    drop_mentioned(&mut unset, &revisions.after);
    surface.concerns.extend(unset.iter().map(|variable| concern(variable.first)));
    Ok(())
}

fn line_of(read: &LinkedUse) -> u32 {
    read.used.place.line
}

/// Whether the code around a read has no way to go on without the variable.
fn is_required(revision: &Revision, read: &LinkedUse) -> bool {
    if read.used.is_optional || !read.used.is_certain {
        return false;
    }
    let line = line_of(read);
    let code = revision.code_between(&read.path, line, line.saturating_add(MAX_FOLLOWING_LINES));
    let (first_line, following_lines) = code.split_once('\n').unwrap_or((&code, ""));
    if read.used.rule.framework == "pydantic" {
        let Some(field) = FIELD_DEFAULT.captures(first_line) else { return true };
        return REQUIRED_FIELD.is_match(&field["value"]) && !first_line.contains("default");
    }
    // The name is last, since a setting is often called after its variable.
    let Some((before, _)) = first_line.rsplit_once(read.key.as_str()) else { return false };
    let after = &code[before.len() + read.key.as_str().len()..];
    let line_before = line.saturating_sub(1);
    let previous_line = revision.code_between(&read.path, line_before, line_before);
    let continues_condition = CONTINUED_CONDITION.is_match(&previous_line);
    let is_tested = continues_condition
        || CONDITION_BEFORE.is_match(before)
        || is_tested_later(before, following_lines);
    if is_tested && FAILURE.is_match(&code) {
        return true;
    }
    !is_tested && !FALLBACK_AFTER.is_match(after)
}

/// Whether a read is assigned to a name that one of the next lines has in a condition.
fn is_tested_later(before_read: &str, following_lines: &str) -> bool {
    let Some(assignment) = ASSIGNED_NAME.captures(before_read) else { return false };
    following_lines.lines().any(|line| {
        CONDITION_BEFORE.is_match(line) && whole_words(line, &assignment[1]).next().is_some()
    })
}

/// Drops the variables that a file names without reading them. It may set them in a way that no
/// rule knows, as a Dockerfile, a script or the instructions for installing do.
fn drop_mentioned(unset: &mut Vec<UnsetVariable>, revision: &Revision) {
    for path in revision.paths() {
        if unset.is_empty() {
            return;
        }
        if may_set_variables(path)
            && let Some(text) = revision.text(path)
        {
            unset.retain(|UnsetVariable { first, reads }| {
                let name = first.key.as_str();
                if reads.iter().any(|read| read.path == path) {
                    !passes_value(&text, name, reads)
                } else {
                    whole_words(&text, name).next().is_none()
                }
            });
        }
    }
}

/// Whether code gives a value to a name, as the key of a record or as a keyword argument. A line
/// that reads the variable only passes it on.
fn passes_value(code: &str, name: &str, reads: &[&LinkedUse]) -> bool {
    let lines = Lines::new(code);
    let is_read_at = |offset| reads.iter().any(|read| line_of(read) == lines.line_at(offset));
    let mut keys =
        PASSED_NAME.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
    keys.any(|key| key.as_str() == name && !is_read_at(key.start()))
}

fn may_set_variables(path: &str) -> bool {
    match classify(path) {
        FileClass::Source(language) if language.is_prose() => true,
        _ => !is_test(path) && Purpose::of(path, |_| false) == Purpose::Live,
    }
}

fn concern(read: &LinkedUse) -> Concern {
    let message = format!(
        "The new environment variable {} has no default, and nothing in the repository sets or \
         documents it. Add it where the others are set, or give it a default.",
        quoted(read.key.as_str()),
    );
    let path = read.path.clone();
    Concern { kind: ConcernKind::UnsetVariable, path, line: line_of(read), message }
}
