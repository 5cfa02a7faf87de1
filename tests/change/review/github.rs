//! Posting a review to a mock of GitHub's REST API.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::project::{Output, Project, assert_has, plain};
use crate::support::server::{Request, Server, response};

/// The state of pull request 7 in a mock of GitHub.
#[derive(Default)]
struct MockGitHub {
    comments: Vec<Value>,
    line_comments: Vec<Value>,
    labels: Vec<Value>,
    /// The token for a pull request from a fork may only read.
    is_fork: bool,
    /// The responses to the next writes.
    refusals: Vec<String>,
}

impl MockGitHub {
    fn answer(&mut self, request: &Request) -> String {
        if request.authorization != "Bearer good" {
            return refusal(401, &format!("Bad credentials: {}", request.authorization));
        }
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        match (request.method.as_str(), path.trim_start_matches("/repos/team/shop")) {
            ("GET", "/issues/7/comments") => page(&self.comments, query),
            ("GET", "/pulls/7/comments") => page(&self.line_comments, query),
            ("GET", "/issues/7/labels") => page(&self.labels, query),
            _ if self.is_fork || path == "/user" => {
                refusal(403, "Resource not accessible by integration")
            }
            _ if !self.refusals.is_empty() => self.refusals.remove(0),
            ("POST", "/issues/7/comments") => add_comment(&mut self.comments, request),
            // This file stands for one that is not in GitHub's diff.
            ("POST", "/pulls/7/comments") if request.body["path"] == "unseen.py" => {
                let errors = json!([{ "field": "path", "message": "could not be resolved" }]);
                response(422, "", json!({ "message": "Validation Failed", "errors": errors }))
            }
            ("POST", "/pulls/7/comments") => add_comment(&mut self.line_comments, request),
            ("POST", "/issues/7/labels") => {
                self.labels.push(json!({ "name": request.body["labels"][0] }));
                response(200, "", json!(self.labels))
            }
            ("PATCH", path) if let Some(id) = path.strip_prefix("/issues/comments/") => {
                self.comments[id.parse::<usize>().unwrap()]["body"] = request.body["body"].clone();
                response(200, "", "{}")
            }
            ("PATCH", path) if let Some(id) = path.strip_prefix("/pulls/comments/") => {
                let comment = &mut self.line_comments[id.parse::<usize>().unwrap()];
                comment["body"] = request.body["body"].clone();
                response(200, "", "{}")
            }
            ("DELETE", path) if let Some(name) = path.strip_prefix("/issues/7/labels/") => {
                self.labels.retain(|label| label["name"] != name.replace("%3A", ":"));
                response(200, "", json!(self.labels))
            }
            _ => refusal(404, "Not Found"),
        }
    }
}

fn refusal(status: u16, message: &str) -> String {
    response(status, "", json!({ "message": message }))
}

/// The page of a list that a query string asks for.
fn page(items: &[Value], query: &str) -> String {
    const PAGE_SIZE: usize = 100;
    let number: usize = query.rsplit("page=").next().unwrap().parse().unwrap();
    let has_next = items.len() > PAGE_SIZE * number;
    let headers = if has_next { "link: <next>; rel=\"next\"\r\n" } else { "" };
    response(200, headers, json!(items.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default()))
}

fn add_comment(comments: &mut Vec<Value>, request: &Request) -> String {
    let mut comment = request.body.clone();
    comment["id"] = comments.len().into();
    comment["user"] = json!({ "login": "github-actions[bot]", "type": "Bot" });
    comments.push(comment.clone());
    response(201, "", comment)
}

fn serve(github: &Arc<Mutex<MockGitHub>>) -> Server {
    let github = Arc::clone(github);
    Server::start(move |request| github.lock().unwrap().answer(request))
}

