//! Scenarios, whoever wrote them, and what came of running them.

use std::fmt;

use indexmap::IndexMap;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use url::Url;

use super::{Category, Move, TestRecord};

/// Steps to take in a browser, and what must be true afterwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scenario {
    /// Its title.
    pub name: String,
    /// What it exercises.
    #[serde(default = "functionality")]
    pub category: Category,
    /// Free labels.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Whether it starts without the run's sign-in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anonymous: bool,
    /// Whether its writes are held even with `--allow-writes`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    /// Unless the first is `navigate`, they begin on the start page.
    #[serde(default)]
    pub steps: Vec<Step>,
    /// Checked after the last step, unless they say otherwise.
    #[serde(default)]
    pub assertions: Vec<Assertion>,
}

fn functionality() -> Category {
    Category::Functionality
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "see `Action`")]
pub struct Step {
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(default, deserialize_with = "scalar", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["string", "number", "boolean", "null"]))]
    pub value: Option<String>,
    /// Where a `drag` ends, if its value is not a selector for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub onto: Option<Box<Target>>,
    /// What a `request` step sends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Box<ApiRequest>>,
}

impl Step {
    pub(crate) fn new(action: Action, target: Option<Target>, value: Option<&str>) -> Self {
        Self { action, target, value: value.map(Into::into), onto: None, request: None }
    }
}

/// A request of an API test. In any part, `${NAME}` is a secret and `{{name}}` is what a step has extracted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct ApiRequest {
    pub method: String,
    pub url: String,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// `user:password`, to be sent as HTTP basic authentication.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basic_auth: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}

/// What a step does. The manual lists the target and the value of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Action {
    Navigate,
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Fill,
    Clear,
    Select,
    PressKey,
    ScrollTo,
    Upload,
    Wait,
    Screenshot,
    Evaluate,
    Check,
    Uncheck,
    Drag,
    Back,
    Forward,
    Reload,
    Resize,
    AcceptDialog,
    DismissDialog,
    Download,
    SwitchTab,
    CloseTab,
    /// In API tests only.
    Request,
    /// In API tests only: the target is a path in the response, such as `body.user.id`, and the value names it.
    Extract,
}

/// One thing that must be true.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "see `Check`")]
pub struct Assertion {
    #[serde(rename = "type")]
    pub check: Check,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    #[serde(default, deserialize_with = "scalar", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["string", "number", "boolean", "null"]))]
    pub expected: Option<String>,
    /// How many steps come before it, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
}

impl Assertion {
    pub(crate) fn new(check: Check, target: Option<Target>, expected: Option<&str>) -> Self {
        Self { check, target, attribute: None, expected: expected.map(Into::into), after: None }
    }
}

/// The type of an assertion. The manual lists what each needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Check {
    ElementExists,
    ElementVisible,
    ElementNotExists,
    ElementHidden,
    TextContains,
    TextEquals,
    TextNotContains,
    TextMatches,
    UrlContains,
    UrlEquals,
    UrlMatches,
    TitleContains,
    TitleEquals,
    TitleMatches,
    AttributeEquals,
    ValueEquals,
    CountEquals,
    CountGreaterThan,
    CountLessThan,
    CookieExists,
    CookieEquals,
    NoConsoleErrors,
    NoNetworkErrors,
    ResponseOk,
    #[serde(rename = "no_4xx")]
    No4xx,
    #[serde(rename = "no_5xx")]
    No5xx,
    VisualMatch,
    #[serde(rename = "a11y_violations")]
    A11yViolations,
    PerformanceMetric,
    NoExceptions,
    Reacts,
    Rejected,
    NoKeyboardTrap,
    NoOverflow,
    NoLayoutShift,
    AccessDenied,
    NotSignedIn,
    NotFound,
    TextShown,
    TextNotShown,
    ElementChecked,
    ElementUnchecked,
    ElementEnabled,
    ElementDisabled,
    ValueContains,
    DialogContains,
    /// `expected` is a list such as `200, 201`.
    StatusIn,
    /// This and the next three are for API tests only. `attribute` is a path in the response; by default, its body.
    ResponseContains,
    ResponseNotContains,
    ResponseEquals,
    /// `expected` is the file or address of a JSON Schema, with a JSON pointer after a `#` if need be.
    ResponseSchema,
}

/// How to find an element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a CSS selector, or an object with role and name, label, text, testId, css or description"
)]
pub enum Target {
    /// A CSS selector.
    Css(String),
    /// What a user would look for.
    Described(Locator),
}

/// An element must fit every part that is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Locator {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// What it is inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<Locator>>,
    /// Which of several, from 0; -1 is the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<i32>,
    /// Whether words match only as a whole, hidden elements do not count, and an action needs exactly one match.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
    /// The element in words, for people, and for a model if the rest finds nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Css(css) => f.write_str(css),
            Self::Described(locator) => locator.fmt(f),
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, name, label, text, test_id, css, within, nth, description, .. } = self;
        if let Some(words) = description {
            return f.write_str(words);
        }
        let quoted = [name, label, text, test_id].into_iter().flatten().map(|words| format!("“{words}”"));
        let which = nth.map(|nth| if nth < 0 { "(the last)".into() } else { format!("(number {})", nth + 1) });
        let place = within.iter().map(|around| format!("in {around}"));
        f.write_str(
            &role.iter().chain(css).cloned().chain(quoted).chain(which).chain(place).collect::<Vec<_>>().join(" "),
        )
    }
}

impl From<Locator> for Target {
    fn from(locator: Locator) -> Self {
        Self::Described(locator)
    }
}

/// People write numbers and booleans without quotes.
fn scalar<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Array(_) | Value::Object(_) => Err(D::Error::custom("expected text or a number")),
        value => Ok(Some(value.to_string())),
    }
}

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
