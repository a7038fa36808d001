//! The ways in which a phrase can name an element. The page decides which is meant.

use serde::Serialize;

use super::{Quotes, parts};
use crate::text::pattern;

/// An element, or a text, as a step names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    /// As it was written.
    pub words: String,
    /// The most literal first. "It" has none.
    pub readings: Vec<Reading>,
}

/// One way to take a phrase. `scripts/ground.d.ts` has the same type.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reading {
    pub name: Option<String>,
    pub style: Style,
    pub kind: Option<Kind>,
    /// From 0; -1 is the last.
    pub nth: Option<i32>,
    pub within: Option<Box<Reading>>,
    /// A text in the same row or card.
    pub near: Option<String>,
}

/// How far a name can be taken for the page's own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// It is quoted, or has a capital or a digit.
    #[default]
    Literal,
    /// It is in lower case, without an article.
    Bare,
    /// It is in lower case after an article, so may only describe what is meant.
    Described,
}

/// What a noun says that an element is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Link,
    Button,
    Field,
    Checkbox,
    Select,
    Tab,
    Option,
    Heading,
    Image,
    Text,
    Message,
    Spinner,
    Dialog,
    Navigation,
    Menu,
    Header,
    Footer,
    Sidebar,
    Form,
    Table,
    Contents,
    List,
    Row,
    Results,
    Result,
    Main,
    Section,
    Page,
    /// A noun such as "post", which says nothing about the markup.
    Item,
}

/// The longer first, where one ends as another does.
const NOUNS: [(Kind, &str); 30] = [
    (Kind::Checkbox, "check box|checkbox|tick box|tickbox|radio button|radio option|radio|toggle|switch"),
    (
        Kind::Select,
        "drop-down menu|dropdown menu|drop-down list|dropdown list|select box|select menu|combo box|combobox|drop-down|drop down|dropdown|selector|picker|select",
    ),
    (Kind::Option, "menu item|menu entry|menu option|nav item|option|filter"),
    (Kind::Link, "navigation link|nav link|menu link|hyperlink|link"),
    (Kind::Button, "icon button|button|btn|cta|icon"),
    (Kind::Dialog, "dialog box|modal dialog|modal window|pop-up window|dialog|modal|pop-up|popup|overlay|drawer"),
    (
        Kind::Navigation,
        "navigation menu|navigation bar|nav menu|nav bar|menu bar|top menu|main menu|top navigation|main navigation|top nav|main nav|breadcrumbs|breadcrumb|navigation|navbar|nav",
    ),
    (
        Kind::Sidebar,
        "sidebar menu|side menu|left menu|side bar|side panel|left panel|left sidebar|right sidebar|admin menu|sidebar",
    ),
    (Kind::Text, "column header|column heading"),
    (Kind::Header, "page header|site header|top bar|admin bar|toolbar|header"),
    (
        Kind::Field,
        "input field|text field|form field|input box|text box|text input|text area|textarea|textbox|field|input|box|bar|editor",
    ),
    (Kind::Tab, "tab"),
    (Kind::Heading, "main heading|page heading|section heading|heading|headline|subheading|h1|h2|h3"),
    (Kind::Image, "image|picture|photo|logo image"),
    (
        Kind::Message,
        "toast notification|toast message|alert message|notification message|flash message|message|toast|notification|alert|banner|notice|snackbar",
    ),
    (Kind::Text, "column|text|words|word|phrase|string|label|sentence|value|title"),
    (Kind::Spinner, "loading spinner|loading indicator|spinner|loader"),
    (Kind::Menu, "menu"),
    (Kind::Footer, "page footer|footer"),
    (Kind::Form, "form"),
    (Kind::Contents, "table of contents|toc"),
    (Kind::Table, "results table|table|grid"),
    (Kind::Results, "list of results|search results|results list|result list|results"),
    (Kind::Result, "search result|result"),
    (Kind::List, "listing|list"),
    (Kind::Row, "table row|row|line|card|tile"),
    (Kind::Main, "main content area|main content|main area|content area|page body|page content"),
    (Kind::Section, "subsection|section|panel|area|widget|block|pane|box"),
    (Kind::Page, "page|screen|view"),
    (
        Kind::Item,
        "blog post|post|article|file|folder|directory|product|item|entry|user|repository|repo|issue|project|collection|category|record|element|module|task|chapter|topic|account|group",
    ),
];

