//! The names and places by which languages, libraries and tools find code that nothing refers to.
//!
//! What a single framework does belongs in its rule file, as an `entry`. These lists cover the
//! frameworks that have none, and so err on the side of keeping code.

use super::code::{File, Symbol};
use crate::lang::is_among;
use crate::text::paths::{below, file_name, folder_of};
use crate::text::words;

/// The language itself calls these.
const IMPLICIT_NAMES: &str = "\
    init deinit constructor initialize default exports toString equals hashCode finalize \
    readResolve writeReplace readObject writeObject method_missing respond_to_missing? included \
    extended prepended inherited initialize_copy _";
/// The methods that standard libraries and common frameworks call on whatever object they get.
const PROTOCOL_METHODS: &str = "\
    read readline readable write writable flush close seek tell fileno keys items get next send \
    throw then call apply run start stop handle invoke render perform execute process emit filter \
    format parse encode decode serialize deserialize validate authorize rules messages boot \
    register up down change each inspect hash eql? coerce toJSON valueOf toArray jsonSerialize \
    handleEvent connect disconnect dispose Invoke InvokeAsync Configure ConfigureServices Dispose \
    DisposeAsync Deconstruct GetEnumerator GetAwaiter String GoString Error Unwrap Is As Len Less \
    Swap Read Write Close Scan Value ServeHTTP TableName Validate";
/// The first words of such methods, and of the accessors that serializers and templates call.
const PROTOCOL_PREFIXES: &str = "\
    to as on ng do visit before after pre post component Marshal Unmarshal Before After On";
const ACCESSOR_PREFIXES: &str = "get set is has scope";

/// Tools, servers and frameworks load what is in these folders.
const LOADED_FOLDERS: &str = "\
    bin scripts script tools docs doc public static assets config configs conf settings pages \
    routes layouts middleware plugins functions workers templatetags commands locale locales lang \
    i18n";
/// Everything that a file in these folders defines may be called by its name.
const CALLED_FOLDERS: &str = "\
    migrations migrate migration seeds seeders factories fixtures initializers cypress e2e mocks \
    __mocks__ benches benchmarks policies Policies Observers Listeners Providers Middleware";
/// The stems of the files that are loaded by their names.
const LOADED_STEMS: &str = "\
    __init__ __main__ main app server cli manage setup wsgi asgi settings config urls models admin \
    apps tasks signals env sw worker middleware instrumentation root error hooks router";
/// Everything that a file with one of these parts in its name defines may be called by its name.
const CALLED_NAME_PARTS: &str = "\
    d config stories story conftest noxfile fabfile gulpfile Gruntfile locustfile knexfile bench \
    cy";

pub fn is_main(symbol: &Symbol) -> bool {
    matches!(symbol.name.as_str(), "main" | "Main")
}

/// Whether the language calls a definition without its name: a special method, an operator or a
/// constructor.
pub fn is_implicit(symbol: &Symbol, owner: Option<&Symbol>) -> bool {
    let name = symbol.name.as_str();
    name.starts_with("__")
        || name.starts_with("operator")
        || !name.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '$' | '#'))
        || is_among(name, IMPLICIT_NAMES)
        || owner.is_some_and(|owner| owner.name == name)
}

/// Whether a library may call a public method on any object that has it.
pub fn is_protocol_method(symbol: &Symbol, file: &File) -> bool {
    let first_word = words::words(&symbol.name).flat_map(words::parts).next().unwrap_or("");
    let first_word = first_word.split('_').next().unwrap_or(first_word);
    let has_accessors = !file.is_module() && !is_among(&file.dialect, "ruby rust go");
    is_among(&symbol.name, PROTOCOL_METHODS)
        || is_among(first_word, PROTOCOL_PREFIXES)
        || symbol.name.ends_with("Callback")
        || has_accessors && (symbol.kind == "property" || is_among(first_word, ACCESSOR_PREFIXES))
}

/// Whether something may load a module by its path alone. `root` is the folder of its project.
pub fn is_loaded_by_path(file: &File, root: &str) -> bool {
    let path = below(&file.path, root).unwrap_or(&file.path);
    let folder = folder_of(path);
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    let is_index_at_top = stem == "index" && !folder.contains('/');
    folder.is_empty()
        || is_index_at_top
        || is_among(stem, LOADED_STEMS)
        || name.starts_with(['+', '[', '_', '.'])
        || is_among(folder.split('/').next().unwrap_or(folder), "api store server")
        || folder.split('/').any(|part| part.starts_with('.') || is_among(part, LOADED_FOLDERS))
}

/// Whether a tool may call whatever a file defines.
pub fn is_called_by_path(file: &File) -> bool {
    let is_test_like = |part: &str| part.split(['_', '-']).any(|word| is_among(word, "test tests"));
    let mut name_parts = file_name(&file.path).rsplit('.').skip(1);
    let is_python_config = file.dialect == "python" && file_name(&file.path) == "config.py";
    let mut folders = folder_of(&file.path).split('/');
    folders.any(|part| is_among(part, CALLED_FOLDERS) || is_test_like(part))
        || !is_python_config && name_parts.any(|part| is_among(part, CALLED_NAME_PARTS))
}

/// Whether a class is of a sort that its users name, and that no library looks for.
pub fn is_used_by_name(class: &Symbol) -> bool {
    ["Error", "Exception", "Form"].iter().any(|suffix| class.name.ends_with(suffix))
}

/// Whether a base class keeps a list of its subclasses, as far as a symbol of it shows.
pub fn registers_subclasses(symbol: &Symbol) -> bool {
    is_among(&symbol.name, "__init_subclass__ inherited")
        || symbol.signature.contains("metaclass=") && !symbol.signature.contains("ABCMeta")
}

/// Whether a class's signature shows a base that is an expression, which may not be resolved.
pub fn may_have_computed_base(class: &Symbol, file: &File) -> bool {
    match file.dialect.as_str() {
        "ruby" => class.signature.contains('<'),
        "python" => class.signature.matches('(').count() > 1,
        _ => class.signature.contains(" extends ") && class.signature.contains('('),
    }
}

/// Whether code outside a definition's module may use it.
pub fn is_public(symbol: &Symbol, owner: Option<&Symbol>, file: &File) -> bool {
    let is_hidden = symbol.name.starts_with(['_', '#']) || symbol.signature.starts_with("private ");
    match (file.dialect.as_str(), owner) {
        ("python" | "ruby" | "php", _) | ("javascript", Some(_)) => !is_hidden,
        (_, Some(owner)) if is_among(&owner.kind, "trait interface") => !is_hidden,
        _ => symbol.is_exported,
    }
}
