//! Tries each thing that a job needs.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::browser::Pool;
use crate::journey::{Journey, Source};
use crate::llm::Model;
use crate::scope::Scope;
use crate::settings::{Env, Viewport};
use crate::{Error, Result, Settings};

/// The state of one thing.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// `config`, `browser`, `fonts`, `keys` or `folders`.
    pub name: &'static str,
    /// How it is.
    pub status: Health,
    /// What was found.
    pub detail: String,
    /// What to do, unless it is fine.
    pub fix: Option<String>,
}

/// How much something is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// Not at all.
    Ok,
    /// Jobs run, but something is missing from them, or this could not be checked.
    Warning,
    /// Jobs will not run.
    Error,
}

impl Diagnosis {
    fn of(name: &'static str, outcome: Result<String>, otherwise: Health) -> Self {
        match outcome {
            Ok(detail) => Self { name, status: Health::Ok, detail, fix: None },
            Err(Error { cause, fix }) => Self { name, status: otherwise, detail: cause, fix: Some(fix) },
        }
    }
}

/// Examines the machine and the working folder. It sends nothing anywhere.
pub async fn examine(settings_file: Option<&Path>) -> Vec<Diagnosis> {
    let env = Env::load();
    let loaded = env.clone().and_then(|env| Settings::load(settings_file, &env));
    let file = settings_file.or(Some(Path::new("tester.json")).filter(|usual| usual.exists()));
    let described = file
        .map_or("there is no tester.json, so the defaults apply".into(), |file| format!("{} is valid", file.display()));
    let mut found =
        vec![Diagnosis::of("config", loaded.as_ref().map(|_| described).map_err(Clone::clone), Health::Error)];
    let env = env.unwrap_or_default();
    let settings = loaded.unwrap_or_else(|_| Settings {
        chrome_path: env.get("CHROME_PATH").map(Into::into),
        env,
        ..Settings::default()
    });

    if Path::new(Source::LOCAL).exists() {
        let journey = Journey::load(&Source::default(), &settings.env);
        found.push(Diagnosis::of("config", journey.map(|_| format!("{} is valid", Source::LOCAL)), Health::Error));
    }
    found.extend(browser_and_fonts(&settings).await);
    found.push(keys(&settings));
    found.push(Diagnosis::of("folders", folders(&settings), Health::Error));
    found
}

async fn browser_and_fonts(settings: &Settings) -> [Diagnosis; 2] {
    let scope = Scope::new("http://localhost".parse().expect("an address"), settings);
    let start = async {
        let pool = Pool::start(Arc::new(settings.clone()), Arc::new(scope), None).await?;
        let tab = pool.tab(&Viewport::default()).await?;
        let missing: Result<Vec<String>, _> = tab.page_world().run(include_str!("missing-fonts.js"), ()).await;
        let missing = missing.map_err(|error| {
            Error::new(format!("the browser cannot draw text: {error}"), "Install a font, such as fonts-liberation.")
        });
        Ok::<_, Error>((pool.browser_version.clone(), missing))
    };
    let (browser, fonts) = match start.await {
        Ok((version, missing)) => {
            let program = crate::browser::find_program(settings).ok().filter(|_| settings.browser_url.is_none());
            (
                Ok(format!("{version}{}", program.map(|path| format!(", at {}", path.display())).unwrap_or_default())),
                missing,
            )
        }
        Err(error) => (Err(error), Err(Error::new("not checked, since there is no browser", "Fix the browser first."))),
    };
    let fonts = fonts.and_then(|missing| match missing.is_empty() {
        true => Ok("Latin, Cyrillic, Arabic, CJK and emoji can be drawn".into()),
        false => Err(Error::new(
            format!("screenshots will show boxes for {} text", missing.join(", ")),
            "If your site has such text, install fonts for it. On Debian: fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji.",
        )),
    });
    [Diagnosis::of("browser", browser, Health::Error), Diagnosis::of("fonts", fonts, Health::Warning)]
}

fn keys(settings: &Settings) -> Diagnosis {
    let (outcome, otherwise) = match Model::find(&settings.model_choice(), &settings.env) {
        _ if settings.no_ai => (Ok("none is needed, since noAi is set".into()), Health::Ok),
        Ok(Some(model)) => (Ok(format!("{} is set up; it was not called", model.name())), Health::Ok),
        Ok(None) => {
            let cause = "there is no model, which only vague test steps and extra scenarios need";
            (Err(Error::new(cause, "To have one, run `tester auth`, or pass --llm-url.")), Health::Warning)
        }
        Err(error) => (Err(error), Health::Error),
    };
    Diagnosis::of("keys", outcome, otherwise)
}

fn folders(settings: &Settings) -> Result<String> {
    let folders = [&settings.output_dir, &settings.baselines, Path::new(".tester"), &std::env::temp_dir()];
    for folder in folders {
        let nearest = folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest).map_err(|error| Error::writing(folder, error))?;
    }
    Ok(format!("{} can be written", folders.map(|folder| folder.display().to_string()).join(", ")))
}
