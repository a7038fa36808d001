//! Finds the tests that are asked for, and makes them ready to run.

use std::path::{Path, PathBuf};

use url::Url;

use super::formats::{self, Format, mission};
use super::grammar::{self, Intent, parts};
use super::variables::{PASSWORD, Variables, reference};
use super::{Kind, Role, Test, api, tags};
use crate::model::{Action, Step};
use crate::settings::{Confinement, Settings, TagMatch};
use crate::site::parse_address;
use crate::text::pattern;
use crate::{Error, Result, files};

const USUAL_FOLDERS: [&str; 2] = ["missions", "tests"];

/// Where tests come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A test file, an OpenAPI file or a folder.
    Path(PathBuf),
    /// One test, in sentences.
    Prompt(String),
    /// The address of an OpenAPI document.
    OpenApi(Url),
}

impl Source {
    /// What the arguments of `tester test` mean. With none, they are `missions/` and `tests/`.
    pub fn of_arguments(arguments: &[String]) -> Result<Vec<Self>> {
        if arguments.is_empty() {
            let folders = USUAL_FOLDERS.map(PathBuf::from).into_iter().filter(|folder| folder.is_dir());
            return Ok(folders.map(Self::Path).collect());
        }
        let existing = |argument: &String| {
            let places = ["", USUAL_FOLDERS[0], USUAL_FOLDERS[1]].map(|folder| Path::new(folder).join(argument));
            let path = places.into_iter().find(|path| path.exists() && !argument.is_empty()).map(Self::Path);
            let is_address = pattern!(r"^https?://\S+$").is_match(argument);
            path.or_else(|| argument.parse().ok().filter(|_| is_address).map(Self::OpenApi))
        };
        let Some(missing) = arguments.iter().find(|argument| existing(argument).is_none()) else {
            return Ok(arguments.iter().filter_map(existing).collect());
        };
        let is_words = arguments[0].trim().contains(char::is_whitespace) && arguments.len() == 1;
        match is_words && !pattern!(r"^[^ ]*/.*\.(md|txt|feature|[jt]s|json|ya?ml)$").is_match(missing) {
            true => Ok(vec![Self::Prompt(missing.clone())]),
            false => Err(Error::new(
                format!("there is no test file or folder `{missing}`"),
                "Check the path. A test in words goes in one pair of quotes, as the only argument.",
            )),
        }
    }
}

/// The tests of one run.
#[derive(Clone, Debug)]
pub struct Suite {
    /// In the order in which they were named, and in a folder by their files' names.
    pub tests: Vec<Test>,
}

impl Suite {
    /// Reads the tests, and keeps those that the tags of the settings choose. To find none is an error.
    pub async fn read(sources: &[Source], settings: &Settings) -> Result<Self> {
        let variables = Variables::read(settings)?;
        let chosen = tags::to_choose_by(&settings.tags, "--tag")?;
        let added = tags::to_keep(&settings.add_tags, "--add-tag")?;
        let mut tests = vec![];
        for source in sources {
            let read = read_source(source, settings, &variables).await;
            tests.extend(read.map_err(|error| Error::new(settings.confinement.relative(&error.cause), error.fix))?);
        }
        let found = tests.len();
        for test in &mut tests {
            test.confine(&settings.confinement);
            test.tags = tags::to_keep(&test.tags, &test.place())?;
        }
        if sources.iter().all(|source| matches!(source, Source::Path(path) if path.is_dir())) {
            tests.retain(|test| tags::chooses(&chosen, settings.tag_match.unwrap_or(TagMatch::Any), &test.tags));
        }
        if tests.is_empty() {
            return Err(match found {
                0 => Error::new(
                    "no test was found",
                    "Name a test file or a folder, give a test in quotes, or put tests in tests/ or missions/.",
                ),
                _ => Error::new(format!("no test has the tags {}", chosen.join(", ")), "Check --tag and --tag-match."),
            });
        }
        let documents = api::Documents::default();
        let of_environment = variables.setting("baseUrl", &mut Default::default());
        let base_url = settings.base_url.clone().or(of_environment.clone().ok().flatten());
        for test in &mut tests {
            test.tags = tags::to_keep(test.tags.iter().chain(&added), &test.place())?;
            if test.kind == Kind::Api {
                test.fault = test.fault.take().or_else(|| api::prepare(test, settings, &variables, &documents).err());
            } else {
                test.base_url = settings.base_url.clone().or(test.base_url.take()).or(base_url.clone());
                let unknown = of_environment.clone().err().filter(|_| test.base_url.is_none());
                test.fault = test.fault.take().or(unknown).or_else(|| test.prepare(&variables).err());
            }
        }
        Ok(Self { tests })
    }
}

