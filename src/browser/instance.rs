//! One browser, and the separate contexts that tabs live in.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use headless_chrome::protocol::cdp::{Browser as Domain, Fetch, Network, Target};
use serde::Deserialize;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::connection::{ProtocolError, Session, blank, parse};
use super::guard::Guard;
use super::payloads::{Attached, Paused};
use super::process::Process;
use super::record::Resource;
use super::transport::Transport;
use crate::model::SignInState;
use crate::scope::Scope;
use crate::settings::Settings;
use crate::{Error, Result};

/// A browser that we started or connected to.
pub struct Browser {
    pub session: Session,
    pub version: String,
    pub user_agent: String,
    /// Ours, in which popups are closed. A browser that we connected to may have others.
    contexts: Arc<Mutex<HashSet<String>>>,
    pub guard: Arc<Guard>,
    /// Set once every request of the browser is shown to us.
    pub intercepting: tokio::sync::OnceCell<()>,
    /// Set once any page has started one.
    pub has_service_workers: Arc<AtomicBool>,
    _reader: AbortOnDropHandle<()>,
    _process: Option<Process>,
}

impl Browser {
    pub async fn start(settings: &Settings, scope: &Arc<Scope>) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            product: String,
            user_agent: String,
        }

        let (process, transport) = match &settings.browser_url {
            Some(url) => (None, Transport::over_websocket(url).await.map_err(|error| unreachable_at(url, error))?),
            None => {
                let (process, commands, replies) = Process::start(settings, scope)?;
                let transport = Transport::over_pipes(commands, replies).map_err(|_| process.did_not_start())?;
                (Some(process), transport)
            }
        };
        let (session, reader) = Session::connect(transport);
        let contexts = Arc::<Mutex<HashSet<String>>>::default();
        let guard = Arc::<Guard>::default();
        let has_service_workers = Arc::<AtomicBool>::default();
        session.listen({
            let has_service_workers = has_service_workers.clone();
            let (scope, contexts, guard) = (scope.clone(), contexts.clone(), guard.clone());
            move |session, method, params| match method {
                "Fetch.requestPaused" => {
                    parse(params).into_iter().for_each(|paused| steer(session, &scope, &guard, paused))
                }
                "Target.attachedToTarget" => parse(params).into_iter().for_each(|new| guard.adopt(session, new)),
                "Target.targetCreated" => {
                    let Ok(new) = parse::<Attached>(params) else { return };
                    has_service_workers.fetch_or(new.target_info.kind == "service_worker", Ordering::Relaxed);
                    guard.notice(session, &new.target_info);
                    close_popup(session, &contexts, new)
                }
                _ => {}
            }
        });
        let greet = async {
            let version: Version = session.call(Domain::GetVersion(None)).await?;
            session.run(Target::SetDiscoverTargets { discover: true, filter: None }).await?;
            // Only the browser's own session sees the requests of workers and popups.
            if scope.alters_requests() {
                session.run(blank::<Fetch::Enable>()).await?;
            }
            Ok::<_, ProtocolError>(version)
        };
        let Version { product: version, user_agent } = greet.await.map_err(|error| match &process {
            Some(process) => process.did_not_start(),
            None => Error::new(format!("the browser refused us: {error}"), "Give --browser-url a browser, not a tab."),
        })?;
        Ok(Self {
            session,
            version,
            user_agent,
            contexts,
            guard,
            intercepting: tokio::sync::OnceCell::new_with(scope.alters_requests().then_some(())),
            has_service_workers,
            _reader: reader,
            _process: process,
        })
    }
}

fn unreachable_at(url: &Url, error: impl std::fmt::Display) -> Error {
    Error::new(
        format!("cannot connect to a browser at {}: {error}", url.origin().ascii_serialization()),
        "Give --browser-url the ws:// address that Chromium prints when started with --remote-debugging-port.",
    )
}

