//! The credentials on one line, by how they were recognised, for a caller that weighs each.

use super::known::TOKEN_FORMATS;
use super::private_keys;
use super::search::find;
use super::secret::{Secret, SecretKind};

pub enum Credential<'l> {
    /// A token that starts with its issuer's prefix.
    Issued(&'l str),
    /// A private key or its first line, a web token, or the value of an `Authorization` header.
    Encoded,
    /// The password in `user:password@host`.
    InUrl(&'l str),
    /// What is assigned to a name such as `password`, which starts at the character with the index
    /// `name_column`. A string comes with its opening quote.
    Named { name_column: usize, value: &'l str },
}

pub fn credentials_on(line: &str) -> Vec<Credential<'_>> {
    if private_keys::ends_with_header(line) {
        return vec![Credential::Encoded];
    }
    find(line).into_iter().map(|secret| classify(line, secret)).collect()
}

fn classify(line: &str, Secret { range, kind }: Secret) -> Credential<'_> {
    let value = &line[range.clone()];
    let named = |name_start: usize, value| Credential::Named {
        name_column: line[..name_start].chars().count(),
        value,
    };
    match kind {
        SecretKind::Quoted { name_start } => named(name_start, &line[range.start - 1..range.end]),
        SecretKind::Unquoted { name_start } => named(name_start, value),
        SecretKind::KnownShape => {
            if TOKEN_FORMATS.iter().any(|format| value.starts_with(format.prefix)) {
                Credential::Issued(value)
            } else if line[range.end..].starts_with('@') {
                Credential::InUrl(value)
            } else {
                Credential::Encoded
            }
        }
    }
}
