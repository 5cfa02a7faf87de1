//! Patterns over code: a name, with its type arguments, its arguments and its value.

use super::name_pattern::NamePattern;
use super::scanner::{Scanner, SyntaxResult};
use crate::facts::Name;

const MAX_NESTING: usize = 8;

/// `owner<T>.name<U>(arguments) = value`, of which only the name is required.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub reach: Reach,
    /// The whole dotted name. It is only the last part unless `reach` is `Qualified`.
    pub name: NamePattern,
    /// What comes before the last part, if `reach` is `Qualified`.
    pub owner: Option<NamePattern>,
    pub last_part: NamePattern,
    /// Every name that the last part can be, if they can be listed.
    pub(super) last_names: Option<Vec<Name>>,
    /// The part before the last.
    pub(super) owner_part: Option<NamePattern>,
    /// Every name that this part can be, if they can be listed.
    pub(super) owner_names: Option<Vec<Name>>,
    /// The last part as the rule file writes it.
    pub written_name: String,
    /// The captures for the type arguments of the receiver, as in `Repository<model>.find()`.
    pub owner_type_arguments: Vec<String>,
    pub type_arguments: Vec<String>,
    pub arguments: Vec<ArgumentPattern>,
    pub value: Option<ValuePattern>,
}

/// Which names a pattern is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// `package.name` matches what a name resolves to, however it is spelled.
    Qualified,
    /// `name` matches a name without a receiver that the repository does not define.
    Bare,
    /// `*.name` matches a member of anything.
    AnyReceiver,
    /// `*?.name` also matches a variable or a parameter that is called `name`.
    AnyReceiverOrVariable,
    /// `.name` matches a later call in the same chain.
    Chained,
}

#[derive(Debug, Clone)]
pub enum ArgumentPattern {
    /// The argument at the next position, or else the one with the keyword.
    Positional { keyword: Option<String>, value: ValuePattern },
    /// `...rest`: a list of the remaining positional arguments.
    Rest(ValuePattern),
    /// What follows `*` or `...rest`: the keyword arguments, or else the entries of a record that
    /// is the last argument.
    Keywords(RecordPattern),
}

#[derive(Debug, Clone)]
pub enum ValuePattern {
    /// `_`
    Any,
    /// A name. It matches an absent value too, and is then absent itself.
    Capture(String),
    Literal(String),
    /// `[item]` matches once for each item of a list. Any other value counts as one item.
    Each(Box<ValuePattern>),
    Record(RecordPattern),
    /// The value is, or was made by, a call.
    Call(Box<Pattern>),
    /// `name: pattern`, which also captures the whole value under the name.
    Named(String, Box<ValuePattern>),
}

#[derive(Debug, Clone, Default)]
pub struct RecordPattern {
    pub entries: Vec<(String, ValuePattern)>,
    /// `[key]: pattern` matches once for each entry that is not listed, and captures its key.
    pub other_entries: Option<(String, Box<ValuePattern>)>,
    /// `...name` captures the whole record.
    pub whole: Option<String>,
}

impl Pattern {
    pub(super) fn parse(text: &str) -> SyntaxResult<Self> {
        let mut scanner = Scanner { rest: text };
        let mut pattern = read_pattern(&mut scanner, 0)?;
        if scanner.eat("=") {
            pattern.value = Some(read_value(&mut scanner, 0)?);
        }
        scanner.expect_end()?;
        Ok(pattern)
    }

    pub(super) fn parse_path(text: &str) -> SyntaxResult<Self> {
        let name = NamePattern::path(text)?;
        Ok(Self::of_name(Reach::Bare, name.clone(), name, "file"))
    }

    pub(super) fn parse_key(text: &str) -> SyntaxResult<Self> {
        let name = NamePattern::dotted(text)?;
        Ok(Self::of_name(Reach::Bare, name.clone(), name, "key"))
    }

    /// `{path, children}`. Its name is its first key, which a record must have.
    pub(super) fn parse_record(text: &str) -> SyntaxResult<Self> {
        let mut scanner = Scanner { rest: text };
        scanner.expect("{")?;
        let record = read_record(&mut scanner, "}", 0)?;
        scanner.expect_end()?;
        let Some((key, _)) = record.entries.first() else {
            return Err("a record's pattern needs a key".to_owned());
        };
        let name = NamePattern::part(key)?;
        let named = Self::of_name(Reach::Bare, name.clone(), name, key);
        Ok(Self { value: Some(ValuePattern::Record(record)), ..named })
    }