async fn read_source(source: &Source, settings: &Settings, variables: &Variables) -> Result<Vec<Test>> {
    let confinement = &settings.confinement;
    let (paths, is_named) = match source {
        Source::Prompt(text) => return formats::prompt(text, confinement),
        Source::OpenApi(url) => {
            return api::openapi::smoke_tests(url.as_str(), &Test::default(), settings, variables).await;
        }
        Source::Path(folder) if folder.is_dir() => (files_in(folder, true)?, false),
        Source::Path(file) => (vec![file.clone()], true),
    };
    let mut tests = vec![];
    let missions: Vec<_> = paths.iter().filter(|path| Format::of(path) == Some(Format::Mission)).collect();
    let mut missions = mission::read_all(&missions, &variables.env, confinement)?.into_iter();
    for path in &paths {
        let read = match Format::of(path) {
            Some(Format::Mission) => missions.next().unwrap_or_default(),
            Some(Format::Markdown) => formats::markdown(path, confinement)?,
            Some(Format::Lines) => formats::lines(&files::read_text(path)?, Some(path))?,
            Some(Format::Plan) => formats::plan(path, confinement)?,
            Some(Format::OpenApi) => {
                api::openapi::smoke_tests(&path.to_string_lossy(), &Test::default(), settings, variables).await?
            }
            None => {
                let fix = "Give a .md, .txt, .feature, .mission.js, .mission.ts, .scenario.json or OpenAPI file.";
                return Err(Error::new(format!("{} is not a test file", path.display()), fix));
            }
        };
        // In a folder, a mission may only be there for others to import.
        if read.is_empty() && (is_named || Format::of(path) != Some(Format::Mission)) {
            return Err(Error::new(
                format!("{} has no test", path.display()),
                "Write a step a line; a mission must call runMissions.",
            ));
        }
        for mut test in read {
            test.confine(confinement);
            match api::only_source(&test, variables) {
                Some(spec) => tests.extend(api::openapi::smoke_tests(&spec, &test, settings, variables).await?),
                None => tests.push(test),
            }
        }
    }
    Ok(tests)
}

/// Markdown counts only at the top, since the folders below may hold documentation.
fn files_in(folder: &Path, is_top: bool) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(|error| Error::reading(folder, error))?;
    let mut entries: Vec<_> = entries.flatten().collect();
    entries.sort_by_key(|entry| entry.path());
    let no_tests = pattern!(
        r"^(\..*|node_modules|fixtures|files|mission_reports|reports|generated|(tester|readme|license|robots|requirements.*|cmakelists)\.(md|txt))$"
    );
    let mut found = vec![];
    for entry in entries.iter().filter(|entry| !no_tests.is_match(&entry.file_name().to_string_lossy())) {
        let path = entry.path();
        match Format::of(&path) {
            _ if entry.file_type().is_ok_and(|kind| kind.is_dir()) => found.extend(files_in(&path, false)?),
            Some(Format::Markdown) if is_top => found.push(path),
            Some(Format::Lines) => found.push(path),
            Some(Format::Mission | Format::Plan)
                if pattern!(r"\.(mission|scenario)\.[a-z]+$").is_match(&path.to_string_lossy()) =>
            {
                found.push(path)
            }
            _ => {}
        }
    }
    Ok(found)
}

