//! After any series of edits, the updated index equals one that is built from nothing.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support::project::{Project, listing, sections, source_path};

/// How many repositories are edited, unless `PROPTEST_CASES` says otherwise.
const DEFAULT_CASES: u32 = 40;

/// The path and the text of each file of a fixture.
type Fixture = Vec<(String, String)>;
/// The text at each path, as edited so far.
type Tree = BTreeMap<String, String>;
/// The edits between two updates, each with the file that it applies to.
type Step = Vec<(Index, Edit)>;

/// A change to one file.
#[derive(Debug, Clone)]
enum Edit {
    DropLine(Index),
    CopyLine {
        from: Index,
        to: Index,
    },
    /// Replaces a word with another word of the same file, everywhere in that file.
    Rename {
        old: Index,
        new: Index,
    },
    Truncate(Index),
    Delete,
    /// Brings back the text that the fixture has.
    Restore,
    /// Exchanges the file's text with that of another file.
    Swap(Index),
    MoveToFolder,
}

fn edit() -> impl Strategy<Value = Edit> {
    let index = any::<Index>;
    prop_oneof![
        3 => index().prop_map(Edit::DropLine),
        2 => (index(), index()).prop_map(|(from, to)| Edit::CopyLine { from, to }),
        4 => (index(), index()).prop_map(|(old, new)| Edit::Rename { old, new }),
        1 => index().prop_map(Edit::Truncate),
        1 => Just(Edit::Delete),
        3 => Just(Edit::Restore),
        1 => index().prop_map(Edit::Swap),
        1 => Just(Edit::MoveToFolder),
    ]
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop::collection::vec((any::<Index>(), edit()), 1..3);
    prop::collection::vec(step, 1..7)
}

fn apply(edit: &Edit, file: Index, fixture: &Fixture, tree: &mut Tree) {
    let (path, original_text) = file.get(fixture);
    // An earlier edit may have deleted the file.
    let text = tree.remove(path).unwrap_or_default() + "\n";
    let mut lines: Vec<&str> = text.lines().collect();
    let edited = match edit {
        Edit::DropLine(line) => {
            lines.remove(line.index(lines.len()));
            lines.join("\n")
        }
        Edit::CopyLine { from, to } => {
            lines.insert(to.index(lines.len()), *from.get(&lines));
            lines.join("\n")
        }
        Edit::Rename { old, new } => {
            let words: Vec<&str> = text
                .split(|character: char| !character.is_alphanumeric())
                .filter(|word| word.len() > 2)
                .chain(["other"])
                .collect();
            text.replace(words[old.index(words.len())], words[new.index(words.len())])
        }
        Edit::Truncate(end) => text[..text.floor_char_boundary(end.index(text.len()))].to_owned(),
        Edit::Delete => return,
        Edit::Restore => original_text.clone(),
        Edit::Swap(other) => {
            let (other_path, _) = other.get(fixture);
            tree.insert(other_path.clone(), text).unwrap_or_default()
        }
        Edit::MoveToFolder => {
            tree.insert(format!("moved/{path}"), text);
            return;
        }
    };
    tree.insert(path.clone(), edited);
}

/// Changes the project's files from `old` to `new`, and touches none that are the same in both.
fn write_differences(project: &Project, old: &Tree, new: &Tree) {
    for path in old.keys() {
        if !new.contains_key(path) {
            project.remove(path);
        }
    }
    for (path, text) in new {
        if old.get(path) != Some(text) {
            project.write(path, text);
        }
    }
}

/// The fixtures in which one file can depend on another.
fn fixtures_of_several_files() -> Vec<Fixture> {
    let paths = listing(source_path("fixtures/resolve")).into_iter().flat_map(listing);
    let paths = paths.chain(listing(source_path("fixtures/frameworks")));
    let fixtures = paths.map(|path| sections(&std::fs::read_to_string(path).unwrap()));
    fixtures.filter(|files| files.len() > 1).collect()
}

/// The applications that use frameworks. A project's own rule files are left out, since an edit
/// would make them faulty.
fn fixtures_of_frameworks() -> Vec<Fixture> {
    let paths = listing(source_path("fixtures/frameworks")).into_iter();
    let fixtures = paths.map(|path| sections(&std::fs::read_to_string(path).unwrap()));
    fixtures.filter(|files| files.iter().all(|(path, _)| !path.starts_with(".loom/"))).collect()
}

fn is_installed(path: &str) -> bool {
    path.split('/').any(|folder| [".venv", "node_modules", "vendor"].contains(&folder))
}

/// Indexes `tree`, and then applies the steps to those of its files that are `editable`.
fn compare_after_each_step(
    editable: &Fixture,
    mut tree: Tree,
    steps: Vec<Step>,
) -> Result<(), TestCaseError> {
    let project = Project::empty();
    write_differences(&project, &Tree::new(), &tree);
    project.text(&["index"]);
    for step in steps {
        let before = tree.clone();
        for (file, edit) in step {
            apply(&edit, file, editable, &mut tree);
        }
        write_differences(&project, &before, &tree);
        let updated = project.dump();
        let new = project.dump_of_new_index();
        let only_in = |dump: &[String], other: &[String]| -> Vec<String> {
            dump.iter().filter(|row| other.binary_search(row).is_err()).cloned().collect()
        };
        prop_assert!(
            updated == new,
            "updated: {:#?}\nnew: {:#?}",
            only_in(&updated, &new),
            only_in(&new, &updated)
        );
    }
    Ok(())
}

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES");
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        cases: cases.map_or(DEFAULT_CASES, |cases| cases.parse().unwrap()),
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_updated_index_equals_a_new_one(choice in any::<Index>(), steps in steps()) {
        let fixture = choice.get(&fixtures_of_several_files()).clone();
        compare_after_each_step(&fixture, fixture.iter().cloned().collect(), steps)?;
    }

    #[test]
    fn updated_links_equal_new_ones(choice in any::<Index>(), steps in steps()) {
        let fixture = choice.get(&fixtures_of_frameworks()).clone();
        compare_after_each_step(&fixture, fixture.iter().cloned().collect(), steps)?;
    }

    /// Restoring a file installs it, and the other edits upgrade, break or remove it.
    #[test]
    fn an_index_equals_a_new_one_after_edits_to_dependencies(
        choice in any::<Index>(),
        missing_at_first in any::<Index>(),
        steps in steps(),
    ) {
        let mut fixtures = fixtures_of_several_files();
        fixtures.retain(|files| files.iter().any(|(path, _)| is_installed(path)));
        let fixture = choice.get(&fixtures);
        let mut dependencies = fixture.clone();
        dependencies.retain(|(path, _)| is_installed(path));
        let mut tree: Tree = fixture.iter().cloned().collect();
        tree.remove(&missing_at_first.get(&dependencies).0);
        compare_after_each_step(&dependencies, tree, steps)?;
    }
}
