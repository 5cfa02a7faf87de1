//! The lexer's result for one file.

use std::ops::Range;

use super::code::{Lexer, Span};
use super::markup_kind::MarkupKind;
use super::styles::{UNKNOWN, style_of};
use crate::lang::regions::Region;

/// The comments and strings of a text. Whatever lies between them is code.
pub struct Spans {
    /// They are in the order of the text, and do not overlap.
    spans: Vec<Span>,
    /// Whether the text is a template or a document with tags, rather than a program or settings.
    pub is_markup: bool,
}

impl Spans {
    pub fn of(path: &str, text: &str) -> Self {
        let style = style_of(path);
        let markup_kind = MarkupKind::of_file(path, text, style.is_some());
        let mut lexer = Lexer::new(text);
        match markup_kind {
            Some(kind) => lexer.read_markup(kind),
            None => lexer.read_code(0..text.len(), style.unwrap_or(&UNKNOWN)),
        }
        Self { spans: lexer.into_spans(), is_markup: markup_kind.is_some() }
    }

    /// The ranges of the strings, without their quotes.
    pub fn strings(&self) -> impl Iterator<Item = Range<usize>> {
        let strings = self.spans.iter().filter(|span| span.region == Region::String);
        strings.map(|span| span.range.clone())
    }

    /// The comment or string that holds the byte at `offset`, or `None` if that byte is code.
    /// A string's range leaves its quotes out.
    pub fn around(&self, offset: usize) -> Option<(Range<usize>, Region)> {
        let index = self.spans.partition_point(|span| span.range.end <= offset);
        let span = self.spans.get(index)?;
        if span.range.contains(&offset) { Some((span.range.clone(), span.region)) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for the region of each `here` in the text: `c` for code, `s` for a string, and `#`
    /// for a comment or prose.
    fn regions(path: &str, text: &str) -> String {
        let spans = Spans::of(path, text);
        let letter = |(offset, _)| match spans.around(offset) {
            Some((_, Region::Comment)) => '#',
            Some((_, Region::String)) => 's',
            _ => 'c',
        };
        text.match_indices("here").map(letter).collect()
    }

    #[test]
    fn programs_and_settings() {
        assert_eq!(
            regions("a.py", "def f():\n    \"\"\"here\"\"\"\n    here('# here')  # here\n"),
            "#cs#"
        );
        assert_eq!(regions("a.py", "run(\n    \"\"\"here\n    here\"\"\")"), "ss");
        assert_eq!(
            regions("a.ts", "f(`here\nhere`, 'http://here') /* here\nhere */ here"),
            "sss##c"
        );
        assert_eq!(regions("a.rs", "fn f<'a>(here: &'a str) {} // here"), "c#");
        assert_eq!(regions("a.rb", "before :here, here: A::here # here"), "scc#");
        assert_eq!(regions("a.yaml", "to: pages#here # here\nsay: it's here"), "c#c");
        assert_eq!(regions("a.go", "//go:embed here\n// here"), "s#");
    }

    #[test]
    fn templates() {
        assert_eq!(
            regions("a.html", "<p>here {{ here|f:'here' }}</p><!-- here -->{# here #}"),
            "#cs##"
        );
        assert_eq!(
            regions("a.html", "<a class='here {{ here }}' href=\"here\" @click=\"here()\">"),
            "#csc"
        );
        assert_eq!(regions("a.html", "<a href=\"{% url \"here\" here %}\">here</a>"), "sc#");
        assert_eq!(
            regions(
                "a.html",
                "{% comment %}{{ here }}{% endcomment %}<script>here // here\n</script>"
            ),
            "#c#"
        );
        assert_eq!(regions("a.html.erb", "<%# here %><%= t :here, here # here %>here"), "#sc##");
        assert_eq!(regions("a.blade.php", "{{-- here --}}\n@if ($a->here)\nme@here"), "#c#");
        assert_eq!(regions("a.svelte", "<p on:click={here}>{here} here</p>"), "cc#");
        assert_eq!(regions("a.xml", "<bean class=\"here\">here</bean><!-- here -->"), "ss#");
    }

    #[test]
    fn nothing_that_is_left_open_runs_past_the_text() {
        let text = "é<a b=\"é{{ 'é\\<script>/* `é {% <!-- @é :é \"\"\" <%";
        for path in ["a.html", "a.rb", "a.ts", "a.xml", "a.svelte", "a.cshtml", "a.py"] {
            for (start, _) in text.char_indices() {
                for (end, _) in text[start..].char_indices() {
                    let part = &text[start..start + end];
                    let spans = Spans::of(path, part).spans;
                    assert!(
                        spans.iter().all(|span| part.get(span.range.clone()).is_some()),
                        "{path}: {part}"
                    );
                    assert!(
                        spans.is_sorted_by(|left, right| left.range.end <= right.range.start),
                        "{path}: {part}"
                    );
                }
            }
        }
    }
}
