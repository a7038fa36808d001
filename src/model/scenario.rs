//! Scenarios, whoever wrote them.

use std::fmt;

use indexmap::IndexMap;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Category;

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
