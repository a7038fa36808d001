//! Reads a saved sign-in.

use std::path::Path;

use serde_json::Value;
use url::Url;

use crate::model::SignInState;
use crate::{Error, Result, files};

const AGAIN: &str = "Save it again with `tester login URL --save-session FILE`.";

/// Takes a storage state, or a bare array of cookies. Cookies without a domain are taken to be the site's.
pub fn read(path: &Path, site: &Url) -> Result<SignInState> {
    // Serde's messages quote values, which are secret here.
    let unusable = |why: String| Error::new(format!("{} is not a saved sign-in: {why}", path.display()), AGAIN);
    let text = files::read_text(path)?;
    files::refuse_later_format(path.display(), text.as_bytes())?;
    let value: Value =
        serde_json::from_str(&text).map_err(|error| unusable(format!("line {} is not JSON", error.line())))?;
    let value = if value.is_array() { serde_json::json!({ "cookies": value }) } else { value };
    let mut state: SignInState = serde_path_to_error::deserialize(value)
        .map_err(|error| unusable(format!("`{}` is not as it should be", error.path())))?;
    if state.cookies.is_empty() && state.origins.is_empty() {
        return Err(unusable("it has neither cookies nor storage".into()));
    }
    for cookie in state.cookies.iter_mut().filter(|cookie| cookie.domain.is_empty()) {
        cookie.domain = site.host_str().unwrap_or_default().into();
    }
    Ok(state)
}
