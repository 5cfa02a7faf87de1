//! The programs that run JavaScript's tests, and how a project shows that it uses one.

use crate::change::runners::checkout::Checkout;
use crate::text::paths::{folders_above, is_within, join};
use crate::text::pattern::{Pattern, pattern};

/// A test runner that loom can call.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Framework {
    Vitest,
    Jest,
    Mocha,
    Node,
    Bun,
    Playwright,
    Cypress,
}

/// A program that runs tests. Some programs only wrap a framework.
pub struct Tool {
    pub program: &'static str,
    /// It is `None` for a program that loom recognises, but cannot call.
    pub framework: Option<Framework>,
    /// The arguments that make the program run the tests once.
    pub arguments: &'static [&'static str],
    /// The dependency that shows that a package runs its tests with it.
    pub package: Option<&'static str>,
    /// The module that its tests import.
    module: Option<&'static str>,
    /// How the names of its settings files start.
    settings_prefix: Option<&'static str>,
}

/// The arguments for the wrappers of Create React App, which otherwise keep watching.
const REACT_ARGUMENTS: &[&str] = &["test", "--watchAll=false"];

const PLAYWRIGHT: Tool = Tool {
    package: Some("@playwright/test"),
    module: Some("@playwright/test"),
    settings_prefix: Some("playwright.config."),
    ..Tool::new("playwright", Framework::Playwright, &["test"])
};
const CYPRESS: Tool = Tool::new("cypress", Framework::Cypress, &["run"]);

/// Where a package depends on several of these, the first one is taken.
pub static TOOLS: [Tool; 16] = [
    Tool {
        module: Some("vitest"),
        settings_prefix: Some("vitest."),
        ..Tool::new("vitest", Framework::Vitest, &["run"])
    },
    Tool {
        module: Some("@jest/globals"),
        settings_prefix: Some("jest.config."),
        ..Tool::new("jest", Framework::Jest, &[])
    },
    Tool::new("react-scripts", Framework::Jest, REACT_ARGUMENTS),
    Tool::new("craco", Framework::Jest, REACT_ARGUMENTS),
    Tool::new("react-app-rewired", Framework::Jest, REACT_ARGUMENTS),
    Tool { settings_prefix: Some(".mocharc."), ..Tool::new("mocha", Framework::Mocha, &[]) },
    Tool::new("ts-mocha", Framework::Mocha, &[]),
    Tool { module: Some("node:test"), package: None, ..Tool::new("node", Framework::Node, &[]) },
    Tool { package: None, ..Tool::new("tsx", Framework::Node, &[]) },
    Tool { module: Some("bun:test"), package: None, ..Tool::new("bun", Framework::Bun, &["test"]) },
    PLAYWRIGHT,
    CYPRESS,
    Tool { module: Some("ava"), ..Tool::unsupported("ava") },
    Tool { module: Some("tap"), ..Tool::unsupported("tap") },
    Tool::unsupported("jasmine"),
    Tool::unsupported("karma"),
];

impl Tool {
    const fn new(
        program: &'static str,
        framework: Framework,
        arguments: &'static [&'static str],
    ) -> Self {
        Self { framework: Some(framework), arguments, ..Self::unsupported(program) }
    }

    const fn unsupported(program: &'static str) -> Self {
        Self {
            program,
            framework: None,
            arguments: &[],
            package: Some(program),
            module: None,
            settings_prefix: None,
        }
    }

    pub fn with_program(program: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.program == program)
    }

    /// The first tool whose module some source imports.
    pub fn imported_by(source: &str) -> Option<&'static Self> {
        static IMPORT: Pattern =
            pattern!(r#"(?:\bfrom|\brequire\(|\bimport)\s*["']([^"'\n]+)["']"#);
        IMPORT
            .captures_iter(source)
            .find_map(|import| TOOLS.iter().find(|tool| tool.module == Some(&import[1])))
    }

    /// The runner of browser tests in whose folder `path` lies.
    pub fn for_browser_test(checkout: &Checkout, path: &str) -> Option<&'static Self> {
        if path.contains(".cy.") || path.split('/').any(|folder| folder == "cypress") {
            Some(&CYPRESS)
        } else if is_in_playwright_folder(checkout, path) {
            Some(&PLAYWRIGHT)
        } else {
            None
        }
    }

    /// Such a tool is used beside another one, so a file is never given to it by default.
    pub fn is_for_browsers(&self) -> bool {
        matches!(self.framework, Some(Framework::Playwright | Framework::Cypress))
    }

    /// Whether this tool can run the tests that were written for another.
    pub fn can_replace(&self, other: &Self) -> bool {
        match self.framework {
            Some(framework) => other.framework == Some(framework),
            None => self.program == other.program,
        }
    }

    /// Whether a call of the program with these words runs tests. Some programs do much else.
    pub fn runs_tests_with(&self, words: &[String]) -> bool {
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        if self.framework == Some(Framework::Node) {
            has("--test")
        } else if self.arguments.first() == Some(&"test") {
            has("test")
        } else {
            true
        }
    }

    pub fn is_settings_file(&self, name: &str) -> bool {
        self.settings_prefix.is_some_and(|prefix| name.starts_with(prefix))
    }
}

/// Whether Playwright's settings in a folder above `path` have a `testDir` that holds it.
fn is_in_playwright_folder(checkout: &Checkout, path: &str) -> bool {
    static TEST_FOLDER: Pattern = pattern!(r#"\btestDir:\s*["']([^"']+)["']"#);
    for folder in folders_above(path) {
        let entries = checkout.entries(folder);
        for name in entries.iter().filter(|name| PLAYWRIGHT.is_settings_file(name)) {
            if let Some(captures) = TEST_FOLDER.captures(&checkout.text_in(folder, name))
                && let Some(test_folder) = join(folder, &captures[1])
                && is_within(path, &test_folder)
            {
                return true;
            }
        }
    }
    false
}
