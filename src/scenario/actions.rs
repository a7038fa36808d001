//! What each step does.

use std::time::Duration;

use super::locate::{Handle, Need};
use super::runner::{Play, Stop};
use crate::browser::{Chord, LoadError, Mouse, ProtocolError};
use crate::capture::{consent, vitals};
use crate::model::{Action, Check, Step, Target};
use crate::text::{shorten, squeeze};

impl Play<'_> {
    pub async fn act(&mut self, step: &Step) -> Result<(), Stop> {
        use Action::*;

        let value = step.value.as_deref().unwrap_or_default();
        let target = || step.target.as_ref().ok_or_else(|| Stop::Error("it needs a target".into()));
        if !matches!(step.action, Navigate | Wait | Screenshot | AcceptDialog | DismissDialog) {
            self.before_input().await?;
        }
        match step.action {
            Navigate => return self.navigate(value).await,
            Click | DoubleClick | RightClick | Download => {
                let mouse = match step.action {
                    DoubleClick => Mouse::Double,
                    RightClick => Mouse::Right,
                    _ => Mouse::Left,
                };
                let downloads = self.tab.watched().downloads.len();
                self.click(target()?, mouse).await?;
                if step.action == Download {
                    let came = async || {
                        let names = self.tab.watched().downloads.split_off(downloads);
                        Ok(names
                            .iter()
                            .any(|name| name.contains(value))
                            .then_some(())
                            .ok_or(format!("expected a download of “{value}”, but got {names:?}")))
                    };
                    self.until(came).await?;
                }
            }
            Hover => drop(self.ready(target()?, Need::Reachable).await?),
            Fill | Clear => return self.fill(target()?, if step.action == Fill { value } else { "" }).await,
            Select => {
                let select = self.ready(target()?, Need::Visible).await?;
                self.until(async || Ok(set_value(&select, value).await?.map_or(Ok(()), Err))).await?;
            }
            Check | Uncheck => self.check_box(target()?, step.action == Check).await?,
            PressKey => {
                if let Some(target) = &step.target {
                    let field = self.ready(target, Need::Visible).await?;
                    field.world.run_on::<()>(include_str!("scripts/take-focus.js"), &[field.id]).await?;
                }
                self.watch_reaction().await?;
                self.tab
                    .press_chord(&Chord::parse(value).ok_or_else(|| Stop::Error(format!("`{value}` is not a key")))?)
                    .await?;
            }
            ScrollTo => {
                let (world, element) = match &step.target {
                    Some(target) => self.ready(target, Need::Present).await.map(|handle| (handle.world, handle.id))?,
                    None => (self.tab.own_world().await?, 0),
                };
                world
                    .run_on_with::<()>(
                        include_str!("scripts/scroll.js"),
                        &[element],
                        Some(step.value.as_deref().unwrap_or("bottom")),
                    )
                    .await?;
                self.tab.note_input();
            }
            Upload => {
                let field = self.ready(target()?, Need::Present).await?;
                let mut input = field.id;
                if field.found.kind != "file" {
                    let earlier = self.tab.traced(|trace| trace.choosers.len());
                    self.click(target()?, Mouse::Left).await?;
                    let opened = || self.tab.traced(|trace| trace.choosers.get(earlier).copied());
                    input = self.until(async || Ok(opened().ok_or("it asks for no file".to_owned()))).await?;
                }
                self.tab.choose_file(&field.world, input, value).await.map_err(as_failure)?;
            }
            Drag => {
                let from = self.ready(target()?, Need::Reachable).await?;
                let to = self.ready(step.onto.as_deref().unwrap_or(&Target::Css(value.into())), Need::Visible).await?;
                self.tab.drag((&from.world, from.id), (&to.world, to.id)).await?;
            }
            Wait => match (&step.target, value.parse()) {
                (Some(target), _) => drop(self.ready(target, Need::Visible).await?),
                (None, Ok(millis)) => tokio::time::sleep(Duration::from_millis(millis)).await,
                (None, Err(_)) => {}
            },
            Evaluate => {
                self.tab
                    .page_world()
                    .within(self.site().settings.page_patience())
                    .load(value)
                    .await
                    .map_err(as_failure)?;
                self.tab.note_input();
            }
            Back => self.go_through_history(-1).await?,
            Reload => self.reload().await?,
            Forward => self.go_through_history(1).await?,
            Request | Extract => return Err(Stop::Error("it is for API tests only".into())),
            Resize => self.tab.resize(&value.parse().map_err(Stop::Error)?).await?,
            Screenshot => return Ok(()),
            AcceptDialog | DismissDialog => {
                self.tab.answer_next_dialog(step.action == AcceptDialog, step.value.clone());
                return Ok(());
            }
            SwitchTab => {
                let popup = self
                    .until(async || Ok(self.tab.watched().popup.ok_or("no other tab was opened".to_owned())))
                    .await?;
                self.openers.extend(self.tab.record().url);
                return self.navigate(popup.as_str()).await;
            }
            CloseTab => {
                let opener = self.openers.pop().ok_or_else(|| Stop::Error("no tab was switched to".into()))?;
                return self.navigate(opener.as_str()).await;
            }
        }
        self.settle().await
    }

    /// A page that is missing or empty is for the assertions to judge.
    async fn settle(&self) -> Result<(), Stop> {
        if self.is_brisk { self.catch_up(false).await } else { self.calm_down().await }
    }

    /// Waits for what the page is loading and, if so asked, for its short timers, but for no quiet period.
    pub async fn catch_up(&self, with_timers: bool) -> Result<(), Stop> {
        unless_no_document(self.tab.catch_up(self.deadline(), with_timers).await)
    }

    /// Waits until the page has been quiet for a while.
    pub async fn calm_down(&self) -> Result<(), Stop> {
        unless_no_document(self.tab.settle(self.deadline()).await)
    }

    /// The browser moves through its history in its own time, so only a quiet period shows that it has.
    async fn go_through_history(&self, steps: i8) -> Result<(), Stop> {
        self.tab.go_through_history(steps).await?;
        self.calm_down().await
    }

    /// It has begun once the old document has gone.
    async fn reload(&self) -> Result<(), Stop> {
        let old = self.tab.own_world().await?;
        self.tab.go_through_history(0).await?;
        self.until(async || Ok(old.load("0").await.err().ok_or("the page did not load again".to_owned())))
            .await
            .map(drop)
    }

    async fn before_input(&mut self) -> Result<(), Stop> {
        if self.holds_writes && self.tab.arm().await? {
            self.earlier_faults = self.new_faults();
            self.earlier_shift = vitals::read(&self.tab, &self.tab.own_world().await?)
                .await?
                .and_then(|vitals| vitals.cls)
                .unwrap_or_default();
        }
        Ok(())
    }

    async fn watch_reaction(&mut self) -> Result<(), Stop> {
        if self.scenario.assertions.iter().any(|assertion| matches!(assertion.check, Check::Reacts | Check::Rejected)) {
            self.tab.page_world().run::<()>(include_str!("scripts/watch-reaction.js"), ()).await?;
            self.earlier_effects = self.tab.watched().effects;
        }
        Ok(())
    }

    async fn navigate(&mut self, place: &str) -> Result<(), Stop> {
        let (site, deadline) = (&self.runner.access.site, self.deadline());
        let url = site.scope.start().join(place).ok().filter(|url| site.scope.contains(url));
        let url = url.ok_or_else(|| Stop::Error(format!("{place} is out of scope; see --allowed-domains")))?;
        site.client.throttle.turn(&url).await;
        match self.tab.open_in_scope(&url, deadline).await {
            Err(LoadError::NoDocument(_)) => return Ok(()),
            Err(LoadError::Network(_)) if self.tab.watched().before_hold.is_some() => return Ok(()),
            Err(LoadError::Network(_)) if self.tab.record().left_for.is_some() => return Ok(()),
            opened => opened?,
        }
        if self.is_brisk {
            return self.settle().await;
        }
        let page = self.look().await?;
        if self.tab.record().document.is_some_and(|document| document.status == 429) {
            return Err(Stop::Skipped("the server answered 429".into()));
        }
        // A plan may be about the banner.
        if !self.author.is_the_user() && page.dom.elements().any(crate::dom::content::is_consent_banner) {
            consent::dismiss(&self.tab, &page.world, &page.dom).await?;
            self.settle().await?;
        }
        Ok(())
    }

    async fn click(&mut self, target: &Target, mouse: Mouse) -> Result<(), Stop> {
        let Handle { world, id, .. } = self.ready(target, Need::Reachable).await?;
        self.watch_reaction().await?;
        Ok(self.tab.click_with(&world, id, mouse).await?)
    }

    /// Types, and then reads back, since an editor may undo what it did not expect.
    async fn fill(&self, target: &Target, text: &str) -> Result<(), Stop> {
        let field = self.ready(target, Need::Editable).await?;
        let kind = &*field.found.kind;
        if kind == "password" && self.author.is_the_user() {
            self.site().secrets.add([text]);
        }
        if matches!(kind, "date" | "time" | "datetime-local" | "month" | "week" | "color" | "range") {
            return set_value(&field, text).await?.map_or(Ok(()), |why| Err(Stop::Failed(why)));
        }
        self.tab.type_into(&field.world, field.id, text).await?;
        // A field may format or cut what is typed, but must not drop it. One that has gone has been used.
        let holds_it = async || {
            let (_, now) = self.find(target, None).await?;
            let taken = now.count == 0
                || squeeze(&now.value).contains(&squeeze(text)) && text.is_empty() == now.value.trim().is_empty()
                || (now.value != field.found.value && !now.value.trim().is_empty());
            Ok(taken.then_some(()).ok_or(format!(
                "{target} did not take the text: it holds “{}”",
                if kind == "password" { "…".into() } else { shorten(&now.value, 80) }
            )))
        };
        self.until(holds_it).await
    }

    async fn check_box(&mut self, target: &Target, checked: bool) -> Result<(), Stop> {
        let field = self.ready(target, Need::Present).await?;
        if field.found.checked != checked {
            // A styled box is often hidden behind its label.
            if self.tab.click(&field.world, field.id).await.is_err() {
                field.world.run_on::<()>(include_str!("scripts/take-focus.js"), &[field.id]).await?;
                self.tab.press("Space").await?;
            }
        }
        self.until(async || {
            Ok((self.find(target, None).await?.1.checked == checked)
                .then_some(())
                .ok_or(format!("{target} did not change")))
        })
        .await
    }
}

async fn set_value(field: &Handle, value: &str) -> Result<Option<String>, ProtocolError> {
    field.world.run_on_with(include_str!("scripts/set-value.js"), &[field.id], Some(value)).await
}

fn unless_no_document(waited: Result<(), LoadError>) -> Result<(), Stop> {
    match waited {
        Err(LoadError::NoDocument(_)) => Ok(()),
        waited => Ok(waited?),
    }
}

fn as_failure(error: ProtocolError) -> Stop {
    match error {
        ProtocolError::Rejected(why) => Stop::Failed(why.lines().next().unwrap_or_default().into()),
        error => error.into(),
    }
}
