//! Proves that something was created, saved or deleted, where a step says no more than that.

use super::Instruction;
use super::grammar::{Certainty, Kind, Reading, Style, Thing};
use super::ground::{Answer, Purpose};
use super::session::{Halt, Session};
use super::variables::reference;
use crate::model::{Action, Assertion, Check};
use crate::text::{pattern, words};

impl Session<'_> {
    /// The proof is a new message that says so, or else the thing itself on the page, or gone from it.
    pub(super) async fn require_done(&mut self, thing: &Thing, deed: &str, line: &Instruction) -> Result<(), Halt> {
        self.calm_down().await?;
        self.require_a_page()?;
        let is_creation = matches!(deed, "created" | "added" | "posted");
        let is_own_name = thing.certainty >= Certainty::Named
            && thing.readings.iter().any(|one| one.name.is_some() && one.style == Style::Literal);
        if is_own_name && is_creation && self.new_message("error: ".into()).await?.is_none() {
            let proof = self.proof_of(thing).await?;
            return Ok(self.expect(proof).await?);
        }
        let said = self.new_message(format!("success: {deed}")).await?;
        let view = self.view().await?;
        let context = self.earlier.iter().rev().take(3).map(|(action, view)| format!("{action} {} ", view.state()));
        let context = format!(
            "{}{} {} {}",
            context.collect::<String>(),
            view.state(),
            [&view.headings[..], std::slice::from_ref(&view.title)].concat().join(" "),
            said.as_deref().unwrap_or_default()
        );
        let is_about_it = |word: &String| {
            pattern!("^(?:the|an?|my|your|new|changes?|form|data|record|item|entry|information|details|settings)$")
                .is_match(word)
                || context.to_lowercase().contains(word.trim_end_matches(['s', 'y']))
        };
        let is_new = |text: &String| view.shows(text) && self.earlier.last().is_some_and(|(_, then)| !then.shows(text));
        let made = self.name_given(thing).filter(|name| is_creation && !is_own_name && is_new(name));
        let has_failed = self.new_message("error: ".into()).await?.is_some();
        match said.or(made).filter(|_| !has_failed && words(&thing.words).iter().all(is_about_it)) {
            Some(proof) => Ok(self.expect(Assertion::new(Check::TextShown, None, Some(&proof))).await?),
            None if has_failed => {
                Err(Halt::Missing(format!("{} was not {deed}: the page shows an error", thing.words)))
            }
            None if is_own_name && matches!(deed, "deleted" | "removed") => self.require_absence(thing, line).await,
            None => Err(Halt::unsure(format!("it is not clear what would show that {} was {deed}", thing.words))),
        }
    }

    /// "The new post" by the name that the test has typed for it.
    pub(super) fn as_named(&self, thing: &Thing) -> Thing {
        let is_unnamed = |one: &&Reading| one.kind == Some(Kind::Item) && one.name.is_none() && one.nth.is_none();
        let is_new =
            pattern!("^(?:the|my|your) (?:new|(?:newly )?(?:created|added)|comment)\\b").is_match(&thing.words);
        match (thing.readings.iter().rfind(is_unnamed), self.name_given(thing)) {
            (Some(item), Some(name)) if is_new => Thing {
                words: format!("{} (“{name}”)", thing.words),
                readings: vec![Reading { name: Some(name), style: Style::Literal, ..item.clone() }],
                certainty: Certainty::Quoted,
            },
            _ => thing.clone(),
        }
    }

    /// What was last typed into the field that is called as the thing is, or else into a title or a name.
    fn name_given(&self, thing: &Thing) -> Option<String> {
        let steps =
            self.log.result.steps.iter().rev().map(|done| &done.asked).filter(|step| step.action == Action::Fill);
        let typed: Vec<_> =
            steps.filter_map(|step| Some((words(&step.target.as_ref()?.to_string()), step.value.clone()?))).collect();
        let nouns = words(&thing.words).into_iter().filter(|word| word.len() > 3 && word != "newly").take(1);
        let mut labels = nouns.chain(["title".into(), "name".into()]);
        let is_for = |field: &[String], label: &String| {
            field.contains(label) && !field.iter().any(|word| word.starts_with("search"))
        };
        let (_, text) = labels.find_map(|label| typed.iter().find(|(field, _)| is_for(field, &label)))?;
        Some(text.clone()).filter(|text| !reference().is_match(text))
    }

    /// The text of a message of that sort, unless it was there before the last action.
    async fn new_message(&self, sort: String) -> Result<Option<String>, Halt> {
        let reading =
            Reading { name: Some(sort), style: Style::Described, kind: Some(Kind::Message), ..Reading::default() };
        let message = Thing { readings: vec![reading], ..Thing::any(Kind::Message) };
        let Answer::Found(found) = self.ask(&message, Purpose::See).await? else { return Ok(None) };
        Ok(found.text.filter(|text| self.earlier.last().is_some_and(|(_, then)| !then.shows(text))))
    }
}
