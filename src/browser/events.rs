//! Turns a tab's protocol events into its [`Record`], and answers those that wait for an answer.

use std::collections::HashMap;
use std::sync::Arc;

use headless_chrome::protocol::cdp::{Fetch, Network, Page};
use tokio::time::Instant;
use url::Url;

use super::connection::{ProtocolError, Session, parse};
use super::guard::Watch;
use super::payloads::*;
use super::record::{Document, Message, Record, Request, Resource};
use super::settle::Traffic;
use super::trace::Trace;
use crate::http::{FetchError, LARGEST_BODY};
use crate::model::SkipReason;
use crate::scope::Scope;
use crate::scope::identity::same_document;
use crate::settings::BasicAuth;
use crate::text::shorten;

/// A page that floods the console or the network cannot use up our memory.
const MOST_MESSAGES: usize = 100;
const MOST_REQUESTS: usize = 5000;

/// What a tab knows about its page.
pub struct State {
    pub record: Record,
    pub stage: Stage,
    pub gate: Gate,
    /// A redirect that was not followed.
    pub refused: Option<(Url, SkipReason)>,
    /// Why the latest navigation failed.
    pub failure: Option<String>,
    /// How many documents this page has been through.
    pub documents: usize,
    /// Every address that was asked for on the way here.
    pub trail: Vec<Url>,
    pub traffic: Traffic,
    /// The sessions of frames in other processes, by frame id.
    pub remote_frames: HashMap<String, Session>,
    /// While a scenario runs.
    pub watch: Option<Watch>,
    pub trace: Option<Trace>,
    /// Where each request is in `record.requests`.
    requests: HashMap<String, usize>,
    /// The request for the next document, and its response once there is one.
    navigation: Option<(String, Option<Document>)>,
    main_frame: String,
    scope: Arc<Scope>,
    proxy_auth: Option<BasicAuth>,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Stage {
    Requested,
    Committed,
    Parsed(Instant),
}

/// What the page may do.
#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    /// Go to this address, and on by any redirect that the scope allows.
    Follow(Url),
    /// Go anywhere, as signing in needs to.
    Free,
    /// Go anywhere in scope.
    InScope,
    /// Go nowhere: every address is an empty page, through which its origin's storage can be reached.
    Pretend,
    /// Not leave.
    Stay,
    /// Not leave, and fetch nothing but code.
    Hold,
}

impl State {
    pub fn new(main_frame: String, scope: Arc<Scope>, proxy_auth: Option<BasicAuth>) -> Self {
        Self {
            record: Record::default(),
            stage: Stage::Requested,
            gate: Gate::Stay,
            refused: None,
            failure: None,
            documents: 0,
            trail: vec![],
            traffic: Traffic::default(),
            remote_frames: HashMap::new(),
            watch: None,
            trace: None,
            requests: HashMap::new(),
            navigation: None,
            main_frame,
            scope,
            proxy_auth,
        }
    }

    /// Forgets the last page.
    pub fn begin(&mut self, gate: Gate) {
        self.keep_record();
        *self = Self {
            gate,
            watch: self.watch.take(),
            trace: self.trace.take(),
            ..Self::new(self.main_frame.clone(), self.scope.clone(), self.proxy_auth.take())
        };
    }

    /// A scenario remembers the pages that it has left.
    fn keep_record(&mut self) {
        if let Some(watch) = self.watch.as_mut().filter(|_| self.record.document.is_some()) {
            watch.past.push(self.record.clone());
        }
    }

    fn note_effect(&mut self, effect: impl FnOnce(&mut Watch)) {
        if let Some(watch) = &mut self.watch {
            watch.effects += 1;
            effect(watch);
        }
    }

    /// Starts a new record on the same document, for what an input leads to.
    pub fn begin_in_page(&mut self, gate: Gate) {
        self.record = Record { url: self.record.url.take(), ..Record::default() };
        (self.gate, self.documents, self.navigation, self.failure, self.refused) = (gate, 0, None, None, None);
        self.requests.clear();
        self.traffic = Traffic::default();
    }

    /// The response to a navigation that showed no page.
    pub fn uncommitted_response(&self) -> Option<&Document> {
        self.navigation.as_ref()?.1.as_ref()
    }

    pub fn is_navigating(&self) -> bool {
        self.navigation.is_some() && self.failure.is_none()
    }

