//! The lines with which a file brings in the declarations of others, and takes no name from them.

pub enum Reference<'t> {
    /// A file, from the folder of the one that refers to it.
    Path(&'t str),
    /// What an import of this text leads to.
    Module(&'t str),
}

impl<'t> Reference<'t> {
    /// Reads `/// <reference path="…" />` or `/// <reference types="…" />`.
    pub fn in_directive(line: &'t str) -> Option<Self> {
        let attribute = line.strip_prefix("///")?.trim_start().strip_prefix("<reference")?;
        let (key, value) = attribute.split_once('=')?;
        match key.trim() {
            "path" => quoted_start(value).map(Self::Path),
            "types" => quoted_start(value).map(Self::Module),
            _ => None,
        }
    }

    /// Reads such a directive, or `import "…"`.
    pub fn in_line(line: &'t str) -> Option<Self> {
        match line.strip_prefix("import") {
            Some(rest) => quoted_start(rest).map(Self::Module),
            None => Self::in_directive(line),
        }
    }
}

fn quoted_start(text: &str) -> Option<&str> {
    let inside = text.trim_start().strip_prefix(['"', '\''])?;
    inside.split(['"', '\'']).next()
}
