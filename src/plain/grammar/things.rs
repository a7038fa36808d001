//! An element or a text as a step names it: all the ways to take the phrase. The page decides which is meant.

use serde::Serialize;

/// An element, or a text, as a step names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    /// As it was written.
    pub words: String,
    /// The most literal first. "It" has none.
    pub readings: Vec<Reading>,
    pub certainty: Certainty,
}

/// What it means if the page has no such thing.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Certainty {
    /// Nothing: the phrase is beyond the grammar.
    Vague,
    /// That it is missing, or that the page has other words for it.
    Described,
    /// That it is missing, unless a model knows it by another name.
    Named,
    /// That it is missing.
    Quoted,
}

/// One way to take a phrase. `scripts/ground.d.ts` has the same type.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub name: Option<String>,
    pub style: Style,
    pub kind: Option<Kind>,
    /// From 0; -1 is the last.
    pub nth: Option<i32>,
    /// The ways to take its place, if it has one.
    pub within: Vec<Reading>,
    /// As a place, it means the row or the box around it. With no name and no kind it is "it".
    pub is_beside: bool,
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
    TextArea,
    Checkbox,
    Select,
    Tab,
    Option,
    Heading,
    Image,
    Text,
    /// The text that its place begins with.
    Beginning,
    Ending,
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
    Column,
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

impl Kind {
    /// Those that have a value.
    pub const INPUTS: &[Self] = &[Self::Field, Self::TextArea, Self::Select];
}

impl Thing {
    /// The element that the test has last used or seen.
    pub fn the_last_one() -> Self {
        Self { words: "it".into(), readings: vec![], certainty: Certainty::Vague }
    }

    pub fn is_the_last_one(&self) -> bool {
        self.readings.is_empty()
    }

    /// One that the grammar itself has in mind, by any of these names.
    pub fn known_as(kind: Option<Kind>, names: &[&str]) -> Self {
        let reading =
            |name: &&str| Reading { name: Some((*name).into()), style: Style::Bare, kind, ..Reading::default() };
        let readings = names.iter().map(reading).collect();
        Self { words: format!("“{}”", names[0]), readings, certainty: Certainty::Described }
    }

    /// Whichever there is of a kind.
    pub fn any(kind: Kind) -> Self {
        Self {
            words: format!("the {kind:?}").to_lowercase(),
            readings: vec![Reading { kind: Some(kind), ..Reading::default() }],
            certainty: Certainty::Named,
        }
    }

    pub fn may_be(&self, kinds: &[Kind]) -> bool {
        self.readings.iter().any(|reading| reading.kind.is_some_and(|kind| kinds.contains(&kind)))
    }

    /// The same in a region, which goes around any place that it has already.
    pub fn inside(&self, region: &Self) -> Self {
        let readings = self.readings.iter().map(|reading| reading.inside(&region.readings)).collect();
        Self { words: format!("{} in {}", self.words, region.words), readings, certainty: self.certainty }
    }
}

impl Reading {
    pub(super) fn inside(&self, region: &[Self]) -> Self {
        // As a place, a noun alone is its kind, and not whatever has that word in its markup.
        let is_a_noun = region.iter().any(|one| one.name.is_none() && one.kind.is_some_and(|kind| kind != Kind::Item));
        let places = region.iter().filter(|one| !is_a_noun || one.kind.is_some() || one.style == Style::Literal);
        match places.clone().find(|one| one.name.is_none() && one.kind == Some(Kind::Item) && one.nth.is_some()) {
            _ if !self.within.is_empty() => {
                Self { within: self.within.iter().map(|place| place.inside(region)).collect(), ..self.clone() }
            }
            // "The Edit link of the second post" is the second such link.
            Some(item) => Self { nth: self.nth.or(item.nth), within: item.within.clone(), ..self.clone() },
            None => Self { within: places.cloned().collect(), ..self.clone() },
        }
    }
}
