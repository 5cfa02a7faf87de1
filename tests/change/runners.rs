//! The commands that run selected tests.
//!
//! In each project of `fixtures/runners`, the tests that should be selected call `target`.

use std::fs;

use crate::support::project::{Project, assert_has, column, sections, source_path};

const QUERY: [&str; 4] = ["query", "tests", "target", "--command"];

/// The path and the text of each file of a fixture.
fn fixture_files(fixture: &str) -> Vec<(String, String)> {
    let path = source_path(&format!("fixtures/runners/{fixture}.txt"));
    sections(&fs::read_to_string(path).unwrap())
}

/// The commands must be the same when the files were saved on Windows.
#[track_caller]
fn assert_commands(fixture: &str, expected: &[&str]) {
    let clean = fixture_files(fixture);
    let mut from_windows = clean.clone();
    for (_, text) in &mut from_windows {
        *text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    }
    for files in [clean, from_windows] {
        let script = Project::with(&files).text(&QUERY);
        assert_eq!(script.lines().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn pytest_is_given_only_the_ids_that_it_collects() {
    assert_commands(
        "pytest",
        &[
            concat!(
                r#"(cd api && python -m pytest "tests/test_it's.py::test_many" "#,
                r#""tests/test_it's.py::TestHeir::test_shared" "#,
                r#""tests/test_it's.py::Legacy::test_old" "#,
                "tests/test_optional.py tests/test_platform.py)",
            ),
            "(cd checks && python -m pytest check_rules.py::it_holds \
             check_rules.py::RuleSuite::should_hold)",
        ],
    );
}

#[test]
fn a_test_case_is_run_by_the_script_of_django_or_by_unittest() {
    assert_commands(
        "unittest",
        &[
            "(cd plugin/tests && python runtests.py widgets.tests.WidgetTests.test_draws)",
            "(cd site && python manage.py test blog.tests.PostTests.test_shared)",
            "(cd tool && python -m unittest tool.test_inside.Inside.test_in_package)",
            "(cd tool && python -m unittest discover -s test -p test_outside.py -k \
             '*test_outside.Outside.test_in_folder')",
        ],
    );
}

#[test]
fn each_javascript_package_has_its_own_runner() {
    assert_commands(
        "javascript",
        &[
            "(cd angular && npx ng test ui --no-watch --include projects/ui/src/a.spec.ts)",
            "(cd vite && npx cypress run --spec cypress/e2e/login.cy.ts)",
            "npx jest --runTestsByPath 'hoisted/[id].test.js'",
            "(cd nest && npx jest --config ./test/e2e.json --runTestsByPath test/app.e2e-spec.js)",
            "(cd nest && npx jest --runTestsByPath src/a.spec.js)",
            "(cd react && npx react-scripts test '--watchAll=false' --runTestsByPath \
             src/a.test.js)",
            "(cd mocha && npx mocha -r ./globals.js test/a.js)",
            "(cd hoisted && node --test native.test.mjs)",
            "(cd node && node --import tsx --test test/a.ts)",
            "(cd vite && npx playwright test e2e/home.spec.ts)",
            "(cd vite && TZ=UTC npx vitest run ./-a.test.ts)",
        ],
    );
}

#[test]
fn go_is_given_the_module_and_the_build_tags() {
    assert_commands(
        "go",
        &[
            "go -C tools test -tags 'postgres,slow' ./db -run '^(TestTagged)$'",
            "go test ./ -run '^(TestRoot)$'",
        ],
    );
}

#[test]
fn cargo_is_given_the_manifest_the_target_and_the_features() {
    assert_commands(
        "cargo",
        &[
            "cargo test --manifest-path engine/Cargo.toml --bin engine -- --exact starts",
            "cargo test --manifest-path engine/Cargo.toml --lib -- --exact store::tests::works",
            "cargo test --manifest-path engine/Cargo.toml --lib --features slow -- --exact \
             store::tests::takes_long",
            "cargo test --manifest-path engine/Cargo.toml --test api -- --exact is_public",
            "cargo test --manifest-path engine/Cargo.toml --test wire --features net -- --exact \
             frames::round_trip",
        ],
    );
}

#[test]
fn maven_and_gradle_are_given_the_module_and_the_method() {
    assert_commands(
        "jvm",
        &[
            "(cd app && ./gradlew :libs:text:test --tests text.WordTest.splits)",
            "(cd multi && gradle -p io jvmTest --tests io.PipeTest)",
            "(cd shop && ./mvnw test -pl web -am '-DfailIfNoTests=false' \
             '-Dsurefire.failIfNoSpecifiedTests=false' \
             '-Dtest=shop.PageTest#holds,shop.PageTest$Inner#nests,shop.PageTest#renders')",
        ],
    );
}

#[test]
fn dotnet_is_given_the_project_and_the_full_name() {
    assert_commands(
        "dotnet",
        &[
            "dotnet test Bank.Tests/Bank.Tests.csproj --filter \
             'FullyQualifiedName~Bank.Tests.LoanTests.Accrues|\
             FullyQualifiedName~Bank.Tests.LoanTests+WhenLate.Charges'",
            "(cd new && dotnet test --project Tests/Tests.csproj)",
        ],
    );
}

#[test]
fn phpunit_and_pest_are_called_where_composer_puts_them() {
    assert_commands(
        "php",
        &[
            "(cd app && ./vendor/bin/pest tests/Feature/Home.php)",
            "(cd lib && ./vendor/bin/phpunit tests/CartTest.php --filter \
             '/::(testAdds|it_empties)( .*)?$/')",
        ],
    );
}

#[test]
fn rspec_minitest_and_rails_are_told_apart() {
    assert_commands(
        "ruby",
        &[
            "(cd gem && ruby -Ilib -Itest test/unit_test.rb -n '/#(test_converts)$/')",
            "(cd site && bin/rails test test/methods_test.rb:4 test/blocks_test.rb)",
            "(cd specs && bundle exec rspec spec/rate_spec.rb)",
        ],
    );
}

#[test]
fn the_commands_run_the_tests_one_after_another_in_one_shell() {
    let mut files = fixture_files("unittest");
    files.retain(|(path, _)| path.starts_with("tool/"));
    let project = Project::with(&files);
    project.write("-web/package.json", "{}");
    project.write(
        "-web/-it's $HOME.test.js",
        "function target() {}\nrequire('node:test')('ran in node', () => { target(); });\n",
    );
    let script = project.text(&QUERY).replace("python -m", "python3 -m");
    let output = project.shell(&format!("set -e; exec 2>&1\n{script}"));
    assert_has(&output, "ran in node");
    assert_eq!(output.matches("Ran 1 test in").count(), 2, "{output}");
}

#[test]
fn a_django_project_gets_pytest_only_when_pytest_can_set_django_up() {
    let mut files = fixture_files("unittest");
    files.retain(|(path, _)| path.starts_with("site/"));
    let project = Project::with(&files);
    project.write("pytest.ini", "");
    project.write("site/requirements.txt", "django\n# pytest-django is not used\n");
    assert_has(&project.text(&QUERY), "manage.py test");
    project.write("site/requirements/dev.txt", "pytest_django>=4\n");
    assert_eq!(
        project.text(&QUERY),
        "python -m pytest site/blog/tests.py::PostTests::test_shared\n"
    );
}

#[test]
fn a_script_for_integration_tests_is_used_only_for_those() {
    let test = "function target() {}\nit('works', () => { target(); });\n";
    let package = r#"{
        "scripts": { "test:integration": "jest -c slow.json" },
        "devDependencies": { "jest": "29" }
    }"#;
    let project = Project::with(&[
        ("package.json", package),
        ("a.test.js", test),
        ("integration/b.test.js", test),
    ]);
    assert_eq!(
        project.text(&QUERY),
        "npx jest --runTestsByPath a.test.js\n\
         npx jest -c slow.json --runTestsByPath integration/b.test.js\n"
    );
}

#[test]
fn very_many_tests_are_named_by_their_file() {
    let tests: String = (0..501).map(|number| format!("def test_{number}(): target()\n")).collect();
    let project = Project::with(&[("test_many.py", format!("def target(): ...\n{tests}"))]);
    assert_eq!(project.text(&QUERY), "python -m pytest test_many.py\n");
}

#[test]
fn a_test_without_a_runner_is_never_left_out_in_silence() {
    let project = Project::with(&[
        ("web/a.js", "export function target() {}\n"),
        ("web/a.test.js", "import { target } from './a';\nit('works', () => { target(); });\n"),
    ]);
    let message = "no runner is known for the tests in web/a.test.js";
    assert_has(&project.error(&QUERY), message);

    project.write("test_a.py", "def target(): pass\ndef test_a(): target()\n");
    let command = "python -m pytest test_a.py::test_a";
    let output = project.run(&QUERY);
    assert_eq!((output.status, output.stdout.trim_end()), (2, command));
    assert_has(&output.stderr, message);
    assert_eq!(column(&project.json(&QUERY[..3]), "runner"), ["", "pytest"]);

    project.commit("Start");
    project.replace("web/a.js", "{}", "{ return 1; }");
    project.replace("test_a.py", "pass", "return 1");
    for words in [&["verify"][..], &["pack", "--diff"]] {
        let text = project.text(words);
        assert_has(&text, command);
        assert_has(&text, message);
    }
    let review = project.text(&["review"]);
    assert_has(&review, command);
    assert_has(&review, "with no known runner\n- `works` in `web/a.test.js`");
}

#[test]
fn settings_that_cannot_be_read_name_no_runner() {
    let project = Project::with(&[
        ("package.json", "[1, {"),
        ("angular.json", r#"{ "projects": { "a": 1 } }"#),
        ("a.test.js", "function target() {}\nit('works', () => { target(); });\n"),
        ("Cargo.toml", "[package"),
        ("src/lib.rs", "fn target() {}\n#[test]\nfn works() { target() }\n"),
    ]);
    assert_has(&project.error(&QUERY), "no runner is known for the tests in a.test.js, src/lib.rs");
}

#[test]
fn a_field_of_the_wrong_shape_does_not_spoil_the_rest_of_a_manifest() {
    let package = r#"{ "scripts": [], "dependencies": null, "devDependencies": { "jest": "29" } }"#;
    let composer = r#"{ "require": [], "require-dev": { "pestphp/pest": "3" }, "config": [] }"#;
    let project = Project::with(&[
        ("package.json", package),
        ("a.test.js", "function target() {}\nit('works', () => { target(); });\n"),
        ("composer.json", composer),
        ("tests/Home.php", "<?php\nfunction target() {}\nit('works', fn () => target());\n"),
    ]);
    assert_eq!(
        project.text(&QUERY),
        "npx jest --runTestsByPath a.test.js\n./vendor/bin/pest tests/Home.php\n"
    );
}
