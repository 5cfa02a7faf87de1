//! Taking a route's key apart, and putting it together under its prefixes.

use super::pattern::{Segment, variants};
use crate::link::name_key::{HOLE, NameKey};

/// A key such as `GET /orders`, or `/orders` for any verb.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RouteKey {
    pub verb: Option<String>,
    pub path: NameKey,
}

impl RouteKey {
    pub fn parse(key: &NameKey) -> Self {
        let with_path = |verb: Option<&str>, path: &str| Self {
            verb: verb.map(str::to_owned),
            path: NameKey::from_shown(path, key.has_holes() && path.contains(HOLE)),
        };
        match key.as_str().split_once(' ') {
            Some(("ANY" | "ALL" | "*" | "", path)) => with_path(None, path),
            Some((verb, path)) if verb.chars().eq([HOLE]) => with_path(None, path),
            Some((verb, path)) if is_verb(verb) => with_path(Some(verb), path),
            _ => with_path(None, key.as_str()),
        }
    }

    /// Whether the path has a parameter that takes any number of segments.
    pub fn is_catch_all(&self) -> bool {
        variants(&self.path).iter().flatten().any(|segment| matches!(segment, Segment::Rest { .. }))
    }

    /// The key as it is stored and shown. Its path starts with a slash, or with a hole.
    pub fn full_key(&self) -> NameKey {
        let mut text = self.verb.as_ref().map_or_else(String::new, |verb| format!("{verb} "));
        let path = without_anchors(self.path.as_str());
        if !path.starts_with(HOLE) {
            text.push('/');
        }
        for character in path.chars() {
            if character != '/' || !text.ends_with('/') {
                text.push(character);
            }
        }
        NameKey::from_shown(text, self.path.has_holes())
    }
}

fn is_verb(word: &str) -> bool {
    let is_capital = |character: char| character.is_ascii_uppercase();
    word.starts_with(is_capital) && word.chars().all(|letter| is_capital(letter) || letter == '-')
}

/// `path` under `prefix`. Either may be a regular expression, whose anchors are dropped.
pub fn join_paths(prefix: &NameKey, path: &NameKey) -> NameKey {
    let unanchored =
        |key: &NameKey| NameKey::from_shown(without_anchors(key.as_str()), key.has_holes());
    let mut joined = unanchored(prefix);
    joined.append(&unanchored(path));
    joined
}

fn without_anchors(path: &str) -> &str {
    let path = path.strip_prefix('^').or(path.strip_prefix("/^")).unwrap_or(path);
    path.strip_suffix('$').or(path.strip_suffix("\\Z")).unwrap_or(path)
}
