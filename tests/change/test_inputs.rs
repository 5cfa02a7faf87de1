//! What tests depend on without calling it: data files, mocks, set-up files and subprocesses.

use crate::support::project::{Project, assert_has, column};

const JEST: (&str, &str) = ("package.json", r#"{"devDependencies": {"jest": "*"}}"#);
const OTHER: (&str, &str) = ("other.test.js", "test('other', () => {});");

/// The names of the tests of a target, in the order of the alphabet.
fn tests_of(project: &Project, arguments: &[&str]) -> Vec<String> {
    let mut names = column(&project.json(&[&["query", "tests"], arguments].concat()), "name");
    names.sort();
    names
}

#[test]
fn a_path_in_a_string_leads_to_the_code_that_holds_it() {
    let loaders = "from pathlib import Path\n\
        def rates():\n    return (Path(__file__).parent / 'data/rates.csv').read_text()\n\
        def limits(root):\n    return open(join(root, 'data', 'limits.csv'))\n\
        def letter(name):\n    return open(f'shop/letters/{name}.txt')\n";
    let tests = "from shop.load import rates, limits, letter\n\
        def test_rates(): rates()\ndef test_limits(): limits('.')\n\
        def test_letter(): letter('a')\n";
    let project = Project::with(&[
        ("shop/load.py", loaders),
        ("shop/data/rates.csv", "1"),
        ("shop/data/limits.csv", "1"),
        ("shop/letters/welcome.txt", "Hello"),
        ("old/data/rates.csv", "1"),
        ("tests/test_load.py", tests),
    ])
    .committed();
    assert_eq!(tests_of(&project, &["shop/data/rates.csv", "--certain"]), ["test_rates"]);
    assert_eq!(tests_of(&project, &["shop/data/limits.csv"]), ["test_limits"]);
    assert_eq!(tests_of(&project, &["shop/letters/welcome.txt"]), ["test_letter"]);
    assert!(tests_of(&project, &["old/data/rates.csv"]).is_empty());

    project.write("shop/data/rates.csv", "2");
    project.write("old/data/rates.csv", "2");
    assert_eq!(tests_of(&project, &[]), ["test_rates"]);
    let doubt = "cannot tell which tests reach this: no code is known to load old/data/rates.csv";
    assert_has(&project.text(&["query", "tests"]), doubt);
}

#[test]
fn imported_embedded_and_included_files_lead_to_their_tests() {
    let project = Project::with(&[
        JEST,
        OTHER,
        ("prices.json", "{}"),
        ("data.js", "export { default as prices } from './prices.json';"),
        ("price.js", "import { prices } from './data';\nexport const price = () => prices.a;"),
        ("price.test.js", "import { price } from './price';\ntest('price', () => price());"),
        ("go.mod", "module shop\n"),
        ("pages/home.txt", "Home"),
        (
            "pages.go",
            "package shop\nimport \"embed\"\n\n//go:embed pages/*.txt\nvar pages embed.FS\n",
        ),
        (
            "pages_test.go",
            "package shop\nfunc TestPages(t *T) { pages.Open() }\nfunc TestNo(t *T) {}",
        ),
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("words.list", "a"),
        (
            "src/lib.rs",
            "const W: &str = include_str!(\"../words.list\");\n#[test]\nfn words() { W.len(); }",
        ),
    ]);
    assert_eq!(tests_of(&project, &["prices.json"]), ["price"]);
    assert_eq!(tests_of(&project, &["pages/home.txt", "--certain"]), ["TestPages"]);
    assert_eq!(tests_of(&project, &["words.list", "--certain"]), ["words"]);
}

#[test]
fn snapshots_and_fixtures_lead_to_their_tests() {
    let django = "class UserTests(TestCase):\n    fixtures = ['people']\n    \
        def test_lists(self): ...\n\
        class OtherTests(TestCase):\n    def test_other(self): ...\n";
    let rails = "class UserTest < ActiveSupport::TestCase\n  test('ann') { users(:ann) }\n  \
        test('count') { }\nend\n";
    let project = Project::with(&[
        JEST,
        OTHER,
        ("page.test.js", "test('page', () => {});"),
        ("__snapshots__/page.test.js.snap", "exports[`page 1`] = `a`;"),
        ("shop/fixtures/people.json", "[]"),
        ("shop/tests.py", django),
        ("test/fixtures/users.yml", "ann: {}"),
        ("test/user_test.rb", rails),
    ]);
    assert_eq!(tests_of(&project, &["__snapshots__/page.test.js.snap"]), ["page"]);
    assert_eq!(tests_of(&project, &["shop/fixtures/people.json"]), ["UserTests.test_lists"]);
    assert_eq!(tests_of(&project, &["test/fixtures/users.yml", "--certain"]), ["UserTest > ann"]);
    assert_eq!(tests_of(&project, &["test/fixtures/users.yml"]).len(), 2);
}

#[test]
fn a_mock_leads_to_the_tests_that_get_it() {
    let project = Project::with(&[
        JEST,
        OTHER,
        ("src/sky.js", "export function sky() {}"),
        ("src/fake.js", "export function fakeSky() {}"),
        (
            "src/__mocks__/sky.js",
            "import { fakeSky } from '../fake';\nexport const sky = () => fakeSky();",
        ),
        ("src/asks.test.js", "jest.mock('./sky');\ntest('asks', () => {});"),
        ("src/alias.test.js", "jest.mock('@/sky');\ntest('alias', () => {});"),
        ("src/factory.test.js", "jest.mock('./sky', () => ({}));\ntest('factory', () => {});"),
        ("__mocks__/axios.js", "export default {};"),
        ("src/api.js", "import axios from 'axios';\nexport function get() { axios.get(); }"),
        ("src/api.test.js", "import { get } from './api';\ntest('gets', () => get());"),
    ]);
    assert_eq!(tests_of(&project, &["fakeSky"]), ["alias", "asks"]);
    assert_eq!(tests_of(&project, &["fakeSky", "--certain"]), ["asks"]);
    assert_eq!(tests_of(&project, &["__mocks__/axios.js"]), ["gets"]);
}

#[test]
fn a_setup_file_counts_for_every_test_of_its_runner() {
    let project = Project::with(&[
        JEST,
        OTHER,
        (
            "jest.config.js",
            "module.exports = {\n  setupFilesAfterEnv: [\n'<rootDir>/boot',\n],\n};",
        ),
        ("db.js", "export function reset() {}\nexport function seed() {}"),
        ("boot.js", "import { reset } from './db';\nbeforeEach(reset);"),
        ("home.spec.js", "import { test } from '@playwright/test';\ntest('home', () => {});"),
        ("cli/package.json", r#"{"scripts": {"test": "mocha"}}"#),
        ("cli/.mocharc.yml", "require:\n  - ./seeding.js\n"),
        ("cli/seeding.js", "import { seed } from '../db';\nseed();"),
        ("cli/test/run.js", "it('runs', () => {});"),
    ]);
    assert_eq!(tests_of(&project, &["reset", "--certain"]), ["other"]);
    assert_eq!(tests_of(&project, &["seed", "--certain"]), ["runs"]);
    assert_eq!(tests_of(&project, &["jest.config.js"]), ["other"]);
    assert_has(&project.text(&["query", "tests", "reset"]), "loads before every test");
}

#[test]
fn a_test_that_starts_a_program_possibly_reaches_its_entry_point() {
    let python = "import subprocess, sys\n\
        def test_module():\n    subprocess.run([sys.executable, '-m', 'shop'])\n\
        def test_script():\n    subprocess.run('till --open', shell=True)\n\
        def test_git():\n    subprocess.run(['git', 'status'])\n";
    let node = "import { execSync } from 'node:child_process';\n\
        test('cli', () => execSync('node bin/shop.js build'));\ntest('no', () => {});";
    let project = Project::with(&[
        ("pyproject.toml", "[project.scripts]\ntill = \"shop.cli:ring\"\n"),
        ("shop/__init__.py", ""),
        ("shop/__main__.py", "from shop.cli import serve\nserve()\n"),
        ("shop/cli.py", "def serve(): ...\ndef ring(): ...\n"),
        ("tests/test_cli.py", python),
        JEST,
        ("build.js", "export function bundle() {}"),
        ("bin/shop.js", "import { bundle } from '../build.js';\nprogram.action(bundle);"),
        ("cli.test.js", node),
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("src/main.rs", "fn main() {}"),
        ("src/bin/audit.rs", "fn count() {}\nfn main() { count() }"),
        ("tests/cli.rs", "#[test]\nfn audits() { Command::new(env!(\"CARGO_BIN_EXE_audit\")); }"),
    ]);
    assert_eq!(tests_of(&project, &["serve"]), ["test_module"]);
    assert!(tests_of(&project, &["serve", "--certain"]).is_empty());
    assert_eq!(tests_of(&project, &["ring"]), ["test_script"]);
    assert_eq!(tests_of(&project, &["bundle"]), ["cli"]);
    assert_eq!(tests_of(&project, &["count"]), ["audits"]);
    assert!(tests_of(&project, &["src/main.rs"]).is_empty());
}
