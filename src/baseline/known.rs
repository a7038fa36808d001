//! Tells new findings from known ones, and known ones that are fixed from those that were not looked for.

use std::collections::{HashMap, HashSet};

use super::names::path_of;
use crate::checks::rules;
use crate::model::{
    Category, Conditions, Finding, FindingState, KnownFinding, KnownPage, Outcome, PageResult, PageStatus, Results,
    ScenarioResult, SkipReason, VisualResult,
};
use crate::site::Site;

/// The pages of a run, by path and viewport.
pub struct Audited<'a> {
    results: &'a Results,
    pages: HashMap<(String, &'a str), &'a PageResult>,
}

/// Sets the state of each finding, and lists what is fixed.
pub fn mark(results: &mut Results, known: &[KnownFinding], site: &Site) {
    let approved: HashMap<_, _> = known.iter().map(|known| (&known.id, known.severity)).collect();
    for finding in &mut results.findings {
        if approved.get(&finding.id).is_some_and(|severity| finding.severity <= *severity) {
            finding.state = FindingState::Known;
        }
    }
    // Short lists show only the first few, which must include what fails the run.
    results.findings.sort_by_key(|finding| finding.state == FindingState::Known);
    let audited = Audited::in_run(results);
    let seen = results.findings.iter().chain(results.ignored.iter().map(|ignored| &ignored.finding));
    let seen: HashSet<_> = seen.map(|finding| &finding.id).collect();
    let is_fixed = |known: &&KnownFinding| !seen.contains(&known.id) && audited.rechecked(known, site);
    // What one shard does not see, another may.
    let fixed: Vec<_> = known.iter().filter(|_| results.shard.is_none()).filter(is_fixed).cloned().collect();
    results.summary.fixed = fixed.iter().map(|known| known.id.clone()).collect();
    if let Some(baselines) = &mut results.baselines {
        baselines.fixed = fixed;
    }
}

impl<'a> Audited<'a> {
    pub fn in_run(results: &'a Results) -> Self {
        let pages = results.pages.iter().map(|page| ((path_of(&page.url, &results.url), &*page.viewport), page));
        Self { results, pages: pages.collect() }
    }

    /// A finding as it is stored. It keeps the places of an `earlier` approval that this run did not get to.
    pub fn remember(&self, finding: &Finding, earlier: Option<KnownFinding>) -> KnownFinding {
        let Finding { id, category, rule, severity, message, third_party, mut viewports, .. } = finding.clone();
        let page = |url| {
            let path = path_of(url, &self.results.url);
            let is_gated = |viewport: &String| self.page(&path, viewport).is_some_and(is_gated);
            KnownPage { was_gated: viewports.iter().any(is_gated), path }
        };
        let mut pages: Vec<_> = finding.pages.iter().map(page).collect();
        if let Some(earlier) = earlier {
            let was_missed = |page: &KnownPage| earlier.viewports.iter().any(|name| self.shown(page, name).is_none());
            pages.extend(earlier.pages.iter().filter(|page| was_missed(page)).cloned());
            viewports.extend(earlier.viewports);
        }
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        pages.dedup_by(|a, b| a.path == b.path);
        viewports.sort();
        viewports.dedup();
        KnownFinding { id, category, rule, severity, message, third_party, pages, viewports }
    }

    fn page(&self, path: &str, viewport: &str) -> Option<&'a PageResult> {
        self.pages.get(&(path.to_owned(), viewport)).copied()
    }

    /// The page, unless an error or a barrier that was not there before came in its place.
    fn shown(&self, known: &KnownPage, viewport: &str) -> Option<&'a PageResult> {
        self.page(&known.path, viewport).filter(|page| match page.status {
            PageStatus::Crashed => false,
            PageStatus::Gated => known.was_gated,
            _ => page.status_code < Some(400),
        })
    }

    /// Whether this run would have seen the finding everywhere that it was.
    fn rechecked(&self, known: &KnownFinding, site: &Site) -> bool {
        if known.rule == rules::SCENARIO_FAILED.id {
            let is_it = |scenario: &&ScenarioResult| scenario.failure_message() == known.message;
            return self
                .results
                .scenarios
                .iter()
                .find(is_it)
                .is_some_and(|scenario| scenario.status == Outcome::Passed);
        }
        let was_checked = |page: &PageResult| match known.category {
            Category::Accessibility => page.accessibility.is_some(),
            Category::Performance => {
                page.vitals.as_ref().is_some_and(|vitals| vitals.conditions == Conditions::ColdAlone)
            }
            _ if known.rule == rules::VISUAL_UNSTABLE.id => page
                .visual
                .as_ref()
                .is_some_and(|visual| matches!(visual.result, VisualResult::Same | VisualResult::Changed)),
            _ => true,
        };
        let in_every_viewport =
            |page| known.viewports.iter().all(|name| self.shown(page, name).is_some_and(was_checked));
        let is_about_a_link = [rules::BROKEN_LINK.id, rules::BROKEN_ANCHOR.id].contains(&&*known.rule);
        self.results.complete
            && self.results.summary.by_category.contains_key(&known.category)
            && !(known.third_party && site.settings.block_external)
            && known.pages.iter().all(in_every_viewport)
            && (!is_about_a_link || self.followed_link(known, site))
    }

    /// Whether the address that a finding's message names was not passed over.
    fn followed_link(&self, known: &KnownFinding, site: &Site) -> bool {
        use SkipReason::{Destructive, Excluded, Interrupted, RateLimited, Robots, TooLarge};
        let skipped = (self.results.site_map.skipped.iter()).filter(|skipped| {
            matches!(skipped.reason, Destructive | Excluded | Interrupted | RateLimited | Robots | TooLarge)
        });
        let unchecked = self.results.not_covered.iter().flat_map(|gap| &gap.urls);
        let mut passed_over = skipped.map(|skipped| &skipped.url).chain(unchecked).map(|url| site.scope.name_of(url));
        let is_named =
            |name: String| known.message.split(' ').any(|word| word == name || word.split('#').next() == Some(&name));
        site.listed.is_none() && (site.settings.check_external || !known.third_party) && !passed_over.any(is_named)
    }
}

fn is_gated(page: &PageResult) -> bool {
    page.status == PageStatus::Gated
}
