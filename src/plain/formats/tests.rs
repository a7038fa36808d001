use std::path::Path;

use super::*;
use crate::model::Phase;
use crate::plain::Role;

/// In each, `§` becomes a word that is in no other line.
const STEPS: &[&str] = &[
    "Click §",
    "1. Verify \"§\" is shown",
    "- Type § into the box",
    "   - §",
    "   - Name: §",
    "Given I open /§",
    "And §,",
    "Steps: Click §",
    "Verify the menu shows §:",
    "Send POST request to /§",
    "With body {\"a\": \"§\"}",
    "> 2) Click §",
    "\u{a0}3.\tÖffne “§” 日本",
];
const OTHERS: &[&str] = &[
    "",
    " ",
    "Test: A",
    "Scenario: B",
    "Feature: C",
    "Background:",
    "Steps:",
    "Examples:",
    "| a | b |",
    "|",
    "\"\"\"",
    "```",
    "@tag",
    "# Title",
    "## Steps",
    "## Expected result",
    "<!--",
    "<!-- aside -->",
    "---",
    "target: api",
    "report: maybe",
    "With body {",
    "}",
    "Fill in the form:",
    "Verify that:",
    ":",
    "-",
    "1.",
    "\u{feff}",
    "İ:",
];

#[test]
fn no_document_panics_or_loses_a_step() {
    let (mut random, mut read) = (fastrand::Rng::with_seed(11), 0);
    for _ in 0..600 {
        let mut words = vec![];
        let lines: Vec<_> = (0..random.usize(1..9))
            .map(|number| match random.bool() {
                true => {
                    words.push(format!("word{number}"));
                    STEPS[random.usize(..STEPS.len())].replace('§', &format!("word{number}"))
                }
                false => OTHERS[random.usize(..OTHERS.len())].into(),
            })
            .collect();
        let text = lines.join(["\n", "\r\n", "\r"][random.usize(..3)]);
        // What is between the marks of a comment is meant to be left out.
        let is_commented = text
            .split_once("<!--")
            .is_some_and(|(_, rest)| rest.lines().next() != Some(" aside -->") && rest.contains("-->"))
            || text.matches("<!--").count() > 1;
        let markdown = markdown::read(&text, None, Phase::Main).map(|test| vec![test]).ok().filter(|_| !is_commented);
        let others = ["a.txt", "a.feature"].map(|name| super::lines(&text, Some(Path::new(name))).ok());
        for tests in others.into_iter().chain([markdown]).flatten() {
            let steps = tests.into_iter().flat_map(|test| sentences::split_all(test.instructions));
            let kept: String = steps.map(|step| step.text).collect();
            assert!(words.iter().all(|word| kept.contains(word)), "{text:?} gave {kept:?}");
            read += 1;
        }
    }
    assert!(read > 1000, "only {read} were read");
}

#[test]
fn a_heading_with_nothing_under_it_is_a_step() {
    let text = "# Cart\n## Step 1: Open the cart\nGo to /cart\n## Step 2: Click Pay\n\n## Verify \"Paid\" is shown";
    let steps = markdown::read(text, None, Phase::Main).unwrap().instructions;
    let steps: Vec<_> = steps.iter().filter(|step| step.role == Role::Step).map(|step| &*step.text).collect();
    assert_eq!(steps, ["Go to /cart", "Click Pay", "Verify \"Paid\" is shown"]);
}

#[test]
fn what_is_left_open_is_refused() {
    for text in ["1. Click A\n```\n2. Click B", "1. Click A\n<!-- old\n2. Click B"] {
        assert!(markdown::read(text, None, Phase::Main).unwrap_err().cause.starts_with("prompt:2: its"));
    }
    assert!(lines("Type\n\"\"\"\nhello\nClick B", None).unwrap_err().cause.starts_with("prompt:2: its"));
}
