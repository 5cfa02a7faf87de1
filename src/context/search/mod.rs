//! Ranking symbols and sections for a question, a name or a traceback.
//!
//! FTS5 picks the likeliest files. Those are then read, and their symbols scored on their own lines,
//! so the index needs one row for each file rather than one for each symbol.

mod counting;
mod question;
mod signals;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use super::{Code, Symbol, Within, source_of};
use crate::error::{Error, Kind, Result};
use crate::lang::{Language, Origin, file_name, folder_of, folders_above, origin};
use crate::memory::search::any_of;
use crate::store::query;
use crate::text::clip;
use counting::{Defined, Finder, Tally};
use question::Question;
pub use signals::Signals;
use signals::{bm25, phrase, scaled};

const FILES_READ: usize = 40;
/// So many more are read because they define a name that the query spells.
const FILES_READ_FOR_NAMES: usize = 20;
/// FTS5 scores every file that holds any term. Past so many, commoner terms count only once a file is read.
const MOST_POSTINGS: u32 = 5000;
/// The graph is asked about so many of the best hits.
const HITS_IN_GRAPH: usize = 100;
const NEAR_SYMBOLS: usize = 10;
const STRONG_HITS: usize = 3;
const SUPPORTING_SYMBOLS: usize = 5;
const USUAL_SYMBOL_LINES: f64 = 20.0;
/// Each further hit in one file counts this much of the one before, so that one file cannot fill the page.
const SAME_FILE: f64 = 0.9;
/// More than all signals together.
const LOOKED_UP: f64 = 10.0;
const LONGEST_LINE: usize = 140;

#[derive(Default)]
pub struct Search<'s> {
    pub text: &'s str,
    pub kinds: Vec<String>,
    pub within: Within,
    /// For hybrid search: symbols, the nearest in meaning first, each with a share from 0 to 1.
    pub near: Vec<(i64, f64)>,
}

pub struct Hit {
    /// Its signature and doc are left for `Code::describe`.
    pub symbol: Symbol,
    pub score: f64,
    pub signals: Signals,
    /// What the signals' sum is multiplied by: less than 1 for tests, documents, and code not written here.
    pub standing: f64,
    /// The line that matches best.
    pub match_line: u32,
    pub match_text: String,
    /// Above 0 if the query is its name and nothing else.
    lookup: f64,
}

pub struct Found {
    pub hits: Vec<Hit>,
    question: Question,
}

#[derive(Deserialize)]
struct File {
    id: i64,
    path: String,
    language: String,
    is_test: u8,
    commits: u32,
    #[serde(skip)]
    rank: f64,
    #[serde(skip)]
    symbols: Vec<Defined>,
    /// The lines that the query points at, or none for the whole file.
    #[serde(skip)]
    places: Vec<(Option<u32>, f64)>,
}

/// A symbol whose name the query spells.
#[derive(Deserialize)]
struct Namesake {
    id: i64,
    file_id: i64,
    name: String,
    qualified_name: String,
    path: String,
    is_test: u8,
    /// How many files define the name.
    files: f64,
}

#[derive(Deserialize)]
struct Scored {
    id: i64,
    score: f64,
}

impl Found {
    /// The weight of the query's terms in each line.
    pub(super) fn line_weights(&self, lines: &[&str]) -> Vec<f64> {
        let mut finder = Finder::new(&self.question);
        lines.iter().map(|line| finder.in_text(line).weight(&self.question)).collect()
    }
}

