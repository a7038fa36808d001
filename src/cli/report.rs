//! `tester report`.

use std::path::PathBuf;

use sitetester::report::{self, HtmlOptions};
use sitetester::settings::{Env, ReportFormat};
use sitetester::{Error, Result, Run, Settings, store};

use super::{Outcome, print, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A results.json, or the folder of a run. Several, such as the shards of an audit, are merged into a new run
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// The HTML file to write [default: report.html beside the results]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The report's title
    #[arg(long)]
    title: Option<String>,
    /// Leave the screenshots out
    #[arg(long)]
    no_screenshots: bool,
    /// What to write beside the HTML: junit, sarif, markdown, and the site map as xml or csv
    #[arg(long = "format", value_name = "FORMAT,...", value_delimiter = ',')]
    formats: Vec<ReportFormat>,
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let inside = |path: PathBuf, name| if path.is_dir() { path.join(name) } else { path };
        let sources: Vec<_> = self.results.into_iter().map(|path| inside(path, store::RESULTS)).collect();
        let (source, results) = match &sources[..] {
            [source] => (source.clone(), store::read_results(source)?),
            _ => {
                let output = Settings::load(None, &Env::load()?)?.output_dir;
                let Run { results, folder } = sitetester::merge(&sources, &output)?;
                print(report::summary(&results));
                say(format!("Wrote {}", folder.join(store::RESULTS).display()));
                (folder.join(store::RESULTS), results)
            }
        };
        let html = self.output.map_or_else(|| source.with_file_name(store::REPORT), |path| inside(path, store::REPORT));
        if html
            .canonicalize()
            .is_ok_and(|html| sources.iter().any(|source| source.canonicalize().is_ok_and(|source| source == html)))
        {
            return Err(Error {
                cause: "--output names the results themselves".into(),
                fix: "Name an .html file.".into(),
            });
        }
        let options =
            HtmlOptions { title: self.title, hide_screenshots: self.no_screenshots, ..HtmlOptions::default() };
        report::write_html(&results, &source, &html, options)?;
        let others = report::write_reports(&results, &html.with_file_name(""), &self.formats)?;
        [html].iter().chain(&others).for_each(|path| say(format!("Wrote {}", path.display())));
        // The verdict on the site was given when it was audited.
        Ok(Outcome::of(results.cut_short.as_ref().filter(|_| sources.len() > 1), false))
    }
}
