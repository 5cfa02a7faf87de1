//! What the resolver does, as examples that run in memory.
//!
//! `reveal(…)` marks the expression whose type an example is about. `fixtures/resolve/` has many
//! more cases for each language, and runs them through the whole index.

use super::edge::{EdgeKind, Outcome};
use super::edges::resolve;
use super::inspect::SiteExplanation;
use super::memory_world::MemoryWorld;
use super::world::World;
use crate::facts::Key;

/// Files, as a path and a text. An example speaks of the first one.
type Files<'f> = &'f [(&'f str, &'f str)];

/// Explains the last call of `name` in the first file.
#[track_caller]
fn call_of(name: &str, files: Files) -> SiteExplanation {
    let (path, text) = files[0];
    let world = MemoryWorld::new(files);
    let sites = (1..=text.lines().count() as u32).flat_map(|line| world.explain(path, line));
    let calls = sites.filter(|site| site.name == name && site.returns.is_some());
    calls.last().expect("the example calls this name")
}

#[track_caller]
fn revealed_type(files: Files) -> String {
    call_of("reveal", files).arguments.remove(0).type_text
}

/// The symbol that a call leads to, or else `external` or `unknown`.
#[track_caller]
fn target_of(name: &str, files: Files) -> String {
    let call = call_of(name, files);
    call.targets.first().cloned().unwrap_or_else(|| call.resolution.to_string())
}

/// The sentences that say why a call is unknown. The last one is the cause.
#[track_caller]
fn why_unknown(name: &str, files: Files) -> Vec<String> {
    let loss = call_of(name, files).loss.expect("the call is unknown");
    loss.trail.into_iter().chain([loss.cause]).collect()
}

const PYTHON_CART: (&str, &str) = ("cart.py", "class Cart:\n    def total(self): ...\n");

// What a name means.

#[test]
fn a_name_is_followed_through_imports_and_reexports() {
    let files = [
        ("app.py", "from shop import pay\npay()\n"),
        ("shop/__init__.py", "from .till import charge as pay\n"),
        ("shop/till.py", "def charge(): ...\n"),
    ];
    assert_eq!(target_of("pay", &files), "`charge` (shop/till.py:1)");
}

#[test]
fn being_the_only_function_of_its_name_does_not_make_one_the_target() {
    let files = [("app.py", "pay()\n"), ("till.py", "def pay(): ...\n")];
    assert_eq!(target_of("pay", &files), "unknown");
}

#[test]
fn a_module_that_the_repository_lacks_is_external() {
    let files = [("app.py", "import requests\nreveal(requests.Session)\nrequests.get()\n")];
    assert_eq!(revealed_type(&files), "external requests.Session");
    assert_eq!(target_of("get", &files), "external");
}

#[test]
fn a_manifest_says_which_imports_are_in_the_repository() {
    let files = [
        ("main.go", "package main\nimport \"shop.test/till\"\nfunc main() { till.Pay() }\n"),
        ("till/till.go", "package till\nfunc Pay() {}\n"),
        ("go.mod", "module shop.test\n"),
    ];
    assert_eq!(target_of("Pay", &files), "`Pay` (till/till.go:2)");
    assert_eq!(target_of("Pay", &files[..2]), "external");
}

// What type an expression has.

#[test]
fn an_annotation_gives_a_type_with_its_arguments() {
    let app = "from cart import Cart\ndef f(carts: list[Cart]):\n    reveal(carts)\n";
    assert_eq!(revealed_type(&[("app.py", app), PYTHON_CART]), "list[Cart]");
}

#[test]
fn a_function_without_an_annotation_has_the_type_of_what_it_returns() {
    let app = "from cart import Cart\ndef make():\n    return Cart()\nreveal(make())\n";
    assert_eq!(revealed_type(&[("app.py", app), PYTHON_CART]), "Cart");
}

#[test]
fn branches_give_a_union_and_a_test_narrows_it() {
    let start = "class A: ...\nclass B: ...\nx = A() if flag else B()\n";
    assert_eq!(revealed_type(&[("app.py", &format!("{start}reveal(x)\n"))]), "A | B");
    let tested = format!("{start}if isinstance(x, B):\n    reveal(x)\n");
    assert_eq!(revealed_type(&[("app.py", &tested)]), "B");
}

#[test]
fn a_type_parameter_stands_for_itself_inside_its_function() {
    let lib = "fn first<T>(item: Option<T>) { reveal(item); }\n";
    assert_eq!(revealed_type(&[("lib.rs", lib)]), "Option<T>");
}

#[test]
fn arguments_decide_the_type_parameters_of_a_call() {
    let app = "class Cart {}\ndeclare function wrap<T>(item: T): T[];\nreveal(wrap(new Cart()));\n";
    assert_eq!(revealed_type(&[("app.ts", app)]), "Array<Cart>");
}

#[test]
fn a_lambda_takes_the_types_that_its_callee_passes() {
    let app = "class Cart {}\ndeclare const carts: Cart[];\ncarts.map((cart) => reveal(cart));\n";
    assert_eq!(revealed_type(&[("app.ts", app)]), "Cart");
}

// What a type's member is.

