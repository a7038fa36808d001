//! Watches a tab while a scenario runs in it, and holds what would change something.
//!
//! Requests are stopped on the browser's own session, since a tab's does not see those of workers and popups.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::future::join_all;
use headless_chrome::protocol::cdp::{Fetch, Page, Runtime, Target};
use tokio::sync::watch;
use url::Url;

use super::connection::{ProtocolError, Session, blank};
use super::events::State;
use super::payloads::{Attached, Paused, TargetInfo};
use super::record::{Record, Resource};
use super::script::on_new_document;
use super::tab::Tab;
use crate::scope::writes::{Ruling, WriteRules};

/// What `scripts/hold-sockets.js` calls.
pub(super) const BINDING: &str = "testerHeldSocket";
const HOLD_SOCKETS: &str = include_str!("scripts/hold-sockets.js");
/// One that has ended or is asleep never answers.
const FOR_A_WORKER: Duration = Duration::from_millis(500);

/// What a tab remembers for its scenario, from page to page.
#[derive(Clone, Default)]
pub struct Watch {
    rules: WriteRules,
    /// From the first input on.
    armed: bool,
    /// The id of the tab's context, which it shares with no other.
    context: String,
    pub(super) frames: HashSet<String>,
    /// The sessions of its workers and of its frames in other processes, which have sockets of their own.
    children: Vec<Session>,
    pub(super) past: Vec<Record>,
    /// What would have been sent, in words.
    pub held: Vec<String>,
    /// All that had happened before the first write that the page may have been waiting for was held.
    pub before_hold: Option<Vec<Record>>,
    /// Whether a write went through.
    pub wrote: bool,
    /// Whether to accept the next dialog, and with what text.
    pub(super) dialog_answer: Option<(bool, Option<String>)>,
    /// How many dialogs, popups, file choosers, requests and navigations there have been.
    pub effects: usize,
    pub popup: Option<Url>,
    pub downloads: Vec<String>,
}

impl State {
    pub fn history(&self) -> Vec<Record> {
        self.watch.iter().flat_map(|watch| &watch.past).chain([&self.record]).cloned().collect()
    }

    /// Nothing waits for a beacon, so holding one excuses nothing.
    pub(super) fn note_held(&mut self, what: String, awaited: bool) {
        let history =
            (awaited && self.watch.as_ref().is_some_and(|watch| watch.before_hold.is_none())).then(|| self.history());
        let Some(watch) = &mut self.watch else { return };
        watch.before_hold = watch.before_hold.take().or(history);
        watch.effects += 1;
        if !watch.held.contains(&what) && watch.held.len() < 20 {
            watch.held.push(what);
        }
    }
}

impl Watch {
    fn holds_sockets(&self) -> bool {
        self.armed && !self.rules.allow_writes
    }
}

/// Takes in a worker or a frame of a tab, if that is being watched.
pub(super) fn watch_child(tab: &watch::Sender<State>, child: Session) {
    tab.send_modify(|state| {
        let Some(watch) = &mut state.watch else { return };
        let tab = tab.clone();
        child.listen(move |child, method, params| {
            if method == "Runtime.bindingCalled" {
                tab.send_modify(|state| drop(state.handle(child, method, params)));
            }
        });
        if watch.holds_sockets() {
            drop(hold_sockets_of(&child));
        }
        watch.children.push(child);
    });
}

/// Returns once they are held, but need not be waited for.
fn hold_sockets_of(child: &Session) -> impl Future<Output = Result<serde::de::IgnoredAny, ProtocolError>> + use<> {
    child.tell(Runtime::Enable(None));
    child.tell(Runtime::AddBinding { name: BINDING.into(), ..blank() });
    child.call_within(FOR_A_WORKER, Runtime::Evaluate { expression: HOLD_SOCKETS.into(), ..blank() })
}

/// The watched tabs of one browser. Once there has been one, no unknown sender may write.
#[derive(Default)]
pub struct Guard(Mutex<Option<(WriteRules, Vec<watch::Sender<State>>)>>);

impl Guard {
    pub(super) fn is_on(&self) -> bool {
        self.0.lock().unwrap().is_some()
    }

