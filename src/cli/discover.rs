//! `tester discover`.

use std::num::NonZeroU64;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sitetester::settings::ReportFormat;
use sitetester::{Result, report};

use super::options::{Common, Crawl, apply, site};
use super::{Outcome, job, print, print_json, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to start from, or a folder to serve [default: baseUrl of tester.json]
    url: Option<String>,
    #[command(flatten)]
    crawl: Crawl,
    /// How long the crawl may take [default: 120000]
    #[arg(long = "timeout", value_name = "MS")]
    crawl_timeout: Option<NonZeroU64>,
    /// Read the HTML as it is served, without a browser
    #[arg(long)]
    no_browser: bool,
    /// What to write besides sitemap.json
    #[arg(long = "format", value_name = "FORMAT,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(["json", "xml", "csv"]).try_map(|name| name.parse::<ReportFormat>()))]
    report_formats: Vec<ReportFormat>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub async fn run(self) -> Result<Outcome> {
        let json = self.common.json;
        let mut settings = self.common.resolve()?;
        self.crawl.apply(&mut settings);
        apply!(self => settings; crawl_timeout, no_browser, report_formats);

        let url = site(self.url, &settings)?;
        let discovery = job::attend(settings.clone(), async |tester| tester.discover(&url).await);
        let Some(map) = discovery.await? else { return Ok(Outcome::Failed) };
        if json {
            print_json(&map);
        } else {
            print(report::tree(&map));
        }
        for path in report::write_site_map(&map, &settings.output_dir, &settings.report_formats)? {
            say(format!("Wrote {}", path.display()));
        }
        Ok(Outcome::of(map.cut_short.as_ref(), false))
    }
}
