//! Reading the URL that a client asks for.

use super::key::RouteKey;
use crate::link::name_key::{HOLE, NameKey};

/// No route has more segments than this.
pub const MAX_SEGMENTS: usize = 32;

/// The hosts under which an application is reached while it is developed or tested.
const LOCAL_HOSTS: [&str; 7] =
    ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "testserver", "test", "www.example.com"];

/// A request to the application itself, without its query and its fragment.
pub struct Request {
    pub verb: Option<String>,
    pub segments: Vec<NameKey>,
    /// Whether the path starts at the root, and not at a base URL or the current page.
    pub is_absolute: bool,
}

impl Request {
    /// It is `None` for a request that no route of the repository can serve.
    pub fn parse(key: &NameKey) -> Option<Self> {
        let RouteKey { verb, path } = RouteKey::parse(key);
        let has_holes = path.has_holes();
        let path = local_path(path.as_str())?;
        let is_absolute = path.starts_with('/');
        let path = path.strip_prefix(HOLE).unwrap_or(path);

        let mut segments = Vec::new();
        for text in path.split('/').filter(|text| !matches!(*text, "" | "." | "..")) {
            segments.push(NameKey::from_shown(text, has_holes && text.contains(HOLE)));
        }
        let says_nothing = !is_absolute && segments.is_empty();
        if says_nothing || segments.len() > MAX_SEGMENTS {
            return None;
        }
        Some(Self { verb, segments, is_absolute })
    }
}

/// Whether a request names a host or a scheme that is not the application's.
pub fn is_for_another_host(key: &NameKey) -> bool {
    local_path(RouteKey::parse(key).path.as_str()).is_none()
}

/// The path of a URL, unless the URL leads elsewhere.
fn local_path(url: &str) -> Option<&str> {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let first_segment = url.split('/').next().unwrap_or(url);
    let after_scheme = match first_segment.split_once(':') {
        Some((_, "")) => url[first_segment.len()..].strip_prefix("//")?,
        // As in `mailto:team@example.org`.
        Some((scheme, _)) if !scheme.contains(HOLE) => return None,
        _ => match url.strip_prefix("//") {
            Some(after_scheme) => after_scheme,
            None => return Some(url),
        },
    };
    let (authority, path) =
        after_scheme.split_at(after_scheme.find('/').unwrap_or(after_scheme.len()));
    let host = match authority.rsplit_once(':') {
        // The colons in `[::1]` start no port.
        Some((host, port)) if !port.ends_with(']') => host,
        _ => authority,
    };
    if host.chars().eq([HOLE]) {
        // The hole may hold the start of the path too.
        return Some(path.trim_start_matches('/'));
    }
    if !LOCAL_HOSTS.iter().any(|local| local.eq_ignore_ascii_case(host)) {
        return None;
    }
    Some(if path.is_empty() { "/" } else { path })
}
