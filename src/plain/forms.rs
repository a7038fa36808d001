//! Does what the grammar has read about fields and forms.

use std::path::{Path, PathBuf};

use super::Test;
use super::grammar::{Certainty, Kind, Thing};
use super::ground::{Answer, Found, Purpose};
use super::intents::password_field;
use super::session::{Halt, Session};
use super::variables::reference;
use crate::model::{Action, Assertion, Check};
use crate::scenario::Stop;
use crate::text::pattern;

impl Session<'_> {
    pub(super) async fn set(&mut self, thing: &Thing, text: &str) -> Result<(), Halt> {
        let field = self.ground(thing, Purpose::Set).await?;
        let action = match &*field.kind {
            "select" => Action::Select,
            "checkbox" | "radio" if pattern!("^(?:on|yes|true|checked|enabled)$").is_match(text) => Action::Check,
            "checkbox" if pattern!("^(?:off|no|false|unchecked|disabled)$").is_match(text) => Action::Uncheck,
            "checkbox" | "radio" | "button" => return Err(Halt::unsure(format!("{} takes no text", thing.words))),
            _ => return Ok(self.fill(field, text).await?),
        };
        Ok(self.act_on(action, field.locator, Some(text).filter(|_| action == Action::Select)).await?)
    }

    /// Whatever goes into a password field is a secret from then on.
    pub(super) async fn fill(&mut self, field: Found, text: &str) -> Result<(), Stop> {
        let is_new_secret = field.kind == "password" && !text.is_empty() && !reference().is_match(text);
        self.is_repeatable &= !is_new_secret;
        let text = if is_new_secret { self.log.vault.keep_password(text) } else { text.into() };
        self.act_on(Action::Fill, field.locator, Some(&text)).await
    }

    pub(super) async fn choose(&mut self, option: &Thing, from: Option<&Thing>) -> Result<(), Halt> {
        let mut wanted = from.map_or(option.clone(), |from| option.inside(from));
        // A list that the page draws itself has its options only once it is open.
        if let Some(from) =
            from.filter(|from| !from.may_be(&[Kind::Sidebar, Kind::Navigation, Kind::Table, Kind::Results]))
            && !matches!(self.ask(&wanted, Purpose::Choose).await?, Answer::Found(_))
            && let Answer::Found(list) = self.await_answer(from, Purpose::State).await?
            && list.kind != "select"
        {
            self.is_repeatable = false;
            self.act_on(Action::Click, list.locator, None).await?;
            wanted = option.clone();
        }
        let found = self.ground(&wanted, Purpose::Choose).await?;
        let action = match &*found.kind {
            "select" => Action::Select,
            "checkbox" | "radio" => Action::Check,
            _ => Action::Click,
        };
        Ok(self.act_on(action, found.locator, found.text.as_deref()).await?)
    }

    pub(super) async fn submit(&mut self) -> Result<(), Halt> {
        let is_typed_into = match &self.typed_into {
            Some(field) => self.play.find(&field.clone().into(), None).await?.1.visible,
            None => false,
        };
        match (self.ask(&Thing::the_last_one(), Purpose::Submit).await?, self.typed_into.clone()) {
            (Answer::Found(button), _) => Ok(self.act_on(Action::Click, button.locator, None).await?),
            (_, field) if is_typed_into => Ok(self.act_on(Action::PressKey, field, Some("Enter")).await?),
            _ => Err(Halt::unsure("it is not clear which form is meant")),
        }
    }

    pub(super) async fn sign_in(&mut self, name: Option<String>, password: Option<String>) -> Result<(), Halt> {
        let fix =
            "it does not say who as, or with what password; name both, or set TESTER_USERNAME and TESTER_PASSWORD";
        let known = self.test.user.clone();

        let known_password = known
            .clone()
            .filter(|(known, _)| name.as_ref().is_none_or(|name| name == known))
            .map(|(_, password)| password);
        let usual = || {
            ["TESTER_PASSWORD", "PASSWORD"]
                .into_iter()
                .find(|name| self.log.vault.get(name).is_some())
                .map(|name| format!("${{{name}}}"))
        };
        let password = password.or(known_password).or_else(usual);
        let (name, password) = name.or(known.map(|(name, _)| name)).zip(password).ok_or(Stop::Error(fix.into()))?;
        let unnamed = Thing { words: "the sign-in form".into(), certainty: Certainty::Named, ..Thing::the_last_one() };
        if !self.view().await?.asks_password {
            let way_in = Thing::known_as(Some(Kind::Link), &["log in"]);
            let form_or_way = async || {
                let view = self.view().await?;
                Ok((view.asks_password || view.offers_sign_in).then_some(view).ok_or(String::new()))
            };
            let is_needed = self.play.until(form_or_way).await.is_ok_and(|view| !view.asks_password);
            if is_needed
                && let Answer::Found(link) = self.ask(&way_in, Purpose::Point).await?
                && link.kind != "submit"
            {
                self.act_on(Action::Click, link.locator, None).await?;
            }
        }
        let field = self.ground(&unnamed, Purpose::User).await?;
        self.fill(field, &name).await?;
        if !self.view().await?.asks_password {
            self.submit().await?;
        }
        let field = self.ground(&unnamed, Purpose::Password).await?;
        self.fill(field, &password).await?;
        self.submit().await?;
        if self.test.mentions(pattern!(r"\b(?:error|invalid|wrong|incorrect|refused|rejected|denied|locked|fail(?:s|ed)?|(?:try|attempt)[a-z]* (?:to )?(?:log|sign)[a-z]*|not (?:be )?(?:logged|signed)|still (?:be )?on|remains? on)\b")) {
            return Ok(());
        }
        let gone = async || {
            Ok((!self.view().await?.asks_password).then_some(()).ok_or("the sign-in form is still there".to_owned()))
        };
        let (began, outcome) = (tokio::time::Instant::now(), self.play.until(gone).await);
        self.log.note(
            crate::model::Move::Expect(Assertion::new(Check::ElementHidden, Some(password_field().into()), None)),
            &outcome,
            began,
        );
        outcome?;
        Ok(self.play.catch_up(false).await?)
    }
}

/// The folders in which a test's files are looked for, the working folder aside.
pub fn upload_folders(test: &Test) -> Vec<PathBuf> {
    let beside = test
        .file
        .as_deref()
        .and_then(Path::parent)
        .into_iter()
        .flat_map(|own| [own.join("files"), own.join("fixtures")]);
    let folders = beside.chain(["missions/files", "tests/fixtures"].map(Into::into));
    folders.filter_map(|folder| test.confinement.find(folder)).collect()
}

/// The path of a file from the working folder, and its absolute one.
pub fn file_to_upload(test: &Test, name: &str) -> Result<(String, String), Stop> {
    let own = test.file.as_deref().and_then(Path::parent).map(Path::to_owned);
    let mut places =
        own.into_iter().chain([PathBuf::new()]).chain(upload_folders(test)).map(|folder| folder.join(name));
    let found = places.find_map(|path| test.confinement.file(path)).and_then(|path| {
        Some((test.confinement.relative(&path.to_string_lossy()), path.canonicalize().ok()?.display().to_string()))
    });
    found.ok_or_else(|| Stop::Error(format!("there is no file {name}; put it in missions/files or tests/fixtures")))
}