impl Code<'_> {
    pub fn search(&self, search: &Search) -> Result<Found> {
        if !search.text.contains(char::is_alphanumeric) {
            return Err(Error::new(Kind::Usage, "there is no word to search for")
                .with_hint("give a question, a name or a traceback; `loom grep --literal` finds signs"));
        }
        let question = Question::new(self.store, search.text)?;
        let named = self.named(&question, search)?;
        let files = self.likely_files(&question, search, &named)?;
        let exact: FxHashMap<i64, f64> = named.iter().map(|(symbol, weight)| (symbol.id, *weight)).collect();
        let repo = self.repo;
        let score = |file| hits_in(&question, file, &source_of(repo, &file.path).unwrap_or_default(), &exact);
        let mut hits: Vec<Hit> =
            crate::index::with_deep_stack(|| files.par_iter().flat_map_iter(score).collect())?;
        hits.retain(|hit| search.kinds.is_empty() || search.kinds.contains(&hit.symbol.kind));

        self.add_meaning(&mut hits, search)?;

        let mut most = [f64::MIN_POSITIVE; 5];
        for hit in &mut hits {
            let standing = hit.standing;
            most.iter_mut()
                .zip(hit.signals.relative())
                .for_each(|(most, own)| *most = most.max(*own * standing));
        }
        for hit in &mut hits {
            most.iter().zip(hit.signals.relative()).for_each(|(most, own)| *own = (*own / most).min(1.0));
        }
        rank(&mut hits);
        self.consult_graph(&mut hits)?;
        rank(&mut hits);
        Ok(Found { hits, question })
    }

    /// Gives each hit its nearness in meaning, and makes hits of the nearest symbols that share no word with the query.
    fn add_meaning(&self, hits: &mut Vec<Hit>, search: &Search) -> Result<()> {
        let unseen = search
            .near
            .iter()
            .take(NEAR_SYMBOLS)
            .map(|&(id, _)| id)
            .filter(|id| hits.iter().all(|hit| hit.symbol.id != Some(*id)));
        let is_wanted = |symbol: &Symbol| search.kinds.is_empty() || search.kinds.contains(&symbol.kind);
        for symbol in self.symbols(&unseen.collect::<Vec<_>>())?.into_iter().filter(is_wanted) {
            let (match_line, match_text) = (symbol.line, clip(&symbol.signature, LONGEST_LINE));
            hits.push(Hit {
                symbol,
                score: 0.0,
                signals: Signals::default(),
                standing: 1.0,
                match_line,
                match_text,
                lookup: 0.0,
            });
        }
        let near: FxHashMap<i64, f64> = search.near.iter().copied().collect();
        hits.iter_mut().for_each(|hit| {
            hit.signals.meaning = hit.symbol.id.and_then(|id| near.get(&id)).copied().unwrap_or_default()
        });
        Ok(())
    }

    /// A hit's symbol, whole.
    pub fn describe(&self, hit: &Hit) -> Result<Symbol> {
        Ok(self.symbols(hit.symbol.id.as_slice())?.pop().unwrap_or_else(|| hit.symbol.clone()))
    }

    /// The symbols whose names the query spells, each with how sure it is that it was meant.
    fn named(&self, question: &Question, search: &Search) -> Result<Vec<(Namesake, f64)>> {
        let names: Vec<&str> = question.names.iter().map(|name| name.text.as_str()).collect();
        let Within { path, language } = &search.within;
        let values = json!({ "names": names, "path": path, "language": language });
        let weigh = |symbol: Namesake| {
            let weights =
                question.names.iter().filter(|name| name.text == symbol.name).map(|name| {
                    match name.has_owner_of(&symbol.qualified_name, &symbol.path) {
                        Some(true) => name.weight,
                        Some(false) => name.weight / symbol.files.sqrt() / 2.0,
                        None => name.weight / symbol.files.sqrt(),
                    }
                });
            let weight = weights.fold(0.0, f64::max);
            (symbol, weight)
        };
        Ok(self.store.typed(query!("search/named"), values)?.into_iter().map(weigh).collect())
    }

    fn likely_files(
        &self,
        question: &Question,
        search: &Search,
        named: &[(Namesake, f64)],
    ) -> Result<Vec<File>> {
        let Within { path, language } = &search.within;
        let mut postings = 0;
        let affordable = question.terms.iter().enumerate().take_while(|(index, term)| {
            postings += term.files;
            *index < 2 || postings <= MOST_POSTINGS || path.is_some() || language.is_some()
        });
        let pattern = any_of(&affordable.map(|(_, term)| term.stem.clone()).collect::<Vec<_>>(), "");
        let values = json!({
            "pattern": pattern, "path": path, "language": language, "kinds": search.kinds,
            "tests": standing_of_tests(question), "most": 5 * FILES_READ,
        });
        let ranked: Vec<Scored> =
            if pattern.is_empty() { Vec::new() } else { self.store.typed(query!("search/files"), values)? };
        let ranks: FxHashMap<i64, f64> = ranked.iter().map(|file| (file.id, file.score)).collect();

        let mut pointed: Vec<(i64, Option<u32>, f64)> = Vec::new();
        for place in &question.places {
            // A traceback's paths start wherever the program was installed.
            let endings: Vec<&str> = folders_above(&place.path)
                .map(|above| place.path[above.len()..].trim_start_matches('/'))
                .collect();
            let values =
                json!({ "endings": endings, "written": place.path, "path": path, "language": language });
            let files: Vec<Scored> = self.store.typed(query!("search/mentioned"), values)?;
            pointed.extend(files.iter().map(|file| (file.id, place.line, place.weight / files.len() as f64)));
        }

        let mut by_name: Vec<&(Namesake, f64)> =
            named.iter().filter(|(_, weight)| question.is_lookup || *weight > 0.2).collect();
        let rank_of = |id: i64| ranks.get(&id).copied().unwrap_or_default();
        by_name.sort_by(|a, b| {
            a.0.is_test
                .cmp(&b.0.is_test)
                .then(b.1.total_cmp(&a.1))
                .then(rank_of(b.0.file_id).total_cmp(&rank_of(a.0.file_id)))
        });
        let mut wanted: Vec<i64> = by_name.iter().map(|(symbol, _)| symbol.file_id).collect();
        wanted.dedup();
        wanted.truncate(FILES_READ_FOR_NAMES);
        wanted.extend(pointed.iter().map(|(id, ..)| id));
        wanted.extend(
            search
                .near
                .iter()
                .take(NEAR_SYMBOLS)
                .map(|(id, _)| id / i64::from(crate::facts::MAX_ROWS_PER_FILE)),
        );

        let ids: Vec<i64> = ranks.keys().chain(&wanted).copied().collect();
        let mut files: Vec<File> = self.store.typed(
            query!("search/about_files"),
            json!({ "ids": ids, "recent": crate::index::RECENT_COMMITS }),
        )?;
        files.iter_mut().for_each(|file| file.rank = rank_of(file.id));
        let promise = |file: &File| file.rank * standing(question, file, "");
        files.sort_by_cached_key(|file| std::cmp::Reverse(promise(file).to_bits()));
        let mut position = 0;
        files.retain(|file| {
            position += 1;
            position <= FILES_READ || wanted.contains(&file.id)
        });
        for file in &mut files {
            file.symbols = self.store.typed(query!("search/defined"), json!({ "file": file.id }))?;
            file.places = pointed
                .iter()
                .filter(|(id, ..)| *id == file.id)
                .map(|&(_, line, weight)| (line, weight))
                .collect();
        }
        Ok(files)
    }

    fn consult_graph(&self, hits: &mut [Hit]) -> Result<()> {
        let ids = |most| hits.iter().take(most).filter_map(|hit| hit.symbol.id).collect::<Vec<_>>();
        let values = json!({ "ids": ids(HITS_IN_GRAPH), "strong": ids(STRONG_HITS) });
        #[derive(Deserialize)]
        struct Linked {
            id: i64,
            users: u32,
            is_neighbour: u8,
        }
        for Linked { id, users, is_neighbour } in self.store.typed(query!("search/graph"), values)? {
            if let Some(hit) = hits.iter_mut().find(|hit| hit.symbol.id == Some(id)) {
                (hit.signals.central, hit.signals.neighbour) = (scaled(users, 50), is_neighbour.into());
            }
        }
        Ok(())
    }
}

