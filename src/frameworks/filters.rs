//! The filters that change one text into another, as in `{name|singular|camel}`.

use super::inflection;

/// Stands in a text for a part that is only known when the program runs.
pub const HOLE: char = '\u{E000}';

/// A filter that is applied to each text by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TextFilter {
    Upper,
    Lower,
    Snake,
    Kebab,
    Camel,
    LowerCamel,
    Singular,
    Plural,
    /// Removes a text from both ends, wherever it is there.
    Strip,
    /// Removes a text from the start, if it is there.
    StripPrefix,
    StripSuffix,
    /// The part before the first occurrence of a text. It is absent if there is none.
    Before,
    After,
    BeforeLast,
    AfterLast,
    Replace,
    /// One text for each part that is not empty.
    Split,
    /// Puts a text in front, unless the filtered one is empty.
    Prepend,
    Append,
    /// The name that Nuxt gives to the component at a path.
    NuxtComponent,
    /// Keeps a text of which all is known.
    Known,
    /// Keeps a path that starts with a slash, perhaps after an unknown part.
    Rooted,
    /// Puts a base URL before a URL that has no host of its own.
    BasedOn,
}

impl TextFilter {
    pub fn argument_count(self) -> usize {
        use TextFilter::*;
        match self {
            Upper | Lower | Snake | Kebab | Camel | LowerCamel | Singular | Plural
            | NuxtComponent | Known | Rooted => 0,
            Strip | StripPrefix | StripSuffix | Before | After | BeforeLast | AfterLast | Split
            | Prepend | Append | BasedOn => 1,
            Replace => 2,
        }
    }

    pub fn apply(self, text: &str, arguments: &[String]) -> Vec<String> {
        let argument = arguments.first().map_or("", String::as_str);
        let part = |part: Option<&str>| part.into_iter().map(str::to_owned).collect();
        let without_prefix = text.strip_prefix(argument).unwrap_or(text);
        let changed = match self {
            Self::Upper => text.to_uppercase(),
            Self::Lower => text.to_lowercase(),
            Self::Snake => inflection::snake(text),
            Self::Kebab => inflection::snake(text).replace('_', "-"),
            Self::Camel => inflection::camel(text),
            Self::LowerCamel => inflection::lower_camel(text),
            Self::NuxtComponent => nuxt_component(text),
            Self::Singular => inflection::singular(text),
            Self::Plural => inflection::plural(text),
            Self::Strip => without_prefix.strip_suffix(argument).unwrap_or(without_prefix).into(),
            Self::StripPrefix => without_prefix.to_owned(),
            Self::StripSuffix => text.strip_suffix(argument).unwrap_or(text).to_owned(),
            Self::Before => return part(text.split_once(argument).map(|parts| parts.0)),
            Self::After => return part(text.split_once(argument).map(|parts| parts.1)),
            Self::BeforeLast => return part(text.rsplit_once(argument).map(|parts| parts.0)),
            Self::AfterLast => return part(text.rsplit_once(argument).map(|parts| parts.1)),
            Self::Replace => text.replace(argument, arguments.get(1).map_or("", String::as_str)),
            Self::Split => {
                let parts = text.split(argument).map(str::trim).filter(|part| !part.is_empty());
                return parts.map(str::to_owned).collect();
            }
            Self::Known if text.contains(HOLE) => return Vec::new(),
            Self::Rooted if !is_rooted(text) => return Vec::new(),
            Self::Known | Self::Rooted => text.to_owned(),
            Self::BasedOn if text.contains("://") => text.to_owned(),
            Self::BasedOn => {
                format!("{}/{}", argument.trim_end_matches('/'), text.trim_start_matches('/'))
            }
            Self::Prepend | Self::Append if text.is_empty() => String::new(),
            Self::Prepend => format!("{argument}{text}"),
            Self::Append => format!("{text}{argument}"),
        };
        vec![changed]
    }
}

/// The words of the folders and then those of the file, without the ones that they share:
/// `base/Button` and `base/BaseButton` are both `BaseButton`.
fn nuxt_component(path: &str) -> String {
    let words_of = |text: &str| -> Vec<String> {
        let snake = inflection::snake(text);
        snake.split(['_', '/', '.']).filter(|word| !word.is_empty()).map(String::from).collect()
    };
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let file = if file.eq_ignore_ascii_case("index") { "" } else { file };
    let folder_words = words_of(folder);
    let file_words = words_of(file);
    let is_repeated = |&start: &usize| file_words.starts_with(&folder_words[start..]);
    let kept_count = (0..folder_words.len()).find(is_repeated).unwrap_or(folder_words.len());
    // The words have lost their case, which an acronym such as `UI` must keep.
    let kept_length: usize = folder_words[..kept_count].iter().map(|it| it.chars().count()).sum();
    let letters = |text: &str| inflection::camel(text).replace(['/', '.'], "");
    let prefix: String = letters(folder).chars().take(kept_length).collect();
    prefix + &letters(file)
}

/// Two slashes start a host, and not a path.
fn is_rooted(text: &str) -> bool {
    let path = text.trim_start_matches(HOLE);
    path.starts_with('/') && !path.starts_with("//")
}
