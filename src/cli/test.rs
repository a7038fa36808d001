//! `tester test`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use sitetester::model::Outcome as Ended;
use sitetester::plain::{Source, Suite};
use sitetester::settings::{Approver, Profile, ReportFormat, TagMatch};
use sitetester::{Error, Result, Run, report, store};

use super::options::{Common, ModelFlags, apply};
use super::{Outcome, export, job, present, say, terminal, view};

#[derive(clap::Args)]
#[command(mut_arg("output_dir", |output| output.value_name("FILE").help("Write the results to this file too; a name that ends in / is the folder for runs [default: ./reports/]")))]
pub struct Arguments {
    /// Test files, folders, an OpenAPI document, or one test in quotes [default: missions/ and tests/]
    #[arg(value_name = "PROMPT | FILE | DIR")]
    tests: Vec<String>,
    /// The site, or a folder to serve [env: TESTERARMY_TARGET_URL]
    #[arg(long = "url", value_name = "URL")]
    base_url: Option<String>,
    /// Take variables from configs/environments/NAME.json [default: qa, if there is one]
    #[arg(long = "env", value_name = "NAME")]
    environment: Option<String>,
    /// How many tests run at once [default: 3]
    #[arg(long, value_name = "N")]
    parallel: Option<NonZeroUsize>,
    /// How long each test may take [default: 600000]
    #[arg(long, value_name = "MS")]
    timeout: Option<NonZeroU64>,
    /// How long an element or an expectation is waited for [default: 5000]
    #[arg(long, value_name = "MS")]
    step_timeout: Option<NonZeroU64>,
    /// In folders, run only the tests with this tag, or with `untagged`, those with none
    #[arg(long = "tag", visible_alias = "tags", value_name = "TAG,...")]
    tags: Vec<String>,
    /// Whether a test needs any of the tags, or all [default: any]
    #[arg(long, value_name = "HOW")]
    tag_match: Option<TagMatch>,
    /// Give this tag to every test that runs
    #[arg(long = "add-tag", visible_alias = "add-tags", value_name = "TAG,...")]
    add_tags: Vec<String>,
    /// Ask before each step
    #[arg(long)]
    interactive: bool,
    /// Let explorations and OpenAPI smoke tests write. Deletes and payments are still held
    #[arg(long)]
    allow_writes: bool,

    /// Picture each step, and join the pictures into a recording
    #[arg(long, help_heading = "Artifacts")]
    record: bool,
    /// As --record, and open the report afterwards
    #[arg(long, help_heading = "Artifacts")]
    report: bool,
    /// As --record, and keep all that is said to the model
    #[arg(long, help_heading = "Artifacts")]
    debug: bool,
    /// Write each test that passes as code [default: `codegen` of tester.json, or typescript-playwright]
    #[arg(long, value_name = "PROFILE", num_args = 0..=1, help_heading = "Artifacts")]
    codegen: Option<Option<String>>,
    /// What to write besides results.json and report.html: junit, sarif, markdown
    #[arg(long = "format", value_name = "FORMAT,...", value_delimiter = ',', help_heading = "Artifacts")]
    report_formats: Vec<ReportFormat>,

    /// Use only learned steps and the grammar: a step that needs the model is an error
    #[arg(long, conflicts_with = "force_discovery", help_heading = "Model")]
    knowledge_only: bool,
    /// Work every step out again, and replace what was learned
    #[arg(long, help_heading = "Model")]
    force_discovery: bool,
    /// The most answers that the model gives for one step [default: 20]
    #[arg(long, value_name = "N", help_heading = "Model")]
    turns: Option<NonZeroUsize>,
    /// How many of those in a row may be of no use [default: 2]
    #[arg(long, alias = "retry_limit", value_name = "N", help_heading = "Model")]
    retry_limit: Option<usize>,
    /// Instructions for the model, in place of ours
    #[arg(long, value_name = "FILE", help_heading = "Model")]
    system_prompt_file: Option<PathBuf>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub async fn run(mut self) -> Result<Outcome> {
        let (json, output) = (self.common.json, self.common.output_dir.take());
        let mut settings = self.common.resolve()?.with_other_tools()?;
        let is_folder = |path: &PathBuf| path.is_dir() || path.to_string_lossy().ends_with('/');
        let (output_dir, copy) = (output.clone().filter(is_folder), output.filter(|path| !is_folder(path)));
        settings.output_dir = output_dir.unwrap_or(settings.output_dir);
        apply!(self => settings; base_url, environment, parallel, timeout, step_timeout, tags, tag_match, allow_writes, record, debug);
        apply!(self => settings; report_formats, knowledge_only, force_discovery, turns, retry_limit, system_prompt_file);
        self.model.apply(&mut settings);
        settings.add_tags.extend(self.add_tags);
        settings.record |= self.report;
        if self.interactive {
            settings.approver = Some(Approver::new(async |step: String| {
                let answer = terminal::ask(&format!("{}  [Y/n] ", step.replace(char::is_control, " "))).await;
                answer.is_some_and(|answer| matches!(&*answer.trim().to_lowercase(), "" | "y" | "yes"))
            }));
        }

        // In `--codegen tests/a.txt`, the word after the flag is no profile.
        if let Some(word) = self.codegen.as_mut().and_then(Option::take) {
            match <Profile as ValueEnum>::from_str(&word, true) {
                Ok(profile) => settings.codegen = profile,
                Err(_) if word.contains(['/', '.', ' ']) || Path::new(&word).exists() => self.tests.push(word),
                Err(_) => {
                    let known: Vec<_> = Profile::value_variants().iter().map(ToString::to_string).collect();
                    return Err(Error {
                        cause: format!("there is no profile `{word}`"),
                        fix: format!("Name one of: {}.", known.join(", ")),
                    });
                }
            }
        }

        let suite = Suite::read(&Source::of_arguments(&self.tests)?, &settings).await?;
        let (env, profile) = (settings.env.clone(), settings.codegen);
        let Some(run) = job::attend(settings, async |tester| tester.test(&suite).await).await? else {
            return Ok(Outcome::Failed);
        };
        present(&run, json, report::tests_summary);
        let Run { results, folder } = run;
        let wants_code =
            |name: &str| self.codegen.is_some() || suite.tests.iter().any(|test| test.wants_code && test.name == name);
        for path in export::write(export::passed(&results, wants_code), profile, Path::new(""))? {
            say(format!("Code: {}", path.display()));
        }
        if let Some(copy) = copy {
            report::write_copy(&results, &folder, &copy)?;
        }
        if (self.report || suite.tests.iter().any(|test| test.wants_report)) && console::user_attended() {
            view::open(&folder.join(store::REPORT), &env);
        }
        Ok(match results.scenarios.iter().map(|scenario| scenario.status).max() {
            _ if results.cut_short.is_some() => Outcome::Failed,
            Some(Ended::Passed) => Outcome::Passed,
            Some(Ended::Failed) => Outcome::Failed,
            _ => Outcome::NotDone,
        })
    }
}
