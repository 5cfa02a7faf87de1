//! The keys that a settings or translation file defines.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::object_keys::{KeyPath, object_keys};
use crate::lang::data::{DataFormat, Document, Node};
use crate::lang::purpose::{is_locale_code, is_settings_path, is_translation_path};
use crate::text::paths::extension_of;

/// The extensions of the programs that may be nothing but an object of settings or messages.
const PROGRAM_EXTENSIONS: [&str; 6] = ["js", "mjs", "cjs", "ts", "mts", "php"];
/// The endings that a translated message has for each grammatical number. Code names the message
/// without them.
const PLURAL_ENDINGS: [&str; 7] = ["_zero", "_one", "_two", "_few", "_many", "_other", "_plural"];
/// Deeper keys are left out. Each key carries a copy of its parents, so without a limit one long
/// dotted key could fill the memory.
const MAX_KEY_PARTS: usize = 32;

/// Every key of a data file, including those that only hold other keys. Returns `None` if the
/// format has no keys, or the text does not parse.
pub fn keys_in(path: &str, text: &str) -> Option<BTreeSet<KeyPath>> {
    let mut collector =
        KeyCollector { has_plural_forms: is_translation_path(path), ..KeyCollector::default() };
    let is_program = PROGRAM_EXTENSIONS.contains(&extension_of(path).to_ascii_lowercase().as_str());
    if !is_program {
        let document = DataFormat::of(path)?.parse(text).ok()?;
        if let Some(root) = document.root() {
            collector.add_table(&document, root);
        }
    } else if is_settings_path(path) || is_translation_path(path) {
        for key in object_keys(path, text) {
            collector.add(&key.path.join("."));
        }
    } else {
        return None;
    }
    Some(without_locale_root(collector.keys))
}

/// Some translation files put everything under the code of their locale, which no caller writes.
fn without_locale_root(keys: BTreeSet<KeyPath>) -> BTreeSet<KeyPath> {
    let only_root = keys.iter().filter(|key| key.len() == 1).exactly_one();
    if !only_root.is_ok_and(|root| is_locale_code(&root[0])) {
        return keys;
    }
    keys.iter().filter(|key| key.len() > 1).map(|key| key[1..].to_vec()).collect()
}

#[derive(Default)]
struct KeyCollector {
    keys: BTreeSet<KeyPath>,
    /// The keys around those that are being read.
    parents: KeyPath,
    /// Only in a translation file does an ending such as `_one` mark a form of another key.
    has_plural_forms: bool,
}

impl KeyCollector {
    /// Adds a key, and makes it the parent of those that follow.
    fn enter(&mut self, key: &str) {
        let key = match PLURAL_ENDINGS.iter().find_map(|ending| key.strip_suffix(ending)) {
            Some(message) if self.has_plural_forms => message,
            _ => key,
        };
        for part in key.split('.').filter(|part| !part.is_empty()) {
            self.parents.push(part.to_owned());
            if self.parents.len() <= MAX_KEY_PARTS {
                self.keys.insert(self.parents.clone());
            }
        }
    }

    /// Adds a key that holds no others.
    fn add(&mut self, key: &str) {
        let num_parents = self.parents.len();
        self.enter(key);
        self.parents.truncate(num_parents);
    }

    /// What is in a list is data, so its keys are left out.
    fn add_table(&mut self, document: &Document, node: &Node) {
        let Node::Table(entries) = node else { return };
        let num_parents = self.parents.len();
        for entry in entries {
            self.enter(&entry.key.text);
            self.add_table(document, document.node(entry.value));
            self.parents.truncate(num_parents);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(path: &str, text: &str) -> String {
        keys_in(path, text).unwrap().iter().map(|key| key.join("/")).join(" ")
    }

    #[test]
    fn each_format_gives_its_keys() {
        let json = r#"{"a": {"b.c": 1, "list": [{"no": 1}]}, "item_one": ""} // note"#;
        assert_eq!(keys("a.json", json), "a a/b a/b/c a/list item_one");
        assert_eq!(keys("locales/en.json", json), "a a/b a/b/c a/list item");
        let yaml = "de:\n  a: &x\n    b: 1\n    list:\n      - no: 1\n  c: *x\n  d: text\n";
        assert_eq!(keys("de.yml", yaml), "a a/b a/list c d");
        assert_eq!(keys("a.toml", "a = 1\n[b]\nc = 2\n"), "a b b/c");
        assert_eq!(keys(".env.example", "export A=1\n# B=2\n# a note = no key\n"), "A B");
        assert_eq!(keys("a.ini", "[mail]\nhost = a\nport = 1\n"), "mail mail/host mail/port");
        let xml = r#"<resources><string name="title">A</string></resources>"#;
        assert_eq!(keys("strings.xml", xml), "title");
    }

    #[test]
    fn a_text_that_does_not_parse_has_no_keys() {
        assert!(keys_in("a.yaml", "a: [").is_none());
    }

    #[test]
    fn a_key_of_very_many_parts_is_cut_short() {
        let text = format!("{}end = 1\n", "part.".repeat(1000));
        assert_eq!(keys_in("a.properties", &text).unwrap().len(), MAX_KEY_PARTS);
    }
}
