//! What takes the place of a name where that is more than the new name: in a shorthand, and in
//! the markup of a component.

use crate::facts::Position;
use crate::lang::is_template;
use crate::repo::Replacement;
use crate::text::paths::extension_of;

/// What Svelte lets stand before a name that is both an attribute's and a variable's.
const SVELTE_DIRECTIVES: [&str; 3] = ["bind:", "class:", "style:"];
/// What Rust lets stand before the name in a shorthand pattern, innermost first.
const BINDING_MODES: [&str; 2] = ["mut", "ref"];

/// The ways in which a file may write a name. The name itself comes first.
pub fn spellings(path: &str, name: &str) -> Vec<String> {
    let mut spellings = vec![name.to_owned()];
    if is_template(path) && kebab_case(name).contains('-') {
        spellings.push(kebab_case(name));
    }
    spellings
}

/// `max-size` for `maxSize` or `MaxSize`.
pub fn kebab_case(name: &str) -> String {
    let mut kebab = String::new();
    for character in name.chars() {
        if character.is_uppercase() && !kebab.is_empty() {
            kebab.push('-');
        }
        kebab.extend(character.to_lowercase());
    }
    kebab
}

/// A name in its surroundings.
pub struct Place<'t> {
    pub path: &'t str,
    pub position: Position,
    pub before: &'t str,
    pub name: &'t str,
    pub after: &'t str,
}

/// The two names that a shorthand has in one.
#[derive(Clone, Copy)]
pub struct Pair<'n> {
    pub key: &'n str,
    pub value: &'n str,
}

/// How one name stands for two.
#[derive(Clone, Copy, PartialEq)]
pub enum Shorthand {
    /// `{ total }`
    Object,
    /// `import { total }`
    Import,
    /// `<Cart :total>`
    VueAttribute,
    /// `<Cart {total}>`
    SvelteAttribute,
    /// `<Cart bind:total>`
    SvelteDirective,
}

impl Place<'_> {
    /// The shorthand that the name is in markup. The attribute need not be one that loom knows.
    pub fn markup_shorthand(&self) -> Option<Shorthand> {
        let extension = extension_of(self.path).to_ascii_lowercase();
        if !matches!(extension.as_str(), "vue" | "svelte") || !self.is_in_tag() {
            return None;
        }
        let prefix = self.before.rsplit(char::is_whitespace).next()?;
        let ends_attribute = |text: &str| {
            text.starts_with(|next: char| next.is_whitespace() || next == '/' || next == '>')
        };
        match extension.as_str() {
            "vue" if matches!(prefix, ":" | "v-bind:") && ends_attribute(self.after) => {
                Some(Shorthand::VueAttribute)
            }
            "svelte" if SVELTE_DIRECTIVES.contains(&prefix) && ends_attribute(self.after) => {
                Some(Shorthand::SvelteDirective)
            }
            "svelte" if prefix == "{" && self.after.starts_with('}') => {
                Some(Shorthand::SvelteAttribute)
            }
            _ => None,
        }
    }

    /// Whether the name is among the attributes of a tag, and not inside the value of one.
    fn is_in_tag(&self) -> bool {
        if self.before.rfind("<script") > self.before.rfind("</script") {
            return false;
        }
        let mut open_braces = 0;
        let mut is_quoted = false;
        for character in self.before.trim_end_matches('{').chars().rev() {
            match character {
                '}' => open_braces += 1,
                '{' if open_braces == 0 => return false,
                '{' => open_braces -= 1,
                '"' if open_braces == 0 => is_quoted = !is_quoted,
                '<' | '>' if open_braces == 0 && !is_quoted => return character == '<',
                _ => {}
            }
        }
        false
    }

    pub fn replace(&self, new: &str) -> Replacement {
        self.replace_with_surroundings("", "", new.to_owned())
    }

    /// Writes both names of a shorthand.
    pub fn spell_out(&self, shorthand: Shorthand, Pair { key, value }: Pair) -> Replacement {
        match shorthand {
            Shorthand::Object => {
                let modes = self.binding_modes();
                self.replace_with_surroundings(modes, "", format!("{key}: {modes}{value}"))
            }
            Shorthand::Import => self.replace(&format!("{key} as {value}")),
            Shorthand::VueAttribute => self.replace(&format!("{key}=\"{value}\"")),
            Shorthand::SvelteDirective => self.replace(&format!("{key}={{{value}}}")),
            Shorthand::SvelteAttribute => {
                self.replace_with_surroundings("{", "}", format!("{key}={{{value}}}"))
            }
        }
    }

    /// The `ref mut ` of `Cart { ref mut total }`, which belongs to the variable.
    fn binding_modes(&self) -> &str {
        let mut start = self.before;
        for mode in BINDING_MODES {
            if let Some(rest) = start.trim_end_matches(' ').strip_suffix(mode) {
                start = rest;
            }
        }
        &self.before[start.len()..]
    }

    fn replace_with_surroundings(&self, before: &str, after: &str, new: String) -> Replacement {
        let column = self.position.column - before.chars().count() as u32;
        let position = Position { column, ..self.position };
        Replacement { position, old: [before, self.name, after].concat(), new }
    }
}
