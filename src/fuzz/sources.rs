//! Damaged source files, manifests and diffs.

use proptest::prelude::*;
use proptest::sample::select;
use xxhash_rust::xxh3::xxh3_64;

use super::harness::{check, seeds};
use super::mutation::mutated;
use crate::lang::{FileClass, Manifest, classify, levels};
use crate::repo::diff;
use crate::text::body;

/// The path and the text of each file in the resolver's fixtures.
fn fixture_files() -> Vec<(String, String)> {
    let fixtures = seeds("fixtures/resolve").concat();
    let sections = fixtures.split("\n--- ").filter_map(|section| section.split_once('\n'));
    sections.map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

#[test]
fn a_damaged_diff_gives_consistent_lines() {
    check(1000, mutated(seeds("fixtures/fuzz/change.diff")), |text| {
        let files = diff::parse(&text);
        let changed_lines: usize =
            files.iter().map(|file| file.added.len() + file.removed.len()).sum();
        assert!(changed_lines <= text.lines().count());
        assert!(files.iter().flat_map(|file| file.touched()).all(|(first, last)| first <= last));
    });
}

#[test]
fn a_damaged_source_or_manifest_is_read_and_its_symbols_lie_within_it() {
    let files =
        select(fixture_files()).prop_flat_map(|(path, text)| (Just(path), mutated(vec![text])));
    check(500, files, |(path, text)| {
        if let FileClass::Source(language) = classify(&path)
            && let Ok(extracted) = language.extract(&path, &text)
        {
            let valid_lines = 1..=text.lines().count() as u32 + 1;
            for symbol in extracted.outline.iter() {
                assert!(valid_lines.contains(&symbol.line));
                assert!(valid_lines.contains(&symbol.end_line));
            }
        } else if let Some(read_manifest) = Manifest::reader(&path) {
            // A manifest may be refused, but reading it must not panic.
            let _ = read_manifest("", &text);
        }
    });
}

#[test]
fn a_damaged_template_is_read_by_every_reader_and_its_names_lie_within_it() {
    check(300, mutated(seeds("fixtures/fuzz/templates")), |text| {
        let valid_lines = 1..=text.lines().count() as u32 + 1;
        for (language, _) in levels().filter(|(language, _)| language.is_template()) {
            let Ok(extracted) = language.extract("page", &text) else { continue };
            assert!(extracted.outline.iter().all(|symbol| valid_lines.contains(&symbol.end_line)));
            assert!(extracted.facts.sites.iter().all(|site| valid_lines.contains(&site.line)));
        }
    });
}

#[test]
fn the_hash_of_a_body_is_that_of_its_tokens() {
    const DROPPED_HASH_BITS: u32 = 16;
    check(1000, ("[abé+, \n(]{0,30}", "[abé+]{0,2}"), |(source, name)| {
        let tokens = body::tokens(&source, &name).collect::<Vec<_>>().concat();
        assert_eq!(body::hash(&source, &name), xxh3_64(&tokens) as i64 >> DROPPED_HASH_BITS);
    });
}
