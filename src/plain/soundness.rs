//! What every test demands of the site, whether it says so or not.

use super::grammar::{self, Claim, Intent};
use super::session::Session;
use super::{Instruction, Role};
use crate::model::{Action, Assertion};
use crate::scenario::Stop;
use crate::text::pattern;

impl Session<'_> {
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

    pub(super) fn require_no_server_error(&mut self) -> Result<(), Stop> {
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
    pub(super) async fn conclude(&mut self) -> Result<(), Stop> {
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
}
