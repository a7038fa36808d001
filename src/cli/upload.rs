//! `tester upload`.

use std::path::PathBuf;

use sitetester::server::{self, Options};
use sitetester::settings::Env;
use sitetester::{Error, Result, Settings, store};
use url::Url;

use super::serve::or_variable;
use super::{Outcome, print, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run or a journey, or its JSON file [default: the latest run]
    run: Option<PathBuf>,
    /// The server, whose secret is in TESTER_API_SECRET [env: TESTER_SERVER] [default: http://127.0.0.1:3012]
    #[arg(long, value_name = "URL")]
    server: Option<Url>,
    /// A label to add
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// The site that it counts toward [default: its host and port]
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// Print JSON and nothing else
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub async fn run(self) -> Result<Outcome> {
        let env = Env::load()?;
        let secret = env.get("TESTER_API_SECRET").ok_or_else(|| Error {
            cause: "TESTER_API_SECRET is not set".into(),
            fix: "Set it to the server's secret, in the environment or in .env.".into(),
        })?;
        let port = or_variable(None, &env, "TESTER_PORT")?.unwrap_or(Options::default().address.port());
        let local = || format!("http://127.0.0.1:{port}").parse().expect("an address");
        let server = or_variable(self.server, &env, "TESTER_SERVER")?.unwrap_or_else(local);
        let run = self
            .run
            .map_or_else(|| store::latest_run(&Settings::load(None, &env)?.with_other_tools()?.output_dir), Ok)?;
        let uploaded = server::upload(&run, &server, secret, &self.tags, self.site.as_deref()).await?;
        if self.json {
            print_json(&uploaded)
        } else {
            print(format!("{}\n", uploaded.link))
        }
        Ok(Outcome::Passed)
    }
}
