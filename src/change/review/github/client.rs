//! Sending requests at the pace that GitHub asks for, and reading why it refuses one.

use std::cell::Cell;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Kind};
use crate::http::{Reply, Server};

const TIMEOUT: Duration = Duration::from_secs(60);
const PAUSE_BETWEEN_WRITES: Duration = Duration::from_secs(1);
/// How long to wait for a rate limit that does not say when it ends.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);
/// How long one run may wait for rate limits in all.
const MAX_TOTAL_WAIT: Duration = Duration::from_secs(120);
const MAX_ATTEMPTS: u32 = 3;

const UNAUTHORIZED: u16 = 401;
const FORBIDDEN: u16 = 403;
const NOT_FOUND: u16 = 404;
const UNPROCESSABLE: u16 = 422;
const TOO_MANY_REQUESTS: u16 = 429;

pub struct Client {
    server: Server,
    last_write: Cell<Option<Instant>>,
    total_wait: Cell<Duration>,
}

pub struct Request {
    pub method: &'static str,
    pub path: String,
    pub body: Option<Value>,
}

pub enum Failure {
    Refused(Refusal),
    Unreachable(Error),
}

/// A reply whose status is not a success.
pub struct Refusal {
    method: &'static str,
    path: String,
    status: u16,
    /// GitHub's own words, made safe to show.
    pub reason: String,
    /// For a rate limit, how long it lasts.
    wait: Option<Duration>,
}

/// The error page of a proxy has no such body.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    message: String,
    errors: Vec<ErrorDetail>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ErrorDetail {
    Sentence(String),
    OfField { field: Option<String>, message: Option<String>, code: Option<String> },
}

impl Client {
    pub fn new(address: &str, token: String) -> Self {
        Self {
            server: Server::new(address, Some(token), TIMEOUT),
            last_write: Cell::new(None),
            total_wait: Cell::new(Duration::ZERO),
        }
    }

    /// Sends a request, and sends it again after a short rate limit.
    pub fn send(&self, request: &Request) -> Result<Reply, Failure> {
        let mut num_attempts = 0;
        loop {
            let reply = self.send_once(request).map_err(Failure::Unreachable)?;
            if (200..300).contains(&reply.status()) {
                return Ok(reply);
            }
            num_attempts += 1;
            let refusal = self.refusal(request, reply);
            let Some(wait) = refusal.wait else { return Err(Failure::Refused(refusal)) };
            let total_wait = self.total_wait.get().saturating_add(wait);
            if num_attempts == MAX_ATTEMPTS || total_wait > MAX_TOTAL_WAIT {
                return Err(Failure::Refused(refusal));
            }
            self.total_wait.set(total_wait);
            sleep(wait);
        }
    }

    fn send_once(&self, Request { method, path, body }: &Request) -> Result<Reply, Error> {
        if *method == "GET" {
            return self.server.send(method, path, None);
        }
        if let Some(last_write) = self.last_write.get() {
            sleep(PAUSE_BETWEEN_WRITES.saturating_sub(last_write.elapsed()));
        }
        let reply = self.server.send(method, path, body.as_ref());
        self.last_write.set(Some(Instant::now()));
        reply
    }

    fn refusal(&self, request: &Request, reply: Reply) -> Refusal {
        let status = reply.status();
        let stated_wait = stated_wait(&reply);
        let body = ErrorBody::deserialize(reply.json()).unwrap_or_default();
        let reason = self.server.sanitise(&body.reason());
        let wait = match status {
            TOO_MANY_REQUESTS => stated_wait.or(Some(DEFAULT_WAIT)),
            FORBIDDEN if reason.contains("rate limit") => stated_wait.or(Some(DEFAULT_WAIT)),
            FORBIDDEN => stated_wait,
            _ => None,
        };
        Refusal { method: request.method, path: request.path.clone(), status, reason, wait }
    }
}

/// How long the headers of a reply ask a client to wait.
fn stated_wait(reply: &Reply) -> Option<Duration> {
    if let Ok(seconds) = reply.header("retry-after").trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    if reply.header("x-ratelimit-remaining") != "0" {
        return None;
    }
    let reset = Duration::from_secs(reply.header("x-ratelimit-reset").parse().ok()?);
    Some(reset.saturating_sub(SystemTime::now().duration_since(UNIX_EPOCH).ok()?))
}

impl ErrorBody {
    fn reason(self) -> String {
        let details = self.errors.into_iter().map(ErrorDetail::into_text).join("; ");
        match (self.message.as_str(), details.as_str()) {
            ("", "") => "no reason was given".to_owned(),
            (reason, "") | ("", reason) => reason.to_owned(),
            (message, details) => format!("{message} ({details})"),
        }
    }
}

impl ErrorDetail {
    fn into_text(self) -> String {
        match self {
            Self::Sentence(text) => text,
            Self::OfField { field, message, code } => {
                [field, message.or(code)].into_iter().flatten().join(": ")
            }
        }
    }
}

impl Refusal {
    /// Whether the token has no access to what was asked for.
    pub fn is_denial(&self) -> bool {
        matches!(self.status, FORBIDDEN | NOT_FOUND) && self.wait.is_none()
    }

    pub fn is_not_found(&self) -> bool {
        self.status == NOT_FOUND
    }

    /// Whether GitHub found the content invalid, or took it for spam.
    pub fn is_about_content(&self) -> bool {
        self.status == UNPROCESSABLE
    }

    /// Whether a workflow's token may only read, as it does for a pull request from a fork.
    pub fn is_read_only(&self) -> bool {
        self.status == FORBIDDEN
            && self.method != "GET"
            && self.reason.contains("not accessible by integration")
    }

    fn hint(&self) -> String {
        if let Some(wait) = self.wait {
            return format!("run the review again in {} seconds", wait.as_secs().max(1));
        }
        let hint = match self.status {
            FORBIDDEN if self.reason.contains("locked") => "unlock the conversation",
            UNAUTHORIZED | FORBIDDEN | NOT_FOUND => {
                "check GITHUB_TOKEN, the pull request's number, and that the job has \
                 `pull-requests: write`"
            }
            _ => "check GITHUB_API_URL, or try again later",
        };
        hint.to_owned()
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unreachable(error) => error,
            Failure::Refused(refusal) => {
                let Refusal { method, path, status, reason, .. } = &refusal;
                let message = format!("GitHub answered {status} to {method} {path}: {reason}");
                Self::new(Kind::Network, message).with_hint(refusal.hint())
            }
        }
    }
}
