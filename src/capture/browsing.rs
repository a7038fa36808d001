//! A visit in the browser, and what to do when one goes wrong.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use tokio::sync::{Mutex, RwLock, RwLockWriteGuard};
use tokio::time::Instant;
use url::Url;

use super::head_start::{self, HeadStart};
use super::in_tab;
use super::routes::Prober;
use super::{PageCapture, Rendered, Visit, Wanted};
use crate::Result;
use crate::browser::{LoadError, Pool, ProtocolError, Record, Tab, WarmBrowser};
use crate::http::ATTEMPTS;
use crate::model::{Category, SignInState, SkipReason, Vitals};
use crate::settings::Viewport;
use crate::site::Site;
use crate::text::pattern;

const TIMINGS: Wanted = Wanted { vitals: true, ..Wanted::NOTHING };

/// Visits the pages of one site.
pub struct Browsing {
    site: Arc<Site>,
    pub pool: Pool,
    prober: Prober,
    /// Shared by ordinary visits, and held alone for a second try or a measurement.
    floor: RwLock<()>,
    /// Held by the first visit, to have a head start.
    opening: Mutex<()>,
    /// How many visits have begun in the shared tabs.
    visits: AtomicUsize,
    /// When the latest of those ended.
    last_end: std::sync::Mutex<Instant>,
    /// The timings of the first, if the cache was empty and nothing else ran meanwhile.
    pub first_load: OnceLock<(Url, Vitals)>,
}

impl Browsing {
    pub async fn start(site: Arc<Site>, warm: Option<WarmBrowser>) -> Result<Self> {
        let pool = Pool::start(site.settings.clone(), site.scope.clone(), warm).await?;
        Ok(Self {
            site,
            pool,
            prober: Prober::default(),
            floor: RwLock::default(),
            opening: Mutex::default(),
            visits: 0.into(),
            last_end: Instant::now().into(),
            first_load: OnceLock::new(),
        })
    }

    /// An error means that the job cannot go on. A page that fails is a capture that says so.
    pub async fn visit(&self, url: &Url, viewport: &Viewport, wanted: Wanted<'_>) -> Result<Visit> {
        if let Some(file) = self.as_file(url).await {
            return Ok(file);
        }
        let first = {
            let _together = self.floor.read().await;
            self.visit_politely(url, viewport, wanted).await?
        };
        let since_company = std::mem::replace(&mut *self.last_end.lock().unwrap(), Instant::now()).elapsed();
        let was_alone = || since_company > self.site.settings.page_patience() / 2 && self.floor.try_write().is_ok();
        // A page that stalled with the browser to itself has had the chance that a second try would give it.
        if !matches!(&first, Visit::Page(capture) if has_failed(capture) && !(has_stalled(capture) && was_alone())) {
            return Ok(first);
        }
        let _alone = self.floor.write().await;
        self.pool.close_idle();
        let mut second = self.visit_politely(url, viewport, wanted).await?;
        if let (Visit::Page(first), Visit::Page(second)) = (first, &mut second)
            && !has_failed(second)
        {
            let why = first.page.as_ref().err().cloned().unwrap_or_else(|| "the server answered with an error".into());
            second.notes.push(format!("It worked only on a second try, alone. The first time, {why}."));
        }
        Ok(second)
    }

    /// Times a page with an empty cache and nothing else running. `None` if it did not load.
    pub async fn measure_alone(&self, url: &Url, viewport: &Viewport) -> Result<Option<Vitals>> {
        let (_alone, mut tab) = self.cold_tab(url, viewport).await?;
        Ok(self.time(&mut tab, url, TIMINGS).await.map(head_start::as_cold))
    }

    /// As [`measure_alone`](Self::measure_alone), but the next page may start while this one is watched to see that it
    /// is done. `None` also if it was not, since its timings then had company.
    pub async fn measure_in_turn(&self, url: &Url, viewport: &Viewport) -> Result<Option<Vitals>> {
        let (alone, mut tab) = self.cold_tab(url, viewport).await?;
        let start = HeadStart::new(alone);
        let last = self.time(&mut tab, url, Wanted { at_lull: Some(&|early| start.end(early)), ..TIMINGS }).await;
        Ok(last.filter(|last| start.covered(last)).map(head_start::as_cold))
    }

    async fn time(&self, tab: &mut Tab, url: &Url, wanted: Wanted<'_>) -> Option<Vitals> {
        let vitals = in_tab::time(&self.site, tab, url, wanted).await.ok()?;
        vitals.filter(|_| tab.record().document.is_some_and(|document| document.status < 400))
    }

    async fn cold_tab(&self, url: &Url, viewport: &Viewport) -> Result<(RwLockWriteGuard<'_, ()>, Tab)> {
        let alone = self.floor.write().await;
        self.pool.close_idle();
        self.site.client.throttle.turn(url).await;
        Ok((alone, self.pool.isolated_tab(viewport, self.pool.sign_in().await).await?))
    }

