//! Takes a test's steps in a browser, each by the cheapest means that works: as learned, by the grammar, by the model.

use url::Url;

use super::grammar::{self, Intent, Thing};
use super::ground::{Found, View};
use super::learned::Occasion;
use super::log::Log;
use super::{Counsel, Instruction, Role, Test};
use crate::model::{Action, Locator, Means, Move, Outcome, Phase, Step, TestLine};
use crate::scenario::{Play, Stop};
use crate::text::pattern;

/// Why a means did not see a step through.
pub enum Halt {
    Stop(Stop),
    /// What it plainly names is not there, unless a model knows it by another name.
    Missing(String),
    /// Nothing fits its words, which may be only the writer's. It is missing if they have fitted before.
    Unmatched(String),
    /// It is for the next means.
    Unsure {
        why: String,
        wording: Option<&'static str>,
    },
}

impl Halt {
    pub fn unsure(why: impl Into<String>) -> Self {
        Self::Unsure { why: why.into(), wording: None }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

/// One test under way.
pub struct Session<'a> {
    pub play: Play<'a>,
    pub test: &'a Test,
    pub counsel: &'a Counsel,
    pub log: &'a mut Log,
    /// Where opening the site has led.
    pub(super) landing: Option<Url>,
    /// The element that "it" is.
    pub(super) last: Option<Found>,
    /// What "it" is if that was only seen, as some words.
    pub(super) last_seen: Option<Thing>,
    pub(super) typed_into: Option<Locator>,
    /// Each action so far that may have changed something, with the page on which it began.
    pub(super) earlier: Vec<(String, View)>,
    /// Whether what the grammar has made of this step would be right on any later day.
    pub(super) is_repeatable: bool,
    /// Whether the page has gone quiet since the last action.
    pub(super) is_calm: bool,
    /// How many of the browser's dialogs came before the last action.
    pub(super) earlier_dialogs: usize,
    /// Where in the result's steps an answer to a dialog is, that a later line asks for.
    pub(super) early_answer: Option<usize>,
    /// How many requests are past blame.
    pub(super) excused: usize,
}

impl<'a> Session<'a> {
    pub fn new(mut play: Play<'a>, test: &'a Test, counsel: &'a Counsel, log: &'a mut Log) -> Self {
        play.is_brisk = true;
        play.site().secrets.add(log.vault.values());
        let (landing, last, typed_into, early_answer, earlier) = (None, None, None, None, vec![]);
        Self {
            play,
            test,
            counsel,
            log,
            landing,
            last,
            last_seen: None,
            typed_into,
            earlier,
            early_answer,
            is_repeatable: false,
            is_calm: false,
            earlier_dialogs: 0,
            excused: 0,
        }
    }

    pub async fn run(&mut self) {
        self.play.holds_writes = self.test.explores();
        if let Err(error) = self.play.prepare().await {
            return self.log.end(Err(Stop::Error(error.to_string())));
        }
        self.play.holds_writes = false;
        let (lines, settings) = (&self.test.instructions, self.play.site().settings.clone());
        let last = lines.iter().rposition(|line| line.phase == Phase::Main && line.role != Role::Aside);
        for at in 0..lines.len() {
            if !self.log.is_due(at) {
                continue;
            }
            let outcome = async {
                self.log.begin(at, &settings).await?;
                self.take(at).await?;
                if Some(at) == last { self.conclude().await } else { Ok(()) }
            };
            let outcome = outcome.await;
            // It also explains whatever else went wrong.
            let outcome = self.require_no_server_error().and(outcome);
            self.picture(at, matches!(outcome, Err(Stop::Failed(_) | Stop::Error(_)))).await;
            self.log.end(outcome);
        }
        if self.log.result.steps.is_empty() {
            self.log.result.take_in(Outcome::Error, || "it has no step that does or checks anything".into());
        }
    }