/// Blocks a request that is held or would leave the scope, and gives the user's headers to one that they are meant for.
fn steer(session: &Session, scope: &Scope, guard: &Guard, paused: Paused) {
    let url = paused.request.url.parse().ok();
    let held = url.as_ref().is_some_and(|url| guard.holds(&paused, url));
    let Paused { request_id, request, resource_type, .. } = paused;
    // An aborted navigation leaves the page as it is.
    if held && resource_type == Resource::Document {
        return session.tell(Fetch::FailRequest { request_id, error_reason: Network::ErrorReason::Aborted });
    }
    if held || url.as_ref().is_none_or(|url| scope.blocks(url)) {
        return session.tell(Fetch::FailRequest { request_id, error_reason: Network::ErrorReason::BlockedByClient });
    }
    let ours = url.as_ref().map_or(&[][..], |url| scope.headers_for(url));
    // The page's own Authorization header, such as a bearer token for its API, must get through.
    let yields = |name: &str| name.eq_ignore_ascii_case("authorization");
    let ours = ours.iter().filter(|h| !(yields(&h.name) && request.headers.keys().any(|name| yields(name))));
    let ours: Vec<_> = ours.map(|header| (&header.name, &header.value)).collect();
    let theirs = request.headers.iter().filter(|(name, _)| !ours.iter().any(|own| own.0.eq_ignore_ascii_case(name)));
    let headers = (!ours.is_empty()).then(|| {
        let all = theirs.chain(ours.iter().copied());
        all.map(|(name, value)| Fetch::HeaderEntry { name: name.clone(), value: value.clone() }).collect()
    });
    session.tell(Paused::go_on(request_id, headers));
}

fn close_popup(session: &Session, ours: &Mutex<HashSet<String>>, Attached { target_info: popup, .. }: Attached) {
    if popup.opener_id.is_some() && ours.lock().unwrap().contains(&popup.browser_context_id) {
        session.tell(Target::CloseTarget { target_id: popup.target_id });
    }
}

/// Cookies, storage and a cache, shared by its tabs, held in memory and gone when it is dropped.
pub struct Context {
    pub browser: Arc<Browser>,
    pub id: String,
    /// The sign-in that its tabs start with.
    pub sign_in: Mutex<Arc<SignInState>>,
    /// Set once its cookies and local storage, which tabs share, have been filled from that.
    pub filled: tokio::sync::OnceCell<()>,
}

impl Context {
    pub async fn create(
        browser: Arc<Browser>,
        settings: &Settings,
        sign_in: Arc<SignInState>,
    ) -> Result<Self, ProtocolError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct New {
            browser_context_id: String,
        }

        let proxy_server = settings.proxy.as_ref().map(|proxy| proxy.server());
        // Chromium would otherwise go around the proxy for loopback addresses.
        let proxy_bypass_list = proxy_server.as_ref().map(|_| "<-loopback>".into());
        let create =
            Target::CreateBrowserContext { dispose_on_detach: Some(true), proxy_server, proxy_bypass_list, ..blank() };
        let New { browser_context_id: id } = browser.session.call(create).await?;
        browser.contexts.lock().unwrap().insert(id.clone());
        let context = Self { browser, id, sign_in: sign_in.into(), filled: Default::default() };
        let no_downloads = Domain::SetDownloadBehavior {
            behavior: Domain::SetDownloadBehaviorBehaviorOption::Deny,
            browser_context_id: Some(context.id.clone()),
            download_path: None,
            events_enabled: None,
        };
        // A visitor's browser lets a "Copy" button write without asking, but one under remote control does not.
        context.browser.session.tell(Domain::SetPermission {
            permission: Domain::PermissionDescriptor {
                name: "clipboard-write".into(),
                sysex: None,
                user_visible_only: None,
                allow_without_sanitization: None,
                allow_without_gesture: None,
                pan_tilt_zoom: None,
            },
            setting: Domain::PermissionSetting::Granted,
            origin: None,
            embedding_origin: None,
            browser_context_id: Some(context.id.clone()),
        });
        context.browser.session.run(no_downloads).await?;
        Ok(context)
    }

    /// Leaves popups open, for a person who signs in through one.
    pub fn allow_popups(&self) {
        self.browser.contexts.lock().unwrap().remove(&self.id);
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.browser.contexts.lock().unwrap().remove(&self.id);
        self.browser.session.tell(Target::DisposeBrowserContext { browser_context_id: self.id.clone() });
    }
}
