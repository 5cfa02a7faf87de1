//! Kotlin. The grammar names few fields, so parts are found by kind and order.

mod declarations;
mod expressions;

pub use expressions::read;
