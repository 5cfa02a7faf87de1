//! The dependencies in `pyproject.toml`, `setup.cfg`, `Pipfile` and pip's requirements files.

use configparser::ini::Ini;
use rustc_hash::FxHashSet;
use toml::Value;

use super::declared::{DeclaredDependency, DependencyList, DependencyRole, ListBuilder};
use super::manager::PackageManager;
use super::toml_tables::{add_table, entries};
use crate::lang::modules::{read_toml, toml_at};
use crate::text::pattern::{Pattern, pattern};

/// The settings of `pyproject.toml` that are a list of requirements.
const LISTS: [&str; 2] = ["project.dependencies", "tool.uv.dev-dependencies"];
/// The settings that have such a list for each group.
const GROUPED_LISTS: [&str; 3] =
    ["project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"];
/// The tables of a Pipfile that hold no packages. Any other may be a category of them.
const PIPFILE_SETTINGS: [&str; 4] = ["source", "requires", "scripts", "pipenv"];

/// A requirement as PEP 508 writes it: a name, extras, versions or a URL, and a marker.
static REQUIREMENT: Pattern = pattern!(
    r"(?x) ^([A-Za-z0-9][A-Za-z0-9._-]*) \s* (?:\[[^\]]*\])? \s*
      (?: \(?\s*([<>=!~][^;)]*)\)? | @\s*(\S+) )? \s* (?:;.*)?$"
);
/// pip takes the name of a URL or a folder from this ending.
static EGG_NAME: Pattern = pattern!(r"[#&]egg=([A-Za-z0-9][A-Za-z0-9._-]*)");
static INCLUDE: Pattern = pattern!(r"^(?:-r|--requirement)[\s=]*(\S+)");
/// A comment, an option such as `--hash`, or the backslash that continues a line.
static TRAILER: Pattern = pattern!(r"(?:^|\s)#.*|\s--.*|\\$");

struct Requirement<'t> {
    name: &'t str,
    versions: &'t str,
}

impl<'t> Requirement<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let text = TRAILER.find(text).map_or(text, |trailer| &text[..trailer.start()]).trim();
        if let Some(parts) = REQUIREMENT.captures(text) {
            let versions = parts.get(2).or(parts.get(3)).map_or("", |found| found.as_str().trim());
            let name = parts.get(1)?.as_str();
            let is_archive = [".whl", ".zip", ".tar.gz"].iter().any(|end| name.ends_with(end));
            return if is_archive { None } else { Some(Self { name, versions }) };
        }
        Some(Self { name: EGG_NAME.captures(text)?.get(1)?.as_str(), versions: "" })
    }
}

pub fn read_requirements(text: &str) -> DependencyList {
    let mut list = DependencyList::default();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(include) = INCLUDE.captures(line) {
            list.includes.push(include[1].to_owned());
        } else if let Some(Requirement { name, versions }) = Requirement::parse(line) {
            list.dependencies.push(DeclaredDependency {
                name: name.to_owned(),
                requirement: versions.to_owned(),
                section: "requirements".to_owned(),
                role: DependencyRole::Direct,
                line: number,
            });
        } else if let Some(source) = line.strip_prefix("# via")
            && let Some(last) = list.dependencies.last_mut()
            && !source.is_empty()
            && !is_project_source(source)
        {
            // pip-compile and uv say what asked for each package.
            last.role = DependencyRole::Indirect;
        }
    }
    list
}

/// Whether a `# via` comment names a file of the project, and not another package.
fn is_project_source(source: &str) -> bool {
    source.contains("-r ") || source.contains('(')
}

