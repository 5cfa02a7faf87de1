//! Checks that the fast parser reads C as tree-sitter does.

use std::path::Path;

use super::*;

/// The fixture of macros that the fast parser reads and the grammar cannot. Its carets check it.
const BEYOND_THE_GRAMMAR: &str = "fixtures/resolve/c/odd_arguments.txt: odd.c";
/// With fewer files or items than these, the comparison has stopped seeing the fixtures.
const MIN_FIXTURES: usize = 30;
const MIN_FAST_ITEMS: usize = 70;

/// A C file among the fixtures.
struct Fixture {
    /// Where it is, such as `fixtures/resolve/c/macros.txt: list.c`.
    label: String,
    path: String,
    text: String,
}

/// How many top-level items each parser read.
#[derive(Default)]
struct ItemCounts {
    by_fast_parser: usize,
    left_to_grammar: usize,
}

/// What the two parsers make of one file.
struct Comparison {
    from_fast_parser: Vec<String>,
    from_grammar: Vec<String>,
    items: ItemCounts,
}

impl Comparison {
    fn of(path: &str, text: &str) -> Self {
        let rewritten = {
            let mut source = Source::new(text);
            preprocess(&mut source, SourceLanguage::C, None);
            source.rewritten
        };
        let fast_tree = fast_parser::parse(text, &rewritten).unwrap();
        let grammar_tree = Tree::parse_compacted(&C_GRAMMAR, text, &rewritten).unwrap();
        let mut items = ItemCounts::default();
        for item in fast_tree.root().children() {
            // The grammar wraps what it is given in a root of its own.
            if item.is("translation_unit") {
                items.left_to_grammar += 1;
            } else {
                items.by_fast_parser += 1;
            }
        }
        Self {
            from_fast_parser: describe(path, text, &fast_tree),
            from_grammar: describe(path, text, &grammar_tree),
            items,
        }
    }

    /// Returns the lines that only the fast parser has (`+`), and that only the grammar has (`-`).
    fn differences(&self) -> Vec<String> {
        let mut unmatched = self.from_grammar.clone();
        let mut differences = Vec::new();
        for line in &self.from_fast_parser {
            match unmatched.iter().position(|other| other == line) {
                Some(index) => _ = unmatched.remove(index),
                None => differences.push(format!("+ {line}")),
            }
        }
        differences.extend(unmatched.iter().map(|line| format!("- {line}")));
        differences
    }
}

/// Returns a line for each symbol, each site and any syntax error.
fn describe(path: &str, text: &str, tree: &Tree) -> Vec<String> {
    let preprocessed = preprocess(&mut Source::new(text), SourceLanguage::C, None);
    let lowered = lower(path, SourceLanguage::C, preprocessed, tree);
    let (facts, outline) = lowered.builder.finish();
    let mut lines = Vec::new();
    for symbol in &outline {
        lines.push(format!(
            "{:?} {} {}-{} {} {:?}",
            symbol.kind,
            symbol.qualified_name,
            symbol.line,
            symbol.end_line,
            symbol.signature,
            symbol.doc
        ));
    }
    for site in &facts.sites {
        let name = facts.names.text(site.name);
        let owner = site.owner.map_or("the file", |owner| &outline[owner.index()].name);
        lines.push(format!("{:?} {name} at {} in {owner}", site.kind, site.line));
    }
    lines.extend(lowered.partial);
    lines
}

fn has_syntax_error(lines: &[String]) -> bool {
    lines.iter().any(|line| line.starts_with("syntax error"))
}

