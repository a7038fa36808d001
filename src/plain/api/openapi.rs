//! Writes a smoke test for each operation of an OpenAPI or Swagger document.

use std::cell::Cell;

use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::request::IN_ADDRESS;
use super::schema;
use crate::plain::variables::Variables;
use crate::plain::{Test, formats};
use crate::settings::Settings;
use crate::text::squeeze;
use crate::{Error, Result};

const METHODS: [&str; 6] = ["get", "head", "post", "put", "patch", "delete"];
/// Schemas may refer to each other in a ring.
const MOST_DEPTH: usize = 6;
/// In one made-up body. Schemas that are wide as well as deep would make billions.
const MOST_VALUES: usize = 2000;

/// The text of an API test for the document in a file or at an address.
///
/// Operations that write are comments unless `allow_writes` is set, and those that delete always are.
pub async fn import_api(source: &str, settings: &Settings) -> Result<String> {
    let spec = Spec::load(source, settings).await?;
    let mut text = format!("# From {}. Each `Test:` is a test of its own.\n", squeeze(source));
    text += &spec
        .base_url()
        .map_or("# Say where the API is, here or with --url.\n# @baseUrl http://localhost:3000\n".into(), |base| {
            format!("@baseUrl {base}\n")
        });
    let operations = spec.operations(false);
    if operations.iter().any(|operation| operation.needs_auth) {
        text += "# Some operations need credentials. Name their variable, and drop 401 and 403 below.\n# @auth bearer API_TOKEN\n";
    }
    for operation in operations {
        let mark = if operation.may_run(settings) { "" } else { "# " };
        text += "\n";
        text.extend(operation.lines.iter().map(|line| format!("{mark}{line}\n")));
    }
    Ok(text)
}

/// `named_in` is the test that names the document, whose settings they all have.
pub async fn smoke_tests(
    source: &str,
    named_in: &Test,
    settings: &Settings,
    variables: &Variables,
) -> Result<Vec<Test>> {
    let spec = Spec::load(source, settings).await?;
    let has_auth = named_in.instructions.iter().any(|line| line.text.to_lowercase().starts_with("@auth"))
        || settings.basic_auth.is_some()
        || settings.headers.iter().any(|header| crate::plain::variables::is_secret_name(&header.name));
    let (run, left_out): (Vec<_>, Vec<_>) =
        spec.operations(has_auth).into_iter().partition(|operation| operation.may_run(settings));
    let directives = named_in.instructions.iter().filter(|line| super::is_directive(&line.text));
    let base_url = named_in.base_url.clone().or_else(|| spec.base_url().filter(|_| !variables.has("apiBaseUrl")));
    let mut tests = vec![];
    for operation in run {
        for mut test in formats::lines(&operation.lines.join("\n"), None)? {
            test.instructions.iter_mut().for_each(|line| line.place = source.into());
            test.instructions.splice(..0, directives.clone().cloned());
            tests.push(Test {
                file: named_in.file.clone(),
                tags: named_in.tags.clone(),
                base_url: base_url.clone(),
                ..test
            });
        }
    }
    let fix = "Pass --allow-writes, or write tests from it with `tester import-api`.";
    let first =
        tests.first_mut().ok_or_else(|| Error::new(format!("{source} has no operation that only reads"), fix))?;
    if !left_out.is_empty() {
        let names: Vec<_> = left_out.iter().map(|operation| &*operation.name).collect();
        first
            .left_out
            .push(format!("Operations that delete, or that write without --allow-writes: {}", names.join(", ")));
    }
    Ok(tests)
}

struct Spec<'a> {
    source: &'a str,
    document: Value,
}

struct Operation {
    name: String,
    needs_auth: bool,
    lines: Vec<String>,
}

impl Operation {
    fn may_run(&self, settings: &Settings) -> bool {
        let (method, path) = self.name.split_once(' ').unwrap_or_default();
        let url = url::Url::parse("http://localhost").and_then(|root| root.join(path));
        let rules = crate::scope::writes::WriteRules { allow_writes: settings.allow_writes, ..Default::default() };
        let is_read = matches!(method, "GET" | "HEAD");
        (is_read || settings.allow_writes)
            && url.is_ok_and(|url| rules.rule(method, &url, "") != crate::scope::writes::Ruling::Hold)
    }
}

