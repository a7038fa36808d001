//! A run of tests as one page that works offline.

use serde_json::{Value, json};

use super::HtmlOptions;
use super::data::file_url;
use super::document::Document;
use crate::model::{ArtifactKind, Done, Means, Move, Results, ScenarioResult, TestLine};
use crate::report::text::duration;
use crate::report::wording::{about_scenarios, gap_lines, grounds, verdict, why_incomplete};

const SCRIPTS: &str = concat!(include_str!("../assets/shared/filters.js"), include_str!("../assets/tests/main.js"),);

const STYLES: &str = concat!(include_str!("../assets/audit/audit.css"), include_str!("../assets/journey/journey.css"),);

pub fn html(results: &Results, options: &HtmlOptions, site: &str) -> String {
    let data = json!({
        "url": results.url,
        "startedAt": results.started_at.as_millisecond(),
        "duration": duration(results.duration_ms),
        "tags": results.tags,
        "verdict": verdict(results),
        "grounds": grounds(results),
        "about": about_scenarios(results),
        "whyIncomplete": why_incomplete(results),
        "gaps": gap_lines(results),
        "tests": results.scenarios.iter().map(|scenario| test(scenario, options)).collect::<Value>(),
    });
    Document {
        title: &options
            .title
            .clone()
            .unwrap_or_else(|| if site.is_empty() { "Tests".into() } else { format!("Tests of {site}") }),
        description: "How each test ended, step by step.",
        body: include_str!("../assets/tests/body.html"),
        styles: STYLES,
        scripts: SCRIPTS,
        data,
    }
    .render()
}

fn test(scenario: &ScenarioResult, options: &HtmlOptions) -> Value {
    let record = scenario.test.clone().unwrap_or_default();
    let picture =
        |path: &Option<String>| path.as_ref().filter(|_| !options.hide_screenshots).map(|path| file_url(path, options));
    let words = |moves: &[Move]| moves.iter().map(Move::to_string).collect::<Vec<_>>();
    let line = |line: &TestLine| {
        let mut value = json!(line);
        value["moves"] = words(&line.moves).into();
        value["repairedFrom"] = line.repaired_from.as_deref().map(words).into();
        value["screenshot"] = picture(&line.screenshot).into();
        value
    };
    let planned = scenario
        .steps
        .iter()
        .map(|done| as_line(done, Move::Do))
        .chain(scenario.assertions.iter().map(|done| as_line(done, Move::Expect)));
    let lines = if record.lines.is_empty() { planned.collect() } else { record.lines };
    let files = record.artifacts.iter().filter(|file| {
        file.kind != ArtifactKind::Screenshot && !(options.hide_screenshots && file.kind == ArtifactKind::Recording)
    });
    json!({
        "name": scenario.name,
        "file": record.file,
        "tags": scenario.tags,
        "status": scenario.status,
        "reason": scenario.reason,
        "durationMs": scenario.duration_ms,
        "heldWrites": scenario.held_writes,
        "screenshot": picture(&scenario.screenshot).filter(|_| lines.iter().all(|line| line.screenshot != scenario.screenshot)),
        "lines": lines.iter().map(line).collect::<Value>(),
        "findings": record.findings,
        "files": files.map(|file| json!({ "kind": file.kind, "href": file_url(&file.path, options) })).collect::<Value>(),
    })
}

/// A scenario file has steps, but no words for them.
fn as_line<T: Clone>(done: &Done<T>, as_move: fn(T) -> Move) -> TestLine {
    let Done { asked, status, detail, duration_ms, screenshot, .. } = done.clone();
    TestLine {
        text: as_move(asked).to_string(),
        resolved_by: Some(Means::Grammar),
        status,
        detail,
        duration_ms,
        screenshot,
        ..TestLine::default()
    }
}
