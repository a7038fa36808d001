//! Reads a noun phrase: a head, which has a name or a noun or both, and then its place.

use super::template::Phrase;
use super::things::{Certainty, Kind, Reading, Style, Thing};
use super::words::{Word, literal, written};

/// Of two that end a phrase, the longer counts, or else the earlier.
const NOUNS: [(Kind, &str); 31] = [
    (Kind::Checkbox, "CHECKBOX"),
    (Kind::Select, "DROPDOWN"),
    (Kind::Option, "OPTION"),
    (Kind::Link, "LINK"),
    (Kind::Button, "BUTTON"),
    (Kind::Dialog, "DIALOG"),
    (Kind::Navigation, "NAVIGATION"),
    (Kind::Sidebar, "SIDEBAR"),
    (Kind::Column, "COLUMN"),
    (Kind::Header, "HEADER"),
    (Kind::TextArea, "TEXTAREA"),
    (Kind::Field, "FIELD"),
    (Kind::Tab, "TAB"),
    (Kind::Heading, "HEADING"),
    (Kind::Image, "IMAGE"),
    (Kind::Message, "MESSAGE"),
    (Kind::Text, "TEXT"),
    (Kind::Spinner, "SPINNER"),
    (Kind::Menu, "MENU"),
    (Kind::Footer, "FOOTER"),
    (Kind::Form, "FORM"),
    (Kind::Contents, "CONTENTS"),
    (Kind::Table, "TABLE"),
    (Kind::Results, "RESULTS"),
    (Kind::Result, "RESULT"),
    (Kind::List, "LIST"),
    (Kind::Row, "ROW"),
    (Kind::Main, "MAIN"),
    (Kind::Section, "SECTION"),
    (Kind::Page, "PAGE"),
    (Kind::Item, "ITEM"),
];
/// Each place doubles the readings.
const MOST_PLACES: usize = 3;

/// `None` for a phrase that is too much of a description to be looked for word by word.
pub fn thing(phrase: &[Word]) -> Option<Thing> {
    if phrase.is("it | that | this | there | (that | this | the same) (LINK | BUTTON | FIELD | ITEM | RESULT | one)") {
        return Some(Thing::the_last_one());
    }
    let readings = Some(readings(phrase, MOST_PLACES)).filter(|all| !all.is_empty())?;
    Some(Thing { words: written(phrase), certainty: certainty(phrase, &readings), readings })
}

/// A phrase with its preposition, as a region. One that is the whole page, or only a side of it, has no readings.
pub fn place(phrase: &[Word]) -> Option<Thing> {
    let words = written(phrase.after("IN | BESIDE | of | for").unwrap_or(phrase));
    Some(Thing { words, readings: places(phrase, MOST_PLACES)?, certainty: Certainty::Vague })
}

fn certainty(phrase: &[Word], readings: &[Reading]) -> Certainty {
    let of = |reading: &Reading| {
        let Some(name) = &reading.name else {
            return match reading.kind {
                Some(Kind::Item) => Certainty::Vague,
                Some(Kind::Text | Kind::Section) => Certainty::Described,
                _ => Certainty::Named,
            };
        };
        let said = super::words::words(&format!("- {name}"));
        let (said, is_control) =
            (said.get(1..).unwrap_or_default(), reading.kind.is_some_and(|kind| kind != Kind::Item));
        let is_labelled = matches!(reading.kind, Some(Kind::Link | Kind::Button | Kind::Heading | Kind::Text));
        match reading.style {
            _ if phrase.iter().any(|word| word.quoted.as_ref() == Some(name)) => Certainty::Quoted,
            _ if reading.kind == Some(Kind::Message) && said.is("SORT") => Certainty::Named,
            Style::Literal if name.contains("://") => Certainty::Vague,
            Style::Literal if said.begins("LOWER .") || reading.kind.is_none() && phrase.begins("THE . LOWER") => {
                Certainty::Described
            }
            // A capital that begins the sentence may begin a description.
            Style::Literal
                if !is_labelled
                    && (said.has("ABSTRACT")
                        || said.is(". LOWER") && phrase.has(". ITEM")
                        || phrase.is("LOWER LOWER+")) =>
            {
                Certainty::Described
            }
            Style::Literal if phrase.ends("MESSAGE") && said.len() == 1 => Certainty::Described,
            Style::Literal => Certainty::Named,
            _ if said.len() > 4 || said.has("!(in | on | to) SMALL") => Certainty::Vague,
            Style::Bare if phrase.is("!ABSTRACT . [(IN | BESIDE) ...]") => Certainty::Named,
            Style::Described if !is_control => Certainty::Vague,
            _ => Certainty::Described,
        }
    };
    // The whole of a phrase with a noun in it is seldom the name.
    let parsed = readings.iter().filter(|one| one.kind.is_some() || readings.iter().all(|other| other.kind.is_none()));
    parsed.map(of).fold(Certainty::Vague, |most, next| if next > most { next } else { most })
}

