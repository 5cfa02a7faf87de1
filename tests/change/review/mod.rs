//! Reviews, their formats, and posting them to a mock of GitHub's REST API.

mod findings;
mod formats;
mod github;
mod summary;
