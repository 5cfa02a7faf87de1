//! Choosing a command and its arguments for a request in plain words.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::names::{PATH, SYMBOL, TEXT};
use super::remembering::statement_to_keep;
use super::routes::{RULES, Takes};
use crate::commands::framework::Arguments;
use crate::error::Result;
use crate::index::subjects::names::routes_serving;
use crate::index::{Index, lookup};
use crate::lang::{FileClass, classify};
use crate::text::requests::LoggedRequest;
use crate::text::words::{Phrases, code_words, is_common, names};

/// The maximum number of a request's words that are looked up in the index.
const MAX_LOOKED_UP_WORDS: usize = 60;

/// Words with which people ask. They are not the subject, even if some function has their name.
const ASKING_WORDS: &str = "call calls called caller callers change changes test tests show list \
    find use uses used file files function functions method methods class classes code source \
    name path import imports history rename delete remove break breaks run get open read print \
    view see check define defined definition impact make reference references commit commits \
    symbol symbols module chain trace route tree base parent body signature display update edit \
    modify outline depend depends";

/// The words that show which type of memory a request is for. The first type that fits wins.
const MEMORY_TYPE_CUES: [(&str, &[&str]); 3] = [
    ("constraint", &["never", "always", "must", "rule", "constraint"]),
    ("decision", &["decid*", "decision", "agreed", "chose"]),
    ("lesson", &["lesson"]),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    RULES.iter().map(|rule| Regex::new(rule.pattern).expect("the pattern is valid")).collect()
});

pub struct Route {
    pub command: &'static str,
    pub arguments: Arguments,
}

/// A request, and the symbols and paths that it names.
struct Request<'a> {
    text: &'a str,
    /// In the order in which they are written.
    subjects: Vec<&'a str>,
    /// Those that are written as code come first, since they are more likely to be meant.
    likeliest_subjects: Vec<&'a str>,
    /// The HTTP request that it speaks of, such as `GET /orders/42`.
    http_request: Option<String>,
}

pub fn route(index: Index, text: &str) -> Result<Route> {
    if let Some(statement) = statement_to_keep(text) {
        return Ok(route_to_memory(index, text, statement));
    }
    let request = Request::new(index, text)?;
    // A line of a log asks what serves it, whatever other words it has.
    if text.contains(" HTTP/")
        && let Some(arguments) = request.arguments_for(Takes::HttpRequest)
    {
        return Ok(Route { command: "query routes", arguments });
    }
    let shape = request.shape();
    for (rule, pattern) in RULES.iter().zip(PATTERNS.iter()) {
        if pattern.is_match(&shape)
            && let Some(arguments) = request.arguments_for(rule.takes)
        {
            return Ok(Route { command: rule.command, arguments });
        }
    }
    Ok(Route { command: "pack", arguments: arguments([(TEXT, text.into())]) })
}

fn route_to_memory(index: Index, request: &str, statement: &str) -> Route {
    let phrases = Phrases::of(request);
    let cued_type = MEMORY_TYPE_CUES.iter().find(|(_, cues)| phrases.has(cues));
    let memory_type = cued_type.map_or("memory", |(name, _)| name);
    let names_one_symbol =
        |word: &&str| !is_file(word) && lookup::one_definition(index, word).is_ok();
    let symbols: Value = code_words(statement).filter(names_one_symbol).collect();
    Route {
        command: "memory add",
        arguments: arguments([
            (TEXT, statement.into()),
            ("type", memory_type.into()),
            (SYMBOL, symbols),
        ]),
    }
}

