//! Buttons, menus, tabs and dialogs must do something, and must not throw. So must the main navigation.

use super::{Kind, MAY_IDLE, Page, Proposal};
use crate::dom::content::{is_consent_banner, is_frame_of_app};
use crate::dom::elements::{destination, is_button, is_dialog, submits};
use crate::dom::{Layout, Node};
use crate::model::{Action, Category, Check, Link};
use crate::scope::Scope;
use crate::scope::actions::{is_action_label, is_action_link};
use crate::scope::identity::same_document;
use crate::text::pattern;

pub(super) fn propose(page: &Page, scope: &Scope) -> Vec<Proposal> {
    let dom = &page.rendered.dom;
    let mut proposals = vec![];
    let within_reach = open_modal(page).unwrap_or(dom.root()).descendants();
    for node in within_reach.filter(|node| node.is_visible() && (is_control(*node) || node.tag() == "a")) {
        let label = page.labels.of(node);
        let is_shown = node
            .rect()
            .is_some_and(|rect| rect.width > 4.0 && rect.height > 4.0 && rect.x < page.rendered.size.page_width as f32);
        if !is_shown
            || !label.contains(char::is_alphabetic)
            || is_risky(&label)
            || node.is_within(|outer| is_consent_banner(outer) || outer.has("inert"))
        {
            continue;
        }
        // Rows of a list have the same controls under other names and numbers.
        let key = format!("{} {}", node.tag(), pattern!(r#"\d+|[“"].*"#).replace_all(&label, ""));
        let leads_away = destination(node).filter(|href| {
            !same_document(href, dom.url())
                || href.fragment().is_some_and(|route| route.starts_with('/') && Some(route) != dom.url().fragment())
        });
        let (kind, category, name) = match leads_away {
            Some(href) => {
                let is_safe = scope.refuses_link(&href).is_none()
                    && !is_action_link(&Link { href, text: label.clone(), is_external: false, is_action: false });
                if !is_safe || !node.is_within(is_frame_of_app) {
                    continue;
                }
                (Kind::Link, Category::Navigation, "can be followed")
            }
            None if is_control(node) => (Kind::Button, Category::Functionality, "does something"),
            None => continue,
        };
        let target = page.target(node);
        let mut scenario =
            page.scenario(category, format!("The {target} {name}")).then(Action::Click, Some(&target), None);
        if kind == Kind::Button {
            scenario = scenario.expect(Check::NoExceptions, None);
            scenario.tags.extend(may_idle(node, &label).then(|| MAY_IDLE.into()));
        }
        proposals.push(Proposal { kind, key, scenario: scenario.expect(Check::Reacts, None) });
    }
    proposals
}

/// A dialog that the page opens with, and that keeps a visitor from all that is behind it.
fn open_modal<'a>(page: &Page<'a>) -> Option<Node<'a>> {
    let size = page.rendered.size;
    let fills_window = |layout: &Layout| {
        layout.fixed && layout.rect.width >= size.window_width as f32 && layout.rect.height >= size.window_height as f32
    };
    let is_modal = |node: &Node| {
        node.get("aria-modal") == "true" || node.is_within(|outer| outer.layout().is_some_and(fills_window))
    };
    let dialogs = page.rendered.dom.elements().filter(|node| node.is_visible() && is_dialog(*node));
    let in_window = |node: &Node| {
        node.rect().is_some_and(|rect| rect.x < size.window_width as f32 && rect.y < size.window_height as f32)
    };
    dialogs
        .filter(|node| {
            is_modal(node) && in_window(node) && !node.text().is_empty() && !node.is_within(is_consent_banner)
        })
        .last()
}

fn is_control(node: Node) -> bool {
    let sends_form = submits(node) && (node.has("form") || node.is_within(|outer| outer.tag() == "form"));
    let is_off = node.has("disabled")
        || node.get("aria-disabled") == "true"
        || node.is_named(pattern!("disabled"))
        || node.get("aria-selected") == "true";
    (is_button(node) || node.role() == "tab" || node.has("aria-haspopup"))
        && !sends_form
        && !is_off
        && crate::dom::elements::field_kind(node).is_none()
}

/// What is never clicked, held or not.
pub fn is_risky(label: &str) -> bool {
    is_action_label(label)
        || pattern!(r"\b(delete|remove|pay|buy|purchase|check ?out|order|donate|transfer)\b").is_match(label)
}

/// A control that is already on, or that undoes, clears or moves something, may have nothing to do.
fn may_idle(node: Node, label: &str) -> bool {
    let is_on = node.get("aria-pressed") == "true"
        || node.has("aria-current")
        || node.is_named(pattern!("active|selected|current"));
    let depends = pattern!(
        r"\b(clear|reset|refresh|reload|prev\w*|next|back|up|down|top|all|none|apply|undo|redo|close|cancel|zoom|choose|select|sort|filter|search|collapse|skip)\b"
    );
    let has_input = node
        .lineage()
        .take(4)
        .filter(|outer| !matches!(outer.tag(), "main" | "body" | "html" | "#document"))
        .any(|outer| outer.descendants().any(|inner| matches!(inner.tag(), "input" | "textarea" | "select")));
    is_on
        || depends.is_match(label)
        || has_input
        || !label.is_ascii()
        || node.is_within(|outer| matches!(outer.role(), "toolbar" | "radiogroup"))
}