    pub fn handle(&mut self, session: &Session, method: &str, params: &str) -> serde_json::Result<()> {
        if let Some(trace) = &mut self.trace {
            let _ = trace.note(method, params, &self.main_frame);
        }
        match method {
            "Network.requestWillBeSent" => self.request_sent(parse(params)?),
            "Network.responseReceived" => self.response_came(parse(params)?),
            "Network.loadingFinished" | "Network.loadingFailed" => self.request_ended(parse(params)?),
            "Network.dataReceived" => self.data_came(session, parse(params)?),
            "Fetch.requestPaused" => self.let_through(session, parse(params)?),
            "Fetch.authRequired" => self.answer_challenge(session, parse(params)?),
            "Page.frameNavigated" => self.committed(parse::<Navigated>(params)?.frame),
            "Page.navigatedWithinDocument" => {
                let moved: Moved = parse(params)?;
                if moved.frame_id == self.main_frame && self.stage > Stage::Requested {
                    self.record.url = moved.url.parse().ok();
                    self.record.diverted = true;
                }
            }
            "Page.domContentEventFired" if self.stage == Stage::Committed => self.stage = Stage::Parsed(Instant::now()),
            "Page.javascriptDialogOpening" => {
                let dialog: Dialog = parse(params)?;
                // Saying no is the harmless answer, except to "leave this page?".
                let mut answer = (dialog.kind == "beforeunload", None);
                self.note_effect(|watch| answer = watch.dialog_answer.take().unwrap_or(answer.clone()));
                session.tell(Page::HandleJavaScriptDialog { accept: answer.0, prompt_text: answer.1 });
                self.interrupted(format!("Dismissed a dialog ({}): {}", dialog.kind, shorten(&dialog.message, 200)));
            }
            "Page.windowOpen" => {
                let url = parse::<Moved>(params)?.url;
                self.note_effect(|watch| watch.popup = url.parse().ok());
                self.interrupted(format!("Closed a popup: {url}"));
            }
            "Page.downloadWillBegin" => {
                let name = parse::<Download>(params)?.suggested_filename;
                self.note_effect(|watch| watch.downloads.push(name));
            }
            "Page.fileChooserOpened" | "Page.frameRequestedNavigation" => self.note_effect(|_| {}),
            "Page.frameAttached" => {
                let frame = parse::<Moved>(params)?.frame_id;
                self.watch.iter_mut().for_each(|watch| _ = watch.frames.insert(frame.clone()));
            }
            "Runtime.bindingCalled" => {
                let socket = parse::<BindingCall>(params)?.payload;
                self.note_held(format!("a message to {}", socket.split('?').next().unwrap_or_default()), true);
            }
            "Runtime.exceptionThrown" => self.report(parse::<Thrown>(params)?.exception_details.into()),
            "Runtime.exceptionRevoked" => {
                let id = parse::<Exception>(params)?.exception_id;
                self.record.messages.retain(|message| message.exception_id != id);
            }
            "Runtime.consoleAPICalled" => {
                parse::<ConsoleCall>(params)?.into_error().into_iter().for_each(|m| self.report(m))
            }
            "Log.entryAdded" => parse::<Logged>(params)?.entry.into_error().into_iter().for_each(|m| self.report(m)),
            "Target.attachedToTarget" => {
                let Attached { session_id, target_info } = parse(params)?;
                if target_info.kind == "service_worker" {
                    session.tell(Network::SetBypassServiceWorker { bypass: true });
                }
                if target_info.kind == "iframe" {
                    self.remote_frames.insert(target_info.target_id, session.child(&session_id));
                }
            }
            "Inspector.targetCrashed" | "Inspector.detached" => session.end(ProtocolError::Crashed),
            _ => {}
        }
        Ok(())
    }

    fn request_sent(&mut self, sent: Sent) {
        let Ok(url) = sent.request.url.parse::<Url>() else { return };
        self.note_effect(|_| {});
        if sent.resource == Resource::Document && sent.frame_id == self.main_frame {
            let temporary = sent.redirect_response.is_some_and(|response| crate::http::is_temporary(response.status));
            self.record.diverted |= temporary || self.documents > 0;
            self.trail.push(url);
            (self.navigation, self.failure) = (Some((sent.request_id, None)), None);
            return;
        }
        // A worker's script is finished in the worker's own session, where we do not listen.
        let ours = crate::scope::is_web(&url) && !sent.loader_id.is_empty();
        if !ours || self.requests.contains_key(&sent.request_id) || self.requests.len() >= MOST_REQUESTS {
            return;
        }
        let Details { method, post_data, .. } = sent.request;
        let request = Request {
            id: sent.request_id.clone(),
            url,
            method,
            resource: sent.resource,
            status: None,
            retry_after: None,
            failure: None,
            bytes: 0,
            finished: false,
        };
        self.traffic.started(&sent.request_id, &request, &post_data);
        self.requests.insert(sent.request_id, self.record.requests.len());
        self.record.requests.push(request);
    }