fn rank(hits: &mut [Hit]) {
    let best_first = |a: &Hit, b: &Hit| {
        let place = |hit: &'_ Hit| (hit.symbol.line, hit.symbol.id.is_none());
        b.score
            .total_cmp(&a.score)
            .then_with(|| a.symbol.path.cmp(&b.symbol.path))
            .then(place(a).cmp(&place(b)))
    };
    hits.iter_mut().for_each(|hit| hit.score = hit.signals.sum() * hit.standing + hit.lookup);
    hits.sort_by(best_first);
    let mut shares: FxHashMap<String, f64> = FxHashMap::default();
    for hit in hits.iter_mut().filter(|hit| hit.lookup == 0.0) {
        let share = shares.entry(hit.symbol.path.clone()).or_insert(1.0);
        hit.score *= *share;
        *share *= SAME_FILE;
    }
    hits.sort_by(best_first);
}

fn standing_of_tests(question: &Question) -> f64 {
    if question.has_any(&["test", "tests", "spec", "specs"])
        || question.names.iter().any(|name| name.text.starts_with("test_"))
    {
        1.0
    } else {
        0.55
    }
}

fn standing(question: &Question, file: &File, text: &str) -> f64 {
    let unless = |asked: &[&str], standing| if question.has_any(asked) { 1.0 } else { standing };
    let of_origin = match origin(&file.path, text) {
        Origin::Own => 1.0,
        Origin::Example => unless(&["example", "examples", "sample", "benchmark", "benchmarks"], 0.7),
        Origin::Vendored => unless(&["vendor", "vendored"], 0.5),
        Origin::Generated => unless(&["generated"], 0.5),
    };
    let is_prose = Language::named(&file.language).is_some_and(Language::is_prose);
    let of_prose = if is_prose {
        unless(&["doc", "docs", "documentation", "readme", "guide", "changelog"], 0.7)
    } else {
        1.0
    };
    of_origin * of_prose * if file.is_test == 1 { standing_of_tests(question) } else { 1.0 }
}

