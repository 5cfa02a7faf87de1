//! Routes, templates and other names, as the subjects and the steps of every kind of question.

use std::fs;

use serde_json::Value;

use crate::change::verify::edit_hook;
use crate::support::project::{Project, assert_has, column, plain, sections, source_path};

/// The application that the cases of `verify` change.
pub fn application() -> Project {
    let mut files =
        sections(&fs::read_to_string(source_path("fixtures/verify/links.txt")).unwrap());
    files.retain(|(name, _)| !name.starts_with("case "));
    Project::with(&files).committed()
}

fn places(answer: &Value) -> Vec<String> {
    let place = |row: &Value| format!("{}:{}", plain(&row["path"]), plain(&row["line"]));
    answer["rows"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_request_is_found_however_a_log_writes_it() {
    let application = application();
    for request in [
        "/orders/42",
        "GET /orders/42?full=1",
        "get /orders/42",
        "https://shop.example.com:8443/orders/42#top",
        r#"10.0.0.7 - - [02/Jan/2026:10:00] "GET /orders/42 HTTP/1.1" 200 5 "http://a/cart""#,
        r#"Started GET "/orders/42" for 127.0.0.1"#,
        r#"/srv/app.py:9 method=GET path="/orders/4%202" status=200"#,
        r#"{"path":"/orders/42","method":"GET"}"#,
    ] {
        let answer = application.json(&["query", "routes", request]);
        assert_eq!(column(&answer, "handler"), ["order_page"], "{request}");
    }
    let recent = application.json(&["query", "routes", "GET /orders/recent"]);
    assert_eq!(column(&recent, "handler"), ["recent_orders"]);
    assert_eq!(application.json(&["query", "routes", "/orders"])["total"], 2);
    assert_eq!(application.json(&["query", "routes", "GET /nowhere/1"])["total"], 0);
    assert_has(&application.text(&["query", "routes", "/orders/42"]), "(guards: signed_in)");
}

#[test]
fn names_are_listed_apart_from_definitions() {
    let application = application();
    application.write("shop/mail.py", "import tiny\ntiny.variable('MAIL_PORT')\n");
    assert_eq!(
        application.text(&["query", "names", "mail", "--kind", "env"]),
        "env\n  MAIL_HOST shop/urls.py:8: uses 1\n  \
         MAIL_PORT shop/mail.py:2 (not declared): uses 1\n"
    );
    assert_eq!(application.json(&["query", "symbols", "MAIL_HOST"])["total"], 0);
    assert_eq!(application.json(&["query", "outline", "shop/urls.py"])["total"], 0);
    let num_symbols = application.sql("SELECT count(*) FROM symbols");
    assert_eq!([plain(&application.json(&["status"])["symbols"])], num_symbols[..]);
    assert_eq!(places(&application.json(&["query", "usages", "MAIL_PORT"])), ["shop/mail.py:2"]);
}

#[test]
fn a_key_is_not_called_absent_where_no_translations_were_read() {
    let code = "import i18next from 'i18next';\ni18next.t('korb.titel');\n";
    let german = r#"{"korb": {"titel": "Korb"}}"#;
    let project = Project::with(&[("cart.js", code), ("locales/de.json", german)]).committed();
    assert_has(&project.text(&["query", "names"]), "(no translations were read)");
    assert_has(&project.text(&["show", "korb.titel"]), "not in the translations that were read");

    project.write("locales/de.json", r#"{"korb": {"kopf": "Korb"}}"#);
    assert_has(&project.text(&["verify"]), "CHECK cart.js:2 still has the key `korb.titel`");

    project.write("locales/en.json", r#"{"korb": {"kopf": "Cart"}}"#);
    assert_has(&project.text(&["query", "names"]), "korb.titel cart.js:2 (not declared)");
}

#[test]
fn a_name_is_a_subject() {
    let application = application();
    let usages = application.json(&["query", "usages", "MAIL_HOST"]);
    assert_eq!(places(&usages), ["shop/urls.py:8", "shop/views.py:23"]);
    assert_eq!(column(&usages, "kind"), ["declaration", "uses"]);
    assert_eq!(usages["rows"][1]["rule"], "tiny: variable");

    assert_eq!(places(&application.json(&["query", "callers", "/orders/7"])), ["shop/client.py:9"]);
    for template in ["shop/cart.page", "template:shop/cart.page", "pages/shop/cart.page"] {
        let dependents = application.json(&["query", "dependents", template]);
        assert_eq!(places(&dependents), ["shop/views.py:19"], "{template}");
        let tests = application.json(&["query", "tests", template]);
        assert_eq!(column(&tests, "name"), ["test_cart"], "{template}");
    }
    let by_other_name = application.json(&["query", "usages", "/help/returns"]);
    assert_eq!(places(&by_other_name), ["shop/urls.py:7", "shop/client.py:18"]);
    let card = application.text(&["show", "GET /orders/7"]);
    assert_has(&card, "runs order_page shop/views.py:12");
    assert_has(&application.text(&["show", "/cart"]), "show_cart shop/client.py:13");
    assert_has(&application.text(&["show", "/cart", "--source"]), "def cart_page");
    assert_has(&application.error(&["query", "usages", "MAIL_HOTS"]), "env:MAIL_HOST");

    application.write("shop/settings.py", "MAIL_HOST = 'localhost'\n");
    assert_has(&application.text(&["query", "usages", "MAIL_HOST"]), "`env:MAIL_HOST`");
    assert_eq!(application.json(&["query", "usages", "env:MAIL_HOST"])["total"], 2);
}

#[test]
fn questions_about_code_follow_links() {
    let application = application();
    assert_eq!(
        places(&application.json(&["query", "callers", "cart_page"])),
        ["shop/client.py:13", "tests/test_cart.py:5", "shop/urls.py:6"]
    );
    assert_eq!(places(&application.json(&["query", "usages", "cart_page"])), ["shop/urls.py:6"]);
    let callees = application.json(&["query", "callees", "cart_page"]);
    assert_eq!(column(&callees, "callee"), ["send_receipt", "shop/cart.page"]);
    let path = application.json(&["query", "path", "test_cart", "shop/cart.page"]);
    assert_eq!(column(&path, "callee"), ["/cart", "cart_page", "shop/cart.page"]);
    let impact = application.json(&["query", "impact", "signed_in"]);
    assert!(column(&impact, "dependent").contains(&"show_order".to_owned()));
    assert!(!application.text(&["query", "dead"]).contains("load"));

    let brief = application.text(&["pack", "order_page"]);
    assert_has(&brief, "route /orders/{id}");
    assert_has(&brief, "template shop/order.page");
}

#[test]
fn a_link_through_a_computed_name_is_possible() {
    let application = application();
    let source = "import tiny\ndef any_page():\n    tiny.render(f'shop/c{input()}.page')\n";
    application.write("shop/any.py", source);
    let callers = application.json(&["query", "callers", "shop/cart.page"]);
    assert_eq!(places(&callers), ["shop/views.py:19", "shop/any.py:3"]);
    assert_eq!(column(&callers, "certainty"), ["certain", "possible"]);
    let links = application.sql("SELECT certainty FROM links WHERE path = 'shop/any.py'");
    assert_eq!(links, ["possible"]);
}

#[test]
fn verify_says_what_became_of_a_name() {
    let application = application();
    application.replace("shop/urls.py", "name=\"cart\"", "name=\"basket\"");
    application.replace("shop/urls.py", "tiny.route(\"/orders/{id}\"", "print(\"\"");
    let answer = application.run(&["verify"]).stdout;
    assert_has(&answer, "uses the URL name `cart`, which was renamed to `basket` (shop/urls.py:6)");
    assert_has(&answer, "requests GET /orders/…");
}

#[test]
fn a_memory_goes_stale_with_its_name() {
    let application = application();
    application.remember("constraint", "The cart is public", &["--symbol", "GET /cart"]);
    let states = || application.sql("SELECT state FROM anchors");
    assert_eq!(states(), ["current"]);
    assert_has(&application.text(&["show", "/cart"]), "The cart is public");
    assert_has(&application.text(&["memory", "about", "cart_page"]), "The cart is public");
    application.replace("shop/views.py", "later(send_receipt, 1)", "later(send_receipt, 2)");
    assert_has(&application.text(&["verify"]), "on /cart: The cart is public");
    application.replace("shop/urls.py", "\"/cart\"", "\"/basket\"");
    assert_eq!(states(), ["gone"]);
    application.replace("shop/urls.py", "\"/basket\"", "\"/cart\"");
    assert_eq!(states(), ["current"]);
}

#[test]
fn a_rename_changes_the_strings_that_name_a_symbol_and_no_others() {
    let application = application();
    let other = "import tiny\nclass Other:\n    tiny.before('load')\n    def load(self): ...\n";
    application.write("shop/other.py", other);
    let answer = application.json(&["rename", "Account.load", "fetch", "--write"]);
    assert_eq!(answer["unproved"].as_array().unwrap().len(), 0, "{answer}");
    assert_eq!(application.read("shop/other.py"), other);
    assert_has(&application.read("shop/views.py"), "tiny.before(\"fetch\")");
    application.text(&["rename", "help_page", "topic_page", "--write"]);
    assert_has(&application.read("shop/urls.py"), "views.topic_page, name=\"help_page\"");
    assert_has(&application.text(&["verify"]), "GO:");
}

#[test]
fn a_name_is_renamed_only_if_every_place_spells_it() {
    let application = application();
    application.text(&["rename", "url:cart", "basket", "--write"]);
    assert_has(&application.read("shop/urls.py"), "\"/cart\", views.cart_page, name=\"basket\"");
    assert_has(&application.read("shop/client.py"), "address(\"basket\")");
    assert_has(&application.text(&["verify"]), "GO:");

    assert_has(&application.error(&["rename", "url:basket", "recent"]), "taken at shop/urls.py:4");
    assert_has(&application.error(&["rename", "url:basket", "a\"b"]), "cannot be written");
    assert_has(&application.error(&["rename", "shop/cart.page", "x.page"]), "not written as a");
}

#[test]
fn the_hook_tells_of_a_name_that_an_edit_took_away() {
    let application = application();
    application.text(&["index"]);
    application.replace("shop/urls.py", "name=\"cart\"", "name=\"basket\"");
    let told = edit_hook(&application, "shop/urls.py", &[]);
    assert_has(&told, "shop/client.py:14 uses the URL name `cart`");
}
