//! How C# names what lies outside the repository.

use crate::lang::external_naming::{ExternalModule, ExternalNaming};

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module: |namespace, _, _| Some(ExternalModule::namespace(namespace, "System")),
    homes: &[
        (
            "System",
            "Array Console Convert DateTime DateTimeOffset Environment Exception Guid Lazy Math \
             Object String TimeSpan Type Uri",
        ),
        (
            "System.Collections.Generic",
            "Dictionary HashSet ICollection IDictionary IEnumerable IList List Queue Stack",
        ),
        ("System.Threading.Tasks", "Task ValueTask"),
    ],
    exact_classes: "Dictionary HashSet List Queue Stack String Task Type",
    ..ExternalNaming::PLAIN
};
