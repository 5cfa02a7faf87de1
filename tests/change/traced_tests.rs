//! Which tests a trace selects, which it rules out, and when that lapses.

use crate::support::project::{Project, column};

/// By the code alone, every test that calls `price` reaches both `discount` and `full`.
const SHOP: &str = "\
import functools
LIMIT = 10
def discount(): return 1
def full(): return 2
def is_large(amount): return amount > LIMIT
def price(amount):
    return discount() if is_large(amount) else full()
def load(): return 3
@functools.lru_cache(maxsize=None)
def rates(): return load()
def connect(): return 4
_connection = None
def connection():
    global _connection
    _connection = _connection or connect()
def seed(): return 5
def job(): return 6
";
const TESTS: &str = "\
import subprocess, sys, unittest
import shop
class Prices(unittest.TestCase):
    def test_large(self): shop.price(20)
    def test_small(self): shop.price(5)
class Shared(unittest.TestCase):
    @classmethod
    def setUpClass(cls): shop.seed()
    def test_first(self): shop.rates(); shop.connection()
    def test_second(self): shop.rates(); shop.connection()
    def test_child(self): subprocess.run([sys.executable, '-B', '-c', 'import shop; shop.job()'])
";
const BOTH: [&str; 2] = ["Prices.test_large", "Prices.test_small"];

fn traced_shop() -> Project {
    let project = Project::with(&[("shop.py", SHOP), ("test_shop.py", TESTS)]).committed();
    assert_eq!(selected(&project, &["discount"]), BOTH);
    assert_eq!(project.json(&["trace", "--", "python3", "-B", "-m", "unittest"])["tests"], 5);
    project
}

fn selected(project: &Project, target: &[&str]) -> Vec<String> {
    let mut names = column(&project.json(&[&["query", "tests"], target].concat()), "name");
    names.sort();
    names
}

fn seen_to_run(project: &Project, symbol: &str) -> Vec<String> {
    project.sql(&format!("SELECT test FROM test_executions WHERE symbol = '{symbol}' ORDER BY 1"))
}

#[test]
fn a_test_that_did_not_run_a_function_is_left_out_also_once_that_is_edited() {
    let project = traced_shop();
    assert_eq!(selected(&project, &["discount"]), ["Prices.test_large"]);
    project.replace("shop.py", "return 1", "return 100");
    assert_eq!(selected(&project, &[]), ["Prices.test_large"]);
    assert!(seen_to_run(&project, "discount").is_empty());
    project.text(&["trace", "--clear"]);
    assert_eq!(selected(&project, &[]), BOTH);
}

#[test]
fn a_test_comes_back_when_something_on_its_way_has_changed() {
    let project = traced_shop();
    for (old, new) in [("amount > LIMIT", "amount < LIMIT"), ("LIMIT = 10", "LIMIT = 1")] {
        project.replace("shop.py", old, new);
        assert_eq!(selected(&project, &["discount"]), BOTH, "{new}");
        project.replace("shop.py", new, old);
    }
    project.replace("shop.py", "def job(): return 6", "def job(): return 7\ndef added(): ...");
    assert_eq!(selected(&project, &["discount"]), ["Prices.test_large"]);
}

#[test]
fn every_test_comes_back_with_a_conftest_that_is_newer_than_the_trace() {
    let project = traced_shop();
    project.write("conftest.py", "import shop\nshop.LIMIT = 1\n");
    assert_eq!(selected(&project, &["discount"]), BOTH);
    project.text(&["trace", "--", "python3", "-B", "-m", "unittest"]);
    assert_eq!(selected(&project, &["discount"]), ["Prices.test_large"]);
}

#[test]
fn a_test_comes_back_when_only_the_indentation_on_its_way_has_changed() {
    let blocks = "    if amount > LIMIT:\n        full()\n        discount()";
    let shop = SHOP.replace("    return discount() if is_large(amount) else full()", blocks);
    let project = Project::with(&[("shop.py", shop.as_str()), ("test_shop.py", TESTS)]);
    project.text(&["trace", "--", "python3", "-B", "-m", "unittest"]);
    assert_eq!(selected(&project, &["discount"]), ["Prices.test_large"]);
    project.replace("shop.py", "        discount()", "    discount()");
    assert_eq!(selected(&project, &["discount"]), BOTH);
}

#[test]
fn a_test_that_was_not_traced_or_that_failed_is_never_left_out() {
    let project = traced_shop();
    let failing = "import shop, unittest\nclass New(unittest.TestCase):\n    \
                   def test_it(self):\n        self.fail()\n        shop.discount()\n";
    project.write("test_new.py", failing);
    assert_eq!(selected(&project, &["discount"]), ["New.test_it", "Prices.test_large"]);
    project.text(&["trace", "--", "python3", "-B", "-m", "unittest", "test_new"]);
    assert_eq!(selected(&project, &["discount"]), ["New.test_it", "Prices.test_large"]);
}

#[test]
fn what_ran_once_or_in_a_child_process_counts_for_each_test_that_needs_it() {
    let project = traced_shop();
    assert_eq!(seen_to_run(&project, "load"), ["Shared.test_first", "Shared.test_second"]);
    assert_eq!(seen_to_run(&project, "connect"), ["Shared.test_first", "Shared.test_second"]);
    assert_eq!(seen_to_run(&project, "seed").len(), 3);
    assert_eq!(selected(&project, &["job"]), ["Shared.test_child"]);
}

#[test]
fn a_function_that_an_import_runs_rules_out_no_test() {
    let shop = format!("{SHOP}DEFAULT = discount()\n");
    let project = Project::with(&[("shop.py", shop.as_str()), ("test_shop.py", TESTS)]);
    project.text(&["trace", "--", "python3", "-B", "-m", "unittest"]);
    assert!(selected(&project, &["discount"]).contains(&"Prices.test_small".to_owned()));
}

#[test]
fn the_tests_of_node_are_traced_one_by_one() {
    let shop = "\
export function discount() {}
function full() {}
export function price(amount) { return amount > 10 ? discount() : full(); }
function load() { return 1; }
let loaded;
export function rates() { loaded ??= load(); }
";
    let tests = "\
import { describe, it } from 'node:test';
import { price, rates } from './shop.mjs';
describe('price', () => {
  it('large', () => { price(20); });
  it('small', () => { price(5); });
});
it('first', () => { rates(); });
it('second', () => { rates(); });
";
    let project = Project::with(&[("shop.mjs", shop), ("shop.test.mjs", tests)]);
    assert_eq!(project.json(&["trace", "--", "node", "--test"])["tests"], 4);
    assert_eq!(selected(&project, &["discount"]), ["price > large"]);
    assert_eq!(seen_to_run(&project, "load"), ["first", "second"]);
}
