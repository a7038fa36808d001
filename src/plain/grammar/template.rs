//! Matches words against templates, whose notation and classes of words are in `lexicon.txt`.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};

use super::words::Word;

enum Part {
    Word {
        forms: Vec<String>,
        in_any_case: bool,
    },
    Test(fn(&Word) -> bool),
    /// One or more words, as few as will do.
    Gap,
    Sequence(Vec<Part>),
    Choice(Vec<Part>),
    Repeat(Box<Part>),
    Not(Box<Part>),
    Capture(usize, Box<Part>),
    Class(&'static Part),
}

/// Each class by its name: its template, and whether a word with a capital belongs to it too.
static LEXICON: LazyLock<HashMap<&str, (String, bool)>> = LazyLock::new(|| {
    let mut classes: Vec<(&str, (String, bool))> = vec![];
    for line in include_str!("lexicon.txt").lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
        match (line.split_once("= ").filter(|_| !line.starts_with(' ')), classes.last_mut()) {
            (Some((name, body)), _) => {
                classes.push((name.trim_end_matches([' ', '~']), (body.into(), name.ends_with('~'))));
            }
            (None, last) => last.expect("a class begins first").1.0.push_str(line),
        }
    }
    classes.into_iter().collect()
});

/// A template, or the name of a class. Each is parsed once, when it is first needed.
fn compiled(template: &'static str) -> &'static Part {
    static KNOWN: LazyLock<Mutex<HashMap<&str, &Part>>> = LazyLock::new(Mutex::default);

    let known = || KNOWN.lock().expect("nothing panics with the lock");
    if let Some(part) = known().get(template) {
        return part;
    }
    let (source, in_any_case) = LEXICON.get(template).map_or((template, false), |(body, any)| (body, *any));
    let marks = ['(', ')', '[', ']', '{', '}', '|', '*', '+', '!'];
    let spaced = marks.iter().fold(source.to_owned(), |text, mark| text.replace(*mark, &format!(" {mark} ")));
    let part = &*Box::leak(Box::new(
        Parser { tokens: spaced.split_whitespace().peekable(), in_any_case, captures: 0 }.choice(),
    ));
    known().insert(template, part);
    part
}

struct Parser<'a> {
    tokens: Peekable<std::str::SplitWhitespace<'a>>,
    in_any_case: bool,
    captures: usize,
}

impl Parser<'_> {
    /// Reads up to the bracket that closes it, and that too.
    fn choice(&mut self) -> Part {
        let mut choices = vec![];
        loop {
            let mut parts = vec![];
            while self.tokens.peek().is_some_and(|next| !matches!(*next, "|" | ")" | "]" | "}")) {
                parts.push(self.part());
            }
            choices.push(if parts.len() == 1 { parts.remove(0) } else { Part::Sequence(parts) });
            if self.tokens.next() != Some("|") {
                return Part::Choice(choices);
            }
        }
    }

    fn part(&mut self) -> Part {
        let optional = |part| Part::Choice(vec![part, Part::Sequence(vec![])]);
        let part = match self.tokens.next().expect("a part of a template") {
            "(" => self.choice(),
            "[" => optional(self.choice()),
            "!" => Part::Not(self.part().into()),
            opening @ ("{" | "_") => {
                self.captures += 1;
                Part::Capture(self.captures - 1, if opening == "_" { Part::Gap } else { self.choice() }.into())
            }
            "..." => optional(Part::Gap),
            "." => Part::Test(|_| true),
            "QUOTE" => Part::Test(|word| word.quoted.is_some()),
            "LOWER" => Part::Test(Word::is_lower),
            "DIGITS" => Part::Test(|word| word.key.parse::<f64>().is_ok() && !word.is_lower()),
            name if name.starts_with(char::is_uppercase) => {
                Part::Class(compiled(LEXICON.get_key_value(name).unwrap_or_else(|| panic!("no class {name}")).0))
            }
            word => Part::Word { forms: forms_of(word), in_any_case: self.in_any_case },
        };
        match self.tokens.next_if(|next| matches!(*next, "*" | "+")) {
            Some("*") => optional(Part::Repeat(part.into())),
            Some(_) => Part::Repeat(part.into()),
            None => part,
        }
    }
}

fn forms_of(word: &str) -> Vec<String> {
    let Some(base) = word.strip_suffix(['~', '%']) else { return vec![word.into()] };
    let (short, last) = (base.trim_end_matches('e'), &base[base.len() - 1..]);
    let soft = base.strip_suffix('y').map_or(base.into(), |stem| format!("{stem}i"));
    let mut forms = vec![base.into(), format!("{base}s"), format!("{soft}es")];
    if word.ends_with('~') {
        let stems = [base, short, &format!("{base}{last}"), &soft].map(str::to_owned);
        forms.extend(stems.iter().flat_map(|stem| [format!("{stem}ed"), format!("{stem}ing")]));
    }
    forms
}

