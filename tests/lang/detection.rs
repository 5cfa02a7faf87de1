//! How a file's language is detected, and how a user overrides that.

use crate::support::project::{Output, Project, assert_has, column};

const LANGUAGES: &str =
    "SELECT path, language FROM files WHERE path NOT LIKE '%.gitattributes' ORDER BY path";

#[test]
fn a_language_is_detected_by_name_first_line_or_text() {
    let files = [
        (".bashrc", "", "bash"),
        ("CMakeLists.txt", "", "cmake"),
        ("Dockerfile.dev", "", "dockerfile"),
        ("Dockerfile.dockerignore", "", ""),
        ("Dockerfile.md", "", "markdown"),
        ("Jenkinsfile", "", "groovy"),
        ("Makefile", "", "make"),
        ("UPPER.LUA", "", "lua"),
        ("area.m", "function a = area(r)\n", "matlab"),
        ("cart.m", "#import \"cart.h\"\n", "objc"),
        ("counter.v", "module counter;\n", "verilog"),
        ("family.pl", "parent(X) :-\n  child(X).\n", "prolog"),
        ("main.v", "fn main() {}\n", "v"),
        ("notes.txt", "", ""),
        ("proof.v", "Theorem t : True.\n", "coq"),
        ("run", "#!/usr/bin/env -S perl5.36 -w\n", "perl"),
        ("tool.pl", "use strict;\n", "perl"),
    ];
    let project = Project::with(&files.map(|(path, text, _)| (path, text)));
    assert_eq!(
        project.sql(LANGUAGES),
        files.map(|(path, _, language)| format!("{path}|{language}"))
    );
}

#[test]
fn data_stays_unopened() {
    let project = Project::with(
        &["a.json", "a.yaml", "a.po", "a.lock", "docs/a.html"].map(|path| (path, "x\n")),
    );
    assert_eq!(project.sql("SELECT count(*), count(lines), count(language) FROM files"), ["5|0|5"]);
}

#[test]
fn attributes_follow_the_rules_of_git_and_the_names_of_linguist() {
    let root = "# *.py linguist-language=Lua\n\
                *.inc text linguist-language=Shell\n\
                /top.x linguist-language=Emacs-Lisp\n\
                vendor linguist-language=Lua\n\
                \"a b.x\" linguist-language=F#\n\
                *.{p,q} linguist-language=Lua\n\
                *.pl linguist-language=Perl\n\
                *.sql linguist-language=Text\n\
                *.py linguist-language=Klingon\n";
    let project = Project::with(&[
        (".gitattributes", root),
        ("deep/.gitattributes", "*.inc linguist-language=Makefile\nplain.inc -linguist-language\n"),
        ("family.pl", ":- module(family, []).\n"),
    ]);
    let paths = [
        "a b.x",
        "a.inc",
        "a.p",
        "a.py",
        "a.sql",
        "deep/a.inc",
        "deep/plain.inc",
        "deep/top.x",
        "top.x",
        "vendor/a.x",
    ];
    for path in paths {
        project.write(path, "");
    }
    assert_eq!(
        project.sql(LANGUAGES).join(", "),
        "a b.x|fsharp, a.inc|bash, a.p|, a.py|python, a.sql|, deep/a.inc|make, \
         deep/plain.inc|, deep/top.x|, family.pl|perl, top.x|elisp, vendor/a.x|"
    );
}

#[test]
fn editing_an_override_leaves_the_index_as_a_new_one() {
    let project = Project::with(&[
        ("lib/a.inc", "function ship() { :; }\n"),
        ("main.sh", "source lib/a.inc\n"),
    ]);
    let assert_language = |language: &str| {
        assert_eq!(project.sql("SELECT language FROM files WHERE path = 'lib/a.inc'"), [language]);
        assert_eq!(project.dump(), project.dump_of_new_index());
    };
    assert_language("");
    project.write(".gitattributes", "*.inc linguist-language=Shell\n");
    assert_language("bash");
    project.write("lib/a.inc", "function pack() { :; }\n");
    assert_eq!(project.sql("SELECT name FROM symbols"), ["pack"]);
    project.replace(".gitattributes", "Shell", "Perl");
    assert_language("perl");
    project.write("lib/.gitattributes", "a.inc linguist-language=JavaScript\n");
    assert_language("javascript");
    project.write(".loom/config.toml", "[languages]\n'lib/*.inc' = 'zsh'\n'lib/' = 'lua'\n");
    assert_language("zsh");
    project.replace(".loom/config.toml", "'lib/*.inc' = 'zsh'", "");
    assert_language("lua");
    project.remove(".loom/config.toml");
    project.remove("lib/.gitattributes");
    assert_language("perl");

    project.write(".gitattributes", "*.png binary\n*.inc linguist-language=Perl\n");
    assert_eq!(project.json(&["index"])["rebuilt"], false);
    project.remove(".gitattributes");
    assert_language("");
}

#[test]
fn the_environment_variable_wins_and_a_wrong_name_is_explained() {
    let project =
        Project::with(&[(".loom/config.toml", "languages = { '*.x' = 'klingon' }"), ("a.x", "")]);
    assert_has(
        &project.error(&["index"]),
        "`languages`: `klingon` is not a language that loom knows",
    );
    let run_with_variable = |value| {
        Output::of(project.command(&["--json", "sql", LANGUAGES]).env("LOOM_LANGUAGES", value))
    };
    assert_has(&run_with_variable("*.y=perl, *.{x,z}=Lua").success(), r#""language":"lua""#);
    assert_has(&run_with_variable("*.x").error(), "*.inc=php in a variable");
}

#[test]
fn languages_that_are_present_are_listed_first() {
    let project = Project::with(&[
        ("a.nim", ""),
        ("b.nim", ""),
        ("c.nim", ""),
        ("a.ts", ""),
        ("a.tsx", ""),
        ("a.lua", ""),
    ]);
    let answer = project.json(&["query", "languages"]);
    assert_eq!(column(&answer, "language")[..3], ["nim", "typescript", "lua"]);
    assert_eq!(column(&answer, "level")[..4], ["patterns", "full", "outline", "full"]);
    assert_eq!(column(&answer, "files")[..4], ["3", "2", "1", "0"]);
    assert_has(&column(&answer, "extensions")[1], "tsx");
}
