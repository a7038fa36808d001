//! Errors that a visitor can see.

use super::statements::{Statement, Statements, is_quoted_matter, states};
use crate::browser::Message;
use crate::dom::content::{Content, Kind};
use crate::dom::elements::is_button;
use crate::dom::{Colour, Dom, Node};
use crate::phrases;
use crate::scope::actions::is_action_label;
use crate::text::{pattern, shorten};

/// Whether a console message is an error that was thrown and caught.
pub fn is_thrown(message: &Message) -> bool {
    pattern!(r"(?-i)[A-Za-z]*Error\b|\n\s+at ").is_match(&message.text)
}

/// An error message or a stack trace: the reason in words, and the element.
pub fn shown<'a>(dom: &'a Dom, content: &Content<'a>, statements: &Statements<'a>) -> Option<(String, Node<'a>)> {
    // PHP prints a warning wherever it has got to, which is mostly above the content.
    let names_a_line =
        dom.root().descendants().any(|text| text.characters().is_some_and(|text| text.contains(" on line ")));
    let whole = names_a_line.then(|| Content::within(dom.root(), |_| false));
    if let Some((text, element)) = stack_trace(content).or_else(|| stack_trace(whole.as_ref()?)) {
        return Some((format!("The page shows a stack trace: “{}”", shorten(text, 160)), element));
    }
    let is_red_text = |element: Node| element.layout().and_then(|layout| layout.colour).is_some_and(is_red);
    let in_red = content.of_kind(Kind::Prose).find(|block| {
        is_red_text(block.element)
            && states(&block.text, phrases::error())
            && !block.element.is_within(is_quoted_matter)
    });
    let in_red = in_red.map(Statement::of);
    let in_dialog = statements.dialogs.iter().find(|said| states(&said.text, phrases::error()));
    let in_alert = statements.alerts.iter().find(|alert| looks_like_error(alert, content));
    let said = in_alert.or(in_dialog).or(statements.failure()).or(in_red.as_ref())?;
    Some((format!("The page shows an error: “{}”", said.quote), said.element))
}

fn stack_trace<'a, 'b>(content: &'b Content<'a>) -> Option<(&'b str, Node<'a>)> {
    let trace = pattern!(
        r#"(?-i)Traceback \(most recent call last\):.*File "|(Error|Exception)\b.* at \S.*:\d+.* at \S.*:\d+|Error\b.* at \S+ \(\S+:\d+:\d+\)|(Fatal error|Parse error|Warning|Notice|Deprecated): .* in \S+ on line \d+|Stack trace: #0 |SQLSTATE\[\w+\]|goroutine \d+ \[running\]"#
    );
    // Manuals and bug reports show traces too, but as code among prose.
    let is_sample = |element: Node, kind| {
        let around = element.parent().is_some_and(|parent| parent.is_within(is_quoted_matter));
        around
            || kind == Kind::Row
            || (kind == Kind::Code
                && (content.amount() > 150
                    || content.fields().next().is_some()
                    || element.descendants().any(|inner| matches!(inner.tag(), "code" | "span"))))
    };
    let mut candidates = content
        .blocks
        .iter()
        .filter(|block| block.text.len() > 20 && !matches!(block.kind, Kind::Control | Kind::Heading));
    candidates
        .find(|block| trace.is_match(&block.text) && !is_sample(block.element, block.kind))
        .map(|block| (&*block.text, block.element))
}

/// An alert that says so or, in any language, is red or named as an error, and is not a warning beside a dangerous button.
fn looks_like_error(alert: &Statement, content: &Content) -> bool {
    let element = alert.element;
    let named = element
        .is_named(pattern!(r"(^|[-_])(error|danger|negative|fail(ed|ure)?|destructive)($|[-_]|note|list)|[a-z]Error"));
    let red =
        element.layout().is_some_and(|layout| [layout.colour, layout.background].into_iter().flatten().any(is_red));
    // A notice in blue, green or yellow is news, whatever it is about.
    let is_tinted = |Colour { channels, .. }: Colour| {
        channels.into_iter().fold(0.0, f32::max) - channels.into_iter().fold(255.0, f32::min) > 12.0
    };
    let benign = element.is_named(pattern!("warn|info|success|promo"))
        || (!red && element.layout().and_then(|layout| layout.background).is_some_and(is_tinted));
    if !benign && states(&alert.text, phrases::error()) {
        return true;
    }
    let announced = element.role() == "alert";
    let is_message = alert.text.split_whitespace().count() > 1 || crate::dom::content::letters(&alert.text) > 12;
    let warns = || {
        let surroundings =
            element.lineage().take(3).take_while(|outer| *outer != content.root && outer.tag() != "body").last();
        let mut controls = surroundings.into_iter().flat_map(Node::descendants).filter(|node| is_button(*node));
        element.is_heading()
            || is_action_label(&alert.text)
            || phrases::caution().is_match(&alert.text)
            || controls.any(|button| is_action_label(&button.text()) && !phrases::accept().is_match(&button.text()))
    };
    let other_verdict = || states(&alert.text, phrases::empty()) || states(&alert.text, phrases::wall());
    (named || (red && announced))
        && !benign
        && is_message
        && (announced || content.amount() < 3000)
        && !warns()
        && !other_verdict()
}

/// From deep red to the pale pink of an alert's background, but not orange or yellow.
pub fn is_red(Colour { channels: [red, green, blue], .. }: Colour) -> bool {
    let lead = red - green.max(blue);
    lead >= 8.0 && (green - blue).abs() <= lead * 0.45
}
