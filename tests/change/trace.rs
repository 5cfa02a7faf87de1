//! Calls that a real run of Python shows.

use crate::support::project::{Output, Project, assert_has, column};

const TRACE_TEST: [&str; 6] =
    ["trace", "--", "python3", "-B", "-c", "import test_lib; test_lib.test_run()"];

/// A project in which only a real run shows that `run` calls `hidden`.
fn project_with_dynamic_call() -> Project {
    let library = concat!(
        "import functools\n",
        "@functools.cache\n",
        "def hidden(): ...\n",
        "def run(name):\n",
        "    print('noise')\n",
        "    globals()[name]()\n",
    );
    let test = "import lib\ndef test_run(): lib.run('hid' + 'den')\n";
    Project::with(&[("lib.py", library), ("test_lib.py", test)])
}

#[test]
fn an_observed_call_reaches_callers_impact_and_tests_but_not_the_calls_view() {
    let project = project_with_dynamic_call();
    assert_eq!(project.json(&["query", "callers", "hidden"])["total"], 0);
    assert_eq!(project.json(&TRACE_TEST)["status"], 0);

    let callers = project.json(&["query", "callers", "hidden"]);
    assert_eq!(column(&callers, "certainty"), ["observed"]);
    assert_eq!(column(&callers, "line"), ["6"]);
    assert_eq!(
        column(&project.json(&["query", "impact", "hidden"]), "certainty"),
        ["observed", "observed"]
    );
    assert_eq!(column(&project.json(&["query", "tests", "hidden"]), "name"), ["test_run"]);
    assert_eq!(column(&project.json(&["query", "callers", "run"]), "certainty"), ["certain"]);
    assert_eq!(project.sql("SELECT count(*) FROM calls WHERE callee = 'hidden'"), ["0"]);
}

#[test]
fn observed_calls_follow_edits_until_they_are_cleared() {
    let project = project_with_dynamic_call();
    project.text(&TRACE_TEST);
    project.replace("lib.py", "def run", "\n\ndef run");
    assert_eq!(column(&project.json(&["query", "callers", "hidden"]), "line"), ["8"]);
    assert_eq!(project.json(&["trace", "--clear"])["total"], 0);
    assert_eq!(project.json(&["query", "callers", "hidden"])["total"], 0);
}

#[test]
fn a_failed_run_is_kept_and_one_without_python_is_refused() {
    let project = project_with_dynamic_call();
    let failing = "import test_lib; test_lib.test_run(); raise SystemExit(3)";
    assert_has(&project.text(&["trace", "--", "python3", "-B", "-c", failing]), "exited with 3");
    assert_has(&project.error(&["trace", "--clear", "--", "true"]), "ran none of the repository");
    assert_has(&project.error(&["trace", "--", "no-such-program"]), "no-such-program");
    assert_has(&project.error(&["trace"]), "no command");
    assert_eq!(project.json(&["query", "callers", "hidden"])["total"], 1);
}

#[test]
fn an_observed_call_lapses_while_its_caller_differs() {
    let project = project_with_dynamic_call();
    project.text(&TRACE_TEST);
    let num_callers = || project.json(&["query", "callers", "hidden"])["total"].clone();
    project.replace("lib.py", "globals()[name]()", "globals()[name]");
    assert_eq!(num_callers(), 0);
    project.replace("lib.py", "globals()[name]", "globals()[ name ]()");
    assert_eq!(num_callers(), 1);
    project.replace("lib.py", "noise", "other noise");
    assert_eq!(num_callers(), 0);
    assert_eq!(project.json(&TRACE_TEST)["new"], 1);
    assert_eq!(num_callers(), 1);
}

#[test]
fn a_call_at_the_top_of_a_file_lapses_with_that_file() {
    let project = Project::with(&[("job.py", "def hidden(): ...\nglobals()['hid' + 'den']()\n")]);
    project.text(&["trace", "--", "python3", "-B", "job.py"]);
    assert_eq!(project.json(&["query", "callers", "hidden"])["total"], 1);
    project.write("job.py", "def hidden(): ...\n");
    assert_eq!(project.json(&["query", "callers", "hidden"])["total"], 0);
}

#[test]
fn an_empty_python_path_does_not_put_the_current_folder_on_the_path() {
    let script = "import os, sys\nsys.exit(os.getcwd() in map(os.path.abspath, sys.path))\n";
    let project = Project::with(&[("tools/check.py", script)]);
    let mut command = project.command(&["trace", "--", "python3", "-B", "tools/check.py"]);
    let report = Output::of(command.env("PYTHONPATH", "")).stdout;
    assert!(report.starts_with("saw ") && !report.contains("exited"), "{report}");
}
