//! The search for clues, which hands each hit to the recogniser for it.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::files::is_settings_file;
use super::names::{NAME_PARTS, Name};
use super::secret::{Secret, SecretKind};
use super::separators::Assignment;
use super::{assignments, known, private_keys, settings};

/// What a hit of the search may be a part of.
#[derive(Clone, Copy)]
enum Clue {
    Name,
    Token(&'static known::TokenFormat),
    WebToken,
    Url,
    Authorization,
    PrivateKey,
}

struct ClueSearcher {
    automaton: AhoCorasick,
    /// The clue that each of the automaton's patterns stands for.
    clues: Vec<Clue>,
}

/// Each letter case is spelled out, since only a case-sensitive search uses vector instructions.
static SEARCHER: LazyLock<ClueSearcher> = LazyLock::new(|| {
    let mut table = vec![
        ("eyJ", Clue::WebToken),
        ("://", Clue::Url),
        (private_keys::HEADER_START, Clue::PrivateKey),
    ];
    table.extend(known::AUTHORIZATION_SCHEMES.map(|scheme| (scheme, Clue::Authorization)));
    table.extend(known::TOKEN_FORMATS.iter().map(|format| (format.prefix, Clue::Token(format))));
    table.extend(NAME_PARTS.map(|part| (part, Clue::Name)));
    let (patterns, clues): (Vec<&str>, Vec<Clue>) = table.into_iter().unzip();
    let automaton = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(patterns)
        .expect("a few short words fit any automaton");
    ClueSearcher { automaton, clues }
});

/// The credentials in a text, in the order in which they start. They may overlap.
pub fn find(text: &str) -> Vec<Secret> {
    search(text, None)
}

/// The same for the text of the file at `path`. In a settings file, even a plain word after
/// `password:` is a credential, though elsewhere it would be code or prose.
pub fn find_in_file(path: &str, text: &str) -> Vec<Secret> {
    search(text, Some(path))
}

fn search(text: &str, path: Option<&str>) -> Vec<Secret> {
    let is_settings = path.is_some_and(is_settings_file);
    let mut secrets: Vec<Secret> = Vec::new();
    for hit in SEARCHER.automaton.find_iter(text) {
        let clue = SEARCHER.clues[hit.pattern()];
        // A long secret may hold any number of clues, and must not be read again for each.
        if let Some(last) = secrets.last()
            && last.range.contains(&hit.start())
            && (last.kind == SecretKind::KnownShape || matches!(clue, Clue::Name))
        {
            continue;
        }
        let secret = match clue {
            Clue::Name => assignment_at(text, hit.range()).and_then(|assignment| {
                if is_settings && let Some(secret) = settings::secret_in(&assignment) {
                    return Some(secret);
                }
                assignments::secret_in(&assignment)
            }),
            Clue::Token(format) => format.token_at(text, hit.start()),
            Clue::WebToken => known::web_token(text, hit.start()),
            Clue::Url => known::url_password(text, hit.end()),
            Clue::Authorization => known::authorization(text, hit.end()),
            Clue::PrivateKey => {
                let lines = private_keys::encoded_lines(text, hit.start());
                secrets.extend(lines.into_iter().map(Secret::of_known_shape));
                continue;
            }
        };
        if let Some(secret) = secret {
            secrets.push(secret);
        }
    }
    secrets.sort_by_key(|secret| secret.range.start);
    secrets
}

fn assignment_at(text: &str, name_part: Range<usize>) -> Option<Assignment<'_>> {
    Assignment::of(Name::around(text, name_part)?)
}
