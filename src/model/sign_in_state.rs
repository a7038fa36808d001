//! A saved sign-in, in the shape of Playwright's storage state, with session storage added.

use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

/// What a browser holds for someone who is signed in. All of it is secret.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SignInState {
    /// See [`FORMAT_VERSION`](super::FORMAT_VERSION). Files of other tools have none.
    pub format_version: u32,
    /// The page that signing in led to, which shows whether the state still works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing_url: Option<Url>,
    /// Those of every site that was involved.
    pub cookies: Vec<Cookie>,
    /// Web storage.
    pub origins: Vec<OriginStorage>,
}

/// A cookie, as browsers, Playwright, Puppeteer and cookie exporters write it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "as in RFC 6265")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a dot in front if subdomains get it too. Empty for the site's own host.
    #[serde(default)]
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// In seconds since 1970; -1 for a cookie that ends with the browser.
    #[serde(default = "never", deserialize_with = "expiry", alias = "expirationDate", alias = "expiry")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(default = "lax", deserialize_with = "same_site")]
    pub same_site: String,
}

fn root() -> String {
    "/".into()
}

fn never() -> f64 {
    -1.0
}

fn expiry<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_else(never))
}

fn lax() -> String {
    "Lax".into()
}

fn same_site<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(match Option::<String>::deserialize(from)?.unwrap_or_default().to_lowercase().as_str() {
        "strict" => "Strict".into(),
        "none" | "no_restriction" => "None".into(),
        _ => lax(),
    })
}

/// The web storage of one origin.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub struct OriginStorage {
    pub origin: String,
    pub local_storage: Vec<StorageItem>,
    pub session_storage: Vec<StorageItem>,
}

/// An entry in web storage.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct StorageItem {
    pub name: String,
    pub value: String,
}
