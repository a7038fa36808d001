//! Which requests may change something, and so are held while scenarios run.

use serde_json::Value;
use url::Url;

use super::actions::{carries_token, is_action_address, opens_editor};
use crate::settings::UrlPattern;
use crate::text::{decode_percent, pattern};

/// What a scenario may send.
#[derive(Clone, Debug, Default)]
pub struct WriteRules {
    /// Requests that the user says change nothing.
    pub read_only: Vec<UrlPattern>,
    /// Whether writes go through, other than deletes and payments.
    pub allow_writes: bool,
    /// Whether it has a session of its own, which it is free to end.
    pub may_sign_out: bool,
}

/// What to do with a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Read,
    /// It changes something, and may.
    Write,
    Hold,
}

impl WriteRules {
    pub fn rule(&self, method: &str, url: &Url, body: &str) -> Ruling {
        let is_asset =
            pattern!(r"\.(m?js|css|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|json|wasm)$").is_match(url.path());
        let reads = match method {
            "OPTIONS" => true,
            "GET" | "HEAD" => is_asset || !(is_action_address(url) || carries_token(url) || opens_editor(url)),
            "POST" => is_graphql_query(body) || signs_in(url, body),
            _ => false,
        };
        let signs_out = pattern!("(log|sign)[-_]?(out|off)").is_match(url.as_str());
        if reads || self.read_only.iter().any(|pattern| pattern.matches(url)) || (signs_out && self.may_sign_out) {
            Ruling::Read
        } else if self.allow_writes && !signs_out && !deletes_or_pays(method, url, body) {
            Ruling::Write
        } else {
            Ruling::Hold
        }
    }
}

fn is_graphql_query(body: &str) -> bool {
    let reads = |operation: &Value| {
        let document = operation["query"].as_str().unwrap_or_default();
        pattern!(r"^\s*(#.*\s*)*(query\b|fragment\b|\{\s*\w)").is_match(document)
            && !pattern!(r"(^|[\s}])mutation\b").is_match(document)
    };
    match serde_json::from_str(body) {
        Ok(Value::Array(batch)) => !batch.is_empty() && batch.iter().all(reads),
        Ok(operation) => reads(&operation),
        Err(_) => false,
    }
}

/// Signing in, or refreshing a token.
fn signs_in(url: &Url, body: &str) -> bool {
    let sign_in = pattern!(
        r"[/-]((log|sign)[-_]?in|sessions?|login_check|authenticate|auth|auth[-_]with[-_]password|callback/credentials)(\.\w+)?/?$"
    );
    let refresh = pattern!(r"/((auth|tokens?)[-_/]refresh|refresh[-_]?token|oauth2?/token|openid-connect/token)/?$");
    let has_password = pattern!("pass|pwd").is_match(body);
    let is_more = pattern!(r"^action=(regist|lost|reset|retrieve)").is_match(url.query().unwrap_or_default());
    (sign_in.is_match(url.path()) && has_password && !is_more)
        || refresh.is_match(url.path())
        || body.contains("grant_type=refresh_token")
}

fn deletes_or_pays(method: &str, url: &Url, body: &str) -> bool {
    let place = pattern!(
        r"(^|[^a-z])(delete|destroy|remove|trash|purge|erase|wipe|pay|payments?|checkout|charges?|purchases?|billing|refunds?|stripe|paypal|adyen|braintree)"
    );
    let command = pattern!(
        r#"(_method|action|op|cmd|intent)\d?"?(=|\s*:\s*"|\s+)\w*(delete|destroy|remove|trash|purge)|(^|&)(delete|destroy|remove)\w*=|mutation[^{]*\{\s*\w*(delete|remove|destroy|pay|charge|checkout)|card_?number|cc-?num|\bcv[cv]\b"#
    );
    method == "DELETE"
        || place.is_match(&decode_percent(url.as_str()))
        || command.is_match(&decode_percent(&body.replace("\\n", " ")))
}

#[cfg(test)]
mod tests {
    use super::Ruling::*;
    use super::*;

    #[test]
    fn requests_are_ruled_on_by_what_they_may_do() {
        for (method, path, body, by_default, when_allowed) in [
            ("GET", "/search?q=delete", "", Read, Read),
            ("GET", "/icons/trash.svg", "", Read, Read),
            ("GET", "/items/1/delete", "", Hold, Hold),
            ("GET", "/logout", "", Hold, Hold),
            ("GET", "/wiki?id=start&do=edit", "", Hold, Write),
            ("POST", "/contact", "name=a", Hold, Write),
            ("PUT", "/login", "password=a", Hold, Write),
            ("POST", "/login", "user=a&password=b", Read, Read),
            ("POST", "/admin/sessions", "name=a", Hold, Write),
            ("POST", "/api/tokens", "name=a", Hold, Write),
            ("POST", "/api/auth/refresh", "", Read, Read),
            ("POST", "/graphql", r#"{"query":"query Q { me { id } }"}"#, Read, Read),
            ("POST", "/graphql", r#"{"query":"query Q { a } mutation M { b }"}"#, Hold, Write),
            ("POST", "/graphql", r#"[{"query":"{ a }"},{"query":"mutation { deleteUser }"}]"#, Hold, Hold),
            ("POST", "/sql", r#"{"query":"DROP TABLE a"}"#, Hold, Write),
            ("POST", "/find", "q=a", Read, Read),
            ("POST", "/items/1", "_method=DELETE", Hold, Hold),
            ("POST", "/checkout", "", Hold, Hold),
            ("DELETE", "/items/1", "", Hold, Hold),
        ] {
            let rule = |allow_writes| {
                let rules = WriteRules { read_only: vec!["/find".parse().unwrap()], allow_writes, may_sign_out: false };
                rules.rule(method, &format!("http://a.test{path}").parse().unwrap(), body)
            };
            assert_eq!((rule(false), rule(true)), (by_default, when_allowed), "{method} {path} {body}");
        }
    }
}
