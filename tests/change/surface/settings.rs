//! Environment variables and dependencies.

use super::summary::{NONE, concerns, facts};
use crate::support::project::Project;

#[test]
fn a_new_variable_is_a_concern_only_if_it_is_needed() {
    let project = Project::with(&[("old.py", "import os\nos.environ['OLD']\n")]).committed();
    let is_concern = |path: &str, code: &str| {
        project.write(path, code);
        let found = concerns(&project);
        project.remove(path);
        !found.is_empty()
    };
    let python = |code: &str| is_concern("new.py", &format!("import os\n{code}\n"));
    assert!(python("QUEUE = os.environ['QUEUE']"));
    assert!(python("url = os.getenv('QUEUE')\nif not url:\n    raise ValueError()"));
    assert!(!python("url = os.getenv('QUEUE',\n    'local')"));
    assert!(!python("url = os.getenv('QUEUE') or 'local'"));
    assert!(!python("url = os.getenv('QUEUE')\nif url:\n    print(url)"));
    assert!(!python("os.environ['QUEUE'] = 'local'"));
    assert!(!python("print(os.environ['HOME'], os.environ['OLD'])"));
    assert!(is_concern("new.js", "connect(process.env.QUEUE, 3);\n"));
    assert!(!is_concern("new.js", "connect(process.env.QUEUE ?? 'local');\n"));
    assert!(!is_concern("new.js", "const isOn = isReady &&\n  process.env.QUEUE;\n"));
    assert!(python("connect({'QUEUE': os.environ['QUEUE']})"));
    assert!(is_concern("new.rb", "connect(ENV.fetch('QUEUE'))\n"));
    assert!(!is_concern("new.rb", "connect(ENV.fetch('QUEUE') { 'local' })\n"));

    let settings =
        "from pydantic import BaseSettings\nclass Settings(BaseSettings):\n    queue: str";
    assert!(is_concern("new.py", &format!("{settings}\n")));
    assert!(!is_concern("new.py", &format!("{settings} = 'local'\n")));
    assert!(!is_concern("new.py", &format!("{settings}\nSettings(QUEUE='local')\n")));
}

#[test]
fn a_variable_may_be_set_in_any_file_of_settings() {
    let project = Project::with(&[("app.py", "import os\n")]).committed();
    project.write("app.py", "import os\nqueue = os.environ['QUEUE']\n");
    assert_eq!(concerns(&project), ["unset_variable app.py:2"]);
    for (path, text) in [(".env.example", "QUEUE=\n"), ("Dockerfile", "ENV QUEUE=local\n")] {
        project.write(path, text);
        assert_eq!(concerns(&project), NONE, "{path}");
        assert_eq!(facts(&project), ["variable_added QUEUE"]);
        project.remove(path);
    }
}

#[test]
fn dependencies_are_facts() {
    let project = Project::with(&[("requirements.txt", "flask==2.3.0\nsix==1.0\n")]).committed();
    project.write("requirements.txt", "flask==3.0.0\nredis==5.0\n");
    let expected = [
        "dependency_added redis ==5.0",
        "dependency_updated flask ==2.3.0 to ==3.0.0, a major version",
        "dependency_removed six",
    ];
    assert_eq!(facts(&project), expected);
    assert_eq!(concerns(&project), NONE);
}

#[test]
fn what_holds_the_value_of_a_variable_is_not_another_variable() {
    let project = Project::with(&[("app.js", "start();\n")]).committed();
    let code = "const url = process.env.QUEUE;\nconst { ROOM } = process.env;\nstart(url);\n";
    project.write("app.js", code);
    assert_eq!(facts(&project), ["variable_added QUEUE", "variable_added ROOM"]);
}
