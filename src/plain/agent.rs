//! Has the model work out one step. It only proposes: the runner makes each move, and decides how the step ends.

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::conversation::{Outline, Part, Setbacks};
use super::forms::upload_folders;
use super::grammar::{Claim, Intent, Quotes};
use super::session::Session;
use super::variables::reference;
use super::{Instruction, Role};
use crate::browser::Chord;
use crate::model::{Action, Assertion, Check, Means, Move, Phase, Step, Target};
use crate::scenario::Stop;
use crate::scenario::generator::{object, one_of};
use crate::text::{pattern, shorten};

/// Explained in `prompts/act.txt`.
#[derive(Clone, Copy, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Click,
    Fill,
    Select,
    Check,
    Uncheck,
    Hover,
    Press,
    Upload,
    Download,
    Open,
    Back,
    SwitchTab,
    AcceptDialog,
    Done,
    GiveUp,
}

#[derive(Deserialize)]
pub struct Proposal {
    pub action: Verb,
    #[serde(default)]
    element: String,
    #[serde(default)]
    pub value: String,
}

impl Session<'_> {
    /// `stale` is what was learned for the step, and no longer fits.
    pub(super) async fn consult(&mut self, at: usize, stale: Option<&[Move]>) -> Result<(), Stop> {
        let line = &self.test.instructions[at];
        self.log.line().resolved_by = Some(Means::Model);
        // "Check the pricing page" and "verify that a user can sign up" cannot be judged from where the browser is.
        let is_errand = pattern!(r"^(?:test|check) (?:out )?(?:the )?[a-z -]+ (?:page|flow|feature|form)(?: on \S+| works)?$|\b(?:can|able to) (?:[a-z]+ly )?(?:add|create|sign|log|search|submit|buy|edit|delete|open|reach|register|upload)\b").is_match(&line.text);
        if !line.expects() || is_errand {
            self.work_out(line, self.test.instructions.get(at + 1)).await?;
        }
        let mut later = self.test.instructions[at + 1..]
            .iter()
            .filter(|line| line.phase != Phase::After && line.role != Role::Aside);
        let is_checked_later = later.any(|line| match line.intents() {
            Some(intents) => intents.iter().any(|intent| matches!(intent, Intent::Expect(_))),
            None => true,
        });
        let needs_proof = line.expects() || !(is_checked_later || line.phase == Phase::After || line.is_conditional());
        match self.settle_debts(stale).await? {
            false if needs_proof && !self.has_proof(line) => self.judge(line).await,
            _ => Ok(()),
        }
    }

    fn has_proof(&mut self, line: &Instruction) -> bool {
        !line.expects()
            && self
                .log
                .line()
                .moves
                .iter()
                .any(|one| matches!(one, Move::Expect(_) | Move::Do(Step { action: Action::Download, .. })))
    }

    /// Whether a line is an expectation that the grammar can decide, and that holds now.
    async fn is_met(&mut self, line: Option<&Instruction>) -> bool {
        let intents = line.and_then(Instruction::intents).unwrap_or_default();
        let [Intent::Expect(claim @ (Claim::Shown(_) | Claim::Plain(_) | Claim::Page(_)))] = &intents[..] else {
            return false;
        };
        matches!(self.is_true_now(claim).await, Ok(true))
    }

    /// A simple step is over as soon as it has made the `next` line come true, whether the model sees that or not.
    async fn work_out(&mut self, line: &Instruction, next: Option<&Instruction>) -> Result<(), Stop> {
        let is_simple = !pattern!(r"\b(?:and|then|all|every|each|both|twice|times)\b").is_match(&line.text);
        let goal = if is_simple && !self.is_met(next).await { next } else { None };
        let (mut setbacks, mut done) =
            (Setbacks::default(), self.log.line().moves.iter().map(Move::to_string).collect::<Vec<_>>());
        loop {
            let outcome = match self.propose(&line.text, &done, &setbacks).await? {
                Err(why) => Err(why),
                Ok((_, Proposal { action: Verb::GiveUp, value, .. })) => {
                    return Err(Stop::Error(format!("the model gave up: {}", shorten(&value, 200))));
                }
                Ok((outline, Proposal { action: Verb::Done, .. })) => match self.objection(line, &outline) {
                    Some(objection) => Err(objection),
                    None => return self.require_what_was_made(line).await,
                },
                Ok((outline, proposal)) => self.try_out(&proposal, &outline, &line.text).await?,
            };
            match outcome {
                Ok(made) => {
                    done.push(made);
                    setbacks.0.clear();
                    if self.is_met(goal).await {
                        let outline = self.outline(&line.text).await?;
                        if self.objection(line, &outline).is_none() {
                            return self.require_what_was_made(line).await;
                        }
                    }
                }
                Err(why) => setbacks.add(why, self.counsel)?,
            }
        }
    }

    pub(super) async fn propose(
        &mut self,
        step: &str,
        done: &[String],
        setbacks: &Setbacks,
    ) -> Result<Result<(Outline, Proposal), String>, Stop> {
        self.calm_down().await?;
        let mut outline = self.outline(step).await?;
        outline.hide_links_out_of(&self.play.site().scope);
        let verbs = json!({ "type": "string", "enum": schemars::schema_for!(Verb).get("enum") });
        let schema =
            object(json!({ "element": one_of(&outline.labels()), "action": verbs, "value": { "type": "string" } }));
        let files = Some(self.files_to_offer(step))
            .filter(|files| !files.is_empty() && pattern!("upload|attach|file").is_match(step));
        let hint = outline.closest().filter(|_| done.is_empty() && setbacks.0.is_empty());
        let hint = hint.map(|label| format!("The element whose name is closest to it: {label}\n")).unwrap_or_default();
        let done: String = done[done.len().saturating_sub(15)..].iter().map(|made| format!("- {made}\n")).collect();
        let text = format!(
            "{}{}\nThe step: {step}\n{hint}Your actions for it so far:\n{}{}",
            self.briefing(&outline),
            files.map(|files| format!("Files: {}\n", files.join(", "))).unwrap_or_default(),
            if done.is_empty() { "none\n" } else { &done },
            setbacks.told(),
        );
        Ok(self.ask_model((include_str!("prompts/act.txt"), &schema), &text).await?.map(|proposal| (outline, proposal)))
    }

    /// Makes a move that the model has proposed, and tells how it went. One that does not work is not kept.
    pub(super) async fn try_out(
        &mut self,
        proposal: &Proposal,
        outline: &Outline,
        words: &str,
    ) -> Result<Result<String, String>, Stop> {
        let part = outline.part(&proposal.element);
        let mut step = match self.step_for(proposal, part.map(|(_, part)| part), words) {
            Ok(step) => step,
            Err(why) => return Ok(Err(why)),
        };
        if let Some((number, part)) = part.filter(|_| {
            !matches!(step.action, Action::Navigate | Action::Back | Action::SwitchTab | Action::AcceptDialog)
        }) {
            let Some(locator) = self.locator_of(number, words).await? else {
                return Ok(Err("that element has gone".into()));
            };
            step.target = Some(locator.into());
            if part.kind == "password"
                && let Some(text) =
                    step.value.as_mut().filter(|text| step.action == Action::Fill && !reference().is_match(text))
            {
                *text = self.log.vault.keep_password(text);
            }
        }
        let made = Move::Do(self.log.vault.conceal(&step));
        if matches!(step.action, Action::Fill | Action::Select | Action::Check | Action::Navigate)
            && self.log.line().moves.last() == Some(&made)
        {
            return Ok(Err(format!("you have just done that ({made}); do what comes next")));
        }
        let (began, dialogs) = (Instant::now(), self.play.tab.traced(|trace| trace.dialogs.len()));
        match self.attempt(&step).await {
            Err(Stop::Failed(why) | Stop::Interrupted(why) | Stop::Error(why)) if !self.play.tab.session.is_ended() => {
                return Ok(Err(why));
            }
            outcome => outcome?,
        }
        let was_accepted =
            matches!(self.log.line().moves.last(), Some(Move::Do(Step { action: Action::AcceptDialog, .. })))
                || self.early_answer.is_some();
        self.log.note(made.clone(), &Ok(()), began);
        let dialog = self.play.tab.traced(|trace| trace.dialogs.get(dialogs).cloned());
        let answer = if was_accepted { "accepted" } else { "cancelled" };
        Ok(Ok(format!(
            "{made}{}",
            dialog.map(|said| format!(", and a dialog “{}” was {answer}", shorten(&said, 100))).unwrap_or_default()
        )))
    }

    /// An action that does not suit its element becomes the one that does.
    fn step_for(
        &self,
        Proposal { action, value, .. }: &Proposal,
        part: Option<&Part>,
        words: &str,
    ) -> Result<Step, String> {
        let told = || {
            self.test
                .instructions
                .iter()
                .map(|line| &line.text)
                .chain(self.test.user.iter().map(|(_, password)| password))
        };
        if reference()
            .find_iter(value)
            .any(|secret| *action == Verb::Open || !told().any(|text| text.contains(secret.as_str())))
        {
            return Err("that placeholder is not to be used there".into());
        }
        let step = |action, value: Option<&str>| Ok(Step::new(action, None, value));
        let part = match (action, part) {
            (Verb::Press, _) if Chord::parse(value).is_some() => return step(Action::PressKey, Some(value)),
            (Verb::Back, _) => return step(Action::Back, None),
            (Verb::SwitchTab, _) => return step(Action::SwitchTab, None),
            (Verb::AcceptDialog, _) => {
                return step(Action::AcceptDialog, Some(&**value).filter(|text| !text.is_empty()));
            }
            (Verb::Open, None) => {
                let scope = &self.play.site().scope;
                let url = scope
                    .start()
                    .join(value)
                    .ok()
                    .filter(|url| scope.contains(url) && !crate::scope::actions::is_action_address(url));
                return step(Action::Navigate, Some(scope.place_of(&url.ok_or("that address is not to be opened")?)));
            }
            (_, None) => return Err("that action needs one of the page's elements".into()),
            (_, Some(part)) => part,
        };
        if is_uncalled_for(&part.name, if self.play.holds_writes { "" } else { words }) && !part.is_typed {
            return Err(format!("the step does not ask for “{}”", part.name));
        }
        match (action, &*part.kind) {
            (Verb::Hover, _) => step(Action::Hover, None),
            (Verb::Upload, _) | (_, "file") => {
                let file = self
                    .files_to_offer(words)
                    .into_iter()
                    .find(|file| file == value || file.ends_with(&format!("/{value}")));
                step(Action::Upload, Some(&file.ok_or("that is not one of the test's files")?))
            }
            (_, "select") => step(Action::Select, Some(value)),
            (Verb::Uncheck, _) => step(Action::Uncheck, None),
            (_, "checkbox" | "radio") => step(Action::Check, None),
            _ if part.is_typed && !value.is_empty() => step(Action::Fill, Some(value)),
            (Verb::Fill, _) if part.is_typed => step(Action::Clear, None),
            (Verb::Download, _) => step(Action::Download, None),
            _ if part.is_resource && pattern!("download").is_match(words) => step(Action::Download, None),
            _ => step(Action::Click, None),
        }
    }

    /// Those that the step names, and those in the folders for tests' files.
    fn files_to_offer(&self, step: &str) -> Vec<String> {
        let named = pattern!(r"[\w./-]+\.[a-z0-9]{1,5}\b")
            .find_iter(step)
            .filter_map(|name| super::forms::file_to_upload(self.test, name.as_str()).ok());
        let kept = upload_folders(self.test)
            .into_iter()
            .flat_map(|folder| folder.read_dir())
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut files: Vec<_> = named
            .map(|(path, _)| path)
            .chain(
                kept.filter(|path| path.is_file())
                    .take(30)
                    .map(|path| self.test.confinement.relative(&path.to_string_lossy())),
            )
            .collect();
        files.sort();
        files.dedup();
        files
    }

    /// Why the step cannot be done yet, whatever the model says.
    fn objection(&mut self, line: &Instruction, outline: &Outline) -> Option<String> {
        let guard = self.play.site().settings.resource_guard.clone().unwrap_or_default();
        let steps: Vec<_> = self
            .log
            .line()
            .moves
            .iter()
            .filter_map(|one| if let Move::Do(step) = one { Some(step) } else { None })
            .collect();
        let only_fills = pattern!(r"^(?:(?:i|the user) )?(?:fill|enter|type|input|write|provide|put|set|change|use|complete|populate|clear|replace)").is_match(&line.text)
            && !pattern!(r"\b(?:and|then) (?:submit|save|send|press|click)").is_match(&line.text);
        let is_about_all = guard.enabled
            && pattern!(r"\b(?:all|every|each)\b.*\b(?:file|document|attachment|report|invoice)").is_match(&line.text);
        let is_left = |link: &&crate::model::Locator| {
            !steps.iter().any(|step| matches!(&step.target, Some(Target::Described(used)) if used.name == link.name))
        };
        match steps.last() {
            None if !line.is_conditional() && !line.expects() => Some("nothing has been done for the step yet".into()),
            Some(last) if last.action == Action::Fill && !only_fills => {
                Some("what was typed has not been submitted".into())
            }
            _ => outline
                .resources
                .iter()
                .filter(|_| is_about_all)
                .find(is_left)
                .map(|link| format!("{link} has not been dealt with")),
        }
    }

    /// "Add a task called X" has worked only if the page then shows X, and not just in a field.
    async fn require_what_was_made(&mut self, line: &Instruction) -> Result<(), Stop> {
        let (quotes, _) = Quotes::mask(&line.text);
        let was_typed = |text: &&str| {
            self.log.line().moves.iter().any(|one| matches!(one, Move::Do(step) if step.action == Action::Fill && step.value.as_deref() == Some(text)))
        };
        let made: Vec<_> = quotes.texts().filter(was_typed).collect();
        match made[..] {
            [name]
                if pattern!(r"^(?:(?:i|the user) )?(?:add|create|post|make|publish)\b").is_match(&line.text)
                    && !reference().is_match(name)
                    && !pattern!(r"\b(?:cart|basket|account)\b").is_match(&line.text) =>
            {
                self.expect(Assertion::new(Check::TextShown, None, Some(name))).await
            }
            _ => Ok(()),
        }
    }
}

/// Whether a control would do something that cannot be undone, and that the step does not speak of.
fn is_uncalled_for(control: &str, step: &str) -> bool {
    let grave = [
        (
            pattern!(
                r"^\W*(?:permanently |yes,? )?(?:delete|remove|destroy|erase|discard|deactivate|(?:move to )?trash)\b"
            ),
            pattern!(r"delet|remov|destroy|eras|discard|deactivat|trash|clear|empty|rid of|clean|confirm"),
        ),
        (
            pattern!(r"^\W*(?:pay|buy|purchase|place (?:the |your )?order)\b"),
            pattern!(r"pay|buy|purchas|order|check ?out"),
        ),
        (
            pattern!(r"^\W*(?:log|sign)[ -]?(?:out|off)\b"),
            pattern!(r"(?:log|sign)[a-z]*[ -]?(?:out|off)|session|leave"),
        ),
    ];
    grave.iter().any(|(does, asks)| does.is_match(control) && !asks.is_match(step))
}
