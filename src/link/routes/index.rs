//! Finding the routes that serve a request.
//!
//! The routes lie in a tree of their segments, the last one first. One walk then finds both those
//! that match in full, and those that only end as the request does, since its client adds a prefix.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::key::RouteKey;
use super::pattern::{Constraint, Segment, variants};
use super::request::{MAX_SEGMENTS, Request};
use crate::link::name_key::{NameKey, may_be_equal};

/// A route is known by its position among the keys that the index was made of.
pub struct RouteIndex {
    nodes: Vec<Node>,
    routes: Vec<RouteKey>,
}

#[derive(Default)]
struct Node {
    literal_children: FxHashMap<String, usize>,
    other_children: Vec<(Segment, usize)>,
    /// The routes whose first segment leads here.
    routes: Vec<usize>,
}

/// How well a route fits a request. Less is better.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RouteRank {
    extent: Extent,
    /// For each of the request's segments, from the first.
    fits: Vec<Fit>,
    /// How many of the route's first segments the request lacks.
    missing_segments: usize,
    /// How many of the route's open segments took nothing.
    empty_stars: usize,
    has_other_verb: bool,
}

impl RouteRank {
    pub fn is_complete(&self) -> bool {
        self.extent == Extent::Whole
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Whole,
    /// The start of the request or of the route is unknown.
    End,
    /// The route takes every path, as a page for unknown addresses does.
    CatchAll,
}

/// How one segment of a request fits. Literals come before parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Literal,
    Mixed,
    ConstrainedParameter,
    Parameter,
    /// The request's segment is unknown, and so could be this literal.
    Guess,
    Rest,
    Unknown,
}

impl RouteIndex {
    pub fn new<'k>(keys: impl Iterator<Item = &'k NameKey>) -> Self {
        let mut index = Self { nodes: vec![Node::default()], routes: Vec::new() };
        for (position, key) in keys.enumerate() {
            let route = RouteKey::parse(key);
            for segments in variants(&route.path) {
                if segments.len() <= MAX_SEGMENTS {
                    index.insert(segments, position);
                }
            }
            index.routes.push(route);
        }
        index
    }

    fn insert(&mut self, segments: Vec<Segment>, position: usize) {
        let mut current = 0;
        for segment in segments.into_iter().rev() {
            let next_free = self.nodes.len();
            let node = &mut self.nodes[current];
            current = if let Segment::Literal(text) = segment {
                *node.literal_children.entry(text).or_insert(next_free)
            } else if let Some(known) = node.other_children.iter().find(|known| known.0 == segment)
            {
                known.1
            } else {
                node.other_children.push((segment, next_free));
                next_free
            };
            if current == next_free {
                self.nodes.push(Node::default());
            }
        }
        self.nodes[current].routes.push(position);
    }

    /// The routes that serve a request best.
    pub fn find(&self, request: &NameKey) -> Vec<usize> {
        let candidates = self.candidates(request).into_iter();
        let best = candidates.min_set_by(|left, right| left.1.cmp(&right.1));
        best.into_iter().map(|(position, _)| position).collect()
    }

    /// Each route that could serve a request, once, with its best rank. They are in order.
    pub fn candidates(&self, request: &NameKey) -> Vec<(usize, RouteRank)> {
        let Some(request) = Request::parse(request) else { return Vec::new() };
        let mut walk = Walk {
            index: self,
            request: &request,
            fits: Vec::new(),
            empty_stars: 0,
            found: Vec::new(),
        };
        walk.visit(0);
        let mut found = walk.found;
        found.sort_unstable();
        found.dedup_by_key(|(position, _)| *position);
        found
    }
}

struct Walk<'w> {
    index: &'w RouteIndex,
    request: &'w Request,
    /// How the request's segments have fitted so far, from the last.
    fits: Vec<Fit>,
    empty_stars: usize,
    found: Vec<(usize, RouteRank)>,
}

