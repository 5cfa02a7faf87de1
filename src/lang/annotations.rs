//! What decorators, attributes and annotations say of the definition that they stand on.

use super::syntax::{Node, NodeCategory};
use super::word_list::is_among;
use crate::facts::Marks;

/// Annotations that neither hand their subject to a framework nor change its parameters.
const INERT_ANNOTATIONS: &str = "\
    staticmethod classmethod property cached_property abstractmethod final overload setter deleter \
    dataclass cache lru_cache wraps contextmanager asynccontextmanager total_ordering inline cold \
    derive allow expect warn deny cfg cfg_attr doc must_use track_caller repr non_exhaustive \
    deprecated Deprecated SuppressWarnings SafeVarargs Nullable NotNull NonNull Nonnull \
    VisibleForTesting JvmStatic JvmOverloads Throws discardableResult available";
const TEST_ANNOTATIONS: &str = "\
    test rstest test_case Test ParameterizedTest RepeatedTest TestFactory TestTemplate TestMethod \
    DataTestMethod TestCase TestCaseSource Fact Theory SkippableFact SkippableTheory";
const SETUP_ANNOTATIONS: &str = "\
    Before After BeforeEach AfterEach BeforeAll AfterAll BeforeClass AfterClass BeforeMethod \
    AfterMethod BeforeTest AfterTest BeforeSuite AfterSuite SetUp TearDown OneTimeSetUp \
    OneTimeTearDown TestInitialize TestCleanup ClassInitialize ClassCleanup";
const FIXTURE_ANNOTATIONS: &str = "fixture yield_fixture";

/// How many siblings of an annotation are searched for its subject.
const MAX_STACKED_ANNOTATIONS: usize = 50;

/// The marks that an annotation gives to its subject.
pub fn marks_of(annotation: Node) -> Marks {
    let mut marks = marks_of_first_name(annotation);
    // C# and PHP may list several attributes in one pair of brackets.
    if annotation.is("attribute_list") {
        for attribute in annotation.descendants().filter(|node| node.is("attribute")) {
            marks |= marks_of_first_name(attribute) & (Marks::TEST | Marks::SETUP);
        }
    }
    marks
}

fn marks_of_first_name(annotation: Node) -> Marks {
    let text = annotation.text().trim_start_matches(['@', '#', '[']);
    let path = text.split(['(', ']', ' ', '<', '\n']).next().unwrap_or(text);
    let name = path.rsplit(['.', ':', '\\']).next().unwrap_or(path);
    if is_among(name, INERT_ANNOTATIONS) {
        Marks::empty()
    } else if is_among(name, TEST_ANNOTATIONS) {
        Marks::TEST | Marks::DECORATED
    } else if is_among(name, SETUP_ANNOTATIONS) {
        Marks::SETUP | Marks::DECORATED
    } else if is_among(name, FIXTURE_ANNOTATIONS) {
        Marks::FIXTURE | Marks::DECORATED
    } else {
        Marks::DECORATED
    }
}

/// The line on which the definition that an annotation stands on starts.
pub fn subject_line(annotation: Node) -> u32 {
    let mut last = annotation;
    for sibling in annotation.following_siblings().take(MAX_STACKED_ANNOTATIONS) {
        if !sibling.is_comment() && sibling.category() != NodeCategory::Annotation {
            return sibling.line();
        }
        last = sibling;
    }
    // Some grammars group annotations in a node of their own, which the subject follows.
    last.end_line()
}