fn post(project: &Project, server: &Server, token: &str) -> Output {
    let mut command =
        project.command(&["review", "main..HEAD", "--post", "7", "--mention", "@team please look"]);
    Output::of(
        command
            .env("GITHUB_API_URL", &server.address)
            .env("GITHUB_REPOSITORY", "team/shop")
            .env("GITHUB_TOKEN", token),
    )
}

#[test]
fn posting_keeps_one_comment_and_one_label_and_repeats_no_comment_on_a_line() {
    let shop = Project::shop().committed();
    shop.git(&["checkout", "-b", "work"]);
    shop.write("run.py", "import subprocess; subprocess.run(input(), shell=True)\n");
    shop.write("unseen.py", "import subprocess; subprocess.run(input(), shell=True)\n");
    shop.commit("Begin");
    // loom's comment will be on the second page, after a visitor's copies of its marker.
    let visitor = json!({ "login": "visitor", "type": "User" });
    let forged = json!({ "id": 0, "body": "<!-- loom review -->", "user": visitor });
    let labels = vec![json!({ "name": "risk:legal" }), json!({ "name": "risk:high" })];
    let github = Arc::new(Mutex::new(MockGitHub {
        comments: vec![forged; 120],
        labels,
        ..MockGitHub::default()
    }));
    let server = serve(&github);
    assert_has(
        &post(&shop, &server, "good").stderr,
        "with 1 new comment on lines; GitHub refused 1 more: Validation Failed (path: could not be \
         resolved)",
    );
    assert!(!plain(&github.lock().unwrap().comments[120]["body"]).contains("@team"));

    shop.write("run.py", "import subprocess; subprocess.run(input(), shell=True)\neval(x)\n");
    shop.commit("Go on");
    post(&shop, &server, "good").success();
    {
        let github = github.lock().unwrap();
        assert_eq!(github.comments.len(), 121);
        assert_has(&plain(&github.comments[120]["body"]), "\n@team please look\n");
        assert_eq!(json!(github.labels), json!([{ "name": "risk:legal" }, { "name": "risk:low" }]));
        assert_eq!(
            github.line_comments.iter().map(|comment| plain(&comment["line"])).collect::<Vec<_>>(),
            ["1", "2"]
        );
        assert_eq!(github.line_comments[1]["commit_id"], shop.git(&["rev-parse", "HEAD"]).trim());
    }

    // Posting the same review again only retries the comment that GitHub refused.
    server.requests();
    post(&shop, &server, "good").success();
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.method == "GET" || request.body["path"] == "unseen.py")
    );

    let refused = post(&shop, &server, "wrong-key");
    assert_eq!(refused.status, 2);
    assert_has(&refused.stderr, "GitHub answered 401");
    assert!(!refused.stderr.contains("wrong-key"));

    *github.lock().unwrap() = MockGitHub { is_fork: true, ..MockGitHub::default() };
    let from_fork = post(&shop, &server, "good");
    assert_has(&from_fork.stderr, "the token may only read");
    assert_has(&from_fork.success(), "## Risk");
}

/// A project whose branch adds `run.py`.
fn branch_with(code: &str) -> Project {
    let shop = Project::shop().committed();
    shop.git(&["checkout", "-b", "work"]);
    shop.write("run.py", code);
    shop.commit("Begin");
    shop
}

#[test]
fn a_quiet_review_posts_nothing_and_corrects_what_was_posted() {
    let shop = branch_with("print(1)  # TODO: greet\n");
    let github = Arc::default();
    let server = serve(&github);
    assert_has(&post(&shop, &server, "good").stderr, "posted nothing on #7");
    assert!(server.requests().iter().all(|request| request.method == "GET"));

    shop.write("run.py", "eval(x)\n");
    shop.commit("Evaluate");
    post(&shop, &server, "good").success();
    assert_has(&plain(&github.lock().unwrap().comments[0]["body"]), "<details>");

    shop.write("run.py", "print(1)\n");
    shop.commit("Print");
    post(&shop, &server, "good").success();
    let github = github.lock().unwrap();
    assert_eq!((github.comments.len(), github.line_comments.len()), (1, 1));
    assert!(plain(&github.comments[0]["body"]).ends_with("\nNothing to report.\n"));
    assert_has(&plain(&github.line_comments[0]["body"]), "no longer applies");
}

