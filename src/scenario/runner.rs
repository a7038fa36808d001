//! Runs one scenario in a context of its own, and says whose fault it is if it does not pass.

use std::path::Path;
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use crate::auth::Access;
use crate::baseline::Baselines;
use crate::browser::{ClickError, LoadError, ProtocolError, Tab};
use crate::capture::in_tab::{self, Look};
use crate::capture::{Wanted, screenshot, snapshot, vitals};
use crate::llm::Model;
use crate::model::{Action, Author, Check, Done, Outcome, Scenario, ScenarioResult, SignInState, Step};
use crate::scope::writes::WriteRules;
use crate::settings::{Screenshots, millis};
use crate::site::Site;
use crate::{Result, files};

/// What we wrote from the page ourselves is there at once or not at all.
const FOR_A_TEMPLATE: Duration = Duration::from_secs(2);

/// What all scenarios of a run share.
pub struct Runner<'a> {
    pub access: &'a Access,
    pub baselines: &'a Baselines,
    /// For elements that are only described.
    pub model: Option<&'a Model>,
    /// The run's folder.
    pub folder: &'a Path,
}

/// Why a step or an assertion did not pass.
#[derive(Debug)]
pub enum Stop {
    Failed(String),
    Skipped(String),
    Error(String),
    /// The page changed under a question, which may be asked again.
    Interrupted(String),
}

impl From<ProtocolError> for Stop {
    fn from(error: ProtocolError) -> Self {
        match error {
            ProtocolError::Timeout | ProtocolError::Crashed => Self::Failed(error.to_string()),
            ProtocolError::Closed | ProtocolError::TooLarge(_) => Self::Error(error.to_string()),
            ProtocolError::Rejected(why) => Self::Interrupted(why),
        }
    }
}

impl From<LoadError> for Stop {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Protocol(error) => error.into(),
            error => Self::Failed(format!("no page came: {error}")),
        }
    }
}

impl From<ClickError> for Stop {
    fn from(error: ClickError) -> Self {
        match error {
            ClickError::Protocol(error) => error.into(),
            ClickError::Obstacle(why) => Self::Failed(why),
        }
    }
}

/// One scenario under way.
pub struct Play<'a> {
    pub runner: &'a Runner<'a>,
    pub scenario: &'a Scenario,
    pub author: Author,
    pub tab: Tab,
    /// How long an element or an assertion is waited for.
    pub patience: Duration,
    /// Whether a step ends once the page has caught up with it, without a quiet period.
    pub is_brisk: bool,
    /// Whether writes are held from the next input on.
    pub holds_writes: bool,
    /// The pages under the tabs that were switched to.
    pub openers: Vec<Url>,
    /// The exceptions and server errors from before the first input, which the audit has already reported.
    pub earlier_faults: Vec<String>,
    /// The tab's count of effects before the latest input.
    pub earlier_effects: usize,
    /// The layout shift before the first input.
    pub earlier_shift: f64,
    /// Makes the names of its pictures differ from those of any other.
    number: usize,
}

