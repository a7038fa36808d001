//! A tab: setting it up, and loading pages in it.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use headless_chrome::protocol::cdp::{Emulation, Fetch, Log, Network, Page, Runtime, Security, Target};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::Instant;
use url::Url;

use super::connection::{ProtocolError, Session, blank, parse};
use super::events::{Gate, Stage, State};
use super::guard;
use super::instance::Context;
use super::payloads::Attached;
use super::record::{Document, Record};
use super::script::on_new_document;
use crate::dom::Extent;
use crate::model::SkipReason;
use crate::scope::Scope;
use crate::scope::identity::same_document;
use crate::settings::{Settings, Viewport};

/// More documents than this on the way to one page is a loop.
const MOST_DOCUMENTS: usize = 10;
/// A document that is still being parsed is measured this often, since one far past the limits would stall the browser.
const MEASURE_EVERY: Duration = Duration::from_secs(2);
/// What borders, tabs and the address bar take of a window's width and height.
const WINDOW_FRAME: [u32; 2] = [16, 140];

/// Why a tab shows no page.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("redirects to {0}")]
    Refused(Box<Url>, SkipReason),
    /// A download, or an error with no body.
    #[error("the server answered {} with nothing to show", .0.status)]
    NoDocument(Document),
    #[error("it redirects in a loop")]
    RedirectLoop,
    #[error("the navigation failed: {0}")]
    Network(String),
    #[error("it did not load within the time for a page (--page-timeout)")]
    Timeout,
    #[error(transparent)]
    Protocol(#[from] ProtocolError),
}

/// A tab, which closes when it is dropped.
pub struct Tab {
    pub session: Session,
    pub viewport: Viewport,
    /// The most that the user will wait for a loaded page.
    pub settle_limit: Duration,
    pub(super) pages_opened: usize,
    /// The names of those that run at the start of every document.
    pub(super) own_scripts: Mutex<HashSet<&'static str>>,
    /// The id of the target, and of its main frame.
    pub(super) id: String,
    pub(super) state: watch::Sender<State>,
    pub(super) context: Arc<Context>,
}

impl Tab {
    pub(super) async fn create(
        context: Arc<Context>,
        viewport: &Viewport,
        settings: &Settings,
        scope: Arc<Scope>,
    ) -> Result<Self, ProtocolError> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Ids {
            target_id: String,
            session_id: String,
        }

        let browser = &context.browser.session;
        // A tab behind another in the same window would not paint.
        let create = Target::CreateTarget {
            url: "about:blank".into(),
            browser_context_id: Some(context.id.clone()),
            new_window: Some(true),
            width: (!settings.headless).then_some(viewport.width + WINDOW_FRAME[0]),
            height: (!settings.headless).then_some(viewport.height + WINDOW_FRAME[1]),
            ..blank()
        };
        let id = browser.call::<Ids, _>(create).await?.target_id;
        let attached: Ids = browser.call(Target::AttachToTarget { target_id: id.clone(), flatten: Some(true) }).await?;
        let session = browser.child(&attached.session_id);

