//! The one place where secrets are taken out of what we write, print or send.

use std::collections::BTreeSet;
use std::sync::RwLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::SignInState;
use crate::settings::Settings;
use crate::text::{decode_percent, hex, pattern};
use crate::{Error, Result};

pub const MASK: &str = "[redacted]";
/// The least of a secret that is still hidden where a text was cut off in the middle of it.
const LEAST_PREFIX: usize = 4;
/// Keys whose values are ours, or name a part of a page, and must stay as they are.
const STRUCTURAL: [&str; 26] = [
    "id",
    "name",
    "rule",
    "category",
    "severity",
    "status",
    "impact",
    "state",
    "reason",
    "type",
    "method",
    "conditions",
    "viewport",
    "screenshot",
    "thumbnail",
    "diff",
    "baseline",
    "result",
    "cause",
    "failOn",
    "role",
    "author",
    "action",
    "helpUrl",
    "phase",
    "resolvedBy",
];

/// The secrets of one job. More are learned as it signs in.
#[derive(Default)]
pub struct Secrets(RwLock<Known>);

#[derive(Default)]
struct Known {
    values: BTreeSet<String>,
    /// For each secret, the longest first: all of its spellings, and whether it could as well be an ordinary word.
    finders: Vec<(Regex, bool)>,
}

impl Secrets {
    pub fn of(settings: &Settings) -> Self {
        let secrets = Self::default();
        let credentials = &settings.credentials;
        secrets.add(credentials.password.iter().chain(&credentials.mfa_secret).map(String::as_str));
        let basic = settings.basic_auth.iter().chain(settings.proxy.iter().flat_map(|proxy| &proxy.auth));
        secrets.add(basic.map(|auth| &*auth.password));
        let is_credential = |name: &str| pattern!("auth|token|key|secret|cookie|session|pass|sign").is_match(name);
        for header in &settings.headers {
            secrets.add(tokens_in(&header.value));
            secrets.add(header.value.rsplit([' ', '=']).next().filter(|_| is_credential(&header.name)));
        }
        secrets
    }

    /// Learns the cookies and stored values that could stand for a person.
    pub fn add_state(&self, state: &SignInState) {
        let is_credential =
            |name: &str| pattern!("auth|token|sess|sid|jwt|login|logged|remember|csrf|xsrf").is_match(name);
        let cookies = state.cookies.iter().map(|cookie| (&cookie.name, &cookie.value));
        let items = state.origins.iter().flat_map(|origin| origin.local_storage.iter().chain(&origin.session_storage));
        let mut values = vec![];
        for (name, value) in cookies.chain(items.map(|item| (&item.name, &item.value))) {
            let plain = decode_percent(value);
            let is_address = plain.starts_with('/') || plain.starts_with("http");
            if is_credential(name)
                && value.len() >= 6
                && !is_address
                && !plain.starts_with(['{', '['])
                && !is_ordinary(value)
            {
                values.extend([value.clone(), plain.to_string()]);
            }
            // A preference may be the id of a record, which addresses have too.
            if is_credential(name) || plain.contains("oken") || value.len() >= 32 {
                values.extend(tokens_in(&plain).filter(|_| !is_address).map(str::to_owned));
            }
        }
        self.add(values.iter().map(String::as_str));
    }

    pub fn add<'a>(&self, values: impl IntoIterator<Item = &'a str>) {
        let mut known = self.0.write().unwrap();
        for value in values.into_iter().filter(|value| !value.trim().is_empty()) {
            if known.values.insert(value.into()) {
                known.finders.extend(finder(value).map(|finder| (finder, is_ordinary(value))));
            }
        }
        known.finders.sort_by_key(|(finder, _)| std::cmp::Reverse(finder.as_str().len()));
    }

    /// Those that are unmistakable, for hiding on a page.
    pub fn distinct(&self) -> Vec<String> {
        self.0.read().unwrap().values.iter().filter(|value| !is_ordinary(value)).cloned().collect()
    }

    pub fn redact(&self, text: &str) -> String {
        self.0.read().unwrap().redact(text)
    }

    pub fn redact_error<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| Error::new(self.redact(&error.cause), error.fix))
    }

    /// Redacts every text in some data. Keys, ids and the structure of selectors and addresses stay.
    pub fn scrub<T: Serialize + DeserializeOwned>(&self, data: T) -> T {
        let known = self.0.read().unwrap();
        if known.values.is_empty() {
            return data;
        }
        let attempt = |spared: &BTreeSet<String>, changed: &mut BTreeSet<String>| {
            let mut value = serde_json::to_value(&data).expect("our data is plain");
            known.scrub("", &mut value, spared, changed);
            serde_json::from_value(value)
        };
        let mut spared = BTreeSet::new();
        attempt(&BTreeSet::new(), &mut spared).unwrap_or_else(|_| {
            // A secret is also a word of our format, such as `passed`. Only the keys that take no other text are spared.
            for key in spared.clone() {
                spared.remove(&key);
                if attempt(&spared, &mut BTreeSet::new()).is_err() {
                    spared.insert(key);
                }
            }
            attempt(&spared, &mut BTreeSet::new()).expect("only free text was changed")
        })
    }
}

