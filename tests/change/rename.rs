//! `loom rename`: what it changes, what it lists, and what it refuses.
//!
//! Each file in `fixtures/rename` starts with the command's arguments. In its sources, `«old»` is
//! replaced by the new name, `«old|text»` by that text, and `‹old›` is listed as unproved. Nothing
//! else may be changed or listed.

use std::fs;

use rayon::prelude::*;
use regex::{Captures, Regex};

use crate::support::project::{Project, assert_has, listing, plain, sections, source_path};

#[test]
fn every_fixture_is_renamed_as_it_is_marked() {
    let fixtures = listing(source_path("fixtures/rename"));
    let failures: Vec<String> = fixtures
        .par_iter()
        .flat_map_iter(|path| {
            let failures = differences_from_marks(&fs::read_to_string(path).unwrap());
            failures.into_iter().map(move |failure| format!("{}: {failure}", path.display()))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn differences_from_marks(fixture: &str) -> Vec<String> {
    let (arguments, _) = fixture.split_once('\n').unwrap();
    let (symbol, new_name) = arguments.split_once(' ').unwrap();
    let edit_mark = Regex::new("«(?<old>[^|»]*)(\\|(?<new>[^»]*))?»").unwrap();
    let project = Project::empty();
    let mut expected_texts = Vec::new();
    let mut expected_places = Vec::new();
    for (path, marked) in sections(fixture) {
        let with_doubts = edit_mark.replace_all(&marked, "$old");
        project.write(&path, with_doubts.replace(['‹', '›'], ""));
        for (number, line) in (1..).zip(with_doubts.lines()) {
            for (offset, _) in line.match_indices('‹') {
                let column = line[..offset].replace(['‹', '›'], "").chars().count() + 1;
                expected_places.push(format!("{path}:{number}:{column}"));
            }
        }
        let renamed = edit_mark.replace_all(&marked, |mark: &Captures| {
            mark.name("new").map_or(new_name, |new| new.as_str()).to_owned()
        });
        expected_texts.push((path, renamed.replace(['‹', '›'], "")));
    }

    let output = project.run(&["--json", "rename", symbol, new_name, "--write"]);
    if output.status != 0 {
        return vec![output.stdout];
    }
    let mut failures = Vec::new();
    for (path, expected) in expected_texts {
        let actual = project.read(&path);
        for (actual, expected) in actual.lines().zip(expected.lines()) {
            if actual != expected {
                failures.push(format!("{path} has `{actual}` for `{expected}`"));
            }
        }
    }
    let answer: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    for place in answer["unproved"].as_array().unwrap() {
        let location = format!("{}:{}:{}", plain(&place["path"]), place["line"], place["column"]);
        if !expected_places.contains(&location) {
            failures.push(format!("it lists {place}"));
        }
        expected_places.retain(|expected| *expected != location);
    }
    failures.extend(expected_places.iter().map(|place| format!("it does not list {place}")));
    failures
}

/// Checks that the rename is refused for a reason, and that no file is touched.
#[track_caller]
fn assert_refused(files: &[(&str, &str)], symbol: &str, new_name: &str, reason: &str) {
    let project = Project::with(files);
    assert_has(&project.error(&["rename", symbol, new_name, "--write"]), reason);
    for (path, text) in files {
        assert_eq!(project.read(path), *text);
    }
}

#[test]
fn a_name_that_the_language_does_not_allow_is_refused() {
    let files = [("a.py", "class Cart:\n    def __len__(self): ...\n    def add(self): ...\n")];
    assert_refused(&files, "Cart", "two words", "is not a valid name in python");
    assert_refused(&files, "Cart", "1st", "is not a valid name");
    assert_refused(&files, "Cart", "", "");
    assert_refused(&files, "Cart", "lambda", "is a keyword");
    assert_refused(&files, "Cart", "Cart", "is called that already");
    assert_refused(&files, "add", "__add__", "has a special meaning");
    assert_refused(&files, "__len__", "size", "the language itself finds it by that name");
    assert_refused(&[("a.lua", "function add() end\n")], "add", "sum", "does not resolve");
    let modules = [("src/lib.rs", "mod cart;\n"), ("src/cart.rs", "")];
    assert_refused(&modules, "cart", "basket", "it names a file");
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let classes = "class Base:\n    def above(self): ...\n\
                   class Cart(Base):\n    def add(self): ...\n    def beside(self): ...\n\
                   class Gift(Cart):\n    below = 1\n";
    for (name, line) in [("above", 2), ("beside", 5), ("below", 7)] {
        assert_refused(&[("a.py", classes)], "add", name, &format!("taken at a.py:{line}"));
    }
    let importer = "import { add } from './a';\nconst sum = 1;\n";
    let modules = [("a.ts", "export function add() {}\n"), ("b.ts", importer)];
    assert_refused(&modules, "add", "sum", "taken at b.ts:2");
    let package = [("a.go", "package p\nfunc add() {}\n"), ("b.go", "package p\nvar sum = 1\n")];
    assert_refused(&package, "add", "sum", "taken at b.go:2");
}

#[test]
fn a_capture_in_either_direction_is_refused() {
    let source = "def add(): ...\ndef f(result):\n    return add()\nprint(len([]))\n";
    assert_refused(&[("a.py", source)], "add", "result", "taken at a.py:2");
    assert_refused(&[("a.py", source)], "add", "len", "the name at a.py:4 would come to mean it");
    let starred = [("a.py", "def add(): ...\n"), ("b.py", "from a import *\nadd()\n")];
    assert_refused(&starred, "add", "_add", "the name at b.py:2 would no longer mean it");
    let packages = [
        ("go.mod", "module m\n"),
        ("a/a.go", "package a\nfunc Add() {}\n"),
        ("b/b.go", "package b\nimport \"m/a\"\nfunc f() { a.Add() }\n"),
    ];
    assert_refused(&packages, "Add", "add", "b/b.go:3 could no longer see it");
}

#[test]
fn a_name_that_is_used_only_out_of_sight_is_free() {
    let source = "def add(): ...\ndef f(result):\n    return result\nadd()\n";
    let project = Project::with(&[("a.py", source), ("b.py", "result = 1\n")]);
    project.text(&["rename", "add", "result", "--write"]);
    assert_eq!(project.read("a.py"), source.replace("add", "result"));
}

#[test]
fn a_fallback_for_a_built_in_is_refused() {
    let source = "try:\n    anext\nexcept NameError:\n    def anext(items): ...\n";
    assert_refused(&[("a.py", source)], "anext", "take", "at a.py:2 it may mean the built-in");
    let shadowing = Project::with(&[("a.py", "def anext(items): ...\nanext([])\n")]);
    assert_has(&shadowing.text(&["rename", "anext", "take"]), "+take([])");
}

#[test]
fn a_member_that_overrides_one_of_a_library_is_refused() {
    let reason = "it overrides a member of a library";
    let rust = "struct A;\nimpl std::fmt::Display for A { fn fmt(&self) {} }\n";
    assert_refused(&[("lib.rs", rust)], "fmt", "show", reason);
    let python = "class Bag(dict):\n    def get(self, key): ...\n    def take(self): ...\n";
    assert_refused(&[("a.py", python)], "get", "fetch", reason);
    assert_refused(&[("a.py", python)], "take", "pop", "would override a member of a library");
    let marked =
        "import { Base } from 'lib';\nclass A extends Base { override run() {} go() {} }\n";
    assert_refused(&[("a.ts", marked)], "run", "start", reason);

    let unmarked = Project::with(&[("a.ts", marked)]).run(&["rename", "go", "start"]);
    assert_has(&unmarked.stderr, "a.ts:2:42 it may override something that loom cannot see");
}

/// Files that each call `pay` in another encoding or with other line endings.
fn awkward_files(name: &str) -> Vec<(&'static str, Vec<u8>)> {
    let source = |ending: &str| format!("from a import {name}{ending}é = 'ü'; {name}()");
    let utf16 = format!("\u{feff}{}\r\n", source("\r\n"));
    let latin1 = format!("# coding: latin-1\n{}\n", source("\n"));
    let secret = "password = \"c0rrect-h0rse-b4ttery-st4ple\"";
    vec![
        ("a.py", format!("\u{feff}def {name}(): ...\r\nx = 1\n{name}()\r\n").into()),
        ("no ending \"é\".py", source("\n").into()),
        ("with space.py", source("\n").into()),
        ("mac.py", source("\r").into()),
        ("utf16.py", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("latin1.py", latin1.chars().map(|character| character as u8).collect()),
        ("near.py", format!("from a import {name}\n{secret}\n").into()),
        ("same.py", format!("import a\n{secret}; a.{name}()\n").into()),
    ]
}

#[track_caller]
fn assert_files(project: &Project, expected: &[(&str, Vec<u8>)]) {
    for (path, bytes) in expected {
        assert_eq!(&fs::read(project.root.join(path)).unwrap(), bytes, "{path}");
    }
}

#[test]
fn the_patch_and_the_write_both_keep_every_other_byte() {
    let project = Project::with(&awkward_files("pay"));
    project.shell("chmod 755 a.py latin1.py");
    project.commit("Start");
    let patch = project.text(&["rename", "pay", "settle"]);
    assert!(!patch.contains("c0rrect"), "{patch}");
    assert_files(&project, &awkward_files("pay"));
    fs::write(project.outside("patch"), patch).unwrap();
    project.git(&["apply", "../patch"]);
    assert_files(&project, &awkward_files("settle"));

    project.text(&["rename", "settle", "charge", "--write"]);
    assert_files(&project, &awkward_files("charge"));
    assert_eq!(project.git(&["diff", "--summary"]), "");
    assert_has(&project.error(&["rename", "charge", "払う", "--write"]), "cannot be written in");
    assert_files(&project, &awkward_files("charge"));
}

#[test]
fn the_patch_of_a_project_inside_a_checkout_has_the_paths_that_git_expects() {
    let project = Project::with(&[("api/a.py", "def pay(): ...\n"), ("api/.loom/config.toml", "")]);
    project.commit("Start");
    project.shell("cd api && loom rename pay settle | git apply");
    assert_eq!(project.read("api/a.py"), "def settle(): ...\n");
}

#[test]
fn a_source_file_that_cannot_be_read_is_listed() {
    let project = Project::with(&[("a.py", "def pay(): ...\n"), ("b.py", "pay()\0")]);
    assert_has(
        &project.run(&["rename", "pay", "settle"]).stderr,
        "b.py: the file could not be read",
    );
}

#[test]
fn memories_follow_even_a_symbol_whose_body_says_nothing() {
    let project = Project::with(&[("a.py", "class Cart:\n    size = 0\n    cost = 0\n")]);
    project.remember("lesson", "Never negative", &["--symbol", "Cart.size"]);
    project.text(&["rename", "Cart.size", "count", "--write"]);
    project.text(&["rename", "Cart", "Basket", "--write"]);
    assert_has(&project.text(&["memory", "about", "Basket.count"]), "Never negative");
    assert_eq!(project.sql("SELECT name, state FROM anchor"), ["Basket.count|bound"]);
}
