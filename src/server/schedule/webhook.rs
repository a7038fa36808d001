//! Tells a schedule's webhook what changed, at least once.

use std::time::Duration;

use aws_lc_rs::hmac;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use url::Url;

use super::Schedule;
use super::changes::{Changes, Event, MOST_LISTED};
use crate::model::Severity;
use crate::server::network::{Gate, Policy};
use crate::server::run::{Delivery, Run};
use crate::server::{App, log};
use crate::text::{count, hex, shorten, squeeze};
use crate::{Error, Result};

/// The waits between them grow fourfold from 2 seconds, which spans half a day.
const MOST_TRIES: i64 = 9;
const PATIENCE: Duration = Duration::from_secs(10);
const MOST_LINES: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Webhook {
    url: Url,
    /// What the body is signed with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    /// The least severity of a new finding that is worth a message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_severity: Option<Severity>,
}

#[derive(Serialize)]
struct Message<'a> {
    /// All that Slack and its likes read.
    text: String,
    events: &'a [Event],
    link: &'a str,
    run: &'a Run,
}

impl Webhook {
    pub fn vet(&self, policy: &Policy) -> Result<()> {
        if !crate::scope::is_web(&self.url) {
            return Err(Error::new("the webhook is not an http or https address", "Correct `webhook.url`."));
        }
        policy.check_url(&self.url)
    }

    async fn send(&self, run: &Run, app: &App) -> Result<()> {
        let changes = run.remarks.changes.clone().unwrap_or_default();
        let link = app.link_to(run.id);
        let message = Message { text: text(run, &changes, &link), events: &changes.events, link: &link, run };
        let body = serde_json::to_string(&message).expect("plain data");

        let gate = Gate::open(app.policy.clone(), None).await?;
        let failed = |error: reqwest::Error| {
            let cause = crate::http::FetchError::from(error.without_url()).to_string();
            gate.refusals().pop().unwrap_or(Error::new(cause, "Check `webhook.url`."))
        };
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE);
        let client = reqwest::Proxy::all(crate::settings::Proxy::socks(gate.address).url)
            .and_then(|gate| client.proxy(gate).build());
        let time = Timestamp::now().as_second();
        let mut request = (client.map_err(failed)?.post(self.url.clone()))
            .header("Content-Type", "application/json")
            .header("X-Tester-Delivery", run.id.to_string())
            .header("X-Tester-Timestamp", time);
        if let Some(secret) = &self.secret {
            let signature =
                hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), format!("{time}.{body}").as_bytes());
            request = request.header("X-Tester-Signature", format!("sha256={}", hex(signature.as_ref())));
        }
        match request.body(body).send().await.map_err(failed)?.status() {
            status if status.is_success() => Ok(()),
            status => Err(Error::new(format!("it answered {status}"), "Check `webhook.url`.")),
        }
    }
}

pub(in crate::server) async fn deliver_due(app: &App) -> Result<()> {
    let due = app.hub.db.take_due_webhooks(Timestamp::now() + PATIENCE * 3).await?;
    futures_util::future::join_all(due.iter().map(|(run, tries)| deliver(app, run, *tries))).await.into_iter().collect()
}

async fn deliver(app: &App, run: &Run, tries: i64) -> Result<()> {
    let stored = app.hub.db.schedule(run.schedule.as_deref().unwrap_or_default()).await?;
    let schedule = stored.map(|stored| app.hub.vault.unseal::<Schedule>(&stored.sealed)).transpose()?;
    let Some(webhook) = schedule.and_then(|schedule| schedule.own.webhook) else {
        return app.hub.db.note_webhook(run.id, Delivery::Abandoned, None).await;
    };
    let sent = webhook
        .send(run, app)
        .await
        .inspect_err(|error| log(&format!("run {}: the webhook failed: {}", run.id, error.cause)));
    let (state, due) = match sent {
        Ok(()) => (Delivery::Delivered, None),
        Err(_) if tries >= MOST_TRIES => (Delivery::Abandoned, None),
        Err(_) => (Delivery::Pending, Some(Timestamp::now() + SignedDuration::from_secs(1 << (2 * tries - 1)))),
    };
    app.hub.db.note_webhook(run.id, state, due).await
}

fn text(run: &Run, changes: &Changes, link: &str) -> String {
    let headline = |event: &Event| match event {
        Event::RunFailed => "the run could not be done".into(),
        Event::NewFinding => listed(changes.new_findings.len(), "new finding"),
        Event::StatusChanged => listed(changes.statuses.len(), "changed status"),
        Event::Recovered => "recovered".into(),
    };
    let headline: Vec<_> = changes.events.iter().map(headline).collect();
    let statuses =
        changes.statuses.iter().map(|page| format!("{} was {} and is now {}", page.page, page.before, page.after));
    let findings = changes.new_findings.iter().map(|finding| format!("{}: {}", finding.severity, finding.message));
    let all: Vec<_> = run.remarks.error.iter().cloned().chain(statuses).chain(findings).collect();
    let more = (all.len() > MOST_LINES).then(|| "and more".to_owned());
    let lines: String = all.iter().take(MOST_LINES).chain(&more).map(|line| format!("• {}\n", inert(line))).collect();
    let schedule = run.schedule.as_deref().unwrap_or_default();
    format!("{schedule} ({}): {}\n{lines}{link}", inert(&run.subject.site), headline.join(", "))
}

/// A list that is full may have been cut.
fn listed(number: usize, noun: &str) -> String {
    format!("{}{}", if number == MOST_LISTED { "at least " } else { "" }, count(number, noun))
}

/// A site's words must not become a mention or a link in a chat.
fn inert(text: &str) -> String {
    shorten(&squeeze(text), 300)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('@', "@\u{200b}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_site_cannot_ping_a_channel() {
        assert_eq!(super::inert("<!channel>\n& @all"), "&lt;!channel&gt; &amp; @\u{200b}all");
    }

    #[test]
    fn a_cut_list_is_not_given_as_the_total() {
        assert_eq!([2, 50].map(|number| super::listed(number, "page")), ["2 pages", "at least 50 pages"]);
    }
}
