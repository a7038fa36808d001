//! Addresses as people type them.

use std::path::Path;

use url::Url;

use crate::scope::{is_this_machine, is_web};
use crate::settings::Settings;
use crate::text::pattern;
use crate::{Error, Result};

impl Settings {
    /// Whether `target` is surely the user's own site: a folder, a loopback address, or at the origin of `base_url`.
    pub fn is_for(&self, target: &str) -> bool {
        let own = self.base_url.as_deref().and_then(|base| parse_address(base).ok());
        let is_own = |url: Url| is_this_machine(&url) || own.is_some_and(|own| own.origin() == url.origin());
        Path::new(target).join("index.html").is_file() || parse_address(target).is_ok_and(is_own)
    }
}

pub(super) fn looks_like_host(target: &str) -> bool {
    pattern!(r"^(localhost|[\w-]+(\.[\w-]+)+|\[[0-9a-f:]+\])(:\d+)?($|[/?#])|^[\w-]+:\d+($|[/?#])|^[^/]+@")
        .is_match(target)
}

/// Without a scheme, an address on this machine, by number or with a port is HTTP, and any other is HTTPS.
pub fn parse_address(typed: &str) -> Result<Url> {
    let bad = |why: String| {
        // What comes before an @ may be a password.
        let shown = pattern!("[^/]*@").replace(typed, "");
        Error::new(
            format!("`{shown}` {why}"),
            "Give an address such as https://example.com or localhost:3000, or a folder.",
        )
    };
    let has_scheme = pattern!("^[a-z][a-z0-9+.-]*://").is_match(typed);
    if !has_scheme && (!looks_like_host(typed) || Path::new(typed).is_file()) {
        return Err(bad("is neither a web address nor a folder".into()));
    }
    let mut url = Url::parse(&if has_scheme { typed.into() } else { format!("http://{typed}") })
        .map_err(|error| bad(format!("is not a valid address: {error}")))?;
    if !is_web(&url) {
        return Err(bad("is not an http or https address".into()));
    }
    let public = url.domain().is_some() && !is_this_machine(&url);
    if !has_scheme && (url.port() == Some(443) || (public && url.port().is_none())) {
        url.set_scheme("https").expect("both schemes are special");
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_the_base_url_are_surely_the_users_own() {
        let settings = Settings { base_url: Some("https://shop.test/a".into()), ..Settings::default() };
        assert!(["localhost:3000", "http://[::1]/", "shop.test/b"].iter().all(|own| settings.is_for(own)));
        assert!(
            !["http://shop.test", "localhost.evil.test", "http://127.0.0.1@evil.test"]
                .iter()
                .any(|other| settings.is_for(other))
        );
    }

    #[test]
    fn an_address_without_a_scheme_gets_the_likely_one() {
        for (typed, meant) in [
            ("localhost:3000", "http://localhost:3000/"),
            ("example.com", "https://example.com/"),
            ("example.com/a?to=http://b", "https://example.com/a?to=http://b"),
            ("example.com:443", "https://example.com/"),
            ("web:8080/app", "http://web:8080/app"),
            ("my.notlocalhost", "https://my.notlocalhost/"),
            ("127.0.0.1", "http://127.0.0.1/"),
            ("[::1]:80", "http://[::1]/"),
            ("HTTP://Example.com", "http://example.com/"),
        ] {
            assert_eq!(parse_address(typed).unwrap().as_str(), meant);
        }
        for typed in ["", "./dist", "dist", "ftp://a.test", "http://", "javascript:alert(1)", "http://a b"] {
            assert!(parse_address(typed).is_err(), "{typed}");
        }
    }
}
