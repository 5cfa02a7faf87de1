//! Finding where the code of an anchor is now. Only a match that is unique is ever taken.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;
use super::row::{AnchorRow, AnchorState};
use super::symbol::AnchorableSymbol;
use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::memory::record::Anchor;
use crate::store::{Json, named_params, query};
use crate::text::body;
use crate::text::globs::PathGlob;
use crate::text::paths::below;

/// How similar an edited body must be to what it was, from 0 to 1.
const MIN_SIMILARITY: f64 = 0.55;
/// How much more similar it must be than any other.
const MIN_SIMILARITY_LEAD: f64 = 0.15;
/// If there are more new symbols than this, as after a switch of branch, only those with the
/// anchor's file or name are compared.
const MAX_COMPARED_SYMBOLS: usize = 500;

/// The code of an anchor, as it is now.
pub enum Found {
    Symbol(AnchorableSymbol),
    /// A file or a folder, with the hash of its content if it is a file that is read.
    Path(String, Option<i64>),
}

/// The path and the qualified name that a symbol had.
#[derive(Clone, Copy)]
struct SymbolKey<'a> {
    path: &'a str,
    qualified_name: &'a str,
}

/// Looks for the code of many anchors, and reads each thing only once.
pub(super) struct Finder<'a> {
    ledger: Ledger<'a>,
    /// The symbols that have appeared since the anchors were last settled.
    pub new_symbols: Vec<AnchorableSymbol>,
    /// Every hash that [`Self::symbols_with_body`] may be asked for.
    wanted_bodies: Vec<i64>,
    symbols_by_body: Option<FxHashMap<i64, Vec<AnchorableSymbol>>>,
    symbols_by_path: FxHashMap<String, Rc<[AnchorableSymbol]>>,
    symbols_by_name: FxHashMap<String, Rc<[AnchorableSymbol]>>,
    texts_by_path: FxHashMap<String, Rc<str>>,
    sketches_by_body: FxHashMap<i64, String>,
    /// The key is a symbol's path, line and body.
    blocks_hashes: FxHashMap<(String, u32, i64), Option<i64>>,
}

impl Ledger<'_> {
    /// Where the code of each anchor is now, for anchors that do not belong to a memory.
    pub fn locate(&self, anchors: &[&Anchor]) -> Result<Vec<Option<Found>>> {
        let bodies = anchors.iter().filter_map(|anchor| anchor.body).collect();
        let mut finder = Finder::new(*self, bodies);
        anchors.iter().map(|anchor| finder.find(&AnchorRow::unsaved(anchor))).collect()
    }
}

impl<'a> Finder<'a> {
    pub fn new(ledger: Ledger<'a>, wanted_bodies: Vec<i64>) -> Self {
        Self {
            ledger,
            new_symbols: Vec::new(),
            wanted_bodies,
            symbols_by_body: None,
            symbols_by_path: FxHashMap::default(),
            symbols_by_name: FxHashMap::default(),
            texts_by_path: FxHashMap::default(),
            sketches_by_body: FxHashMap::default(),
            blocks_hashes: FxHashMap::default(),
        }
    }

    /// Whether the code of a lost anchor may be among what has changed since it was last sought.
    pub fn may_have_returned(&self, row: &AnchorRow, changed_paths: &FxHashSet<String>) -> bool {
        if let (None, None, Some(imported_name)) = (&row.path, &row.written.path, &row.written.name)
        {
            let name = unqualified(imported_name);
            return self.new_symbols.iter().any(|symbol| symbol.name == name)
                || changed_paths.iter().any(|path| path.contains(name));
        }
        if let Some(glob) = &row.written.glob {
            // Only the changed files are matched, since every change comes here.
            let Some(glob) = PathGlob::new(glob) else { return false };
            return row.path.iter().chain(&row.written.path).any(|folder| {
                let mut changed_below = changed_paths.iter().filter_map(|path| below(path, folder));
                changed_below.any(|path| glob.covers(path))
            });
        }
        let is_file_or_folder = row.name.is_none();
        let is_file_changed = row.path.as_ref().is_some_and(|path| changed_paths.contains(path));
        is_file_or_folder || is_file_changed || !self.new_symbols.is_empty()
    }

    pub fn find(&mut self, row: &AnchorRow) -> Result<Option<Found>> {
        match (&row.path, &row.name) {
            (None, _) => self.find_imported_name(row.written.name.as_deref().unwrap_or_default()),
            (Some(path), None) => {
                let found = paths::find(self.ledger, row, path)?;
                Ok(found.map(|found| Found::Path(found.path, found.digest)))
            }
            (Some(path), Some(qualified_name)) => {
                let symbol = self.find_symbol(row, SymbolKey { path, qualified_name })?;
                Ok(symbol.map(Found::Symbol))
            }
        }
    }