impl<'a> Spec<'a> {
    async fn load(source: &'a str, settings: &Settings) -> Result<Self> {
        let document = schema::load(source, settings).await?;
        match (document.get("openapi").or(document.get("swagger")), document.get("paths")) {
            (Some(_), Some(Value::Object(_))) => Ok(Self { source, document }),
            _ => Err(Error::new(
                format!("{source} is not an OpenAPI document"),
                "Give one that has `openapi` or `swagger`, and `paths`.",
            )),
        }
    }

    /// It may be only a path.
    fn base_url(&self) -> Option<String> {
        let (document, server) = (&self.document, &self.document["servers"][0]);
        let path = document["basePath"].as_str().unwrap_or("/");
        let mut base = match (server["url"].as_str(), document["host"].as_str()) {
            (Some(url), _) => url.to_owned(),
            (_, Some(host)) => format!("{}://{host}{path}", document["schemes"][0].as_str().unwrap_or("https")),
            _ => path.into(),
        };
        for (name, variable) in server["variables"].as_object().into_iter().flatten() {
            base = base.replace(&format!("{{{name}}}"), &text_of(&variable["default"]));
        }
        let base = schema::address_of(self.source).and_then(|url| url.join(&base).ok()).map_or(base, Into::into);
        Some(inert(&base)).filter(|base| base != "/")
    }

