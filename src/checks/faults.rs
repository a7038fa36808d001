//! The failed requests and error messages of a page, without those that we caused.

use url::{Position, Url};

use super::{Observation, rules};
use crate::browser::{Failure, Message, MessageKind, Record, Request, Resource};
use crate::capture::Rendered;
use crate::dom::selectors::Selectors;
use crate::scope::Scope;
use crate::text::{count, pattern, shorten};

/// What went wrong under a page's surface.
pub struct Faults<'a> {
    pub requests: Vec<&'a Request>,
    pub messages: Vec<&'a Message>,
    /// Blocked by us, or refused with 429 because of our pace.
    hindered: Vec<&'a Request>,
    /// Errors that are likely to follow from those.
    excused: Vec<&'a Message>,
    all_requests: &'a [Request],
    scope: &'a Scope,
}

impl<'a> Faults<'a> {
    pub fn of(record: &'a Record, scope: &'a Scope) -> Self {
        let is_hindered =
            |request: &&Request| request.failure == Some(Failure::BlockedByUs) || request.status == Some(429);
        let (hindered, others): (Vec<_>, Vec<_>) = record.requests.iter().partition(is_hindered);
        let (excused, messages) = record.messages.iter().partition(|message| is_excused(message, &hindered, scope));
        let requests = others.into_iter().filter(|request| has_failed(request)).collect();
        Self { requests, messages, hindered, excused, all_requests: &record.requests, scope }
    }

    /// Whether we kept the page from getting code or data that it asked for.
    pub fn was_starved(&self) -> bool {
        self.hindered.iter().any(|request| matches!(request.resource, Resource::Script | Resource::Data))
    }

    /// Whether we kept a stylesheet from the page, other than one for fonts.
    pub fn looks_differ(&self) -> bool {
        self.hindered
            .iter()
            .any(|request| request.resource == Resource::Stylesheet && !request.url.as_str().contains("font"))
    }

    fn is_first_party(&self, message: &Message) -> bool {
        message.source.as_ref().is_none_or(|source| self.scope.is_first_party(source))
    }

    /// The site's own messages of one kind.
    pub fn own(&self, kind: MessageKind) -> impl Iterator<Item = &'a Message> {
        self.messages.iter().copied().filter(move |message| message.kind == kind && self.is_first_party(message))
    }

    /// The site's own data, scripts and stylesheets that failed.
    pub fn vital_requests(&self) -> impl Iterator<Item = &'a Request> {
        self.requests.iter().copied().filter(|r| is_vital(r) && !is_refusal(r) && self.scope.is_first_party(&r.url))
    }

    /// The site's own data that this visitor may not have. Apps ask in order to learn whether anyone is signed in.
    pub fn refusals(&self) -> impl Iterator<Item = &'a Request> {
        self.requests.iter().copied().filter(|request| is_refusal(request) && self.scope.is_first_party(&request.url))
    }

    pub fn notes(&self) -> Vec<String> {
        let (limited, blocked): (Vec<&Request>, Vec<_>) =
            self.hindered.iter().partition(|request| request.status == Some(429));
        let some = |requests: Vec<&Request>, what: &str| {
            Some(format!(
                "{} {what}, such as {}",
                count(requests.len(), "request"),
                shorten(requests.first()?.url.as_str(), 120)
            ))
        };
        let excused = self.excused.iter().map(|m| {
            format!("Not counted, as it may follow from a request that did not get through: {}", m.headline())
        });
        [some(blocked, "blocked by --block-external"), some(limited, "unverified after a 429")]
            .into_iter()
            .flatten()
            .chain(excused)
            .collect()
    }

    pub fn observations(&self, page: Option<(&Rendered, &Selectors)>) -> Vec<Observation> {
        let mut seen: Vec<_> = self.messages.iter().map(|message| self.describe_message(message)).collect();
        let failed = self.requests.iter().filter(|request| request.resource != Resource::Image);
        seen.extend(failed.map(|request| self.describe_request(request)));

        let failed_images =
            self.requests.iter().filter(|r| r.resource == Resource::Image).map(|r| (r.url.clone(), outcome(r)));
        let undrawn =
            page.iter().flat_map(|(page, _)| &page.broken_images).filter_map(|source| source.parse::<Url>().ok());
        // An image that arrived whole and still shows nothing, such as an app's fallback page.
        let arrived = |url: &Url| {
            self.all_requests
                .iter()
                .any(|r| r.url == *url && r.status == Some(200) && r.failure.is_none() && r.finished)
        };
        for (url, why) in failed_images.chain(undrawn.filter(arrived).map(|url| (url, "not an image".into()))) {
            let name = self.scope.name_of(&url);
            // A clock or a random number that defeats caches makes no other image of it.
            let cause = pattern!(r"([?&=])[\d.]{9,}").replace_all(&name, "$1");
            let mut image = Observation::new(&rules::BROKEN_IMAGE, cause, format!("Broken image: {name} ({why})"));
            if let Some((page, selectors)) = page {
                match page.dom.elements().find(|node| node.tag() == "img" && node.address("src").as_ref() == Some(&url))
                {
                    Some(element) => image = image.at(element, selectors),
                    None if pattern!("favicon|touch-icon").is_match(url.path()) => continue,
                    None => {}
                }
            }
            seen.push(image.detail(format!("GET {url}: {why}")).by_third_party(!self.scope.is_first_party(&url)));
        }
        seen
    }

    fn describe_request(&self, request: &Request) -> Observation {
        let rule = match request.resource {
            _ if is_refusal(request) => &rules::REQUEST_REFUSED,
            _ if is_vital(request) => &rules::REQUEST_FAILED,
            _ => &rules::RESOURCE_FAILED,
        };
        let without_query = request.url[..Position::AfterPath].parse().unwrap_or_else(|_| request.url.clone());
        let (method, name, outcome) = (&request.method, self.scope.name_of(&without_query), outcome(request));
        // One endpoint that fails for every record is one cause.
        let cause = format!("{method} {} {outcome}", pattern!(r"/(\d+|[0-9a-f-]{16,})\b").replace_all(&name, "/*"));
        Observation::new(rule, cause, format!("{method} {name} failed: {outcome}"))
            .detail(format!("{method} {}: {outcome}", request.url))
            .by_third_party(!self.scope.is_first_party(&request.url))
    }

    fn describe_message(&self, message: &Message) -> Observation {
        let (rule, label) = match message.kind {
            MessageKind::Exception => (&rules::EXCEPTION, "Uncaught "),
            MessageKind::Console => (&rules::CONSOLE_ERROR, "Console error: "),
            MessageKind::PolicyViolation => (&rules::CSP_VIOLATION, ""),
            MessageKind::MixedContent => (&rules::MIXED_CONTENT, ""),
        };
        Observation::new(rule, cause_of(message), format!("{label}{}", shorten(message.headline(), 200)))
            .detail(&message.text)
            .by_third_party(!self.is_first_party(message))
    }
}

