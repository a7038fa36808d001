//! The DevTools protocol: commands with deadlines, and events, on flat sessions over one transport.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::StreamExt;
use headless_chrome::protocol::cdp::types::Method;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::transport::Transport;

const USUAL_DEADLINE: Duration = Duration::from_secs(30);

/// Why a command has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ProtocolError {
    #[error("the page stopped responding")]
    Timeout,
    #[error("the page crashed its renderer")]
    Crashed,
    #[error("the browser closed")]
    Closed,
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Rejected(String),
}

/// A command with all of its optional parameters left out, for use as `..blank()`.
pub fn blank<M: DeserializeOwned>() -> M {
    serde_json::from_str("{}").expect("a command whose parameters all have defaults")
}

/// Gets an event's method and parameters. It runs before any later reply is delivered, so it must not wait.
pub type Listener = Arc<dyn Fn(&Session, &str, &str) + Send + Sync>;
type Reply = Result<Box<RawValue>, ProtocolError>;

/// The browser itself, a tab or a frame.
#[derive(Clone)]
pub struct Session {
    shared: Arc<Shared>,
    /// Empty for the browser.
    id: Arc<str>,
}

struct Shared {
    outgoing: mpsc::UnboundedSender<String>,
    state: Mutex<State>,
    some_session_ended: Notify,
}

#[derive(Default)]
struct State {
    last_id: u32,
    waiting: HashMap<u32, (Arc<str>, oneshot::Sender<Reply>)>,
    listeners: HashMap<Arc<str>, Listener>,
    /// Why a session will never answer again.
    ended: HashMap<Arc<str>, ProtocolError>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Command<'a, P> {
    id: u32,
    method: &'a str,
    params: P,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u32>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
    #[serde(default)]
    method: &'a str,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(default)]
    session_id: &'a str,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl Session {
    /// The browser's own session, which works until the returned handle is dropped.
    pub fn connect(Transport { outgoing, mut incoming }: Transport) -> (Self, AbortOnDropHandle<()>) {
        let browser = Self {
            shared: Arc::new(Shared { outgoing, state: Mutex::default(), some_session_ended: Notify::new() }),
            id: "".into(),
        };
        let reader = browser.clone();
        let task = tokio::spawn(async move {
            while let Some(message) = incoming.next().await {
                reader.deliver(&String::from_utf8_lossy(&message));
            }
            reader.end(ProtocolError::Closed);
        });
        (browser, AbortOnDropHandle::new(task))
    }

    pub fn child(&self, id: &str) -> Self {
        Self { shared: self.shared.clone(), id: id.into() }
    }

    pub fn listen(&self, listener: impl Fn(&Session, &str, &str) + Send + Sync + 'static) {
        self.state().listeners.insert(self.id.clone(), Arc::new(listener));
    }

    pub fn forget(&self) {
        let mut state = self.state();
        state.listeners.remove(&self.id);
        state.ended.remove(&self.id);
    }

    pub fn is_ended(&self) -> bool {
        self.state().why_ended(&self.id).is_some()
    }

    /// Waits until the session will never answer again.
    pub async fn ended(&self) -> ProtocolError {
        loop {
            let news = self.shared.some_session_ended.notified();
            if let Some(why) = self.state().why_ended(&self.id) {
                return why;
            }
            news.await;
        }
    }

    /// Sends a command now. The future waits for its success; dropping it loses only the answer.
    pub fn run<M: Method + Serialize>(&self, command: M) -> impl Future<Output = Result<(), ProtocolError>> + use<M> {
        let reply = self.call::<IgnoredAny, M>(command);
        async { reply.await.map(drop) }
    }

    /// Sends a command whose outcome does not matter.
    pub fn tell<M: Method + Serialize>(&self, command: M) {
        drop(self.run(command));
    }

    /// As [`run`](Self::run), with the result read into a type of ours: the generated ones break on renamed fields.
    pub fn call<R: DeserializeOwned, M: Method + Serialize>(
        &self,
        command: M,
    ) -> impl Future<Output = Result<R, ProtocolError>> + use<R, M> {
        self.call_within(USUAL_DEADLINE, command)
    }

    pub fn call_within<R: DeserializeOwned, M: Method + Serialize>(
        &self,
        deadline: Duration,
        command: M,
    ) -> impl Future<Output = Result<R, ProtocolError>> + use<R, M> {
        let reply = self.send(M::NAME, command);
        async move {
            let reply = tokio::time::timeout(deadline, reply).await.map_err(|_| ProtocolError::Timeout)?;
            let result = reply.map_err(|_| ProtocolError::Closed)??;
            parse(result.get()).map_err(|error| ProtocolError::Rejected(format!("{}: {error}", M::NAME)))
        }
    }

    fn send(&self, method: &str, params: impl Serialize) -> oneshot::Receiver<Reply> {
        let (sender, receiver) = oneshot::channel();
        let mut state = self.state();
        if let Some(why) = state.why_ended(&self.id) {
            let _ = sender.send(Err(why));
            return receiver;
        }
        state.last_id += 1;
        let id = state.last_id;
        state.waiting.insert(id, (self.id.clone(), sender));
        drop(state);
        let command = Command { id, method, params, session_id: &self.id };
        let _ = self.shared.outgoing.send(serde_json::to_string(&command).expect("commands are plain data"));
        receiver
    }

    fn deliver(&self, text: &str) {
        let Ok(message) = serde_json::from_str::<Incoming>(text) else { return };
        if let Some(id) = message.id {
            if let Some((_, waiter)) = self.state().waiting.remove(&id) {
                let refusal = || ProtocolError::Rejected(message.error.map(|error| error.message).unwrap_or_default());
                let _ = waiter.send(message.result.ok_or_else(refusal));
            }
            return;
        }
        let listener = self.state().listeners.get(message.session_id).cloned();
        if let Some(listener) = listener {
            listener(&self.child(message.session_id), message.method, message.params.map_or("{}", RawValue::get));
        }
    }

    /// Fails this session's commands, now and from now on. Ending the browser's ends all.
    pub fn end(&self, why: ProtocolError) {
        let mut state = self.state();
        for (_, (_, waiter)) in state.waiting.extract_if(|_, (session, _)| self.id.is_empty() || *session == self.id) {
            let _ = waiter.send(Err(why.clone()));
        }
        state.ended.entry(self.id.clone()).or_insert(why);
        self.shared.some_session_ended.notify_waiters();
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.shared.state.lock().unwrap()
    }
}

impl State {
    fn why_ended(&self, session: &str) -> Option<ProtocolError> {
        self.ended.get("").or_else(|| self.ended.get(session)).cloned()
    }
}

/// Reads JSON from the browser, where text that a script cut in two may hold half a surrogate pair.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| {
        let escape = crate::text::pattern!(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\.");
        let mend =
            |found: &regex::Captures| if found.get(1).is_some() { "\u{fffd}".into() } else { found[0].to_owned() };
        serde_json::from_str(&escape.replace_all(json, mend))
    })
}
