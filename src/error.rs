//! Why a job could not be done.

use std::path::Path;

/// A result whose error is ours.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done, and what to do about it. A fault of the audited site is a finding, not an error.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}\n{fix}")]
pub struct Error {
    /// What went wrong.
    pub cause: String,
    /// What the user can do.
    pub fix: String,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into() }
    }

    /// The cause and the fix, for a place that takes one line.
    pub(crate) fn line(&self) -> String {
        format!("{}. {}", self.cause, self.fix)
    }

    pub(crate) fn reading(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::new(format!("cannot read {}: {error}", path.display()), "Check the path and its permissions.")
    }

    pub(crate) fn writing(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::new(
            format!("cannot write {}: {error}", path.display()),
            "Check the folder's permissions and free space, or choose another place with --output.",
        )
    }
}
