//! Applying the rules to the lines that a change adds.
//!
//! Each rule looks only at the region that it is about, so `eval` in a comment is not a finding,
//! and neither is `TODO` in a string.

use regex::Captures;
use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::rules::{Finding, Rule};
use crate::change::dismissals::dismissed_lines;
use crate::change::files::{FileChange, FileRole, outline_of};
use crate::lang::Region;
use crate::text::pattern::{Pattern, pattern};
use crate::text::secrets;

/// These hosts are local, are reserved for examples, or only name an XML namespace or a schema.
const HARMLESS_HOSTS: [&str; 15] = [
    "localhost",
    "127.0.0.1",
    "0.0.0.0",
    "example.com",
    "example.org",
    "example.net",
    "example",
    "test",
    "local",
    "invalid",
    "w3.org",
    "json-schema.org",
    "purl.org",
    "xmlsoap.org",
    "schemas.microsoft.com",
];
/// A call of `eval` through one of these still reaches the language's own function.
const GLOBAL_RECEIVERS: [&str; 4] = ["builtins.", "window.", "globalThis.", "Kernel."];

/// A word that may run text as code. `prefix` shows a method, a definition or a variable.
static EVALUATOR: Pattern = pattern!(
    r"(?<prefix>\w*\s*(?:\.|->|::)\s*|\b(?:def|function|sub)\s+|[$@])?",
    r"\b(?<name>eval|exec|new\s+Function)\b(?<parenthesis>\s*\()?",
);
static SHELL_OPTION: Pattern = pattern!(r"(?:^|[(,{])\s*shell\s*(?:=\s*True|:\s*true)\b");
static HTTP_ADDRESS: Pattern =
    pattern!(r"\bhttp://(?:[^/@\s]*@)?(?<host>[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)");
static TODO_MARK: Pattern = pattern!(r"\b(?:TODO|FIXME|XXX|HACK)\b");

/// What the rules need to know about the new version of a file.
struct ScannedFile<'a> {
    role: FileRole,
    language: Option<&'static str>,
    /// Only code and tests in a language that loom parses are split into regions.
    has_regions: bool,
    /// A file that defines its own `eval` does not call the language's.
    top_level_names: FxHashSet<&'a str>,
    /// The lines that define something named `eval` or `exec`, which can look like a call.
    evaluator_definitions: FxHashSet<u32>,
    dismissed_lines: FxHashSet<u32>,
}

/// An added line, and three copies of it that have spaces in place of the other regions.
struct AddedLine<'a> {
    number: u32,
    text: &'a str,
    code: &'a str,
    comments: &'a str,
    strings: &'a str,
}

/// The findings on a file's added lines. It parses the file, so it needs a deep stack.
pub fn added_lines(file: &FileChange) -> Vec<Finding> {
    let (text, added_lines) = file.unredacted_additions();
    if added_lines.is_empty() {
        return Vec::new();
    }
    let role = file.role();
    let regions = match (file.language(), role) {
        (Some(language), FileRole::Code | FileRole::Test) => language.regions(text),
        _ => None,
    };
    let lines_of = |region| match &regions {
        Some(regions) => regions.only(region).split('\n').map(str::to_owned).collect(),
        None => Vec::new(),
    };
    let code_lines = lines_of(Region::Code);
    let comment_lines = lines_of(Region::Comment);
    let string_lines = lines_of(Region::String);

    let outline = outline_of(file.new.as_ref());
    let top_level = outline.iter().filter(|symbol| symbol.parent.is_none() && symbol.is_listed());
    let evaluators = outline.iter().filter(|symbol| matches!(&*symbol.name, "eval" | "exec"));
    let scanned_file = ScannedFile {
        role,
        language: file.language().map(|language| language.name),
        has_regions: regions.is_some(),
        top_level_names: top_level.map(|symbol| symbol.name.as_str()).collect(),
        evaluator_definitions: evaluators.map(|symbol| symbol.line).collect(),
        dismissed_lines: dismissed_lines(file.path(), text),
    };

    let mut findings = Vec::new();
    for (number, text) in added_lines {
        let line = AddedLine {
            number,
            text,
            code: line_at(&code_lines, number),
            comments: line_at(&comment_lines, number),
            strings: line_at(&string_lines, number),
        };
        for &rule in Rule::VARIANTS {
            if scanned_file.breaks(rule, &line) {
                findings.push(rule.at(file.path(), number));
            }
        }
    }
    findings
}

