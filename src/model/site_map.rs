//! `sitemap.json`: the pages of a site, and the addresses that were seen but not visited.

use serde::{Deserialize, Serialize};
use url::Url;

use super::Elements;

/// What a crawl found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SiteMap {
    /// See [`FORMAT_VERSION`](super::FORMAT_VERSION).
    pub format_version: u32,
    /// Where the crawl started.
    pub base_url: Url,
    /// The length of `pages`.
    pub total_pages: usize,
    /// How long the crawl took.
    pub crawl_duration_ms: u64,
    /// Why the crawl ended early, if it did. Reaching a page or depth limit is not early.
    pub cut_short: Option<CutShort>,
    /// In the order of the crawl, the start page first.
    pub pages: Vec<SitePage>,
    /// Every other address in scope that was seen.
    pub skipped: Vec<Skipped>,
    /// What the user should know about the crawl, such as a sitemap that could not be read.
    pub notes: Vec<String>,
}

/// Why a job ended before its work was done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", tag = "cause", content = "detail")]
pub enum CutShort {
    /// The user stopped it.
    Cancelled,
    /// Its time ran out.
    Timeout,
    /// It could not go on, for this reason.
    Failed(String),
}

impl std::fmt::Display for CutShort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cancelled => "it was cancelled",
            Self::Timeout => "its time ran out; raise --timeout",
            Self::Failed(reason) => reason,
        })
    }
}

/// A visited page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SitePage {
    /// The final address, after redirects.
    pub url: Url,
    /// The address that was asked for, where it differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requested_url: Option<Url>,
    /// The document's title.
    pub title: String,
    /// The fewest link hops from the start. A page that only a sitemap lists counts as one hop.
    pub depth: usize,
    /// `None` if no response came.
    pub status_code: Option<u16>,
    /// The pages that link here, in the order of the crawl.
    pub linked_from: Vec<Url>,
    /// Whether the page is a sign-in form.
    pub is_login_page: bool,
    /// Whether a sign-in or a refusal came in place of the page that was asked for.
    pub requires_auth: bool,
    /// Uncaught exceptions and console errors.
    pub console_errors: Vec<String>,
    /// Requests that failed.
    pub network_errors: Vec<String>,
    /// Links and controls.
    #[serde(flatten)]
    pub elements: Elements,
}

impl From<crate::Error> for CutShort {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error.line())
    }
}

/// An address that was seen but is not among the pages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skipped {
    /// As it was linked.
    pub url: Url,
    /// Why it was left out.
    pub reason: SkipReason,
    /// More about the reason, such as where a redirect led.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The pages that link here.
    pub linked_from: Vec<Url>,
}

/// Why an address was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "`explanation` describes each")]
pub enum SkipReason {
    Limit,
    Depth,
    Sampled,
    Robots,
    Excluded,
    Destructive,
    Editor,
    Duplicate,
    File,
    External,
    Route,
    RateLimited,
    TooLarge,
    Interrupted,
}

impl SkipReason {
    /// The reason in words, with the setting that changes it.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Limit => "beyond the page limit (--max-pages)",
            Self::Depth => "beyond the depth limit (--max-depth)",
            Self::Sampled => "look-alikes of pages that were visited",
            Self::Robots => "forbidden by robots.txt (--ignore-robots)",
            Self::Excluded => "left out by --include or --exclude",
            Self::Destructive => "look like signing out or another action (a guess from address, text and markup)",
            Self::Editor => "editors that may lock a document against other people (--allow-writes)",
            Self::Duplicate => "other addresses of pages that are listed",
            Self::File => "files, not pages",
            Self::External => "redirect to another site (--allowed-domains)",
            Self::Route => "hash routes, which need a browser",
            Self::RateLimited => "unverified: the server kept answering 429",
            Self::TooLarge => "too large to be checked",
            Self::Interrupted => "not reached before the job was cut short",
        }
    }
}
