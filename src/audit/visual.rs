//! Compares every page's screenshot with its baseline, and turns what differs into findings.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::ledger::Ledger;
use super::recapture::{self, Inquiry, Restless};
use super::run::Audit;
use crate::auth::Access;
use crate::baseline::findings::{self, MOST_CAUSES, PageChange};
use crate::baseline::{Comparison, Mismatch, Shot, path_of};
use crate::capture::invalid_mask;
use crate::model::{Category, PageStatus, SignInState, Visual, VisualResult};
use crate::settings::{Screenshots, Settings};
use crate::{Error, Result};

pub fn is_wanted(settings: &Settings) -> bool {
    settings.visual_regression && settings.checks(Category::Visual) && settings.screenshots != Screenshots::Off
}

/// A mask that is not CSS would cost every page its screenshot.
pub async fn require_valid_masks(access: &Access) -> Result<()> {
    let masks = &access.site.settings.masks;
    if masks.is_empty() {
        return Ok(());
    }
    let tab = access.browsing().await?.pool.isolated_tab(&access.viewport, SignInState::default()).await?;
    match invalid_mask(&tab.page_world(), masks).await {
        Ok(Some(mask)) => Err(Error::new(format!("`masks` has `{mask}`, which is not a CSS selector"), "Correct it.")),
        _ => Ok(()),
    }
}

pub async fn compare(audit: &Audit<'_>) -> Result<()> {
    let total = audit.ledger().pages.len();
    let restless = Restless::default();
    let comparisons = stream::iter(0..total).map(|number| compare_page(audit, number, &restless));
    let mut comparisons = comparisons.buffered(audit.site.settings.pages_at_once());
    let (mut found, mut done) = (Found { audit, changes: vec![] }, 0);
    while let Some(change) = comparisons.try_next().await? {
        found.changes.extend(change);
        let url = audit.ledger().pages[done].0.url.clone();
        done += 1;
        audit.tester.report("Comparing screenshots", done, total, &url);
    }
    Ok(())
}

async fn compare_page(audit: &Audit<'_>, number: usize, restless: &Restless) -> Result<Option<PageChange>> {
    let settings = &audit.site.settings;
    let (url, viewport, file, doubt) = {
        let ledger = audit.ledger();
        let (page, facts) = &ledger.pages[number];
        // These have a finding already, and no looks worth keeping.
        let is_absent = page.status == PageStatus::Crashed || facts.is_missing;
        let Some(file) = page.screenshot.as_ref().filter(|_| !is_absent) else { return Ok(None) };
        (page.asked_for().clone(), page.viewport.clone(), ledger.folder.join(file), facts.doubt.clone())
    };
    let png: Arc<[u8]> = tokio::fs::read(&file).await.map_err(|error| Error::reading(&file, error))?.into();
    let subject = &path_of(&url, audit.site.scope.start());
    let shot = Shot { subject, viewport: &viewport, extent: settings.screenshots, png: png.clone(), doubt };
    let mismatch = match audit.baselines.compare(shot).await? {
        Comparison::Settled(visual) => {
            note_settled(&mut audit.ledger(), number, visual, settings);
            return Ok(None);
        }
        Comparison::Differs(mismatch) if mismatch.other_renderer.is_some() => {
            return note_incomparable(audit, number, mismatch).map(|()| None);
        }
        Comparison::Differs(mismatch) => mismatch,
    };

    let viewport = settings.all_viewports().into_iter().find(|known| known.name == viewport);
    let (name, viewport) = (mismatch.name.clone(), viewport.expect("a page is audited in one of the viewports"));
    let changed = std::mem::take(&mut audit.ledger().pages[number].1.changed);
    let inquiry = recapture::inquire(audit, &url, &viewport, png, mismatch, changed, restless).await?;
    let mut ledger = audit.ledger();
    let Some(inquiry) = inquiry else {
        let page = &mut ledger.pages[number].0;
        page.notes.push("This screenshot differs from the baseline, but that of another visit did not.".into());
        page.visual = Some(Visual::of(name, VisualResult::Same));
        return Ok(None);
    };
    note_inquiry(&mut ledger, number, inquiry)
}

fn note_settled(ledger: &mut Ledger, number: usize, visual: Visual, settings: &Settings) {
    let page = &mut ledger.pages[number].0;
    let (url, is_new, doubt) = (page.url.clone(), visual.result == VisualResult::New, visual.doubt.clone());
    page.visual = Some(visual);
    if is_new && settings.ci {
        let what = "Screenshots that were not checked: they have no baseline, and none is recorded while CI is set";
        ledger.not_covered(what, [url]);
    } else if let Some(doubt) = doubt {
        page.notes.push(format!("No baseline was recorded, since {doubt}."));
        ledger.not_covered("Screenshots that got no baseline, since part of the page failed to load", [url]);
    }
}

fn note_incomparable(audit: &Audit, number: usize, mismatch: Mismatch) -> Result<()> {
    let theirs = mismatch.other_renderer.as_ref().map(ToString::to_string).unwrap_or_default();
    let what = format!(
        "Screenshots that differ but cannot be judged: their baselines are from {theirs}, and this is {}. \
         Use that, or review them and run `tester baseline approve`",
        audit.baselines.usage().renderer,
    );
    let mut ledger = audit.ledger();
    ledger.pages[number].0.visual = Some(mismatch.save(VisualResult::Incomparable, &ledger.folder)?);
    let url = ledger.pages[number].0.url.clone();
    ledger.not_covered(what, [url]);
    Ok(())
}

fn note_inquiry(ledger: &mut Ledger, number: usize, inquiry: Inquiry) -> Result<Option<PageChange>> {
    let (elements, has_failed) = (inquiry.steady_changes(), inquiry.has_failed());
    let Inquiry { mut mismatch, retaken, restless, .. } = inquiry;
    let (url, viewport) = (ledger.pages[number].0.url.clone(), ledger.pages[number].0.viewport.clone());
    match retaken {
        Some(screenshot) => ledger.replace_screenshot(number, screenshot)?,
        None if has_failed => {
            ledger.not_covered("Screenshots that differ, of pages that failed when visited again", [url.clone()])
        }
        None => {}
    }
    for element in restless.iter().take(MOST_CAUSES) {
        ledger.findings.add(&url, &viewport, findings::unstable(element));
    }

    let change = PageChange::of(url, viewport, elements, &mismatch.difference);
    let result = if change.is_some() { VisualResult::Changed } else { VisualResult::Unstable };
    if result == VisualResult::Unstable {
        mismatch.doubt.get_or_insert("it differs from visit to visit".into());
    }
    ledger.pages[number].0.visual = Some(mismatch.save(result, &ledger.folder)?);
    Ok(change)
}

/// The changes so far. They become findings when it is dropped, so also when the job is cut short.
struct Found<'a, 'b> {
    audit: &'a Audit<'b>,
    changes: Vec<PageChange>,
}

impl Drop for Found<'_, '_> {
    fn drop(&mut self) {
        for (page, seen) in findings::by_cause(&self.changes) {
            self.audit.ledger().findings.add(&page.url, &page.viewport, seen);
        }
    }
}
