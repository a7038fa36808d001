//! Clauses that say what must be true of something on the page: that it is there, in some state, or has something in it.

use super::nouns::{noun_at_end, place, thing};
use super::objects::{each_of, shown, value_of};
use super::template::Phrase;
use super::words::{Word, literal, words as words_of, written};
use super::{Certainty, Claim, Kind, Reading, Style, Thing, facts};
use crate::model::Check;

/// All that a sentence claims.
pub fn read(words: &[Word]) -> Option<Vec<Claim>> {
    let words = words.before("(anywhere | somewhere) [else] [IN WHOLE]").unwrap_or(words);
    let Some(rest) = words.after("[PERSON] VERIFY") else { return several(words) };
    let lead = &words[..words.len() - rest.len()];
    // "Check that it works by looking for X".
    if let Some([claim]) = rest
        .fit("(!QUOTE .)+ by (checking | verifying | confirming | making sure | looking) [to see] [for | that | if] _")
    {
        return read(&[lead, claim].concat());
    }
    several(rest)
        .or_else(|| rest.read("{THE PLAIN+} for {QUOTE}", |[holder, text]| contents(holder, false, text, false)))
        .or_else(|| {
            let is_absence = rest.begins("the (absence | removal) of");
            let phrase = rest
                .after("the (presence | visibility | existence | absence | removal) of | for | to (see | find | get)")
                .unwrap_or(rest);
            // "Check the Remember me box" ticks it, and a sentence that we could not read is not a text to look for.
            let is_an_order = lead.is("[PERSON] (check% | confirm%)") && phrase.len() == rest.len();
            let may_be_a_verb =
                |word: &Word| word.is_lower() && word.singular().is_some_and(|one| noun_at_end(&[one]).is_none());
            let is_named = phrase.has("QUOTE")
                && (phrase.has("(that | which) CONTAIN") || !phrase.iter().any(may_be_a_verb))
                || !phrase.has("QUOTE | !to HELPER | work~ | look%")
                    && (thing(phrase)?.readings.iter().any(|reading| reading.kind.is_some())
                        || lead.has("wait% | look%")
                        || phrase.len() < rest.len());
            shown(phrase, is_absence).filter(|_| is_named && !is_an_order)
        })
}

pub fn denies(helpers: &[Word]) -> bool {
    helpers.has("DENIAL")
}

/// What must be true if a claim must not be.
pub fn opposite(claim: Claim) -> Option<Claim> {
    match claim {
        Claim::Shown(thing) => Some(Claim::NotShown(thing)),
        Claim::NotShown(thing) => Some(Claim::Shown(thing)),
        Claim::SignedIn(is) => Some(Claim::SignedIn(!is)),
        _ => None,
    }
}

/// Makes a claim one about a region, if it can be.
pub fn put_in(claim: &mut Claim, region: &Thing) -> Option<()> {
    match claim {
        _ if region.readings.is_empty() => {}
        Claim::Shown(it) | Claim::NotShown(it) | Claim::Count(it, ..) | Claim::State(it, ..) | Claim::Filled(it) => {
            *it = it.inside(region);
        }
        _ => return None,
    }
    Some(())
}

/// "A is shown and B is not", where the second may leave out its subject or what is said of it.
fn several(words: &[Word]) -> Option<Vec<Claim>> {
    let cuts = words.fits("_ ([,] (and | but | while | whereas) [that] | , | ;) {!(and | but) . ...}");
    let both = cuts.into_iter().take(6).find_map(|[left, right]| {
        let first = one(left)?;
        let [subject, predicate] = left.fit("_ {(!ADVERB HELPER | CONTAIN | APPEAR | SEE) ...}").unwrap_or([&[], &[]]);
        let subject = if matches!(first.last()?, Claim::Page(_)) && !subject.is("PERSON") {
            &words_of("the page")[..]
        } else {
            subject
        };
        let bare = predicate.after("HELPER*").unwrap_or(predicate);
        let helpers = &predicate[..predicate.len() - bare.len()];
        let rest = match right {
            _ if right.begins("VERIFY") => read(right),
            _ if right.ends("BE [not] | (should | does | do | must) not | doesn't | shouldn't") => {
                several(&[right, bare].concat())
            }
            _ if let Some(other) = right.after("(not | no longer) !(STATE | SEEN | CONTAIN)") => {
                let Claim::Shown(earlier) = first.last()? else { return None };
                let readings = earlier.readings.last().map(|reading| reading.within.clone()).unwrap_or_default();
                placed(shown(other, true)?, &Thing { words: "the same place".into(), readings, ..earlier.clone() })
            }
            _ if right.is("[not] (STATE | SEEN) MANNER*") => several(&[subject, helpers, right].concat()),
            _ if right.begins("HELPER | ARRIVE | see% | (CONTAIN !HELPER (THE | QUOTE | !LOWER .))")
                && !right.begins("both | all | each") =>
            {
                several(&[subject, right].concat()).or_else(|| several(right))
            }
            _ if let Some(rest) = right.after("it | they") => {
                several(&[subject, rest].concat()).filter(|_| !subject.is("PERSON | there")).or_else(|| several(right))
            }
            _ => several(right),
        };
        Some([first, rest?].concat())
    });
    both.or_else(|| one(words))
}

