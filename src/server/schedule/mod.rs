//! Schedules: what they say, and how they are changed.

pub mod changes;
pub mod clock;
pub mod files;
mod stored;
mod timing;
pub mod webhook;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::job::{Request, from_json};
use crate::settings::BasicAuth;
use crate::{Error, Result};
pub use stored::{ScheduleView, no_such_schedule, require_editable};
use timing::Timing;
use webhook::Webhook;

const OWN_KEYS: [&str; 5] = ["name", "cron", "timeZone", "paused", "webhook"];
/// What the job would show to a site. It is never returned.
const CREDENTIALS: [&str; 10] = [
    // A test may spell out a password.
    "/prompt",
    "/files",
    "/variables",
    "/config/credentials/username",
    "/config/credentials/email",
    "/config/credentials/password",
    "/config/credentials/mfaSecret",
    "/config/headers",
    "/config/header",
    "/config/basicAuth",
];
/// Nor are these. Whoever has a Slack address can post to it.
const OTHER_SECRETS: [&str; 4] = ["/config/apiKey", "/config/anthropicApiKey", "/webhook/url", "/webhook/secret"];
/// What decides where credentials go.
const DESTINATIONS: [&str; 8] = [
    "/url",
    "/prompt",
    "/files",
    "/journey",
    "/project",
    "/config/credentials/loginUrl",
    "/config/allowedDomains",
    "/config/insecure",
];

/// A job, and when to do it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Schedule {
    #[serde(flatten)]
    own: Own,
    #[serde(flatten)]
    job: Request,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Own {
    name: String,
    cron: String,
    #[serde(default = "utc")]
    time_zone: String,
    #[serde(default)]
    paused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    webhook: Option<Webhook>,
}

fn utc() -> String {
    "UTC".into()
}

impl Schedule {
    /// Reads the JSON that the API takes.
    pub fn from_json(json: Value) -> Result<Self> {
        let (own, mut job): (Map<_, _>, _) =
            from_json::<Map<_, _>>(json)?.into_iter().partition(|(key, _)| OWN_KEYS.contains(&&**key));
        move_password_out_of_url(&mut job);
        // First, since a misspelt key of the schedule's own is among these.
        let job = from_json(job.into()).map_err(|mut error| {
            if error.cause.contains("unknown field") && error.cause.ends_with("`tags`") {
                error.cause.extend(OWN_KEYS.map(|key| format!(", `{key}`")));
            }
            error
        })?;
        let schedule = Self { own: from_json(own.into())?, job };
        if !is_name(&schedule.own.name) {
            return Err(Error::new("the name is not 1 to 60 letters, digits, - and _", "Name it like nightly-shop."));
        }
        schedule.timing()?;
        Ok(schedule)
    }

    pub(super) fn name(&self) -> &str {
        &self.own.name
    }

    /// Applies a JSON merge patch. Stored credentials do not follow a job to another address.
    pub(super) fn patched(&self, patch: &Value) -> Result<Self> {
        let before = self.to_json();
        let mut after = before.clone();
        merge(&mut after, patch);
        let moves = DESTINATIONS.iter().any(|key| before.pointer(key) != after.pointer(key));
        let is_kept = |key: &&&str| after.pointer(key).is_some_and(|value| patch.pointer(key) != Some(value));
        // A test may take its address from a variable.
        let is_address = |value: &Value| value.as_str().is_some_and(|text| text.contains("://"));
        let mut variables = after["variables"].as_object().into_iter().flatten();
        let moves = moves
            || variables.any(|(name, now)| {
                let earlier = &before["variables"][name];
                earlier != now && (is_address(earlier) || is_address(now))
            });
        if let Some(key) = CREDENTIALS.iter().find(is_kept).filter(|_| moves) {
            return Err(Error::new(
                format!("the change would send the stored `{}` somewhere else", dotted(key)),
                "Give the credentials again with it, or set them to null.",
            ));
        }
        let patched = Self::from_json(after)?;
        if patched.name() != self.name() {
            return Err(Error::new("a schedule cannot be renamed", "Add another, and remove this one."));
        }
        Ok(patched)
    }

    fn timing(&self) -> Result<Timing> {
        Timing::new(&self.own.cron, &self.own.time_zone)
    }

    fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("plain data")
    }
}

fn is_name(name: &str) -> bool {
    (1..=60).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

fn dotted(pointer: &str) -> String {
    pointer[1..].replace('/', ".")
}

/// There it is hidden like any other.
fn move_password_out_of_url(job: &mut Map<String, Value>) {
    let Some(mut url) = job.get("url").and_then(|url| crate::site::parse_address(url.as_str()?.trim()).ok()) else {
        return;
    };
    if let Some(BasicAuth { user, password }) = BasicAuth::take_from(&mut url) {
        job["url"] = url.as_str().into();
        let config = job.entry("config").or_insert_with(|| Map::new().into());
        merge(config, &serde_json::json!({ "basicAuth": format!("{user}:{password}") }));
    }
}

/// RFC 7386: objects merge, null removes, and anything else replaces.
fn merge(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else { return *target = patch.clone() };
    let mut entries = if let Value::Object(entries) = target.take() { entries } else { Map::new() };
    for (key, change) in changes {
        match change {
            Value::Null => drop(entries.shift_remove(key)),
            change => merge(entries.entry(key).or_insert(Value::Null), change),
        }
    }
    *target = entries.into();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_credentials_do_not_follow_an_address_in_a_variable() {
        let variables = serde_json::json!({ "SITE": "https://a.test", "PASSWORD": "old" });
        let json = serde_json::json!({ "name": "a", "cron": "@daily", "url": "a.test", "prompt": "Open ${SITE}", "variables": variables });
        let patch = |name: &str, value: &str| {
            Schedule::from_json(json.clone()).unwrap().patched(&serde_json::json!({ "variables": { name: value } }))
        };
        assert!(patch("PASSWORD", "new").is_ok());
        assert!(patch("SITE", "https://b.test").err().unwrap().cause.contains("somewhere else"));
    }

    #[test]
    fn a_misspelt_key_is_named_beside_the_right_one() {
        let error = Schedule::from_json(serde_json::json!({ "name": "a", "crom": "@daily" })).err().unwrap().cause;
        assert!(error.contains("`crom`") && error.contains("`cron`"), "{error}");
    }

    #[test]
    fn any_schedule_is_taken_or_refused() {
        let audit = r#"{"name":"a","cron":"*/5 1-3,7 L * MON","timeZone":"Asia/Tokyo","url":"u:p@a.test:81","tags":["x"],
            "config":{"maxPages":3,"credentials":{"loginUrl":"/in"}},"webhook":{"url":"http://b.test"}}"#;
        let tests = r#"{"name":"a","cron":"@daily","url":"a.test","files":{"a/b.md":"x","c":{"base64":"AA=="}}}"#;
        for json in crate::mutation::of(&[audit, tests], 3000).filter_map(|text| serde_json::from_str(&text).ok()) {
            let Ok(schedule) = Schedule::from_json(json) else { continue };
            schedule.timing().unwrap().describe();
            drop(schedule.job.vet(&Default::default()).map(|job| job.hosts()));
            assert_eq!(schedule.patched(&serde_json::json!({})).unwrap().to_json(), schedule.to_json());
        }
    }
}
