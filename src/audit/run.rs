//! The full audit: crawl and check each page, then what takes the whole site, then the reports.

use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::ledger::{Judged, Ledger, remove_journal};
use super::scenarios::{self, Openings};
use super::{Run, Tester, links, require_pages, run_id, summary, timing, visual};
use crate::auth::Access;
use crate::baseline::{Baselines, Spotter, known, path_of};
use crate::capture::{Memory, PageCapture, Visit, Wanted, axe};
use crate::checks::rules;
use crate::crawl::{Crawl, Crawled, Visitor, crawl};
use crate::llm::Model;
use crate::model::{Category, CutShort, FORMAT_VERSION, Results, Summary, Versions};
use crate::settings::{Settings, Viewport};
use crate::site::Site;
use crate::text::digest;
use crate::{Error, Result, report};

/// One run under way.
pub struct Audit<'a> {
    pub tester: &'a Tester,
    pub site: &'a Arc<Site>,
    pub access: Access,
    pub baselines: Baselines,
    /// Or why there is none.
    pub model: Result<Model, String>,
    memory: Option<Memory>,
    ledger: Mutex<Ledger<'a>>,
}

pub async fn run(tester: &Tester, target: &str) -> Result<Run> {
    let (start, started_at, limit) = (Instant::now(), Timestamp::now(), tester.settings.timeout);
    rayon::spawn(|| _ = axe::catalogue());
    let access = tester
        .prepare(start, limit, tester.enter(target, Settings { no_browser: false, ..tester.settings.clone() }))
        .await?;
    let site = access.site.clone();
    let settings = &*site.settings;
    check_ignored_rules(settings)?;
    visual::require_valid_masks(&access).await?;
    let browser = access.browsing().await?.pool.browser_version.clone();
    let baselines = Baselines::open(&site, target, &browser)?;
    let usage = baselines.usage();
    let tools = format!("{} {} {}", env!("CARGO_PKG_VERSION"), axe::edition(), usage.renderer);
    let memory = (!settings.no_reuse).then(|| Memory::open(&usage.name, tools));
    let id = run_id(started_at);

    let audit = Audit {
        tester,
        site: &site,
        access,
        baselines,
        memory,
        model: scenarios::find_model(&site)?,
        ledger: Mutex::new(Ledger::create(&site, &id)?),
    };

    let crawl_limit = [limit, settings.crawl_timeout].into_iter().flatten().min();
    let crawl = crawl(&audit.access, &audit, tester.stop(start, crawl_limit)).await;
    if let Err(error) = require_pages(&crawl.map, &site) {
        let _ = std::fs::remove_dir_all(&audit.ledger().folder);
        return site.secrets.redact_error(Err(error));
    }
    audit.access.sign_in_state().await;
    if settings.leads() || site.listed.is_some() {
        links::report_visited(&audit, &crawl);
    }
    let cut_short = match crawl.map.cut_short.clone() {
        None => tokio::select! {
            outcome = audit.after_crawl(&crawl) => outcome.err().map(CutShort::from),
            why = tester.stop(start, limit) => Some(why),
        },
        early => early,
    };

    let versions =
        Versions { tester: env!("CARGO_PKG_VERSION").into(), browser, axe: axe::catalogue().version.clone() };
    let sign_in = audit.access.way_in();
    drop(audit.access);
    let ledger = audit.ledger.into_inner().unwrap();
    let folder = ledger.folder.clone();
    let totals = summary::conclude(ledger, &crawl, &site, cut_short.is_some());
    let results = Results {
        format_version: FORMAT_VERSION,
        id,
        url: site.scope.start().clone(),
        started_at,
        completed_at: Timestamp::now(),
        duration_ms: start.elapsed().as_millis() as u64,
        complete: cut_short.is_none(),
        cut_short,
        shard: settings.shard,
        tags: settings.tags.clone(),
        versions,
        fail_on: settings.fail_on.0,
        budgets: settings.budgets.clone(),
        sign_in,
        site_map: crawl.map,
        pages: totals.pages,
        findings: totals.findings,
        ignored: totals.ignored,
        not_covered: totals.not_covered,
        scenarios: totals.scenarios,
        baselines: Some(audit.baselines.usage()),
        summary: Summary { llm: audit.model.iter().map(Model::usage).next().unwrap_or_default(), ..totals.summary },
    };
    let mut results = site.secrets.scrub(results);
    known::mark(&mut results, &audit.baselines.known, &site);
    report::write_run(&results, &folder, &settings.report_formats)?;
    remove_journal(&folder);
    Ok(Run { results, folder })
}

