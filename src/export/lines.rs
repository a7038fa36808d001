//! Spells each move as one of the few kinds of line that a profile has a template for.

use minijinja::value::Serde;
use serde::Serialize;
use url::Url;

use super::case::{Case, Item};
use super::locators;
use super::names::Name;
use super::pages::PageObjects;
use super::profile::Writer;
use super::text::{Likeness, PASSWORD, Pattern, Text};
use crate::browser::Chord;
use crate::model::{Action, Assertion, Check, Locator, Move, Step, Target};
use crate::settings::Viewport;
use crate::text::pattern;
use crate::{Error, Result};

/// What a line's template may use. All of it is code already, so no template can forget to escape.
#[derive(Default, Serialize)]
struct Slots {
    element: String,
    /// The same, narrowed to one match where Playwright would refuse several.
    one: String,
    other: String,
    name: String,
    value: String,
    pattern: String,
    args: Vec<String>,
}

/// The body of a test.
pub struct Body<'a, 'c> {
    writer: &'a Writer,
    case: &'c Case,
    /// The project's, with what this test adds.
    pub objects: PageObjects<'a>,
    /// Those of them that it uses.
    pub pages: Vec<Name>,
    pub lines: Vec<String>,
    pub needs_axe: bool,
    has_expectation: bool,
    /// Whether the page may still be acting on what was last done to it.
    is_stirred: bool,
    asked_for: String,
    on: Option<Url>,
    is_template: bool,
}

impl<'a, 'c> Body<'a, 'c> {
    pub fn of(case: &'c Case, writer: &'a Writer, objects: PageObjects<'a>) -> Result<Self> {
        let mut body = Self {
            writer,
            case,
            objects,
            pages: vec![],
            lines: vec![],
            needs_axe: false,
            has_expectation: false,
            is_stirred: false,
            asked_for: String::new(),
            on: None,
            is_template: false,
        };
        for (at, item) in case.items.iter().enumerate() {
            body.add(item, case.items[at + 1..].iter())?;
        }
        if !body.has_expectation {
            body.ask("no5xx", &[])?;
        }
        Ok(body)
    }