    /// Whether the request is to be held, in which case its scenario is told.
    pub(super) fn holds(&self, paused: &Paused, url: &Url) -> bool {
        let guard = self.0.lock().unwrap();
        let Some((strictest, tabs)) = &*guard else { return false };
        let watch_of =
            |tab: &watch::Sender<State>, test: &dyn Fn(&Watch) -> bool| tab.borrow().watch.as_ref().is_some_and(test);
        let owner = tabs.iter().find(|tab| watch_of(tab, &|watch| watch.frames.contains(&paused.frame_id)));
        let rules =
            match owner.and_then(|tab| tab.borrow().watch.as_ref().map(|watch| (watch.armed, watch.rules.clone()))) {
                Some((false, _)) => return false,
                Some((true, rules)) => rules,
                None => strictest.clone(),
            };
        let ruling = rules.rule(&paused.request.method, url, &paused.request.post_data);
        // What a worker or a popup sends may be the doing of any scenario that is under way.
        let concerned = tabs
            .iter()
            .filter(|tab| owner.map_or_else(|| watch_of(tab, &|watch| watch.armed), |owner| owner.same_channel(tab)));
        for tab in concerned.filter(|_| ruling != Ruling::Read) {
            tab.send_modify(|state| match ruling {
                Ruling::Hold => {
                    let sender = if owner.is_some() { "" } else { " (from a worker or another window)" };
                    let what = format!("{} {}{sender}", paused.request.method, &url[..url::Position::AfterPath]);
                    state.note_held(what, owner.is_none() || paused.resource_type != Resource::Other);
                }
                _ => state.watch.iter_mut().for_each(|watch| watch.wrote = true),
            });
        }
        ruling == Ruling::Hold
    }

    /// Has a new shared worker come to [`adopt`](Self::adopt). Attaching to them automatically would have every
    /// `window.open` wait for a debugger.
    pub(super) fn notice(&self, browser: &Session, new: &TargetInfo) {
        if new.kind == "shared_worker" && self.is_on() {
            browser.tell(Target::AttachToTarget { target_id: new.target_id.clone(), flatten: Some(true) });
        }
    }

    /// A shared worker belongs to no tab, so it is given to the one in its context.
    pub(super) fn adopt(&self, browser: &Session, Attached { session_id, target_info }: Attached) {
        let guard = self.0.lock().unwrap();
        let is_its =
            |watch: &Watch| target_info.kind == "shared_worker" && watch.context == target_info.browser_context_id;
        let mut tabs = guard.iter().flat_map(|(_, tabs)| tabs);
        if let Some(tab) = tabs.find(|tab| tab.borrow().watch.as_ref().is_some_and(is_its)) {
            watch_child(tab, browser.child(&session_id));
        }
    }

    pub(super) fn release(&self, tab: &watch::Sender<State>) {
        tab.borrow().watch.iter().flat_map(|watch| &watch.children).for_each(Session::forget);
        self.0.lock().unwrap().iter_mut().for_each(|(_, tabs)| tabs.retain(|other| !other.same_channel(tab)));
    }
}

impl Tab {
    /// Must come before the first page is opened. A browser's tabs must all agree on `may_hold`, which slows each request.
    pub async fn start_watching(&self, rules: WriteRules, may_hold: bool) -> Result<(), ProtocolError> {
        let browser = &self.context.browser;
        let strictest = WriteRules { read_only: rules.read_only.clone(), ..WriteRules::default() };
        self.state.send_modify(|state| {
            state.watch = Some(Watch {
                rules,
                context: self.context.id.clone(),
                frames: [self.id.clone()].into(),
                ..Watch::default()
            })
        });
        if may_hold {
            browser.guard.0.lock().unwrap().get_or_insert((strictest, vec![])).1.push(self.state.clone());
            browser.intercepting.get_or_try_init(|| browser.session.run(blank::<Fetch::Enable>())).await?;
        }
        self.session.tell(Page::SetInterceptFileChooserDialog { enabled: true, cancel: None });
        self.session.run(Runtime::AddBinding { name: BINDING.into(), ..blank() }).await
    }

    /// Holds writes from now on. Returns whether this is the first call.
    pub async fn arm(&self) -> Result<bool, ProtocolError> {
        if self.state.borrow().watch.as_ref().is_some_and(|watch| watch.armed) {
            return Ok(false);
        }
        self.state.send_modify(|state| state.watch.iter_mut().for_each(|watch| watch.armed = true));
        let watch = self.watched();
        if watch.holds_sockets() {
            self.session.run(on_new_document(HOLD_SOCKETS, None, true)).await?;
            join_all(watch.children.iter().map(hold_sockets_of)).await;
        }
        Ok(true)
    }

    /// Lets requests through again.
    pub fn disarm(&self) {
        self.state.send_modify(|state| state.watch.iter_mut().for_each(|watch| watch.armed = false));
    }

    pub fn watched(&self) -> Watch {
        self.state.borrow().watch.clone().unwrap_or_default()
    }

    /// The record of each page that the tab has been on, this one last.
    pub fn history(&self) -> Vec<Record> {
        self.state.borrow().history()
    }

    /// Takes back the answer to the next dialog, and says whether it was still waiting for one.
    pub fn withdraw_answer(&self) -> bool {
        let mut waited = false;
        self.state
            .send_modify(|state| waited = state.watch.as_mut().and_then(|watch| watch.dialog_answer.take()).is_some());
        waited
    }

    pub fn answer_next_dialog(&self, accept: bool, text: Option<String>) {
        self.state.send_modify(|state| {
            state.watch.iter_mut().for_each(|watch| watch.dialog_answer = Some((accept, text.clone())))
        });
    }
}
