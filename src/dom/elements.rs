//! Links, forms, fields, buttons and dialogs.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::content::is_frame_of_app;
use super::selectors::Selectors;
use super::{Dom, Node};
use crate::model::{Control, Elements, Field, Form, Link};
use crate::scope::{Scope, is_web};
use crate::text::{pattern, shorten, squeeze};

const LONGEST_LABEL: usize = 120;

/// Lists what a visitor can use on the page.
pub fn read(dom: &Dom, selectors: &Selectors, scope: &Scope) -> Elements {
    let labels = Labels::new(dom);
    let control = |node| Control { selector: selectors.of(node), text: labels.of(node) };
    let field = |node: Node| Field {
        name: node.get("name").into(),
        kind: field_kind(node).unwrap_or_default(),
        selector: selectors.of(node),
        label: labels.of(node),
        required: node.has("required") || node.get("aria-required") == "true",
    };

    let mut elements = Elements::default();
    let mut forms = HashMap::new();
    for form in dom.elements().filter(|node| node.tag() == "form") {
        forms.insert(form.index, elements.forms.len());
        let method = form.get("method").to_uppercase();
        let action = form.address("action").filter(|_| !form.get("action").is_empty());
        elements.forms.push(Form {
            selector: selectors.of(form),
            action: action.unwrap_or_else(|| form.frame().url.clone()).into(),
            method: if matches!(&*method, "POST" | "DIALOG") { method } else { "GET".into() },
            submit_selector: None,
            fields: vec![],
        });
    }
    for node in dom.elements() {
        let form = || forms.get(&labels.form_of(node)?.index).copied();
        if let Some(href) = destination(node) {
            let (is_external, text) = (!scope.contains(&href), labels.of(node));
            elements.links.push(Link { href, text, is_external, is_action: is_marked_as_action(node) });
        }
        if field_kind(node).is_some() {
            elements.inputs.push(field(node));
            if let Some(form) = form() {
                elements.forms[form].fields.push(field(node));
            }
        } else if is_button(node) {
            elements.buttons.push(control(node));
            if let Some(form) = form().filter(|_| submits(node)) {
                elements.forms[form].submit_selector.get_or_insert_with(|| selectors.of(node));
            }
        } else if is_dialog(node) {
            elements.dialogs.push(control(node));
        }
    }
    let mut seen = HashSet::with_capacity(elements.links.len());
    let mut is_first = Vec::from_iter(elements.links.iter().map(|link| seen.insert(link))).into_iter();
    elements.links.retain(|_| is_first.next() == Some(true));
    elements
}

/// Whether [`read`] or [`navigation_items`] may want a selector for this element.
pub fn is_listed(node: Node) -> bool {
    matches!(node.tag(), "form" | "iframe" | "frame")
        || field_kind(node).is_some()
        || is_button(node)
        || is_dialog(node)
        || may_navigate(node)
}

/// Where a link, a frame or a refresh leads.
pub fn destination(node: Node) -> Option<Url> {
    let url = match node.tag() {
        "a" | "area" => node.address("href").or_else(|| node.address("xlink:href")),
        "iframe" | "frame" if !node.get("src").is_empty() => node.address("src"),
        "meta" if node.get("http-equiv").eq_ignore_ascii_case("refresh") => {
            let target = pattern!(r#"url\s*=\s*['"]?([^'"]+)"#).captures(node.get("content"))?;
            node.frame().base.join(&target[1]).ok()
        }
        _ => None,
    };
    let mut url = url.filter(is_web)?;
    crate::settings::BasicAuth::take_from(&mut url);
    Some(url)
}

fn is_marked_as_action(link: Node) -> bool {
    let says_so = |(name, value): (&str, &str)| match name {
        // With `data-remote`, Rails asks for a script in place of a page.
        "data-method" | "data-turbo-method" | "data-confirm" | "data-remote" | "data-turbo-confirm" | "hx-post"
        | "hx-put" | "hx-patch" | "hx-delete" => !value.trim().eq_ignore_ascii_case("get"),
        "onclick" => value.contains("confirm("),
        _ => false,
    };
    let is_words = |node: Node| node.is_visible() && node.characters().is_some_and(|text| !text.trim().is_empty());
    link.attributes().any(says_so)
        || link.is_named(pattern!(
            r"(^|[-_])(log-?out|sign-?out|delete|trash)(link|$|[-_](link|btn|button))|^submitdelete$"
        ))
        || (!link.descendants().any(is_words)
            && link.descendants().any(|icon| icon.is_named(pattern!("log-?out|sign-?out|trash|delete"))))
}

/// The type of a field that people can fill in.
pub fn field_kind(node: Node) -> Option<String> {
    match node.tag() {
        "select" | "textarea" => Some(node.tag().into()),
        "input" => match node.get("type").to_lowercase().as_str() {
            "hidden" | "submit" | "button" | "reset" | "image" => None,
            "" => Some("text".into()),
            kind => Some(kind.into()),
        },
        _ => None,
    }
}

pub fn is_button(node: Node) -> bool {
    let input_button = || field_kind(node).is_none() && !node.get("type").eq_ignore_ascii_case("hidden");
    node.tag() == "button" || node.role() == "button" || (node.tag() == "input" && input_button())
}

/// Whether a button submits its form, if it has one.
pub fn submits(button: Node) -> bool {
    matches!(
        (button.tag(), &*button.get("type").to_lowercase()),
        ("button", "" | "submit") | ("input", "submit" | "image")
    )
}

pub fn is_dialog(node: Node) -> bool {
    node.tag() == "dialog" || matches!(node.role(), "dialog" | "alertdialog") || node.get("aria-modal") == "true"
}

/// Things that are not links but may lead to a page when clicked.
pub fn navigation_items(dom: &Dom) -> impl Iterator<Item = Node<'_>> {
    dom.elements().filter(|node| node.in_top_frame() && may_navigate(*node))
}

