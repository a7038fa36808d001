//! Gathers a run's scenarios, from a plan or from templates and a model, and runs them.

use std::collections::HashSet;
use std::path::PathBuf;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::run::Audit;
use crate::capture::PageCapture;
use crate::checks::performance::Layout;
use crate::checks::{Observation, rules};
use crate::llm::Model;
use crate::model::{Author, Category, Outcome, Scenario, ScenarioResult, Severity};
use crate::scenario::outline::Outline;
use crate::scenario::templates::{self, Collection, Proposal};
use crate::scenario::{Runner, generator, plan};
use crate::settings::Settings;
use crate::site::Site;
use crate::text::{count, digest};
use crate::{Error, Result, files};

/// Kinds of page that the model is asked about.
const MOST_OUTLINES: usize = 8;
const QUESTIONS_AT_ONCE: usize = 3;
const SAVED_IN: &str = ".tester/scenarios";

/// What one page offers to test.
#[derive(Default)]
pub struct Openings {
    proposals: Vec<Proposal>,
    outline: Option<Outline>,
}

impl Openings {
    pub fn of(capture: &PageCapture, site: &Site) -> Self {
        let is_sound = capture.status_code() < Some(400) && generates(&site.settings);
        let Some(page) = capture.page.as_ref().ok().filter(|_| is_sound) else { return Self::default() };
        let place = site.scope.place_of(&capture.url);
        let outline =
            (!site.settings.no_ai).then(|| Outline::of(page, place, &site.scope)).filter(Outline::has_controls);
        Self { proposals: templates::propose(page, place, &Layout::of(&page.dom).name(), site), outline }
    }
}

/// A list of addresses is audited exactly, unless a category that is all about using the pages is asked for by name.
fn generates(settings: &Settings) -> bool {
    let asked = [Category::Auth, Category::Forms, Category::Functionality, Category::ErrorHandling]
        .iter()
        .any(|category| settings.only.contains(category));
    settings.plan.is_none() && !settings.no_scenarios && (settings.urls.is_none() || asked)
}

/// The scenarios that a run has gathered.
#[derive(Default)]
pub struct Agenda {
    planned: Vec<Scenario>,
    templates: Collection,
    outlines: Vec<Outline>,
    kinds: HashSet<String>,
}

impl Agenda {
    /// Reads the plan now, so that a mistake in it does not wait for the crawl.
    pub fn new(settings: &Settings) -> Result<Self> {
        let Some(path) = &settings.plan else { return Ok(Self::default()) };
        let planned = plan::read(path)?;
        if planned.is_empty() {
            return Err(Error::new(
                format!("{} has no scenario", path.display()),
                "Give --plan a scenario file, or a folder of *.scenario.json.",
            ));
        }
        Ok(Self { planned, ..Self::default() })
    }

    pub fn add(&mut self, openings: Openings, settings: &Settings) {
        self.templates.add(openings.proposals, |category| settings.checks(category));
        self.outlines.extend(openings.outline.filter(|outline| self.kinds.insert(outline.key.clone())));
    }
}

/// The model, or why there is none. One that the user chose and that cannot be set up is an error.
pub fn find_model(site: &Site) -> Result<Result<Model, String>> {
    let found = choose_model(&site.settings);
    site.secrets.add(found.iter().flatten().filter_map(Model::key));
    found
}

/// As [`find_model`], for a job that has no one site.
pub fn choose_model(settings: &Settings) -> Result<Result<Model, String>> {
    let choice = settings.model_choice();
    if settings.no_ai {
        return Ok(Err("--no-ai is on".into()));
    }
    Ok(match Model::find(&choice, &settings.env) {
        Ok(Some(_)) if settings.signs_in() && !choice.is_made() => {
            Err("signed-in pages go only to a model that you choose, with --provider".into())
        }
        Ok(Some(model)) => Ok(model),
        Ok(None) => Err("no API key is set; set ANTHROPIC_API_KEY, or see --provider".into()),
        Err(error) if choice.is_made() => return Err(error),
        Err(error) => Err(error.line()),
    })
}

pub async fn run(audit: &Audit<'_>) -> Result<()> {
    let (site, agenda) = (audit.site, std::mem::take(&mut audit.ledger().agenda));
    let settings = &site.settings;
    if agenda.templates.left_out > 0 {
        audit.ledger().not_covered(
            format!("{} beyond the limits for templates", count(agenda.templates.left_out, "scenario")),
            [],
        );
    }
    if settings.plan.is_none() && !generates(settings) {
        audit.ledger().not_covered("Forms and buttons, which were listed but not used", []);
    }
    let wants_model = !settings.no_ai && (settings.checks(Category::Forms) || settings.checks(Category::Functionality));
    let written = if wants_model { from_model(audit, agenda.outlines).await? } else { vec![] };
    let by = |author| move |scenario| (scenario, author);
    let all = (agenda.planned.into_iter().map(by(Author::Plan)))
        .chain(agenda.templates.scenarios.into_iter().map(by(Author::Template)))
        .chain(written.into_iter().map(by(Author::Model)));
    let all: Vec<_> = all.filter(|(scenario, _)| settings.checks(scenario.category)).collect();

    audit.access.browsing().await?.pool.close_idle();
    let folder = audit.ledger().folder.clone();
    let runner = Runner {
        access: &audit.access,
        baselines: &audit.baselines,
        model: audit.model.as_ref().ok(),
        folder: &folder,
    };
    let play = |number: usize| runner.run(&all[number].0, all[number].1, number);
    let mut failures = vec![];
    let mut plays = stream::iter(0..all.len())
        .map(|number| async move { Ok::<_, Error>((number, play(number).await?)) })
        .buffer_unordered(settings.pages_at_once());
    while let Some((number, (result, wrote))) = plays.try_next().await? {
        if matches!(result.status, Outcome::Failed | Outcome::Error) && !wrote {
            failures.push((number, result));
        } else {
            record(audit, number, result, all.len());
        }
    }
    failures.sort_by_key(|(number, _)| *number);
    for (number, first) in failures {
        let (mut second, _) = play(number).await?;
        if second.status == Outcome::Passed && first.status == Outcome::Failed {
            (second.flaky, second.screenshot) = (true, first.screenshot);
            second.reason = Some(format!(
                "It passed only on a second try, alone. The first time: {}",
                first.reason.unwrap_or_default()
            ));
        }
        record(audit, number, second, all.len());
    }
    Ok(())
}

