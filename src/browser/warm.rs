//! A browser that outlives one job, so that the next need not start one.

use std::sync::Arc;

use super::instance::Browser;
use crate::scope::Scope;
use crate::{Result, Settings};

/// Keeps a browser between the jobs of the testers that are [given](crate::Tester::keeping_warm) a clone of this.
/// Each still has cookies, storage and a cache of its own. The browser ends with the last clone.
#[derive(Clone, Default)]
pub struct WarmBrowser(Arc<tokio::sync::Mutex<Option<Kept>>>);

struct Kept {
    /// All that the browser was started with, and cannot be told afterwards.
    terms: String,
    browser: Arc<Browser>,
}

impl std::fmt::Debug for WarmBrowser {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("WarmBrowser")
    }
}

impl WarmBrowser {
    pub(super) async fn get(&self, settings: &Settings, scope: &Arc<Scope>) -> Result<Arc<Browser>> {
        let steering = scope.alters_requests().then(|| {
            (&**scope, scope.headers_for(scope.start()).iter().map(|header| &header.value).collect::<Vec<_>>())
        });
        let terms = format!(
            "{:?}",
            (&settings.chrome_path, &settings.browser_url, settings.headless, settings.proxy.is_some(), steering)
        );
        let mut kept = self.0.lock().await;
        let fits = |Kept { terms: theirs, browser }: &&Kept| {
            // One that has run scenarios holds every write for good, so also that of signing in.
            let is_free = Arc::strong_count(browser) == 1 && !browser.guard.is_on();
            *theirs == terms && is_free && !browser.session.is_ended()
        };
        if let Some(kept) = kept.as_ref().filter(fits) {
            return Ok(kept.browser.clone());
        }
        *kept = None;
        let browser = Arc::new(Browser::start(settings, scope).await?);
        *kept = Some(Kept { terms, browser: browser.clone() });
        Ok(browser)
    }
}
