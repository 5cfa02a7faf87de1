//! How Java and Kotlin name what lies outside the repository.

use crate::lang::external_naming::{ExternalModule, ExternalNaming};

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module: |package, _, _| Some(ExternalModule::namespace(package, "java javax jdk kotlin")),
    homes: &[
        (
            "java.lang",
            "AutoCloseable Boolean Byte CharSequence Character Class Comparable Double Enum Error \
             Exception Float IllegalArgumentException IllegalStateException Integer Iterable Long \
             Math NullPointerException Number Object Process ProcessBuilder Runnable Runtime \
             RuntimeException Short String StringBuilder System Thread ThreadLocal Throwable \
             UnsupportedOperationException",
        ),
        (
            "java.util",
            "ArrayDeque ArrayList Arrays Collection Collections Comparator Deque HashMap HashSet \
             Iterator LinkedHashMap LinkedHashSet LinkedList List Map Objects Optional Queue Set \
             TreeMap TreeSet",
        ),
        ("java.util.stream", "Stream"),
    ],
    exact_classes: "Class Iterator Optional Stream String StringBuilder",
    ..ExternalNaming::PLAIN
};
