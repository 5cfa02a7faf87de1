//! Credentials in text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub const REDACTED: &str = "[redacted]";

/// In each, the one group is the secret.
const PATTERNS: [&str; 6] = [
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\z))",
    r"(?-u:\b)((?:AKIA|ASIA)[0-9A-Z]{16}|AIza[0-9A-Za-z_-]{35}|(?:gh[opsur]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[abprs]-|sk-|[sr]k_live_|[sr]k_test_)[0-9A-Za-z_-]{16,})",
    r"(?-u:\b)(eyJ[0-9A-Za-z_-]{8,}\.[0-9A-Za-z_-]{8,}\.[0-9A-Za-z_-]{8,})",
    r"://[^ \t\n/:@]*:([^ \t\n/@]+)@",
    r"(?i-u:bearer|authorization: basic) +([0-9A-Za-z._~+/=-]{16,})",
    r#"(?i-u:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[_ -]?key)["']? *(?:[:=]| is) *("[^"\n]{6,}"|'[^'\n]{6,}'|[^ \t\r\n"',;]{6,})"#,
];
/// The patterns whose match may as well be a word or some code.
const DOUBTFUL: [usize; 3] = [1, 4, 5];

/// The pattern that knows a credential only by the name before it.
const NAMED: usize = 5;

static COMPILED: LazyLock<Vec<Regex>> =
    LazyLock::new(|| PATTERNS.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect());

fn is_secret(pattern: usize, value: &str) -> bool {
    !is_placeholder(value) && (!DOUBTFUL.contains(&pattern) || is_random(value))
}

/// Whether a line has something that only a credential looks like.
pub fn has_credential(line: &str) -> bool {
    // Code that reads keys has the first line of one, but goes on after it.
    let counts = |pattern, value: &str| {
        is_secret(pattern, value)
            && (pattern != 0 || value.trim_end().ends_with("-----") || value.len() > 100)
    };
    COMPILED
        .iter()
        .enumerate()
        .take(NAMED)
        .any(|(index, pattern)| pattern.captures_iter(line).any(|found| counts(index, &found[1])))
}

/// Each value that a line gives to a name such as `password`, with the character at which that name starts.
pub fn named_credentials(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = COMPILED.get(NAMED).into_iter().flat_map(|pattern| pattern.captures_iter(line));
    found
        .filter_map(|found| Some((line[..found.get_match().start()].chars().count(), found.get(1)?.as_str())))
        .filter(|(_, value)| is_secret(NAMED, value))
}

/// The text with each credential replaced. It is borrowed if there was none.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut result = Cow::Borrowed(text);
    for (index, pattern) in COMPILED.iter().enumerate() {
        let replaced = pattern.replace_all(&result, |found: &Captures| {
            let (whole, secret) = (&found[0], &found[1]);
            match whole.rsplit_once(secret).filter(|_| is_secret(index, secret)) {
                Some((before, after)) => [before, REDACTED, after].concat(),
                None => whole.to_owned(),
            }
        });
        if replaced != result {
            result = Cow::Owned(replaced.into_owned());
        }
    }
    result
}

/// The text with the body of each private key blanked out. Every line and every quote stays where it is.
pub fn without_private_keys(text: Cow<'_, str>) -> Cow<'_, str> {
    static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PATTERNS[0]).ok());
    // Not the `n` of an escaped line ending.
    static ENCODED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(\\[nr])?[0-9A-Za-z+/=]{40,}").ok());
    if memchr::memmem::find(text.as_bytes(), b"PRIVATE KEY").is_none() {
        return text;
    }
    let (Some(key), Some(encoded)) = (&*KEY, &*ENCODED) else { return text };
    let blanked = |block: &Captures| encoded.replace_all(&block[0], format!("${{1}}{REDACTED}")).into_owned();
    key.replace_all(&text, blanked).into_owned().into()
}

/// Whether a file of this name is there to hold credentials.
pub fn is_secret_file(name: &str) -> bool {
    const NAMES: [&str; 16] = [
        ".envrc",
        ".netrc",
        "_netrc",
        ".npmrc",
        ".pypirc",
        ".pgpass",
        ".htpasswd",
        ".git-credentials",
        "credentials.json",
        "secrets.json",
        "secrets.yaml",
        "secrets.yml",
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
    ];
    const EXTENSIONS: [&str; 9] = ["env", "pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore"];
    let is_among = |list: &[&str], word: &str| list.iter().any(|item| item.eq_ignore_ascii_case(word));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_environment = name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(".env."));
    is_among(&NAMES, name)
        || is_among(&EXTENSIONS, extension)
        || is_environment && !is_among(&["example", "sample", "template"], extension)
}

/// `$TOKEN`, `{password}` and `<key>` only say where a secret goes.
fn is_placeholder(value: &str) -> bool {
    value.trim_start_matches(['"', '\'']).starts_with(['$', '{', '<', '%', '*', '['])
}

/// Quoted text without spaces, or letters mixed with digits, but no call and no lookup.
fn is_random(value: &str) -> bool {
    let is_quoted = value.starts_with(['"', '\'']);
    let is_mixed = value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    let is_long_and_cased = value.len() >= 20
        && value.chars().filter(char::is_ascii_uppercase).count() > 5
        && value.contains(char::is_lowercase);
    (is_quoted && !value.contains(' ') || is_mixed || is_long_and_cased)
        && (is_quoted || !value.contains(['(', '[', '<']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_the_words_around_them_stay() {
        let key = ["AKIA", "ABCDEFGH12345678"].concat();
        let cases = [
            (format!("use {key} here"), "use [redacted] here"),
            (format!("ghp_{}", "a1".repeat(18)), "[redacted]"),
            (format!("eyJ{0}.{0}.{0} expired", "abcd1234"), "[redacted] expired"),
            ("postgres://app:app@db/shop".into(), "postgres://app:[redacted]@db/shop"),
            ("Authorization: Bearer abcdef0123456789abcdef".into(), "Authorization: Bearer [redacted]"),
            ("DB_PASSWORD=hunter22 works".into(), "DB_PASSWORD=[redacted] works"),
            ("the password is hunter22".into(), "the password is [redacted]"),
            (r#"{"api_key": "abcdefgh"}"#.into(), r#"{"api_key": [redacted]}"#),
            (
                "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nrest".into(),
                "[redacted]\nrest",
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(&text), expected);
            assert!(matches!(redact(expected), Cow::Borrowed(_)), "{expected}");
        }
    }

    #[test]
    fn talk_of_credentials_is_none() {
        for text in [
            "the token is refreshed daily",
            "token = sha256(seed)",
            "password: ${DB_PASSWORD_2}",
            "task-runner-for-the-nightly-build",
            "sk-learn-style-estimators",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
