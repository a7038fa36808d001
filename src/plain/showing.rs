//! Lets people watch a test: its screenshots, and the overlay of a headed run.

use super::session::Session;
use crate::model::{Action, Means, Move};

impl Session<'_> {
    pub(super) async fn picture(&mut self, at: usize, went_wrong: bool) {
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
