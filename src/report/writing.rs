//! Puts results and their reports in a folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::HtmlOptions;
use crate::model::{Results, SiteMap};
use crate::settings::ReportFormat;
use crate::store::{REPORT, RESULTS, SITE_MAP};
use crate::{Error, Result, files};

/// Writes `sitemap.json`, and the site map's other formats among `formats`. Returns the paths.
pub fn write_site_map(map: &SiteMap, folder: &Path, formats: &[ReportFormat]) -> Result<Vec<PathBuf>> {
    files::prepare_output_folder(folder)?;
    let json = folder.join(SITE_MAP);
    files::write_json(&json, map)?;
    let others = formats.iter().filter_map(|format| site_map_as(map, *format));
    Ok([vec![json], write_all(folder, others)?].concat())
}

/// Writes `results.json` and `report.html`, and the others among `formats`.
pub(crate) fn write_run(results: &Results, folder: &Path, formats: &[ReportFormat]) -> Result<()> {
    files::write_json(&folder.join(RESULTS), results)?;
    files::write(&folder.join(REPORT), super::html(results, &HtmlOptions::default()))?;
    write_reports(results, folder, formats).map(drop)
}

/// Writes the reports among `formats`, other than JSON and HTML. Returns the paths.
pub fn write_reports(results: &Results, folder: &Path, formats: &[ReportFormat]) -> Result<Vec<PathBuf>> {
    let render = |format: &ReportFormat| match format {
        ReportFormat::Junit => Some(("junit.xml", super::junit(results))),
        ReportFormat::Sarif => Some(("results.sarif", super::sarif(results))),
        ReportFormat::Markdown => Some(("report.md", super::markdown(results))),
        _ => site_map_as(&results.site_map, *format),
    };
    write_all(folder, formats.iter().filter_map(render))
}

/// The way from the folder of one file to that of another.
fn way_between(destination: &Path, source: &Path) -> Result<PathBuf> {
    let folder_of = |file: &Path| -> std::io::Result<PathBuf> {
        let folder = std::path::absolute(file)?.with_file_name("");
        fs::create_dir_all(&folder).and_then(|()| folder.canonicalize())
    };
    let folders = folder_of(destination).and_then(|from| Ok((from, folder_of(source)?)));
    let (from, to) = folders.map_err(|error| Error::writing(destination, error))?;
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Ok(up.chain(to.components().skip(shared)).collect())
}

/// Writes the results of the tests that ran in `folder` to another place, with paths that lead from there.
pub fn write_copy(results: &Results, folder: &Path, destination: &Path) -> Result<()> {
    let (way, mut results) = (way_between(destination, &folder.join(RESULTS))?, results.clone());
    for scenario in &mut results.scenarios {
        let (lines, artifacts) =
            scenario.test.as_mut().map(|test| (&mut test.lines[..], &mut test.artifacts[..])).unwrap_or_default();
        let pictures = scenario
            .steps
            .iter_mut()
            .map(|step| &mut step.screenshot)
            .chain(lines.iter_mut().map(|line| &mut line.screenshot));
        for path in pictures
            .chain([&mut scenario.screenshot])
            .flatten()
            .chain(artifacts.iter_mut().map(|artifact| &mut artifact.path))
        {
            *path = way.join(&path).display().to_string();
        }
    }
    files::write_json(destination, &results)
}

/// Writes the HTML report of the results that were read from `source`, anywhere: it finds the pictures from there.
pub fn write_html(results: &Results, source: &Path, destination: &Path, options: HtmlOptions) -> Result<()> {
    let step = |name: Component| {
        let escaped =
            percent_encoding::percent_encode(name.as_os_str().as_encoded_bytes(), percent_encoding::NON_ALPHANUMERIC);
        if name == Component::ParentDir { "../".into() } else { format!("{escaped}/") }
    };
    let image_base = way_between(destination, source)?.components().map(step).collect();
    files::write(destination, super::html(results, &HtmlOptions { image_base, ..options }))
}

fn site_map_as(map: &SiteMap, format: ReportFormat) -> Option<(&'static str, String)> {
    match format {
        ReportFormat::Xml => Some(("sitemap.xml", super::sitemap_xml(map))),
        ReportFormat::Csv => Some(("sitemap.csv", super::sitemap_csv(map))),
        _ => None,
    }
}

fn write_all(folder: &Path, contents: impl Iterator<Item = (&'static str, String)>) -> Result<Vec<PathBuf>> {
    contents.map(|(name, text)| files::write(&folder.join(name), text).map(|()| folder.join(name))).collect()
}
