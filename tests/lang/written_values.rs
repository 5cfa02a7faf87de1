//! The values and annotations that the class-based languages and Rust keep for rule files.

use crate::support::project::{Project, assert_has};

fn assert_facts_have(path: &str, source: &str, expected: &[&str]) {
    let facts = Project::with(&[(path, source)]).text(&["debug", "facts", path]);
    for text in expected {
        assert_has(&facts, text);
    }
}

#[test]
fn ruby_has_symbols_word_lists_hashes_and_interpolation() {
    let source = r##"
VERBS = %i[get post].freeze
OPTIONS = { to: "a#b", "k" => [1, *VERBS] }
PATH = "/users/#{VERBS}\t" + 'it\'s'
get "old" => "pages#show", as: :page
ENV["HOME"] = true ? "a" : "b"
"##;
    let expected = [
        r#"OPTIONS = {"to": "a#b", "k": ["1", ...VERBS]}"#,
        r#"PATH = (("/users/" + VERBS + "\t") + "it's")"#,
        r#"VERBS = ["get", "post"]"#,
        r#"(...{"old": "pages#show"}, as="page")"#,
        r#"ENV["HOME"] = ("a" | "b")"#,
    ];
    assert_facts_have("routes.rb", source, &expected);
}

#[test]
fn go_has_typed_constants_and_composite_literals() {
    let source = r#"package shop
const base string = "/api" + `\raw`
var server = Server{Addr: base, Names: []string{"a", ""}}
var pages = map[string]Page{"home": {Path: "/"}}
func f() { base += "/v1" }
"#;
    let expected = [
        r#"= ("/api" + "\\raw")"#,
        r#"Server(Addr=base, Names=["a", ""])"#,
        r#"pages = {"home": {"Path": "/"}}"#,
        r#"base = (base + "/v1")"#,
    ];
    assert_facts_have("shop.go", source, &expected);
}

#[test]
fn java_annotates_classes_fields_methods_and_parameters() {
    let source = r#"
@Table(names = {"a", Names.B}, index = @Index("c"))
class Cart {
    @Id static final String KEY = "cart\n";
    @Get("/x") void show(@Param("id") long id) {}
}"#;
    let expected = [
        r#"Table(names=["a", Names.B], index="#,
        r#"Index("c")) on Cart"#,
        "@Id on KEY",
        r#"= "cart\n""#,
        r#"Get("/x") on show"#,
        r#"Param("id") on id"#,
    ];
    assert_facts_have("Cart.java", source, &expected);
}

#[test]
fn kotlin_has_templates_and_the_annotations_of_abstract_functions_and_parameters() {
    let source = r#"
val path = "\$a/$base/${cart.id}"
val sum = "/a" + suffix()
interface Api {
    @Get(value = ["a", "b"]) fun all()
    fun one(@Param("id") id: Int) {}
}"#;
    let expected = [
        r#"path = ("$a/" + base + "/" + "#,
        r#"sum = ("/a" + suffix())"#,
        r#"Get(value=["a", "b"]) on all"#,
        r#"Param("id") on id"#,
    ];
    assert_facts_have("Api.kt", source, &expected);
}

#[test]
fn csharp_has_attributes_and_every_kind_of_string() {
    let source = r#"
[Route("a", Name = nameof(Cart.Show), order: 1)]
class Cart {
    [Key] const string Path = @"c:\""x" + $"{{id}}/{Other:n}";
    void Show([FromBody] int id) { Go(new { action = "Show", id }, new[] { "a" }); }
}"#;
    let expected = [
        r#"("a", Name="Show", order="1") on Cart"#,
        r#"= ("c:\\\"x" + ("{id}/" + Other))"#,
        " on Path",
        " on id",
        r#"Go({"action": "Show", "id": id}, ["a"])"#,
    ];
    assert_facts_have("Cart.cs", source, &expected);
}

#[test]
fn php_has_attributes_and_arrays_with_and_without_keys() {
    let source = r#"<?php
class Cart {
    const RULES = ['id' => 'required', 'extra', ...MORE];
    #[Route('/a\'s', methods: ['GET'])]
    function show(#[Id] $id) { view("cart.$id" . '\n'); }
}"#;
    let expected = [
        r#"RULES = {"id": "required", "0": "extra", ...MORE}"#,
        r#"Route("/a's", methods=["GET"]) on show"#,
        " on $id",
        r#"view((("cart." + $id) + "\\n"))"#,
    ];
    assert_facts_have("cart.php", source, &expected);
}

#[test]
fn rust_has_attributes_constants_and_formatting_macros() {
    let source = r##"
const BASE: &str = r#"/a"b"#;
#[inline]
#[web::route("/x", method = "GET", method = "PUT")]
fn show(id: u32) {
    let path = format!("{BASE}/{{id}}/{:>3}", id);
    let names = vec!["a", env!("HOME")];
}"##;
    let expected = [
        r#"= "/a\"b""#,
        r#"@web.route("/x", method=["GET", "PUT"]) on show"#,
        r#"path = (BASE + "/{" + "id}" + "/" + id)"#,
        r#"names = ["a", "#,
        r#"call env("HOME")"#,
    ];
    assert_facts_have("lib.rs", source, &expected);
}
