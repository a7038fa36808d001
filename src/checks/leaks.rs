//! `undefined`, `NaN`, unfilled templates and garbled characters that have reached the text.

use std::sync::LazyLock;

use regex::Regex;

use super::{Observation, rules};
use crate::dom::selectors::Selectors;
use crate::dom::{Dom, Node};
use crate::text::{pattern, shorten, squeeze};

static LEAK: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"(?-u:\b)(undefined|NaN)(?-u:\b)|Invalid Date",
        // Objects, as JavaScript, Ruby and Python print them.
        r"\[object Object\]|#<[A-Z][A-Za-z:]*:0x|<[A-Za-z_.]+ object at 0x",
        r"\{\{\s*[\w$][^{}]{0,60}\}\}|\$\{[a-z][A-Za-z0-9_.]{0,40}\}|[Tt]ranslation missing: [a-z]{2}[A-Za-z-]*\.",
        // UTF-8 that was read as Latin-1.
        "Ã[©¨¤¶¼±§¡³º£]|â€[™œ“”]",
    ];
    Regex::new(&kinds.join("|")).expect("a valid pattern")
});

pub fn find<'a>(dom: &'a Dom, selectors: &Selectors<'a>) -> Vec<Observation> {
    let is_code = |node: Node| {
        matches!(node.tag(), "code" | "pre" | "samp" | "kbd" | "tt" | "var" | "script" | "style" | "textarea")
            || node.has("contenteditable")
    };
    let about_programming = dom.elements().filter(|node| matches!(node.tag(), "code" | "pre")).count() >= 5;
    let mut found = vec![];
    for node in dom.root().descendants_except(is_code) {
        let Some((word, parent)) = node.characters().and_then(|text| LEAK.find(text)).zip(node.parent()) else {
            continue;
        };
        let block = node.lineage().find(|outer| !outer.is_inline()).unwrap_or(parent);
        let text = if parent.tag() == "title" { parent.all_text() } else { block.text() };
        let shown = node.is_visible() || parent.tag() == "title";
        let is_word = !word.as_str().starts_with(['{', '[']);
        let index_entry = parent.tag() == "a" && word.as_str() == "NaN" && !parent.get("href").contains("NaN");
        if shown && !index_entry && !(is_word && (about_programming || is_meant(&text, word.as_str()))) {
            let excerpt = shorten(&squeeze(node.characters().unwrap_or_default()), 100);
            let cause = format!("{} {}.{}", word.as_str(), parent.tag(), parent.get("class"));
            let message = format!("“{}” shows in the text: {excerpt}", word.as_str());
            found.push(
                Observation::new(&rules::LEAKED_VALUE, cause, message)
                    .detail(shorten(&text, 300))
                    .at(parent, selectors),
            );
        }
    }
    found
}

/// Whether the text talks about the word, as in "the result is undefined", instead of showing it for a value.
fn is_meant(text: &str, word: &str) -> bool {
    let Some((before, after)) = text.split_once(word) else { return false };
    text.chars().count() > 160
        || (before.ends_with('-') && after.starts_with('-'))
        || pattern!(
            r#"(\b(is|are|was|be|been|an?|the|as|or|not|why|left|remains?|returns?|about|null|versus|vs\.?) |["“'‘`])$"#
        )
        .is_match(before)
        || pattern!(r"^ (is|are|means|or|and|vs|behaviou?r|values?|variables?|symbols?|references?|errors?|in)\b")
            .is_match(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaks(html: &str) -> usize {
        let dom = Dom::from_html(html, &"http://a.test/".parse().unwrap()).unwrap();
        find(&dom, &Selectors::new(&dom, &Default::default())).len()
    }

    #[test]
    fn a_value_leaks_but_talk_of_one_does_not() {
        for html in [
            "Hello, undefined!",
            "<td>$NaN</td>",
            "Dear {{ user.name }}",
            "By [object Object]",
            "<title>undefined | Shop</title>",
            "By #&lt;User:0x000055d1&gt;",
            "By &lt;shop.User object at 0x7f3a&gt;",
            "Made by ${author.name}",
            "<h2>translation missing: en.label_issues</h2>",
            "CafÃ© closed",
            "Itâ€™s fixed",
        ] {
            assert_eq!(leaks(html), 1, "{html}");
        }
        for html in [
            "The result is undefined.",
            "Avoid undefined behaviour",
            "<code>{{ x }}</code>",
            "<p hidden>NaN</p>",
            "NaNoWriMo",
            "Set ${HOME} first",
            "SÃO PAULO, château",
            "<textarea>Dear {{ name }}</textarea>",
            "--with-undefined-checks",
        ] {
            assert_eq!(leaks(html), 0, "{html}");
        }
    }
}
