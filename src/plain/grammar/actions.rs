//! Clauses that say what to do to an element. Those about forms are in `forms`.

use super::nouns::{place, thing};
use super::template::Phrase;
use super::words::{Word, written};
use super::{Intent, Kind, Thing, addresses, browser, forms};
use crate::model::Action;

/// One action, from its verb on.
pub fn read(words: &[Word]) -> Option<Vec<Intent>> {
    // Of "save it by clicking X", only the means is an action.
    if let Some([means]) = words.fit("!(confirm the DATUM) (ORDER | PLAIN) (!QUOTE !by .)* by {(CLICK | TYPE | SELECT | HOVER | FILL | searching) ...}") {
        return read(means);
    }
    let one = |intent| vec![intent];
    (browser::read(words).map(one).or_else(|| forms::read(words)).or_else(|| through_menus(words)))
        .or_else(|| by_means(words).or_else(|| pointing(words)).or_else(|| forms::labelled(words)).map(one))
}

/// An element, whatever the step says that it is used for. Those words may also be a part of its name.
pub fn target(phrase: &[Word]) -> Option<Thing> {
    let aimless = phrase.before("[,] ([in order | so as] to PURPOSE | so that | (that | which) (opens | leads | takes | goes | shows | links)) (!(and | then | ;) .)*");
    let aimless = aimless.filter(|rest| !rest.is_empty() && !rest.is("THE (LINK | BUTTON)"));
    // A post's title is the link to it.
    let titled = phrase
        .fit("the (title | name | headline) of {THE [ORDINAL] ... (ITEM | RESULT) ... | QUOTE}")
        .or(phrase.fit("{THE ORDINAL (ITEM | RESULT)} (title | link | name)"));
    if phrase.is("its (title | link | name)") {
        return Some(Thing::the_last_one());
    }
    match (titled, aimless.and_then(thing), thing(phrase)) {
        (Some([item]), ..) => thing(item),
        (_, Some(short), Some(whole)) if !short.is_the_last_one() => {
            Some(Thing { readings: [whole.readings, short.readings].concat(), ..short })
        }
        (_, short, whole) => short.or(whole),
    }
}

/// "Go to Users > Profile".
fn through_menus(words: &[Word]) -> Option<Vec<Intent>> {
    let [path, region] = words.fit("(GO | CLICK | SELECT) [on] _ {[(in | from) THE ...]}")?;
    let names: Vec<_> = path.split(|word| matches!(&*word.key, ">" | "->" | "→" | "»" | "›")).collect();
    let (last, others) = names.split_last().filter(|(_, others)| !others.is_empty())?;
    let region = if region.is_empty() { Thing::the_last_one() } else { place(region)? };
    let click = |name: &&[Word]| Some(Intent::On(Action::Click, thing(name)?, None));
    let mut intents = others.iter().map(click).collect::<Option<Vec<_>>>()?;
    intents.push(Intent::GoTo(Thing { words: written(last), ..thing(last)?.inside(&region) }));
    Some(intents)
}

/// "Go to X using the Y link", and "use the sidebar to open X".
fn by_means(words: &[Word]) -> Option<Intent> {
    let using = |aim: &[Word], means: &[Word]| {
        let tool = thing(means)?;
        if means.is("the (sidebar | menu | navigation | header | footer) link")
            || !tool.may_be(&[Kind::Link, Kind::Button, Kind::Tab])
        {
            let region = thing(means.before("link").unwrap_or(means))?;
            let is_menu = region.may_be(&[
                Kind::Menu,
                Kind::Navigation,
                Kind::Sidebar,
                Kind::Header,
                Kind::Footer,
                Kind::Contents,
            ]);
            return Some(Intent::GoTo(thing(aim.after("GO | SELECT | reach").filter(|_| is_menu)?)?.inside(&region)));
        }
        Some(Intent::On(Action::Click, tool, None))
    };
    words
        .read("{(GO | submit~ | COMMIT | SIGN_OUT | close~ | return~ | go~ back) ...} (using | via | through | with) {THE ...}", |[aim, means]| using(aim, means))
        .or_else(|| words.read("use~ _ to {PURPOSE ...}", |[means, aim]| using(aim, means)))
        .or_else(|| words.read("use~ _", |[means]| using(&[], means)))
}

fn pointing(words: &[Word]) -> Option<Intent> {
    let dragged = words
        .read("drag~ [and drop] _ [and drop it] (onto | on to | into | in to | to | over | on) _", |[from, to]| {
            Some(Intent::Drag(thing(from)?, thing(to)?))
        });
    if dragged.is_some() {
        return dragged;
    }
    if words.is("download~ (all | every | each) [of] [the] [listed | available] (document% | file% | attachment%) [on the page | in the list]") {
        return Some(Intent::DownloadAll);
    }
    if words.is("(go~ | return~ | navigate~) [back] home") {
        return Some(Intent::Home);
    }
    if let Some([verb]) =
        words.fit("{COMMIT} [it | THE (form | change% | page | settings | profile | edit% | [new] ITEM) | changes]")
    {
        let verb = ["save", "publish", "apply", "continue", "proceed", "update", "cancel"]
            .into_iter()
            .find(|base| verb[0].key.starts_with(&base[..4]))?;
        return Some(Intent::On(Action::Click, Thing::known_as(Some(Kind::Button), &[verb]), None));
    }
    let locating = "(FIND | scroll~ [down | up | the page] [to | until [PERSON see~] | till]) _ [into view | HELPER+ SEEN | appears] [[, | ;] [⟨] [you] (may | might) (need | have) to (expand | open | scroll) ...]";
    if let Some([phrase]) = words.fit(locating) {
        return Some(Intent::Locate(thing(phrase)?));
    }
    let verbs = [
        (Action::DoubleClick, "(double-click~ | double click~ | doubleclick~ | double-tap~) [on]"),
        (Action::RightClick, "(right-click~ | right click~) [on]"),
        (Action::Hover, "HOVER [over | on | to | onto]"),
        (Action::Download, "download~"),
        (Action::Click, "CLICK [once] [on | onto | into | inside | in | through to] [:]"),
    ];
    match verbs.into_iter().find_map(|(action, verb)| Some((action, words.after(verb)?))) {
        Some((action, phrase)) => Some(Intent::On(action, target(phrase)?, None)),
        None => {
            let phrase = words.after("GO [:] | navigate | browse")?;
            let aimless =
                phrase.before("[,] to PURPOSE (!(and | then) .)*").filter(|rest| !rest.is_empty()).unwrap_or(phrase);
            match addresses::go_to(aimless)? {
                Intent::GoTo(_) => target(phrase).filter(|_| words.begins("GO")).map(Intent::GoTo),
                intent => Some(intent),
            }
        }
    }
}
