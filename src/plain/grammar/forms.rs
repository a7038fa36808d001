//! Clauses about fields and forms.

use super::actions::target;
use super::nouns::{noun_at_end, thing};
use super::template::Phrase;
use super::words::{Word, literal, words as words_of, written};
use super::{Intent, Kind, Thing};
use crate::model::{Action, Step};

pub fn read(words: &[Word]) -> Option<Vec<Intent>> {
    if words.is("(submit~ | send~) [it | [THE] (PLAIN | SIGN_IN)* form] [without LOWER+ | as it is | empty | with (no | empty | blank) LOWER+ | to PURPOSE LOWER*] | submit~ [THE] PLAIN [PLAIN]") {
        return Some(vec![Intent::Submit]);
    }
    if let Some([text]) = words.fit("(add | leave | post | submit) a comment [NAMING] {QUOTE}") {
        return Some(vec![
            Intent::Set(Thing::known_as(Some(Kind::Field), &["comment"]), literal(text)),
            Intent::Submit,
        ]);
    }
    if let Some(values) =
        words.after("submit~ THE (PLAIN | SIGN_IN)* form (with | using)").filter(|rest| rest.has("DATUM"))
    {
        return Some(
            [super::clauses::read(&[&words_of("enter")[..], values].concat())?, vec![Intent::Submit]].concat(),
        );
    }
    (searching(words).or_else(|| in_two_fields(words))).or_else(|| {
        [uploading, ticking, choosing, clearing, filling].iter().find_map(|rule| rule(words)).map(|intent| vec![intent])
    })
}

fn searching(words: &[Word]) -> Option<Vec<Intent>> {
    let search = |term: &[Word], field: &[Word]| {
        let term = term.after("THE PLAIN+ (named | called | titled | containing | matching | with the LOWER) | [the] (DATUM | term | word | keyword | text | phrase) !(!.)").unwrap_or(term);
        let field = match field.is("| [THE] [PLAIN] (search | search (feature | function | form))") {
            true => Thing::known_as(Some(Kind::Field), &["search"]),
            false => thing(field).filter(|field| field.may_be(&[Kind::Field]))?,
        };
        Some(vec![Intent::Set(field, value(term, &[])?), Intent::Do(Step::new(Action::PressKey, None, Some("Enter")))])
    };
    let with_field = |[term, field]: [&[Word]; 2]| search(term, field);
    words
        .read("use~ _ to (SEARCH [for] | FIND | filter (for | by)) _", |[field, term]| search(term, field))
        .or_else(|| words.read("SEARCH [in | within] [THE] (!for .)* (for | by | with) _ (in | using | with | via | from | through) _", with_field))
        .or_else(|| words.read("(SEARCH | FIND) _ (in | using | with | via) {THE ... (search | \"search) ...}", with_field))
        .or_else(|| words.read("(SEARCH [in | within] [THE] (!for !QUOTE .)* (for | (by | with | using) !(!([the] (keyword | term | word)))) | SEARCH !for) _ [(in | on) THE (docs | documentation | site | blog | website | LIST)] {}", with_field))
}

/// "Enter X in both A and B".
fn in_two_fields(words: &[Word]) -> Option<Vec<Intent>> {
    let set = |field: &[Word], text: &[Word]| Some(Intent::Set(thing(field)?, value(text, field)?));
    if let Some([text]) = words.fit("(TYPE | PUT) _ (in | into) both [the] password (fields | boxes | inputs)") {
        let (field, text) = (|name| Thing::known_as(Some(Kind::Field), &[name]), value(text, &[])?);
        return Some(vec![Intent::Set(field("password"), text.clone()), Intent::Set(field("confirm password"), text)]);
    }
    words
        .read("(TYPE | PUT) _ (in | into) both _ and _ [fields | boxes]", |[text, a, b]| {
            Some(vec![set(a, text)?, set(b, text)?])
        })
        .or_else(|| {
            words.read("TYPE {.} and {.} (in | into) the _ and _ fields [respectively]", |[x, y, a, b]| {
                Some(vec![set(a, x)?, set(b, y)?])
            })
        })
}

/// "Email: ann@example.com".
pub fn labelled(words: &[Word]) -> Option<Intent> {
    let [field, text] = words.fit("{. [.] [.]} (: | -> | → | =) {.}")?;
    let is_other = field.has("VERIFY | expected | should | result | status | error | message | total | count | time | note | wait | URL | HEADING") && !field.ends("DATUM");
    Some(Intent::Set(thing(field).filter(|_| !is_other)?, literal(text)))
}

