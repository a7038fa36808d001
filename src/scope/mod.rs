//! Which addresses belong to the site, which are the same page, and which must be left alone.

pub mod actions;
pub mod identity;
mod likeness;
pub mod writes;

use url::{Host, Origin, Url};

pub use likeness::Likeness;

use crate::model::SkipReason;
use crate::settings::{Domain, Header, Settings, UrlPattern};
use crate::text::shorten;

/// The site under audit.
#[derive(Clone, Debug)]
pub struct Scope {
    start: Url,
    /// The start's, and those of any other addresses that the user named.
    origins: Vec<Origin>,
    domains: Vec<Domain>,
    include: Vec<UrlPattern>,
    exclude: Vec<UrlPattern>,
    block_external: bool,
    signed_in: bool,
    allow_writes: bool,
    headers: Vec<Header>,
    headers_origin: Origin,
}

impl Scope {
    pub fn new(start: Url, settings: &Settings) -> Self {
        Self {
            origins: vec![start.origin()],
            domains: settings.allowed_domains.clone(),
            include: settings.include_patterns.clone(),
            exclude: settings.exclude_patterns.clone(),
            block_external: settings.block_external,
            signed_in: settings.signs_in(),
            allow_writes: settings.allow_writes,
            headers: settings.headers.iter().cloned().chain(settings.basic_auth.as_ref().map(|a| a.header())).collect(),
            headers_origin: start.origin(),
            start,
        }
    }

    pub fn start(&self) -> &Url {
        &self.start
    }

    /// Takes in the origin of an address that the user named.
    pub fn admit(&mut self, url: &Url) {
        if !self.contains(url) {
            self.origins.push(url.origin());
        }
    }

    /// Moves the start to where it redirects, if that is the same site under another name. Credentials follow only
    /// to its https or www twin: another port may be another service.
    pub fn adopt(&mut self, landing: &Url) -> bool {
        let (same_host, twin) = (bare_host(landing) == bare_host(&self.start), self.is_twin(landing));
        if !(twin || self.contains(landing) || (same_host && !self.block_external)) {
            return false;
        }
        if twin && self.headers_origin == self.start.origin() {
            self.headers_origin = landing.origin();
        }
        self.admit(landing);
        self.start = landing.clone();
        true
    }

    /// Whether an address is on the start's origin, give or take `www.` and a step up to HTTPS.
    pub fn is_twin(&self, url: &Url) -> bool {
        let downgrade = self.start.scheme() == "https" && url.scheme() == "http";
        bare_host(url) == bare_host(&self.start) && url.port() == self.start.port() && !downgrade
    }

    pub fn contains(&self, url: &Url) -> bool {
        is_web(url)
            && (self.origins.iter().any(|origin| is_at(url, origin))
                || self.domains.iter().any(|domain| domain.contains(url)))
    }

    /// Whether the site's owner answers for this address: it is in scope, or under the same registered domain.
    pub fn is_first_party(&self, url: &Url) -> bool {
        let registered = |url: &Url| match url.host() {
            Some(Host::Domain(name)) => psl::domain_str(name).map(str::to_owned),
            _ => None,
        };
        !is_web(url) || self.contains(url) || registered(url).is_some_and(|name| Some(name) == registered(&self.start))
    }

    /// An address without the start's origin, so that it reads the same wherever the site is served.
    pub fn place_of<'a>(&self, url: &'a Url) -> &'a str {
        identity::place(url, &self.start)
    }

    /// [`place_of`](Self::place_of), short enough for a message.
    pub fn name_of(&self, url: &Url) -> String {
        shorten(self.place_of(url), 200)
    }

    /// Whether `--block-external` stops a request to this address.
    pub fn blocks(&self, url: &Url) -> bool {
        self.block_external && is_web(url) && !self.contains(url)
    }

    /// The user's headers and credentials, if they are meant for this address.
    pub fn headers_for(&self, url: &Url) -> &[Header] {
        if url.origin() == self.headers_origin { &self.headers } else { &[] }
    }

    /// Whether requests have to be looked at one by one.
    pub fn alters_requests(&self) -> bool {
        self.block_external || !self.headers.is_empty()
    }

    /// With `--block-external`, the `host:port` patterns that may still be reached.
    pub fn reachable_hosts(&self) -> Option<Vec<String>> {
        let origins = self.origins.iter().filter_map(|origin| match origin {
            Origin::Tuple(_, host, port) => Some(format!("{host}:{port}")),
            Origin::Opaque(_) => None,
        });
        let domains = self.domains.iter().flat_map(|domain| [domain.host.clone(), format!("*.{}", domain.host)]);
        self.block_external.then(|| origins.chain(domains).collect())
    }

    /// Why a link to this address, which is in scope, is not followed.
    pub fn refuses_link(&self, url: &Url) -> Option<SkipReason> {
        if actions::carries_token(url) || (self.signed_in && actions::sets_preference(url)) {
            return Some(SkipReason::Destructive);
        }
        let included = self.include.is_empty() || self.include.iter().any(|pattern| pattern.matches(url));
        self.refuses_redirect(url).or((!included).then_some(SkipReason::Excluded))
    }

    /// Why a redirect to this address is not followed.
    pub fn refuses_redirect(&self, url: &Url) -> Option<SkipReason> {
        if !self.contains(url) {
            Some(SkipReason::External)
        } else if actions::is_action_address(url) {
            Some(SkipReason::Destructive)
        } else if actions::opens_editor(url) && !self.allow_writes {
            Some(SkipReason::Editor)
        } else {
            self.exclude.iter().any(|pattern| pattern.matches(url)).then_some(SkipReason::Excluded)
        }
    }
}

/// As comparing `url.origin()`, which copies the host of every link.
fn is_at(url: &Url, origin: &Origin) -> bool {
    let Origin::Tuple(scheme, host, port) = origin else { return false };
    url.scheme() == scheme && url.port_or_known_default() == Some(*port) && url.host().is_some_and(|own| own == *host)
}

fn bare_host(url: &Url) -> Option<&str> {
    url.host_str().map(|host| host.trim_start_matches("www."))
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub fn is_this_machine(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
        Host::Domain(name) => is_localhost(name),
    })
}

/// Browsers take these names for loopback without asking a resolver.
pub fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    fn scope(start: &str) -> Scope {
        Scope::new(url(start), &Settings { basic_auth: Some("a:b".parse().unwrap()), ..Settings::default() })
    }

    #[test]
    fn credentials_follow_the_start_only_to_its_twin() {
        for (start, landing, adopted, trusted) in [
            ("http://shop.com/", "https://www.shop.com/", true, true),
            ("https://www.shop.com/", "https://shop.com/", true, true),
            ("https://shop.com/", "http://shop.com/", true, false),
            ("http://shop.com/", "http://shop.com:8080/", true, false),
            ("https://shop.com/", "https://parked.com/", false, false),
        ] {
            let mut scope = scope(start);
            assert_eq!(scope.adopt(&url(landing)), adopted, "{landing}");
            assert_eq!(!scope.headers_for(&url(landing)).is_empty(), trusted, "{landing}");
        }
    }

    #[test]
    fn first_party_is_the_registered_domain() {
        assert!(scope("https://app.shop.co.uk/").is_first_party(&url("https://api.shop.co.uk/")));
        assert!(!scope("https://app.shop.co.uk/").is_first_party(&url("https://ads.co.uk/")));
        assert!(!scope("https://a.github.io/").is_first_party(&url("https://b.github.io/")));
        assert!(!scope("http://127.0.0.1:1/").is_first_party(&url("http://127.0.0.1:2/")));
    }
}
