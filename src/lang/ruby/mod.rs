//! Ruby. Every class may be reopened, and a name that is not a local variable is a call.

mod calls;
mod declarations;
mod declaring_calls;
mod load_path;
mod nodes;
mod statements;
mod test_calls;
mod values;

use crate::facts::Builder;
use crate::lang::class_based::{Construct, FileSettings, LoweringRules, VisibleMembers};
use crate::lang::dialect::{Dialect, ImportCycles, StaticMembers};
use crate::lang::language::Language;
use crate::lang::lowered::LoweredFile;
use crate::lang::naming::is_capitalised;
use crate::lang::syntax::{Grammar, Node};
use crate::lang::test_files::is_test;

pub static RUBY: Language = Language {
    name: "ruby",
    extensions: &["rb", "rake", "gemspec", "ru"],
    interpreters: &["ruby", "jruby"],
    read: |path, text| GRAMMAR.read(text, |root| lower(path, root)),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

static DIALECT: Dialect = Dialect {
    stub: Some((RUBY.read, include_str!("standard.stub"))),
    globals: "abort at_exit autoload binding block_given? caller catch class_eval const_get \
              const_set define_method exit fail format gets lambda load loop open p pp print \
              printf private_constant proc puts raise rand remove_method require sleep sprintf \
              system throw undef_method warn __dir__ __method__",
    is_predeclared: |name, _| is_capitalised(name),
    root_class: Some("Object__"),
    array_class: nodes::LITERAL_CLASS,
    constructor: "initialize",
    static_members: StaticMembers::Separate,
    has_parts: true,
    has_implied_modules: true,
    has_packages: true,
    locate: load_path::locate,
    import_cycles: ImportCycles::CanFail,
    receiver_keyword: "self",
    ..Dialect::plain("ruby")
};

static RULES: LoweringRules = LoweringRules {
    visible_members: VisibleMembers::Static,
    labels_can_name_fields: false,
    values: Some(&values::VALUES),
    ..LoweringRules::new(nodes::read, &DIALECT)
};

fn lower(path: &str, root: Node) -> Builder {
    if !is_test(path) {
        return RULES.lower(path, Construct::Children(root));
    }
    let test_blocks = test_calls::find_test_blocks(root);
    let settings = FileSettings { test_blocks, ..FileSettings::default() };
    RULES.lower_with(settings, Construct::Children(root))
}

/// Reads the code of a template, whose `self` is what the template is given.
pub fn read_template(code: &str) -> Result<LoweredFile, String> {
    let settings = FileSettings { is_template: true, ..FileSettings::default() };
    GRAMMAR.read(code, |root| RULES.lower_with(settings, Construct::Children(root)))
}
