//! Which environment a Python file gets, and which file in it an import leads to.

use sha2::{Digest, Sha256};

use super::sample::{
    APPLICATION, LIBRARY, LIBRARY_FILE, SITE_PACKAGES, application, install, is_read, is_read_for,
};
use crate::support::project::Output;

const UNTYPED_LIBRARY: &str = "def fetch(kind): ...\n";

/// The first eight digits of the Base64 of a path's SHA-256.
fn hash_of(path: &std::path::Path) -> String {
    let digits: Vec<char> =
        ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['-', '_']).collect();
    let hash = Sha256::digest(path.to_str().unwrap());
    let bits: String = hash.iter().map(|byte| format!("{byte:08b}")).collect();
    let digit = |place: usize| digits[usize::from_str_radix(&bits[place * 6..][..6], 2).unwrap()];
    (0..8).map(digit).collect()
}

#[test]
fn an_environment_of_any_name_is_found_and_status_names_it() {
    for folder in [".venv", "venv", "py312", ".pixi/envs/default"] {
        let project = application();
        project.write(".gitignore", format!("/{folder}\n"));
        assert!(project.text(&["status"]).contains("no environment was found"));
        install(&project, folder);
        assert!(is_read(&project), "{folder}");
        assert_eq!(project.json(&["status"])["environments"][0]["folder"], folder);
    }
}

#[test]
fn the_layouts_of_windows_and_conda_are_read() {
    for (marker, packages) in [
        ("pyvenv.cfg", "Lib/site-packages"),
        ("conda-meta/history", "lib/python3.10/site-packages"),
    ] {
        let project = application();
        project.write(&format!(".venv/{packages}/depot.py"), LIBRARY);
        assert!(!is_read(&project), "a folder without a marker is no environment");
        project.write(&format!(".venv/{marker}"), "");
        assert!(is_read(&project), "{marker}");
    }
}

#[test]
fn each_project_has_the_nearest_environment() {
    let project = application();
    project.write("services/a/api/pyproject.toml", "[project]\nname = \"api\"\n");
    project.write("services/a/api/main.py", APPLICATION);
    project.write("worker/main.py", APPLICATION);
    install(&project, "services/a/api/.venv");
    install(&project, "worker/.venv");
    assert!(is_read_for(&project, "services/a/api/main.py"));
    assert!(is_read_for(&project, "worker/main.py"));
    assert!(!is_read(&project));

    install(&project, ".venv");
    project.write(&format!("worker/{LIBRARY_FILE}"), UNTYPED_LIBRARY);
    assert!(is_read(&project));
    assert!(!is_read_for(&project, "worker/main.py"));
}

#[test]
fn poetrys_environment_is_found_by_its_hash_and_the_chosen_one_wins() {
    let project = application();
    project.write("pyproject.toml", "[tool.poetry]\nname = \"shop\"\n");
    let folder = "../home/.cache/pypoetry/virtualenvs";
    install(&project, &format!("{folder}/shop-AAAAAAAA-py3.12"));
    assert!(!is_read(&project), "that is another checkout's");

    let name = format!("shop-{}", hash_of(&project.root));
    install(&project, &format!("{folder}/{name}-py3.12"));
    assert!(is_read(&project));

    project.write(&format!("{folder}/{name}-py3.9/pyvenv.cfg"), "");
    project.write(&format!("{folder}/{name}-py3.9/lib/python3.9/site-packages/depot.py"), "");
    assert!(is_read(&project));
    project.write(&format!("{folder}/envs.toml"), format!("[{name}]\nminor = \"3.9\"\n"));
    assert!(!is_read(&project));
}

#[test]
fn pipenvs_environment_is_found_in_a_folder_that_the_user_names() {
    let project = application();
    project.write("Pipfile", "");
    let name = format!("project-{}", hash_of(&project.root.join("Pipfile")));
    install(&project, &format!("../home/envs/{name}"));
    assert!(!is_read(&project));
    project.write("../home/loom/config.toml", "library_folders = [\"~/envs\"]\n");
    assert!(is_read(&project));
}

