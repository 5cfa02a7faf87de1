//! Java. `nodes` says what each kind of node is, with the help of the other files.

mod declarations;
mod expressions;
mod nodes;
mod statements;
mod types;
mod values;

pub use nodes::read;
pub use values::VALUES;