/// Finds the C files under `folder`, including those that follow a `--- name.c` line in a `.txt`.
fn collect_fixtures(folder: &Path, fixtures: &mut Vec<Fixture>) {
    let is_c = |path: &str, text: &str| {
        path.ends_with(".c") || (path.ends_with(".h") && !looks_like_cpp(text))
    };
    let entries = std::fs::read_dir(folder).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    for file in files {
        // The marks in these fixtures are not C.
        if file.ends_with("fixtures/rename") {
            continue;
        }
        if file.is_dir() {
            collect_fixtures(&file, fixtures);
            continue;
        }
        let label = file.to_str().unwrap().replace('\\', "/");
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        if is_c(&label, &text) {
            fixtures.push(Fixture { path: label.clone(), label, text });
        } else if label.ends_with(".txt") {
            for section in format!("\n{text}").split("\n--- ").skip(1) {
                let (path, text) = section.split_once('\n').unwrap_or((section, ""));
                if is_c(path, text) {
                    let label = format!("{label}: {path}");
                    fixtures.push(Fixture { label, path: path.into(), text: format!("{text}\n") });
                }
            }
        }
    }
}

#[test]
fn the_fast_parser_agrees_with_the_grammar_on_every_fixture() {
    let mut fixtures = Vec::new();
    collect_fixtures(Path::new("fixtures"), &mut fixtures);

    let mut total = ItemCounts::default();
    let mut failures = Vec::new();
    for fixture in &fixtures {
        let comparison = Comparison::of(&fixture.path, &fixture.text);
        total.by_fast_parser += comparison.items.by_fast_parser;
        total.left_to_grammar += comparison.items.left_to_grammar;
        let differences = comparison.differences();
        if fixture.label == BEYOND_THE_GRAMMAR {
            assert!(has_syntax_error(&comparison.from_grammar), "the grammar now reads it");
            assert!(!has_syntax_error(&comparison.from_fast_parser), "{differences:#?}");
            assert!(differences.iter().any(|line| line.starts_with("+ Function use ")));
        } else if !differences.is_empty() {
            failures.push(format!("{}\n{}", fixture.label, differences.join("\n")));
        }
    }
    let summary = format!(
        "in {} files, the fast parser took {} items and left {} to the grammar",
        fixtures.len(),
        total.by_fast_parser,
        total.left_to_grammar
    );
    println!("{summary}");
    assert!(failures.is_empty(), "{summary}\n{}", failures.join("\n\n"));
    assert!(fixtures.len() >= MIN_FIXTURES, "{summary}");
    assert!(total.by_fast_parser >= MIN_FAST_ITEMS, "{summary}");
    // An item that is left to the grammar would only be compared with itself.
    assert_eq!(total.left_to_grammar, 0, "{summary}");
}

#[test]
fn the_fast_parser_takes_all_of_plain_c() {
    let text = std::fs::read_to_string("fixtures/plain.c").unwrap();
    let comparison = Comparison::of("plain.c", &text);
    assert_eq!(comparison.items.left_to_grammar, 0);
    assert_eq!(comparison.from_fast_parser, comparison.from_grammar);
    assert!(comparison.from_grammar.len() > 70, "{:#?}", comparison.from_grammar);
    assert!(!has_syntax_error(&comparison.from_grammar));
}

#[test]
fn only_the_items_that_cannot_be_read_are_left_to_the_grammar() {
    let text = "int before(void) { return 1; }\n\
                /* Old. */\n\
                int old(a) int a; { return before(); }\n\
                int broken(void) { old(1); 1 +; }\n\
                /* Last. */\n\
                int after(void) { return broken(); }\n";
    let tree = fast_parser::parse(text, text.as_bytes()).unwrap();
    assert_eq!(tree.root().children().filter(|item| item.is("translation_unit")).count(), 2);

    let lines = Comparison::of("a.c", text).from_fast_parser;
    for expected in [
        "Function after 6-6 int after(void) Some(\"Last.\")",
        "Call before at 3 in old",
        "Call old at 4 in broken",
        "Call broken at 6 in after",
        "syntax error at line 4",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected} is not in {lines:#?}");
    }
    let old = lines.iter().find(|line| line.starts_with("Function old 3-3")).unwrap();
    assert!(old.ends_with("Some(\"Old.\")"), "{old}");
}
