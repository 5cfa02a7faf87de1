//! Kotlin. The grammar names few fields, so the parts of a node are found by their kind and order.

mod arguments;
mod classes;
mod declarations;
mod expressions;
mod functions;
mod headers;
mod nodes;
mod statements;
mod types;
mod values;

use crate::lang::repair::Overwrites;
pub use nodes::read;
pub use values::VALUES;

/// The grammar ends a class too early if its primary constructor starts on a line of its own, so
/// the line breaks and comments before it become spaces.
static REPAIRS: Overwrites = Overwrites::new(&[(
    r"\bclass\s+\w+(?:<[^\n{]*>)?((?:\s*//[^\n]*)*\s+)(?:[@\w]+\s+)*constructor\b",
    b' ',
)]);

/// Returns false, because the text was valid and the grammar was at fault.
pub fn repair(text: &mut [u8]) -> bool {
    REPAIRS.apply(text);
    false
}
