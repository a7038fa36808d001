//! A journey as one page that works offline.

use super::document::Document;
use crate::model::JourneyReport;

const SCRIPTS: &str = concat!(
    include_str!("../assets/shared/filters.js"),
    include_str!("../assets/shared/screenshot.js"),
    include_str!("../assets/journey/main.js"),
);

const STYLES: &str = concat!(include_str!("../assets/audit/audit.css"), include_str!("../assets/journey/journey.css"),);

/// The text of a journey's `report.html`, which needs no other file but the screenshots.
pub fn journey_html(report: &JourneyReport) -> String {
    let mut data = serde_json::to_value(report).expect("a report is plain data");
    data["cutShort"] = report.cut_short.as_ref().map(ToString::to_string).into();
    Document {
        title: &format!("Journey through {}", report.title),
        description: &format!("What each role gets on each page of {}.", report.title),
        body: include_str!("../assets/journey/body.html"),
        styles: STYLES,
        scripts: SCRIPTS,
        data,
    }
    .render()
}
