//! The key that seals stored credentials and signs links.

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use aws_lc_rs::{constant_time, hmac};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::db::Db;
use super::options::Places;
use crate::settings::Env;
use crate::text::hex;
use crate::{Error, Result, files};

const KEY_VARIABLE: &str = "TESTER_ENCRYPTION_KEY";
const SHORTEST_KEY: usize = 32;

pub struct Vault {
    sealing: RandomizedNonceKey,
    signing: hmac::Key,
}

impl Vault {
    /// Refuses any key but the one that the database was first used with.
    pub async fn open(places: &Places, env: &Env, db: &Db) -> Result<Self> {
        let file = places.data.join("key.json");
        let key = match env.get(KEY_VARIABLE) {
            Some(key) if key.len() < SHORTEST_KEY => {
                let cause = format!("{KEY_VARIABLE} has fewer than {SHORTEST_KEY} characters");
                return Err(Error::new(cause, "Make one with `openssl rand -hex 32`."));
            }
            Some(key) => key.to_owned(),
            None if file.exists() => {
                serde_json::from_str(&files::read_text(&file)?).map_err(|error| Error::reading(&file, error))?
            }
            None => {
                let key = random_token();
                files::write_secret_json(&file, &key)?;
                key
            }
        };
        let vault = Self::with_key(&key);
        let mark = vault.signature("key");
        if db.settle("key", &mark).await? != mark {
            let fix = format!(
                "Set {KEY_VARIABLE} to the first server's key, which is in the key.json of its data folder if it made one."
            );
            return Err(Error::new("the database was encrypted with another key", fix));
        }
        Ok(vault)
    }

    fn with_key(key: &str) -> Self {
        let root = hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes());
        let derive = |purpose: &str| hmac::sign(&root, purpose.as_bytes());
        Self {
            sealing: RandomizedNonceKey::new(&AES_256_GCM, derive("seal").as_ref()).expect("a key of 256 bits"),
            signing: hmac::Key::new(hmac::HMAC_SHA256, derive("sign").as_ref()),
        }
    }

    pub fn seal(&self, value: &impl Serialize) -> String {
        let mut text = serde_json::to_vec(value).expect("plain data");
        let nonce = self.sealing.seal_in_place_append_tag(Aad::empty(), &mut text).expect("a text of ordinary length");
        BASE64.encode([&nonce.as_ref()[..], &text].concat())
    }

    pub fn unseal<T: DeserializeOwned>(&self, sealed: &str) -> Result<T> {
        let open = || {
            let mut bytes = BASE64.decode(sealed).ok()?;
            let (nonce, text) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let plain = self.sealing.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), text).ok()?;
            serde_json::from_slice(plain).ok()
        };
        open().ok_or_else(|| Error::new("a stored job cannot be decrypted", "Submit it, or save its schedule, again."))
    }

    /// A token that [`admits`](Self::admits) its bearer to one thing for a time.
    pub fn pass(&self, to: &str, lifetime: SignedDuration) -> String {
        // Rounded, so that a link stays the same for a while and browsers can cache what it leads to.
        let expiry = ((Timestamp::now() + lifetime).as_second() / 3600 + 1) * 3600;
        format!("{expiry}.{}", self.signature(&format!("{expiry} {to}")))
    }

    pub fn admits(&self, pass: &str, to: &str) -> bool {
        pass.split_once('.').is_some_and(|(expiry, signature)| {
            expiry.parse().is_ok_and(|expiry: i64| expiry > Timestamp::now().as_second())
                && same(signature, &self.signature(&format!("{expiry} {to}")))
        })
    }

    fn signature(&self, text: &str) -> String {
        BASE64.encode(hmac::sign(&self.signing, text.as_bytes()))
    }
}

pub fn same(a: &str, b: &str) -> bool {
    constant_time::verify_slices_are_equal(a.as_bytes(), b.as_bytes()).is_ok()
}

pub fn random_token() -> String {
    let mut bytes = [0; 24];
    aws_lc_rs::rand::fill(&mut bytes).expect("the system has randomness");
    hex(&bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_what_is_sealed_and_only_if_it_is_whole() {
        let vault = Vault::with_key("one");
        let sealed = vault.seal(&"hunter2");
        assert_ne!(sealed, vault.seal(&"hunter2"));
        assert_eq!(vault.unseal::<String>(&sealed).unwrap(), "hunter2");
        assert!(Vault::with_key("two").unseal::<String>(&sealed).is_err());
        assert!((0..sealed.len()).all(|length| vault.unseal::<String>(&sealed[..length]).is_err()));
    }

    #[test]
    fn a_pass_is_for_one_thing_and_one_time() {
        let vault = Vault::with_key("one");
        let pass = vault.pass("a", SignedDuration::from_hours(1));
        assert!(vault.admits(&pass, "a"));
        assert!(!vault.admits(&pass, "b"));
        assert!(!vault.admits(&format!("1{pass}"), "a"));
        assert!(!vault.admits(&vault.pass("a", SignedDuration::from_hours(-2)), "a"));
    }
}