impl Walk<'_> {
    fn visit(&mut self, node_id: usize) {
        let node = &self.index.nodes[node_id];
        let remaining = &self.request.segments[..self.request.segments.len() - self.fits.len()];
        for (segment, child) in &node.other_children {
            let (fit, least) = match segment {
                Segment::Rest { may_be_empty } => (Fit::Rest, usize::from(!may_be_empty)),
                Segment::Unknown => (Fit::Unknown, 0),
                _ => {
                    if let Some(fit) = remaining.last().and_then(|text| fit_of(segment, text)) {
                        self.descend(*child, fit, 1);
                    }
                    continue;
                }
            };
            for count in least..=remaining.len() {
                self.descend(*child, fit, count);
            }
        }

        let Some(text) = remaining.last() else {
            self.accept_routes(node_id, 0);
            return;
        };
        if !text.has_holes() {
            if let Some(&child) = node.literal_children.get(text.as_str()) {
                self.descend(child, Fit::Literal, 1);
            }
            return;
        }
        for (literal, &child) in &node.literal_children {
            if let Some(fit) = fit_of_partly_known(text, literal) {
                self.descend(child, fit, 1);
            }
        }
    }

    fn descend(&mut self, child: usize, fit: Fit, segment_count: usize) {
        let length = self.fits.len();
        self.fits.resize(length + segment_count, fit);
        self.empty_stars += usize::from(segment_count == 0);
        self.visit(child);
        self.empty_stars -= usize::from(segment_count == 0);
        self.fits.truncate(length);
    }

    /// Takes the routes at a node, at which the request is used up, and those that go on from it.
    fn accept_routes(&mut self, node_id: usize, missing_segments: usize) {
        let node = &self.index.nodes[node_id];
        for &position in &node.routes {
            if let Some(rank) = self.rank(&self.index.routes[position], missing_segments) {
                self.found.push((position, rank));
            }
        }
        // A request is taken for the end of a route only if it starts with a word of that route.
        if self.fits.last() != Some(&Fit::Literal) {
            return;
        }
        let other_children = node.other_children.iter().map(|(_, child)| child);
        for &child in node.literal_children.values().chain(other_children) {
            self.accept_routes(child, missing_segments + 1);
        }
    }

    fn rank(&self, route: &RouteKey, missing_segments: usize) -> Option<RouteRank> {
        let has_other_verb = match (self.request.verb.as_deref(), route.verb.as_deref()) {
            (Some(asked), Some(served)) if asked == served => false,
            (None, _) => false,
            (Some(_), None) | (Some("HEAD"), Some("GET")) => true,
            (Some(_), Some(_)) => return None,
        };
        let has_common_text = self.fits.iter().any(|fit| *fit <= Fit::Mixed);
        let is_start_known =
            self.request.is_absolute && missing_segments == 0 && !route.path.has_holes();
        let extent = match (is_start_known, has_common_text) {
            (true, true) => Extent::Whole,
            (false, true) => Extent::End,
            (false, false) => return None,
            (true, false) if self.fits.contains(&Fit::Guess) => return None,
            (true, false) if self.fits.contains(&Fit::Rest) => Extent::CatchAll,
            (true, false) => Extent::Whole,
        };
        let fits = self.fits.iter().rev().copied().collect();
        let empty_stars = self.empty_stars;
        Some(RouteRank { extent, fits, missing_segments, empty_stars, has_other_verb })
    }
}

fn fit_of(segment: &Segment, text: &NameKey) -> Option<Fit> {
    let is_unknown = text.known_parts().all(str::is_empty);
    match segment {
        Segment::Parameter(Constraint::Anything) => Some(Fit::Parameter),
        Segment::Parameter(_) if is_unknown => Some(Fit::Parameter),
        Segment::Parameter(constraint)
            if text.known_parts().all(|part| constraint.accepts(part)) =>
        {
            Some(Fit::ConstrainedParameter)
        }
        Segment::Mixed(_) if is_unknown => Some(Fit::Guess),
        Segment::Mixed(parts) => {
            let route_parts: Vec<&str> = parts.iter().map(String::as_str).collect();
            let request_parts: Vec<&str> = text.known_parts().collect();
            may_be_equal(&route_parts, &request_parts).then_some(Fit::Mixed)
        }
        _ => None,
    }
}