fn one(words: &[Word]) -> Option<Vec<Claim>> {
    let rules = [facts::read, of_a_message, of_a_refusal, of_sight, of_a_state, of_a_deed, of_presence, of_contents];
    // The second clause of a sentence is no part of the first one's subject.
    rules
        .iter()
        .find_map(|rule| rule(words))
        .filter(|_| !words.begins("ACTING !(!(THE | on | QUOTE)) | clicking | pressing | when | after | if"))
}

/// "An error is shown about the password": the page's message must be of that sort, and speak of that.
pub fn of_a_message(words: &[Word]) -> Option<Vec<Claim>> {
    let shape = "[(there | PERSON) (!DENIAL HELPER)* [SEE] | WHOLE [should] CONTAIN] THE {[PLAIN] (MESSAGE | SORT)} (!DENIAL HELPER)* [SEEN | APPEAR]
        (about | asking for | SAY | that [SAY]) [that] {(LOWER | QUOTE)+} [(is | should be) SEEN | appears]";
    let [noun, gist] = words.fits(shape).pop()?;
    if gist.has("QUOTE") {
        // With a quoted name in it, the rest is taken for the page's words too.
        let said: Vec<_> = gist.after("the").unwrap_or(gist).chunks(1).map(literal).collect();
        let is_mixed = gist.is("LOWER+ QUOTE HELPER LOWER+") && !gist.ends("SEEN");
        return is_mixed.then(|| vec![Claim::Shown(Thing::known_as(Some(Kind::Message), &[&said.join(" ")]))]);
    }
    let (noun, gist) = (written(noun), written(gist.before("MANNER+").unwrap_or(gist)));
    let name = Some(format!("{noun}: {gist}"));
    let reading = Reading { name, style: Style::Described, kind: Some(Kind::Message), ..Reading::default() };
    let words = format!("the {noun} that {gist}");
    Some(vec![Claim::Shown(Thing { words, readings: vec![reading], certainty: Certainty::Vague })])
}

/// "It fails with the message X".
fn of_a_refusal(words: &[Word]) -> Option<Vec<Claim>> {
    let [said] =
        words.fit("(it | this | that | THE PLAIN+) (!DENIAL HELPER)* (fail~ | rejected | refused | denied) with _")?;
    shown(said, false)
}

/// "I should see X", and "there is X".
fn of_sight(words: &[Word]) -> Option<Vec<Claim>> {
    let seen = |[helpers, object]: [&[Word]; 2]| {
        // "I see that X is shown", and "I see X listed".
        let clause = object.after("that").and_then(several).filter(|_| !denies(helpers));
        let said = object
            .read("{... (QUOTE | CONTROL | INPUT | MESSAGE | ITEM)} (SEEN | appear) {[IN ...]}", |parts: [_; 2]| {
                shown(&parts.concat(), denies(helpers))
            });
        clause.or(said).or_else(|| shown(object, denies(helpers)))
    };
    words
        .read("PERSON {HELPER*} SEE [:] {(BOUND | !IN .) ...}", seen)
        .or_else(|| words.read("{HELPER*} see% [:] _", seen))
        .or_else(|| words.read("(there | there's) {HELPER*} [exist%] [:] {!HELPER . ...}", seen))
}

