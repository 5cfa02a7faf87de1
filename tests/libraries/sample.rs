//! An application whose one interesting call resolves only if a library has been read.

use crate::support::project::Project;

pub const SITE_PACKAGES: &str = ".venv/lib/python3.12/site-packages";
/// The library's only module, in the usual environment.
pub const LIBRARY_FILE: &str = ".venv/lib/python3.12/site-packages/depot/__init__.py";
pub const LIBRARY: &str = "def fetch[T](kind: type[T]) -> T: ...\n";

pub const APPLICATION: &str = "\
from depot import fetch

class Parcel:
    def weigh(self): ...

class Lorry:
    def weigh(self): ...

fetch(Parcel).weigh()
";

/// The application, with nothing installed.
pub fn application() -> Project {
    Project::with(&[("app.py", APPLICATION), (".gitignore", ".venv/\n")])
}

/// Makes a virtual environment with the library in it. `folder` is a path from the root.
pub fn install(project: &Project, folder: &str) {
    project.write(&format!("{folder}/pyvenv.cfg"), "version = 3.12.1\n");
    project.write(&format!("{folder}/lib/python3.12/site-packages/depot/__init__.py"), LIBRARY);
}

/// Whether the call of `weigh` in a file leads to `Parcel.weigh`.
#[track_caller]
pub fn is_read_for(project: &Project, path: &str) -> bool {
    let sql = format!("SELECT callee_line FROM calls WHERE name = 'weigh' AND path = '{path}'");
    let callees = project.sql(&sql);
    assert_eq!(callees.len(), 1);
    callees == ["4"]
}

#[track_caller]
pub fn is_read(project: &Project) -> bool {
    is_read_for(project, "app.py")
}
