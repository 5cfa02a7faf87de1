//! The first few uses of a subject that is no definition, for its card.

use itertools::Itertools;
use serde::Serialize;

use crate::index::Certainty;
use crate::index::subjects::{OutsideSubject, Use, UseKind};
use crate::text::counted;

const MAX_USES: usize = 8;

#[derive(Serialize)]
pub struct ShownUses {
    /// The first few of the certain uses.
    uses: Vec<ShownUse>,
    total_uses: usize,
    #[serde(skip)]
    num_possible: usize,
}

#[derive(Serialize)]
struct ShownUse {
    path: String,
    line: u32,
    kind: UseKind,
    user: Option<String>,
}

impl ShownUses {
    pub fn of(subject: &OutsideSubject) -> Self {
        let all_uses = subject.uses.iter().filter(|used| used.kind != UseKind::Declaration);
        let (mut certain, possible): (Vec<&Use>, Vec<&Use>) =
            all_uses.partition(|used| used.certainty == Certainty::Certain);
        certain.sort_by_key(|used| (used.kind, used.user_id.is_none()));
        let lines = certain.iter().unique_by(|used| (used.file_id, used.line));
        let shown = lines.take(MAX_USES).map(|used| ShownUse {
            path: used.path.clone(),
            line: used.line,
            kind: used.kind,
            user: used.user.clone(),
        });
        Self { uses: shown.collect(), total_uses: certain.len(), num_possible: possible.len() }
    }

    pub fn line(&self) -> String {
        let possible = match self.num_possible {
            0 => String::new(),
            count => format!(" (and {count} possible)"),
        };
        if self.total_uses == 0 {
            return format!("used: nowhere in this repository{possible}");
        }
        let mut places = self.uses.iter().map(|ShownUse { path, line, user, .. }| match user {
            Some(user) => format!("{user} {path}:{line}"),
            None => format!("{path}:{line}"),
        });
        let mut line =
            format!("used: {}{possible}: {}", counted(self.total_uses, "time"), places.join(", "));
        if self.total_uses > MAX_USES {
            line += ", … `loom query usages` lists all";
        }
        line
    }
}
