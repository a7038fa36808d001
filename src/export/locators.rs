//! Spells a locator in a profile's code.

use minijinja::context;

use super::profile::Writer;
use super::text::{Likeness, Pattern, Text};
use crate::Result;
use crate::model::Locator;

pub fn spell(writer: &Writer, locator: &Locator, is_visible: bool, text: fn(&str) -> Text) -> Result<String> {
    let spelling = Spelling { writer, text };
    if writer.has("byRole") { spelling.native(locator, is_visible) } else { spelling.for_finder(locator) }
}

struct Spelling<'a> {
    writer: &'a Writer,
    text: fn(&str) -> Text,
}

impl Spelling<'_> {
    /// For the tools that have no role locators, and get ours in the page.
    fn for_finder(&self, locator: &Locator) -> Result<String> {
        let Locator { role, name, label, text, test_id, css, within, nth, exact, .. } = locator;
        let words =
            [("role", role), ("name", name), ("label", label), ("text", text), ("testId", test_id), ("css", css)];
        let mut parts: Vec<_> =
            words.into_iter().filter_map(|(key, words)| Some((key, self.string(words.as_ref()?)))).collect();
        parts.extend(within.as_deref().map(|around| self.for_finder(around)).transpose()?.map(|code| ("within", code)));
        parts.extend(nth.map(|nth| ("nth", nth.to_string())));
        parts.extend(exact.then(|| ("exact", "true".into())));
        self.writer.render("locator", context! { parts })
    }

    /// For Playwright.
    fn native(&self, locator: &Locator, is_visible: bool) -> Result<String> {
        let Locator { role, name, label, text, test_id, css, within, nth, exact, .. } = locator;
        let render = |kind, scope: &str, value: String| self.writer.render(kind, context! { scope, value });
        // Unless it must be exact, a part of a name will do, but only on a page where nothing has all of it.
        let by_words = |words: &String, way: &dyn Fn(String) -> Result<String>| {
            let whole = way(self.writer.language.regex(&Pattern::new(&(self.text)(words), Likeness::Name)))?;
            if *exact { Ok(whole) } else { render("preferring", &whole, way(self.string(words))?) }
        };
        let page = self.writer.render("page", ())?;
        let scope = within.as_deref().map_or(Ok(page), |around| self.native(around, false))?;

        let role = role.as_ref().filter(|role| role.bytes().all(|byte| byte.is_ascii_lowercase()));
        let mut ways = vec![];
        // To Playwright, these tags have their role only with a name, or outside any section.
        let tags = [("form", "form"), ("banner", "header"), ("contentinfo", "footer"), ("complementary", "aside")];
        let tag =
            tags.into_iter().find(|(its, _)| role.is_some_and(|role| role == its) && name.is_none() && label.is_none());
        if let Some((role, tag)) = tag {
            ways.push(render("byCss", &scope, self.writer.language.literal(&format!("{tag}, [role={role}]")))?);
        } else if let Some(role) = role {
            let named = |name: Option<String>| {
                self.writer.render("byRole", context! { scope => &*scope, role => &**role, name })
            };
            ways.push(match name.as_ref().or(label.as_ref()) {
                Some(words) => by_words(words, &|name| named(Some(name)))?,
                None => named(None)?,
            });
        } else if let Some(words) = label.as_ref().or(name.as_ref()) {
            let kind = if label.is_some() { "byLabel" } else { "byName" };
            ways.push(by_words(words, &|name| render(kind, &scope, name))?);
        }
        ways.extend(test_id.as_ref().map(|id| render("byTestId", &scope, self.string(id))).transpose()?);
        if let Some(css) = css {
            let mut chain = scope.clone();
            let mut steps = css.split(" >>> ").peekable();
            while let Some(step) = steps.next() {
                let is_frame =
                    steps.peek().is_some() && step.rsplit(' ').next().is_some_and(|last| last.starts_with("iframe"));
                chain = render(if is_frame { "byFrame" } else { "byCss" }, &chain, self.string(step))?;
            }
            ways.push(chain);
        }
        let mut ways = ways.into_iter();
        let mut code = match (ways.next(), text) {
            (Some(first), Some(text)) => render("withText", &first, self.string(text))?,
            (Some(first), None) => first,
            (None, text) => by_words(&text.clone().unwrap_or_default(), &|words| render("byText", &scope, words))?,
        };
        for way in ways {
            code = render("and", &code, way)?;
        }
        // Playwright's roles leave out what is hidden.
        if (role.is_none() || tag.is_some()) && (is_visible || (*exact && nth.is_some())) {
            code = render("onlyVisible", &code, String::new())?;
        }
        nth.map_or(Ok(code.clone()), |nth| render("nth", &code, nth.to_string()))
    }

    fn string(&self, words: &str) -> String {
        self.writer.language.string(&(self.text)(words))
    }
}