impl Test {
    fn place(&self) -> String {
        self.file.as_ref().map_or("the prompt".into(), |file| file.display().to_string())
    }

    fn confine(&mut self, confinement: &Confinement) {
        let relative = |file: PathBuf| file.to_str().map_or(file.clone(), |text| confinement.relative(text).into());
        self.file = self.file.take().map(relative);
        let places = self.instructions.iter_mut().map(|instruction| &mut instruction.place);
        places.chain(&mut self.fault).for_each(|text| *text = confinement.relative(text));
        self.confinement = confinement.clone();
    }

    /// Fills in the variables, settles which site it is about, and splits its lines into steps.
    fn prepare(&mut self, variables: &Variables) -> Result<(), String> {
        for name in [PASSWORD, "PASSWORD"].into_iter().filter(|name| variables.has(name)) {
            variables.secret(name, &mut self.vault)?;
        }
        self.base_url = self.base_url.take().map(|url| variables.fill(&url, &mut self.vault)).transpose()?;
        for instruction in &mut self.instructions {
            let at_line = |problem| format!("{}: {problem}", instruction.place);
            let mut text = variables.fill(&instruction.text, &mut self.vault).map_err(at_line)?;
            let target = pattern!("<target_url>(/?)");
            if target.is_match(&text) {
                let base = self.base_url.as_deref().ok_or_else(|| at_line("<target_url> needs --url".into()))?;
                // A folder is yet to be served, at the root of some port.
                let base =
                    parse_address(base).ok().filter(|_| !Path::new(base).is_dir()).map_or("/".into(), String::from);
                let whole = |found: &regex::Captures| {
                    if found[1].is_empty() { base.clone() } else { format!("{}/", base.trim_end_matches('/')) }
                };
                text = target.replace_all(&text, whole).into();
            }
            instruction.text = text;
        }
        self.instructions = formats::sentences::split_all(std::mem::take(&mut self.instructions));
        self.hide_passwords();
        self.user = self.known_user(variables);
        let is_mission = self.file.as_deref().and_then(Format::of) == Some(Format::Mission);
        let of_missions = || variables.env.get("URL").filter(|_| is_mission).map(Into::into);
        self.base_url =
            self.base_url.take().or_else(|| self.addresses().first().map(Url::to_string)).or_else(of_missions);
        match self.base_url {
            Some(_) => Ok(()),
            None => Err(format!("{} does not say which site it is about; pass --url", self.place())),
        }
    }

    /// A password that is written out becomes a placeholder before any step can reach a model or a file.
    fn hide_passwords(&mut self) {
        let told = pattern!(
            r#"\bpass(?:word|code|phrase)[*`]*(?:(?: is|:| ?=)[*]* ?| )(?:[`"“']([^`"”']+)[`"”']|(\S*[^\sa-z.,;:)'"`*-]\S*?)[.,;]?(?:\s|$))|\bpassword[*]*:[*]* ([a-z]+)$"#
        );
        for instruction in &mut self.instructions {
            let intents = grammar::understand(&instruction.text, instruction.role);
            let typed = intents.iter().flatten().filter_map(|intent| match intent {
                Intent::SignIn { password, .. } => password.clone(),
                Intent::Set(field, text) if pattern!("pass(word|code|phrase)").is_match(&field.words) => {
                    Some(text.clone())
                }
                _ => None,
            });
            let is_unread = intents.as_ref().is_none_or(|intents| intents == &[Intent::Remark]);
            let mentioned = parts::<3>(told, &instruction.text).filter(|_| is_unread).map(|found| found.concat());
            for password in typed.chain(mentioned).filter(|text| !text.is_empty() && !reference().is_match(text)) {
                let placeholder = self.vault.keep_password(&password);
                // The user's name may be the same word, and comes first.
                let mut places = instruction.text.rmatch_indices(&password).map(|(at, _)| at..at + password.len());
                let is_same_step = |text: &String| {
                    is_unread || grammar::understand(&self.vault.reveal(text), instruction.role) == intents
                };
                let hidden = places.find_map(|place| {
                    let mut text = instruction.text.clone();
                    text.replace_range(place, &placeholder);
                    let is_typed = is_unread
                        || format!("{:?}", grammar::understand(&text, instruction.role))
                            .contains(&format!("\"{placeholder}\")"));
                    Some(text).filter(|text| is_typed && is_same_step(text))
                });
                instruction.text = hidden.unwrap_or(instruction.text.clone());
            }
        }
    }