/// The phrase as one head, and then cut at each word that may begin a place.
fn readings(phrase: &[Word], depth: usize) -> Vec<Reading> {
    let mut all = heads(phrase);
    if phrase.is("[THE] (CONTENTS | RESULTS | MAIN | SIDEBAR | NAVIGATION)") || depth == 0 {
        return all;
    }
    // After bare words, such an ending may be a part of them.
    let is_closed = |head: &[Word]| head.ends("QUOTE") || noun_at_end(head).is_some();
    if let Some(rest) = phrase.before("ORIGIN | MANNER").filter(|rest| is_closed(rest)) {
        return [all, readings(rest, depth)].concat();
    }
    let cuts = phrase.fits("_ [,] [[that | which] [is | are] (SEEN | located | appears) | (that | which) (is | are)] {(IN | BESIDE | of | for) . ...}");
    let bracketed = phrase.fit("_ ⟨ _ ⟩").filter(|[_, place]| place.is("LOWER+"));
    for [head, place] in cuts.into_iter().take(8).chain(bracketed) {
        let is_in_a_name =
            head.ends("IN the EDGE") || phrase[head.len() - 1..].begins("SIGN_IN") && place.begins("in | on");
        let (Some(region), mut heads) = (places(place, depth - 1).filter(|_| !is_in_a_name), heads(head)) else {
            continue;
        };
        if noun_at_end(head)
            .is_some_and(|(kind, rest)| rest.is("[THE] [ORDINAL]") && !matches!(kind, Kind::Item | Kind::Text))
        {
            heads.retain(|head| head.kind.is_some());
        }
        let is_owned = place.begins("of | for");
        // Of several that are alike, the one at the top is the first.
        let side = place.fit("[IN | near] [the] {EDGE} [of WHOLE]").map_or(&[][..], |[side]| side);
        let nth = side.has("top | upper").then_some(0).or(side.has("bottom | lower").then_some(-1));
        let placed =
            heads.iter().filter(|head| !is_owned || head.name.is_some() || region.iter().any(|one| one.kind.is_some()));
        all.extend(
            placed.map(|head| {
                Reading { nth: head.nth.or(nth.filter(|_| is_usable(head))), ..head.clone() }.inside(&region)
            }),
        );
    }
    all.dedup();
    all
}

fn is_usable(reading: &Reading) -> bool {
    matches!(reading.kind, Some(Kind::Link | Kind::Button | Kind::Field)) && reading.name.is_some()
}

/// The ways to take a place, with its preposition. There are none if it says nothing that can be judged.
fn places(phrase: &[Word], depth: usize) -> Option<Vec<Reading>> {
    let (is_beside, rest) = match phrase.after("BESIDE | for") {
        Some(rest) => (true, rest),
        None => (false, phrase.after("IN | of").unwrap_or(phrase)),
    };
    if rest.is("(WHOLE | [the] EDGE [of WHOLE]) MANNER*") {
        return Some(vec![]);
    }
    if rest.is("it | that | them | there") {
        return Some(if is_beside { vec![Reading { is_beside, ..Reading::default() }] } else { vec![] });
    }
    if let Some([side, region]) = rest.fit("[the] {EDGE} of _") {
        // The top of a list is a claim about order.
        let is_about_order = side.has("top | bottom | end") && region.has("LIST | TABLE | RESULTS");
        return places(region, depth).filter(|_| !is_about_order);
    }
    // What is above or below a part of the page is not in it. "Above Ann" is about order.
    if phrase.begins("above | below | beneath | under | underneath") {
        if rest.is("the PLAIN* (FORM | TABLE | LIST | RESULTS | ITEM | HEADER | NAVIGATION | title | content)") {
            return Some(vec![]);
        } else if phrase.begins("above") && !rest.ends("INPUT | BUTTON") {
            return None;
        }
    }
    let is_under_field = phrase.begins("under | underneath") && rest.ends("INPUT");
    let is_under_heading = phrase.begins("below | beneath") && !rest.ends("INPUT | BUTTON");
    let is_beside = is_under_field || is_beside && !is_under_heading;
    let all: Vec<_> = readings(rest, depth).into_iter().map(|one| Reading { is_beside, ..one }).collect();
    // "Planting in spring" and "Terms of use" have none.
    let needs_noun = phrase.begins("of") && !rest.is("[THE] QUOTE") || rest.is("!THE LOWER+") && !is_beside;
    let is_a_place = !needs_noun || all.iter().any(|one| one.kind.is_some());
    (!all.is_empty() && is_a_place).then_some(all)
}

