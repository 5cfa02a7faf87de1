//! The Model Context Protocol, on standard input and output. Only this module knows tokio.

mod transport;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities, ServerConfig,
    Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::error::{Error, Result};
use crate::ops::Object;
use crate::{render, tools};
use worker::Worker;

/// Hosts give up on a call after a minute or so.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const VIA: &str = "mcp";
const INSTRUCTIONS: &str = "A map of this repository that is always fresh, and a memory that outlives compaction. \
    Start a task with `pack`, ask `query` for callers before an edit, run `verify` after it, and keep decisions with `write`.";
/// Each one's name, its operation, and what it gives.
const RESOURCES: [(&str, &str, &str); 4] = [
    ("state", "status", "What is indexed."),
    ("changes", "query changed", "The symbols that the uncommitted change touches."),
    ("hot-files", "query hotspots", "The files that change often and are hard to change."),
    ("resume", "resume", "The goal, the constraints, the decisions and the open items."),
];

struct Server {
    worker: Worker,
    tools: Vec<Tool>,
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|cause| Error::io("start the server", cause))
}

/// Returns when the client has gone.
pub fn serve(folder: PathBuf) -> Result<()> {
    let described = |tool: tools::Tool| {
        let annotations = ToolAnnotations::new().read_only(tool.is_read_only).open_world(false);
        // Only `write` can purge.
        let annotations = if tool.name == "loom" { annotations.destructive(false) } else { annotations };
        Tool::new(tool.name, tool.description, tool.schema.as_object().cloned().unwrap_or_default())
            .annotate(annotations)
    };
    let server =
        Server { tools: tools::all()?.into_iter().map(described).collect(), worker: Worker::start(folder)? };
    runtime()?.block_on(async {
        // A client may leave before it has said anything.
        if let Ok(running) = server.serve(transport::Stdio::start()).await {
            let _ = running.waiting().await;
        }
    });
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("loom", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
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
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == call.name) {
            return Err(ErrorData::invalid_params(
                format!("there is no tool {}", crate::text::clip(&call.name, 100)),
                None,
            ));
        }
        let answer = self.worker.run(move |workspace| {
            tools::call(workspace, VIA, &call.name, call.arguments.unwrap_or_default())
        });
        Ok(match answer.await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]).into(),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(render::error_text(&error))]).into(),
        })
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let described = |(name, _, meaning)| {
            Resource::new(format!("loom://{name}"), name)
                .with_description(meaning)
                .with_mime_type("text/plain")
        };
        Ok(ListResourcesResult::with_all_items(RESOURCES.map(described).to_vec()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let found = RESOURCES.iter().find(|(name, ..)| request.uri.strip_prefix("loom://") == Some(name));
        let &(_, operation, _) =
            found.ok_or_else(|| ErrorData::resource_not_found("there is no such resource", None))?;
        let answer = self
            .worker
            .run(move |workspace| tools::run(workspace, VIA, &workspace.find(operation)?, Object::new()))
            .await;
        // That a folder has no commit yet is what there is to read of its changes.
        let text = answer.unwrap_or_else(|error| render::error_text(&error));
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]).into())
    }
}
