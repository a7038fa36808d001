//! The job that walks a journey.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde_json::json;
use tokio::time::Instant;
use url::Url;

use super::{Run, Tester};
use crate::auth::Access;
use crate::capture::{Click, PageCapture, Screenshot, Visit, Wanted};
use crate::journey::{Journey, NavLink, Role, navigation, verdict};
use crate::model::{CutShort, FORMAT_VERSION, JourneyFinding, JourneyReport, PageStatus, ScreenshotInfo};
use crate::scope::identity::{Identity, without_anchor};
use crate::settings::{Screenshots, Settings};
use crate::text::slug;
use crate::{Error, Result, files, report};

/// One role, signed in and standing on the page that has the navigation.
struct Walker<'a> {
    role: &'a Role,
    access: Access,
    home: Url,
    /// Where the links on that page lead.
    linked: HashSet<Identity>,
    menu: Vec<NavLink>,
}

pub async fn audit(tester: &Tester, journey: &Journey) -> Result<Run<JourneyReport>> {
    let (start, timestamp, limit) = (Instant::now(), Timestamp::now(), tester.settings.timeout);
    let folder = tester.settings.output_dir.join(journey.project());
    files::prepare_output_folder(&folder)?;
    // Every walk of a journey has this one folder, and the same names for its pictures.
    let _turn = tester.prepare(start, limit, files::lock_in_turn(&folder)).await?;
    let mut walkers = vec![];
    for role in &journey.roles {
        let settings = Settings { output_dir: folder.clone(), ..journey.settings_for(role, &tester.settings) };
        let named = |error: Error| {
            if journey.roles.len() == 1 {
                error
            } else {
                Error::new(format!("as {}: {}", role.name, error.cause), error.fix)
            }
        };
        let walker = Walker::start(
            tester,
            role,
            settings,
            journey.home.as_ref().unwrap_or(&journey.base_url).as_str(),
            journey.home.is_some(),
            journey.links.is_none(),
        );
        walkers.push(tester.prepare(start, limit, walker).await.map_err(named)?);
    }
    let links = journey.links.clone().map_or_else(|| menus(&walkers), Ok)?;

    let mut findings = vec![];
    let walk = async {
        for (number, walker) in walkers.iter().enumerate() {
            let stop =
                |(place, link)| walker.stop_at(link, format!("{}-{:02}", number + 1, place + 1usize), journey, &folder);
            let mut stops =
                stream::iter(links.iter().enumerate()).map(stop).buffered(walker.access.site.settings.pages_at_once());
            while let Some(finding) = stops.try_next().await? {
                tester.report("Walking", findings.len() + 1, links.len() * walkers.len(), &finding.url);
                findings.push(finding);
            }
        }
        Ok::<_, Error>(())
    };
    let cut_short = tokio::select! {
        outcome = walk => outcome.err().map(CutShort::from),
        why = tester.stop(start, limit) => Some(why),
    };

    let statuses = [PageStatus::Ok, PageStatus::Gated, PageStatus::Empty, PageStatus::HasErrors, PageStatus::Crashed];
    let notes = walkers.iter().flat_map(|walker| walker.access.site.notes.iter().chain(&walker.access.notes));
    let mut report = JourneyReport {
        format_version: FORMAT_VERSION,
        project: journey.project(),
        title: journey.name.clone(),
        base_url: walkers[0]
            .access
            .site
            .scope
            .start()
            .join(journey.base_url.path())
            .unwrap_or_else(|_| journey.base_url.clone()),
        timestamp,
        duration_ms: start.elapsed().as_millis() as u64,
        complete: cut_short.is_none(),
        cut_short,
        roles: journey.roles.iter().map(|role| role.name.clone()).collect(),
        sign_in: walkers
            .iter()
            .filter_map(|walker| Some((walker.role.name.clone(), walker.access.way_in()?)))
            .collect(),
        totals: statuses
            .map(|status| (status, findings.iter().filter(|finding| finding.status == status).count()))
            .into(),
        findings,
        changes: None,
        notes: journey.warnings.iter().chain(notes).cloned().collect(),
    };
    for walker in walkers {
        walker.access.sign_in_state().await;
        report = walker.access.site.secrets.scrub(report);
    }
    replace_report(&mut report, &folder)?;
    Ok(Run { results: report, folder })
}

/// Compares a report with the one in its folder, and puts it in that one's place.
fn replace_report(report: &mut JourneyReport, folder: &Path) -> Result<()> {
    let earlier: Option<JourneyReport> =
        files::read_text(&folder.join(crate::store::JOURNEY)).ok().and_then(|text| serde_json::from_str(&text).ok());
    report.changes = earlier.as_ref().map(|earlier| verdict::changes(&earlier.findings, &report.findings));
    files::write_json(&folder.join(crate::store::JOURNEY), report)?;
    files::write(&folder.join(crate::store::REPORT), report::journey_html(report))?;

    let pictures = |report: &JourneyReport| -> HashSet<PathBuf> {
        let both = |finding: &JourneyFinding| {
            [finding.screenshot.clone(), finding.screenshot_info.as_ref().map(|info| info.thumbnail.clone())]
        };
        report
            .findings
            .iter()
            .flat_map(both)
            .flatten()
            .filter(|name| !name.contains("..") && !name.starts_with('/'))
            .map(|name| folder.join(name))
            .collect()
    };
    for stale in earlier.as_ref().map(pictures).unwrap_or_default().difference(&pictures(report)) {
        let _ = std::fs::remove_file(stale);
    }
    Ok(())
}

