//! Patterns over names with parts: dotted names, the keys of data files, and paths.
//!
//! `*` and `{name}` match within one part, and `**` and `{name*}` match across parts. `{a|b}` lists
//! alternatives, and `{name:a|b}` captures the one that was found.

use rustc_hash::FxHashSet;

use super::scanner::{SyntaxResult, is_word_character, quoted};

/// A longer name matches nothing, which bounds the work of matching.
const MAX_NAME_BYTES: usize = 1000;
const MAX_PIECES: usize = 32;
const MAX_LISTED_NAMES: usize = 256;

#[derive(Debug, Clone)]
pub struct NamePattern {
    pieces: Vec<Piece>,
    separator: char,
}

#[derive(Debug, Clone)]
struct Piece {
    capture: Option<String>,
    extent: Extent,
}

#[derive(Debug, Clone)]
enum Extent {
    OneOf(Vec<String>),
    WithinPart,
    AcrossParts,
    /// `**/`: any number of whole parts, each with its separator.
    WholeParts,
}

impl NamePattern {
    /// A pattern over dotted names. It may write `::` for a dot.
    pub(super) fn dotted(text: &str) -> SyntaxResult<Self> {
        Self::parse(&text.replace("::", "."), '.')
    }

    /// A pattern over one part, in which a wildcard matches any character.
    pub(super) fn part(text: &str) -> SyntaxResult<Self> {
        Self::parse(text, '\0')
    }

    pub(super) fn path(text: &str) -> SyntaxResult<Self> {
        Self::parse(text, '/')
    }

    fn parse(text: &str, separator: char) -> SyntaxResult<Self> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (piece, after) = next_piece(rest, separator)?;
            pieces.push(piece);
            rest = after;
        }
        match pieces.len() {
            0 => Err("a name is missing".to_owned()),
            1..=MAX_PIECES => Ok(Self { pieces, separator }),
            _ => Err(format!("a name has more than {MAX_PIECES} wildcards and texts")),
        }
    }

    pub fn capture_names(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| piece.capture.as_deref())
    }

    /// Every name that the pattern matches, unless there are too many to list.
    pub fn listed_names(&self) -> Option<Vec<String>> {
        let mut names = vec![String::new()];
        for piece in &self.pieces {
            let Extent::OneOf(options) = &piece.extent else { return None };
            if names.len() * options.len() > MAX_LISTED_NAMES {
                return None;
            }
            let pairs = itertools::iproduct!(&names, options);
            names = pairs.map(|(start, option)| format!("{start}{option}")).collect();
        }
        Some(names)
    }

    /// Whether it is nothing but a wildcard.
    pub fn is_wildcard(&self) -> bool {
        matches!(self.pieces[..], [Piece { extent: Extent::WithinPart | Extent::AcrossParts, .. }])
    }

    /// The words that the pattern spells out, in any of its alternatives.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let texts = self.pieces.iter().flat_map(|piece| match &piece.extent {
            Extent::OneOf(options) => options.as_slice(),
            _ => &[],
        });
        texts.flat_map(|text| text.split(self.separator))
    }

    pub fn is_match(&self, name: &str) -> bool {
        self.captures(name).is_some()
    }

    /// Whether the pattern matches `path` as seen from any of the folders above it.
    pub fn matches_end_of(&self, path: &str) -> bool {
        let later_starts = path.match_indices(self.separator).map(|(slash, _)| slash + 1);
        self.may_end(path)
            && self.has_literals_of(path)
            && std::iter::once(0).chain(later_starts).any(|start| self.is_match(&path[start..]))
    }

    fn has_literals_of(&self, name: &str) -> bool {
        self.pieces.iter().all(|piece| match &piece.extent {
            Extent::OneOf(options) => options.iter().any(|option| name.contains(option)),
            _ => true,
        })
    }

    /// Each capture with its text, if the pattern matches all of `name`. An earlier wildcard takes
    /// as much as it can.
    pub fn captures<'n>(&self, name: &'n str) -> Option<Vec<(&str, &'n str)>> {
        if name.len() > MAX_NAME_BYTES || !self.may_end(name) {
            return None;
        }
        let mut search =
            Search { pattern: self, name, captures: Vec::new(), failures: FxHashSet::default() };
        if search.matches_from(0, 0) { Some(search.captures) } else { None }
    }

    /// A quick test that rules out most names.
    fn may_end(&self, name: &str) -> bool {
        match self.pieces.last().map(|piece| &piece.extent) {
            Some(Extent::OneOf(options)) => options.iter().any(|option| name.ends_with(option)),
            _ => true,
        }
    }
}

