//! A visit over plain HTTP.

use std::collections::HashMap;

use url::Url;

use super::{PageCapture, Rendered, Visit};
use crate::browser::{Document, Record};
use crate::compute::compute;
use crate::dom::selectors::Selectors;
use crate::dom::{Dom, elements};
use crate::http::FetchError;
use crate::model::SkipReason;
use crate::scope::identity::without_fragment;
use crate::site::Site;

/// Sees what is in the HTML as it is served, and nothing that a script would add.
pub async fn fetch(site: &Site, url: &Url) -> Visit {
    let failed = |error: FetchError| match error {
        FetchError::Refused(to, reason) => Visit::refused(url, *to, reason),
        FetchError::RateLimited => Visit::Skipped(SkipReason::RateLimited, None),
        FetchError::TooLarge => Visit::too_large(error),
        error => Visit::Page(Box::new(PageCapture::new(url, Record::default(), Err(error.to_string())))),
    };
    let response = match site.client.get(url, &site.scope).await {
        Ok(response) if response.is_file() => return Visit::file(response.header("content-type")),
        Ok(response) => response,
        Err(error) => return failed(error),
    };
    let (landed, document) =
        (without_fragment(&response.url), Document { status: response.status(), ..Document::default() });
    let record = Record {
        url: Some(landed.clone()),
        document: Some(document),
        diverted: response.diverted,
        ..Record::default()
    };
    let html = match response.text().await {
        Ok(html) => html,
        Err(error) => return failed(error),
    };
    let (scope, requested) = (site.scope.clone(), url.clone());
    compute(move || {
        let dom = match Dom::from_html(&html, &landed) {
            Ok(dom) => dom,
            Err(why) => return Visit::too_large(why),
        };
        let elements = elements::read(&dom, &Selectors::new(&dom, &HashMap::new()), &scope);
        let page = Ok(Rendered { dom: dom.into(), elements, ..Rendered::default() });
        Visit::Page(Box::new(PageCapture::new(&requested, record, page)))
    })
    .await
}
