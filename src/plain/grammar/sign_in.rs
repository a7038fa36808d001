//! "Log in as A with the password B", whose parts are told by their roles and not by their order.

use super::template::Phrase;
use super::words::{Word, literal};
use super::{Intent, addresses};
use crate::model::{Action, Step};

const LABEL: &str = "[THE] (valid | invalid | wrong | incorrect | correct | test | bad | admin !(!(password | credentials)))* (USER_LABEL | PASSWORD_LABEL) [: | =]";
/// All that may stand between the values.
const GLUE: &str = "as | with | using | and | for | via | , | ; | : | / | - | ⟨ | ⟩ | above | below | by (entering | providing | typing)
    | (THE | following | valid | correct | test | provided | given | registered | existing | regular | standard | default | admin | login)* (credentials | details | account)
    | THE (valid | test | registered | existing | regular | standard | default)+ (user | customer)";

pub fn read(words: &[Word]) -> Option<Vec<Intent>> {
    let by_form = "(TYPE | use~ | submit~ | FILL) {(THE | valid | correct | test | login)* (credentials | username and password) ...} AND (SIGN_IN | submit [the form] | CLICK [on] [the] (SIGN_IN | \"login | SIGN_IN BUTTON))";
    let mut rest = words.after("SIGN_IN").or(words.fit(by_form).map(|[rest]| rest))?;
    let (mut address, mut values) = (None, vec![]);
    while let [word, others @ ..] = rest {
        // Where it is adds nothing, unless that is an address.
        let site = "{(!(as | with | using | and | , | : | ⟨ | then) .)+} {...}";
        let follows_into =
            words[..words.len() - rest.len()].ends("SIGN_IN") && words.has("into") && !rest.begins("GLUE_WORD");
        let is_first = values.is_empty() && (follows_into || rest.begins("to | into | on | at | via | through | from"));
        if let Some([place, after]) =
            rest.fit(site).filter(|_| is_first || rest.begins("(at | on) ... (PAGE | form) | at"))
        {
            address = address.or(place.iter().find_map(|word| addresses::address(std::slice::from_ref(word))));
            rest = after;
        } else if let Some([value, label, after]) =
            rest.fit("{!GLUE_WORD .} (as | for) {THE (USER_LABEL | PASSWORD_LABEL)} {| (and | ,) ...}")
        {
            values.push((literal(value), label.has("PASSWORD_LABEL")));
            rest = after;
        } else if let Some(after) = rest.after(LABEL).filter(|after| after.begins("!GLUE_WORD .")) {
            values.push((literal(&after[..1]), rest[..rest.len() - after.len()].has("PASSWORD_LABEL")));
            rest = &after[1..];
        } else if let Some(after) = rest.after(GLUE).or(rest.after("[THE] (username | email) and password")) {
            rest = after;
        } else if let Some([name, after]) = rest.fit("THE {PLAIN | QUOTE} [user | account] {| GLUE_WORD ...}") {
            // "As the admin (root / pw)" has the name again.
            values.extend(
                Some((literal(name), false))
                    .filter(|_| !after.begins("⟨ . / | ⟨ USER_LABEL | (with | using) [THE] USER_LABEL")),
            );
            rest = after;
        } else if values.len() < 2 && !rest.begins("SMALL | ORDER . | wrong | invalid | incorrect | PASSWORD_LABEL")
            || others.is_empty() && values.len() == 1 && !word.is_lower()
        {
            match word.key.split_once('/').filter(|_| values.is_empty() && word.quoted.is_none()) {
                Some(_) => values.extend(literal(&rest[..1]).splitn(2, '/').map(|part| (part.to_owned(), false))),
                None => values.push((literal(&rest[..1]), false)),
            }
            rest = others;
        } else {
            return None;
        }
    }
    values.sort_by_key(|(_, is_password)| *is_password);
    let is_introduced = words.has("as | with | using | : | ⟨ | credentials");
    let (user, password) = match &values[..] {
        [] => (None, None),
        [(password, true)] => (None, Some(password.clone())),
        [(user, false)] if is_introduced => (Some(user.clone()), None),
        [(user, false), (password, _)] if is_introduced => (Some(user.clone()), Some(password.clone())),
        _ => return None,
    };
    // "Log in with Google" is a button, and "log in as ann and submit" two clauses.
    if password.is_none() && user.is_some() && !words.has("as | USER_LABEL")
        || words.ends("and (ORDER | submit)") && !words.begins("TYPE | use~ | submit~ | FILL")
    {
        return None;
    }
    let going = address.map(|address| Intent::Do(Step::new(Action::Navigate, None, Some(&address))));
    Some(going.into_iter().chain([Intent::SignIn { user, password }]).collect())
}
