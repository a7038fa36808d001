//! Claims that need no element: about the address, the title, the status, the console, and where and who the visitor is.

use super::Claim;
use super::addresses::{address, is_home};
use super::claims::denies;
use super::objects::shown;
use super::template::Phrase;
use super::words::{Word, literal, words as words_of, written};
use crate::model::{Assertion, Check};
use crate::text::pattern;

pub fn read(words: &[Word]) -> Option<Vec<Claim>> {
    let words = words.before("MANNER+").filter(|rest| rest.has("QUOTE") || !rest.has("TITLE")).unwrap_or(words);
    [of_the_record, of_the_response, of_signing_in, of_arriving, of_address_or_title]
        .iter()
        .find_map(|rule| rule(words))
}

fn plain(check: Check, expected: Option<&str>) -> Option<Vec<Claim>> {
    Some(vec![Claim::Plain(Assertion::new(check, None, expected))])
}

fn of_the_record(words: &[Word]) -> Option<Vec<Claim>> {
    let [what] = words.fit(
        "([(there | WHOLE | the [browser] console) (!DENIAL HELPER)* [CONTAIN]] no | (there | WHOLE | the [browser] console) HELPER* DENIAL HELPER* [CONTAIN] [any])
         _ [(!DENIAL HELPER)* (logged | reported | thrown | occur~ | APPEAR | SEEN)] [in the [browser] console | IN WHOLE]",
    )?;
    let checks = [
        (Check::NoConsoleErrors, "SCRIPT+ error%"),
        (Check::NoExceptions, "[uncaught] exceptions"),
        (Check::NoNetworkErrors, "network errors | (failed | broken) [network] requests"),
        (Check::No5xx, "(server | 5xx) error%"),
        (Check::A11yViolations, "(accessibility | a11y) (violations | issues | errors | problems)"),
    ];
    let of_console = (what.is("errors") && words.has("console")).then_some(Check::NoConsoleErrors);
    plain(checks.into_iter().find(|(_, nouns)| what.is(nouns)).map(|(check, _)| check).or(of_console)?, None)
}

fn of_the_response(words: &[Word]) -> Option<Vec<Claim>> {
    if words.is("(access | permission) (is | was | should be) (denied | forbidden | refused)") {
        return plain(Check::StatusIn, Some("401, 403"));
    }
    if words.is("[WHOLE [should] (CONTAIN | is | be) | PERSON (!DENIAL HELPER)* SEE] THE (404 | not-found | [404] not found) (error | [error] page) [(!DENIAL HELPER)* (SEEN | APPEAR)]") {
        return plain(Check::StatusIn, Some("404"));
    }
    let status = words
        .fit("[the] (STATUS+ status [code] | status code | (page | server | response) [should] (return% | respond% with | answer% [with]) [a | an] [STATUS] [status [code]]) [is | should be | equals] {DIGITS} [error | status]")
        .or(words.fit("[WHOLE [should] CONTAIN] [THE] [STATUS] {DIGITS} [STATUS] (status [code] | response) [is (returned | shown)]"));
    if let Some([status]) = status {
        return plain(Check::StatusIn, Some(&written(status)));
    }
    if words
        .is("WHOLE HELPER* DENIAL HELPER* ((return | give) an error | blank | empty | [a | an] (404 | error) [page])")
    {
        return Some(vec![Claim::Page(None)]);
    }
    let [cleanly] = words.fit("(WHOLE | it) (!DENIAL HELPER)* (load~ | open~ | render~ | displayed | visible | shown) ADVERB* {[(without | with no) [any | an] [SCRIPT] error% [message%]]}")?;
    let errors = match cleanly {
        [] => vec![],
        _ if cleanly.has("message%") => shown(&cleanly[cleanly.len() - 2..][..1], true)?,
        _ => plain(Check::NoConsoleErrors, None)?,
    };
    Some([vec![Claim::Page(None)], errors].concat())
}

fn of_signing_in(words: &[Word]) -> Option<Vec<Claim>> {
    if let Some([helpers, way, name]) = words.fit("[PERSON] {HELPER*} {(logged | signed) (in | out) | logged-in | logged-out | authenticated} ADVERB* [as [the] [user] {.}]") {
        let who = if name.is_empty() { vec![] } else { shown(name, false).filter(|_| !denies(helpers))? };
        return Some([vec![Claim::SignedIn(way.has("out | logged-out") == denies(helpers))], who].concat());
    }
    if words.is("PERSON (!DENIAL HELPER)* (asked | prompted | required) to SIGN_IN") {
        return Some(vec![Claim::Page(Some("login".into()))]);
    }
    let [way, helpers, outcome, rest] = words.fit(
        "[the] {SIGN_IN | SIGN_OUT} [attempt] {HELPER*} {fail~ | rejected | refused | denied | unsuccessful | successful | succeed~ | work~ | complete~} [with _]",
    )?;
    let has_worked = outcome.is("successful | succeed~ | work~ | complete~") != denies(helpers);
    let said = if rest.is_empty() { vec![] } else { shown(rest, false)? };
    Some([vec![Claim::SignedIn(way.is("SIGN_IN") == has_worked)], said].concat())
}

