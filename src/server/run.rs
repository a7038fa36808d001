//! A job as the database and the API know it, from the moment that it is accepted.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;
use uuid::Uuid;

use super::schedule::changes::Changes;
use super::tags::Tags;
use crate::model::{Outcome, named_as_in_json};
use crate::store;

named_as_in_json!(Kind, Status, Verdict, Delivery);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Audit,
    Discover,
    Journey,
    Test,
}

impl Kind {
    /// One for each name of a file.
    pub const ALL: [Self; 3] = [Self::Audit, Self::Journey, Self::Discover];

    /// The name of its JSON file, as the command line writes it.
    pub fn file(self) -> &'static str {
        match self {
            Self::Audit | Self::Test => store::RESULTS,
            Self::Discover => store::SITE_MAP,
            Self::Journey => store::JOURNEY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    /// It was done, whatever it found.
    Completed,
    /// It could not be done.
    Failed,
    Cancelled,
}

impl Status {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// What a completed run says of the site.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
}

/// What became of a run's webhook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Pending,
    Delivered,
    Abandoned,
}

/// What a job is about. Nothing in it is secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub kind: Kind,
    pub url: Url,
    /// What its trends and baselines are kept under: the `name` setting, or else the host and port.
    pub site: String,
    pub tags: Tags,
}

impl Subject {
    pub fn new(kind: Kind, mut url: Url, name: Option<&str>, tags: Tags) -> Self {
        crate::settings::BasicAuth::take_from(&mut url);
        let name = name.map(crate::text::slug).filter(|name| !name.is_empty());
        Self { kind, site: name.unwrap_or_else(|| url.authority().into()), url, tags }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(rename = "testId")]
    pub id: Uuid,
    #[serde(flatten)]
    pub subject: Subject,
    pub schedule: Option<String>,
    pub status: Status,
    /// From 0 to 100.
    pub progress: i64,
    pub stage: Option<String>,
    /// How many times a worker has taken it.
    pub attempts: i64,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    pub duration_ms: Option<i64>,
    pub verdict: Option<Verdict>,
    #[serde(flatten)]
    pub remarks: Remarks,
    pub webhook: Option<Delivery>,
    /// The attempt whose files are its results, until they expire.
    #[serde(rename = "hasResults", serialize_with = "is_some")]
    pub files: Option<Uuid>,
}

/// What is said of a run once it has ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    pub figures: Option<Figures>,
    /// How it differs from its schedule's run before.
    pub changes: Option<Changes>,
    /// Why it could not be done.
    pub error: Option<String>,
    /// What the policy kept it from.
    pub refused: Vec<String>,
}

/// The few numbers that lists and trends show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Figures {
    /// Of a journey, the percentage of pages that passed.
    pub score: Option<u8>,
    pub pages: usize,
    pub findings: usize,
    pub visual_changes: usize,
    /// The vitals are the medians of the pages.
    pub lcp: Option<f64>,
    pub tbt: Option<f64>,
    pub cls: Option<f64>,
}

/// One scenario of a run, with tags that can be edited.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub status: Outcome,
    pub tags: Tags,
}

/// What only the page of one run needs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Details {
    /// As in the results, whose shape depends on the kind.
    pub summary: Option<Box<serde_json::value::RawValue>>,
    pub tests: Vec<Test>,
}

fn is_some<S: serde::Serializer>(files: &Option<Uuid>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bool(files.is_some())
}
