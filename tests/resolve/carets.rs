//! Runs every `fixtures/resolve/<language>/*.txt`.

use crate::support::carets::{check_fixtures, false_claims};
use crate::support::project::{Project, assert_has, listing, source_path};

#[test]
fn every_caret_holds_however_the_files_arrive() {
    let languages = listing(source_path("fixtures/resolve"));
    check_fixtures(languages.into_iter().flat_map(listing).collect());
}

#[test]
fn a_wrong_type_caret_fails() {
    let failures_for = |claim: &str| {
        let source =
            format!("class Cart: ...\ndef f(cart: Cart):\n  print(cart)\n#       ^ {claim}\n");
        let files = [("app.py".to_owned(), source)];
        false_claims(&Project::with(&files), &files).join("\n")
    };
    assert_eq!(failures_for("type Cart"), "");
    assert_has(&failures_for("type Till"), r#"expected `type Till`, found {"type Cart"}"#);
    assert_has(&failures_for("type unknown"), "expected `type unknown`");
}
