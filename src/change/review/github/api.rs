//! The calls of GitHub's REST API that posting a review needs.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::{Client, Failure, Request};
use crate::error::{Error, Kind, Result};
use crate::http::{Reply, percent_encode};

const MAX_PAGES: usize = 100;

/// The API of one pull request.
pub struct Api {
    client: Client,
    /// `/repos/OWNER/NAME`
    repository_path: String,
    pub number: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Comment {
    pub id: u64,
    pub body: String,
    /// It is `None` if the author's account was deleted.
    pub user: Option<User>,
    /// A comment on a line has a path. GitHub moves its line along with the code.
    pub path: Option<String>,
    pub line: Option<u32>,
}

#[derive(Deserialize)]
pub struct User {
    pub login: Option<String>,
    #[serde(rename = "type")]
    account_type: Option<String>,
}

#[derive(Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Serialize)]
pub struct NewLineComment<'a> {
    pub body: String,
    pub commit_id: &'a str,
    pub path: &'a str,
    pub line: u32,
    /// `RIGHT` is the new version of the file.
    pub side: &'static str,
}

#[derive(Serialize)]
struct CommentBody<'a> {
    body: &'a str,
}

#[derive(Serialize)]
struct NewLabels<'a> {
    labels: [&'a str; 1],
}

impl Api {
    /// Reads the variables that GitHub Actions sets.
    pub fn from_environment(number: u64) -> Result<Self> {
        let repository = variable("GITHUB_REPOSITORY")?.split('/').map(percent_encode).join("/");
        let address = variable("GITHUB_API_URL")?;
        let token = variable("GITHUB_TOKEN")?;
        Ok(Self {
            client: Client::new(&address, token),
            repository_path: format!("/repos/{repository}"),
            number,
        })
    }

    /// The login of the token's user. A workflow's own token has no user, and is refused here.
    pub fn login(&self) -> Result<Option<String>, Failure> {
        match self.client.send(&Request { method: "GET", path: "/user".to_owned(), body: None }) {
            Ok(reply) => Ok(User::deserialize(reply.json()).ok().and_then(|user| user.login)),
            Err(Failure::Refused(refusal)) if refusal.is_denial() => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    pub fn comments(&self) -> Result<Vec<Comment>, Failure> {
        self.list(&self.comments_path())
    }

    pub fn add_comment(&self, body: &str) -> Result<(), Failure> {
        self.write("POST", &self.comments_path(), CommentBody { body })
    }

    pub fn edit_comment(&self, id: u64, body: &str) -> Result<(), Failure> {
        self.write("PATCH", &format!("/issues/comments/{id}"), CommentBody { body })
    }

    pub fn line_comments(&self) -> Result<Vec<Comment>, Failure> {
        self.list(&self.line_comments_path())
    }

    pub fn add_line_comment(&self, comment: &NewLineComment) -> Result<(), Failure> {
        self.write("POST", &self.line_comments_path(), comment)
    }

    pub fn edit_line_comment(&self, id: u64, body: &str) -> Result<(), Failure> {
        self.write("PATCH", &format!("/pulls/comments/{id}"), CommentBody { body })
    }

    pub fn labels(&self) -> Result<Vec<Label>, Failure> {
        self.list(&self.labels_path())
    }

    pub fn add_label(&self, name: &str) -> Result<(), Failure> {
        self.write("POST", &self.labels_path(), NewLabels { labels: [name] })
    }

    /// It is not a failure if someone else has just removed the label.
    pub fn remove_label(&self, name: &str) -> Result<(), Failure> {
        let path = format!("{}/{}", self.labels_path(), percent_encode(name));
        match self.send("DELETE", &path, None) {
            Ok(_) => Ok(()),
            Err(Failure::Refused(refusal)) if refusal.is_not_found() => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    fn comments_path(&self) -> String {
        format!("/issues/{}/comments", self.number)
    }

    fn line_comments_path(&self) -> String {
        format!("/pulls/{}/comments", self.number)
    }

    fn labels_path(&self) -> String {
        format!("/issues/{}/labels", self.number)
    }

    /// The items of all the pages of a list. One that cannot be read was not written by loom.
    fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>, Failure> {
        let mut items = Vec::new();
        for page in 1..=MAX_PAGES {
            let reply = self.send("GET", &format!("{path}?per_page=100&page={page}"), None)?;
            let has_next_page = reply.header("link").contains(r#"rel="next""#);
            if let Value::Array(values) = reply.json() {
                items.extend(values.into_iter().filter_map(|value| T::deserialize(value).ok()));
            }
            if !has_next_page {
                break;
            }
        }
        Ok(items)
    }

    fn write(&self, method: &'static str, path: &str, body: impl Serialize) -> Result<(), Failure> {
        let body = serde_json::to_value(body).expect("a body has only strings and numbers");
        self.send(method, path, Some(body))?;
        Ok(())
    }

    /// `path` starts at the repository.
    fn send(
        &self,
        method: &'static str,
        path: &str,
        body: Option<Value>,
    ) -> Result<Reply, Failure> {
        self.client.send(&Request { method, path: format!("{}{path}", self.repository_path), body })
    }
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.account_type.as_deref() == Some("Bot")
    }
}

fn variable(name: &str) -> Result<String> {
    match std::env::var(name) {
        Ok(value) if !value.is_empty() => Ok(value),
        _ => Err(Error::new(Kind::Config, format!("--post needs {name}")).with_hint(
            "set GITHUB_API_URL, GITHUB_REPOSITORY (as OWNER/NAME) and GITHUB_TOKEN; \
             a workflow has the first two",
        )),
    }
}
