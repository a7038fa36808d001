//! The DOM with its layout, and the elements on it.

use std::collections::HashMap;
use std::sync::Arc;

use headless_chrome::protocol::cdp::DOMSnapshot;

use super::Rendered;
use crate::browser::{ProtocolError, Tab, World, blank};
use crate::compute::compute;
use crate::dom::selectors::{Selectors, needs_browser};
use crate::dom::{BASIC_STYLES, Dom, Extent, STYLES, Snapshot, TooLarge, elements};
use crate::scope::Scope;

/// This many could be nested so deep that a snapshot would take long.
const MANY_ELEMENTS: usize = 50_000;

/// The page as it is now, with the frames that are in scope. `for_contrast` costs more styles.
pub async fn take(tab: &Tab, world: &World, scope: &Arc<Scope>, for_contrast: bool) -> Result<Dom, ProtocolError> {
    let too_large = |why: TooLarge| ProtocolError::TooLarge(why.to_string());
    let elements = world.run(include_str!("scripts/before-snapshot.js"), (for_contrast,)).await?;
    Extent::default().with(elements, 1).check().map_err(too_large)?;
    if elements > MANY_ELEMENTS {
        tab.require_within_limits().await?;
    }
    let styles = if for_contrast { &STYLES[..] } else { &STYLES[..BASIC_STYLES] };
    let command = || DOMSnapshot::CaptureSnapshot {
        computed_styles: styles.iter().map(|&name| name.into()).collect(),
        ..blank()
    };
    let page: Snapshot = tab.session.call(command()).await?;
    let mut remote = HashMap::new();
    for (frame_id, session) in tab.remote_frames() {
        // A frame may be gone by now, which is no fault of the page.
        if let Ok(backend_node_id) = tab.frame_element(frame_id).await
            && let Ok(snapshot) = session.call_within(std::time::Duration::from_secs(5), command()).await
        {
            remote.insert(backend_node_id, snapshot);
        }
    }
    let scope = scope.clone();
    let dom = compute(move || Dom::from_snapshot(&page, &remote, &|url| scope.contains(url))).await;
    dom.ok_or_else(|| ProtocolError::Rejected("the page has no document".into()))?.within_limits().map_err(too_large)
}

/// Measures the page and lists its elements.
pub async fn read(tab: &Tab, world: &World, dom: Dom, scope: &Arc<Scope>) -> Result<Rendered, ProtocolError> {
    let size = super::screenshot::measure(world).await?;
    let selectors_from_browser = shadow_selectors(tab, world, &dom).await;
    let scope = scope.clone();
    Ok(compute(move || {
        let elements = elements::read(&dom, &Selectors::new(&dom, &selectors_from_browser), &scope);
        Rendered { dom: dom.into(), elements, selectors_from_browser, size, ..Rendered::default() }
    })
    .await)
}

async fn shadow_selectors(tab: &Tab, world: &World, dom: &Dom) -> HashMap<usize, String> {
    let mut by_frame: HashMap<_, Vec<_>> = HashMap::new();
    if dom.has_shadow_roots() {
        for node in dom.elements().filter(|node| needs_browser(*node) && elements::is_listed(*node)) {
            by_frame.entry(&node.frame().id).or_default().push(node);
        }
    }
    let mut selectors = HashMap::new();
    for (frame_id, nodes) in by_frame {
        let ids: Vec<_> = nodes.iter().map(|node| node.backend_id()).collect();
        let Ok(frame) = tab.world_in(world, frame_id).await else { continue };
        let found: Vec<Option<String>> =
            frame.run_on(include_str!("scripts/selectors.js"), &ids).await.unwrap_or_default();
        selectors.extend(nodes.iter().zip(found).filter_map(|(node, selector)| Some((node.index, selector?))));
    }
    selectors
}
