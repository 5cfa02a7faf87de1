//! The paths that a route takes, read from any framework's spelling of parameters.

use crate::link::name_key::{HOLE, NameKey};

/// Each optional part doubles the variants of a path. Further ones are taken as required.
const MAX_VARIANTS: usize = 16;
/// Optional parts that lie deeper than this are taken as parameters.
const MAX_NESTING: usize = 4;
/// Matching tries every length for each open segment, so further ones stand for one segment.
const MAX_OPEN_SEGMENTS: usize = 2;

/// What lies between two slashes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Segment {
    Literal(String),
    Parameter(Constraint),
    /// Text around parameters, as in `{name}.json`. It has the texts before, between and after
    /// them.
    Mixed(Vec<String>),
    /// Any number of segments, or at least one.
    Rest {
        may_be_empty: bool,
    },
    /// Any number of segments that loom could not work out.
    Unknown,
}

/// What a parameter accepts, as far as loom tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Constraint {
    Anything,
    Digits,
    Uuid,
}

impl Constraint {
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Anything => true,
            Self::Digits => text.chars().all(|character| character.is_ascii_digit()),
            Self::Uuid => {
                text.chars().all(|character| character.is_ascii_hexdigit() || character == '-')
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Token {
    Character(char),
    Parameter(Constraint),
    Rest { may_be_empty: bool },
    Hole,
    Optional(Vec<Token>),
}

/// The segments of each variant of a path: with and without each of its optional parts.
pub fn variants(path: &NameKey) -> Vec<Vec<Segment>> {
    let characters: Vec<char> = path.as_str().chars().collect();
    let reader = Reader { rest: &characters, has_holes: path.has_holes(), nesting: 0 };
    expand(&reader.tokens()).iter().map(|tokens| segments(tokens)).collect()
}

struct Reader<'t> {
    rest: &'t [char],
    has_holes: bool,
    nesting: usize,
}

impl<'t> Reader<'t> {
    fn tokens(mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let Some(token) = self.token() {
            if self.take('?') {
                tokens.push(Token::Optional(vec![token]));
            } else {
                tokens.push(token);
            }
        }
        tokens
    }

    fn token(&mut self) -> Option<Token> {
        Some(match self.next()? {
            '\\' => self.escape(),
            ':' if self.rest.first().is_some_and(|&next| next.is_alphabetic() || next == '_') => {
                self.colon_parameter()
            }
            '*' => self.star(),
            '.' if self.take('*') => Token::Rest { may_be_empty: true },
            '.' if self.take('+') => Token::Rest { may_be_empty: false },
            '{' => self.braces(),
            '(' => self.parentheses(),
            '[' => self.brackets(),
            '<' => self.angle_brackets(),
            HOLE if self.has_holes => Token::Hole,
            character => Token::Character(character),
        })
    }

    fn escape(&mut self) -> Token {
        match self.next() {
            Some(class @ ('d' | 'w' | 'S')) => {
                self.skip_quantifier();
                Token::Parameter(if class == 'd' {
                    Constraint::Digits
                } else {
                    Constraint::Anything
                })
            }
            escaped => Token::Character(escaped.unwrap_or('\\')),
        }
    }

    /// `:id`, `:id(\d+)`, `:path*` or `:path+`.
    fn colon_parameter(&mut self) -> Token {
        self.skip_name();
        let mut token = Token::Parameter(Constraint::Anything);
        let is_optional_part = matches!(self.rest, ['(', '/', ..] | ['(', '.', ':', ..]);
        if !is_optional_part && self.take('(') {
            token = parameter_of_type(&self.enclosed_text('(', ')'));
        }
        if self.take('*') {
            return Token::Rest { may_be_empty: true };
        }
        if self.take('+') {
            return Token::Rest { may_be_empty: false };
        }
        token
    }

    /// `*`, `**` or `*path`.
    fn star(&mut self) -> Token {
        while self.take('*') {}
        self.skip_name();
        Token::Rest { may_be_empty: true }
    }

    /// `{id}`, `{id:int}`, `{id?}`, `{*rest}`, `{rest...}`, `{$}`, or an optional part: `{/:id}`.
    fn braces(&mut self) -> Token {
        let inner = self.enclosed('{', '}');
        let text: String = inner.iter().collect();
        if text == "$" {
            return Token::Character('/');
        }
        if text.starts_with(['/', '.', ':']) {
            return self.optional(inner);
        }
        if text.starts_with('*') || text.ends_with("...") {
            return Token::Rest { may_be_empty: true };
        }
        let (text, is_optional) = match text.strip_suffix('?') {
            Some(text) => (text, true),
            None => (text.as_str(), false),
        };
        let token = parameter_of_type(text.split_once(':').map_or("", |(_, written)| written));
        if is_optional { Token::Optional(vec![token]) } else { token }
    }

    /// A group of a regular expression, or an optional part: `(/:locale)`, `(.:format)`.
    fn parentheses(&mut self) -> Token {
        let inner = self.enclosed('(', ')');
        match inner {
            ['?', ':', group @ ..] if self.take('?') => self.optional(group),
            ['/' | ':', ..] | ['.', ':', ..] => self.optional(inner),
            _ => {
                let text: String = inner.iter().collect();
                let without_name = text.split_once('>').filter(|_| text.starts_with('?'));
                parameter_of_type(without_name.map_or(&text, |(_, expression)| expression))
            }
        }
    }