fn of_a_state(words: &[Word]) -> Option<Vec<Claim>> {
    let [subject, helpers, state, field] = words.fit("_ {HELPER+} [left] {STATE} [(in | from) _] MANNER*")?;
    let denied = denies(helpers);
    if !field.is_empty() && state.is("selected") && thing(field)?.may_be(Kind::INPUTS) {
        return (!denied).then_some(vec![Claim::State(thing(field)?, Check::ValueEquals, Some(literal(subject)))]);
    }
    let of = |subject: &Vec<Word>| {
        let it = thing(subject)?;
        let it = if field.is_empty() { it } else { it.inside(&place(field)?) };
        let either = |yes, no| Some(Claim::State(it.clone(), if denied { no } else { yes }, None));
        match state {
            _ if state.is("checked | ticked | selected | (turned | switched) on") => {
                either(Check::ElementChecked, Check::ElementUnchecked)
            }
            _ if state.is("active") => either(Check::ElementChecked, Check::ElementUnchecked)
                .filter(|_| it.may_be(&[Kind::Tab, Kind::Link, Kind::Option])),
            _ if state.is("unchecked | unticked | unselected | (turned | switched) off") => {
                either(Check::ElementUnchecked, Check::ElementChecked)
            }
            _ if state.is("enabled | clickable | clicked | pressed") => {
                either(Check::ElementEnabled, Check::ElementDisabled)
            }
            _ if !state.is("empty | blank | cleared") => either(Check::ElementDisabled, Check::ElementEnabled),
            _ if it.may_be(Kind::INPUTS) && denied => Some(Claim::Filled(it)),
            _ if it.may_be(Kind::INPUTS) => Some(Claim::State(it, Check::ValueEquals, Some(String::new()))),
            _ if it.may_be(&[Kind::Table, Kind::List, Kind::Results]) || subject.is("the collection") => {
                let it = if it.may_be(&[Kind::Item]) { Thing::any(Kind::Table) } else { it };
                let (check, amount) = if denied { (Check::CountGreaterThan, 1) } else { (Check::CountEquals, 0) };
                Some(Claim::Count(Thing::any(Kind::Item).inside(&it), check, amount))
            }
            _ => None,
        }
    };
    // "Can be clicked" is a state, and "is clicked" an action.
    let is_state = !state.is("clicked | pressed") || helpers.has("can | cannot | can't");
    each_of(subject, helpers.has("are"), denied).iter().map(of).collect::<Option<_>>().filter(|_| is_state)
}

/// "The profile was updated", and "X has been added to the list".
fn of_a_deed(words: &[Word]) -> Option<Vec<Claim>> {
    let [subject, helpers, deed, rest] =
        words.fit("_ {HELPER* BE HELPER*} {DEED} ADVERB* {[(to | in | from | with) ...]} MANNER*")?;
    let is_removal = deed.is("deleted | removed");
    match rest {
        _ if subject.ends("CONTAIN | NAMING") && !subject.ends("list | ITEM")
            || subject.has("BE | should | SAY THE") =>
        {
            None
        }
        [] if denies(helpers) => None,
        [] => Some(vec![Claim::Done(thing(subject).filter(|it| !it.is_the_last_one())?, written(deed))]),
        _ if rest.begins("with") => shown(&[subject, rest].concat(), false).filter(|_| !denies(helpers) && !is_removal),
        _ if deed.is("updated | changed | sent | submitted") => None,
        _ => placed(shown(subject, is_removal != denies(helpers))?, &place(&rest[1..])?),
    }
}

fn placed(mut claims: Vec<Claim>, region: &Thing) -> Option<Vec<Claim>> {
    claims.iter_mut().try_for_each(|claim| put_in(claim, region)).map(|()| claims)
}

