//! Visits a page again after a mismatch, to tell a change from a bad moment and from content that never holds still.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use url::Url;

use super::run::Audit;
use crate::baseline::elements::{self, Changed};
use crate::baseline::findings::MOST_CAUSES;
use crate::baseline::{Difference, Mismatch, THRESHOLD};
use crate::capture::{PageCapture, Rendered, Screenshot, Visit, Wanted};
use crate::compute::compute;
use crate::model::PageStatus;
use crate::settings::Viewport;
use crate::site::Site;
use crate::{Error, Result, checks};

const MOST_VISITS: usize = 2;

/// What the visits so far have shown.
pub struct Inquiry {
    /// Between the baseline and the latest capture.
    pub mismatch: Mismatch,
    png: Arc<[u8]>,
    /// The latest capture, once there has been another.
    pub retaken: Option<Screenshot>,
    /// The elements that differ from the baseline.
    changed: Vec<Changed>,
    /// Those that differ from one capture to the next.
    pub restless: Vec<Changed>,
    /// Whether those move the rest of the page, so that nothing can be said about it.
    is_shaken: bool,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Open,
    Confirmed,
    Matched,
}

/// The [kinds](Changed::kind) of element that have been seen to change by themselves in this run.
#[derive(Default)]
pub struct Restless(Mutex<HashSet<String>>);

/// `None` if the page looks like its baseline after all. `changed` is what differed at the first visit.
pub async fn inquire(
    audit: &Audit<'_>,
    url: &Url,
    viewport: &Viewport,
    png: Arc<[u8]>,
    mismatch: Mismatch,
    changed: Vec<Changed>,
    known: &Restless,
) -> Result<Option<Inquiry>> {
    let wanted = Wanted { images: true, screenshot: audit.site.settings.screenshots, ..Wanted::NOTHING };
    let mut inquiry = Inquiry {
        mismatch,
        png,
        retaken: None,
        changed: vec![],
        restless: vec![],
        is_shaken: false,
        state: State::Open,
    };
    // A clock in the footer need not be caught at it on every page.
    let is_known = |element: &Changed| known.0.lock().unwrap().contains(&element.kind());
    if !changed.is_empty() && changed.iter().all(is_known) && !inquiry.mismatch.difference.is_resized() {
        return Ok(Some(Inquiry { restless: changed, state: State::Confirmed, ..inquiry }));
    }
    for _ in 0..MOST_VISITS {
        if let Visit::Page(capture) = audit.access.visit(url, viewport, wanted).await? {
            let site = audit.site.clone();
            inquiry = compute(move || inquiry.weigh(*capture, &site).map(|()| inquiry)).await?;
        }
        if inquiry.state != State::Open {
            break;
        }
    }
    // It may happen to look the same on two visits to this page.
    let by_chance: Vec<_> = inquiry.steady_changes().into_iter().filter(is_known).collect();
    inquiry.restless.extend(by_chance);
    if !inquiry.is_shaken {
        known.0.lock().unwrap().extend(inquiry.restless.iter().map(Changed::kind));
    }
    Ok((inquiry.state != State::Matched).then_some(inquiry))
}

impl Inquiry {
    /// Whether every further visit failed.
    pub fn has_failed(&self) -> bool {
        self.retaken.is_none() && self.state == State::Open
    }

    /// The changes that restless content does not explain.
    pub fn steady_changes(&self) -> Vec<Changed> {
        let is_steady = |changed: &&Changed| {
            !self.is_shaken && !self.restless.iter().any(|restless| restless.rect.meets(&changed.rect))
        };
        self.changed.iter().filter(is_steady).cloned().collect()
    }

    fn weigh(&mut self, capture: PageCapture, site: &Site) -> Result<()> {
        let status = checks::judge(&capture, &site.scope, false).status;
        let doubt = checks::doubt::about_picture(&capture, status, &site.scope);
        let is_worse = status == PageStatus::Crashed || (doubt.is_some() && self.mismatch.doubt.is_none());
        let Ok(mut page) = capture.page else { return Ok(()) };
        let Some(screenshot) = page.screenshot.take().filter(|_| !is_worse) else { return Ok(()) };

        let drift = difference(&self.png, &screenshot.png)?;
        if *self.png != screenshot.png {
            let Some(difference) = difference(&self.mismatch.baseline, &screenshot.png)? else {
                self.state = State::Matched;
                return Ok(());
            };
            self.mismatch.difference = difference;
        }
        let scale = self.mismatch.difference.sizes[1].0 as f32 / screenshot.width as f32;
        let has_recovered = self.mismatch.doubt.is_some() && doubt.is_none();
        match drift {
            None => self.state = State::Confirmed,
            Some(drift) if !has_recovered => self.add_restless(&drift, scale, &page),
            Some(_) => {}
        }
        self.changed = elements::at(&self.mismatch.difference.regions, scale, &page);
        (self.png, self.mismatch.doubt) = (screenshot.png.as_slice().into(), doubt);
        self.retaken = Some(screenshot);
        Ok(())
    }

    fn add_restless(&mut self, drift: &Difference, scale: f32, page: &Rendered) {
        let restless = elements::at(&drift.regions, scale, page);
        self.is_shaken |= drift.is_resized() || restless.len() > MOST_CAUSES;
        self.restless.retain(|earlier| restless.iter().all(|element| element.selector != earlier.selector));
        self.restless.extend(restless);
    }
}

fn difference(before: &[u8], after: &[u8]) -> Result<Option<Difference>> {
    Difference::between(before, after, THRESHOLD)
        .map_err(|error| Error::new(format!("the browser's screenshot cannot be read: {error}"), "Run again."))
}
