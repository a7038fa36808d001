//! Runs tests, several at once, with one browser for each site.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use tokio::sync::OnceCell;
use tokio::time::Instant;
use url::Url;

use super::scenarios::{choose_model, failure_of};
use super::{Run, Tester};
use crate::auth::Access;
use crate::baseline::Baselines;
use crate::checks::Findings;
use crate::model::{
    Author, CutShort, FORMAT_VERSION, NotCovered, Outcome, Results, ScenarioResult, Severity, SiteMap, Summary,
    Versions,
};
use crate::plain::log::Log;
use crate::plain::session::Session;
use crate::plain::{Counsel, Kind, Manifest, Suite, Test, api, artifacts};
use crate::scenario::{Runner, Stop};
use crate::secrets::Secrets;
use crate::settings::{Credentials, Settings};
use crate::site::{Site, parse_address};
use crate::{Error, Result, files, report};

const AT_ONCE: usize = 3;
const TIME_FOR_A_TEST: NonZeroU64 = NonZeroU64::new(600_000).unwrap();
/// The address of a test that names none.
const NOWHERE: &str = "about:blank";

/// What tests must have in common to share a browser.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Venue {
    /// An origin, or a folder.
    site: String,
    is_signed_in: bool,
    holds_writes: bool,
}

/// One run of tests under way.
struct Trial<'a> {
    tester: &'a Tester,
    suite: &'a Suite,
    counsel: Counsel,
    folder: PathBuf,
    venues: HashMap<Venue, OnceCell<Result<(Access, Baselines)>>>,
}

pub async fn test(tester: &Tester, suite: &Suite) -> Result<Run> {
    let (start, started_at, settings) = (Instant::now(), Timestamp::now(), &tester.settings);
    let id = super::run_id(started_at);
    // Whoever asks for a test in words has chosen to let a model see its pages.
    let model =
        choose_model(&Settings { credentials: Credentials::default(), session_path: None, ..settings.clone() })?;
    let venues = suite.tests.iter().filter_map(|test| Some((Venue::of(test, settings)?, OnceCell::new()))).collect();
    let trial =
        Trial { tester, suite, counsel: Counsel::new(model, settings)?, folder: settings.output_dir.join(&id), venues };
    files::prepare_output_folder(&trial.folder)?;

    let at_once = if settings.approver.is_some() { 1 } else { settings.parallel.map_or(AT_ONCE, Into::into) };
    let mut runs = stream::iter(0..suite.tests.len())
        .map(async |number| (number, trial.run(number).await))
        .buffer_unordered(at_once);
    let mut ended = vec![];
    while let Some((number, result)) = runs.next().await {
        tester.report("Testing", ended.len() + 1, suite.tests.len(), &result.url);
        ended.push((number, result));
    }
    drop(runs);
    ended.sort_by_key(|(number, _)| *number);

    let mut entries = suite.tests.iter().map(|test| trial.venues.get(&Venue::of(test, settings)?)?.get());
    if let Some(Err(error)) = entries.clone().next().flatten()
        && entries.all(|entry| matches!(entry, Some(Err(_))))
    {
        let _ = std::fs::remove_dir_all(&trial.folder);
        return Err(error.clone());
    }
    let mut results = trial.results(id, started_at, ended.into_iter().map(|(_, result)| result).collect()).await;
    let Trial { folder, venues, .. } = trial;
    drop(venues);
    results.duration_ms = start.elapsed().as_millis() as u64;
    report::write_run(&results, &folder, &settings.report_formats)?;
    Manifest::write(&results, &folder)?;
    Ok(Run { results, folder })
}

impl Venue {
    /// `None` for a test that needs no browser.
    fn of(test: &Test, settings: &Settings) -> Option<Self> {
        let base = test.base_url.as_deref().filter(|_| test.kind != Kind::Api && test.fault.is_none())?;
        Some(Self {
            site: home_of(test).map_or(base.into(), |url| url.origin().ascii_serialization()),
            is_signed_in: settings.signs_in() && !test.signs_in(),
            holds_writes: test.explores() || test.scenario().read_only,
        })
    }
}

