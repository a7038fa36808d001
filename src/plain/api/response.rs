//! Reads and judges the last response of an API test.

use std::collections::HashMap;

use serde_json::Value;

use super::lines::in_json;
use super::run::Call;
use super::schema;
use crate::model::{Assertion, Check, Step};
use crate::plain::variables::is_secret_name;
use crate::scenario::{Stop, verdict};
use crate::text::{shorten, squeeze};

pub struct Response {
    pub request: String,
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Call<'_> {
    pub fn excerpt(&self, text: &str) -> String {
        shorten(&squeeze(&self.secrets.redact(text)), 200)
    }

    fn response(&self) -> Result<&Response, Stop> {
        self.response.as_ref().ok_or(Stop::Error("no request has been sent before it".into()))
    }

    /// The part of the response at a path such as `body.items[0].id` or `headers.location`.
    fn part(&self, path: &str) -> Result<String, Stop> {
        let response = self.response()?;
        let keys: Vec<_> = path.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect();
        let found = match (&*keys.first().unwrap_or(&"body").to_lowercase(), keys.get(1..).unwrap_or_default()) {
            ("status", _) => Some(response.status.to_string()),
            ("header" | "headers", name) => response.headers.get(&name.join(".").to_lowercase()).cloned(),
            (_, []) => Some(response.body.clone()),
            (_, keys) => {
                let step = |value: Value, key: &&str| match &value {
                    Value::Array(items) if *key == "length" => Some(items.len().into()),
                    Value::Array(items) => items.get(key.parse::<usize>().ok()?).cloned(),
                    _ => value.get(key).cloned(),
                };
                let value = serde_json::from_str(&response.body).ok().and_then(|body| keys.iter().try_fold(body, step));
                value.map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into))
            }
        };
        found.ok_or_else(|| {
            Stop::Failed(format!(
                "the response to {} has no {path}: {}",
                response.request,
                self.excerpt(&response.body)
            ))
        })
    }

    pub fn extract(&mut self, step: &Step) -> Result<(), Stop> {
        let (path, name) =
            (step.target.as_ref().map(ToString::to_string).unwrap_or_default(), step.value.clone().unwrap_or_default());
        let value =
            Some(self.part(&path)?).filter(|value| value != "null").ok_or(Stop::Failed(format!("{path} is null")))?;
        self.secrets.add((is_secret_name(&name) || is_secret_name(&path)).then_some(&*value));
        self.extracted.insert(name, value);
        Ok(())
    }

    pub async fn check(&self, assertion: &Assertion) -> Result<(), Stop> {
        let (expected, path) = (
            self.fill(assertion.expected.as_deref().unwrap_or_default(), str::to_owned)?,
            assertion.attribute.as_deref().unwrap_or("body"),
        );
        let found = self.part(path)?;
        // A server may escape what it need not, and space its JSON as it likes.
        let json = serde_json::from_str::<Value>(&found).ok();
        let forms =
            json.iter().flat_map(|json| [json.to_string(), squeeze(&format!("{json:#}"))]).chain([found.clone()]);
        let contains = forms.into_iter().any(|form| form.contains(&expected) || form.contains(&in_json(&expected)));
        let it_is = format!("it is “{}”", self.excerpt(&found));
        let judged = match assertion.check {
            Check::StatusIn => {
                let status = self.response()?.status.to_string();
                verdict(
                    expected.split(',').any(|allowed| allowed.trim() == status),
                    format!("the status {expected}"),
                    format!("it is {status}: {}", self.excerpt(&found)),
                )
            }
            Check::ResponseContains => {
                verdict(contains && !expected.is_empty(), format!("{path} to contain “{expected}”"), it_is)
            }
            Check::ResponseNotContains => verdict(!contains, format!("{path} to lack “{expected}”"), it_is),
            Check::ResponseEquals => verdict(
                found == expected || (json.is_some() && json == serde_json::from_str(&expected).ok()),
                format!("{path} to be “{expected}”"),
                it_is,
            ),
            Check::ResponseSchema => {
                let source = expected.split('#').next().unwrap_or_default();
                let document = self.script.documents.get(source, self.settings).await;
                let document = document.map_err(|error| Stop::Error(error.cause))?;
                let body = json.ok_or(Stop::Failed(format!("expected JSON, but {it_is}")))?;
                schema::check(&document, &expected, &body, &self.settings.confinement).map_err(Stop::Error)?
            }
            other => return Err(Stop::Error(format!("{other} needs a browser"))),
        };
        judged.map_err(Stop::Failed)
    }
}
