//! One attempt to sign in: finding the form, and answering each of its steps.

use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;
use url::Url;

use super::form;
use super::second_factor::SecondFactor;
use super::trail::Trail;
use crate::browser::{LoadError, ProtocolError, Tab};
use crate::capture::in_tab::{self, Look};
use crate::capture::{Wanted, consent};
use crate::checks::status::own_message;
use crate::dom::content::Content;
use crate::dom::elements::destination;
use crate::dom::sign_in::{asks_to_sign_in, is_sign_in_address, sign_in_controls, sign_out_control};
use crate::dom::{Dom, Node};
use crate::settings::Screenshots;
use crate::site::Site;
use crate::{Error, Result, files};

/// How long a form that was sent gets to go away or complain, when it is waiting for no request.
const FOR_A_REACTION: Duration = Duration::from_secs(3);
/// Links and buttons to click on the way to a form.
const MOST_CLICKS: usize = 3;
const NAME_THE_PAGE: &str = "Pass --login-url, or sign in by hand with `tester login URL --no-headless`.";

/// How to get to the sign-in of a kind of site.
#[derive(Deserialize)]
struct Recipe {
    /// A pattern that the address of a script or stylesheet, or the generator, matches.
    sign: String,
    #[serde(default)]
    paths: Vec<String>,
    #[serde(default)]
    clicks: Vec<String>,
}

/// The backend ids of one step's elements.
#[derive(Default)]
struct Step {
    frame: String,
    user: Option<u32>,
    password: Option<u32>,
    code: Vec<u32>,
    submit: Option<u32>,
}

pub struct Attempt<'a> {
    site: &'a Site,
    factor: &'a SecondFactor,
    tab: &'a mut Tab,
    page: Look,
    pub trail: Trail,
}

impl<'a> Attempt<'a> {
    /// Opens the sign-in page if it is known, and otherwise the start.
    pub async fn open(site: &'a Site, factor: &'a SecondFactor, tab: &'a mut Tab) -> Result<Self> {
        let url = site.login_url()?.unwrap_or_else(|| site.scope.start().clone());
        let page = go(site, tab, &url).await.map_err(|error| lost_page(&url, error))?;
        Ok(Self { site, factor, tab, page, trail: Trail::from(&url) })
    }

    /// Signs in, and leaves the tab where that led. Whether it worked is still to be proved.
    pub async fn sign_in(&mut self) -> Result<()> {
        let Some(mut step) = self.reach_form().await? else {
            return Err(self.failure("no sign-in form was found", NAME_THE_PAGE).await);
        };
        let (mut sent_user, mut sent_password, mut codes) = (false, false, 0);
        loop {
            let refused = if step.password.is_some() {
                sent_password.then_some((
                    "the site did not accept the user and password",
                    "Check both. They were not tried again.",
                ))
            } else if step.user.is_some() {
                sent_user.then_some(("the site did not accept the user", "Check the user name."))
            } else {
                (codes == 2).then_some((
                    "the site did not accept the second factor",
                    "Check the secret, and this machine's clock.",
                ))
            };
            if let Some((what, fix)) = refused {
                return Err(self.failure(what, fix).await);
            }
            sent_user |= step.user.is_some();
            sent_password |= step.password.is_some();
            codes += usize::from(!step.code.is_empty());
            self.answer(&step).await?;
            match self.next_step(&step, sent_password).await? {
                Some(next) => step = next,
                None if sent_password || codes > 0 => return Ok(()),
                None => return Err(self.failure("the site did not ask for a password", NAME_THE_PAGE).await),
            }
        }
    }

    /// Waits for a person to get through the form: until the site offers to sign out, or they say that they are done.
    pub async fn watch(&mut self, done: impl Future<Output = ()>) -> Result<()> {
        let (site, tab) = (self.site, &*self.tab);
        tab.allow_popups();
        let signed_in = async {
            loop {
                tab.expect(None);
                match in_tab::look(site, tab, Instant::now() + site.settings.page_patience(), Wanted::NOTHING).await {
                    Ok(Look { dom, .. }) if site.scope.contains(dom.url()) && sign_out_control(&dom).is_some() => {
                        return Ok(());
                    }
                    Err(LoadError::Protocol(ProtocolError::Closed | ProtocolError::Crashed)) => {
                        return Err(Error::new(
                            "the window was closed before the sign-in was saved",
                            "Press Enter in the terminal instead.",
                        ));
                    }
                    _ => drop(tab.changes_by(Instant::now() + FOR_A_REACTION).await),
                }
            }
        };
        tokio::select! {
            outcome = signed_in => outcome?,
            () = done => {}
        }
        self.look().await
    }

    pub fn dom(&self) -> &Dom {
        &self.page.dom
    }

    pub fn tab(&self) -> &Tab {
        self.tab
    }

