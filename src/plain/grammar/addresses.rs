//! Where a step says to go: an address, the home page, or a page by its name.

use super::nouns::thing;
use super::template::Phrase;
use super::words::{Word, literal};
use super::{Intent, parts};
use crate::model::{Action, Step};
use crate::text::pattern;

/// The one address in a phrase such as "the login page at /login".
pub fn address(phrase: &[Word]) -> Option<String> {
    let mut all = phrase.iter().enumerate().filter_map(|(at, word)| Some((at, of_word(word)?)));
    let (at, address) = all.next().filter(|_| all.next().is_none())?;
    let only_describes = phrase[..at].is("(!(and | then | with | as | if | ; | QUOTE QUOTE) .)*")
        && phrase[at + 1..].is("[⟩] [[, [which is] | ⟨] (THE | PLAIN | SIGN_IN | !LOWER !QUOTE !, .)* (PAGE | URL | route | HOME) [⟩]] | .* ⟩ !.")
        && !phrase[at + 1..].has("ORDER THE | and");
    (only_describes && (address != "/" || !phrase[at + 1..].begins("!(PAGE | URL | route | ⟩ | ⟨) .")))
        .then_some(address)
}

fn of_word(word: &Word) -> Option<String> {
    let written = literal(std::slice::from_ref(word));
    let written =
        parts(pattern!(r"^<(.+)>$|^\[.*\]\((.+)\)$"), &written).map_or(written.clone(), |found: [_; 2]| found.concat());
    let host = pattern!(
        r"^(?:localhost|www\.[^/ ]+|[a-z0-9.-]+(?::\d+|\.(?:com|org|net|io|dev|app|co|ai|edu|gov|test|uk|de)))(?::\d+)?(?:[/?#]\S*)?$"
    );
    match ["http://", "https://", "/", "#/", "./", "${"].iter().any(|start| written.to_lowercase().starts_with(start)) {
        true => Some(written),
        false if written.contains(['.', ':']) || word.key.contains("localhost") => {
            crate::site::parse_address(&written).ok().filter(|_| host.is_match(&written)).map(Into::into)
        }
        false => None,
    }
}

pub fn is_home(phrase: &[Word]) -> bool {
    phrase.is(
        "[THE] ((!SMALL .)* ((home | front | landing) page | homepage | admin index [page]) | [site | app | application | website | site's | app's] HOME
         | [web] (site | app | application) | website | (base | target | root | site | app | application) URL | URL | page)
         [of THE (!SMALL .)+ | under test | (at | on | using) the (base | target | root) URL]",
    )
}

pub fn go_to(place: &[Word]) -> Option<Intent> {
    match address(place) {
        Some(address) => Some(Intent::Do(Step::new(Action::Navigate, None, Some(&address)))),
        None if is_home(place) || place.is("home") => Some(Intent::Home),
        None if place.iter().filter_map(of_word).any(|address| address != "/" && !address.starts_with('$')) => None,
        None => thing(place).map(Intent::GoTo),
    }
}
