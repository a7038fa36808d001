//! Times some pages again, cold and alone. Only those figures can become findings.

use std::collections::{BTreeMap, HashSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use url::Url;

use super::ledger::Facts;
use super::run::Audit;
use crate::checks::performance::breaches;
use crate::model::{PageResult, PageStatus, Vitals};
use crate::settings::Viewport;
use crate::{Error, Result};

/// Each measurement has the machine to itself, so there are few.
const MOST_LAYOUTS: usize = 6;
const MOST_MEASUREMENTS: usize = 16;

/// A page whose warm figures were taken.
struct Candidate {
    page: usize,
    /// The metrics that seemed over budget, and by what factor at worst.
    suspected: Vec<&'static str>,
    excess: f64,
}

pub async fn measure(audit: &Audit<'_>) -> Result<()> {
    let mut layouts = layouts(audit);
    let crowded_out: Vec<_> = layouts.iter().skip(MOST_LAYOUTS).map(|pages| pages[0].page).collect();
    let mut timer = Timer { audit, measured: BTreeMap::new() };
    timer.take_first_load().await?;

    // The page of a layout that seemed slowest stands for it; the start page stands for its own.
    let leaders = layouts.iter().take(MOST_LAYOUTS);
    let leaders: Vec<_> =
        leaders.map(|pages| pages.iter().find(|candidate| candidate.page == 0).unwrap_or(&pages[0])).collect();
    timer
        .time_in_turn(leaders.iter().filter(|leader| leader.suspected.is_empty()).map(|leader| leader.page).collect())
        .await?;
    for leader in leaders {
        timer.time(leader.page).await?;
    }
    let mut unconfirmed = vec![];
    for pages in &mut layouts {
        // When the worst of a layout turns out to be within a budget, the crowd was to blame for the others too.
        let mut cleared = HashSet::new();
        for Candidate { page, suspected, .. } in pages.iter().filter(|candidate| !candidate.suspected.is_empty()) {
            let is_settled = suspected.iter().all(|metric| cleared.contains(metric));
            if !timer.measured.contains_key(page) && (is_settled || timer.measured.len() >= MOST_MEASUREMENTS) {
                unconfirmed.push(*page);
                continue;
            }
            let confirmed = timer.time(*page).await?;
            cleared.extend(suspected.iter().copied().filter(|metric| !confirmed.contains(metric)));
        }
    }

    let mut ledger = audit.ledger();
    for (what, pages) in [
        ("Timings that were over budget while other tabs worked, and were not measured again alone", unconfirmed),
        ("Layouts that were not timed cold and alone, since only the commonest are", crowded_out),
    ] {
        let urls: Vec<_> = pages
            .iter()
            .filter(|page| !timer.measured.contains_key(page))
            .map(|&page| ledger.pages[page].0.url.clone())
            .collect();
        if !urls.is_empty() {
            ledger.not_covered(what, urls);
        }
    }
    Ok(())
}

/// The pages of each layout, the slowest first. The start page's layout leads, and the commonest follow.
fn layouts(audit: &Audit) -> Vec<Vec<Candidate>> {
    let ledger = audit.ledger();
    let mut layouts: Vec<Vec<Candidate>> = vec![];
    for (page, (result, facts)) in ledger.pages.iter().enumerate() {
        let shown = result.status != PageStatus::Crashed && result.status_code < Some(400);
        let Some(vitals) = result.vitals.as_ref().filter(|_| shown) else { continue };
        let over = breaches(vitals, &audit.site.settings.budgets);
        let excess = over.iter().map(|breach| breach.ratio).fold(0.0, f64::max);
        let candidate = Candidate { page, suspected: over.iter().map(|breach| breach.metric).collect(), excess };
        let is_alike = |(first, its): &(PageResult, Facts)| {
            first.viewport == result.viewport && its.layout.resembles(&facts.layout)
        };
        match layouts.iter_mut().find(|pages| is_alike(&ledger.pages[pages[0].page])) {
            Some(pages) => pages.push(candidate),
            None => layouts.push(vec![candidate]),
        }
    }
    layouts.sort_by_key(|pages| (pages[0].page != 0, std::cmp::Reverse(pages.len()), pages[0].page));
    layouts.iter_mut().for_each(|pages| pages.sort_by(|a, b| b.excess.total_cmp(&a.excess)));
    layouts
}

struct Timer<'a, 'b> {
    audit: &'a Audit<'b>,
    /// The metrics that each page really has over budget.
    measured: BTreeMap<usize, Vec<&'static str>>,
}

impl Timer<'_, '_> {
    /// The run's first load may have been cold and alone by itself.
    async fn take_first_load(&mut self) -> Result<()> {
        let audit = self.audit;
        let Some((url, vitals)) = audit.access.browsing().await?.first_load.get() else { return Ok(()) };
        let page = audit.ledger().pages.iter().position(|(page, _)| page.url == *url && page.vitals.is_some());
        if let Some(page) = page.filter(|_| self.needs_no_second_look(vitals)) {
            self.note(page, Some(vitals.clone()));
        }
        Ok(())
    }

    /// The quicker way, for pages that are likely to be within their budgets.
    async fn time_in_turn(&mut self, mut pages: Vec<usize>) -> Result<()> {
        pages.retain(|page| !self.measured.contains_key(page));
        // One page has no other to overlap with.
        if pages.len() < 2 {
            return Ok(());
        }
        let audit = self.audit;
        let measure = |page| async move {
            let (url, viewport) = place_of(audit, page);
            Ok::<_, Error>((page, audit.access.browsing().await?.measure_in_turn(&url, &viewport).await?))
        };
        let mut measurements = stream::iter(pages).map(measure).buffer_unordered(2);
        while let Some((page, vitals)) = measurements.try_next().await? {
            if let Some(vitals) = vitals.filter(|vitals| self.needs_no_second_look(vitals)) {
                self.note(page, Some(vitals));
            }
        }
        Ok(())
    }

    /// A browser that has just started, or another page that is ending, may have made a page slow, but not heavy or shifty.
    fn needs_no_second_look(&self, vitals: &Vitals) -> bool {
        let over = breaches(vitals, &self.audit.site.settings.budgets);
        over.iter().all(|breach| matches!(breach.metric, "cls" | "weight" | "requests"))
    }

    async fn time(&mut self, page: usize) -> Result<Vec<&'static str>> {
        if !self.measured.contains_key(&page) {
            let (url, viewport) = place_of(self.audit, page);
            self.note(page, self.audit.access.browsing().await?.measure_alone(&url, &viewport).await?);
        }
        Ok(self.measured[&page].clone())
    }

    fn note(&mut self, page: usize, vitals: Option<Vitals>) {
        let (audit, (url, viewport)) = (self.audit, place_of(self.audit, page));
        let mut ledger = audit.ledger();
        let over: Vec<_> = vitals.iter().flat_map(|vitals| breaches(vitals, &audit.site.settings.budgets)).collect();
        self.measured.insert(page, over.iter().map(|breach| breach.metric).collect());
        over.into_iter().for_each(|breach| ledger.findings.add(&url, &viewport.name, breach.observation));
        match vitals {
            Some(vitals) => ledger.pages[page].0.vitals = Some(vitals),
            None => ledger.not_covered("Pages that did not load when they were to be timed alone", [url.clone()]),
        }
        audit.tester.report("Timing pages alone", self.measured.len(), self.measured.len() + 1, &url);
    }
}

fn place_of(audit: &Audit, page: usize) -> (Url, Viewport) {
    let result = &audit.ledger().pages[page].0;
    let viewport = audit.site.settings.all_viewports().into_iter().find(|viewport| viewport.name == result.viewport);
    (result.url.clone(), viewport.expect("a page is audited in one of the viewports"))
}
