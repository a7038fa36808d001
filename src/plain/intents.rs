//! Does what the grammar has read.

use super::grammar::{Intent, Kind, Thing, parts};
use super::ground::{Answer, Purpose};
use super::session::{Halt, Session};
use super::{Instruction, forms};
use crate::capture::consent;
use crate::model::{Action, Locator, Step};
use crate::scenario::Stop;
use crate::text::pattern;

impl Session<'_> {
    pub(super) async fn follow(&mut self, intents: &[Intent], line: &Instruction) -> Result<(), Halt> {
        for intent in intents {
            // The rest look at the page before they know what to do.
            self.is_repeatable &= matches!(
                intent,
                Intent::On(..)
                    | Intent::Set(..)
                    | Intent::Choose { .. }
                    | Intent::Do(Step { action: Action::PressKey, .. })
            );
            match intent {
                Intent::Do(step) if step.action == Action::Navigate => {
                    self.navigate(step.value.as_deref().unwrap_or_default()).await?
                }
                Intent::Do(step) => self.act(step.clone()).await?,
                Intent::Home => self.go_home().await?,
                Intent::On(action, thing, value) => self.use_element(*action, thing, value.as_deref()).await?,
                Intent::Set(field, text) => self.set(field, text).await?,
                Intent::Choose { option, from } => self.choose(option, from.as_ref()).await?,
                Intent::GoTo(place) => self.go_to(place).await?,
                Intent::Locate(thing) => {
                    let found = self.ground(thing, Purpose::Locate).await?;
                    self.act_on(Action::ScrollTo, found.locator, None).await?;
                }
                Intent::Drag(from, to) => {
                    let (from, to) =
                        (self.ground(from, Purpose::Locate).await?, self.ground(to, Purpose::Locate).await?);
                    self.act(Step {
                        onto: to.locator.map(|place| Box::new(place.into())),
                        ..Step::new(Action::Drag, from.locator.map(Into::into), None)
                    })
                    .await?;
                }
                Intent::DownloadAll => self.download_all().await?,
                Intent::Settle => self.calm_down().await?,
                Intent::Submit => self.submit().await?,
                Intent::SignIn { user, password } => self.sign_in(user.clone(), password.clone()).await?,
                Intent::SignOut => self.use_element(Action::Click, &Thing::known_as(None, &["log out"]), None).await?,
                Intent::DismissBanner => self.dismiss_banner().await?,
                Intent::Answer { accept, text } => self.answer(*accept, text.as_deref()).await?,
                Intent::Expect(claim) => self.require(claim, line).await?,
                Intent::When { claim, holds, then } => {
                    if self.is_true_now(claim).await? == *holds {
                        Box::pin(self.follow(then, line)).await?;
                    }
                }
                Intent::Remark => {}
            }
        }
        Ok(())
    }

    /// An address on the site is noted as its path, so that the steps fit the site wherever it is served.
    pub(super) async fn navigate(&mut self, address: &str) -> Result<(), Stop> {
        let scope = self.play.site().scope.clone();
        let url = self.log.result.url.join(address).ok().filter(|_| !address.contains("${"));
        self.act_on(Action::Navigate, None, Some(url.as_ref().map_or(address, |url| scope.place_of(url)))).await?;
        if let Some(away) = self.play.tab.record().left_for {
            return Err(Stop::Error(format!(
                "it redirects to {away}, which is out of scope; pass --allowed-domains {}",
                away.authority()
            )));
        }
        if url.as_ref() == Some(&self.log.result.url) {
            self.landing = self.play.tab.record().url;
        }
        Ok(())
    }

    pub(super) async fn go_home(&mut self) -> Result<(), Stop> {
        let home = self.log.result.url.to_string();
        self.navigate(&home).await
    }

    async fn use_element(&mut self, action: Action, thing: &Thing, value: Option<&str>) -> Result<(), Halt> {
        let purpose = match action {
            Action::Clear | Action::PressKey => Purpose::Set,
            Action::Check | Action::Uncheck => Purpose::Tick,
            Action::Upload => Purpose::Upload,
            Action::Hover => Purpose::Locate,
            _ => Purpose::Point,
        };
        let file = value
            .filter(|_| action == Action::Upload)
            .map(|name| forms::file_to_upload(self.test, name))
            .transpose()?;
        let found = self.ground(thing, purpose).await?;
        self.act_on(action, found.locator, file.as_ref().map(|(path, _)| &**path).or(value)).await?;
        // A menu opens in its own time.
        if action == Action::Hover {
            self.calm_down().await?;
        }
        Ok(())
    }

    /// By its link, unless the browser is there already.
    async fn go_to(&mut self, place: &Thing) -> Result<(), Halt> {
        // "Open the Acme app" is done as the test begins.
        let site = parts(
            pattern!(
                "^the (.+?) (?:site|website|app|application|instance|server|blog|docs|documentation|admin|admin site|root)$"
            ),
            &place.words,
        );
        if let Some([name]) = site.filter(|_| self.log.result.steps.len() == 1) {
            let view = self.view().await?;
            let says = format!("{} {}", view.title, view.headings.join(" ")).to_lowercase();
            if pattern!("^(?:site|docs|documentation)$").is_match(name) || says.contains(&name.to_lowercase()) {
                return Ok(self.require_a_page()?);
            }
        }
        let mut link = place.clone();
        link.readings
            .iter_mut()
            .for_each(|reading| reading.kind = reading.kind.filter(|kind| !matches!(kind, Kind::Page | Kind::Section)));
        let name = place
            .readings
            .iter()
            .find(|reading| reading.kind == Some(Kind::Page))
            .and_then(|reading| reading.name.as_deref());
        let is_there = match name {
            Some(name) => self.proof_of_page(name, &self.view().await?).is_some(),
            None => false,
        };
        if is_there
            && (self.view().await?.asks_password || !matches!(self.ask(&link, Purpose::Point).await?, Answer::Found(_)))
        {
            return Ok(());
        }
        self.use_element(Action::Click, &link, None).await
    }

    async fn download_all(&mut self) -> Result<(), Halt> {
        self.calm_down().await?;
        let links = self.outline("").await?.resources;
        if links.is_empty() {
            return Err(Halt::Missing("the page has no link to a file; see resourceGuard".into()));
        }
        for link in links {
            self.act_on(Action::Download, Some(link), None).await?;
        }
        Ok(())
    }

    async fn dismiss_banner(&mut self) -> Result<(), Halt> {
        let page = self.play.look().await?;
        let Some((_, label)) = consent::way_out(&page.dom) else {
            let is_up = page.dom.elements().any(crate::dom::content::is_consent_banner);
            return if is_up {
                Err(Halt::unsure("the cookie banner has no button to accept or reject"))
            } else {
                Ok(())
            };
        };
        self.use_element(Action::Click, &Thing::known_as(Some(Kind::Button), &[&label]), None).await
    }

    /// The browser's dialog must be answered as it opens, which is during the step before the one that says how.
    pub(super) async fn answer_ahead(&mut self, at: usize, intents: Option<&[Intent]>) -> Result<(), Stop> {
        fn answer_in(intents: &[Intent]) -> Option<(bool, Option<String>)> {
            intents.iter().find_map(|intent| match intent {
                Intent::Answer { accept, text } => Some((*accept, text.clone())),
                Intent::When { then, .. } => answer_in(then),
                _ => None,
            })
        }

        if intents.is_some_and(|intents| answer_in(&intents[..1]).is_some()) {
            return Ok(());
        }
        self.withdraw_answer();
        let next = self.test.instructions[at + 1..]
            .iter()
            .find(|line| !line.expects() && !pattern!("screenshot").is_match(&line.text));
        let answer = intents.and_then(answer_in).or_else(|| answer_in(next?.intents()?.get(..1)?));
        if let Some((accept, text)) = answer {
            self.early_answer = Some(self.log.result.steps.len());
            self.act_on(if accept { Action::AcceptDialog } else { Action::DismissDialog }, None, text.as_deref())
                .await?;
            self.log.line().moves.pop();
        }
        Ok(())
    }

    /// Says whether an answer that was given ahead was used. One that was not is struck from the record.
    fn withdraw_answer(&mut self) -> bool {
        let Some(at) = self.early_answer.take() else { return false };
        let is_unused = self.play.tab.withdraw_answer();
        if is_unused {
            self.log.result.steps.remove(at);
            let places = self.log.result.assertions.iter_mut().flat_map(|done| &mut done.asked.after);
            places.filter(|after| **after > at).for_each(|after| *after -= 1);
        }
        !is_unused
    }

    async fn answer(&mut self, accept: bool, text: Option<&str>) -> Result<(), Halt> {
        self.play.catch_up(true).await?;
        if self.withdraw_answer() {
            return Ok(());
        }
        if let Some(text) = text {
            self.last = None;
            self.set(&Thing::the_last_one(), text).await?;
        }
        let names: &[&str] = if accept {
            &["OK", "Yes", "Confirm", "Accept", "Continue"]
        } else {
            &["Cancel", "No", "Close", "Dismiss", "×"]
        };
        let button = Thing::known_as(Some(Kind::Button), names).inside(&Thing::any(Kind::Dialog));
        match self.await_answer(&button, Purpose::Point).await? {
            Answer::Found(found) => Ok(self.act_on(Action::Click, found.locator, None).await?),
            _ if self.view().await?.has_dialog => {
                Err(Halt::unsure("it is not clear which of the dialog's buttons is meant"))
            }
            _ => Err(Halt::Missing("no dialog has opened".into())),
        }
    }
}

/// Any password field that shows.
pub fn password_field() -> Locator {
    Locator { css: Some("input[type=password]".into()), ..Locator::default() }
}