    /// What a `$ref` within the document stands for, and its pointer.
    fn follow<'v>(&'v self, mut value: &'v Value, mut pointer: String) -> (&'v Value, String) {
        for _ in 0..MOST_DEPTH {
            let Some(next) = value["$ref"].as_str().and_then(|reference| reference.strip_prefix('#')) else { break };
            (value, pointer) = (self.document.pointer(next).unwrap_or(&Value::Null), next.into());
        }
        (value, pointer)
    }

    fn operations(&self, has_auth: bool) -> Vec<Operation> {
        let paths = self.document["paths"].as_object().into_iter().flatten().filter(|(path, _)| path.starts_with('/'));
        let all = paths.flat_map(|(path, item)| {
            METHODS.iter().filter(|method| item[**method].is_object()).map(move |method| (path, item, *method))
        });
        all.map(|(path, item, method)| self.operation(path, item, method, has_auth)).collect()
    }

    fn operation(&self, path: &str, item: &Value, method: &str, has_auth: bool) -> Operation {
        let (operation, name) = (&item[method], format!("{} {}", method.to_uppercase(), inert(path)));
        let (mut address, mut query, mut headers, mut is_guess) = (inert(path), vec![], serde_json::Map::new(), false);
        let mut body = self.follow(&operation["requestBody"], String::new()).0["content"]
            .get("application/json")
            .map(|content| self.example(content, 0, &Cell::new(0)));
        for parameter in [item, operation].iter().flat_map(|owner| owner["parameters"].as_array()).flatten() {
            let parameter = self.follow(parameter, String::new()).0;
            let (key, value) = (text_of(&parameter["name"]), self.example(parameter, 0, &Cell::new(0)));
            let escaped = |text: &str| utf8_percent_encode(text, IN_ADDRESS).to_string();
            match parameter["in"].as_str() {
                Some("path") => {
                    address = address.replace(&format!("{{{key}}}"), &escaped(&text_of(&value)));
                    is_guess |= stated_example(parameter).or(stated_example(&parameter["schema"])).is_none();
                }
                Some("query") if parameter["required"] == true => {
                    query.push(format!("{}={}", escaped(&key), escaped(&text_of(&value))))
                }
                Some("header") if parameter["required"] == true => _ = headers.insert(key, text_of(&value).into()),
                Some("body") => body = Some(value),
                _ => {}
            }
        }
        let security = operation.get("security").unwrap_or(&self.document["security"]).as_array();
        let needs_auth = !has_auth && security.is_some_and(|ways| !ways.is_empty() && !ways.contains(&json!({})));
        let responses = || operation["responses"].as_object().into_iter().flatten();
        let mut statuses: Vec<_> = responses()
            .map(|(status, _)| &**status)
            .filter(|status| status.parse().is_ok_and(|status: u16| (200..400).contains(&status)))
            .collect();
        if statuses.is_empty() {
            statuses = vec!["200", "201", "202", "204"];
        }
        statuses.extend(is_guess.then_some("404").into_iter().chain(["401", "403"].into_iter().filter(|_| needs_auth)));
        let caveat = if needs_auth {
            " answers, without credentials"
        } else if is_guess {
            " answers, for a made-up id"
        } else {
            ""
        };
        let query = if query.is_empty() { String::new() } else { format!("?{}", query.join("&")) };
        let mut lines = vec![
            format!("Test: {name}{caveat}"),
            format!("Send {} request to {address}{query}", method.to_uppercase()),
        ];
        lines.extend((!headers.is_empty()).then(|| format!("With headers {}", inert_json(&headers.into()))));
        lines.extend(body.map(|body| format!("With body {}", inert_json(&body))));
        lines.push(format!("Assert status {} {}", if statuses.len() > 1 { "in" } else { "is" }, statuses.join(", ")));
        if let [status] = statuses[..]
            && method != "head"
        {
            let pointer = format!("/paths/{}/{method}/responses/{status}", path.replace('~', "~0").replace('/', "~1"));
            let (response, pointer) = self.follow(&operation["responses"][status], pointer);
            let place = ["/content/application~1json/schema", "/schema"].into_iter().find(|place| {
                response.pointer(place).is_some_and(|schema| schema["type"] != "file" && schema["type"] != "string")
            });
            let escaped = |pointer: String| {
                utf8_percent_encode(
                    &pointer,
                    const { &percent_encoding::CONTROLS.add(b' ').add(b'{').add(b'}').add(b'%').add(b'$') },
                )
                .to_string()
            };
            lines.extend(place.map(|place| {
                format!("Assert response schema {}#{}", self.source, escaped(format!("{pointer}{place}")))
            }));
        }
        Operation { name, needs_auth, lines }
    }

    /// A value for a parameter, a body or a schema: the document's own if it gives one.
    fn example(&self, described: &Value, depth: usize, made: &Cell<usize>) -> Value {
        made.set(made.get() + 1);
        let described = self.follow(described, String::new()).0;
        let inner = |value: &Value| self.example(value, depth + 1, made);
        let choice = ["schema", "oneOf/0", "anyOf/0"].iter().find_map(|place| described.pointer(&format!("/{place}")));
        match (stated_example(described), choice, described["type"].as_str()) {
            (Some(example), ..) => example.clone(),
            _ if depth > MOST_DEPTH || made.get() > MOST_VALUES => Value::Null,
            (_, Some(choice), _) => inner(choice),
            (.., Some("integer" | "number")) => described.get("minimum").cloned().unwrap_or(1.into()),
            (.., Some("boolean")) => true.into(),
            (.., Some("array")) => json!([inner(&described["items"])]),
            (.., Some("string")) => match described["format"].as_str() {
                Some("email") => "tester@example.test",
                Some("date") => "2030-01-01",
                Some("date-time") => "2030-01-01T00:00:00Z",
                Some("uuid") => "00000000-0000-4000-8000-000000000001",
                _ => "test",
            }
            .into(),
            _ => {
                let is_needed = |key: &str| {
                    described["required"].as_array().map_or(depth < 3, |required| required.contains(&key.into()))
                };
                let own = described["properties"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(key, schema)| is_needed(key) && schema["readOnly"] != true);
                let merged = described["allOf"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|part| inner(part).as_object().cloned())
                    .flatten();
                merged.chain(own.map(|(key, schema)| (key.clone(), inner(schema)))).collect()
            }
        }
    }
}

fn stated_example(described: &Value) -> Option<&Value> {
    let named = described["examples"].as_object().and_then(|examples| examples.values().next()?.get("value"));
    ["example", "x-example", "default", "enum/0", "examples/0"]
        .iter()
        .find_map(|place| described.pointer(&format!("/{place}")))
        .or(named)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Array(items) => items.first().map(text_of).unwrap_or_default(),
        value => value.as_str().map_or_else(|| value.to_string(), Into::into),
    }
}

/// The document's words must not start a line, or name a variable.
fn inert(address: &str) -> String {
    address.replace(|c: char| c.is_whitespace() || c.is_control(), "%20").replace("${", "%24{").replace("{{", "%7B{")
}

fn inert_json(value: &Value) -> String {
    value.to_string().replace("${", "$\\u007b").replace("{{", "\\u007b\\u007b").replace(['\u{85}', '\u{2028}'], " ")
}