fn hits_in<'f>(
    question: &'f Question,
    file: &'f File,
    text: &'f str,
    exact: &FxHashMap<i64, f64>,
) -> Vec<Hit> {
    let mut finder = Finder::new(question);
    let tallies = counting::tally(&mut finder, text, &file.symbols);
    let lines: Vec<&str> = text.lines().collect();
    let exactness = |symbol: &Defined| exact.get(&symbol.id).copied().unwrap_or_default();
    let in_file = |index: usize| tallies.iter().filter_map(|tally| tally.counts.get(index)).sum();
    let counts: Vec<u32> = (0..question.terms.len()).map(in_file).collect();
    let strongest = question.terms.first().map_or(1.0, |term| term.weight);
    let share = |weight: f64| weight / (weight + strongest);
    // `mod.rs` and its like stand for their folder.
    let stem = file_name(&file.path).split('.').next().unwrap_or_default();
    let (folder, own_name) = match folder_of(&file.path) {
        folder if matches!(stem, "mod" | "__init__" | "index") => (folder_of(folder), file_name(folder)),
        folder => (folder, stem),
    };
    let mut spelled: Vec<(&str, f64)> = file
        .symbols
        .iter()
        .map(|symbol| (symbol.name.as_str(), exactness(symbol)))
        .filter(|(_, weight)| *weight > 0.0)
        .collect();
    spelled.sort_by(|a, b| a.0.cmp(b.0).then(b.1.total_cmp(&a.1)));
    spelled.dedup_by_key(|(name, _)| *name);
    let own_text = |tally: &Tally| bm25(question, &tally.counts, f64::from(tally.lines) / USUAL_SYMBOL_LINES);
    let mut texts: Vec<f64> = tallies.iter().map(own_text).collect();
    texts.sort_by(|a, b| b.total_cmp(a));
    let of_file = Signals {
        support: texts.iter().take(SUPPORTING_SYMBOLS).sum(),
        file: bm25(question, &counts, lines.len() as f64 / question.mean_lines),
        fields: file.rank,
        folder: share(finder.in_text(folder).weight(question)),
        file_name: share(finder.name_weight(own_name)),
        defines: 1.0 - (-spelled.iter().map(|(_, weight)| weight).sum::<f64>()).exp(),
        size: scaled(lines.len() as u32 / 20, 100),
        churn: scaled(file.commits, 20),
        ..Signals::default()
    };
    let innermost = |line: u32| {
        let around = file.symbols.iter().filter(|symbol| (symbol.line..=symbol.end_line).contains(&line));
        around
            .min_by_key(|symbol| (symbol.kind == "field", symbol.end_line - symbol.line))
            .map(|symbol| symbol.id)
    };
    let pointed: Vec<_> =
        file.places.iter().filter_map(|&(line, weight)| Some((innermost(line?), line?, weight))).collect();
    let mentioned = file.places.iter().map(|(_, weight)| 0.3 * weight).fold(0.0, f64::max);
    let standing = standing(question, file, text);

    let hit = |(defined, tally): (Option<&'f Defined>, &Tally)| {
        let id = defined.map(|defined| defined.id);
        let frame = pointed.iter().find(|(pointed, ..)| *pointed == id);
        let signals = Signals {
            text: own_text(tally),
            extent: defined.map_or(0.0, |defined| scaled(defined.end_line.saturating_sub(defined.line), 30)),
            name: defined.map_or(0.0, |defined| finder.name_weight(&defined.name)),
            exact: defined.map_or(0.0, exactness),
            phrase: phrase(question, tally),
            place: frame.map_or(mentioned, |(.., weight)| *weight),
            ..of_file
        };
        let is_by_path = defined.is_none() && signals.file_name + signals.folder + signals.place > 0.0;
        if signals.text + signals.name + signals.exact == 0.0 && frame.is_none() && !is_by_path {
            return None;
        }
        let symbol = match defined {
            Some(Defined { name, qualified_name, kind, line, end_line, .. }) => Symbol {
                id,
                name: name.clone(),
                qualified_name: qualified_name.clone(),
                kind: kind.clone(),
                line: *line,
                end_line: *end_line,
                path: file.path.clone(),
                ..Symbol::default()
            },
            None => Symbol {
                name: file_name(&file.path).into(),
                kind: "file".into(),
                path: file.path.clone(),
                line: 1,
                end_line: lines.len().max(1) as u32,
                ..Symbol::default()
            },
        };
        let match_line = frame
            .map(|(_, line, _)| *line)
            .or(Some(tally.best.0).filter(|&line| line > 0))
            .unwrap_or(symbol.line);
        let match_text = lines
            .get((match_line as usize).wrapping_sub(1))
            .map_or_else(String::new, |line| clip(line.trim(), LONGEST_LINE));
        let is_minor = matches!(symbol.kind.as_str(), "file" | "prototype" | "overload")
            || symbol.kind != "section" && symbol.qualified_name.matches('.').count() > 1;
        let standing = standing * if is_minor && frame.is_none() { 0.9 } else { 1.0 };
        Some(Hit {
            lookup: lookup(question, &symbol),
            symbol,
            score: 0.0,
            signals,
            standing,
            match_line,
            match_text,
        })
    };
    file.symbols.iter().map(Some).chain([None]).zip(&tallies).filter_map(hit).collect()
}

/// What a symbol gains if the whole query is its name: more for the same letter case, and for the owner that was written.
fn lookup(question: &Question, symbol: &Symbol) -> f64 {
    let Some(name) = question.names.first().filter(|_| question.is_lookup && question.places.is_empty())
    else {
        return 0.0;
    };
    if !name.text.eq_ignore_ascii_case(&symbol.name) || matches!(symbol.kind.as_str(), "section" | "file") {
        return 0.0;
    }
    let has_owner = name.has_owner_of(&symbol.qualified_name, &symbol.path) == Some(true);
    LOOKED_UP * (1.0 + f64::from(name.text == symbol.name) + 2.0 * f64::from(has_owner))
}