    /// An error with what the page says and a picture of it.
    pub async fn failure(&self, what: &str, fix: &str) -> Error {
        let Look { world, dom, .. } = &self.page;
        let mut cause = format!("cannot sign in: {what}");
        cause.extend(own_message(dom).map(|message| format!("\nThe page says: “{message}”")));
        cause += &format!("\nIt ended at {}", dom.url());
        let folder = self.site.settings.output_dir.join("sign-in");
        let path = folder.join("failure.png");
        if let Ok(picture) = in_tab::picture(self.site, self.tab, world, dom, Screenshots::Viewport).await
            && files::prepare_output_folder(&folder).and_then(|()| files::write(&path, picture.png)).is_ok()
        {
            cause += &format!("\nScreenshot: {}", path.display());
        }
        Error::new(cause, fix)
    }

    async fn reach_form(&mut self) -> Result<Option<Step>> {
        let recipes: Vec<Recipe> = serde_json::from_str(include_str!("recipes.json")).expect("the recipes are valid");
        let recipes: Vec<_> = recipes.into_iter().filter(|recipe| recipe.fits(&self.page.dom)).collect();
        let named = self.site.settings.credentials.login_url.is_some();
        if let Some(step) = self.step(named).await? {
            return Ok(Some(step));
        }
        for selector in recipes.iter().flat_map(|recipe| &recipe.clicks) {
            if let Some(control) = self.find(selector).await?
                && let Some(step) = self.click_for_step(control).await?
            {
                return Ok(Some(step));
            }
        }
        for _ in 0..MOST_CLICKS {
            let best = sign_in_controls(&self.page.dom).min_by_key(|control| !control.is_visible());
            let Some((control, hidden_link)) =
                best.map(|node| (node.backend_id(), destination(node).filter(|_| !node.is_visible())))
            else {
                break;
            };
            let step = match hidden_link {
                Some(url) => self.go_for_step(&url).await?,
                None => self.click_for_step(control).await?,
            };
            if step.is_some() {
                return Ok(step);
            }
        }
        let mut guesses: Vec<_> = recipes
            .iter()
            .flat_map(|recipe| &recipe.paths)
            .filter_map(|path| self.site.scope.start().join(path).ok())
            .collect();
        guesses.dedup();
        for url in guesses.iter().filter(|_| !named) {
            let exists =
                !self.site.client.get(url, &self.site.scope).await.is_ok_and(|response| response.status() == 404);
            if exists && let Some(step) = self.go_for_step(url).await? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    async fn go_for_step(&mut self, url: &Url) -> Result<Option<Step>> {
        let Ok(page) = go(self.site, self.tab, url).await else { return Ok(None) };
        (self.page, self.trail) = (page, Trail::from(url));
        self.step(false).await
    }

    async fn click_for_step(&mut self, control: u32) -> Result<Option<Step>> {
        let _ = consent::dismiss(self.tab, &self.page.world, &self.page.dom).await;
        if self.tab.click(&self.page.world, control).await.is_err() {
            return Ok(None);
        }
        self.trail.click(&self.page.dom, control);
        self.look().await?;
        self.step(true).await
    }

    /// What the page asks for now. The user's selectors come before our guesses.
    async fn step(&self, expect_user: bool) -> Result<Option<Step>> {
        let (dom, hints) = (&self.page.dom, &self.site.settings.credentials.form);
        let id = |node: Option<Node>| node.map(Node::backend_id);
        let mut step =
            form::find(dom, expect_user || is_sign_in_address(dom.url())).map_or_else(Step::default, |form| Step {
                frame: form
                    .password
                    .or(form.user)
                    .or(form.code.first().copied())
                    .map(|field| field.frame().id.clone())
                    .unwrap_or_default(),
                user: id(form.user),
                password: id(form.password),
                code: form.code.into_iter().map(Node::backend_id).collect(),
                submit: id(form.submit),
            });
        for (hint, part) in [
            (&hints.email_selector, &mut step.user),
            (&hints.password_selector, &mut step.password),
            (&hints.submit_selector, &mut step.submit),
        ] {
            if let Some(selector) = hint {
                *part = self.find(selector).await?.or(*part);
            }
        }
        Ok((step.user.or(step.password).is_some() || !step.code.is_empty()).then_some(step))
    }

    async fn find(&self, selector: &str) -> Result<Option<u32>> {
        let found = self.page.world.element(include_str!("scripts/first-visible.js"), (selector,)).await;
        found.map(|element| element.map(|element| element.backend_node_id)).map_err(|error| {
            Error::new(
                format!("cannot look for `{selector}`: {}", error.to_string().lines().next().unwrap_or_default()),
                "Correct the CSS selector.",
            )
        })
    }

    async fn answer(&mut self, step: &Step) -> Result<()> {
        let (site, dom) = (self.site, &self.page.dom);
        if !self.may_type_here() {
            let fix = "If that is where you sign in, pass it as --login-url or in --allowed-domains.";
            return Err(self.failure("the form is on another site, which was given nothing", fix).await);
        }
        let credentials = &site.settings.credentials;
        let code = if step.code.is_empty() { None } else { self.factor.code().await };
        let missing = [
            (
                step.user.is_some() && credentials.username.is_none(),
                "a user",
                "Pass --username, or set TESTER_USERNAME.",
            ),
            (
                step.password.is_some() && credentials.password.is_none(),
                "a password",
                "Pass --password, or set TESTER_PASSWORD.",
            ),
            (
                step.password.is_none() && !step.code.is_empty() && code.is_none(),
                "a second factor",
                "Pass --mfa-secret, or --mfa to type the code.",
            ),
        ];
        if let Some((_, what, fix)) = missing.into_iter().find(|(missing, ..)| *missing) {
            return Err(self.failure(&format!("the site asks for {what}"), fix).await);
        }
        self.trail.answer(dom, credentials, [step.user, step.password, step.submit], !step.code.is_empty());
        let tab = &*self.tab;
        let fill = async {
            consent::dismiss(tab, &self.page.world, dom).await?;
            let world = if step.frame.is_empty() {
                self.page.world.clone()
            } else {
                tab.world_in(&self.page.world, &step.frame).await?
            };
            tab.expect(None);
            for (field, text) in
                [step.user.zip(credentials.username.as_ref()), step.password.zip(credentials.password.as_ref())]
                    .into_iter()
                    .flatten()
            {
                tab.type_into(&world, field, text).await?;
            }
            match (&step.code[..], &code) {
                (&[field], Some(code)) => tab.type_into(&world, field, code).await?,
                (boxes, Some(code)) => {
                    for (&field, digit) in boxes.iter().zip(code.chars()) {
                        tab.focus(&world, field).await?;
                        tab.press(&digit.to_string()).await?;
                    }
                }
                _ => {}
            }
            // A form for a code may send itself, and must not be sent twice.
            if code.is_some() && step.password.is_none() {
                let settled = tab.settle(Instant::now() + site.settings.page_patience()).await;
                if settled.is_err() || tab.has_sent() {
                    return Ok(());
                }
            }
            let clicked = match step.submit {
                Some(button) => tab.click(&world, button).await.is_ok(),
                None => false,
            };
            if clicked { Ok(()) } else { tab.press("Enter").await }
        };
        fill.await.map_err(|error: ProtocolError| lost_page(dom.url(), error.into()))
    }

    /// The site itself, the page that the user named, or a sign-in that the site sent us to. Never a step down to HTTP.
    fn may_type_here(&self) -> bool {
        let (scope, here) = (&self.site.scope, self.page.dom.url());
        let named = self.site.login_url().ok().flatten().is_some_and(|url| url.origin() == here.origin());
        let provider = self.tab.trail().iter().any(|url| url.origin() == here.origin() && is_sign_in_address(url));
        named
            || ((scope.is_first_party(here) || provider)
                && (here.scheme() == "https" || scope.start().scheme() == "http"))
    }

    /// Waits for what follows from a step. `None` if no more is asked.
    async fn next_step(&mut self, sent: &Step, past_password: bool) -> Result<Option<Step>> {
        let (start, said) = (Instant::now(), own_message(&self.page.dom));
        loop {
            self.look().await?;
            let dom = &self.page.dom;
            // A page behind the sign-in may have fields that look like one.
            let is_asking = || {
                is_sign_in_address(dom.url())
                    || (sign_out_control(dom).is_none() && Content::of(dom).is_short())
                    || asks_to_sign_in(dom)
            };
            let step = self.step(!past_password).await?.filter(|step| {
                !past_password || is_asking() || step.password.is_some_and(|field| Some(field) == sent.password)
            });
            let unchanged = step
                .as_ref()
                .is_some_and(|step| (step.user, step.password, &step.code) == (sent.user, sent.password, &sent.code));
            let until =
                start + if in_tab::awaits_data(self.tab) { self.site.settings.page_patience() } else { FOR_A_REACTION };
            if !unchanged
                || own_message(dom) != said
                || Instant::now() >= until
                || !self.tab.changes_by(until).await.unwrap_or(true)
            {
                return Ok(step);
            }
        }
    }

    async fn look(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.site.settings.page_patience();
        let look = in_tab::look(self.site, self.tab, deadline, Wanted::NOTHING).await;
        self.page = look.map_err(|error| lost_page(self.tab.trail().last().unwrap_or(self.page.dom.url()), error))?;
        Ok(())
    }
}

impl Recipe {
    fn fits(&self, dom: &Dom) -> bool {
        let sign = regex::Regex::new(&self.sign).expect("the recipes are valid");
        dom.elements().any(|node| ["src", "href", "content"].iter().any(|name| sign.is_match(node.get(name))))
    }
}

async fn go(site: &Site, tab: &mut Tab, url: &Url) -> Result<Look, LoadError> {
    let deadline = Instant::now() + site.settings.page_patience();
    tab.open_freely(url, deadline).await?;
    in_tab::look(site, tab, deadline, Wanted::NOTHING).await
}

fn lost_page(url: &Url, error: LoadError) -> Error {
    let blocked = error.to_string().contains("BLOCKED_BY_CLIENT");
    let fix = if blocked {
        "Add the identity provider to --allowed-domains."
    } else {
        "Check that the sign-in page opens in a browser, or pass --login-url."
    };
    Error::new(format!("cannot sign in: no page at {}: {error}", &url[..url::Position::AfterPath]), fix)
}