/// A misspelt rule would silence nothing, and say nothing.
fn check_ignored_rules(settings: &Settings) -> Result<()> {
    for rule in settings.ignore.iter().filter_map(|entry| entry.rule()) {
        let known = rules::ALL.iter().map(|rule| rule.id).chain(axe::catalogue().rules.keys().map(String::as_str));
        let nearest = known.min_by_key(|known| strsim::levenshtein(rule, known)).unwrap_or_default();
        if nearest != rule {
            return Err(Error::new(
                format!("`ignore` names the rule `{rule}`, which does not exist"),
                format!("Did you mean `{nearest}`?"),
            ));
        }
    }
    Ok(())
}

impl<'a> Audit<'a> {
    pub fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().unwrap()
    }

    fn wanted(&self) -> Wanted<'_> {
        let settings = &self.site.settings;
        Wanted {
            click_from: None,
            routes: self.site.listed.is_none(),
            images: true,
            vitals: settings.checks(Category::Performance),
            accessibility: settings.checks(Category::Accessibility),
            screenshot: settings.screenshots,
            memory: self.memory.as_ref(),
            at_lull: None,
        }
    }

    fn spotter(&self) -> Option<Spotter> {
        visual::is_wanted(&self.site.settings).then(|| self.baselines.spotter())
    }

    /// Every shard walks the whole site to find its pages. A hash shares them out, so no list need be agreed on.
    fn is_own(&self, url: &Url) -> bool {
        let hash = || u64::from_str_radix(&digest(&path_of(url, self.site.scope.start())), 16).expect("hexadecimal");
        self.site.listed.is_some() || self.site.settings.shard.is_none_or(|shard| shard.takes(hash()))
    }

    async fn after_crawl(&self, crawl: &Crawl) -> Result<()> {
        let settings = &self.site.settings;
        for viewport in &settings.all_viewports()[1..] {
            self.audit_again(crawl, viewport).await?;
        }
        if visual::is_wanted(settings) {
            visual::compare(self).await?;
        }
        if settings.checks(Category::Navigation) && self.site.listed.is_none() && settings.leads() {
            links::check_unvisited(self, crawl).await?;
        }
        if settings.checks(Category::Performance) {
            timing::measure(self).await?;
        }
        // Last, since from the first scenario on the browser holds every write.
        if settings.leads() { scenarios::run(self).await } else { Ok(()) }
    }

    async fn audit_again(&self, crawl: &Crawl, viewport: &Viewport) -> Result<()> {
        let pages = &crawl.map.pages;
        let visit = |number: usize| async move {
            let url = pages[number].requested_url.as_ref().unwrap_or(&pages[number].url);
            let visit = self.access.visit(url, viewport, Wanted { routes: false, ..self.wanted() }).await?;
            let (site, name, spotter) = (self.site.clone(), viewport.name.clone(), self.spotter());
            Ok::<_, Error>((
                number,
                url,
                visit.map(move |capture| Judged::from(*capture, &site, name, spotter.as_ref())).await,
            ))
        };
        let own: Vec<_> = (0..pages.len()).filter(|number| !self.ledger().pages[*number].1.is_foreign).collect();
        let mut visits = stream::iter(own).map(visit).buffered(self.site.settings.pages_at_once());
        while let Some((number, url, visit)) = visits.try_next().await? {
            match visit {
                Visit::Page(judged) => self.ledger().add(judged)?,
                Visit::Skipped(reason, _) => {
                    self.ledger()
                        .not_covered(format!("Pages in {}: {}", viewport.name, reason.explanation()), [url.clone()]);
                }
            }
            self.tester.report("Auditing another viewport", number + 1, pages.len(), url);
        }
        Ok(())
    }
}

impl Visitor for Audit<'_> {
    type Extra = (Openings, Judged);

    async fn visit(&self, url: Url) -> Result<Visit<(Crawled, Self::Extra)>> {
        let is_own = self.is_own(&url);
        let wanted = if is_own { self.wanted() } else { Wanted { routes: true, ..Wanted::NOTHING } };
        let visit = self.access.visit(&url, &self.access.viewport, wanted).await?;
        let (site, viewport, spotter) = (self.site.clone(), self.access.viewport.name.clone(), self.spotter());
        let digest = move |mut capture: Box<PageCapture>| {
            let (crawled, openings) = (Crawled::from(&mut capture, &site.scope), Openings::of(&capture, &site));
            let judged = Judged::from(*capture, &site, viewport, spotter.as_ref());
            (crawled, (openings, if is_own { judged } else { judged.left_to_another_shard() }))
        };
        Ok(visit.map(digest).await)
    }

    fn keep(&self, url: &Url, (openings, judged): Self::Extra, expected: usize) -> Result<()> {
        let mut ledger = self.ledger();
        ledger.add(judged)?;
        ledger.agenda.add(openings, &self.site.settings);
        self.tester.report("Auditing", ledger.pages.len(), expected, url);
        Ok(())
    }
}
