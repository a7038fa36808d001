//! Sentences that say what must be true.

use regex::Regex;

use super::actions::{address, is_home};
use super::{Claim, Kind, Quotes, Reading, Style, Thing, parts};
use crate::model::{Assertion, Check};
use crate::text::pattern;

/// The small words between a subject and what is said of it, each with its space. A denial is among them.
const HELPERS: &str = r"(?:(?:should|must|will|shall|can|cannot|does|do|did|has|have|needs? to|ought to|to|is|are|am|was|were|be|been|being|gets?|becomes?|remains?|stays?|now|still|also|then|again|already|eventually|successfully|correctly|clearly|properly|fully|all|both|not|never|no longer|[a-z]+n't) )";
const PERSON: &str =
    r"(?:i|we|you|they|he|she|(?:the |a )?(?:user|visitor|customer|admin|browser|reader))(?:'m|'re|'s|'ll)?";

/// The words that announce an expectation.
pub fn lead() -> &'static Regex {
    pattern!(
        r"^(?:(?:i|we|you|the user) )?(?:(?:verify|assert|ensure|confirm|validate|check|double-check|make sure|make certain|be sure|expect|observe|notice)s?(?: to see (?:that|if|whether)| that| whether| if|:)?|(?:see|figure out|find out|determine|test|note) (?:that|if|whether)|expected(?: result| outcome)?:|wait (?:until|till|for)|look for) "
    )
}

/// All that a sentence claims.
pub fn read(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let led = lead().find(text);
    let text = &text[led.map_or(0, |lead| lead.end())..];
    let text = pattern!(r"(?: (?:successfully|correctly|properly|as expected|now|again|any ?more|too|as well|to the user|(?:somewhere |anywhere )?on (?:the )?(?:page|screen)|anywhere))+$")
        .replace(text, |found: &regex::Captures| if pattern!(" on ").is_match(&found[0]) && pattern!(r"\b(?:is|are|be|not) (?:\S+ )?on (?:the )?(?:page|screen)$").is_match(text) && !pattern!("(?:ed|ble|wn|ent|en|nd) on ").is_match(text) { " shown" } else { "" });
    let text = &*text;
    let alone = || {
        let presence = pattern!(r"^(?:the (?:presence|visibility|existence) of |for |to see )?(.+)$");
        let phrase = parts::<1>(presence, text).filter(|_| led.is_some())?[0];
        let thing = Thing::read(quotes, phrase)?;
        // "Check the Remember me box" ticks it, and a sentence that we could not read is not a text to look for.
        let is_an_order = pattern!("^(?:check|confirm)s? $").is_match(led?.as_str()) && phrase == text;
        let has_verb = pattern!(r"\b(?:is|are|was|were|has|have|does|should|can|works?|looks?|[a-z]+ed|[a-z]+n't)\b")
            .is_match(phrase);
        let is_named = quotes.occur_in(phrase)
            || thing.readings.iter().any(|reading| reading.kind.is_some())
            || pattern!("^(?:wait|look)|to see ").is_match(&[led?.as_str(), text].concat());
        (is_named && !is_an_order && (!has_verb || quotes.occur_in(phrase))).then(|| shown(quotes, phrase, false))?
    };
    both(quotes, text).or_else(|| one(quotes, text)).or_else(alone).or_else(|| loosely(quotes, text))
}