    /// `[id]`, `[[id]]`, `[...rest]`, `[[...rest]]`, or a class of characters.
    fn brackets(&mut self) -> Token {
        let inner = self.enclosed_text('[', ']');
        self.skip_quantifier();
        let parameter = Token::Parameter(Constraint::Anything);
        if inner.starts_with("[...") {
            Token::Rest { may_be_empty: true }
        } else if inner.starts_with("...") {
            Token::Rest { may_be_empty: false }
        } else if inner.starts_with('[') {
            Token::Optional(vec![parameter])
        } else {
            parameter
        }
    }

    /// `<id>`, `<int:id>` or `<rest..>`.
    fn angle_brackets(&mut self) -> Token {
        let inner = self.enclosed_text('<', '>');
        if inner.ends_with("..") {
            return Token::Rest { may_be_empty: true };
        }
        parameter_of_type(inner.split_once(':').map_or("", |(converter, _)| converter))
    }

    fn optional(&self, inner: &'t [char]) -> Token {
        if self.nesting >= MAX_NESTING {
            return Token::Parameter(Constraint::Anything);
        }
        let reader = Reader { rest: inner, has_holes: self.has_holes, nesting: self.nesting + 1 };
        Token::Optional(reader.tokens())
    }

    /// Takes all up to the bracket that closes the one just read.
    fn enclosed(&mut self, open: char, close: char) -> &'t [char] {
        let start = self.rest;
        let mut depth = 1;
        while let Some(character) = self.next() {
            if character == '\\' {
                self.next();
            } else if character == open {
                depth += 1;
            } else if character == close {
                depth -= 1;
                if depth == 0 {
                    return &start[..start.len() - self.rest.len() - 1];
                }
            }
        }
        start
    }

    fn enclosed_text(&mut self, open: char, close: char) -> String {
        self.enclosed(open, close).iter().collect()
    }

    fn skip_name(&mut self) {
        while self.rest.first().is_some_and(|&next| next.is_alphanumeric() || next == '_') {
            self.next();
        }
    }

    fn skip_quantifier(&mut self) {
        if matches!(self.rest, ['{', '0'..='9', ..]) {
            self.next();
            self.enclosed('{', '}');
        } else if matches!(self.rest, ['+' | '*', ..]) {
            self.next();
        }
    }

    fn next(&mut self) -> Option<char> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, expected: char) -> bool {
        let is_next = self.rest.first() == Some(&expected);
        if is_next {
            self.next();
        }
        is_next
    }
}

/// The parameter that a converter's name or a regular expression describes.
fn parameter_of_type(written: &str) -> Token {
    match written {
        "int" | "long" | r"\d+" | "[0-9]+" => Token::Parameter(Constraint::Digits),
        "uuid" | "guid" => Token::Parameter(Constraint::Uuid),
        "path" | ".+" => Token::Rest { may_be_empty: false },
        ".*" | "*" => Token::Rest { may_be_empty: true },
        _ => Token::Parameter(Constraint::Anything),
    }
}

/// The lists of tokens, none of them optional, that `tokens` stands for.
fn expand(tokens: &[Token]) -> Vec<Vec<Token>> {
    let mut variants = vec![Vec::new()];
    for token in tokens {
        let Token::Optional(inner) = token else {
            for variant in &mut variants {
                variant.push(token.clone());
            }
            continue;
        };
        let mut endings = expand(inner);
        endings.push(Vec::new());
        endings.truncate(MAX_VARIANTS / variants.len());
        let with_endings = |start: &Vec<Token>| -> Vec<Vec<Token>> {
            endings.iter().map(|ending| [start.as_slice(), ending].concat()).collect()
        };
        variants = variants.iter().flat_map(with_endings).collect();
    }
    variants
}

fn segments(tokens: &[Token]) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut open_count = 0;
    for part in tokens.split(|token| *token == Token::Character('/')) {
        let open_segment = match part.last() {
            None => continue,
            Some(&Token::Rest { may_be_empty }) => {
                Some(Segment::Rest { may_be_empty: may_be_empty || part.len() > 1 })
            }
            Some(Token::Hole) => Some(Segment::Unknown),
            Some(_) => None,
        };
        let open_segment = open_segment.filter(|_| open_count < MAX_OPEN_SEGMENTS);
        // In `files*`, the star ends one segment and may add more.
        if open_segment.is_none() || part.len() > 1 {
            segments.push(single_segment(part));
        }
        if let Some(open_segment) = open_segment {
            open_count += 1;
            segments.push(open_segment);
        }
    }
    segments
}

fn single_segment(tokens: &[Token]) -> Segment {
    if let [Token::Parameter(constraint)] = tokens {
        return Segment::Parameter(*constraint);
    }
    let mut texts = Vec::new();
    let mut text = String::new();
    for token in tokens {
        match token {
            Token::Character(character) => text.push(*character),
            _ => texts.push(std::mem::take(&mut text)),
        }
    }
    if texts.is_empty() {
        return Segment::Literal(text);
    }
    texts.push(text);
    if texts.iter().all(String::is_empty) {
        return Segment::Parameter(Constraint::Anything);
    }
    Segment::Mixed(texts)
}
