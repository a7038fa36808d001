//! The assertions that compare something on the page, or in its record, with what is expected.

use super::locate::Attempt;
use super::runner::{Play, Stop};
use crate::baseline::Shot;
use crate::browser::{MessageKind, Record, Resource};
use crate::capture::{axe, vitals};
use crate::checks::faults::{Faults, outcome};
use crate::model::{Assertion, Check, Target, VisualResult};
use crate::settings::{JsPattern, Screenshots};
use crate::text::{composed, shorten, squeeze};

/// Passes, or says what was expected and what was there.
pub fn verdict(holds: bool, expected: impl std::fmt::Display, found: impl std::fmt::Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("expected {expected}, but {found}")) }
}

impl Play<'_> {
    pub async fn check(&self, assertion: &Assertion) -> Result<(), Stop> {
        use Check::*;

        let limit = assertion.expected.as_deref().and_then(|number| number.parse().ok()).unwrap_or(0.0);
        let judged = match assertion.check {
            NoConsoleErrors | NoNetworkErrors | No4xx | No5xx | NoExceptions | ResponseOk => {
                return self.check_record(assertion.check).await;
            }
            Reacts | Rejected | NoKeyboardTrap | NoOverflow | NoLayoutShift | AccessDenied | NotSignedIn | NotFound => {
                return self.check_expectation(assertion).await;
            }
            VisualMatch => return self.check_picture(assertion).await,
            A11yViolations => {
                let page = self.look().await?;
                let failed = axe::run(&self.tab, &page.world, &page.dom, None).await?.violations;
                let rules: Vec<_> = failed.iter().map(|rule| format!("{} ({})", rule.id, rule.count)).collect();
                verdict(
                    failed.len() as f64 <= limit,
                    format!("at most {limit} failing rules"),
                    format!("these fail: {}", rules.join(", ")),
                )
            }
            PerformanceMetric => {
                let metric = assertion.attribute.as_deref().unwrap_or_default();
                let measured = vitals::read(&self.tab, &self.look().await?.world).await?;
                let value = serde_json::json!(measured)[metric]
                    .as_f64()
                    .ok_or_else(|| Stop::Skipped(format!("{metric} was not observed")))?;
                verdict(value <= limit, format!("{metric} to be at most {limit}"), format!("it was {value}"))
            }
            _ => return self.until(|| self.check_page(assertion, limit)).await,
        };
        judged.map_err(Stop::Failed)
    }

    async fn check_page(&self, assertion: &Assertion, number: f64) -> Attempt<()> {
        use Check::*;

        let (body, expected) = (Target::Css("html > body".into()), assertion.expected.as_deref().unwrap_or_default());
        let (target, name) =
            (assertion.target.as_ref().unwrap_or(&body), assertion.attribute.as_deref().unwrap_or_default());
        let compare = |what: &str, texts: &[&str]| {
            let wanted = squeeze(&composed(expected));
            let is_contained = || texts.iter().any(|text| composed(text).contains(&wanted));
            let (relation, holds) = match assertion.check {
                TextContains | UrlContains | TitleContains | ValueContains | DialogContains => {
                    ("contain", is_contained())
                }
                TextNotContains => ("lack", !is_contained()),
                TextMatches | UrlMatches | TitleMatches => (
                    "match",
                    expected.parse::<JsPattern>().is_ok_and(|pattern| matches!(pattern.position(texts), Ok(Some(_)))),
                ),
                _ => ("be", texts.iter().any(|text| squeeze(&composed(text)) == wanted)),
            };
            let found = texts.first().map_or("there is none".into(), |text| format!("it is “{}”", shorten(text, 200)));
            verdict(holds, format!("{what} to {relation} “{expected}”"), found)
        };
        let find = |attribute| async move { Ok::<_, Stop>(self.find(target, attribute).await?.1) };
        Ok(match assertion.check {
            UrlContains | UrlEquals | UrlMatches => {
                let (url, scope) = (self.tab.record().url, &self.site().scope);
                let forms: Vec<_> = url
                    .iter()
                    .flat_map(|url| [url.as_str(), scope.place_of(url), url.as_str().trim_end_matches('/')])
                    .collect();
                compare("the address", &forms)
            }
            TitleContains | TitleEquals | TitleMatches => {
                compare("the title", &[&self.tab.own_world().await?.evaluate::<String>("document.title").await?])
            }
            TextContains | TextEquals | TextNotContains | TextMatches => {
                let texts = find(Some("")).await?.texts;
                let what =
                    assertion.target.as_ref().map_or("the page".into(), |target| format!("the text of {target}"));
                compare(&what, &texts.iter().map(String::as_str).collect::<Vec<_>>())
            }
            AttributeEquals => {
                compare(&format!("`{name}` of {target}"), &Vec::from_iter(find(Some(name)).await?.attribute.as_deref()))
            }
            ValueEquals | ValueContains => {
                let field = find(None).await?;
                let values = field.choice.as_deref().into_iter().chain((field.count > 0).then_some(&*field.value));
                compare(&format!("the value of {target}"), &Vec::from_iter(values))
            }
            TextShown | TextNotShown => {
                let wanted = assertion.check == TextShown;
                let found = self.find_saying(target, expected, wanted).await?;
                let place = assertion.target.as_ref().map_or("the page".into(), Target::to_string);
                let shown = found
                    .texts
                    .first()
                    .map_or("there is none".into(), |text| format!("it shows “{}”", shorten(&squeeze(text), 200)));
                match wanted {
                    true => verdict(found.says, format!("{place} to show “{expected}”"), shown),
                    false => verdict(!found.says, format!("{place} not to show “{expected}”"), "it does"),
                }
            }
            DialogContains => {
                let latest = self.tab.traced(|trace| trace.dialogs.last().cloned());
                compare("the dialog", &Vec::from_iter(latest.as_deref()))
            }
            StatusIn => {
                let status = self.status().map_or("unknown".into(), |status| status.to_string());
                let holds = expected.split(',').any(|allowed| allowed.trim() == status);
                verdict(holds, format!("the status {expected}"), format!("it is {status}"))
            }
            ElementChecked | ElementUnchecked | ElementEnabled | ElementDisabled => {
                let found = find(None).await?;
                let (state, holds) = match assertion.check {
                    ElementChecked => ("checked", found.checked),
                    ElementUnchecked => ("unchecked", !found.checked),
                    ElementEnabled => ("enabled", found.enabled),
                    _ => ("disabled", !found.enabled),
                };
                let is_there = found.count > 0;
                verdict(
                    is_there && holds,
                    format!("{target} to be {state}"),
                    if is_there { "it is not" } else { "there is none" },
                )
            }
            ResponseContains | ResponseNotContains | ResponseEquals | ResponseSchema => {
                return Err(Stop::Error("it is for API tests only".into()));
            }
            CookieExists | CookieEquals => {
                let cookie = self.tab.sign_in_state().await?.cookies.into_iter().find(|cookie| cookie.name == name);
                // Its value may be a secret, so it is never shown.
                let holds =
                    cookie.as_ref().is_some_and(|cookie| assertion.check == CookieExists || cookie.value == expected);
                verdict(
                    holds,
                    format!("the cookie `{name}`"),
                    if cookie.is_some() { "it has another value" } else { "there is none" },
                )
            }
            check => {
                let found = find(None).await?;
                let count = found.count as f64;
                let (wanted, holds) = match check {
                    ElementExists => ("to be there".into(), count > 0.0),
                    ElementNotExists => ("to be gone".into(), count == 0.0),
                    ElementVisible => ("to be visible".into(), found.visible),
                    ElementHidden => ("to be hidden".into(), !found.visible),
                    CountEquals => (format!("to match {number}"), count == number),
                    CountGreaterThan => (format!("to match at least {number}"), count >= number),
                    _ => (format!("to match at most {number}"), count <= number),
                };
                let shown = if found.count == 0 || found.visible { "" } else { ", all hidden" };
                verdict(holds, format!("{target} {wanted}"), format!("it matches {count}{shown}"))
            }
        })
    }

    /// The HTTP status of the latest document.
    pub fn status(&self) -> Option<u16> {
        self.tab.history().iter().rev().find_map(|record| Some(record.document.as_ref()?.status))
    }

    /// The records up to the first held write: what follows that is our doing.
    fn own_history(&self) -> Vec<Record> {
        self.tab.watched().before_hold.unwrap_or_else(|| self.tab.history())
    }

    fn list_faults(&self, list: impl Fn(&Record, &Faults) -> Vec<String>) -> Vec<String> {
        self.own_history().iter().flat_map(|record| list(record, &Faults::of(record, &self.site().scope))).collect()
    }

    /// The site's own that were not caught.
    pub fn exceptions(&self) -> Vec<String> {
        self.list_faults(|_, faults| {
            faults.own(MessageKind::Exception).map(|thrown| format!("Uncaught {}", thrown.headline())).collect()
        })
    }

    /// The site's own failed requests and pages whose status passes the test; 0 stands for no answer.
    pub fn failed_requests(&self, test: fn(u16) -> bool) -> Vec<String> {
        self.list_faults(|record, faults| {
            let page = record
                .document
                .as_ref()
                .zip(record.url.as_ref())
                .filter(|(document, _)| document.status >= 400 && test(document.status));
            let own = faults.requests.iter().filter(|request| {
                test(request.status.unwrap_or_default()) && self.site().scope.is_first_party(&request.url)
            });
            let requests = own.map(|request| format!("{} {} gave {}", request.method, request.url, outcome(request)));
            page.map(|(document, url)| format!("{url} gave HTTP {}", document.status))
                .into_iter()
                .chain(requests)
                .collect()
        })
    }

    /// The exceptions and server errors that the scenario's inputs have brought about.
    pub fn new_faults(&self) -> Vec<String> {
        let mut faults = [self.exceptions(), self.failed_requests(|status| status >= 500)].concat();
        faults.retain(|fault| !self.earlier_faults.contains(fault));
        faults
    }

    async fn check_record(&self, check: Check) -> Result<(), Stop> {
        let _ = self.tab.settle(self.deadline()).await;
        let mut faults = match check {
            Check::NoExceptions => self.exceptions(),
            Check::NoConsoleErrors => {
                self.list_faults(|_, faults| faults.messages.iter().map(|message| message.headline().into()).collect())
            }
            Check::NoNetworkErrors => self.failed_requests(|_| true),
            Check::No4xx => self.failed_requests(|status| (400..500).contains(&status)),
            Check::No5xx => self.failed_requests(|status| status >= 500),
            _ => match self.status() {
                Some(200..300) => vec![],
                status => vec![format!(
                    "the page's status is {}",
                    status.map_or("unknown".into(), |status| status.to_string())
                )],
            },
        };
        if check == Check::NoExceptions || !self.author.is_the_user() {
            faults.retain(|fault| !self.earlier_faults.contains(fault));
        }
        verdict(
            faults.is_empty(),
            if check == Check::ResponseOk { "a 2xx" } else { "none" },
            shorten(&faults.join("; "), 600),
        )
        .map_err(Stop::Failed)?;
        let watch = self.tab.watched();
        match watch.before_hold.is_some() && !matches!(check, Check::NoExceptions | Check::NoConsoleErrors) {
            true => Err(Stop::Skipped(format!(
                "the server's answer is unknown, as the write was held ({})",
                watch.held.join(", ")
            ))),
            false => Ok(()),
        }
    }

    /// Whether data that the page asked for was refused.
    pub fn was_refused(&self) -> bool {
        let requests = self.tab.history().into_iter().flat_map(|record| record.requests);
        requests
            .into_iter()
            .any(|request| request.resource == Resource::Data && matches!(request.status, Some(400..500)))
    }

    async fn check_picture(&self, assertion: &Assertion) -> Result<(), Stop> {
        let _ = self.tab.settle(self.deadline()).await;
        if self.tab.watched().before_hold.is_some() {
            return Err(Stop::Failed("the page is not as it would be".into()));
        }
        let subject = assertion.expected.as_deref().unwrap_or(&self.scenario.name);
        let shot = Shot {
            subject,
            viewport: &self.tab.viewport.name,
            extent: Screenshots::Full,
            png: self.png(true).await?.into(),
            doubt: None,
        };
        let visual = self
            .runner
            .baselines
            .compare_named(shot, self.runner.folder)
            .await
            .map_err(|error| Stop::Error(error.cause))?
            .visual;
        match visual.result {
            VisualResult::Same => Ok(()),
            VisualResult::Changed => Err(Stop::Failed(format!(
                "expected the baseline, but {} pixels differ: see {}",
                visual.diff_pixels,
                visual.diff.unwrap_or_default()
            ))),
            VisualResult::New => Err(Stop::Skipped("there was no baseline to compare with".into())),
            _ => Err(Stop::Skipped("its baseline is from another browser or platform".into())),
        }
    }
}
