//! Asks the page what a phrase names.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::grammar::{Certainty, Thing};
use super::session::{Halt, Session};
use crate::model::Locator;
use crate::scenario::{Stop, with_finder};
use crate::text::pattern;

pub const NAMING: &str = include_str!("scripts/naming.js");
const REGIONS: &str = include_str!("scripts/regions.js");
static GROUND: LazyLock<String> = LazyLock::new(|| with_finder(&[NAMING, REGIONS, include_str!("scripts/ground.js")]));
static SIGHT: LazyLock<String> = LazyLock::new(|| with_finder(&[NAMING, REGIONS, include_str!("scripts/sight.js")]));
static VIEW: LazyLock<String> = LazyLock::new(|| with_finder(&[include_str!("scripts/view.js")]));

/// What an element is wanted for, which decides what can be meant.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Point,
    Set,
    Tick,
    Choose,
    Upload,
    State,
    Locate,
    User,
    Password,
    Submit,
    See,
    Lack,
    Count,
}

/// See `scripts/ground.d.ts`.
#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Answer {
    Found(Found),
    /// With what was looked for, which is `loose` if the page may have it under other words.
    Absent(Found),
    Several {
        rivals: Vec<String>,
    },
    /// It is hidden until this is opened.
    Tucked {
        locator: Locator,
    },
    /// The phrase is beyond the grammar.
    Unknown,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Found {
    pub locator: Option<Locator>,
    pub kind: String,
    pub text: Option<String>,
    pub loose: bool,
}

/// A page at one moment.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    /// Its path, and the route in its fragment.
    #[serde(skip)]
    pub path: String,
    pub title: String,
    pub headings: Vec<String>,
    pub has_dialog: bool,
    /// Its body's and its main part's, which often say what sort of page it is.
    pub classes: Vec<String>,
    pub text: String,
    pub asks_password: bool,
    pub offers_sign_out: bool,
    pub offers_sign_in: bool,
}

impl View {
    /// The path without its ids.
    pub fn route(&self) -> String {
        pattern!(r"/(?:\d+|[a-z_-]*\d[a-z0-9_-]{7,})\b").replace_all(&self.path, "/*").into()
    }

    /// What tells its states apart, and stays the same as its data changes.
    pub fn state(&self) -> String {
        let heading = self.headings.first().map(|heading| format!(" “{}”", pattern!(r"\d+").replace_all(heading, "*")));
        format!(
            "{}{}{}",
            self.route(),
            heading.unwrap_or_default(),
            if self.has_dialog { " with a dialog" } else { "" }
        )
    }

    pub fn shows(&self, words: &str) -> bool {
        self.text.to_lowercase().contains(&crate::text::squeeze(words).to_lowercase())
    }
}

/// A step fails for lack of something only if it has surely been understood.
pub fn absence_of(thing: &Thing, may_be_there: bool, why: String) -> Halt {
    match thing.certainty {
        _ if may_be_there => Halt::Unmatched(why),
        // A quoted name is the page's own, so there is nothing for a model to work out.
        Certainty::Quoted => Stop::Failed(why).into(),
        Certainty::Named | Certainty::Described => Halt::Missing(why),
        Certainty::Vague => Halt::unsure(why),
    }
}

