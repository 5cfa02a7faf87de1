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