/// Every role tries what any role's navigation offers.
fn menus(walkers: &[Walker]) -> Result<Vec<NavLink>> {
    let mut seen = HashSet::new();
    let links: Vec<_> =
        walkers.iter().flat_map(|walker| &walker.menu).filter(|link| seen.insert(&link.url)).cloned().collect();
    if links.is_empty() {
        return Err(Error::new(
            format!("no navigation was found at {}", walkers[0].home),
            "List the pages under `navLinks`, or set `home` to a page that has the menu.",
        ));
    }
    Ok(links)
}

pub async fn draft(tester: &Tester, target: &str) -> Result<String> {
    let role = Role { name: String::new(), credentials: tester.settings.credentials.clone() };
    let settings = Settings { ignore_robots: true, no_browser: false, urls: None, ..tester.settings.clone() };
    let walker =
        tester.prepare(Instant::now(), None, Walker::start(tester, &role, settings, target, false, true)).await?;
    let site = &walker.access.site;
    let links: Vec<_> = menus(std::slice::from_ref(&walker))?
        .iter()
        .map(|link| json!({ "name": link.name, "href": link.href }))
        .collect();
    let start = site.scope.start();
    let mut config = json!({ "name": start.host_str(), "baseUrl": start.origin().ascii_serialization(), "home": site.scope.place_of(&walker.home) });
    if site.settings.signs_in() {
        config["login"] = site.login_url()?.map_or(json!({}), |page| json!({ "path": site.scope.place_of(&page) }));
        config["credentials"] = json!({ "emailEnv": "JOURNEY_EMAIL", "passwordEnv": "JOURNEY_PASSWORD" });
        if role.credentials.mfa_secret.is_some() {
            config["credentials"]["totpEnv"] = "JOURNEY_TOTP_SECRET".into();
        }
    }
    config["navLinks"] = links.into();
    Ok(format!("{:#}\n", site.secrets.scrub(config)))
}

impl<'a> Walker<'a> {
    /// Unless `at_start`, the navigation is that of the page that signing in leads to.
    async fn start(
        tester: &Tester,
        role: &'a Role,
        settings: Settings,
        target: &str,
        at_start: bool,
        read_menu: bool,
    ) -> Result<Self> {
        let access = tester.enter(target, Settings { performance: false, ..settings }).await?;
        let home = access.landing().await.filter(|_| !at_start).unwrap_or_else(|| access.site.scope.start().clone());
        let visit = access.visit(&home, &access.viewport, Wanted { routes: read_menu, ..Wanted::NOTHING }).await;
        let mut walker = Self { role, home, linked: HashSet::new(), menu: vec![], access };
        if let Visit::Page(capture) = walker.access.site.secrets.redact_error(visit)?
            && let Ok(page) = &capture.page
        {
            walker.linked = page.elements.links.iter().map(|link| Identity::loosely(&link.href)).collect();
            walker.menu = navigation::read(page, &walker.access.site.scope);
            walker.home = without_anchor(&capture.url);
        }
        Ok(walker)
    }

    async fn stop_at(
        &self,
        link: &NavLink,
        number: String,
        journey: &Journey,
        folder: &Path,
    ) -> Result<JourneyFinding> {
        let site = &self.access.site;
        // The site may have moved to its https or www twin.
        let moved = Some(&link.url).filter(|url| url.origin() == journey.base_url.origin());
        let url = moved
            .and_then(|url| site.scope.start().join(&url[url::Position::BeforePath..]).ok())
            .unwrap_or_else(|| link.url.clone());
        let (identity, home) = (Identity::loosely(&url), self.home.clone());
        let is_home = identity == Identity::loosely(&home);
        let click_from = Some(&self.home).filter(|_| !is_home && self.linked.contains(&identity));
        let wanted = Wanted { click_from, images: true, screenshot: Screenshots::Full, ..Wanted::NOTHING };

        let (scope, markers) = (site.scope.clone(), journey.markers.clone());
        let judge = move |mut capture: Box<PageCapture>| {
            if capture.click == Click::NotTried && !is_home && capture.page.is_ok() {
                capture.click = Click::NoLink;
            }
            (verdict::of_page(&capture, &scope, &markers, &home), capture)
        };
        let ((status, notes), capture) =
            match self.access.visit(&url, &self.access.viewport, wanted).await?.map(judge).await {
                Visit::Page((verdict, capture)) => (verdict, Some(capture)),
                Visit::Skipped(reason, detail) => (verdict::of_skipped(reason, detail), None),
            };
        let expected = link.expect.get(&self.role.name).copied();
        let mut finding = JourneyFinding {
            page: link.name.clone(),
            href: link.href.clone(),
            url: capture.as_ref().map_or(url, |capture| capture.url.clone()),
            role: self.role.name.clone(),
            status,
            expected,
            failed: expected.map_or(journey.fail_on.contains(&status), |expected| expected != status),
            http_status: capture.as_ref().and_then(|capture| capture.status_code()),
            h1: String::new(),
            notes,
            screenshot: None,
            screenshot_info: None,
        };
        let Some(page) = capture.and_then(|capture| capture.page.ok()) else { return Ok(finding) };
        finding.h1 =
            page.dom.tagged("h1").map(|heading| heading.text()).find(|text| !text.is_empty()).unwrap_or_default();
        if let Some(Screenshot { png, thumbnail_jpeg, width, height, truncated, .. }) = page.screenshot {
            let name = format!("{number}-{}", slug(&site.secrets.redact(&format!("{} {}", self.role.name, link.name))));
            let (full, thumbnail) = (format!("screenshots/{name}.png"), format!("thumbnails/{name}.jpg"));
            files::write(&folder.join(&full), png)?;
            files::write(&folder.join(&thumbnail), thumbnail_jpeg)?;
            (finding.screenshot, finding.screenshot_info) =
                (Some(full), Some(ScreenshotInfo { width, height, truncated, thumbnail }));
        }
        Ok(finding)
    }
}