fn next_piece(text: &str, separator: char) -> SyntaxResult<(Piece, &str)> {
    let uncaptured = |extent| Piece { capture: None, extent };
    if let Some(rest) = text.strip_prefix("**") {
        return Ok(match rest.strip_prefix(separator) {
            Some(rest) => (uncaptured(Extent::WholeParts), rest),
            None => (uncaptured(Extent::AcrossParts), rest),
        });
    }
    if let Some(rest) = text.strip_prefix('*') {
        return Ok((uncaptured(Extent::WithinPart), rest));
    }
    if let Some(rest) = text.strip_prefix('{') {
        let (inside, rest) = rest.split_once('}').ok_or("a `{` is not closed")?;
        return Ok((braced_piece(inside)?, rest));
    }
    let (literal, rest) = text.split_at(text.find(['*', '{']).unwrap_or(text.len()));
    Ok((uncaptured(Extent::OneOf(vec![literal.to_owned()])), rest))
}

fn braced_piece(inside: &str) -> SyntaxResult<Piece> {
    let one_of = |options: &str| {
        Extent::OneOf(options.split(['|', ',']).map(|option| option.trim().to_owned()).collect())
    };
    let (capture, extent) = if let Some((capture, options)) = inside.split_once(':') {
        (capture, one_of(options))
    } else if inside.contains(['|', ',']) {
        return Ok(Piece { capture: None, extent: one_of(inside) });
    } else if let Some(capture) = inside.strip_suffix('*') {
        (capture, Extent::AcrossParts)
    } else {
        (inside, Extent::WithinPart)
    };
    if capture.is_empty() || !capture.chars().all(is_word_character) {
        return Err(format!("{} cannot be the name of a capture", quoted(capture)));
    }
    Ok(Piece { capture: Some(capture.to_owned()), extent })
}

struct Search<'p, 'n> {
    pattern: &'p NamePattern,
    name: &'n str,
    captures: Vec<(&'p str, &'n str)>,
    /// The wildcards and offsets that were tried in vain. Without them, time could be exponential.
    failures: FxHashSet<(usize, usize)>,
}

impl Search<'_, '_> {
    fn matches_from(&mut self, index: usize, offset: usize) -> bool {
        let pattern = self.pattern;
        let rest = &self.name[offset..];
        let Some(piece) = pattern.pieces.get(index) else { return rest.is_empty() };
        if self.failures.contains(&(index, offset)) {
            return false;
        }
        let lengths = piece.lengths_in(rest, pattern.separator);
        for &length in lengths.iter().rev() {
            if self.matches_from(index + 1, offset + length) {
                if let Some(capture) = &piece.capture {
                    self.captures.push((capture, &rest[..length]));
                }
                return true;
            }
        }
        if !lengths.is_empty() {
            self.failures.insert((index, offset));
        }
        false
    }
}

impl Piece {
    /// The lengths of the starts of `text` that this piece matches, the preferred one last.
    fn lengths_in(&self, text: &str, separator: char) -> Vec<usize> {
        let ends_within = |text: &str| {
            // A capture is never empty, though a bare wildcard may be.
            let min_length = usize::from(self.capture.is_some());
            (min_length..=text.len()).filter(|&end| text.is_char_boundary(end)).collect()
        };
        match &self.extent {
            Extent::OneOf(options) => {
                let found = options.iter().rev().filter(|option| text.starts_with(*option));
                found.map(String::len).collect()
            }
            Extent::WithinPart => ends_within(text.split(separator).next().unwrap_or(text)),
            Extent::AcrossParts => ends_within(text),
            Extent::WholeParts => {
                let after_separators = text.match_indices(separator).map(|(start, _)| start + 1);
                std::iter::once(0).chain(after_separators).collect()
            }
        }
    }
}
