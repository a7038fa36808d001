//! Turns what the grammar has read as a claim into an assertion, for the runner to judge.

use tokio::time::Instant;

use super::Instruction;
use super::grammar::{Claim, Kind, Style, Thing, parts};
use super::ground::{Answer, Found, Purpose, View};
use super::intents::password_field;
use super::session::{Halt, Session};
use crate::model::{Assertion, Check, Move, Outcome, Target};
use crate::scenario::Stop;
use crate::text::{pattern, shorten, words};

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
            Claim::Shown(thing) => self.proof_of(thing).await?,
            Claim::NotShown(thing) => return self.require_absence(thing, line).await,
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
            Claim::Page(name) => {
                let name = name.as_deref().unwrap_or_default();
                let proof = self.proof_in_view(|view| self.proof_of_page(name, view)).await;
                self.require_a_page()?;
                let is_well_known =
                    pattern!(r"^$|(?-i:\p{Lu})|home$|^(?:dashboard|(?:log|sign)[ -]?(?:in|up))$").is_match(name);
                proof.map_err(|place| {
                    let why = format!("expected the {name} page, but this is {place}");
                    if is_well_known { Stop::Failed(why).into() } else { Halt::Missing(why) }
                })?
            }
            Claim::SignedIn(is) => {
                self.calm_down().await?;
                self.require_a_page()?;
                let proof = self
                    .proof_in_view(|view| (self.is_signed_in(view) == Some(*is)).then(|| proof_of_sign_in(view, *is)))
                    .await;
                proof.map_err(|place| {
                    Stop::Failed(format!(
                        "expected to be signed {}, but nothing shows that on {place}",
                        if *is { "in" } else { "out" }
                    ))
                })?
            }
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
                if reading.kind.is_some() && !thing.is_quoted() =>
            {
                Some("")
            }
            _ => None,
        });
        Some(Assertion::new(Check::DialogContains, None, Some(part?)))
    }

    async fn proof_of(&mut self, thing: &Thing) -> Result<Assertion, Halt> {
        if let Some(assertion) = self.said_in_dialog(thing) {
            return Ok(assertion);
        }
        match self.await_answer(thing, Purpose::See).await? {
            Answer::Found(found) => {
                self.last = Some(found.clone()).filter(|found| found.locator.is_some() && found.text.is_none());
                if let (None, Some(text)) = (&self.last, &found.text) {
                    let locator = crate::model::Locator { text: Some(text.clone()), exact: true, ..Default::default() };
                    self.last = Some(Found { locator: Some(locator), ..Found::default() });
                }
                Ok(found.assertion(true))
            }
            _ if let Some(assertion) = self.said_in_dialog(thing) => Ok(assertion),
            Answer::Absent(_) if thing.is_concrete() => {
                let view = self.view().await?;
                let why =
                    format!("expected to see {}, but {} shows “{}”", thing.words, view.path, shorten(&view.text, 200));
                // Words that are not quoted may be the writer's and not the page's.
                let is_exact =
                    thing.is_quoted() || thing.readings.iter().all(|reading| reading.style == Style::Literal);
                Err(if is_exact { Stop::Failed(why).into() } else { Halt::Missing(why) })
            }
            _ => Err(Halt::unsure(format!("it is not clear what would show {}", thing.words))),
        }
    }

    async fn require_absence(&mut self, thing: &Thing, line: &Instruction) -> Result<(), Halt> {
        let began = Instant::now();
        self.calm_down().await?;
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
            thing.is_quoted() || is_name || is_in_step || self.earlier.iter().any(|(_, view)| view.shows(text))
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

    /// Waits for a proof, or else says which page is there.
    async fn proof_in_view(&self, proof: impl Fn(&View) -> Option<Assertion>) -> Result<Assertion, String> {
        let attempt = async || {
            let view = self.view().await?;
            Ok(proof(&view).ok_or(format!("{}, “{}”", view.path, shorten(&view.title, 80))))
        };
        self.play
            .until(attempt)
            .await
            .map_err(|(Stop::Failed(why) | Stop::Error(why) | Stop::Skipped(why) | Stop::Interrupted(why))| why)
    }

    /// What shows that this is the page of that name; with no name, a page at all.
    pub(super) fn proof_of_page(&self, name: &str, view: &View) -> Option<Assertion> {
        let is_broken =
            |text: &String| crate::phrases::error().is_match(text) || crate::phrases::not_found().is_match(text);
        if view.text.is_empty()
            || (view.headings.iter().take(1).any(is_broken) && !pattern!("error|found|404").is_match(name))
        {
            return None;
        }
        let at_path = || Assertion::new(Check::UrlContains, None, Some(&view.path));
        let says =
            |text: &str| format!(" {} ", words(text).join(" ")).contains(&format!(" {} ", words(name).join(" ")));
        let is_sort = |class: &&String| class.trim_start_matches("single-") == name.replace(' ', "-");
        match name {
            "" => Some(Assertion::new(Check::ElementVisible, Some(Target::Css("body".into())), None)),
            _ if pattern!("(?:^| )(?:log|sign)[ -]?(?:in|on)$").is_match(name) => {
                view.asks_password.then(|| proof_of_sign_in(view, false))
            }
            _ if view.asks_password
                && crate::dom::sign_in::is_sign_in_address(&self.play.tab.record().url?)
                && !says(&view.title) =>
            {
                None
            }
            _ if let Some([owner]) = parts(pattern!("^(?:(.+) )?home$"), name) => {
                let url = self.play.tab.record().url?;
                let is_home = pattern!(r"^/(?:(?:index|home)(?:\.[a-z]+)?)?(?:#!?/)?$").is_match(&view.path)
                    || [self.landing.as_ref(), Some(&self.log.result.url)].contains(&Some(&url))
                    || view.path.trim_matches('/').eq_ignore_ascii_case(owner)
                    // A sign-in page names the home page as the one to go on to.
                    || self.landing.iter().flat_map(|landing| landing.query_pairs()).any(|(_, next)| {
                        next == url.as_str() || next == url.path()
                    });
                is_home.then(|| Assertion::new(Check::UrlEquals, None, Some(self.play.site().scope.place_of(&url))))
            }
            _ if view
                .headings
                .iter()
                .any(|heading| heading.to_lowercase().contains(&name.to_lowercase()) && says(heading)) =>
            {
                let heading = crate::model::Locator { role: Some("heading".into()), ..Default::default() };
                Some(Assertion::new(Check::TextShown, Some(heading.into()), Some(name)))
            }
            _ if says(&view.title)
                && let Some(found) =
                    regex::Regex::new(&format!("(?i){}", regex::escape(name))).ok()?.find(&view.title) =>
            {
                Some(Assertion::new(Check::TitleContains, None, Some(found.as_str())))
            }
            _ if says(&view.path) && !view.asks_password => Some(at_path()),
            _ if let Some(class) = view.classes.iter().find(is_sort).filter(|_| !view.asks_password) => {
                Some(Assertion::new(Check::ElementVisible, Some(Target::Css(format!("body.{class}"))), None))
            }
            _ if pattern!("^(?:admin|main|user) dashboard$").is_match(name) => self.proof_of_page("dashboard", view),
            _ => self.proof_of_page(&without_site_name(name, &view.title)?, view),
        }
    }

    /// `None` if the page does not tell.
    fn is_signed_in(&self, view: &View) -> Option<bool> {
        let has_passed_form = self.earlier.iter().any(|(_, view)| view.asks_password) && !view.text.is_empty();
        match view {
            View { offers_sign_out: true, asks_password: false, .. } => Some(true),
            View { asks_password: true, .. } | View { offers_sign_in: true, .. } => Some(false),
            _ => has_passed_form.then_some(true),
        }
    }
}

/// "The Acme dashboard" is the dashboard, if the title ends in Acme. `None` if that leaves all or nothing.
fn without_site_name(name: &str, title: &str) -> Option<String> {
    let site = pattern!(" [|‹·–—-] ").split(title).skip(1).last()?;
    let all: Vec<_> = name.split(' ').collect();
    let own: Vec<_> =
        all.iter().copied().filter(|word| !site.split(' ').any(|other| other.eq_ignore_ascii_case(word))).collect();
    (1..all.len()).contains(&own.len()).then(|| own.join(" "))
}

fn proof_of_sign_in(view: &View, is_signed_in: bool) -> Assertion {
    match (is_signed_in, view.asks_password) {
        (true, _) => Assertion::new(Check::ElementHidden, Some(password_field().into()), None),
        (false, true) => Assertion::new(Check::ElementVisible, Some(password_field().into()), None),
        (false, false) => Assertion::new(Check::TextMatches, None, Some("([Ll]og|[Ss]ign|LOG|SIGN)[ -]?([IiOo][Nn])")),
    }
}

/// An element that an expectation names must be there under that name.
fn without_second_opinion(halt: Halt) -> Halt {
    if let Halt::Missing(why) = halt { Stop::Failed(why).into() } else { halt }
}
