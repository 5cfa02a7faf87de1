//! Indexes into the lists of one file's facts. They mean nothing in another file.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// An id of any kind in one `u64`: the tag of its kind in the high half, and its index in the low.
///
/// Every id hashes as this number, which is how `fingerprint` recognises an id and follows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TaggedId(pub u64);

impl TaggedId {
    fn new(tag: u64, index: u32) -> Self {
        Self(tag << u32::BITS | u64::from(index))
    }

    pub fn tag(self) -> u64 {
        self.0 >> u32::BITS
    }

    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

macro_rules! define_ids {
    ($($name:ident = $tag:literal),*) => {$(
        #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(u32);

        impl $name {
            pub(super) const TAG: u64 = $tag;

            pub(super) const fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                state.write_u64(TaggedId::new(Self::TAG, self.0).0);
            }
        }
    )*};
}

define_ids!(NameId = 1, ScopeId = 2, DeclId = 3, ExprId = 4, SymbolId = 5, TextId = 6);

// `Facts::empty` puts these in every file.

impl NameId {
    pub const EMPTY: Self = Self(0);
}

impl ScopeId {
    /// The scope of the whole file.
    pub const ROOT: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const NULL: Self = Self(1);
}