/// The text to type, unless it is only described, as "a valid address" is.
fn value(phrase: &[Word], field: &[Word]) -> Option<String> {
    if let Some([text]) = phrase.fit("[THE] (PLAIN | SIGN_IN)* [NAMING] [⟨] {QUOTE} [⟩] [ITEM]") {
        return Some(literal(text));
    }
    // "The phone number 555", and "username ann" for the username field.
    let is_noun = |noun: &[Word]| field.iter().any(|word| word.key == noun[noun.len() - 1].key);
    let introduced = phrase
        .fit("(THE | valid | invalid | wrong | incorrect) PLAIN+ [: | of] {!LOWER ...}")
        .or(phrase.fit("[the] (text | value | word | term | string | keyword) _"))
        .or(phrase
            .read("[THE] {PLAIN+} {.}", |[noun, text]| (is_noun(noun) && noun[0].key.len() > 3).then_some([text])));
    let phrase = introduced.map_or(phrase, |[text]| text);
    let vague = "THE | any | some | another | valid | invalid | random | wrong | incorrect | correct | fake | dummy | unique | new | today's
        | DIGITS (characters | digits | words) | test data | something | anything | nothing | credentials | details | all";
    (!phrase.is_empty() && !phrase.has("QUOTE") && !phrase.begins(vague)).then(|| literal(phrase))
}

fn clearing(words: &[Word]) -> Option<Intent> {
    let [phrase] = words
        .fit("(CLEAR [[THE | any] [existing | current] (text | content% | value) (in | of | from)] | (delete~ | remove~) [THE | all | any] [existing | current] (text | content% | value) (in | of | from)) _")
        .or(words.fit("(leave~ | keep~) _ (empty | blank)"))?;
    let field = thing(phrase)?;
    // "Clear the cart" is about something else.
    let is_field = field.may_be(Kind::INPUTS)
        || field.is_the_last_one()
        || words.has("leave~ | QUOTE | text | value | existing")
        || phrase.is("[the] DATUM");
    is_field.then_some(Intent::On(Action::Clear, field, None))
}

/// Whether a phrase is sooner a field than something to type.
fn is_field(phrase: &[Word]) -> bool {
    phrase.is("[THE] (valid | invalid | wrong | incorrect)* DATUM | THE (!QUOTE .)+")
        && !phrase.is("THE PLAIN+ !LOWER . !INPUT")
        || noun_at_end(phrase).is_some_and(|(kind, _)| Kind::INPUTS.contains(&kind))
}

fn filling(words: &[Word]) -> Option<Intent> {
    let set = |field: &[Word], text: &[Word]| {
        let field = field.after("the [existing | current] (text | value | content%) (in | of)").unwrap_or(field);
        let field = field.before("of THE [new] ITEM").unwrap_or(field);
        let named: Vec<_> = field
            .iter()
            .filter(|word| {
                !std::slice::from_ref(*word).is(
                    "valid | invalid | wrong | incorrect | correct | bad | fake | unknown | non-existent | different",
                )
            })
            .cloned()
            .collect();
        let text = text.before("[,] to PURPOSE LOWER*").filter(|rest| rest.ends("QUOTE")).unwrap_or(text);
        Some(Intent::Set(target(&named).filter(|_| !field.is("[THE] LOWER* form"))?, value(text, field)?))
    };
    let field_first = [
        "(FILL | SET | PUT !(!(THE ... INPUT))) _ [in] (with | using) [:] _",
        "SET _ (to [be | read | say] | as | =) _",
        "give~ _ (the | a) (value | text) [of] _",
        "(TYPE | FILL) (in | into) {THE ... INPUT} [: | , | the (text | value)] _",
        "give~ (it | THE PLAIN) (the | a) {DATUM} [of] {QUOTE}",
        "{name | title} (it | THE PLAIN) {QUOTE}",
    ];
    if let Some(intent) =
        field_first.into_iter().find_map(|template| words.read(template, |[field, text]| set(field, text)))
    {
        return Some(intent);
    }
    if let Some([noun, text]) = words.fit("(confirm | repeat | re-enter | retype | re-type) [the] {password | email} [with | as | by (entering | typing | re-entering | retyping)] {.} [again]") {
        return Some(Intent::Set(Thing::known_as(Some(Kind::Field), &[&format!("confirm {}", written(noun))]), literal(text)));
    }
    let listing = "(FILL THE PLAIN* form (with | using) | TYPE | FILL | PUT) [(the following | these | [THE] [valid | login] credentials) [LOWER] !(!:)] [:]";
    let rest = words.after(listing).filter(|rest| !rest.is_empty())?;
    // "Put X in the basket" and "add X to the list" type nothing.
    let needs_field = words.begins("PUT") && !words.begins("TYPE");
    // The last "into" is the joint: a text may have the word too, but a field's name hardly does.
    let mut cuts = rest.fits("_ {into | in to | inside | in | on | to | as | for | under | at | =} _");
    cuts.reverse();
    let rank = |[text, joint, field]: &[&[Word]; 3]| {
        (
            !text.ends("QUOTE"),
            !joint.is("into"),
            !field.begins("THE | QUOTE"),
            if field.begins("THE") { text.len() } else { 0 },
        )
    };
    cuts.sort_by_key(rank);
    cuts.retain(|[text, ..]| !text.has("QUOTE .") || text.ends("⟩"));
    let cut = cuts.into_iter().find_map(|[text, joint, field]| match joint.is("as | =") {
        true if is_field(text) && !is_field(field) || words.begins("FILL") && !is_field(field) && !text.is("QUOTE") => {
            set(text, field)
        }
        _ if needs_field && !field.has("INPUT") && !(words.begins("use~") && joint.is("as | for")) => None,
        _ if joint.is("to | on | at") && !field.begins("THE | QUOTE") => None,
        _ => set(field, text),
    });
    if cut.is_some() || needs_field && !words.begins("use~ THE DATUM") {
        return cut;
    }
    let side_by_side = rest
        .fit("{(!QUOTE .)+ | QUOTE} (: | =) _")
        .or(rest.fit("{[THE] (!SMALL !QUOTE !, .)+} [of | such as | like | , [e.g.]] {QUOTE}"))
        .or(rest.fit("{[THE] (valid | invalid | wrong | incorrect | correct | PLAIN !(!(name | title)))* DATUM} _"));
    match side_by_side {
        Some([noun, text]) if noun.is("[THE] (text | value | word)") => {
            Some(Intent::Set(Thing::the_last_one(), literal(text)))
        }
        Some([noun, text]) if noun.ends("search (term | query | keyword | text | phrase) | query") => {
            Some(Intent::Set(Thing::known_as(Some(Kind::Field), &["search"]), value(text, &[])?))
        }
        Some(_) if rest.is("(a | an) LOWER+ | [THE] LOWER* DATUM") => None,
        Some([field, text]) => set(field, text),
        None => Some(Intent::Set(
            Thing::the_last_one(),
            value(rest, &[]).filter(|_| !words.begins("FILL") && !rest.has("IN THE"))?,
        )),
    }
}

