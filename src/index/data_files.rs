//! The data files that are opened, because a rule asks for their keys.

use crate::facts::Facts;
use crate::frameworks::RuleSet;
use crate::lang::FileClass;
use crate::lang::data::{DATA, DataFormat};
use crate::repo::FileContent;

/// What a data file says.
pub struct DataFacts {
    pub facts: Facts,
    /// Why the file's keys are missing, if they are.
    pub partial: Option<String>,
}

/// The format of a file whose keys are wanted.
pub fn wanted_format(path: &str, class: FileClass, rules: &RuleSet) -> Option<DataFormat> {
    if !matches!(class, FileClass::Data(_) | FileClass::Manifest(_)) {
        return None;
    }
    DataFormat::of(path).filter(|_| rules.reads_keys_of(path))
}

/// The error is the reason for skipping the file.
pub fn read(path: &str, content: &FileContent) -> Result<DataFacts, String> {
    let text = content.text(path)?;
    let mut extracted = DATA.extract(path, &text)?;
    content.restore_columns(path, &text, &mut extracted);
    Ok(DataFacts { facts: extracted.facts, partial: extracted.partial })
}
