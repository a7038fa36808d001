//! One job through the library, for `features.mjs`: `library JOB SUBJECT SETTINGS`, where the last is JSON.

use std::path::Path;

use sitetester::export::{self, Case};
use sitetester::journey::{self, Journey};
use sitetester::plain::{Source, Suite};
use sitetester::{Result, Settings, Tester, report, store};

#[tokio::main]
async fn main() -> Result<()> {
    let [job, subject, json] = [1, 2, 3].map(|at| std::env::args().nth(at).expect("a job, its subject and settings"));
    let settings: Settings = serde_json::from_str(&json).expect("the keys of tester.json");
    let tester = Tester::new(settings.clone());
    let latest = || store::latest_run(&settings.output_dir).map(|run| run.join(store::RESULTS));
    match &*job {
        "discover" => tester.discover(&subject).await.map(drop),
        "audit" => tester.run(&subject).await.map(drop),
        "journey" => {
            let source = journey::Source { url: Some(subject), ..Default::default() };
            tester.journey(&Journey::load(&source, &settings.env)?).await.map(drop)
        }
        "test" => {
            let run = tester.test(&Suite::read(&Source::of_arguments(&[subject])?, &settings).await?).await?;
            assert_eq!(run.results.summary.passed, run.results.scenarios.len());
            Ok(())
        }
        "export" => {
            let results = store::read_results(&latest()?)?;
            let cases = results.scenarios.iter().map(|scenario| Case::of_scenario(&results, scenario));
            export::export(&cases.collect::<Result<Vec<_>>>()?, settings.codegen, Path::new(&subject)).map(drop)
        }
        "report" => {
            let source = latest()?;
            report::write_html(&store::read_results(&source)?, &source, Path::new(&subject), Default::default())
        }
        _ => panic!("there is no job `{job}`"),
    }
}
