//! The names that a change takes away, for the search of text. A name may stand in a string that no
//! rule reads, such as one that it is compared with.

use std::collections::BTreeSet;

use super::lost_names::{LostNames, stands_for_file};
use super::revisions::LinkComparison;
use crate::change::text_refs::{Key, Subject, is_distinctive};
use crate::change::verify::gone::Gone;
use crate::error::Result;
use crate::frameworks::Missing;
use crate::index::overlay_links::Name;
use crate::link::is_path_kind;

pub fn gone_names(links: &LinkComparison) -> Result<Vec<Gone>> {
    let change = links.comparison.change;
    let mut gone = Vec::new();
    for kind_name in links.changed_kinds() {
        let Some(kind) = change.reader.rules.kind(kind_name) else { continue };
        // The keys of data files, which are the kinds that may repeat, are sought as keys.
        if kind.missing != Missing::Stop || kind.many || is_path_kind(kind_name) {
            continue;
        }
        let before = links.before.of_kind(kind_name)?;
        let after = links.after.of_kind(kind_name)?;
        let lost = LostNames::new(change, &before, &after);
        let mut seen = BTreeSet::new();
        for name in before.names.iter().filter(|name| lost.is_gone(name) && is_sought(name)) {
            if !seen.insert(&name.key) {
                continue;
            }
            // A translation's key is the kind of key that counts only as a whole string.
            let key = Key {
                path: vec![name.key.to_string()],
                file: name.path.clone(),
                is_translation: true,
                similar_keys: Vec::new(),
            };
            let description =
                format!("the {} `{}`, which was removed from {}", kind.noun, name.key, name.path);
            gone.push(Gone { subject: Subject::Key(key), description });
        }
    }
    Ok(gone)
}

/// Files and symbols are sought as such, and a name that a convention makes was never a string.
fn is_sought(name: &Name) -> bool {
    let declaration = &name.declaration;
    !stands_for_file(name)
        && declaration.means.is_none()
        && declaration.place.column.is_some()
        && !name.key.has_holes()
        && is_distinctive(name.key.as_str())
}
