//! Reads a concrete step. What it is not sure of, it does not read at all.

mod actions;
mod claims;
mod forms;
mod paraphrase;
mod quotes;
#[cfg(test)]
mod tests;
mod things;

pub use quotes::Quotes;
pub use things::{Kind, Reading, Style, Thing};

use super::Role;
use crate::model::{Action, Assertion, Check, Step};
use crate::text::pattern;
use paraphrase::paraphrase;

/// What a step asks for, before any page has been looked at.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// It needs no element.
    Do(Step),
    On(Action, Thing, Option<String>),
    /// An option, a radio button or an item of a menu.
    Choose {
        option: Thing,
        from: Option<Thing>,
    },
    /// Puts a value in a field of whatever kind.
    Set(Thing, String),
    /// A page by its name.
    GoTo(Thing),
    /// Brings an element into view, and opens the menu that it is in.
    Locate(Thing),
    Drag(Thing, Thing),
    DownloadAll,
    Home,
    Settle,
    /// The form that was typed into.
    Submit,
    SignIn {
        user: Option<String>,
        password: Option<String>,
    },
    SignOut,
    DismissBanner,
    /// The browser's dialog or the page's own.
    Answer {
        accept: bool,
        text: Option<String>,
    },
    Expect(Claim),
    /// The intents follow only if the claim's truth is `holds`.
    When {
        claim: Claim,
        holds: bool,
        then: Vec<Intent>,
    },
    /// Words about the test, such as how to report.
    Remark,
}

/// Something that is true of a page or not.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// It needs no element.
    Plain(Assertion),
    Shown(Thing),
    NotShown(Thing),
    State(Thing, Check, Option<String>),
    /// That a field holds something.
    Filled(Thing),
    Count(Thing, Check, usize),
    /// That this is the page of that name, or with none, a page at all.
    Page(Option<String>),
    SignedIn(bool),
    /// "If so": that the expectations before it held.
    Earlier,
}

/// What a sentence asks for, in order.
pub fn understand(sentence: &str, role: Role) -> Option<Vec<Intent>> {
    let (quotes, masked) = Quotes::mask(sentence);
    let text = without_filler(&masked);
    let is_there = pattern!(
        r"^(?:that )?(?:(?:i am|i'm|we are|we're|(?:the |a )?(?:user|visitor|customer|admin) is) (?:on|at|viewing|reading|looking at) (.+)|(.+) is (?:open|opened|loaded))$"
    );
    let is_stranger = pattern!(
        r"^(?:i am|i'm|(?:the )?(?:user|visitor) is) (?:not (?:logged|signed) in|(?:logged|signed) out|an? (?:guest|(?:anonymous|unauthenticated|logged-out) (?:user|visitor)))$"
    );
    match parts::<2>(is_there, text).filter(|_| role == Role::Premise) {
        Some(place) => actions::go_to(&quotes, &place.concat()).map(|intent| vec![intent]),
        None if role == Role::Premise && claims::read(&quotes, text) == Some(vec![Claim::SignedIn(true)]) => {
            let then = vec![Intent::SignIn { user: None, password: None }];
            Some(vec![Intent::When { claim: Claim::SignedIn(true), holds: false, then }])
        }
        None if role == Role::Premise && is_stranger.is_match(text) => {
            Some(vec![Intent::When { claim: Claim::SignedIn(true), holds: true, then: vec![Intent::SignOut] }])
        }
        None if role == Role::Expectation => {
            let as_claim = || read(&quotes, &format!("verify {text}"));
            let is_all_claims = |intents: &Vec<Intent>| {
                intents.iter().all(|intent| matches!(intent, Intent::Expect(_) | Intent::Remark))
            };
            read(&quotes, text).filter(is_all_claims).or_else(as_claim)
        }
        None if role == Role::Premise
            && let Some([field, value]) = parts(pattern!("^(.+) is (?:filled(?: in)? with|set to) (.+)$"), text) =>
        {
            read(&quotes, &format!("fill {field} with {value}"))
        }
        None => read(&quotes, text),
    }
}

/// Whether a sentence says what must be true, and not what to do.
pub fn is_expectation(sentence: &str) -> bool {
    let (_, masked) = Quotes::mask(sentence);
    let text = &paraphrase(without_filler(&masked));
    let states = pattern!(
        r"^(?:the|a|an|there|it|no|all|each|every|\p{Co})(?:\s.*)?\s(?:is|are|has|have|shows?|appears?|contains?)\b"
    );
    let reports =
        pattern!(r"\b(?:report|return|respond with|end with)\b.*\b(?:success|failure)\b|^(?:pass|fail)\b.*\bif\b");
    let demands = pattern!(r"\b(?:should|must|ought to)\b|^wait (?:for|until|till)\b|^(?:i|we|you) (?:can )?see\b");
    claims::lead().is_match(text) || [states, reports, demands].iter().any(|pattern| pattern.is_match(text))
}