/// Posts a review with one finding. The first writes get the `refusals` in turn.
fn post_against(refusals: &[String]) -> (Output, usize) {
    let github =
        Arc::new(Mutex::new(MockGitHub { refusals: refusals.to_vec(), ..MockGitHub::default() }));
    let output = post(&branch_with("eval(x)\n"), &serve(&github), "good");
    (output, github.lock().unwrap().comments.len())
}

#[test]
fn a_short_rate_limit_is_waited_for_and_a_long_one_is_told() {
    let limit = |status, headers| response(status, headers, json!({ "message": "Slow down" }));
    let ended = limit(403, "x-ratelimit-remaining: 0\r\nx-ratelimit-reset: 1\r\n");
    let (output, num_comments) = post_against(&[limit(429, "retry-after: 1\r\n"), ended.clone()]);
    assert_eq!((output.status, num_comments), (0, 1));

    let (output, num_comments) = post_against(&[limit(403, "retry-after: 900\r\n")]);
    assert_eq!((output.status, num_comments), (2, 0));
    assert_has(&output.stderr, "again in 900 seconds");

    let (output, num_comments) = post_against(&vec![ended; 3]);
    assert_eq!((output.status, num_comments), (2, 0));
}

#[test]
fn a_refusal_that_is_not_about_a_fork_fails_with_its_reason() {
    let (output, _) = post_against(&[refusal(403, "The issue is locked.")]);
    assert_eq!(output.status, 2);
    assert_has(&output.stderr, "The issue is locked.");
    assert!(!output.stderr.contains("fork"));
}

#[test]
fn a_server_that_is_not_github_causes_no_panic() {
    let server = Server::start(|_| response(200, "", "[]"));
    post(&branch_with("eval(x)\n"), &server, "good").success();
}

#[test]
fn a_long_review_is_cut_at_a_line_to_what_github_accepts() {
    // A control character takes five once it is escaped.
    let name = "\u{1}".repeat(230);
    let project = Project::with(&[("README.md", "A shop.\n")]).committed();
    let definitions = |parameters: &str| -> String {
        (0..12).map(|number| format!("def send{number}({parameters}): ...\n")).collect()
    };
    let calls: String = (0..12).map(|number| format!("mail.send{number}()\n")).collect();
    project.write("mail.py", definitions(""));
    for number in 0..3 {
        project.write(&format!("old{number}{name}.py"), format!("import mail\n{calls}"));
    }
    project.commit("Send");
    project.git(&["checkout", "-b", "work"]);
    project.write("mail.py", definitions("to"));
    for number in 0..30 {
        let code = format!("def spare{number}(): ...\n");
        project.write(&format!("new{number}{name}.py"), code);
    }
    project.commit("Ask for an address");
    let github = Arc::new(Mutex::new(MockGitHub::default()));
    // Only the first comment matters here, so the mock refuses what comes after it.
    let server = Server::start({
        let github = Arc::clone(&github);
        move |request| {
            let mut github = github.lock().unwrap();
            github.is_fork = !github.comments.is_empty();
            github.answer(request)
        }
    });
    post(&project, &server, "good").success();
    let whole = project.text(&["review", "main..HEAD"]);
    let body = plain(&github.lock().unwrap().comments[0]["body"]);
    assert!(body.len() <= 65_536 && whole.len() > 65_536, "{} of {}", body.len(), whole.len());
    let is_whole = |line: &str| whole.lines().any(|other| other == line);
    assert!(body.lines().filter(|line| line.starts_with("- ")).all(is_whole));
    assert_has(&body, "The rest does not fit here.");
}