fn ticking(words: &[Word]) -> Option<Intent> {
    let [verb, phrase] = words.fit("{TICK | UNTICK} _").or(words
        .fit("{mark~} _ [as (checked | ticked)]")
        .filter(|_| words.has("CHECKBOX | box | checked | ticked")))?;
    let thing = target(phrase)?;
    // "Check the price" asks for a look.
    let is_box = thing.may_be(&[Kind::Checkbox, Kind::Option])
        || phrase.has("box")
        || phrase.is("[the] QUOTE | !LOWER . [.] [.] [.]");
    let action = if verb.is("UNTICK") { Action::Uncheck } else { Action::Check };
    (!verb.is("check~") || is_box && !phrase.has("HELPER | CONTAIN")).then_some(Intent::On(action, thing, None))
}

fn choosing(words: &[Word]) -> Option<Intent> {
    let phrase = words.after("SELECT [:] | (sort~ | filter~) [THE PLAIN] by !(!(QUOTE | !LOWER .) !.)")?;
    let phrase = phrase.before("[,] to PURPOSE LOWER*").filter(|rest| rest.has("QUOTE | THE")).unwrap_or(phrase);
    let cuts = phrase.fits("_ (from | in | as | for | under | on) _");
    let cut = cuts
        .iter()
        .find(|[option, _]| option.ends("QUOTE"))
        .or(cuts.last())
        .filter(|[option, from]| !from.is("WHOLE | [the] EDGE [of WHOLE]") && !option.is("THE CONTROL"));
    match cut.and_then(|[option, from]| Some((thing(option)?, thing(from)?))) {
        Some((option, from)) => Some(Intent::Choose { option, from: Some(from) }),
        None => Some(Intent::Choose { option: target(phrase)?, from: None }),
    }
}

fn uploading(words: &[Word]) -> Option<Intent> {
    let upload = "{upload~ | attach~ | SELECT} [the | a] [file | document | image | photo] {.} {[file]} [from [the] {.} [folder | directory]] [(to | in | into | using | via | with | through | as | for) _]";
    let [verb, file, called_file, folder, field] = words.fit(upload)?;
    let (file, is_meant) = (literal(file), !verb.is("SELECT") || (!called_file.is_empty() && !folder.is_empty()));
    let path = std::path::Path::new(&literal(folder)).join(file);
    path.extension().filter(|_| is_meant)?;
    let field = if field.is_empty() { Thing::the_last_one() } else { thing(field)? };
    Some(Intent::On(Action::Upload, field, Some(path.display().to_string())))
}
