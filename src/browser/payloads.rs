//! The parts of protocol events that we use. A field that a browser renames or leaves out takes its default.

use std::collections::HashMap;

use headless_chrome::protocol::cdp::Fetch;
use serde::Deserialize;
use serde_json::Value;

use super::record::{Failure, Message, MessageKind, Resource};
use crate::text::{pattern, shorten};

const LONGEST_MESSAGE: usize = 1500;

macro_rules! payloads {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$meta])* pub $field: $kind),*
        }
    )*};
}

payloads! {
    Sent {
        request_id: String,
        loader_id: String,
        frame_id: String,
        request: Details,
        redirect_response: Option<Response>,
        #[serde(rename = "type")] resource: Resource,
    }
    Details { url: String, method: String, headers: HashMap<String, String>, post_data: String }
    Received { request_id: String, response: Response }
    Response { status: u16, headers: HashMap<String, String> }
    Chunk { request_id: String, data_length: usize }
    Ended {
        request_id: String,
        encoded_data_length: f64,
        error_text: Option<String>,
        canceled: bool,
        blocked_reason: String,
        cors_error_status: Option<Cors>,
    }
    Cors { cors_error: String }
    Paused { request_id: String, request: Details, frame_id: String, resource_type: Resource }
    Challenge { request_id: String, auth_challenge: Challenger }
    Challenger { source: String }

    Navigated { frame: Frame }
    Frame { id: String, url: String, url_fragment: String, unreachable_url: Option<String> }
    FrameTreeReply { frame_tree: FrameTree }
    FrameTree { frame: Frame, child_frames: Vec<FrameTree> }
    Moved { frame_id: String, url: String }
    Download { suggested_filename: String }
    BindingCall { payload: String }
    Dialog { message: String, #[serde(rename = "type")] kind: String }
    Attached { session_id: String, target_info: TargetInfo }
    TargetInfo { target_id: String, browser_context_id: String, opener_id: Option<String>, #[serde(rename = "type")] kind: String }

    Thrown { exception_details: Exception }
    Exception { exception_id: Option<u64>, text: String, url: String, stack_trace: Stack, exception: Remote }
    ConsoleCall { args: Vec<Remote>, stack_trace: Stack, #[serde(rename = "type")] level: String }
    Remote { value: Value, description: Option<String>, preview: Preview }
    Preview { properties: Vec<Property> }
    Property { name: String, value: String }
    Stack { call_frames: Vec<CallFrame> }
    CallFrame { url: String }
    Logged { entry: LogEntry }
    LogEntry { source: String, level: String, text: String, url: String }
}

impl Paused {
    pub fn empty_page(request_id: String) -> Fetch::FulfillRequest {
        let html = Fetch::HeaderEntry { name: "Content-Type".into(), value: "text/html".into() };
        Fetch::FulfillRequest {
            request_id,
            response_code: 200,
            response_headers: Some(vec![html]),
            binary_response_headers: None,
            body: Some(String::new()),
            response_phrase: None,
        }
    }

    pub fn go_on(request_id: String, headers: Option<Vec<Fetch::HeaderEntry>>) -> Fetch::ContinueRequest {
        Fetch::ContinueRequest {
            request_id,
            headers,
            url: None,
            method: None,
            post_data: None,
            intercept_response: None,
        }
    }
}

impl Ended {
    pub fn failure(self) -> Option<Failure> {
        let error = self.error_text?;
        Some(match self.cors_error_status {
            _ if error.contains("ERR_BLOCKED_BY_CLIENT") => Failure::BlockedByUs,
            _ if matches!(&*self.blocked_reason, "csp" | "mixed-content") => Failure::Policy,
            Some(cors) => Failure::Network(format!("refused by CORS ({})", cors.cors_error)),
            None if self.canceled || error == "net::ERR_ABORTED" => Failure::Cancelled,
            None if error.is_empty() => Failure::Network(format!("blocked ({})", self.blocked_reason)),
            None => Failure::Network(error),
        })
    }
}

impl Remote {
    fn into_text(self) -> String {
        match self.value {
            Value::String(text) => text,
            Value::Null if self.description.as_deref() == Some("Object") => {
                // Any other part may be a request with its credentials.
                let tells =
                    |part: &&Property| pattern!("^(message|error|status|code|name|reason)$").is_match(&part.name);
                let parts = self.preview.properties.iter().filter(tells);
                let parts: Vec<_> = parts.map(|Property { name, value }| format!(" {name}: {value}")).collect();
                format!("Object{}", parts.join(","))
            }
            Value::Null => self.description.unwrap_or_else(|| "undefined".into()),
            value => value.to_string(),
        }
    }
}

impl Exception {
    pub fn description(self) -> String {
        let thrown = self.exception.description.is_some() || !self.exception.value.is_null();
        if thrown { self.exception.into_text() } else { self.text }
    }
}

impl From<Exception> for Message {
    fn from(exception: Exception) -> Self {
        let source = exception.stack_trace.source().or_else(|| exception.url.parse().ok());
        let exception_id = exception.exception_id;
        Self {
            kind: MessageKind::Exception,
            text: shorten(&exception.description(), LONGEST_MESSAGE),
            source,
            exception_id,
        }
    }
}

impl Stack {
    fn source(&self) -> Option<url::Url> {
        self.call_frames.iter().find_map(|frame| frame.url.parse().ok())
    }
}

impl ConsoleCall {
    pub fn into_error(self) -> Option<Message> {
        if !matches!(&*self.level, "error" | "assert") {
            return None;
        }
        let mut args = self.args.into_iter().map(Remote::into_text);
        let format = args.next().unwrap_or_default();
        let fill = |slot: &regex::Captures| args.next().filter(|_| &slot[0] != "%c").unwrap_or_default();
        let mut text = pattern!("(?-i)%[sdifoOc]").replace_all(&format, fill).into_owned();
        text.extend(args.map(|arg| format!(" {arg}")));
        let (text, source) = (shorten(text.trim(), LONGEST_MESSAGE), self.stack_trace.source());
        Some(Message { kind: MessageKind::Console, text, source, exception_id: None })
    }
}

impl LogEntry {
    /// The browser's own complaints, apart from those about a failed request, which is recorded as such.
    pub fn into_error(self) -> Option<Message> {
        let kind = if self.text.starts_with("Mixed Content") {
            MessageKind::MixedContent
        } else if self.level != "error"
            || self.text.contains("CORS policy")
            || self.text.starts_with("Failed to load resource")
        {
            return None;
        } else if self.source == "security" && self.text.contains("Content Security Policy") {
            MessageKind::PolicyViolation
        } else {
            MessageKind::Console
        };
        Some(Message {
            kind,
            text: shorten(&self.text, LONGEST_MESSAGE),
            source: self.url.parse().ok(),
            exception_id: None,
        })
    }
}
