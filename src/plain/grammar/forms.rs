//! Sentences about fields and forms.

use super::{Intent, Kind, Quotes, Thing, parts};
use crate::model::{Action, Step};
use crate::text::pattern;

const TYPE: &str = r"(?:enter|type(?: in)?|input|write|put|insert|paste|key in|provide|supply|fill(?: in| out)?)";

pub fn read(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    let searching = pattern!(
        r"^(?:search(?: (?:the )?(?:site|page|[a-z]+s))? for|look up|(?:do|perform|run) a search for|search) (?:the (?:term|word|keyword|text|phrase) )?(.+?)(?: (?:in|using|with|via|from) (.+ (?:box|bar|field|input)(?: (?:at|in|on|above|below) the .+)?))?$"
    );
    if let Some([term, field]) = parts(searching, text) {
        let field = if field.is_empty() {
            Thing::known_as(Some(Kind::Field), &["search"])
        } else {
            Thing::read(quotes, field)?
        };
        let enter = Intent::Do(Step::new(Action::PressKey, None, Some("Enter")));
        return Some(vec![Intent::Set(field, value(quotes, term, "")?), enter]);
    }
    let submitting =
        pattern!(r"^(?:submit|send)(?: it| (?:the |this )?(?:[a-z-]+ ){0,2}form)?$|^submit (?:the |your )?[a-z]+$");
    if submitting.is_match(text) {
        return Some(vec![Intent::Submit]);
    }
    [uploading, ticking, choosing, filling].iter().find_map(|rule| rule(quotes, text)).map(|intent| vec![intent])
}

/// "Email: ann@example.com".
pub fn labelled(quotes: &Quotes, text: &str) -> Option<Intent> {
    let [field, text] = parts(pattern!(r"^(\p{Co}|[a-z]+(?: [a-z]+){0,2})(?::| ->| →| =) (\p{Co}|\S+)$"), text)?;
    let is_other =
        pattern!(r"\b(?:expect|verif|assert|check|should|result|status|error|message|total|count|time|note|wait)")
            .is_match(field);
    Some(Intent::Set(Thing::read(quotes, field).filter(|_| !is_other)?, quotes.literal(text)))
}

/// The text to type, unless it is only described, as "a valid address" is.
fn value(quotes: &Quotes, phrase: &str, field: &str) -> Option<String> {
    let introduced = pattern!(
        r"^(?:the|an?|my|your) (?:[a-z-]+ ){1,3}?(\p{Co}|[^a-z ].*|\S*[@\d]\S*)$|^(?:the )?(?:text|value|word|term|string) (.+)$"
    );
    let phrase = parts(introduced, phrase).map_or(phrase.into(), |found: [_; 2]| found.concat());
    // "Enter username ann in the username field".
    let repeated = phrase.split_once(' ').filter(|(noun, _)| {
        noun.len() > 3 && noun.starts_with(char::is_lowercase) && field.to_lowercase().contains(noun)
    });
    let phrase = repeated.map_or(&*phrase, |(_, rest)| rest);
    let vague = pattern!(
        r"^(?:an?|the|any|some|your|my|their|its|another|valid|invalid|random|wrong|incorrect|correct|fake|dummy|unique|new|today's|\d+ (?:characters|digits|words)|test data|something|anything|nothing|credentials|details|all)\b(?: |$)"
    );
    let is_plain = !quotes.occur_in(phrase) && (!vague.is_match(phrase) || phrase.starts_with(char::is_uppercase));
    (quotes.inside(phrase).is_some() || is_plain).then(|| quotes.literal(phrase))
}

