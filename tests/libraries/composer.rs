//! Which `vendor` folder a PHP file gets, and what is read there.

use crate::support::project::Project;

const PACKAGE: &str =
    r#"{"name": "acme/depot", "version": "1.0.0", "autoload": {"psr-4": {"Depot\\": "src"}}}"#;
const LIBRARY: &str = "<?php namespace Depot; class Store { function sorted(): static {} }\n";
const APPLICATION: &str = "\
<?php
use Depot\\Store;
class Parcels extends Store { function weigh() {} }
(new Parcels())->sorted()->weigh();
";

fn application() -> Project {
    Project::with(&[
        ("api/composer.json", "{}"),
        ("api/src/app.php", APPLICATION),
        (".gitignore", "vendor/\npackages/\nprivate/\n"),
    ])
}

fn install(project: &Project, vendor: &str) {
    let list = format!(r#"{{"packages": [{PACKAGE}]}}"#);
    project.write(&format!("{vendor}/composer/installed.json"), list);
    project.write(&format!("{vendor}/acme/depot/src/Store.php"), LIBRARY);
}

/// Whether the call of `weigh` resolves, which it does only through the library's `static`.
fn is_read(project: &Project) -> bool {
    project.sql("SELECT resolution FROM calls WHERE name = 'weigh'") == ["resolved"]
}

#[test]
fn installing_and_removing_a_package_shows_in_the_next_answer() {
    let project = application();
    assert!(!is_read(&project));
    install(&project, "api/vendor");
    assert!(is_read(&project));
    assert_eq!(
        project.sql("SELECT package, library_symbol FROM calls WHERE name = 'sorted'"),
        ["acme/depot|Depot.Store.sorted"]
    );
    assert_eq!(project.sql("SELECT package FROM imports"), ["acme/depot"]);
    assert_eq!(project.json(&["status"])["environments"][0]["folder"], "api/vendor");
    assert_eq!(project.dump(), project.dump_of_new_index());

    project.remove("api/vendor/acme");
    assert!(!is_read(&project));
    assert_eq!(project.dump(), project.dump_of_new_index());
}

#[test]
fn another_folder_and_the_list_of_composer_1_are_read() {
    let project = application();
    install(&project, "api/packages");
    project.write("api/packages/composer/installed.json", format!("[{PACKAGE}]"));
    assert!(!is_read(&project));
    project.write("api/composer.json", r#"{"config": {"vendor-dir": "packages"}}"#);
    assert!(is_read(&project));
}

#[test]
fn a_list_that_is_damaged_or_leads_elsewhere_counts_as_nothing_installed() {
    let lists = [
        r#"{"packages": [{"name": "acme/de"#.to_owned(),
        format!("[{}]", PACKAGE.replace("\"src\"", "\"../../../private/src\"")),
        format!(
            "[{}]",
            PACKAGE.replace("\"version\": \"1.0.0\"", r#""install-path": "../../private""#)
        ),
    ];
    for list in lists {
        let project = application();
        install(&project, "api/vendor");
        project.write("api/private/src/Store.php", LIBRARY);
        project.write("api/vendor/composer/installed.json", &list);
        assert!(!is_read(&project), "{list}");
    }
}

#[test]
fn a_vendor_folder_that_git_tracks_is_the_repositorys_own() {
    let project = application();
    install(&project, "api/vendor");
    project.remove(".gitignore");
    assert_eq!(project.sql("SELECT resolution FROM calls WHERE name = 'sorted'"), ["resolved"]);
}
