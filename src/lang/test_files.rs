//! Which files hold tests, by the naming conventions of each language.

use crate::text::paths::{file_name, folder_of};

const TEST_FOLDERS: [&str; 9] =
    ["tests", "test", "__tests__", "__mocks__", "spec", "e2e", "Test", "testdata", "unittests"];
const TEST_FOLDER_ENDINGS: [&str; 6] =
    ["Tests", ".Test", "androidTest", "commonTest", "jvmTest", "integrationTest"];
const TEST_STEM_ENDINGS: [&str; 5] = ["_test", "_tests", "_spec", "_unittest", "_SUITE"];
const TEST_NAME_PARTS: [&str; 5] = [".test.", ".spec.", ".e2e-spec.", ".Tests.", ".tftest."];
const TEST_NAME_ENDINGS: [&str; 4] = [".t.sol", ".bats", "-test.el", "-tests.el"];

/// Whether the file at `path` is a test, or supports tests.
pub fn is_test(path: &str) -> bool {
    let folder = folder_of(path);
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    folder.split('/').any(is_test_folder)
        || has_test_stem(stem)
        || has_test_name(name)
        || is_perl_test(folder, name)
        || is_test_class(stem, name)
}

fn is_test_folder(folder_name: &str) -> bool {
    TEST_FOLDERS.contains(&folder_name) || ends_with_any(folder_name, &TEST_FOLDER_ENDINGS)
}

/// `stem` is a file's name before its first dot.
fn has_test_stem(stem: &str) -> bool {
    matches!(stem, "tests" | "conftest" | "runtests")
        || stem.starts_with("test_")
        || ends_with_any(stem, &TEST_STEM_ENDINGS)
}

fn has_test_name(name: &str) -> bool {
    matches!(name, "test.js" | "test.mjs" | "test.cjs")
        || TEST_NAME_PARTS.iter().any(|part| name.contains(part))
        || ends_with_any(name, &TEST_NAME_ENDINGS)
}

fn is_perl_test(folder: &str, name: &str) -> bool {
    name.ends_with(".t") && folder.split('/').any(|folder_name| matches!(folder_name, "t" | "xt"))
}

/// A name such as `CartTest` counts only in the languages whose test runners look for it, since
/// `LoadTest.tsx` is not a test.
fn is_test_class(stem: &str, name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or(name);
    match extension {
        "java" | "kt" | "cs" | "vb" | "fs" | "swift" | "php" | "m" | "mm" | "cpp" | "cc" => {
            ends_with_any(stem, &["Test", "Tests"])
        }
        "scala" | "groovy" | "hs" => ends_with_any(stem, &["Test", "Tests", "Spec", "Suite"]),
        _ => false,
    }
}

fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_recognised_by_the_convention_of_each_language() {
        let tests = "cart_test.go src/CartTest.java CartTests.kt Shop.Tests/Cart.cs \
                     Tests/Shop/Cart.swift CartTest.php cart_spec.rb db/cart_unittest.cc t/cart.t \
                     cart_SUITE.erl CartSpec.hs Vault.t.sol Cart.Tests.ps1 \
                     app/src/androidTest/Cart.kt";
        for path in tests.split_whitespace() {
            assert!(is_test(path), "{path}");
        }
        let others =
            "Contest.java Latest.cs LoadTest.tsx OpenApiSpec.java t/cart.pm cart.t attest/cart.go";
        for path in others.split_whitespace() {
            assert!(!is_test(path), "{path}");
        }
    }
}
