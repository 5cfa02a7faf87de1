//! The names of code in a passage, and the code that they stand for.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::passage::{Passage, PassageKind};
use crate::error::Result;
use crate::lang::{FileClass, classify, is_test};
use crate::memory::anchors::AnchorableSymbol;
use crate::memory::ledger::Ledger;
use crate::memory::record::Anchor;
use crate::store::{named_params, query};
use crate::text::paths::{extension_of, file_name, folder_of, join};
use crate::text::words;

/// A name with more definitions than this is about none of them in particular.
const MAX_DEFINITIONS: usize = 3;
const MAX_MENTIONS: usize = 30;
/// Most repositories define these, and most sentences mean something else by them.
const COMMON_NAMES: [&str; 12] =
    ["main", "test", "build", "run", "get", "set", "new", "init", "error", "type", "string", "any"];

/// Something in a passage that may be the name of code.
pub struct Mention<'t> {
    /// As it is written, without the parentheses of a call.
    pub name: &'t str,
    pub is_in_backticks: bool,
    pub is_call: bool,
    pub text_before: &'t str,
    pub text_after: &'t str,
}

/// The mentions in a rule or a decision. A comment is about the code that it stands on instead.
pub fn mentions(passage: &Passage) -> Vec<Mention<'_>> {
    if passage.kind == PassageKind::Comment {
        return Vec::new();
    }
    let mut mentions = mentions_in(&passage.title);
    mentions.extend(mentions_in(&passage.body));
    mentions.into_iter().unique_by(|mention| mention.name).take(MAX_MENTIONS).collect()
}

fn mentions_in(text: &str) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    let mut start = 0;
    for (index, piece) in text.split('`').enumerate() {
        let text_before = &text[..start];
        let text_after = &text[start + piece.len()..];
        start += piece.len() + 1;
        let is_in_backticks = index % 2 == 1;
        let (name, arguments) = piece.split_once('(').unwrap_or((piece, ""));
        if !is_in_backticks {
            let plain =
                |name| Mention { name, is_in_backticks, is_call: false, text_before, text_after };
            mentions.extend(words::code_words(piece).map(plain));
        } else if !name.is_empty() && !name.contains(char::is_whitespace) {
            // With a space in it, it is a command or a statement.
            let is_call = arguments.ends_with(')');
            let name = if is_call { name } else { piece };
            mentions.push(Mention { name, is_in_backticks, is_call, text_before, text_after });
        }
    }
    mentions
}

impl Mention<'_> {
    /// The parts of `Cart.total`, `Cart::total` or `Cart#total`. It is empty for any other text.
    pub fn identifiers(&self) -> Vec<&str> {
        let parts: Vec<&str> = self.name.split(['.', ':', '#']).filter(|p| !p.is_empty()).collect();
        let is_identifier = |part: &&str| {
            part.trim_end_matches(['?', '!']).chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let starts_as_name = self.name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if starts_as_name && parts.iter().all(is_identifier) { parts } else { Vec::new() }
    }

    /// Whether it is one word in lower case, such as `checkout`, which may be plain English.
    pub fn is_plain_word(&self) -> bool {
        !self.is_call && self.name.chars().all(char::is_lowercase)
    }
}

/// Looks up the code of many mentions.
pub struct CodeLookup<'a> {
    ledger: Ledger<'a>,
    /// The files and the folders, by the last part of their paths.
    paths_by_name: FxHashMap<String, Vec<String>>,
}

impl<'a> CodeLookup<'a> {
    pub fn new(ledger: Ledger<'a>) -> Result<Self> {
        let sql = "SELECT path FROM file UNION ALL SELECT path FROM folder WHERE path != ''";
        let mut paths_by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for path in ledger.store.rows::<String>(sql, [])? {
            paths_by_name.entry(file_name(&path).to_owned()).or_default().push(path);
        }
        Ok(Self { ledger, paths_by_name })
    }

