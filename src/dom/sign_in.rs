//! Recognises a sign-in form by its shape.

use url::{Position, Url};

use super::content::{Content, Kind, is_overlay};
use super::elements::{field_kind, is_button};
use super::{Dom, Node};
use crate::phrases;
use crate::scope::actions::{is_action_label, signs_out};
use crate::text::{decode_percent, pattern};

/// Whether the address is that of a sign-in page.
pub fn is_sign_in_address(url: &Url) -> bool {
    let route = url.fragment().and_then(|fragment| fragment.split('?').next()).unwrap_or_default();
    let host = url.host_str().unwrap_or_default();
    let commands = url.query_pairs().filter(|(_, value)| !value.contains('/')).map(|(_, value)| format!("/{value}"));
    let place = format!("{}/{route}{}", &url[Position::BeforePath..Position::AfterPath], commands.collect::<String>());
    let name = pattern!(
        r"(^|[^a-z])((user|wp)?(log|sign)[-_]?(in|on)|sessions?/new|sso|authorize|authenticate|anmelden|anmeldung|connexion|iniciar-sesion|acceso|entrar|accedi|inloggen|ログイン)([^a-z]|$)|/auth/*$"
    );
    let federated = url.query_pairs().any(|(key, _)| matches!(&*key, "response_type" | "SAMLRequest"));
    federated || name.is_match(&decode_percent(&place)) || pattern!(r"^(login|signin|sso|auth)\.").is_match(host)
}

/// Whether what the page mainly offers is to sign in: not to sign up, change a password or read an article.
pub fn asks_to_sign_in(dom: &Dom) -> bool {
    has_sign_in_field(dom) && content_asks_to_sign_in(dom, &Content::of(dom))
}

/// As [`asks_to_sign_in`], for a caller that has the page's content.
pub fn content_asks_to_sign_in(dom: &Dom, content: &Content) -> bool {
    let mut dialogs = dom.elements().filter(|node| node.is_visible() && is_overlay(*node));
    has_sign_in_field(dom)
        && (is_sign_in_form(dom, content)
            || dialogs.any(|dialog| is_sign_in_form(dom, &Content::within(dialog, |_| false))))
}

fn has_sign_in_field(dom: &Dom) -> bool {
    dom.elements().any(|node| node.tag() == "input" && (is_password(node) || names_user(node)))
}

fn is_sign_in_form(dom: &Dom, content: &Content) -> bool {
    let mut passwords =
        content.fields().filter(|field| is_password(*field) && field.get("autocomplete") != "new-password");
    let Some(password) = passwords.next() else { return asks_who_first(content) };
    let form = password.lineage().find(|node| node.tag() == "form").unwrap_or(content.root);
    let typed: Vec<_> = content.fields().filter(|field| form.contains(*field) && is_typed_into(*field)).collect();
    let buttons = content.elements.iter().filter(|node| form.contains(**node) && is_button(**node));
    let labels: Vec<_> = buttons.map(|button| format!("{}{}", button.text(), button.get("value"))).collect();
    let heading = content.of_kind(Kind::Heading).filter(|heading| heading.element.index < password.index).last();

    // A box for signing in may stand beside a page's own content.
    let is_beside = |link: Node| {
        link.rect()
            .zip(form.rect())
            .is_some_and(|(link, form)| (link.right() <= form.x || link.x >= form.right()) && link.y < form.bottom())
    };
    let says = |phrase: &regex::Regex| labels.iter().chain(heading.map(|h| &h.text)).any(|text| phrase.is_match(text));

    // Fields side by side, above text of the page's own, are a bar for members on a public page.
    let row_of = |field: Node| field.rect().map(|rect| rect.y as i32);
    let is_bar = typed.iter().filter(|field| row_of(**field) == row_of(password)).count() > 1 && content.amount() > 150;
    typed.iter().filter(|field| is_password(**field)).count() == 1
        && !is_bar
        && typed.len() <= 3
        && content.amount() < 1200
        && content
            .of_kind(Kind::Row)
            .filter(|row| !form.contains(row.element) && row.element.tag() == "td" && !row.element.contains(form))
            .count()
            < 6
        && content.elements.iter().filter(|link| link.tag() == "a" && is_beside(**link)).count() < 3
        && !labels.iter().any(|label| is_action_label(label) && typed.len() == 1)
        && (says(phrases::sign_in())
            || (typed.len() <= 2 && !says(phrases::other_password_form()) && sign_out_control(dom).is_none()))
}

/// The first of several steps: one field for a name, and words about signing in.
fn asks_who_first(content: &Content) -> bool {
    let typed: Vec<_> = content.fields().filter(|field| is_typed_into(*field)).collect();
    let [field] = typed[..] else { return false };
    let buttons = || content.elements.iter().filter(|node| is_button(**node)).map(|button| button.label());
    let signs_in = |text: &str| phrases::sign_in().is_match(text) || pattern!(r"\bsso\b|^continue with").is_match(text);
    let says_so = content.of_kind(Kind::Heading).any(|heading| signs_in(&heading.text))
        || buttons().any(|label| signs_in(&label));
    names_user(field)
        && content.is_short()
        && says_so
        && !buttons().any(|label| phrases::other_password_form().is_match(&label))
}

fn names_user(field: Node) -> bool {
    field.get("type") == "email" || field.get("autocomplete").contains("username")
}

/// A link, button or form for signing out, shown or tucked into a menu.
pub fn sign_out_control(dom: &Dom) -> Option<Node<'_>> {
    let leads_out = |address: Option<Url>| {
        address.is_some_and(|url| {
            pattern!(r"(^|[/=])(log|sign)[-_]?(out|off)($|[/?&.#])").is_match(&url[Position::BeforePath..])
        })
    };
    dom.elements().find(|node| match node.tag() {
        "form" => leads_out(node.address("action")),
        "a" if node.get("href").contains("out") && leads_out(node.address("href")) => true,
        tag => (tag == "a" || is_button(*node) || node.role() == "menuitem") && signs_out(&node.label()),
    })
}

/// The links and buttons that say "Sign in" and little else, or lead to a sign-in page without saying more.
pub fn sign_in_controls(dom: &Dom) -> impl Iterator<Item = Node<'_>> {
    dom.elements().filter(|node| (node.tag() == "a" || is_button(*node)) && node.in_top_frame()).filter(|node| {
        let label = node.label();
        let says_so = phrases::sign_in()
            .find(&label)
            .is_some_and(|found| label.chars().count() <= found.as_str().chars().count() + 20);
        let address = || node.address("href").filter(|url| url.fragment().is_none_or(|route| route.starts_with('/')));
        let leads_there = || {
            label.split_whitespace().count() <= 2
                && address().is_some_and(|url| is_sign_in_address(&url) && !is_sign_in_address(dom.url()))
        };
        // A button in a form sends the form, and a row may be about sign-ins.
        let is_about = |outer: Node| {
            outer.tag() == "tr"
                || (outer.tag() == "form" && node.tag() != "a" && outer.descendants().any(is_typed_into))
        };
        (says_so || leads_there()) && !node.is_within(is_about)
    })
}

pub fn is_password(field: Node) -> bool {
    field.get("type").eq_ignore_ascii_case("password")
}

/// Whether a field takes a line of text.
pub fn is_typed_into(field: Node) -> bool {
    field_kind(field).is_some_and(|kind| matches!(&*kind, "text" | "email" | "tel" | "password" | "number"))
}
