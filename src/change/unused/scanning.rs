//! Reading every file once, for the links that it gives.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, File};
use super::doubt::Cause;
use super::graph::{FileId, Graph, Link, Node, Strength};
use super::source::Source;
use super::targets::{Name, NameKind, Targets};
use super::words::{self, TextKind};
use super::{resolved, strings};
use crate::context::source_of;
use crate::error::Result;
use crate::index::{Index, with_deep_stack};
use crate::lang::is_among;
use crate::lang::purpose::Purpose;
use crate::repo::Repo;
use crate::store::query;
use crate::text::paths::extension_of;

const DOCUMENT_EXTENSIONS: &str = "md markdown rst adoc txt ipynb";

struct Scanner<'a> {
    repo: &'a Repo,
    code: &'a Code,
    targets: Targets<'a>,
    /// The lines that declare each file's settings, with their keys.
    settings: FxHashMap<FileId, FxHashSet<(u32, &'a str)>>,
    files_with_routes: FxHashSet<FileId>,
}

pub fn add_links(index: Index, code: &Code, names: &[Name], graph: &mut Graph) -> Result<()> {
    let inheritance = index.store.rows(query!("unused/inheritance"), [])?;
    let mut scanner = Scanner {
        repo: index.repo,
        code,
        targets: Targets::of(code, names, &inheritance),
        settings: FxHashMap::default(),
        files_with_routes: FxHashSet::default(),
    };
    for name in names {
        if name.kind == NameKind::Route {
            scanner.files_with_routes.insert(name.file_id);
        } else if matches!(name.kind, NameKind::Setting | NameKind::Env) {
            let word = name.key.rsplit('.').next().unwrap_or(&name.key);
            scanner.settings.entry(name.file_id).or_default().insert((name.line, word));
        }
    }

    let files: Vec<&File> = code.files.values().collect();
    let links: Vec<Link> = with_deep_stack(|| {
        files.par_iter().flat_map_iter(|file| scanner.links_of(file)).collect()
    })?;
    let mut mentioned_groups = FxHashSet::default();
    for link in links {
        if let Node::Group(number) = link.to
            && mentioned_groups.insert(number)
        {
            scanner.targets.link_group(number, graph);
        }
        graph.add(link);
    }
    Ok(())
}

impl Scanner<'_> {
    fn links_of(&self, file: &File) -> Vec<Link> {
        let Some(kind) = text_kind(file) else { return Vec::new() };
        let text = if file.is_readable { source_of(self.repo, &file.path) } else { None };
        let mut source = Source::new(self.code, &self.targets, file, text.as_deref().unwrap_or(""));
        source.declares_routes = self.files_with_routes.contains(&file.id);
        resolved::link_file(&mut source);
        let no_settings = FxHashSet::default();
        words::link_file(&mut source, kind, self.settings.get(&file.id).unwrap_or(&no_settings));
        strings::link_file(&mut source, kind);
        if text.is_none() && file.is_resolved {
            let unread = Strength::Weak(file.doubt(Cause::PartlyRead, 1));
            source.link(Node::Start, Node::AllInFile(file.id), unread);
        }
        source.into_links()
    }
}

/// How a file is read. It is `None` for one that cannot use anything, such as a lock file.
fn text_kind(file: &File) -> Option<TextKind> {
    if file.is_resolved {
        return Some(TextKind::Program);
    }
    let is_document = is_among(extension_of(&file.path), DOCUMENT_EXTENSIONS);
    match Purpose::of(&file.path, |_| false) {
        Purpose::Live => Some(TextKind::Other),
        Purpose::Inert if is_document => Some(TextKind::Prose),
        Purpose::Inert if !file.dialect.is_empty() => Some(TextKind::Other),
        _ => None,
    }
}