    fn of_name(reach: Reach, name: NamePattern, last_part: NamePattern, written: &str) -> Self {
        Self {
            reach,
            name,
            owner: None,
            last_names: hashed_names(&last_part),
            owner_part: None,
            owner_names: None,
            last_part,
            written_name: written.to_owned(),
            owner_type_arguments: Vec::new(),
            type_arguments: Vec::new(),
            arguments: Vec::new(),
            value: None,
        }
    }

    /// Whether the name is only `*`.
    pub fn is_any_name(&self) -> bool {
        self.reach == Reach::Bare && self.written_name == "*"
    }

    pub(super) fn add_capture_names(&self, names: &mut Vec<String>) {
        names.extend(self.name.capture_names().map(str::to_owned));
        names.extend(self.owner_type_arguments.iter().chain(&self.type_arguments).cloned());
        for argument in &self.arguments {
            match argument {
                ArgumentPattern::Positional { value, .. } | ArgumentPattern::Rest(value) => {
                    value.add_capture_names(names);
                }
                ArgumentPattern::Keywords(record) => record.add_capture_names(names),
            }
        }
        if let Some(value) = &self.value {
            value.add_capture_names(names);
        }
    }
}

impl ValuePattern {
    fn add_capture_names(&self, names: &mut Vec<String>) {
        match self {
            Self::Any | Self::Literal(_) => {}
            Self::Capture(name) => names.push(name.clone()),
            Self::Each(item) => item.add_capture_names(names),
            Self::Record(record) => record.add_capture_names(names),
            Self::Call(pattern) => pattern.add_capture_names(names),
            Self::Named(name, value) => {
                names.push(name.clone());
                value.add_capture_names(names);
            }
        }
    }
}

impl RecordPattern {
    fn add_capture_names(&self, names: &mut Vec<String>) {
        for (_, value) in &self.entries {
            value.add_capture_names(names);
        }
        if let Some((key, value)) = &self.other_entries {
            names.push(key.clone());
            value.add_capture_names(names);
        }
        names.extend(self.whole.clone());
    }
}

fn read_pattern(scanner: &mut Scanner, depth: usize) -> SyntaxResult<Pattern> {
    let mut name = read_dotted_name(scanner).replace("::", ".");
    let mut owner_type_arguments = Vec::new();
    let mut type_arguments = read_type_arguments(scanner)?;
    if !type_arguments.is_empty() && scanner.rest.starts_with('.') {
        name.push_str(read_dotted_name(scanner));
        owner_type_arguments = type_arguments;
        type_arguments = read_type_arguments(scanner)?;
    }
    let (reach, last_part) = match split_last_part(&name) {
        None => (Reach::Bare, name.as_str()),
        Some(("", last_part)) => (Reach::Chained, last_part),
        Some(("*", last_part)) => (Reach::AnyReceiver, last_part),
        Some(("*?", last_part)) => (Reach::AnyReceiverOrVariable, last_part),
        Some((_, last_part)) => (Reach::Qualified, last_part),
    };
    let whole = NamePattern::dotted(if reach == Reach::Qualified { &name } else { last_part })?;
    let mut named = Pattern::of_name(reach, whole, NamePattern::part(last_part)?, last_part);
    if let Some((owner, _)) = split_last_part(&name)
        && reach == Reach::Qualified
    {
        let owner_name = split_last_part(owner).map_or(owner, |(_, last_part)| last_part);
        named.owner = Some(NamePattern::dotted(owner)?);
        named.owner_part = Some(NamePattern::part(owner_name)?);
        named.owner_names = named.owner_part.as_ref().and_then(hashed_names);
    }
    let arguments = if scanner.eat("(") { read_arguments(scanner, depth)? } else { Vec::new() };
    Ok(Pattern { owner_type_arguments, type_arguments, arguments, ..named })
}

fn hashed_names(pattern: &NamePattern) -> Option<Vec<Name>> {
    Some(pattern.listed_names()?.iter().map(|name| Name::of(name)).collect())
}

/// Reads up to the first bracket, comma or blank that is outside braces.
fn read_dotted_name<'t>(scanner: &mut Scanner<'t>) -> &'t str {
    scanner.take_until_outside_braces("()<>[]},=")
}

/// Splits at the last dot that is outside braces.
fn split_last_part(name: &str) -> Option<(&str, &str)> {
    let mut is_in_braces = false;
    name.rsplit_once(|character| {
        is_in_braces = character == '}' || (is_in_braces && character != '{');
        character == '.' && !is_in_braces
    })
}

