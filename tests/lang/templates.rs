//! Reading templates. What their tags lead to is tested with the frameworks.

use crate::support::project::Project;

#[test]
fn a_template_is_told_by_its_name_its_folder_and_its_text() {
    let project = Project::with(&[
        ("a/cart.html", "{% if cart %}{% endif %}"),
        ("a/list.html", "{{ range .Items }}{{ end }}"),
        ("a/plain.html", "<p>{{ cart.total }}</p>"),
        ("a/show.html.erb", "<%= total %>"),
        ("docs/index.html", "<a href=\"other.html\">"),
        ("notes.txt", "{% if cart %}"),
        ("templates/mail.txt", "Dear {{ name }}"),
    ]);
    let languages = "SELECT path || ' ' || language FROM files WHERE lines ORDER BY path";
    let expected = [
        "a/cart.html django",
        "a/list.html gotemplate",
        "a/plain.html html",
        "a/show.html.erb erb",
        "templates/mail.txt django",
    ];
    assert_eq!(project.sql(languages), expected);
}

#[test]
fn blocks_macros_and_definitions_are_symbols_unless_they_are_commented_out() {
    let page = "{% block main-text %}\n{% block inner %}{% endblock %}\n{% endblock %}\n\
                {# {% block old %} #}{% comment %}{% block older %}{% endcomment %}\n\
                {%- macro field(name,\n  size=1) -%}\n{% endmacro %}\n\
                {% verbatim %}{% block shown %}{% endverbatim %}";
    let layout = "{{ define \"page\" }}\n{{ if .Open }}\n{{ end }}\n{{ end }}\n\
                  {{/* {{ define \"old\" }} */}}";
    let project = Project::with(&[("a.html", page), ("b.gohtml", layout)]);
    let symbols = "SELECT name || ' ' || kind || ' ' || line || '-' || end_line FROM symbols \
                   ORDER BY path, line";
    let expected =
        ["main-text section 1-3", "inner section 2-2", "field macro 5-7", "page section 1-4"];
    assert_eq!(project.sql(symbols), expected);
}

#[test]
fn the_code_in_erb_is_resolved_at_its_own_columns() {
    let model = "class Cart\n  def self.open; new; end\n  def total; end\nend\n";
    let view = "<%# Cart.open %><% if true # Cart.open %>\n\
                <p>é</p><%= Cart.open.total -%><% end %>\n<%% Cart.open %>\n";
    for text in [view.to_owned(), format!("\u{feff}{}", view.replace('\n', "\r\n"))] {
        let project = Project::with(&[("cart.rb", model), ("show.html.erb", &text)]);
        let edges = "SELECT name || ' ' || line || ':' || column FROM edge JOIN file \
                     ON file.id = file_id WHERE path LIKE '%.erb' AND target_id ORDER BY column";
        assert_eq!(project.sql(edges), ["Cart 2:13", "open 2:18", "total 2:23"]);
        assert!(project.sql("SELECT path FROM files WHERE partial IS NOT NULL").is_empty());
    }
}

#[test]
fn a_template_past_a_limit_is_read_in_part_and_says_so() {
    let project = Project::with(&[
        ("deep.html", "{% block a %}\n".repeat(500)),
        ("long.gohtml", "{{ .A }}\n".repeat(60_000)),
        ("open.html", "{% if a %}{{ ((( {# <a href=\" \n".repeat(10_000)),
    ]);
    let partial = "SELECT path || ': ' || partial FROM files WHERE partial NOT NULL ORDER BY path";
    let expected = [
        "deep.html: nested more than 100 deep at line 101",
        "long.gohtml: more than 50000 pieces of code at line 50001",
    ];
    assert_eq!(project.sql(partial), expected);
}