/// The kind that a phrase's last words name, and the words before them.
pub fn noun_at_end(phrase: &[Word]) -> Option<(Kind, &[Word])> {
    let endings = NOUNS.iter().filter_map(|(kind, nouns)| Some((*kind, phrase.before(nouns)?)));
    let (kind, rest) = endings.min_by_key(|(_, rest)| rest.len()).or_else(|| {
        let is_sort = phrase.ends("error% | warning% | confirmation");
        is_sort.then(|| (Kind::Message, &phrase[..phrase.len() - 1]))
    })?;
    // In "New Issue" and "Send Message" it is a part of the name.
    let is_name = phrase.last()?.is_capital
        && (rest.is_empty() && phrase.len() == 1
            || matches!(kind, Kind::Item | Kind::Text | Kind::Row | Kind::Result | Kind::Results | Kind::Option)
            || kind == Kind::Message && !rest.is("SORT"));
    (!is_name).then_some((kind, rest))
}

/// A phrase without a place: "the second Delete button", "a link called X", "X".
fn heads(phrase: &[Word]) -> Vec<Reading> {
    let rest = phrase.after("THE").filter(|rest| !rest.is_empty()).unwrap_or(phrase);
    let has_article = rest.len() < phrase.len();
    let mut all = vec![];
    // An article that begins the sentence may be a part of the name.
    if has_article && written(phrase).starts_with(char::is_uppercase) && rest.len() > 1 && rest[0].is_capital {
        all.extend(named(phrase, None, true));
    }
    let counted = rest.fit("!(HEADER | NAVIGATION | . name) {ORDINAL} _").map(|[ordinal, rest]| {
        let places = ["first | 1st | top | topmost", "second | 2nd", "third | 3rd", "fourth | 4th", "fifth | 5th"];
        (rest, Some(places.into_iter().position(|place| ordinal.has(place)).map_or(-1, |place| place as i32)))
    });
    for (rest, nth) in [(rest, None)].into_iter().chain(counted) {
        let readings = if rest.has("QUOTE") { around_quote(rest) } else { unquoted(rest, has_article) };
        all.extend(readings.into_iter().map(|reading| Reading { nth, ..reading }));
    }
    all
}

fn named(name: &[Word], kind: Option<Kind>, has_article: bool) -> Option<Reading> {
    let text = literal(name);
    let is_literal = name.has("QUOTE")
        || text.contains(|c: char| c.is_uppercase() || c.is_numeric() || matches!(c, '@' | '.' | '_' | '$' | '('));
    let style = match (is_literal, has_article) {
        (true, _) => Style::Literal,
        (false, false) => Style::Bare,
        (false, true) => Style::Described,
    };
    let is_whole = name.len() == 1 || !name.has("QUOTE");
    let name = Some(text).filter(|name| !name.trim().is_empty());
    (is_whole && (name.is_some() || kind.is_some())).then_some(Reading { name, style, kind, ..Reading::default() })
}

/// The quoted text is the name. The words around it give its kind, and otherwise only describe it.
fn around_quote(phrase: &[Word]) -> Vec<Reading> {
    let shape = "{(PLAIN | SIGN_IN | !LOWER !QUOTE !(, | : | ⟨) . | CONTENTS)*} [APPEAR] {[NAMING | !with NAMING THE PLAIN* | with THE [PLAIN] (MESSAGE | SORT)]} [⟨] {QUOTE} [⟩] {(PLAIN | !LOWER (CONTROL | INPUT | PAGE))*}";
    // "Saying" is a plain word too, so the way with the shortest noun counts.
    let Some([before, joint, name, after]) = phrase.fits::<4>(shape).into_iter().min_by_key(|[before, joint, ..]| {
        (before.len() + if before.is_empty() && !joint.is_empty() { 99 } else { 0 }, joint.len())
    }) else {
        return vec![];
    };
    // In `the resolved issue "X"`, a look at the words is not enough.
    let is_a_state =
        |word: &Word| word.is_lower() && word.key.ends_with("ed") && !std::slice::from_ref(word).is("RECENT");
    if before.iter().chain(after).any(is_a_state) || before.has("open ITEM") {
        return vec![];
    }
    let (first, second) = if joint.is_empty() { (after, before) } else { (before, after) };
    let noun = noun_at_end(first).or(noun_at_end(second));
    if noun.is_none() && joint.is("to | for | of | with | about") && !before.ends("PLAIN")
        || before.is_empty() && !joint.is_empty()
    {
        return vec![];
    }
    let kind = match noun.map(|(kind, _)| kind) {
        _ if joint.ends("heading") && after.is_empty() => Some(Kind::Heading),
        Some(Kind::Page) if joint.has("SAY | contain~ | show~ | with") && !joint.has("title | name") => {
            Some(Kind::Text)
        }
        // "The results for X" has X among them.
        Some(Kind::Results | Kind::Result) if after.is_empty() && !joint.is_empty() => Some(Kind::Result),
        kind => kind,
    };
    // In `the Groups "Add" link`, the other name is its row's.
    let owner = before.fit("LOWER* {(!LOWER .)+} LOWER*").filter(|_| noun_at_end(after).is_some());
    let within = owner.and_then(|[owner]| named(owner, None, false)).map(|owner| Reading { is_beside: true, ..owner });
    let sort =
        kind.filter(|kind| *kind == Kind::Result).map(|_| Reading { kind: Some(Kind::Results), ..Reading::default() });
    named(name, kind, false)
        .map(|one| Reading { within: within.or(sort).into_iter().collect(), ..one })
        .into_iter()
        .collect()
}

