//! How each family of languages writes its comments and strings.

use crate::lang::detect::{FileClass, classify};
use crate::lang::word_list::is_among;
use crate::text::paths::file_name;

#[derive(PartialEq)]
pub struct CodeStyle {
    /// What opens a comment that runs to the end of its line.
    pub line_comments: &'static [&'static str],
    /// What opens and what closes each kind of block comment.
    pub block_comments: &'static [(&'static str, &'static str)],
    /// The quotes whose strings may go on over several lines.
    pub long_quotes: &'static [&'static str],
    /// Whether `:name` is a string, as a Ruby symbol is.
    pub has_symbols: bool,
}

const C_BLOCK_COMMENT: (&str, &str) = ("/*", "*/");
pub const LIKE_C: CodeStyle = CodeStyle {
    line_comments: &["//"],
    block_comments: &[C_BLOCK_COMMENT],
    long_quotes: &["\"\"\"", "`"],
    has_symbols: false,
};
const LIKE_SHELL: CodeStyle =
    CodeStyle { line_comments: &["#"], block_comments: &[], long_quotes: &[], has_symbols: false };
const LIKE_PYTHON: CodeStyle = CodeStyle { long_quotes: &["\"\"\"", "'''"], ..LIKE_SHELL };
pub const LIKE_RUBY: CodeStyle =
    CodeStyle { block_comments: &[("=begin", "\n=end")], has_symbols: true, ..LIKE_PYTHON };
const LIKE_PHP: CodeStyle = CodeStyle { line_comments: &["//", "# "], ..LIKE_C };
const LIKE_SQL: CodeStyle = CodeStyle {
    line_comments: &["--"],
    block_comments: &[C_BLOCK_COMMENT, ("--[[", "]]"), ("{-", "-}")],
    ..LIKE_SHELL
};
const LIKE_INI: CodeStyle = CodeStyle { line_comments: &["#", ";"], ..LIKE_SHELL };
const LIKE_ERLANG: CodeStyle = CodeStyle { line_comments: &["%"], ..LIKE_SHELL };
const LIKE_ML: CodeStyle =
    CodeStyle { line_comments: &["//"], block_comments: &[("(*", "*)")], ..LIKE_SHELL };
const LIKE_BASIC: CodeStyle =
    CodeStyle { line_comments: &["'", "REM ", "rem ", ":: "], ..LIKE_SHELL };
/// The templates that have indentation in place of tags.
pub const LIKE_HAML: CodeStyle = CodeStyle { line_comments: &["//", "-#", "/ "], ..LIKE_RUBY };
/// A guess, for a file of no known format.
pub const UNKNOWN: CodeStyle = CodeStyle { line_comments: &["#", "//"], ..LIKE_SHELL };

/// Each style, with the names of its languages and the extensions of its data formats.
static STYLES: [(&CodeStyle, &str); 11] = [
    (
        &LIKE_C,
        "c cpp objc csharp java kotlin scala groovy swift go rust zig dart javascript \
         typescript solidity proto css scss less sass stylus prisma thrift d apex glsl hlsl \
         wgsl verilog systemverilog json jsonc json5",
    ),
    (
        &LIKE_SHELL,
        "bash zsh fish make cmake dockerfile perl r powershell yaml yml env properties conf",
    ),
    (&LIKE_PYTHON, "python cython starlark julia nim graphql toml gdscript"),
    (&LIKE_RUBY, "ruby crystal elixir jbuilder"),
    (&LIKE_PHP, "php hcl nix jsonnet"),
    (&LIKE_SQL, "sql plsql lua luau haskell elm purescript ada vhdl"),
    (&LIKE_INI, "ini cfg service clojure commonlisp elisp scheme racket asm"),
    (&LIKE_ERLANG, "erlang matlab prolog latex"),
    (&LIKE_ML, "ocaml fsharp pascal sml"),
    (&LIKE_BASIC, "vb vba vbscript basic batch"),
    (&LIKE_HAML, "haml slim pug jade"),
];

/// The style of the file at `path`, if its format is known.
pub fn style_of(path: &str) -> Option<&'static CodeStyle> {
    // A name without a dot, such as `env`, is taken as an extension.
    let extension = file_name(path).rsplit('.').next()?.to_ascii_lowercase();
    let format = match classify(path) {
        FileClass::Source(language) if !language.is_template() => language.name,
        _ => &extension,
    };
    let (style, _) = STYLES.iter().find(|(_, formats)| is_among(format, formats))?;
    Some(style)
}