impl Known {
    /// Leaves the texts under the keys that are `spared`, and notes the keys under which one has `changed`.
    fn scrub(&self, key: &str, value: &mut Value, spared: &BTreeSet<String>, changed: &mut BTreeSet<String>) {
        match value {
            Value::Object(entries) => {
                entries.iter_mut().for_each(|(key, value)| self.scrub(key, value, spared, changed))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(key, item, spared, changed)),
            Value::String(text) if !spared.contains(key) => {
                if let Some(clean) = self.redact_under(key, text).filter(|clean| clean != text) {
                    changed.insert(key.into());
                    *text = clean;
                }
            }
            _ => {}
        }
    }

    fn redact_under(&self, key: &str, text: &str) -> Option<String> {
        if key == "ignore" || (STRUCTURAL.contains(&key) && !text.contains([' ', ':'])) {
            return None;
        }
        if key.to_lowercase().ends_with("selector") || matches!(key, "target" | "css") {
            let quoted = pattern!(r#"="(\\.|[^"\\])*""#);
            return Some(quoted.replace_all(text, |quoted: &regex::Captures| self.redact(&quoted[0])).into());
        }
        let origin =
            pattern!(r"^https?://[^/\s]*/|^\d{4}-\d\d-\d\dT[\d:.]+Z$").find(text).map_or(0, |found| found.end());
        // The slash stays with the rest, to show that what follows is part of a path.
        let (kept, rest) = text.split_at(origin - usize::from(text[..origin].ends_with('/')));
        let rest = self.redact(rest);
        Some(format!("{kept}{}{rest}", if kept.starts_with("http") && !rest.starts_with('/') { "/" } else { "" }))
    }

    fn redact(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (finder, ordinary) in &self.finders {
            let hide = |found: &regex::Captures| {
                let found = found.get_match();
                let around = [text[..found.start()].chars().next_back(), text[found.end()..].chars().next()];
                let joins = |c: char| c.is_alphanumeric() || matches!(c, '/' | '-' | '_' | '#' | '@');
                let in_name = around.into_iter().flatten().any(joins) || around[0] == Some('.');
                if *ordinary && in_name && is_ordinary(found.as_str()) {
                    found.as_str().to_owned()
                } else {
                    MASK.into()
                }
            };
            if finder.is_match(&text) {
                text = finder.replace_all(&text, hide).into_owned();
            }
        }
        if !text.contains('…') {
            return text;
        }
        let pieces = text.split_inclusive('…').map(|piece| {
            let Some(head) = piece.strip_suffix('…') else { return piece.to_owned() };
            let distinct = self.values.iter().filter(|value| !is_ordinary(value));
            let prefixes =
                distinct.flat_map(|value| value.char_indices().skip(LEAST_PREFIX).map(|(end, _)| &value[..end]));
            let cut = prefixes.filter(|prefix| head.ends_with(prefix)).map(str::len).max();
            cut.map_or_else(|| piece.to_owned(), |length| format!("{}{MASK}…", &head[..head.len() - length]))
        });
        pieces.collect()
    }
}

/// Whether a text could be a word or a small number, like the password `admin`, which `/admin/` does not give away.
fn is_ordinary(text: &str) -> bool {
    let word = text.len() < 14 && text.chars().skip(1).all(char::is_lowercase) && text.starts_with(char::is_alphabetic);
    word || (text.len() < 6 && text.chars().all(char::is_alphanumeric))
}

/// The long random-looking runs in a text.
fn tokens_in(text: &str) -> impl Iterator<Item = &str> {
    let runs = pattern!(r"[a-z0-9_.+/=-]{20,}").find_iter(text).map(|run| run.as_str());
    runs.filter(|run| {
        run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
            && !run.starts_with('/')
    })
}

/// Finds a secret as it is, escaped for an address, JSON or HTML (also twice, or in part), in hex, or inside base64.
fn finder(secret: &str) -> Option<Regex> {
    let mut spellings = vec![secret.chars().map(spellings_of).collect::<String>()];
    if secret.len() >= 4 {
        spellings.push(format!("(?i:{})", hex(secret.as_bytes())));
        // Where in a longer text it stands decides which digits are its alone.
        for shift in 0..3 {
            let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..shift], secret.as_bytes()].concat());
            let own = &encoded[(shift * 8).div_ceil(6)..(shift + secret.len()) * 8 / 6];
            let own = own.replace('+', "(?:[+-]|%2B)").replace('/', "(?:[/_]|%2F)");
            spellings.extend((secret.len() >= 6 || shift == 0).then(|| format!("{own}[A-Za-z0-9]?=*")));
        }
    }
    RegexBuilder::new(&spellings.join("|")).size_limit(1 << 26).build().ok()
}

