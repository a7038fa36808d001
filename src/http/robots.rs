//! robots.txt, read once for each origin.

use std::collections::HashMap;

use texting_robots::Robot;
use tokio::sync::Mutex;
use url::{Origin, Url};

use super::Client;
use crate::scope::Scope;

/// As much as RFC 9309 asks a crawler to read.
const MOST_READ: usize = 500 << 10;

/// The rules of the origins that have been asked about. An origin without a readable file allows everything.
#[derive(Default)]
pub struct Robots(Mutex<HashMap<Origin, Option<Robot>>>);

impl Robots {
    pub async fn allows(&self, url: &Url, client: &Client, scope: &Scope) -> bool {
        self.ask(url, client, scope, |rules| rules.allowed(url.as_str())).await.unwrap_or(true)
    }

    /// The sitemaps that the start origin names.
    pub async fn sitemaps(&self, client: &Client, scope: &Scope) -> Vec<Url> {
        let start = scope.start();
        let named = |rules: &Robot| rules.sitemaps.iter().filter_map(|address| start.join(address).ok()).collect();
        self.ask(start, client, scope, named).await.unwrap_or_default()
    }

    async fn ask<T>(&self, url: &Url, client: &Client, scope: &Scope, question: impl Fn(&Robot) -> T) -> Option<T> {
        let mut known = self.0.lock().await;
        let origin = url.origin();
        if !known.contains_key(&origin) {
            known.insert(origin.clone(), fetch(url, client, scope).await);
        }
        known[&origin].as_ref().map(question)
    }
}

async fn fetch(url: &Url, client: &Client, scope: &Scope) -> Option<Robot> {
    let response = client.get(&url.join("/robots.txt").ok()?, scope).await.ok()?;
    if response.status() != 200 {
        return None;
    }
    let text = response.bytes().await.ok()?;
    Robot::new("sitetester", whole_lines(&text)).ok()
}

/// Half a rule would forbid, or allow, more than was meant.
fn whole_lines(text: &[u8]) -> &[u8] {
    let Some(head) = text.get(..MOST_READ) else { return text };
    &head[..head.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(0)]
}
