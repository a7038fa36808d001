//! Results in as few words as a coding agent needs to act on them.

use std::collections::BTreeMap;
use std::path::Path;

use super::text::{address, duration, one_line, printable};
use super::wording::{
    about_scenarios, against_baselines, description, gap_lines, grounds, reach, verdict, why_incomplete,
};
use crate::model::{Finding, JourneyReport, PageStatus, Results, SiteMap};
use crate::text::count;

const FINDINGS_SHOWN: usize = 8;
const PAGES_SHOWN: usize = 60;
const GAPS_SHOWN: usize = 5;

/// The verdict, the pages that are not OK, the worst findings with their fixes, and where the evidence is.
pub fn audit(results: &Results, folder: &Path) -> String {
    let mut lines = vec![
        format!(
            "{}: {}.",
            verdict(results).to_uppercase(),
            why_incomplete(results).unwrap_or_else(|| grounds(results))
        ),
        format!(
            "{}, score {}/100, in {}: {}.",
            results.url,
            results.summary.overall_score,
            duration(results.duration_ms),
            tally(&results.summary.by_status)
        ),
    ];
    lines.extend([about_scenarios(results), against_baselines(results)].into_iter().flatten());
    let unwell = results.pages.iter().filter(|page| page.status != PageStatus::Ok).map(|page| {
        let reason = page.reasons.first().map_or("", String::as_str);
        one_line(&format!("{} {}: {reason}", page.status, address(page.address(), &results.url)), 200)
    });
    lines.extend(section("Pages", unwell.collect(), FINDINGS_SHOWN));
    let findings = results.findings.iter().map(|finding| in_short(finding, results));
    lines.extend(section("Findings (get_finding has more on each)", findings.collect(), FINDINGS_SHOWN));
    lines.extend(section("Not covered", gap_lines(results).iter().map(|gap| one_line(gap, 140)).collect(), GAPS_SHOWN));
    lines.push(files(folder, crate::store::RESULTS));
    lines.join("\n")
}

fn in_short(finding: &Finding, results: &Results) -> String {
    let evidence = finding.evidence.first();
    let page = evidence.map_or(String::new(), |seen| format!(" {}", address(&seen.page, &results.url)));
    let selector = evidence.and_then(|seen| seen.selector.as_ref()).map(|css| format!(" at `{}`", one_line(css, 160)));
    format!(
        "[{}] {} {}: {}\n  On{}{} ({})\n  Fix: {}",
        finding.id,
        finding.severity,
        finding.rule,
        one_line(&finding.message, 200),
        one_line(&format!(".{page}"), 120).trim_start_matches('.'),
        selector.unwrap_or_default(),
        reach(finding),
        one_line(&finding.fix, 240),
    )
}

/// All that is known of one finding.
pub fn finding(finding: &Finding, results: &Results, folder: &Path) -> String {
    let pictured = |page: &&crate::model::PageResult| {
        finding.evidence.iter().any(|seen| (&seen.page, &seen.viewport) == (&page.url, &page.viewport))
    };
    let of_pages = results
        .pages
        .iter()
        .filter(pictured)
        .flat_map(|page| [page.screenshot.as_ref(), page.visual.as_ref().and_then(|visual| visual.diff.as_ref())]);
    let failed = results.scenarios.iter().filter(|scenario| scenario.failure_message() == finding.message);
    let pictures = of_pages.chain(failed.map(|scenario| scenario.screenshot.as_ref())).flatten();
    let pictures: String = pictures.map(|file| format!("\nScreenshot: {}", folder.join(file).display())).collect();
    format!("{} {}: {}{pictures}", finding.severity, finding.rule, printable(&description(finding)))
}

/// A line for each page.
pub fn site_map(map: &SiteMap, file: &Path) -> String {
    let pages = map.pages.iter().map(|page| {
        let status = page.status_code.map_or("no answer".into(), |status| status.to_string());
        let forms = Some(page.elements.forms.len())
            .filter(|forms| *forms > 0)
            .map(|forms| format!(", {}", count(forms, "form")));
        let gate = if page.requires_auth { ", needs sign-in" } else { "" };
        let place = one_line(address(&page.url, &map.base_url), 120);
        format!("{place} ({status}{}{gate}) {}", forms.unwrap_or_default(), one_line(&page.title, 60))
    });
    let cut_short = map.cut_short.as_ref().map(|why| format!(" INCOMPLETE: {why}."));
    let mut lines =
        vec![format!("{} at {}.{}", count(map.pages.len(), "page"), map.base_url, cut_short.unwrap_or_default())];
    lines.extend(section("Pages", pages.collect(), PAGES_SHOWN));
    lines.extend(section(
        "Not visited",
        super::wording::skipped(map).iter().map(ToString::to_string).collect(),
        GAPS_SHOWN,
    ));
    lines.push(format!("\nForms, fields, buttons and links, with selectors: {}", file.display()));
    lines.join("\n")
}

