//! Gives a page its one status, from evidence: responses, redirects, errors and what the main content amounts to.

mod emptiness;
mod errors;
mod gate;
pub mod markers;
mod statements;

use url::{Position, Url};

use super::faults::{Faults, cause_of, outcome};
use super::{Observation, rules};
use crate::browser::{Message, MessageKind};
use crate::capture::PageCapture;
use crate::dom::content::{Content, Kind};
use crate::dom::selectors::Selectors;
use crate::dom::sign_in::asks_to_sign_in;
use crate::dom::{Dom, Node};
use crate::model::PageStatus::{self, Crashed, Empty, Gated, HasErrors};
use crate::phrases;
use crate::text::{pattern, shorten};
use statements::Statements;

const MOST_REASONS: usize = 10;

/// A status with its evidence.
pub struct Verdict<'a> {
    pub status: PageStatus,
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    ground: Ground<'a>,
}

/// What a verdict rests on, as far as that decides its finding.
enum Ground<'a> {
    /// Nothing that needs a finding, or nothing that does not already have one.
    Covered,
    /// There is no such page. The finding belongs to the pages that link to it.
    Missing,
    Page,
    /// An error that is not to be reported again by itself.
    Script(&'a Message),
    Element(Node<'a>),
}

impl<'a> Verdict<'a> {
    fn new(status: PageStatus, reason: impl Into<String>, ground: Ground<'a>) -> Self {
        Self { status, reasons: vec![reason.into()], notes: vec![], ground }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.ground, Ground::Missing)
    }

    /// The error that crashed the page, or emptied it.
    pub fn fatal_error(&self) -> Option<&'a Message> {
        if let Ground::Script(error) = self.ground { Some(error) } else { None }
    }

    pub fn observation(&self, url: &Url, selectors: Option<&Selectors<'a>>) -> Option<Observation> {
        let rule = match (self.status, &self.ground) {
            (_, Ground::Covered | Ground::Missing) => return None,
            (Crashed, _) => &rules::PAGE_CRASHED,
            (Empty, _) => &rules::PAGE_EMPTY,
            _ => &rules::PAGE_ERROR,
        };
        let (reason, path) = (self.reasons.first()?, &url[Position::BeforePath..]);
        Some(match (&self.ground, selectors) {
            // The same message on many pages has one cause.
            (Ground::Element(element), Some(selectors)) => {
                Observation::new(rule, reason, reason).at(*element, selectors)
            }
            (Ground::Script(error), _) => Observation::new(rule, cause_of(error), reason).detail(&error.text),
            _ => Observation::new(rule, path, format!("{path}: {reason}")).detail(self.reasons.join("\n")),
        })
    }
}

pub fn classify<'a>(capture: &'a PageCapture, faults: &Faults<'a>) -> Verdict<'a> {
    let code = capture.status_code().unwrap_or_default();
    let answered = || format!("The server answered HTTP {code}");
    let page = match (code, &capture.page) {
        (500.., _) => return Verdict::new(Crashed, answered(), Ground::Page),
        (401..=403, _) => return Verdict::new(Gated, answered(), Ground::Covered),
        (404 | 410, _) => return Verdict::new(HasErrors, answered(), Ground::Missing),
        (400.., _) => return Verdict::new(HasErrors, answered(), Ground::Page),
        (_, Err(why)) if capture.sent_to_sign_in.is_some() => {
            return Verdict::new(
                Gated,
                format!("It {}, a sign-in", why.split('?').next().unwrap_or(why)),
                Ground::Covered,
            );
        }
        (_, Err(why)) => return Verdict::new(Crashed, format!("No page: {why}"), Ground::Page),
        (_, Ok(page)) => page,
    };
    let content = Content::of(&page.dom);
    let statements = Statements::of(&page.dom, &content);
    let gated = || gate::barrier(capture, &page.dom, &content, &statements, faults);
    let missing = || {
        statements
            .filling_page(phrases::not_found())
            .map(|said| format!("A not-found page was served as HTTP {code}: “{}”", said.quote))
    };

    let shown = errors::shown(&page.dom, &content, &statements);
    let (shown, excused) = if faults.was_starved() { (None, shown) } else { (shown, None) };
    let verdict = crashed(&content, &statements, faults)
        .or_else(|| gated().map(|reason| Verdict::new(Gated, reason, Ground::Covered)))
        .or_else(|| missing().map(|reason| Verdict::new(HasErrors, reason, Ground::Missing)))
        .or_else(|| broken(shown, faults))
        .or_else(|| empty(&page.dom, &content, &statements, faults))
        .unwrap_or(Verdict { status: PageStatus::Ok, reasons: vec![], notes: vec![], ground: Ground::Covered });
    let note =
        excused.map(|(reason, _)| format!("Not counted, as the page did not get all that it asked for. {reason}"));
    Verdict { notes: note.into_iter().collect(), ..verdict }
}

