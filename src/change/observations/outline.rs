//! The functions of a file, for telling which of them a line or a name belongs to.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::lang::statement_depths;
use crate::store::{named_params, query};
use crate::text::body;

/// Python counts a function from its first decorator, which is at most this far above its name.
const MAX_DECORATOR_LINES: u32 = 100;

#[derive(PartialEq, Eq, Hash, Deserialize)]
pub struct Function {
    pub path: String,
    pub name: String,
    pub qualified_name: String,
    pub line: u32,
    pub end_line: u32,
    pub body_hash: i64,
    /// The hash of how deeply its statements are nested, if only indentation says so.
    #[serde(skip)]
    pub depths_hash: i64,
    is_test_block: bool,
    /// Whether it is at the top level of its file, and so overrides nothing.
    is_free: bool,
    /// Whether its title, or that of a suite around it, is known only at run time.
    has_computed_title: bool,
}

pub struct Outline {
    /// The hash of the file's content.
    pub digest: i64,
    pub text: String,
    is_python: bool,
    /// They are in the order of their lines.
    functions: Vec<Function>,
    /// For each line number, the position of the innermost function that holds the line.
    functions_by_line: Vec<Option<usize>>,
}

/// The outlines of some files, by their paths.
pub type Outlines = BTreeMap<String, Outline>;

impl Outline {
    /// It is `None` if the index lacks the file, or if the file has changed since it was indexed,
    /// as it may have during a long run.
    pub fn read(index: Index, path: &str) -> Result<Option<Self>> {
        let sql = "SELECT digest, language IS 'python' FROM file WHERE path = ? AND digest NOTNULL";
        let Some((digest, is_python)) = index.store.row::<(i64, bool)>(sql, [path])? else {
            return Ok(None);
        };
        let content = index.repo.content_of(path).filter(|content| content.digest() == digest);
        let Some(text) = content.as_ref().and_then(|content| content.text(path).ok()) else {
            return Ok(None);
        };
        let mut functions: Vec<Function> =
            index.store.rows(query!("observations/functions"), named_params! {":path": path})?;
        if is_python {
            let lines = body::Lines::new(&text);
            for function in &mut functions {
                let depths = statement_depths(lines.span(function.line, function.end_line));
                function.depths_hash = body::hash_of_depths(&depths);
            }
        }
        let mut functions_by_line = vec![None; text.lines().count() + 1];
        for (position, function) in functions.iter().enumerate() {
            let lines = functions_by_line.iter_mut().take(function.end_line as usize + 1);
            lines.skip(function.line as usize).for_each(|line| *line = Some(position));
        }
        Ok(Some(Self { digest, text: text.into_owned(), is_python, functions, functions_by_line }))
    }

    /// The outlines of those of some files that [`Outline::read`] can give.
    pub fn read_all<'p>(index: Index, paths: impl Iterator<Item = &'p str>) -> Result<Outlines> {
        let mut outlines = Outlines::new();
        for path in paths.unique() {
            if let Some(outline) = Self::read(index, path)? {
                outlines.insert(path.to_owned(), outline);
            }
        }
        Ok(outlines)
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The innermost function around a line.
    pub fn function_at(&self, line: u32) -> Option<&Function> {
        let position = (*self.functions_by_line.get(line as usize)?)?;
        Some(&self.functions[position])
    }

    /// The function of this name that starts at a line, or whose decorators do.
    pub fn function_named(&self, name: &str, line: u32) -> Option<&Function> {
        let first = self.functions.partition_point(|function| function.line < line);
        let last_line =
            if self.is_python { line.saturating_add(MAX_DECORATOR_LINES) } else { line };
        let mut nearby = self.functions[first..].iter().take_while(|near| near.line <= last_line);
        nearby.find(|function| function.name == name)
    }

    /// The qualified names of the tests that a runner may mean by a test's suites and title. An
    /// empty name stands for the whole file.
    pub fn test_names(&self, titles: &[String]) -> Vec<String> {
        if self.is_python {
            return vec![titles.join(".")];
        }
        let name = titles.join(" > ");
        let tests = self.functions.iter().filter(|function| function.is_test_block);
        if tests.clone().any(|test| test.qualified_name == name) {
            return vec![name];
        }
        let computed = tests.filter(|test| test.has_computed_title);
        let names: Vec<String> = computed.map(|test| test.qualified_name.clone()).collect();
        if names.is_empty() { vec![String::new()] } else { names }
    }

    /// A hash of all that may change what runs without a change to a function that ran: the text
    /// outside the functions, and which methods there are.
    pub fn top_level_hash(&self) -> i64 {
        let mut top_level = String::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            match self.function_at(number) {
                None => top_level += line,
                Some(function) if function.line == number && !function.is_free => {
                    top_level += &function.qualified_name;
                }
                Some(_) => {}
            }
        }
        body::hash(&top_level, "")
    }
}