/// A scenario that failed, on its way to be a finding.
pub fn failure_of(result: &ScenarioResult) -> Observation {
    let mut seen = Observation::new(&rules::SCENARIO_FAILED, &result.name, result.failure_message())
        .detail(result.reason.clone().unwrap_or_default());
    seen.category = result.category;
    seen
}

fn record(audit: &Audit, number: usize, result: ScenarioResult, total: usize) {
    let mut ledger = audit.ledger();
    if result.status == Outcome::Failed {
        let mut seen = failure_of(&result);
        seen.severity = if result.category == Category::Performance { Severity::Moderate } else { seen.severity };
        ledger.findings.add(&result.url, &audit.access.viewport.name, seen);
    }
    audit.tester.report("Running scenarios", ledger.scenarios.len() + 1, total, &result.url);
    ledger.scenarios.insert(number, result);
}

/// Takes what was saved for each kind of page, and asks the model about the rest.
async fn from_model(audit: &Audit<'_>, mut outlines: Vec<Outline>) -> Result<Vec<Scenario>> {
    let site = audit.site;
    let beyond = outlines.split_off(outlines.len().min(MOST_OUTLINES));
    let whose = digest(&format!("{} {:?}", audit.baselines.usage().name, site.settings.credentials.username));
    let path_of = |outline: &Outline| PathBuf::from(format!("{SAVED_IN}/{whose}/{}.scenario.json", outline.key));
    let (saved, new): (Vec<_>, Vec<_>) =
        outlines.into_iter().partition(|outline| !site.settings.no_reuse && path_of(outline).is_file());
    let mut scenarios = vec![];
    for outline in &saved {
        match generator::read_saved(&path_of(outline), site) {
            Ok(read) => scenarios.extend(read),
            Err(error) => give_up(audit, outline, error.line()),
        }
    }
    let model = match &audit.model {
        _ if new.is_empty() => return Ok(scenarios),
        Ok(model) => model,
        Err(why) => {
            audit.ledger().not_covered(format!("Scenarios from a model: {why}"), []);
            return Ok(scenarios);
        }
    };
    if !beyond.is_empty() {
        audit.ledger().not_covered(
            format!(
                "Scenarios from a model, for {} beyond the first {MOST_OUTLINES}",
                count(beyond.len(), "page kind")
            ),
            [],
        );
    }
    let ask = |number: usize| {
        let outline = &new[number];
        async move { (number, generator::generate(model, outline, site).await) }
    };
    let mut answers = stream::iter(0..new.len()).map(ask).buffered(QUESTIONS_AT_ONCE);
    while let Some((number, answer)) = answers.next().await {
        audit.tester.report("Asking the model", number + 1, new.len(), site.scope.start());
        match answer {
            Ok((written, proposed)) => {
                let written = site.secrets.scrub(written);
                if site.settings.signs_in() {
                    files::prepare_output_folder(path_of(&new[number]).parent().expect("it is in a folder"))?;
                }
                files::write_json(&path_of(&new[number]), &written)?;
                let totals = &mut audit.ledger().generated;
                (totals.proposed, totals.valid) = (totals.proposed + proposed, totals.valid + written.len());
                scenarios.extend(written);
            }
            Err(error) => {
                give_up(audit, &new[number], format!("{}: {error}", model.name()));
                if error.is_lasting() {
                    break;
                }
            }
        }
    }
    Ok(scenarios)
}

/// A failure of the model is an entry of its own, and no fault of the site.
fn give_up(audit: &Audit, outline: &Outline, why: String) {
    let scenario =
        Scenario::at(&outline.place, Category::Functionality, format!("Scenarios from a model for {}", outline.place));
    let url = audit.site.scope.start().join(&outline.place).unwrap_or_else(|_| audit.site.scope.start().clone());
    let mut ledger = audit.ledger();
    ledger.not_covered(format!("Scenarios from a model: {why}"), [url.clone()]);
    let after_all = usize::MAX / 2 + ledger.scenarios.len();
    ledger.scenarios.insert(
        after_all,
        ScenarioResult {
            status: Outcome::Error,
            reason: Some(why),
            ..ScenarioResult::unjudged(&scenario, Author::Model, &url)
        },
    );
}