/// "X is shown in the table", "a panel opens with X", "X is gone".
fn of_presence(words: &[Word]) -> Option<Vec<Claim>> {
    let shape = "_ {HELPER* (BE | has | have) HELPER* (SEEN | GONE | one of | !(!(IN | BESIDE))) | HELPER* (APPEAR | VANISH)} MANNER* {[(IN | BESIDE | NAMING | as | ,) ... | THE PLAIN+]}";
    let mut cuts = words.fits(shape);
    // A text that is not quoted may have such a verb in it too.
    cuts.sort_by_key(|[subject, verb, _]| {
        (subject.ends("!(successfully | again) HELPER"), std::cmp::Reverse((subject.len(), verb.len())))
    });
    cuts.sort_by_key(|[subject, ..]| {
        subject.has("QUOTE ... (HELPER | APPEAR)") || subject.has("(BE | should) (SEEN | GONE)")
    });
    cuts.into_iter().find_map(|[subject, verb, rest]| {
        let denied = denies(verb) != verb.ends("GONE | VANISH");
        let is_transitive = verb.ends("display% | render% | show%") && !verb.has("BE") && !rest.is("[IN ...]");
        let is_state = verb.ends("BE ADVERB* (open | closed)") && subject.has("issue | order | task | ticket | milestone | request") && !subject.has("DIALOG | PAGE | SECTION | FORM");
        if is_state {
            let status = words_of(&format!("the status is \"{}\"", verb[verb.len() - 1].key));
            return of_contents(&status).filter(|_| !denies(verb) && rest.is_empty() && subject.is("THE ITEM"));
        }
        if is_transitive || subject.is("PERSON !. | ... (that | which | and | but)") && !subject.is("admin | user | guest") || subject.has("!(asking | showing | listing) (CONTAIN | SEE) (THE | QUOTE)") && !subject.has("NAMING [THE] QUOTE") {
            return None;
        }
        if rest.begins("THE") && !verb.ends("one of") {
            return None;
        }
        if verb.ends("one of") || rest.is("among THE PLAIN+ SEEN") {
            return placed(shown(subject, denied)?, &Thing::any(if rest.has("results") { Kind::Results } else { Kind::List }));
        }
        let rest = rest.before("MANNER+").filter(|rest| rest.is_empty() || rest.ends("QUOTE") || noun_at_end(rest).is_some()).unwrap_or(rest);
        let [at, more] = rest.fit("{[(IN | BESIDE) . ...]} {[(as | [,] (with | showing | displaying | containing | listing | SAY | asking)) . ...]}").filter(|[at, _]| !at.ends("ROW")).unwrap_or([rest, &[]]);
        let subject = match more.fit("as _") {
            Some([role]) => return shown(&[subject, more].concat(), denied).filter(|_| role.ends("HEADING | TEXT | CONTROL") && at.is_empty()),
            None if at.begins("IN | BESIDE") || at.is_empty() => [subject, more].concat(),
            None => return shown(&[subject, rest].concat(), denied),
        };
        if let Some(field) = at.after("in | inside").filter(|field| field.ends("INPUT") && !field.ends("HEADER | NAVIGATION | SIDEBAR | URL")) {
            return value_of(field, &subject, true).filter(|_| !denied).map(|claim| vec![claim]);
        }
        let each = each_of(&subject, verb.has("are | both | appear | exist"), denied);
        let claims = each.iter().map(|one| shown(one, denied)).collect::<Option<Vec<_>>>()?.concat();
        if at.is_empty() { Some(claims) } else { placed(claims, &place(at)?) }
    })
}

