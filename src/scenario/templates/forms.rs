//! Required, invalid, boundary and valid input, from each form's own constraints, and a wrong sign-in.

use super::controls::is_risky;
use super::{Kind, Page, Proposal, values};
use crate::dom::Node;
use crate::dom::elements::{field_kind, is_button, submits};
use crate::dom::sign_in::{asks_to_sign_in, is_password, is_typed_into};
use crate::model::{Action, Category, Check, Scenario};
use crate::text::pattern;

/// A form that can be filled in and sent.
struct Form<'a> {
    page: &'a Page<'a>,
    name: String,
    /// The fields that a user can reach.
    fields: Vec<Node<'a>>,
    /// Without one, Enter sends it.
    submit: Option<Node<'a>>,
    /// Whether it holds someone's data or a password, which fake data must never replace.
    read_only: bool,
}

pub(super) fn propose<'a>(page: &'a Page<'a>) -> Vec<Proposal> {
    let dom = &page.rendered.dom;
    let mut proposals = vec![];
    for element in dom.elements().filter(|node| node.tag() == "form") {
        let Some(form) = Form::of(page, element) else { continue };
        let mut names: Vec<_> = form
            .fields
            .iter()
            .map(|field| format!("{} {}", field.get("type"), pattern!(r"\d+").replace_all(field.get("name"), "")))
            .collect();
        names.dedup();
        let signs_in = form.fields.iter().any(|field| is_password(*field)) && asks_to_sign_in(dom);
        let scenarios = if signs_in { form.wrong_sign_in().into_iter().collect() } else { form.scenarios() };
        let key = |number| format!("{number} {} {} {}", element.get("method"), form.name, names.join(","));
        proposals.extend(scenarios.into_iter().enumerate().map(|(number, scenario)| Proposal {
            kind: if signs_in { Kind::SignIn } else { Kind::Form },
            key: key(number),
            scenario,
        }));
    }
    proposals
}

fn is_required(field: Node) -> bool {
    field.has("required") || field.get("aria-required") == "true"
}

fn is_filled(field: Node) -> bool {
    field.has("checked")
        || (field.tag() == "textarea" && field.children().next().is_some())
        || (field.has("value") && !is_box(field))
}

fn is_box(field: Node) -> bool {
    matches!(field.get("type"), "checkbox" | "radio")
}

impl<'a> Form<'a> {
    fn of(page: &'a Page<'a>, element: Node<'a>) -> Option<Self> {
        let usable = |node: &Node| {
            node.is_visible() && !node.has("disabled") && !node.has("readonly") && node.get("tabindex") != "-1"
        };
        let fields: Vec<_> = element.descendants().filter(|node| field_kind(*node).is_some() && usable(node)).collect();
        let submit = element.descendants().find(|node| node.is_visible() && is_button(*node) && submits(*node));
        let label = submit.map(|button| page.labels.of(button)).unwrap_or_default();
        let pays = fields.iter().any(|field| {
            field.get("autocomplete").starts_with("cc-") || pattern!("card|cv[cv]|iban").is_match(field.get("name"))
        });
        let typed: Vec<_> = fields.iter().filter(|field| !is_box(**field) && field.tag() != "select").collect();
        if typed.is_empty() || is_risky(&label) || pays || (submit.is_none() && typed.len() > 1) {
            return None;
        }
        let name = format!("“{}”", if label.is_empty() { page.labels.of(*typed[0]) } else { label });
        let read_only = typed.iter().any(|field| is_filled(**field) || is_password(**field));
        Some(Self { page, name, fields, submit, read_only })
    }

    fn scenarios(&self) -> Vec<Scenario> {
        let fine = |scenario: Scenario| scenario.expect(Check::NoExceptions, None).expect(Check::No5xx, None);
        let taken = |what: &str, odd| {
            Some(fine(self.filled(Category::Forms, format!("takes {what}"), odd)?.expect(Check::Reacts, None)))
        };
        let refused = |category, what: &str, field, value: String| {
            Some(fine(
                self.filled(category, format!("refuses {what}"), Some((field, value)))?
                    .expect(Check::Rejected, Some(&self.page.target(field))),
            ))
        };
        let fields = || self.fields.iter().copied();
        let required = fields().find(|field| {
            is_required(*field) && (is_typed_into(*field) || field.tag() == "textarea" || field.get("type") == "search")
        });
        [
            taken("valid input", None),
            required.and_then(|field| refused(Category::Forms, "an empty required field", field, String::new())),
            fields()
                .find_map(|field| Some((field, values::invalid(field)?)))
                .and_then(|(field, (value, what))| refused(Category::ErrorHandling, what, field, value)),
            fields()
                .find_map(|field| Some((field, values::boundary(field)?)))
                .and_then(|odd| taken("the most that it allows", Some(odd))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn wrong_sign_in(&self) -> Option<Scenario> {
        let scenario = self.filled(Category::Auth, "refuses a made-up user".into(), None)?;
        let checks = [Check::NotSignedIn, Check::NoExceptions, Check::No5xx];
        Some(Scenario {
            anonymous: true,
            ..checks.into_iter().fold(scenario, |scenario, check| scenario.expect(check, None))
        })
    }

    /// Fills in what is empty, gives one field the `odd` value, and sends the form. `None` if a required field defeats us.
    fn filled(&self, category: Category, does: String, odd: Option<(Node<'a>, String)>) -> Option<Scenario> {
        let mut scenario = self.page.scenario(category, format!("The form {} {does}", self.name));
        let fills_optional = self.fields.len() <= 6;
        let mut last = None;
        for &field in &self.fields {
            let (target, is_choice) = (self.page.target(field), is_box(field) || field.tag() == "select");
            let own = odd.as_ref().filter(|(odd, _)| *odd == field).map(|(_, value)| value.clone());
            let wanted = own.is_some() || (!is_filled(field) && (is_required(field) || (fills_optional && !is_choice)));
            last = if is_choice { last } else { Some(target.clone()) };
            if !wanted {
                continue;
            }
            scenario = match own.or_else(|| values::valid(field, &self.page.labels.of(field))) {
                _ if is_box(field) => scenario.then(Action::Check, Some(&target), None),
                Some(value) => {
                    scenario.then(if is_choice { Action::Select } else { Action::Fill }, Some(&target), Some(&value))
                }
                None if is_required(field) => return None,
                None => scenario,
            };
        }
        scenario.read_only = self.read_only;
        Some(match self.submit {
            Some(button) => scenario.then(Action::Click, Some(&self.page.target(button)), None),
            None => {
                // Such a field often acts as it is typed into, and leaves Enter nothing to do.
                scenario.tags.push(super::MAY_IDLE.into());
                scenario.then(Action::PressKey, last.as_ref(), Some("Enter"))
            }
        })
    }
}
