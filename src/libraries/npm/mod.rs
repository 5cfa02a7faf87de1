//! JavaScript's packages, as npm, pnpm and Yarn lay them out in `node_modules`.
//!
//! Only TypeScript files are read. A package without types stays an external name.

mod ambient_index;
mod node_modules;
mod packages;
mod scan;

pub use node_modules::Npm;
