//! The browserless tier: fetching, robots.txt and sitemaps.

mod client;
mod folder;
mod robots;
pub mod sitemaps;
mod throttle;

pub use client::{Client, FetchError, LARGEST_BODY};
pub use folder::FolderServer;
pub use robots::Robots;
pub use throttle::{ATTEMPTS, Throttle};

/// Whether a response is a download or a picture rather than a page. Errors are pages, whatever their type.
pub fn is_file(status: u16, content_type: &str, disposition: &str) -> bool {
    let is_html = content_type.is_empty() || content_type.to_lowercase().contains("html");
    (200..300).contains(&status) && (!is_html || disposition.to_lowercase().starts_with("attachment") || status == 204)
}

/// Whether a redirect with this status is a detour rather than a move.
pub fn is_temporary(status: u16) -> bool {
    !matches!(status, 301 | 308)
}
