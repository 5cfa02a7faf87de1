//! Works out the plain values in a configuration that is a program, without running it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::lang::syntax::Node;
use crate::lang::typescript::nodes::{
    is_function_expression, is_plain_string, returned_expression, unquoted,
};

/// How many expressions are evaluated in one file. Constants can refer to each other without end.
const MAX_STEPS: u32 = 20_000;
const MAX_DEPTH: u32 = 32;
const MAX_TEXT_BYTES: usize = 4096;

/// A string that may start with a folder whose path the file does not spell out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ConfigText {
    pub start: Option<StartFolder>,
    /// All that follows the folder. It may hold `..`.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum StartFolder {
    /// The folder of the configuration itself.
    Config,
    /// The folder that the bundler is started in.
    Working,
}

impl ConfigText {
    fn plain(text: &str) -> Self {
        Self { start: None, text: text.to_owned() }
    }

    fn in_folder(folder: StartFolder, text: &str) -> Self {
        Self { start: Some(folder), text: text.to_owned() }
    }

    /// `None` if a folder would come to stand in the middle.
    fn followed_by(mut self, separator: &str, next: Self) -> Option<Self> {
        if self.start.is_none() && self.text.is_empty() {
            return Some(next);
        }
        self.text = [&self.text, separator, &next.text].concat();
        let is_valid = next.start.is_none() && self.text.len() <= MAX_TEXT_BYTES;
        is_valid.then_some(self)
    }

    /// One step of `path.resolve`.
    fn resolved_with(self, next: Self) -> Option<Self> {
        if next.start.is_some() {
            return Some(next);
        }
        if next.text.starts_with('/') {
            return None;
        }
        self.followed_by("/", next)
    }

    fn parent(self) -> Option<Self> {
        self.followed_by("/", Self::plain(".."))
    }
}

pub struct ConfigValues<'t> {
    /// What each variable and function is defined as. It is `None` if the name is defined twice.
    definitions: FxHashMap<&'t str, Option<Node<'t>>>,
    /// The arguments of the helper function that is being evaluated.
    arguments: FxHashMap<&'t str, ConfigText>,
    steps: u32,
    depth: u32,
}

impl<'t> ConfigValues<'t> {
    pub fn new(root: Node<'t>) -> Self {
        let mut definitions = FxHashMap::default();
        for node in root.descendants() {
            let (name, value) = match node.kind() {
                "variable_declarator" => (node.field_text("name"), node.field("value")),
                "function_declaration" => (node.field_text("name"), Some(node)),
                "assignment_expression" => (node.field_text("left"), None),
                _ => continue,
            };
            definitions.entry(name).and_modify(|known| *known = None).or_insert(value);
        }
        Self { definitions, arguments: FxHashMap::default(), steps: 0, depth: 0 }
    }

