//! The secret that opens the API.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use sha2::{Digest, Sha256};

use super::db::Db;
use super::vault::{random_token, same};
use crate::{Error, Result};

/// Knows the API's secret by its hash.
pub struct Access {
    hash: String,
}

impl Access {
    /// Also returns the secret if there was none, and this call made it.
    pub async fn open(given: Option<&str>, db: &Db) -> Result<(Self, Option<String>)> {
        match given.map(str::trim).filter(|secret| !secret.is_empty()) {
            Some(secret) if !secret.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) => Err(Error::new(
                "TESTER_API_SECRET has characters that a header cannot carry",
                "Make one with `openssl rand -hex 32`.",
            )),
            Some(secret) => Ok((Self { hash: hash(secret) }, None)),
            None => {
                let secret = random_token();
                let kept = db.settle("secret", &hash(&secret)).await?;
                Ok((Self { hash: kept.clone() }, Some(secret).filter(|secret| hash(secret) == kept)))
            }
        }
    }

    pub fn is_secret(&self, token: &str) -> bool {
        same(&hash(token), &self.hash)
    }

    /// What a pass is for. It names the secret, so that changing that ends every pass.
    pub fn door(&self, name: &str) -> String {
        format!("{name} {}", self.hash)
    }
}

fn hash(secret: &str) -> String {
    BASE64.encode(Sha256::digest(secret))
}
