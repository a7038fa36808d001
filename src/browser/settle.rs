//! Knows when a page has finished: its requests, its DOM and its short timers are all quiet.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::connection::ProtocolError;
use super::record::{Request, Resource};
use super::tab::{LoadError, Tab};
use crate::text::pattern;

/// How long nothing must happen.
const QUIET: Duration = Duration::from_millis(250);
/// Long enough for one request to lead to the next.
const LULL: Duration = Duration::from_millis(40);
/// How long to wait for a request that may be a long poll, or an image that will never come.
const FOR_A_REQUEST: Duration = Duration::from_secs(3);
/// How long to wait for a script or a stylesheet.
const FOR_CODE: Duration = Duration::from_secs(10);
/// A page that is still busy this long after it was parsed is taken as it is.
const FOR_A_BUSY_PAGE: Duration = Duration::from_secs(5);
/// A question to the page gets this long even at the deadline.
const FOR_AN_ANSWER: Duration = Duration::from_secs(2);
/// The same request is polling from this time on.
const POLLING: usize = 3;
const WAIT_FRAMES: &str = include_str!("scripts/wait-frames.js");

/// The requests that the page may be waiting for.
#[derive(Default)]
pub struct Traffic {
    document: String,
    /// How much of that has come.
    pub unpacked_bytes: usize,
    /// When each began, and how long it is worth waiting for.
    pending: HashMap<String, (Instant, Duration)>,
    repeats: HashMap<String, usize>,
    last_change: Option<Instant>,
    /// What follows an input is waited for as what follows a load is.
    pub last_input: Option<Instant>,
}

impl Traffic {
    pub fn after_document(request_id: String) -> Self {
        Self { document: request_id, ..Self::default() }
    }

    pub fn is_document(&self, request_id: &str) -> bool {
        self.document == request_id
    }

    pub fn started(&mut self, id: &str, request: &Request, body: &str) {
        let patience = match request.resource {
            Resource::Script | Resource::Stylesheet => FOR_CODE,
            Resource::Data | Resource::Image | Resource::Font | Resource::Document => FOR_A_REQUEST,
            Resource::Media | Resource::Preflight | Resource::Other => return,
        };
        // Polls and beacons differ only in counters and clocks. Requests that begin together are not yet polling.
        let varying = format!("{}{body}", request.url.query().unwrap_or_default());
        let key = format!("{}{}", request.url.path(), pattern!("[0-9.]+").replace_all(&varying, ""));
        let repeats = self.repeats.entry(key).or_default();
        if self.last_change.is_none_or(|at| at.elapsed() > Duration::from_millis(10)) || *repeats == 0 {
            *repeats += 1;
        }
        if *repeats < POLLING {
            self.last_change = Some(Instant::now());
            self.pending.insert(id.into(), (Instant::now(), patience));
        }
    }

    pub fn ended(&mut self, id: &str) {
        if self.pending.remove(id).is_some() {
            self.last_change = Some(Instant::now());
        }
    }

    /// When the network will have been quiet if nothing more happens. What began after `cutoff` does not count.
    fn quiet_at(&self, parsed: Instant, cutoff: Instant, quiet: Duration) -> Instant {
        let waits =
            self.pending.values().filter(|(began, _)| *began < cutoff).map(|(began, patience)| *began + *patience);
        waits.fold((self.last_change.unwrap_or(parsed).max(parsed) + quiet).min(cutoff), Instant::max)
    }
}

/// From `scripts/activity.js`, in milliseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Activity {
    since_change: f64,
    until_timer: f64,
    touched_style_files: bool,
}

impl Tab {
    /// Waits until the page is quiet, or has had its time. Only a page that fails or hangs is an error.
    pub async fn settle(&self, deadline: Instant) -> Result<(), LoadError> {
        let mut changes = self.state.subscribe();
        let mut page_quiet_at = None;
        loop {
            let parsed = self.parsed(deadline).await?;
            let parsed = parsed.max(self.state.borrow().traffic.last_input.unwrap_or(parsed));
            let deadline = deadline.min(parsed + self.settle_limit.max(QUIET));
            let cutoff = parsed + FOR_A_BUSY_PAGE;
            let network_quiet_at = changes.borrow_and_update().traffic.quiet_at(parsed, cutoff, QUIET);
            let quiet_at = network_quiet_at.max(page_quiet_at.unwrap_or(parsed)).min(deadline);
            if Instant::now() < quiet_at {
                tokio::select! {
                    _ = changes.changed() => {}
                    () = tokio::time::sleep_until(quiet_at) => {}
                }
                continue;
            }
            let page = self.page_world().within((deadline - Instant::now()).max(FOR_AN_ANSWER));
            let wait = match page.run::<Activity>(include_str!("scripts/ask-activity.js"), (0,)).await {
                Ok(page) => (QUIET.as_secs_f64() - page.since_change / 1e3).max(page.until_timer / 1e3),
                // The document went away under the question.
                Err(ProtocolError::Rejected(_)) => QUIET.as_secs_f64(),
                Err(error) => return Err(error.into()),
            };
            let now = Instant::now();
            let calm = {
                let state = changes.borrow();
                !state.is_navigating() && state.traffic.quiet_at(parsed, cutoff, QUIET) <= now
            };
            if now >= deadline || (calm && (wait <= 0.0 || now >= cutoff)) {
                return Ok(());
            }
            page_quiet_at = Some((now + Duration::try_from_secs_f64(wait.min(2.0)).unwrap_or_default()).min(cutoff));
        }
    }

