//! Crates that Cargo has unpacked from a registry.

use crate::support::project::{Project, assert_has};

const MAIN: &str = "\
use depot::Shelf;

struct Parcel;
impl Parcel { fn weigh(&self) {} }
struct Lorry;
impl Lorry { fn weigh(&self) {} }

fn unload(shelf: Shelf<Parcel>) {
    shelf.top().weigh();
    shelf.sealed().open().weigh();
}
";
const MANIFEST: &str = "[package]\nname = \"app\"\n[dependencies]\ndepot = { package = \"the-depot\", version = \"1\" }\n";

fn folder_of(name: &str, version: &str) -> String {
    format!("../home/.cargo/registry/src/example-0123/{name}-{version}")
}

fn unpack(project: &Project, name: &str, version: &str, manifest: &str, files: &[(&str, &str)]) {
    let folder = folder_of(name, version);
    project.write(
        &format!("{folder}/Cargo.toml"),
        format!("[package]\nname = \"{name}\"\n{manifest}"),
    );
    for (path, text) in files.iter().chain(&[(".cargo-ok", "")]) {
        project.write(&format!("{folder}/{path}"), text);
    }
}

/// `top` is declared apart from its type, and `sealed` leads through a second crate.
fn unpack_depot(project: &Project, version: &str, result_of_top: &str) {
    let reaching = format!(
        "use crate::Shelf;\n\
         impl<T> Shelf<T> {{\n    /// The uppermost item.\n    pub fn top(&self) -> {result_of_top} {{ todo!() }}\n}}\n"
    );
    let shelf = "pub struct Shelf<T>(T);\n\
                 impl<T> Shelf<T> { pub fn sealed(self) -> boxes::Sealed<T> { todo!() } }\n";
    let files = [
        ("src/lib.rs", "mod storage;\npub use storage::shelf::Shelf;\n"),
        ("src/storage/mod.rs", "mod reaching;\npub mod shelf;\n"),
        ("src/storage/reaching.rs", &reaching),
        ("src/storage/shelf.rs", shelf),
    ];
    unpack(project, "the-depot", version, "[dependencies.boxes]\nversion = \"0.2\"\n", &files);
}

fn lock(project: &Project, depot_version: &str) {
    let mut text = String::from("version = 4\n");
    for (name, version) in [("boxes", "0.1.0"), ("boxes", "0.2.5"), ("the-depot", depot_version)] {
        text += &format!(
            "[[package]]\nname = \"{name}\"\nversion = \"{version}\"\nsource = \"sparse+https://example.com/\"\n"
        );
    }
    project.write("Cargo.lock", text);
}

fn application() -> Project {
    let project = Project::with(&[("Cargo.toml", MANIFEST), ("src/main.rs", MAIN)]);
    let sealed =
        "pub struct Sealed<T>(T);\nimpl<T> Sealed<T> { pub fn open(self) -> T { self.0 } }\n";
    unpack(&project, "boxes", "0.1.0", "", &[("src/lib.rs", "pub struct Sealed;\n")]);
    unpack(&project, "boxes", "0.2.5", "", &[("src/lib.rs", sealed)]);
    unpack_depot(&project, "1.0.0", "&T");
    lock(&project, "1.0.0");
    project
}

/// The lines of the calls that lead to `Parcel::weigh`.
fn lines_that_weigh(project: &Project) -> Vec<String> {
    project.sql("SELECT line FROM calls WHERE name = 'weigh' AND callee_line = 4 ORDER BY line")
}

#[test]
fn a_type_that_passes_through_crates_leads_back() {
    let project = application();
    assert_eq!(lines_that_weigh(&project), ["9", "10"]);
    assert_eq!(project.sql("SELECT package FROM calls WHERE name = 'open'"), ["boxes"]);
    assert_has(&project.text(&["status"]), "cargo");
}

#[test]
fn a_function_is_found_behind_a_module_of_its_name() {
    let project = application();
    let depot = folder_of("the-depot", "1.0.0");
    project.write(&format!("{depot}/src/lib.rs"), "mod pass;\npub use crate::pass::pass;\n");
    project.write(&format!("{depot}/src/pass.rs"), "pub fn pass<T>(item: T) -> T { item }\n");
    let main = MAIN.replace("shelf.top()", "depot::pass(Parcel)");
    project.write("src/main.rs", main);
    assert_eq!(lines_that_weigh(&project), ["9"]);
    assert_eq!(project.sql("SELECT resolution FROM calls WHERE name = 'pass'"), ["external"]);
}

#[test]
fn the_locked_version_is_read_and_an_upgrade_shows_at_once() {
    let project = application();
    unpack_depot(&project, "1.1.0", "usize");
    assert_eq!(lines_that_weigh(&project), ["9", "10"]);
    lock(&project, "1.1.0");
    assert_eq!(lines_that_weigh(&project), ["10"]);
}

#[test]
fn a_crate_is_read_only_once_it_is_unpacked_whole() {
    let project = application();
    let marker = folder_of("the-depot", "1.0.0") + "/.cargo-ok";
    project.remove(&marker);
    assert!(lines_that_weigh(&project).is_empty());
    project.write(&marker, "");
    assert_eq!(lines_that_weigh(&project), ["9", "10"]);
}

#[test]
fn a_broken_lock_file_or_one_that_leads_elsewhere_gives_no_library() {
    let project = application();
    lock(&project, "1.0.0/../the-depot-1.0.0");
    assert!(lines_that_weigh(&project).is_empty());
    project.write("Cargo.lock", "<<<<<<< HEAD\n");
    assert!(lines_that_weigh(&project).is_empty());
}
