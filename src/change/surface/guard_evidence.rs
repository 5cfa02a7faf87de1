//! Whether something that runs before a handler keeps strangers out.
//!
//! Most middleware only logs, parses or loads. The repository's own is judged by its code, and a
//! library's by the words of its name.

use super::code_text::phrases_of;
use super::revision::{Definition, Revision};
use crate::change::symbols::bare_name;
use crate::error::Result;
use crate::text::pattern::{Pattern, pattern};
use crate::text::whole_words;

/// The words for who is asking.
const IDENTITY_WORDS: [&str; 17] = [
    "auth",
    "authenticat*",
    "authn",
    "oauth*",
    "login",
    "logged in",
    "signed in",
    "jwt",
    "bearer",
    "api key",
    "apikey",
    "token",
    "current user",
    "require user",
    "require session",
    "protect*",
    "secured",
];
/// The words for what they may do.
const PRIVILEGE_WORDS: [&str; 13] = [
    "admin*",
    "authoriz*",
    "authoris*",
    "authz",
    "permission*",
    "role*",
    "staff",
    "superuser",
    "moderator",
    "owner",
    "acl",
    "rbac",
    "passes test",
];
/// The words of a guard that lets strangers in, or that refuses for another reason.
const LENIENT_WORDS: [&str; 17] = [
    "optional*",
    "loose",
    "try",
    "maybe",
    "skip",
    "anonymous",
    "guest",
    "public",
    "allow any",
    "permit all",
    "unauthenticated",
    "not required",
    "redirect if",
    "throttl*",
    "limit*",
    "ratelimit*",
    "cors",
];
const DEMANDING_WORDS: [&str; 4] = ["require*", "ensure*", "must", "only"];

/// How far helpers in a guard's file are followed.
const MAX_HELPER_DEPTH: usize = 2;
const MAX_HELPERS: usize = 20;

/// An answer that says that the client has no right to ask.
static REFUSAL: Pattern = pattern!(
    r"(?i)(?:^|\D)40[13](?:\D|$)|unauthori[sz]ed|forbidden|(?:permission|access)_?denied",
    r"|not_?auth(?:enticated|ori[sz]ed)|redirect\w*[^\n]*(?:log_?in|sign_?in|new_session)",
);
/// Any way to end a request early, or to leave that to another guard.
static INTERRUPTION: Pattern = pattern!(
    r"(?i)\b(?:raise|throw|abort\w*|redirect\w*|head|halt|return\s+false|http\.Error)\b",
    r"|can_?activate|has_(?:object_)?permission|\bnext\(\s*\w|auth\w*\(|_required\b|_test\(",
);
/// Code that asks who the client is, or what it may do.
static ACCESS_CHECK: Pattern = pattern!(
    r"(?i)\b(?:authori[sz]e|authenticate|(?:has|check|require|verify|ensure|assert)_?",
    r"(?:perm|role|access|auth|admin|user|login|token|signature|session))\w*",
    r"|\bis_?(?:authenticated|admin|staff|superuser)\b",
);

/// Whether a guard plausibly refuses clients that lack a right. `written` is how a route names it.
pub fn refuses(revision: &Revision, written: &str, guard: Option<&Definition>) -> Result<bool> {
    let own_words = phrases_of(bare_name(written));
    if own_words.has(&LENIENT_WORDS) {
        return Ok(false);
    }
    let words = phrases_of(written);
    let is_about_access = words.has(&IDENTITY_WORDS) || words.has(&PRIVILEGE_WORDS);
    if is_about_access && own_words.has(&DEMANDING_WORDS) {
        return Ok(true);
    }
    let Some(guard) = guard else {
        // A qualifier says little, since `auth.validate` may only check a form.
        return Ok(sounds_like_guard(bare_name(written)));
    };
    // The guard's own name is taken out, so that only what its code does can match.
    let code = code_with_helpers(revision, guard)?.replacen(guard.name(), "", 1);
    Ok(REFUSAL.is_match(&code) || (is_about_access && INTERRUPTION.is_match(&code)))
}

/// Whether a guard's name says that it asks for more than being logged in.
pub fn asks_for_privilege(written: &str) -> bool {
    phrases_of(written).has(&PRIVILEGE_WORDS)
}

/// Whether a name, of which nothing else is known, sounds like that of a guard.
pub fn sounds_like_guard(name: &str) -> bool {
    let words = phrases_of(name);
    let is_about_access = words.has(&IDENTITY_WORDS) || words.has(&PRIVILEGE_WORDS);
    is_about_access && !words.has(&LENIENT_WORDS)
}

/// Whether a guard's name says that any client who is logged in may pass.
pub fn asks_only_for_identity(written: &str) -> bool {
    phrases_of(written).has(&IDENTITY_WORDS) && !asks_for_privilege(written)
}

/// How many times a handler's own code checks access or refuses it.
pub fn count_checks(code: &str) -> usize {
    REFUSAL.find_iter(code).count() + ACCESS_CHECK.find_iter(code).count()
}

/// A definition's code, and that of the definitions in its file that it names.
pub fn code_with_helpers(revision: &Revision, definition: &Definition) -> Result<String> {
    let mut code = revision.code_of(definition);
    let mut others = revision.definitions_in(&definition.path)?;
    others.retain(|other| other.end_line < definition.line || other.line > definition.end_line);
    for _ in 0..MAX_HELPER_DEPTH {
        let is_named = |other: &mut Definition| whole_words(&code, other.name()).next().is_some();
        let helpers: Vec<Definition> = others.extract_if(.., is_named).take(MAX_HELPERS).collect();
        code.extend(helpers.iter().map(|helper| revision.code_of(helper)));
    }
    Ok(code)
}
