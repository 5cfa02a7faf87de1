//! A statement, and what its header says about running and showing it.

use std::rc::Rc;

use crate::commands::framework::ParameterType;
use crate::store::Trust;

pub struct Query {
    pub sql: String,
    pub trust: Trust,
    /// The name and the type of each parameter that the header declares.
    pub parameters: Vec<(String, ParameterType)>,
    pub layout: Rc<Layout>,
    /// The column that names each row's symbol, if the answer should mention the constraints and
    /// warnings on those symbols.
    pub cautions_column: Option<String>,
    /// Whether the answer also lists the templates, settings and strings that name the subject.
    pub searches_text: bool,
    /// Whether the statement gets `:change`.
    pub takes_change: bool,
    /// Whether the statement gets `:mentions`.
    pub takes_mentions: bool,
    /// The parameter that may also be a name, or something of a library. The statement gets the
    /// uses of that as `:uses`.
    pub uses_parameter: Option<String>,
    /// The parameter that may hold a request. The statement gets its routes as `:serving`.
    pub request_parameter: Option<String>,
}

/// The templates that show rows as text.
#[derive(Default)]
pub struct Layout {
    /// A heading, which is printed whenever it changes.
    pub group: Option<String>,
    /// Without this, the rows are shown as a table.
    pub row: Option<String>,
    pub when_empty: Option<String>,
}

impl Query {
    /// A statement with no header.
    pub fn plain(sql: String, trust: Trust) -> Self {
        Self {
            sql,
            trust,
            parameters: Vec::new(),
            layout: Rc::default(),
            cautions_column: None,
            searches_text: false,
            takes_change: false,
            takes_mentions: false,
            uses_parameter: None,
            request_parameter: None,
        }
    }
}
