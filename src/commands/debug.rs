//! `loom debug`, which shows how loom reads and resolves code.

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, Effect, Output, Text};
use crate::error::{Error, Kind, Result};
use crate::index::inspect::{self, FileFacts, FileFindings, LineExplanation, Trials};
use crate::index::{Index, lookup};
use crate::resolve::inspect::{
    DeclarationListing, NameStep, ScopeListing, SiteExplanation, TypeLoss,
};

pub fn commands() -> Vec<Command> {
    vec![
        Command::group("debug", "Show how loom reads and resolves code. The output may change.")
            .example("loom debug facts shop/cart.py"),
        Command::reading("debug facts", facts)
            .effect(Effect::Manages)
            .example("loom debug facts shop/cart.py"),
        Command::reading("debug rules", rules)
            .effect(Effect::Manages)
            .example("loom debug rules shop/cart.py --tried"),
        Command::reading("debug why", why)
            .effect(Effect::Manages)
            .example("loom debug why shop/invoice.py:7"),
    ]
}

/// Show what loom read from a file: its scopes, declarations, imports, calls and references.
///
/// These facts depend on that file alone, and are all that the resolver knows of it. Expressions
/// are shown as loom has simplified them: `?` is something that it does not model, and `<str>` is
/// a constant of that type. The output is meant for people, and may change in any release. The
/// command is not offered over MCP.
#[derive(Deserialize, JsonSchema)]
struct FactsArgs {
    /// The source file.
    file: String,
}

/// Show what the rules of frameworks found in a file, and which rule found each thing.
///
/// Names are shown without the prefixes that their groups are mounted under. A rule is only tried
/// at a place whose last name fits its pattern. The output is meant for people who write rule
/// files, and may change in any release. The command is not offered over MCP.
#[derive(Deserialize, JsonSchema)]
struct RulesArgs {
    /// Any file of the index.
    file: String,
    /// Also list each rule that was tried, and why it did not match.
    #[serde(default)]
    tried: bool,
}

/// Show how each call and name on a line is resolved, and why a call is unknown.
///
/// Each step gives what a name is bound to, where a member was sought, and the resulting type. For
/// an unknown call, the answer ends with the first step at which the type was lost, and the
/// reason. What an earlier name on the line has shown is not repeated. The rules of frameworks that
/// were tried on the line come last. The output is meant for people, and may change in any release.
/// The command is not offered over MCP.
#[derive(Deserialize, JsonSchema)]
struct WhyArgs {
    /// The file and the line, as FILE:LINE. A call is on the line that has its name. A column
    /// after the line is ignored.
    location: String,
    /// Only explain the calls and references of this name.
    name: Option<String>,
}

fn facts(index: Index, args: FactsArgs) -> Result<FileFacts> {
    inspect::facts(index, &lookup::file(index, &args.file)?)
}

fn rules(index: Index, args: RulesArgs) -> Result<FileFindings> {
    let trials = if args.tried { Trials::Include } else { Trials::Omit };
    inspect::rule_findings(index, &lookup::file(index, &args.file)?, trials)
}

fn why(index: Index, args: WhyArgs) -> Result<LineExplanation> {
    let (file, line) = parse_location(&args.location)?;
    let mut explanation = inspect::explain(index, &lookup::file(index, file)?, line)?;
    if let Some(name) = &args.name {
        explanation.keep_only(name)?;
    }
    Ok(explanation)
}

/// Reads FILE:LINE, or FILE:LINE:COLUMN as editors and compilers print it.
fn parse_location(location: &str) -> Result<(&str, u32)> {
    if let Some((rest, last_number)) = split_off_number(location) {
        let (file, line) = split_off_number(rest).unwrap_or((rest, last_number));
        if !file.is_empty() && line > 0 {
            return Ok((file, line));
        }
    }
    Err(Error::new(Kind::Usage, format!("`{location}` is not a file with a line number"))
        .with_hint("write FILE:LINE, such as `shop/invoice.py:7`; the first line is 1"))
}

fn split_off_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

impl Output for FileFacts {
    fn write(&self, text: &mut Text) {
        text.line(format!("{} ({})", self.path, self.language));
        if let Some(reason) = &self.partial {
            text.line(format!("only partly read: {reason}"));
        }
        for scope in &self.facts.scopes {
            write_scope(scope, text);
        }
        let imports = self.facts.imports.iter().map(|import| {
            let timing = if import.eager { "" } else { " [not loaded at once]" };
            format!("line {}: {}{timing}", import.line, import.expression)
        });
        write_section("imports", imports.collect(), text);
        let sites = self.facts.sites.iter().map(|site| {
            let line = format!("line {}: {} {}", site.line, site.kind, site.expression);
            match &site.owner {
                Some(owner) => format!("{line}, in {owner}"),
                None => line,
            }
        });
        write_section("calls and references", sites.collect(), text);
        let values = self
            .facts
            .values
            .iter()
            .map(|value| format!("line {}: {}", value.line, value.expression));
        write_section("annotations and writes", values.collect(), text);
    }
}

