//! Rewrites valid TypeScript that the grammar rejects into text that it accepts.

use crate::lang::repair::Overwrites;

/// The search for the `>` that closes a list of type parameters gives up after this much text.
const MAX_TYPE_PARAMETERS_BYTES: usize = 2000;

static OVERWRITES: Overwrites = Overwrites::new(&[
    // The variance in `interface Box<in out T>` is blanked.
    (r"[<,]\s*(?:/\*[^/]*\*/\s*)?(in\s+out|in|out)\s+[A-Z_]", b' '),
    // So are the `type` in `export type *` and the `override` in `abstract override`.
    (r"\bexport\s+(type)\s*\*", b' '),
    (r"\babstract\s+(override)\s", b' '),
    // A property called `in` or `instanceof` looks like an operator if no semicolon comes first.
    (r"(?m)^\s*(i)(?:n|nstanceof)\??:", b'_'),
    // The import in `import("m").Box<T>`, `import("m").Item[]` and `f<typeof import("m")>()`
    // becomes an identifier.
    (r#"\b(import\(["'][^"'\n]*["']\))(?:\.[\w$]+)+[<\[]"#, b'_'),
    (r#"\btypeof\s+(import\(["'][^"'\n]*["']\))\s*>"#, b'_'),
]);

/// Always returns false, since the grammar is at fault in each of these cases. See `Repair`.
pub fn repair(text: &mut [u8]) -> bool {
    OVERWRITES.apply(text);
    separate_generic_signatures(text);
    false
}

/// Puts a semicolon in the indentation of each call signature that starts with `<T>`. Without one,
/// the grammar reads `<T>` as the arguments of the type on the line before.
fn separate_generic_signatures(text: &mut [u8]) {
    let mut line_start = 0;
    let mut follows_type = false;
    while line_start < text.len() {
        let line_end = match memchr::memchr(b'\n', &text[line_start..]) {
            Some(length) => line_start + length,
            None => text.len(),
        };
        let code_start = line_end - text[line_start..line_end].trim_ascii_start().len();
        let is_indented = code_start > line_start;
        if follows_type && is_indented && starts_with_generic_signature(&text[code_start..]) {
            text[code_start - 1] = b';';
        }

        let line = text[code_start..line_end].trim_ascii_end();
        let is_comment = line.starts_with(b"/") || line.starts_with(b"*");
        if !line.is_empty() && !is_comment {
            follows_type = may_end_with_type(line);
        }
        line_start = line_end + 1;
    }
}

fn may_end_with_type(line: &[u8]) -> bool {
    let can_end_type = |byte: &u8| byte.is_ascii_alphanumeric() || b">])}".contains(byte);
    line.last().is_some_and(can_end_type) && !line.ends_with(b"=>")
}

/// Whether `text` starts with `<…>(`.
fn starts_with_generic_signature(text: &[u8]) -> bool {
    if !text.starts_with(b"<") {
        return false;
    }
    let mut depth = 0;
    for (index, &byte) in text.iter().enumerate().take(MAX_TYPE_PARAMETERS_BYTES) {
        match byte {
            b'<' => depth += 1,
            b'>' if !text[..index].ends_with(b"=") => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return text.get(index + 1) == Some(&b'(');
        }
    }
    false
}