    /// The user that its notes tell of, or else that of the usual variables.
    fn known_user(&mut self, variables: &Variables) -> Option<(String, String)> {
        let notes = || self.instructions.iter().filter(|instruction| instruction.role == Role::Aside);
        let told = |what| notes().find_map(|note| parts::<1>(what, &note.text)).map(|[text]| text.to_owned());
        let name = told(pattern!(
            r#"\b(?:user ?name|user|e-?mail|login)[*]*(?::[*]* *| is | (?:as )?[`"])[`"]?([^\s`",]*[^\s`",.])"#
        ));
        let of_notes = name.zip(told(pattern!(r"\bpass[a-z]*\b.*?(\$\{[^}]+\})")));
        let pairs = [
            ("TESTER_USERNAME", PASSWORD),
            ("username", "password"),
            ("email", "password"),
            ("USERNAME", "PASSWORD"),
            ("EMAIL", "PASSWORD"),
        ];
        of_notes.or_else(|| {
            let (name, password) =
                pairs.into_iter().find(|(name, password)| variables.has(name) && variables.has(password))?;
            variables
                .fill(&format!("${{{name}}}"), &mut self.vault)
                .ok()
                .zip(variables.secret(password, &mut self.vault).ok())
        })
    }

    /// Whether any of its steps has such words.
    pub(crate) fn mentions(&self, words: &regex::Regex) -> bool {
        self.instructions.iter().any(|instruction| instruction.role != Role::Aside && words.is_match(&instruction.text))
    }

    /// Whether a part of it is left to the model, which may not write.
    pub(crate) fn explores(&self) -> bool {
        self.instructions.iter().any(|instruction| instruction.role == Role::Exploration)
    }

    fn intents(&self) -> impl Iterator<Item = Intent> {
        self.instructions
            .iter()
            .filter_map(|instruction| grammar::understand(&instruction.text, instruction.role))
            .flatten()
    }

    /// The addresses that it names, other than to expect something of them.
    pub(crate) fn addresses(&self) -> Vec<Url> {
        let planned = if let Kind::Plan(scenario) = &self.kind { &scenario.steps[..] } else { &[] };
        let steps = self.intents().filter_map(|intent| if let Intent::Do(step) = intent { Some(step) } else { None });
        let visited = steps.chain(planned.iter().cloned()).filter_map(|step| match step {
            Step { action: Action::Navigate, value, .. } => value,
            _ => None,
        });
        let written = self
            .instructions
            .iter()
            .flat_map(|instruction| pattern!(r#"https?://[^\s"'`<>“”)]+"#).find_iter(&instruction.text));
        let written = written.map(|address| address.as_str().trim_end_matches(['.', ',', ';']).to_owned());
        visited
            .chain(written)
            .filter_map(|address| self.vault.reveal(&address).parse().ok())
            .filter(crate::scope::is_web)
            .collect()
    }

    /// Whether it signs in by itself, and so starts as a stranger whatever the settings say.
    pub(crate) fn signs_in(&self) -> bool {
        let placeholder = format!("${{{PASSWORD}}}");
        self.intents().any(|intent| matches!(intent, Intent::SignIn { .. }))
            || self
                .instructions
                .iter()
                .any(|instruction| instruction.role != Role::Aside && instruction.text.contains(&placeholder))
    }
}