pub fn read_pyproject(text: &str) -> Result<DependencyList, String> {
    let manifest = read_toml(text)?;
    let mut builder = ListBuilder::new(text);
    let own_name = toml_at(&manifest, "project.name").or(toml_at(&manifest, "tool.poetry.name"));
    builder.list.own_name = own_name.and_then(Value::as_str).map(str::to_owned);

    for section in LISTS {
        add_requirements(&mut builder, section, strings(toml_at(&manifest, section)));
    }
    for section in GROUPED_LISTS {
        for (group, list) in entries(toml_at(&manifest, section)) {
            add_requirements(&mut builder, &format!("{section}.{group}"), strings(Some(list)));
        }
    }
    for (name, environment) in entries(toml_at(&manifest, "tool.hatch.envs")) {
        for key in ["dependencies", "extra-dependencies"] {
            let section = format!("tool.hatch.envs.{name}.{key}");
            add_requirements(&mut builder, &section, strings(environment.get(key)));
        }
    }
    for section in ["tool.poetry.dependencies", "tool.poetry.dev-dependencies"] {
        add_table(&mut builder, section, toml_at(&manifest, section));
    }
    for (name, group) in entries(toml_at(&manifest, "tool.poetry.group")) {
        let section = format!("tool.poetry.group.{name}.dependencies");
        add_table(&mut builder, &section, group.get("dependencies"));
    }

    let mut list = builder.list;
    list.dependencies.retain(|dependency| dependency.name != "python");
    let files = toml_at(&manifest, "tool.setuptools.dynamic.dependencies.file");
    list.includes.extend(strings(files).map(str::to_owned));
    mark_local_sources(&mut list, &manifest);
    Ok(list)
}

/// uv says apart from a requirement that a folder provides it.
fn mark_local_sources(list: &mut DependencyList, manifest: &Value) {
    let mut local_names = FxHashSet::default();
    for (name, source) in entries(toml_at(manifest, "tool.uv.sources")) {
        if source.get("workspace").is_some() || source.get("path").is_some() {
            local_names.insert(PackageManager::Python.normalize(name));
        }
    }
    for dependency in &mut list.dependencies {
        if local_names.contains(&PackageManager::Python.normalize(&dependency.name)) {
            dependency.role = DependencyRole::Local;
        }
    }
}

pub fn read_pipfile(text: &str) -> Result<DependencyList, String> {
    let manifest = read_toml(text)?;
    let mut builder = ListBuilder::new(text);
    for (section, table) in entries(Some(&manifest)) {
        if !PIPFILE_SETTINGS.contains(&section.as_str()) {
            add_table(&mut builder, section, Some(table));
        }
    }
    Ok(builder.list)
}

pub fn read_setup_cfg(text: &str) -> Result<DependencyList, String> {
    let mut settings = Ini::new();
    settings.set_multiline(true);
    let sections = settings.read(text.to_owned())?;
    let mut builder = ListBuilder::new(text);
    builder.list.own_name = settings.get("metadata", "name");

    let mut lists = Vec::new();
    for key in ["install_requires", "tests_require"] {
        lists.push((format!("options.{key}"), settings.get("options", key)));
    }
    for (extra, value) in sections.get("options.extras_require").into_iter().flatten() {
        lists.push((format!("options.extras_require.{extra}"), value.clone()));
    }
    lists.sort();
    for (section, value) in lists {
        let Some(value) = value else { continue };
        match value.trim().strip_prefix("file:") {
            Some(files) => {
                builder.list.includes.extend(files.split(',').map(|file| file.trim().to_owned()));
            }
            None => add_requirements(&mut builder, &section, value.lines()),
        }
    }
    Ok(builder.list)
}

fn add_requirements<'t>(
    builder: &mut ListBuilder,
    section: &str,
    requirements: impl Iterator<Item = &'t str>,
) {
    for Requirement { name, versions } in requirements.filter_map(Requirement::parse) {
        builder.add(section, name, versions, DependencyRole::Direct);
    }
}

/// The strings in a list. A single string counts as a list of one.
fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = match value {
        Some(Value::Array(items)) => items.as_slice(),
        Some(single) => std::slice::from_ref(single),
        None => &[],
    };
    items.iter().filter_map(Value::as_str)
}
