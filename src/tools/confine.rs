//! An agent's arguments reach nothing outside the repository, and never standard input, which is the protocol's.

use crate::error::{Error, Kind, Result};
use crate::ops::{Object, Operation, Presence, Type};
use crate::repo::{Filter, Repo};

pub fn check(repo: &Repo, operation: &Operation, arguments: &Object) -> Result<()> {
    let is_given = |name: &str| arguments.get(name).is_some_and(|value| !value.is_null() && *value != false);
    for parameter in &operation.parameters {
        let refused = |why: &str, hint: &str| {
            Err(Error::new(Kind::Refused, format!("`{}` {why}", parameter.name)).with_hint(hint))
        };
        let is_own = |typed: &str| {
            let real = repo.typed_path(typed).canonicalize().ok().filter(|real| real.is_file());
            real.and_then(|real| repo.relative(&real))
                .is_some_and(|path| Filter::new(repo).is_ok_and(|filter| !filter.leaves_out(&path)))
        };
        // The one operation that writes the file that it is given.
        let is_export = operation.name == "memory export";
        match arguments.get(&parameter.name).and_then(|value| value.as_str()) {
            _ if parameter.is_for_people && is_given(&parameter.name) => {
                return refused("is only for the command line", "leave it out");
            }
            _ if parameter.kind != Type::File => {}
            Some("-") if is_export => {}
            _ if is_export => return refused("can only be - here", "the export is then the answer"),
            None if parameter.presence == Presence::Optional
                && !is_given("text")
                && !is_given(&parameter.name) =>
            {
                return refused(
                    "or `text` is needed",
                    "name a file in the repository, or give its content as `text`",
                );
            }
            Some(typed) if typed == "-" || !is_own(typed) => {
                return refused("must be a file in the repository", "copy it there, or use the command line");
            }
            _ => {}
        }
    }
    Ok(())
}