    /// The anchors for a mention in the file at `source_path`. There are none if it is ambiguous.
    pub fn anchors(&self, mention: &Mention, source_path: &str) -> Result<Vec<Anchor>> {
        if mention.name.contains('*') && mention.name.contains('/') {
            let Some(glob) = Anchor::of_pattern("", mention.name) else { return Ok(Vec::new()) };
            return self.matching(vec![glob]);
        }
        if let Ok(path) = self.paths(mention, source_path).into_iter().exactly_one() {
            return Ok(vec![Anchor::of_path(path.to_owned())]);
        }
        let symbols = self.symbols(mention)?;
        // Only a qualified name is the same thing wherever it is defined.
        let max_definitions = if mention.identifiers().len() > 1 { MAX_DEFINITIONS } else { 1 };
        let anchors: Vec<Anchor> = symbols.iter().map(anchor_by_name).dedup().collect();
        Ok(if anchors.len() <= max_definitions { anchors } else { Vec::new() })
    }

    /// Those of the anchors that some file matches.
    pub fn matching(&self, anchors: Vec<Anchor>) -> Result<Vec<Anchor>> {
        let found = self.ledger.locate(&anchors.iter().collect_vec())?;
        let pairs = anchors.into_iter().zip(found);
        Ok(pairs.filter(|(_, found)| found.is_some()).map(|(anchor, _)| anchor).collect())
    }

    /// The path that a mention spells out from its own folder or from the root, or else all those
    /// that end with it.
    pub fn paths(&self, mention: &Mention, source_path: &str) -> Vec<&str> {
        if !mention.name.contains('/') && extension_of(mention.name).is_empty() {
            return Vec::new();
        }
        let written = mention.name.trim_start_matches("./").trim_end_matches('/');
        let Some(candidates) = self.paths_by_name.get(file_name(written)) else { return vec![] };
        for folder in [folder_of(source_path), ""] {
            let path = join(folder, written);
            if let Some(exact) = candidates.iter().find(|known| Some(*known) == path.as_ref()) {
                return vec![exact];
            }
        }
        let ending = format!("/{written}");
        candidates.iter().filter(|path| path.ends_with(&ending)).map(String::as_str).collect()
    }

    pub fn has_entry_named(&self, name: &str) -> bool {
        self.paths_by_name.contains_key(name)
    }

    /// The definitions in the product's code that a mention may mean.
    pub fn symbols(&self, mention: &Mention) -> Result<Vec<AnchorableSymbol>> {
        let identifiers = mention.identifiers();
        let Some((name, owners)) = identifiers.split_last() else { return Ok(Vec::new()) };
        if owners.is_empty() && COMMON_NAMES.contains(&name.to_lowercase().as_str()) {
            return Ok(Vec::new());
        }
        let mut symbols: Vec<AnchorableSymbol> = self
            .ledger
            .store
            .rows(query!("memory/symbols_named"), named_params! {":name": name})?;
        symbols.retain(|symbol| {
            // An owner may be a class, or a module or a package that the path names.
            let mut parts = symbol.path.split(['/', '.']).chain(symbol.qualified_name.split('.'));
            let has_owners = owners.iter().all(|owner| parts.any(|part| part == *owner));
            let is_data = matches!(symbol.kind.as_str(), "field" | "variable" | "property");
            let is_member = symbol.qualified_name != symbol.name;
            let is_chance_match = mention.is_plain_word() && (is_data || is_member);
            has_owners && !is_chance_match && is_program(&symbol.path)
        });
        if symbols.iter().any(|symbol| !is_test(&symbol.path)) {
            symbols.retain(|symbol| !is_test(&symbol.path));
        }
        Ok(symbols)
    }
}

/// It has no body, since the file that names the symbol is right about it whatever its body is.
pub fn anchor_by_name(symbol: &AnchorableSymbol) -> Anchor {
    Anchor {
        name: Some(symbol.qualified_name.clone()),
        kind: symbol.kind.clone(),
        has_indistinct_body: true,
        ..Anchor::of_path(symbol.path.clone())
    }
}

/// Whether a file may be code, and is not prose or data.
pub fn is_program(path: &str) -> bool {
    match classify(path) {
        FileClass::Source(language) => !language.is_prose(),
        other => matches!(other, FileClass::Script),
    }
}
