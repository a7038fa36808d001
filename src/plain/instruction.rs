//! One step of a test, and what sort of step it is.

use super::grammar::{self, Intent};
use crate::model::Phase;
use crate::text::pattern;

/// One step, in its writer's words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Instruction {
    pub text: String,
    /// Its file and line.
    pub place: String,
    pub phase: Phase,
    pub role: Role,
}

/// What a step's place in its file says about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Step,
    /// After "Given".
    Premise,
    /// Under a heading such as "Expected result".
    Expectation,
    /// Prose around the steps, which is background unless it is plainly a step.
    Aside,
    /// A whole mission that leaves the way to the model.
    Exploration,
}

impl Instruction {
    /// Of the prose around the steps, only what is plainly an order is one.
    pub fn intents(&self) -> Option<Vec<Intent>> {
        let intents = grammar::understand(&self.text, self.role);
        let is_order = || {
            let starts = pattern!(
                r"^(?:always |first,? )?(?:go to|navigate|open|visit|log ?in|sign ?in|click|press|enter|type|fill|select|dismiss|close|accept|if) "
            );
            starts.is_match(&self.text)
                && !pattern!(r"\b(?:when|whenever|any|every|only|needed|required)\b").is_match(&self.text)
        };
        match self.role {
            Role::Aside => Some(
                intents
                    .filter(|intents| intents == &[Intent::DismissBanner] || is_order())
                    .unwrap_or(vec![Intent::Remark]),
            ),
            Role::Exploration => None,
            _ => intents,
        }
    }

    /// Whether a line only says what must be true.
    pub fn expects(&self) -> bool {
        match self.intents() {
            Some(intents) => intents.iter().all(|intent| matches!(intent, Intent::Expect(_))),
            None => self.role == Role::Expectation || grammar::is_expectation(&self.text),
        }
    }

    /// What such a step comes to is right only for the day.
    pub fn is_conditional(&self) -> bool {
        !self.expects()
            && pattern!(r"^(?:if|unless|in case)\b|\bif (?:it|there|present|needed|necessary|visible)\b")
                .is_match(&self.text)
    }
}
