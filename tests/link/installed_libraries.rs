//! A pattern matches the public path of a name, whether or not its library is installed.

use crate::support::project::Project;

const RULES: &str = r#"
language = ["python", "javascript", "go", "rust", "php", "java", "kotlin", "csharp", "ruby"]

[[rule]]
call = ["{bus|Bus}.Bus.emit(name)", "example.com/bus.Bus.Emit(name)", "Bus.Bus.Emit(name)"]
use.event = "{name}"
"#;

/// Each application emits on a parameter, on a field and on an instance of its own subclass. Its
/// decoy is a class of its own with the same method.
const EMITTED: [&str; 3] = ["field", "parameter", "subclass"];

#[track_caller]
fn assert_emits(project: &Project) {
    assert_eq!(
        project.sql("SELECT key FROM app_use WHERE rule LIKE 'bus:%' ORDER BY key"),
        EMITTED
    );
}

/// Every library declares the method elsewhere than at its public path, in an `Emitter`.
#[track_caller]
fn assert_matches(application: &[(&str, &str)], library: &[(&str, &str)]) {
    let project = Project::with(application);
    project.write(".loom/frameworks/bus.toml", RULES);
    project.write(".gitignore", ".venv\nnode_modules\nvendor\n");
    assert_emits(&project);
    if library.is_empty() {
        return;
    }
    for (path, text) in library {
        project.write(path, text);
    }
    let declared = "SELECT 1 FROM calls WHERE library_symbol LIKE '%Emitter%' LIMIT 1";
    assert_eq!(project.sql(declared), ["1"], "the library is read");
    assert_emits(&project);
}

#[test]
fn in_python() {
    let application = "\
from bus import Bus
class Loud(Bus): ...
class Decoy:
    def emit(self, name): ...
class Service:
    def __init__(self):
        self.bus = Bus()
    def run(self, bus: Bus):
        bus.emit('parameter')
        self.bus.emit('field')
        Loud().emit('subclass')
        Decoy().emit('decoy')
";
    let core = "class Emitter:\n    def emit(self, name): ...\nclass Bus(Emitter): ...\n";
    let library = [
        (".venv/pyvenv.cfg", ""),
        (".venv/lib/python3.12/site-packages/bus/__init__.py", "from engine.core import Bus\n"),
        (".venv/lib/python3.12/site-packages/engine/__init__.py", ""),
        (".venv/lib/python3.12/site-packages/engine/core.py", core),
    ];
    assert_matches(&[("app.py", application)], &library);
}