fn may_navigate(node: Node) -> bool {
    let goes_nowhere = |href: &str| href == "#" || href.starts_with("javascript:");
    let is_link = |node: Node| node.tag() == "a" && node.attribute("href").is_some_and(|href| !goes_nowhere(href));
    let pointer = |node: Node| node.layout().is_some_and(|layout| layout.pointer);
    let declared = matches!(node.role(), "link" | "menuitem")
        || ["data-href", "routerlink", "data-route", "data-link"].into_iter().any(|name| node.has(name))
        || pattern!(r"location|navigate|pushState|router").is_match(node.get("onclick"));
    let clickable = || {
        is_button(node)
            || node.tag() == "a"
            || node.listens_for_clicks()
            || (pointer(node) && !node.parent().is_some_and(pointer))
    };
    node.is_visible()
        && (declared || (clickable() && !is_link(node) && node.is_within(is_frame_of_app)))
        && field_kind(node).is_none()
        && !matches!(node.tag(), "label" | "summary")
        && !node.is_within(|outer| {
            is_link(outer) || (is_button(outer) && outer != node) || (outer.tag() == "form" && submits(node))
        })
        && !node.descendants().any(|inner| is_link(inner) || (is_button(inner) && !is_button(node)))
}

/// The names that a fragment can point at.
pub fn anchors(dom: &Dom) -> impl Iterator<Item = &str> {
    let named = dom.tagged("a").filter_map(|link| link.attribute("name"));
    dom.elements().filter_map(|node| node.attribute("id")).chain(named)
}

/// What people call the elements of one tree.
pub struct Labels<'a> {
    by_id: HashMap<(u32, &'a str), Node<'a>>,
    by_target: HashMap<(u32, &'a str), Node<'a>>,
}

impl<'a> Labels<'a> {
    pub fn new(dom: &'a Dom) -> Self {
        let index =
            |name| dom.elements().filter_map(|node| Some(((node.data().frame, node.attribute(name)?), node))).collect();
        Self { by_id: index("id"), by_target: index("for") }
    }

    /// An element by its selector, and in words such as `button “Save”`.
    pub fn target(&self, node: Node<'a>, css: String) -> crate::model::Target {
        let label = self.of(node);
        let name = crate::text::shorten(if label.is_empty() { node.get("name") } else { &label }, 50);
        let description = Some(format!("{} “{name}”", if node.tag() == "a" { "link" } else { node.tag() }));
        crate::model::Locator { css: Some(css), description, ..Default::default() }.into()
    }

    pub fn of(&self, node: Node<'a>) -> String {
        let frame = node.data().frame;
        let attribute = |name| squeeze(node.get(name));
        let referenced = || {
            let parts = node.get("aria-labelledby").split_whitespace().filter_map(|id| self.by_id.get(&(frame, id)));
            parts.map(|part| part.all_text()).collect::<Vec<_>>().join(" ")
        };
        let label = || {
            let tied = self.by_target.get(&(frame, node.get("id"))).copied();
            tied.or_else(|| node.lineage().find(|outer| outer.tag() == "label")).map(Node::all_text).unwrap_or_default()
        };
        let heading = || node.descendants().find(|inner| inner.is_heading()).map(Node::all_text).unwrap_or_default();
        let picture = || squeeze(node.descendants().find_map(|inner| inner.attribute("alt")).unwrap_or_default());
        let (aria, title) = (|| attribute("aria-label"), || attribute("title"));
        let sources: &[&dyn Fn() -> String] = if field_kind(node).is_some() {
            &[&referenced, &aria, &label, &|| attribute("placeholder"), &title]
        } else if is_dialog(node) {
            &[&referenced, &aria, &heading]
        } else if matches!(node.tag(), "iframe" | "frame") {
            &[&title]
        } else {
            &[&|| node.all_text(), &|| attribute("value"), &aria, &referenced, &picture, &|| attribute("alt"), &title]
        };
        shorten(&sources.iter().map(|source| source()).find(|text| !text.is_empty()).unwrap_or_default(), LONGEST_LABEL)
    }

    fn form_of(&self, control: Node<'a>) -> Option<Node<'a>> {
        match control.attribute("form") {
            Some(id) => self.by_id.get(&(control.data().frame, id)).copied(),
            None => control.lineage().take_while(|node| node.is_element()).find(|node| node.tag() == "form"),
        }
    }
}
