//! Puts a sentence into the words that the rest of the grammar reads.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::parts;
use crate::text::{pattern, squeeze};

const WHO: &str = "(?:i|we|you|they|he|she|(?:the |an? )?(?:user|visitor|customer|admin|tester|reader|shopper|guest))";
const SHORTHANDS: [(&str, &str); 6] = [
    ("<Q>", r"\p{Co}"),
    ("<WHO>", WHO),
    ("<AT>", r"(?:https?://|/)[^ ,]*"),
    ("<IS>", "(?:am|is|are)"),
    ("<SHOWN>", "(?:(?:is|are|should be) (?:all )?(?:shown|visible|displayed|present|listed)|(?:should )?appears?)"),
    ("<VERIFY>", "(?:verify|check|ensure|confirm|assert|make sure)"),
];
const VERBS: &str = "accept access add answer attach authenticate begin bring browse cancel change check choose clear click close \
    collapse complete confirm delete dismiss double-click download drag enable disable enter expand fill follow go head hit hover \
    input key land launch leave load locate log look make move navigate open paste pick press provide push put refresh reload \
    replace request resize return right-click save scroll search select set sign start submit supply switch take tap tick toggle \
    type uncheck untick update upload use verify visit wait write";
const IRREGULAR: [(&str, &str); 8] = [
    ("chose", "choose"),
    ("chosen", "choose"),
    ("went", "go"),
    ("gone", "go"),
    ("wrote", "write"),
    ("written", "write"),
    ("took", "take"),
    ("left", "leave"),
];

static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rules: Vec<_> = include_str!("paraphrases.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(" =>"))
        .collect();
    let compile = |&(source, replacement): &(&str, &'static str)| {
        let source = SHORTHANDS.iter().fold(source.to_owned(), |source, (short, long)| source.replace(short, long));
        (
            RegexBuilder::new(&source).case_insensitive(true).build().expect("a valid built-in pattern"),
            replacement.strip_prefix(' ').unwrap_or(replacement),
        )
    };
    rules.par_iter().map(compile).collect()
});

pub fn paraphrase(text: &str) -> String {
    let rewrite = |text: String, (pattern, replacement): &(Regex, &str)| {
        let Some(found) = pattern.captures(&text) else { return text };
        let (whole, mut new) = (found.get_match(), String::new());
        found.expand(replacement, &mut new);
        let rest = &text[whole.end()..];
        // A rule's last word must be all of a word.
        if whole.as_str().ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric) {
            return text;
        }
        squeeze(&format!(
            "{}{new}{}{rest}",
            &text[..whole.start()],
            if whole.as_str().ends_with(' ') { " " } else { "" }
        ))
    };
    imperative(&RULES.iter().fold(imperative(text), rewrite))
}

/// "The user has clicked X" and "start by clicking X" as "click X".
fn imperative(text: &str) -> String {
    let lead = pattern!(&format!(
        r"^(?:that )?(?:{WHO}(?:'ve| ha(?:s|ve|d))? (?:(?:then|now|also|just|will|can) )*(?:(?:tr(?:y|ies)|attempts?|needs?|wants?|proceeds?|decides?) to )?|try |(?:begin|start|continue|finish|proceed) by )([a-z-]+)(.*)$"
    ));
    let is_statement =
        |rest: &str| pattern!(r"^(?: [a-z]+)? (?:is|are|should|must|shows?|appears?)\b|^ (?:on|at) ").is_match(rest);
    match parts(lead, text).and_then(|[verb, rest]| Some((base_form(&verb.to_lowercase())?, rest))) {
        Some(("land", _)) => text.into(),
        Some((verb, rest))
            if !is_statement(rest)
                || matches!(
                    verb,
                    "click" | "tap" | "press" | "hover" | "start" | "begin" | "double-click" | "right-click"
                ) =>
        {
            format!("{verb}{rest}")
        }
        _ => text.into(),
    }
}

/// Whether it begins with a verb for doing something.
pub fn is_order(text: &str) -> bool {
    let first = text.split([' ', ':']).next().unwrap_or_default().to_lowercase();
    let is_noun = pattern!(
        r"^\S+ (?:[^ ]+ ){0,3}?(?:button|link|field|tab|page|form|heading|message|text|box) (?:is|are|should|must)\b"
    )
    .is_match(text);
    let is_other_verb =
        pattern!("^(?:create|edit|post|publish|remove|rename|send|name|append|comment|sort|filter|buy|register)$")
            .is_match(&first);
    (is_other_verb || VERBS.split_whitespace().any(|verb| verb == first))
        && !is_noun
        && !super::claims::lead().is_match(text)
}

fn base_form(word: &str) -> Option<&'static str> {
    let is_form_of = |verb: &&str| {
        let doubled = format!("{verb}{}", &verb[verb.len() - 1..]);
        let endings = [*verb, verb.trim_end_matches('e'), &doubled].map(|stem| word.strip_prefix(stem));
        endings[0].is_some_and(|ending| matches!(ending, "" | "s" | "es"))
            || endings.iter().flatten().any(|ending| matches!(*ending, "ed" | "ing"))
    };
    VERBS
        .split_whitespace()
        .find(is_form_of)
        .or(IRREGULAR.iter().find(|(form, _)| *form == word).map(|(_, verb)| *verb))
}