/// Whether "Report SUCCESS if …" asks for nothing but what the lines before it have affirmed.
pub fn only_sums_up(sentence: &str, proved: &str) -> bool {
    let report = pattern!(
        r"^(?:report success (?:if|when) (.+?)(?:[,;]? (?:otherwise|else|or report)\b.*)?|if (.+?),? (?:then )?report success\b.*)$"
    );
    let Some(condition) = parts::<2>(report, sentence).map(|found| found.concat()) else { return false };
    let small = pattern!(
        "^(?:the|an?|both|all|and|is|are|was|were|has|have|been|you|can|see|on|page|present|visible|shown|displayed|appears?|open(?:s|ed)?|load(?:s|ed)|work(?:s|ed)|as|expected|successfully|correct(?:ly)?|properly|match(?:es)?|value)$"
    );
    // That something was made is shown by its own words on the page, or by a message.
    let is_outcome = |word: &str| {
        pattern!("^(?:new|created|added|saved|updated|posted)$").is_match(word)
            && (Quotes::mask(proved).0.texts().count() > 0 || pattern!("success|confirmation").is_match(proved))
    };
    let (known, stem) =
        (crate::text::words(proved), |word: &str| pattern!("e?[sd]$|e$").replace(word, "").into_owned());
    let mut words = crate::text::words(&condition);
    words.retain(|word| !small.is_match(word) && !is_outcome(word));
    !proved.is_empty() && words.iter().all(|word| known.iter().any(|other| stem(other) == stem(word)))
}

/// A wording that the grammar knows, for what a sentence seems to be about.
pub fn wording_for(sentence: &str) -> &'static str {
    match sentence {
        _ if is_expectation(sentence) => "Write it as in: Verify \"Order placed\" is shown",
        _ if pattern!(r"\b(?:fill|enter|type|input|write|provide)").is_match(sentence) => {
            "Write it as in: Fill the Email field with \"ann@example.com\""
        }
        _ if pattern!(r"\b(?:log|sign)[ -]?in").is_match(sentence) => {
            "Write it as in: Log in as ann with the password ${PASSWORD}"
        }
        _ if pattern!(r"\b(?:select|choose|pick)").is_match(sentence) => {
            "Write it as in: Select \"Large\" from the Size dropdown"
        }
        _ if pattern!(r"\b(?:go|navigate|open|visit)\b").is_match(sentence) => {
            "Write it as in: Go to /pricing, or Click the \"Pricing\" link"
        }
        _ => "Write one action a step, as in: Click the \"Save\" button",
    }
}

fn read(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    let text = &paraphrase(without_filler(text));
    if let Some(intents) = about_the_test(quotes, text).or_else(|| conditional(quotes, text)) {
        return Some(intents);
    }
    // What follows a "verify" is all expectation, however many "and"s it has.
    let claims = || Some(claims::read(quotes, text)?.into_iter().map(Intent::Expect).collect());
    // "Search results are shown" begins with a noun.
    let states = pattern!(
        r"^(?:search|select|input|upload|download|view|access|(?:log|sign) ?(?:in|out)|open|close|set|press|check|clear|return|change|update|follow|load)\b[^,\p{Co}]*? (?-i:is|are|should|must|appears?|contains?|shows?)\b"
    );
    let is_statement = states.is_match(text) && !pattern!(r"^[a-z]+ (?:for|the|an?|to|on) ").is_match(text);
    // An order that we cannot read must not pass as a claim that its words are on the page.
    let whole = || {
        actions::read(quotes, text)
            .filter(|_| !is_statement)
            .or_else(|| claims().filter(|_| is_statement || !paraphrase::is_order(text)))
    };
    if claims::lead().is_match(text) && actions::waiting(quotes, text).is_none() {
        return claims().or_else(|| joined(quotes, text)).or_else(|| actions::read(quotes, text));
    }
    actions::sign_in(quotes, text).or_else(|| joined(quotes, text)).or_else(whole)
}

