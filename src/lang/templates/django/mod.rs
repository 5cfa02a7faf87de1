//! Reads the templates of Django and of Jinja.
//!
//! A tag is a directive with the tag's name, and so is a call of a function such as `url_for`.
//! A filter is the directive `filter(name, value, ...arguments)`, and a test is `test(name)`.

mod expressions;
mod scanning;
mod tags;

pub use scanning::read;
