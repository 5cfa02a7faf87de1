//! The reasons for which a hit ranks where it does, and what each counts.

use serde::Serialize;

use super::counting::{Tally, Terms};
use super::question::Question;

/// Each is from 0 to 1.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Signals {
    /// BM25 of the symbol's own lines and docs.
    pub text: f64,
    /// The query's terms in its name.
    pub name: f64,
    /// The query spells its name, and few others have that name.
    pub exact: f64,
    /// Words that stand together in the query share a line of it.
    pub phrase: f64,
    /// A traceback or a path in the query points at it.
    pub place: f64,
    /// How much there is of it. A line that only mentions a thing explains little.
    pub extent: f64,
    /// BM25 of its whole file.
    pub file: f64,
    /// How well the best few symbols of its file match, together.
    pub support: f64,
    /// FTS5's BM25 of its file, which stresses the path, the names and the docs.
    pub fields: f64,
    /// The query's terms in its file's folders.
    pub folder: f64,
    /// The query's terms in its file's name.
    pub file_name: f64,
    /// The query spells the names of symbols in its file.
    pub defines: f64,
    /// How many files use it.
    pub central: f64,
    /// How much its file holds.
    pub size: f64,
    /// It uses, or is used by, one of the strongest hits.
    pub neighbour: f64,
    /// How often its file has changed of late.
    pub churn: f64,
    /// How near its embedding is to the query's, in hybrid search.
    pub meaning: f64,
}

impl Signals {
    pub fn sum(&self) -> f64 {
        0.7 * self.text
            + 0.25 * self.name
            + 0.35 * self.exact
            + 0.4 * self.phrase
            + 4.0 * self.place
            + 0.35 * self.extent
            + 0.3 * self.file
            + 0.4 * self.support
            + 0.2 * self.fields
            + 0.7 * self.folder
            + 0.8 * self.file_name
            + 0.4 * self.defines
            + 0.15 * self.central
            + 0.35 * self.size
            + 0.05 * self.neighbour
            + 0.3 * self.churn
            + 0.8 * self.meaning
    }

    /// The signals that have no bound of their own, and are taken against the best hit's.
    pub fn relative(&mut self) -> [&mut f64; 5] {
        [&mut self.support, &mut self.text, &mut self.name, &mut self.file, &mut self.fields]
    }
}

/// From 0 to 1, by the logarithm, and 1 at `most`.
pub fn scaled(count: u32, most: u32) -> f64 {
    (f64::from(count).ln_1p() / f64::from(most).ln_1p()).min(1.0)
}

/// `length` is a multiple of the usual one.
pub fn bm25(question: &Question, counts: &[u32], length: f64) -> f64 {
    const SATURATION: f64 = 1.2;
    const LENGTH_WEIGHT: f64 = 0.5;
    let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length);
    question
        .terms
        .iter()
        .zip(counts)
        .map(|(term, &count)| term.weight * f64::from(count) / (f64::from(count) + damping))
        .sum()
}

/// The share of the weight of the question's pairs that a tally has.
pub fn phrase(question: &Question, tally: &Tally) -> f64 {
    let weight = |&(a, b): &(usize, usize)| question.terms[a].weight.min(question.terms[b].weight);
    let found: f64 = Terms::indexes(tally.pairs).map(|index| weight(&question.pairs[index])).sum();
    found / question.pairs.iter().map(weight).sum::<f64>().max(f64::MIN_POSITIVE)
}