type Captures = [Range<usize>; 6];
/// Is told where a match ends, and says whether to look no further.
type Then<'a> = &'a mut dyn FnMut(usize, &mut Captures) -> bool;

impl Part {
    fn walk(&self, words: &[Word], at: usize, captures: &mut Captures, then: Then) -> bool {
        match self {
            Self::Word { forms, in_any_case } => {
                words.get(at).is_some_and(|word| (*in_any_case || !word.is_capital) && forms.contains(&word.key))
                    && then(at + 1, captures)
            }
            Self::Test(test) => words.get(at).is_some_and(test) && then(at + 1, captures),
            Self::Gap => (at + 1..=words.len()).any(|end| then(end, captures)),
            Self::Sequence(parts) => walk_all(parts, words, at, captures, then),
            Self::Choice(choices) => choices.iter().any(|choice| choice.walk(words, at, captures, then)),
            Self::Repeat(part) => {
                // Each end is followed once, however many ways lead to it.
                let (mut ends, mut next) = (vec![at], 0);
                while let Some(&start) = ends.get(next) {
                    next += 1;
                    part.walk(words, start, captures, &mut |end, _| {
                        ends.extend(Some(end).filter(|end| !ends.contains(end)));
                        false
                    });
                }
                ends.sort_unstable();
                ends[1..].iter().rev().any(|end| then(*end, captures))
            }
            Self::Not(part) => !part.walk(words, at, captures, &mut |_, _| true) && then(at, captures),
            Self::Capture(number, part) => part.walk(words, at, captures, &mut |end, captures| {
                let earlier = std::mem::replace(&mut captures[*number], at..end);
                let is_over = then(end, captures);
                captures[*number] = earlier;
                is_over
            }),
            Self::Class(part) => part.walk(words, at, captures, then),
        }
    }
}

fn walk_all(parts: &[Part], words: &[Word], at: usize, captures: &mut Captures, then: Then) -> bool {
    let Some((first, rest)) = parts.split_first() else { return then(at, captures) };
    first.walk(words, at, captures, &mut |end, captures| walk_all(rest, words, end, captures, then))
}

/// What the grammar asks of some words.
pub trait Phrase {
    /// The first thing that `read` makes of a way in which all the words fit. It gets what was captured.
    fn read<'a, const N: usize, T>(
        &'a self,
        template: &'static str,
        read: impl FnMut([&'a [Word]; N]) -> Option<T>,
    ) -> Option<T>;
    /// What follows the longest beginning that fits, if one does.
    fn after(&self, template: &'static str) -> Option<&[Word]>;
    /// What comes before the longest ending that fits, if one does.
    fn before(&self, template: &'static str) -> Option<&[Word]>;
    /// Whether it fits somewhere in the words.
    fn has(&self, template: &'static str) -> bool;

    fn fit<const N: usize>(&self, template: &'static str) -> Option<[&[Word]; N]> {
        self.read(template, Some)
    }

    /// Every way in which the words fit.
    fn fits<const N: usize>(&self, template: &'static str) -> Vec<[&[Word]; N]> {
        let mut all = vec![];
        self.read(template, |found| {
            all.extend(Some(found).filter(|found| !all.contains(found)));
            None::<()>
        });
        all
    }

    fn is(&self, template: &'static str) -> bool {
        self.fit::<0>(template).is_some()
    }

    fn begins(&self, template: &'static str) -> bool {
        self.after(template).is_some()
    }

    fn ends(&self, template: &'static str) -> bool {
        self.before(template).is_some()
    }
}

impl Phrase for [Word] {
    fn read<'a, const N: usize, T>(
        &'a self,
        template: &'static str,
        mut read: impl FnMut([&'a [Word]; N]) -> Option<T>,
    ) -> Option<T> {
        let mut result = None;
        compiled(template).walk(self, 0, &mut Captures::default(), &mut |end, captures| {
            if end == self.len() {
                result = read(std::array::from_fn(|number| &self[captures[number].clone()]));
            }
            result.is_some()
        });
        result
    }

    fn after(&self, template: &'static str) -> Option<&[Word]> {
        let mut longest = None;
        compiled(template).walk(self, 0, &mut Captures::default(), &mut |end, _| {
            longest = longest.max(Some(end));
            false
        });
        longest.map(|end| &self[end..])
    }

    fn before(&self, template: &'static str) -> Option<&[Word]> {
        let part = compiled(template);
        let ends = |start: &usize| part.walk(self, *start, &mut Captures::default(), &mut |end, _| end == self.len());
        (0..self.len()).find(ends).map(|start| &self[..start])
    }

    fn has(&self, template: &'static str) -> bool {
        let part = compiled(template);
        (0..self.len()).any(|start| part.walk(self, start, &mut Captures::default(), &mut |_, _| true))
    }
}

#[test]
fn every_class_that_is_named_exists() {
    LEXICON.keys().for_each(|name| _ = compiled(name));
}
