//! Tests of an HTTP API, which need no browser.

mod lines;
pub mod openapi;
mod prose;
mod request;
mod response;
mod run;
mod schema;

pub use run::run;
pub use schema::Documents;

use super::grammar::parts;
use super::variables::{Variables, reference};
use super::{Role, Test};
use crate::settings::Settings;
use crate::site::parse_address;
use crate::text::pattern;
use lines::Line;

/// An API test that is ready to run.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// One for each instruction.
    lines: Vec<Line>,
    auth: Option<Auth>,
    documents: Documents,
}

/// With placeholders for its secrets.
#[derive(Clone, Debug)]
enum Auth {
    Bearer(String),
    Basic(String),
}

pub fn is_directive(line: &str) -> bool {
    // Alone, or before other tags, `@auth` is a tag.
    pattern!(r"^@(?:baseurl|base_url|var|auth|source)(?:[:=]|\s+[^@\s])").is_match(line)
}

/// Whether only an API test has such a line.
pub fn marks_a_test(line: &str) -> bool {
    is_directive(line) || lines::request(line).is_some() || is_spec_address(line)
}

fn is_spec_address(line: &str) -> bool {
    pattern!(r"^https?://\S*(?:openapi|swagger|api-docs|\.ya?ml|\.json)\S*$").is_match(line)
}

/// The OpenAPI document of a test that has nothing else to do.
pub fn only_source(test: &Test, variables: &Variables) -> Option<String> {
    let texts = || test.instructions.iter().filter(|line| line.role != Role::Aside).map(|line| &*line.text);
    let named = |text| {
        parts(pattern!(r"^@source[ :=]+(.+)$"), text).map(|[spec]| spec).or(is_spec_address(text).then_some(text))
    };
    let spec = texts().find_map(named).filter(|_| texts().all(|text| is_directive(text) || is_spec_address(text)))?;
    Some(schema::resolve(&variables.fill(spec, &mut Default::default()).unwrap_or(spec.into()), test))
}

/// Reads the lines, fills in the variables and settles where the API is.
pub fn prepare(
    test: &mut Test,
    settings: &Settings,
    variables: &Variables,
    documents: &Documents,
) -> Result<(), String> {
    let (mut variables, mut script) = (variables.clone(), Script { documents: documents.clone(), ..Script::default() });
    let mut own_base = test.base_url.clone().map(|url| variables.fill(&url, &mut test.vault)).transpose()?;
    for instruction in &test.instructions.clone() {
        let (text, at_line) = (&*instruction.text, |problem| format!("{}: {problem}", instruction.place));
        let Some([word, rest]) = parts(pattern!(r"^@([a-z_]+)[ :=]*(.*)$"), text).filter(|_| is_directive(text)) else {
            let line =
                if instruction.role == Role::Aside { Ok(Line::Setting) } else { lines::read(text, &variables, test) };
            script.lines.push(line.map_err(at_line)?);
            continue;
        };
        script.lines.push(Line::Setting);
        match &*word.to_lowercase() {
            "var" => {
                let [name, value] = parts(pattern!(r"^([a-z_][a-z0-9_.-]*) *= *(.*)$"), rest)
                    .ok_or_else(|| at_line("write @var name=value".into()))?;
                variables.set(name, lines::unquoted(value));
                variables.fill(&format!("${{{name}}}"), &mut test.vault).map_err(at_line)?;
            }
            "auth" => script.auth = Some(auth(rest, &variables, test).map_err(at_line)?),
            "source" => {}
            _ => own_base = Some(variables.fill(rest, &mut test.vault).map_err(at_line)?),
        }
    }
    let of_environment = match variables.setting("apiBaseUrl", &mut test.vault).transpose() {
        None => variables.setting("baseUrl", &mut test.vault).transpose(),
        found => found,
    };
    let first = script
        .lines
        .iter()
        .find_map(|line| if let Line::Request(request) = line { request.url.parse::<url::Url>().ok() } else { None });
    let own_base = match own_base {
        None if settings.base_url.is_none() => {
            of_environment.transpose()?.or(first.map(|url| url.origin().ascii_serialization()))
        }
        own_base => own_base,
    };
    // `--url` moves the test to another server, on which the API has the same path.
    let moved =
        settings.base_url.as_deref().map(parse_address).transpose().map_err(|error| error.cause)?.map(|mut url| {
            let own = own_base.as_deref().and_then(|own| url.join(own).ok()).filter(|_| url.path() == "/");
            own.into_iter().for_each(|own| url.set_path(own.path()));
            url.to_string()
        });
    let place = test.instructions.first().map_or("", |line| &line.place);
    let base = moved.or(own_base).filter(|base| !base.starts_with('/'));
    let base = base
        .ok_or(format!("{place}: it does not say where the API is; pass --url, write @baseUrl, or set apiBaseUrl"))?;
    test.base_url = Some(parse_address(&base).map_err(|error| format!("{place}: {}", error.cause))?.into());
    test.api = Some(script);
    Ok(())
}

fn auth(words: &str, variables: &Variables, test: &mut Test) -> Result<Auth, String> {
    let form = pattern!(r"^(bearer|basic) +(\S+?)(?:[ :]+(\S+))?$");
    let [scheme, first, second] =
        parts(form, words).ok_or("write @auth bearer NAME, or @auth basic NAME, with the name of a variable")?;
    let mut secret = |name: &str| match reference().captures(name) {
        Some(found) if name.starts_with('{') && !variables.has(super::variables::name_in(&found)) => Ok(name.into()),
        Some(found) => variables.secret(super::variables::name_in(&found), &mut test.vault),
        None => variables.secret(name, &mut test.vault),
    };
    let credential = if second.is_empty() { secret(first)? } else { format!("{}:{}", secret(first)?, secret(second)?) };
    Ok(if scheme.eq_ignore_ascii_case("bearer") { Auth::Bearer(credential) } else { Auth::Basic(credential) })
}
