//! Has the model turn an expectation into an assertion. It gets one try: a check that fails is never swapped.

use serde::Deserialize;
use serde_json::json;

use super::Instruction;
use super::conversation::Setbacks;
use super::grammar::Quotes;
use super::session::Session;
use crate::model::{Action, Assertion, Check, Means};
use crate::scenario::Stop;
use crate::scenario::generator::{object, one_of};
use crate::text::{pattern, shorten, words};

const ON_TEXT: [Check; 4] = [Check::TextShown, Check::TextNotShown, Check::UrlContains, Check::TitleContains];
const ON_ELEMENT: [Check; 4] =
    [Check::ElementVisible, Check::ElementChecked, Check::ElementDisabled, Check::ValueEquals];

/// Explained in `prompts/judge.txt`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Proposal {
    check: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    element: String,
    is_met: bool,
}

impl Session<'_> {
    pub(super) async fn judge(&mut self, line: &Instruction) -> Result<(), Stop> {
        self.calm_down().await?;
        self.require_a_page()?;
        let is_about_earlier = pattern!(r"^(?:if|report|otherwise)\b").is_match(&line.text);
        let expectation = match line.expects() {
            true if is_about_earlier => format!("the earlier steps have worked, as this asks: {}", line.text),
            true => line.text.clone(),
            false => format!("this step has worked: {}", line.text),
        };
        let mut setbacks = Setbacks::default();
        let (assertion, evidence, proposal) = loop {
            let outline = self.outline(&line.text).await?;
            let checks: Vec<_> =
                ON_TEXT.iter().chain(&ON_ELEMENT).map(Check::to_string).chain(["opinion".into()]).collect();
            let schema = object(
                json!({ "check": one_of(&checks), "text": { "type": "string" }, "element": one_of(&outline.labels()), "isMet": { "type": "boolean" } }),
            );
            let text = format!("{}\nThe expectation: {expectation}\n{}", self.briefing(&outline), setbacks.told());
            let proposal: Proposal = match self.ask_model((include_str!("prompts/judge.txt"), &schema), &text).await? {
                Ok(proposal) => proposal,
                Err(why) => {
                    setbacks.add(why, self.counsel)?;
                    continue;
                }
            };
            let text = proposal.text.trim().to_owned();
            match (proposal.check.parse(), outline.part(&proposal.element)) {
                _ if proposal.check == "opinion" => return self.opinion(&proposal, "no check can tell"),
                (Ok(check), _) if ON_TEXT.contains(&check) && text.contains(char::is_alphanumeric) => {
                    break (Assertion::new(check, None, Some(&text)), text, proposal);
                }
                (Ok(check), Some((number, part))) if ON_ELEMENT.contains(&check) => {
                    let Some(element) = self.locator_of(number, &line.text).await? else { continue };
                    let value = Some(&*text).filter(|_| check == Check::ValueEquals);
                    let evidence = format!("{} {}", part.name, value.unwrap_or_default());
                    break (Assertion::new(check, Some(element.into()), value), evidence.trim().into(), proposal);
                }
                _ => setbacks.add("that check needs a text, or one of the page's elements".into(), self.counsel)?,
            }
        };
        let weakness = self.weakness(assertion.check, &evidence, line);
        self.expect(assertion).await?;
        match weakness {
            _ if !proposal.is_met => self.opinion(&proposal, ""),
            Some(weakness) => self.opinion(&proposal, weakness),
            None => Ok(()),
        }
    }

    /// The model's word may fail a test, but never passes one.
    fn opinion(&mut self, proposal: &Proposal, why: &str) -> Result<(), Stop> {
        self.log.line().resolved_by = Some(Means::Opinion);
        self.log.result.review = true;
        let said = shorten(&proposal.text, 200);
        Err(match proposal.is_met {
            true => Stop::Skipped(format!(
                "the model thinks so (“{said}”), but {why}. To have it proved, quote what the page must show"
            )),
            false => Stop::Failed(format!("in the model's opinion it is not so (“{said}”)")),
        })
    }

    /// Why a check would hold even if the expectation were not met.
    fn weakness(&self, check: Check, evidence: &str, line: &Instruction) -> Option<&'static str> {
        let (step, (quotes, masked)) = (&line.text, Quotes::mask(&line.text));
        let has = |part: &str| evidence.to_lowercase().contains(&part.to_lowercase());
        let stems = |text: &str| {
            words(text)
                .into_iter()
                .filter(|word| word.len() > 3)
                .map(|word| word.chars().take(4).collect())
                .collect::<Vec<String>>()
        };
        let is_related = stems(evidence).iter().any(|stem| stems(step).contains(stem));
        let before = self.earlier.last().map(|(_, view)| view);
        let was_typed = self.log.result.steps.iter().any(|done| {
            done.asked.action == Action::Fill
                && done.asked.value.as_deref().is_some_and(|typed| typed.len() > 2 && has(typed))
        });
        let is_new = before.is_none_or(|view| match check {
            Check::UrlContains => !view.path.contains(evidence),
            Check::TitleContains => !view.title.contains(evidence),
            _ => !view.shows(evidence),
        });
        let is_about_change = !line.expects() || pattern!(r"\b(?:was|were|been|now|new|works?|worked|success\w*|succeed\w*|went|added|created|saved|updated|sent|submitted|placed)\b").is_match(&masked);
        let troubled = pattern!(
            r"\b(?:error|fail(?:s|ed)?|invalid|incorrect|wrong|declined|denied|unable|sorry|not|no|cannot|required|reject\w*|refus\w*|warn\w*|empty)\b|n't"
        );
        let is_denial = pattern!(
            r"\b(?:not|no|never|without|gone|removed|deleted|hidden|disappear\w*|empty|closed?|delete|remove)\b|n't"
        )
        .is_match(&masked);
        let masked = pattern!(r"https?://\S+").replace_all(&masked, "");
        let numbers = pattern!(r"\b\d+(?:[.,]\d+)?\b").find_iter(&masked).map(|number| number.as_str());
        match check {
            _ if pattern!(r"\b(?:looks?|feels?|seems?|professional|attractive|layout|design|aligned|colou?rs?|readable|sorted|ordered|intuitive)\b").is_match(&masked) => Some("that is a matter of judgement"),
            _ if line.expects() && !quotes.texts().chain(numbers).all(has) => Some("its check leaves out something that the step names"),
            Check::TextNotShown if !is_denial || !(step.contains(evidence) || self.earlier.iter().any(|(_, view)| view.shows(evidence))) => Some("its check is for the absence of words that were never there"),
            Check::TextNotShown => None,
            Check::ValueEquals if !pattern!(r"\b(?:field|input|box|value|filled|select\w*|dropdown)\b").is_match(step) => Some("what a field holds proves nothing"),
            Check::ValueEquals | Check::ElementChecked | Check::ElementDisabled => (!is_related).then_some("its check is about something else"),
            _ if troubled.is_match(evidence) && !troubled.is_match(step) && !is_denial => Some("its evidence reads like a failure"),
            _ if is_new || was_typed || (is_related && !is_about_change) => None,
            _ => Some("its evidence was there before"),
        }
    }
}
