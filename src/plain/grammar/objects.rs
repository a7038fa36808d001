//! What a claim says is on the page: one thing, several, a number of them, or one that has others in it.

use super::addresses::is_home;
use super::claims::{contents, of_a_message, put_in};
use super::facts::page;
use super::nouns::{noun_at_end, place, thing};
use super::template::Phrase;
use super::words::{Word, literal, words, written};
use super::{Claim, Kind, Thing};
use crate::model::Check;

pub fn number(word: &str) -> Option<usize> {
    let names = "no zero,a an one single,two,three,four,five,six,seven,eight,nine,ten,eleven,twelve";
    word.parse()
        .ok()
        .or(names.split(',').position(|names| names.split(' ').any(|name| name.eq_ignore_ascii_case(word))))
}

/// That what a phrase names is on the page, or is not.
pub fn shown(phrase: &[Word], denied: bool) -> Option<Vec<Claim>> {
    let phrase = phrase.after("(it | they) !(!QUOTE)").unwrap_or(phrase);
    if let Some(claims) = of_a_message(phrase) {
        return Some(claims).filter(|_| !denied);
    }
    if phrase.begins("BOUND NUMBER | (multiple | several | many | some | one or more) PLAIN")
        || phrase.is("NUMBER (ROWS | ITEMS | RESULT | ROW | ITEM) [of data] [SEEN] [IN ...]")
    {
        return counted(phrase).filter(|_| !denied).map(|claim| vec![claim]);
    }
    if let Some(items) = phrase
        .after("[the] !(!(ITEMS [IN ...] !.))")
        .filter(|items| !denied && written(items).starts_with(char::is_lowercase))
    {
        return counted(&[&words("at least 1")[..], items].concat()).map(|claim| vec![claim]);
    }
    if let Some([word, rest]) = phrase.fit("{no [(sign | trace | mention | occurrence%) of] | any} _") {
        // "No results found" is the page's own words.
        let is_text = !rest.has("QUOTE")
            && written(word) == "No"
            && !rest.ends("CONTROL | MESSAGE | INPUT | DIALOG | messages | errors")
            && !rest.begins("SORT");
        if !is_text {
            let is_none = word.begins("no");
            return match rest.is("ROWS [SEEN] [IN ...]") && is_none != denied {
                true => counted(&[&words("exactly 0")[..], rest].concat()).map(|claim| vec![claim]),
                false => shown(&singular(rest), denied != is_none),
            };
        }
    }
    let each = each_of(phrase, false, denied);
    if each.len() > 1 {
        return Some(each.iter().map(|one| shown(one, denied)).collect::<Option<Vec<_>>>()?.concat());
    }
    if let Some(claims) = with_a_role(phrase, denied).or_else(|| with_parts(phrase).filter(|_| !denied)) {
        return Some(claims);
    }
    let it = thing(phrase)
        .filter(|thing| !thing.is_the_last_one() && !phrase.begins("only | nothing | neither | all | every | each"))?;
    let is_page = is_home(phrase) && !phrase.is("[THE] (URL | page)")
        || phrase.is("[THE] (!IN !QUOTE .)* [QUOTE] PLAIN* PAGE | THE PAGE (titled | called | named) . | [the] [!SMALL .] [admin] (dashboard | inbox | checkout | profile | settings | overview)");
    match denied {
        false if is_page && !phrase.is("QUOTE") => page(phrase).map(|page| vec![page]),
        false => Some(vec![Claim::Shown(it)]),
        true if phrase.is("[THE] SIGN_IN PAGE") => shown(&words("the login form"), true),
        true => Some(vec![Claim::NotShown(it)]),
    }
}

/// With its first plural noun made singular.
fn singular(phrase: &[Word]) -> Vec<Word> {
    let mut all = phrase.to_vec();
    let is_noun = |one: &Word| noun_at_end(std::slice::from_ref(one)).is_some_and(|(kind, _)| kind != Kind::Result);
    if let Some((at, one)) = phrase
        .iter()
        .enumerate()
        .find_map(|(at, word)| Some((at, word.singular().filter(|one| word.is_lower() && is_noun(one))?)))
    {
        all[at] = one;
    }
    all
}

