//! A step that ends in a colon, and goes on in the list under it.

use super::list_item;
use crate::plain::grammar::{self, Quotes};
use crate::text::pattern;

/// Rewrites each such step and its items as whole steps.
pub fn complete(mut lines: Vec<(String, String)>) -> Vec<(String, String)> {
    let mut at = 0;
    while let Some((_, line)) = lines.get(at) {
        let step = list_item(line).unwrap_or(line.trim());
        let marker = line[..line.len() - step.len()].to_owned();
        let items: Vec<_> = lines[at + 1..].iter().map_while(|(_, next)| item_under(line, next)).collect();
        if let Some(steps) =
            step.strip_suffix(':').filter(|_| !items.is_empty()).and_then(|lead| steps_of(lead, &items))
        {
            let end = at + 1 + items.len();
            // A step for each item has its item's place.
            let places =
                lines[at + usize::from(steps.len() == items.len())..end].iter().map(|(place, _)| place.clone());
            let steps: Vec<_> = places.zip(steps).map(|(place, step)| (place, format!("{marker}{step}"))).collect();
            lines.splice(at..end, steps);
        }
        at += 1;
    }
    lines
}

fn item_under<'a>(lead: &str, line: &'a str) -> Option<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_bullet = |line| list_item(line).is_some() && !line.trim_start().starts_with(char::is_alphanumeric);
    let is_under = lead.ends_with(':') && (indent(line) > indent(lead) || (is_bullet(line) && !is_bullet(lead)));
    list_item(line).filter(|_| is_under).map(|item| item.trim_end_matches(['.', ',', ';']))
}

fn steps_of(lead: &str, items: &[&str]) -> Option<Vec<String>> {
    let each = |step: &dyn Fn(&str) -> String| Some(items.iter().copied().map(step).collect());
    let name = |item: &str| match Quotes::mask(item) {
        (quotes, masked) if quotes.occur_in(&masked) || pattern!("^(?:an?|the) ").is_match(item) => item.to_owned(),
        _ => format!("`{item}`"),
    };
    let fills = pattern!(
        r"^(?:(?:fill(?: in| out)?|complete) the (?:[a-z-]+ ){0,2}(?:form|fields)(?: with| as follows)?|enter|fill(?: in| out)?)?(?: ?(?:the following|these)(?: [a-z]+)?)?$"
    );
    let verifies =
        pattern!(r"^(?:verify|check|confirm|ensure|assert|make sure)(?: that)?(?: (?:all of )?the following)?$");
    let following =
        pattern!(r"\b(?:the following|these)(?: [a-z]+)??(?: (link|button|field|tab|column|heading)s|(?: [a-z]+s)?\b)");
    if pattern!(r"^(?:log|sign)[ -]?in\b.*\b(?:with|using|credentials)\b").is_match(lead) {
        return Some(vec![format!("Log in with {}", items.join(" and "))]);
    }
    match lead {
        "" => None,
        _ if fills.is_match(lead) => each(&|item| match item.split_once(": ") {
            Some((field, value)) if !grammar::is_expectation(item) => {
                format!("Fill {} with {}", name(field), name(value))
            }
            _ => item.into(),
        }),
        _ if verifies.is_match(lead) => each(&|item| format!("Verify {item}")),
        _ if !grammar::is_expectation(lead)
            || pattern!(r"^expected\b|\b(?:order|only|exactly|one of)\b").is_match(lead) =>
        {
            None
        }
        _ => each(&|item| match following.captures(lead) {
            Some(found) => {
                let (whole, noun) = (found.get_match(), found.get(1).map_or("", |noun| noun.as_str()));
                crate::text::squeeze(&format!(
                    "{} {} {noun} {}",
                    &lead[..whole.start()],
                    name(item),
                    &lead[whole.end()..]
                ))
            }
            None => format!("{lead} {}", name(item)),
        }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn items_become_whole_steps() {
        for (written, meant) in [
            ("1. Fill in the form:\n   - Name: Ann Lee\n2. Save", "1. Fill `Name` with `Ann Lee`\n2. Save"),
            (
                "Verify the menu contains:\n- Home\n- `Help`",
                "Verify the menu contains `Home`\nVerify the menu contains `Help`",
            ),
            ("- Check the following links are shown:\n  - A\n- Stop", "- Check `A` link are shown\n- Stop"),
            ("Verify that:\n* the URL contains a", "Verify the URL contains a"),
            ("Log in with:\n- User: a\n- Password: b", "Log in with User: a and Password: b"),
            ("Steps:\n- Click A", "Steps:\n- Click A"),
            ("Verify these are in order:\n- A\n- B", "Verify these are in order:\n- A\n- B"),
        ] {
            let lines: Vec<_> = super::super::numbered(written, None).into_iter().map(|(_, line)| line).collect();
            assert_eq!(lines.join("\n"), meant);
        }
    }
}
