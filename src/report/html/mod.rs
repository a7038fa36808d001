//! An audit as one interactive page that works offline.

mod data;
mod document;
mod journey;
mod test_run;

pub(crate) use document::Document;
pub use journey::journey_html;

use crate::model::Results;

/// A module comes after those whose constants it reads while it loads.
const SCRIPTS: &str = concat!(
    include_str!("../assets/shared/filters.js"),
    include_str!("../assets/shared/screenshot.js"),
    include_str!("../assets/audit/data.js"),
    include_str!("../assets/audit/overview.js"),
    include_str!("../assets/audit/comparison.js"),
    include_str!("../assets/audit/finding.js"),
    include_str!("../assets/audit/findings.js"),
    include_str!("../assets/audit/map-layout.js"),
    include_str!("../assets/audit/map-picture.js"),
    include_str!("../assets/audit/map.js"),
    include_str!("../assets/audit/gallery.js"),
    include_str!("../assets/audit/page.js"),
    include_str!("../assets/audit/vitals.js"),
    include_str!("../assets/audit/scenarios.js"),
    include_str!("../assets/audit/coverage.js"),
    include_str!("../assets/audit/main.js"),
);

const STYLES: &str = include_str!("../assets/audit/audit.css");

/// Choices for [`html`].
#[derive(Clone, Debug, Default)]
pub struct HtmlOptions {
    /// The heading. By default it names the site.
    pub title: Option<String>,
    /// Whether to leave every picture of the site out.
    pub hide_screenshots: bool,
    /// The relative URL of the results file's folder, for a report that is written elsewhere.
    pub image_base: String,
}

/// The text of `report.html`, which needs no other file but the screenshots.
pub fn html(results: &Results, options: &HtmlOptions) -> String {
    let site = &results.url[url::Position::BeforeHost..url::Position::AfterPort];
    if results.is_of_tests() {
        return test_run::html(results, options, site);
    }
    Document {
        title: &options.title.clone().unwrap_or_else(|| format!("Audit of {site}")),
        description: &format!("What Tester found on {site}: page statuses, faults, accessibility and performance."),
        body: include_str!("../assets/audit/body.html"),
        styles: STYLES,
        scripts: SCRIPTS,
        data: data::of(results, options),
    }
    .render()
}

#[cfg(test)]
mod tests {
    use scraper::{Html, Selector};
    use serde_json::{Value, json};

    use super::*;
    use crate::model::Link;
    use crate::report::sample;

    fn texts(page: &str, selector: &str) -> Vec<String> {
        let selector = Selector::parse(selector).unwrap();
        Html::parse_document(page).select(&selector).map(|element| element.text().collect()).collect()
    }

    fn embedded(results: &Results, options: &HtmlOptions) -> Value {
        serde_json::from_str(&texts(&html(results, options), "#data")[0]).unwrap()
    }

    #[test]
    fn site_text_stays_text() {
        let options = HtmlOptions { title: Some(sample::HOSTILE.into()), ..HtmlOptions::default() };
        let page = html(&sample::hostile(), &options);
        assert_eq!((texts(&page, "script").len(), texts(&page, "img").len()), (2, 0));
        assert!(texts(&page, "title")[0].contains("</script><!--<script>"));
        assert!(!page.contains(sample::UNPRINTABLE));
        let data = embedded(&sample::hostile(), &options);
        assert!(data["findings"][0]["message"].as_str().unwrap().contains("</script><!--<script>"));
    }

    #[test]
    fn the_policy_allows_exactly_the_script_and_the_styles() {
        let page = html(&sample::results(), &HtmlOptions::default());
        for (directive, selector) in [("script-src", "script[type=module]"), ("style-src", "style")] {
            assert!(page.contains(&format!("{directive} 'sha256-{}';", document::hash(&texts(&page, selector)[0]))));
        }
    }

    #[test]
    fn the_joined_modules_compile() {
        let script = texts(&html(&sample::results(), &HtmlOptions::default()), "script[type=module]").remove(0);
        let runtime = rquickjs::Runtime::new().unwrap();
        rquickjs::Context::full(&runtime).unwrap().with(|context| {
            assert!(rquickjs::Module::declare(context.clone(), "report", script).is_ok(), "{:?}", context.catch());
        });
    }

    #[test]
    fn screenshots_are_found_from_the_report_or_left_out() {
        let picture = |options| embedded(&sample::results(), &options)["pages"][0]["picture"].take();
        for base in ["../run", "../run/"] {
            let options = HtmlOptions { image_base: base.into(), ..HtmlOptions::default() };
            assert_eq!(picture(options)["source"], "../run/screenshots/home%20%231.png");
        }
        assert_eq!(picture(HtmlOptions { hide_screenshots: true, ..HtmlOptions::default() }), Value::Null);
    }

    #[test]
    fn what_was_not_observed_stays_null() {
        let data = embedded(&sample::results(), &HtmlOptions::default());
        let vitals = &data["pages"][0]["vitals"];
        assert_eq!((&vitals["ttfb"], &vitals["lcp"]), (&json!(12.5), &Value::Null));
    }

    #[test]
    fn links_are_not_embedded() {
        let mut results = sample::results();
        let before = html(&results, &HtmlOptions::default());
        let link = Link { href: results.url.clone(), text: "Home".into(), is_external: false, is_action: false };
        results.site_map.pages[0].elements.links.push(link);
        assert_eq!(html(&results, &HtmlOptions::default()).len(), before.len());
    }
}
