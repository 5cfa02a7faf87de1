//! Letter case and English number, as frameworks derive one name from another.
//!
//! The results agree with Active Support's, since most frameworks copy it. General crates know more
//! words, and so disagree: to Rails, the plural of "feedback" is "feedbacks".

const UNCOUNTABLE: &str =
    "equipment information rice money species series fish sheep jeans police news";

/// Singular and plural endings that hold in both directions. The first that fits is used.
const ENDINGS: [(&str, &str); 27] = [
    ("person", "people"),
    ("child", "children"),
    ("man", "men"),
    ("move", "moves"),
    ("movie", "movies"),
    ("zombie", "zombies"),
    ("shoe", "shoes"),
    ("database", "databases"),
    ("quiz", "quizzes"),
    ("matrix", "matrices"),
    ("vertex", "vertices"),
    ("index", "indices"),
    ("alias", "aliases"),
    ("status", "statuses"),
    ("bus", "buses"),
    ("octopus", "octopi"),
    ("virus", "viri"),
    ("analysis", "analyses"),
    ("basis", "bases"),
    ("crisis", "crises"),
    ("diagnosis", "diagnoses"),
    ("synopsis", "synopses"),
    ("thesis", "theses"),
    ("tomato", "tomatoes"),
    ("tive", "tives"),
    ("hive", "hives"),
    ("ss", "sses"),
];

/// The regular endings, which apply where none of those above does.
const REGULAR_ENDINGS: [(&str, &str); 9] = [
    ("tum", "ta"),
    ("ium", "ia"),
    ("x", "xes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("lf", "lves"),
    ("rf", "rves"),
    ("ife", "ives"),
    ("quy", "quies"),
];

fn is_uncountable(word: &str) -> bool {
    let last_word = word.rsplit(['_', '/']).next().unwrap_or(word);
    UNCOUNTABLE.split(' ').any(|known| known.eq_ignore_ascii_case(last_word))
}

/// Replaces an ending, whose first letter may be a capital, as in `SalesPerson`.
fn replace_ending(word: &str, ending: &str, replacement: &str) -> Option<String> {
    let (start, found) = word.split_at_checked(word.len().checked_sub(ending.len())?)?;
    if !found.eq_ignore_ascii_case(ending) {
        return None;
    }
    Some(format!("{start}{}{}", &found[..1], &replacement[1..]))
}

/// The word with the first known ending that fits, in whichever number, changed to the wanted one.
fn with_known_ending(
    word: &str,
    wanted: fn(&(&'static str, &'static str)) -> &'static str,
) -> Option<String> {
    if word.is_empty() || is_uncountable(word) {
        return Some(word.to_owned());
    }
    ENDINGS.iter().chain(&REGULAR_ENDINGS).find_map(|pair| {
        replace_ending(word, pair.1, wanted(pair))
            .or_else(|| replace_ending(word, pair.0, wanted(pair)))
    })
}

fn ends_with_consonant(word: &str) -> bool {
    !word.ends_with(['a', 'e', 'i', 'o', 'u', 'y'])
}

pub fn plural(word: &str) -> String {
    if let Some(known) = with_known_ending(word, |pair| pair.1) {
        return known;
    }
    match word.strip_suffix('y') {
        Some(stem) if ends_with_consonant(stem) => format!("{stem}ies"),
        _ if word.ends_with('s') => word.to_owned(),
        _ => format!("{word}s"),
    }
}

pub fn singular(word: &str) -> String {
    if let Some(known) = with_known_ending(word, |pair| pair.0) {
        return known;
    }
    if let Some(stem) = word.strip_suffix("oes") {
        return format!("{stem}o");
    }
    match word.strip_suffix("ies") {
        Some(stem) if ends_with_consonant(stem) => format!("{stem}y"),
        _ => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

/// `HTMLPage` and `html-page` become `html_page`. Other punctuation stays.
pub fn snake(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    let mut result = String::new();
    for (index, &character) in characters.iter().enumerate() {
        if character.is_uppercase() && index > 0 {
            let previous = characters[index - 1];
            let is_before_lower = characters.get(index + 1).is_some_and(|next| next.is_lowercase());
            let ends_acronym = previous.is_uppercase() && is_before_lower;
            if previous.is_lowercase() || previous.is_numeric() || ends_acronym {
                result.push('_');
            }
        }
        if character == '-' {
            result.push('_');
        } else {
            result.extend(character.to_lowercase());
        }
    }
    result
}

/// `admin/line_item` becomes `Admin/LineItem`.
pub fn camel(name: &str) -> String {
    let mut result = String::new();
    let mut starts_word = true;
    for character in name.chars() {
        if matches!(character, '_' | '-') {
            starts_word = true;
            continue;
        }
        if starts_word {
            result.extend(character.to_uppercase());
        } else {
            result.push(character);
        }
        starts_word = !character.is_alphanumeric();
    }
    result
}

/// `line_item` becomes `lineItem`.
pub fn lower_camel(name: &str) -> String {
    let camel = camel(name);
    let mut characters = camel.chars();
    let first = characters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(characters).collect()
}
