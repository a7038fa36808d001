//! What each kind of job produces, and what the server makes of it.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde_json::json;
use serde_json::value::to_raw_value;
use url::Url;

use crate::baseline::path_of;
use crate::model::{
    Author, CutShort, FindingState, JourneyReport, Outcome, Results, ScenarioResult, Severity, SiteMap, Vitals,
};
use crate::report::{self, HtmlOptions};
use crate::server::db::Ending;
use crate::server::run::{Details, Figures, Kind, Remarks, Status, Test, Verdict};
use crate::server::schedule::changes::{Seen, SeenFinding};
use crate::server::tags::Tags;
use crate::{Error, Result, files};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Output {
    /// Also of tests.
    Audit(Box<Results>),
    Discover(SiteMap),
    Journey(JourneyReport),
}

impl Output {
    pub fn parse(kind: Kind, json: &[u8]) -> Result<Self> {
        files::refuse_later_format(kind.file(), json)
            .map_err(|error| Error::new(error.cause, "Upgrade the server."))?;
        let parsed = match kind {
            Kind::Audit | Kind::Test => serde_json::from_slice(json).map(Self::Audit),
            Kind::Discover => serde_json::from_slice(json).map(Self::Discover),
            Kind::Journey => serde_json::from_slice(json).map(Self::Journey),
        };
        parsed.map_err(|why| {
            Error::new(format!("{} is not as tester writes it: {why}", kind.file()), "Send it unchanged.")
        })
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Audit(results) if results.is_of_tests() => Kind::Test,
            Self::Audit(_) => Kind::Audit,
            Self::Discover(_) => Kind::Discover,
            Self::Journey(_) => Kind::Journey,
        }
    }

    pub fn url(&self) -> &Url {
        match self {
            Self::Audit(results) => &results.url,
            Self::Discover(map) => &map.base_url,
            Self::Journey(report) => &report.base_url,
        }
    }

    /// When it started and ended. A site map does not say, so it is taken to be fresh.
    pub fn times(&self) -> [Timestamp; 2] {
        let after = |start: Timestamp, ms: u64| {
            [start, start.checked_add(SignedDuration::from_millis(ms.try_into().unwrap_or(0))).unwrap_or(start)]
        };
        match self {
            Self::Audit(results) => after(results.started_at, results.duration_ms),
            Self::Discover(map) => after(Timestamp::now(), map.crawl_duration_ms),
            Self::Journey(report) => after(report.timestamp, report.duration_ms),
        }
    }

    pub fn tags(&self) -> Tags {
        if let Self::Audit(results) = self { Tags::nearest(&results.tags) } else { Tags::default() }
    }

    pub fn cut_short(&self) -> Option<&CutShort> {
        match self {
            Self::Audit(results) => results.cut_short.as_ref(),
            Self::Discover(map) => map.cut_short.as_ref(),
            Self::Journey(report) => report.cut_short.as_ref(),
        }
    }

    /// A run that was cut short keeps its results, but has no verdict.
    pub fn ending(&self) -> Ending {
        let (failed, figures, summary) = match self {
            Self::Audit(results) => (results.failed(), audit_figures(results), to_raw_value(&results.summary)),
            Self::Discover(map) => {
                let summary = json!({ "totalPages": map.total_pages, "skipped": map.skipped.len() });
                (false, Figures { pages: map.total_pages, ..Figures::default() }, to_raw_value(&summary))
            }
            Self::Journey(report) => {
                let (pages, findings) =
                    (report.findings.len(), report.findings.iter().filter(|page| page.failed).count());
                let score = ((pages - findings) * 100).checked_div(pages).map(|score| score as u8);
                let summary = to_raw_value(&json!({ "totals": report.totals }));
                (report.failed(), Figures { score, pages, findings, ..Figures::default() }, summary)
            }
        };
        let (status, error) = match self.cut_short() {
            None => {
                self.unjudged().filter(|_| !failed).map_or((Status::Completed, None), |why| (Status::Failed, Some(why)))
            }
            Some(CutShort::Cancelled) => (Status::Cancelled, None),
            Some(CutShort::Timeout) => {
                (Status::Failed, Some("its time ran out. Raise `timeout` or `crawlTimeout`.".into()))
            }
            Some(CutShort::Failed(why)) => (Status::Failed, Some(why.clone())),
        };
        Ending {
            verdict: (status == Status::Completed).then_some(if failed { Verdict::Failed } else { Verdict::Passed }),
            details: Details { summary: summary.ok(), tests: self.tests() },
            remarks: Remarks { figures: Some(figures), error, ..Remarks::default() },
            has_files: true,
            ..Ending::bare(status, None)
        }
    }

    /// Tests that could not be run have not passed.
    fn unjudged(&self) -> Option<String> {
        let Self::Audit(results) = self else { return None };
        let is_unjudged = |test: &&ScenarioResult| matches!(test.status, Outcome::Error | Outcome::Skipped);
        let test = results.scenarios.iter().find(is_unjudged).filter(|_| results.is_of_tests())?;
        Some(format!("the test “{}” could not be judged: {}", test.name, test.reason.as_deref().unwrap_or_default()))
    }

    fn tests(&self) -> Vec<Test> {
        let Self::Audit(results) = self else { return vec![] };
        let test = |scenario: &ScenarioResult| Test {
            name: scenario.name.clone(),
            status: scenario.status,
            // A template's tags are notes for the runner.
            tags: Tags::nearest(scenario.tags.iter().filter(|_| scenario.author != Author::Template)),
        };
        results.scenarios.iter().map(test).collect()
    }

    /// Shows the tags as they have been edited.
    pub fn retag(&mut self, tags: &Tags, tests: &[Test]) {
        if let Self::Audit(results) = self {
            results.tags = tags.to_vec();
            results.scenarios.iter_mut().zip(tests).for_each(|(scenario, test)| scenario.tags = test.tags.to_vec());
        }
    }

    /// What the next run of a schedule is compared with.
    pub fn seen(&self) -> Seen {
        let mut seen = Seen::default();
        match self {
            Self::Audit(results) => {
                let first_viewport = results.pages.first().map(|page| &page.viewport);
                for page in &results.pages {
                    let path = path_of(page.asked_for(), &results.url);
                    let is_first = Some(&page.viewport) == first_viewport;
                    seen.statuses
                        .insert(if is_first { path } else { format!("{path} ({})", page.viewport) }, page.status);
                }
                seen.findings.extend(results.findings.iter().map(|finding| SeenFinding {
                    id: finding.id.clone(),
                    severity: finding.severity,
                    message: finding.message.clone(),
                    approved: finding.state == FindingState::Known,
                }));
            }
            Self::Discover(_) => {}
            Self::Journey(report) => {
                for page in &report.findings {
                    let name = format!("{} ({}) for {}", page.page, page.href, page.role);
                    seen.findings.extend(page.failed.then(|| SeenFinding {
                        id: crate::text::digest(&name),
                        severity: Severity::Serious,
                        message: format!("{name} is {}", page.status),
                        approved: false,
                    }));
                    seen.statuses.insert(name, page.status);
                }
            }
        }
        seen
    }

    /// `pictures` is the address of the folder that has them, with its slash. A site map has no report.
    pub fn into_report(self, pictures: String) -> Option<String> {
        match self {
            Self::Audit(results) => {
                Some(report::html(&results, &HtmlOptions { image_base: pictures, ..HtmlOptions::default() }))
            }
            Self::Discover(_) => None,
            Self::Journey(mut report) => {
                for page in &mut report.findings {
                    let thumbnail = page.screenshot_info.iter_mut().map(|info| &mut info.thumbnail);
                    page.screenshot.iter_mut().chain(thumbnail).for_each(|path| path.insert_str(0, &pictures));
                }
                Some(report::journey_html(&report))
            }
        }
    }
}

fn audit_figures(results: &Results) -> Figures {
    let median = |vital: fn(&Vitals) -> Option<f64>| {
        let mut values: Vec<_> = results.pages.iter().filter_map(|page| vital(page.vitals.as_ref()?)).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    Figures {
        score: Some(results.summary.overall_score.min(100)),
        pages: results.site_map.total_pages,
        findings: results.findings.len(),
        visual_changes: results.summary.visual_regressions,
        lcp: median(|vitals| vitals.lcp),
        tbt: median(|vitals| vitals.tbt),
        cls: median(|vitals| vitals.cls),
    }
}
