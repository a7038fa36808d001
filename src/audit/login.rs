//! The job that only signs in.

use std::path::Path;
use std::sync::Arc;

use tokio::time::Instant;
use url::Url;

use super::Tester;
use crate::auth::Access;
use crate::settings::Settings;
use crate::site::Site;
use crate::{Error, Result, files};

pub async fn login(tester: &Tester, target: &str, path: &Path, done: impl Future<Output = ()>) -> Result<Url> {
    let by_hand = !tester.settings.credentials.are_given();
    if by_hand && tester.settings.headless {
        return Err(Error::new(
            "there is nobody to sign in as",
            "Pass --username and --password, or --no-headless to sign in by hand.",
        ));
    }
    let is_ours =
        |text: String| text.contains("\"cookies\"") || text.contains("\"httpOnly\"") || text.trim().is_empty();
    if path.exists() && !files::read_text(path).is_ok_and(is_ours) {
        return Err(Error::new(
            format!("{} exists, and is not a saved sign-in", path.display()),
            "Choose another file with --save-session.",
        ));
    }
    tester
        .prepare(Instant::now(), None, async {
            let settings =
                Settings { session_path: None, no_browser: false, ignore_robots: true, ..tester.settings.clone() };
            let site = Arc::new(Site::reach(target, settings).await?);
            let access = if by_hand {
                Access::open_by_hand(site.clone(), done).await
            } else {
                Access::open(site.clone(), tester.warm.clone()).await
            };
            let state = site.secrets.redact_error(access)?.sign_in_state().await;
            if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists()) {
                files::prepare_output_folder(folder)?;
            }
            files::write_secret_json(path, &state)?;
            Ok(site.secrets.scrub(state.landing_url.unwrap_or_else(|| site.scope.start().clone())))
        })
        .await
}
