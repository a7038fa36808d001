//! What one test has come to so far. It outlives the test, so that one which is cut off still has its record.

use serde::Serialize;
use tokio::time::Instant;
use url::Url;

use super::learned::{Lesson, Occasion};
use super::variables::Vault;
use super::{Kind, Test};
use crate::browser::Exchange;
use crate::model::{
    Assertion, Author, Category, Done, FORMAT_VERSION, Means, Move, Outcome, Phase, Scenario, ScenarioResult, TestLine,
    TestRecord,
};
use crate::scenario::Stop;
use crate::secrets::Secrets;

/// A question to the model and its answer, for `--debug`.
#[derive(Serialize)]
pub struct Said {
    pub step: String,
    pub system: String,
    pub question: String,
    pub answer: serde_json::Value,
}

pub struct Log {
    pub result: ScenarioResult,
    pub record: TestRecord,
    pub vault: Vault,
    /// To be saved if the test passes.
    pub lessons: Vec<Lesson>,
    pub transcript: Vec<Said>,
    pub exchanges: Vec<Exchange>,
    /// Where the next move is made.
    pub page: Option<Url>,
    /// Whether the user said no to a step.
    pub was_declined: bool,
    /// The line that is under way, and since when.
    current: Option<(usize, Instant)>,
    began: Instant,
}

impl Test {
    /// What the runner takes it for.
    pub(crate) fn scenario(&self) -> Scenario {
        let (name, tags) = (self.name.clone(), self.tags.clone());
        match &self.kind {
            Kind::Plan(scenario) => Scenario { tags, ..*scenario.clone() },
            _ => Scenario {
                name,
                tags,
                category: Category::Functionality,
                anonymous: false,
                read_only: false,
                steps: vec![],
                assertions: vec![],
            },
        }
    }
}

impl Log {
    pub fn new(test: &Test, url: &Url) -> Self {
        let unreached = test.instructions.iter().map(|instruction| TestLine {
            text: instruction.text.clone(),
            place: instruction.place.clone(),
            phase: instruction.phase,
            ..TestLine::default()
        });
        let file = test.file.as_ref().map(|file| file.display().to_string());
        Self {
            result: ScenarioResult::unjudged(&test.scenario(), Author::Test, url),
            record: TestRecord { file, lines: unreached.collect(), ..TestRecord::default() },
            vault: test.vault.clone(),
            lessons: vec![],
            transcript: vec![],
            exchanges: vec![],
            page: None,
            was_declined: false,
            current: None,
            began: Instant::now(),
        }
    }

    /// After a failure, only a post-mission is.
    pub fn is_due(&self, at: usize) -> bool {
        let mut stopped = self.record.lines.iter().filter(|line| line.status > Outcome::Skipped);
        !self.was_declined
            && stopped.all(|line| line.phase != Phase::After && self.record.lines[at].phase == Phase::After)
    }

    /// Starts a line, if the user allows it.
    pub async fn begin(&mut self, at: usize, settings: &crate::Settings) -> Result<(), Stop> {
        self.current = Some((at, Instant::now()));
        if let Some(approver) = &settings.approver {
            self.was_declined = !(approver.0)(self.line().text.clone()).await;
        }
        if self.was_declined { Err(Stop::Error("you declined it".into())) } else { Ok(()) }
    }

    /// The line that is under way.
    pub fn line(&mut self) -> &mut TestLine {
        &mut self.record.lines[self.current.expect("a line is under way").0]
    }

    /// Notes a move that was made, or that ended the line.
    pub fn note(&mut self, made: Move, outcome: &Result<(), Stop>, began: Instant) {
        self.line().moves.push(made.clone());
        match made {
            Move::Do(step) => self.result.steps.push(self.done(step, outcome, began)),
            Move::Expect(assertion) => {
                let assertion = Assertion { after: Some(self.result.steps.len()), ..assertion };
                self.result.assertions.push(self.done(assertion, outcome, began));
            }
        }
    }

    fn done<T>(&self, asked: T, outcome: &Result<(), Stop>, began: Instant) -> Done<T> {
        let ((status, detail), duration_ms) = (judged(outcome), began.elapsed().as_millis() as u64);
        Done { asked, page: self.page.clone(), status, detail, duration_ms, screenshot: None }
    }

    /// Ends the line that is under way, or with none, the test.
    pub fn end(&mut self, outcome: Result<(), Stop>) {
        let (status, detail) = judged(&outcome);
        let mut reason = detail.clone().unwrap_or_default();
        if let Some((at, began)) = self.current.take() {
            let line = &mut self.record.lines[at];
            reason = format!("{}: {}: {reason}", line.place, crate::text::shorten(&line.text, 120));
            (line.status, line.detail, line.duration_ms) = (status, detail, began.elapsed().as_millis() as u64);
        }
        self.result.take_in(status, || reason);
    }

    /// The occasion in the form in which it is stored.
    pub fn stored(&self, occasion: &Occasion, secrets: &Secrets) -> Occasion {
        let words = format!("{} {}", occasion.step, occasion.after.as_deref().unwrap_or_default());
        secrets.scrub(self.vault.generalise(occasion, &words))
    }

    /// Keeps what the line has come to, in case the test passes. `earlier` is what it replaces.
    pub fn learn(&mut self, occasion: &Occasion, by: Means, earlier: Option<Vec<Move>>, secrets: &Secrets) {
        let line = self.line().clone();
        let moves = self.vault.generalise(&line.moves, &line.text);
        // A secret that the page showed cannot be kept, and the moves are no good without it.
        if moves.is_empty() || secrets.scrub(moves.clone()) != moves || earlier.as_ref() == Some(&moves) {
            return;
        }
        self.line().repaired_from.clone_from(&earlier);
        let (occasion, test) = (self.stored(occasion, secrets), secrets.redact(&self.result.name));
        let file = self.record.file.as_deref().and_then(|file| file.rsplit('/').next()).map(Into::into);
        self.lessons.push(Lesson {
            format_version: FORMAT_VERSION,
            occasion,
            test,
            file,
            by,
            moves,
            repaired_from: earlier,
        });
    }

    pub fn finish(mut self, secrets: &Secrets) -> ScenarioResult {
        for turn in self.record.lines.iter().flat_map(|line| &line.turns) {
            self.record.llm += &turn.llm;
        }
        let duration_ms = self.began.elapsed().as_millis() as u64;
        secrets.scrub(ScenarioResult { duration_ms, test: Some(self.record), ..self.result })
    }
}

fn judged(outcome: &Result<(), Stop>) -> (Outcome, Option<String>) {
    match outcome {
        Ok(()) => (Outcome::Passed, None),
        Err(Stop::Failed(why)) => (Outcome::Failed, Some(why.clone())),
        Err(Stop::Skipped(why)) => (Outcome::Skipped, Some(why.clone())),
        Err(Stop::Error(why) | Stop::Interrupted(why)) => (Outcome::Error, Some(why.clone())),
    }
}
