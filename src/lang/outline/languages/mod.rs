//! The table of each outline language. A new language gets a file, and a line in `LANGUAGES`.

mod prelude;

mod ada;
mod assembly;
mod bash;
mod clojure;
mod cmake;
mod common_lisp;
mod css;
pub mod dart;
mod dockerfile;
mod elixir;
mod elm;
mod emacs_lisp;
mod erlang;
mod fish;
mod gleam;
mod graphql;
mod groovy;
mod haskell;
mod hcl;
mod julia;
mod lua;
mod make;
mod matlab;
mod nix;
mod objective_c;
mod pascal;
mod perl;
mod powershell;
mod proto;
mod r;
mod scala;
mod scheme_and_racket;
mod solidity;
mod sql;
mod visual_basic;
mod zig;

use crate::lang::language::Language;

pub static LANGUAGES: &[&Language] = &[
    &ada::ADA,
    &assembly::ASSEMBLY,
    &bash::BASH,
    &clojure::CLOJURE,
    &cmake::CMAKE,
    &common_lisp::COMMON_LISP,
    &css::CSS,
    &dart::DART,
    &dockerfile::DOCKERFILE,
    &elixir::ELIXIR,
    &elm::ELM,
    &emacs_lisp::EMACS_LISP,
    &erlang::ERLANG,
    &fish::FISH,
    &gleam::GLEAM,
    &graphql::GRAPHQL,
    &groovy::GROOVY,
    &haskell::HASKELL,
    &hcl::HCL,
    &julia::JULIA,
    &lua::LUA,
    &make::MAKE,
    &matlab::MATLAB,
    &nix::NIX,
    &objective_c::OBJECTIVE_C,
    &pascal::PASCAL,
    &perl::PERL,
    &powershell::POWERSHELL,
    &proto::PROTO,
    &r::R,
    &scala::SCALA,
    &scheme_and_racket::RACKET,
    &scheme_and_racket::SCHEME,
    &solidity::SOLIDITY,
    &sql::SQL,
    &visual_basic::VISUAL_BASIC,
    &zig::ZIG,
];
