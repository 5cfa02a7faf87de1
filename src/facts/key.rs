//! The questions that resolving one file can ask about other files.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::names::Name;

/// The hash of one question about other files.
///
/// A file is resolved again when the answer changes for a key that it read. Whatever is found by a
/// key is checked against the real name, so a collision costs time and never gives a wrong answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(#[serde(with = "postcard::fixint::le")] pub u32);

/// The questions that are about a single name or path. The numbers are part of the stored keys.
#[derive(Clone, Copy)]
enum Question {
    Globs = 0,
    PathExists = 1,
    Extensions = 2,
    Global = 3,
    ParentModule = 4,
    PackageExists = 5,
    InterfacesRequiring = 6,
    FilesNamed = 7,
    Includes = 8,
    Includers = 9,
    PackageClause = 10,
    MemberNames = 11,
    FilesUnder = 12,
    DeclaredModule = 13,
    Additions = 14,
    SourcesOfGlobals = 15,
    AllValues = 24,
    RegisteredClass = 25,
    DistantMember = 26,
    Offers = 28,
    Framework = 29,
}

impl Key {
    fn from_hashes(seed: u64, value: u64) -> Self {
        Self(xxh3_64_with_seed(&value.to_le_bytes(), seed) as u32)
    }

    fn about(subject: Name, question: Question) -> Self {
        Self::from_hashes(subject.0, question as u64)
    }

    // Each question about two names changes the first one's hash in its own way, so that the same
    // pair gives a different key for each.

    /// What the file at a path declares under a name, in any of its scopes that have members.
    pub fn member(path: Name, name: Name) -> Self {
        Self::from_hashes(path.0, name.0)
    }

    /// What any file declares under a name in a package.
    pub fn in_package(package: Name, name: Name) -> Self {
        Self::from_hashes(!package.0, name.0)
    }

    /// Like `in_package`, for declarations that are seen only by files that include their file.
    pub fn in_header(package: Name, name: Name) -> Self {
        Self::from_hashes(!package.0.rotate_left(1), name.0)
    }

    /// The extensions that add a member called `member` to a type called `class`.
    pub fn extension_member(class: Name, member: Name) -> Self {
        Self::from_hashes(class.0.rotate_left(1), member.0)
    }

    /// What the declarations with a name in the file at a path hold, return and are annotated with.
    pub fn value(path: Name, name: Name) -> Self {
        Self::from_hashes(path.0.rotate_left(2), name.0)
    }

    /// The calls inside the functions with a name in the file at a path.
    pub fn body(path: Name, name: Name) -> Self {
        Self::from_hashes(path.0.rotate_left(3), name.0)
    }

    /// All the values of the file at a path, for a declaration that no name leads to.
    pub fn all_values(path: Name) -> Self {
        Self::about(path, Question::AllValues)
    }

    /// Which members the named types of the file at a path have.
    pub fn member_names(path: Name) -> Self {
        Self::about(path, Question::MemberNames)
    }

    /// The glob imports and re-exports of the file at a path.
    pub fn globs(path: Name) -> Self {
        Self::about(path, Question::Globs)
    }

    /// Whether there is a file or a folder at a path.
    pub fn path(path: &str) -> Self {
        Self::about(Name::of(path), Question::PathExists)
    }

    /// The extensions of the types with this name.
    pub fn extensions(name: Name) -> Self {
        Self::about(name, Question::Extensions)
    }

    /// The declarations of this name that need no import.
    pub fn global(name: Name) -> Self {
        Self::about(name, Question::Global)
    }

    /// The classes that frameworks name by this text, which is a `loose_class_name`.
    pub fn registered_class(text: &str) -> Self {
        Self::about(Name::of(text), Question::RegisteredClass)
    }

    /// The extensions by which frameworks give a member of this name to another file's class.
    pub fn distant_member(name: Name) -> Self {
        Self::about(name, Question::DistantMember)
    }

    /// The blocks that declare the module which is imported by this text.
    pub fn declared_module(text: Name) -> Self {
        Self::about(text, Question::DeclaredModule)
    }

    /// The declarations of this name in namespaces and modules that several files add to.
    pub fn additions(name: Name) -> Self {
        Self::about(name, Question::Additions)
    }

    /// The imports of packages that are loaded only for what they add to every file.
    pub fn sources_of_globals() -> Self {
        Self::about(Name::of(""), Question::SourcesOfGlobals)
    }

    /// The declarations that make the file at a path a child module.
    pub fn parent_of(path: Name) -> Self {
        Self::about(path, Question::ParentModule)
    }

    /// Whether any file adds to the package with this full name.
    pub fn package(package: Name) -> Self {
        Self::about(package, Question::PackageExists)
    }

    /// The interfaces that require a method with this name.
    pub fn interfaces_requiring(method: Name) -> Self {
        Self::about(method, Question::InterfacesRequiring)
    }

    /// The files that import a package of the framework with this name.
    pub fn framework(name: &str) -> Self {
        Self::about(Name::of(name), Question::Framework)
    }

    /// The files that have this name, in any folder.
    pub fn file_named(name: &str) -> Self {
        Self::about(Name::of(name), Question::FilesNamed)
    }

    /// The files under a folder, at any depth.
    pub fn files_under(folder: &str) -> Self {
        Self::about(Name::of(folder), Question::FilesUnder)
    }

    /// What the file at a path includes, directly or not.
    pub fn includes(path: Name) -> Self {
        Self::about(path, Question::Includes)
    }

    /// What other files' matches offer on a topic.
    pub fn offers(topic: Name) -> Self {
        Self::about(topic, Question::Offers)
    }

    /// The files that include a header with this name.
    pub fn includers(name: &str) -> Self {
        Self::about(Name::of(name), Question::Includers)
    }

    /// The name that a package's files give it, where importers know the package by its folder.
    pub fn package_clause(package: Name) -> Self {
        Self::about(package, Question::PackageClause)
    }
}