#[test]
fn condas_environment_is_found_by_its_name() {
    let project = application();
    project.write("environment.yml", "name: shop  # for development\ndependencies: []\n");
    project.write("../conda/envs/shop/conda-meta/history", "");
    project.write("../conda/envs/shop/lib/python3.12/site-packages/depot.py", LIBRARY);
    let listed = format!("{0}\n{0}/envs/shop\n", project.outside("conda").display());
    project.write("../home/.conda/environments.txt", listed);
    assert!(is_read(&project));
}

#[test]
fn only_the_user_can_choose_an_environment() {
    let project = application();
    install(&project, "../elsewhere");
    let elsewhere = project.outside("elsewhere");
    let setting = format!("environments = {{ {:?} = {elsewhere:?} }}\n", project.root);

    Output::of(project.command(&["index"]).env("VIRTUAL_ENV", &elsewhere)).success();
    project.write(".loom/config.toml", &setting);
    assert!(!is_read(&project));
    project.write("../home/loom/config.toml", &setting);
    assert!(is_read(&project));
    project.write(".loom/config.toml", "libraries = false\n");
    assert!(!is_read(&project));
}

#[test]
fn stubs_come_first_and_need_not_be_complete() {
    let project = application();
    install(&project, ".venv");
    project.write(LIBRARY_FILE, UNTYPED_LIBRARY);
    assert!(!is_read(&project));
    project.write(&format!("{LIBRARY_FILE}i"), LIBRARY);
    assert!(is_read(&project));

    let stubs = format!("{SITE_PACKAGES}/depot-stubs/__init__.pyi");
    project.write(&stubs, "from .shelves import fetch as fetch\n");
    assert!(!is_read(&project));
    project.write(&format!("{SITE_PACKAGES}/depot/shelves.py"), LIBRARY);
    assert!(is_read(&project));
}

#[test]
fn a_plain_folder_does_not_hide_an_installed_package() {
    let project = application();
    project.write("depot/notes.txt", "");
    install(&project, ".venv");
    assert!(is_read(&project));
}

#[test]
fn an_editable_install_leads_back_into_the_repository() {
    let project = application();
    project.write(".venv/pyvenv.cfg", "");
    project.write("parts/one/code/depot/__init__.py", LIBRARY);
    let code = project.root.join("parts/one/code");
    let imported = "SELECT target_path FROM imports WHERE module = 'depot'";

    let path_file = format!("{SITE_PACKAGES}/_depot.pth");
    project.write(&path_file, format!("import sys\n{}\n", code.display()));
    assert_eq!(project.sql(imported), ["parts/one/code/depot/__init__.py"]);
    project.remove(&path_file);
    assert!(!is_read(&project));

    let finder = format!("MAPPING: dict[str, str] = {{'depot': '{}/depot'}}\n", code.display());
    project.write(&format!("{SITE_PACKAGES}/__editable___depot_1_0_finder.py"), finder);
    assert!(is_read(&project));
}

#[test]
#[cfg(unix)]
fn nothing_outside_an_environment_is_read() {
    use std::os::unix::fs::symlink;
    let project = application();
    project.write(".venv/pyvenv.cfg", "");
    project.write("../private/depot/__init__.py", LIBRARY);
    let private = project.outside("private");
    project.write(&format!("{SITE_PACKAGES}/private.pth"), private.to_str().unwrap());
    assert!(!is_read(&project));

    let package = project.root.join(SITE_PACKAGES).join("depot");
    symlink(private.join("depot"), &package).unwrap();
    assert!(!is_read(&project));

    std::fs::remove_file(&package).unwrap();
    symlink("depot", &package).unwrap();
    assert!(!is_read(&project), "a loop of links leads nowhere");

    // A link to a real environment is usual.
    project.remove(".venv");
    install(&project, "../common");
    symlink("../common", project.root.join(".venv")).unwrap();
    assert!(is_read(&project));
}

#[test]
fn a_library_is_in_no_table_of_the_repository() {
    let project = application();
    install(&project, ".venv");
    assert!(is_read(&project));
    assert_eq!(project.sql("SELECT count(*) FROM symbols WHERE name = 'fetch'"), ["0"]);
    assert_eq!(project.sql("SELECT resolution FROM calls WHERE name = 'fetch'"), ["external"]);
    assert_eq!(project.sql("SELECT count(target_path) FROM imports"), ["0"]);
}
