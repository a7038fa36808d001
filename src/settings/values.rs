//! Settings that are typed as text, each checked once as it is read.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use regex::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use url::{Position, Url};

use crate::model::{Severity, named_as_in_json};
use crate::text::{composed, decode_percent, pattern};

/// Reads a value from JSON as it is read from a flag.
macro_rules! deserialize_from_text {
    ($($name:ty),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

deserialize_from_text!(UrlPattern, Domain, BasicAuth, Proxy, FailOn);
named_as_in_json!(Screenshots, ReportFormat);

/// How much of a page to picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Screenshots {
    /// All of it.
    Full,
    /// The first screenful.
    Viewport,
    /// None of it.
    Off,
}

/// A file to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReportFormat {
    /// `results.json` or `sitemap.json`, which is always written.
    Json,
    /// `report.html`, which a run always writes.
    Html,
    /// `junit.xml`.
    Junit,
    /// `results.sarif`.
    Sarif,
    /// `report.md`.
    #[serde(alias = "md")]
    Markdown,
    /// `sitemap.xml`.
    Xml,
    /// `sitemap.csv`.
    Csv,
}

/// The least severity that fails a run; `None` for `never`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FailOn(pub Option<Severity>);

impl FromStr for FailOn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "never" => Ok(Self(None)),
            level => level
                .parse()
                .map(|level| Self(Some(level)))
                .map_err(|_| "expected critical, serious, moderate, minor or never".into()),
        }
    }
}

/// Part of an address, with `*` for anything; or a regular expression, if it has syntax that only those have.
#[derive(Clone, Debug)]
pub struct UrlPattern(Regex);

impl UrlPattern {
    /// Tries the address from its path on, and the whole of it for a pattern that names a scheme.
    pub fn matches(&self, url: &Url) -> bool {
        let text = if self.0.as_str().contains("://") { url.as_str() } else { &url[Position::BeforePath..] };
        self.0.is_match(text) || self.0.is_match(&composed(&decode_percent(text)))
    }
}

impl FromStr for UrlPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = &*composed(text.trim());
        if text.is_empty() {
            return Err("an empty pattern would match every address".into());
        }
        let is_regex = text.contains(['^', '$', '\\', '(', '[', '|']) || text.contains(".*") || text.contains(".+");
        let source = if is_regex { text.to_owned() } else { regex::escape(text).replace(r"\*", ".*") };
        Regex::new(&source).map(Self).map_err(|error| format!("not a valid pattern: {error}"))
    }
}

/// A host with its subdomains, on one port or on any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub(crate) host: String,
    pub(crate) port: Option<u16>,
}

impl Domain {
    pub(crate) fn contains(&self, url: &Url) -> bool {
        let prefix = url.host_str().and_then(|host| host.strip_suffix(&self.host));
        prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl FromStr for Domain {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().rsplit("://").next().unwrap_or_default().trim_start_matches(['*', '.']);
        // Each scheme hides its own default port, so ask with two.
        let parse = |scheme| Url::parse(&format!("{scheme}://{bare}")).ok();
        let url = parse("http").filter(|url| url.path() == "/" && !bare.contains([',', '*']));
        let url = url.ok_or_else(|| format!("`{text}` is not a host such as example.com or localhost:3000"))?;
        Ok(Self {
            host: url.host_str().unwrap_or_default().into(),
            port: url.port().or_else(|| parse("https")?.port()),
        })
    }
}

/// A request header. Its value may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Header {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Header({})", self.name)
    }
}

impl FromStr for Header {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = pattern!(r"^([a-z0-9!#$%&'*+.^_`|~-]+)\s*:\s*([\x20-\x7e]*)$").captures(text.trim());
        let (_, [name, value]) = parts.ok_or("a header is written `Name: value`, in ASCII, on one line")?.extract();
        Ok(Self { name: name.into(), value: value.into() })
    }
}