    /// The expression that `node` stands for, past constants, parentheses and casts.
    pub fn expression(&self, mut node: Node<'t>) -> Node<'t> {
        for _ in 0..MAX_DEPTH {
            let inner = match node.kind() {
                "identifier" | "shorthand_property_identifier" => {
                    self.definitions.get(node.text()).copied().flatten()
                }
                "parenthesized_expression" | "as_expression" | "satisfies_expression" => {
                    node.first_child()
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        node
    }

    /// The entries of an object or an array, with those that it spreads.
    pub fn entries(&mut self, collection: Node<'t>) -> Vec<Node<'t>> {
        let collection = self.expression(collection);
        let mut entries = Vec::new();
        if !matches!(collection.kind(), "object" | "array") {
            return entries;
        }
        for entry in collection.children() {
            let found = self.step(|this| match entry.first_child() {
                Some(spread) if entry.is("spread_element") => Some(this.entries(spread)),
                _ => Some(vec![entry]),
            });
            let Some(found) = found else { break };
            entries.extend(found);
        }
        entries
    }

    /// The value that an object has under `key`.
    pub fn property(&mut self, object: Node<'t>, key: &str) -> Option<Node<'t>> {
        let mut properties = self.entries(object).into_iter().filter_map(key_and_value);
        let (_, value) = properties.rfind(|&(name, _)| unquoted(name) == key)?;
        Some(self.expression(value))
    }

    /// The string or the path that `node` gives. `None` if it takes more than reading to tell.
    pub fn text(&mut self, node: Node<'t>) -> Option<ConfigText> {
        self.step(|this| this.evaluate(node))
    }

    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.steps == MAX_STEPS || self.depth == MAX_DEPTH {
            return None;
        }
        self.steps += 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn evaluate(&mut self, node: Node<'t>) -> Option<ConfigText> {
        match node.text() {
            "__dirname" | "import.meta.dirname" => {
                return Some(ConfigText::in_folder(StartFolder::Config, ""));
            }
            // The file's own name never matters, since it is always taken off again.
            "__filename" | "import.meta.filename" | "import.meta.url" => {
                return Some(ConfigText::in_folder(StartFolder::Config, "/config"));
            }
            "process.cwd()" => return Some(ConfigText::in_folder(StartFolder::Working, "")),
            name if self.arguments.contains_key(name) => return self.arguments.get(name).cloned(),
            _ => {}
        }
        match node.kind() {
            "string" if is_plain_string(node) => Some(ConfigText::plain(unquoted(node))),
            "template_string" => self.concatenation(node.children()),
            "string_fragment" => Some(ConfigText::plain(node.text())),
            "template_substitution" => self.text(node.first_child()?),
            "binary_expression" if node.has_token("+") => self.concatenation(node.children()),
            "member_expression" if node.field_text("property") == "pathname" => {
                self.text(node.field("object")?)
            }
            "member_expression" => {
                let value = self.property(node.field("object")?, node.field_text("property"))?;
                self.text(value)
            }
            "new_expression" | "call_expression" => self.result_of_call(node),
            _ => {
                let defined_as = self.expression(node);
                if defined_as.byte_range() == node.byte_range() {
                    return None;
                }
                self.text(defined_as)
            }
        }
    }

    fn concatenation(&mut self, mut parts: impl Iterator<Item = Node<'t>>) -> Option<ConfigText> {
        parts.try_fold(ConfigText::plain(""), |text, part| text.followed_by("", self.text(part)?))
    }

    fn result_of_call(&mut self, call: Node<'t>) -> Option<ConfigText> {
        let callee = call.field("function").or(call.field("constructor"))?;
        let arguments = call.field_children("arguments").map(|argument| self.text(argument));
        let arguments: Vec<ConfigText> = arguments.collect::<Option<_>>()?;
        let function = self.expression(callee);
        if is_function_expression(function) || function.is("function_declaration") {
            return self.result_of_helper(function, arguments);
        }

        let mut arguments = arguments.into_iter();
        let name = callee.field("property").unwrap_or(callee).text();
        match name {
            "resolve" if callee.field_text("object") == "require" => {
                let module = arguments.next()?;
                if !module.text.starts_with('.') {
                    return Some(module);
                }
                ConfigText::in_folder(StartFolder::Config, "").resolved_with(module)
            }
            "resolve" => {
                let working_folder = ConfigText::in_folder(StartFolder::Working, "");
                arguments.try_fold(working_folder, ConfigText::resolved_with)
            }
            "join" => {
                let first = arguments.next()?;
                arguments.try_fold(first, |path, part| path.followed_by("/", part))
            }
            "dirname" => arguments.next()?.parent(),
            "fileURLToPath" | "normalizePath" | "normalize" => arguments.next(),
            "URL" => {
                let relative = arguments.next()?;
                let base = arguments.next()?;
                let folder = if base.text.ends_with('/') { base } else { base.parent()? };
                folder.resolved_with(relative)
            }
            _ => None,
        }
    }

    /// The result of a function such as `folder => path.join(__dirname, folder)`.
    fn result_of_helper(
        &mut self,
        function: Node<'t>,
        arguments: Vec<ConfigText>,
    ) -> Option<ConfigText> {
        let returned = returned_expression(function)?;
        let parameters = function.fields("parameter").chain(function.field_children("parameters"));
        let names = parameters.map(|parameter| parameter.field("pattern").unwrap_or(parameter));
        let passed = names.map(Node::text).zip(arguments).collect();
        let outer_arguments = std::mem::replace(&mut self.arguments, passed);
        let result = self.text(returned);
        self.arguments = outer_arguments;
        result
    }
}

/// The two sides of `key: value` or of its shorthand.
pub fn key_and_value(entry: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if entry.is("shorthand_property_identifier") {
        return Some((entry, entry));
    }
    if !entry.is("pair") {
        return None;
    }
    Some((entry.field("key")?, entry.field("value")?))
}
