//! JavaScript and TypeScript, where a test is a block with a title, or else a whole file.

mod angular;
mod package;
mod scripts;
mod tools;

use std::rc::Rc;

use super::block_filter::BlockFilter;
use super::block_tree::BlockTree;
use super::candidate::{Candidate, Selection, TestFile};
use super::checkout::{Checkout, Manifest};
use super::command::{Runner, SelectedBlock, SelectorSyntax};
use super::path_arguments::{glob_of, path_argument, relative};
use crate::error::Result;
use crate::text::paths::{file_name, folders_above};
use crate::text::pattern::{Pattern, pattern};
use package::PackageJson;
use scripts::ToolCall;
use tools::{Framework, TOOLS, Tool};

const CYPRESS_SPECS: SelectorSyntax =
    SelectorSyntax::Joined { option: Some("--spec"), start: "", separator: ",", end: "" };

pub struct JavaScriptFile {
    whole_file: Selection,
    tree: Rc<BlockTree>,
}

impl JavaScriptFile {
    pub fn open(checkout: &Checkout, path: &str) -> Result<Self> {
        Ok(Self { whole_file: select_file(checkout, path), tree: checkout.block_tree(path)? })
    }
}

impl TestFile for JavaScriptFile {
    fn select(&self, test: &Candidate) -> Result<Selection> {
        if let Selection::Run(whole_file) = &self.whole_file
            && let Some(filter) = whole_file.runner_name().parse().ok().and_then(block_filter)
            && let Some(full_title) = test.name.clone().filter(|name| self.tree.has(name))
        {
            let block = SelectedBlock { tree: Rc::clone(&self.tree), filter, full_title };
            return Ok(Selection::Run(whole_file.clone().only(block)));
        }
        Ok(self.whole_file.clone())
    }
}

/// How a framework runs a part of a file, if it can.
fn block_filter(framework: Framework) -> Option<BlockFilter> {
    match framework {
        Framework::Jest => Some(BlockFilter::FullTitle { option: "-t", separator: " " }),
        // Vitest 5 joins titles with an arrow.
        Framework::Vitest => Some(BlockFilter::FullTitle { option: "-t", separator: " (> )?" }),
        Framework::Mocha => Some(BlockFilter::FullTitle { option: "--grep", separator: " " }),
        // Node 20 matches no joined titles.
        Framework::Node => Some(BlockFilter::OwnTitle { option: "--test-name-pattern" }),
        Framework::Playwright => Some(BlockFilter::Line),
        Framework::Bun | Framework::Cypress => None,
    }
}

/// Finds the runner of a file, in the nearest folder above it that has a suitable one.
pub fn select_file(checkout: &Checkout, path: &str) -> Selection {
    let source = checkout.text(path);
    if !looks_like_test(path, &source) {
        return Selection::NotATest;
    }
    // A package may have several runners, so what the file itself shows counts for more.
    let required_tool =
        Tool::imported_by(&source).or_else(|| Tool::for_browser_test(checkout, path));
    // Angular's builder may run vitest itself, on code that it has compiled first.
    let suits_angular = required_tool.is_none_or(|tool| tool.framework == Some(Framework::Vitest));
    let is_suitable = |call: &ToolCall| match required_tool {
        Some(required_tool) => call.tool.can_replace(required_tool),
        None => !call.tool.is_for_browsers(),
    };

    for folder in folders_above(path) {
        if suits_angular && let Some(invocation) = angular::invocation(checkout, folder, path) {
            return Selection::Run(invocation);
        }
        if let Some(call) = calls_in(checkout, folder, path).into_iter().find(is_suitable) {
            return run_file(checkout, call, folder, path);
        }
    }
    let Some(tool) = required_tool else { return Selection::NoRunner };
    let folder = checkout.nearest(path, &[PackageJson::FILE_NAME]).unwrap_or("");
    run_file(checkout, ToolCall::bare(tool), folder, path)
}

fn looks_like_test(path: &str, source: &str) -> bool {
    static TEST_NAME: Pattern = pattern!(r"(^|[._-])(test|spec|cy)\.[cm]?[jt]sx?$");
    static TEST_CALL: Pattern =
        pattern!(r"(?m)(^|[^.\w])(describe|it|test|suite|specify)(\.\w+)*\s*[(`]|\bassert\b");
    TEST_NAME.is_match(file_name(path)) || TEST_CALL.is_match(source)
}

/// The ways in which a folder may run tests, with the likeliest for `path` first. Scripts are
/// better evidence than settings, and settings are better than dependencies.
fn calls_in(checkout: &Checkout, folder: &str, path: &str) -> Vec<ToolCall> {
    let package = checkout.manifest::<PackageJson>(folder);
    let entries = checkout.entries(folder);
    let mut calls = scripts::calls_for(&package, &relative(folder, path));
    for tool in &TOOLS {
        let has_settings_file = entries.iter().any(|name| tool.is_settings_file(name));
        if has_settings_file || package.has_settings_for(tool.program) {
            calls.push(ToolCall::bare(tool));
        }
    }
    for tool in &TOOLS {
        if tool.package.is_some_and(|name| package.depends_on(name)) {
            calls.push(ToolCall::bare(tool));
        }
    }
    calls
}

/// Makes a call in `folder` that runs only the file at `path`.
fn run_file(checkout: &Checkout, call: ToolCall, folder: &str, path: &str) -> Selection {
    let ToolCall { tool, environment, options, .. } = call;
    let Some(framework) = tool.framework else { return Selection::NoRunner };
    let mut runner = Runner::new(framework.into(), folder, launcher(checkout, tool, path))
        .environment(environment)
        .arg(tool.program)
        .args(tool.arguments.iter().copied());
    // Cypress gives other meanings to options such as `--config`.
    if framework != Framework::Cypress {
        runner = runner.args(options);
    }

    let file = path_argument(folder, path);
    Selection::Run(match framework {
        Framework::Vitest | Framework::Mocha => runner.run_group(&file),
        Framework::Jest => runner.arg("--runTestsByPath").run_group(&file),
        // Since Node 21 the arguments of `--test` are globs, but a test file also runs by itself.
        Framework::Node if glob_of(&file) != file => runner.arg(file).run_all(),
        Framework::Node => runner.arg("--test").run_group(&file),
        // Without `./`, Bun takes an argument for a part of a name.
        Framework::Bun => runner.run_group(&format!("./{}", relative(folder, path))),
        // Playwright's arguments are regular expressions.
        Framework::Playwright => {
            runner.run_group(&file.replace(|c| "()[]{}*+?|^$\\".contains(c), "."))
        }
        Framework::Cypress => {
            runner.syntax(CYPRESS_SPECS).run_group(&glob_of(&file).replace(',', "?"))
        }
    })
}

/// The program that finds a tool among a package's dependencies, if one is needed.
fn launcher(checkout: &Checkout, tool: &Tool, path: &str) -> &'static str {
    if matches!(tool.program, "node" | "bun") {
        ""
    } else if checkout.nearest(path, &[".pnp.cjs"]).is_some() {
        // With Yarn's Plug'n'Play there is no node_modules for npx to look in.
        "yarn"
    } else {
        "npx"
    }
}
