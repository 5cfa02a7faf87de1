//! Which folder of Go's module cache an import leads to.

use std::fs;

use crate::support::project::Project;

const CACHE: &str = "home/go/pkg/mod";
const MODULE: &str = "example.com/Acme/depot";
const MANIFEST: &str = "module example.com/shop\n\nrequire example.com/Acme/depot v1.2.0\n";
const LIBRARY: &str = "package depot\n\nfunc Fetch[T any](item T) T { return item }\n";
const OTHER_LIBRARY: &str = "package depot\n\nfunc Fetch(item any) any { return item }\n";
const APPLICATION: &str = "\
package shop

import \"example.com/Acme/depot\"

type Parcel struct{}

func (Parcel) Weigh() {}

func run() { depot.Fetch(Parcel{}).Weigh() }
";

fn application() -> Project {
    Project::with(&[("go.mod", MANIFEST), ("shop.go", APPLICATION)])
}

fn write_outside(project: &Project, path: &str, text: &str) {
    let path = project.outside(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn install(project: &Project, cache: &str, version: &str, source: &str) {
    write_outside(project, &format!("{cache}/example.com/!acme/depot@{version}/depot.go"), source);
}

/// Whether the call of `Weigh` resolves, which it does only through the generic `Fetch`.
fn is_read(project: &Project) -> bool {
    project.sql("SELECT resolution FROM calls WHERE name = 'Weigh'") == ["resolved"]
}

#[test]
fn the_required_version_is_read_as_soon_as_it_is_downloaded() {
    let project = application();
    install(&project, CACHE, "v1.3.0", OTHER_LIBRARY);
    assert!(!is_read(&project));
    install(&project, CACHE, "v1.2.0", LIBRARY);
    assert!(is_read(&project));
    assert_eq!(
        project.sql("SELECT package, library_symbol FROM calls WHERE name = 'Fetch'"),
        ["example.com/Acme/depot|example.com/Acme/depot.Fetch"]
    );
    assert_eq!(project.sql("SELECT package FROM imports"), ["example.com/Acme/depot"]);
    assert_eq!(project.dump(), project.dump_of_new_index());

    project.replace("go.mod", "v1.2.0", "v1.3.0");
    assert!(!is_read(&project));
    assert_eq!(project.dump(), project.dump_of_new_index());
}

#[test]
fn a_cache_that_go_or_loom_was_told_of_is_found() {
    let settings = [
        ("home/.config/go/env", "GOMODCACHE=@/pkg/mod\n"),
        ("home/.config/go/env", "GOFLAGS=-mod=mod\nGOPATH=@\n"),
        ("home/loom/config.toml", "library_folders = ['@']\n"),
        ("home/loom/config.toml", "library_folders = ['@/pkg/mod']\n"),
    ];
    for (file, text) in settings {
        let project = application();
        install(&project, "moved/pkg/mod", "v1.2.0", LIBRARY);
        fs::create_dir_all(project.outside("moved/pkg/mod/cache/download")).unwrap();
        assert!(!is_read(&project));
        write_outside(
            &project,
            file,
            &text.replace('@', project.outside("moved").to_str().unwrap()),
        );
        assert!(is_read(&project), "{text}");
    }
}

#[test]
fn a_fork_is_read_in_place_of_the_version_that_it_replaces() {
    for declared_path in ["example.com/Acme/depot", "example.com/fork"] {
        let project = application();
        install(&project, CACHE, "v1.2.0", OTHER_LIBRARY);
        let fork = format!("{CACHE}/example.com/fork@v2.0.0-rc.1");
        write_outside(&project, &format!("{fork}/depot.go"), LIBRARY);
        write_outside(&project, &format!("{fork}/go.mod"), &format!("module {declared_path}\n"));
        let line = "replace example.com/Acme/depot v1.1.0 => example.com/fork v2.0.0-rc.1\n";
        project.write("go.mod", [MANIFEST, line].concat());
        assert!(!is_read(&project));
        project.replace("go.mod", " v1.1.0", "");
        assert!(is_read(&project), "{declared_path}");
    }
}

#[test]
fn a_workspace_takes_the_highest_version_and_has_the_last_word() {
    let project = application();
    install(&project, CACHE, "v1.2.0", OTHER_LIBRARY);
    install(&project, CACHE, "v1.10.0", LIBRARY);
    project.write("tools/go.mod", "module tools\n\nrequire example.com/Acme/depot v1.10.0\n");
    assert!(!is_read(&project));
    project.write("go.work", "use (\n\t.\n\t./tools\n)\n");
    assert!(is_read(&project));
    let line = "replace example.com/Acme/depot => example.com/Acme/depot v1.2.0\n";
    project.write("go.work", project.read("go.work") + line);
    assert!(!is_read(&project));
}

#[test]
fn a_manifest_cannot_lead_out_of_the_cache() {
    let project = application();
    install(&project, CACHE, "v1.2.0", OTHER_LIBRARY);
    write_outside(&project, "home/private/depot.go", LIBRARY);
    let folder = project.outside("home/private");
    let lines = [
        format!("replace {MODULE} => {}\n", folder.display()),
        format!("replace {MODULE} => {MODULE} v1.2.0/../../../../../../private\n"),
    ];
    for line in lines {
        project.write("go.mod", [MANIFEST, &line].concat());
        assert!(!is_read(&project), "{line}");
    }
}

#[test]
fn a_package_that_is_huge_or_broken_counts_as_not_installed() {
    let project = application();
    install(&project, CACHE, "v1.2.0", "package depot\n\nfunc (((");
    let outcomes = "SELECT name, resolution, package FROM calls ORDER BY name";
    let not_installed = application().sql(outcomes);
    assert_eq!(project.sql(outcomes), not_installed);

    install(&project, CACHE, "v1.2.0", LIBRARY);
    for number in 0..2000 {
        let path = format!("{CACHE}/example.com/!acme/depot@v1.2.0/part{number}.go");
        write_outside(&project, &path, "package depot\n");
    }
    assert_eq!(project.sql(outcomes), not_installed);
}

#[test]
fn a_vendor_folder_that_git_tracks_is_the_repositorys_own() {
    let project = application();
    project.write("vendor/modules.txt", "# example.com/Acme/depot v1.2.0\n");
    project.write("vendor/example.com/Acme/depot/depot.go", LIBRARY);
    let fetch = "SELECT resolution FROM calls WHERE name = 'Fetch'";
    assert_eq!(project.sql(fetch), ["resolved"]);
    project.write(".gitignore", "/vendor\n");
    assert_eq!(project.sql(fetch), ["external"]);
    assert!(is_read(&project));
}
