//! A `vendor` folder, which has each package under its import path, and a list of the modules.

use crate::lang::go::BuildList;
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::InstalledPackage;
use crate::text::paths::{child, file_name, folders_above, is_within};

const MODULE_LIST: &str = "modules.txt";

/// The real path of a build's `vendor` folder, if `go` has filled one.
pub fn folder_of_build(disk: &Disk, build_list: &BuildList) -> Option<String> {
    let folder = disk.real_path(&disk.of_repository(&build_list.vendor_folder()))?;
    if is_vendor_folder(disk, &folder) { Some(folder) } else { None }
}

fn is_vendor_folder(disk: &Disk, folder: &str) -> bool {
    file_name(folder) == "vendor" && disk.has_file(&child(folder, MODULE_LIST))
}

/// The modules in a `vendor` folder.
pub fn modules(disk: &Disk, vendor: &str) -> Vec<InstalledPackage> {
    let Some(list) = disk.text(&child(vendor, MODULE_LIST)) else { return Vec::new() };
    list.lines().filter_map(|line| listed_module(vendor, line)).collect()
}

/// `# path version`, which may go on with `=> path version` or `=> folder`.
fn listed_module(vendor: &str, line: &str) -> Option<InstalledPackage> {
    let words: Vec<&str> = line.strip_prefix("# ")?.split_whitespace().collect();
    let (name, version) = match words[..] {
        // A `replace` for all versions is repeated at the end, on a line of its own.
        [_, "=>", ..] => return None,
        [name, version] | [name, _, "=>", _, version] => (name, Some(version.to_owned())),
        [name, ..] => (name, None),
        [] => return None,
    };
    let import_names = vec![name.to_owned()];
    Some(InstalledPackage {
        name: name.to_owned(),
        version,
        import_names,
        folder: child(vendor, name),
    })
}

/// The module that a folder lies in, if that is vendored.
pub fn module_holding(disk: &Disk, folder: &str) -> Option<InstalledPackage> {
    let vendor = folders_above(folder).find(|above| is_vendor_folder(disk, above))?;
    let listed = disk.memo(vendor, || modules(disk, vendor));
    let holders = listed.iter().filter(|module| is_within(folder, &module.folder));
    holders.max_by_key(|module| module.folder.len()).cloned()
}