/// The verdict, and each page that is not OK or not as expected.
pub fn journey(report: &JourneyReport, folder: &Path) -> String {
    let word = if !report.complete {
        "INCOMPLETE"
    } else if report.failed() {
        "FAILED"
    } else {
        "PASSED"
    };
    let mut lines =
        vec![format!("{word}: {} at {}: {}.", one_line(&report.title, 80), report.base_url, tally(&report.totals))];
    lines.extend(report.cut_short.iter().map(ToString::to_string));
    let notable = report.findings.iter().filter(|stop| stop.failed || stop.status != PageStatus::Ok).map(|stop| {
        let expected = stop.expected.map(|status| format!(", expected {status}")).unwrap_or_default();
        let why = stop.notes.first().map_or("", String::as_str);
        let picture = stop.screenshot.as_ref().map(|file| format!("\n  {}", folder.join(file).display()));
        one_line(&format!("{}{expected}: {} ({}) as {}. {why}", stop.status, stop.page, stop.href, stop.role), 300)
            + &picture.unwrap_or_default()
    });
    lines.extend(section("Pages", notable.collect(), PAGES_SHOWN / 3));
    let changes = report.changes.iter().flatten().map(|change| one_line(&change.message, 160));
    lines.extend(section("Since the last run", changes.collect(), FINDINGS_SHOWN));
    lines.push(files(folder, crate::store::JOURNEY));
    lines.join("\n")
}

/// The verdict, and for each test that did not pass, the step and the reason.
pub fn tests(results: &Results, folder: &Path) -> String {
    let mut lines =
        vec![format!("{}: {}", verdict(results).to_uppercase(), about_scenarios(results).unwrap_or_default())];
    let mut tests: Vec<_> = results.scenarios.iter().collect();
    tests.sort_by_key(|test| std::cmp::Reverse(test.status));
    let tests = tests.into_iter().map(|test| {
        let steps = test.test.iter().flat_map(|record| &record.lines);
        let opinions = steps.filter(|line| line.resolved_by == Some(crate::model::Means::Opinion));
        let notes = (test.reason.clone().into_iter())
            .chain(opinions.map(|line| format!("Only the model's opinion: {}", line.text)))
            .chain(test.test.iter().flat_map(|record| &record.findings).map(|found| found.message.clone()))
            .chain(test.screenshot.iter().map(|file| folder.join(file).display().to_string()));
        let notes: String = notes.map(|note| format!("\n  {}", one_line(&note, 600))).collect();
        format!("{}: {}{notes}", test.status, one_line(&test.name, 100))
    });
    lines.extend(section("Tests", tests.collect(), PAGES_SHOWN / 3));
    lines.push(files(folder, crate::store::RESULTS));
    lines.join("\n")
}

/// "3 OK, 1 GATED".
fn tally(totals: &BTreeMap<PageStatus, usize>) -> String {
    let present = totals.iter().filter(|(_, pages)| **pages > 0);
    present.map(|(status, pages)| format!("{pages} {status}")).collect::<Vec<_>>().join(", ")
}

fn section(title: &str, items: Vec<String>, most: usize) -> Option<String> {
    let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    let items: String = items.iter().take(most).chain(&more).map(|item| format!("\n- {item}")).collect();
    (!items.is_empty()).then(|| format!("\n{title}:{items}"))
}

fn files(folder: &Path, json: &str) -> String {
    format!("\nIn {}: {json}, {} and the screenshots", folder.display(), crate::store::REPORT)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_barrier_is_named_by_the_page_behind_it() {
        let mut results = crate::report::sample::results();
        let gated = results.pages.iter_mut().find(|page| page.status == super::PageStatus::Gated).unwrap();
        gated.requested_url = results.url.join("/orders").ok();
        assert!(super::audit(&results, "run".as_ref()).contains("GATED /orders"));
    }
}
