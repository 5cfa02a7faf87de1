//! The package and the import path of external names, with nothing installed.

use crate::support::project::{Project, sections, source_path};

const EXPECTATION_MARK: &str = " => ";

/// Each marked line of the fixture lists all its uses of library symbols, or says `nothing`.
#[test]
fn each_external_name_has_the_identity_that_its_line_states() {
    let fixture = std::fs::read_to_string(source_path("fixtures/identities.txt")).unwrap();
    let files = sections(&fixture);
    let project = Project::with(&files);
    let uses = project.sql(
        "SELECT path || ':' || line || ' '
                || group_concat(kind || ' ' || symbol || coalesce(' of ' || package, ''), ', ')
         FROM (SELECT * FROM library_uses ORDER BY kind, symbol) GROUP BY path, line",
    );
    let mut faults = Vec::new();
    for (path, text) in &files {
        for (number, line) in (1..).zip(text.lines()) {
            let Some((_, expected)) = line.split_once(EXPECTATION_MARK) else { continue };
            let place = format!("{path}:{number} ");
            let found = uses.iter().find_map(|row| row.strip_prefix(&place)).unwrap_or("nothing");
            if found != expected {
                faults.push(format!("{place}has `{found}`, and not `{expected}`"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn calls_and_imports_name_their_package_unless_it_is_the_standard_library() {
    let project = Project::with(&[("a.py", "import os\nimport yaml\nos.getcwd()\nyaml.dump(1)\n")]);
    let calls = "SELECT library_symbol || ' ' || coalesce(package, '-') FROM calls ORDER BY line";
    assert_eq!(project.sql(calls), ["os.getcwd -", "yaml.dump yaml"]);
    let imports = "SELECT coalesce(package, '-') FROM imports ORDER BY line";
    assert_eq!(project.sql(imports), ["-", "yaml"]);
}

#[test]
fn a_library_symbol_goes_with_its_last_use() {
    let source = "import yaml\nyaml.dump(1)\n";
    let project = Project::with(&[("a.py", source), ("b.py", source)]);
    let symbols = "SELECT path FROM library_symbol ORDER BY path";
    assert_eq!(project.sql(symbols), ["yaml", "yaml.dump"]);
    project.replace("a.py", "dump", "load");
    assert_eq!(project.sql(symbols), ["yaml", "yaml.dump", "yaml.load"]);
    project.remove("b.py");
    assert_eq!(project.sql(symbols), ["yaml", "yaml.load"]);
    assert_eq!(project.dump(), project.dump_of_new_index());
}
