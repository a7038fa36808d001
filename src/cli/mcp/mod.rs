//! `tester mcp`: the jobs as tools for a coding agent, on standard input and output.

mod tools;
mod workbench;

use std::path::PathBuf;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InitializeResult,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sitetester::{Error, Result};
use tokio::sync::{mpsc, oneshot};

use super::Outcome;
use tools::Call;
use workbench::Workbench;

#[derive(clap::Args)]
pub struct Arguments {
    /// The settings file, which is read again for each call [default: ./tester.json]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

/// Hands calls to the one workbench, where they run in turn: they share a browser, and would spoil each other's timings.
struct Server(mpsc::UnboundedSender<(Call, oneshot::Sender<Result<String>>)>);

impl Arguments {
    pub async fn run(self) -> Result<Outcome> {
        let (calls, mut queue) = mpsc::unbounded_channel();
        let service = Server(calls).serve((tokio::io::stdin(), tokio::io::stdout())).await.map_err(|error| Error {
            cause: format!("no MCP client spoke on standard input: {error}"),
            fix: "Have your agent start `tester mcp` as a stdio server.".into(),
        })?;
        let workbench = Workbench::new(self.settings);
        let work = async {
            while let Some((call, answer)) = queue.recv().await {
                let _ = answer.send(workbench.answer(call).await);
            }
        };
        tokio::select! {
            _ = service.waiting() => {}
            () = work => {}
        }
        Ok(Outcome::Passed)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tester", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("instructions.txt"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (progress, mut reports) = mpsc::unbounded_channel();
        let Some(call) = Call::of(&request.name, request.arguments.unwrap_or_default(), context.ct.clone(), progress)
        else {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None));
        };
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send((call, answer));
        // A client that hears of progress does not give up on a long job.
        let mut sent = 0.0;
        while let Some(message) = reports.recv().await {
            sent += 1.0;
            if let Some(token) = context.meta.get_progress_token() {
                let _ = context
                    .peer
                    .notify_progress(ProgressNotificationParam::new(token, sent).with_message(message))
                    .await;
            }
        }
        Ok(match answered.await.map_err(|_| ErrorData::internal_error("the server is stopping", None))? {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(Error { cause, fix }) => {
                CallToolResult::error(vec![ContentBlock::text(format!("{cause}\nFix: {fix}"))])
            }
        }
        .into())
    }
}
