//! Decides which files the default build takes: that for Linux on amd64, with cgo.

use crate::lang::conditions;
use crate::lang::platform::is_other_platform;
use crate::lang::syntax::Node;
use crate::text::paths::file_name;

pub fn is_in_default_build(path: &str, root: Node) -> bool {
    if is_named_for_other_platform(path) {
        return false;
    }
    let Some(constraint) = build_constraint(root) else { return true };
    conditions::holds(&constraint, &|tag| Some(i64::from(is_default_tag(tag))))
}

/// `file_windows.go`, `file_arm64_test.go` or `file_windows_amd64.go`
pub fn is_named_for_other_platform(path: &str) -> bool {
    let stem = file_name(path).trim_end_matches(".go").trim_end_matches("_test");
    let Some((_, suffixes)) = stem.split_once('_') else { return false };
    let mut suffixes = suffixes.rsplit('_');
    let platform = match suffixes.next() {
        Some("amd64") => suffixes.next(),
        last => last,
    };
    platform.is_some_and(is_other_platform)
}

/// The condition in the comments at the top of a file, in the syntax of `//go:build`.
fn build_constraint(root: Node) -> Option<String> {
    let comment_after = |prefix: &str| {
        let mut comments = root.all_children().take_while(|node| node.is_comment());
        comments.find_map(|comment| comment.text().strip_prefix(prefix))
    };
    if let Some(constraint) = comment_after("//go:build ") {
        return Some(constraint.to_owned());
    }
    // In the older syntax, a space means "or" and a comma means "and".
    let constraint = comment_after("// +build ")?;
    Some(constraint.trim().replace(' ', "||").replace(',', "&&"))
}

fn is_default_tag(tag: &str) -> bool {
    let is_go_version = tag.starts_with("go1");
    is_go_version || matches!(tag, "linux" | "unix" | "amd64" | "cgo" | "gc")
}
