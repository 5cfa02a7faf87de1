//! The file that Composer's autoloader would load for a class.

use rustc_hash::FxHashMap;

use super::vendor::{FoldersByPrefix, Vendor};
use crate::libraries::disk::Disk;
use crate::text::paths::child;

/// Composer lists here the classes that it has found under the packages' `classmap` entries.
const CLASS_MAP: &str = "composer/autoload_classmap.php";

/// `class` is a full name, such as `Monolog\Logger`.
pub fn file_of_class(disk: &Disk, vendor: &Vendor, class: &str) -> Option<String> {
    let mut candidates = Vec::new();
    // PSR-4 replaces a prefix with a folder.
    for (prefix_length, folder) in folders_for(&vendor.psr_4, class) {
        candidates.push(format!("{folder}/{}.php", class[prefix_length..].replace('\\', "/")));
    }
    // PSR-0 keeps the prefix, and makes folders of the underscores in the last name too.
    let name_start = class.rfind('\\').map_or(0, |separator| separator + 1);
    let (namespace, name) = class.split_at(name_start);
    for (_, folder) in folders_for(&vendor.psr_0, class) {
        let path = namespace.replace('\\', "/") + &name.replace('_', "/");
        candidates.push(format!("{folder}/{path}.php"));
    }
    candidates.into_iter().find(|path| disk.has_file(path)).or_else(|| {
        let class_map = disk.memo(&vendor.folder, || read_class_map(disk, &vendor.folder));
        class_map.get(class).filter(|path| disk.has_file(path)).cloned()
    })
}

/// The folders of each prefix that `class` has, after the length of that prefix. Longer ones first.
fn folders_for<'v>(folders: &'v FoldersByPrefix, class: &str) -> Vec<(usize, &'v str)> {
    let mut found = Vec::new();
    for length in (0..=class.len()).rev() {
        let listed = class.get(..length).and_then(|prefix| folders.get(prefix));
        found.extend(listed.into_iter().flatten().map(|folder| (length, folder.as_str())));
    }
    found
}

/// Reads the lines like `'Shop\\Cart' => $vendorDir . '/acme/shop/src/Cart.php',` as text.
fn read_class_map(disk: &Disk, vendor: &str) -> FxHashMap<String, String> {
    let mut files = FxHashMap::default();
    let Some(text) = disk.text(&child(vendor, CLASS_MAP)) else { return files };
    for line in text.lines() {
        if let Some((class, path)) = line.split_once("' => $vendorDir . '/") {
            let class = class.trim_start().trim_start_matches('\'').replace("\\\\", "\\");
            files.insert(class, child(vendor, path.trim_end().trim_end_matches(['\'', ','])));
        }
    }
    files
}