    /// Tries the ways to recognise a symbol in the order that docs/memory.md gives.
    fn find_symbol(
        &mut self,
        row: &AnchorRow,
        last_seen: SymbolKey,
    ) -> Result<Option<AnchorableSymbol>> {
        if let Some(symbol) = self.find_by_key(row, last_seen)? {
            return Ok(Some(symbol));
        }
        if let Some(symbol) = self.find_by_same_body(row, last_seen)? {
            return Ok(Some(symbol));
        }
        if let (Some(path), Some(qualified_name)) = (&row.written.path, &row.written.name)
            && let Some(symbol) = self.find_by_key(row, SymbolKey { path, qualified_name })?
        {
            return Ok(Some(symbol));
        }
        if row.written.has_indistinct_body {
            return Ok(None);
        }
        self.find_by_similar_body(row, last_seen)
    }

    /// Overloads share a key, and then the body decides.
    fn find_by_key(&mut self, row: &AnchorRow, key: SymbolKey) -> Result<Option<AnchorableSymbol>> {
        let mut candidates: Vec<AnchorableSymbol> = self
            .symbols_in(key.path)?
            .iter()
            .filter(|symbol| symbol.qualified_name == key.qualified_name)
            .filter(|symbol| symbol.fits_kind(&row.written.kind))
            .cloned()
            .collect();
        let is_unchanged = |symbol: &AnchorableSymbol| row.known_bodies().contains(&symbol.body);
        if let Some(index) = candidates.iter().position(is_unchanged) {
            return Ok(Some(candidates.swap_remove(index)));
        }
        if candidates.len() <= 1 {
            return Ok(candidates.pop());
        }
        let ranked = self.rank_by_similarity(candidates, &row.sketch);
        Ok(ranked.into_iter().next().map(|(_, symbol)| symbol))
    }

    /// Finds a symbol that was moved or renamed without being edited.
    fn find_by_same_body(
        &mut self,
        row: &AnchorRow,
        key: SymbolKey,
    ) -> Result<Option<AnchorableSymbol>> {
        let mut candidates = Vec::new();
        for body in row.known_bodies() {
            candidates.extend_from_slice(self.symbols_with_body(body)?);
        }
        candidates.retain(|symbol| symbol.fits_kind(&row.written.kind));
        let unique = |is_match: &dyn Fn(&AnchorableSymbol) -> bool| {
            candidates.iter().filter(|symbol| is_match(symbol)).exactly_one().ok().cloned()
        };
        let has_qualified_name =
            |symbol: &AnchorableSymbol| symbol.qualified_name == key.qualified_name;

        let just_moved = unique(&|symbol| has_qualified_name(symbol) && self.is_new(symbol));
        if just_moved.is_some() || row.written.has_indistinct_body {
            return Ok(just_moved);
        }
        Ok(unique(&has_qualified_name)
            .or_else(|| unique(&|symbol| symbol.name == unqualified(key.qualified_name)))
            .or_else(|| unique(&|_| true)))
    }

    /// Finds a symbol that was edited while it was moved or renamed.
    fn find_by_similar_body(
        &mut self,
        row: &AnchorRow,
        key: SymbolKey,
    ) -> Result<Option<AnchorableSymbol>> {
        let compares_all = self.new_symbols.len() <= MAX_COMPARED_SYMBOLS;
        let is_compared = |symbol: &&AnchorableSymbol| {
            compares_all
                || symbol.path == key.path
                || symbol.name == unqualified(key.qualified_name)
        };
        let mut candidates: Vec<AnchorableSymbol> =
            self.new_symbols.iter().filter(is_compared).cloned().collect();
        // A fresh clone has no record of what is new, so only the name can show where it moved.
        if row.state == AnchorState::New || self.new_symbols.is_empty() {
            let same_name = self.symbols_named(unqualified(key.qualified_name))?;
            let older = same_name.iter().filter(|symbol| {
                symbol.qualified_name == key.qualified_name && !self.is_new(symbol)
            });
            if let Ok(symbol) = older.exactly_one() {
                candidates.push(symbol.clone());
            }
        }
        candidates.retain(|symbol| symbol.fits_kind(&row.written.kind));
        Ok(match &self.rank_by_similarity(candidates, &row.sketch)[..] {
            [(best, _), (second, _), ..] if best - second < MIN_SIMILARITY_LEAD => None,
            [(best, symbol), ..] if *best >= MIN_SIMILARITY => Some(symbol.clone()),
            _ => None,
        })
    }