fn spellings_of(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.into();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)*{byte:02x}")).collect();
    let json: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let (plain, code) = (regex::escape(&c.to_string()), c as u32);
    let space = if c == ' ' { r"|\+|%2b" } else { "" };
    format!(
        r"(?i:&(?:amp;)*(?:[a-z]+|#0*{code}|#x0*{code:x});|{percent}|{json}|\\+x{code:02x}|\\+0*{code:x} ?|(?:\\|%5c)*{plain}|(?:%5c)+{percent}{space})"
    )
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};
    use serde_json::json;

    use super::*;

    fn knowing(secret: &str) -> Secrets {
        let secrets = Secrets::default();
        secrets.add([secret]);
        secrets
    }

    #[test]
    fn no_encoding_of_a_secret_survives() {
        let mut random = fastrand::Rng::with_seed(3);
        let alphabet: Vec<_> = "abcXYZ019 @\"&<>'\\/+%=?#é日😀".chars().collect();
        for _ in 0..100 {
            let secret: String = "Q7"
                .chars()
                .chain((0..random.usize(6..14)).map(|_| *random.choice(&alphabet).unwrap()))
                .chain(['z'])
                .collect();
            let secrets = knowing(&secret);
            let form = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            let json = |text: &str| serde_json::to_string(text).unwrap().trim_matches('"').to_owned();
            let html = quick_xml::escape::escape(&secret).into_owned();
            for spelled in [
                secret.clone(),
                form(&secret),
                form(&form(&secret)),
                json(&secret),
                json(&json(&secret)),
                form(&json(&secret)),
                html,
            ] {
                assert_eq!(secrets.redact(&format!("a {spelled} b")), "a [redacted] b", "{secret}");
            }
            for (before, engine) in [("", BASE64_STANDARD), ("u:", BASE64_URL_SAFE), ("ann:", BASE64_STANDARD)] {
                let hidden = secrets.redact(&engine.encode(format!("{before}{secret}")));
                assert!(hidden.ends_with(MASK) && hidden.len() <= MASK.len() + 6, "{secret}: {hidden}");
            }
            assert_eq!(secrets.redact(&crate::text::shorten(&secret, 7)), "[redacted]…");
        }
    }

    #[test]
    fn a_password_that_is_a_word_mangles_nothing() {
        let data = |password: &str| {
            json!({ "admin": 1, "id": "admin", "name": "admin", "selector": "#admin > .admin", "url": format!("http://admin/admin/?p={password}"),
                "message": format!("administrators, wp-admin and {password}") })
        };
        assert_eq!(knowing("admin").scrub(data("admin")), data(MASK));
    }

    #[test]
    fn a_password_that_is_a_word_of_our_format_is_hidden_only_as_text() {
        #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
        struct Ending {
            how: crate::model::Outcome,
            message: String,
        }

        let ending = |message: &str| Ending { how: crate::model::Outcome::Passed, message: message.into() };
        assert_eq!(knowing("passed").scrub(ending("passed")), ending(MASK));
    }

    #[test]
    fn a_secret_is_hidden_whatever_stands_around_it() {
        let around: Vec<_> = crate::mutation::of(&["http://a.test/x?p=%20… &amp; \\u00e9 \"q\""], 400).collect();
        for (secret, around) in crate::mutation::of(&["p@ss \"w&rd…é"], 200).zip(around.chunks(2)) {
            let secret = format!("Q7{}z9X1", crate::text::shorten(&secret, 40));
            let text = format!("{} {secret} {}", around[0], around[1]);
            let hidden = knowing(&secret).scrub(json!({ "message": text }));
            assert!(!hidden["message"].as_str().unwrap().contains(&secret), "{text}");
        }
    }
}
