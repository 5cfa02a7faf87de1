//! The files of the working tree that say how tests are run. Each is read and parsed only once.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::block_tree::BlockTree;
use crate::index::Index;
use crate::text::paths::{child, folders_above};

/// A file that is missing or cannot be parsed reads as empty, since it is no evidence for a runner.
pub struct Checkout<'a> {
    pub index: Index<'a>,
    entries: Cache<Rc<BTreeSet<String>>>,
    texts: Cache<Rc<str>>,
    documents: Cache<Rc<Value>>,
    block_trees: RefCell<FxHashMap<String, Rc<BlockTree>>>,
    manifests: RefCell<FxHashMap<(String, TypeId), Rc<dyn Any>>>,
}

/// The parts of a TOML or JSON file that matter to a runner.
pub trait Manifest: DeserializeOwned + Default + 'static {
    const FILE_NAME: &str;
}

/// Values that are worked out once for each path.
#[derive(Default)]
struct Cache<T>(RefCell<FxHashMap<String, T>>);

impl<'a> Checkout<'a> {
    pub fn new(index: Index<'a>) -> Self {
        Self {
            index,
            entries: Cache::default(),
            texts: Cache::default(),
            documents: Cache::default(),
            block_trees: RefCell::default(),
            manifests: RefCell::default(),
        }
    }

    /// The names in a folder. They come from the disk, since the index leaves out ignored files.
    pub fn entries(&self, folder: &str) -> Rc<BTreeSet<String>> {
        self.entries.get(folder, || {
            let Ok(entries) = fs::read_dir(self.index.repo.root.join(folder)) else {
                return Rc::default();
            };
            let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
            Rc::new(names.collect())
        })
    }

    pub fn has(&self, folder: &str, name: &str) -> bool {
        self.entries(folder).contains(name)
    }

    pub fn has_any(&self, folder: &str, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(folder, name))
    }

    /// The nearest folder above `path` that has an entry with one of these names.
    pub fn nearest<'p>(&self, path: &'p str, names: &[&str]) -> Option<&'p str> {
        folders_above(path).find(|folder| self.has_any(folder, names))
    }

    pub fn text(&self, path: &str) -> Rc<str> {
        self.texts.get(path, || self.index.repo.text_of(path).unwrap_or_default().into())
    }

    pub fn text_in(&self, folder: &str, name: &str) -> Rc<str> {
        self.text(&child(folder, name))
    }

    /// The texts of those files in a folder that have one of these names, one after another.
    pub fn joined_texts(&self, folder: &str, names: &[&str]) -> String {
        let texts: Vec<Rc<str>> = names.iter().map(|name| self.text_in(folder, name)).collect();
        texts.concat()
    }

    /// A TOML or JSON file as a tree of values. It is null if the file cannot be read.
    pub fn document(&self, folder: &str, name: &str) -> Rc<Value> {
        let path = child(folder, name);
        self.documents.get(&path, || {
            let text = self.text(&path);
            let document = if name.ends_with(".toml") {
                toml::from_str(&text).ok()
            } else {
                jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
            };
            Rc::new(document.unwrap_or(Value::Null))
        })
    }

    pub fn block_tree(&self, path: &str) -> crate::error::Result<Rc<BlockTree>> {
        if let Some(tree) = self.block_trees.borrow().get(path) {
            return Ok(Rc::clone(tree));
        }
        let tree = Rc::new(BlockTree::read(self.index, path)?);
        self.block_trees.borrow_mut().insert(path.to_owned(), Rc::clone(&tree));
        Ok(tree)
    }

    /// The manifest of one kind in a folder.
    pub fn manifest<T: Manifest>(&self, folder: &str) -> Rc<T> {
        let mut manifests = self.manifests.borrow_mut();
        let manifest =
            manifests.entry((folder.to_owned(), TypeId::of::<T>())).or_insert_with(|| {
                let document = self.document(folder, T::FILE_NAME);
                Rc::new(T::deserialize(&*document).unwrap_or_default())
            });
        Rc::clone(manifest).downcast().expect("a manifest is stored under its own type")
    }
}

impl<T: Clone> Cache<T> {
    fn get(&self, path: &str, compute: impl FnOnce() -> T) -> T {
        if let Some(value) = self.0.borrow().get(path) {
            return value.clone();
        }
        let value = compute();
        self.0.borrow_mut().insert(path.to_owned(), value.clone());
        value
    }
}

/// Reads a field of an unexpected shape as empty, so that it does not spoil the rest of its
/// manifest: `#[serde(deserialize_with = "or_empty")]`.
pub fn or_empty<'de, D, T>(field: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    Ok(T::deserialize(Value::deserialize(field)?).unwrap_or_default())
}
