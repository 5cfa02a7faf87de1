//! Finding a name in a text, and counting the columns of a line.

use rustc_hash::FxHashMap;

/// The offset of each place where `text` has `name`, other than as a part of a longer name.
pub fn whole_words<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let offsets = memchr::memmem::find_iter(text.as_bytes(), name);
    offsets.filter(move |&offset| {
        if name.is_empty() {
            return false;
        }
        let continues_before = name.starts_with(is_word) && text[..offset].ends_with(is_word);
        let continues_after =
            name.ends_with(is_word) && text[offset + name.len()..].starts_with(is_word);
        !continues_before && !continues_after
    })
}

/// How the columns of a text move when parts of its lines are replaced.
#[derive(Default)]
pub struct ColumnShifts {
    by_line: FxHashMap<u32, Vec<Shift>>,
}

/// Whatever stands after `column` moves by `distance`, which includes the earlier shifts.
struct Shift {
    column: u32,
    distance: i32,
}

impl ColumnShifts {
    /// Notes that `old`, which starts at this column, becomes `new`. The replacements of a line
    /// must come from left to right.
    pub fn replace(&mut self, line: u32, column: u32, old: &str, new: &str) {
        let shifts = self.by_line.entry(line).or_default();
        let earlier = shifts.last().map_or(0, |shift| shift.distance);
        let growth = new.chars().count() as i32 - old.chars().count() as i32;
        shifts.push(Shift { column, distance: earlier + growth });
    }

    /// The column that a character has after the replacements.
    pub fn shifted(&self, line: u32, column: u32) -> u32 {
        let Some(shifts) = self.by_line.get(&line) else { return column };
        let before = &shifts[..shifts.partition_point(|shift| shift.column < column)];
        column.saturating_add_signed(before.last().map_or(0, |shift| shift.distance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_longer_name_is_no_word() {
        let offsets: Vec<usize> = whole_words("sum sums résum _sum x.sum", "sum").collect();
        assert_eq!(offsets, [0, 23]);
    }

    #[test]
    fn only_what_follows_a_replacement_on_its_line_moves() {
        let mut shifts = ColumnShifts::default();
        shifts.replace(2, 5, "ab", "wxyzé");
        shifts.replace(2, 10, "cd", "c");
        assert_eq!([4, 5, 7, 10, 12].map(|column| shifts.shifted(2, column)), [4, 5, 10, 13, 14]);
        assert_eq!(shifts.shifted(1, 12), 12);
    }
}
