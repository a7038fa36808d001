//! Takes the lines of an API test in turn.

use std::collections::HashMap;

use tokio::time::Instant;

use super::Script;
use super::lines::Line;
use super::response::Response;
use crate::http::Client;
use crate::model::{Action, Assertion, Check, Means, Move, Step};
use crate::plain::log::Log;
use crate::plain::variables::{name_in, try_replace};
use crate::plain::{Counsel, Test};
use crate::scenario::Stop;
use crate::scope::Scope;
use crate::secrets::Secrets;
use crate::settings::Settings;

/// One API test under way.
pub struct Call<'a> {
    pub test: &'a Test,
    pub script: &'a Script,
    pub settings: &'a Settings,
    pub counsel: &'a Counsel,
    pub secrets: &'a Secrets,
    pub log: &'a mut Log,
    pub client: Client,
    /// The hosts that the test names.
    pub scope: Scope,
    pub extracted: HashMap<String, String>,
    pub response: Option<Response>,
}

pub async fn run(
    test: &Test,
    settings: &Settings,
    counsel: &Counsel,
    secrets: &Secrets,
    log: &mut Log,
) -> crate::Result<()> {
    let script = test.api.as_ref().expect("it has been prepared");
    secrets.add(log.vault.values());
    let (client, mut scope) = (Client::new(&log.result.url, settings)?, Scope::new(log.result.url.clone(), settings));
    let written = script.lines.iter().filter_map(|line| {
        if let Line::Request(request) = line { log.vault.reveal(&request.url).parse().ok() } else { None }
    });
    test.addresses()
        .into_iter()
        .filter(|_| script.lines.contains(&Line::Prose))
        .chain(written)
        .for_each(|url| scope.admit(&url));
    let mut call = Call {
        test,
        script,
        settings,
        counsel,
        secrets,
        log,
        client,
        scope,
        extracted: HashMap::new(),
        response: None,
    };
    for at in 0..script.lines.len() {
        if call.log.is_due(at) {
            let outcome = async {
                call.log.begin(at, settings).await?;
                call.take(at).await
            };
            let outcome = outcome.await;
            call.log.end(outcome);
        }
    }
    if log.result.steps.is_empty() {
        log.result.take_in(crate::model::Outcome::Error, || "it sends no request".into());
    }
    Ok(())
}

/// What the first of some lines comes to, with those that belong to it.
pub fn moves_of(lines: &[Line]) -> Option<Move> {
    match lines.first()? {
        Line::Then(then) => Some(then.clone()),
        Line::Request(request) => {
            let mut request = request.clone();
            for line in lines[1..].iter().take_while(|line| matches!(line, Line::Body(_) | Line::Headers(_))) {
                match line {
                    Line::Body(body) => request.body = Some(body.clone()),
                    Line::Headers(headers) => request.headers.extend(headers.clone()),
                    _ => {}
                }
            }
            Some(Move::Do(Step { request: Some(request.into()), ..Step::new(Action::Request, None, None) }))
        }
        _ => None,
    }
}

impl Call<'_> {
    async fn take(&mut self, at: usize) -> Result<(), Stop> {
        let lines = &self.script.lines;
        self.log.line().resolved_by = Some(if lines[at] == Line::Setting { Means::Context } else { Means::Grammar });
        let owner = lines[..at].iter().rfind(|line| !matches!(line, Line::Body(_) | Line::Headers(_)));
        let later = lines[at + 1..].iter().take_while(|line| !matches!(line, Line::Request(_)));
        let later: Vec<_> = later.filter_map(|line| moves_of(std::slice::from_ref(line))).collect();
        match &lines[at] {
            Line::Body(_) | Line::Headers(_) if !matches!(owner, Some(Line::Request(_))) => {
                Err(Stop::Error("it must come straight after a line such as: Send POST request to /path".into()))
            }
            Line::Prose => self.take_prose(at, later).await,
            _ => self.make(moves_of(&lines[at..]).into_iter().collect(), later).await,
        }
    }

    /// `later` are the checks on the lines that follow.
    pub async fn make(&mut self, moves: Vec<Move>, later: Vec<Move>) -> Result<(), Stop> {
        for (at, next) in moves.iter().enumerate() {
            let (began, mut made) = (Instant::now(), next.clone());
            let outcome = match &mut made {
                Move::Do(Step { request: Some(request), .. }) => {
                    let checks = moves[at + 1..]
                        .iter()
                        .chain(&later)
                        .take_while(|one| !matches!(one, Move::Do(Step { request: Some(_), .. })));
                    let statuses = checks.filter_map(|one| {
                        if let Move::Expect(it @ Assertion { check: Check::StatusIn, .. }) = one {
                            it.expected.clone()
                        } else {
                            None
                        }
                    });
                    let statuses: String = statuses.collect();
                    self.complete(request);
                    self.send(request, &statuses).await
                }
                Move::Do(step) => self.extract(step),
                Move::Expect(assertion) => self.check(assertion).await,
            };
            self.log.note(made, &outcome, began);
            outcome?;
        }
        Ok(())
    }

    /// Puts in the secrets and what was extracted, each escaped for where it goes.
    pub fn fill(&self, text: &str, escape: impl Fn(&str) -> String) -> Result<String, Stop> {
        let value = |found: &regex::Captures| {
            let name = name_in(found);
            let value = self.extracted.get(name).map(String::as_str).or(self.log.vault.get(name));
            let value = value.ok_or(format!("{} has no value; extract it first, or write @var {name}=…", &found[0]))?;
            Ok(if found.get_match().start() == 0 { value.into() } else { escape(value) })
        };
        try_replace(text, value).map_err(Stop::Error)
    }
}