fn of_arriving(words: &[Word]) -> Option<Vec<Claim>> {
    let [helpers, place] = words
        .fit("PERSON {HELPER*} (ARRIVE | [back] (on | at) | viewing | reading | looking at | in !(!(the ... (SECTION | dashboard)))) _")
        .or(words.fit("[WHOLE | it | this | that | the (LINK | BUTTON)] {HELPER*} ARRIVE _"))
        .or(words.fit("the browser {HELPER+} [open] (on | at) _"))
        .or(words.fit("(WHOLE | this | it) {HELPER* (BE | open%) HELPER*} {THE ... PAGE}"))
        .filter(|[helpers, place]| !helpers.is_empty() && !place.is("WHOLE") || !words.begins("PERSON (on | at)"))?;
    let denied = denies(helpers);
    let whose = place.read("a page (whose | with THE | where the) {URL | TITLE} [that] _", |[subject, rest]| {
        of_address_or_title(&[subject, rest].concat())
    });
    if let Some(claims) = whose.filter(|_| !denied) {
        return Some(claims);
    }
    match (address(place), place.fit("_ [,] (with | showing | containing | that CONTAIN | saying) _")) {
        (_, Some([place, rest])) if !denied => {
            let there = if place.is("a [new] PAGE") { vec![] } else { arrival(place, false)? };
            Some([there, shown(rest, false)?].concat())
        }
        _ => arrival(place, denied),
    }
}

fn arrival(place: &[Word], denied: bool) -> Option<Vec<Claim>> {
    match address(place) {
        Some(address) => plain(Check::UrlMatches, Some(&denied_if(denied, &whole_address(&address)))),
        None if denied && place.is("the SIGN_IN (PAGE | form)") => shown(&words_of("the login form"), true),
        None if denied => None,
        None => page(place).map(|page| vec![page]),
    }
}

/// That the browser is on the page which a phrase names.
pub fn page(phrase: &[Word]) -> Option<Claim> {
    if is_home(phrase) {
        let owner = phrase.fit("... {!THE .} (HOME | index)").map(|[owner]| format!("{} ", owner[0].key));
        return Some(Claim::Page(Some(format!("{}home", owner.unwrap_or_default()))));
    }
    let [name] = phrase
        .fit("[THE] PLAIN* [PAGE NAMING] {QUOTE} [PLAIN* PAGE | ITEM | SECTION | dashboard]")
        .or(phrase.fit("[THE] {SIGN_IN} form"))
        .or(phrase.fit("[THE] [PAGE (titled | called | named | for)] {(!QUOTE .)+} PAGE"))
        .or(phrase.fit("[THE] [PAGE (titled | called | named | for)] {(!QUOTE .)+}"))?;
    (name.len() <= 6 && !name.has("and | , | TELLING")).then(|| Claim::Page(Some(literal(name))))
}

/// A JavaScript pattern for a text.
fn escaped(text: &str) -> String {
    pattern!(r"[\\^$.*+?()\[\]{}|]").replace_all(text, r"\$0").into()
}

/// Whatever query or fragment follows it.
fn whole_address(address: &str) -> String {
    format!("^{}/?([?#].*)?$", escaped(address.trim_end_matches('/')))
}

fn denied_if(denied: bool, pattern: &str) -> String {
    // An address is tried whole and as a path, and neither may match.
    let anywhere = pattern.strip_prefix('^').map_or(format!(".*{pattern}"), |rest| format!("(https?://[^/]+)?{rest}"));
    match (denied, pattern.starts_with("^http")) {
        (false, _) => pattern.into(),
        (true, true) => format!("^(?=http)(?!{anywhere})"),
        (true, false) => format!("^(?!{anywhere})"),
    }
}

fn of_address_or_title(words: &[Word]) -> Option<Vec<Claim>> {
    let by_verb = "[the] {URL | TITLE} {HELPER*} [(change~ | update~) (to [one that] | and) ADVERB* !(!(CONTAIN | end~))]
        {[(end~ | start~ | begin~) (with | in) | (point~ | lead~ | resolve~) to | CONTAIN | = | == | set to]} [:]
        [[THE] PLAIN* (text | word | path | string | term | anchor | fragment | hash | parameter | param | query | segment | slug | name | value) !(!.)] _ [in it]";
    let by_place = words
        .fit("_ {HELPER*} (SEEN | APPEAR | BE) in [the] {URL | TITLE}")
        .map(|[text, helpers, subject]| [subject, helpers, &[][..], text]);
    let titled = words.fit("{WHOLE} {HELPER*} {titled | (has | have) (the | a) title [of]} _");
    let is_sound = |[subject, helpers, verb, text]: &[&[Word]; 4]| {
        let is_one_text = text.len() == 1 || !subject.is("URL") && !text.has("QUOTE") && !text.begins("THE");
        let is_about_something_else = text
            .begins("INPUT | SEEN | APPEAR | GONE | HELPER | CONTAIN | correct | empty | updated | changed | valid");
        is_one_text && !is_about_something_else && !(helpers.is_empty() && verb.is_empty() && by_place.is_none())
    };
    let [subject, helpers, verb, text] =
        words.fits(by_verb).into_iter().chain(by_place).chain(titled).find(is_sound)?;
    let is_title = !subject.is("URL");
    let written = literal(text);
    let text = if is_title { escaped(&written) } else { escaped(&written).replace(' ', r"(%20|\+)") };
    let is_whole = verb.is("| equal% | match% | read~ | . to | = | ==")
        && !(verb.is_empty() && helpers.ends("has | have"))
        && by_place.is_none();
    let pattern = match () {
        () if verb.begins("end~") => format!("{}/?$", text.trim_end_matches('/')),
        () if verb.begins("start~ | begin~") => format!("^{text}"),
        () if verb.is("match%") && written.contains(['*', '\\', '^', '[']) => written.trim_matches('/').into(),
        () if !is_whole => text,
        // The site's name may follow the page's.
        () if is_title => format!("^{text}($| [|‹·–—-] )"),
        () => whole_address(&written),
    };
    plain(if is_title { Check::TitleMatches } else { Check::UrlMatches }, Some(&denied_if(denies(helpers), &pattern)))
}