    /// An imported name is that of a symbol, perhaps after its module's, or that of a module.
    fn find_imported_name(&mut self, name: &str) -> Result<Option<Found>> {
        let dotted_name = name.replace("::", ".");
        let has_parts_in_order = |symbol: &&AnchorableSymbol| {
            let mut words = symbol.path.split(['/', '.']).chain(symbol.qualified_name.split('.'));
            dotted_name.split('.').all(|part| words.any(|word| word == part))
        };
        let symbols = self.symbols_named(unqualified(&dotted_name))?;
        let exact = symbols.iter().filter(|symbol| symbol.qualified_name == dotted_name);
        let loose = symbols.iter().filter(has_parts_in_order);
        match exact.exactly_one().ok().or_else(|| loose.exactly_one().ok()) {
            Some(symbol) => Ok(Some(Found::Symbol(symbol.clone()))),
            None => self.find_module(name),
        }
    }

    fn find_module(&self, name: &str) -> Result<Option<Found>> {
        let rows: Vec<(String, Option<i64>)> =
            self.ledger.store.rows(query!("memory/module_file"), named_params! {":name": name})?;
        let row = rows.into_iter().exactly_one().ok();
        Ok(row.map(|(path, digest)| Found::Path(path, digest)))
    }

    fn is_new(&self, symbol: &AnchorableSymbol) -> bool {
        self.new_symbols.iter().any(|new| new.path == symbol.path && new.line == symbol.line)
    }

    /// The symbols with their similarity to a sketch, the most similar first.
    fn rank_by_similarity(
        &mut self,
        symbols: Vec<AnchorableSymbol>,
        sketch: &str,
    ) -> Vec<(f64, AnchorableSymbol)> {
        let mut ranked = Vec::new();
        for symbol in symbols {
            ranked.push((body::likeness(sketch, &self.sketch_of(&symbol)), symbol));
        }
        ranked.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        ranked
    }

    fn symbols_in(&mut self, path: &str) -> Result<Rc<[AnchorableSymbol]>> {
        if !self.symbols_by_path.contains_key(path) {
            let symbols = self.ledger.symbols_and_names_in(path)?;
            self.symbols_by_path.insert(path.to_owned(), symbols.into());
        }
        Ok(Rc::clone(&self.symbols_by_path[path]))
    }

    fn symbols_named(&mut self, name: &str) -> Result<Rc<[AnchorableSymbol]>> {
        if !self.symbols_by_name.contains_key(name) {
            let parameters = named_params! {":name": name};
            let symbols = self.ledger.store.rows(query!("memory/symbols_named"), parameters)?;
            self.symbols_by_name.insert(name.to_owned(), symbols.into());
        }
        Ok(Rc::clone(&self.symbols_by_name[name]))
    }

    /// The column of bodies has no index, so all that may be wanted are read in one pass.
    pub fn symbols_with_body(&mut self, body: i64) -> Result<&[AnchorableSymbol]> {
        if self.symbols_by_body.is_none() {
            let sql = query!("memory/symbols_with_bodies");
            let parameters = named_params! {":bodies": Json(&self.wanted_bodies)};
            let mut by_body: FxHashMap<i64, Vec<AnchorableSymbol>> = FxHashMap::default();
            for symbol in self.ledger.store.rows::<AnchorableSymbol>(sql, parameters)? {
                by_body.entry(symbol.body).or_default().push(symbol);
            }
            self.symbols_by_body = Some(by_body);
        }
        let symbols = self.symbols_by_body.as_ref().and_then(|by_body| by_body.get(&body));
        Ok(symbols.map_or(&[], Vec::as_slice))
    }

    pub fn sketch_of(&mut self, symbol: &AnchorableSymbol) -> String {
        if !self.sketches_by_body.contains_key(&symbol.body) {
            let sketch = symbol.anchor(&self.text_of(&symbol.path)).sketch;
            self.sketches_by_body.insert(symbol.body, sketch);
        }
        self.sketches_by_body[&symbol.body].clone()
    }

    pub fn blocks_hash_of(&mut self, symbol: &AnchorableSymbol) -> Option<i64> {
        if !symbol.may_be_python() {
            return None;
        }
        let text = self.text_of(&symbol.path);
        let key = (symbol.path.clone(), symbol.line, symbol.body);
        *self.blocks_hashes.entry(key).or_insert_with(|| symbol.blocks_hash(&text))
    }

    /// The text of a file. It is empty if the file has gone since it was indexed.
    pub fn text_of(&mut self, path: &str) -> Rc<str> {
        let read = || self.ledger.repo.text_of(path).unwrap_or_default().into();
        Rc::clone(self.texts_by_path.entry(path.to_owned()).or_insert_with(read))
    }
}

/// The last part of a qualified name.
fn unqualified(name: &str) -> &str {
    name.rsplit_once(['.', ':', '/']).map_or(name, |(_, last)| last)
}
