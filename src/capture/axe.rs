//! Runs axe-core in our own world of the page and of each frame in scope.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::screen::Proof;
use crate::browser::{ProtocolError, Tab, World};
use crate::dom::Dom;
use crate::model::Accessibility;

/// Defines a function, so that a document that needs no audit does not pay for one.
const SCRIPTS: &str = concat!(
    "globalThis.installAxe = function () {",
    include_str!("vendor/axe.min.js"),
    "\n",
    include_str!("scripts/axe-tree.js"),
    include_str!("scripts/axe-screen.js"),
    include_str!("scripts/axe-runner.js"),
    // Without a value, which the browser would send back as source text.
    "return true }; undefined",
);
const DEADLINE: Duration = Duration::from_secs(180);

/// What the bundled axe-core says about itself.
#[derive(Deserialize)]
pub struct Catalogue {
    pub version: String,
    pub rules: HashMap<String, Rule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub description: String,
    pub help_url: Url,
}

/// Read from the bundle in QuickJS, so that it needs no browser and cannot drift from the rules that run.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        let read = || {
            let context = rquickjs::Context::full(&rquickjs::Runtime::new()?)?;
            context.with(|js| {
                let script = include_str!("scripts/axe-catalogue.js");
                js.eval::<rquickjs::Function, _>(script)?.call::<_, String>((include_str!("vendor/axe.min.js"),))
            })
        };
        serde_json::from_str(&read().expect("the bundle loads")).expect("the script's own format")
    });
    &CATALOGUE
}

/// Differs whenever axe, or how we run it, does.
pub fn edition() -> String {
    crate::text::digest(SCRIPTS)
}

/// Makes audits cheaper in this tab: V8 keeps such a script compiled, but not one that is evaluated.
pub async fn prepare(tab: &Tab) -> Result<(), ProtocolError> {
    tab.add_own_script("axe", SCRIPTS).await
}

/// What custom elements say about themselves through `ElementInternals`, which our world cannot see.
pub async fn internals(tab: &Tab, dom: &Dom) -> Value {
    match dom.elements().any(|node| node.in_top_frame() && node.tag().contains('-')) {
        true => tab.page_world().evaluate(include_str!("vendor/gather-internals.js")).await.unwrap_or_default(),
        false => Value::Null,
    }
}

/// Without a proof, axe judges everything.
pub async fn run(tab: &Tab, world: &World, dom: &Dom, proof: Option<Proof>) -> Result<Accessibility, ProtocolError> {
    let world = world.clone().within(DEADLINE);
    let internals = internals(tab, dom).await;
    prepare(tab).await?;
    install(&world).await?;
    let frames = if dom.frames().len() > 1 { run_in_frames(tab, &world, dom).await? } else { vec![] };
    world.run("testerAxe.finish", (frames, internals, proof)).await
}

/// A frame in another process has not been prepared.
async fn install(world: &World) -> Result<(), ProtocolError> {
    if world.evaluate::<Option<bool>>("globalThis.installAxe?.()").await?.is_none() {
        world.load(SCRIPTS).await?;
        world.load("installAxe()").await?;
    }
    Ok(())
}

/// The partial results of the frames below `parent`, in the order that axe expects; null for one that was not checked.
async fn run_in_frames(tab: &Tab, parent: &World, dom: &Dom) -> Result<Vec<Value>, ProtocolError> {
    let mut partials = vec![];
    for (number, context) in parent.run::<Vec<Value>>("testerAxe.frameContexts", ()).await?.into_iter().enumerate() {
        let check = async {
            let id = parent.element("testerAxe.frameElement", (number,)).await.ok()??.frame_id?;
            dom.frames().iter().find(|frame| frame.id == id)?;
            let world = tab.world_in(parent, &id).await.ok()?;
            install(&world).await.ok()?;
            let own: Value = world.run("testerAxe.partial", (context,)).await.ok()?;
            Some([vec![own], Box::pin(run_in_frames(tab, &world, dom)).await.ok()?].concat())
        };
        partials.extend(check.await.unwrap_or_else(|| vec![Value::Null]));
    }
    Ok(partials)
}