#[test]
fn in_typescript() {
    let application = "\
import { Bus } from 'bus';
class Loud extends Bus {}
class Decoy { emit(name: string) {} }
class Service {
  constructor(private own: Bus) {}
  run(bus: Bus) {
    bus.emit('parameter');
    this.own.emit('field');
    new Loud().emit('subclass');
    new Decoy().emit('decoy');
  }
}
";
    let core =
        "declare class Emitter { emit(name: string): void }\nexport class Bus extends Emitter {}\n";
    let library = [
        ("node_modules/bus/package.json", r#"{"name": "bus", "types": "index.d.ts"}"#),
        ("node_modules/bus/index.d.ts", "export * from './lib/core';\n"),
        ("node_modules/bus/lib/core.d.ts", core),
    ];
    assert_matches(&[("app.ts", application), ("package.json", "{}")], &library);
}

#[test]
fn in_go() {
    let application = r#"package app
import "example.com/bus"
type Loud struct{ *bus.Bus }
type Decoy struct{}
func (Decoy) Emit(name string) {}
type Service struct{ own *bus.Bus }
func (s *Service) Run(given *bus.Bus, loud Loud) {
	given.Emit("parameter")
	s.own.Emit("field")
	loud.Emit("subclass")
	Decoy{}.Emit("decoy")
}
"#;
    let manifest = "module example.com/app\n\nrequire example.com/bus v1.0.0\n";
    let core = "package bus\ntype Emitter struct{}\nfunc (*Emitter) Emit(name string) {}\n\
                type Bus struct{ Emitter }\n";
    let library = [("../home/go/pkg/mod/example.com/bus@v1.0.0/bus.go", core)];
    assert_matches(&[("app.go", application), ("go.mod", manifest)], &library);
}

#[test]
fn in_rust() {
    let application = r#"use bus::Bus;
type Loud = Bus;
struct Decoy;
impl Decoy { fn emit(&self, name: &str) {} }
struct Service { own: std::sync::Arc<Bus> }
impl Service {
    fn run(&self, given: &Bus, loud: Loud) {
        given.emit("parameter");
        self.own.emit("field");
        loud.emit("subclass");
        Decoy.emit("decoy");
    }
}
"#;
    let manifest = "[package]\nname = \"app\"\n[dependencies]\nbus = \"1\"\n";
    let lock = "version = 4\n[[package]]\nname = \"bus\"\nversion = \"1.0.0\"\n\
                source = \"sparse+https://example.com/\"\n";
    let in_crate = |path| format!("../home/.cargo/registry/src/example-0123/bus-1.0.0/{path}");
    let paths = [".cargo-ok", "Cargo.toml", "src/lib.rs", "src/emitter.rs"].map(in_crate);
    let texts = [
        "",
        "[package]\nname = \"bus\"\n",
        "mod emitter;\npub use emitter::Bus;\n",
        "pub struct Bus;\nimpl Bus { pub fn emit(&self, name: &str) {} }\n",
    ];
    let library: Vec<(&str, &str)> = paths.iter().map(String::as_str).zip(texts).collect();
    let files = [("src/lib.rs", application), ("Cargo.toml", manifest), ("Cargo.lock", lock)];
    assert_matches(&files, &library);
}

#[test]
fn in_php() {
    let application = r"<?php
use Bus\Bus;
class Loud extends Bus {}
class Decoy { function emit($name) {} }
class Service {
    function __construct(private Bus $own) {}
    function run(Bus $bus) {
        $bus->emit('parameter');
        $this->own->emit('field');
        (new Loud())->emit('subclass');
        (new Decoy())->emit('decoy');
    }
}
";
    let installed = r#"{"packages": [{"name": "acme/bus", "version": "1.0.0",
        "autoload": {"psr-4": {"Bus\\": "src"}}}]}"#;
    let library = [
        ("vendor/composer/installed.json", installed),
        ("vendor/acme/bus/src/Bus.php", "<?php namespace Bus; class Bus extends Emitter {}\n"),
        (
            "vendor/acme/bus/src/Emitter.php",
            "<?php namespace Bus; class Emitter { function emit($name) {} }\n",
        ),
    ];
    assert_matches(&[("app.php", application), ("composer.json", "{}")], &library);
}

#[test]
fn in_the_languages_whose_libraries_are_not_read() {
    let java = r#"import other.*;
import bus.*;
class Loud extends Bus {}
class Decoy { void emit(String name) {} }
class Service {
    Bus own;
    void run(Bus given) {
        given.emit("parameter");
        own.emit("field");
        new Loud().emit("subclass");
        new Decoy().emit("decoy");
    }
}
"#;
    let kotlin = r#"import bus.Bus
class Loud : Bus()
class Decoy { fun emit(name: String) {} }
class Service(private val own: Bus) {
    fun run(given: Bus) {
        given.emit("parameter")
        own.emit("field")
        Loud().emit("subclass")
        Decoy().emit("decoy")
    }
}
"#;
    let csharp = r#"using Other;
using Bus;
class Loud : Bus {}
class Decoy { public void Emit(string name) {} }
class Service {
    private readonly Bus own;
    void Run(Bus given) {
        given.Emit("parameter");
        own.Emit("field");
        new Loud().Emit("subclass");
        new Decoy().Emit("decoy");
    }
}
"#;
    let ruby = "\
class Loud < Bus::Bus; end
class Decoy
  def emit(name); end
end
class Service
  def initialize
    @own = Bus::Bus.new
  end

  def run
    local = Bus::Bus.new
    local.emit('parameter')
    @own.emit('field')
    Loud.new.emit('subclass')
    Decoy.new.emit('decoy')
  end
end
";
    for file in [("App.java", java), ("App.kt", kotlin), ("App.cs", csharp), ("app.rb", ruby)] {
        assert_matches(&[file], &[]);
    }
}
