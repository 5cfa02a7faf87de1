//! Finding the name that a wrong one may have been meant to be.

/// A longer name is not compared, since that takes quadratic time.
const MAX_COMPARED_BYTES: usize = 200;
const MIN_SIMILARITY: f64 = 0.6;

/// The known name that is most like `wrong`, if any is close. Of equals, the first in the alphabet.
pub fn closest_name<'k>(wrong: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    if wrong.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let simplify = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let wrong = simplify(wrong);
    let compared = known.filter(|name| name.len() <= MAX_COMPARED_BYTES);
    let scored = compared.map(|name| (similarity(&wrong, &simplify(name)), name));
    let close = scored.filter(|&(score, _)| score >= MIN_SIMILARITY);
    let (_, name) =
        close.max_by(|left, right| left.0.total_cmp(&right.0).then(right.1.cmp(left.1)))?;
    Some(name)
}

/// Shared pairs of letters show an added or a moved word, and the edit distance a slip.
fn similarity(left: &str, right: &str) -> f64 {
    strsim::sorensen_dice(left, right).max(strsim::normalized_damerau_levenshtein(left, right))
}
