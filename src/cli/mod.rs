//! Arguments and printing. The work is the library's.

mod baseline;
mod discover;
mod export;
mod history;
mod import_api;
mod job;
mod journey;
mod keys;
mod list;
mod login;
mod mcp;
mod options;
mod report;
mod run;
mod schedule;
mod serve;
mod setup;
mod terminal;
mod test;
mod upload;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::style;
use sitetester::model::CutShort;
use sitetester::{Run, store};

/// Crawls a web app in Chromium, checks every page and says which ones are broken.
#[derive(Parser)]
#[command(name = "tester", version, max_term_width = 110, args_override_self = true)]
#[command(after_help = "Exit codes: 0 passed; 1 the site failed, or you cancelled; 2 the job could not be done.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Map a site: its pages, forms, buttons and links
    Discover(discover::Arguments),
    /// Audit a site: crawl it, check every page and write a report
    Run(Box<run::Arguments>),
    /// Sign in, click through the navigation, and give each page a status
    JourneyAudit(journey::Arguments),
    /// Sign in, and save the state for --session
    Login(login::Arguments),
    /// Run tests that are written in plain language, API tests and scenario files
    Test(Box<test::Arguments>),
    /// Write an API test from an OpenAPI document
    ImportApi(import_api::Arguments),
    /// Show or forget the steps that tests have learned
    History(history::Arguments),
    /// List past runs
    #[command(visible_alias = "ls")]
    List(list::Arguments),
    /// Build the reports of a run again from its results.json
    Report(report::Arguments),
    /// List or approve screenshots and known findings
    Baseline(baseline::Arguments),
    /// Open the latest report in your browser
    View(view::Arguments),
    /// Serve the REST API and the dashboard, and run jobs and schedules
    Serve(serve::Arguments),
    /// Run a server's jobs, on this machine or another
    Worker(serve::WorkerArguments),
    /// Add, list or remove a server's schedules
    Schedule(schedule::Arguments),
    /// Send a finished run to a server's dashboard
    Upload(upload::Arguments),
    /// Write what passed, or a finding, as test code for another tool
    Export(export::Arguments),
    /// Run the exported Playwright specs
    Replay(export::ReplayArguments),
    /// Start a project: a config, an example test, .env.example and ignore rules
    Init(setup::Init),
    /// Write a test to start from
    #[command(subcommand)]
    Create(setup::Create),
    /// Set up continuous integration
    #[command(subcommand)]
    Ci(setup::Ci),
    /// Check the browser, fonts, keys, config and folders
    Doctor(setup::Doctor),
    /// Store a model's key for all your projects
    Auth(keys::Auth),
    /// Show which keys are set, and where
    Status(keys::Status),
    /// Remove the stored keys
    #[command(visible_alias = "logout")]
    Signout(keys::Signout),
    /// Serve tools to a coding agent, over MCP on standard input and output
    Mcp(mcp::Arguments),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of a kind of file, for editors
    Schema { file: sitetester::setup::Schema },
    #[command(name = sitetester::server::JOB_COMMAND, hide = true)]
    ServerJob,
}

/// How the program ends.
#[derive(Clone, Copy)]
pub enum Outcome {
    Passed = 0,
    Failed = 1,
    NotDone = 2,
}

impl Outcome {
    fn of(cut_short: Option<&CutShort>, failed: bool) -> Self {
        match cut_short {
            Some(CutShort::Timeout | CutShort::Failed(_)) => Self::NotDone,
            None if !failed => Self::Passed,
            _ => Self::Failed,
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

pub async fn main() -> Outcome {
    let outcome = match Arguments::parse().command {
        Command::Discover(arguments) => arguments.run().await,
        Command::Run(arguments) => arguments.run().await,
        Command::JourneyAudit(arguments) => arguments.run().await,
        Command::Login(arguments) => arguments.run().await,
        Command::Test(arguments) => arguments.run().await,
        Command::ImportApi(arguments) => arguments.run().await,
        Command::History(arguments) => arguments.run().await,
        Command::List(arguments) => arguments.run(),
        Command::Report(arguments) => arguments.run(),
        Command::Baseline(arguments) => arguments.run(),
        Command::View(arguments) => arguments.run(),
        Command::Serve(arguments) => arguments.run().await,
        Command::Worker(arguments) => arguments.run().await,
        Command::Schedule(arguments) => arguments.run().await,
        Command::Upload(arguments) => arguments.run().await,
        Command::Export(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run().await,
        Command::Init(arguments) => arguments.run(),
        Command::Create(arguments) => arguments.run(),
        Command::Ci(arguments) => arguments.run(),
        Command::Doctor(arguments) => arguments.run().await,
        Command::Auth(arguments) => arguments.run(),
        Command::Status(arguments) => arguments.run(),
        Command::Signout(arguments) => arguments.run(),
        Command::Mcp(arguments) => arguments.run().await,
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Arguments::command(), "tester", &mut script);
            print(script);
            Ok(Outcome::Passed)
        }
        Command::Schema { file } => {
            print(file.text());
            Ok(Outcome::Passed)
        }
        Command::ServerJob => sitetester::server::do_job().await.map(|()| Outcome::Passed),
    };
    outcome.unwrap_or_else(|error| {
        complain("error:", &error);
        Outcome::NotDone
    })
}

fn complain(label: &str, error: &sitetester::Error) {
    // A site can get its own words into an error.
    let plain = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', " ");
    let (label, fix_label) = (style(label).red().bold().for_stderr(), style("fix:").bold().for_stderr());
    say(format!("{label} {}\n{fix_label} {}", plain(&error.cause), plain(&error.fix)));
}

/// Writes to standard output, which `head` may have closed.
fn print(text: impl AsRef<[u8]>) {
    let _ = std::io::stdout().write_all(text.as_ref());
}

fn print_json(value: &impl serde::Serialize) {
    print(serde_json::to_string_pretty(value).expect("results are plain data") + "\n");
}

/// Prints a job's results, as JSON or as their summary, and says where the report is.
fn present<R: serde::Serialize>(run: &Run<R>, json: bool, summary: fn(&R) -> String) {
    if json {
        print_json(&run.results)
    } else {
        print(summary(&run.results))
    }
    say(format!("Report: {}", run.folder.join(store::REPORT).display()));
}

/// Writes a line to standard error.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