fn counted(phrase: &[Word]) -> Option<Claim> {
    let [bound, amount, noun, region] = phrase.fit(
        "{[BOUND]} {NUMBER | multiple | several | many | some | one or more} {PLAIN+} [of data] [SEEN] {[IN ...]}",
    )?;
    let noun = noun.before("SEEN").filter(|rest| !rest.is_empty()).unwrap_or(noun);
    let (check, amount) = match number(&amount.last()?.key) {
        None => (Check::CountGreaterThan, if amount.has("some | more") { 1 } else { 2 }),
        Some(amount) if bound.is("at least") => (Check::CountGreaterThan, amount),
        Some(amount) if bound.is("more than | over") => (Check::CountGreaterThan, amount.checked_add(1)?),
        Some(amount) if bound.is("at most | no more than") => (Check::CountLessThan, amount),
        Some(amount) if bound.is("(fewer | less) than") => (Check::CountLessThan, amount.checked_sub(1)?),
        Some(amount) => (Check::CountEquals, amount),
    };
    let (last, others) = noun.split_last()?;
    let one = [last.singular().unwrap_or(last.clone())];
    let kinds = [
        (Kind::Row, "row | record"),
        (Kind::Link, "link"),
        (Kind::Button, "button"),
        (Kind::Image, "image"),
        (Kind::Result, "result"),
        (Kind::Item, "item | entry"),
    ];
    let it = match kinds.into_iter().find(|(_, noun)| one.is(noun)) {
        _ if !others.is("[search | list | table | blog | data | matching]") => return None,
        Some((kind, _)) => Thing::any(kind),
        None => Thing::known_as(Some(Kind::Item), &[&one[0].key]),
    };
    let mut claim = Claim::Count(it, check, amount);
    if !region.is_empty() {
        put_in(&mut claim, &place(region)?)?;
    }
    Some(claim)
}

/// That a field holds the text which a phrase names.
pub fn value_of(field: &[Word], phrase: &[Word], is_part: bool) -> Option<Claim> {
    let [value] = phrase
        .fit("[THE] PLAIN* [of] {QUOTE} [selected | as its value | in it] MANNER*")
        .or(phrase.fit("[[THE] (value | text) [of]] {!THE !focus (!QUOTE .)+}"))
        .filter(|_| !phrase.has("placeholder | label | tooltip | type | attribute | class"))?;
    let check = if is_part { Check::ValueContains } else { Check::ValueEquals };
    Some(Claim::State(thing(field)?, check, Some(literal(value.before("selected").unwrap_or(value)))))
}

/// "X as its heading", "the Name field set to X" and "X in the Name field".
fn with_a_role(phrase: &[Word], denied: bool) -> Option<Vec<Claim>> {
    let held = |field: &[Word], value: &[Word], is_part| {
        let is_field = !field.ends("HEADER | NAVIGATION | SIDEBAR | URL") && !field.has("with") && !denied;
        value_of(field, value, is_part).filter(|_| is_field).map(|claim| vec![claim])
    };
    phrase
        .read("_ as THE {[main | page] title | HEADING | CONTROL}", |[text, role]| match role.ends("title") {
            true => contents(&words("the heading"), denied, text, false),
            false => shown(&[text, role].concat(), denied),
        })
        .or_else(|| phrase.read("{QUOTE} as THE PLAIN* (name | text | description)", |[text]| shown(text, denied)))
        .or_else(|| phrase.read("{... INPUT} (!(labelled | labeled | named | called | titled) HOLDING | containing | holding | showing | with the value) _", |[field, value]| held(field, value, false)))
        .or_else(|| phrase.read("{[THE (text | value)] QUOTE} (in | inside) {... INPUT}", |[value, field]| held(field, value, true)))
}