fn read_type_arguments(scanner: &mut Scanner) -> SyntaxResult<Vec<String>> {
    let mut captures = Vec::new();
    if scanner.eat("<") {
        scanner.list(">", |scanner| {
            captures.push(scanner.word()?.to_owned());
            Ok(())
        })?;
    }
    Ok(captures)
}

fn read_arguments(scanner: &mut Scanner, depth: usize) -> SyntaxResult<Vec<ArgumentPattern>> {
    let mut arguments = Vec::new();
    while !scanner.eat(")") {
        let is_rest = scanner.eat("...");
        if is_rest {
            arguments.push(ArgumentPattern::Rest(read_value(scanner, depth)?));
        }
        if is_rest || eat_keyword_marker(scanner) {
            if scanner.eat(",") {
                arguments.push(ArgumentPattern::Keywords(read_record(scanner, ")", depth)?));
            } else {
                scanner.expect(")")?;
            }
            break;
        }
        arguments.push(read_positional(scanner, depth)?);
        if !scanner.eat(",") {
            scanner.expect(")")?;
            break;
        }
    }
    Ok(arguments)
}

/// Skips a `*` that stands alone, and so does not start `*.name(…)`.
fn eat_keyword_marker(scanner: &mut Scanner) -> bool {
    let mut ahead = *scanner;
    let is_marker = ahead.eat("*") && !ahead.rest.starts_with('.');
    if is_marker {
        *scanner = ahead;
    }
    is_marker
}

fn read_positional(scanner: &mut Scanner, depth: usize) -> SyntaxResult<ArgumentPattern> {
    let mut ahead = *scanner;
    if let Ok(keyword) = ahead.word()
        && ahead.rest.starts_with(": ")
    {
        *scanner = ahead;
        let value = read_value_of_key(scanner, keyword, depth)?;
        return Ok(ArgumentPattern::Positional { keyword: Some(keyword.to_owned()), value });
    }
    let value = read_value(scanner, depth)?;
    let keyword = match &value {
        ValuePattern::Capture(name) => Some(name.clone()),
        _ => None,
    };
    Ok(ArgumentPattern::Positional { keyword, value })
}

/// Reads what follows a key: nothing, which captures the value under the key, or `: pattern`.
fn read_value_of_key(scanner: &mut Scanner, key: &str, depth: usize) -> SyntaxResult<ValuePattern> {
    if !scanner.eat(":") {
        return Ok(ValuePattern::Capture(key.to_owned()));
    }
    Ok(match read_value(scanner, depth)? {
        renamed @ ValuePattern::Capture(_) => renamed,
        value => ValuePattern::Named(key.to_owned(), Box::new(value)),
    })
}

fn read_value(scanner: &mut Scanner, depth: usize) -> SyntaxResult<ValuePattern> {
    if depth >= MAX_NESTING {
        return Err(format!("a pattern is nested more than {MAX_NESTING} deep"));
    }
    if let Some(literal) = scanner.string()? {
        return Ok(ValuePattern::Literal(literal.to_owned()));
    }
    if scanner.eat("[") {
        let item = read_value(scanner, depth + 1)?;
        scanner.expect("]")?;
        return Ok(ValuePattern::Each(Box::new(item)));
    }
    let mut ahead = *scanner;
    if !read_dotted_name(&mut ahead).is_empty() && ahead.rest.starts_with(['(', '<']) {
        return Ok(ValuePattern::Call(Box::new(read_pattern(scanner, depth + 1)?)));
    }
    if scanner.eat("{") {
        return Ok(ValuePattern::Record(read_record(scanner, "}", depth + 1)?));
    }
    Ok(match scanner.word()? {
        "_" => ValuePattern::Any,
        name => ValuePattern::Capture(name.to_owned()),
    })
}

fn read_record(scanner: &mut Scanner, close: &str, depth: usize) -> SyntaxResult<RecordPattern> {
    let mut record = RecordPattern::default();
    scanner.list(close, |scanner| {
        if scanner.eat("...") {
            record.whole = Some(scanner.word()?.to_owned());
        } else if scanner.eat("[") {
            let key = scanner.word()?.to_owned();
            scanner.expect("]")?;
            scanner.expect(":")?;
            record.other_entries = Some((key, Box::new(read_value(scanner, depth)?)));
        } else {
            let key = match scanner.string()? {
                Some(key) => key,
                None => scanner.word()?,
            };
            record.entries.push((key.to_owned(), read_value_of_key(scanner, key, depth)?));
        }
        Ok(())
    })?;
    Ok(record)
}