/// How a request's segment that has holes fits a route's literal.
fn fit_of_partly_known(text: &NameKey, literal: &str) -> Option<Fit> {
    let parts: Vec<&str> = text.known_parts().collect();
    // In `users${query}`, the hole is most likely no part of the path.
    if parts == [literal, ""] {
        return Some(Fit::Literal);
    }
    if !may_be_equal(&parts, &[literal]) {
        return None;
    }
    Some(if parts.iter().all(|part| part.is_empty()) { Fit::Guess } else { Fit::Mixed })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::name_key::HOLE;

    fn key(text: &str) -> NameKey {
        NameKey::from_shown(text, text.contains(HOLE))
    }

    /// The routes that serve a request, followed by `?` if that is not certain.
    fn served(routes: &[&str], request: &str) -> String {
        let keys: Vec<NameKey> = routes.iter().map(|route| key(route)).collect();
        let index = RouteIndex::new(keys.iter());
        let request = key(request);
        let names: Vec<&str> = index.find(&request).iter().map(|&found| routes[found]).collect();
        let is_complete = index.candidates(&request).iter().any(|(_, rank)| rank.is_complete());
        let is_certain = names.len() == 1 && is_complete && !request.has_holes();
        let doubt = if is_certain || names.is_empty() { "" } else { "?" };
        format!("{}{doubt}", names.join(" | "))
    }

    #[test]
    fn every_spelling_of_a_parameter_takes_one_segment() {
        for route in [
            "/a/:id",
            r"/a/:id(\d+)",
            "/a/{id}",
            "/a/{id:[0-9]{1,3}}",
            "/a/<int:id>/",
            "/a/[id]",
            r"/a/(?P<id>[^/]+)/?",
            "/a/:id(.:format)",
            "(/:locale)/a/:id",
            r"/a/\d+",
        ] {
            assert_eq!(served(&[route], "GET /a/7?page=2#top"), route);
            assert_eq!(served(&[route], "GET /a/7/8"), "", "{route}");
            assert_eq!(served(&[route], "GET /a"), "", "{route}");
        }
    }

    #[test]
    fn optional_parts_and_stars_take_more_or_fewer() {
        for route in ["/a/:id?", "/a{/:id}", "/a/{id?}", "/a/[[id]]", "/a(/:id)", r"/a/(?:(\d+)/)?"]
        {
            assert_eq!(served(&[route], "/a"), route);
            assert_eq!(served(&[route], "/a/7"), route);
        }
        for route in ["/a/*", "/a/*rest", "/a/<path:p>", "/a/{p...}", "/a/[...p]", "/a/:p(.*)*"] {
            assert_eq!(served(&[route], "/a/b/c"), route);
        }
    }

    #[test]
    fn the_most_specific_route_wins() {
        let routes =
            ["GET /a/{id}", "GET /a/new", "/a/new", "GET /a/<int:n>", "GET /a/{n}.json", "/*"];
        assert_eq!(served(&routes, "GET /a/new"), "GET /a/new");
        assert_eq!(served(&routes, "POST /a/new"), "/a/new");
        assert_eq!(served(&routes, "HEAD /a/7"), "GET /a/<int:n>");
        assert_eq!(served(&routes, "GET /a/x"), "GET /a/{id}");
        assert_eq!(served(&routes, "GET /a/x.json"), "GET /a/{n}.json");
        assert_eq!(served(&routes, "PUT /b"), "/*?");
    }

    #[test]
    fn what_is_unknown_makes_a_match_possible() {
        let routes = ["GET /api/users", "GET /api/users/:id", "GET /api/users/me", "GET …/teams"];
        assert_eq!(served(&routes, "GET /api/users/…"), "GET /api/users/:id?");
        assert_eq!(served(&routes, "GET /api/users…"), "GET /api/users?");
        assert_eq!(served(&routes, "GET …/users/me"), "GET /api/users/me?");
        assert_eq!(served(&routes, "GET /users"), "GET /api/users?");
        assert_eq!(served(&routes, "GET /v2/teams"), "GET …/teams?");
        assert_eq!(served(&routes, "GET /7"), "");
        assert_eq!(served(&routes, "GET …/…"), "");
    }

    #[test]
    fn only_the_applications_own_host_counts() {
        assert_eq!(served(&["/a"], "GET http://localhost:3000/a"), "/a");
        assert_eq!(served(&["/a"], "GET http://LocalHost/a"), "/a");
        assert_eq!(served(&["/a"], "GET http://[::1]/a"), "/a");
        assert_eq!(served(&["/a"], "GET https://…/a"), "/a?");
        for url in
            ["https://api.github.com/a", "//cdn.example.org/a", "mailto:a", "https://….org/a"]
        {
            assert_eq!(served(&["/a"], url), "", "{url}");
        }
    }
}
