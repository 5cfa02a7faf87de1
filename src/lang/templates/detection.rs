//! Tells which language a template is written in. Many share the extension of what they produce.

use std::sync::LazyLock;

use regex::Regex;

use super::languages::{DJANGO, GO_TEMPLATE, HTML};
use crate::lang::language::Language;
use crate::lang::origin::{Origin, origin};
use crate::lang::word_list::{is_among_ignoring_case, is_under};
use crate::text::paths::extension_of;

const TEMPLATE_FOLDERS: &str = "templates jinja2";
const BUILT_PAGE_FOLDERS: &str = "\
    doc docs apidocs javadoc doxygen _build _site coverage htmlcov reports testdata";
const PAGE_EXTENSIONS: &str = "html htm";
/// The formats besides HTML that a folder of templates holds. YAML is left out, because such
/// folders in pipelines and charts hold settings.
const OUTPUT_EXTENSIONS: &str = "txt text xml json eml email csv ics rss atom";

/// The start of an action that is valid only in Go: a field, a variable or a keyword.
static GO_ACTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u) \{\{ -? \s* (?:
          \. [A-Za-z] | \. \s* -? \}\} | /\*
        | (?: define | template | block ) \s+ "
        | (?: range | with | if ) \s+ [$(]
        | \w+ \s+ \. [A-Za-z]
        | end \s* -? \}\}
    )"#;
    Regex::new(pattern).expect("a built-in pattern is valid")
});

/// The language of a file that has the extension of a data format, and is read all the same.
pub fn language_of_path(path: &str) -> Option<&'static Language> {
    let extension = extension_of(path);
    if is_among_ignoring_case(extension, PAGE_EXTENSIONS) {
        return if is_built_page(path) { None } else { Some(&HTML) };
    }
    let is_output_format = is_among_ignoring_case(extension, OUTPUT_EXTENSIONS);
    if is_output_format && is_under(path, TEMPLATE_FOLDERS) { Some(&DJANGO) } else { None }
}

/// Whether a page is a part of a manual or a report, of which a tool may have written thousands.
fn is_built_page(path: &str) -> bool {
    let is_copy_or_output = matches!(origin(path, ""), Origin::Vendored | Origin::Generated);
    (is_copy_or_output || is_under(path, BUILT_PAGE_FOLDERS)) && !is_under(path, TEMPLATE_FOLDERS)
}

/// The language of a file whose name says what it produces, and not how.
pub fn language_of_text(path: &str, text: &str) -> Option<&'static Language> {
    language_of_path(path)?;
    if text.contains("{%") {
        return Some(&DJANGO);
    }
    if !text.contains("{{") {
        return None;
    }
    if GO_ACTION.is_match(text) {
        return Some(&GO_TEMPLATE);
    }
    // Elsewhere, braces alone are more often those of Angular, Vue or Handlebars.
    if is_under(path, TEMPLATE_FOLDERS) { Some(&DJANGO) } else { None }
}