fn crashed<'a>(content: &Content, statements: &Statements, faults: &Faults<'a>) -> Option<Verdict<'a>> {
    // A script that only reports a failed request is not what broke the page.
    let requests_worked = faults.vital_requests().chain(faults.refusals()).next().is_none();
    let caught = faults.own(MessageKind::Console).filter(|message| requests_worked && errors::is_thrown(message));
    let error = faults.own(MessageKind::Exception).chain(caught).next()?;
    let left = match statements.failure() {
        Some(screen) => format!("on a crash screen (“{}”)", screen.quote),
        None if content.is_unfinished() && content.of_kind(Kind::Heading).next().is_none() => "blank".into(),
        None => return None,
    };
    let reason = format!("A script error left the page {left}: {}", shorten(error.headline(), 200));
    Some(Verdict::new(Crashed, reason, Ground::Script(error)))
}

/// `shown` is an error that the visitor can see.
fn broken<'a>(shown: Option<(String, Node<'a>)>, faults: &Faults) -> Option<Verdict<'a>> {
    let exceptions = faults.own(MessageKind::Exception).map(|thrown| format!("Uncaught {}", thrown.headline()));
    let failures = faults.vital_requests().map(|r| format!("{} {} failed: {}", r.method, r.url, outcome(r)));
    let causes: Vec<_> = exceptions.chain(failures).take(MOST_REASONS).collect();
    let (message, element) = shown.unzip();
    let ground = element.filter(|_| causes.is_empty()).map_or(Ground::Covered, Ground::Element);
    let reasons: Vec<_> = message.into_iter().chain(causes).collect();
    (!reasons.is_empty()).then_some(Verdict { status: HasErrors, reasons, notes: vec![], ground })
}

fn empty<'a>(dom: &Dom, content: &Content, statements: &Statements, faults: &Faults<'a>) -> Option<Verdict<'a>> {
    let reason = match content.lone_loader() {
        Some(_) => "A loader never gave way to content",
        None if content.is_blank() => "The main content is blank",
        None if emptiness::has_only_captions(dom, content) => "The main content is blank, but for its captions",
        None => {
            let reason = emptiness::empty_state(content, statements)?;
            return Some(match failed_to_load(faults) {
                Some(error) => {
                    let reason = format!(
                        "The page shows nothing, since its data did not load: {}",
                        shorten(error.headline(), 200)
                    );
                    Verdict::new(HasErrors, reason, Ground::Script(error))
                }
                None => Verdict::new(Empty, reason, Ground::Covered),
            });
        }
    };
    Some(Verdict::new(Empty, reason, if faults.was_starved() { Ground::Covered } else { Ground::Page }))
}

/// Apps fall back on their empty state when a list does not come, and say so only in the console. After a 401, the
/// message may be only about who is signed in.
fn failed_to_load<'a>(faults: &Faults<'a>) -> Option<&'a Message> {
    let says_so =
        pattern!(r"\b(unable|failed|could not|couldn't|error) (to )?(load|fetch)|\bin JSON at\b|not valid JSON");
    let is_in_doubt = faults.was_starved() || faults.refusals().any(|request| request.status == Some(401));
    faults.own(MessageKind::Console).find(|message| !is_in_doubt && says_so.is_match(message.headline()))
}

/// What a page is telling its visitor, such as why a form was refused: an alert, or else red text.
pub fn own_message(dom: &Dom) -> Option<String> {
    let content = Content::of(dom);
    let statements = Statements::of(dom, &content);
    let is_red = |element: Node| element.layout().and_then(|layout| layout.colour).is_some_and(errors::is_red);
    let red = || {
        content
            .blocks
            .iter()
            .find(|block| block.kind != Kind::Control && block.text.len() > 3 && is_red(block.element))
            .map(|block| shorten(&block.text, 160))
    };
    let only_words =
        || statements.bare.last().filter(|_| content.fields().next().is_none()).map(|said| said.quote.clone());
    let complaint = || {
        content
            .of_kind(Kind::Prose)
            .find(|block| pattern!("invalid|incorrect|wrong|fail|not match|unknown|locked|error").is_match(&block.text))
            .map(|block| shorten(&block.text, 160))
    };
    statements.alerts.first().map(|alert| alert.quote.clone()).or_else(red).or_else(complaint).or_else(only_words)
}

/// Whether the page is a sign-in form, and whether a sign-in or a refusal stands in place of what was asked for.
pub fn sign_in_traits(capture: &PageCapture) -> (bool, bool) {
    let is_form = capture.page.as_ref().is_ok_and(|page| asks_to_sign_in(&page.dom));
    let refused = matches!(capture.status_code(), Some(401 | 403)) || capture.sent_to_sign_in.is_some();
    (is_form, refused || gate::sign_in_instead(capture, is_form).is_some())
}
