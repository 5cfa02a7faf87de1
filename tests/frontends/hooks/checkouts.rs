//! Edits outside the checkout in which the session began.

use serde_json::json;

use super::session::{BROKEN_CALL, RENAME, Session, indexed_project, reply_to, run_in};
use crate::support::project::{assert_has, plain};

#[test]
fn an_edit_in_a_new_worktree_is_checked_there() {
    for folder in ["../feature", ".claude/worktrees/feature"] {
        let project = &indexed_project();
        let session = Session::start(project, "s");
        project.git(&["worktree", "add", "-q", folder]);
        let worktree = project.root.join(folder).canonicalize().unwrap();
        run_in(project, &worktree, RENAME);
        let context = session.after_tool("Edit", json!({ "file_path": worktree.join("lib.py") }));
        assert_has(&context, &format!("is about {}\n", worktree.display()));
        assert_has(&context, BROKEN_CALL);
        assert_has(&session.end_turn(), BROKEN_CALL);
    }
}

#[test]
fn a_command_is_checked_in_each_checkout_that_the_session_has_worked_in() {
    let project = &indexed_project();
    project.git(&["worktree", "add", "-q", "../feature"]);
    let session = Session::start(project, "s");
    assert_has(&session.run(&format!("cd ../feature && {RENAME}")), BROKEN_CALL);
    assert_eq!(session.run("git -C ../feature checkout -q lib.py"), "");
    project.write("tidy", format!("cd ../feature && {RENAME}"));
    assert_has(&session.run("sh tidy"), BROKEN_CALL);

    let moved = Session { folder: project.outside("feature"), ..session };
    run_in(project, &project.root, RENAME);
    assert_has(&moved.run("true"), BROKEN_CALL);
}

#[test]
fn a_command_in_a_subfolder_is_checked() {
    let project = &indexed_project();
    let session =
        Session { folder: project.root.join("templates"), ..Session::start(project, "s") };
    assert_has(&session.run("sed -i s/price/cost/ ../lib.py"), BROKEN_CALL);
}

#[test]
fn another_repository_is_checked_only_if_the_host_has_it_open() {
    let project = &indexed_project();
    project.git(&["clone", "-q", ".", "../second"]);
    let second = project.outside("second");
    run_in(project, &second, RENAME);
    let edit_with_roots = |roots| {
        let payload = json!({
            "conversation_id": "c",
            "cursor_version": "2.4.0",
            "workspace_roots": roots,
            "hook_event_name": "postToolUse",
            "tool_name": "Write",
            "tool_input": { "file_path": second.join("lib.py") },
        });
        reply_to(project, "tool", "cursor", &payload)
    };
    assert!(edit_with_roots(json!([project.root])).is_null());
    assert!(!second.join(".loom").exists());
    let reply = edit_with_roots(json!([project.root, second]));
    assert_has(&plain(&reply["additional_context"]), BROKEN_CALL);
}