fn line_at(lines: &[String], number: u32) -> &str {
    lines.get(number as usize - 1).map_or("", String::as_str)
}

impl ScannedFile<'_> {
    fn breaks(&self, rule: Rule, line: &AddedLine) -> bool {
        match rule {
            Rule::Eval => {
                EVALUATOR.captures_iter(line.code).any(|word| self.runs_text_as_code(&word))
                    && !self.evaluator_definitions.contains(&line.number)
            }
            Rule::Secret => secrets::has_credential(line.text) || self.assigns_credential(line),
            Rule::Shell => SHELL_OPTION.is_match(line.code),
            Rule::Http => {
                let mut addresses = HTTP_ADDRESS.captures_iter(line.strings);
                self.role == FileRole::Code
                    && addresses.any(|address| !is_harmless_host(&address["host"]))
            }
            Rule::Dismissal => {
                self.role != FileRole::Document && self.dismissed_lines.contains(&line.number)
            }
            Rule::Todo => TODO_MARK.is_match(line.comments),
            // This rule needs the graph, so it is not decided line by line.
            Rule::Unused => false,
        }
    }

    /// Judges a match of [`EVALUATOR`].
    fn runs_text_as_code(&self, word: &Captures) -> bool {
        let name = &word["name"];
        let prefix = word.name("prefix").map_or("", |prefix| prefix.as_str().trim());
        let is_redefined = self.top_level_names.contains(name);
        let is_global = prefix.is_empty() || GLOBAL_RECEIVERS.contains(&prefix);
        let is_call = word.name("parenthesis").is_some() && is_global && !is_redefined;
        // Ruby and the shell need no parentheses.
        let is_bare_eval = name == "eval" && prefix.is_empty();
        match self.language {
            Some(
                "python" | "php" | "javascript" | "typescript" | "vue" | "svelte" | "r" | "julia",
            ) => is_call,
            Some("ruby") => is_call || (is_bare_eval && !is_redefined),
            Some("bash") => is_bare_eval,
            _ => false,
        }
    }

    /// Whether a line gives a name such as `password` a value that may be a real one.
    fn assigns_credential(&self, line: &AddedLine) -> bool {
        // Tests are full of made-up passwords.
        if matches!(self.role, FileRole::Test | FileRole::Generated) {
            return false;
        }
        secrets::named_credentials(line.text).any(|(name_column, value)| {
            let is_assignment = if self.has_regions {
                line.has_string_literal(value) && line.has_name_at(name_column)
            } else {
                self.role != FileRole::Document
            };
            // A value without a digit is more likely a placeholder or a label.
            is_assignment && value.contains(|c: char| c.is_ascii_digit())
        })
    }
}

impl AddedLine<'_> {
    fn has_string_literal(&self, literal: &str) -> bool {
        literal.starts_with(['"', '\'', '`']) && self.strings.contains(literal)
    }

    /// Whether the word at a column is a name in the code, or a string that is used as a key.
    fn has_name_at(&self, column: usize) -> bool {
        let is_code = self.code.chars().nth(column).is_some_and(|c| c != ' ');
        let next_code = self.code.chars().skip(column).find(|&c| c != ' ');
        is_code || matches!(next_code, Some(':' | '=' | ']'))
    }
}

/// Whether a host is one of [`HARMLESS_HOSTS`], or lies under one.
fn is_harmless_host(host: &str) -> bool {
    let host = host.to_lowercase();
    let mut subdomains = HARMLESS_HOSTS.iter().filter_map(|domain| host.strip_suffix(domain));
    subdomains.any(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}
