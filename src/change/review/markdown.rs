//! A review as Markdown.
//!
//! Whatever comes from the repository is written as code, so that it cannot become markup or a
//! mention.

use itertools::Itertools;

use super::left_unused::UnusedItem;
use super::report::{AffectedFile, ChangedSymbol, FileHealth, Review, TiedMemory};
use super::rules::Finding;
use super::untested::{MissedLines, Untested};
use crate::change::risk::{Driver, RiskLevel};
use crate::change::surface::Fact;
use crate::change::test_selection::Test;
use crate::change::unused::Category;
use crate::change::verify::{Level, Problem};
use crate::context::excerpt::fenced;
use crate::memory::record::provenance;
use crate::text::{clip, counted, markdown_code, printable};

const MAX_FINDINGS: usize = 30;
/// The limit for every list but that of the findings.
const MAX_ITEMS: usize = 12;
/// How many places or names one item has.
const MAX_IN_ITEM: usize = 3;
const MAX_CODE_SPAN_LENGTH: usize = 240;
const MAX_COMMANDS_LENGTH: usize = 7000;
/// GitHub refuses a comment of more than 65,536 characters, and a marker and a mention are added.
const MAX_COMMENT_LENGTH: usize = 64_000;

#[derive(Default)]
struct Document(String);

/// The whole review, with the remarks first.
pub fn render(review: &Review) -> String {
    format!("{}{}{}", heading(review), remarks(review), background(review))
}

/// The review as a comment on a pull request, in which the background is folded away.
pub fn render_comment(review: &Review) -> String {
    let mut comment = heading(review) + &remarks(review);
    let background = background(review);
    if comment.len() > MAX_COMMENT_LENGTH {
        // A cut within a line could open a code span, and so turn a name into markup.
        let fitting = &comment[..comment.floor_char_boundary(MAX_COMMENT_LENGTH)];
        let whole_lines = fitting.rsplit_once('\n').map_or("", |(lines, _)| lines);
        return format!("{whole_lines}\n\nThe rest does not fit here. Run `loom review`.\n");
    }
    let has_room = comment.len() + background.len() <= MAX_COMMENT_LENGTH;
    if has_room && !review.is_quiet() && !background.is_empty() {
        comment += &format!("\n<details><summary>Details</summary>\n{background}\n</details>\n");
    }
    comment
}

/// What a reviewer would say about the change.
fn remarks(review: &Review) -> String {
    let mut document = Document::default();
    document.list("Broken", problem_items(review, Level::Stop));
    document.limited_list("Findings", MAX_FINDINGS, review.findings.iter().map(finding_item));
    document.list("To check", problem_items(review, Level::Check));
    document.list("Surface", review.surface.iter().map(fact_item));
    document.list("Left unused", review.unused.iter().map(unused_item));
    document.list("Lines that no test ran", review.untested.lines.iter().map(missed_lines_item));
    document.list("Functions that no test reaches", unreached_items(&review.untested));
    document.list("Memories", review.memories.iter().map(memory_item));
    if review.risk.level > RiskLevel::Low {
        document.list("Risk", review.risk.drivers.iter().map(driver_item));
    }
    if document.0.is_empty() {
        return "\nNothing to report.\n".to_owned();
    }
    document.0
}

/// What a reviewer may want to look up.
fn background(review: &Review) -> String {
    let mut document = Document::default();
    if review.risk.level == RiskLevel::Low {
        document.list("Risk", review.risk.drivers.iter().map(driver_item));
    }
    document.list("Changed symbols", review.symbols.iter().map(symbol_item));
    document.list("Impact", review.impact.iter().map(impact_item));
    document.list("Health", review.health.iter().filter_map(health_item));
    document.commands("Nearest tests", &review.commands);
    let tests_without_runner = review.tests.iter().filter(|test| test.runner().is_none());
    document.list("Nearest tests with no known runner", tests_without_runner.map(test_item));
    document.list("Other tests", review.test_notes.iter().map(|note| code(note)));
    document.list("Advice", review.advice.iter().cloned());
    document.list("Checklist", review.checklist.iter().map(|item| format!("[ ] {item}")));
    document.0
}

impl Document {
    fn list(&mut self, heading: &str, items: impl Iterator<Item = String>) {
        self.limited_list(heading, MAX_ITEMS, items);
    }

    /// Adds a section with a list, unless the list is empty.
    fn limited_list(&mut self, heading: &str, limit: usize, items: impl Iterator<Item = String>) {
        let items: Vec<String> = items.collect();
        if items.is_empty() {
            return;
        }
        self.0 += &format!("\n### {heading}\n");
        for item in items.iter().take(limit) {
            self.0 += &format!("- {item}\n");
        }
        if items.len() > limit {
            self.0 += &format!("- … {} more; `--json` has them all\n", items.len() - limit);
        }
    }

