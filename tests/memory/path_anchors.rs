//! Memories that are tied to folders, globs and files that are not code.

use serde_json::json;

use crate::support::project::{Output, Project, assert_has, column};

const RULE: &str = "Ask before changing this";

fn project_with_rule_on(pattern: &str) -> Project {
    let project = Project::with(&[
        ("db/migrations/001_users.sql", "CREATE TABLE users (id INTEGER);\n"),
        ("db/migrations/002_carts.sql", "CREATE TABLE carts (id INTEGER);\n"),
        ("db/migrations_old/notes.txt", "Nothing here is applied.\n"),
        ("db/connect.py", "def connect():\n    return 1\n"),
        ("app/[id]/page.tsx", "export const page = 1;\n"),
        ("app/i/page.tsx", "export const other = 2;\n"),
        ("templates/cart.html", "<p>{{ total }}</p>\n"),
        (".gitignore", "dist/\n"),
        ("dist/bundle.js", "var built;\n"),
    ]);
    project.commit("Start");
    project.remember("constraint", RULE, &["--file", pattern]);
    project
}

fn anchor(project: &Project) -> String {
    project.sql("SELECT path, state FROM anchors").join(" ")
}

/// Whether `verify` raises the rule after a shell command, which is then undone.
fn is_raised_after(project: &Project, command: &str) -> bool {
    project.shell(command);
    let is_raised = project.text(&["verify"]).contains(RULE);
    project.shell("git reset -q --hard && git clean -qfd -e .loom");
    is_raised
}

#[test]
fn verify_raises_a_rule_for_every_kind_of_change_that_it_covers() {
    for pattern in ["db/migrations", "db/migrations/", "*.sql", "db/**/*.{sql,ddl}", "*/migrations"]
    {
        let project = project_with_rule_on(pattern);
        for command in [
            "echo '-- more' >> db/migrations/001_users.sql",
            "echo 'DROP TABLE users;' > db/migrations/003_new.sql",
            "rm db/migrations/001_users.sql",
            "rm -r db/migrations",
            "git mv db/migrations/001_users.sql users.txt",
        ] {
            assert!(is_raised_after(&project, command), "{pattern}: {command}");
        }
        let elsewhere = "echo '# more' | tee -a db/connect.py db/migrations_old/notes.txt";
        assert!(!is_raised_after(&project, elsewhere), "{pattern}");
    }
}

#[test]
fn verify_raises_the_rule_of_a_template_that_is_edited_or_deleted() {
    let project = project_with_rule_on("templates/cart.html");
    assert!(is_raised_after(&project, "echo '<hr>' >> templates/cart.html"));
    assert!(is_raised_after(&project, "rm templates/cart.html"));
}

#[test]
fn the_hook_raises_a_rule_for_a_file_that_is_new_deleted_or_ignored() {
    for (pattern, command, path) in [
        ("*.sql", "echo 'SELECT 1;' > db/new.sql", "db/new.sql"),
        ("templates", "rm -r templates", "templates/cart.html"),
        ("dist", "echo '// more' >> dist/bundle.js", "dist/bundle.js"),
    ] {
        let project = project_with_rule_on(pattern);
        let after_edit = |path: &str| {
            let input = json!({ "file_path": path });
            let payload = json!({ "session_id": "s1", "tool_name": "Edit", "tool_input": input });
            let mut hook = project.command(&["hook", "tool", "--host", "claude"]);
            Output::given(&mut hook, payload.to_string()).success()
        };
        assert!(!after_edit("db/connect.py").contains(RULE), "{pattern}");
        project.shell(command);
        assert_has(&after_edit(path), &format!("{RULE} [{}", pattern.replace('*', "**/*")));
    }
}

