//! Cuts a sentence into its clauses, and tells what each is: an action, an expectation, a condition or a remark.

use super::nouns::{place, thing};
use super::template::Phrase;
use super::words::{Word, words};
use super::{Claim, Intent, Kind, Thing, actions, addresses, browser, claims, only, reports, sign_in};
use crate::model::{Action, Step};

const MOST_JOINTS: usize = 8;

/// Without the words that only lead from one step to the next. "After clicking X" is not such: it asks for a click.
pub fn tidy(words: &[Word]) -> &[Word] {
    let words = words.after("LEAD_IN+").filter(|rest| !rest.is_empty()).unwrap_or(words);
    words.before("TRAILER+").filter(|rest| !rest.is_empty()).unwrap_or(words)
}

/// A sentence after "Given" says how things are, and so how to make them.
pub fn premise(words: &[Word]) -> Option<Vec<Intent>> {
    let words = tidy(words.after("that").unwrap_or(words));
    let unless =
        |is_in, then| Some(vec![Intent::When { claim: Claim::SignedIn(true), holds: is_in, then: vec![then] }]);
    if words.is("PERSON BE (not SIGN_IN | SIGN_OUT | (a | an) (guest | (anonymous | unauthenticated | logged-out) (user | visitor)))") {
        return unless(true, Intent::SignOut);
    }
    if words.is("PERSON BE [already] SIGN_IN") {
        return unless(false, Intent::SignIn { user: None, password: None });
    }
    let go = |[place]: [&[Word]; 1]| addresses::go_to(place).map(|intent| vec![intent]);
    words
        .read("PERSON BE ADVERB* (on | at | in | viewing | reading | browsing | looking at) _", go)
        .or_else(|| words.read("the browser is [open] (on | at) _", go))
        .or_else(|| words.read("PERSON (have | has) _ open", go))
        .or_else(|| words.read("_ is (open | opened | loaded)", go))
        .or_else(|| words.after("PERSON BE ADVERB*").and_then(sign_in::read))
        .or_else(|| {
            words.read("_ is (filled [in] with | set to) _", |[field, value]| {
                read(&said(&[&["fill"], &["with"]], [field, value]))
            })
        })
        .or_else(|| read(words))
}

/// Some of the grammar's own words, each followed by some of the sentence's.
fn said<const N: usize>(own: &[&[&str]; N], parts: [&[Word]; N]) -> Vec<Word> {
    own.iter().zip(parts).flat_map(|(own, part)| [words(&own.join(" ")), part.to_vec()].concat()).collect()
}

/// A sentence under a heading such as "Expected result".
pub fn expectation(words: &[Word]) -> Option<Vec<Intent>> {
    let only_claims =
        |intents: &Vec<Intent>| intents.iter().all(|intent| matches!(intent, Intent::Expect(_) | Intent::Remark));
    read(words).filter(only_claims).or_else(|| expected(&said(&[&["verify"]], [tidy(words)])))
}

fn expected(words: &[Word]) -> Option<Vec<Intent>> {
    Some(claims::read(words)?.into_iter().map(Intent::Expect).collect())
}

pub fn read(words: &[Word]) -> Option<Vec<Intent>> {
    let words = tidy(words);
    if let Some(intents) = reports::read(words).or_else(|| conditional(words)) {
        return Some(intents);
    }
    if words.begins("REPORT (SUCCESS | FAILURE)") {
        return None;
    }
    // What follows a "verify" is all expectation, however many "and"s it has.
    if words.begins("[PERSON] VERIFY") && browser::waiting(order_in(words)).is_none() {
        return expected(words)
            .filter(|_| !words.is(". DATUM : ."))
            .or_else(|| joined(words))
            .or_else(|| actions::read(order_in(words)));
    }
    sign_in::read(order_in(words)).or_else(|| placed(words)).or_else(|| joined(words)).or_else(|| single(words))
}

/// "The user clicks X" and "start by clicking X" from their verb on.
fn order_in(words: &[Word]) -> &[Word] {
    let words = words.after("DOER").unwrap_or(words);
    words.before("ACTION_TRAILER+").filter(|_| !words.is("CLICK (!QUOTE !THE .)+ again")).unwrap_or(words)
}

