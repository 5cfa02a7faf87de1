//! The definitions that a person would list for a file.

use strum::VariantArray;

use super::addresses::NameAddress;
use super::ids::SymbolId;

/// A row's id is its file's id times this, plus a number within the file.
pub const MAX_ROWS_PER_FILE: u32 = 1 << 20;
/// The numbers from this one on are those of the names that a file declares, such as routes.
pub const FIRST_NAME_ROW: u32 = MAX_ROWS_PER_FILE / 2;
/// What stands between the titles in the qualified name of a test's block.
pub const TITLE_SEPARATOR: &str = " > ";

/// A file's symbols, indexed by `SymbolId`. They are stored as rows, and the resolver needs none.
pub type Outline = Vec<Symbol>;

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    /// The name after those of the symbols around it, as in `Cart.total`.
    pub qualified_name: String,
    pub kind: SymbolKind,
    pub parent: Option<SymbolId>,
    /// The line on which the name is written.
    pub line: u32,
    /// The character of that line at which the name starts, counted from 1. It is `None` if the
    /// name is not written, as that of an anonymous default export is not.
    pub column: Option<u32>,
    /// What the builder finds the column by.
    pub name_address: NameAddress,
    pub end_line: u32,
    pub signature: String,
    pub doc: Option<String>,
    /// The hash of its source. It leaves out the name, so a renamed symbol keeps its hash.
    pub body_hash: i64,
    /// How many conditions and loops its lines hold.
    pub branches: u32,
    pub marks: Marks,
}

impl Symbol {
    pub fn is_listed(&self) -> bool {
        !self.marks.contains(Marks::UNLISTED)
    }
}

bitflags::bitflags! {
    /// What a symbol's modifiers and annotations say of it. The bits are stored in the index, and
    /// `schema/derived.sql` tests them by number.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Marks: u8 {
        /// Code outside the repository may use it: it is `pub`, `public` or `export`ed.
        const EXPORTED = 1;
        /// It has an annotation by which a framework may call it, such as `@app.get("/")`.
        const DECORATED = 1 << 1;
        /// It is annotated as a test, as by `#[test]` or `@Test`.
        const TEST = 1 << 2;
        /// It is a method without a body, such as `int total();` in an interface.
        const BODILESS = 1 << 3;
        /// It is annotated as a test fixture, as by `@pytest.fixture`.
        const FIXTURE = 1 << 4;
        /// It is a test's block, or a member of an anonymous type or of an object literal. Edges
        /// can have it at one end, but lists of what a file defines leave it out.
        const UNLISTED = 1 << 5;
        /// It is a test or a suite whose title is only known when it runs.
        const COMPUTED_TITLE = 1 << 6;
        /// A runner calls it before or after tests, as it does a hook or a `@BeforeEach` method.
        const SETUP = 1 << 7;
    }
}

/// What a symbol is. Add a new kind at the end, since a kind's position goes into the stored hash
/// by which a [`Slot`](super::slots::Slot) recognises its symbol after an edit.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum SymbolKind {
    Function,
    Method,
    Property,
    /// A signature of an overloaded function, without the body.
    Overload,
    /// A function's declaration, apart from its body.
    Prototype,
    Class,
    Interface,
    Struct,
    Enum,
    Variant,
    Trait,
    Type,
    Module,
    Macro,
    Variable,
    Constant,
    Field,
    /// A document's heading, with all the text under it.
    Section,
    /// A test that is a block with a title, as `it("adds", …)` is.
    Test,
    /// A block of tests, such as `describe`.
    Suite,
    /// A block that runs before or after tests, such as `beforeEach`.
    Hook,
}

impl SymbolKind {
    pub const ALL: [Self; Self::VARIANTS.len()] =
        *Self::VARIANTS.first_chunk().expect("the array is as long as the slice");

    /// Whether it is a test, a suite or a hook, which no code can name.
    pub fn is_test_block(self) -> bool {
        matches!(self, Self::Test | Self::Suite | Self::Hook)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
