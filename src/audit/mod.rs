//! Runs the pipeline. This is what every front end calls.

mod anchors;
mod discover;
mod journey;
mod ledger;
mod links;
mod login;
mod merge;
mod recapture;
mod run;
mod scenarios;
mod summary;
mod testing;
mod timing;
mod visual;

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::auth::Access;
use crate::browser::WarmBrowser;
use crate::journey::Journey;
use crate::model::{CutShort, JourneyReport, SiteMap};
use crate::settings::{Settings, millis};
use crate::site::Site;
use crate::store::Run;
use crate::text::digest;
use crate::{Error, Result};
pub use merge::merge;

/// Maps and audits sites. It needs a Tokio runtime. Each job starts a browser and ends it again.
#[derive(Clone)]
pub struct Tester {
    settings: Settings,
    warm: Option<WarmBrowser>,
    cancelled: CancellationToken,
    listener: Arc<dyn Fn(Progress) + Send + Sync>,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What it is doing, such as "Checking links".
    pub stage: &'static str,
    /// How much of that is done.
    pub done: usize,
    /// How much there is, as far as is known.
    pub total: usize,
    /// The address that was just dealt with.
    pub url: &'a url::Url,
}

impl Tester {
    /// A tester whose jobs all have these settings.
    pub fn new(settings: Settings) -> Self {
        Self { settings, warm: None, cancelled: CancellationToken::new(), listener: Arc::new(|_| {}) }
    }

    /// Has its jobs take their browser from `warm`, and leave it running there.
    pub fn keeping_warm(self, warm: WarmBrowser) -> Self {
        Self { warm: Some(warm), ..self }
    }

    /// Has `listener` called as a job goes on.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Stops the jobs of this tester and its clones. Each returns what it has, marked as cut short.
    pub fn cancel(&self) {
        self.cancelled.cancel();
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.is_cancelled()
    }

    /// Maps the site at an address, or in a folder. Nothing is written: see [`write_site_map`](crate::report::write_site_map).
    pub async fn discover(&self, target: &str) -> Result<SiteMap> {
        discover::discover(self, target).await
    }

    /// Audits the site at an address, or in a folder, and writes the results and reports.
    pub async fn run(&self, target: &str) -> Result<Run> {
        run::run(self, target).await
    }

    /// Runs tests, and writes the results, the reports and the artifacts. Each test is one of the results' scenarios.
    ///
    /// With [`Settings::browser_url`] they run in a browser that is already there.
    pub async fn test(&self, suite: &crate::plain::Suite) -> Result<Run> {
        testing::test(self, suite).await
    }

    /// Walks a journey as each of its roles, and writes the report in a folder of its own under the output folder.
    pub async fn journey(&self, journey: &Journey) -> Result<Run<JourneyReport>> {
        journey::audit(self, journey).await
    }

    /// Signs in if the settings say who as, and returns the text of a journey config made from the app's navigation.
    pub async fn draft_journey(&self, target: &str) -> Result<String> {
        journey::draft(self, target).await
    }

    /// Signs in and saves the state at `path`, for [`Settings::session_path`]. Returns the page that it led to.
    ///
    /// Without credentials, and with a window, a person signs in. That ends when the site offers to sign out, or when
    /// `done` resolves.
    pub async fn login(&self, target: &str, path: &Path, done: impl Future<Output = ()>) -> Result<url::Url> {
        login::login(self, target, path, done).await
    }

    /// Resolves when the job is cancelled, or `limit` milliseconds after `start`.
    async fn stop(&self, start: Instant, limit: Option<NonZeroU64>) -> CutShort {
        tokio::select! {
            () = self.cancelled.cancelled() => CutShort::Cancelled,
            () = tokio::time::sleep_until(start + millis(limit.unwrap_or(NonZeroU64::MAX))) => CutShort::Timeout,
        }
    }

    /// Does something that comes before the first page, when there is nothing yet to save.
    async fn prepare<T>(
        &self,
        start: Instant,
        limit: Option<NonZeroU64>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        tokio::select! {
            prepared = work => prepared,
            why = self.stop(start, limit) => Err(Error::new(format!("the job ended before its first page: {why}"), "Nothing was written.")),
        }
    }

    /// Reaches a site, and signs in if the settings say who as.
    async fn enter(&self, target: &str, settings: Settings) -> Result<Access> {
        self.open(Site::reach(target, settings).await?).await
    }

    async fn open(&self, site: Site) -> Result<Access> {
        let site = Arc::new(site);
        site.secrets.redact_error(Access::open(site.clone(), self.warm.clone()).await)
    }

    fn report(&self, stage: &'static str, done: usize, total: usize, url: &url::Url) {
        (self.listener)(Progress { stage, done, total, url });
    }
}

/// Ids sort by time.
fn run_id(time: jiff::Timestamp) -> String {
    format!("{}-{}", time.strftime("%Y%m%d-%H%M%S%3f"), &digest(&format!("{time}{}", std::process::id()))[..4])
}

/// A job that went its whole way and saw no page has not passed.
fn require_pages(map: &SiteMap, site: &Site) -> Result<()> {
    if map.cut_short.is_some() || map.pages.iter().any(|page| page.status_code.is_some()) {
        return Ok(());
    }
    let skipped = map.skipped.first().map(|skipped| {
        format!("{} ({})", skipped.detail.as_deref().unwrap_or(skipped.url.as_str()), skipped.reason.explanation())
    });
    let why = map.pages.first().and_then(|page| page.network_errors.first().cloned()).or(skipped).unwrap_or_default();
    let fix = if why.contains("ERR_CERT") {
        "Fix the certificate, or pass --insecure."
    } else {
        "Start from the address of a page that opens in a browser."
    };
    Err(Error::new(format!("no page could be visited at {}: {why}", site.scope.start()), fix))
}
