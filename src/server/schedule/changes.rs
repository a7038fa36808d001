//! Compares a scheduled run with the one before, and decides whether anyone need be told.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use url::Url;

use super::Schedule;
use crate::Result;
use crate::model::{PageStatus, Severity};
use crate::server::Hub;
use crate::server::db::Ending;
use crate::server::run::{Run, Status, Verdict};

/// Of each list. The report has the rest.
pub const MOST_LISTED: usize = 50;

/// What one run saw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    pub findings: Vec<SeenFinding>,
    /// By the name of the page.
    pub statuses: BTreeMap<String, PageStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenFinding {
    pub id: String,
    pub severity: Severity,
    pub message: String,
    pub approved: bool,
}

/// What a schedule knows from its earlier runs. It outlives their files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// What it knows says nothing of any other address.
    url: Option<Url>,
    /// By the last run that was completed.
    seen: Seen,
    verdict: Option<Verdict>,
    /// Why the last run could not be done, if it could not.
    error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    RunFailed,
    NewFinding,
    StatusChanged,
    Recovered,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// Why people are told. Empty if they are not.
    pub events: Vec<Event>,
    pub new_findings: Vec<SeenFinding>,
    pub gone_findings: Vec<SeenFinding>,
    pub statuses: Vec<StatusChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatusChange {
    pub page: String,
    pub before: PageStatus,
    pub after: PageStatus,
}

impl Memory {
    /// An outage is news once, and again only if its cause changes.
    fn fail(&mut self, error: Option<String>) -> Changes {
        let is_news = std::mem::replace(&mut self.error, error) != self.error;
        Changes { events: is_news.then_some(Event::RunFailed).into_iter().collect(), ..Changes::default() }
    }

    /// A finding that has grown more severe counts as new. One below `least` is listed, but is no reason to tell.
    fn complete(&mut self, seen: Seen, verdict: Option<Verdict>, least: Severity) -> Changes {
        let before: HashMap<_, _> = self.seen.findings.iter().map(|finding| (&finding.id, finding.severity)).collect();
        let now: HashSet<_> = seen.findings.iter().map(|finding| &finding.id).collect();
        let is_new = |finding: &&SeenFinding| !finding.approved && before.get(&finding.id) < Some(&finding.severity);
        let change = |(page, &after): (&String, &PageStatus)| {
            let before = *self.seen.statuses.get(page).filter(|before| **before != after)?;
            Some(StatusChange { page: page.clone(), before, after })
        };
        let gone = self.seen.findings.iter().filter(|finding| !now.contains(&finding.id));
        let statuses: Vec<_> = seen.statuses.iter().filter_map(change).take(MOST_LISTED).collect();
        let passes_again = (self.verdict, verdict) == (Some(Verdict::Failed), Some(Verdict::Passed));
        let events = [
            (Event::NewFinding, seen.findings.iter().filter(is_new).any(|finding| finding.severity >= least)),
            (Event::StatusChanged, !statuses.is_empty()),
            (Event::Recovered, passes_again || self.error.is_some()),
        ];
        let changes = Changes {
            events: events.into_iter().filter_map(|(event, happened)| happened.then_some(event)).collect(),
            new_findings: seen.findings.iter().filter(is_new).take(MOST_LISTED).cloned().collect(),
            gone_findings: gone.take(MOST_LISTED).cloned().collect(),
            statuses,
        };
        (self.seen, self.verdict, self.error) = (seen, verdict, None);
        changes
    }
}

impl Hub {
    /// Adds to the ending of a scheduled run what changed, and what its schedule is to remember.
    pub(in crate::server) async fn compare(&self, run: &Run, ending: &mut Ending, seen: Option<Seen>) -> Result<()> {
        let Some(name) = run.schedule.as_deref().filter(|_| ending.status != Status::Cancelled) else { return Ok(()) };
        let Some(stored) = self.db.schedule(name).await? else { return Ok(()) };
        let webhook = self.vault.unseal::<Schedule>(&stored.sealed)?.own.webhook;
        let url = Some(run.subject.url.clone());
        let memory = self.db.memory(name).await?.filter(|memory| memory.url == url);
        let mut memory = memory.unwrap_or(Memory { url, ..Memory::default() });
        let changes = match seen.filter(|_| ending.status == Status::Completed) {
            Some(seen) => {
                let least = webhook.as_ref().and_then(|webhook| webhook.min_severity);
                memory.complete(seen, ending.verdict, least.unwrap_or(Severity::Minor))
            }
            None => memory.fail(ending.remarks.error.clone()),
        };
        ending.notifies = webhook.is_some() && !changes.events.is_empty();
        (ending.remarks.changes, ending.memory) = (Some(changes), Some(memory));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Event::*;
    use super::*;
    use crate::model::Severity::*;

    fn complete(memory: &mut Memory, findings: &[(&str, Severity)], home: PageStatus) -> Vec<Event> {
        let finding = |&(id, severity): &(&str, _)| SeenFinding {
            id: id.into(),
            severity,
            message: id.into(),
            approved: id == "known",
        };
        let seen = Seen { findings: findings.iter().map(finding).collect(), statuses: [("/".into(), home)].into() };
        let fails = seen.findings.iter().any(|finding| finding.severity >= Serious && !finding.approved);
        memory.complete(seen, Some(if fails { Verdict::Failed } else { Verdict::Passed }), Moderate).events
    }

    #[test]
    fn only_what_changed_is_news() {
        let (memory, ok) = (&mut Memory::default(), PageStatus::Ok);
        assert_eq!(complete(memory, &[("a", Moderate)], ok), [NewFinding]);
        assert_eq!(complete(memory, &[("a", Moderate), ("slight", Minor), ("known", Critical)], ok), []);
        assert_eq!(complete(memory, &[("a", Serious)], PageStatus::Crashed), [NewFinding, StatusChanged]);
        assert_eq!(complete(memory, &[("a", Serious)], PageStatus::Crashed), []);
        assert_eq!(complete(memory, &[], ok), [StatusChanged, Recovered]);
    }

    #[test]
    fn an_outage_is_told_once_and_forgets_nothing() {
        let memory = &mut Memory::default();
        complete(memory, &[("a", Moderate)], PageStatus::Ok);
        let failures = ["down", "down", "locked out"].map(|why| memory.fail(Some(why.into())).events);
        assert_eq!(failures, [vec![RunFailed], vec![], vec![RunFailed]]);
        assert_eq!(complete(memory, &[("a", Moderate)], PageStatus::Ok), [Recovered]);
    }
}
