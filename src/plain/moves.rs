//! Makes one move of a test, an action or a check, and notes it.

use tokio::time::Instant;

use super::forms;
use super::ground::Found;
use super::session::Session;
use crate::model::{Action, Assertion, Check, Locator, Move, Step, Target};
use crate::scenario::Stop;

impl Session<'_> {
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
            (Action::Navigate | Action::Back | Action::Forward, _) => {
                (self.typed_into, self.last, self.last_seen) = (None, None, None)
            }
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

    /// Waits for all that the last action has set off. A page that has passed a check since has answered it, and needs
    /// no quiet period beyond its requests and timers.
    pub(super) async fn await_outcome(&mut self) -> Result<(), Stop> {
        let result = &self.log.result;
        match result.assertions.last().is_some_and(|last| last.asked.after == Some(result.steps.len())) {
            true if !self.is_calm => self.play.catch_up(true).await,
            _ => self.calm_down().await,
        }
    }

    /// That something is missing, or is still there, means nothing while the page is changing.
    pub(super) async fn calm_down(&mut self) -> Result<(), Stop> {
        if std::mem::replace(&mut self.is_calm, true) { Ok(()) } else { self.play.calm_down().await }
    }
}
