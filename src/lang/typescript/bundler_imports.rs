//! The expressions that a bundler takes for imports: workers, URLs of assets, and globs.

use super::modules::FilePattern;
use super::nodes::{first_argument, is_plain_string, unquoted};
use super::state::TypeScript;
use crate::lang::syntax::Node;

impl TypeScript {
    /// Records the files that a call or a `new` makes the bundler load, if there are any.
    pub(super) fn note_bundled_files(&mut self, call: Node, callee: Node) {
        let pattern = match callee.text() {
            "import.meta.glob" | "import.meta.globEager" => glob_pattern(call),
            "require.context" => context_pattern(call),
            "URL" => url_pattern(call),
            _ => None,
        };
        if let Some(pattern) = pattern {
            self.import_files(call, &pattern);
        }
    }

    /// Records the files that ``import(`./pages/${name}.js`)`` may load.
    pub(super) fn note_computed_import(&mut self, call: Node) {
        if let Some(glob) = first_argument(call).and_then(glob_of_template) {
            self.import_files(call, &FilePattern::Globs(vec![glob]));
        }
    }

    fn import_files(&mut self, call: Node, pattern: &FilePattern) {
        let Some(source) = first_argument(call) else { return };
        let module = self.module_expr(&pattern.to_specifier());
        let written = match pattern {
            FilePattern::Globs(globs) => globs.join(", "),
            FilePattern::Context { folder: path, .. } | FilePattern::Url(path) => path.clone(),
        };
        self.builder.add_dynamic_import(source.line(), &written, module);
    }
}

/// `import.meta.glob(["./pages/*.js", "!./pages/old.js"], { base: "./site" })`
fn glob_pattern(call: Node) -> Option<FilePattern> {
    let mut arguments = call.field_children("arguments");
    let source = arguments.next()?;
    let strings = if source.is("array") { source.children().collect() } else { vec![source] };
    let mut options = arguments.flat_map(Node::children);
    let base = options.find(|option| option.field_text("key") == "base");
    let base = base.and_then(|option| option.field("value")).map(unquoted);

    let mut globs = Vec::new();
    for glob in strings.into_iter().filter(|&string| is_plain_string(string)).map(unquoted) {
        let (negation, path) = glob.split_at(usize::from(glob.starts_with('!')));
        match base {
            Some(base) if path.starts_with('.') => globs.push(format!("{negation}{base}/{path}")),
            _ => globs.push(glob.to_owned()),
        }
    }
    Some(FilePattern::Globs(globs))
}

/// `require.context("./pages", false, /\.js$/)`
fn context_pattern(call: Node) -> Option<FilePattern> {
    let mut arguments = call.field_children("arguments");
    let folder = arguments.next().filter(|&folder| is_plain_string(folder))?;
    let is_recursive = !arguments.next().is_some_and(|flag| flag.is("false"));
    let regex = arguments.next().filter(|regex| regex.is("regex")).map(|regex| {
        let flags = if regex.field_text("flags").contains('i') { "(?i)" } else { "" };
        [flags, regex.field_text("pattern")].concat()
    });
    Some(FilePattern::Context { folder: unquoted(folder).to_owned(), is_recursive, regex })
}

/// `new URL("./resize.worker.js", import.meta.url)`
fn url_pattern(call: Node) -> Option<FilePattern> {
    let mut arguments = call.field_children("arguments");
    let source = arguments.next()?;
    if arguments.next()?.text() != "import.meta.url" {
        return None;
    }
    if !is_plain_string(source) {
        return Some(FilePattern::Globs(vec![glob_of_template(source)?]));
    }
    let path = unquoted(source).split(['?', '#']).next()?;
    Some(FilePattern::Url(path.to_owned()))
}

/// The glob for a template that starts with a folder. Each computed part stands for one name.
fn glob_of_template(template: Node) -> Option<String> {
    if !template.is("template_string") {
        return None;
    }
    let start = template.first_child().filter(|start| start.is("string_fragment"))?;
    if !start.text().contains('/') {
        return None;
    }
    let mut glob = String::new();
    for part in template.children() {
        if part.is("string_fragment") {
            glob.push_str(part.text());
        } else if !glob.ends_with('*') {
            glob.push('*');
        }
    }
    glob.split('?').next().map(str::to_owned)
}
