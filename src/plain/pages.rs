//! Tells which page the browser is on, and whether its user is signed in.

use super::Instruction;
use super::grammar::{Quotes, parts};
use super::ground::View;
use super::intents::password_field;
use super::session::{Halt, Session};
use crate::model::{Assertion, Check, Target};
use crate::scenario::Stop;
use crate::text::{pattern, shorten, words};

impl Session<'_> {
    /// The proof that this is the page of that name. A name that only describes a page may fit one that lacks its words.
    pub(super) async fn await_page(&mut self, name: &str, line: &Instruction) -> Result<Assertion, Halt> {
        let proof = self.proof_in_view(|view| self.proof_of_page(name, view)).await;
        self.require_a_page()?;
        let view = self.view().await?;
        let is_own = name.starts_with(char::is_uppercase) && !words(name).iter().any(|word| view.is_marked(word, true));
        let is_sure = is_own
            || view.asks_password
            || pattern!(r"^$|home$|^(?:dashboard|(?:log|sign)[ -]?(?:in|up))$").is_match(name)
            || Quotes::mask(&line.text).0.texts().any(|text| text == name);
        proof.map_err(|place| {
            let why = format!("expected the {name} page, but this is {place}");
            if is_sure { Stop::Failed(why).into() } else { Halt::Unmatched(why) }
        })
    }

    pub(super) async fn await_sign_in(&mut self, is_in: bool) -> Result<Assertion, Stop> {
        self.calm_down().await?;
        self.require_a_page()?;
        let proof = |view: &View| (self.is_signed_in(view) == Some(is_in)).then(|| proof_of_sign_in(view, is_in));
        self.proof_in_view(proof).await.map_err(|place| {
            let way = if is_in { "in" } else { "out" };
            Stop::Failed(format!("expected to be signed {way}, but nothing shows that on {place}"))
        })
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
                Some(Assertion::new(
                    Check::ElementVisible,
                    Some(Target::Css(format!(":is(body, main, [role=main]).{class}"))),
                    None,
                ))
            }
            _ if !view.asks_password && view.is_described_as(name) => Some(at_path()),
            _ if pattern!("^(?:admin|main|user) dashboard$").is_match(name) => self.proof_of_page("dashboard", view),
            _ => self.proof_of_page(&without_site_name(name, &view.title)?, view),
        }
    }

    /// `None` if the page does not tell.
    pub(super) fn is_signed_in(&self, view: &View) -> Option<bool> {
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

impl View {
    /// Whether its heading, title, path or markup has a word.
    fn is_marked(&self, word: &str, in_any_number: bool) -> bool {
        let stem = |word: &str| {
            if in_any_number { pattern!("(?:ies|y|s)$").replace(word, "").into() } else { word.to_owned() }
        };
        let classes = self.classes.iter().filter_map(|class| class.rsplit('-').next());
        let mut marks =
            self.headings.iter().take(1).chain([&self.title, &self.path]).map(|text| &**text).chain(classes);
        marks.any(|text| words(text).iter().any(|mark| stem(mark) == stem(word)))
    }

    /// Whether it has each word of a description such as "password change" or "issue details", in any order.
    fn is_described_as(&self, name: &str) -> bool {
        let mut words = words(name);
        words.retain(|word| !pattern!("^(?:of|the|main|s)$").is_match(word));
        let is_list = words.iter().any(|word| pattern!("^list(?:ing)?$").is_match(word));
        let is_one = pattern!(r"/\d+(?:/|$)").is_match(&self.path) || self.is_marked("single", false);
        let fits = |word: &String| match &**word {
            "list" | "listing" => !is_one,
            "detail" | "details" | "single" | "edit" if is_one => true,
            word => self.is_marked(word, is_list || is_one),
        };
        words.iter().all(fits) && words.iter().any(|word| self.is_marked(word, true))
    }
}