    async fn take(&mut self, at: usize) -> Result<(), Stop> {
        let line = &self.test.instructions[at];
        let intents = line.intents();
        if intents.as_deref() == Some(&[Intent::Remark]) {
            self.log.line().resolved_by = Some(Means::Context);
            return Ok(());
        }
        let first = intents.iter().flatten().find(|intent| **intent != Intent::Remark);
        let leaves = matches!(first, Some(Intent::Home | Intent::Do(Step { action: Action::Navigate, .. })));
        if self.log.result.steps.is_empty() && !leaves {
            self.go_home().await?;
            self.log.line().moves.clear();
        }
        self.show_overlay().await;
        if self.only_sums_up(at) {
            self.log.line().resolved_by = Some(Means::Grammar);
            return Ok(());
        }
        if line.role == Role::Exploration {
            return self.explore(line).await;
        }
        let is_expectation = line.expects();
        let occasion = self.occasion(line, is_expectation, intents.as_deref()).await?;
        if !is_expectation {
            self.answer_ahead(at, intents.as_deref()).await?;
        }
        let stale = match self.replay(&occasion).await? {
            Ok(()) => return Ok(()),
            Err(stale) => stale,
        };
        self.is_repeatable = !is_expectation;
        let halt = match intents.filter(|_| self.log.line().moves.is_empty()) {
            None => Halt::unsure("the grammar does not know this wording"),
            Some(intents) => match self.follow(&intents, line).await {
                Err(halt) => halt,
                Ok(()) => {
                    self.log.line().resolved_by = Some(Means::Grammar);
                    self.settle_debts(stale.as_deref()).await?;
                    if self.is_repeatable
                        && self
                            .log
                            .line()
                            .moves
                            .iter()
                            .any(|one| matches!(one, Move::Do(step) if step.target.is_some()))
                    {
                        self.log.learn(&occasion, Means::Grammar, stale, &self.play.site().secrets);
                    }
                    return Ok(());
                }
            },
        };
        if matches!(halt, Halt::Unsure { .. } | Halt::Unmatched(_)) && self.only_waits(at) {
            self.log.line().resolved_by = Some(Means::Grammar);
            return self.calm_down().await;
        }
        let halt = match halt {
            Halt::Unmatched(why) if stale.is_some() => Halt::Missing(why),
            halt => halt,
        };
        let missing = match (halt, self.counsel.absence()) {
            (Halt::Stop(stop), _) => {
                self.log.line().resolved_by = Some(Means::Grammar);
                return Err(stop);
            }
            (Halt::Missing(why), Some(_)) => return Err(Stop::Failed(why)),
            (Halt::Unmatched(why), Some(absence)) => {
                let wording =
                    format!("If the page has other words for it, quote them. {}", grammar::wording_for(&line.text));
                return Err(self.not_understood(why, absence, &wording));
            }
            (Halt::Unsure { why, wording }, Some(absence)) => {
                return Err(self.not_understood(why, absence, wording.unwrap_or(grammar::wording_for(&line.text))));
            }
            (Halt::Missing(why), None) => Some(why),
            (Halt::Unsure { .. } | Halt::Unmatched(_), None) => None,
        };
        match (self.consult(at, stale.as_deref()).await, missing) {
            (Err(Stop::Error(trouble)), Some(why)) => return Err(Stop::Failed(format!("{why}; {trouble}"))),
            (outcome, _) => outcome?,
        }
        if !line.is_conditional() {
            self.log.learn(&occasion, Means::Model, stale, &self.play.site().secrets);
        }
        Ok(())
    }

    fn not_understood(&mut self, why: String, absence: &str, wording: &str) -> Stop {
        let why = self.log.line().miss.clone().unwrap_or(why);
        Stop::Error(format!("{why}, and no model can be asked ({absence}). {wording}"))
    }

    /// Whether a line only refers to what has been proved since the last action.
    fn only_sums_up(&self, at: usize) -> bool {
        let acts =
            |one: &Move| matches!(one, Move::Do(step) if !matches!(step.action, Action::Screenshot | Action::ScrollTo));
        let proves = |line: &&TestLine| {
            line.status == Outcome::Passed && line.moves.iter().any(|one| matches!(one, Move::Expect(_)))
        };
        let since_action = self.log.record.lines[..at].iter().rev().take_while(|line| !line.moves.iter().any(acts));
        let proved: Vec<_> = since_action.filter(proves).map(|line| &*line.text).collect();
        let actions: Vec<_> = self.earlier.iter().rev().take(3).map(|(words, _)| &**words).collect();
        grammar::only_sums_up(&self.test.instructions[at].text, &proved, &actions)
    }

    /// Whether a line only gives the page time to load, before a later one says what it must show.
    fn only_waits(&self, at: usize) -> bool {
        let is_proof = |line: &Instruction| line.expects() && !pattern!(r"^wait|\breport\b").is_match(&line.text);
        let lines = &self.test.instructions;
        grammar::waits_for_loading(&lines[at].text) && lines[at + 1..].iter().any(is_proof)
    }

    async fn occasion(
        &mut self,
        line: &Instruction,
        is_expectation: bool,
        intents: Option<&[Intent]>,
    ) -> Result<Occasion, Stop> {
        let step = line.text.clone();
        let is_idle = |intent: &Intent| {
            matches!(
                intent,
                Intent::Settle
                    | Intent::Do(Step {
                        action: Action::Screenshot | Action::Wait | Action::ScrollTo | Action::Reload,
                        ..
                    })
            )
        };
        if is_expectation || intents.is_some_and(|intents| intents.iter().all(is_idle)) {
            let (after, page) = self.earlier.last().map(|(action, view)| (action.clone(), view.route())).unzip();
            let page = page.filter(|page| !page.is_empty()).unwrap_or_else(|| self.log.result.url.path().into());
            return Ok(Occasion { step, page, after });
        }
        let view = if self.log.result.steps.is_empty() { View::default() } else { self.view().await? };
        let page = view.state();
        self.earlier.push((step.clone(), view));
        self.earlier_dialogs = self.play.tab.traced(|trace| trace.dialogs.len());
        Ok(Occasion { step, page, after: None })
    }
}
