//! Routes and listeners that an annotation above a function declares, as in Flask, FastAPI,
//! Django, NestJS, Spring and actix.
//!
//! Annotations are read as text, since each grammar gives them another structure.

use super::endpoint::{Endpoint, EndpointRole};
use super::strings::{QUOTES, quoted_strings};
use super::verbs::{ANY_VERB, DEFAULT_VERB, parse_verb, verbs_in};
use crate::facts::{Symbol, SymbolKind};
use crate::lang::annotations::subject_line;
use crate::lang::syntax::Node;

/// The annotations for routes, besides those that are named after a verb.
const ROUTE_ANNOTATIONS: [&str; 6] =
    ["route", "api_route", "websocket", "Controller", "RequestMapping", "Sse"];
const LISTENER_ANNOTATIONS: [&str; 7] = [
    "on",
    "OnEvent",
    "SubscribeMessage",
    "EventPattern",
    "MessagePattern",
    "KafkaListener",
    "RabbitListener",
];
/// Django's annotation for a function that listens to signals.
const SIGNAL_ANNOTATION: &str = "receiver";
/// The names under which an annotation may be given its paths or its channels.
const PATH_ARGUMENTS: [&str; 5] = ["value", "path", "rule", "topics", "queues"];
/// Only this much of an annotation's arguments is read.
const MAX_ARGUMENTS_BYTES: usize = 2000;

/// `@receiver.name(arguments)` or `#[name(arguments)]`
pub struct EndpointAnnotation {
    line: u32,
    /// The line on which the annotated definition starts.
    subject_line: u32,
    /// The `app` of `@app.get`. It is empty if there is none.
    receiver: String,
    name: String,
    /// All the text after the opening parenthesis.
    arguments: String,
}

/// An annotation, with the symbol that it stands above.
struct AnnotatedSymbol<'a> {
    annotation: &'a EndpointAnnotation,
    symbol: &'a Symbol,
}

pub fn find_endpoints(annotations: &[EndpointAnnotation], outline: &[Symbol]) -> Vec<Endpoint> {
    let mut classes = Vec::new();
    let mut functions = Vec::new();
    for annotation in annotations {
        let Some(symbol) = annotation.subject_in(outline) else { continue };
        if matches!(symbol.kind, SymbolKind::Class | SymbolKind::Interface) {
            classes.push(AnnotatedSymbol { annotation, symbol });
        } else {
            functions.push(AnnotatedSymbol { annotation, symbol });
        }
    }

    let mut endpoints = Vec::new();
    for function in &functions {
        let annotation = function.annotation;
        if annotation.name == SIGNAL_ANNOTATION {
            endpoints.extend(function.listeners(annotation.signals()));
        } else if LISTENER_ANNOTATIONS.contains(&annotation.name.as_str()) {
            endpoints.extend(function.listeners(annotation.paths()));
        } else {
            let controller = classes.iter().rfind(|class| class.contains(function));
            endpoints.extend(function.routes(controller.map(|class| class.annotation)));
        }
    }
    endpoints
}

impl AnnotatedSymbol<'_> {
    fn contains(&self, other: &Self) -> bool {
        (self.symbol.line..=self.symbol.end_line).contains(&other.symbol.line)
    }

    /// An endpoint that this function handles.
    fn endpoint(&self, role: EndpointRole, path: &str) -> Endpoint {
        Endpoint {
            target: Some(self.symbol.name.clone()),
            target_line: self.symbol.line,
            ..Endpoint::new(role, self.annotation.line, path)
        }
    }

    fn listeners(&self, channels: Vec<&str>) -> impl Iterator<Item = Endpoint> {
        channels.into_iter().map(|channel| self.endpoint(EndpointRole::Listens, channel))
    }

    /// The routes of this function. `controller` is the annotation of the class around it.
    fn routes(&self, controller: Option<&EndpointAnnotation>) -> Vec<Endpoint> {
        let prefix = match controller.and_then(|controller| controller.paths().first().copied()) {
            Some(path) => format!("/{}", path.trim_matches('/')),
            None => String::new(),
        };
        let mut routes = Vec::new();
        for path in self.annotation.route_paths(controller) {
            let separator = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
            let full_path = format!("{prefix}{separator}{path}");
            for verb in self.annotation.verbs() {
                routes.push(Endpoint {
                    router: self.router_name().to_owned(),
                    verb: verb.to_owned(),
                    ..self.endpoint(EndpointRole::Route, &full_path)
                });
            }
        }
        routes
    }

    /// The `app` of `@app.get`. A function with no such receiver is its own router, since actix
    /// mounts a handler by its name. The `actix_web:` left of `#[actix_web::get]` is no receiver.
    fn router_name(&self) -> &str {
        let receiver = &self.annotation.receiver;
        if receiver.is_empty() || receiver.ends_with(':') { &self.symbol.name } else { receiver }
    }
}

