//! Turning a query's arguments into the values of its SQL parameters.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::definition::Query;
use crate::change::mentions;
use crate::commands::framework::{Arguments, Paging, ParameterType};
use crate::commands::shared::RangeArgs;
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::index::lookup::{self, Definition, PathOrSymbol};
use crate::index::subjects::{self, Found, OutsideSubject};
use crate::memory::Ledger;

pub struct Binding {
    /// The value of each `:name`.
    pub values: Arguments,
    pub paging: Paging,
    pub subject: Option<Subject>,
    /// What the query is about, if that is not the repository's.
    pub outside_subject: Option<OutsideSubject>,
    /// The paths that parameters of the type `target` name.
    pub target_paths: Vec<String>,
    pub notices: Vec<String>,
}

/// The first parameter that names a symbol. The query runs once for each of its definitions.
pub struct Subject {
    pub parameter: String,
    pub definitions: Vec<Definition>,
}

pub fn bind(index: Index, query: &Query, arguments: Arguments) -> Result<Binding> {
    let paging = read_as(&arguments)?;
    let mut binding = Binding::new(arguments, paging);
    if query.takes_change {
        let change = read_as::<RangeArgs>(&binding.values)?.change(index)?;
        binding.set("change", to_json(&change.summary())?);
        binding.notices = change.notices;
    }
    if query.takes_mentions {
        let name = binding.first_symbol_name(index, query)?;
        binding.set("mentions", to_json(&mentions::of_name(index, &name)?)?);
    }
    if query.uses_parameter.is_some() {
        binding.set("uses", Value::Array(Vec::new()));
    }
    if let Some(name) = &query.request_parameter {
        let request = binding.text(name).unwrap_or_default();
        binding.set("serving", subjects::names::routes_serving(index, &request)?);
    }
    for (name, kind) in &query.parameters {
        match binding.text(name) {
            Some(input) if query.uses_parameter.as_ref() == Some(name) => {
                binding.look_up_subject(index, name, *kind, &input)?;
            }
            Some(input) => binding.look_up(index, name, *kind, &input)?,
            None if *kind == ParameterType::Session => binding.look_up(index, name, *kind, "")?,
            None => {}
        }
    }
    Ok(binding)
}

impl Binding {
    pub fn new(values: Arguments, paging: Paging) -> Self {
        let mut binding = Self {
            values,
            paging,
            subject: None,
            outside_subject: None,
            target_paths: Vec::new(),
            notices: Vec::new(),
        };
        // The page is cut afterwards, so that the total counts every row.
        binding.set("limit", -1);
        binding.set("offset", 0);
        binding
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.values.insert(name.to_owned(), value.into());
    }

    fn text(&self, name: &str) -> Option<String> {
        Some(self.values.get(name)?.as_str()?.to_owned())
    }

    /// The last name of the symbol that the first `symbol` parameter names, or else nothing.
    fn first_symbol_name(&self, index: Index, query: &Query) -> Result<String> {
        let parameter = query.parameters.iter().find(|(_, kind)| *kind == ParameterType::Symbol);
        let Some(input) = parameter.and_then(|(name, _)| self.text(name)) else {
            return Ok(String::new());
        };
        let definitions = lookup::definitions(index, &input)?;
        let names = definitions.iter().filter_map(|found| found.qualified_name.rsplit('.').next());
        Ok(names.take(1).collect())
    }

    /// Replaces what the user wrote by what it names in the index.
    fn look_up(
        &mut self,
        index: Index,
        name: &str,
        kind: ParameterType,
        input: &str,
    ) -> Result<()> {
        match kind {
            ParameterType::Session => self.set(name, Ledger::new(index).viewer(input)?),
            ParameterType::Path
            | ParameterType::Symbol
            | ParameterType::Symbols
            | ParameterType::Target => {
                let target = match find_in_repository(index, kind, input) {
                    Err(error) if kind != ParameterType::Path => {
                        PathOrSymbol::Definitions(subjects::or_declared_name(index, input, error)?)
                    }
                    found => found?,
                };
                self.set_repository_subject(name, kind, input, target)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Like `look_up`, but the text may also name something outside the repository. For that and
    /// for a name, the parameter is null.
    fn look_up_subject(
        &mut self,
        index: Index,
        name: &str,
        kind: ParameterType,
        input: &str,
    ) -> Result<()> {
        let Found { subject, notices } =
            subjects::find(index, input, |index, input| find_in_repository(index, kind, input))?;
        self.notices.extend(notices);
        match subject {
            subjects::Subject::InRepository(target) => {
                self.set_repository_subject(name, kind, input, target)?
            }
            subjects::Subject::Outside(outside) => {
                self.set(name, Value::Null);
                self.set("uses", to_json(&outside.uses)?);
                self.outside_subject = Some(*outside);
            }
        }
        Ok(())
    }

    fn set_repository_subject(
        &mut self,
        name: &str,
        kind: ParameterType,
        input: &str,
        target: PathOrSymbol,
    ) -> Result<()> {
        match target {
            PathOrSymbol::Path(path) => {
                self.set(name, path.as_str());
                if kind == ParameterType::Target {
                    self.target_paths.push(path);
                }
            }
            PathOrSymbol::Definitions(found) if kind == ParameterType::Symbols => {
                self.set(name, Value::from_iter(found.iter().map(|definition| definition.id)));
            }
            PathOrSymbol::Definitions(found) => self.set_definitions(name, input, found)?,
        }
        Ok(())
    }

    /// Only the subject may have several definitions.
    fn set_definitions(
        &mut self,
        name: &str,
        input: &str,
        definitions: Vec<Definition>,
    ) -> Result<()> {
        match (&self.subject, definitions.as_slice()) {
            (None, _) => self.subject = Some(Subject { parameter: name.to_owned(), definitions }),
            (Some(_), [only]) => self.set(name, only.id),
            (Some(_), several) => return Err(lookup::ambiguous_symbol(input, several)),
        }
        Ok(())
    }
}

/// What `input` names in the repository, as a parameter of this type takes it.
fn find_in_repository(index: Index, kind: ParameterType, input: &str) -> Result<PathOrSymbol> {
    match kind {
        ParameterType::Path => lookup::path(index, input).map(PathOrSymbol::Path),
        ParameterType::Target => lookup::path_or_symbol(index, input),
        _ => lookup::definitions(index, input).map(PathOrSymbol::Definitions),
    }
}

fn to_json(value: &impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(|cause| Error::io("pass a value to the query", cause))
}

/// Reads the arguments that loom added to those of the header.
fn read_as<T: DeserializeOwned>(arguments: &Arguments) -> Result<T> {
    T::deserialize(arguments).map_err(|cause| Error::new(Kind::Arguments, cause.to_string()))
}