/// A sentence of any build that has one quoted text, a word for being seen, and no word that asks for more than that.
fn loosely(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let [before, token, after] = parts(pattern!(r"^([a-z' ,:-]*)(\p{Co})([a-z' ,-]*)$"), text)?;
    let rest = pattern!(r"\b(?:on|in) (?:the|this) (?:page|screen)\b")
        .replace_all(&format!("{before}{after}"), "")
        .into_owned();
    // "The header greets us with X" is about the header.
    let [region, rest] =
        parts(pattern!("^(the (?:header|footer|sidebar|dialog|table|form|heading|menu) )?(.*)$"), &rest)?;
    let is_about_sight = pattern!(
        r"\b(?:sees?|seen|show(?:s|n|ing)?|display(?:s|ed|ing)?|appears?|visible|present|says?|saying|reads?|reading|mentions?|rendered|listed|(?:tell|confirm|warn|inform|greet|thank|ask|prompt|announce|report|explain|indicate)s?|states|welcomes|notifies)\b"
    );
    let asks_more = pattern!(
        r"\b(?:in|inside|within|on|at|to|of|for|from|under|over|above|below|before|after|next|beside|near|first|last|top|bottom|only|once|twice|times|all|every|each|and|then|or|but|if|when|unless|until|than|instead|except|without|hidden|gone|absent|missing|nothing|none|neither|nobody|stops?|fails?|url|title|field|input|box|button|link|tab|heading|image|icon|email|cookie|console|log|file|api|response|attribute|tooltip|placeholder|value|selected|checked|active|highlighted|bold|red|green|disabled|enabled|click[a-z]*|press[a-z]*|hover[a-z]*|typ[a-z]*|enter[a-z]*|submit[a-z]*|sav[a-z]*)\b"
    );
    let phrase = if region.is_empty() { token.into() } else { format!("{token} in {}", region.trim()) };
    let denials = pattern!(r"\b(?:not|no|never|cannot)\b|n't").find_iter(rest).count();
    // In "an error that X is not registered", the denial is the page's.
    let denies_sight = pattern!(r"(?:\b(?:not|never|cannot|no longer)|n't) (?:be )?(?:see|show|display|appear|visible|present|say|mention|render|list)").is_match(rest);
    (is_about_sight.is_match(rest) && !asks_more.is_match(rest) && denials == usize::from(denies_sight))
        .then(|| shown(quotes, &phrase, denials == 1))?
}

/// "A is shown and B is not".
fn both(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    pattern!(r",? (?:and|but|while) (?:that )?|[,;] ").find_iter(text).take(6).find_map(|joint| {
        let (first, right) = (one(quotes, &text[..joint.start()])?, &text[joint.end()..]);
        let elided =
            parts(pattern!(r"^(?:(.+) (?:is not|isn't|are not|does not|doesn't)|(?:not|no longer) (.+))$"), right);
        let rest = match (elided, first.last()?) {
            (Some::<[&str; 2]>(subject), Claim::Shown(_)) => shown(quotes, &subject.concat(), true)?,
            _ if lead().is_match(right) => read(quotes, right)?,
            _ => {
                // "The page shows A and contains B".
                let subject = parts::<1>(
                    pattern!(&format!(
                        r"^(.+?) (?:{HELPERS}|(?:show|contain|display|load|include|appear|open|list)s? )"
                    )),
                    text,
                );
                let is_page = matches!(first.last(), Some(Claim::Page(_)));
                let same_subject =
                    || one(quotes, &format!("{} {right}", if is_page { "the page" } else { subject?[0] }));
                match pattern!(&format!(r"^(?:{HELPERS}|(?:show|contain|display|include|say|read|list|mention)s )"))
                    .is_match(right)
                {
                    true => same_subject()?,
                    false => both(quotes, right).or_else(|| one(quotes, right))?,
                }
            }
        };
        Some([first, rest].concat())
    })
}

fn one(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let rules =
        [of_the_record, of_the_visitor, of_address_or_title, of_a_message, of_a_state, of_presence, of_contents];
    rules.iter().find_map(|rule| rule(quotes, text))
}

fn denies(helpers: &str) -> bool {
    pattern!(r"\b(?:not|never|no longer|cannot)\b|n't").is_match(helpers)
}

fn plain(check: Check, expected: Option<&str>) -> Option<Vec<Claim>> {
    Some(vec![Claim::Plain(Assertion::new(check, None, expected))])
}

/// What must be true if a claim must not be.
pub fn opposite(claim: Claim) -> Option<Claim> {
    match claim {
        Claim::Shown(thing) => Some(Claim::NotShown(thing)),
        Claim::NotShown(thing) => Some(Claim::Shown(thing)),
        Claim::SignedIn(is) => Some(Claim::SignedIn(!is)),
        _ => None,
    }
}

