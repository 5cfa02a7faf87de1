//! What Python's decorators make of a function.

use super::nodes::last_name;
use crate::facts::Flags;
use crate::lang::syntax::Node;

/// The effects of the well-known decorators. Any other leaves a call of the name a call of the
/// function.
#[derive(Default)]
pub struct DecoratorEffects {
    pub flags: Flags,
    /// Whether the first parameter is the class, and not an instance.
    pub is_class_method: bool,
    /// Whether it is a property's setter or deleter, whose name stays bound to the getter.
    pub is_accessor: bool,
    pub is_context_manager: bool,
    /// Whether the outermost decorator is one of the well-known ones.
    pub is_well_known: bool,
}

impl DecoratorEffects {
    pub fn of(decorated: Option<Node>) -> Self {
        let mut effects = Self::default();
        for (index, decorator) in decorator_expressions(decorated).enumerate() {
            match last_name(decorator) {
                "staticmethod" => effects.flags |= Flags::STATIC,
                "classmethod" => effects.is_class_method = true,
                "abstractmethod" => effects.flags |= Flags::ABSTRACT,
                "overload" => effects.flags |= Flags::OVERLOAD,
                "setter" | "deleter" => effects.is_accessor = true,
                "contextmanager" | "asynccontextmanager" => effects.is_context_manager = true,
                // This covers `cached_property`, `classproperty` and their like.
                name if name.ends_with("property") => {
                    effects.flags |= Flags::GETTER;
                    effects.is_class_method |= name.contains("class");
                }
                "final" | "override" => continue,
                _ => {
                    effects.flags |= Flags::ALTERED;
                    continue;
                }
            }
            effects.is_well_known |= index == 0;
        }
        effects
    }
}

/// The expression after each `@` of a `decorated_definition` node.
pub fn decorator_expressions<'t>(decorated: Option<Node<'t>>) -> impl Iterator<Item = Node<'t>> {
    let parts = decorated.into_iter().flat_map(Node::children);
    parts.filter(|part| part.is("decorator")).filter_map(Node::first_child)
}