#[test]
fn a_member_is_sought_in_the_class_and_then_in_its_bases() {
    let app = "from cart import Cart\nclass Gift(Cart): ...\nGift().total()\n";
    let call = call_of("total", &[("app.py", app), PYTHON_CART]);
    assert_eq!(call.steps[2].sought_in, ["Gift", "Cart"]);
    assert_eq!(call.targets, ["`Cart.total` (cart.py:2)"]);
}

#[test]
fn a_member_is_sought_behind_a_pointer() {
    let lib = "struct Cart;\nimpl Cart { fn total(&self) {} }\n\
               fn f(cart: std::rc::Rc<Cart>) { cart.total(); }\n";
    assert_eq!(target_of("total", &[("lib.rs", lib)]), "`Cart.total` (lib.rs:2)");
}

#[test]
fn a_member_that_only_an_external_base_can_have_is_external() {
    let app = "from django.db import Model\nclass Cart(Model): ...\nCart().save()\n";
    assert_eq!(target_of("save", &[("app.py", app)]), "external");
}

// What a call runs.

#[test]
fn the_overload_with_the_nearest_parameter_type_runs() {
    let app = "class Cart {}\nclass Gift extends Cart {}\nclass Till {\n\
               void ring(Object item) {}\nvoid ring(Cart cart) {}\n\
               void run() { ring(new Gift()); }\n}\n";
    assert_eq!(target_of("ring", &[("Till.java", app)]), "`Till.ring` (Till.java:5)");
}

#[test]
fn a_prototype_leads_to_its_definition() {
    let files = [
        ("main.c", "#include \"till.h\"\nint main(void) { return pay(1); }\n"),
        ("till.h", "int pay(int cents);\n"),
        ("till.c", "int pay(int cents) { return cents; }\n"),
    ];
    assert_eq!(target_of("pay", &files), "`pay` (till.c:1)");
}

#[test]
fn a_miss_is_recorded_so_that_a_new_file_resolves_its_reader_again() {
    let world = MemoryWorld::new(&[("app.py", "from till import pay\npay()\n")]);
    let resolved = resolve(&world, world.unit("app.py").unwrap());
    let call = resolved.edges.iter().find(|edge| edge.kind == EdgeKind::Call).unwrap();
    assert!(matches!(call.outcome, Outcome::External(_)));
    assert!(resolved.reads.contains(&Key::path("till.py")));
}

// Why a call is unknown.

#[test]
fn a_type_is_lost_at_a_parameter_without_an_annotation() {
    let app = "def checkout(cart):\n    cart.total()\n";
    assert_eq!(
        why_unknown("total", &[("app.py", app), PYTHON_CART]),
        ["the parameter `cart` in `checkout` (app.py:1) has no annotation"]
    );
}

#[test]
fn a_loss_is_traced_through_variables_and_other_files() {
    let files = [
        ("app.py", "from store import load\ncart = load()\ncart.total()\n"),
        ("store.py", "import pickle\ndef load():\n    return pickle.loads(data)\n"),
    ];
    assert_eq!(
        why_unknown("total", &files),
        [
            "the variable `cart` (app.py:2) holds `load()`",
            "the function `load` (store.py:2) returns `pickle.loads(data)`",
            "`pickle.loads` is external, so loom does not know what it returns",
        ]
    );
}

#[test]
fn a_member_that_a_known_type_lacks_is_named() {
    let app = "from cart import Cart\nCart().weight()\n";
    let reasons = why_unknown("weight", &[("app.py", app), PYTHON_CART]);
    assert_eq!(reasons, ["`Cart` has no member `weight`"]);
}

#[test]
fn a_base_that_cannot_be_found_is_blamed_for_a_missing_member() {
    let app = "from .gone import Base\nclass Cart(Base): ...\nCart().total()\n";
    let reasons = why_unknown("total", &[("shop/app.py", app)]);
    assert_eq!(reasons.last().unwrap(), "the module `.gone` is not in the repository");
}

#[test]
fn an_unknown_argument_is_blamed_for_overloads_that_tie() {
    let app = "class Till {\nvoid ring(int cents) {}\nvoid ring(String name) {}\n\
               void run() { ring(price); }\n}\n";
    let reasons = why_unknown("ring", &[("Till.java", app)]);
    assert_eq!(reasons[0], "which `ring` is meant depends on the argument `price`");
}

#[test]
fn a_type_that_depends_on_itself_ends_the_trail() {
    let app = "def first():\n    return second()\ndef second():\n    return first()\n\
               first().total()\n";
    let reasons = why_unknown("total", &[("app.py", app)]);
    assert!(reasons.last().unwrap().ends_with("depends on itself"), "{reasons:?}");
}

#[test]
fn an_unknown_type_argument_is_traced_to_its_source() {
    let app = "def checkout(cart):\n    carts = [cart]\n    carts.pop().total()\n";
    assert_eq!(
        why_unknown("total", &[("app.py", app)]),
        [
            "`carts` has the incomplete type `list[unknown]`",
            "the variable `carts` in `checkout` (app.py:1-3) holds `<list of cart>`",
            "the parameter `cart` in `checkout` (app.py:1) has no annotation",
        ]
    );
}

#[test]
fn a_parameter_is_placed_in_its_own_function_though_only_an_inner_one_uses_it() {
    let app = "def outer(cart):\n    def inner():\n        cart.total()\n";
    let reasons = why_unknown("total", &[("app.py", app)]);
    assert_eq!(reasons, ["the parameter `cart` in `outer` (app.py:1) has no annotation"]);
}