impl Runner<'_> {
    /// Opens a tab for a scenario, whose steps are yet to be taken.
    pub async fn begin<'a>(&'a self, scenario: &'a Scenario, author: Author, number: usize) -> Result<Play<'a>> {
        let (access, settings) = (self.access, &self.access.site.settings);
        let pool = &access.browsing().await?.pool;
        let sign_in = if scenario.anonymous { SignInState::default() } else { pool.sign_in().await };
        let tab = pool.isolated_tab(&access.viewport, sign_in).await?;
        tab.start_tracing();
        Ok(Play {
            runner: self,
            scenario,
            author,
            tab,
            patience: if author == Author::Template { FOR_A_TEMPLATE } else { millis(settings.step_timeout) },
            is_brisk: false,
            holds_writes: author != Author::Test || scenario.read_only,
            openers: vec![],
            earlier_faults: vec![],
            earlier_effects: 0,
            earlier_shift: 0.0,
            number,
        })
    }

    /// Also says whether it really wrote, so must not be run again.
    pub async fn run(&self, scenario: &Scenario, author: Author, number: usize) -> Result<(ScenarioResult, bool)> {
        let (start, access, settings) = (Instant::now(), self.access, &self.access.site.settings);
        let mut play = self.begin(scenario, author, number).await?;
        let home = Step::new(Action::Navigate, None, Some(access.site.scope.place_of(&access.first_page().await)));
        let steps: Vec<_> = [&home]
            .into_iter()
            .filter(|_| scenario.steps.first().is_none_or(|first| first.action != Action::Navigate))
            .chain(&scenario.steps)
            .collect();
        let mut result = ScenarioResult {
            signed_in: settings.signs_in() && !scenario.anonymous,
            url: steps[0]
                .value
                .as_ref()
                .and_then(|place| access.site.scope.start().join(place).ok())
                .unwrap_or_else(|| access.site.scope.start().clone()),
            ..ScenarioResult::unjudged(scenario, author, access.site.scope.start())
        };
        match play.prepare().await {
            Ok(()) => play.perform(&steps, &mut result).await,
            Err(error) => (result.status, result.reason) = (Outcome::Error, Some(error.to_string())),
        }
        if (result.status == Outcome::Failed || result.review) && settings.screenshot_on_error {
            result.screenshot = play.picture("failure").await;
        }
        let watch = play.tab.watched();
        result.held_writes = watch.held.iter().map(|what| format!("would have sent {what}")).collect();
        result.duration_ms = start.elapsed().as_millis() as u64;
        Ok((result, watch.wrote))
    }
}

impl ScenarioResult {
    /// A result that has passed so far.
    pub(crate) fn unjudged(scenario: &Scenario, author: Author, url: &Url) -> Self {
        Self {
            name: scenario.name.clone(),
            category: scenario.category,
            tags: scenario.tags.clone(),
            author,
            url: url.clone(),
            signed_in: false,
            status: Outcome::Passed,
            reason: None,
            flaky: false,
            review: false,
            held_writes: vec![],
            duration_ms: 0,
            steps: vec![],
            assertions: vec![],
            screenshot: None,
            test: None,
        }
    }

    /// The worst outcome so far is the scenario's.
    pub(crate) fn take_in(&mut self, status: Outcome, what: impl FnOnce() -> String) {
        if status > self.status {
            (self.status, self.reason) = (status, Some(what()));
        }
    }
}

