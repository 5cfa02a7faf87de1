//! When a request that is partly computed still certainly meant one route.

use itertools::{EitherOrBoth, Itertools};

use crate::index::overlay_links::{LinkedKind, LinkedUse, Name};
use crate::link::{HOLE, RouteKey};

/// Whether a request, such as `GET /orders/…`, is computed just where its route has parameters.
/// It then fits that route, and no other that is left, whatever its values are.
pub fn computes_only_parameters(old: &LinkedUse, before: &LinkedKind, after: &LinkedKind) -> bool {
    let [position] = old.names[..] else { return false };
    let route = &before.names[position].key;
    let request = RouteKey::parse(&old.key).path;
    let path = request.as_str().split(['?', '#']).next().unwrap_or_default();
    if !old.used.is_certain || route.has_holes() || !path.starts_with('/') {
        return false;
    }
    // A value at the end may have slashes of its own, and so lead to a longer route.
    if let Some(start) = path.strip_suffix(HOLE) {
        let is_longer = |name: &Name| RouteKey::parse(&name.key).path.as_str().starts_with(start);
        if after.names.iter().any(is_longer) {
            return false;
        }
    }
    let route = RouteKey::parse(route).path;
    let fits = |pair| match pair {
        EitherOrBoth::Both(requested, declared) if requested == declared => true,
        EitherOrBoth::Both(requested, declared) => is_value_of(requested, declared),
        _ => false,
    };
    let requested = path.trim_matches('/').split('/');
    requested.zip_longest(route.as_str().trim_matches('/').split('/')).all(fits)
}

/// Whether a segment of a request is one computed value, and that of a route is a parameter.
fn is_value_of(requested: &str, declared: &str) -> bool {
    requested.chars().eq([HOLE]) && declared.starts_with(['{', '<', ':', '['])
}
