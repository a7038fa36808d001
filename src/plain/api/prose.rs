//! Has the model rewrite a line of an API test that is in none of the forms.

use serde::Deserialize;
use serde_json::{Value, json};

use super::lines::{self, Line};
use super::run::{Call, moves_of};
use crate::model::{Means, Move};
use crate::plain::conversation::Setbacks;
use crate::plain::learned::Occasion;
use crate::plain::variables::{Variables, name_in, reference};
use crate::plain::{Test, grammar};
use crate::scenario::Stop;
use crate::scenario::generator::{list, object};
use crate::text::{pattern, shorten};

impl Call<'_> {
    /// As it was learned, or else as the model rewrites it. The model never sees the values in a response, so it
    /// cannot fit a check to them.
    pub async fn take_prose(&mut self, at: usize, later: Vec<Move>) -> Result<(), Stop> {
        #[derive(Deserialize)]
        struct Rewritten {
            lines: Vec<String>,
        }

        let step = self.test.instructions[at].text.clone();
        let earlier = self.test.instructions[..at]
            .iter()
            .zip(&self.script.lines)
            .rfind(|(_, line)| matches!(line, Line::Request(_) | Line::Prose));
        let occasion =
            Occasion { step: step.clone(), page: "API".into(), after: earlier.map(|(line, _)| line.text.clone()) };
        match self.log.stored(&occasion, self.secrets).recall(&self.settings.learned_steps) {
            Ok(Some(lesson)) if !self.settings.force_discovery => {
                self.log.line().resolved_by = Some(Means::Learned);
                return self.make(self.log.vault.specialise(&lesson.moves), later).await;
            }
            unused => self.log.line().miss = unused.err(),
        }
        self.log.line().resolved_by = self.counsel.absence().is_none().then_some(Means::Model);
        if let Some(absence) = self.counsel.absence() {
            let wording = if grammar::is_expectation(&step) {
                "Assert status is 200, or Assert response contains \"Ann\""
            } else {
                "Send GET request to /users"
            };
            return Err(Stop::Error(format!(
                "it is not a line of an API test, and no model can be asked ({absence}). Write it as in: {wording}"
            )));
        }
        let (mut setbacks, schema) =
            (Setbacks::default(), object(json!({ "lines": list(json!({ "type": "string" }), 6) })));
        let mut variables = Variables::default();
        reference()
            .captures_iter(&step)
            .filter_map(|found| Some((name_in(&found), self.log.vault.get(name_in(&found))?)))
            .for_each(|(name, value)| variables.set(name, value));
        let shape =
            self.response.as_ref().and_then(|response| serde_json::from_str(&response.body).ok()).map(|body| {
                format!("The shape of the last response: {}\n", shorten(&shape_of(&body).to_string(), 1000))
            });
        let context: String =
            self.test.instructions[..at].iter().map(|line| format!("Earlier line: {}\n", line.text)).collect();
        let moves = loop {
            let text =
                format!("{context}{}The step: {step}\n{}", shape.as_deref().unwrap_or_default(), setbacks.told());
            let answer = self
                .counsel
                .ask::<Rewritten>((include_str!("../prompts/api.txt"), &schema), &text, self.log, self.secrets)
                .await?;
            let mut test = Test { vault: self.log.vault.clone(), ..Test::default() };
            let read = answer.and_then(|answer| {
                answer.lines.iter().map(|line| lines::read(line, &variables, &mut test)).collect::<Result<Vec<_>, _>>()
            });
            match read.and_then(|lines| vetted(&lines, &step)) {
                Ok(moves) => {
                    self.log.vault = test.vault;
                    break moves;
                }
                Err(why) => setbacks.add(why, self.counsel)?,
            }
        };
        self.secrets.add(self.log.vault.values());
        self.make(moves.clone(), later).await?;
        // What is learned has no host, and none of what the settings add.
        let made = std::mem::replace(&mut self.log.line().moves, moves);
        self.log.learn(&occasion, Means::Model, None, self.secrets);
        self.log.line().moves = made;
        Ok(())
    }
}

/// The moves of what the model wrote, unless they do less or more than the step says.
fn vetted(lines: &[Line], step: &str) -> Result<Vec<Move>, String> {
    let moves: Vec<_> = (0..lines.len()).filter_map(|at| moves_of(&lines[at..])).collect();
    let deletes = lines.iter().any(|line| matches!(line, Line::Request(request) if request.method == "DELETE"));
    let checks: String = moves.iter().filter(|one| matches!(one, Move::Expect(_))).map(Move::to_string).collect();
    match () {
        () if moves.is_empty() || lines.contains(&Line::Prose) => Err("a line is not in one of the forms".into()),
        () if deletes && !pattern!("delet|remov|clean").is_match(step) => Err("the step deletes nothing".into()),
        () if grammar::is_expectation(step)
            && (checks.is_empty() || !grammar::Quotes::mask(step).0.texts().all(|text| checks.contains(text))) =>
        {
            Err("it must assert all that the step names".into())
        }
        () => Ok(moves),
    }
}

/// A value with types in place of its contents.
fn shape_of(value: &Value) -> Value {
    match value {
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), shape_of(value))).collect(),
        Value::Array(items) => items.iter().take(1).map(shape_of).collect(),
        Value::String(_) => "string".into(),
        Value::Number(_) => "number".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Null => Value::Null,
    }
}