        let proxy_auth = settings.proxy.as_ref().and_then(|proxy| proxy.auth.clone());
        let state = watch::Sender::new(State::new(id.clone(), scope, proxy_auth));
        session.listen({
            let state = state.clone();
            move |session, method, params| {
                state.send_modify(|state| drop(state.handle(session, method, params)));
                if method == "Target.attachedToTarget"
                    && let Ok(Attached { session_id, .. }) = parse(params)
                {
                    guard::watch_child(&state, session.child(&session_id));
                }
            }
        });
        let tab = Self {
            session,
            viewport: viewport.clone(),
            own_scripts: Mutex::default(),
            settle_limit: Duration::from_millis(settings.settle_delay.unwrap_or(u64::MAX))
                .min(settings.page_patience()),
            pages_opened: 0,
            id,
            state,
            context,
        };
        tab.set_up(settings).await?;
        tab.restore_state().await?;
        Ok(tab)
    }

    async fn set_up(&self, settings: &Settings) -> Result<(), ProtocolError> {
        let (session, viewport) = (&self.session, &self.viewport);
        session.tell(blank::<Page::Enable>());
        session.tell(Runtime::Enable(None));
        session.tell(Log::Enable(None));
        session.tell(Network::Enable { max_total_buffer_size: Some(0), max_resource_buffer_size: Some(0), ..blank() });
        session.tell(Target::SetAutoAttach { auto_attach: true, flatten: Some(true), ..blank() });
        session.tell(Security::SetIgnoreCertificateErrors { ignore: settings.insecure });
        session.tell(Emulation::SetFocusEmulationEnabled { enabled: true });
        session.tell(Emulation::SetTimezoneOverride { timezone_id: "UTC".into() });
        session.tell(Emulation::SetLocaleOverride { locale: Some("en-US".into()) });
        session.tell(metrics(viewport));
        if let Some(agent) = viewport.mobile_agent {
            session.tell(Emulation::SetUserAgentOverride { user_agent: agent.into(), ..blank() });
            session.tell(Emulation::SetTouchEmulationEnabled { enabled: true, max_touch_points: None });
        }
        session.tell(on_new_document(include_str!("scripts/activity.js"), None, false));
        self.intercept(Some(Network::ResourceType::Document)).await?;
        // The renderer answers in order, so this shows that it has taken in the rest, which a navigation would overtake.
        self.page_world().load("").await
    }

    /// Pauses requests of one type, or of all, for the gate to look at.
    async fn intercept(&self, only: Option<Network::ResourceType>) -> Result<(), ProtocolError> {
        let pattern = Fetch::RequestPattern { url_pattern: Some("*".into()), resource_Type: only, request_stage: None };
        self.session.run(Fetch::Enable { patterns: Some(vec![pattern]), handle_auth_requests: Some(true) }).await
    }

    /// Loads an address as a new document, and returns once that is parsed.
    pub async fn open(&mut self, url: &Url, deadline: Instant) -> Result<(), LoadError> {
        self.open_with(url, Gate::Follow(url.clone()), deadline).await
    }

    /// As [`open`](Self::open), but the page may lead anywhere.
    pub async fn open_freely(&mut self, url: &Url, deadline: Instant) -> Result<(), LoadError> {
        self.open_with(url, Gate::Free, deadline).await
    }

    /// As [`open`](Self::open), but the page may lead anywhere in scope, now and later.
    pub async fn open_in_scope(&mut self, url: &Url, deadline: Instant) -> Result<(), LoadError> {
        self.open_with(url, Gate::InScope, deadline).await
    }

    /// Goes back with -1, and reloads with 0.
    pub async fn go_through_history(&self, steps: i8) -> Result<(), ProtocolError> {
        self.own_world().await?.load(&format!("history.go({steps})")).await?;
        self.note_input();
        Ok(())
    }

    pub async fn resize(&self, viewport: &Viewport) -> Result<(), ProtocolError> {
        self.note_input();
        self.session.run(metrics(viewport)).await
    }

    async fn open_with(&mut self, url: &Url, gate: Gate, deadline: Instant) -> Result<(), LoadError> {
        let (held, same) = {
            let state = self.state.borrow();
            (state.gate == Gate::Hold, state.record.url.as_ref().is_some_and(|current| same_document(current, url)))
        };
        // A change of fragment alone would keep the old document; and a held page must be gone before the hold is.
        if held || (same && url.fragment().is_some()) {
            self.navigate("about:blank", if held { Gate::Hold } else { Gate::Stay }, deadline).await?;
            self.intercept(Some(Network::ResourceType::Document)).await?;
        }
        // A service worker would answer from its cache. Bypassing them always would cost the browser's memory cache.
        let bypass = self.context.browser.has_service_workers.load(Ordering::Relaxed);
        self.session.tell(Network::SetBypassServiceWorker { bypass });
        self.pages_opened += 1;
        self.navigate(url.as_str(), gate, deadline).await
    }

    pub(super) async fn navigate(&self, url: &str, gate: Gate, deadline: Instant) -> Result<(), LoadError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Outcome {
            error_text: Option<String>,
        }

        self.state.send_modify(|state| state.begin(gate));
        let navigation =
            self.session.call_within(deadline - Instant::now(), Page::Navigate { url: url.into(), ..blank() });
        match navigation.await {
            Ok(Outcome { error_text: None }) => {}
            Ok(Outcome { error_text }) => self.state.send_modify(|state| state.failure = error_text),
            Err(ProtocolError::Timeout) => return Err(LoadError::Timeout),
            Err(error) => return Err(error.into()),
        }
        self.parsed(deadline).await.map(drop)
    }

    /// Waits until any navigation has ended in a parsed document, and returns when that was.
    pub(super) async fn parsed(&self, deadline: Instant) -> Result<Instant, LoadError> {
        let (mut changes, mut outgrown) = (self.state.subscribe(), std::pin::pin!(self.outgrown()));
        loop {
            if let Some(outcome) = arrival(&changes.borrow_and_update()) {
                return outcome;
            }
            if Instant::now() >= deadline {
                let hung = self.state.borrow().stage > Stage::Requested && !self.responds().await;
                return Err(if hung { ProtocolError::Timeout.into() } else { LoadError::Timeout });
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep_until(deadline) => {}
                why = self.session.ended() => return Err(why.into()),
                why = &mut outgrown => return Err(why.into()),
            }
        }
    }

    /// Resolves if the document that is being parsed grows past the limits.
    async fn outgrown(&self) -> ProtocolError {
        loop {
            tokio::time::sleep(MEASURE_EVERY).await;
            if self.state.borrow().stage == Stage::Committed
                && let Err(why @ ProtocolError::TooLarge(_)) = self.require_within_limits().await
            {
                return why;
            }
        }
    }

    /// Measures the document in the page, which takes far less than a snapshot of it.
    pub async fn require_within_limits(&self) -> Result<(), ProtocolError> {
        let (elements, depth) = self.page_world().run(include_str!("scripts/extent.js"), ()).await?;
        Extent::default().with(elements, depth).check().map_err(|why| ProtocolError::TooLarge(why.to_string()))
    }

    async fn responds(&self) -> bool {
        let nothing = Runtime::Evaluate { expression: "0".into(), ..blank() };
        self.session.call_within::<serde::de::IgnoredAny, _>(Duration::from_secs(1), nothing).await.is_ok()
    }

    /// Starts a new record for what the next input leads to: `expected` and its redirects, or with none, anywhere.
    pub fn expect(&self, expected: Option<&Url>) {
        self.state.send_modify(|state| state.begin_in_page(expected.cloned().map_or(Gate::Free, Gate::Follow)));
    }

    /// Whether the page has left, or sent something, since [`expect`](Self::expect).
    pub fn has_sent(&self) -> bool {
        let state = self.state.borrow();
        state.documents > 0
            || state.is_navigating()
            || state.record.requests.iter().any(|request| request.method != "GET")
    }

    /// The addresses that were asked for since the last [`open`](Self::open), redirects included.
    pub fn trail(&self) -> Vec<Url> {
        self.state.borrow().trail.clone()
    }

    /// Keeps the page from leaving.
    pub fn stay(&self) {
        self.state.send_modify(|state| state.gate = Gate::Stay);
    }

    /// Until the next page is opened, this one can change nothing on the server or in the browser's storage.
    pub async fn hold(&self) -> Result<(), ProtocolError> {
        self.state.send_modify(|state| state.gate = Gate::Hold);
        self.session.run(Network::SetBypassServiceWorker { bypass: true }).await?;
        self.intercept(None).await?;
        self.page_world().run(include_str!("scripts/hold.js"), ()).await
    }

    /// What has happened so far.
    pub fn record(&self) -> Record {
        self.state.borrow().record.clone()
    }
}

