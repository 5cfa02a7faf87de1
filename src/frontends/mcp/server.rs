//! The tools and the resources that the server offers.

use std::path::{Path, PathBuf};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value, json};

use super::checkouts::{Checkout, Checkouts};
use super::roots::RootsTracker;
use super::transport;
use super::worker::Worker;
use crate::commands::framework::Arguments;
use crate::error::{Error, Kind, Result};
use crate::frontends::errors::error_text;
use crate::frontends::tools;
use crate::frontends::usage::Via;
use crate::repo::{Environment, root};
use crate::text::{clip, printable};

const INSTRUCTIONS: &str = "A map of this repository that is always fresh, and a memory that \
    outlives compaction. Start a task with `pack`, ask `query` for callers before an edit, \
    run `verify` after it, and keep decisions with `write`. \
    Every tool names code with `symbol`, a file with `path`, and your own words with `text`. \
    If you work in a git worktree, pass its absolute path as `folder` in every call.";
/// The argument of every tool that names the checkout to answer for.
const FOLDER: &str = "folder";
/// Claude Code hides a tool behind its tool search, unless the tool's `_meta` sets this.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";
const RESOURCE_SCHEME: &str = "loom://";
const MAX_QUOTED_NAME_BYTES: usize = 100;

/// A resource is the answer of a command that is given no arguments.
struct CommandResource {
    name: &'static str,
    command: &'static str,
    description: &'static str,
}

const RESOURCES: [CommandResource; 4] = [
    CommandResource { name: "state", command: "status", description: "What is indexed." },
    CommandResource {
        name: "changes",
        command: "query changed",
        description: "The symbols that the uncommitted change touches.",
    },
    CommandResource {
        name: "hot-files",
        command: "query hotspots",
        description: "The files that change often and are hard to change.",
    },
    CommandResource {
        name: "resume",
        command: "resume",
        description: "The goal, the constraints, the decisions and the open items.",
    },
];

struct Server {
    worker: Worker,
    tools: Vec<Tool>,
    checkouts: Checkouts,
    roots: RootsTracker,
}

/// Serves until the client has gone. `folder` is `.` unless the user named one.
pub fn serve(folder: PathBuf) -> Result<()> {
    let chosen = (folder != Path::new(".")).then_some(folder.as_path());
    let checkouts = Checkouts::new(chosen, Environment::of_process());
    let server = Server {
        tools: tools::all()?.into_iter().map(describe_tool).collect(),
        worker: Worker::start(checkouts.starting_project())?,
        checkouts,
        roots: RootsTracker::default(),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(|cause| Error::io("start the server", cause))?.block_on(async {
        // A client may leave before it has said anything.
        if let Ok(running) = server.serve(transport::Stdio::start()).await {
            let _ = running.waiting().await;
        }
    });
    Ok(())
}

fn describe_tool(mut tool: tools::Tool) -> Tool {
    let folder = json!({ "type": "string", "description": "Your worktree or project." });
    tool.schema.add(FOLDER, folder);
    let mut annotations = ToolAnnotations::new().read_only(tool.is_read_only).open_world(false);
    // It may add a memory, but only `write` can purge one.
    if tool.name == tools::PLAIN_WORDS {
        annotations = annotations.destructive(false);
    }
    let mut described =
        Tool::new(tool.name, tool.description, tool.schema.into_json()).annotate(annotations);
    if tool.is_main {
        described.meta = Some(MetaObject(Map::from_iter([(ALWAYS_LOAD.to_owned(), true.into())])));
    }
    described
}

/// Takes the `folder` out of a call's arguments.
fn take_folder(arguments: &mut Arguments) -> Result<Option<String>> {
    match arguments.shift_remove(FOLDER) {
        None | Some(Value::Null) => Ok(None),
        // Some models send an empty string for what they leave out.
        Some(Value::String(folder)) if folder.trim().is_empty() => Ok(None),
        Some(Value::String(folder)) => Ok(Some(folder)),
        Some(_) => Err(Error::new(Kind::Usage, "`folder` must be a string")
            .with_hint("give the absolute path of the checkout that you work in")),
    }
}

/// The line that says which checkout an answer is for. The server's own checkout needs none.
fn checkout_line(checkout: &Checkout) -> String {
    if checkout.is_start {
        return String::new();
    }
    format!("checkout: {}\n", printable(&checkout.root.to_string_lossy()))
}

impl Server {
    /// A tool's answer, or the text of its error.
    async fn answer(
        &self,
        call: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<String, String> {
        let mut arguments = call.arguments.unwrap_or_default();
        let folder = take_folder(&mut arguments).map_err(|error| error_text(&error))?;
        let roots = self.roots.current(context).await;
        let checkout =
            self.checkouts.choose(folder.as_deref(), &roots).map_err(|error| error_text(&error))?;
        let mut last_line = checkout_line(&checkout);
        // Not every host says when the agent enters a worktree, and a GO for the wrong checkout
        // would end its work.
        if call.name == "verify" && folder.is_none() && root::has_linked_worktrees(&checkout.root) {
            let root = printable(&checkout.root.to_string_lossy());
            last_line = format!(
                "checkout: {root}; if you work in one of its worktrees, pass that as `folder`\n"
            );
        }
        let answer = self.worker.run(checkout.folder, move |workspace| {
            tools::call(workspace, Via::Mcp, &call.name, arguments)
        });
        answer.await.map(|text| text + &last_line).map_err(|error| error_text(&error) + &last_line)
    }

    async fn resource(
        &self,
        command: &'static str,
        context: &RequestContext<RoleServer>,
    ) -> Result<String> {
        let checkout = self.checkouts.choose(None, &self.roots.current(context).await)?;
        let last_line = checkout_line(&checkout);
        let answer = self.worker.run(checkout.folder, move |workspace| {
            tools::run_by_name(workspace, Via::Mcp, command, Arguments::new())
        });
        Ok(answer.await? + &last_line)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("loom", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.note_change();
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == call.name) {
            let name = clip(&call.name, MAX_QUOTED_NAME_BYTES);
            return Err(ErrorData::invalid_params(format!("there is no tool {name}"), None));
        }
        Ok(match self.answer(call, &context).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]).into(),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]).into(),
        })
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let describe = |resource: CommandResource| {
            Resource::new(format!("{RESOURCE_SCHEME}{}", resource.name), resource.name)
                .with_description(resource.description)
                .with_mime_type("text/plain")
        };
        Ok(ListResourcesResult::with_all_items(RESOURCES.map(describe).to_vec()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let name = request.uri.strip_prefix(RESOURCE_SCHEME);
        let Some(resource) = RESOURCES.iter().find(|resource| Some(resource.name) == name) else {
            return Err(ErrorData::resource_not_found("there is no such resource", None));
        };
        let answer = self.resource(resource.command, &context).await;
        // An error such as "there is no commit yet" is the resource's true content.
        let text = answer.unwrap_or_else(|error| error_text(&error));
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]).into())
    }
}
