//! When two addresses are one page.

use url::{Position, Url};

use crate::text::pattern;

/// Equal for addresses that differ only in spelling or tracking. A fragment counts: see [`without_anchor`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity(String);

impl Identity {
    pub fn of(url: &Url) -> Self {
        let mut text = plain_escapes(&url[..Position::AfterPath]);
        if let Some(session) = text.find(";jsessionid=") {
            text.truncate(session);
        }
        let pairs = url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let mut pairs: Vec<_> =
            pairs.map(|(key, value)| [key, value].map(form_spelling)).filter(|[key, _]| !is_tracking(key)).collect();
        // By key alone: the order of a repeated key's values can matter.
        pairs.sort_by(|a, b| a[0].cmp(&b[0]));
        for (number, [key, value]) in pairs.iter().enumerate() {
            text.extend([if number == 0 { "?" } else { "&" }, key, "=", value]);
        }
        if let Some(fragment) = url.fragment().filter(|fragment| !fragment.is_empty()) {
            text = format!("{text}#{}", plain_escapes(fragment));
        }
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Also equal for `/a`, `/a/`, `/a/index.html` and `/a/#/`, which servers often, but not always, treat alike.
    pub fn loosely(url: &Url) -> Self {
        let mut plain = url.clone();
        plain.set_path(&pattern!(r"/(index\.(html?|php))?$").replace(url.path(), ""));
        plain.set_fragment(url.fragment().filter(|fragment| !matches!(*fragment, "/" | "!" | "!/")));
        Self::of(&plain)
    }
}

/// Whether the fragment has the form that routers use.
pub fn is_route(url: &Url) -> bool {
    url.fragment().is_some_and(|fragment| fragment.starts_with(['/', '!']))
}

/// The page that a link leads to: the fragment stays only if it is a route.
pub fn without_anchor(url: &Url) -> Url {
    if is_route(url) { url.clone() } else { without_fragment(url) }
}

pub fn without_fragment(url: &Url) -> Url {
    let mut document = url.clone();
    document.set_fragment(None);
    document
}

/// An address without its origin, if that is the site's.
pub fn place<'a>(url: &'a Url, site: &Url) -> &'a str {
    if url.origin() == site.origin() { &url[Position::BeforePath..] } else { url.as_str() }
}

pub fn same_document(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

pub(super) fn is_tracking(key: &str) -> bool {
    key.starts_with("utm_") || matches!(key, "gclid" | "fbclid" | "msclkid" | "mc_cid" | "mc_eid" | "_ga" | "PHPSESSID")
}

/// Spells a part of a query as a form would. By bytes, since not every site's are UTF-8.
fn form_spelling(part: &str) -> String {
    let bytes: Vec<_> = percent_encoding::percent_decode_str(&part.replace('+', " ")).collect();
    url::form_urlencoded::byte_serialize(&bytes).collect()
}

/// Spells each escape one way, as RFC 3986 allows.
fn plain_escapes(text: &str) -> String {
    let respell = |escape: &regex::Captures| match u8::from_str_radix(&escape[1], 16) {
        Ok(byte) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => char::from(byte).to_string(),
        _ => escape[0].to_uppercase(),
    };
    if text.contains('%') { pattern!("%([0-9a-f]{2})").replace_all(text, respell).into_owned() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity(text: &str) -> Identity {
        Identity::of(&text.parse().unwrap())
    }

    #[test]
    fn spelling_and_tracking_never_change_a_page() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut word = || (0..random.usize(1..6)).map(|_| random.lowercase()).collect::<String>();
            let path = word();
            let mut pairs: Vec<_> = (0..3).map(|key| format!("k{key}={}", word())).collect();
            let plain = format!("http://a.test/{path}?{}", pairs.join("&"));
            pairs.push("utm_source=mail".into());
            random.shuffle(&mut pairs);
            let escaped: String =
                path.chars().map(|c| if random.bool() { format!("%{:x}", c as u8) } else { c.into() }).collect();
            assert_eq!(identity(&format!("HTTP://A.test:80/x/../{escaped}?{}#", pairs.join("&"))), identity(&plain));
            assert_ne!(identity(&format!("{plain}x")), identity(&plain));
        }
    }

    #[test]
    fn what_servers_may_tell_apart_stays_apart() {
        for (a, b) in [("/a", "/a/"), ("/a", "/A"), ("/a%2Fb", "/a/b"), ("/?k=1&k=2", "/?k=2&k=1"), ("/#/a", "/#/b")] {
            assert_ne!(identity(&format!("http://a.test{a}")), identity(&format!("http://a.test{b}")));
        }
    }

    #[test]
    fn any_address_has_an_identity_that_is_its_own() {
        let samples = [
            "http://a.test/a%2fb/%7Ec;jsessionid=1?b=%41+c&a=é&utm_x=1#/r%41?x",
            "https://a.test/2027/01/index.php?do=delete",
        ];
        for url in crate::mutation::of(&samples, 5000).filter_map(|text| text.parse().ok()).filter(crate::scope::is_web)
        {
            let own = Identity::of(&url);
            let (mut tracked, mut other) = (url.clone(), url.clone());
            tracked.query_pairs_mut().append_pair("gclid", "1");
            other.query_pairs_mut().append_pair("page", "1");
            assert_eq!((Identity::of(&tracked), Identity::loosely(&tracked)), (own.clone(), Identity::loosely(&url)));
            assert_ne!(Identity::of(&other), own);
            assert_eq!(crate::scope::Likeness::of(&tracked), crate::scope::Likeness::of(&url));
            crate::scope::writes::WriteRules::default().rule("GET", &url, "");
        }
    }

    #[test]
    fn bytes_that_are_not_utf_8_still_tell_pages_apart() {
        assert_ne!(identity("http://a.test/?name=%E9"), identity("http://a.test/?name=%E8"));
        assert_eq!(identity("http://a.test/?a=%e9+b&c"), identity("http://a.test/?c=&a=%E9%20b"));
    }
}
