//! Runs every `fixtures/frameworks/*.txt`.

use crate::support::carets::{check_fixtures, false_claims};
use crate::support::project::{Project, assert_has, listing, source_path};

#[test]
fn every_caret_of_a_framework_holds_however_the_files_arrive() {
    check_fixtures(listing(source_path("fixtures/frameworks")));
}

#[test]
fn a_route_that_no_caret_claims_fails() {
    let routes = "get '/a'\n# ^ route GET /a; nothing\nget '/b'\n";
    let files = [("config/routes.rb".to_owned(), routes.to_owned())];
    let failures = false_claims(&Project::with(&files), &files).join("\n");
    assert_has(&failures, "config/routes.rb:3: no caret claims `route GET /b`");
    assert_has(&failures, "expected `nothing`");
    assert!(!failures.contains("expected `route"));
}