/// "The table contains X", "the Name field has the value X", "the total is 12".
fn of_contents(words: &[Word]) -> Option<Vec<Claim>> {
    if let Some([subject, role]) = words.fit("_ (is | should be) {THE (HEADING | [main | page] title)}") {
        return contents(role, false, subject, false);
    }
    if let Some([subject, noun, rest]) = words.fit("_ (is | should be) the only {PLAIN+} {[SEEN] [IN ...]}") {
        let count = [&words_of("exactly one")[..], noun, rest].concat();
        let there = if noun.has("RESULT") {
            placed(shown(subject, false)?, &Thing::any(Kind::Results))
        } else {
            shown(subject, false)
        };
        return Some([there?, shown(&count, false)?].concat());
    }
    if let Some([helpers, status]) =
        words.fit("THE ITEM {HELPER* BE HELPER*} [(marked | labelled | labeled | shown) [as]] {QUOTE}")
    {
        return contents(&words_of("the status"), denies(helpers), status, false);
    }
    if let Some([subject, verb, text]) = words.fit("_ (!DENIAL HELPER)* {start~ | begin~ | end~} with _") {
        let mut claims = contents(subject, false, text, false)?;
        let [Claim::Shown(it)] = &mut claims[..] else { return None };
        let kind = Some(if verb.is("end~") { Kind::Ending } else { Kind::Beginning });
        it.readings.iter_mut().for_each(|reading| reading.kind = kind);
        return Some(claims);
    }
    let mut cuts = words.fits("_ {HELPER* (CONTAIN [that] | LACK | BE HELPER* HOLDING) [:]} _");
    // In "the user list shows" the first of them is a noun.
    cuts.retain(|[subject, _, object]| {
        !subject.is("THE | a")
            && !object.begins("!both !all HELPER | of | CONTAIN !(!(THE | QUOTE | !LOWER .)) !HELPER")
            || object.begins("was | has been")
    });
    // In "fetch each document by name", a word that could be a verb agrees with nothing.
    cuts.retain(|[subject, verb, _]| {
        let is_bare = verb.len() == 1 && !["s", "ing", "ed"].iter().any(|ending| verb[0].key.ends_with(ending));
        !is_bare || subject.iter().any(|word| word.singular().is_some() || word.key == "and")
    });
    // "Is displayed twice" has no object.
    cuts.retain(|[subject, verb, _]| {
        !(verb.has("BE") || subject.ends("BE")) || verb.ends("HOLDING | showing | displaying | about")
    });
    cuts.sort_by_key(|[_, verb, _]| {
        verb.is("list | report | document | feature | state | display | showing | containing | saying | reading")
    });
    cuts.extend(words.fits("_ {HELPER* BE HELPER* | = | ==} {QUOTE MANNER* | !LOWER ... | PLAIN}").into_iter().filter(
        |[subject, _, object]| {
            !object.is("LOWER")
                || subject.has("INPUT | DATUM")
                    && !object.is("STATE | correct | required | valid | invalid | focused | masked | wrong | editable")
        },
    ));
    cuts.into_iter().find_map(|[subject, verb, object]| {
        let is_a_clause = subject.is("PERSON | (nothing | none | nobody | no | every | all | each | only) ... | ... (that | which | and | but | HELPER | fail~ | refuse~ | seem~ | used)") || subject.has("when | after | if | BE");
        let object = if verb.ends("list~ | include~") && !object.has("QUOTE | ,") && object.is(". and .") { &[&words_of("both")[..], object].concat() } else { object };
        contents(subject, denies(verb) != verb.has("LACK"), object, verb.has("contain~ | include~")).filter(|_| !is_a_clause)
    })
}

/// `is_part` says that a field may hold more than the object.
pub fn contents(subject: &[Word], denied: bool, object: &[Word], is_part: bool) -> Option<Vec<Claim>> {
    let subject = subject.after("the (text | value | content%) (of | in)").unwrap_or(subject);
    let subject = subject
        .before("text | value")
        .filter(|rest| rest.ends("INPUT | HEADING | MESSAGE | SORT | QUOTE"))
        .unwrap_or(subject);
    if subject.is("WHOLE [text | content | body | source] | it | [the] body") {
        return shown(object, denied);
    }
    // A box may be a part of the page.
    let subject = subject
        .before("box")
        .filter(|name| name.ends("QUOTE | !LOWER .") && !is_part && !name.has("DATUM | SEARCH | \"search"))
        .unwrap_or(subject);
    // "At least one result mentions X".
    let subject = subject.after("([at least] one | any) [of] !(!(the | RESULT | ROW))").unwrap_or(subject);
    if subject.is("[THE] [table | column] (headers | columns) | [THE] (table | column) headings") {
        let each =
            each_of(object, true, denied).into_iter().map(|name| shown(&[name, words_of("column")].concat(), denied));
        return Some(each.collect::<Option<Vec<_>>>()?.concat());
    }
    let is_title = subject.is("[THE] [new | opened] (ITEM | section | main | page | blog | OWNER) (title | header | heading | headline) | the (title | heading) of THE [new] ITEM");
    let mut region =
        if is_title { Thing::any(Kind::Heading) } else { thing(subject).filter(|it| !it.is_the_last_one())? };
    if is_title && subject.ends("header | blog title") || subject.is("[THE] (site | site's | website) (title | name)") {
        region.readings.extend(Thing::any(Kind::Header).readings);
    }
    let is_field = |reading: &Reading| reading.kind.is_some_and(|kind| Kind::INPUTS.contains(&kind));
    if region.readings.iter().any(is_field)
        && !subject.has("HEADER | NAVIGATION | SIDEBAR")
        && !object.has("OPTION | options | MESSAGE | SORT")
    {
        return value_of(subject, object, is_part).filter(|_| !denied).map(|claim| vec![claim]);
    }
    let claims = shown(object, denied)?;
    match subject.is("[THE] search") {
        true if object.has("RESULTS | RESULT") => Some(claims),
        true => placed(claims, &Thing::any(Kind::Results)),
        false => placed(claims, &region),
    }
}
