//! Judges captures. Everything here is a pure function of what was recorded.

mod accessibility;
mod document;
pub mod doubt;
pub mod faults;
mod findings;
mod leaks;
pub mod performance;
pub mod rules;
pub mod score;
pub mod status;

use url::Url;

pub use findings::{Findings, MOST_EVIDENCE, rank};
use rules::Rule;

use crate::capture::PageCapture;
use crate::dom::Node;
use crate::dom::selectors::Selectors;
use crate::model::{Category, PageStatus, Rect, Severity};
use crate::scope::Scope;
use faults::Faults;

/// One sighting of a problem on one page. Those with the same rule and cause become one finding.
#[derive(Clone, Debug)]
pub struct Observation {
    pub rule: String,
    pub cause: String,
    pub category: Category,
    pub severity: Severity,
    pub third_party: bool,
    pub message: String,
    pub fix: String,
    pub help_url: Option<Url>,
    pub detail: String,
    pub selector: Option<String>,
    pub html: Option<String>,
    pub rect: Option<Rect>,
}

impl Observation {
    pub fn new(rule: &Rule, cause: impl Into<String>, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            rule: rule.id.into(),
            cause: cause.into(),
            category: rule.category,
            severity: rule.severity,
            third_party: false,
            detail: message.clone(),
            message,
            fix: rule.fix.into(),
            help_url: None,
            selector: None,
            html: None,
            rect: None,
        }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Another party's fault is at most moderate.
    pub fn by_third_party(self, third_party: bool) -> Self {
        let severity = if third_party { self.severity.min(Severity::Moderate) } else { self.severity };
        Self { third_party, severity, ..self }
    }

    fn at<'a>(self, element: Node<'a>, selectors: &Selectors<'a>) -> Self {
        Self { selector: Some(selectors.of(element)), rect: element.rect().filter(|rect| rect.area() > 0.0), ..self }
    }
}

/// What the checks make of one capture.
pub struct Judgement {
    pub status: PageStatus,
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    pub observations: Vec<Observation>,
    /// Whether the server or the page says that there is no such page.
    pub is_missing: bool,
}

/// Runs every check that needs only this page. `own_headers` is false where we are the site's server.
pub fn judge(capture: &PageCapture, scope: &Scope, own_headers: bool) -> Judgement {
    let mut faults = Faults::of(&capture.record, scope);
    let verdict = status::classify(capture, &faults);
    faults.messages.retain(|message| !verdict.fatal_error().is_some_and(|fatal| std::ptr::eq(*message, fatal)));

    // The markup of an error page or a crash screen would only bury the finding that it is there at all.
    let is_real = verdict.status != PageStatus::Crashed && capture.status_code() < Some(400);
    let page = capture.page.as_ref().ok().filter(|_| is_real);
    let selectors = page.map(|page| Selectors::new(&page.dom, &page.selectors_from_browser));
    let page = page.zip(selectors.as_ref());

    let mut observations = Vec::from_iter(verdict.observation(&capture.url, selectors.as_ref()));
    observations.extend(faults.observations(page));
    if let Some((page, selectors)) = page {
        observations.extend(leaks::find(&page.dom, selectors));
        observations.extend(accessibility::observations(page, faults.looks_differ()));
        observations.extend(document::overflow(page, selectors).filter(|_| !faults.looks_differ()));
        observations.extend(document::head(page).filter(|_| verdict.status != PageStatus::Gated));
        let response = capture.record.document.iter().filter(|_| own_headers);
        observations.extend(response.flat_map(|response| document::security_headers(response, &page.dom)));
    }
    let notes = [&capture.notes[..], &capture.record.interruptions, &faults.notes(), &verdict.notes].concat();
    Judgement {
        status: verdict.status,
        is_missing: verdict.is_missing(),
        reasons: verdict.reasons,
        notes,
        observations,
    }
}

/// What the site map says about a page besides its elements.
pub struct Traits {
    pub is_login_page: bool,
    pub requires_auth: bool,
    pub console_errors: Vec<String>,
    pub network_errors: Vec<String>,
}

pub fn traits(capture: &PageCapture, scope: &Scope) -> Traits {
    let faults = Faults::of(&capture.record, scope);
    let (is_login_page, requires_auth) = status::sign_in_traits(capture);
    let failure = capture
        .page
        .as_ref()
        .err()
        .filter(|_| capture.sent_to_sign_in.is_none())
        .map(|why| format!("{}: {why}", capture.url));
    Traits {
        is_login_page,
        requires_auth,
        console_errors: faults.messages.iter().map(|message| message.headline().into()).collect(),
        network_errors: failure
            .into_iter()
            .chain(faults.requests.iter().map(|r| format!("{}: {}", r.url, faults::outcome(r))))
            .collect(),
    }
}
