//! The numbers that symbols keep through edits, so that edges from other files stay valid.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::outline::Symbol;

/// A symbol's stable number, from which its id in the database is made. If a function is added
/// above `Cart.total`, the new function gets a free number and `Cart.total` keeps its own.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Slot {
    /// The symbol's number within its file.
    pub number: u32,
    /// The hash of the symbol's qualified name and kind, by which it is recognised after an edit.
    #[serde(with = "postcard::fixint::le")]
    pub(super) identity: u32,
    /// As in `Symbol`. No fingerprint covers them, so only their own file may read them.
    pub line: u32,
    pub end_line: u32,
}

impl Slot {
    pub(super) fn new(number: usize, symbol: &Symbol) -> Self {
        let identity = xxh3_64_with_seed(symbol.qualified_name.as_bytes(), symbol.kind as u64);
        Self { number: number as u32, identity: identity as u32, line: 0, end_line: 0 }
    }
}

/// Gives each slot the number of the old slot with its identity, or else the lowest free number.
/// Slots of one identity are paired in order. Returns the free numbers that were given out.
pub fn keep_numbers(slots: &mut [Slot], old_slots: &[Slot]) -> Vec<u32> {
    // Each list is in reverse, so that `pop` gives the earliest.
    let mut old_numbers: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for slot in old_slots.iter().rev() {
        old_numbers.entry(slot.identity).or_default().push(slot.number);
    }

    let mut kept_numbers = FxHashSet::default();
    let mut new_slots = Vec::new();
    for slot in slots {
        match old_numbers.get_mut(&slot.identity).and_then(Vec::pop) {
            Some(number) => {
                slot.number = number;
                kept_numbers.insert(number);
            }
            None => new_slots.push(slot),
        }
    }

    let free_numbers = (0..).filter(|number| !kept_numbers.contains(number));
    let mut new_numbers = Vec::with_capacity(new_slots.len());
    for (slot, number) in new_slots.into_iter().zip(free_numbers) {
        slot.number = number;
        new_numbers.push(number);
    }
    new_numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_symbols_keep_their_numbers_and_new_ones_fill_the_gaps() {
        let slot = |number, identity| Slot { number, identity, line: 1, end_line: 1 };
        let old = [slot(0, 10), slot(1, 20), slot(2, 30), slot(3, 30)];
        let mut new = [slot(0, 40), slot(1, 30), slot(2, 10), slot(3, 30), slot(4, 30)];
        assert_eq!(keep_numbers(&mut new, &old), [1, 4]);
        assert_eq!(new.map(|slot| slot.number), [1, 2, 0, 3, 4]);
    }
}