fn single(words: &[Word]) -> Option<Vec<Intent>> {
    let words = tidy(words);
    let order = order_in(words);
    // "Search results are shown" and "Saved is shown" begin with a name.
    let is_statement = order.begins(". !(for | THE | to | on) [!, !QUOTE .] [!, !QUOTE .] [!, !QUOTE .] (is | are | should | must | appear% | contains | shows)")
        && !order.begins("(CLICK | TYPE | FILL) !(CONTROL | INPUT) | ... (that | which)")
        || order.begins(". (is | are | should | must) | (view | return | get | open) !(!(that | :))")
        || words.begins("!DOER (clicking | pressing | selecting | searching | typing | entering | opening)");
    if is_statement || words.begins("[PERSON] VERIFY") && !words.begins("[PERSON] wait%") {
        return expected(words).or_else(|| actions::read(order).filter(|_| !is_statement));
    }
    // An order that we cannot read must not pass as a claim that its words are on the page.
    let is_order = order.begins("ORDER") && !words.begins("PERSON (SEE | ARRIVE)");
    (sign_in::read(order).or_else(|| actions::read(order)).or_else(|| passive(words)))
        .or_else(|| expected(words).filter(|_| !is_order || words.ends("BE ADVERB* (SEEN | GONE)")))
}

fn passive(words: &[Word]) -> Option<Vec<Intent>> {
    let order = |order: Vec<Word>| actions::read(&order);
    words
        .read("_ (is | are | has been | gets) (clicked | pressed | tapped) [on]", |part| {
            order(said(&[&["click"]], part))
        })
        .or_else(|| {
            words.read("_ (is | has been | gets) (entered | typed) _", |parts| order(said(&[&["enter"], &[]], parts)))
        })
        .or_else(|| words.is("[the] PLAIN* form (is | has been) submitted").then(|| vec![Intent::Submit]))
        .or_else(|| words.is("WHOLE (is | has been) (reloaded | refreshed)").then(|| order(self::words("reload")))?)
}

/// "In the sidebar, click X".
fn placed(words: &[Word]) -> Option<Vec<Intent>> {
    let shape = "(back | still | while)* {(IN | BESIDE | for | as | using) . ...} (, | !(!([PERSON] (CLICK | SELECT | TYPE | FILL | open | VERIFY) .))) _";
    words.read(shape, |[phrase, rest]| {
        let noun = phrase.after("as | using").or(phrase.after("IN | BESIDE | for"))?;
        let region = place(phrase).or_else(|| thing(noun)).filter(|_| !phrase.has(","))?;
        let mut intents =
            rest.after("use !(!(QUOTE !.))").map_or_else(|| read(rest), |text| read(&said(&[&["enter"]], [text])))?;
        // An action is on whichever page is there.
        let is_page = noun.is(
            "... (PAGE | HOME | dashboard | index) [ORIGIN] | THE (FORM | SECTION | MENU | LIST | DROPDOWN) ORIGIN",
        );
        let are_claims = matches!(intents.first()?, Intent::Expect(_));
        for intent in intents
            .iter_mut()
            .enumerate()
            .take_while(|(at, it)| *at == 0 || are_claims && matches!(it, Intent::Expect(_)))
        {
            match intent.1 {
                Intent::Expect(claim) => claims::put_in(claim, &region).or(is_page.then_some(()))?,
                _ if is_page || region.is_the_last_one() => {}
                Intent::Set(field, _) if field.is_the_last_one() || noun.ends("INPUT") => *field = thing(noun)?,
                Intent::Choose { from: from @ None, .. } if !phrase.begins("BESIDE") => *from = thing(noun),
                Intent::On(_, it, _) | Intent::Set(it, _) | Intent::GoTo(it) | Intent::Locate(it) => {
                    *it = it.inside(&region)
                }
                Intent::Choose { option, from } => {
                    let it = from.as_mut().unwrap_or(option);
                    *it = it.inside(&region);
                }
                _ => {}
            }
        }
        Some(intents)
    })
}

