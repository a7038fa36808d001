//! Turns what the grammar has read as a claim into an assertion, for the runner to judge.

use tokio::time::Instant;

use super::Instruction;
use super::grammar::{Certainty, Claim, Kind, Style, Thing};
use super::ground::{Answer, Found, Purpose, absence_of};
use super::session::{Halt, Session};
use crate::model::{Assertion, Check, Locator, Move, Outcome, Target};
use crate::scenario::Stop;
use crate::text::{pattern, shorten};

impl Found {
    fn assertion(self, is_shown: bool) -> Assertion {
        let check = match (&self.text, is_shown) {
            (Some(_), true) if self.kind == "value" => Check::ValueEquals,
            (Some(_), true) => Check::TextShown,
            (Some(_), false) => Check::TextNotShown,
            (None, true) => Check::ElementVisible,
            (None, false) => Check::ElementHidden,
        };
        Assertion::new(check, self.locator.map(Into::into), self.text.as_deref())
    }
}

impl Session<'_> {
    pub(super) async fn require(&mut self, claim: &Claim, line: &Instruction) -> Result<(), Halt> {
        if pattern!(r"\b(?:still|remains?|stays?)\b").is_match(&line.text) {
            self.calm_down().await?;
        }
        let assertion = match claim {
            Claim::Plain(assertion) => {
                if matches!(assertion.check, Check::UrlMatches) {
                    self.expect(assertion.clone()).await?;
                    return Ok(self.require_a_page()?);
                }
                assertion.clone()
            }
            Claim::Shown(thing) => self.proof_of(&self.as_named(thing)).await?,
            Claim::NotShown(thing) => return self.require_absence(&self.as_named(thing), line).await,
            Claim::State(thing, check, value) => {
                let purpose = if value.is_some() { Purpose::Set } else { Purpose::State };
                let is_about_choice = matches!(check, Check::ElementChecked | Check::ElementUnchecked);
                let option = if is_about_choice { self.ask(thing, Purpose::Choose).await? } else { Answer::Unknown };
                match option {
                    Answer::Found(Found { text: Some(label), locator, .. }) if *check == Check::ElementChecked => {
                        Assertion::new(Check::ValueEquals, locator.map(Into::into), Some(&label))
                    }
                    _ => {
                        let found = self.ground(thing, purpose).await.map_err(without_second_opinion)?;
                        if *check == Check::ElementChecked && found.kind == "a" {
                            return self.require_current(found, thing).await;
                        }
                        if *check == Check::ElementUnchecked && matches!(&*found.kind, "select" | "a") {
                            return Err(Halt::unsure(format!("{} is not a box", thing.words)));
                        }
                        Assertion::new(*check, found.locator.map(Into::into), value.as_deref())
                    }
                }
            }
            Claim::Filled(thing) => {
                let field = self.ground(thing, Purpose::Set).await.map_err(without_second_opinion)?.locator;
                let field = Target::from(field.unwrap_or_default());
                let held = async || {
                    let value = self.play.find(&field, None).await?.1.value;
                    Ok(value.trim().chars().next().ok_or(format!("expected {} not to be empty", thing.words)))
                };
                let first = self.play.until(held).await?;
                Assertion::new(Check::ValueContains, Some(field), Some(&first.to_string()))
            }
            Claim::Count(thing, check, number) => {
                self.calm_down().await?;
                self.require_a_page()?;
                let Answer::Found(all) = self.ask(thing, Purpose::Count).await? else {
                    return Err(Halt::unsure("it is not clear what is to be counted"));
                };
                Assertion::new(*check, all.locator.map(Into::into), Some(&number.to_string()))
            }
            Claim::Page(name) => self.await_page(name.as_deref().unwrap_or_default(), line).await?,
            Claim::SignedIn(is) => self.await_sign_in(*is).await?,
            Claim::Done(thing, deed) => return self.require_done(thing, deed, line).await,
            Claim::Earlier if self.log.result.assertions.iter().any(|done| done.status == Outcome::Passed) => {
                return Ok(());
            }
            Claim::Earlier => {
                return Err(Halt::Unsure {
                    why: "nothing has been checked before it".into(),
                    wording: Some("Say what shows success, as in: Verify \"Saved\" is shown"),
                });
            }
        };
        Ok(self.expect(assertion).await?)
    }

    /// That a link is the one for this page. A site may mark that in a way of its own, so it cannot fail.
    async fn require_current(&mut self, link: Found, thing: &Thing) -> Result<(), Halt> {
        const MARKED: &str =
            ".active, .current, .selected, [aria-current]:not([aria-current=false]), [aria-selected=true]";

        self.calm_down().await?;
        let link = link.locator.unwrap_or_default();
        let css = format!(":is({}):is({MARKED}, li:is({MARKED}) > *)", link.css.as_deref().unwrap_or("a"));
        let marked = Target::from(Locator { css: Some(css), ..link });
        if !self.play.find(&marked, None).await?.1.visible {
            return Err(Halt::unsure(format!("nothing marks {} as the current one", thing.words)));
        }
        Ok(self.expect(Assertion::new(Check::ElementVisible, Some(marked), None)).await?)
    }

    /// For a condition, which is not waited for.
    pub(super) async fn is_true_now(&mut self, claim: &Claim) -> Result<bool, Halt> {
        self.calm_down().await?;
        let unsure = || Halt::unsure("the grammar cannot decide its condition");
        match claim {
            Claim::Shown(thing) | Claim::NotShown(thing) => match self.ask(thing, Purpose::See).await? {
                _ if self.said_in_dialog(thing).is_some() => Ok(matches!(claim, Claim::Shown(_))),
                answer @ (Answer::Found(_) | Answer::Absent(_)) => {
                    Ok(matches!(answer, Answer::Found(_)) == matches!(claim, Claim::Shown(_)))
                }
                _ => Err(unsure()),
            },
            Claim::Plain(assertion) if matches!(assertion.check, Check::UrlMatches | Check::TitleMatches) => {
                let patience = std::mem::take(&mut self.play.patience);
                let outcome = self.play.check(&self.log.vault.reveal(assertion)).await;
                self.play.patience = patience;
                Ok(outcome.is_ok())
            }
            Claim::SignedIn(is) => Ok(self.is_signed_in(&self.view().await?).unwrap_or_default() == *is),
            Claim::Page(name) => {
                Ok(self.proof_of_page(name.as_deref().unwrap_or_default(), &self.view().await?).is_some())
            }
            Claim::State(thing, check @ (Check::ElementChecked | Check::ElementUnchecked), _) => {
                let field = self.ground(thing, Purpose::Tick).await?.locator.ok_or_else(unsure)?;
                Ok(self.play.find(&field.into(), None).await?.1.checked == (*check == Check::ElementChecked))
            }
            _ => Err(unsure()),
        }
    }

    /// That the browser's own dialog has said it, since the last action.
    fn said_in_dialog(&self, thing: &Thing) -> Option<Assertion> {
        let said = self.play.tab.traced(|trace| trace.dialogs[self.earlier_dialogs..].last().cloned())?;
        let mut readings = thing
            .readings
            .iter()
            .filter(|one| matches!(one.kind, Some(Kind::Dialog | Kind::Message)) || one.style == Style::Literal);
        let part = readings.find_map(|reading| match reading.name.as_deref() {
            Some(name) if said.contains(name) => Some(name),
            None | Some("confirmation" | "confirm" | "alert" | "browser")
                if reading.kind.is_some() && thing.certainty != Certainty::Quoted =>
            {
                Some("")
            }
            _ => None,
        });
        Some(Assertion::new(Check::DialogContains, None, Some(part?)))
    }

    pub(super) async fn proof_of(&mut self, thing: &Thing) -> Result<Assertion, Halt> {
        if let Some(assertion) = self.said_in_dialog(thing) {
            return Ok(assertion);
        }
        match self.await_answer(thing, Purpose::See).await? {
            Answer::Found(found) => {
                self.last = Some(found.clone()).filter(|found| found.locator.is_some() && found.text.is_none());
                self.last_seen = Some(thing.clone());
                Ok(found.assertion(true))
            }
            _ if let Some(assertion) = self.said_in_dialog(thing) => Ok(assertion),
            Answer::Absent(sought) if thing.certainty > Certainty::Vague => {
                let view = self.view().await?;
                let why =
                    format!("expected to see {}, but {} shows “{}”", thing.words, view.path, shorten(&view.text, 200));
                match absence_of(thing, sought.loose, why) {
                    Halt::Missing(why) if thing.certainty == Certainty::Named => Err(Stop::Failed(why).into()),
                    halt => Err(halt),
                }
            }
            _ => Err(Halt::unsure(format!("it is not clear what would show {}", thing.words))),
        }
    }

    pub(super) async fn require_absence(&mut self, thing: &Thing, line: &Instruction) -> Result<(), Halt> {
        let began = Instant::now();
        self.await_outcome().await?;
        self.require_a_page()?;
        let gone = async || match self.ask(thing, Purpose::Lack).await? {
            _ if self.view().await?.text.is_empty() => Ok(Err("the page is blank".into())),
            Answer::Found(_) => Ok(Err(format!("expected not to see {}, but it is there", thing.words))),
            _ if self.said_in_dialog(thing).is_some() => {
                Ok(Err(format!("expected not to see {}, but a dialog had it", thing.words)))
            }
            answer => Ok(Ok(answer)),
        };
        // Any page lacks the words in which a step merely describes something.
        let is_real = |text: &String| {
            let is_in_step = self.test.instructions.iter().any(|other| other != line && other.text.contains(text));
            let is_name = pattern!(r"[\d@]|(?-i: \p{Lu})").is_match(text)
                || crate::phrases::error().is_match(text)
                || crate::phrases::not_found().is_match(text);
            let is_named = thing.certainty == Certainty::Named && text.starts_with(char::is_uppercase);
            thing.certainty == Certainty::Quoted
                || is_named
                || is_name
                || is_in_step
                || self.earlier.iter().any(|(_, view)| view.shows(text))
        };
        match self.play.until(gone).await? {
            Answer::Absent(sought) if sought.text.as_ref().is_none_or(is_real) => {
                self.log.note(Move::Expect(sought.assertion(false)), &Ok(()), began);
                Ok(())
            }
            _ => Err(Halt::Unsure {
                why: format!("the test has never seen {}, so its absence proves nothing", thing.words),
                wording: Some("Quote the page's own words, as in: Verify \"Out of stock\" is not shown"),
            }),
        }
    }
}

/// An element that an expectation names must be there under that name.
fn without_second_opinion(halt: Halt) -> Halt {
    if let Halt::Missing(why) = halt { Stop::Failed(why).into() } else { halt }
}
