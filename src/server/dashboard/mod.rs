//! The dashboard: one page, built like a report, that gets its data from the API.

use std::sync::LazyLock;

use axum::response::Html;

use crate::report::Document;

/// A module comes after those whose constants it reads while it loads.
const SCRIPTS: &str = concat!(
    include_str!("api.js"),
    include_str!("parts.js"),
    include_str!("forms.js"),
    include_str!("trend.js"),
    include_str!("sites.js"),
    include_str!("runs.js"),
    include_str!("approvals.js"),
    include_str!("run.js"),
    include_str!("job-fields.js"),
    include_str!("start.js"),
    include_str!("schedules.js"),
    include_str!("schedule.js"),
    include_str!("main.js"),
);

const STYLES: &str = include_str!("dashboard.css");

pub async fn page() -> Html<&'static str> {
    static PAGE: LazyLock<String> = LazyLock::new(|| {
        let document = Document {
            title: "Tester",
            description: "The sites, runs and schedules of this Tester server.",
            body: include_str!("body.html"),
            styles: STYLES,
            scripts: SCRIPTS,
            data: serde_json::Value::Null,
        };
        document.render_online()
    });
    Html(&PAGE)
}