#[test]
fn square_brackets_are_part_of_a_name_or_a_class_in_a_glob() {
    for pattern in ["app/[id]/page.tsx", "app/[id]", "app/[id]/*.tsx"] {
        let project = project_with_rule_on(pattern);
        assert!(is_raised_after(&project, "echo '// more' >> 'app/[id]/page.tsx'"), "{pattern}");
        assert!(!is_raised_after(&project, "echo '// more' >> app/i/page.tsx"), "{pattern}");
    }
    assert_eq!(anchor(&project_with_rule_on("**/[id]/*.tsx")), "**/[id]/*.tsx|current");
    assert_eq!(anchor(&project_with_rule_on("[0-9]*.sql")), "**/[0-9]*.sql|current");
}

#[test]
fn a_folder_or_a_glob_is_gone_only_while_nothing_matches() {
    for pattern in ["db/migrations", "db/**/*.sql"] {
        let project = project_with_rule_on(pattern);
        project.shell("cd db/migrations && rm 001_users.sql && echo '-- more' >> 002_carts.sql");
        assert_eq!(anchor(&project), format!("{pattern}|current"));
        project.shell("rm -r db/migrations");
        assert_eq!(anchor(&project), format!("{pattern}|gone"));
        project.write("db/migrations/009_again.sql", "SELECT 1;\n");
        assert_eq!(anchor(&project), format!("{pattern}|current"));
    }
}

#[test]
fn a_renamed_folder_is_followed_there_and_back() {
    for glob in ["", "/*.sql"] {
        let project = project_with_rule_on(&format!("db/migrations{glob}"));
        project.git(&["mv", "db/migrations", "schema"]);
        assert_eq!(anchor(&project), format!("schema{glob}|current"));
        assert_has(&project.text(&["verify"]), RULE);
        project.git(&["reset", "--hard"]);
        assert_eq!(anchor(&project), format!("db/migrations{glob}|current"));
    }
}

#[test]
fn files_that_join_another_folder_do_not_bring_their_rule() {
    let project = project_with_rule_on("db/migrations");
    project.shell("mv db/migrations/* templates && rmdir db/migrations");
    assert_eq!(anchor(&project), "db/migrations|gone");
}

#[test]
fn what_is_known_about_a_path_includes_its_folders_and_globs() {
    let project = project_with_rule_on("db/*.py");
    for target in ["db", "db/connect.py"] {
        assert_eq!(column(&project.json(&["memory", "about", target]), "title"), [RULE]);
        assert_eq!(column(&project.json(&["memory", "list", "--file", target]), "title"), [RULE]);
    }
    let uncovered = "db/migrations/001_users.sql";
    assert!(!project.text(&["memory", "about", uncovered]).contains(RULE));
    assert!(!project.text(&["memory", "list", "--file", uncovered]).contains(RULE));
    assert_has(&project.text(&["show", "connect"]), RULE);
    project.replace("db/connect.py", "return 1", "return 2");
    assert_has(&project.text(&["review"]), RULE);
}

#[test]
fn a_glob_outlives_a_confirmation_and_an_export() {
    let project = project_with_rule_on("db/**/*.sql");
    project.text(&["memory", "patch", "confirm", "constraint-001"]);
    assert_eq!(anchor(&project), "db/**/*.sql|current");
    for format in ["jsonl", "cclg"] {
        let other = Project::with(&[("db/a/b.sql", "SELECT 1;\n")]);
        let file = project.outside(&format!("export.{format}"));
        let file = file.to_str().unwrap();
        project.text(&["memory", "export", "--format", format, file]);
        other.text(&["memory", "import", file]);
        assert_eq!(anchor(&other), "db/**/*.sql|current");
    }
}

#[test]
fn an_ignored_folder_takes_a_rule_and_a_glob_without_a_match_does_not() {
    let project = project_with_rule_on("dist");
    assert_eq!(anchor(&project), "dist|current");
    for glob in ["db/*.sql", "db/{a,*", "../*"] {
        let error = project.error(&["memory", "add", "--type", "lesson", "--file", glob, "Unused"]);
        assert_has(&error, "no file matches the glob");
    }
}
