//! Changes to what is installed show at once, and a bad package or cache only costs knowledge.

use std::fs;

use super::sample::{LIBRARY, LIBRARY_FILE, SITE_PACKAGES, application, install, is_read};
use crate::support::project::{Output, Project, listing};

fn installed_application() -> Project {
    let project = application();
    install(&project, ".venv");
    assert!(is_read(&project));
    project
}

fn files_resolved_by_update(project: &Project) -> u64 {
    project.json(&["index"])["resolved"].as_u64().unwrap()
}

#[test]
fn editing_and_removing_a_library_show_in_the_next_answer() {
    let project = installed_application();
    project.replace(LIBRARY_FILE, "-> T", "-> int");
    assert!(!is_read(&project));
    project.write(LIBRARY_FILE, LIBRARY);
    assert!(is_read(&project));
    project.remove(".venv");
    assert!(!is_read(&project));
}

#[test]
fn what_an_earlier_update_read_is_still_watched() {
    let project = installed_application();
    project.write("other.py", "import json\n");
    assert_eq!(files_resolved_by_update(&project), 1);
    project.replace(LIBRARY_FILE, "-> T", "-> int");
    assert!(!is_read(&project));
}

#[test]
fn a_change_that_alters_no_answer_resolves_nothing() {
    let project = installed_application();
    project.write(&format!("{SITE_PACKAGES}/depot/__pycache__/__init__.cpython-312.pyc"), "");
    project.write(&format!("{SITE_PACKAGES}/depot/unused.py"), "");
    project.write(LIBRARY_FILE, LIBRARY);
    project.write("notes/today.txt", "");
    assert_eq!(files_resolved_by_update(&project), 0);
    assert!(is_read(&project));
}

#[test]
fn a_package_that_cannot_be_read_is_external_and_stops_nothing() {
    let huge = LIBRARY.to_owned() + &"# padding\n".repeat(1 << 20);
    let unreadable: [&[u8]; 4] =
        [huge.as_bytes(), b"def (((:\n", b"\0\x01\x02", b"from .gone import fetch\n"];
    for content in unreadable {
        let project = installed_application().committed();
        project.write(LIBRARY_FILE, content);
        project.replace("app.py", "fetch(Parcel)", "fetch(Parcel, cached=True)");
        assert!(!is_read(&project));
        assert_eq!(project.sql("SELECT resolution FROM calls WHERE name = 'fetch'"), ["external"]);
        assert!(!project.text(&["verify"]).contains("STOP"));
    }
}

#[test]
fn a_damaged_or_unwritable_cache_changes_no_answer() {
    let project = installed_application();
    let expected = project.dump();
    let cache = project.outside("home/loom/libraries");
    let entries: Vec<_> = listing(&cache).into_iter().flat_map(listing).collect();
    assert_eq!(entries.len(), 1);
    assert_eq!(project.dump_of_new_index(), expected);

    fs::write(&entries[0], "damaged").unwrap();
    assert_eq!(project.dump_of_new_index(), expected);
    assert_ne!(fs::read(&entries[0]).unwrap(), b"damaged");

    fs::remove_dir_all(&cache).unwrap();
    fs::write(&cache, "a file in the folder's place").unwrap();
    assert_eq!(project.dump_of_new_index(), expected);
}

#[test]
fn libraries_come_back_after_memory_ran_short() {
    let project = application();
    install(&project, ".venv");
    for number in 0..8 {
        project.write(&format!("copy{number}.py"), project.read("app.py"));
    }
    Output::of(project.command(&["index"]).env("LOOM_FACTS_BYTES", "1")).success();
    assert_eq!(project.sql("SELECT count(*) FROM calls WHERE callee_line = 4"), ["9"]);
}
