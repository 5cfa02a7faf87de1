//! The aliases in the configuration of Vite, Vitest, webpack or Rspack.

use serde::{Deserialize, Serialize};

use super::config_values::{ConfigText, ConfigValues, key_and_value};
use crate::lang::modules::{Manifest, ManifestContent, ManifestReader};
use crate::lang::syntax::{Node, Tree};
use crate::lang::typescript::grammars::TYPESCRIPT_GRAMMAR;
use crate::lang::typescript::nodes::unquoted;

const SCRIPT_EXTENSIONS: [&str; 6] = ["js", "mjs", "cjs", "ts", "mts", "cts"];

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BundlerConfig {
    /// The first alias that fits is used.
    pub(super) aliases: Vec<BundlerAlias>,
}

impl ManifestContent for BundlerConfig {}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct BundlerAlias {
    name: String,
    extent: AliasExtent,
    /// What takes the name's place. Only webpack allows several, which it tries in order.
    pub replacements: Vec<ConfigText>,
    pub audience: AliasAudience,
}

/// How much of an import's text the name of an alias must cover.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum AliasExtent {
    Whole,
    /// All of it, or all up to a slash.
    Folder,
    Prefix,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum AliasAudience {
    Application,
    Tests,
}

impl BundlerAlias {
    /// What is left of `module` after the alias's name. `None` if the alias does not fit.
    pub fn rest_of<'m>(&self, module: &'m str) -> Option<&'m str> {
        let rest = module.strip_prefix(&self.name)?;
        let fits = match self.extent {
            AliasExtent::Whole => rest.is_empty(),
            AliasExtent::Folder => rest.is_empty() || rest.starts_with('/'),
            AliasExtent::Prefix => true,
        };
        fits.then_some(rest)
    }
}

impl BundlerConfig {
    /// How to read a file with a name such as `vite.config.ts` or `webpack.prod.js`.
    pub fn reader(name: &str) -> Option<ManifestReader> {
        let (stem, extension) = name.rsplit_once('.')?;
        let (tool, purpose) = stem.split_once('.')?;
        let is_test = purpose.ends_with("spec") || purpose.ends_with("config.test");
        if !SCRIPT_EXTENSIONS.contains(&extension) || is_test {
            return None;
        }
        match tool {
            "vite" | "webpack" | "rspack" => {
                Some(|_, text| Self::read(text, AliasAudience::Application))
            }
            "vitest" => Some(|_, text| Self::read(text, AliasAudience::Tests)),
            _ => None,
        }
    }

    fn read(text: &str, audience: AliasAudience) -> Result<Manifest, String> {
        let tree = Tree::parse(&TYPESCRIPT_GRAMMAR, text, 1).ok_or("too complex to parse")?;
        let mut values = ConfigValues::new(tree.root());
        let mut config = Self::default();
        for (key, section) in tree.root().descendants().filter_map(key_and_value) {
            let audience = match unquoted(key) {
                "resolve" => audience,
                "test" => AliasAudience::Tests,
                _ => continue,
            };
            let Some(aliases) = values.property(section, "alias") else { continue };
            for entry in values.entries(aliases) {
                config.aliases.extend(read_alias(entry, audience, &mut values));
            }
        }
        Ok(Manifest::new(config))
    }
}

/// Reads `name: replacement`, Vite's `{ find, replacement }` or webpack's `{ name, alias }`.
fn read_alias<'t>(
    entry: Node<'t>,
    audience: AliasAudience,
    values: &mut ConfigValues<'t>,
) -> Option<BundlerAlias> {
    let (key, replacement) = match key_and_value(entry) {
        Some(sides) => sides,
        None => {
            let key = values.property(entry, "find").or_else(|| values.property(entry, "name"))?;
            let replacement = values.property(entry, "replacement");
            (key, replacement.or_else(|| values.property(entry, "alias"))?)
        }
    };
    let (name, extent) = match key.kind() {
        "regex" => literal_start_of_regex(key.field_text("pattern"))?,
        "property_identifier" | "shorthand_property_identifier" => name_and_extent(key.text()),
        "computed_property_name" => name_and_extent(&values.text(key.first_child()?)?.text),
        _ => name_and_extent(&values.text(key)?.text),
    };
    let mut alternatives = vec![replacement];
    if values.expression(replacement).is("array") {
        alternatives = values.entries(replacement);
    }
    let replacements = alternatives.into_iter().filter_map(|node| values.text(node)).collect();
    Some(BundlerAlias { name, extent, replacements, audience })
}

fn name_and_extent(key: &str) -> (String, AliasExtent) {
    match key.strip_suffix('$') {
        Some(name) if !name.is_empty() => (name.to_owned(), AliasExtent::Whole),
        _ if key.ends_with('/') => (key.to_owned(), AliasExtent::Prefix),
        _ => (key.to_owned(), AliasExtent::Folder),
    }
}

/// The text that a pattern such as `^@\/` or `^cart$` asks for. `None` for any freer pattern.
fn literal_start_of_regex(pattern: &str) -> Option<(String, AliasExtent)> {
    let mut characters = pattern.strip_prefix('^')?.chars();
    let mut name = String::new();
    while let Some(character) = characters.next() {
        match character {
            '$' if characters.as_str().is_empty() => return Some((name, AliasExtent::Whole)),
            '\\' => name.push(characters.next().filter(char::is_ascii_punctuation)?),
            _ if "^$.*+?()[]{}|".contains(character) => return None,
            _ => name.push(character),
        }
    }
    Some((name, AliasExtent::Prefix))
}