impl Thing {
    /// `None` for a phrase that is too much of a description to be looked for word by word.
    pub fn read(quotes: &Quotes, phrase: &str) -> Option<Self> {
        let phrase = phrase.trim();
        let words = quotes.unmask(phrase);
        if pattern!("^(?:it|that|this|there|(?:that|this|the same) (?:link|button|field|one|post|article|item|issue|result|user|entry|product))$").is_match(phrase) {
            return Some(Self::the_last_one());
        }
        let readings = readings(quotes, phrase, 2);
        (!readings.is_empty() && phrase.split(' ').count() <= 24).then_some(Self { words, readings })
    }

    /// The element that the test has last used or seen.
    pub fn the_last_one() -> Self {
        Self { words: "it".into(), readings: vec![] }
    }

    pub fn is_the_last_one(&self) -> bool {
        self.readings.is_empty()
    }

    /// One that the grammar itself has in mind, by any of these names.
    pub fn known_as(kind: Option<Kind>, names: &[&str]) -> Self {
        let reading =
            |name: &&str| Reading { name: Some((*name).into()), style: Style::Bare, kind, ..Reading::default() };
        Self { words: format!("“{}”", names[0]), readings: names.iter().map(reading).collect() }
    }

    /// Whichever there is of a kind.
    pub fn any(kind: Kind) -> Self {
        Self {
            words: format!("the {kind:?}").to_lowercase(),
            readings: vec![Reading { kind: Some(kind), ..Reading::default() }],
        }
    }

    /// Whether its name is in quotes, and so is the page's own words.
    pub fn is_quoted(&self) -> bool {
        let (quotes, _) = Quotes::mask(&self.words);
        let is_inside = |name: &String| quotes.texts().any(|text| text == name);
        self.readings
            .iter()
            .any(|reading| reading.style == Style::Literal && reading.name.as_ref().is_some_and(is_inside))
    }

    pub fn may_be(&self, kinds: &[Kind]) -> bool {
        self.readings.iter().any(|reading| reading.kind.is_some_and(|kind| kinds.contains(&kind)))
    }

    /// Whether it is so plainly named that, if it is not found, the page lacks it.
    pub fn is_concrete(&self) -> bool {
        let vague = pattern!(
            r"\b(?:any|some|something|whatever|whichever|one|that|which|where|who|random|appropriate|relevant|correct|right|cheapest|newest|latest|oldest|biggest|most|least|and|or|if|until|each|every|my|your|its)\b"
        );
        self.readings.iter().any(|reading| {
            let is_control = reading.kind.is_some_and(|kind| kind != Kind::Item);
            match (&reading.name, reading.style) {
                (Some(name), _)
                    if self.words.contains(['"', '“', '`', '\'', '*']) && !name.contains(['"', '“', '`']) =>
                {
                    reading.style == Style::Literal
                }
                (Some(name), style) => {
                    let is_misread = pattern!(r"://|^/|[():]|(?-i:\b(?:the|an?|using|with|is|are)\b)").is_match(name)
                        && style != Style::Literal
                        || name.contains("://");
                    (is_control || style != Style::Described)
                        && !vague.is_match(name)
                        && !is_misread
                        && name.split(' ').count() <= 5
                }
                (None, _) => is_control,
            }
        })
    }

    /// Each of its readings, inside each reading of a region. A place of its own is the nearer, and stays.
    pub fn inside(&self, region: &Self) -> Self {
        let words = format!("{} in {}", self.words, region.words);
        if self.readings.iter().all(|reading| reading.within.is_some()) && region.may_be(&[Kind::Page]) {
            return Self { words, ..self.clone() };
        }
        let pairs = self.readings.iter().filter(|reading| reading.within.is_none());
        let pairs = pairs.flat_map(|reading| as_places(&region.readings).map(move |around| put_in(reading, around)));
        Self { words, readings: pairs.collect() }
    }
}

/// As a place, a noun alone is its kind, and not whatever has that word in its markup.
fn as_places(readings: &[Reading]) -> impl Iterator<Item = &Reading> {
    let is_a_noun = readings
        .iter()
        .any(|reading| reading.name.is_none() && reading.within.is_none() && reading.kind != Some(Kind::Item));
    readings.iter().filter(move |reading| !is_a_noun || reading.kind.is_some() || reading.style == Style::Literal)
}

fn put_in(reading: &Reading, region: &Reading) -> Reading {
    match (region.kind, &region.name) {
        (Some(Kind::Page), None) => reading.clone(),
        (Some(Kind::Item), None) => Reading { nth: reading.nth.or(region.nth), ..reading.clone() },
        (Some(Kind::Row), Some(name)) if !name.starts_with("result") => {
            Reading { near: Some(name.clone()), ..reading.clone() }
        }
        _ => Reading { within: Some(region.clone().into()), ..reading.clone() },
    }
}