/// "Type this and press that", and "enter this here and that there".
fn joined(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    const MOST_JOINTS: usize = 8;

    let joints: Vec<_> = pattern!(r",? and (?:then )?|[,;]? then |[,;] ").find_iter(text).collect();
    joints.iter().filter(|_| joints.len() <= MOST_JOINTS).find_map(|joint| {
        let (left, right) = (&paraphrase(&text[..joint.start()]), &text[joint.end()..]);
        let claims = || Some(claims::read(quotes, left)?.into_iter().map(Intent::Expect).collect());
        let first = about_the_test(quotes, left)
            .or_else(|| actions::sign_in(quotes, left))
            .or_else(|| actions::read(quotes, left))
            .or_else(|| claims().filter(|_| !paraphrase::is_order(left)))?;
        let names_its_field = matches!(&first[..], [Intent::Set(field, _)] if !field.is_the_last_one());
        let verb =
            parts::<1>(pattern!(r"^(.*?\b(?:fill(?:s)? (?:in|out)|(?:enter|type|fill|input|set|put|use)s?)) "), left);
        let same_verb = || {
            let intents = read(quotes, &format!("{} {right}", verb.filter(|_| names_its_field)?[0]))?;
            (!matches!(intents.first(), Some(Intent::Set(field, _)) if field.is_the_last_one())).then_some(intents)
        };
        Some([first, read(quotes, right).or_else(same_verb)?].concat())
    })
}

/// The sentences in which a mission says how to report, and those that only inform.
fn about_the_test(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    const SAY: &str = r"(?:report|return|respond with|reply with|answer|say|end with|finish with|output|declare|mark (?:it|the test)(?: as)?)(?: an?| it as)?";
    const WHY: &str = r"(?: message)?(?:,? (?:and )?(?:stating|state|explaining|explain|giving|give|with) .*?)?";

    let spoken = quotes.unmask_if(text, |inner| pattern!("^(?:success|failure|pass|fail)$").is_match(inner));
    let otherwise = pattern!(&format!(
        r"[,;]? (?:(?:(?:and |or )?(?:otherwise|else|if not),?|or) (?:{SAY} )?(?:failure|fail)\b.*|(?:and |, )(?:{SAY} )?failure (?:otherwise|if (?:not|(?:it|you|they) (?:[a-z]+ not|cannot|[a-z]+n't))))$"
    ));
    let text = &*otherwise.replace(&spoken, "");
    let remark = pattern!(&format!(
        r"^(?:(?:otherwise|else),? (?:{SAY} )?(?:failure|fail)\b.*|{SAY} failure otherwise|{SAY} success{WHY}|(?:notes?|hint|tip|goal|objective|context|background|purpose|pre-?conditions?|pre-?requisites?|assumption):.*|(?:(?:your|the|our) (?:job|task|goal|mission|aim|objective|purpose)(?: here| of this [a-z]+)? is to|this (?:test|mission|scenario) (?:checks|verifies|ensures|covers|tests|makes sure|confirms|validates)) .*|(?:it|this|that|[a-z ]+ing) (?:will|may|might|can|could) take .*|you are an? .*|(?:launch|open|start|close|quit)s? (?:the |a )?(?:new |web )?browser(?: window)?)$"
    ));
    if remark.is_match(text) {
        return Some(vec![Intent::Remark]);
    }
    let passes_if = pattern!(&format!(
        r"^(?:{SAY} success{WHY}|(?:the test )?pass(?:es)?(?: the test)?) (?:only )?(?:if|when|once) (.+)$"
    ));
    let if_passes = pattern!(&format!(r"^if (.+?),? (?:then )?(?:{SAY} success{WHY}|the test passes)$"));
    let fails_if = pattern!(&format!(r"^(?:{SAY} failure{WHY}|(?:the test )?fails?(?: the test)?) (?:if|when) (.+)$"));
    let if_fails =
        pattern!(&format!(r"^if (.+?),? (?:then )?(?:{SAY} failure{WHY}|fail(?: the test)?|the test fails)$"));
    let earlier = pattern!(
        r"^(?:so|yes|true|found|successful|(?:it|this|that) (?:is|does|did|was|works|worked|succeeds|succeeded)(?: there| found| true| successful| so)?|(?:both|all|everything|every|these|they)(?: of)?(?: the| these| those| them| that| this)?(?: above| steps?| checks?| conditions?| assertions?| verifications?)* (?:(?:are|is|looks?|went|goes) (?:true|right|good|fine|ok|correct|well|visible|present|successful|as expected)|checks out|holds?|pass(?:es|ed)?|succeed(?:s|ed)?|works?|worked|are met))$"
    );
    let is_earlier = |condition: &str| {
        earlier.is_match(condition) || pattern!(r"^(?:(?:it|this|that|they|these|those|all|both|everything|of|the|above|so|is|are|was|were|does|do|did|has|have|been|case|true|happens?|happened|holds?|works?|worked|as|expected|there|shown|visible|displayed|present|appears?|found|confirmed|verified|correct|met|satisfied|conditions?|checks?|steps?|pass|passed|succeeds?|succeeded|successful|successfully|completed?|you|can|see|them|and|text|message|listed|available|loaded|loads|open|opens|opened|match|matches) ?)+$").is_match(condition)
    };
    let claims =
        match (parts(passes_if, text).or(parts(if_passes, text)), parts(fails_if, text).or(parts(if_fails, text))) {
            (Some([condition]), _) if is_earlier(condition) => vec![Claim::Earlier],
            (Some([condition]), _) => claims::read(quotes, condition)?,
            (_, Some([condition]))
                if pattern!("^(?:not(?: found)?|unsuccessful|(?:it|you|they) (?:fails|[a-z]+ not|[a-z]+n't))$")
                    .is_match(condition) =>
            {
                vec![Claim::Earlier]
            }
            (_, Some([condition])) => vec![claims::opposite(only(claims::read(quotes, condition)?)?)?],
            _ => return None,
        };
    Some(claims.into_iter().map(Intent::Expect).collect())
}