/// "A form with a Name field": the whole is there, and so are its parts.
fn with_parts(phrase: &[Word]) -> Option<Vec<Claim>> {
    let cuts = phrase.fits("_ [,] (with | showing | displaying | containing | listing | asking for | (that | which) (has | contains | asks for)) _");
    cuts.into_iter().find_map(|[whole, parts]| {
        let kind = noun_at_end(whole).map(|(kind, _)| kind);
        let is_page = kind == Some(Kind::Page) || whole.ends("dashboard");
        let is_named = whole.has("QUOTE") || kind == Some(Kind::Item) && whole.is("THE !(new | RECENT | SORT) . ITEM");
        // "A link with the text X" has only a name.
        if !is_page
            && !is_named
            && !matches!(kind?, Kind::Form | Kind::Dialog | Kind::Section | Kind::Table | Kind::List | Kind::Sidebar)
        {
            return None;
        }
        let parts = match parts.fit("THE (title | heading) _") {
            Some([title]) if is_page => &[title, &words("as the heading")].concat(),
            _ => parts,
        };
        let there = if whole.is("(a | an | the) [new] PAGE") { vec![] } else { shown(whole, false)? };
        let mut inner = shown(parts, false)?;
        let beside = || place(&[&words("beside")[..], whole].concat());
        let region = if is_named && matches!(kind, None | Some(Kind::Item)) { beside()? } else { thing(whole)? };
        for claim in inner.iter_mut().filter(|_| !is_page && kind != Some(Kind::Message)) {
            put_in(claim, &region)?;
        }
        Some([there, inner].concat())
    })
}

/// "The links A and B in the footer" as "A link in the footer" and "B link in the footer". Without some sign of a list,
/// such as a plural verb, words that are not quoted are one name, as "Terms and Conditions" is.
pub fn each_of(phrase: &[Word], is_plural: bool, denied: bool) -> Vec<Vec<Word>> {
    let shape = "{[both | all of]} {[[THE] [following] PLAIN* [to | for | named | called | labelled | labeled | titled | :] !(!(!LOWER . | LOWER , LOWER))]} {!, . ... JOINT . ...} {[(IN | BESIDE) THE ...]}";
    let Some([both, before, list, place]) = phrase.fit(shape) else { return vec![phrase.to_vec()] };
    let plural_of =
        |words: &[Word]| words.iter().rev().take(2).find_map(|word| word.singular().filter(|_| word.is_lower()));
    let (shared, list) = match plural_of(before) {
        Some(noun) => (Some(noun), list),
        None => (None, &phrase[both.len()..phrase.len() - place.len()]),
    };
    let ending = list.last().filter(|last| last.is_lower()).and_then(Word::singular);
    let (shared, list) =
        match ending.filter(|noun| noun_at_end(std::slice::from_ref(noun)).is_some() && !list.ends("JOINT .")) {
            Some(noun) => (Some(noun), &list[..list.len() - 1]),
            None => (shared, list),
        };
    let (mut items, mut rest) = (vec![], list);
    while let Some([item, others]) = rest.fit("_ JOINT {!JOINT . ...}") {
        items.push(item);
        rest = others;
    }
    items.push(rest);
    let is_whole = |item: &&[Word]| item.has("QUOTE") || noun_at_end(item).is_some() && item.len() > 1;
    let is_list = items.iter().all(is_whole) && !items[0].has("with | showing | containing")
        || !list.has("QUOTE")
            && (is_plural
                || shared.is_some()
                || !both.is_empty()
                || list.has(", ... and")
                || list.is("LOWER and LOWER | !LOWER . and !LOWER .") && items.iter().all(|item| !item[0].is_capital));
    // "A or B" is there if either is, which no one check can tell; and "not both" is no claim about each.
    let is_about_each = if denied { both.is_empty() } else { !list.has("or [THE] QUOTE") };
    if !is_list || !is_about_each || phrase.has("neither | either") {
        return vec![phrase.to_vec()];
    }
    let noun: Vec<_> = shared.filter(|noun| noun_at_end(std::slice::from_ref(noun)).is_some()).into_iter().collect();
    items.into_iter().map(|item| [item, &noun, place].concat()).collect()
}
