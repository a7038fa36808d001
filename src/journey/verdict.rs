//! The status of one stop on a journey, and what has changed since the last walk.

use url::Url;

use crate::capture::{Click, PageCapture};
use crate::checks::judge;
use crate::checks::status::markers::{self, Marker};
use crate::model::{JourneyFinding, PageStatus, SkipReason, StatusChange};
use crate::scope::Scope;
use crate::scope::identity::Identity;

/// A status, with its evidence and then any other notes.
pub type Verdict = (PageStatus, Vec<String>);

pub fn of_page(capture: &PageCapture, scope: &Scope, markers: &[Marker], home: &Url) -> Verdict {
    let judgement = judge(capture, scope, false);
    let (mut statuses, mut notes) = (vec![], judgement.notes);
    // The server's own word is final.
    if let (Ok(page), ..400) = (&capture.page, capture.status_code().unwrap_or_default()) {
        let marked = markers::apply(markers, &page.dom);
        statuses.extend(marked.statuses);
        notes.extend(marked.notes);
    }
    let moved = Identity::loosely(&capture.requested) != Identity::loosely(&capture.url);
    let is_parent = capture.url.as_str().starts_with(capture.requested.as_str());
    if moved && capture.record.diverted && !is_parent && Identity::loosely(&capture.url) == Identity::loosely(home) {
        statuses.push((
            PageStatus::Gated,
            format!("The app sent this user back to {} in place of the page", scope.name_of(home)),
        ));
    } else if moved && judgement.status != PageStatus::Gated {
        notes.push(format!("It ended at {}", capture.url));
    }
    let by_address = "so the page was opened by its address";
    match &capture.click {
        Click::NotTried | Click::Worked => {}
        Click::NoLink => notes.push(format!("No link to it was found in the navigation, {by_address}.")),
        Click::Obstructed(why) => notes.push(format!("Its link could not be clicked, because {why}, {by_address}.")),
        Click::Dead => {
            statuses.push((PageStatus::HasErrors, format!("Its link is dead: clicking it did nothing, {by_address}")))
        }
    }
    let status = statuses.iter().map(|(status, _)| *status).fold(judgement.status, PageStatus::min);
    let mut reasons: Vec<_> =
        judgement.reasons.into_iter().map(|reason| (judgement.status, reason)).chain(statuses).collect();
    reasons.sort_by_key(|(status, _)| *status);
    (status, reasons.into_iter().map(|(_, reason)| reason).chain(notes).collect())
}

/// For an address that gave no page to look at.
pub fn of_skipped(reason: SkipReason, detail: Option<String>) -> Verdict {
    let detail = detail.unwrap_or_else(|| "of no stated type".into());
    match reason {
        SkipReason::File => {
            (PageStatus::Ok, vec![format!("It is a file ({detail}), so only its response was checked.")])
        }
        SkipReason::External | SkipReason::Excluded => {
            (PageStatus::Ok, vec![format!("It {detail}, which is out of scope and was not checked.")])
        }
        SkipReason::Editor => {
            (PageStatus::Ok, vec![format!("It {detail}, an editor that may lock a document, which was not opened.")])
        }
        SkipReason::Destructive => (
            PageStatus::Gated,
            vec![format!("It {detail}, which signs out or changes something and was not followed.")],
        ),
        SkipReason::TooLarge => (PageStatus::Crashed, vec![format!("It could not be checked: {detail}.")]),
        _ => (PageStatus::Gated, vec![format!("It is {}.", reason.explanation())]),
    }
}

pub fn changes(before: &[JourneyFinding], now: &[JourneyFinding]) -> Vec<StatusChange> {
    let change = |finding: &JourneyFinding| {
        let JourneyFinding { page, href, role, status: after, .. } = finding.clone();
        let before = before.iter().find(|earlier| earlier.href == href && earlier.role == role)?.status;
        let whose = if !matches!(&*role, "default" | "anonymous") { format!(" for {role}") } else { String::new() };
        (before != after).then(|| StatusChange {
            message: format!("{page} was {before} and is now {after}{whose}"),
            page,
            href,
            role,
            before,
            after,
        })
    };
    now.iter().filter_map(change).collect()
}
