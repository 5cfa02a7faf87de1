//! The two formats in XML: Cobertura's and JaCoCo's.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use crate::change::coverage::report::{Format, Report};
use crate::error::Result;
use crate::text::paths::child;
use crate::text::pattern::{Pattern, pattern};

/// The parser takes stack for each level, and no report has nearly so many.
const MAX_DEPTH: usize = 40;

/// Matches a comment, character data, an instruction or a tag.
static MARKUP: Pattern = pattern!(
    r"(?s)<!--.*?(-->|$)|<!\[CDATA\[.*?(\]\]>|$)|<\?.*?(\?>|$)|",
    r#"<([^<>"']|"[^"<]*"|'[^'<]*')*>"#,
);

/// It is `None` if the text is some other kind of XML.
pub fn read(text: &str) -> Result<Option<Report>> {
    let mut tags = MARKUP.find_iter(text).map(|markup| markup.as_str());
    let root = tags.find(|tag| !tag.starts_with("<!") && !tag.starts_with("<?")).unwrap_or("");
    let format = match root.split([' ', '\n', '\t', '/', '>']).next() {
        Some("<coverage") => Format::Cobertura,
        Some("<report") => Format::Jacoco,
        _ => return Ok(None),
    };
    if text.contains("<!ENTITY") || is_too_deep(text) {
        return Err(format.damaged("it declares entities, or its elements nest too deeply"));
    }
    // Both formats name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text, options).map_err(|cause| format.damaged(cause))?;
    let root = document.root_element();
    if format == Format::Jacoco {
        return read_jacoco(root).map(Some);
    }
    // Clover's reports have a root of the same name.
    if children(root, "packages").next().is_none() {
        return Ok(None);
    }
    read_cobertura(root).map(Some)
}

fn is_too_deep(text: &str) -> bool {
    let mut depth = 0_usize;
    for tag in MARKUP.find_iter(text).map(|markup| markup.as_str()) {
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with("<!") && !tag.starts_with("<?") && !tag.ends_with("/>") {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
    }
    false
}

fn read_cobertura(root: Node) -> Result<Report> {
    let format = Format::Cobertura;
    let mut report = Report::new(format);
    for source in children(root, "sources").flat_map(|sources| children(sources, "source")) {
        report.source_folders.extend(source.text().map(|text| text.trim().replace('\\', "/")));
    }
    for class in root.descendants().filter(|node| node.has_tag_name("class")) {
        let file = report.file(&attribute::<String>(class, "filename", format)?);
        for line in children(class, "lines").flat_map(|lines| children(lines, "line")) {
            let hits: f64 = attribute(line, "hits", format)?;
            file.add_line(attribute(line, "number", format)?, hits > 0.0);
        }
    }
    Ok(report)
}

fn read_jacoco(root: Node) -> Result<Report> {
    let format = Format::Jacoco;
    let mut report = Report::new(format);
    for package in root.descendants().filter(|node| node.has_tag_name("package")) {
        let folder: String = attribute(package, "name", format)?;
        for source in children(package, "sourcefile") {
            let file = report.file(&child(&folder, &attribute::<String>(source, "name", format)?));
            for line in children(source, "line") {
                let covered_instructions: u64 = attribute(line, "ci", format)?;
                file.add_line(attribute(line, "nr", format)?, covered_instructions > 0);
            }
        }
    }
    Ok(report)
}

fn children<'d, 't>(node: Node<'d, 't>, name: &'static str) -> impl Iterator<Item = Node<'d, 't>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn attribute<T: FromStr>(node: Node, name: &str, format: Format) -> Result<T> {
    node.attribute(name).and_then(|value| value.trim().parse().ok()).ok_or_else(|| {
        let line = node.document().text_pos_at(node.range().start).row;
        format.damaged(format!("line {line} has no valid `{name}`"))
    })
}
