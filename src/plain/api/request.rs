//! Sends an API test's requests.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use super::Auth;
use super::lines::{in_json, is_json};
use super::response::Response;
use super::run::Call;
use crate::browser::Exchange;
use crate::model::ApiRequest;
use crate::scenario::Stop;
use crate::secrets::Secrets;
use crate::text::pattern;

const MOST_REDIRECTS: usize = 10;
pub const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

impl Call<'_> {
    /// Adds what the test's settings say.
    pub fn complete(&self, request: &mut ApiRequest) {
        if !pattern!(r"^(?:https?://|\$\{|\{\{)").is_match(&request.url) {
            request.url = format!(
                "{}/{}",
                self.log.result.url.as_str().trim_end_matches('/'),
                request.url.trim_start_matches('/')
            );
        }
        let has = |request: &ApiRequest, name: &str| request.headers.keys().any(|own| own.eq_ignore_ascii_case(name));
        match self.script.auth.as_ref().filter(|_| !has(request, "authorization")) {
            // A token that is yet to be extracted is not sent.
            Some(Auth::Bearer(token)) if self.fill(token, str::to_owned).is_ok() => {
                _ = request.headers.insert("Authorization".into(), format!("Bearer {token}"))
            }
            Some(Auth::Basic(pair)) => request.basic_auth = Some(pair.clone()),
            _ => {}
        }
        if let Some(body) = request.body.as_deref().filter(|_| !has(request, "content-type")) {
            let kind = if is_json(body) {
                "application/json"
            } else if pattern!(r"^[^\s=]+=\S*$").is_match(body) {
                "application/x-www-form-urlencoded"
            } else {
                "text/plain"
            };
            request.headers.insert("Content-Type".into(), kind.into());
        }
    }

    /// `expected` lists the statuses that later lines allow.
    pub async fn send(&mut self, request: &ApiRequest, expected: &str) -> Result<(), Stop> {
        let escaped = |value: &str| utf8_percent_encode(value, IN_ADDRESS).to_string();
        let address = self.fill(&request.url, escaped)?;
        let mut url = self
            .log
            .result
            .url
            .join(&address)
            .map_err(|error| Stop::Error(format!("{address} is not an address: {error}")))?;
        let mut own = request
            .headers
            .iter()
            .map(|(name, value)| Ok((name.clone(), self.fill(value, str::to_owned)?)))
            .collect::<Result<Vec<_>, Stop>>()?;
        if let Some(pair) = &request.basic_auth {
            own.push((
                "Authorization".into(),
                format!("Basic {}", BASE64_STANDARD.encode(self.fill(pair, str::to_owned)?)),
            ));
        }
        let is_form = own.iter().any(|(_, value)| value.contains("urlencoded"));
        let escape = |body: &str, value: &str| {
            if is_json(body) {
                in_json(value)
            } else if is_form {
                escaped(value)
            } else {
                value.into()
            }
        };
        let mut body = request.body.as_deref().map(|body| self.fill(body, |value| escape(body, value))).transpose()?;
        let (mut method, origin) = (&*request.method, url.origin());
        for _ in 0..=MOST_REDIRECTS {
            if !self.scope.contains(&url) {
                return Err(Stop::Error(format!("{url} is out of scope; pass --allowed-domains {}", url.authority())));
            }
            own.retain(|_| url.origin() == origin);
            let common = self
                .scope
                .headers_for(&url)
                .iter()
                .filter(|header| !own.iter().any(|(name, _)| name.eq_ignore_ascii_case(&header.name)));
            let headers: Vec<_> =
                common.map(|header| (header.name.clone(), header.value.clone())).chain(own.clone()).collect();
            let next = self.exchange(method, &url, headers, body.clone()).await?;
            let Response { status, request, body: said, .. } = self.response.as_ref().expect("one has just come");
            match next.filter(|_| !pattern!(r"\b3\d\d").is_match(expected)) {
                Some(next) if matches!(status, 307 | 308) => url = next,
                Some(next) => (url, method, body) = (next, "GET", None),
                None if *status >= 400 && expected.is_empty() => {
                    return Err(Stop::Failed(format!(
                        "{request} gave HTTP {status}, which no line expects: {}",
                        self.excerpt(said)
                    )));
                }
                None => return Ok(()),
            }
        }
        Err(Stop::Failed("it redirects in a loop".into()))
    }

    /// Returns where the response redirects to.
    async fn exchange(
        &mut self,
        method: &str,
        url: &Url,
        headers: Vec<(String, String)>,
        body: Option<String>,
    ) -> Result<Option<Url>, Stop> {
        let (began, request) = (Timestamp::now(), format!("{method} {}", self.scope.name_of(url)));
        let unanswered = |error| Stop::Error(format!("{method} {url} got no answer: {error}"));
        let response = self.client.exchange(method, url, &headers, body).await.map_err(unanswered)?;
        let (status, next, received) = (response.status(), response.redirect(), response.headers());
        let body = response.text().await.map_err(unanswered)?;
        learn_secrets(&serde_json::from_str(&body).unwrap_or_default(), self.secrets);
        let (method, url, sent_headers, ended) =
            (method.into(), url.clone(), headers.into_iter().collect(), Some(Timestamp::now()));
        self.log.exchanges.push(Exchange {
            method,
            url,
            sent_headers,
            status: Some(status),
            headers: received.clone(),
            bytes: body.len() as u64,
            began,
            ended,
        });
        self.response = Some(Response { request, status, headers: received, body });
        Ok(next)
    }
}

/// A token in a response must not reach a report through a message about it.
fn learn_secrets(value: &Value, secrets: &Secrets) {
    match value {
        Value::Array(items) => items.iter().take(20).for_each(|item| learn_secrets(item, secrets)),
        Value::Object(entries) => entries.iter().for_each(|(key, value)| match value.as_str() {
            Some(text) => secrets.add(
                (text.len() >= 8 && pattern!("token$|secret|password$|api_?key|jwt").is_match(key)).then_some(text),
            ),
            None => learn_secrets(value, secrets),
        }),
        _ => {}
    }
}