/// "Type this and press that", and "enter this here and that there".
fn joined(words: &[Word]) -> Option<Vec<Intent>> {
    if let Some([first, key]) = words.fit("_ [,] (followed by | and (finish | confirm | submit) with) {[the] . [key]}")
    {
        return Some([read(first)?, vec![browser::key(&said(&[&["press"]], [key]))?]].concat());
    }
    // "Find and click X".
    if let Some(rest) = words.after("FIND and").filter(|rest| rest.begins("CLICK | SELECT | open")) {
        return read(rest);
    }
    let cuts = words.fits("_ AND {!(and | then) . ...}");
    cuts.iter().filter(|_| cuts.len() <= MOST_JOINTS).find_map(|&[left, right]| {
        // In "click Save and continue", all may be the name.
        if order_in(left).begins("CLICK") && left.last()?.is_capital && right.is("COMMIT | close")
            || order_in(left).begins("submit~ ... with")
            || left.has("both") && !left.has("both ... fields") && !left.has("both ... and")
        {
            return None;
        }
        let mut first = reports::read(left).or_else(|| single(left))?;
        let names_its_field = matches!(&first[..], [Intent::Set(field, _)] if !field.is_the_last_one());
        let same_verb = || {
            let order = order_in(left);
            let verb =
                &order[..order.len() - order.after("TYPE | FILL | SET | PUT").filter(|_| names_its_field)?.len()];
            let intents = read(&[verb, right].concat())?;
            (!matches!(intents.first(), Some(Intent::Set(field, _)) if field.is_the_last_one())).then_some(intents)
        };
        let rest = match &first[..] {
            [Intent::On(Action::Click, ..)] if right.is("confirm [it | THE (deletion | action | removal)]") => {
                vec![Intent::Answer { accept: true, text: None }]
            }
            [Intent::On(Action::Click, ..)]
                if words[left.len()..].begins("[, | and] then")
                    && right.is("[THE] (QUOTE | (!LOWER .)+) [CONTROL | ITEM]") =>
            {
                read(right).or_else(|| read(&said(&[&["click"]], [right])))?
            }
            _ => read(right).or_else(same_verb)?,
        };
        // A search has its own Enter.
        let is_enter =
            |intent: Option<&Intent>| intent == Some(&Intent::Do(Step::new(Action::PressKey, None, Some("Enter"))));
        if is_enter(first.last()) && (is_enter(rest.first()) || rest.first() == Some(&Intent::Submit)) {
            first.pop();
        }
        Some([first, rest].concat())
    })
}

fn conditional(words: &[Word]) -> Option<Vec<Intent>> {
    let any_choice = "(if | when | should) ... (dismiss | close | accept | reject | decline | handle) [it | them | all | [all | the] cookies]
        | [always] (dismiss | close | handle | get rid of) ... | (accept | reject | decline) ... (if | when | any) ...";
    if super::words::written(words)
        .to_lowercase()
        .split(' ')
        .any(|word| matches!(word, "cookie" | "cookies" | "consent" | "gdpr"))
        && words.is(any_choice)
    {
        return Some(vec![Intent::DismissBanner]);
    }
    let closes_any = words
        .fit("(if | when) (THE | any) PLAIN* DIALOG HELPER* (APPEAR | SEEN) [,] {close | dismiss | accept | confirm} it")
        .or(words.fit("{close | dismiss} (any PLAIN* (DIALOG | dialogs | popups | pop-ups | modals) [(that | if) LOWER+] | THE PLAIN* DIALOG [,] if LOWER+)"));
    if let Some([verb]) = closes_any {
        let then = vec![Intent::Answer { accept: verb.is("accept | confirm"), text: None }];
        return Some(vec![Intent::When { claim: Claim::Shown(Thing::any(Kind::Dialog)), holds: true, then }]);
    }
    let when = |condition, holds, action| {
        let (claim, mut then) = (only(claims::read(condition)?)?, read(action)?);
        for intent in &mut then {
            if let (Intent::On(_, thing, _), Claim::Shown(seen)) = (intent, &claim)
                && thing.is_the_last_one()
            {
                *thing = seen.clone();
            }
        }
        Some(vec![Intent::When { claim, holds, then }])
    };
    let if_there = |[action]: [&[Word]; 1]| {
        let then = read(action)?;
        let claim = match &then[..] {
            [Intent::On(_, thing, _)] => Claim::Shown(thing.clone()),
            [Intent::SignIn { .. }] => Claim::SignedIn(false),
            _ => return None,
        };
        Some(vec![Intent::When { claim, holds: true, then }])
    };
    let asked = "(needed | necessary | required | [PERSON BE] (prompted | asked) [to [SIGN_IN]] | [PERSON BE] not already [SIGN_IN])";
    let signs_in = |intents: &Vec<Intent>| matches!(&intents[..], [Intent::When { claim: Claim::SignedIn(_), .. }]);
    let if_asked =
        |[condition, action]: [&[Word]; 2]| if_there([action]).filter(|it| condition.is(asked) && signs_in(it));
    words
        .read("{(ensure | make sure) ...} [, | ;] [and] (if not | otherwise) [,] _", |[condition, action]| {
            Some([when(condition, false, action)?, read(condition)?].concat())
        })
        .or_else(|| words.read("(if | when) _ , _", if_asked))
        .or_else(|| words.read("_ [,] (if | when) _", |[action, condition]| if_asked([condition, action])))
        .or_else(|| {
            words.read("(if | in case) _ (, [then] | then) _", |[condition, action]| when(condition, true, action))
        })
        .or_else(|| {
            words.read("(once | when | after | as soon as) _ , _", |[claim, then]| {
                Some([expected(claim)?, read(then)?].concat())
            })
        })
        .or_else(|| {
            words.read("_ [,] (if | when) [it [is] | it's | one is | there is one] [SEEN | appears | exists]", if_there)
        })
}
