//! Barriers that stand in place of the content.

use url::{Position, Url};

use super::statements::{Statements, states};
use crate::capture::PageCapture;
use crate::checks::faults::{Faults, outcome};
use crate::dom::Dom;
use crate::dom::content::{Content, Kind};
use crate::dom::sign_in::{content_asks_to_sign_in, is_sign_in_address};
use crate::phrases;
use crate::scope::identity::Identity;
use crate::text::pattern;

/// The reason in words, if there is one.
pub fn barrier(
    capture: &PageCapture,
    dom: &Dom,
    content: &Content,
    statements: &Statements,
    faults: &Faults,
) -> Option<String> {
    let is_form = content_asks_to_sign_in(dom, content);
    if let Some(reason) = sign_in_instead(capture, is_form) {
        return Some(reason);
    }
    // A visitor who asks for the sign-in page, or for the set-up, gets what they came for.
    if is_sign_in_address(&capture.requested) || is_wall_address(&capture.requested) {
        return None;
    }
    if was_diverted(capture) && is_wall_address(&capture.url) {
        return Some(format!("It redirected to a barrier at {}", &capture.url[Position::BeforePath..]));
    }
    let in_dialog = || statements.dialogs.iter().find(|said| states(&said.text, phrases::wall()));
    // A page with a form to fill in has its content, whatever it says beside it.
    let about_plans = pattern!(
        r"^((your |my )?(billing|plans?|subscription|pricing|account)( (and|&) \w+)?|abrechnung|abo(nnement)?|tarife?|preise|請求|お支払い|(料金|ご契約)?プラン|料金)$"
    );
    let offered = || {
        statements
            .offering(phrases::way_through())
            .filter(|_| !statements.bare.iter().any(|said| about_plans.is_match(&said.text)))
    };
    let only_bars_writing = pattern!(r"\bto (reply|comment|vote|(post|leave|write|add) an? (comment|reply|review))\b");
    let in_page = || {
        statements
            .filling_page(phrases::wall())
            .filter(|said| !only_bars_writing.is_match(&said.text))
            .or_else(offered)
            .filter(|_| content.of_kind(Kind::Row).next().is_none())
    };
    if let Some(said) = in_page().or_else(in_dialog) {
        return Some(format!("A barrier stands in place of the content: “{}”", said.quote));
    }
    let named = pattern!(
        r"(^|[-_])(pay|login|auth|upgrade|onboarding|permission|reg)[-_]?(wall|gate|required)($|[-_])|(access|permission)[-_]?denied|^challenge-(form|running|stage)$"
    );
    if let Some(wall) =
        content.elements.iter().find(|node| node.is_named(named) && !node.text().is_empty() && content.amount() < 1200)
    {
        return Some(format!(
            "A barrier stands in place of the content: “{}”",
            crate::text::shorten(&wall.text(), 160)
        ));
    }
    let nothing_came = content.is_unfinished()
        || (content.is_short() && content.blocks.iter().all(|block| block.kind == Kind::Heading));
    let refusal = faults.refusals().next().filter(|_| nothing_came || statements.failure().is_some())?;
    Some(format!("The page's data was refused: {} {} gave {}", refusal.method, refusal.url, outcome(refusal)))
}

/// `is_form` says whether the page is a sign-in form.
pub fn sign_in_instead(capture: &PageCapture, is_form: bool) -> Option<String> {
    if is_sign_in_address(&capture.requested) {
        None
    } else if was_diverted(capture) && (is_form || is_sign_in_address(&capture.url)) {
        Some(format!("It redirected to sign-in at {}", &capture.url[Position::BeforePath..]))
    } else {
        (is_form && !is_sign_in_address(&capture.url)).then(|| "A sign-in form stands in place of the content".into())
    }
}

fn was_diverted(capture: &PageCapture) -> bool {
    capture.record.diverted && Identity::loosely(&capture.requested) != Identity::loosely(&capture.url)
}

fn is_wall_address(url: &Url) -> bool {
    let wall = pattern!(
        r"/(onboard(ing)?|setup|upgrade|subscribe|paywall|pricing|plans|forbidden|unauthori[sz]ed|40[13]|(access|permission)[-_]?denied|no[-_]access|verify([-_]email)?|captcha|challenge|two[-_]factor|2fa|mfa)(/|\.\w+$|\?|$)"
    );
    wall.is_match(url.path()) || url.fragment().is_some_and(|route| wall.is_match(route))
}