fn write_scope(scope: &ScopeListing, text: &mut Text) {
    let mut heading = format!("scope {}: {}", scope.number, scope.kind);
    if let Some(parent) = scope.parent {
        heading += &format!(", inside scope {parent}");
    }
    if let Some(package) = &scope.package {
        heading += &format!(", in the package `{package}`");
    }
    text.line(heading);
    text.indented(1, |text| {
        for source in &scope.globs {
            text.line(format!("sees the names of {source}"));
        }
        for declaration in &scope.declarations {
            text.line(declaration_line(declaration));
        }
    });
}

fn declaration_line(declaration: &DeclarationListing) -> String {
    let DeclarationListing { line, kind, name, detail, flags } = declaration;
    let name = if name.is_empty() { "<unnamed>" } else { name };
    let mut text = format!("{kind} {name}{detail}");
    if !flags.is_empty() {
        text += &format!(" [{}]", flags.join(", "));
    }
    match line {
        Some(line) => format!("line {line}: {text}"),
        None => text,
    }
}

fn write_section(heading: &str, lines: Vec<String>, text: &mut Text) {
    if lines.is_empty() {
        return;
    }
    text.line(format!("{heading}:"));
    for line in lines {
        text.indented(1, |text| text.line(line));
    }
}

impl Output for FileFindings {
    fn write(&self, text: &mut Text) {
        if self.findings.is_empty() {
            text.line(format!("no rule found anything in {}", self.path));
        }
        for finding in &self.findings {
            text.line(format!("line {}: {} ({})", finding.line, finding.text, finding.rule));
        }
    }
}

impl Output for LineExplanation {
    fn write(&self, text: &mut Text) {
        text.line(format!("{}:{}: {}", self.path, self.line, self.source));
        if self.sites.is_empty() {
            text.line("loom read no call or reference on this line");
            text.line(format!("`loom debug facts {}` lists the lines that have some", self.path));
        }
        for (position, site) in self.sites.iter().enumerate() {
            let earlier_sites = &self.sites[..position];
            let heading = format!("{} `{}`: {}", site.kind, site.name, site.resolution);
            text.line("");
            if let Some((loss, first_site)) = repeated_loss(site, earlier_sites) {
                text.line(format!("{heading}, lost at `{}` as for `{}`", loss.at, first_site.name));
                continue;
            }
            text.line(heading);
            text.indented(1, |text| write_site(site, earlier_sites, text));
        }
        if !self.rules.is_empty() {
            text.line("");
        }
        let findings = self.rules.iter().map(|rule| format!("{} ({})", rule.text, rule.rule));
        write_section("rules", findings.collect(), text);
    }
}

/// A site's loss, and the first of the earlier sites that has the same one.
fn repeated_loss<'s>(
    site: &'s SiteExplanation,
    earlier_sites: &'s [SiteExplanation],
) -> Option<(&'s TypeLoss, &'s SiteExplanation)> {
    let loss = site.loss.as_ref()?;
    let first_site = earlier_sites.iter().find(|earlier| earlier.loss == site.loss)?;
    Some((loss, first_site))
}

/// A site's first and last steps, and those between them that show something new.
fn steps_to_show(site: &SiteExplanation) -> Vec<&NameStep> {
    let mut steps: Vec<&NameStep> = Vec::new();
    for (number, step) in (1..).zip(&site.steps) {
        let is_last = number == site.steps.len();
        if is_last || !steps.last().is_some_and(|previous| step.adds_nothing_to(previous)) {
            steps.push(step);
        }
    }
    steps
}

fn write_steps(site: &SiteExplanation, earlier_sites: &[SiteExplanation], text: &mut Text) {
    let steps = steps_to_show(site);
    let mut folded_count = 0;
    for (position, earlier) in earlier_sites.iter().enumerate() {
        let was_written = repeated_loss(earlier, &earlier_sites[..position]).is_none();
        let pairs = steps.iter().zip(steps_to_show(earlier));
        let shared_count = pairs.take_while(|&(&step, earlier_step)| step == earlier_step).count();
        // Folding a single step would save nothing.
        if was_written && shared_count > 1 {
            folded_count = folded_count.max(shared_count);
        }
    }
    if let Some(last_folded) = steps[..folded_count].last() {
        text.line(format!("1-{folded_count}. `{}`: as above", last_folded.expression));
    }
    for (number, step) in (1..).zip(steps).skip(folded_count) {
        write_step(&format!("{number}."), step, text);
    }
}

fn write_site(site: &SiteExplanation, earlier_sites: &[SiteExplanation], text: &mut Text) {
    write_steps(site, earlier_sites, text);
    for argument in &site.arguments {
        write_step("argument", argument, text);
    }
    for target in &site.targets {
        text.line(format!("leads to {target}"));
    }
    if let Some(loss) = &site.loss {
        text.line(format!("lost at `{}`:", loss.at));
        for sentence in loss.trail.iter().chain([&loss.cause]) {
            text.indented(1, |text| text.line(sentence));
        }
    } else if let Some(returns) = &site.returns {
        text.line(format!("returns {returns}"));
    }
}

fn write_step(label: &str, step: &NameStep, text: &mut Text) {
    text.line(format!("{label} `{}`: {}", step.expression, step.type_text));
    text.indented(2, |text| {
        if !step.sought_in.is_empty() {
            text.line(format!("sought in {}", step.sought_in.join(", then ")));
        }
        for binding in &step.bound_to {
            text.line(format!("bound to {binding}"));
        }
    });
}