/// All the words as a name, and then each way to tell a noun from a name among them.
fn unquoted(phrase: &[Word], has_article: bool) -> Vec<Reading> {
    let mut all: Vec<_> = named(phrase, None, has_article).into_iter().collect();
    // "The error message Wrong password", "a link to Help", "the milestone v1".
    for [noun, joint, name] in phrase.fits("{(PLAIN | SIGN_IN)+} {[NAMING]} _") {
        let kind = noun_at_end(noun).map(|(kind, _)| kind);
        let is_name = !name[0].is_lower() && name.begins("!(, | :)");
        let is_introduced =
            match kind {
                _ if noun.has("!(. !.) (CONTAIN | called | named | titled | labelled | labeled) !MESSAGE")
                    && kind != Some(Kind::List) =>
                {
                    false
                }
                Some(Kind::Item) if joint.is_empty() => is_name
                    || noun.ends(
                        "user | repo | repository | collection | tag | folder | directory | module | function | branch",
                    ) && name.is("!(ABSTRACT | avatar | profile | settings | tree | index | tools) PLAIN")
                        && noun_at_end(name).is_none(),
                Some(Kind::Text | Kind::Message) if joint.is_empty() => {
                    is_name || noun_at_end(name).is_none() && noun.ends("text | word% | phrase | term | message")
                }
                Some(_) => is_name || !joint.is_empty(),
                None => is_name && (joint.is_empty() && has_article || joint.has("called | named | titled")),
            };
        if is_introduced
            && !noun.has("next | previous | old")
            && !(joint.is_empty() && (name.has("IN THE") || name.begins("NAMING")))
            && !name.begins("[the] text .")
        {
            let is_own = kind.is_some_and(|kind| matches!(kind, Kind::Item | Kind::Text)) && joint.is_empty()
                || joint.has("SAY | called | named");
            let name = name.after("the").filter(|_| joint.is("of | for | to")).unwrap_or(name);
            all.extend(named(name, kind.or(Some(Kind::Item)), has_article && !is_own));
        }
    }
    // In "New record" and "Add user", the noun is a part of the name.
    let is_parted = |(kind, name): &(Kind, &[Word])| {
        let is_cut_short = name.ends("THE | IN | of | for") && !name.ends("SIGN_IN");
        let is_a_label =
            *kind == Kind::Item && name.is("ORDER | MAKING") && !name.is("new | update~ | edit~ | change~ | save~");
        !(is_cut_short || is_a_label || name.begins("CONTROL (to | for)"))
    };
    if let Some((kind, name)) = noun_at_end(phrase).filter(is_parted) {
        let name = name.after("(COLOUR | OWNER)+").unwrap_or(name);
        let name = if kind == Kind::Item && name.is("([newly] RECENT | new | correct)+") { &[] } else { name };
        let name = if name.is_empty() && phrase.is("error% | warning% | confirmation") { phrase } else { name };
        let name = if phrase.is("SORT | validation errors") { phrase } else { name };
        all.extend(named(name, Some(kind), has_article));
        // "The notes repository link" and "the Saved success message" have two nouns.
        let shorter = name
            .before("ITEM | SORT | OPTION | NAVIGATION | SIDEBAR | FOOTER | HEADER | MENU | PAGE")
            .filter(|rest| !rest.is_empty() && name[rest.len()].is_lower() && !rest.ends("to | THE | ORDER | MAKING"));
        all.extend(shorter.and_then(|name| named(name, Some(kind), has_article)));
    }
    all
}
