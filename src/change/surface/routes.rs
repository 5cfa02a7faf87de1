//! The routes of one revision, each with the guards that can refuse a request.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::code_text::phrases_of;
use super::guard_evidence;
use super::revision::{Definition, Revision};
use crate::change::symbols::bare_name;
use crate::error::Result;
use crate::lang::is_test;
use crate::link::{Guarded, Lines, NameKey, ROUTE_KIND, RouteKey, Target};

/// The last parts of the paths that must work for a stranger.
const ENTRANCES: [&str; 16] = [
    "login",
    "log in",
    "signin",
    "sign in",
    "signup",
    "sign up",
    "register",
    "logout",
    "health*",
    "livez",
    "readyz",
    "liveness",
    "readiness",
    "ping",
    "robots",
    "favicon",
];
/// Other words in the paths of routes that are open, or that check a secret of their own.
const OPEN_WORDS: [&str; 21] = [
    "webhook*",
    "hook*",
    "callback*",
    "oauth*",
    "oidc",
    "saml",
    "sso",
    "public",
    "well known",
    "forgot*",
    "reset password",
    "password reset",
    "recover*",
    "verify",
    "confirm*",
    "unsubscribe",
    "token",
    "shared",
    "version",
    "manifest",
    "sitemap",
];

pub struct Route {
    /// The method, if it has one, and the whole path.
    pub key: NameKey,
    pub path: String,
    pub line: u32,
    pub handler: Option<Definition>,
    /// Whether it leads to an action that does not exist. Rails's `resources` declares many such.
    pub lacks_action: bool,
    /// The lines of a handler that has no name.
    body: Option<Lines>,
    /// The guards that can refuse a request, the outermost first.
    pub guards: Vec<String>,
    /// The names of all that runs before the handler, whether or not it can refuse.
    pub middleware: BTreeSet<String>,
}

/// The routes outside tests.
pub fn of(revision: &Revision) -> Result<Vec<Route>> {
    let mut names = revision.links.names_of_kind(ROUTE_KIND)?;
    names.retain(|name| !is_test(&name.path));
    let mut handlers = Vec::new();
    for name in &names {
        handlers
            .push(revision.definition(name.declaration.runs.as_ref().and_then(|it| it.symbol))?);
    }
    let declaring_paths = names.iter().map(|name| name.path.as_str());
    let handler_paths = handlers.iter().flatten().map(|handler| handler.path.as_str());
    let guards_of_symbols = SymbolGuards::read(revision, declaring_paths.chain(handler_paths))?;

    let mut verdicts: FxHashMap<(Option<i64>, &str), bool> = FxHashMap::default();
    let mut routes = Vec::new();
    for (name, handler) in names.iter().zip(&handlers) {
        let mut guards = Vec::new();
        let mut middleware = BTreeSet::new();
        let around_handler = handler.iter().flat_map(|handler| guards_of_symbols.around(handler));
        for guard in name.guards.iter().chain(around_handler) {
            let identity = (guard.symbol, guard.written.as_str());
            let refuses = match verdicts.get(&identity) {
                Some(&refuses) => refuses,
                None => {
                    let definition = revision.definition(guard.symbol)?;
                    guard_evidence::refuses(revision, &guard.written, definition.as_ref())?
                }
            };
            verdicts.insert(identity, refuses);
            let guard_name = short_name(&guard.written);
            if middleware.insert(guard_name.to_owned()) && refuses {
                guards.push(guard_name.to_owned());
            }
        }
        routes.push(Route {
            key: name.key.clone(),
            path: name.path.clone(),
            line: name.declaration.place.line,
            handler: handler.clone(),
            lacks_action: handler.is_none() && name.declaration.rule.framework == "rails-routes",
            body: name.declaration.body,
            guards,
            middleware,
        });
    }
    Ok(routes)
}

/// A guard without its qualifier, which differs with the import and with the controller.
fn short_name(written: &str) -> &str {
    if written.contains('(') { written } else { bare_name(written) }
}

/// The guards of handlers and of their classes, by path and qualified name.
struct SymbolGuards(FxHashMap<(String, String), Vec<Target>>);

impl SymbolGuards {
    fn read<'p>(revision: &Revision, paths: impl Iterator<Item = &'p str>) -> Result<Self> {
        let mut guards: FxHashMap<_, Vec<Target>> = FxHashMap::default();
        for path in paths.unique() {
            for guard in &revision.links.matches_of(path)?.guards {
                if let Guarded::Symbol(id) = guard.guarded
                    && let Some(guarded) = revision.definition(Some(id))?
                {
                    let key = (guarded.path, guarded.qualified_name);
                    guards.entry(key).or_default().push(guard.by.clone());
                }
            }
        }
        Ok(Self(guards))
    }

    fn around(&self, handler: &Definition) -> impl Iterator<Item = &Target> {
        let names = [handler.owner(), &handler.qualified_name];
        let keys = names.map(|name| (handler.path.clone(), name.to_owned()));
        keys.into_iter().filter_map(|key| self.0.get(&key)).flatten()
    }
}

impl Route {
    pub fn method(&self) -> Option<String> {
        RouteKey::parse(&self.key).verb
    }

    /// The parts of its path that are no parameters.
    pub fn fixed_segments(&self) -> impl Iterator<Item = &str> {
        let segments = self.key.as_str().split('/').skip(1);
        segments.filter(|segment| !segment.is_empty() && !is_parameter(segment))
    }

    /// Its key without the names of parameters, which no client sees.
    pub fn shape(&self) -> String {
        let segments = self.key.as_str().split('/');
        segments.map(|segment| if is_parameter(segment) { "*" } else { segment }).join("/")
    }

    /// The file and the line of its handler, or else of its declaration.
    pub fn handler_place(&self) -> (&str, u32) {
        match &self.handler {
            Some(handler) => (&handler.path, handler.line),
            None => (&self.path, self.line),
        }
    }

    /// The code of its handler, unless that is outside the repository.
    pub fn handler_code(&self, revision: &Revision) -> Result<Option<String>> {
        if let Some(handler) = &self.handler {
            return guard_evidence::code_with_helpers(revision, handler).map(Some);
        }
        Ok(self.body.map(|body| revision.code_between(&self.path, body.first, body.last)))
    }

    /// Whether it is where a stranger logs in, or where a monitor looks.
    pub fn is_entrance(&self) -> bool {
        let last_segment = self.fixed_segments().last();
        !self.edits() && last_segment.is_some_and(|segment| phrases_of(segment).has(&ENTRANCES))
    }

    pub fn is_normally_open(&self) -> bool {
        let words = phrases_of(&self.fixed_segments().join(" "));
        !self.edits() && (words.has(&ENTRANCES) || words.has(&OPEN_WORDS))
    }

    /// A webhook is called with POST. One is managed with these methods, and that is never open.
    fn edits(&self) -> bool {
        matches!(self.method().as_deref(), Some("PUT" | "PATCH" | "DELETE"))
    }
}

fn is_parameter(segment: &str) -> bool {
    segment.starts_with([':', '{', '<', '[', '*']) && !segment.contains(['.', '('])
}
