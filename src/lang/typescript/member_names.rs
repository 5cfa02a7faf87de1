//! The names under which members are declared when the source gives them none.

/// `interface Handler { (event: Event): void }`
pub const CALL_SIGNATURE: &str = "()";
/// `interface Factory { new (): Cart }`
pub const CONSTRUCT_SIGNATURE: &str = "new()";
/// `interface Prices { [name: string]: number }`
pub const INDEX_SIGNATURE: &str = "[]";
/// The value of a whole module, which `module.exports = …` or `export = …` sets.
pub const MODULE_VALUE: &str = "export=";
/// `export default …`
pub const DEFAULT_EXPORT: &str = "default";
/// The props of a Vue or Svelte component, among the exports of its file.
pub const COMPONENT_PROPS: &str = "<props>";
/// Its events.
pub const COMPONENT_EVENTS: &str = "<events>";
/// The member in `standard.stub` whose type `for … of` gives.
pub const ELEMENT: &str = "__element";
/// The member in `standard.stub` whose type `await` gives.
pub const AWAITED: &str = "__awaited";
/// The member in `standard.stub` that holds the argument of `ThisType`.
pub const THIS_MARKER: &str = "__this";
