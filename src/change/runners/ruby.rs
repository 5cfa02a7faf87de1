//! RSpec, Minitest, and Rails' runner for Minitest.

use std::rc::Rc;

use super::block_filter::BlockFilter;
use super::block_tree::BlockTree;
use super::candidate::{Candidate, Selection, TestFile};
use super::checkout::Checkout;
use super::command::{Runner, SelectedBlock, SelectorSyntax};
use super::path_arguments::{path_argument, relative};
use crate::error::Result;
use crate::text::paths::{child, file_name, folder_of, folders_above, stem_of};
use crate::text::pattern::{Pattern, pattern};

const GEMFILES: [&str; 2] = ["Gemfile", "gems.rb"];
const MINITEST_FILTER: SelectorSyntax =
    SelectorSyntax::Joined { option: Some("-n"), start: "/#(", separator: "|", end: ")$/" };

pub struct RubyFile {
    framework: Framework,
    runner: Runner,
    /// The file's path, as seen from the folder that the runner runs in.
    file: String,
    is_named_like_test: bool,
    /// Whether some of its tests are blocks, which cannot be selected by a method's name.
    has_blocks: bool,
    tree: Rc<BlockTree>,
}

#[derive(Clone, Copy)]
enum Framework {
    RSpec,
    Rails,
    Minitest,
}

impl RubyFile {
    pub fn open(checkout: &Checkout, path: &str) -> Result<Self> {
        static TEST_BLOCK: Pattern =
            pattern!(r#"(?m)^\s*(test|it|should|specify|describe)[ (]+["'A-Z:]"#);
        let folder = project_folder(checkout, path);
        let framework = Framework::detect(checkout, folder, path);
        Ok(Self {
            tree: checkout.block_tree(path)?,
            framework,
            runner: framework.runner(checkout, folder, path),
            file: path_argument(folder, path),
            is_named_like_test: is_named_like_test(stem_of(path)),
            has_blocks: TEST_BLOCK.is_match(&checkout.text(path)),
        })
    }

    /// In a file that is not named like a test, only the methods of a class without subclasses are
    /// tests. The others are run for the classes that inherit them.
    fn is_test(&self, test: &Candidate) -> bool {
        let is_in_leaf_class =
            test.name.is_some() && test.class_id.is_some() && test.num_subclasses == 0;
        self.is_named_like_test || (is_in_leaf_class && !self.file.contains("helper"))
    }
}

impl TestFile for RubyFile {
    fn select(&self, test: &Candidate) -> Result<Selection> {
        if !self.is_test(test) {
            return Ok(Selection::NotATest);
        }
        let runner = self.runner.clone();
        if let Some(filter) = self.framework.block_filter()
            && let Some(full_title) = test.name.clone().filter(|name| self.tree.has(name))
        {
            let block = SelectedBlock { tree: Rc::clone(&self.tree), filter, full_title };
            return Ok(Selection::Run(runner.run_group(&self.file).only(block)));
        }
        let name = if self.has_blocks { None } else { test.split_name() };
        Ok(Selection::Run(match (self.framework, name) {
            (Framework::Minitest, Some(name)) => runner.run_test(regex::escape(name.function)),
            (Framework::Minitest, None) => runner.run_all(),
            // Rails selects by line, and an inherited test has no line in this file.
            (Framework::Rails, Some(_)) if !test.is_inherited() => {
                runner.run_test_in(&self.file, format!("{}:{}", self.file, test.line))
            }
            (Framework::Rails | Framework::RSpec, _) => runner.run_group(&self.file),
        }))
    }
}

impl Framework {
    fn detect(checkout: &Checkout, folder: &str, path: &str) -> Self {
        if stem_of(path).ends_with("_spec") && !uses_minitest_specs(checkout, folder, path) {
            Self::RSpec
        } else if checkout.has(&child(folder, "bin"), "rails") {
            Self::Rails
        } else {
            Self::Minitest
        }
    }

    fn block_filter(self) -> Option<BlockFilter> {
        match self {
            Self::RSpec => Some(BlockFilter::Line),
            Self::Rails => Some(BlockFilter::LineOfTest),
            Self::Minitest => None,
        }
    }

    fn runner(self, checkout: &Checkout, folder: &str, path: &str) -> Runner {
        let launcher = if checkout.nearest(path, &GEMFILES).is_some() { "bundle exec" } else { "" };
        match self {
            Self::RSpec => Runner::new("rspec", folder, launcher).arg("rspec"),
            Self::Rails => Runner::new("rails", folder, "bin/rails test"),
            Self::Minitest => {
                // Rake's task for tests puts `lib` and the folder of tests on the load path.
                let is_spec = relative(folder, path).starts_with("spec/");
                Runner::new("minitest", folder, launcher)
                    .args(["ruby", "-Ilib", if is_spec { "-Ispec" } else { "-Itest" }])
                    .arg(path_argument(folder, path))
                    .syntax(MINITEST_FILTER)
            }
        }
    }
}

fn is_named_like_test(stem: &str) -> bool {
    let has_suffix = stem.ends_with("_spec") || stem.ends_with("_test");
    let has_prefix = stem.starts_with("test_") || stem.starts_with("spec_");
    has_suffix || (has_prefix && !stem.contains("_helper"))
}

/// The folder of the gem or application, or else the one that holds the folder of tests.
fn project_folder<'p>(checkout: &Checkout, path: &'p str) -> &'p str {
    let marks_project = |name: &String| {
        GEMFILES.contains(&name.as_str()) || name == ".rspec" || name.ends_with(".gemspec")
    };
    for folder in folders_above(path) {
        if checkout.entries(folder).iter().any(marks_project) {
            return folder;
        }
    }
    let is_test_folder = |folder: &&str| matches!(file_name(folder), "test" | "spec");
    folders_above(path).filter(is_test_folder).last().map_or("", folder_of)
}

/// Minitest has specs too, in files that are named like those of RSpec.
fn uses_minitest_specs(checkout: &Checkout, folder: &str, path: &str) -> bool {
    let requires_minitest = checkout.text(path).contains("minitest/")
        || checkout.text_in(folder, "spec/spec_helper.rb").contains("minitest/");
    requires_minitest && !checkout.has(folder, ".rspec")
}