    /// As [`settle`](Self::settle) without the quiet period: waits only for what the page is known to be waiting for.
    pub async fn catch_up(&self, deadline: Instant, with_timers: bool) -> Result<(), LoadError> {
        let mut changes = self.state.subscribe();
        let cutoff = self.parsed(deadline).await?.max(Instant::now()) + FOR_A_BUSY_PAGE;
        let busy_until = |state: &super::events::State| {
            let requests = state.traffic.pending.values().filter(|(began, _)| *began < cutoff);
            let ends = requests.map(|(began, patience)| *began + *patience).chain(state.trace.as_ref()?.leaving);
            ends.max().map(|end| end.min(deadline)).filter(|end| *end > Instant::now())
        };
        loop {
            self.parsed(deadline).await?;
            let busy = busy_until(&changes.borrow_and_update());
            if let Some(end) = busy {
                let _ = tokio::time::timeout_at(end, changes.changed()).await;
                continue;
            }
            let before = changes.borrow().traffic.last_change;
            let page = self.page_world().within((deadline - Instant::now()).max(FOR_AN_ANSWER));
            let drawn = async {
                page.run::<f64>(WAIT_FRAMES, (1, 100)).await?;
                page.run::<Activity>(include_str!("scripts/ask-activity.js"), (0,)).await
            };
            let timer = match drawn.await {
                Ok(page) => Duration::try_from_secs_f64(page.until_timer / 1e3).unwrap_or_default(),
                // The document went away under the question.
                Err(ProtocolError::Rejected(_)) => Duration::ZERO,
                Err(error) => return Err(error.into()),
            };
            let calm = {
                let state = changes.borrow();
                let is_parsed = matches!(state.stage, super::events::Stage::Parsed(_));
                is_parsed
                    && !state.is_navigating()
                    && state.traffic.last_change == before
                    && busy_until(&state).is_none()
            };
            if (calm && (timer.is_zero() || !with_timers)) || Instant::now() >= cutoff.min(deadline) {
                return Ok(());
            }
            if calm {
                self.changes_by(cutoff.min(Instant::now() + timer.min(QUIET))).await?;
            }
        }
    }

    /// Waits for the first pause in the page's requests and scripts. The page may not have finished.
    pub async fn lull(&self, deadline: Instant) -> Result<(), LoadError> {
        let mut changes = self.state.subscribe();
        loop {
            let parsed = self.parsed(deadline).await?;
            let deadline = deadline.min(parsed + FOR_A_BUSY_PAGE);
            let lull_at = changes.borrow_and_update().traffic.quiet_at(parsed, deadline, LULL);
            if tokio::time::timeout_at(lull_at.min(deadline), changes.changed()).await.is_ok() {
                continue;
            }
            let page = self.page_world().within(FOR_AN_ANSWER);
            // Two frames come this soon only if no long task is before them.
            let is_idle = page.run::<f64>(WAIT_FRAMES, (2, 30)).await.ok().is_none_or(|millis| millis < 70.0);
            if (is_idle && changes.borrow().traffic.quiet_at(parsed, deadline, LULL) <= Instant::now())
                || Instant::now() >= deadline
            {
                return Ok(());
            }
        }
    }

    /// Whether a script may have changed the rules of a stylesheet that came from a file.
    pub async fn touched_style_files(&self) -> Result<bool, ProtocolError> {
        Ok(self.page_world().run::<Activity>(include_str!("scripts/ask-activity.js"), (0,)).await?.touched_style_files)
    }

    /// Waits for the DOM to change, but not past `until`. Returns whether it did, or the page was replaced.
    pub async fn changes_by(&self, until: Instant) -> Result<bool, ProtocolError> {
        let wait = until - Instant::now();
        let page = self.page_world().within(wait + FOR_CODE);
        match page.run::<Activity>(include_str!("scripts/ask-activity.js"), (wait.as_millis(),)).await {
            Ok(activity) => Ok(activity.since_change < wait.as_millis() as f64),
            Err(ProtocolError::Rejected(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }
}
