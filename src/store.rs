//! The output folder: what its files are called, and how runs are found in it and read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::{JourneyReport, Results};
use crate::text::pattern;
use crate::{Error, Result, files};

/// The name of a run's results in its folder.
pub const RESULTS: &str = "results.json";
/// The name of a journey's results in its folder.
pub const JOURNEY: &str = "report.json";
/// The name of a site map in the output folder.
pub const SITE_MAP: &str = "sitemap.json";
/// The name of a run's report in its folder.
pub const REPORT: &str = "report.html";
/// The folder that journeys are written to, unless another is named.
pub const JOURNEYS: &str = "journey-audit-results";
/// The extensions of the pictures and other files that results refer to, and their types.
pub(crate) const ATTACHMENTS: [(&str, &str); 3] =
    [("png", "image/png"), ("har", "application/json"), ("jpg", "image/jpeg")];

/// A finished audit.
#[derive(Debug)]
pub struct Run<R = Results> {
    /// What it found.
    pub results: R,
    /// Where the JSON, `report.html` and the screenshots are.
    pub folder: PathBuf,
}

/// Reads a `results.json`.
pub fn read_results(path: &Path) -> Result<Results> {
    let (name, text) = (path.display(), files::read_text(path)?);
    files::refuse_later_format(&name, text.as_bytes())?;
    serde_json::from_str(&text).map_err(|error| {
        Error::new(
            format!("{name} is not the results of a run: {error}"),
            "Give the results.json that `tester run` wrote.",
        )
    })
}

/// The folders of the runs in an output folder, the latest first.
pub fn runs(output: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(output).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut runs: Vec<_> = folders.filter(|folder| folder.join(RESULTS).is_file()).collect();
    runs.sort_by(|a, b| b.cmp(a));
    runs
}

/// The folder of the latest run in an output folder.
pub fn latest_run(output: &Path) -> Result<PathBuf> {
    runs(output).into_iter().next().ok_or_else(|| {
        Error::new(
            format!("there is no run in {}", output.display()),
            "Run `tester run URL` first, or name its folder with --output.",
        )
    })
}

/// Every string in some results, among which are the paths of their pictures.
pub(crate) fn texts_in(json: &mut serde_json::Value) -> Vec<&mut String> {
    match json {
        serde_json::Value::String(text) => vec![text],
        serde_json::Value::Array(items) => items.iter_mut().flat_map(texts_in).collect(),
        serde_json::Value::Object(entries) => entries.values_mut().flat_map(texts_in).collect(),
        _ => vec![],
    }
}

/// An attachment's path that stays inside its folder, and that any store can hold.
pub(crate) fn is_attachment(name: &str) -> bool {
    let is_plain = |part: &str| part.len() <= 200 && pattern!(r"^[\w@+=,-][\w@+=,.-]*$").is_match(part);
    name.len() <= 600
        && name.rsplit_once('.').is_some_and(|(_, end)| ATTACHMENTS.iter().any(|(known, _)| *known == end))
        && name.split('/').all(is_plain)
}

/// What a job left.
pub enum Stored {
    /// An audit, or a run of tests.
    Run(Box<Results>),
    /// A journey.
    Journey(Box<JourneyReport>),
}

/// Reads a `results.json` or a journey's `report.json`, or the one that is in a folder.
pub fn read_any(path: &Path) -> Result<Stored> {
    let inside = [RESULTS, JOURNEY].map(|name| path.join(name)).into_iter().find(|file| file.is_file());
    let path = inside.as_deref().unwrap_or(path);
    if path.is_dir() {
        return read_any(&latest_run(path)?);
    }
    let text = files::read_text(path)?;
    match serde_json::from_str(&text) {
        Ok(journey) => files::refuse_later_format(path.display(), text.as_bytes()).map(|()| Stored::Journey(journey)),
        Err(_) => read_results(path).map(|results| Stored::Run(results.into())),
    }
}

/// The latest run in an output folder, or the latest journey if that is later.
pub fn read_latest(output: &Path) -> Result<Stored> {
    let journeys = fs::read_dir(JOURNEYS).into_iter().flatten().flatten().map(|entry| entry.path().join(JOURNEY));
    let run = latest_run(output).map(|folder| folder.join(RESULTS));
    let latest =
        journeys.chain(run.clone()).filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file))).max();
    read_any(&latest.map_or(run, |(_, file)| Ok(file))?)
}

/// The latest run that has a finding, among the last few in an output folder.
pub fn run_with_finding(output: &Path, id: &str) -> Result<Run> {
    const SEARCHED: usize = 30;
    let mut runs = (runs(output).into_iter().take(SEARCHED))
        .filter_map(|folder| Some(Run { results: read_results(&folder.join(RESULTS)).ok()?, folder }));
    runs.find(|run| run.results.finding_by_id(id).is_ok()).ok_or_else(|| {
        Error::new(
            format!("no recent run in {} has a finding `{id}`", output.display()),
            "Take the id from a report, or audit again.",
        )
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_picture_stays_in_its_folder() {
        assert!(super::is_attachment("screenshots/home-1a.png"));
        for name in ["../a.png", "/a.png", "a//b.png", "a/../../b.png", "a\\b.png", "report.html", "a.png/", "a\0.png"]
        {
            assert!(!super::is_attachment(name), "{name}");
        }
    }
}
