//! A manifest of any language, such as `package.json` or `go.mod`.
//!
//! Each language defines the types of its own manifests, and `lang/manifests.rs` lists them all.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// What one kind of manifest says about where modules live.
///
/// It holds nothing else, so that most edits to a manifest make nothing stale. Its paths are
/// relative to the repository's root.
pub trait ManifestContent: Any + Debug + Send + Sync {
    /// The name by which `Layout::named` finds this manifest.
    fn package_name(&self) -> Option<&str> {
        None
    }

    /// Whether it declares a dependency on the package of this name.
    fn depends_on(&self, _package: &str) -> bool {
        false
    }
}

#[derive(Debug)]
pub struct Manifest(Box<dyn ManifestContent>);

/// Manifests by their paths.
pub type Manifests = BTreeMap<String, Manifest>;

/// Reads a manifest, given its folder and its text. The error says what is wrong with it.
pub type ManifestReader = fn(&str, &str) -> Result<Manifest, String>;

impl Manifest {
    pub(in crate::lang) fn new(content: impl ManifestContent) -> Self {
        Self(Box::new(content))
    }

    /// What the manifest says, if it is of the kind `T`.
    pub(in crate::lang) fn content<T: ManifestContent>(&self) -> Option<&T> {
        let content: &dyn Any = &*self.0;
        content.downcast_ref()
    }

    pub(super) fn depends_on(&self, package: &str) -> bool {
        self.0.depends_on(package)
    }

    pub(super) fn package_name(&self) -> Option<&str> {
        self.0.package_name()
    }
}
