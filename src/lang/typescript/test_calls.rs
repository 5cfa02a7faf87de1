//! Finding the tests, suites and hooks of Jest, Vitest, Mocha, Playwright and `node:test`.

use rustc_hash::FxHashSet;

use super::literals::without_quotes;
use super::nodes::{callee_name, is_function_expression, is_plain_string};
use crate::facts::SymbolKind;
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;
use crate::lang::test_blocks::{TestBlock, TestBlocks, Title};
use crate::lang::word_list::is_among;

const TESTS: &str = "it test specify fit xit xtest";
const SUITES: &str = "describe context suite fdescribe xdescribe";
const HOOKS: &str = "\
    before beforeAll beforeEach after afterAll afterEach setup teardown suiteSetup suiteTeardown";
/// What may follow the name of a test or a suite, as in `it.concurrent.each(table)`.
const MODIFIERS: &str = "\
    only skip todo concurrent sequential serial parallel shuffle failing fails fail fixme skipIf \
    runIf each for";
const TABLE_MODIFIERS: &str = "each for";
/// These call their function at once, and add nothing to the titles in it.
const LOOP_METHODS: &str = "forEach map flatMap";

/// What stands around a node.
#[derive(Clone, Copy, Default)]
struct Surroundings<'t> {
    /// Inside a test, the name of its first parameter, on which `t.test` declares a subtest.
    test_context: Option<&'t str>,
    /// Whether the node is in a function that is passed to unknown code, which may open a suite.
    may_have_unknown_suite: bool,
}

/// What a callee such as `describe.each(table)` declares.
struct Declarer {
    kind: SymbolKind,
    has_table: bool,
}

struct Finder<'t> {
    /// A file's own function is none of the runner's, even if it is called `test`.
    own_functions: FxHashSet<&'t str>,
    blocks: TestBlocks,
}

/// The blocks of a file, each under its call.
pub fn find_test_blocks(root: Node) -> TestBlocks {
    let own_functions = root.descendants().filter_map(name_of_function).collect();
    let mut finder = Finder { own_functions, blocks: TestBlocks::default() };
    finder.visit(root, Surroundings::default());
    finder.blocks
}

impl<'t> Finder<'t> {
    fn visit(&mut self, node: Node<'t>, mut around: Surroundings<'t>) {
        // The tests in a named function belong to whichever suite calls it.
        if name_of_function(node).is_some() || matches!(node.kind(), "method_definition" | "pair") {
            return;
        }
        if node.is("call_expression") {
            self.visit_call(node, around);
            return;
        }
        around.may_have_unknown_suite |= is_function_expression(node);
        self.visit_children(node, around);
    }

    fn visit_children(&mut self, node: Node<'t>, around: Surroundings<'t>) {
        for child in node.children() {
            self.visit(child, around);
        }
    }

    fn visit_call(&mut self, call: Node<'t>, around: Surroundings<'t>) {
        let kind = self.add_block(call, around);
        if let Some(callee) = call.field("function") {
            self.visit(callee, around);
        }
        let is_understood = kind.is_some() || is_among(callee_name(call), LOOP_METHODS);
        for argument in call.field_children("arguments") {
            if !is_understood || !is_function_expression(argument) {
                self.visit(argument, around);
                continue;
            }
            let mut inside = around;
            if matches!(kind, Some(SymbolKind::Test | SymbolKind::Hook)) {
                inside.test_context = Some(first_parameter(argument));
            }
            self.visit_children(argument, inside);
        }
    }

    /// Adds the block that a call declares, if it declares one, and returns its kind.
    fn add_block(&mut self, call: Node<'t>, around: Surroundings) -> Option<SymbolKind> {
        let Declarer { kind, has_table } = self.declarer(call.field("function")?, around)?;
        let mut arguments = call.field_children("arguments");
        let first = arguments.next()?;
        if kind == SymbolKind::Hook {
            let title = Title { text: callee_name(call).to_owned(), is_computed: false };
            self.blocks.insert(call, TestBlock::new(kind, title, call));
            return Some(kind);
        }
        // Playwright's `test.skip(isMobile, reason)` declares nothing.
        let is_text = matches!(first.kind(), "string" | "template_string");
        let may_be_function = |node: Node| {
            is_text && matches!(node.kind(), "identifier" | "member_expression" | "call_expression")
        };
        if !arguments.any(|argument| is_function_expression(argument) || may_be_function(argument))
        {
            return None;
        }
        let mut title = title_of(first);
        title.is_computed |= around.may_have_unknown_suite;
        title.is_computed |= has_table && title.text.contains(['%', '$']);
        self.blocks.insert(call, TestBlock::new(kind, title, call));
        Some(kind)
    }

    fn declarer(&self, callee: Node, around: Surroundings) -> Option<Declarer> {
        let names = names_in_chain(callee)?;
        let (&first, mut rest) = names.split_first()?;
        if let Some(context) = around.test_context {
            if first != context || rest != ["test"] {
                return None;
            }
            return Some(Declarer { kind: SymbolKind::Test, has_table: false });
        }
        if self.own_functions.contains(first) {
            return None;
        }
        let mut kind = kind_declared_by(first)?;
        // Playwright has everything on `test`, as in `test.describe`.
        if let Some(member_kind) = rest.first().and_then(|name| kind_declared_by(name)) {
            kind = member_kind;
            rest = &rest[1..];
        }
        if !rest.iter().all(|name| is_among(name, MODIFIERS)) {
            return None;
        }
        let has_table = rest.iter().any(|name| is_among(name, TABLE_MODIFIERS));
        Some(Declarer { kind, has_table })
    }
}

fn kind_declared_by(name: &str) -> Option<SymbolKind> {
    let kinds = [(TESTS, SymbolKind::Test), (SUITES, SymbolKind::Suite), (HOOKS, SymbolKind::Hook)];
    kinds.into_iter().find(|(names, _)| is_among(name, names)).map(|(_, kind)| kind)
}

/// The names in a callee, without its calls: `it`, `each` for `it.each(table)`.
fn names_in_chain(mut callee: Node<'_>) -> Option<Vec<&str>> {
    const MAX_LINKS: usize = 8;
    let mut names = Vec::new();
    for _ in 0..MAX_LINKS {
        match callee.kind() {
            "identifier" => {
                names.push(callee.text());
                names.reverse();
                return Some(names);
            }
            "member_expression" => {
                names.push(callee.field_text("property"));
                callee = callee.field("object")?;
            }
            "call_expression" => callee = callee.field("function")?,
            _ => return None,
        }
    }
    None
}

fn title_of(argument: Node) -> Title {
    let text = match argument.kind() {
        "string" | "template_string" => {
            decode_escapes(without_quotes(argument.text()), StrayBackslash::Dropped).into_owned()
        }
        _ => argument.text().to_owned(),
    };
    Title { text, is_computed: !is_plain_string(argument) }
}

/// The name in `function name() {}` or in `const name = () => {}`.
fn name_of_function(node: Node<'_>) -> Option<&str> {
    let is_function = match node.kind() {
        "function_declaration" | "generator_function_declaration" => true,
        "variable_declarator" => node.field("value").is_some_and(is_function_expression),
        _ => false,
    };
    if is_function { Some(node.field_text("name")) } else { None }
}

fn first_parameter(function: Node<'_>) -> &str {
    let parameter = function.field("parameter").or(function.field_children("parameters").next());
    parameter.map_or("", |parameter| parameter.field("pattern").unwrap_or(parameter).text())
}
