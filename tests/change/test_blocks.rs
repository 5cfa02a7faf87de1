//! Tests that are blocks with a title, and the set-up that runs around tests.

use crate::support::project::{Project, column};

const LIBRARY: &str = "\
export function total() {}
export function open() {}
export function tax() {}
export function round() {}
export function reset() {}
export function spare() {}
";

const CART_TESTS: &str = r#"import { total, open, tax, round, reset } from './cart';

afterAll(reset);

describe('Cart', () => {
  beforeEach(() => open());
  it("costs $5 (it's a+b)", () => total());
  it.skip('is empty', () => {});
});

describe('Cart totals', () => {
  it.concurrent(`are summed`, async () => total());
  it.each([1, 2])('have tax on %i', (n) => tax(n));
  describe('in cents', () => {
    function rounded() { return round(); }
    it('are whole', () => rounded());
    it('are positive', () => {
      expect(1).toBe(1);
    });
  });
});
"#;

fn project_with(runner: &str, tests: &str) -> Project {
    let package = format!(r#"{{"devDependencies": {{"{runner}": "*"}}}}"#);
    Project::with(&[("package.json", &*package), ("cart.js", LIBRARY), ("cart.test.js", tests)])
}

fn certain_tests(project: &Project, target: &str) -> Vec<String> {
    column(&project.json(&["query", "tests", target, "--certain"]), "name")
}

/// The words of each command.
fn commands(project: &Project, target: &str) -> Vec<Vec<String>> {
    let script = project.text(&["query", "tests", target, "--command"]);
    script.lines().map(|line| shlex::split(line).unwrap()).collect()
}

#[test]
fn a_test_is_named_by_its_titles_and_hooks_count_for_their_scope() {
    let project = project_with("jest", CART_TESTS);
    let in_cart = ["Cart > costs $5 (it's a+b)", "Cart > is empty"];
    assert_eq!(certain_tests(&project, "total"), [in_cart[0], "Cart totals > are summed"]);
    assert_eq!(certain_tests(&project, "open"), in_cart);
    assert_eq!(certain_tests(&project, "tax"), ["Cart totals > have tax on %i"]);
    assert_eq!(certain_tests(&project, "reset").len(), 6);
    let of_helper = column(&project.json(&["query", "tests", "round"]), "name");
    assert_eq!(of_helper, ["Cart totals > in cents > are whole"]);
}

#[test]
fn the_command_runs_only_the_selected_titles() {
    let project = project_with("jest", CART_TESTS);
    let filtered = |pattern| [["npx", "jest", "--runTestsByPath", "-t", pattern, "cart.test.js"]];
    let two_tests = r"^ ?(Cart costs \$5 \(it's a\+b\)$|Cart totals are summed$)";
    assert_eq!(commands(&project, "total"), filtered(two_tests));
    assert_eq!(commands(&project, "open"), filtered("^ ?(Cart (?!totals))"));
    let table = "it.each([1, 2])('have tax on %i', (n) => tax(n))";
    project.replace("cart.test.js", table, "it('a', total)");
    let neighbours = commands(&project, "total");
    assert!(neighbours[0][4].ends_with("|Cart totals (are summed$|a$))"), "{neighbours:?}");
    project.write("cart.test.js", CART_TESTS);
    let whole_file = [["npx", "jest", "--runTestsByPath", "cart.test.js"]];
    assert_eq!(commands(&project, "tax"), whole_file, "its title is computed");
    assert_eq!(commands(&project, "reset"), whole_file, "every test is selected");
}

#[test]
fn files_share_a_command_unless_they_share_a_title() {
    let project = project_with("mocha", CART_TESTS);
    let tests = |suite: &str| {
        format!(
            "import {{ spare }} from './cart';\n\
             describe('{suite}', () => {{\nit('a', () => spare());\nit('b', () => {{}});\n}});"
        )
    };
    project.write("a.test.js", tests("One"));
    project.write("b.test.js", tests("Two"));
    project.write("c.test.js", tests("One").replace("'a'", "'c'").replace("'b'", "'a'"));
    assert_eq!(
        commands(&project, "spare"),
        [
            vec!["npx", "mocha", "--grep", "^ ?(One a$|Two a$)", "a.test.js", "b.test.js"],
            vec!["npx", "mocha", "--grep", "^ ?(One c$)", "c.test.js"],
        ]
    );
}

#[test]
fn a_title_that_a_wrapper_may_extend_is_not_used_as_a_filter() {
    let tests = "import { total } from './cart';\n\
        onEachDatabase(() => { it('sums', () => total()); });\nit('other', () => {});";
    let project = project_with("mocha", tests);
    assert_eq!(commands(&project, "total"), [["npx", "mocha", "cart.test.js"]]);
}

#[test]
fn playwright_selects_by_line_and_node_runs_a_subtest_through_its_parent() {
    let tests = "import { test } from '@playwright/test';\nimport { total } from './cart';\n\
        test.describe('shop', () => {\ntest('sums', () => total());\ntest('other', () => {});\n});";
    let project = project_with("@playwright/test", tests);
    assert_eq!(commands(&project, "total"), [["npx", "playwright", "test", "cart.test.js:4"]]);

    let tests = "import test from 'node:test';\nimport { total } from './cart';\n\
        test('shop', async (t) => {\nawait t.test('sums', () => total());\n});\n\
        test('other', () => {});";
    let project = project_with("none", tests);
    assert_eq!(certain_tests(&project, "total"), ["shop > sums"]);
    let command = ["node", "--test", "--test-name-pattern", "^ ?(shop$)", "cart.test.js"];
    assert_eq!(commands(&project, "total"), [command]);
}

#[test]
fn a_change_inside_a_test_selects_only_that_test() {
    let project = project_with("jest", CART_TESTS);
    project.commit("Start");
    project.write("cart.test.js", CART_TESTS.replace("toBe(1)", "toBe(2)"));
    let changed = || column(&project.json(&["query", "tests"]), "name");
    assert_eq!(changed(), ["Cart totals > in cents > are positive"]);
    project.write("cart.test.js", CART_TESTS.replace("  beforeEach(() => open());\n", ""));
    assert_eq!(changed(), ["Cart > costs $5 (it's a+b)", "Cart > is empty"]);
}

#[test]
fn a_title_is_no_definition() {
    let project = project_with("jest", "describe('total', () => { it('gone', () => gone()); });");
    assert_eq!(column(&project.json(&["query", "symbols", "total"]), "path"), ["cart.js"]);
    assert!(column(&project.json(&["query", "symbols", "gone"]), "path").is_empty());
}

#[test]
fn ruby_examples_are_selected_by_line() {
    let library = "module Shop\n  def self.total; end\n  def self.open; end\nend\n";
    let spec = "RSpec.describe 'Shop' do\n  context 'open' do\n    let(:shop) { Shop.open }\n    \
        it('sells') { shop }\n  end\n  it 'sums' do\n    Shop.total\n  end\nend\n";
    let test = "class ShopTest < ActiveSupport::TestCase\n  setup { Shop.open }\n  \
        test 'sums' do\n    Shop.total\n  end\n  test('other') { }\nend\n";
    let project = Project::with(&[
        ("bin/rails", ""),
        ("lib/shop.rb", library),
        ("spec/shop_spec.rb", spec),
        ("test/shop_test.rb", test),
    ]);
    assert_eq!(certain_tests(&project, "Shop.total"), ["Shop > sums", "ShopTest > sums"]);
    let script = |target| project.text(&["query", "tests", target, "--command"]);
    assert_eq!(
        script("Shop.total"),
        "bin/rails test test/shop_test.rb:3\nrspec spec/shop_spec.rb:6\n"
    );
    assert_eq!(
        script("Shop.open"),
        "bin/rails test test/shop_test.rb\nrspec spec/shop_spec.rb:2\n"
    );
}

#[test]
fn set_up_certainly_runs_for_the_tests_of_its_class_or_package() {
    let java = "class ShopTest {\n@BeforeEach void start() { Shop.openJava(); }\n\
        @Test void sells() {}\n@Nested class Late {\n@Test void closes() {}\n}\n}";
    let csharp = "public class ShopTests {\npublic ShopTests() { Shop.OpenX(); }\n\
        [Fact] public void Sells() {}\n}\n\
        public class TillTests {\n[SetUp] public void Start() { Shop.OpenN(); }\n\
        [Test] public void Rings() {}\n}";
    let ruby = "class ShopTest < Minitest::Test\n  def setup\n    Shop.open_ruby\n  end\n  \
        def test_sells; end\nend\n";
    let project = Project::with(&[
        ("src/main/java/Shop.java", "class Shop { static void openJava() {} }"),
        ("src/test/java/ShopTest.java", java),
        ("Shop.cs", "class Shop { public static void OpenX() {}\npublic static void OpenN() {} }"),
        ("ShopTests.cs", csharp),
        ("lib/shop.rb", "module Shop\n  def self.open_ruby; end\nend\n"),
        ("test/shop_test.rb", ruby),
        ("go.mod", "module shop\n"),
        ("shop.go", "package shop\nfunc openGo() {}\n"),
        ("main_test.go", "package shop\nfunc TestMain(m *testing.M) { openGo() }\n"),
        ("shop_test.go", "package shop\nfunc TestSells(t *testing.T) {}\n"),
        ("till/till_test.go", "package till\nfunc TestRings(t *testing.T) {}\n"),
    ]);
    let tests_of = |target| certain_tests(&project, target);
    assert_eq!(tests_of("openJava"), ["ShopTest.sells", "ShopTest.Late.closes"]);
    assert_eq!(tests_of("OpenX"), ["ShopTests.Sells"]);
    assert_eq!(tests_of("OpenN"), ["TillTests.Rings"]);
    assert_eq!(tests_of("open_ruby"), ["ShopTest.test_sells"]);
    assert_eq!(tests_of("openGo"), ["TestSells"]);
}