/// A message without the addresses, hashes and numbers that differ between sightings of one fault.
pub fn cause_of(message: &Message) -> String {
    pattern!(r"page at '[^']*'|https?://[^/\s]+|'(sha\d+|nonce)-[^']*'|\d+").replace_all(message.headline(), "").into()
}

/// `HTTP 404`, or the network error.
pub fn outcome(request: &Request) -> String {
    match (request.status, &request.failure) {
        (Some(status @ 400..), _) => format!("HTTP {status}"),
        (_, Some(Failure::Network(error))) => error.clone(),
        _ => "no answer".into(),
    }
}

fn has_failed(request: &Request) -> bool {
    // The browser asks for these by itself, and a failed preflight fails the request that it is for.
    let unasked = request.resource == Resource::Preflight
        || (request.resource == Resource::Other && request.url.path() == "/favicon.ico");
    !unasked && (request.status >= Some(400) || matches!(request.failure, Some(Failure::Network(_))))
}

fn is_vital(request: &Request) -> bool {
    matches!(request.resource, Resource::Data | Resource::Script | Resource::Stylesheet)
}

fn is_refusal(request: &Request) -> bool {
    request.resource == Resource::Data && matches!(request.status, Some(401..=403))
}

fn is_excused(message: &Message, hindered: &[&Request], scope: &Scope) -> bool {
    let lacks = |resource| hindered.iter().any(|request| request.resource == resource);
    let missing_code = pattern!(
        r"is not defined|is not a (function|constructor)|of undefined|imported module|load(ing)? (chunk|script)|requires \w+"
    );
    let missing_data = pattern!(
        r"failed to fetch|network ?error|load failed|status( code)? (0|429)|too many requests|not valid JSON|of undefined"
    );
    let socket = pattern!(r"^WebSocket connection to 'ws([^']*)'").captures(&message.text);
    (lacks(Resource::Script) && missing_code.is_match(message.headline()))
        || (lacks(Resource::Data) && missing_data.is_match(message.headline()))
        || hindered
            .iter()
            .any(|request| message.kind == MessageKind::Console && message.text.contains(request.url.as_str()))
        || socket.and_then(|address| format!("http{}", &address[1]).parse().ok()).is_some_and(|url| scope.blocks(&url))
}