/// The phrase as one name, and then split at each word that may begin a place.
fn readings(quotes: &Quotes, phrase: &str, depth: usize) -> Vec<Reading> {
    let mut all = heads(quotes, phrase);
    if pattern!("^(?:the |a )?table of contents$").is_match(phrase) {
        return all.split_off(all.len() - 1);
    }
    let joints = pattern!(
        r" (?:in the same row as|(?:located |shown )?(?:in|on|inside|within|from|under|below|among|at|of)|next to|beside|near|for|to|above|beneath) "
    );
    // Two may share a space, as in "Sign In in the header".
    let found = std::iter::successors(joints.find(phrase), |last| joints.find_at(phrase, last.end() - 1));
    for joint in found.filter(|_| depth > 0).take(6) {
        let (head, place) = (&phrase[..joint.start()], &phrase[joint.end()..]);
        let heads = readings(quotes, head, depth - 1);
        let edge = pattern!(
            r"^the (?:very )?(top|upper|bottom|lower|left|right)(?:[ -](?:left|right))?(?:[ -]hand)?(?: corner| side)?(?: of (.+))?$"
        );
        let purpose = pattern!(
            r"^(?:save|submit|continue|confirm|open|go|log|sign|see|view|show|close|proceed|move|start|finish|create|add|search|expand|reveal|return|send|apply|navigate|display|get|complete|access|delete|remove|edit|check|verify|make)\b"
        );
        match (&*joint.as_str().trim().to_lowercase(), parts(edge, place)) {
            ("to", _) => all
                .extend(heads.into_iter().filter(|_| purpose.is_match(place) && place.starts_with(char::is_lowercase))),
            // Position is not judged, but "above Ann" picks among elements.
            ("above" | "beneath", _) => {
                all.extend(heads.into_iter().filter(|_| pattern!("^(?-i:the [a-z ]+)$").is_match(place)))
            }
            (_, Some([side, of])) => {
                let nth = pattern!("top|upper")
                    .is_match(side)
                    .then_some(0)
                    .or(pattern!("bottom|lower").is_match(side).then_some(-1));
                // The top of a list is a claim about order, which is not ours to judge.
                let is_page = of.is_empty() || pattern!("^the (?:page|screen|window)$").is_match(of);
                all.extend(heads.into_iter().filter(|_| is_page).map(|head| Reading { nth: head.nth.or(nth), ..head }));
            }
            ("next to" | "beside" | "near" | "for" | "in the same row as", _) => {
                for anchor in self::heads(quotes, place).into_iter().filter_map(|anchor| anchor.name) {
                    all.extend(heads.iter().map(|head| Reading { near: Some(anchor.clone()), ..head.clone() }));
                }
            }
            (word, _) => {
                let regions = self::heads(quotes, place);
                for region in as_places(&regions).filter(|region| word != "of" || region.kind.is_some()) {
                    all.extend(heads.iter().filter(|head| head.within.is_none()).map(|head| put_in(head, region)));
                }
            }
        }
    }
    all
}

