//! Obviously fake input that keeps to a field's own constraints, or breaks just one of them.

use crate::dom::Node;
use crate::dom::elements::field_kind;
use crate::settings::JsPattern;
use crate::text::pattern;

/// Longer text than this tests the database, not the form.
const LONGEST: usize = 5000;

fn number(field: Node, name: &str) -> Option<f64> {
    field.get(name).parse().ok().filter(|value: &f64| value.is_finite())
}

fn fits_pattern(field: Node, text: &str) -> bool {
    // Our patterns ignore case, and a field's does not.
    let pattern = field.attribute("pattern").and_then(|source| format!("^(?-i:{source})$").parse::<JsPattern>().ok());
    pattern.is_none_or(|pattern| pattern.matches(text))
}

/// `None` if we cannot think of one.
pub fn valid(field: Node, label: &str) -> Option<String> {
    let kind = field_kind(field)?;
    let bound = || [field.get("min"), field.get("max")].into_iter().find(|bound| !bound.is_empty());
    let fixed = match &*kind {
        "select" => {
            let mut options = field.descendants().filter(|option| option.tag() == "option" && !option.has("disabled"));
            let value = |option: Node| {
                option.attribute("value").map_or_else(
                    || option.descendants().filter_map(Node::characters).collect::<String>().trim().into(),
                    str::to_owned,
                )
            };
            return options.find_map(|option| Some(value(option)).filter(|value| !value.is_empty()));
        }
        "number" | "range" => bound().unwrap_or("1"),
        "date" => bound().unwrap_or("2030-01-02"),
        "time" => bound().unwrap_or("12:00"),
        "datetime-local" => bound().unwrap_or("2030-01-02T12:00"),
        "month" => bound().unwrap_or("2030-01"),
        "week" => bound().unwrap_or("2030-W02"),
        "color" => "#123456",
        "file" => return None,
        _ => "",
    };
    if !fixed.is_empty() {
        return Some(fixed.into());
    }
    let about = format!("{kind} {} {} {label}", field.get("name"), field.get("autocomplete"));
    let likely = [
        ("mail", "tester@example.invalid"),
        ("url|website", "https://example.invalid/"),
        ("tel|phone", "2025550100"),
        ("password", "Tester-fake-9x!"),
        ("zip|postal|postcode", "00000"),
        ("user|slug|login", "testerfake"),
    ];
    let first = likely
        .into_iter()
        .find(|(hint, _)| hint.split('|').any(|word| about.to_lowercase().contains(word)))
        .map_or("Tester fake", |(_, value)| value);
    let others = [
        field.get("placeholder"),
        "testerfake",
        "TEST",
        "TST",
        "AB",
        "0000",
        "00000",
        "000000",
        "0000000000",
        "TST-0000",
        "AB-123",
        "202-555-0100",
    ];
    let (least, most) = (
        number(field, "minlength").unwrap_or(1.0) as usize,
        number(field, "maxlength").map_or(LONGEST, |most| most as usize),
    );
    let sized = |text: &str| {
        let padding = if pattern!(r"^\d+$").is_match(text) { "0" } else { "x" }
            .repeat(least.min(LONGEST).saturating_sub(text.chars().count()));
        let text = if kind == "url" { format!("{text}{padding}") } else { format!("{padding}{text}") };
        Some(text.chars().take(most).collect::<String>())
            .filter(|cut| *cut == text || !matches!(&*kind, "email" | "url"))
    };
    [first]
        .into_iter()
        .chain(others.into_iter().filter(|text| !text.is_empty() && field.has("pattern")))
        .filter_map(sized)
        .find(|text| fits_pattern(field, text))
}

/// A value that the field's markup forbids, and what is wrong with it.
pub fn invalid(field: Node) -> Option<(String, &'static str)> {
    let kind = field_kind(field)?;
    match &*kind {
        "email" => Some(("not-an-address".into(), "a bad email address")),
        "url" => Some(("not an address".into(), "a bad web address")),
        "number" => number(field, "max")
            .map(|most| most + 1.0)
            .or(number(field, "min").map(|least| least - 1.0))
            .map(|value| (value.to_string(), "a number out of range")),
        "text" | "tel" | "search" | "password" | "textarea" => {
            let short =
                number(field, "minlength").filter(|least| *least > 1.0).map(|_| ("x".into(), "too short a text"));
            short.or_else(|| {
                ["!", "tester fake"]
                    .into_iter()
                    .find(|text| !fits_pattern(field, text))
                    .map(|text| (text.into(), "a text of the wrong form"))
            })
        }
        _ => None,
    }
}

/// The most that the field allows.
pub fn boundary(field: Node) -> Option<String> {
    match &*field_kind(field)? {
        "number" | "date" if !field.has("step") => Some(field.get("max").to_owned()).filter(|most| !most.is_empty()),
        "text" | "search" | "textarea" if !field.has("pattern") => {
            let most =
                number(field, "maxlength").map(|most| most as usize).filter(|most| (1..=LONGEST).contains(most))?;
            Some("testerfake".chars().cycle().take(most).collect())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::Dom;

    #[test]
    fn values_follow_the_markup() {
        for (attributes, good, bad) in [
            ("type=email", Some("tester@example.invalid"), Some("not-an-address")),
            ("type=number min=5 max=9", Some("5"), Some("10")),
            ("minlength=14", Some("xxxTester fake"), Some("x")),
            ("maxlength=3", Some("Tes"), None),
            ("pattern='[0-9]{5}'", Some("00000"), Some("!")),
            ("pattern='[A-Z]{4}'", Some("TEST"), Some("!")),
            ("pattern='Q{7}'", None, Some("!")),
        ] {
            let dom = Dom::from_html(&format!("<input {attributes}>"), &"http://a.test/".parse().unwrap()).unwrap();
            let field = dom.tagged("input").next().unwrap();
            assert_eq!(
                (valid(field, "").as_deref(), invalid(field).map(|(value, _)| value).as_deref()),
                (good, bad),
                "{attributes}"
            );
        }
    }
}