impl<'a> Request<'a> {
    /// The subjects are the words that are written as code, and the others that the index knows.
    fn new(index: Index, text: &'a str) -> Result<Self> {
        let written_as_code: Vec<&str> = code_words(text).collect();
        let http_request = http_request_in(index, text)?;
        let mut subjects = Vec::new();
        for (position, word) in names(text).take(MAX_LOOKED_UP_WORDS).enumerate() {
            // The verb of an HTTP request belongs to its path.
            if http_request.as_ref().is_some_and(|request| request.method == Some(word)) {
                continue;
            }
            if written_as_code.contains(&word)
                || (http_request.is_some() && word.starts_with('/'))
                || (!is_ordinary_word(word, position) && lookup::is_known_name(index, word)?)
            {
                subjects.push(word);
            }
        }
        let mut likeliest_subjects = subjects.clone();
        likeliest_subjects.sort_by_key(|subject| !written_as_code.contains(subject));
        let http_request = http_request.map(|request| request.to_string());
        Ok(Self { text, subjects, likeliest_subjects, http_request })
    }

    /// The request as the rules' patterns see it.
    fn shape(&self) -> String {
        let without_apostrophes = self.text.replace("n't", "nt").replace("n’t", "nt");
        let shape_of = |word: &str| {
            if self.subjects.contains(&word) {
                "@".to_owned()
            } else {
                word.to_lowercase().replace(['-', '.', ':', '/'], " ")
            }
        };
        names(&without_apostrophes).map(shape_of).join(" ")
    }

    /// Returns `None` if the request does not name what the command takes.
    fn arguments_for(&self, takes: Takes) -> Option<Arguments> {
        let likeliest = || self.likeliest_subjects.iter().copied();
        let route = self.http_request.as_deref();
        let target = route.or(likeliest().next());
        let file = likeliest().find(|subject| route.is_none() && is_file(subject));
        let symbol = route.or(likeliest().find(|subject| !is_file(subject)));
        Some(match takes {
            Takes::Nothing => Arguments::new(),
            Takes::Request => arguments([(TEXT, self.text.into())]),
            Takes::Symbol => arguments([(SYMBOL, symbol?.into())]),
            Takes::SymbolToShow => {
                arguments([(SYMBOL, vec![symbol?].into()), ("source", true.into())])
            }
            Takes::TwoSymbols => {
                let [first, .., last] = self.subjects[..] else { return None };
                arguments([("from", first.into()), ("to", last.into())])
            }
            Takes::File => arguments([(PATH, file?.into())]),
            Takes::HttpRequest => arguments([(TEXT, route?.into())]),
            Takes::Target => symbol_or_path(target?),
            Takes::OptionalTarget => target.map_or_else(Arguments::new, symbol_or_path),
        })
    }
}

/// The HTTP request in a text. A path without a verb is taken for one only if a route serves it.
fn http_request_in(index: Index, text: &str) -> Result<Option<LoggedRequest>> {
    let Some(request) = LoggedRequest::find_in(text) else { return Ok(None) };
    let is_request = match request.method {
        Some(method) if text.contains(method) => true,
        _ => {
            lookup::path(index, &request.path).is_err() && !routes_serving(index, text)?.is_empty()
        }
    };
    Ok(if is_request { Some(request) } else { None })
}

/// The arguments for a command that is run by its name.
pub fn arguments<const N: usize>(pairs: [(&str, Value); N]) -> Arguments {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn symbol_or_path(subject: &str) -> Arguments {
    let name = if is_file(subject) && !subject.contains(' ') { PATH } else { SYMBOL };
    arguments([(name, subject.into())])
}

/// Whether a word is a part of the sentence. A capital inside the sentence suggests a name.
fn is_ordinary_word(word: &str, position: usize) -> bool {
    let lower_case = word.to_lowercase();
    let is_asking_word = ASKING_WORDS.split(' ').any(|asking| asking == lower_case);
    is_common(&lower_case) || (is_asking_word && (word == lower_case || position == 0))
}

/// Tells `shop/cart.py` and `cart.py` from `Cart.total` and `cart.total`.
fn is_file(name: &str) -> bool {
    let has_known_extension =
        name.contains('.') && !matches!(classify(name), FileClass::Data(None) | FileClass::Script);
    name.contains('/') || (has_known_extension && !name.starts_with(char::is_uppercase))
}