    /// Adds a section with a block of commands, unless there are none.
    fn commands(&mut self, heading: &str, commands: &[String]) {
        if commands.is_empty() {
            return;
        }
        let script = commands.iter().map(|command| printable(command)).join("\n");
        let script = clip(&script, MAX_COMMANDS_LENGTH) + "\n";
        self.0 += &format!("\n### {heading}\n{}", fenced(&script));
    }
}

fn heading(review: &Review) -> String {
    let Review { risk, verdict, files, .. } = review;
    let range = code(&review.range);
    let num_files = counted(files.len(), "file");
    let added: usize = files.iter().filter_map(|file| file.added).sum();
    let removed: usize = files.iter().filter_map(|file| file.removed).sum();
    let mut heading = format!(
        "## Risk {} of 100 ({}), verify {verdict}\n{range}: {num_files}, +{added} -{removed}\n",
        risk.score, risk.level
    );
    if let Some(standing) = risk.standing {
        heading += &format!("It ranks {standing}.\n");
    }
    heading
}

fn fact_item(fact: &Fact) -> String {
    let item = format!("{}: {}", fact.kind, code(&fact.name));
    match &fact.detail {
        Some(detail) => format!("{item} ({})", code(detail)),
        None => item,
    }
}

fn finding_item(finding: &Finding) -> String {
    let place = place(&finding.path, Some(finding.line));
    format!("**{}** {place} {}", finding.priority, finding.message)
}

/// One item for each message, so that one cause with many places does not hide the others.
fn problem_items(review: &Review, level: Level) -> impl Iterator<Item = String> {
    let by_message = review.problems_at(level).into_group_map_by(|problem| &problem.message);
    let messages = review.problems_at(level).map(|problem| &problem.message).unique();
    messages.map(move |message| format!("{} {}", places(&by_message[message]), code(message)))
}

fn places(problems: &[&Problem]) -> String {
    short_list(problems.iter().map(|problem| place(&problem.path, problem.line)))
}

fn unused_item(item: &UnusedItem) -> String {
    match item.category {
        Category::File => format!("file {}", code(&item.path)),
        category => {
            format!("{category} {} {}", code(&item.name), place(&item.path, Some(item.line)))
        }
    }
}

fn missed_lines_item(MissedLines { path, lines }: &MissedLines) -> String {
    let spans = lines.chunk_by(|line, next| line + 1 == *next).map(|span| match span {
        [first, .., last] => format!("{first}-{last}"),
        _ => span.iter().join(""),
    });
    format!("{}: {}", code(path), clip(&spans.format(", ").to_string(), MAX_CODE_SPAN_LENGTH))
}

/// One item for each file.
fn unreached_items(untested: &Untested) -> impl Iterator<Item = String> {
    let by_path = untested.functions.iter().into_group_map_by(|function| &function.path);
    let mut items = Vec::new();
    for path in untested.functions.iter().map(|function| &function.path).unique() {
        let names = by_path[path].iter().map(|function| code(&function.name));
        items.push(format!("{}: {}", code(path), short_list(names)));
    }
    if !items.is_empty() && untested.undecided > 0 {
        items.push(format!("For {} more, loom cannot tell.", untested.undecided));
    }
    items.into_iter()
}

/// Joins the first few texts, and counts the rest.
fn short_list(texts: impl ExactSizeIterator<Item = String>) -> String {
    let num_others = texts.len().saturating_sub(MAX_IN_ITEM);
    let list = texts.take(MAX_IN_ITEM).join(", ");
    if num_others == 0 { list } else { format!("{list} and {num_others} more") }
}

fn driver_item(Driver { name, value, points, meaning }: &Driver) -> String {
    format!("{points:.1} for {name} ({meaning}: {value})")
}

fn symbol_item(symbol: &ChangedSymbol) -> String {
    let place = place(&symbol.path, Some(symbol.line));
    let mut item = format!("{} {place}: {}", code(&symbol.name), symbol.change);
    if symbol.callers > 0 {
        item += &format!(", {}", counted(symbol.callers, "caller"));
    }
    item
}

fn impact_item(file: &AffectedFile) -> String {
    format!("{}: {}", code(&file.path), counted(file.uses, "use"))
}

/// Returns `None` for a file with nothing wrong.
fn health_item(file: &FileHealth) -> Option<String> {
    let summary = code(file.summary.as_ref()?);
    Some(format!("{:.1} of 10 for {}: {summary}", file.score, code(&file.path)))
}

fn test_item(test: &Test) -> String {
    match &test.name {
        Some(name) => format!("{} in {}", code(name), code(&test.path)),
        None => code(&test.path),
    }
}

fn memory_item(memory: &TiedMemory) -> String {
    let provenance = provenance::suffix(memory.provenance.as_deref());
    let tied_code = code(memory.code.as_deref().unwrap_or(""));
    format!("{}{provenance} on {tied_code}: {}", code(&memory.handle), code(&memory.title))
}

fn place(path: &str, line: Option<u32>) -> String {
    match line {
        Some(line) => code(&format!("{path}:{line}")),
        None => code(path),
    }
}

fn code(text: &str) -> String {
    markdown_code(&clip(text, MAX_CODE_SPAN_LENGTH))
}
