//! Reads a concrete step. What it is not sure of, it does not read at all.
//!
//! A sentence becomes [`words`], which are matched against templates made of the classes in `lexicon.txt`. A new way to
//! say something is usually one more word in a class.

mod actions;
mod addresses;
mod browser;
mod claims;
mod clauses;
mod facts;
mod forms;
mod nouns;
mod objects;
mod quotes;
mod reports;
mod sign_in;
mod template;
#[cfg(test)]
mod tests;
mod things;
mod words;

pub use quotes::Quotes;
pub use reports::only_sums_up;
pub use things::{Certainty, Kind, Reading, Style, Thing};

use super::Role;
use crate::model::{Action, Assertion, Check, Step};
use crate::text::pattern;
use template::Phrase;
use words::words;

/// A longer sentence has too many ways to be cut.
const MOST_WORDS: usize = 80;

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
    /// That a thing was created, saved or deleted, as the word says.
    Done(Thing, String),
    /// "If so": that the expectations before it held.
    Earlier,
}

/// What a sentence asks for, in order.
pub fn understand(sentence: &str, role: Role) -> Option<Vec<Intent>> {
    let words = Some(words(sentence)).filter(|words| words.len() <= MOST_WORDS)?;
    match role {
        Role::Premise => clauses::premise(&words),
        Role::Expectation => clauses::expectation(&words),
        _ => clauses::read(&words),
    }
}

/// Whether a sentence says what must be true, and not what to do.
pub fn is_expectation(sentence: &str) -> bool {
    let words = words(sentence);
    let words = clauses::tidy(&words[..words.len().min(MOST_WORDS)]);
    words.begins("[PERSON] VERIFY | PERSON [can] see~ | (pass | fail) ... if")
        || words.begins("(the | a | an | there | it | no | all | each | every | QUOTE) ... (is | are | has | have | show% | appear% | contain%)")
        || words.has("should | must | ought to | REPORT ... (SUCCESS | FAILURE)")
}

/// Whether a sentence only waits for something to load, which a quiet page has done.
pub fn waits_for_loading(sentence: &str) -> bool {
    clauses::tidy(&words(sentence)).is("wait (for | until) [THE] PLAIN+ HELPER* (load~ | finish~ loading) ADVERB*")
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

/// The first groups of a match, with "" for one that took no part.
pub fn parts<'a, const N: usize>(pattern: &regex::Regex, text: &'a str) -> Option<[&'a str; N]> {
    let found = pattern.captures(text)?;
    Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |part| part.as_str())))
}

fn only<T>(items: Vec<T>) -> Option<T> {
    <[T; 1]>::try_from(items).ok().map(|[item]| item)
}