fn conditional(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    let about_cookies = pattern!(r"\b(?:cookies?|consent|gdpr)\b").is_match(text);
    let any_choice = pattern!(
        r"^(?:if|when|should) .*\b(?:dismiss|close|accept|reject|decline|handle)(?: it| them| all| (?:all |the )?cookies)?$|^(?:always )?(?:dismiss|close|handle|get rid of) .*(?:banner|dialog|pop-?up|notice|modal|prompt|bar|overlay)s?\b|^(?:accept|reject|decline) .*\b(?:if|when|any)\b"
    );
    if about_cookies && any_choice.is_match(text) {
        return Some(vec![Intent::DismissBanner]);
    }
    let when = |condition: &str, holds: bool, action: &str| {
        let claim = only(claims::read(quotes, condition)?)?;
        let mut then = read(quotes, action)?;
        for intent in &mut then {
            if let (Intent::On(_, thing, _), Claim::Shown(seen)) = (intent, &claim)
                && thing.is_the_last_one()
            {
                *thing = seen.clone();
            }
        }
        Some(vec![Intent::When { claim, holds, then }])
    };
    if let Some([condition, action]) =
        parts(pattern!(r"^((?:ensure|make sure) .+?)[,;]? (?:and )?(?:if not|otherwise),? (.+)$"), text)
    {
        return Some([when(condition, false, action)?, read(quotes, condition)?].concat());
    }
    if let Some([condition, action]) = parts(pattern!(r"^(?:if|in case) (.+?)(?:, then|,| then) (.+)$"), text) {
        return when(condition, true, action);
    }
    let optional = pattern!(
        r"^(.+?),? (?:if|when) (?:it is |it's |it |one is |there is one)?(?:present|visible|shown|displayed|there|appears|exists|available)?$"
    );
    let [action] = parts(optional, text)?;
    let then = read(quotes, action)?;
    let claim = match &then[..] {
        [Intent::On(_, thing, _)] => Claim::Shown(thing.clone()),
        _ => return None,
    };
    Some(vec![Intent::When { claim, holds: true, then }])
}

/// Without the words that only lead from one step to the next. "After clicking X" is not such: it asks for a click.
fn without_filler(text: &str) -> &str {
    let lead = pattern!(
        r"^(?:(?:and|but|then|now|also|please|just|simply|finally|lastly|afterwards?|after that|go ahead and|try to),? |(?:next|first|second|third|last), |(?:upon|on) (?:[a-z]+ )?success,? )+"
    );
    let setting = pattern!(r"^(?:once|after|upon|when) ([^,]+), ");
    let acts = pattern!(
        r"\b(?:click|press|tap|typ|enter|select|choos|reload|refresh|hover|scroll|open|go|visit|navigat)(?:e?s?|ing)\b|\d|\p{Co}"
    );
    let text = text.trim().trim_end_matches(['.', ',', ';', ':', ' ']);
    let text = &text[lead.find(text).map_or(0, |lead| lead.end())..];
    match setting.captures(text).filter(|found| !acts.is_match(&found[1])) {
        Some(found) => &text[found[0].len()..],
        None => text,
    }
}

/// The first groups of a match, with "" for one that took no part.
pub fn parts<'a, const N: usize>(pattern: &regex::Regex, text: &'a str) -> Option<[&'a str; N]> {
    let found = pattern.captures(text)?;
    Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |part| part.as_str())))
}

fn only<T>(items: Vec<T>) -> Option<T> {
    <[T; 1]>::try_from(items).ok().map(|[item]| item)
}