/// `None` for a folder, which is yet to be served.
fn home_of(test: &Test) -> Option<Url> {
    parse_address(test.base_url.as_deref().filter(|base| !Path::new(base).is_dir())?).ok()
}

impl Trial<'_> {
    async fn run(&self, number: usize) -> ScenarioResult {
        let (test, settings) = (&self.suite.tests[number], &self.tester.settings);
        let mut log = Log::new(test, &home_of(test).unwrap_or(NOWHERE.parse().expect("a valid address")));
        let own_secrets = Secrets::of(settings);
        own_secrets.add(test.vault.values().chain(self.counsel.key()));
        let mut secrets = &own_secrets;
        let outcome = match (&test.fault, Venue::of(test, settings)) {
            _ if self.tester.is_cancelled() => Err(Stop::Skipped("the run was cancelled".into())),
            (Some(fault), _) => Err(Stop::Error(fault.clone())),
            (_, None) => self
                .in_time(api::run(test, settings, &self.counsel, secrets, &mut log))
                .await
                .and_then(|ran| ran.map_err(as_stop)),
            (_, Some(venue)) => {
                match self.in_time(self.venues[&venue].get_or_init(|| self.enter(&venue, test))).await {
                    Ok(Ok((access, baselines))) => {
                        secrets = &access.site.secrets;
                        let runner = Runner { access, baselines, model: None, folder: &self.folder };
                        self.in_browser(&runner, number, &mut log).await
                    }
                    Ok(Err(error)) => Err(as_stop(error.clone())),
                    Err(stop) => Err(stop),
                }
            }
        };
        if outcome.is_err() {
            log.end(outcome);
        }
        if log.was_declined {
            self.tester.cancel();
        }
        let lessons = std::mem::take(&mut log.lessons).into_iter().filter(|_| log.result.status == Outcome::Passed);
        let saved = lessons.into_iter().try_for_each(|lesson| lesson.save(&settings.learned_steps));
        if log.result.status != Outcome::Passed {
            log.record.lines.iter_mut().for_each(|line| line.repaired_from = None);
        }
        // A test has passed even if its folder is read-only.
        if let (Err(error), Some(line)) = (saved, log.record.lines.last_mut()) {
            line.miss = Some(format!("nothing was learned: {}", error.cause));
        }
        if let Err(error) = artifacts::write(&mut log, number, &self.folder, settings.debug, secrets).await {
            log.end(Err(as_stop(error)));
        }
        log.finish(secrets)
    }

    async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Stop> {
        let limit = self.tester.settings.timeout.unwrap_or(TIME_FOR_A_TEST);
        tokio::select! {
            done = work => Ok(done),
            why = self.tester.stop(Instant::now(), Some(limit)) => Err(Stop::Error(why.to_string())),
        }
    }

    /// The hosts that the venue's tests name are in scope.
    async fn enter(&self, venue: &Venue, first: &Test) -> Result<(Access, Baselines)> {
        let mut settings =
            Settings { no_browser: false, ignore_robots: true, urls: None, ..self.tester.settings.clone() };
        if !venue.is_signed_in {
            (settings.credentials, settings.session_path) = (Credentials::default(), None);
        }
        let target = first.base_url.as_deref().unwrap_or_default();
        let mut site = Site::reach(target, settings).await?;
        let tests =
            self.suite.tests.iter().filter(|test| Venue::of(test, &self.tester.settings).as_ref() == Some(venue));
        for test in tests {
            test.addresses().iter().for_each(|url| Arc::make_mut(&mut site.scope).admit(url));
            site.secrets.add(test.vault.values().chain(self.counsel.key()));
        }
        let access = self.tester.open(site).await?;
        access.sign_in_state().await;
        let baselines = Baselines::open(&access.site, target, &access.browsing().await?.pool.browser_version)?;
        Ok((access, baselines))
    }

    async fn in_browser(&self, runner: &Runner<'_>, number: usize, log: &mut Log) -> Result<(), Stop> {
        let (test, start) = (&self.suite.tests[number], runner.access.site.scope.start());
        let scenario = test.scenario();
        if let Kind::Plan(_) = test.kind {
            log.result = self.in_time(runner.run(&scenario, Author::Test, number)).await?.map_err(as_stop)?.0;
            return Ok(());
        }
        // The site may have turned out to live at another origin.
        let own = home_of(test).and_then(|home| start.join(&home[url::Position::BeforePath..]).ok());
        log.result.url = own.filter(|own| own != start).unwrap_or(runner.access.first_page().await);
        log.result.signed_in = runner.access.site.settings.signs_in();
        let play = self.in_time(runner.begin(&scenario, Author::Test, number)).await?.map_err(as_stop)?;
        let mut session = Session::new(play, test, &self.counsel, log);
        let outcome = self.in_time(session.run()).await;
        session.log.exchanges = session.play.tab.traced(|trace| trace.exchanges.clone());
        outcome
    }

    async fn results(&self, id: String, started_at: Timestamp, scenarios: Vec<ScenarioResult>) -> Results {
        let settings = Settings { only: vec![], skip: vec![], ignore: vec![], ..self.tester.settings.clone() };
        let mut findings = Findings::new(&settings);
        for failed in scenarios.iter().filter(|scenario| scenario.status == Outcome::Failed) {
            findings.add(&failed.url, &settings.all_viewports()[0].name, failure_of(failed));
        }
        let findings = findings.finish().0;
        let ended = |status| scenarios.iter().filter(|scenario| scenario.status == status).count();
        let (passed, failed, skipped, errors) =
            (ended(Outcome::Passed), ended(Outcome::Failed), ended(Outcome::Skipped), ended(Outcome::Error));
        let mut tags: Vec<_> = scenarios.iter().flat_map(|scenario| scenario.tags.clone()).collect();
        tags.sort();
        tags.dedup();
        let mut browser = String::new();
        if let Some((access, _)) = self.venues.values().filter_map(OnceCell::get).flatten().next() {
            browser = access.browsing().await.map(|browsing| browsing.pool.browser_version.clone()).unwrap_or_default();
        }
        let mut urls = scenarios.iter().map(|scenario| scenario.url.clone());
        let url = urls.find(|url| url.as_str() != NOWHERE).unwrap_or(NOWHERE.parse().expect("a valid address"));
        let cut_short = self.tester.is_cancelled().then_some(CutShort::Cancelled);
        let left_out = self.suite.tests.iter().flat_map(|test| &test.left_out);
        Results {
            format_version: FORMAT_VERSION,
            id,
            started_at,
            completed_at: Timestamp::now(),
            duration_ms: 0,
            complete: cut_short.is_none() && skipped + errors == 0,
            cut_short,
            tags,
            versions: Versions { tester: env!("CARGO_PKG_VERSION").into(), browser, axe: String::new() },
            fail_on: Some(Severity::Serious),
            budgets: settings.budgets.clone(),
            site_map: SiteMap {
                format_version: FORMAT_VERSION,
                base_url: url.clone(),
                total_pages: 0,
                crawl_duration_ms: 0,
                cut_short: None,
                pages: vec![],
                skipped: vec![],
                notes: vec![],
            },
            url,
            pages: vec![],
            ignored: vec![],
            not_covered: left_out.map(|what| NotCovered { what: what.clone(), urls: vec![] }).collect(),
            baselines: None,
            shard: None,
            sign_in: self.venues.values().filter_map(OnceCell::get).flatten().find_map(|(access, _)| access.way_in()),
            summary: Summary {
                overall_score: (passed * 100 / scenarios.len().max(1)) as u8,
                total_scenarios: scenarios.len(),
                passed,
                failed,
                skipped,
                errors,
                by_severity: [(Severity::Serious, findings.len())]
                    .into_iter()
                    .filter(|(_, number)| *number > 0)
                    .collect(),
                llm: self.counsel.usage(),
                ..Summary::default()
            },
            findings,
            scenarios,
        }
    }
}

fn as_stop(error: Error) -> Stop {
    Stop::Error(error.line())
}
