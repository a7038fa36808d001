//! What came of running a scenario.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Assertion, Category, Move, Step, TestRecord};

/// Who wrote a scenario, which decides how far it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The user.
    Plan,
    /// The user, for `tester test`, so its writes are meant.
    Test,
    /// Our templates.
    Template,
    /// A language model.
    Model,
}

impl Author {
    pub(crate) fn is_the_user(self) -> bool {
        matches!(self, Self::Plan | Self::Test)
    }
}

/// How a scenario, a step or an assertion ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// As expected.
    Passed,
    /// It could not be judged, as when it needed a write that was held.
    #[default]
    Skipped,
    /// The tool or the model is at fault.
    Error,
    /// The site is at fault.
    Failed,
}

/// One run of one scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScenarioResult {
    /// Its title.
    pub name: String,
    /// What it exercises.
    pub category: Category,
    /// Its labels.
    pub tags: Vec<String>,
    /// Who wrote it.
    pub author: Author,
    /// The page that it began on.
    pub url: Url,
    /// Whether it began with the run's sign-in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub signed_in: bool,
    /// How it ended.
    pub status: Outcome,
    /// Why, unless it passed.
    pub reason: Option<String>,
    /// Whether it failed, and then passed alone.
    pub flaky: bool,
    /// Whether a model's guess did not come true, which a person should look at.
    pub review: bool,
    /// What it would have sent.
    pub held_writes: Vec<String>,
    /// How long it took.
    pub duration_ms: u64,
    /// Those that were begun.
    pub steps: Vec<Done<Step>>,
    /// Those that were checked.
    pub assertions: Vec<Done<Assertion>>,
    /// A PNG file of the page when it failed, relative to the results file.
    pub screenshot: Option<String>,
    /// If it was written in words, those, and how they were understood.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<TestRecord>,
}

impl ScenarioResult {
    /// Its steps and assertions in the order in which they came, each with the page that it was made on.
    pub fn moves(&self) -> impl Iterator<Item = (Move, Option<Url>)> {
        let steps = self.steps.iter().enumerate().map(|(at, done)| ((at, 1), Move::Do(done.asked.clone()), &done.page));
        let assertions = self.assertions.iter().map(|done| {
            let after = done.asked.after.unwrap_or(self.steps.len());
            ((after, 0), Move::Expect(Assertion { after: None, ..done.asked.clone() }), &done.page)
        });
        let mut moves: Vec<_> = steps.chain(assertions).collect();
        moves.sort_by_key(|(order, ..)| *order);
        moves.into_iter().map(|(_, made, page)| (made, page.clone()))
    }

    /// The message of the finding that it is when it fails.
    pub(crate) fn failure_message(&self) -> String {
        format!("Scenario failed: {}", self.name)
    }
}

/// A step or an assertion, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Done<T> {
    /// What was asked.
    #[serde(flatten)]
    pub asked: T,
    /// The page that it was made on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<Url>,
    /// How it ended.
    pub status: Outcome,
    /// What was there, and what was in the way.
    pub detail: Option<String>,
    /// How long it took.
    pub duration_ms: u64,
    /// A PNG file of the page afterwards, relative to the results file.
    pub screenshot: Option<String>,
}