impl Play<'_> {
    pub fn site(&self) -> &Site {
        &self.runner.access.site
    }

    pub fn deadline(&self) -> Instant {
        Instant::now() + self.site().settings.page_patience()
    }

    /// The settled page.
    pub async fn look(&self) -> Result<Look, Stop> {
        Ok(in_tab::look(self.site(), &self.tab, self.deadline(), Wanted::NOTHING).await?)
    }

    /// Must come before the first step.
    pub async fn prepare(&self) -> Result<(), ProtocolError> {
        let settings = &self.site().settings;
        if self
            .scenario
            .assertions
            .iter()
            .any(|assertion| matches!(assertion.check, Check::PerformanceMetric | Check::NoLayoutShift))
        {
            vitals::observe(&self.tab).await?;
        }
        let rules = WriteRules {
            read_only: settings.read_only_requests.clone(),
            allow_writes: settings.allow_writes && !self.scenario.read_only && self.author != Author::Model,
            may_sign_out: self.author.is_the_user() && (self.scenario.anonymous || !settings.signs_in()),
        };
        self.tab.start_watching(rules, self.holds_writes).await
    }

    async fn perform(&mut self, steps: &[&Step], result: &mut ScenarioResult) {
        let added = steps.len() - self.scenario.steps.len();
        for (index, &step) in steps.iter().enumerate() {
            if index >= added {
                self.judge(|after| after == Some(index - added), result).await;
            }
            if result.status != Outcome::Passed {
                break;
            }
            let (start, page) = (Instant::now(), self.tab.record().url);
            let outcome = self.act(step).await;
            let (status, detail) = self.blame(outcome, true, result);
            let pictured = step.action == Action::Screenshot || self.site().settings.screenshot_every_step;
            let screenshot = if pictured { self.picture(&format!("step-{}", index + 1)).await } else { None };
            result.take_in(status, || {
                format!("Step {} ({}): {}", index + 1, step.action, detail.clone().unwrap_or_default())
            });
            result.steps.push(Done {
                asked: step.clone(),
                page,
                status,
                detail,
                duration_ms: start.elapsed().as_millis() as u64,
                screenshot,
            });
        }
        self.judge(|after| after.is_none_or(|after| after >= self.scenario.steps.len()), result).await;
        if let Some(fault) = self.new_faults().first().filter(|_| self.author == Author::Model) {
            result.review = false;
            result.take_in(Outcome::Failed, || fault.clone());
        }
    }

    /// Checks the assertions that are due, unless something has gone wrong before.
    async fn judge(&self, is_due: impl Fn(Option<usize>) -> bool, result: &mut ScenarioResult) {
        let is_sound = result.status == Outcome::Passed;
        for assertion in &self.scenario.assertions {
            if !is_sound || !is_due(assertion.after) {
                continue;
            }
            let start = Instant::now();
            let outcome = self.check(assertion).await;
            let (status, detail) = self.blame(outcome, !rests_on_record(assertion.check), result);
            result.take_in(status, || format!("{}: {}", assertion.check, detail.clone().unwrap_or_default()));
            let duration_ms = start.elapsed().as_millis() as u64;
            result.assertions.push(Done {
                asked: assertion.clone(),
                page: self.tab.record().url,
                status,
                detail,
                duration_ms,
                screenshot: None,
            });
        }
    }

    /// A failure is the site's only if neither a held write, nor our guess at the page, nor a model's, explains it.
    fn blame(
        &self,
        outcome: Result<(), Stop>,
        could_need_write: bool,
        result: &mut ScenarioResult,
    ) -> (Outcome, Option<String>) {
        let watch = self.tab.watched();
        let (status, why) = match outcome {
            Ok(()) => return (Outcome::Passed, None),
            Err(Stop::Skipped(why)) => (Outcome::Skipped, why),
            Err(Stop::Error(why) | Stop::Interrupted(why)) => (Outcome::Error, why),
            Err(Stop::Failed(why)) if could_need_write && watch.before_hold.is_some() => {
                (Outcome::Skipped, format!("it needs a write that was held ({}), so {why}", watch.held.join(", ")))
            }
            Err(Stop::Failed(why)) => match self.author {
                Author::Model => {
                    result.review = true;
                    (Outcome::Skipped, format!("the model's guess did not come true: {why}"))
                }
                Author::Template
                    if result.steps.len() < self.scenario.steps.len()
                        && !self.tab.session.is_ended()
                        && why != ProtocolError::Timeout.to_string() =>
                {
                    (Outcome::Skipped, why)
                }
                _ => (Outcome::Failed, why),
            },
        };
        (status, Some(why))
    }

    /// Without waiting for the page to settle, since it may have hung.
    pub async fn png(&self, whole: bool) -> Result<Vec<u8>, ProtocolError> {
        let world = self.tab.own_world().await?;
        let dom = snapshot::take(&self.tab, &world, &self.site().scope, false).await?;
        if !whole {
            return in_tab::glimpse(self.site(), &self.tab, &world, &dom).await;
        }
        screenshot::load_images(&world).await?;
        Ok(in_tab::picture(self.site(), &self.tab, &world, &dom, Screenshots::Full).await?.png)
    }

    /// The path in the run's folder for a file of the scenario with this number.
    pub fn file_name(number: usize, ending: &str) -> String {
        format!("scenarios/{:03}-{ending}", number + 1)
    }

    /// Saves what the window shows, and returns the file's path in the run's folder.
    pub async fn picture(&self, moment: &str) -> Option<String> {
        let name = Self::file_name(self.number, &format!("{moment}.png"));
        files::write(
            &self.runner.folder.join(&name),
            tokio::time::timeout(self.site().settings.page_patience(), self.png(false)).await.ok()?.ok()?,
        )
        .ok()?;
        Some(name)
    }
}

/// These look only at what happened before any write was held.
fn rests_on_record(check: Check) -> bool {
    matches!(check, Check::NoExceptions | Check::NoConsoleErrors | Check::NoNetworkErrors | Check::No4xx | Check::No5xx)
}
