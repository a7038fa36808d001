//! Visits a page once and records it. Nothing here judges.

pub mod axe;
mod browsing;
mod click;
pub mod consent;
mod fetching;
mod head_start;
pub mod in_tab;
mod inspection;
mod masking;
mod reuse;
mod routes;
mod screen;
pub mod screenshot;
pub mod snapshot;
pub mod vitals;

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use url::Url;

pub use browsing::Browsing;
pub use click::Click;
pub use fetching::fetch;
pub use in_tab::Wanted;
pub use reuse::Memory;
pub use screenshot::{Screenshot, invalid_mask};

use crate::browser::Record;
use crate::dom::Dom;
use crate::dom::sign_in::is_sign_in_address;
use crate::model::{Accessibility, Elements, Reused, SkipReason, Vitals};

/// What came of asking for an address.
pub enum Visit<P = Box<PageCapture>> {
    Page(P),
    Skipped(SkipReason, Option<String>),
}

impl Visit {
    /// What to make of a redirect that was not followed.
    fn refused(requested: &Url, to: Url, reason: SkipReason) -> Self {
        let detail = format!("redirects to {to}");
        if reason != SkipReason::External || !is_sign_in_address(&to) {
            return Self::Skipped(reason, Some(detail));
        }
        let capture = PageCapture::new(requested, Record::default(), Err(detail));
        Self::Page(Box::new(PageCapture { sent_to_sign_in: Some(to), ..capture }))
    }
}

impl<P> Visit<P> {
    fn file(content_type: &str) -> Self {
        Self::Skipped(SkipReason::File, content_type.split(';').next().filter(|kind| !kind.is_empty()).map(Into::into))
    }

    fn too_large(why: impl ToString) -> Self {
        Self::Skipped(SkipReason::TooLarge, Some(why.to_string()))
    }

    /// Works on the page, if there is one, away from the threads that talk to the browser.
    pub async fn map<Q: Send + 'static>(self, work: impl FnOnce(P) -> Q + Send + 'static) -> Visit<Q>
    where
        P: Send + 'static,
    {
        match self {
            Self::Page(page) => Visit::Page(crate::compute::compute(|| work(page)).await),
            Self::Skipped(reason, detail) => Visit::Skipped(reason, detail),
        }
    }
}

/// Everything that one visit saw.
pub struct PageCapture {
    pub requested: Url,
    /// The final address.
    pub url: Url,
    pub record: Record,
    /// Or why there is nothing to look at.
    pub page: Result<Rendered, String>,
    /// A sign-in on another site that the address redirects to, which was not followed.
    pub sent_to_sign_in: Option<Url>,
    pub click: Click,
    /// What we did to the page, or could not do.
    pub notes: Vec<String>,
}

/// A page that could be looked at.
#[derive(Default)]
pub struct Rendered {
    pub dom: Arc<Dom>,
    pub elements: Elements,
    /// See [`Selectors::new`](crate::dom::selectors::Selectors::new).
    pub selectors_from_browser: HashMap<usize, String>,
    /// Fragments of this document that swap its content, so are pages.
    pub routes: Vec<Url>,
    /// Fragments that name no element but that a script answers, or that were not tried.
    pub scripted_anchors: Vec<String>,
    pub size: Size,
    /// The sources of images that have nothing to show.
    pub broken_images: Vec<String>,
    pub vitals: Option<Vitals>,
    pub accessibility: Option<Accessibility>,
    pub screenshot: Option<Screenshot>,
    pub reused: Vec<Reused>,
}

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Size {
    pub window_width: u32,
    pub window_height: u32,
    /// As far as the visitor can scroll.
    pub page_width: u32,
    pub page_height: u32,
}

impl PageCapture {
    pub fn new(requested: &Url, record: Record, page: Result<Rendered, String>) -> Self {
        let url = record.url.clone().filter(crate::scope::is_web).unwrap_or_else(|| requested.clone());
        Self {
            requested: requested.clone(),
            url,
            record,
            page,
            sent_to_sign_in: None,
            click: Click::NotTried,
            notes: vec![],
        }
    }

    pub fn status_code(&self) -> Option<u16> {
        self.record.document.as_ref().map(|document| document.status)
    }

    /// The address that was asked for, if the page has another.
    pub fn redirected_from(&self) -> Option<&Url> {
        use crate::scope::identity::Identity;
        (Identity::of(&self.requested) != Identity::of(&self.url)).then_some(&self.requested)
    }
}