fn filling(quotes: &Quotes, text: &str) -> Option<Intent> {
    let set = |field: &str, text: &str| Some(Intent::Set(Thing::read(quotes, field)?, value(quotes, text, field)?));
    let clearing = pattern!(
        r"^(?:(?:clear|empty|erase|blank)(?: out)?(?: the (?:text|contents?|value) (?:in|of|from))? (.+)|leave (.+) (?:empty|blank))$"
    );
    if let Some(field) = parts::<2>(clearing, text) {
        let field = Thing::read(quotes, &field.concat())?;
        // "Clear the cart" is about something else.
        let is_field = field.may_be(&[Kind::Field])
            || field.is_the_last_one()
            || pattern!("^leave").is_match(text)
            || quotes.occur_in(text);
        return is_field.then_some(Intent::On(Action::Clear, field, None));
    }
    let field_first = [
        pattern!(
            r"^(?:fill(?: in| out| up)?|populate|complete|replace|overwrite|update) (?:the (?:text|value|contents?) (?:in|of) )?(.+?)(?: in)? (?:with|using):? (.+)$"
        ),
        pattern!(r"^(?:set|change|update|edit) (?:the value of )?(.+?) (?:to|as|=) (.+)$"),
        pattern!(&format!(r"^(?:in|into|for|as|under) (.+?),? (?:{TYPE}|use):? (.+)$")),
        pattern!(&format!(r"^{TYPE} (?:in|into) (.+?)(?::|,| the (?:text|value)) (.+)$")),
    ];
    if let Some([field, text]) = field_first.iter().find_map(|pattern| parts(pattern, text)) {
        return set(field, text).filter(|_| !pattern!(r"\bform$").is_match(field));
    }
    let [verb, rest] = parts(pattern!(&format!(r"^({TYPE}|use|add):? (.+)$")), text)?;
    // The last "into" is the joint: a text may have the word too, but a field's name hardly does.
    let joints = [
        pattern!(r"^(.+) (?:into|in to|inside) (.+)$"),
        pattern!(r"^(.+?) (?:in|on|to|as|for) (the .+|\p{Co}.*)$"),
        pattern!(r"^(.+) (?:in|as|for) (.+)$"),
    ];
    if let Some([text, field]) = joints.iter().find_map(|joint| parts(joint, rest)) {
        let names_field = Thing::read(quotes, field)?.may_be(&[Kind::Field]);
        let as_field = verb.eq_ignore_ascii_case("use") && !rest.contains(" to ") && !rest.contains(" in ");
        // "Put X in the basket" and "add X to the list" type nothing.
        if pattern!("^(?:use|add|put)$").is_match(verb) && !names_field && !as_field {
            return None;
        }
        let is_field_first =
            pattern!(r"^(?:the )?(?:user ?name|e-?mail|password|name|title)$").is_match(text) && rest.contains(" as ");
        return if is_field_first { set(text, field) } else { set(field, text) };
    }
    if pattern!("^(?:use|add|put|provide|supply)$").is_match(verb) {
        return None;
    }
    let side_by_side = pattern!(
        r"^(?:(?:the|an?|your|my|their) )?(?:([a-z][a-z -]*?):? (\p{Co})|(user ?name|e-?mail(?: address)?|password|(?:first |last |full )?name|phone(?: number)?|title):? (.+))$"
    );
    match parts::<4>(side_by_side, rest) {
        Some(["text" | "value" | "word", text, ..]) => Some(Intent::Set(Thing::the_last_one(), quotes.literal(text))),
        Some([field, text, "", ""] | ["", "", field, text]) => set(field, text),
        _ => Some(Intent::Set(
            Thing::the_last_one(),
            value(quotes, rest, "").filter(|_| !pattern!("^fill").is_match(verb))?,
        )),
    }
}

fn ticking(quotes: &Quotes, text: &str) -> Option<Intent> {
    let verbs = pattern!(
        r"^(?:(un-?check|un-?tick|de-?select|unselect|disable|(?:turn|switch|toggle) off)|(check|tick|enable|(?:turn|switch|toggle) on))(?: off)? (.+)$"
    );
    let [off, on, phrase] = parts(verbs, text)?;
    let thing = Thing::read(quotes, phrase)?;
    // "Check the price" asks for a look.
    let is_box =
        thing.may_be(&[Kind::Checkbox, Kind::Option]) || pattern!(r"\bbox\b|^(?:the )?\p{Co}$").is_match(phrase);
    let is_name = phrase.starts_with(char::is_uppercase) && phrase.split(' ').count() <= 4;
    (!on.eq_ignore_ascii_case("check") || is_box || is_name).then_some(Intent::On(
        if off.is_empty() { Action::Check } else { Action::Uncheck },
        thing,
        None,
    ))
}

fn choosing(quotes: &Quotes, text: &str) -> Option<Intent> {
    let [phrase] = parts(pattern!(r"^(?:select|choose|pick):? (.+)$"), text)?;
    let Some([option, from]) = parts(pattern!(r"^(.+) (?:from|in|as|for|under|on) (.+)$"), phrase) else {
        return Some(Intent::Choose { option: Thing::read(quotes, phrase)?, from: None });
    };
    Some(Intent::Choose { option: Thing::read(quotes, option)?, from: Some(Thing::read(quotes, from)?) })
}

fn uploading(quotes: &Quotes, text: &str) -> Option<Intent> {
    let upload = pattern!(
        r"^(upload|attach|select|choose) (?:the |a )?(?:(?:file|document|image|photo) )?(\S+)( file)?(?: from (?:the )?(\S+)(?: folder| directory)?)?(?: (?:to|in|into|using|via|with|through|as|for) (.+))?$"
    );
    let [verb, file, called_file, folder, field] = parts(upload, text)?;
    let file = quotes.literal(file);
    let is_meant = pattern!("^(?:upload|attach)").is_match(verb) || (!called_file.is_empty() && !folder.is_empty());
    if !is_meant || !pattern!(r"\.[a-z0-9]{1,5}$").is_match(&file) {
        return None;
    }
    let path = std::path::Path::new(&quotes.literal(folder)).join(file).display().to_string();
    let field = if field.is_empty() { Thing::the_last_one() } else { Thing::read(quotes, field)? };
    Some(Intent::On(Action::Upload, field, Some(path)))
}