/// Takes `{ "Name": "value" }`, `"Name: value"` or a list of the latter.
pub(super) fn headers<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Header>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = r#"expected { "Name": "value" }"#)]
    enum Written {
        ByName(BTreeMap<String, String>),
        Lines(Vec<String>),
        Line(String),
    }

    let lines = match Written::deserialize(from)? {
        Written::ByName(values) => values.iter().map(|(name, value)| format!("{name}: {value}")).collect(),
        Written::Lines(lines) => lines,
        Written::Line(line) => vec![line],
    };
    lines.iter().map(|line| line.parse().map_err(D::Error::custom)).collect()
}

/// A user and password for HTTP basic authentication.
#[derive(Clone, PartialEq, Eq)]
pub struct BasicAuth {
    pub(crate) user: String,
    pub(crate) password: String,
}

impl BasicAuth {
    /// Takes the user and password out of an address, so that they are never printed with it.
    pub(crate) fn take_from(url: &mut Url) -> Option<Self> {
        let user = decode_percent(url.username()).into_owned();
        let password = decode_percent(url.password().unwrap_or_default()).into_owned();
        url.set_username("").and(url.set_password(None)).ok()?;
        (!user.is_empty() || !password.is_empty()).then_some(Self { user, password })
    }

    pub(crate) fn header(&self) -> Header {
        let encoded = base64::prelude::BASE64_STANDARD.encode(format!("{}:{}", self.user, self.password));
        Header { name: "Authorization".into(), value: format!("Basic {encoded}") }
    }
}

impl fmt::Debug for BasicAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BasicAuth({})", self.user)
    }
}

impl FromStr for BasicAuth {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (user, password) = text.split_once(':').ok_or("basic authentication is written `user:password`")?;
        Ok(Self { user: user.into(), password: password.into() })
    }
}

/// An HTTP or HTTPS proxy.
#[derive(Clone, Debug)]
pub struct Proxy {
    pub(crate) url: Url,
    pub(crate) auth: Option<BasicAuth>,
}

impl Proxy {
    /// One that speaks SOCKS5, and resolves names itself.
    pub(crate) fn socks(address: std::net::SocketAddr) -> Self {
        Self { url: format!("socks5h://{address}").parse().expect("a socket address"), auth: None }
    }

    /// As Chromium names it.
    pub(crate) fn server(&self) -> String {
        format!("{}://{}", self.url.scheme().replace("socks5h", "socks5"), self.url.authority())
    }
}

impl FromStr for Proxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let whole = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("a proxy is written `http://host:port` or `http://user:password@host:port`")?;
        Ok(Self { auth: BasicAuth::take_from(&mut url), url })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn patterns_are_parts_wildcards_or_regular_expressions() {
        let page = url("https://shop.test/admin/caf%C3%A9.pdf?x=1");
        for text in ["/admin", "/admin/*.pdf", "café", "?x=1", r"^/admin/.*\.pdf", "https://shop.test/admin/**"] {
            assert!(text.parse::<UrlPattern>().unwrap().matches(&page), "{text}");
        }
        for text in ["shop", "/blog/*", "^/café", r"\.pdf$"] {
            assert!(!text.parse::<UrlPattern>().unwrap().matches(&page), "{text}");
        }
    }

    #[test]
    fn a_domain_holds_its_subdomains_and_minds_a_port() {
        let holds = |domain: &str, address| domain.parse::<Domain>().unwrap().contains(&url(address));
        assert!(holds("shop.test", "https://cdn.shop.test:8443/"));
        assert!(holds("https://Shop.test/", "http://shop.test/"));
        assert!(holds("shop.test:80", "http://shop.test/"));
        assert!(!holds("shop.test:80", "https://shop.test/"));
        assert!(!holds("shop.test", "https://myshop.test/"));
    }

    #[test]
    fn an_accent_matches_however_it_is_stored() {
        for (text, address) in [("cafe\u{301}", "http://a.test/café"), ("café", "http://a.test/cafe%CC%81")] {
            assert!(text.parse::<UrlPattern>().unwrap().matches(&url(address)), "{address}");
        }
    }
}