    fn add<'i>(&mut self, item: &Item, later: impl Iterator<Item = &'i Item>) -> Result<()> {
        match item {
            Item::Comment(words) => {
                self.lines.extend((!self.lines.is_empty()).then(String::new));
                self.lines.push(self.writer.language.comment(words));
                Ok(())
            }
            Item::Check(name, args) => self.ask(name, &args.iter().map(String::as_str).collect::<Vec<_>>()),
            Item::SavedSignIn => self.line("savedSignIn", Slots::default()),
            Item::Move { made, on, is_template } => {
                (self.on, self.is_template) = (on.clone().or(self.on.take()), *is_template);
                let mut expectations = later.map_while(|item| match item {
                    Item::Move { made: Move::Expect(assertion), .. } => Some(assertion.check),
                    _ => None,
                });
                match made {
                    Move::Do(step) if expectations.any(|check| check == Check::Reacts) => {
                        self.ask("settled", &[])?;
                        self.tell("watchReaction", None)?;
                        self.step(step)
                    }
                    Move::Do(step) => self.step(step),
                    Move::Expect(assertion) => self.expectation(assertion),
                }
            }
        }
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        use Action::*;

        let value = step.value.as_deref().unwrap_or_default();
        let mut slots = Slots { value: self.string(value), ..Slots::default() };
        if let Some(target) = &step.target {
            let is_visible = !matches!(step.action, Upload | Check | Uncheck | ScrollTo);
            slots.element = self.element(target, is_visible)?;
            slots.one = self.one_of(&slots.element, is_unique(target) && step.action != Wait)?;
        }
        if matches!(step.action, Navigate | Back | Forward | Reload | CloseTab) {
            self.let_settle()?;
        }
        let kind = match (step.action, &step.target) {
            (Navigate, _) => {
                let url = self.case.site.join(value).ok().filter(|_| !value.contains("${"));
                let origin = self.case.site.origin().ascii_serialization();
                let address = url.as_ref().map_or(value, Url::as_str);
                self.asked_for = address
                    .strip_prefix(&origin)
                    .filter(|path| pattern!("^/($|[^/])").is_match(path))
                    .unwrap_or(address)
                    .into();
                slots.value = self.string(&self.asked_for);
                self.on = url;
                "navigate".into()
            }
            (Fill, Some(target)) if !value.is_empty() && !self.text(value).has_secret() && is_password(target) => {
                slots.value = self.writer.language.string(&Text::template(&format!("${{{PASSWORD}}}")));
                "fill".into()
            }
            (PressKey, target) => {
                let chord = Chord::parse(value).ok_or_else(|| self.cannot(&format!("the key {value}")))?;
                slots.value = self.writer.language.literal(&chord.to_string());
                if target.is_some() { "pressIn" } else { "press" }.into()
            }
            (Upload, _) => {
                slots.value = self.string(&super::from_project(value));
                "upload".into()
            }
            (Drag, _) => {
                slots.other = self.element(step.onto.as_deref().unwrap_or(&Target::Css(value.into())), true)?;
                "drag".into()
            }
            (Resize, _) => {
                let size: Viewport = value.parse().map_err(|_| self.cannot(&format!("the size {value}")))?;
                slots.args = vec![size.width.to_string(), size.height.to_string()];
                "resize".into()
            }
            (Wait, Some(_)) => "visible".into(),
            (Wait, None) => match value.parse::<u32>() {
                Ok(millis) => return self.line("sleep", Slots { value: millis.to_string(), ..slots }),
                Err(_) => return self.ask("settled", &[]),
            },
            (Screenshot, _) => {
                slots.value = self.writer.language.literal(&format!("screenshot-{}.png", self.lines.len()));
                "screenshot".into()
            }
            (ScrollTo, None) => return self.tell("scroll", Some(step.value.as_deref().unwrap_or("bottom"))),
            (AcceptDialog, _) => return self.tell("acceptDialog", step.value.as_deref()),
            (DismissDialog, _) => return self.tell("dismissDialog", None),
            (CloseTab, _) => "back".into(),
            (Clear, _) => "fill".into(),
            (action, _) => action.to_string(),
        };
        self.is_stirred = !matches!(step.action, Screenshot | Wait);
        self.line(&kind, slots)
    }

    fn expectation(&mut self, assertion: &Assertion) -> Result<()> {
        use Check::*;

        let (check, expected) = (assertion.check, assertion.expected.as_deref().unwrap_or_default());
        let attribute = assertion.attribute.as_deref().unwrap_or_default();
        let number = (expected.parse::<f64>().unwrap_or_default() as usize).to_string();
        let likeness = match check {
            TextShown | TextNotShown => Likeness::Words,
            TextEquals | TitleEquals | ValueEquals => Likeness::Equal,
            TextMatches | UrlMatches | TitleMatches => Likeness::Matched,
            UrlEquals => Likeness::Address,
            _ => Likeness::Contained,
        };
        let pattern = Pattern::new(&self.text(&self.on_any_host(check, expected)), likeness);
        let language = self.writer.language;
        let mut slots = Slots {
            name: self.string(attribute),
            value: self.string(expected),
            pattern: language.regex(&pattern),
            args: language.source_and_flags(&pattern).into(),
            ..Slots::default()
        };
        let is_list = matches!(&assertion.target, Some(Target::Described(Locator { role: Some(role), .. })) if role == "combobox" || role == "listbox");
        let kind = match check {
            ElementExists => "exists",
            ElementNotExists => "gone",
            ElementVisible => "visible",
            ElementHidden => "hidden",
            ElementChecked => "checked",
            ElementUnchecked => "unchecked",
            ElementEnabled => "enabled",
            ElementDisabled => "disabled",
            TextContains | TextEquals | TextMatches | TextShown => "text",
            TextNotContains | TextNotShown => "noText",
            UrlContains | UrlEquals | UrlMatches => "url",
            TitleContains | TitleEquals | TitleMatches => "title",
            ValueEquals | ValueContains if is_list => "choice",
            ValueEquals | ValueContains => "value",
            AttributeEquals => "attribute",
            CountEquals | CountGreaterThan | CountLessThan => {
                slots.value = number;
                match check {
                    CountEquals => "count",
                    CountGreaterThan => "atLeast",
                    _ => "atMost",
                }
            }
            CookieExists => "cookie",
            CookieEquals => "cookieValue",
            Rejected => "rejected",
            NoKeyboardTrap => "noKeyboardTrap",
            DialogContains => return self.expect("ask", Slots { name: language.literal("dialog"), ..slots }),
            StatusIn => return self.ask("statusIn", &[expected]),
            NoLayoutShift => return self.ask("metricAtMost", &["cls", "0.25"]),
            PerformanceMetric if ["ttfb", "fcp", "lcp", "cls", "tbt"].contains(&attribute) => {
                return self.ask("metricAtMost", &[attribute, expected]);
            }
            A11yViolations => return self.ask("passesAxe", &[&number]),
            AccessDenied => return self.ask("accessDenied", &[&self.asked_for.clone()]),
            NotFound => return self.ask("notFound", &[&self.asked_for.clone()]),
            NoConsoleErrors | NoNetworkErrors | ResponseOk | No4xx | No5xx | NoExceptions | Reacts | NoOverflow
            | NotSignedIn => {
                return self.ask(
                    &pattern!("_(.)").replace_all(&check.to_string(), |next: &regex::Captures| next[1].to_uppercase()),
                    &[],
                );
            }
            _ => return Err(self.cannot(&format!("the assertion `{check}`"))),
        };
        // What is not there yet would pass for gone.
        if matches!(kind, "gone" | "hidden" | "noText" | "atMost" | "noKeyboardTrap") {
            self.let_settle()?;
        }
        slots.element = match &assertion.target {
            // The rest of its name may be a record's number, which the test never asked for.
            Some(Target::Described(whole @ Locator { role: Some(_), name: Some(name), nth: None, .. }))
                if check == TextShown && name != expected && name.contains(expected) =>
            {
                self.element(&Locator { name: None, ..whole.clone() }.into(), true)?
            }
            Some(target) => {
                let is_exact = matches!(target, Target::Described(Locator { exact: true, .. }));
                let counts_hidden =
                    matches!(kind, "exists" | "gone" | "count" | "atLeast" | "atMost" | "attribute") && !is_exact;
                self.element(target, !counts_hidden && !matches!(kind, "checked" | "unchecked"))?
            }
            None => self.writer.render("body", ())?,
        };
        // Several may be there, or hidden, but a state is that of one.
        let is_one =
            assertion.target.as_ref().is_some_and(is_unique) && !matches!(kind, "exists" | "visible" | "hidden");
        slots.one = self.one_of(&slots.element, is_one)?;
        self.expect(kind, slots)
    }

    /// The runner tries an address whole and as a path, but the other tools only whole.
    fn on_any_host(&self, check: Check, expected: &str) -> String {
        match (check, expected.strip_prefix(&self.case.site.origin().ascii_serialization())) {
            (Check::UrlMatches, _) => pattern!(r"(^|[|(])\^").replace_all(expected, "$0(?:https?://[^/]+)?").into(),
            (Check::UrlEquals | Check::UrlContains, Some("")) => "/".into(),
            (Check::UrlEquals | Check::UrlContains, Some(path)) => path.into(),
            _ => expected.into(),
        }
    }

    /// Waits until one of `scripts/checks.js` finds nothing wrong.
    fn ask(&mut self, name: &str, args: &[&str]) -> Result<()> {
        self.needs_axe |= name == "passesAxe";
        let args = args.iter().map(|arg| self.writer.language.literal(arg)).collect();
        let slots = Slots { name: self.writer.language.literal(name), args, ..Slots::default() };
        self.is_stirred = false;
        if name == "settled" { self.line("ask", slots) } else { self.expect("ask", slots) }
    }

    fn tell(&mut self, name: &str, arg: Option<&str>) -> Result<()> {
        let args = arg.iter().map(|arg| self.string(arg)).collect();
        self.line("tell", Slots { name: self.writer.language.literal(name), args, ..Slots::default() })
    }

    fn let_settle(&mut self) -> Result<()> {
        if self.is_stirred { self.ask("settled", &[]) } else { Ok(()) }
    }

    fn expect(&mut self, kind: &str, slots: Slots) -> Result<()> {
        (self.has_expectation, self.is_stirred) = (true, false);
        self.line(kind, slots)
    }

    fn line(&mut self, kind: &str, slots: Slots) -> Result<()> {
        if !self.writer.has(kind) {
            return Err(match kind {
                "savedSignIn" => self.cannot("a sign-in with a second factor or from a saved session"),
                _ => self.cannot(&format!("`{kind}`")),
            });
        }
        self.lines.extend(self.writer.render(kind, Serde(slots))?.lines().map(Into::into));
        Ok(())
    }

    fn element(&mut self, target: &Target, is_visible: bool) -> Result<String> {
        let locator = match target {
            Target::Css(css) => Locator { css: Some(css.clone()), ..Locator::default() },
            Target::Described(locator) => locator.clone(),
        };
        if locator == (Locator { description: locator.description.clone(), ..Locator::default() }) {
            return Err(self.cannot(&format!("“{target}”, which only a model can find")));
        }
        let text = if self.is_template { Text::template } else { Text::plain };
        let code = locators::spell(self.writer, &locator, is_visible, text)?;
        let (page, name) = self.objects.member(&Name::of_page(self.on.as_ref()), Name::of_element(&locator), code)?;
        if !self.pages.contains(&page) {
            self.pages.push(page.clone());
        }
        self.writer.render("member", minijinja::context! { page, name })
    }

    fn one_of(&self, element: &str, is_unique: bool) -> Result<String> {
        if !is_unique && self.writer.has("first") {
            self.writer.render("first", minijinja::context! { element })
        } else {
            Ok(element.into())
        }
    }

    fn text(&self, text: &str) -> Text {
        if self.is_template { Text::template(text) } else { Text::plain(text) }
    }

    fn string(&self, text: &str) -> String {
        self.writer.language.string(&self.text(text))
    }

    fn cannot(&self, what: &str) -> Error {
        Error::new(
            format!("“{}” needs {what}, which the {} profile cannot write", self.case.title, self.writer.profile),
            "Keep running it with tester, or choose another profile.",
        )
    }
}

/// Of the matches of any other, the runner takes the first.
fn is_unique(target: &Target) -> bool {
    matches!(target, Target::Described(Locator { exact: true, .. } | Locator { nth: Some(_), .. }))
}

/// The run hides what is typed into a password field, but not if it is too short or plain to be told from other words.
fn is_password(target: &Target) -> bool {
    pattern!("passw").is_match(&serde_json::to_string(target).unwrap_or_default())
}
