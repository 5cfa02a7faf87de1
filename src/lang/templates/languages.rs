//! The languages of templates, and of pages that have no code.

use super::{django, erb, go, markup};
use crate::lang::dialect::Dialect;
use crate::lang::go::GO;
use crate::lang::language::Language;
use crate::lang::python::PYTHON;
use crate::lang::ruby::RUBY;

pub static LANGUAGES: [&Language; 4] = [&DJANGO, &ERB, &GO_TEMPLATE, &HTML];

/// Django's language and Jinja, which differ too little to be told apart by their text.
pub static DJANGO: Language = Language {
    name: "django",
    extensions: &["jinja", "jinja2", "j2", "djhtml"],
    interpreters: &[],
    read: |_, text| Ok(django::read(text)),
    grammar: None,
    dialect: PYTHON.dialect,
};

static ERB: Language = Language {
    name: "erb",
    extensions: &["erb"],
    interpreters: &[],
    read: |_, text| erb::read(text),
    grammar: None,
    dialect: RUBY.dialect,
};

pub static GO_TEMPLATE: Language = Language {
    name: "gotemplate",
    extensions: &["gohtml", "gotmpl", "tmpl"],
    interpreters: &[],
    read: |_, text| Ok(go::read(text)),
    grammar: None,
    dialect: GO.dialect,
};

pub static HTML: Language = Language {
    name: "html",
    extensions: &["html", "htm"],
    interpreters: &[],
    read: |_, text| Ok(markup::read_page(text)),
    grammar: None,
    dialect: &HTML_DIALECT,
};

static HTML_DIALECT: Dialect = Dialect::plain("html");

/// The names under which rules know a template of this dialect. Every template has markup, and only
/// that of ERB has the code of its dialect.
pub fn template_names(dialect: &Dialect) -> Vec<&'static str> {
    let mut names = vec![HTML.name];
    let own = [&DJANGO, &ERB, &GO_TEMPLATE].into_iter().filter(|it| it.dialect.is(dialect));
    names.extend(own.map(|language| language.name));
    if ERB.dialect.is(dialect) {
        names.push(dialect.name);
    }
    names
}
