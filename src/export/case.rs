//! What is exported: moves that came true in a run, whatever kind of run it was.

use std::collections::VecDeque;

use url::Url;

use crate::model::{
    Action, Assertion, Author, Check, JourneyReport, Locator, Means, Move, Outcome, PageStatus, Results,
    ScenarioResult, Step,
};
use crate::{Error, Result};

/// One test to write.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name.
    pub title: String,
    /// Its labels.
    pub tags: Vec<String>,
    pub(super) site: Url,
    pub(super) items: Vec<Item>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "most are moves")]
pub(super) enum Item {
    Comment(String),
    /// `on` is the page that it was made on, if that is known. In a template, `${NAME}` is a secret.
    Move {
        made: Move,
        on: Option<Url>,
        is_template: bool,
    },
    /// One of `scripts/checks.js`, with its arguments.
    Check(&'static str, Vec<String>),
    /// Starts from the sign-in that `tester login` saved.
    SavedSignIn,
}

impl Item {
    pub fn step(action: Action, value: &str) -> Self {
        Self::Move { made: Move::Do(Step::new(action, None, Some(value))), on: None, is_template: false }
    }

    pub fn expect(check: Check, target: Option<Locator>, expected: Option<&str>, on: &Url) -> Self {
        let made = Move::Expect(Assertion::new(check, target.map(Into::into), expected));
        Self::Move { made, on: Some(on.clone()), is_template: false }
    }
}

impl Case {
    /// A scenario or a test of a run. It must have passed.
    pub fn of_scenario(results: &Results, scenario: &ScenarioResult) -> Result<Self> {
        if scenario.status != Outcome::Passed {
            return Err(Error::new(format!("“{}” did not pass", scenario.name), "Only what passed is exported."));
        }
        Self::replaying(results, scenario)
    }

    pub(super) fn replaying(results: &Results, scenario: &ScenarioResult) -> Result<Self> {
        if let Some(write) = scenario.held_writes.first() {
            return Err(Error::new(
                format!("“{}” would really write: in the run, it {write}", scenario.name),
                "If that is what you want, run it with --allow-writes and export that run.",
            ));
        }
        let mut items = signing_in(results.sign_in.as_deref().filter(|_| scenario.signed_in));
        let first = scenario.steps.first().map(|done| done.asked.action);
        if !matches!(first, Some(Action::Navigate | Action::Request)) {
            items.push(Item::step(Action::Navigate, scenario.url.as_str()));
        }
        items.extend(moves_of(scenario));
        Ok(Self { title: scenario.name.clone(), tags: scenario.tags.clone(), site: scenario.url.clone(), items })
    }

    /// One case for each role of a journey. The journey must have passed.
    pub fn of_journey(report: &JourneyReport) -> Result<Vec<Self>> {
        if report.failed() || !report.complete {
            return Err(Error::new(
                format!("the journey “{}” did not pass", report.title),
                "Only what passed is exported. Give `expect` to the links whose status is meant.",
            ));
        }
        let walk = |role: &String| {
            let mut items = signing_in(report.sign_in.get(role).map(Vec::as_slice));
            for stop in report.findings.iter().filter(|stop| stop.role == *role) {
                let link = report.base_url.join(&stop.href).unwrap_or_else(|_| stop.url.clone());
                let expect = |check, target| Item::expect(check, target, None, &stop.url);
                items.extend([Item::Comment(stop.page.clone()), Item::step(Action::Navigate, link.as_str())]);
                if !stop.h1.is_empty() {
                    let heading =
                        Locator { css: Some("h1".into()), description: Some("heading".into()), ..Locator::default() };
                    items.push(Item::expect(
                        Check::TextShown,
                        Some(heading),
                        Some(stop.h1.trim_end_matches('…')),
                        &stop.url,
                    ));
                }
                items.extend(match stop.status {
                    PageStatus::Ok | PageStatus::Empty => vec![Item::Check("works", vec![])],
                    PageStatus::Gated if stop.h1.is_empty() => vec![expect(Check::AccessDenied, None)],
                    _ => vec![],
                });
            }
            let title =
                if report.roles.len() > 1 { format!("{} as {role}", report.title) } else { report.title.clone() };
            Self { title, tags: vec!["journey".into()], site: report.base_url.clone(), items }
        };
        Ok(report.roles.iter().map(walk).collect())
    }

    pub(super) fn is_api(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Move { made: Move::Do(Step { request: Some(_), .. }), .. }))
    }
}

pub(super) fn signing_in(moves: Option<&[Move]>) -> Vec<Item> {
    let page = Url::parse("file:///sign-in").ok();
    let replay = |made: &Move| Item::Move { made: made.clone(), on: page.clone(), is_template: true };
    match moves {
        None => vec![],
        Some([]) => vec![Item::SavedSignIn],
        Some(moves) => [Item::Comment("Sign in".into())].into_iter().chain(moves.iter().map(replay)).collect(),
    }
}

/// The moves, under the lines of the test that led to them.
fn moves_of(scenario: &ScenarioResult) -> Vec<Item> {
    let is_template = scenario.author == Author::Test;
    let mut moves: VecDeque<_> = scenario.moves().map(|(made, on)| Item::Move { made, on, is_template }).collect();

    let mut items = vec![];
    for line in scenario.test.iter().flat_map(|test| &test.lines) {
        // Opening the site, for one, belongs to no line.
        let is_first = |item: &Item| matches!(item, Item::Move { made, .. } if line.moves.first() == Some(made));
        items.extend(moves.drain(..moves.iter().position(is_first).unwrap_or(0)));
        match line.resolved_by {
            Some(Means::Opinion) => {
                items.push(Item::Comment(format!("Not checked, as only a model can: {}", line.text)))
            }
            _ if !line.moves.is_empty() => items.push(Item::Comment(line.text.clone())),
            _ => {}
        }
        items.extend(moves.drain(..line.moves.len().min(moves.len())));
    }
    items.extend(moves);
    items
}
