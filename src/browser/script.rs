//! Runs our scripts in a page.

use std::time::Duration;

use headless_chrome::protocol::cdp::{DOM, Page, Runtime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::connection::{ProtocolError, Session, blank};
use super::payloads::{Exception, FrameTreeReply};
use super::tab::Tab;
use crate::scope::Scope;

const OWN_WORLD: &str = "tester";

/// A JavaScript context in one frame: the page's own, or one of ours that the page cannot see or disturb.
#[derive(Clone)]
pub struct World {
    pub(super) session: Session,
    /// The frame that the session is for, unless that is the page.
    remote_frame: Option<String>,
    context: Option<u32>,
    deadline: Duration,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    pub backend_node_id: u32,
    /// The frame inside it, if it is one.
    pub frame_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Handle,
    exception_details: Option<Exception>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Handle {
    value: Option<Box<serde_json::value::RawValue>>,
    object_id: Option<String>,
}

impl Evaluated {
    fn handle(self) -> Result<Handle, ProtocolError> {
        self.exception_details.map_or(Ok(self.result), |thrown| Err(ProtocolError::Rejected(thrown.description())))
    }

    fn value<T: DeserializeOwned>(self) -> Result<T, ProtocolError> {
        let value = self.handle()?.value;
        super::connection::parse(value.as_ref().map_or("null", |value| value.get()))
            .map_err(|error| ProtocolError::Rejected(format!("a script gave an unexpected result: {error}")))
    }
}

impl Tab {
    pub fn page_world(&self) -> World {
        World { session: self.session.clone(), remote_frame: None, context: None, deadline: Duration::from_secs(30) }
    }

    pub async fn own_world(&self) -> Result<World, ProtocolError> {
        self.world_in(&self.page_world(), &self.id).await
    }

    /// Our world in a child of the frame that `parent` is in.
    pub async fn world_in(&self, parent: &World, frame_id: &str) -> Result<World, ProtocolError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            execution_context_id: u32,
        }

        let remote = self.state.borrow().remote_frames.get(frame_id).cloned();
        let remote_frame = remote.as_ref().map(|_| frame_id.to_owned()).or_else(|| parent.remote_frame.clone());
        let session = remote.unwrap_or_else(|| parent.session.clone());
        let create = Page::CreateIsolatedWorld {
            frame_id: frame_id.into(),
            world_name: Some(OWN_WORLD.into()),
            grant_univeral_access: None,
        };
        let created: Created = session.call(create).await?;
        Ok(World { session, remote_frame, context: Some(created.execution_context_id), deadline: parent.deadline })
    }

    /// Runs a script in our world now and at the start of every later document, unless one of that name already does.
    pub async fn add_own_script(&self, name: &'static str, source: &str) -> Result<(), ProtocolError> {
        if self.own_scripts.lock().unwrap().insert(name) {
            self.session.run(on_new_document(source, Some(OWN_WORLD), true)).await?;
        }
        Ok(())
    }

    /// The element that holds a frame in another process, by its backend id.
    pub async fn frame_element(&self, frame_id: String) -> Result<u32, ProtocolError> {
        Ok(self.session.call::<Element, _>(DOM::GetFrameOwner { frame_id }).await?.backend_node_id)
    }

    pub(super) async fn owner_of(&self, world: &World) -> Result<Option<u32>, ProtocolError> {
        let Some(frame_id) = world.remote_frame.clone() else { return Ok(None) };
        self.frame_element(frame_id).await.map(Some)
    }

    /// The ids of the page's frames that are in scope but of another origin, which its scripts cannot look into.
    pub async fn foreign_frames(&self, scope: &Scope) -> Result<Vec<String>, ProtocolError> {
        let tree = |session: &Session| session.call::<FrameTreeReply, _>(Page::GetFrameTree(None));
        let top = tree(&self.session).await?.frame_tree;
        let mut frames: Vec<_> = top.child_frames.into_iter().map(|child| child.frame).collect();
        for (_, session) in self.remote_frames() {
            frames.extend(tree(&session).await.map(|reply| reply.frame_tree.frame));
        }
        let own = top.frame.url.parse::<url::Url>().ok().map(|url| url.origin());
        let is_foreign =
            |address: &str| address.parse().is_ok_and(|url| scope.contains(&url) && Some(url.origin()) != own);
        Ok(frames.into_iter().filter(|frame| is_foreign(&frame.url)).map(|frame| frame.id).collect())
    }

    /// The sessions of the frames that run in other processes, by frame id.
    pub fn remote_frames(&self) -> Vec<(String, Session)> {
        self.state.borrow().remote_frames.clone().into_iter().collect()
    }
}