impl EndpointAnnotation {
    /// Returns `None` if the annotation has nothing to do with routes or channels.
    pub fn parse(node: Node) -> Option<Self> {
        let text = node.text().strip_prefix('@').or_else(|| node.text().strip_prefix("#["))?;
        let (path, arguments) = text.split_once('(').unwrap_or((text.trim_end_matches(']'), ""));
        let path = path.trim();
        let (qualifier, name) = path.rsplit_once(['.', ':']).unwrap_or(("", path));
        let is_relevant = verb_in_name(name).is_some()
            || ROUTE_ANNOTATIONS.contains(&name)
            || LISTENER_ANNOTATIONS.contains(&name)
            || name == SIGNAL_ANNOTATION;
        if !is_relevant {
            return None;
        }
        Some(Self {
            line: node.line(),
            subject_line: subject_line(node),
            receiver: after_last_dot(qualifier).to_owned(),
            name: name.to_owned(),
            arguments: arguments[..arguments.floor_char_boundary(MAX_ARGUMENTS_BYTES)].to_owned(),
        })
    }

    /// The annotated symbol. Its name is a line further down if its return type has its own line.
    fn subject_in<'o>(&self, outline: &'o [Symbol]) -> Option<&'o Symbol> {
        let lines = self.subject_line..=self.subject_line + 1;
        let candidates =
            outline.iter().filter(|symbol| symbol.is_listed() && lines.contains(&symbol.line));
        candidates.min_by_key(|symbol| symbol.line)
    }

    /// All the text that follows `name =` or `name:` in the arguments.
    fn named_argument(&self, name: &str) -> Option<&str> {
        for (offset, _) in self.arguments.match_indices(name) {
            let before = &self.arguments[..offset];
            let after = &self.arguments[offset + name.len()..];
            let starts_word = before.is_empty() || before.ends_with([' ', ',', '{', '\n', '\t']);
            if starts_word && let Some(value) = after.trim_start().strip_prefix(['=', ':']) {
                return Some(value);
            }
        }
        None
    }

    /// The string or the list of strings that the annotation is given, by name or else first.
    fn paths(&self) -> Vec<&str> {
        let named = PATH_ARGUMENTS.iter().find_map(|name| self.named_argument(name));
        let value = named.unwrap_or(&self.arguments).trim_start();
        if let Some(list) = value.strip_prefix(['{', '['])
            && list.trim_start().starts_with(['"', '\''])
        {
            return quoted_strings(up_to_closing_bracket(list)).collect();
        }
        // A Python string may have a prefix, as in `r"/items"`.
        let is_string = value.trim_start_matches(['r', 'f']).starts_with(QUOTES);
        if is_string { quoted_strings(value).take(1).collect() } else { Vec::new() }
    }

    /// The paths of a route's annotation. There are none if it turns out not to be a route.
    fn route_paths(&self, controller: Option<&Self>) -> Vec<&str> {
        let mut paths = self.paths();
        // NestJS and Spring annotate the methods of a class, with names that start with a capital.
        let is_class_based = self.name.starts_with(char::is_uppercase);
        if !is_class_based {
            // `@mock.patch("shop.cart")` is not a route.
            paths.retain(|path| path.is_empty() || path.starts_with('/'));
            return paths;
        }
        // A name such as `@Get` is a route only in a controller, while `@GetMapping` always is one.
        if controller.is_none() && !self.name.ends_with("Mapping") {
            return Vec::new();
        }
        if paths.is_empty() {
            paths.push("");
        }
        paths
    }

    /// The verbs that the arguments list, or else the one that the name implies.
    fn verbs(&self) -> Vec<&'static str> {
        if let Some(value) = self.named_argument("methods").or(self.named_argument("method")) {
            let list_length = value.find([']', '}', ')']).unwrap_or(value.len());
            let verbs = verbs_in(&value[..list_length]);
            if !verbs.is_empty() {
                return verbs;
            }
        }
        let implied_verb = match self.name.as_str() {
            "websocket" => "WEBSOCKET",
            "RequestMapping" => ANY_VERB,
            name => verb_in_name(name).unwrap_or(DEFAULT_VERB),
        };
        vec![implied_verb]
    }

    /// The signals of `@receiver(post_save, sender=Order)` or `@receiver([saved, deleted])`.
    fn signals(&self) -> Vec<&str> {
        let positional_length = self.arguments.find(['=', ')']).unwrap_or(self.arguments.len());
        let is_list = self.arguments.starts_with('[');
        let mut signals = Vec::new();
        for item in self.arguments[..positional_length].split(',') {
            if !item.trim().starts_with("sender") {
                signals.push(after_last_dot(item.trim_matches([' ', '[', ']'])));
            }
            if !is_list {
                break;
            }
        }
        signals
    }
}

/// The verb of a name such as `get`, `Post` or `PutMapping`.
fn verb_in_name(name: &str) -> Option<&'static str> {
    parse_verb(name.trim_end_matches("Mapping"))
}

fn after_last_dot(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, name)| name)
}

/// The text before the first closing bracket that is not inside a string.
fn up_to_closing_bracket(list: &str) -> &str {
    let mut open_quote = None;
    for (offset, character) in list.char_indices() {
        match (open_quote, character) {
            (None, '}' | ']') => return &list[..offset],
            (None, _) if QUOTES.contains(&character) => open_quote = Some(character),
            (Some(quote), _) if character == quote => open_quote = None,
            _ => {}
        }
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_paths_ends_at_its_bracket_even_if_a_path_has_an_apostrophe() {
        let annotation = EndpointAnnotation {
            line: 1,
            subject_line: 2,
            receiver: String::new(),
            name: "GetMapping".to_owned(),
            arguments: r#"value = {"/what's-new", "/news/{id}"}, produces = "text/html")"#.into(),
        };
        assert_eq!(annotation.paths(), ["/what's-new", "/news/{id}"]);
    }
}
