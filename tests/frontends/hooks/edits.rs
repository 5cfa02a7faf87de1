//! Every edit is checked, however it was made, and only its author hears of it.

use serde_json::json;

use super::session::{BROKEN_CALL, RENAME, Session, indexed_project, run_in};
use crate::support::project::assert_has;

#[test]
fn a_command_is_checked_whatever_its_words_are() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    project.write("../tidy", RENAME);
    assert_eq!(session.run("true"), "");
    assert_has(&session.run("sh ../tidy"), BROKEN_CALL);
    assert_eq!(session.run("true"), "");
    assert_eq!(session.run("git checkout -q lib.py"), "");
    assert_has(&session.run("rm lib.py"), "- app.py:1 ");
}

#[test]
fn a_command_that_changes_nothing_writes_nothing() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    session.run("echo >> other.py");
    let notes = || project.sql("SELECT kind || subject FROM session_note ORDER BY 1");
    let before = notes();
    assert_eq!(session.run("git log -1"), "");
    assert_eq!(notes(), before);
}

#[test]
fn an_edit_is_checked_though_another_process_has_updated_the_index() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    project.write("../tidy", RENAME);
    run_in(project, &project.root, "sh ../tidy && loom index");
    Session::start(project, "other").run("true");
    assert_has(&session.after_tool("Bash", json!({ "command": "sh ../tidy" })), BROKEN_CALL);
}

#[test]
fn a_command_that_writes_a_file_which_is_not_parsed_brings_its_constraints() {
    let project = &indexed_project();
    // The session starts first, or its brief would bring the constraints.
    let session = Session::start(project, "s");
    project.remember("constraint", "Never edit a migration", &["--file", "migrations"]);
    project.remember("constraint", "Escape every value", &["--file", "templates"]);
    project.remember("constraint", "Translators own these", &["--file", "locale"]);
    assert_eq!(session.run("true"), "");
    project.write("../migrate", "echo '-- more' >> migrations/001_init.sql");
    assert_has(&session.run("sh ../migrate"), "Never edit a migration");
    project.write("../restyle", "echo '<hr>' >> templates/cart.html");
    assert_has(&session.run("sh ../restyle"), "Escape every value");
    assert_has(&session.run("echo '# more' >> locale/de.po"), "Translators own these");
}

#[test]
fn a_turn_is_held_back_once_for_each_stop() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    assert_eq!(session.end_turn(), "");
    // A tool that loom has no hook for makes this edit.
    run_in(project, &project.root, RENAME);
    assert_has(&session.end_turn(), BROKEN_CALL);
    assert_eq!(session.end_turn(), "");
    session.prompt();
    assert_eq!(session.run("echo >> other.py"), "");
    assert_eq!(session.end_turn(), "");

    session.run("git checkout -q lib.py");
    assert_eq!(session.end_turn(), "");
    assert_has(&session.run(RENAME), BROKEN_CALL);
    assert_has(&session.end_turn(), BROKEN_CALL);
}

#[test]
fn a_stop_from_before_the_session_is_not_its_doing_until_it_is_mended() {
    let project = &indexed_project();
    run_in(project, &project.root, RENAME);
    let session = Session::start(project, "s");
    assert_eq!(session.run("echo '# tidy' >> lib.py"), "");
    assert_eq!(session.end_turn(), "");
    session.run("git checkout -q lib.py");
    assert_has(&session.run(RENAME), BROKEN_CALL);
}

#[test]
fn what_the_user_breaks_between_turns_is_not_the_agents_doing() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    run_in(project, &project.root, RENAME);
    session.prompt();
    assert_eq!(session.run("echo '# tidy' >> other.py"), "");
    assert_eq!(session.end_turn(), "");
}

#[test]
fn committing_does_not_hide_a_stop() {
    let project = &indexed_project();
    let base = project.git(&["rev-parse", "HEAD"]);
    let session = Session::start(project, "s");
    assert_has(&session.run(&format!("{RENAME} && git commit -qam Rename")), BROKEN_CALL);
    session.run("echo '# tidy' >> other.py && git commit -qam Tidy");
    let reason = session.end_turn();
    assert_has(&reason, BROKEN_CALL);
    assert_has(&reason, &format!("`loom verify --base {base:.12}`"));
}

#[test]
fn a_subagent_answers_for_its_own_edits_and_its_parent_for_all() {
    let project = &indexed_project();
    let parent = Session::start(project, "s");
    let neighbour = Session::start(project, "neighbour");
    let writer = parent.subagent("writer");
    let reader = parent.subagent("reader");
    assert_has(&writer.run(RENAME), BROKEN_CALL);
    for bystander in [&reader, &neighbour] {
        assert_eq!(bystander.run("true"), "");
        assert_eq!(bystander.end_turn(), "");
    }
    assert_has(&writer.end_turn(), BROKEN_CALL);
    assert_has(&parent.end_turn(), BROKEN_CALL);
}

#[test]
fn a_subagent_does_not_answer_for_what_its_parent_broke_in_the_same_file() {
    let project = &indexed_project();
    let parent = Session::start(project, "s");
    assert_has(&parent.run(RENAME), BROKEN_CALL);
    let subagent = parent.subagent("a");
    assert_eq!(subagent.run("echo RATE = 2 >> lib.py"), "");
    assert_eq!(subagent.end_turn(), "");
    assert_has(&parent.end_turn(), BROKEN_CALL);
}

#[test]
fn a_subagent_still_answers_for_a_break_that_its_parent_hears_of_later() {
    let project = &indexed_project();
    let parent = Session::start(project, "s");
    let subagent = parent.subagent("a");
    assert_has(&subagent.run(RENAME), BROKEN_CALL);
    assert_has(&parent.run("echo >> other.py"), BROKEN_CALL);
    assert_has(&subagent.end_turn(), BROKEN_CALL);
}

#[test]
fn a_subagent_is_sent_what_its_parent_has_been_sent() {
    let project = &indexed_project();
    project.remember("constraint", "Prices are whole cents", &["--symbol", "price"]);
    let parent = Session::start(project, "s");
    parent.run("cat lib.py");
    let subagent = parent.subagent("a");
    assert_has(&subagent.run("cat lib.py"), "whole cents");
    assert_eq!(subagent.run("cat lib.py") + &parent.run("cat lib.py"), "");
}

#[test]
fn a_change_that_is_too_large_for_a_hook_is_checked_at_the_end_of_the_turn() {
    let project = &indexed_project();
    let session = Session::start(project, "s");
    for number in 0..150 {
        project.write(&format!("more/{number}.py"), "def f(): ...\n");
    }
    // This file says that indexing has started, so that the hook leaves no indexer running.
    project.write(".loom/db.building", "");
    assert_has(&session.run(RENAME), "nothing was checked in this edit");
    assert_has(&session.end_turn(), BROKEN_CALL);
}
