//! How much a test's name says that it is about some code.
//!
//! Many tests reach code by equally short ways, such as through one dispatching method. Those
//! whose paths and names share rare words with the code's were probably written for it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::words::terms;

/// The cost of a way is lowered by this much for each bit of information in the shared words.
const COST_PER_BIT: f64 = 0.5;

/// For each of some tests, how much to take off the cost of its way. Tests and code are given as
/// texts that hold their paths and names.
pub fn discounts(tests: &[String], code: &[String]) -> Vec<f64> {
    let code_terms: FxHashSet<String> = code.iter().flat_map(|text| terms(text)).collect();
    let mut shared_terms = Vec::new();
    let mut num_tests_by_term: FxHashMap<&str, usize> = FxHashMap::default();
    for test in tests {
        let test_terms = terms(test);
        let shared = test_terms.iter().filter_map(|term| code_terms.get(term));
        let mut shared: Vec<&str> = shared.map(String::as_str).collect();
        shared.sort_unstable();
        shared.dedup();
        for term in &shared {
            *num_tests_by_term.entry(term).or_default() += 1;
        }
        shared_terms.push(shared);
    }
    let bits = |term: &&str| (tests.len() as f64 / num_tests_by_term[term] as f64).log2();
    shared_terms.iter().map(|shared| COST_PER_BIT * shared.iter().map(bits).sum::<f64>()).collect()
}
