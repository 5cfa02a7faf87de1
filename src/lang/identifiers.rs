//! Which names each fully resolved language allows, and how it writes them.

use super::language::Language;
use super::word_list::is_among;

pub struct IdentifierRules {
    /// The words that cannot name a variable, a function or a type.
    keywords: &'static str,
    /// The names of the functions that the language itself calls, besides those like `__init__`.
    implicit_names: &'static str,
    /// The characters that a name may have besides letters, digits and `_`.
    extra_characters: &'static str,
    /// The characters that a name may start with, and nowhere else. They are a part of the name.
    prefixes: &'static str,
    /// The same for the end of a name.
    suffixes: &'static str,
    /// The characters around a name that say what kind of thing it is, as the `@` of `@total`
    /// does. A rename leaves them in place.
    sigils: &'static str,
    /// Whether `{ total }` is short for `{ total: total }`.
    pub has_shorthands: bool,
    /// Whether only a capitalised name is visible in other packages.
    pub exports_by_capital: bool,
    /// Whether a class is found by the name of its file.
    pub names_files_after_classes: bool,
}

const PLAIN: IdentifierRules = IdentifierRules {
    keywords: "",
    implicit_names: "",
    extra_characters: "",
    prefixes: "",
    suffixes: "",
    sigils: "",
    has_shorthands: false,
    exports_by_capital: false,
    names_files_after_classes: false,
};

const PYTHON: IdentifierRules = IdentifierRules {
    keywords: "False None True and as assert async await break class continue def del elif else \
        except finally for from global if import in is lambda nonlocal not or pass raise return \
        try while with yield",
    ..PLAIN
};

const JAVASCRIPT: IdentifierRules = IdentifierRules {
    keywords: "arguments await break case catch class const continue debugger default delete do \
        else enum eval export extends false finally for function if implements import in \
        instanceof interface let new null package private protected public return static super \
        switch this throw true try typeof undefined var void while with yield",
    implicit_names: "constructor prototype",
    extra_characters: "$",
    prefixes: "#",
    has_shorthands: true,
    ..PLAIN
};

const RUST: IdentifierRules = IdentifierRules {
    keywords: "_ Self abstract as async await become box break const continue crate do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
        virtual where while yield",
    implicit_names: "main",
    has_shorthands: true,
    ..PLAIN
};

const GO: IdentifierRules = IdentifierRules {
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if \
        import interface map package range return select struct switch type var",
    implicit_names: "init main",
    exports_by_capital: true,
    ..PLAIN
};

const JAVA: IdentifierRules = IdentifierRules {
    keywords: "_ abstract assert boolean break byte case catch char class const continue default \
        do double else enum extends false final finally float for goto if implements import \
        instanceof int interface long native new null package private protected public return \
        short static strictfp super switch synchronized this throw throws transient true try void \
        volatile while",
    implicit_names: "main",
    extra_characters: "$",
    names_files_after_classes: true,
    ..PLAIN
};

const KOTLIN: IdentifierRules = IdentifierRules {
    keywords: "_ as break class continue do else false for fun if in interface is null object \
        package return super this throw true try typealias typeof val var when while",
    implicit_names: "main",
    ..PLAIN
};

const CSHARP: IdentifierRules = IdentifierRules {
    keywords: "abstract as base bool break byte case catch char checked class const continue \
        decimal default delegate do double else enum event explicit extern false finally fixed \
        float for foreach goto if implicit in int interface internal is lock long namespace new \
        null object operator out override params private protected public readonly ref return \
        sbyte sealed short sizeof stackalloc static string struct switch this throw true try \
        typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
    implicit_names: "Main",
    sigils: "~",
    ..PLAIN
};

/// A header of C may be included by C++, so both have the keywords of C++.
const C_FAMILY: IdentifierRules = IdentifierRules {
    keywords: "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
        char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
        consteval constexpr constinit continue decltype default delete do double dynamic_cast \
        else enum explicit export extern false float for friend goto if inline int long mutable \
        namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
        register reinterpret_cast requires restrict return short signed sizeof static \
        static_assert static_cast struct switch template this thread_local throw true try typedef \
        typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq",
    implicit_names: "main",
    sigils: "~",
    ..PLAIN
};

const PHP: IdentifierRules = IdentifierRules {
    keywords: "abstract and array as break callable case catch class clone const continue declare \
        default die do echo else elseif empty enddeclare endfor endforeach endif endswitch \
        endwhile eval exit extends false final finally fn for foreach function global goto if \
        implements include include_once instanceof insteadof interface isset list match namespace \
        new null or parent print private protected public readonly require require_once return \
        self static switch this throw trait true try unset use var while xor yield",
    implicit_names: "__call __callStatic __clone __construct __destruct __get __invoke __isset \
        __serialize __set __sleep __toString __unserialize __unset __wakeup",
    sigils: "$",
    names_files_after_classes: true,
    ..PLAIN
};

const RUBY: IdentifierRules = IdentifierRules {
    keywords: "BEGIN END alias and begin break case class def defined? do else elsif end ensure \
        false for if in module next nil not or redo rescue retry return self super then true undef \
        unless until when while yield",
    implicit_names: "initialize method_missing respond_to_missing?",
    suffixes: "?!",
    sigils: "@$=",
    names_files_after_classes: true,
    ..PLAIN
};

const SWIFT: IdentifierRules = IdentifierRules {
    keywords: "_ Any Self as associatedtype await break case catch class continue default defer \
        deinit do else enum extension fallthrough false fileprivate for func guard if import in \
        init inout internal is let nil operator private protocol public repeat rethrows return \
        self static struct subscript super switch throw throws true try typealias var where while",
    implicit_names: "deinit init main subscript",
    ..PLAIN
};

impl Language {
    /// It is `None` for a language whose names loom does not resolve.
    pub fn identifier_rules(&self) -> Option<&'static IdentifierRules> {
        Some(match self.name {
            "python" => &PYTHON,
            "javascript" | "typescript" | "vue" | "svelte" => &JAVASCRIPT,
            "rust" => &RUST,
            "go" => &GO,
            "java" => &JAVA,
            "kotlin" => &KOTLIN,
            "csharp" => &CSHARP,
            "c" | "cpp" => &C_FAMILY,
            "php" => &PHP,
            "ruby" => &RUBY,
            "swift" => &SWIFT,
            _ => return None,
        })
    }
}

impl IdentifierRules {
    pub fn without_sigils<'n>(&self, name: &'n str) -> &'n str {
        name.trim_matches(|character| self.sigils.contains(character))
    }

    /// Whether a name without sigils is made of the right characters. It may still be a keyword.
    pub fn is_identifier(&self, name: &str) -> bool {
        let name = name.strip_prefix(|first| self.prefixes.contains(first)).unwrap_or(name);
        let name = name.strip_suffix(|last| self.suffixes.contains(last)).unwrap_or(name);
        let is_allowed = |character: char| {
            character.is_alphabetic()
                || character.is_ascii_digit()
                || character == '_'
                || self.extra_characters.contains(character)
        };
        name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_allowed)
    }

    pub fn is_keyword(&self, name: &str) -> bool {
        is_among(name, self.keywords)
    }

    /// Whether the language calls a function of this name without any code that names it.
    pub fn is_called_implicitly(&self, name: &str) -> bool {
        is_among(name, self.implicit_names) || (name.starts_with("__") && name.ends_with("__"))
    }
}
