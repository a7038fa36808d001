//! `tester run`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use sitetester::model::{Category, Shard};
use sitetester::settings::{FailOn, ReportFormat, Screenshots};
use sitetester::{Result, report};

use super::options::{Common, Crawl, ModelFlags, apply, site};
use super::{Outcome, job, present};

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to start from, or a folder to serve [default: baseUrl of tester.json]
    url: Option<String>,
    #[command(flatten)]
    crawl: Crawl,
    /// Audit exactly these addresses, one a line or in a sitemap.json, and do not crawl
    #[arg(long, value_name = "FILE")]
    urls: Option<PathBuf>,
    /// Audit only this part of the pages, such as 2/3. `tester report` merges the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How long the whole job may take
    #[arg(long, value_name = "MS")]
    timeout: Option<NonZeroU64>,
    /// Check only these: auth, navigation, forms, functionality, error_handling, accessibility, performance, visual
    #[arg(long, value_name = "CATEGORY,...", value_delimiter = ',')]
    only: Vec<Category>,
    /// Do not check these
    #[arg(long, value_name = "CATEGORY,...", value_delimiter = ',')]
    skip: Vec<Category>,
    /// Check links to other sites too
    #[arg(long)]
    check_external: bool,
    /// Have axe judge even the elements that are proved to pass: slower, with the same violations
    #[arg(long)]
    no_screen: bool,
    /// How much of each page to picture: full, viewport or off [default: full]
    #[arg(long, value_name = "EXTENT")]
    screenshots: Option<Screenshots>,
    /// Where baselines and known findings are kept [default: ./baselines]
    #[arg(long, value_name = "DIR")]
    baselines: Option<PathBuf>,
    /// The least severity that fails the run: critical, serious, moderate, minor or never [default: serious]
    #[arg(long, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
    /// What to write besides results.json and report.html: junit, sarif, markdown, and the site map as xml or csv
    #[arg(long = "format", value_name = "FORMAT,...", value_delimiter = ',')]
    report_formats: Vec<ReportFormat>,
    /// A label for the run
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,

    /// Run the scenarios of this file or folder, in place of generated ones
    #[arg(long, value_name = "FILE", help_heading = "Scenarios")]
    plan: Option<PathBuf>,
    /// Only look at the pages: use no form or button
    #[arg(long, conflicts_with = "plan", help_heading = "Scenarios")]
    no_scenarios: bool,
    /// Really submit forms, with fake data, and open editors that lock. Deletes and payments are still held
    #[arg(long, help_heading = "Scenarios")]
    allow_writes: bool,
    /// Take nothing from earlier runs, such as an unchanged page's axe results or a model's scenarios
    #[arg(long, help_heading = "Scenarios")]
    no_reuse: bool,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub async fn run(self) -> Result<Outcome> {
        let json = self.common.json;
        let mut settings = self.common.resolve()?;
        self.crawl.apply(&mut settings);
        apply!(self => settings; urls, shard, timeout, only, skip, check_external, no_screen, screenshots, baselines, fail_on, report_formats, tags);
        apply!(self => settings; plan, no_scenarios, allow_writes, no_reuse);
        self.model.apply(&mut settings);

        let url = if settings.urls.is_some() { self.url.unwrap_or_default() } else { site(self.url, &settings)? };
        let audit = job::attend(settings, async |tester| tester.run(&url).await);
        let Some(run) = audit.await? else { return Ok(Outcome::Failed) };
        present(&run, json, report::summary);
        Ok(Outcome::of(run.results.cut_short.as_ref(), run.results.failed()))
    }
}