    fn response_came(&mut self, Received { request_id, response }: Received) {
        let headers = response.headers.into_iter().map(|(name, value)| (name.to_lowercase(), value));
        let mut headers: HashMap<_, _> = headers.filter(|(name, _)| name != "set-cookie").collect();
        if let Some((_, document)) = self.navigation.as_mut().filter(|navigation| navigation.0 == request_id) {
            *document = Some(Document { status: response.status, headers, bytes: 0 });
        } else if let Some(request) = self.requests.get(&request_id).map(|&at| &mut self.record.requests[at]) {
            (request.status, request.retry_after) = (Some(response.status), headers.remove("retry-after"));
            // The end of a stream never comes, that of an unread error may not, and a frame's may go to its own session.
            let stream = headers.get("content-type").is_some_and(|kind| kind.contains("stream"));
            if stream || response.status >= 400 || response.status == 204 || request.resource == Resource::Document {
                self.traffic.ended(&request_id);
            }
        }
    }

    /// A page without end would fill the browser's memory until its time is up.
    fn data_came(&mut self, session: &Session, Chunk { request_id, data_length }: Chunk) {
        if self.traffic.is_document(&request_id) {
            self.traffic.unpacked_bytes += data_length;
            if self.traffic.unpacked_bytes > LARGEST_BODY {
                session.end(ProtocolError::TooLarge(FetchError::TooLarge.to_string()));
            }
        }
    }

    fn request_ended(&mut self, ended: Ended) {
        let bytes = ended.encoded_data_length as u64;
        if self.navigation.as_ref().is_some_and(|navigation| navigation.0 == ended.request_id) {
            self.failure = ended.error_text;
        } else if let Some(&at) = self.requests.get(&ended.request_id) {
            self.traffic.ended(&ended.request_id);
            let request = &mut self.record.requests[at];
            (request.finished, request.bytes, request.failure) = (true, bytes, ended.failure());
        } else if let Some(document) =
            self.record.document.as_mut().filter(|_| self.traffic.is_document(&ended.request_id))
        {
            document.bytes = bytes;
        }
    }

    fn committed(&mut self, frame: Frame) {
        if frame.id != self.main_frame {
            return;
        }
        self.keep_record();
        if let Some(unreachable) = &frame.unreachable_url {
            self.record = Record {
                url: unreachable.parse().ok(),
                document: self.uncommitted_response().cloned(),
                ..Record::default()
            };
            self.failure.get_or_insert_with(|| "the browser showed its error page".into());
            return;
        }
        let (request, document) = self.navigation.take().unwrap_or_default();
        let url = format!("{}{}", frame.url, frame.url_fragment).parse().ok();
        self.record = Record { url, document, diverted: self.record.diverted, ..Record::default() };
        (self.stage, self.traffic, self.failure) = (Stage::Committed, Traffic::after_document(request), None);
        self.requests.clear();
        self.remote_frames.clear();
        self.documents += 1;
    }

    fn let_through(&mut self, session: &Session, Paused { request_id, request, frame_id, resource_type }: Paused) {
        let leaving = resource_type == Resource::Document && frame_id == self.main_frame;
        let allowed = match (&self.gate, request.url.parse::<Url>()) {
            (Gate::Follow(asked), Ok(url)) if leaving && !same_document(asked, &url) => {
                self.refused = self.scope.refuses_redirect(&url).map(|reason| (url, reason));
                self.refused.is_none()
            }
            (Gate::InScope, Ok(url)) if leaving && !self.scope.contains(&url) => {
                self.record.left_for = Some(url);
                false
            }
            (Gate::Follow(_) | Gate::Free | Gate::InScope, _) => true,
            (Gate::Pretend, _) => return session.tell(Paused::empty_page(request_id)),
            (Gate::Stay, _) => !leaving,
            (Gate::Hold, _) => matches!(resource_type, Resource::Script | Resource::Stylesheet),
        };
        if allowed {
            session.tell(Paused::go_on(request_id, None));
        } else {
            // An aborted navigation leaves the page as it is.
            session.tell(Fetch::FailRequest { request_id, error_reason: Network::ErrorReason::Aborted });
        }
    }

    /// Without an answer the browser would wait for a person to type a password.
    fn answer_challenge(&mut self, session: &Session, challenge: Challenge) {
        use Fetch::AuthChallengeResponseResponse::{CancelAuth, ProvideCredentials};

        let auth = self.proxy_auth.as_ref().filter(|_| challenge.auth_challenge.source == "Proxy");
        let auth_challenge_response = Fetch::AuthChallengeResponse {
            response: if auth.is_some() { ProvideCredentials } else { CancelAuth },
            username: auth.map(|auth| auth.user.clone()),
            password: auth.map(|auth| auth.password.clone()),
        };
        session.tell(Fetch::ContinueWithAuth { request_id: challenge.request_id, auth_challenge_response });
    }

    fn report(&mut self, message: Message) {
        let alike = self.record.messages.iter().filter(|known| known.kind == message.kind);
        if alike.clone().count() < MOST_MESSAGES && !alike.into_iter().any(|known| known.text == message.text) {
            self.record.messages.push(message);
        }
    }

    fn interrupted(&mut self, what: String) {
        if self.record.interruptions.len() < 5 {
            self.record.interruptions.push(what);
        }
    }
}
