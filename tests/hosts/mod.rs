//! Editing the settings of agents' hosts.

mod git_hook;
mod install;
mod update;
