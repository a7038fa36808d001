//! The job that only maps a site.

use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::time::Instant;
use url::Url;

use super::{Tester, require_pages};
use crate::auth::Access;
use crate::capture::{Visit, Wanted};
use crate::crawl::{Crawled, Visitor, crawl};
use crate::model::SiteMap;
use crate::{Result, Settings};

const USUAL_TIMEOUT: Option<NonZeroU64> = NonZeroU64::new(120_000);

pub async fn discover(tester: &Tester, target: &str) -> Result<SiteMap> {
    let (start, limit) = (Instant::now(), tester.settings.crawl_timeout.or(USUAL_TIMEOUT));
    // Its visits are mostly waiting, so more of them fit on a core.
    let concurrency = tester.settings.concurrency.or(NonZeroUsize::new(tester.settings.pages_at_once().max(6)));
    let settings = Settings { performance: false, concurrency, ..tester.settings.clone() };
    let access = tester.prepare(start, limit, tester.enter(target, settings)).await?;
    let mapper = Mapper { tester, access: &access, done: AtomicUsize::new(0) };
    let map = crawl(&access, &mapper, tester.stop(start, limit)).await.map;
    access.sign_in_state().await;
    let map = access.site.secrets.scrub(map);
    require_pages(&map, &access.site)?;
    Ok(map)
}

struct Mapper<'a> {
    tester: &'a Tester,
    access: &'a Access,
    done: AtomicUsize,
}

impl Visitor for Mapper<'_> {
    type Extra = ();

    async fn visit(&self, url: Url) -> Result<Visit<(Crawled, ())>> {
        let visit = self.access.visit(&url, &self.access.viewport, Wanted { routes: true, ..Wanted::NOTHING }).await?;
        let scope = self.access.site.scope.clone();
        Ok(visit.map(move |mut capture| (Crawled::from(&mut capture, &scope), ())).await)
    }

    fn keep(&self, url: &Url, (): (), expected: usize) -> Result<()> {
        self.tester.report("Crawling", self.done.fetch_add(1, Ordering::Relaxed) + 1, expected, url);
        Ok(())
    }
}
