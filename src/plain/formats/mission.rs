//! `.mission.js` and `.mission.ts` files. They run in QuickJS, only to say what their missions are.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use flate2::read::GzDecoder;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Object, Promise, Runtime};
use serde::Deserialize;

use super::{list_item, numbered, sentences};
use crate::model::Phase;
use crate::plain::variables::{is_secret_name, unset};
use crate::plain::{Instruction, Role, Test};
use crate::settings::{Confinement, Env};
use crate::text::pattern;
use crate::{Error, Result, files};

const MOST_TIME: Duration = Duration::from_secs(10);
const MOST_MEMORY: usize = 256 << 20;
/// The parser recurses deeply.
const STACK: usize = 16 << 20;

/// From `scripts/missions.js`.
#[derive(Deserialize)]
struct Call {
    name: Option<String>,
    tags: Vec<String>,
    /// The pre-, main and post-missions.
    phases: [Vec<String>; 3],
}

/// What one file has asked for as it ran.
#[derive(Default)]
struct Asked {
    sources: Vec<(PathBuf, String)>,
    variables: BTreeMap<String, Option<String>>,
    began: Option<Instant>,
}

/// The tests of each file.
pub fn read_all(paths: &[&PathBuf], env: &Env, confinement: &Confinement) -> Result<Vec<Vec<Test>>> {
    if paths.is_empty() {
        return Ok(vec![]);
    }
    let failed = |error: &dyn std::fmt::Display| {
        Error::new(format!("cannot run missions: {error}"), "Check that memory is not short.")
    };
    let work = || {
        let (runtime, asked) = (Runtime::new().map_err(|error| failed(&error))?, Rc::<RefCell<Asked>>::default());
        let clock = asked.clone();
        runtime.set_memory_limit(MOST_MEMORY);
        runtime.set_max_stack_size(STACK / 4);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            clock.borrow().began.is_some_and(|began| began.elapsed() > MOST_TIME)
        })));
        Context::full(&runtime).map_err(|error| failed(&error))?.with(|js| {
            let run = host(&js, env.clone(), confinement.clone(), &asked).catch(&js).map_err(|error| failed(&error))?;
            paths.iter().map(|path| read(&js, &run, path, &asked)).collect()
        })
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).map_err(|error| failed(&error))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The function that runs a file, with all that a mission can reach: other modules, and variables.
fn host<'js>(
    js: &Ctx<'js>,
    env: Env,
    confinement: Confinement,
    asked: &Rc<RefCell<Asked>>,
) -> rquickjs::Result<Function<'js>> {
    let (for_sources, for_variables) = (asked.clone(), asked.clone());
    let source = move |js: Ctx<'js>, from: String, name: String| {
        let named = Path::new(&from).with_file_name("").join(&name).to_string_lossy().into_owned();
        let endings = ["", ".js", ".ts", ".mjs", "/index.js", "/index.ts"].map(|ending| format!("{named}{ending}"));
        let places = endings.into_iter().chain([pattern!(r"\.js$").replace(&named, ".ts").into()]);
        let mut modules = places
            .filter(|place| pattern!(r"\.([cm]?[jt]s|json)$").is_match(place))
            .filter_map(|place| confinement.find(place)?.canonicalize().ok());
        let path = modules
            .find(|path| path.is_file())
            .ok_or_else(|| Exception::throw_message(&js, &format!("cannot find the module {name}")))?;
        let path = confinement.shorten(path);
        let text = files::read_text(&path).map_err(|error| Exception::throw_message(&js, &error.cause))?;
        for_sources.borrow_mut().sources.push((path.clone(), text.clone()));
        Ok::<_, rquickjs::Error>(vec![path.to_string_lossy().into_owned(), text])
    };
    let variable = move |name: String| {
        let value =
            env.get(&name).map(|value| if is_secret_name(&name) { format!("${{{name}}}") } else { value.to_owned() });
        for_variables.borrow_mut().variables.insert(name, value.clone());
        value
    };
    let modules = sucrase_modules().expect("the bundled package is whole");
    let load: Function = js.eval(include_str!("../scripts/sucrase.js"))?;
    let sucrase: Object = load.call((Function::new(js.clone(), move |path: String| modules.get(&path).cloned())?,))?;
    let make: Function = js.eval(include_str!("../scripts/missions.js"))?;
    make.call((sucrase, Function::new(js.clone(), source)?, Function::new(js.clone(), variable)?))
}