impl World {
    pub fn within(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// Runs a whole script and returns its last value.
    pub async fn evaluate<T: DeserializeOwned>(&self, source: &str) -> Result<T, ProtocolError> {
        self.send(source.into(), true).await?.value()
    }

    /// Runs a script for what it defines.
    pub async fn load(&self, source: &str) -> Result<(), ProtocolError> {
        self.send(source.into(), false).await?.handle().map(drop)
    }

    /// Calls a script that is one function. `args` is a tuple, and travels as JSON, so text stays text.
    pub async fn run<T: DeserializeOwned>(&self, function: &str, args: impl Serialize) -> Result<T, ProtocolError> {
        self.send(invocation(function, args), true).await?.value()
    }

    /// As [`run`](Self::run), with elements for arguments, by their backend ids.
    pub async fn run_on<T: DeserializeOwned>(&self, function: &str, elements: &[u32]) -> Result<T, ProtocolError> {
        self.run_on_with(function, elements, None).await
    }

    /// As [`run_on`](Self::run_on), with a text after the elements.
    pub async fn run_on_with<T: DeserializeOwned>(
        &self,
        function: &str,
        elements: &[u32],
        text: Option<&str>,
    ) -> Result<T, ProtocolError> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Handle,
        }

        let resolve =
            |&id| DOM::ResolveNode { backend_node_id: Some(id), execution_context_id: self.context, ..blank() };
        let replies = elements.iter().map(|id| self.session.call::<Resolved, _>(resolve(id)));
        let objects = futures_util::future::join_all(replies).await.into_iter();
        // An element that has been removed since becomes `undefined`.
        let arguments = objects
            .map(|found| Runtime::CallArgument { object_id: found.ok().and_then(|f| f.object.object_id), ..blank() });
        let call = Runtime::CallFunctionOn {
            function_declaration: expression(function),
            arguments: Some(
                arguments
                    .chain(text.map(|text| Runtime::CallArgument { value: Some(text.into()), ..blank() }))
                    .collect(),
            ),
            execution_context_id: self.context,
            return_by_value: Some(true),
            await_promise: Some(true),
            ..blank()
        };
        self.session.call_within::<Evaluated, _>(self.deadline, call).await?.value()
    }

    /// Calls a function that returns an element, or nothing.
    pub async fn element(&self, function: &str, args: impl Serialize) -> Result<Option<Element>, ProtocolError> {
        #[derive(Deserialize)]
        struct Described {
            node: Element,
        }

        let Some(object) = self.send(invocation(function, args), false).await?.handle()?.object_id else {
            return Ok(None);
        };
        let described: Described = self.session.call(DOM::DescribeNode { object_id: Some(object), ..blank() }).await?;
        Ok(Some(described.node))
    }

    async fn send(&self, expression: String, by_value: bool) -> Result<Evaluated, ProtocolError> {
        let evaluate = Runtime::Evaluate {
            expression,
            context_id: self.context,
            return_by_value: Some(by_value),
            await_promise: Some(true),
            silent: Some(true),
            ..blank()
        };
        self.session.call_within(self.deadline, evaluate).await
    }
}

/// Runs a script at the start of every document, in the page's own world or a named one.
pub(super) fn on_new_document(
    source: &str,
    world: Option<&str>,
    also_now: bool,
) -> Page::AddScriptToEvaluateOnNewDocument {
    Page::AddScriptToEvaluateOnNewDocument {
        source: source.into(),
        world_name: world.map(Into::into),
        run_immediately: Some(also_now),
        ..blank()
    }
}

/// A script file ends in a semicolon, which an expression cannot.
fn expression(function: &str) -> String {
    format!("({})", function.trim_end().trim_end_matches(';'))
}

fn invocation(function: &str, args: impl Serialize) -> String {
    let args = serde_json::to_string(&args).expect("arguments are plain data");
    format!("{}(...({args} ?? []))", expression(function))
}