impl Session<'_> {
    /// Runs a script of ours in whichever document is there.
    pub async fn inquire<T: DeserializeOwned>(&self, script: &str, question: impl Serialize) -> Result<T, Stop> {
        let ask = async || Ok(Ok(self.play.tab.own_world().await?.run(script, (&question,)).await?));
        self.play.until(ask).await.map_err(|stop| match stop {
            Stop::Failed(thrown) if thrown.contains("\n    at ") => {
                Stop::Error(format!("the page could not be read: {thrown}"))
            }
            stop => stop,
        })
    }

    pub async fn view(&self) -> Result<View, Stop> {
        let view: View = self.inquire(&VIEW, ()).await?;
        let path = self.play.tab.record().url.map(|url| {
            let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
            format!(
                "{}{}",
                url.path(),
                route.map_or(String::new(), |route| format!("#{}", route.split('?').next().unwrap_or(route)))
            )
        });
        Ok(View { path: path.unwrap_or_default(), ..view })
    }

    /// Asks once: the page and, if it lacks the thing, its frames of other origins.
    pub async fn ask(&self, thing: &Thing, purpose: Purpose) -> Result<Answer, Stop> {
        let script = if matches!(purpose, Purpose::See | Purpose::Lack | Purpose::Count) { &SIGHT } else { &GROUND };
        let last = self.last.as_ref().and_then(|found| found.locator.as_ref());
        let mut question =
            json!({ "purpose": purpose, "readings": thing.readings, "typedInto": self.typed_into, "last": last });
        question["isDescribed"] = (thing.certainty <= Certainty::Described).into();
        let question = self.log.vault.reveal(&question);
        let answer = self.inquire(script, &question).await?;
        if matches!(answer, Answer::Absent(_)) {
            let frames = async { self.play.foreign_worlds(&self.play.tab.own_world().await?).await };
            for world in frames.await.unwrap_or_default() {
                if let Ok(found @ Answer::Found(_)) = world.run(script, (&question,)).await {
                    return Ok(found);
                }
            }
        }
        Ok(answer)
    }

    /// Asks until the thing is there. Any lesser answer counts only once the page is calm, and that it is absent only
    /// when patience runs out.
    pub async fn await_answer(&self, thing: &Thing, purpose: Purpose) -> Result<Answer, Stop> {
        let until = |is_final: fn(&Answer) -> bool| {
            self.play.until(move || async move {
                Ok(Some(self.ask(thing, purpose).await?).filter(is_final).ok_or(String::new()))
            })
        };
        tokio::select! {
            Ok(answer) = until(|answer| matches!(answer, Answer::Found(found) if !found.loose)) => return Ok(answer),
            calm = self.play.calm_down() => calm?,
        }
        if (thing.certainty > Certainty::Vague || thing.is_the_last_one())
            && let Ok(answer) = until(|answer| !matches!(answer, Answer::Absent(_))).await
        {
            return Ok(answer);
        }
        self.ask(thing, purpose).await
    }

    /// The one element that is meant. The menu that it is in is opened.
    pub async fn ground(&mut self, thing: &Thing, purpose: Purpose) -> Result<Found, Halt> {
        use crate::model::Action::{Click, Hover};

        let is_field = |found: &&Found| !matches!(&*found.kind, "a" | "button" | "submit" | "");
        match (thing.is_the_last_one(), purpose) {
            (true, Purpose::Point | Purpose::Locate)
                if let (None, Some(seen)) = (&self.last, self.last_seen.clone()) =>
            {
                self.is_repeatable = false;
                return Box::pin(self.ground(&seen, purpose)).await;
            }
            (true, Purpose::Point | Purpose::Tick | Purpose::State | Purpose::Locate | Purpose::Choose) => {
                return self.last.clone().ok_or(Halt::unsure("it is not clear what “it” is"));
            }
            (true, Purpose::Set) if let Some(last) = self.last.as_ref().filter(is_field) => return Ok(last.clone()),
            _ => {}
        }
        let mut answer = self.await_answer(thing, purpose).await?;
        for opening in [Hover, Click] {
            let Answer::Tucked { locator } = answer else { break };
            self.act_on(opening, Some(locator), None).await?;
            self.play.calm_down().await?;
            answer = self.ask(thing, purpose).await?;
        }
        match answer {
            Answer::Found(found) => {
                let is_plain = |locator: &Locator| locator.within.is_none() && locator.nth.is_none();
                let is_placed =
                    thing.readings.iter().any(|one| !one.within.is_empty() || one.nth.is_some() || one.name.is_none());
                self.is_repeatable &=
                    !is_placed && !thing.is_the_last_one() && found.locator.as_ref().is_some_and(is_plain);
                self.last = Some(found.clone());
                Ok(found)
            }
            Answer::Several { rivals } => Err(Halt::Unsure {
                why: format!("{} could be any of several elements: “{}”", thing.words, rivals.join("”, “")),
                wording: Some("Say which, as in: Click the first \"Edit\" link, or Click \"Edit\" in the row for Ann"),
            }),
            Answer::Absent(_) | Answer::Tucked { .. } if thing.certainty > Certainty::Vague => {
                let why = format!("nothing on {} matches {}", self.view().await?.path, thing.words);
                Err(absence_of(thing, !matches!(answer, Answer::Absent(Found { loose: false, .. })), why))
            }
            _ => Err(Halt::unsure(format!("it is not clear which element is meant by {}", thing.words))),
        }
    }
}
