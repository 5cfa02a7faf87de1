//! The pre-commit check, alone and beside the programs that manage git's hooks.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::project::{Output, Project, assert_has};

/// Like husky's own stub, it runs the script of the same name in the folder above.
const HUSKY_STUB: &str = "#!/bin/sh\nsh -e \"$(dirname \"$0\")/../pre-commit\"\n";

fn write_executable(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    fs::set_permissions(project.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
}

fn set_up_husky(project: &Project, folder: &str) {
    project.git(&["config", "core.hooksPath", &format!("{folder}/_")]);
    project.write(&format!("{folder}/_/.gitignore"), "*");
    write_executable(project, &format!("{folder}/_/pre-commit"), HUSKY_STUB);
}

/// Commits a change that breaks a call, and returns what the hooks said.
fn commit_a_break(shop: &Project) -> String {
    shop.replace("shop/cart.py", "def open_cart", "def new_cart");
    let output = Output::of(shop.program("git").args(["commit", "shop", "--message", "Break"]));
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stderr
}

#[test]
fn the_git_hook_only_warns_and_the_one_before_it_still_decides() {
    let earlier_hooks = [
        "#!/bin/sh -e\necho earlier >&2\nexit $REFUSE\n",
        "#!/usr/bin/env perl\nprint STDERR \"earlier\\n\"; exit $ENV{REFUSE};\n",
    ];
    for earlier in earlier_hooks {
        let shop = Project::shop().committed();
        write_executable(&shop, ".git/hooks/pre-commit", earlier);
        shop.text(&["install", "git-hook"]);
        assert_eq!(shop.text(&["install", "git-hook"]), "unchanged .git/hooks/pre-commit\n");
        shop.replace("shop/cart.py", "def open_cart", "def new_cart");
        for hook_status in ["1", "0"] {
            let output = Output::of(
                shop.program("git")
                    .args(["commit", "--all", "--message", "Break"])
                    .env("REFUSE", hook_status),
            );
            assert_eq!(output.status.to_string(), hook_status);
            assert!(
                output.stderr.starts_with("risk ") && output.stderr.ends_with("earlier\n"),
                "{}",
                output.stderr
            );
        }
        shop.text(&["uninstall"]);
        assert_eq!(shop.read(".git/hooks/pre-commit"), earlier);
    }
}

#[test]
fn the_check_outlasts_husky_installing_again() {
    for folder in [".husky", "web/.hooks"] {
        let script = format!("{folder}/pre-commit");
        let shop = Project::shop();
        shop.write(&script, "echo linted >&2\n");
        let shop = shop.committed();
        set_up_husky(&shop, folder);
        assert_eq!(shop.text(&["install", "git-hook"]), format!("edited {script}\n"));

        set_up_husky(&shop, folder);
        let said = commit_a_break(&shop);
        assert!(said.starts_with("risk ") && said.ends_with("linted\n"), "{said}");

        // A teammate who uninstalls has no record of what was installed.
        shop.remove("../home/loom");
        shop.text(&["uninstall"]);
        assert_eq!(shop.read(&script), "echo linted >&2\n");
    }
}

#[test]
fn a_check_in_huskys_stub_is_reported_and_moved() {
    let shop = Project::shop().committed();
    write_executable(&shop, ".git/hooks/pre-commit", HUSKY_STUB);
    shop.text(&["install", "git-hook"]);
    set_up_husky(&shop, ".husky");
    fs::rename(shop.root.join(".git/hooks/pre-commit"), shop.root.join(".husky/_/pre-commit"))
        .unwrap();
    let misplaced = "is in .husky/_/pre-commit, but belongs in .husky/pre-commit";
    assert_has(&shop.text(&["doctor"]), misplaced);

    shop.text(&["install", "git-hook"]);
    assert_eq!(shop.read(".husky/_/pre-commit"), HUSKY_STUB);
    assert_eq!(shop.text(&["doctor"]), "no faults\n");
    assert!(commit_a_break(&shop).starts_with("risk "));
}

#[test]
fn a_check_from_before_husky_was_set_up_is_reported_and_uninstalled() {
    let project = Project::with(&[(".husky/pre-commit", "true\n")]).committed();
    assert_has(&project.text(&["install", "git-hook"]), "once husky is set up");
    set_up_husky(&project, ".husky");
    assert_has(&project.text(&["doctor"]), "is in .git/hooks/pre-commit, but belongs in .husky/");
    project.text(&["uninstall"]);
    assert!(!project.root.join(".git/hooks/pre-commit").exists());
}

#[test]
fn a_script_of_huskys_that_is_a_link_is_left_alone() {
    let project = Project::shop().committed();
    set_up_husky(&project, ".husky");
    project.write("../elsewhere.sh", "true\n");
    symlink("../../elsewhere.sh", project.root.join(".husky/pre-commit")).unwrap();
    assert_has(&project.error(&["install", "git-hook"]), "add `loom risk --staged` to it yourself");
    assert_eq!(project.read(".husky/pre-commit"), "true\n");
}

#[test]
fn a_hook_that_is_a_link_to_a_script_of_the_project_stays_a_link() {
    let shop = Project::shop().committed();
    let script = "#!/bin/sh\necho linted >&2\n";
    write_executable(&shop, "lint.sh", script);
    fs::create_dir_all(shop.root.join(".git/hooks")).unwrap();
    symlink("../../lint.sh", shop.root.join(".git/hooks/pre-commit")).unwrap();
    shop.text(&["install", "git-hook"]);
    let said = commit_a_break(&shop);
    assert!(said.starts_with("risk ") && said.ends_with("linted\n"), "{said}");
    shop.text(&["uninstall"]);
    assert_eq!(shop.read("lint.sh"), script);
    assert!(shop.root.join(".git/hooks/pre-commit").is_symlink());
}

#[test]
fn a_program_that_will_overwrite_the_hook_is_named() {
    for (manager, line) in [
        ("lefthook", "call_lefthook run \"pre-commit\""),
        ("pre-commit", "# File generated by pre-commit: https://pre-commit.com"),
        ("simple-git-hooks", "[ \"$SKIP_SIMPLE_GIT_HOOKS\" = 1 ] && exit"),
    ] {
        let project = Project::shop().committed();
        write_executable(&project, ".git/hooks/pre-commit", &format!("#!/bin/sh\n{line}\n"));
        let warning = format!("note: {manager} writes .git/hooks/pre-commit again");
        assert_has(&project.text(&["install", "git-hook"]), &warning);
    }
}

#[test]
fn the_hooks_path_is_followed_only_inside_the_repository() {
    let shop = Project::shop().committed();
    shop.git(&["config", "core.hooksPath", "../shared-hooks"]);
    assert_has(&shop.error(&["install", "git-hook"]), "serves other repositories too");
    shop.git(&["config", "core.hooksPath", "tools/hooks"]);
    assert_eq!(shop.text(&["install", "git-hook"]), "created tools/hooks/pre-commit\n");
    assert!(commit_a_break(&shop).starts_with("risk "));
}
