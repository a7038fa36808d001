//! Takes a test's steps in a browser, each by the cheapest means that works: as learned, by the grammar, by the model.

use tokio::time::Instant;
use url::Url;

use super::grammar::{self, Claim, Intent};
use super::ground::{Found, View};
use super::learned::Occasion;
use super::log::Log;
use super::{Counsel, Instruction, Role, Test, forms};
use crate::model::{Action, Assertion, Check, Locator, Means, Move, Outcome, Phase, Step, Target, TestLine};
use crate::scenario::{Play, Stop};
use crate::text::pattern;

/// Why a means did not see a step through.
pub enum Halt {
    Stop(Stop),
    /// What it plainly names is not there, unless a model knows it by another name.
    Missing(String),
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
    pub(super) typed_into: Option<Locator>,
    /// Each action so far that may have changed something, with the page on which it began.
    pub(super) earlier: Vec<(String, View)>,
    /// Whether what the grammar has made of this step would be right on any later day.
    pub(super) is_repeatable: bool,
    /// Whether the page has gone quiet since the last action.
    is_calm: bool,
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
        let intents = intents_of(line);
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
        if line.role == Role::Exploration {
            return self.explore(line).await;
        }
        let is_expectation = expects(line);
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
        if matches!(halt, Halt::Unsure { .. }) && self.adds_nothing(at) {
            self.log.line().resolved_by = Some(Means::Grammar);
            return self.calm_down().await;
        }
        let missing = match (halt, self.counsel.absence()) {
            (Halt::Stop(stop), _) => {
                self.log.line().resolved_by = Some(Means::Grammar);
                return Err(stop);
            }
            (Halt::Missing(why), Some(_)) => return Err(Stop::Failed(why)),
            (Halt::Unsure { why, wording }, Some(absence)) => {
                let (why, wording) =
                    (self.log.line().miss.clone().unwrap_or(why), wording.unwrap_or(grammar::wording_for(&line.text)));
                return Err(Stop::Error(format!("{why}, and no model can be asked ({absence}). {wording}")));
            }
            (Halt::Missing(why), None) => Some(why),
            (Halt::Unsure { .. }, None) => None,
        };
        match (self.consult(at, stale.as_deref()).await, missing) {
            (Err(Stop::Error(trouble)), Some(why)) => return Err(Stop::Failed(format!("{why}; {trouble}"))),
            (outcome, _) => outcome?,
        }
        if !is_conditional(line) {
            self.log.learn(&occasion, Means::Model, stale, &self.play.site().secrets);
        }
        Ok(())
    }

    /// Whether a line only sums up what has just been proved, or waits for what the next expectation will prove.
    fn adds_nothing(&self, at: usize) -> bool {
        let lines = &self.test.instructions;
        let acts =
            |one: &Move| matches!(one, Move::Do(step) if !matches!(step.action, Action::Screenshot | Action::ScrollTo));
        let affirms = |line: &&TestLine| {
            line.status == Outcome::Passed
                && line.moves.iter().any(|one| matches!(one, Move::Expect(_)))
                && !pattern!(r"\b(?:not?|never|without|gone|hidden|absent|disappears?)\b|n't").is_match(&line.text)
        };
        let since_action = self.log.record.lines[..at].iter().rev().take_while(|line| !line.moves.iter().any(acts));
        let proved: String = since_action.filter(affirms).map(|line| format!("{} ", line.text)).collect();
        // A message of success is about the action that led to it.
        let action = self.earlier.last().filter(|_| pattern!("success|confirmation").is_match(&proved));
        let proved = format!("{proved}{}", action.map_or("", |(words, _)| words));
        let is_wait = pattern!("^wait (?:for|until) (?-i:[a-z ]+)$").is_match(&lines[at].text);
        let is_proof = |line: &Instruction| expects(line) && !pattern!(r"^wait|\breport\b").is_match(&line.text);
        grammar::only_sums_up(&lines[at].text, &proved) || (is_wait && lines[at + 1..].iter().any(is_proof))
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

    /// Takes a step without noting it.
    pub(super) async fn attempt(&mut self, step: &Step) -> Result<(), Stop> {
        let mut real = self.log.vault.reveal(step);
        if step.action == Action::Upload {
            real.value = Some(forms::file_to_upload(self.test, step.value.as_deref().unwrap_or_default())?.1);
        }
        self.is_calm = false;
        let kept_from = self.play.tab.record().left_for;
        self.play.act(&real).await?;
        match (step.action, &step.target) {
            (Action::Fill | Action::Clear, Some(Target::Described(field))) => {
                self.typed_into = Some(field.clone());
                self.last = Some(Found { locator: Some(field.clone()), kind: "text".into(), ..Found::default() });
            }
            (Action::Navigate | Action::Back | Action::Forward, _) => (self.typed_into, self.last) = (None, None),
            _ => {}
        }
        match self
            .play
            .tab
            .record()
            .left_for
            .filter(|url| step.action != Action::Navigate && kept_from.as_ref() != Some(url))
        {
            Some(url) => Err(Stop::Error(format!(
                "it leads to {url}, which is out of scope; pass --allowed-domains {}",
                url.authority()
            ))),
            None => Ok(()),
        }
    }

    pub(super) async fn act(&mut self, step: Step) -> Result<(), Stop> {
        let began = Instant::now();
        self.log.page = self.play.tab.record().url;
        let outcome = self.attempt(&step).await;
        self.log.note(Move::Do(self.log.vault.conceal(&step)), &outcome, began);
        outcome
    }

    pub(super) async fn act_on(
        &mut self,
        action: Action,
        element: Option<Locator>,
        value: Option<&str>,
    ) -> Result<(), Stop> {
        self.act(Step::new(action, element.map(Into::into), value)).await
    }

    /// The runner gives the verdict.
    pub(super) async fn expect(&mut self, assertion: Assertion) -> Result<(), Stop> {
        let began = Instant::now();
        let denies = matches!(
            assertion.check,
            Check::TextNotShown | Check::ElementHidden | Check::CountEquals | Check::CountLessThan
        );
        if denies || assertion.expected.as_ref().is_some_and(|pattern| pattern.contains("(?!")) {
            self.calm_down().await?;
        }
        let outcome = self.play.check(&self.log.vault.reveal(&assertion)).await;
        self.log.page = self.play.tab.record().url;
        self.log.note(Move::Expect(self.log.vault.conceal(&assertion)), &outcome, began);
        outcome
    }

    /// That something is missing, or is still there, means nothing while the page is changing.
    pub(super) async fn calm_down(&mut self) -> Result<(), Stop> {
        if std::mem::replace(&mut self.is_calm, true) { Ok(()) } else { self.play.calm_down().await }
    }

    /// An error page lacks everything, and so proves nothing, unless the test is about one.
    pub(super) fn require_a_page(&self) -> Result<(), Stop> {
        let is_meant = self.test.mentions(pattern!(
            r"\b[45]\d\d\b|not found|forbidden|denied|unauthori[sz]ed|server error|(?:does not|doesn't) exist"
        ));
        match self.play.status().filter(|status| matches!(status, 404 | 410 | 500..) && !is_meant) {
            Some(status) => Err(Stop::Failed(format!("the page came with HTTP {status}"))),
            None => Ok(()),
        }
    }

    fn require_no_server_error(&mut self) -> Result<(), Stop> {
        let expected = pattern!(
            r"\b(?:status|http|error|code|returns?|responds?|answers?|fails?)\b.{0,24}\b5(?:\d\d|xx)\b|\b5\d\d\b.{0,3}(?:error|status|page|response|internal)|server error"
        );
        let expects = |line: &Instruction| {
            line.role != Role::Aside
                && expected.is_match(&line.text)
                && !pattern!(r"\b(?:no|not|without|never|failure)\b|n't").is_match(&line.text)
        };
        let scope = &self.play.site().scope;
        let (total, broken) = self.play.tab.traced(|trace| {
            let mut blamed = trace.exchanges[self.excused..]
                .iter()
                .filter(|exchange| exchange.status >= Some(500) && scope.is_first_party(&exchange.url));
            (trace.exchanges.len(), blamed.next().cloned())
        });
        let Some(broken) = broken.filter(|_| !self.test.instructions.iter().any(expects)) else { return Ok(()) };
        self.excused = total;
        Err(Stop::Failed(format!(
            "{} {} gave HTTP {}",
            broken.method,
            scope.name_of(&broken.url),
            broken.status.unwrap_or_default()
        )))
    }

    /// After the last step: what it set off is waited for, and the notes' general demands are checked.
    async fn conclude(&mut self) -> Result<(), Stop> {
        let result = &self.log.result;
        if result.assertions.last().is_none_or(|last| last.asked.after != Some(result.steps.len())) {
            self.require_a_page()?;
        }
        let last_action =
            result.steps.iter().map(|done| done.asked.action).rfind(|action| *action != Action::Screenshot);
        if !self.is_calm && last_action != Some(Action::Navigate) {
            self.play.catch_up(true).await?;
        }
        let notes = self.test.instructions.iter().filter(|line| line.role == Role::Aside);
        for intent in notes
            .flat_map(|note| grammar::understand(&pattern!("^always ").replace(&note.text, ""), Role::Step))
            .flatten()
            .collect::<Vec<_>>()
        {
            if let Intent::Expect(Claim::Plain(assertion @ Assertion { expected: None, .. })) = intent {
                self.expect(assertion).await?;
            }
        }
        Ok(())
    }

    async fn picture(&mut self, at: usize, went_wrong: bool) {
        let (settings, line) = (self.play.site().settings.clone(), self.log.line());
        let is_asked = line.moves.iter().any(|one| matches!(one, Move::Do(step) if step.action == Action::Screenshot));
        let is_recorded = settings.record || settings.debug || settings.screenshot_every_step || self.test.wants_report;
        if is_asked
            || (is_recorded && line.resolved_by != Some(Means::Context))
            || (went_wrong && settings.screenshot_on_error)
        {
            line.screenshot = self.play.picture(&format!("step-{}", at + 1)).await;
        }
        if went_wrong && self.log.result.screenshot.is_none() {
            self.log.result.screenshot = self.log.line().screenshot.clone();
        }
    }

    pub(super) async fn show_overlay(&mut self) {
        if self.play.site().settings.headless {
            return;
        }
        let (spent, step) = (self.counsel.usage(), crate::text::shorten(&self.log.line().text, 200));
        let text =
            format!("Tester · {} tokens · ${:.4} · {step}", spent.input_tokens + spent.output_tokens, spent.cost);
        let args = (self.play.site().secrets.redact(&text), include_str!("scripts/overlay.css"));
        if let Ok(world) = self.play.tab.own_world().await {
            let _ = world.run::<()>(include_str!("scripts/overlay.js"), args).await;
        }
    }
}