    /// One plain visit that shares nothing with the others. `None` if the address is not a page.
    pub async fn visit_isolated(
        &self,
        url: &Url,
        viewport: &Viewport,
        sign_in: SignInState,
    ) -> Result<Option<Box<PageCapture>>> {
        let mut tab = self.pool.isolated_tab(viewport, sign_in).await?;
        Ok(match self.visit_in(&mut tab, url, Wanted::NOTHING).await.0 {
            Visit::Page(capture) => Some(capture),
            Visit::Skipped(..) => None,
        })
    }

    /// Headers decide what is a file, but there is no need to trouble a tab for those of a likely one.
    async fn as_file(&self, url: &Url) -> Option<Visit> {
        let likely = pattern!(
            r"\.(pdf|zip|gz|tgz|bz2|xz|7z|dmg|exe|docx?|xlsx?|pptx?|csv|txt|py|json|xml|rss|png|jpe?g|gif|webp|svg|mp[34])$"
        );
        if !likely.is_match(url.path()) {
            return None;
        }
        let response = self.site.client.get(url, &self.site.scope).await.ok()?;
        response.is_file().then(|| Visit::file(response.header("content-type")))
    }

    async fn visit_politely(&self, url: &Url, viewport: &Viewport, wanted: Wanted<'_>) -> Result<Visit> {
        let throttle = &self.site.client.throttle;
        let mut attempts = 0;
        loop {
            throttle.turn(url).await;
            let visit = self.visit_once(url, viewport, wanted).await?;
            let Visit::Page(capture) = &visit else { return Ok(visit) };
            let Some(retry_after) = self.too_many_requests(&capture.record) else { return Ok(visit) };
            throttle.slow_down(url, retry_after);
            attempts += 1;
            match capture.status_code() {
                Some(429) if attempts == ATTEMPTS => return Ok(Visit::Skipped(SkipReason::RateLimited, None)),
                Some(429) => {}
                _ if attempts > 1 => return Ok(visit),
                _ => {}
            }
        }
    }

    /// The `Retry-After` of a 429 from the site, for the page or for something on it.
    fn too_many_requests<'a>(&self, record: &'a Record) -> Option<&'a str> {
        let page = record.document.as_ref().filter(|document| document.status == 429);
        let part = record
            .requests
            .iter()
            .find(|request| request.status == Some(429) && self.site.scope.contains(&request.url));
        page.map(|page| page.header("retry-after")).or(part.map(|part| part.retry_after.as_deref().unwrap_or_default()))
    }

    async fn visit_once(&self, url: &Url, viewport: &Viewport, wanted: Wanted<'_>) -> Result<Visit> {
        let (settings, turn) = (&self.site.settings, self.opening.lock().await);
        // Signing in with a password has filled the cache.
        let is_cold = self.visits.fetch_add(1, Ordering::Relaxed) == 0 && !settings.credentials.are_given();
        let start = (is_cold && settings.checks(Category::Performance)).then_some(turn).map(HeadStart::new);
        let end_start = |early| start.iter().for_each(|start| start.end(Clone::clone(&early)));
        let wanted =
            if start.is_some() { Wanted { vitals: true, at_lull: Some(&end_start), ..wanted } } else { wanted };

        let mut tab = self.pool.tab(viewport).await?;
        let (visit, tab_is_sound) = self.visit_in(&mut tab, url, wanted).await;
        if let (Some(start), Visit::Page(capture)) = (&start, &visit)
            && let Ok(Rendered { vitals: Some(vitals), .. }) = &capture.page
            && (start.covered(vitals) || self.visits.load(Ordering::Relaxed) == 1)
        {
            self.first_load.get_or_init(|| (capture.url.clone(), head_start::as_cold(vitals.clone())));
        }
        if tab_is_sound {
            self.pool.put_back(tab);
        }
        Ok(visit)
    }

    /// Also says whether the tab can be used again.
    async fn visit_in(&self, tab: &mut Tab, url: &Url, wanted: Wanted<'_>) -> (Visit, bool) {
        match in_tab::capture(&self.site, &self.prober, tab, url, wanted).await {
            Ok((capture, tab_is_sound)) => (Visit::Page(Box::new(capture)), tab_is_sound),
            Err(LoadError::Refused(to, reason)) => (Visit::refused(url, *to, reason), true),
            Err(LoadError::Protocol(ProtocolError::TooLarge(why))) => (Visit::too_large(why), false),
            Err(LoadError::NoDocument(response)) if response.status < 400 => {
                (Visit::file(response.header("content-type")), true)
            }
            Err(error) => {
                // Until a new document has come, the tab's record is that of the old one.
                let record = match &error {
                    LoadError::NoDocument(response) => Record { document: Some(response.clone()), ..Record::default() },
                    _ => Some(tab.record()).filter(|record| record.document.is_some()).unwrap_or_default(),
                };
                (Visit::Page(Box::new(PageCapture::new(url, record, Err(error.to_string())))), false)
            }
        }
    }
}

fn has_failed(capture: &PageCapture) -> bool {
    let status = capture.status_code().unwrap_or_default();
    status >= 500 || (status < 400 && capture.page.is_err() && capture.sent_to_sign_in.is_none())
}

fn has_stalled(capture: &PageCapture) -> bool {
    capture.page.as_ref().is_err_and(|why| *why == ProtocolError::Timeout.to_string())
}