pub fn number(word: &str) -> Option<usize> {
    let words = ["no zero", "a an one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    word.parse().ok().or(words.iter().position(|names| names.split(' ').any(|name| name.eq_ignore_ascii_case(word))))
}

fn of_the_record(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let none = pattern!(&format!(
        r"^(?:(?:there|the page|the console) {HELPERS}*(?:shows |has )?)?no (.+?)(?: {HELPERS}*(?:logged|present|reported|thrown|found|occur(?:s|red)?|appears?|shown))?( in the (?:browser )?console)?$"
    ));
    if let Some([what, in_console]) = parts(none, text) {
        let checks = [
            (Check::NoConsoleErrors, pattern!(r"^(?:console|javascript|js|script) errors?$")),
            (Check::NoExceptions, pattern!(r"^(?:uncaught )?exceptions$")),
            (Check::NoNetworkErrors, pattern!(r"^(?:network errors|(?:failed|broken) (?:network )?requests)$")),
            (Check::No5xx, pattern!(r"^(?:server|5xx) errors$")),
            (Check::A11yViolations, pattern!(r"^(?:accessibility|a11y) (?:violations|issues|errors|problems)$")),
        ];
        let check = checks.iter().find(|(_, pattern)| pattern.is_match(what)).map(|(check, _)| *check);
        let of_console = what.eq_ignore_ascii_case("errors") && (!in_console.is_empty() || text.contains("console"));
        if let Some(check) = check.or(of_console.then_some(Check::NoConsoleErrors)) {
            return plain(check, None);
        }
    }
    let outcomes = [
        ("401, 403", pattern!(r"^(?:access|permission) (?:is|was|should be) (?:denied|forbidden|refused)$")),
        (
            "404",
            pattern!(&format!(
                r"^(?:(?:the page shows|{PERSON} {HELPERS}*(?:sees?|gets?)) )?(?:an?|the) (?:404|not[ -]found|404 not found) (?:error|page|error page)(?: {HELPERS}*(?:shown|displayed|appears))?$"
            )),
        ),
    ];
    if let Some((statuses, _)) =
        outcomes.iter().find(|(_, pattern)| pattern.is_match(text) && !denies(&text.replace("not found", "")))
    {
        return plain(Check::StatusIn, Some(statuses));
    }
    let status = pattern!(
        r"^(?:the )?(?:(?:http |response |page )+status(?: code)?|status code|(?:page|server|response) (?:returns|responds with|answers(?: with)?)(?: an?)?(?: http| status)?) (?:is |should be |equals )?([1-5]\d\d)(?: error| status)?$"
    );
    if let Some([status]) = parts(status, text) {
        return plain(Check::StatusIn, Some(status));
    }
    let loads = pattern!(
        r"^(?:the |this )?(?:page|site|app|it) (?:should |has |is |be )*(?:load(?:s|ed)?|opens?|renders?|displayed|visible)( with(?:out| no) (?:any )?(?:console )?errors)?$"
    );
    let [cleanly] = parts(loads, &quotes.unmask(text)).map(|[cleanly]| [!cleanly.is_empty()])?;
    Some(
        [vec![Claim::Page(None)], plain(Check::NoConsoleErrors, None).filter(|_| cleanly).unwrap_or_default()].concat(),
    )
}

/// Where the visitor is, and whether they are signed in.
fn of_the_visitor(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let signed = pattern!(&format!(r"^(?:{PERSON} )?({HELPERS}*)(?:logged|signed)[ -](in|out)(?: as (\S+))?$"));
    if let Some([helpers, way, name]) = parts(signed, text) {
        let who = if name.is_empty() { vec![] } else { shown(quotes, name, false)? };
        return Some([vec![Claim::SignedIn(way.eq_ignore_ascii_case("in") != denies(helpers))], who].concat());
    }
    let worked = pattern!(&format!(
        r"^(?:the )?(?:log|sign)[ -]?(in|out) ({HELPERS}*)(?:(fail(?:s|ed)?)|successful|succeed(?:s|ed)?|work(?:s|ed)?)$"
    ));
    if let Some([way, helpers, failed]) = parts(worked, text) {
        return Some(vec![Claim::SignedIn(way.eq_ignore_ascii_case("in") == (denies(helpers) != failed.is_empty()))]);
    }
    const ARRIVES: &str = r"(?:(?:redirect(?:ed|s)?|taken|sent|brought|navigate[ds]?|returned|directed|forwarded)(?: back)? to|(?:land(?:s|ed)?|ends? up|arrives?) (?:on|at))";
    let place = pattern!(&format!(
        r"^(?:{PERSON} ({HELPERS}*)(?:{ARRIVES}|(?:back )?(?:on|at))|(?:(?:the page|the app|it) )?({HELPERS}*){ARRIVES}) (.+)$"
    ));
    let [helpers, others, place] = parts(place, text)?;
    let denied = denies(helpers) || denies(others);
    match address(quotes, place) {
        Some(address) => plain(Check::UrlMatches, Some(&denied_if(denied, &whole_address(&address)))),
        None if denied => None,
        None if let Some([noun]) =
            parts(pattern!("^the (?:([a-z]+) list(?:ing)?|list of [a-z]+)(?: page)?$"), place) =>
        {
            let noun = if noun.is_empty() { place.split(' ').nth(3)? } else { noun };
            shown(quotes, &format!("at least 1 {}", noun.to_lowercase()), false)
        }
        None => page(quotes, place).map(|page| vec![page]),
    }
}

fn page(quotes: &Quotes, phrase: &str) -> Option<Claim> {
    if is_home(phrase) {
        let owner =
            parts(pattern!("([a-z]+) (?:home|front|landing|index) ?page$"), phrase).filter(|[word]| *word != "the");
        return Some(Claim::Page(Some(owner.map_or("home".into(), |[word]| format!("{word} home")))));
    }
    let [name] = parts(
        pattern!(
            r"^(?:(?:the|an?|their|my|your) )?(?:page (?:titled|called|named|for) )?(.+?)(?: (?:page|screen|view))?$"
        ),
        phrase,
    )?;
    (name.split(' ').count() <= 4 && (quotes.inside(name).is_some() || !quotes.occur_in(name)))
        .then(|| Claim::Page(Some(quotes.literal(name))))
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

fn of_address_or_title(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let sentence = pattern!(&format!(
        r"^(?:the )?(?:(?:current|page|page's|browser|browser's|tab|document|window|new) )*(url|path|address bar|page address|title)(?: of the (?:page|tab)| in the (?:browser|address bar))? ({HELPERS}*)(?:(contain|include|ha[sv]e?|show|mention|end|start|begin|match|equal|read|say|change)(?:e?s|d)?(?: with| in| to)? )?(?:(?:the|an?) (?:text|word|path|string|(?:search )?term|anchor|fragment|hash|(?:query )?parameter|query(?: string)?|segment|slug) )?(.+)$"
    ));
    let [subject, helpers, verb, written] = parts(sentence, text)?;
    let is_title = subject.eq_ignore_ascii_case("title");
    let is_one_text = quotes.inside(written).is_some()
        || !quotes.occur_in(written)
            && (!written.contains(' ')
                || is_title && !pattern!("^(?:an?|the) ").is_match(&written.replace("The ", "")));
    let is_about_something_else =
        pattern!(r"^(?:field|input|box)\b|^(?:visible|displayed|shown|present|correct|empty|updated|changed|valid)$")
            .is_match(written);
    if !is_one_text || is_about_something_else || (helpers.is_empty() && verb.is_empty()) {
        return None;
    }
    let written = quotes.literal(written);
    let text = if is_title { escaped(&written) } else { escaped(&written).replace(' ', r"(%20|\+)") };
    let pattern = match &*verb.to_lowercase() {
        "" if helpers.trim_end().ends_with("has") || helpers.trim_end().ends_with("have") => text,
        "contain" | "include" | "has" | "have" | "show" | "mention" => text,
        "end" => format!("{}/?$", text.trim_end_matches('/')),
        "start" | "begin" => format!("^{text}"),
        "match" if written.contains(['*', '\\', '^', '[']) => written.trim_matches('/').into(),
        _ if is_title => format!("^{text}$"),
        _ => whole_address(&written),
    };
    plain(if is_title { Check::TitleMatches } else { Check::UrlMatches }, Some(&denied_if(denies(helpers), &pattern)))
}

/// "An error is shown about the password": the page's message must be of that sort, and speak of that.
fn of_a_message(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    // With a quoted name in it, the rest is taken for the page's words too.
    let naming = pattern!(&format!(
        r"^{PERSON} (?:should |will )?sees? an? (?:error|warning|message|error message) (?:that|saying) (?:the )?([a-z ]+ \p{{Co}} [a-z ]+)$"
    ));
    if let Some([said]) = parts(naming, text) {
        return Some(vec![Claim::Shown(Thing::known_as(Some(Kind::Message), &[&quotes.unmask_if(said, |_| true)]))]);
    }
    let sentence = pattern!(&format!(
        r"^(?:(?:there|{PERSON}) ({HELPERS}*)(?:sees? )?)?(?:an?|the) ((?:[a-z]+ )?(?:error|warning|confirmation|message|toast|notification|notice|alert)) ({HELPERS}*)(?:(?:shown|displayed|visible|appears?) )?(?:about|asking for|indicat(?:ing|es)|confirm(?:ing|s)|explain(?:ing|s)|stating|saying|telling (?:me|us|you|the user)) (?:that )?((?-i:[a-z' -]+?))(?: (?:is|should be) (?:shown|displayed|visible)| appears)?$"
    ));
    let [helpers, noun, others, gist] = parts(sentence, text)?;
    let name = Some(format!("{noun}: {gist}"));
    let reading = Reading { name, style: Style::Described, kind: Some(Kind::Message), ..Reading::default() };
    let thing = Thing { words: quotes.unmask(&format!("the {noun} that {gist}")), readings: vec![reading] };
    (!denies(helpers) && !denies(others)).then(|| vec![Claim::Shown(thing)])
}

fn of_a_state(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let sentence = pattern!(&format!(
        r"^(.+?) ({HELPERS}+)(checked|ticked|selected|unchecked|unticked|enabled|clickable|disabled|greyed out|grayed out|empty|blank|cleared)(?: in (.+))?$"
    ));
    let [subject, helpers, state, field] = parts(sentence, text)?;
    let (thing, denied) = (Thing::read(quotes, subject)?, denies(helpers));
    if !field.is_empty() {
        let chosen = Claim::State(Thing::read(quotes, field)?, Check::ValueEquals, Some(quotes.literal(subject)));
        return (state == "selected" && !denied).then_some(vec![chosen]);
    }
    let either = |yes, no| Some((if denied { no } else { yes }, None));
    let (check, value) = match &*state.to_lowercase() {
        "checked" | "ticked" | "selected" => either(Check::ElementChecked, Check::ElementUnchecked),
        "unchecked" | "unticked" => either(Check::ElementUnchecked, Check::ElementChecked),
        "enabled" | "clickable" => either(Check::ElementEnabled, Check::ElementDisabled),
        "empty" | "blank" | "cleared" if !thing.may_be(&[Kind::Field]) => None,
        "empty" | "blank" | "cleared" if denied => return Some(vec![Claim::Filled(thing)]),
        "empty" | "blank" | "cleared" => Some((Check::ValueEquals, Some(String::new()))),
        _ => either(Check::ElementDisabled, Check::ElementEnabled),
    }?;
    Some(vec![Claim::State(thing, check, value)])
}

fn of_presence(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    const PLACE: &str = r"( (?:in|on|inside|within|under|below|among|at|from|next to) .+)";

    let seeing = pattern!(&format!(
        r"^(?:(?:{PERSON} )?({HELPERS}*)(?:able to )?sees?|there(?:'s)? ({HELPERS}*)(?:exists? )?):? ?(.+)$"
    ));
    if let Some([helpers, others, phrase]) =
        parts(seeing, text).filter(|_| pattern!(r"\bsees?:? |^there\b").is_match(text))
    {
        return shown(quotes, phrase, denies(helpers) || denies(others));
    }
    const THERE: &str = r"displayed|visible|shown|showing|present|listed|there|available|rendered|loaded|opened|open|seen|found|included|in view";
    const GONE: &str = r"hidden|invisible|gone|absent|missing|removed|closed|dismissed";
    let by_state = pattern!(&format!(
        r"^(.+?) ({HELPERS}*(?:is|are|be|been|was|were|has|have|gets?|becomes?|remains?|stays?|[a-z]+n't) {HELPERS}*)(?:{THERE}|({GONE})|(added))(?:{PLACE}|( to .+)| (?:with the text|saying|reading|with) (\p{{Co}}))?$"
    ));
    let by_verb = pattern!(&format!(
        r"^(.+?) ({HELPERS}*)(?:appear(?:s|ed)?|shows? up|pops? up|comes? up|exists?|loads?|opens?|displays?|renders?|(disappear(?:s|ed)?|vanish(?:es)?|closes?|go(?:es)? away))(){PLACE}?()(?: (?:with the text|saying|reading|with) (\p{{Co}}))?$"
    ));
    let by_place = pattern!(&format!(
        r"^(.+?) ({HELPERS}*(?:is|are|be|remains?|stays?|[a-z]+n't) {HELPERS}*)()()((?:in|inside|among|on) .+)$"
    ));
    let [subject, helpers, gone, added, place, to, saying] =
        [by_state, by_verb, by_place].iter().find_map(|pattern| parts(pattern, text))?;
    if added.is_empty() != to.is_empty() {
        return None;
    }
    let place = if added.is_empty() { place.trim().to_owned() } else { to.replacen(" to", "in", 1) };
    let saying = if saying.is_empty() { String::new() } else { format!(" saying {saying}") };
    shown(quotes, format!("{subject}{saying} {place}").trim(), denies(helpers) == gone.is_empty())
}

/// "The table contains X", "the Name field has the value X", "the total is 12".
fn of_contents(quotes: &Quotes, text: &str) -> Option<Vec<Claim>> {
    let verbs = pattern!(&format!(
        r" ({HELPERS}*)(contains?|includes?|shows?|displays?|says?|reads?|has|have|mentions?|lists?|states?|holds?|equals?|explains?|describes?|offers?|presents?|features?|(?:changes?|updates?) to):? "
    ));
    // In "the user list shows" the first of them is a noun.
    let mut found =
        std::iter::successors(verbs.captures(text), |last| verbs.captures_at(text, last.get_match().end() - 1))
            .peekable();
    let mut by_verb = None;
    while let Some(verb) = found.next().filter(|_| by_verb.is_none()) {
        let (whole, [helpers, word]) = (verb.get_match(), verb.extract().1);
        let (subject, object) = (&text[..whole.start()], &text[whole.end()..]);
        let is_noun = found.peek().is_some_and(|next| next.get_match().start() < whole.end())
            || pattern!("^(?:the|an?)$").is_match(subject)
            || pattern!("^(?-i:is|are|of|should) ").is_match(object);
        by_verb = (!is_noun).then_some([subject, helpers, word, object]);
    }
    let by_being = pattern!(&format!(
        r"^(.+?) ({HELPERS}*(?:is|be|becomes?) {HELPERS}*)((?:set to |equal to |filled with |pre-?filled with )?)(\p{{Co}}|[^a-z].*|(?-i:[A-Z]).*|\S+@\S+)$"
    ));
    let [subject, helpers, verb, object] = by_verb.or(parts(by_being, text))?;
    let subject = pattern!("^the (?:text|value|contents?) (?:of|in) |(?:'s)? (?:text|value)$").replace(subject, "");
    let is_a_clause = pattern!(&format!(r"^(?:{PERSON}|the|an?|nothing|none)$|(?:^| )(?:that|which|and|but|do|does)$|(?-i:\b(?:when|after|if|[a-z]+ing (?:the|on|an?))\b)|^(?:click|press|typ|enter|select|submitt)ing\b")).is_match(&subject);
    let (region, denied) = (Thing::read(quotes, &subject).filter(|_| !is_a_clause)?, denies(helpers));
    let is_field =
        |reading: &Reading| matches!(reading.kind, Some(Kind::Field | Kind::Select)) && reading.within.is_none();
    if region.readings.iter().any(is_field) && !region.may_be(&[Kind::Header]) {
        let [value] = parts(pattern!(r"^(?:(?:the |a )?(?:value|text)(?: of)? )?(.+?)(?: selected)?$"), object)?;
        let check =
            if pattern!("^(?:contain|include)").is_match(verb) { Check::ValueContains } else { Check::ValueEquals };
        let is_value = !denied && !pattern!("^(?:the )?focus$").is_match(value);
        return is_value.then(|| vec![Claim::State(region, check, Some(quotes.literal(value)))]);
    }
    let (object, subject) = match parts(pattern!(r"^(.+) as (?:its|the) (?:main )?(?:heading|title|headline)$"), object)
    {
        Some([object]) => (object, "the heading"),
        None => (object, &*subject),
    };
    let is_page =
        pattern!(r"^(?:the |this )?(?:current |new |resulting |next )?(?:page|screen|site|app|ui|body)(?: text| content| source)?$|^it$")
            .is_match(subject);
    let mut claims = shown(quotes, object, denied)?;
    for claim in claims.iter_mut().filter(|_| !is_page) {
        let (Claim::Shown(thing) | Claim::NotShown(thing) | Claim::Count(thing, ..)) = claim else { return None };
        *thing = thing.inside(&Thing::read(quotes, subject)?);
    }
    Some(claims)
}

/// That what a phrase names is on the page, or is not.
fn shown(quotes: &Quotes, phrase: &str, denied: bool) -> Option<Vec<Claim>> {
    let counted = pattern!(
        r"^(exactly |only |just |at least |at most |more than |fewer than |less than )?(\S+) (?:(rows?|links?|buttons?|images?|(?:search )?results?|(?:list )?items?|records?)|((?-i:[a-z]+)))(?: (?:in|on|inside) (.+))?$"
    );
    // "3 users" may be the page's own words.
    let is_a_count = |[bound, amount, _, other, _]: &[&str; 5]| {
        !pattern!("^an?$").is_match(amount) && (other.is_empty() || !bound.is_empty())
    };
    if let Some([bound, amount, noun, other, region]) = parts(counted, phrase).filter(is_a_count)
        && let Some(amount) = number(amount)
    {
        let (check, amount) = match &*bound.to_lowercase() {
            "at least " => (Check::CountGreaterThan, amount),
            "more than " => (Check::CountGreaterThan, amount.checked_add(1)?),
            "at most " => (Check::CountLessThan, amount),
            "fewer than " | "less than " => (Check::CountLessThan, amount.checked_sub(1)?),
            _ => (Check::CountEquals, amount),
        };
        let noun = noun.trim_end_matches('s').trim_start_matches("list ").replace("record", "row");
        let mut thing = match other {
            "" => Thing::read(quotes, &noun)?,
            _ => Thing::known_as(Some(Kind::Item), &[&pattern!("s$").replace(&other.replace("ies", "y"), "")]),
        };
        thing.readings.retain(|reading| reading.kind.is_some());
        let thing = if region.is_empty() { thing } else { thing.inside(&Thing::read(quotes, region)?) };
        return (!denied).then_some(vec![Claim::Count(thing, check, amount)]);
    }
    if pattern!(r"^(?:exactly|only|at least|at most|more than|fewer than|less than) (?:\d+|one|two|three)\b")
        .is_match(phrase)
    {
        return None;
    }
    if let Some([rest]) = parts(pattern!(r"^(?-i:no|any) (.+)$"), phrase).or(parts(
        pattern!(r"^no ((?:error|warning|validation)s?\b.*|\p{Co}.*|.+ (?:button|link|message|field|dialog))$"),
        phrase,
    )) {
        let rest =
            if quotes.occur_in(rest) { rest.into() } else { format!("the {}", rest.replace("messages", "message")) };
        return shown(quotes, &rest, denied != pattern!("^no").is_match(phrase));
    }
    if let Some(each) = one_by_one(phrase, denied) {
        return Some(each.iter().map(|phrase| shown(quotes, phrase, denied)).collect::<Option<Vec<_>>>()?.concat());
    }
    let thing = Thing::read(quotes, phrase).filter(|thing| !thing.is_the_last_one())?;
    let names_page =
        |reading: &Reading| reading.kind == Some(Kind::Page) && reading.within.is_none() && reading.near.is_none();
    let is_only_described =
        thing.readings.iter().all(|reading| reading.kind.is_none() && reading.style == Style::Described);
    let is_place = pattern!(r"^(?:the )?(?:[a-z]+ )?(?:dashboard|homepage|inbox|checkout|profile|settings|overview)$")
        .is_match(phrase);
    match denied {
        false
            if (thing.readings.iter().any(names_page) && !pattern!(" (?:on|in) the ").is_match(phrase))
                || is_home(phrase)
                || (is_place && (is_only_described || !phrase.contains(char::is_uppercase))) =>
        {
            page(quotes, phrase).map(|page| vec![page])
        }
        false => Some(vec![Claim::Shown(thing)]),
        true => Some(vec![Claim::NotShown(thing)]),
    }
}

/// "The links A and B in the footer" as "the A link in the footer" and "the B link in the footer".
fn one_by_one(phrase: &str, denied: bool) -> Option<Vec<String>> {
    const NOUN: &str = "(?:field|input|button|link|tab|heading|option|checkbox|column|section)";

    let quoted = pattern!(
        r"^(?:both |all of )?(?:the )?(?:(?:[a-z]+ )??([a-z]+)s(?: to| for| named| called| labell?ed|:)? )?((?:\p{Co},? )+(?:and|or) \p{Co}|(?:\p{Co}, )+\p{Co})(?: (?:[a-z]+ )??([a-z]+)s)?( (?:in|on|under) .+)?$"
    );
    let unquoted =
        pattern!(&format!(r"^(?:both )?(?:the )?()([^\p{{Co}}]+ and [^\p{{Co}}]+) ({NOUN})e?s( (?:in|on) .+)?$"));
    let apart = pattern!(&format!(
        r"^(?:both )?()((?:the|an?) [^,]+ {NOUN}(?:, (?:the|an?) [^,]+ {NOUN})*,? and (?:the|an?) [^,]+ {NOUN})()( (?:in|on) .+)?$"
    ));
    let named = pattern!(
        r"^(?:the )?(link|button|tab|field|column)s (?:for|to|named|called) ([^\p{Co}]+ and [^\p{Co}]+?)()( (?:in|on) .+)?$"
    );
    let mixed = pattern!(
        r"^(?:both )?()([a-z ]*\p{Co}[a-z ]*?(?:, [a-z ]*\p{Co}[a-z ]*?)*,? and [a-z ]*\p{Co}(?: [a-z]+)??)()( (?:in|on) .+)?$"
    );
    // Without a comma or a noun it may be one name, as "Terms and Conditions" is.
    const NAME: &str = r"(?-i:\p{Lu})[^ ,]*(?: [^ ,]+)?";
    let capitals =
        pattern!(&format!(r"^(?:the )?(?:({NOUN})s )?({NAME}(?:, {NAME})+,? and {NAME})()( (?:in|on) .+)?$"));
    let words = pattern!(r"^()((?-i:[a-z][a-z0-9_.@]+ and [a-z][a-z0-9_.@]+))()( (?:in|on) .+)?$");
    let pair = pattern!(&format!(r"^the ({NOUN})s ({NAME} and {NAME})()( (?:in|on) .+)?$"));
    let [before, list, after, place] = [quoted, unquoted, apart, named, mixed, capitals, pair, words]
        .iter()
        .find_map(|pattern| parts(pattern, phrase))?;
    let has_choice = pattern!(r"\p{Co},? or ").is_match(list);
    let noun = Some(if after.is_empty() { before } else { after })
        .filter(|noun| pattern!(&format!("^{NOUN}$")).is_match(noun));
    let joint = if has_choice { pattern!(",? or |, ") } else { pattern!(",? and |, ") };
    let each =
        joint.split(list).map(|name| crate::text::squeeze(&format!("{name} {}{place}", noun.unwrap_or_default())));
    (denied || !has_choice).then(|| each.collect())
}