/// Of the prose around the steps, only what is plainly an order is one.
pub fn intents_of(line: &Instruction) -> Option<Vec<Intent>> {
    let intents = grammar::understand(&line.text, line.role);
    let is_order = || {
        let starts = pattern!(
            r"^(?:always |first,? )?(?:go to|navigate|open|visit|log ?in|sign ?in|click|press|enter|type|fill|select|dismiss|close|accept|if) "
        );
        starts.is_match(&line.text)
            && !pattern!(r"\b(?:when|whenever|any|every|only|needed|required)\b").is_match(&line.text)
    };
    match line.role {
        Role::Aside => Some(
            intents.filter(|intents| intents == &[Intent::DismissBanner] || is_order()).unwrap_or(vec![Intent::Remark]),
        ),
        Role::Exploration => None,
        _ => intents,
    }
}

/// Whether a line only says what must be true.
pub fn expects(line: &Instruction) -> bool {
    match intents_of(line) {
        Some(intents) => intents.iter().all(|intent| matches!(intent, Intent::Expect(_))),
        None => line.role == Role::Expectation || grammar::is_expectation(&line.text),
    }
}

/// What such a step comes to is right only for the day.
pub fn is_conditional(line: &Instruction) -> bool {
    !expects(line)
        && pattern!(r"^(?:if|unless|in case)\b|\bif (?:it|there|present|needed|necessary|visible)\b")
            .is_match(&line.text)
}