/// The modules in sucrase's package, which is bundled as it was published, by their paths in `dist`.
fn sucrase_modules() -> io::Result<BTreeMap<String, String>> {
    let mut package = tar::Archive::new(GzDecoder::new(&include_bytes!("../vendor/sucrase-3.35.1.tgz")[..]));
    let mut modules = BTreeMap::new();
    for entry in package.entries()? {
        let entry = entry?;
        if let Some(path) = entry.path()?.to_string_lossy().strip_prefix("package/dist/").map(str::to_owned) {
            modules.insert(path, io::read_to_string(entry)?);
        }
    }
    Ok(modules)
}

fn read<'js>(js: &Ctx<'js>, run: &Function<'js>, path: &Path, asked: &RefCell<Asked>) -> Result<Vec<Test>> {
    asked.replace(Asked { began: Some(Instant::now()), ..Asked::default() });
    let broken = |why: String| Error::new(format!("{} cannot be run: {why}", path.display()), "Correct the mission.");
    let answer = run.call::<_, Promise>((&*path.to_string_lossy(),)).and_then(|promise| promise.finish::<String>());
    let answer = answer.catch(js).map_err(|error| match error {
        _ if asked.borrow().began.is_some_and(|began| began.elapsed() > MOST_TIME) => {
            broken(format!("it does not end within {} s", MOST_TIME.as_secs()))
        }
        CaughtError::Exception(thrown) => broken(thrown.message().unwrap_or_default()),
        CaughtError::Error(rquickjs::Error::WouldBlock) => broken("it waits for something that never comes".into()),
        error => broken(error.to_string()),
    })?;
    let calls: Vec<Call> = serde_json::from_str(&answer)
        .map_err(|_| broken("missions and tags must be texts, or lists of texts".into()))?;
    Ok(calls.into_iter().map(|call| test_of(call, path, &asked.borrow())).collect())
}

fn test_of(call: Call, path: &Path, asked: &Asked) -> Test {
    let mut test = Test { tags: call.tags, ..Test::in_file(Some(path)) };
    test.name = call.name.unwrap_or(test.name);
    let mut previous = (0, 0);
    for (missions, phase) in call.phases.iter().zip([Phase::Before, Phase::Main, Phase::After]) {
        for mission in missions {
            let first = test.instructions.len();
            for (_, line) in numbered(mission, None).into_iter().filter(|(_, line)| !line.is_empty()) {
                let (item, line) = (list_item(&line), line.trim());
                match test.instructions[first..].last_mut() {
                    Some(last) if item.is_none() && sentences::goes_on(&last.text, line) => {
                        last.text += &format!(" {line}")
                    }
                    _ => {
                        previous = locate(line, &asked.sources, previous).unwrap_or(previous);
                        let place = format!("{}:{}", asked.sources[previous.0].0.display(), previous.1 + 1);
                        test.instructions.push(Instruction {
                            text: item.unwrap_or(line).into(),
                            place,
                            phase,
                            role: Role::Step,
                        });
                    }
                }
            }
        }
    }
    let missing: Vec<_> =
        asked.variables.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| &**name).collect();
    let spoilt =
        test.instructions.iter().find(|instruction| instruction.text.contains("undefined") && !missing.is_empty());
    test.fault = spoilt.map(|instruction| format!("{}: {}", instruction.place, unset(&missing.join(" or "))));
    for (name, value) in &asked.variables {
        value.iter().for_each(|value| _ = test.vault.note_plain(name, value));
    }
    test
}

/// The module and the line that have the longest beginning of a mission's line; of several, the first after `previous`.
fn locate(line: &str, sources: &[(PathBuf, String)], previous: (usize, usize)) -> Option<(usize, usize)> {
    let ends: Vec<_> = line.char_indices().map(|(at, _)| at).chain([line.len()]).skip(4).take(60).collect();
    ends.iter().rev().find_map(|&end| {
        let lines = sources
            .iter()
            .enumerate()
            .flat_map(|(module, (_, text))| text.lines().enumerate().map(move |(at, written)| ((module, at), written)));
        let places: Vec<_> =
            lines.filter(|(_, written)| written.contains(&line[..end])).map(|(place, _)| place).collect();
        places.iter().find(|place| place.0 == previous.0 && place.1 > previous.1).or(places.first()).copied()
    })
}
