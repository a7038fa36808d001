//! Names for files, classes and members. They are ASCII, so that every language and file system takes them.

use url::Url;

use crate::model::Locator;
use crate::text::{digest, pattern, words};

/// Lower-case words, of which the first starts with a letter.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Name(Vec<String>);

impl Name {
    /// Different titles get different names, unless they differ only in case and punctuation.
    pub fn of_test(title: &str) -> Self {
        const MOST_WORDS: usize = 9;
        let mut kept = ascii_words(title);
        if kept.len() > MOST_WORDS || kept.len() < words(title).len() || kept.is_empty() {
            kept.truncate(MOST_WORDS);
            kept.push(digest(title)[..6].into());
        }
        Self::new(kept)
    }

    pub fn of_page(url: Option<&Url>) -> Self {
        let route = url.and_then(Url::fragment).filter(|route| route.starts_with('/'));
        let path = route.or(url.map(Url::path)).unwrap_or_default().split('?').next().unwrap_or_default();
        let path = pattern!(r"(index)?\.\w+$").replace(path, "");
        let mut parts = path.rsplit('/').filter(|part| !pattern!(r"^\d*$|\d.*\d.*\d").is_match(part)).map(ascii_words);
        let mut kept = parts.find(|part| !part.is_empty()).unwrap_or_else(|| vec!["home".into()]);
        kept.truncate(4);
        Self::new(kept).ending_in("page")
    }

    pub fn of_element(locator: &Locator) -> Self {
        let Locator { role, name, label, text, test_id, css, description, .. } = locator;
        let quoted = description.as_deref().and_then(|words| pattern!("^(\\w+) “(.*)”$").captures(words));
        let (tag, described) = match &quoted {
            Some(parts) => (Some(&parts[1]), Some(&parts[2])),
            None => (None, description.as_deref()),
        };
        let css = css.as_ref().map(|css| pattern!(r"[:,].*|\b(input|type|name|tbody|div|span)\b").replace_all(css, ""));
        let said = [name, label, text, test_id].map(Option::as_deref).into_iter().chain([described, css.as_deref()]);
        let mut kept = said.flatten().map(ascii_words).find(|words| !words.is_empty()).unwrap_or_default();
        kept.truncate(5);
        let kind = match role.as_deref().or(tag) {
            Some("textbox" | "searchbox" | "spinbutton" | "combobox" | "input" | "textarea" | "select") => "field",
            Some(role) if role.bytes().all(|byte| byte.is_ascii_lowercase()) => role,
            _ if label.is_some() => "field",
            _ if text.is_some() => "text",
            _ => "element",
        };
        // One word alone could be a keyword.
        let name = Self::new(kept).ending_in(kind);
        if name.0.len() > 1 { name } else { name.ending_in("element") }
    }

    pub fn new(mut words: Vec<String>) -> Self {
        if words.first().is_some_and(|first| first.starts_with(|c: char| c.is_ascii_digit())) {
            words.insert(0, "the".into());
        }
        Self(words)
    }

    fn ending_in(mut self, word: &str) -> Self {
        if self.0.last().is_none_or(|last| last != word) || self.0.len() == 1 {
            self.0.push(word.into());
        }
        self
    }

    /// Itself, and then itself with 2, 3 and so on.
    pub fn with_numbers(&self) -> impl Iterator<Item = Self> {
        [self.clone()].into_iter().chain((2..).map(|number| Self([&self.0[..], &[number.to_string()]].concat())))
    }

    /// Whether the two could be one name in code, or on a file system that ignores case.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0.concat() == other.0.concat()
    }

    /// Numbered, if it has to be.
    pub fn unlike<'a>(&self, taken: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let is_free = |name: &Self| !taken.clone().any(|other| other.is_like(name));
        self.with_numbers().find(is_free).expect("there are enough numbers")
    }
}

impl TryFrom<Vec<String>> for Name {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        let is_plain =
            !words.is_empty() && words.iter().all(|word| pattern!("^[[:alnum:]]+$").is_match(word) && word.is_ascii());
        is_plain.then_some(Self(words)).ok_or("a name must be words of letters and digits")
    }
}

impl From<Name> for minijinja::Value {
    fn from(name: Name) -> Self {
        name.0.into()
    }
}

impl From<Name> for Vec<String> {
    fn from(name: Name) -> Self {
        name.0
    }
}

pub fn ascii_words(text: &str) -> Vec<String> {
    words(text).into_iter().filter(|word| word.is_ascii() && word.len() <= 20).collect()
}

pub fn pascal(words: Vec<String>) -> String {
    words.iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

pub fn camel(words: Vec<String>) -> String {
    let name = pascal(words);
    name[..1].to_lowercase() + &name[1..]
}