fn metrics(viewport: &Viewport) -> Emulation::SetDeviceMetricsOverride {
    Emulation::SetDeviceMetricsOverride {
        width: viewport.width,
        height: viewport.height,
        device_scale_factor: viewport.scale,
        mobile: viewport.mobile_agent.is_some(),
        ..blank()
    }
}

fn arrival(state: &State) -> Option<Result<Instant, LoadError>> {
    if let Some((url, reason)) = &state.refused {
        return Some(Err(LoadError::Refused(Box::new(url.clone()), *reason)));
    }
    let error = match (state.failure.as_deref(), state.stage, state.uncommitted_response()) {
        _ if state.documents > MOST_DOCUMENTS => LoadError::RedirectLoop,
        (Some("net::ERR_TOO_MANY_REDIRECTS"), ..) => LoadError::RedirectLoop,
        // A download that the page started leaves the page where it was.
        (None | Some("net::ERR_ABORTED"), Stage::Parsed(at), _) if !state.is_navigating() => return Some(Ok(at)),
        (None, ..) | (Some("net::ERR_ABORTED"), Stage::Committed, _) => return None,
        (Some(_), _, Some(response)) => LoadError::NoDocument(response.clone()),
        (Some(failure), ..) => LoadError::Network(failure.into()),
    };
    Some(Err(error))
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.session.forget();
        self.context.browser.guard.release(&self.state);
        self.context.browser.session.tell(Target::CloseTarget { target_id: self.id.clone() });
    }
}
