//! Plain `http://` addresses that code connects to.
//!
//! Most such addresses are never requested: they name an XML namespace or a schema, or stand in
//! prose. So an address counts only if it is a whole string, and is requested or named as a server.

use std::net::Ipv4Addr;

use super::added_lines::AddedLine;
use crate::text::pattern::{Pattern, pattern};

/// These domains are local, or are reserved for examples.
const HARMLESS_DOMAINS: [&str; 11] = [
    "localhost",
    "example.com",
    "example.org",
    "example.net",
    "example",
    "test",
    "local",
    "internal",
    "lan",
    "svc",
    "invalid",
];

/// A string that starts with an address, after the call or the name that it is given to.
static ENDPOINT: Pattern = pattern!(
    r#"(?i)(?:(?:\b(?:get|post|put|patch|delete|head|fetch|axios|open|connect|parse|ur[il])"#,
    r#"|request|urlopen|get_contents|url|client)\s*\(\s*(?:["']\w+["']\s*,\s*)?"#,
    r#"|\b(?<name>\w*(?:url|endpoint|host|server|api)|src)["']?\s*(?::\s*&?\w+\s*)?(?::?=>?|:)\s*)"#,
    r#"[a-z$@]?["'`](?<address>http://(?:[^/@\s"'`]*@)?"#,
    r#"(?<host>[a-z0-9-]+(?:\.[a-z0-9-]+)+)[^\s"'`]*)"#,
);
/// What shows, in an address or in the name that it is given to, that it only identifies something.
static IDENTIFIER: Pattern = pattern!(
    r"(?i)schema|namespace|xmlns|(?:^|[\W_])(?:ns|dtds?|xsd)(?:$|[\W_])|\bw3\.org|\bpurl\.org|#$"
);

/// Whether a line has the address of a server that is reached without encryption.
pub fn has_unencrypted_endpoint(line: &AddedLine) -> bool {
    if !line.strings.contains("http://") {
        return false;
    }
    ENDPOINT.captures_iter(line.text).any(|endpoint| {
        let name = endpoint.name("name").map_or("", |name| name.as_str());
        line.strings.contains(&endpoint["host"])
            && !IDENTIFIER.is_match(name)
            && !IDENTIFIER.is_match(&endpoint["address"])
            && !is_harmless_host(&endpoint["host"])
    })
}

fn is_harmless_host(host: &str) -> bool {
    if let Ok(ip) = host.parse::<Ipv4Addr>() {
        return ip.is_loopback() || ip.is_unspecified() || ip.is_private() || ip.is_link_local();
    }
    let host = host.to_lowercase();
    let mut subdomains = HARMLESS_DOMAINS.iter().filter_map(|domain| host.strip_suffix(domain));
    subdomains.any(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}