/// A phrase without a place: "the second Delete button", "a link called X", "X".
fn heads(quotes: &Quotes, phrase: &str) -> Vec<Reading> {
    let [article, rest] = parts(pattern!(r"^((?:the|an?|its|their|your|my|our) )?(.*)$"), phrase).unwrap_or_default();
    let named = |name: &str, kind: Option<Kind>, nth| -> Option<Reading> {
        let name = name.trim();
        // Words around a quoted name, as in `the blue "Save" button`, only describe it.
        let described = pattern!(r"^(?:[a-z'-]+[,:]? ){0,3}(\p{Co})(?: [a-z]+){0,2}$");
        let joins = pattern!(
            r"\b(?:in|on|of|for|to|and|or|not|no|with|without|from|under|near|beside|above|below|before|after|first|second|third|last|is|are|only|all|every|each|twice|once|times|than|except|shows?|says?|(?:click|press|typ|enter|select|submitt|sav|hover)ing)\b"
        );
        let name = parts(described, name)
            .filter(|_| !joins.is_match(&name.replace("-in ", " ")))
            .map_or(name, |[token]| token);
        if quotes.occur_in(name) && quotes.inside(name).is_none() {
            return None;
        }
        let style = match quotes.inside(name).is_some()
            || name.contains(|c: char| c.is_uppercase() || c.is_numeric() || matches!(c, '@' | '.' | '_'))
        {
            true => Style::Literal,
            false if article.is_empty() => Style::Bare,
            false => Style::Described,
        };
        let name = Some(quotes.literal(name)).filter(|name| !name.trim().is_empty());
        (name.is_some() || kind.is_some()).then_some(Reading { name, style, kind, nth, ..Reading::default() })
    };
    let ordinal = pattern!(r"^(first|1st|top|second|2nd|third|3rd|fourth|4th|fifth|5th|last) (.+)$");
    let counted = parts(ordinal, rest).and_then(|[ordinal, rest]| {
        let places = ["first 1st top", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th"];
        let place = places.iter().position(|words| words.split(' ').any(|word| word == ordinal));
        Some((rest, Some(place.map(|place| place as i32).or((ordinal == "last").then_some(-1))?)))
    });
    let mut all: Vec<Reading> = vec![];
    // An article with a capital may be part of the name.
    all.extend(
        named(phrase, None, None)
            .filter(|_| article.starts_with(char::is_uppercase) && rest.contains(' ') && !quotes.occur_in(rest)),
    );
    for (rest, nth) in [(rest, None)].into_iter().chain(counted) {
        let kinds = with_nouns(rest);
        if kinds.is_empty() || !quotes.occur_in(rest) {
            all.extend(named(rest, None, nth));
        }
        // In "the customer Ann", any noun only says what the name is of.
        let beside = pattern!(
            r"^(?-i:([a-z]+) (\p{Lu}.*|\S*[\d@]\S*)|(?:user|repo|repository|collection|tag|folder|module) ([a-z_-]+))$"
        );
        let picks = pattern!("^(?:first|second|third|fourth|fifth|last|top|next|previous|other|same|only|old|new)$");
        let name = parts::<3>(beside, rest).filter(|[noun, _, word]| {
            !pattern!("^(?:name|avatar)$").is_match(word)
                && kinds.is_empty()
                && !article.is_empty()
                && !picks.is_match(noun)
        });
        all.extend(name.and_then(|[_, name, word]| named(&[name, word].concat(), Some(Kind::Item), nth)));
        all.extend(kinds.into_iter().filter_map(|(kind, name)| named(name, Some(kind), nth)));
    }
    all
}

/// The kinds that a noun at either end of a phrase gives, each with the rest of the phrase.
fn with_nouns(phrase: &str) -> Vec<(Kind, &str)> {
    let naming = pattern!(
        r"^(.+?):? (?:(?:that|which) (?:says|reads|contains|is (?:called|named|labell?ed))|with (?:the )?(?:text|label|name|title|placeholder(?: text)?)|with|called|named|labell?ed(?: as)?|titled|entitled|saying|reading|stating|containing(?: the text)?|to|for|of) (.+)$"
    );
    let kind_at_end = |words: &str| {
        let nouns = NOUNS.iter().flat_map(|(kind, nouns)| nouns.split('|').map(move |noun| (*kind, noun)));
        let mut ending = nouns.filter_map(|(kind, noun)| {
            let start = words.len().checked_sub(noun.len())?;
            let is_word =
                words.get(start..)?.eq_ignore_ascii_case(noun) && (start == 0 || words[..start].ends_with(' '));
            is_word.then_some((kind, start))
        });
        ending.next()
    };
    // What a message is called says what sort it is, as does "the error" alone.
    let noun_phrase = |words: &str| -> Option<Kind> {
        match kind_at_end(words) {
            Some((kind, start)) if start == 0 || matches!(kind, Kind::Message | Kind::Dialog) => Some(kind),
            _ => pattern!("^(?:[a-z]+ )?(?:error|warning|confirmation)(?: text)?$")
                .is_match(words)
                .then_some(Kind::Message),
        }
    };
    let mut found: Vec<(Kind, &str)> = vec![];
    found.extend(parts(naming, phrase).and_then(|[noun, name]| Some((noun_phrase(noun)?, name))));
    let named = kind_at_end(phrase).map(|(kind, start)| (kind, phrase[..start].trim_end()));
    found.extend(named.filter(|(_, name)| !pattern!(r"(?-i: (?:the|an?))$").is_match(name)));
    if found.is_empty() && pattern!("^(?:validation |form )?(?:error|warning)s?$").is_match(phrase) {
        found.push((Kind::Message, "error"));
    }
    if phrase == "confirmation" {
        found.push((Kind::Message, phrase));
    }
    // After a noun only a plain name can follow, or "list view" would be a list called "view".
    let is_name = |name: &str| {
        !name.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
            || !name.contains(' ') && name.contains(|c: char| !c.is_alphabetic())
    };
    let splits =
        phrase.match_indices(' ').take(3).map(|(at, _)| (phrase[..at].trim_end_matches(':'), &phrase[at + 1..]));
    found.extend(splits.filter(|(_, name)| is_name(name)).filter_map(|(noun, name)| Some((noun_phrase(noun)?, name))));
    found
}
